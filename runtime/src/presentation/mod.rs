//! The values of tracks: pure functions of time, set up from the logic's outputs alone. No condition can read them.

mod bind;
mod cache;
mod channel;
mod curve;
mod easing;
mod save;
mod segment;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Affine3A, Quat};
use throughline_schemas::Time;
use throughline_schemas::content::{Object, Property, Vector};

pub use self::bind::{Bound, Casting};
use self::cache::Cache;
use self::channel::{Channel, Driver};
pub use self::curve::Curve;
pub use self::easing::ease;
use crate::clock::Clock;
use crate::program::{Compiled, Ix};
use crate::{Event, Output, PlayerId, RunId, Value};

/// A property that a timeline has set, with the value that it has now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animated<'a> {
    /// The object's id, or for `room.lighting`, the room's.
    pub object: &'a str,
    /// `position`, `rotation`, `scale`, `colour`, `transparency`, `visible`, `text`, `light.intensity`, `light.range`,
    /// `camera.field_of_view`, `camera.height`, `room.lighting`, or an attribute's name.
    /// Transforms are local to the object's parent.
    pub property: &'a str,
    /// Its value.
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Presentation {
    /// In the order in which they were first driven.
    channels: Vec<Channel>,
    by_object: HashMap<Arc<str>, Vec<usize>>,
    /// For each run, the channel of each of its tracks.
    by_run: BTreeMap<RunId, Vec<usize>>,
    /// The players who have channels of their own.
    viewers: BTreeSet<PlayerId>,
    cache: Cache,
    /// For each run, the value that each track with an `AtStart` key found.
    openings: BTreeMap<RunId, Vec<(Arc<str>, Value)>>,
    spawned: BTreeMap<Arc<str>, Arc<Object>>,
}

impl Presentation {
    /// Takes note of one of the logic's outputs. A track that cannot find its object adds an error to `outputs`.
    pub fn observe(&mut self, program: &Compiled, output: &Output, outputs: &mut Vec<Output>) {
        match &output.event {
            Event::TimelineStarted { .. } => self.bind(program, output, outputs),
            Event::TimelineEnded { run, .. } => self.release(*run, output.time),
            &Event::Playhead { run, at, speed, .. } => {
                self.change_drivers(run, |driver| {
                    driver.own_clock = Some(Box::new(Clock { at, since: output.time, speed }))
                });
            }
            Event::Spawned { object, template, position, .. } => {
                let made = program
                    .find(template)
                    .map(|it| program.levels.templates[it].instantiate((**object).into(), Vector(*position)));
                self.spawned.extend(made.map(|made| (object.clone(), Arc::new(made))));
            }
            Event::Despawned { object } => {
                self.spawned.remove(object);
                self.forget(|channel| channel.object == *object);
            }
            Event::PrefabSpawned { object, .. } => {
                self.forget(|channel| {
                    channel.object.strip_prefix(&**object).is_some_and(|it| it.is_empty() || it.starts_with('/'))
                });
            }
            Event::Left { player } => {
                self.viewers.remove(player);
                self.forget(|channel| channel.viewer == Some(*player));
            }
            _ => {}
        }
    }

    /// Readies every channel for reading at `now` and soon after. The clock must not go back afterwards.
    pub fn catch_up(&mut self, now: Time) {
        self.cache.refresh(&self.channels, now);
    }

    /// Makes a looping run stay at its end, so that scrubbing can show its last keys.
    pub fn play_once(&mut self, run: RunId) {
        self.change_drivers(run, |driver| driver.looping = false);
    }

    fn change_drivers(&mut self, run: RunId, change: impl Fn(&mut Driver)) {
        for &position in self.by_run.get(&run).into_iter().flatten() {
            self.channels[position].drivers_of(run).for_each(&change);
            self.cache.expire(position);
        }
    }

    fn release(&mut self, run: RunId, now: Time) {
        self.openings.remove(&run);
        for position in self.by_run.remove(&run).into_iter().flatten() {
            self.channels[position].release(run, now);
            self.cache.expire(position);
        }
    }

    fn forget(&mut self, unwanted: impl Fn(&Channel) -> bool) {
        if !self.channels.iter().any(&unwanted) {
            return;
        }
        self.channels.retain(|channel| !unwanted(channel));
        self.by_object.clear();
        self.by_run.clear();
        self.cache = Cache::default();
        for (position, channel) in self.channels.iter().enumerate() {
            self.by_object.entry(channel.object.clone()).or_default().push(position);
            for driver in channel.drivers() {
                self.by_run.entry(driver.run).or_default().push(position);
            }
        }
    }

    /// Whether any run sets a property.
    pub fn is_playing(&self) -> bool {
        !self.by_run.is_empty()
    }

    /// When what moves an object next comes to a key or begins a lap. `None` if nothing moves it.
    pub fn next_key(&self, object: &str, after: Time) -> Option<Time> {
        let moves = |it: &&Channel| matches!(it.property(), Property::Position | Property::Rotation | Property::Scale);
        let channels = self.by_object.get(object)?.iter().map(|position| &self.channels[*position]).filter(moves);
        channels.filter_map(|it| it.next_key(after)).filter(|key| *key > after).min()
    }

    pub fn spawned(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.spawned.values()
    }

    pub fn object<'a>(&'a self, program: &'a Compiled, id: &str) -> Option<&'a Object> {
        Some(program.find(id).map(|index| &program.levels.objects[index].content).or_else(|| self.spawned.get(id))?)
    }

    fn position(&self, object: &str, property: &Property, viewer: Option<PlayerId>) -> Option<usize> {
        let is_it = |channel: &Channel| channel.property() == property && channel.viewer == viewer;
        self.by_object.get(object)?.iter().copied().find(|position| is_it(&self.channels[*position]))
    }

    /// Which channel a viewer sees in place of one that everyone has: their own, if a later run drives that.
    fn seen(&self, shared: usize, viewer: Option<PlayerId>) -> usize {
        let channel = &self.channels[shared];
        let own = viewer.and_then(|_| self.position(&channel.object, channel.property(), viewer));
        own.filter(|own| self.channels[*own].author() > channel.author()).unwrap_or(shared)
    }

    #[inline(always)]
    fn read(&self, position: usize, now: Time) -> Value {
        match self.cache.get(position, now) {
            Some(segment) => segment.at(now),
            None => self.channels[position].at(now),
        }
    }

    /// `None` if no timeline has touched the property.
    pub fn value(&self, object: &str, property: &Property, viewer: Option<PlayerId>, now: Time) -> Option<Value> {
        Some(self.read(self.seen(self.position(object, property, None)?, viewer), now))
    }

    #[inline]
    pub fn animated(&self, viewer: Option<PlayerId>, now: Time) -> impl Iterator<Item = Animated<'_>> {
        let all_shared = self.viewers.is_empty();
        let viewer = viewer.filter(|viewer| self.viewers.contains(viewer));
        let shared = self.channels.iter().enumerate().filter(move |(_, it)| all_shared || it.viewer.is_none());
        shared.map(move |(position, channel)| Animated {
            object: &channel.object,
            property: &channel.name,
            value: self.read(if viewer.is_some() { self.seen(position, viewer) } else { position }, now),
        })
    }

    /// Where a viewer sees an object, or with none, where it is in the world that all players share.
    pub fn world_of(&self, program: &Compiled, object: Ix<Object>, viewer: Option<PlayerId>, now: Time) -> Affine3A {
        let chain = std::iter::successors(Some(&program.levels.objects[object]), |it| {
            Some(&program.levels.objects[it.parent?])
        });
        chain.fold(Affine3A::IDENTITY, |below, placed| self.local(&placed.content, viewer, now) * below)
    }

    /// It goes past the cache, so it can look back to any time since a run last started, ended or jumped.
    pub fn local(&self, object: &Object, viewer: Option<PlayerId>, now: Time) -> Affine3A {
        let value =
            |property| Some(self.channels[self.seen(self.position(&object.id, property, None)?, viewer)].at(now));
        let vector = |property, rest: Vector| match value(property) {
            Some(Value::Vector(parts)) => parts.into(),
            _ => rest.into(),
        };
        let rotation = match value(&Property::Rotation) {
            Some(Value::Rotation(parts)) => Quat::from_array(parts),
            _ => object.rotation.quat(),
        };
        let (scale, position) = (vector(&Property::Scale, object.scale), vector(&Property::Position, object.position));
        Affine3A::from_scale_rotation_translation(scale, rotation, position)
    }
}
