//! Time in whole microseconds, so that a run does not depend on how it is cut into frames.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A moment or a length of time, exact to the microsecond.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(into = "f64", try_from = "f64")]
pub struct Time(i64);

impl Time {
    /// No time at all.
    pub const ZERO: Self = Self(0);

    /// About 31 years: small enough for sums not to overflow, and for seconds to be exact in an `f64`.
    const MAX_SECONDS: f64 = 1e9;

    /// A time in microseconds.
    pub const fn from_micros(micros: i64) -> Self {
        Self(micros)
    }

    /// A time in milliseconds.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis.saturating_mul(1000))
    }

    /// The nearest microsecond. Seconds past ±10⁹ are clamped, and NaN is zero; `try_from` refuses both instead.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds.clamp(-Self::MAX_SECONDS, Self::MAX_SECONDS) * 1e6).round() as i64)
    }

    /// This time in microseconds.
    pub const fn micros(self) -> i64 {
        self.0
    }

    /// This time in seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e6
    }

    #[doc(hidden)]
    pub fn scaled(self, factor: f64) -> Self {
        Self((self.0 as f64 * factor).round() as i64)
    }
}

impl TryFrom<f64> for Time {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        if seconds.abs() <= Self::MAX_SECONDS {
            Ok(Self::from_seconds(seconds))
        } else {
            Err(format!("{seconds} is not a time: give at most {} seconds", Self::MAX_SECONDS))
        }
    }
}

impl From<Time> for f64 {
    fn from(time: Time) -> f64 {
        time.seconds()
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(seconds: &str) -> Result<Self, String> {
        seconds.parse::<f64>().map_err(|_| format!("`{seconds}` is not a number of seconds"))?.try_into()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.seconds().fmt(f)?;
        f.write_str(" s")
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}
