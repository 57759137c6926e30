//! What a scrubbed timeline or a running preview lays over the level.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use throughline_runtime::{Animated, Output, Session, Time, Value};
use throughline_schemas::content::{Object, Property, Room};

use crate::{Gait, Staged};

#[derive(Default)]
pub struct Pose {
    values: FxHashMap<String, Vec<(Property, Value)>>,
    pub spawned: Vec<Arc<Object>>,
    /// Where in the world the objects are that players have carried, pushed or thrown.
    pub moved: FxHashMap<String, Vec3>,
    /// How far the camera is thrown, along its own axes.
    pub shake: Vec3,
    /// How many seconds models are into their clips. At 0 they cost nothing to pose.
    pub time: f32,
    /// How the objects walk that are agents' bodies.
    pub gaits: FxHashMap<String, Gait>,
    pub staged: Staged,
}

impl Pose {
    pub fn new<'a>(
        animated: impl Iterator<Item = Animated<'a>>,
        spawned: impl Iterator<Item = &'a Arc<Object>>,
    ) -> Self {
        let mut pose = Self { spawned: spawned.cloned().collect(), ..Self::default() };
        animated.for_each(|it| pose.set(it.object, it.property, it.value));
        pose
    }

    /// All that a rehearsal shows, less its shakes.
    pub fn of(session: &Session) -> Self {
        let pose = Self::new(session.animated(None), session.spawned_objects());
        Self { staged: Staged::of(&session.cutscene(None)), ..pose.at(session.now(), std::iter::empty()) }
    }

    /// Whether a timeline has set anything of an object, or has spawned it.
    pub fn has(&self, object: &str) -> bool {
        self.values.contains_key(object) || self.spawned.iter().any(|it| *it.id == *object)
    }

    /// `None` unless a timeline has set it.
    pub fn lighting(&self, room: &Room) -> Option<[f32; 4]> {
        self.values.get(&*room.id)?.iter().rev().find_map(|value| match value {
            (Property::Lighting, Value::Colour(colour)) => Some(*colour),
            _ => None,
        })
    }

    pub fn set(&mut self, object: &str, property: &str, value: Value) {
        self.values.entry(object.into()).or_default().push((Property::named(property), value));
    }

    /// Sets its time, and adds up the shakes among some outputs that have not died down by then.
    pub fn at<'a>(mut self, now: Time, outputs: impl Iterator<Item = &'a Output>) -> Self {
        self.time = now.seconds() as f32;
        self.shake += outputs.filter_map(|output| output.shake_at(now)).map(Vec3::from).sum::<Vec3>();
        self
    }

    pub fn apply<'a>(&self, object: &'a Object) -> Posed<'a> {
        let Some(values) = self.values.get(&*object.id) else { return Posed::AsPlaced(object) };
        let mut posed = Box::new(object.clone());
        values.iter().for_each(|(property, value)| _ = posed.set(property, value.to_literal()));
        Posed::Animated(posed)
    }
}

/// A `Cow` would make each of a level's many things as large as a whole object.
pub enum Posed<'a> {
    AsPlaced(&'a Object),
    Animated(Box<Object>),
}

impl Deref for Posed<'_> {
    type Target = Object;

    fn deref(&self) -> &Object {
        match self {
            Self::AsPlaced(object) => object,
            Self::Animated(object) => object,
        }
    }
}
