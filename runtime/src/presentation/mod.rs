//! The values of tracks: pure functions of time, set up from the logic's outputs alone. No condition can read them.

mod bind;
mod channel;
mod curve;
mod easing;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Affine3A, Quat};
use throughline_schemas::Time;
use throughline_schemas::content::{Object, Property, Vector};

pub use self::bind::{Bound, Casting};
use self::channel::Channel;
pub use self::curve::Curve;
pub use self::easing::ease;
use crate::program::{Compiled, Ix};
use crate::{Event, Output, PlayerId, RunId, Value};

/// A property that a timeline has set, with the value that it has now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animated<'a> {
    /// The object's id.
    pub object: &'a str,
    /// `position`, `rotation`, `scale`, `colour`, `transparency`, `visible`, `text`, or an attribute's name.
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
    spawned: BTreeMap<Arc<str>, Arc<Object>>,
}

impl Presentation {
    /// Takes note of one of the logic's outputs. A track that cannot find its object adds an error to `outputs`.
    pub fn observe(&mut self, program: &Compiled, output: &Output, outputs: &mut Vec<Output>) {
        match &output.event {
            Event::TimelineStarted { .. } => self.bind(program, output, outputs),
            Event::TimelineEnded { run, .. } => self.release(*run, output.time),
            Event::Spawned { object, template, position } => {
                let made = program
                    .find(template)
                    .map(|it| program.templates[it].instantiate((**object).into(), Vector(*position)));
                self.spawned.extend(made.map(|made| (object.clone(), Arc::new(made))));
            }
            Event::Despawned { object } => {
                self.spawned.remove(object);
                self.forget(|channel| channel.object == *object);
            }
            Event::Left { player } => self.forget(|channel| channel.viewer == Some(*player)),
            _ => {}
        }
    }

    fn release(&mut self, run: RunId, now: Time) {
        self.channels.iter_mut().for_each(|channel| channel.release(run, now));
    }

    fn forget(&mut self, unwanted: impl Fn(&Channel) -> bool) {
        self.channels.retain(|channel| !unwanted(channel));
        self.by_object.clear();
        for (position, channel) in self.channels.iter().enumerate() {
            self.by_object.entry(channel.object.clone()).or_default().push(position);
        }
    }

    pub fn spawned(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.spawned.values()
    }

    pub fn object<'a>(&'a self, program: &'a Compiled, id: &str) -> Option<&'a Object> {
        Some(program.find(id).map(|index| &program.objects[index].content).or_else(|| self.spawned.get(id))?)
    }

    fn position(&self, object: &str, property: &Property, viewer: Option<PlayerId>) -> Option<usize> {
        let is_it = |channel: &Channel| channel.property == *property && channel.viewer == viewer;
        self.by_object.get(object)?.iter().copied().find(|position| is_it(&self.channels[*position]))
    }

    /// What a viewer sees of a channel that everyone has: their own, if a later run drives that.
    fn seen<'a>(&'a self, shared: &'a Channel, viewer: Option<PlayerId>) -> &'a Channel {
        let own = viewer.and_then(|_| self.position(&shared.object, &shared.property, viewer));
        own.map(|own| &self.channels[own]).filter(|own| own.author() > shared.author()).unwrap_or(shared)
    }

    /// `None` if no timeline has touched the property.
    pub fn value(&self, object: &str, property: &Property, viewer: Option<PlayerId>, now: Time) -> Option<Value> {
        Some(self.seen(&self.channels[self.position(object, property, None)?], viewer).at(now))
    }

    pub fn animated(&self, viewer: Option<PlayerId>, now: Time) -> impl Iterator<Item = Animated<'_>> {
        self.channels.iter().filter(|channel| channel.viewer.is_none()).map(move |channel| Animated {
            object: &channel.object,
            property: channel.property.name(),
            value: self.seen(channel, viewer).at(now),
        })
    }

    /// Where an object is in the world that all players share.
    pub fn world_of(&self, program: &Compiled, object: Ix<Object>, now: Time) -> Affine3A {
        let chain = std::iter::successors(Some(&program.objects[object]), |it| Some(&program.objects[it.parent?]));
        chain.fold(Affine3A::IDENTITY, |below, placed| self.local(&placed.content, now) * below)
    }

    fn local(&self, object: &Object, now: Time) -> Affine3A {
        let vector = |property, rest: Vector| match self.value(&object.id, property, None, now) {
            Some(Value::Vector(parts)) => parts.into(),
            _ => rest.into(),
        };
        let rotation = match self.value(&object.id, &Property::Rotation, None, now) {
            Some(Value::Rotation(parts)) => Quat::from_array(parts),
            _ => object.rotation.quat(),
        };
        let (scale, position) = (vector(&Property::Scale, object.scale), vector(&Property::Position, object.position));
        Affine3A::from_scale_rotation_translation(scale, rotation, position)
    }
}
