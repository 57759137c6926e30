//! The values and handles that pass between a game and the runtime.

use std::fmt;
use std::sync::Arc;

use glam::Quat;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use throughline_schemas::content::{Angles, Colour, Literal, ValueType, Vector};

/// A player, by a number of the game's choosing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
pub struct PlayerId(#[serde(deserialize_with = "read_whole")] pub u32);

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "player {}", self.0)
    }
}

/// One run of a timeline. A later run has a greater id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
pub struct RunId(#[serde(deserialize_with = "read_whole")] pub(crate) u64);

/// The value of a variable, a parameter or a property.
///
/// It serialises with no label, so a rotation is read back as a colour, and an object's id as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
// A wide tag lines every payload up, so that a value moves as whole words.
#[repr(u64)]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number.
    Number(f64),
    /// Text, or the name of an enum's case.
    Text(Arc<str>),
    /// X, Y and Z in metres, with Y up.
    Vector([f32; 3]),
    /// sRGB red, green and blue, and alpha, each from 0 to 1.
    Colour([f32; 4]),
    /// A unit quaternion: x, y, z, w.
    Rotation([f32; 4]),
    /// An object's id. It is empty where no object is chosen.
    Object(Arc<str>),
}

impl Value {
    /// The value of a number or of a whole number.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn is_true(&self) -> bool {
        *self == Self::Bool(true)
    }

    pub(crate) fn as_object(&self) -> Option<&Arc<str>> {
        match self {
            Self::Object(id) if !id.is_empty() => Some(id),
            _ => None,
        }
    }

    /// This value as one of that type, if it is finite and nothing is lost on the way.
    pub(crate) fn into_type(self, wanted: ValueType) -> Option<Self> {
        let finite = |parts: &[f32]| parts.iter().all(|part| part.is_finite());
        match (self, wanted) {
            (Self::Int(number), ValueType::Number) => Some(Self::Number(number as f64)),
            (Self::Number(number), ValueType::Int) => whole(number).map(Self::Int),
            (Self::Text(id), ValueType::Object) => Some(Self::Object(id)),
            (Self::Number(number), _) if !number.is_finite() => None,
            (Self::Vector(parts), _) if !finite(&parts) => None,
            (Self::Colour(parts) | Self::Rotation(parts), _) if !finite(&parts) => None,
            (Self::Rotation(parts), _) if Quat::from_array(parts).length() < 0.5 => None,
            (value, _) => (value.to_literal().value_type() == wanted).then_some(value),
        }
    }

    /// As `into_type`, for a value that was read back from an output, which does not tell a rotation from a colour.
    pub(crate) fn reread_as(self, wanted: ValueType) -> Option<Self> {
        match (self, wanted) {
            (Self::Colour(parts), ValueType::Rotation) => Self::Rotation(parts).into_type(wanted),
            (value, _) => value.into_type(wanted),
        }
    }

    #[doc(hidden)]
    pub fn from_literal(literal: &Literal) -> Self {
        match literal {
            Literal::Number(number) => Self::Number(*number),
            Literal::Int(number) => Self::Int(*number),
            Literal::Bool(truth) => Self::Bool(*truth),
            Literal::Text(text) => Self::Text(text.as_str().into()),
            Literal::Vector(vector) => Self::Vector(vector.0),
            Literal::Colour(colour) => Self::Colour(colour.0),
            Literal::Rotation(angles) => Self::Rotation(angles.quat().to_array()),
            Literal::Object(id) => Self::Object(id.shared()),
        }
    }

    #[doc(hidden)]
    pub fn to_literal(&self) -> Literal {
        match self {
            Self::Number(number) => Literal::Number(*number),
            Self::Int(number) => Literal::Int(*number),
            Self::Bool(truth) => Literal::Bool(*truth),
            Self::Text(text) => Literal::Text(text.to_string()),
            Self::Vector(parts) => Literal::Vector(Vector(*parts)),
            Self::Colour(parts) => Literal::Colour(Colour(*parts)),
            Self::Rotation(parts) => Literal::Rotation(Angles::from_quat(Quat::from_array(*parts))),
            Self::Object(id) => Literal::Object((**id).into()),
        }
    }
}

pub(crate) fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < i64::MAX as f64).then_some(number as i64)
}

/// Takes `1.0` for `1`, since the JSON of some engines has only one kind of number.
pub(crate) fn read_whole<'de, D, T>(from: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + TryFrom<u64>,
{
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a whole number")]
    enum Number {
        Whole(u64),
        Other(f64),
    }
    // A binary format cannot tell what kind of number comes next.
    if !from.is_human_readable() {
        return T::deserialize(from);
    }
    let (number, written) = match Number::deserialize(from)? {
        Number::Whole(number) => (Some(number), number as f64),
        Number::Other(number) => (whole(number).and_then(|it| it.try_into().ok()), number),
    };
    let out_of_range = || D::Error::custom(format_args!("expected a whole number from 0 that fits, not {written}"));
    number.and_then(|it| it.try_into().ok()).ok_or_else(out_of_range)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(number) => number.fmt(f),
            // Adding zero turns -0 into 0.
            Self::Number(number) => (number + 0.0).fmt(f),
            Self::Text(text) | Self::Object(text) => text.fmt(f),
            Self::Vector([x, y, z]) => write!(f, "({x}, {y}, {z})"),
            Self::Colour([x, y, z, w]) | Self::Rotation([x, y, z, w]) => write!(f, "({x}, {y}, {z}, {w})"),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
