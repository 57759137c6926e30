//! A track's keys as a function of time.

use glam::{DVec4, Vec3, Vec4};
use throughline_schemas::Time;
use throughline_schemas::content::{Angles, Ease, KeyValue, Literal, PropertyTrack, ValueType};

use super::ease;
use crate::Value;

#[doc(hidden)]
#[derive(Debug)]
pub struct Curve {
    times: Vec<Time>,
    eases: Vec<Ease>,
    keys: Keys,
}

#[derive(Debug)]
enum Keys {
    Stepped(Vec<Value>),
    Blended(Blend, Vec<DVec4>),
}

/// What the four lanes of a key mean.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Blend {
    Number,
    Vector,
    Colour,
    Quaternion,
    Angles,
}

impl Blend {
    fn value(self, lanes: DVec4) -> Value {
        match self {
            Self::Number => Value::Number(lanes.x),
            Self::Vector => Value::Vector(lanes.truncate().as_vec3().into()),
            Self::Colour => Value::Colour(lanes.as_vec4().clamp(Vec4::ZERO, Vec4::ONE).into()),
            Self::Quaternion => Value::Rotation(lanes.normalize_or(DVec4::W).as_vec4().into()),
            Self::Angles => Value::Rotation(Angles(lanes.truncate().as_vec3().into()).quat().to_array()),
        }
    }

    fn lanes(self, literal: &Literal) -> Option<DVec4> {
        let spread = |parts: [f32; 3]| Vec3::from(parts).extend(0.0).as_dvec4();
        Some(match (self, literal) {
            (Self::Number, number) => DVec4::X * Value::from_literal(number).as_number()?,
            (Self::Vector, Literal::Vector(vector)) => spread(vector.0),
            (Self::Colour, Literal::Colour(colour)) => Vec4::from(colour.0).as_dvec4(),
            (Self::Quaternion, Literal::Rotation(angles)) => angles.quat().as_dquat().into(),
            (Self::Angles, Literal::Rotation(angles)) => spread(angles.0),
            _ => return None,
        })
    }
}

impl Curve {
    /// `None` if the track has no keys, or if one has no time, is out of order, or has no value of the track's type.
    pub fn new(track: &PropertyTrack, duration: Time, value_of: impl Fn(&KeyValue) -> Option<Literal>) -> Option<Self> {
        let times: Vec<_> =
            (0..track.keys.len()).map(|index| track.key_time(index, duration)).collect::<Option<_>>()?;
        let literals: Vec<_> = track.keys.iter().map(|key| value_of(&key.value)).collect::<Option<_>>()?;
        let blend = match literals.first()?.value_type() {
            ValueType::Number | ValueType::Int => Some(Blend::Number),
            ValueType::Vector => Some(Blend::Vector),
            ValueType::Colour => Some(Blend::Colour),
            ValueType::Rotation => Some(if track.literal_angles { Blend::Angles } else { Blend::Quaternion }),
            ValueType::Bool | ValueType::Text | ValueType::Object => None,
        };
        let keys = match blend {
            Some(blend) => Keys::Blended(blend, literals.iter().map(|it| blend.lanes(it)).collect::<Option<_>>()?),
            None => Keys::Stepped(literals.iter().map(Value::from_literal).collect()),
        };
        times.is_sorted().then(|| Self { times, eases: track.keys.iter().map(|key| key.ease.clone()).collect(), keys })
    }

    /// Before the first key it is that key's value, and from the last key on it is the last's.
    pub fn at(&self, time: Time) -> Value {
        let passed = self.times.partition_point(|key| *key <= time);
        let key = passed.saturating_sub(1);
        match &self.keys {
            Keys::Stepped(values) => values[key].clone(),
            Keys::Blended(blend, lanes) if passed == 0 || passed == lanes.len() => blend.value(lanes[key]),
            Keys::Blended(blend, lanes) => {
                let span = (self.times[passed] - self.times[key]).seconds();
                let t = (time - self.times[key]).seconds() / span;
                blend.value(between(lanes[key], lanes[passed], *blend, &self.eases[key], t, span))
            }
        }
    }
}

fn between(from: DVec4, to: DVec4, blend: Blend, shape: &Ease, t: f64, seconds: f64) -> DVec4 {
    let share = ease(shape, t);
    match shape {
        Ease::Hermite { leave, arrive } => {
            let slope =
                |parts: &[f64]| DVec4::from(std::array::from_fn(|lane| parts.get(lane).copied().unwrap_or(0.0)));
            from.lerp(to, share) + (slope(leave) * (1.0 - t) - slope(arrive) * t) * (seconds * t * (1.0 - t))
        }
        _ if blend == Blend::Quaternion => shortest_arc(from.normalize(), to.normalize(), share),
        _ => from + (to - from) * share,
    }
}

/// Half a turn is as short one way as the other. It goes the way that its keys' angles do, whatever the rounding.
fn shortest_arc(from: DVec4, to: DVec4, share: f64) -> DVec4 {
    let to = if from.dot(to) < -1e-5 { -to } else { to };
    let angle = from.dot(to).min(1.0).acos();
    if angle < 1e-6 { from } else { from * (angle * (1.0 - share)).sin() + to * (angle * share).sin() }
}
