//! One property of one object, and the runs that compete to set it.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{After, Property};

use super::Curve;
use super::segment::{NEVER, Segment};
use crate::clock::Clock;
use crate::{PlayerId, RunId, Value};

/// One track of one run.
#[derive(Clone, Debug)]
pub struct Driver {
    pub run: RunId,
    pub curve: Curve,
    pub start: Time,
    /// Once its run has waited, jumped or gone at another speed. Few do, and a seek is bound by this type's size.
    pub own_clock: Option<Box<Clock>>,
    pub duration: Time,
    pub looping: bool,
    pub after: After,
}

impl Driver {
    fn clock(&self) -> Clock {
        self.own_clock.as_deref().copied().unwrap_or(Clock::from(self.start))
    }

    /// How far into its lap it is.
    #[inline(always)]
    fn playhead(&self, now: Time) -> Time {
        let elapsed = self.own_clock.as_ref().map_or(now - self.start, |clock| clock.read(now));
        let (elapsed, duration) = (elapsed.micros(), self.duration.micros());
        Time::from_micros(if self.looping { elapsed % duration } else { elapsed.min(duration) })
    }

    #[inline(always)]
    fn at(&self, now: Time) -> Value {
        self.curve.at(self.playhead(now))
    }

    /// Its segment on the session's clock, and when that expires.
    fn segment(&self, now: Time) -> (Segment, Time) {
        let playhead = self.playhead(now);
        if let Some(clock) = self.own_clock.as_ref().filter(|clock| clock.speed != 1.0) {
            // A segment's slopes are by the second, so at another speed it holds only for this instant.
            return (Segment::still(self.curve.at(playhead)), if clock.speed == 0.0 { NEVER } else { now });
        }
        let (segment, lap_start) = (self.curve.segment(playhead), now - playhead);
        let expires = lap_start + segment.end.min(self.duration);
        (Segment { start: lap_start + segment.start, end: lap_start + segment.end, ..segment }, expires)
    }
}

/// A game reads every channel on every frame, so only what that takes is kept inline.
#[derive(Clone, Debug)]
pub struct Channel {
    pub object: Arc<str>,
    /// The property's name.
    pub name: Arc<str>,
    /// The one player who sees it. Everyone else sees the channel that has none.
    pub viewer: Option<PlayerId>,
    /// The driver that started last, and so wins.
    leader: Option<Driver>,
    beneath: Box<Beneath>,
}

#[derive(Clone, Debug)]
struct Beneath {
    property: Property,
    /// The value while nothing drives it.
    rest: Value,
    /// The run that left it that value.
    held_by: Option<RunId>,
    /// The drivers that the leader overrides, in the order of their starts.
    overridden: Vec<Driver>,
}

impl Channel {
    pub fn new(object: Arc<str>, property: Property, viewer: Option<PlayerId>, rest: Value) -> Self {
        let name = property.name().into();
        let beneath = Box::new(Beneath { property, rest, held_by: None, overridden: Vec::new() });
        Self { object, name, viewer, leader: None, beneath }
    }

    pub fn property(&self) -> &Property {
        &self.beneath.property
    }

    /// In the order of their starts.
    pub fn drivers(&self) -> impl Iterator<Item = &Driver> {
        self.beneath.overridden.iter().chain(&self.leader)
    }

    #[inline(always)]
    pub fn at(&self, now: Time) -> Value {
        match &self.leader {
            Some(leader) => leader.at(now),
            None => self.beneath.rest.clone(),
        }
    }

    /// The segment that gives its values from now on, and when that expires.
    pub fn segment(&self, now: Time) -> (Segment, Time) {
        let Some(leader) = &self.leader else { return (Segment::still(self.beneath.rest.clone()), NEVER) };
        leader.segment(now)
    }

    /// When its value next comes to a key, or begins a lap. `None` while nothing moves it.
    pub fn next_key(&self, now: Time) -> Option<Time> {
        let leader = self.leader.as_ref()?;
        let playhead = leader.playhead(now);
        let left = leader.curve.segment(playhead).end.min(leader.duration) - playhead;
        leader.clock().reaches(leader.clock().read(now) + left)
    }

    /// The run that its value comes from.
    pub fn author(&self) -> Option<RunId> {
        self.leader.as_ref().map(|leader| leader.run).or(self.beneath.held_by)
    }

    pub fn drive(&mut self, driver: Driver) {
        self.beneath.overridden.extend(self.leader.replace(driver));
    }

    /// The run that ended and left it a value, and that value.
    pub fn held(&self) -> Option<(RunId, &Value)> {
        Some((self.beneath.held_by?, &self.beneath.rest))
    }

    /// As if that run had just ended on that value.
    pub fn hold(&mut self, run: RunId, value: Value) {
        (self.beneath.rest, self.beneath.held_by) = (value, Some(run));
        self.beneath.overridden.retain(|driver| driver.run > run);
        self.leader.take_if(|leader| leader.run <= run);
    }

    pub fn drivers_of(&mut self, run: RunId) -> impl Iterator<Item = &mut Driver> {
        self.beneath.overridden.iter_mut().chain(&mut self.leader).filter(move |driver| driver.run == run)
    }

    pub fn release(&mut self, run: RunId, now: Time) {
        let Beneath { rest, held_by, overridden: drivers, .. } = &mut *self.beneath;
        drivers.extend(self.leader.take());
        if let Some(holder) = drivers.iter().rposition(|driver| driver.run == run && driver.after == After::Hold) {
            (*rest, *held_by) = (drivers[holder].at(now), Some(run));
            // What it holds goes on winning over the runs that started before it.
            drivers.drain(..=holder);
        }
        drivers.retain(|driver| driver.run != run);
        self.leader = drivers.pop();
    }
}
