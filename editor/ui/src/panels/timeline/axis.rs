//! The way between times and the screen, and where a dragged time comes to rest.

use throughline_schemas::Time;
use throughline_schemas::content::Timeline;

/// How near, in points, something pulls a dragged time to itself.
const PULL: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub left: f32,
    /// The seconds at `left`.
    pub start: f64,
    /// Points to a second.
    pub scale: f64,
}

impl Axis {
    pub fn x(&self, time: Time) -> f32 {
        self.left + ((time.seconds() - self.start) * self.scale).clamp(-1e6, 1e6) as f32
    }

    pub fn seconds(&self, x: f32) -> f64 {
        self.start + f64::from(x - self.left) / self.scale
    }

    pub fn time(&self, x: f32) -> Time {
        Time::from_seconds(self.seconds(x))
    }

    pub fn zoom(&mut self, about: f32, factor: f32) {
        let fixed = self.seconds(about);
        self.scale = (self.scale * f64::from(factor)).clamp(0.01, 20_000.0);
        self.start = fixed - f64::from(about - self.left) / self.scale;
    }

    /// Seconds between the ruler's labels, and how many ticks that is cut into. In frames, both are whole frames.
    pub fn steps(&self, frame_rate: Option<u32>) -> (f64, u32) {
        let unit = frame_rate.map_or(0.001, |rate| 1.0 / f64::from(rate.max(1)));
        let mut candidates = (0..12)
            .flat_map(|power| [(1.0, 5), (2.0, 4), (5.0, 5)].map(|(size, ticks)| (size * 10f64.powi(power), ticks)));
        let (units, ticks) = candidates.find(|(units, _)| units * unit * self.scale >= 64.0).unwrap_or((1e12, 1));
        (units * unit, if units < 10.0 { units as u32 } else { ticks })
    }
}

/// The times that a drag snaps to.
#[derive(Clone, Debug, Default)]
pub struct Magnets(Vec<Time>);

impl Magnets {
    pub fn new(mut times: Vec<Time>) -> Self {
        times.sort_unstable();
        Self(times)
    }

    /// The nearest of them if it is within reach, and otherwise the nearest frame. Never before the start.
    pub fn snap(&self, time: Time, axis: &Axis, timeline: &Timeline) -> Time {
        self.nearest(time, axis).unwrap_or_else(|| timeline.frames_from(time, 0)).max(Time::ZERO)
    }

    pub fn nearest(&self, time: Time, axis: &Axis) -> Option<Time> {
        let after = self.0.partition_point(|magnet| *magnet < time);
        let gap = |magnet: &Time| (axis.x(*magnet) - axis.x(time)).abs();
        let neighbours = self.0[after.saturating_sub(1)..].iter().copied().take(2);
        neighbours.filter(|magnet| gap(magnet) <= PULL).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_goes_to_a_key_within_reach_and_otherwise_to_a_frame() {
        let (axis, timeline) =
            (Axis { left: 0.0, start: 0.0, scale: 100.0 }, Timeline { frame_rate: 10, ..Timeline::default() });
        let snap =
            |millis| Magnets::new(vec![Time::from_millis(1234)]).snap(Time::from_millis(millis), &axis, &timeline);
        assert_eq!([1190, 1340, -300].map(snap), [1234, 1300, 0].map(Time::from_millis));
    }
}
