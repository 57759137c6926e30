//! The way from one key to the next.

use std::sync::Arc;

use glam::{DVec4, Vec4};
use throughline_schemas::Time;
use throughline_schemas::content::{Angles, Ease};

use super::ease;
use crate::Value;

pub const NEVER: Time = Time::from_micros(i64::MAX);

/// What the four lanes of a key mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    Vector,
    Colour,
    Quaternion,
    Angles,
}

impl Blend {
    #[inline(always)]
    pub fn value(self, lanes: Vec4) -> Value {
        match self {
            Self::Vector => Value::Vector(lanes.truncate().into()),
            Self::Colour => Value::Colour(lanes.clamp(Vec4::ZERO, Vec4::ONE).into()),
            Self::Quaternion | Self::Angles => Value::Rotation(self.rotation(lanes)),
        }
    }

    fn rotation(self, lanes: Vec4) -> [f32; 4] {
        match self {
            Self::Angles => Angles(lanes.truncate().into()).quat().to_array(),
            _ => lanes.as_dvec4().normalize_or(DVec4::W).as_vec4().into(),
        }
    }
}

/// A copy of all that it takes to go between two neighbouring keys.
#[derive(Clone, Debug)]
pub struct Segment {
    pub start: Time,
    pub end: Time,
    pub ends: Ends,
    /// `None` is linear.
    pub ease: Option<Arc<Ease>>,
}

#[derive(Clone, Debug)]
pub enum Ends {
    Still(Value),
    Numbers(f64, f64),
    Lanes(Blend, [f32; 4], [f32; 4]),
}

impl Segment {
    pub fn still(value: Value) -> Self {
        Self { start: Time::ZERO, end: NEVER, ends: Ends::Still(value), ease: None }
    }

    #[inline(always)]
    pub fn at(&self, time: Time) -> Value {
        let progress = Progress::new(self.start, self.end, time, self.ease.as_deref());
        match &self.ends {
            Ends::Still(value) => value.clone(),
            Ends::Numbers(from, to) => progress.number(*from, *to),
            Ends::Lanes(blend, from, to) => progress.lanes(*blend, *from, *to),
        }
    }
}

/// How far a moment lies between two keys.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    /// The share of the time, from 0 to 1.
    t: f64,
    length: Time,
    ease: Option<&'a Ease>,
}

impl<'a> Progress<'a> {
    #[inline(always)]
    pub fn new(start: Time, end: Time, time: Time, ease: Option<&'a Ease>) -> Self {
        let length = Time::from_micros(end.micros() - start.micros());
        Self { t: (time.micros() - start.micros()) as f64 / length.micros() as f64, length, ease }
    }

    #[inline(always)]
    pub fn number(self, from: f64, to: f64) -> Value {
        Value::Number(match self.ease {
            None => from + (to - from) * self.t,
            Some(shape) => eased(DVec4::splat(from), DVec4::splat(to), shape, self.t, self.length).x,
        })
    }

    #[inline(always)]
    pub fn lanes(self, blend: Blend, from: [f32; 4], to: [f32; 4]) -> Value {
        let (from, to) = (Vec4::from(from), Vec4::from(to));
        blend.value(match (blend, self.ease) {
            (Blend::Quaternion, shape) => turned(from, to, shape.unwrap_or(&Ease::Linear), self.t, self.length),
            (_, None) => from + (to - from) * self.t as f32,
            (_, Some(shape)) => eased(from.as_dvec4(), to.as_dvec4(), shape, self.t, self.length).as_vec4(),
        })
    }
}

fn eased(from: DVec4, to: DVec4, shape: &Ease, t: f64, length: Time) -> DVec4 {
    let flat = from + (to - from) * ease(shape, t);
    let Ease::Hermite { leave, arrive } = shape else { return flat };
    let slope = |parts: &[f64]| DVec4::from(std::array::from_fn(|lane| parts.get(lane).copied().unwrap_or(0.0)));
    flat + (slope(leave) * (1.0 - t) - slope(arrive) * t) * (length.seconds() * t * (1.0 - t))
}

/// Takes the shortest arc, unless slopes say otherwise. The result is left for the caller to normalise.
fn turned(from: Vec4, to: Vec4, shape: &Ease, t: f64, length: Time) -> Vec4 {
    let (from, to) = (from.as_dvec4().normalize(), to.as_dvec4().normalize());
    // Half a turn is as short one way as the other. It goes the way that its keys' angles do, whatever the rounding.
    let near = if from.dot(to) < -1e-5 { -to } else { to };
    if let Ease::Hermite { leave, arrive } = shape {
        return eased(from, if leave.is_empty() && arrive.is_empty() { near } else { to }, shape, t, length).as_vec4();
    }
    let (angle, share) = (from.dot(near).min(1.0).acos(), ease(shape, t));
    if angle < 1e-6 {
        return from.as_vec4();
    }
    ((from * (angle * (1.0 - share)).sin() + near * (angle * share).sin()) / angle.sin()).as_vec4()
}
