//! Keys as points on curves: one curve for each part of a value, with handles that shape the way between two keys.

use glam::DVec2;
use throughline_schemas::content::{
    Angles, Colour, Ease, Key, KeyValue, Literal, PropertyTrack, Timeline, Track, Vector,
};
use throughline_schemas::site::Site;
use throughline_schemas::{Project, Time};

use super::keys;
use crate::Draft;

/// A value's parts, such as X, Y and Z. What has no curve has none.
pub fn parts(value: &Literal) -> Vec<f64> {
    match value {
        Literal::Number(number) => vec![*number],
        Literal::Vector(Vector(parts)) | Literal::Rotation(Angles(parts)) => parts.map(f64::from).into(),
        Literal::Colour(Colour(parts)) => parts.map(f64::from).into(),
        _ => Vec::new(),
    }
}

fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3 + 0.0
}

/// Adds to one part of a key's value.
pub fn raise(key: &mut Key, part: usize, by: f64) -> Option<()> {
    let raised = |old: f32| rounded(f64::from(old) + by) as f32;
    match &mut key.value {
        KeyValue::Number(number) => *number = rounded(*number + by),
        KeyValue::Vector(Vector(parts)) | KeyValue::Rotation(Angles(parts)) => {
            *parts.get_mut(part)? = raised(*parts.get(part)?)
        }
        KeyValue::Colour(Colour(parts)) => *parts.get_mut(part)? = raised(*parts.get(part)?).clamp(0.0, 1.0),
        _ => return None,
    }
    Some(())
}

/// Which end of the way between two keys a handle belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Leave,
    Arrive,
}

/// One part of the way from a key to the next. Points are (seconds, value).
pub struct Segment<'a> {
    pub from: DVec2,
    pub to: DVec2,
    track: &'a PropertyTrack,
    key: usize,
    part: usize,
}

impl<'a> Segment<'a> {
    /// The way on from the key at a site. `None` for the last key, and where a key's value is not known until a run.
    pub fn after(project: &'a Project, site: &Site, part: usize) -> Option<Self> {
        let (track, key) = keys::locate(site)?;
        let (duration, track) =
            (project.get::<Timeline>(&track.truncated(0))?.duration, project.get::<Track>(&track)?.keyed()?);
        let point = |key: usize| {
            let time: Time = track.key_time(key, duration)?;
            Some(DVec2::new(time.seconds(), *parts(&track.keys[key].value.literal()?).get(part)?))
        };
        Some(Self { from: point(key)?, to: point(key + 1)?, track, key, part }).filter(|it| it.to.x > it.from.x)
    }

    /// The slopes of a rotation that takes the shortest arc are a quaternion's, which no curve of angles can show.
    fn takes_slopes(&self) -> bool {
        self.track.literal_angles || !matches!(self.track.keys[self.key].value, KeyValue::Rotation(_))
    }

    /// Where its two handles are. A named easing has none.
    pub fn handles(&self) -> Option<[DVec2; 2]> {
        let span = self.to - self.from;
        let third = |slopes: &[f64]| DVec2::new(1.0, slopes.get(self.part).copied().unwrap_or(0.0)) * span.x / 3.0;
        match &self.track.keys[self.key].ease {
            Ease::Linear => Some([self.from + span / 3.0, self.to - span / 3.0]),
            Ease::Bezier { x1, y1, x2, y2 } => {
                Some([DVec2::new(*x1, *y1), DVec2::new(*x2, *y2)].map(|it| self.from + span * it))
            }
            Ease::Hermite { leave, arrive } if self.takes_slopes() => {
                Some([self.from + third(leave), self.to - third(arrive)])
            }
            _ => None,
        }
    }

    /// The ease with a handle moved. A Bézier ease only shapes a change, so where this part has none, it takes slopes.
    fn with_handle(&self, end: End, at: DVec2) -> Option<Ease> {
        let (key, span, mut handles) = (&self.track.keys[self.key], self.to - self.from, self.handles()?);
        if !matches!(key.ease, Ease::Hermite { .. }) && span.y.abs() > 1e-6 {
            handles[end as usize] = at;
            let [first, second] = handles.map(|handle| (handle - self.from) / span);
            let across = |share: f64| rounded(share.clamp(0.0, 1.0));
            return Some(Ease::Bezier {
                x1: across(first.x),
                y1: rounded(first.y),
                x2: across(second.x),
                y2: rounded(second.y),
            });
        }

        let (own, next) = (parts(&key.value.literal()?), parts(&self.track.keys[self.key + 1].value.literal()?));
        let straight = || own.iter().zip(&next).map(|(own, next)| rounded((next - own) / span.x)).collect::<Vec<_>>();
        let mut slopes = if let Ease::Hermite { leave, arrive } = &key.ease {
            [leave.clone(), arrive.clone()]
        } else {
            [straight(), straight()]
        };
        slopes.iter_mut().for_each(|slopes| slopes.resize(own.len(), 0.0));
        let reach = if end == End::Leave { at - self.from } else { self.to - at };
        slopes[end as usize][self.part] = rounded(reach.y / reach.x.max(span.x / 100.0));
        let [leave, arrive] = slopes;
        self.takes_slopes().then_some(Ease::Hermite { leave, arrive })
    }
}

pub fn move_handle(draft: &mut Draft, key: &Site, part: usize, end: End, to: DVec2) -> Option<()> {
    draft.get_mut::<Key>(key)?.ease = Segment::after(draft, key, part)?.with_handle(end, to)?;
    Some(())
}
