//! A compiled level: objects, volumes, and the hooks of both.

use std::sync::Arc;

use glam::Affine3A;
use throughline_schemas::Time;
use throughline_schemas::content::{self, File, Object, Template, Trigger, Verb, VolumeShape, affine, tag_matches};

use super::{Access, Block, Guard, Ix, Serves, Slot, Table};
use crate::Cause;

/// What all levels hold.
#[derive(Debug, Default)]
pub struct Levels {
    pub objects: Table<Object, PlacedObject>,
    pub volumes: Table<content::Volume, Volume>,
    /// Those of volumes and those of objects.
    pub hooks: Table<Hook>,
    pub doors: Table<content::Door, Ix<Slot>>,
    /// The condition of each link that has one.
    pub links: Table<content::NavLink, Option<Ix<Guard>>>,
    pub(crate) templates: Table<Template>,
    /// The volumes that each template carries.
    pub carried: Table<Template, Vec<Ix<content::Volume>>>,
    pub(crate) spawn_points: Table<content::SpawnPoint, [f32; 3]>,
    /// Those of the level that is played at which players can join.
    pub(crate) entrances: Vec<[f32; 3]>,
    /// The rooms of the level that is played, if any of them has lighting of its own.
    pub(crate) lit_rooms: Vec<content::Room>,
    /// Whether any effect can ask for a teleport.
    pub teleports: bool,
}

#[derive(Debug, Default)]
pub struct PlacedObject {
    pub content: Arc<Object>,
    /// Whether it is in the level that is played. The others' objects cannot be handled.
    pub in_play: bool,
    pub parent: Option<Ix<Object>>,
    pub children: Vec<Ix<Object>>,
    pub hooks: Vec<Ix<Hook>>,
    pub surface: Option<Surface>,
    /// What opening each of a terminal's files does.
    pub files: Table<File, Ix<Block>>,
}

impl PlacedObject {
    pub fn can_be_handled(&self) -> bool {
        !self.hooks.is_empty() || self.surface.is_some() || !self.files.is_empty()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub enough: f64,
    pub on_covered: Ix<Block>,
    pub on_uncovered: Ix<Block>,
}

#[derive(Debug)]
pub struct Volume {
    pub id: Arc<str>,
    /// Whether it is in the level that is played, or can be spawned into it. The others are never entered.
    pub in_play: bool,
    pub mount: Mount,
    pub local: Affine3A,
    pub shape: VolumeShape,
    pub enabled: Ix<Slot>,
    pub tags: Vec<String>,
    pub serves: Serves,
    pub hooks: Vec<Ix<Hook>>,
}

/// What a volume's position is measured from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mount {
    Level,
    Object(Ix<Object>),
    Template(Ix<Template>),
}

/// What sets a hook off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Occasion {
    Volume(Ix<content::Volume>, Trigger),
    Object(Ix<Object>, Verb),
}

/// A volume's hook or an object's interaction, with its rule sets merged in.
#[derive(Debug)]
pub struct Hook {
    pub id: Arc<str>,
    /// The id of its volume or its object.
    pub owner: Arc<str>,
    pub cause: Cause,
    pub on: Occasion,
    /// What a player is offered.
    pub(crate) prompt: Arc<str>,
    pub(crate) who: Option<Ix<Guard>>,
    /// Holds whether a hook that fires once has fired. A spawned object keeps that for its own hooks itself.
    pub spent: Option<Ix<Slot>>,
    pub cooldown: Time,
    pub(crate) cooldown_per_player: bool,
    pub delay: Time,
    pub cancel_on_exit: bool,
    pub conditions: Vec<Ix<Guard>>,
    pub effects: Vec<Ix<Block>>,
    pub rejected: Vec<Ix<Block>>,
    /// What it depends on and changes by itself and through its rule sets.
    pub access: Access,
}

impl Hook {
    /// All that must hold for it to fire.
    pub fn guards(&self) -> impl Iterator<Item = Ix<Guard>> {
        self.who.iter().chain(&self.conditions).copied()
    }

    /// Its effects, and those for when it is rejected.
    pub fn blocks(&self) -> impl Iterator<Item = Ix<Block>> {
        self.effects.iter().chain(&self.rejected).copied()
    }
}

impl Levels {
    /// Where something is in the level that is at `local` within an object, before anything has moved.
    pub fn placed_within(&self, object: Ix<Object>, local: Affine3A) -> Affine3A {
        let lineage = self.lineage(object).map(|it| &self.objects[it].content);
        lineage.fold(local, |inner, it| affine(it.position, it.rotation, it.scale) * inner)
    }

    pub(crate) fn tagged(&self, wanted: &str) -> impl Iterator<Item = Ix<content::Volume>> {
        let has_it = move |volume: &Volume| volume.tags.iter().any(|tag| tag_matches(tag, wanted));
        self.volumes.iter().filter(move |(_, volume)| has_it(volume)).map(|(index, _)| index)
    }

    /// An object, then each of its ancestors.
    pub fn lineage(&self, object: Ix<Object>) -> impl Iterator<Item = Ix<Object>> {
        std::iter::successors(Some(object), |object| self.objects[*object].parent)
    }

    /// An object's interactions for one verb, as written.
    pub fn interactions(&self, object: Ix<Object>, verb: Verb) -> impl Iterator<Item = Ix<Hook>> {
        let on = Occasion::Object(object, verb);
        self.objects[object].hooks.iter().copied().filter(move |hook| self.hooks[*hook].on == on)
    }

    /// The object that answers to a verb aimed at `part`: the nearest in its lineage with such an interaction.
    pub fn model(&self, part: Ix<Object>, verb: Verb) -> Option<Ix<Object>> {
        self.lineage(part).find(|object| self.interactions(*object, verb).next().is_some())
    }

    pub fn serves(&self, hook: Ix<Hook>) -> Serves {
        if let Occasion::Volume(volume, _) = self.hooks[hook].on { self.volumes[volume].serves } else { Serves::Any }
    }

    pub(crate) fn files(&self, terminal: Ix<Object>) -> &[File] {
        self.objects[terminal].content.terminal.as_ref().map_or(&[], |terminal| &terminal.files)
    }

    pub(crate) fn file(&self, terminal: Ix<Object>, id: &str) -> Option<Ix<File>> {
        self.files(terminal).iter().position(|file| *file.id == *id).map(Ix::new)
    }
}
