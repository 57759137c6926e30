//! One property of one object, and the runs that compete to set it.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{After, Property};

use super::Curve;
use crate::{PlayerId, RunId, Value};

/// One track of one run.
#[derive(Clone, Debug)]
pub struct Driver {
    pub run: RunId,
    pub curve: Arc<Curve>,
    pub start: Time,
    pub duration: Time,
    pub looping: bool,
    pub after: After,
}

impl Driver {
    fn at(&self, now: Time) -> Value {
        let elapsed = now - self.start;
        let lap = || Time::from_micros(elapsed.micros() % self.duration.micros());
        self.curve.at(if self.looping { lap() } else { elapsed.min(self.duration) })
    }
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub object: Arc<str>,
    pub property: Property,
    /// The one player who sees it. Everyone else sees the channel that has none.
    pub viewer: Option<PlayerId>,
    /// Its value while nothing drives it.
    rest: Value,
    /// The run that left it that value.
    held_by: Option<RunId>,
    /// In the order of their starts. The last one wins.
    drivers: Vec<Driver>,
}

impl Channel {
    pub fn new(object: Arc<str>, property: Property, viewer: Option<PlayerId>, rest: Value) -> Self {
        Self { object, property, viewer, rest, held_by: None, drivers: Vec::new() }
    }

    pub fn at(&self, now: Time) -> Value {
        self.drivers.last().map_or_else(|| self.rest.clone(), |driver| driver.at(now))
    }

    /// The run that its value comes from.
    pub fn author(&self) -> Option<RunId> {
        self.drivers.last().map(|driver| driver.run).or(self.held_by)
    }

    pub fn drive(&mut self, driver: Driver) {
        self.drivers.push(driver);
    }

    pub fn release(&mut self, run: RunId, now: Time) {
        let Some(position) = self.drivers.iter().rposition(|driver| driver.run == run) else { return };
        let driver = &self.drivers[position];
        match driver.after {
            After::Restore => self.drivers.retain(|driver| driver.run != run),
            After::Hold => {
                (self.rest, self.held_by) = (driver.at(now), Some(run));
                // What it holds goes on winning over the runs that started before it.
                self.drivers.drain(..=position);
            }
        }
    }
}
