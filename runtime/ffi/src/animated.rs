//! The animated values as plain structs, since a game reads them in every frame.

use std::ffi::c_char;

use throughline_runtime::{Animated, PlayerId, Value};

use crate::error::{ThroughlineError, guard, result};
use crate::session::{ThroughlineSession, with};

/// UTF-8 that has a length, and no NUL at its end.
#[repr(C)]
pub struct ThroughlineText {
    pub bytes: *const c_char,
    pub length: usize,
}

/// What an animated value is, and so where it is kept. Later versions may add more.
#[repr(u32)]
pub enum ThroughlineKind {
    /// `numbers[0]` is 1 or 0.
    Bool = 0,
    /// It is `numbers[0]`.
    Number = 1,
    /// X, Y and Z in metres, with Y up.
    Vector = 2,
    /// sRGB red, green and blue, and alpha, each from 0 to 1.
    Colour = 3,
    /// A unit quaternion: x, y, z, w.
    Rotation = 4,
    /// It is `text`.
    Text = 5,
}

/// A property that a timeline has set.
#[repr(C)]
pub struct ThroughlineAnimated {
    /// The object's id.
    pub object: ThroughlineText,
    /// "position", "rotation", "scale", "colour", "transparency", "visible", "text", or an attribute's name.
    /// Transforms are local to the object's parent.
    pub property: ThroughlineText,
    pub numbers: [f64; 4],
    pub text: ThroughlineText,
    pub kind: ThroughlineKind,
}

/// What was last handed out. It keeps its capacity, so that a steady frame allocates nothing.
#[derive(Default)]
pub struct Frame {
    animated: Vec<ThroughlineAnimated>,
    /// The values whose text the entries point into.
    texts: Vec<Value>,
}

impl From<&str> for ThroughlineText {
    fn from(text: &str) -> Self {
        Self { bytes: text.as_ptr().cast(), length: text.len() }
    }
}

impl Frame {
    /// Returns the entries, and how many they are.
    pub fn fill<'a>(&mut self, all: impl Iterator<Item = Animated<'a>>) -> (*const ThroughlineAnimated, usize) {
        self.animated.clear();
        self.texts.clear();
        for animated in all {
            let (kind, numbers, text) = match &animated.value {
                Value::Bool(truth) => (ThroughlineKind::Bool, [f64::from(*truth), 0.0, 0.0, 0.0], ""),
                Value::Vector([x, y, z]) => (ThroughlineKind::Vector, [*x, *y, *z, 0.0].map(f64::from), ""),
                Value::Colour(parts) => (ThroughlineKind::Colour, parts.map(f64::from), ""),
                Value::Rotation(parts) => (ThroughlineKind::Rotation, parts.map(f64::from), ""),
                Value::Text(text) | Value::Object(text) => (ThroughlineKind::Text, [0.0; 4], &**text),
                other => (ThroughlineKind::Number, [other.as_number().unwrap_or_default(), 0.0, 0.0, 0.0], ""),
            };
            let (object, property, has_text) = (animated.object.into(), animated.property.into(), !text.is_empty());
            self.animated.push(ThroughlineAnimated { object, property, numbers, text: text.into(), kind });
            self.texts.extend(has_text.then_some(animated.value));
        }
        (self.animated.as_ptr(), self.animated.len())
    }
}

/// Lists every property that a timeline has set, as the player `viewer` sees it now, or with null, as the server has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_animated(
    session: *mut ThroughlineSession,
    viewer: *const u32,
    values: *mut *const ThroughlineAnimated,
    count: *mut usize,
) -> *mut ThroughlineError {
    guard(|| unsafe {
        let (values, count) = (result(values, "values"), result(count, "count"));
        let (values, count) = (values?, count?);
        with(session, |state| {
            (*values, *count) = state.frame.fill(state.session.animated(viewer.as_ref().copied().map(PlayerId)));
            Ok(())
        })
    })
}
