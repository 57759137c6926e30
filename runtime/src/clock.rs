//! A time that runs at some speed from a moment of the session's own.

use serde::{Deserialize, Serialize};
use throughline_schemas::Time;

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    /// What it read at `since`.
    pub at: Time,
    pub since: Time,
    /// 0 while it stands still.
    pub speed: f64,
}

impl Clock {
    /// One that reads 0 then, and keeps pace with the session.
    pub fn from(since: Time) -> Self {
        Self { at: Time::ZERO, since, speed: 1.0 }
    }

    #[inline(always)]
    pub fn read(&self, now: Time) -> Time {
        let elapsed = now - self.since;
        self.at + if self.speed == 1.0 { elapsed } else { elapsed.scaled(self.speed) }
    }

    /// When it has come to a time. `None` if it stands still short of that.
    pub fn reaches(&self, time: Time) -> Option<Time> {
        if time <= self.at {
            return Some(self.since);
        }
        let due = self.since + Time::from_micros(((time - self.at).micros() as f64 / self.speed).ceil() as i64);
        (self.speed > 0.0).then_some(due)
    }

    pub fn set_speed(&mut self, now: Time, speed: f64) {
        if speed != self.speed {
            *self = Self { at: self.read(now), since: now, speed };
        }
    }
}

/// What moves by itself, such as a volume on an object or an agent's thinking, does so on this grid at any frame rate.
pub const STEP: Time = Time::from_millis(20);

/// The next instant of that grid.
pub fn step_after(time: Time) -> Time {
    Time::from_micros((time.micros() / STEP.micros() + 1) * STEP.micros())
}
