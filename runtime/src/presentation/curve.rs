//! A track's keys as a function of time.

use std::sync::Arc;

use glam::Vec3;
use throughline_schemas::Time;
use throughline_schemas::content::{Ease, KeyValue, Literal, PropertyTrack, ValueType};

use super::segment::{Blend, Ends, Progress, Segment};
use crate::Value;

/// Up to this many keys are counted rather than searched, since no step of a count waits for the one before.
const SHORT_TRACK: usize = 16;

/// Cloning it is cheap. Its keys are one allocation, so a seek follows one pointer.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Curve {
    keys: Keys,
    /// Absent if every key is linear. A thin pointer keeps the curve small.
    eases: Option<Arc<Vec<Option<Arc<Ease>>>>>,
}

#[derive(Clone, Debug)]
enum Keys {
    Stepped(Arc<[Key<Value>]>),
    Numbers(Arc<[Key<f64>]>),
    Lanes(Blend, Arc<[Key<[f32; 4]>]>),
}

#[derive(Debug)]
struct Key<T> {
    time: Time,
    value: T,
}

impl Keys {
    fn new(keys: &[Key<Literal>], literal_angles: bool) -> Option<Self> {
        fn convert<T>(keys: &[Key<Literal>], value: impl Fn(&Literal) -> Option<T>) -> Option<Arc<[Key<T>]>> {
            keys.iter().map(|key| Some(Key { time: key.time, value: value(&key.value)? })).collect()
        }
        let blend = match keys.first()?.value.value_type() {
            kind @ (ValueType::Bool | ValueType::Text | ValueType::Object) => {
                return convert(keys, |it| (it.value_type() == kind).then(|| Value::from_literal(it)))
                    .map(Self::Stepped);
            }
            ValueType::Number | ValueType::Int => {
                return convert(keys, |it| Value::from_literal(it).as_number()).map(Self::Numbers);
            }
            ValueType::Vector => Blend::Vector,
            ValueType::Colour => Blend::Colour,
            ValueType::Rotation if literal_angles => Blend::Angles,
            ValueType::Rotation => Blend::Quaternion,
        };
        let lanes = convert(keys, |literal| match (blend, literal) {
            (Blend::Vector, Literal::Vector(vector)) => Some(Vec3::from(vector.0).extend(0.0).into()),
            (Blend::Colour, Literal::Colour(colour)) => Some(colour.0),
            (Blend::Quaternion, Literal::Rotation(angles)) => Some(angles.quat().into()),
            (Blend::Angles, Literal::Rotation(angles)) => Some(Vec3::from(angles.0).extend(0.0).into()),
            _ => None,
        });
        Some(Self::Lanes(blend, lanes?))
    }
}

/// Where a moment falls among a track's keys.
enum Interval<'a, T> {
    /// Before the first key, or from the last one on.
    Outside(&'a Key<T>),
    /// With the position of the earlier key.
    Between(usize, &'a Key<T>, &'a Key<T>),
}

#[inline(always)]
fn interval<T>(keys: &[Key<T>], time: Time) -> Interval<'_, T> {
    let is_past = |key: &Key<T>| key.time <= time;
    let passed = if keys.len() <= SHORT_TRACK {
        keys.iter().filter(|key| is_past(key)).count()
    } else {
        keys.partition_point(is_past)
    };
    let position = passed.saturating_sub(1);
    match keys.get(position..passed + 1) {
        Some([from, to]) => Interval::Between(position, from, to),
        _ => Interval::Outside(&keys[position]),
    }
}

impl Curve {
    /// `None` if the track has no keys, or if one has no time, is out of order, or has no value of the track's type.
    pub fn new(track: &PropertyTrack, duration: Time, value_of: impl Fn(&KeyValue) -> Option<Literal>) -> Option<Self> {
        let keys = (track.keys.iter().enumerate())
            .map(|(index, key)| Some(Key { time: track.key_time(index, duration)?, value: value_of(&key.value)? }));
        let keys = keys.collect::<Option<Vec<_>>>().filter(|keys| keys.is_sorted_by_key(|key| key.time))?;
        let eases = track.keys.iter().map(|key| (key.ease != Ease::Linear).then(|| Arc::new(key.ease.clone())));
        let is_eased = track.keys.iter().any(|key| key.ease != Ease::Linear);
        Some(Self { keys: Keys::new(&keys, track.literal_angles)?, eases: is_eased.then(|| Arc::new(eases.collect())) })
    }

    /// Before the first key it is that key's value, and from the last key on it is the last's.
    #[inline(always)]
    pub fn at(&self, time: Time) -> Value {
        let progress = |key, start, end| Progress::new(start, end, time, self.ease(key).map(|ease| &**ease));
        match &self.keys {
            Keys::Stepped(keys) => match interval(keys, time) {
                Interval::Outside(key) | Interval::Between(_, key, _) => key.value.clone(),
            },
            Keys::Numbers(keys) => match interval(keys, time) {
                Interval::Outside(key) => Value::Number(key.value),
                Interval::Between(key, from, to) => progress(key, from.time, to.time).number(from.value, to.value),
            },
            Keys::Lanes(blend, keys) => match interval(keys, time) {
                Interval::Outside(key) => blend.value(key.value.into()),
                Interval::Between(key, from, to) => {
                    progress(key, from.time, to.time).lanes(*blend, from.value, to.value)
                }
            },
        }
    }

    /// The segment that gives the same values as [`at`](Self::at) from `time` until its end.
    #[inline]
    pub(super) fn segment(&self, time: Time) -> Segment {
        match &self.keys {
            Keys::Stepped(keys) => self.cut(keys, time, |from, _| Ends::Still(from.clone())),
            Keys::Numbers(keys) => self.cut(keys, time, |from, to| Ends::Numbers(*from, *to)),
            Keys::Lanes(blend, keys) => self.cut(keys, time, |from, to| Ends::Lanes(*blend, *from, *to)),
        }
    }

    fn cut<T>(&self, keys: &[Key<T>], time: Time, ends: impl Fn(&T, &T) -> Ends) -> Segment {
        match interval(keys, time) {
            Interval::Outside(key) if time < key.time => Segment { end: key.time, ..Segment::still(self.at(time)) },
            Interval::Outside(_) => Segment::still(self.at(time)),
            Interval::Between(key, from, to) => Segment {
                start: from.time,
                end: to.time,
                ends: ends(&from.value, &to.value),
                ease: self.ease(key).cloned(),
            },
        }
    }

    #[inline(always)]
    fn ease(&self, key: usize) -> Option<&Arc<Ease>> {
        self.eases.as_ref()?[key].as_ref()
    }
}
