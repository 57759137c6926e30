//! A compiled level: objects, volumes, and the hooks of both.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use throughline_schemas::Time;
use throughline_schemas::content::{
    self, File, Level, LevelTrigger, Object, SpawnPoint, Template, Trigger, Verb, VolumeShape, affine, tag_matches,
};

use super::{Access, Block, Guard, Ix, Serves, Slot, Table};
use crate::Cause;

/// What all levels hold.
#[derive(Debug, Default)]
pub struct Levels {
    /// A project that has no level to start in gets an empty one, which comes last.
    pub all: Table<Level, PlacedLevel>,
    pub start: Ix<Level>,
    pub objects: Table<Object, PlacedObject>,
    pub volumes: Table<content::Volume, Volume>,
    /// Those of levels, of volumes and of objects.
    pub hooks: Table<Hook>,
    pub doors: Table<content::Door, Ix<Slot>>,
    /// The condition of each link that has one.
    pub links: Table<content::NavLink, Option<Ix<Guard>>>,
    pub templates: Table<Template>,
    /// The volumes that each template carries.
    pub carried: Table<Template, Vec<Ix<content::Volume>>>,
    pub spawn_points: Table<SpawnPoint, (Ix<Level>, [f32; 3])>,
    /// Those that some effect or setting names.
    pub named_spawn_points: BTreeSet<Ix<SpawnPoint>>,
    /// The volumes that notice some object.
    pub noticing: Vec<Ix<content::Volume>>,
    /// Holds the position of a player's checkpoint among the spawn points, if any effect uses one.
    pub checkpoint: Option<Ix<Slot>>,
    /// Whether any effect can ask for a teleport.
    pub teleports: bool,
}

#[derive(Debug, Default)]
pub struct PlacedLevel {
    /// With its prefabs' parts.
    pub content: Arc<Level>,
    /// It is the start level, or some effect can send a player to it.
    pub in_play: bool,
    /// The spawn points at which players can join.
    pub entrances: Vec<[f32; 3]>,
    /// Whether any of its rooms has lighting of its own.
    pub(crate) is_lit: bool,
    pub hooks: Vec<Ix<Hook>>,
}

#[derive(Debug, Default)]
pub struct PlacedObject {
    pub content: Arc<Object>,
    pub level: Ix<Level>,
    /// The flag that Show object and Hide object set, if either names it. Its content is then visible.
    pub shown: Option<Ix<Slot>>,
    /// The flag that Remove object clears, and that spawning sets.
    pub present: Option<Ix<Slot>>,
    /// The objects that effects can move it to.
    pub destinations: Vec<Ix<Object>>,
    /// Of a spawner's copy: every slot of its parts, which begin anew each time that it is spawned.
    pub own_slots: Vec<Ix<Slot>>,
    /// Whether it is a spawner's copy.
    pub is_a_copy: bool,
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
    /// A template's copies are each in a level of their own.
    pub level: Ix<Level>,
    pub mount: Mount,
    pub local: Affine3A,
    pub shape: VolumeShape,
    pub enabled: Ix<Slot>,
    pub tags: Vec<String>,
    pub serves: Serves,
    pub hooks: Vec<Ix<Hook>>,
    /// Whether it is set to notice more than players.
    pub notices: bool,
    /// The objects that it notices, each with the flag that says whether it is inside.
    pub noticed: Vec<(Ix<Object>, Ix<Slot>)>,
    /// The flag that says whether anyone or anything is inside, if that is asked.
    pub occupied: Option<Ix<Slot>>,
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
    Level(Ix<Level>, LevelTrigger),
}

/// A volume's hook or an object's interaction, with its rule sets merged in.
#[derive(Debug)]
pub struct Hook {
    pub id: Arc<str>,
    /// The id of its level, its volume or its object.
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
    /// The point of an object that volumes test. An origin is often on the floor, where a volume ends.
    pub fn noticed_point(object: &Affine3A) -> Vec3 {
        Vec3::from(object.translation) + Vec3::Y * 0.05
    }

    pub fn level_id(&self, level: Ix<Level>) -> Arc<str> {
        self.all[level].content.id.shared()
    }

    /// The levels that players can be in.
    pub fn played(&self) -> impl Iterator<Item = (Ix<Level>, &Arc<Level>)> {
        self.all.iter().filter(|(_, level)| level.in_play).map(|(index, level)| (index, &level.content))
    }

    /// Whether players can be in an object's level.
    pub fn is_in_play(&self, object: Ix<Object>) -> bool {
        self.all[self.objects[object].level].in_play
    }

    /// Whether players of a released game can come upon it.
    pub fn is_shipped(&self, object: Ix<Object>) -> bool {
        self.is_in_play(object) && !self.lineage(object).any(|it| self.objects[it].content.debug)
    }

    /// Where its level has it, in the world.
    pub fn position(&self, object: Ix<Object>) -> glam::Vec3 {
        self.placed_within(object, Affine3A::IDENTITY).translation.into()
    }

    /// Whether players can be in a volume's level, or it can be spawned into theirs.
    pub fn is_volume_in_play(&self, volume: Ix<content::Volume>) -> bool {
        matches!(self.volumes[volume].mount, Mount::Template(_)) || self.all[self.volumes[volume].level].in_play
    }

    /// The flags that must all be set for an object to be there: its own, and its ancestors'.
    pub fn presence(&self, object: Ix<Object>) -> impl Iterator<Item = Ix<Slot>> {
        self.lineage(object).flat_map(|it| self.objects[it].shown.into_iter().chain(self.objects[it].present))
    }

    /// The flags that must all be set for a volume to be on.
    pub fn switches(&self, volume: Ix<content::Volume>) -> impl Iterator<Item = Ix<Slot>> {
        let Volume { enabled, mount, .. } = self.volumes[volume];
        let parent = if let Mount::Object(parent) = mount { Some(parent) } else { None };
        parent.into_iter().flat_map(|it| self.presence(it)).chain([enabled])
    }

    /// An object, and all below it.
    pub fn family(&self, object: Ix<Object>) -> impl Iterator<Item = Ix<Object>> {
        let mut open = vec![object];
        std::iter::from_fn(move || open.pop().inspect(|it| open.extend(&self.objects[*it].children)))
    }

    pub fn is_within(&self, part: Ix<Object>, whole: Ix<Object>) -> bool {
        self.lineage(part).any(|it| it == whole)
    }

    /// Whether a volume moves with an object.
    pub fn rides_on(&self, volume: Ix<content::Volume>, object: Ix<Object>) -> bool {
        matches!(self.volumes[volume].mount, Mount::Object(parent) if self.is_within(parent, object))
    }

    /// Whether players can pick it up or push it by itself.
    pub fn is_loose(&self, object: Ix<Object>) -> bool {
        [Verb::Grab, Verb::Push].into_iter().any(|verb| self.interactions(object, verb).next().is_some())
    }

    /// Where something is in the level that is at `local` within an object, before anything has moved.
    pub fn placed_within(&self, object: Ix<Object>, local: Affine3A) -> Affine3A {
        let lineage = self.lineage(object).map(|it| &self.objects[it].content);
        lineage.fold(local, |inner, it| affine(it.position, it.rotation, it.scale) * inner)
    }

    pub fn room(&self, id: &str) -> Option<(Ix<Level>, &content::Room)> {
        self.all.iter().find_map(|(level, it)| Some((level, it.content.rooms.iter().find(|room| *room.id == *id)?)))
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
