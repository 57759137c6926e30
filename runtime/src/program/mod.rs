//! Compiled content: immutable, shared between sessions, with every name resolved to a position.

mod agent;
mod code;
mod dialogue;
mod level;
mod machine;
mod minigame;
mod table;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use throughline_schemas::content::{self, Object, Rename};
use throughline_schemas::id::Named;
use throughline_schemas::names::{Definition, Names};
use throughline_schemas::site::Site;

pub use self::agent::*;
pub use self::code::*;
pub use self::dialogue::*;
pub use self::level::*;
pub use self::machine::*;
pub use self::minigame::*;
pub use self::table::{Ix, Table};
pub use self::timeline::*;

/// A compiled project. Cloning it is cheap, and any number of sessions can share it.
#[derive(Clone, Debug)]
pub struct Program(pub(crate) Arc<Compiled>);

impl Program {
    #[doc(hidden)]
    pub fn compiled(&self) -> &Compiled {
        &self.0
    }
}

#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Compiled {
    pub names: Names,
    pub players: Option<RangeInclusive<u32>>,
    pub slots: Table<Slot>,
    pub blocks: Table<Block>,
    pub guards: Table<Guard>,
    pub variables: Table<content::Variable, Ix<Slot>>,
    /// The slots that hold a case, each with its enum.
    pub enum_slots: Vec<(Ix<Slot>, Ix<content::Enumeration>)>,
    pub formulas: Table<content::Formula, Guard>,
    pub tags: Table<content::Tag, Ix<Slot>>,
    pub items: Table<content::Item, Ix<Slot>>,
    pub doors: Table<content::Door, Ix<Slot>>,
    /// The condition of each link that has one.
    pub links: Table<content::NavLink, Option<Ix<Guard>>>,
    pub functions: Table<content::Function>,
    pub scripts: Table<content::Script>,
    pub shakes: Table<content::Shake>,
    pub templates: Table<content::Template>,
    pub objects: Table<Object, PlacedObject>,
    pub volumes: Table<content::Volume, Volume>,
    /// The volumes that each template carries.
    pub carried: Table<content::Template, Vec<Ix<content::Volume>>>,
    /// Those of volumes and those of objects.
    pub hooks: Table<Hook>,
    /// Whether any effect can ask for a teleport.
    pub teleports: bool,
    /// Whether any flow can wait for the game.
    pub awaits_replies: bool,
    /// The lists of effects that a timer or a run can hold, in the order of their sites within each owner.
    pub deferred: Vec<Deferred>,
    /// The effects that make no sense without a player, and those that hold one such.
    pub needing_player: BTreeSet<Site>,
    /// The conditions of `If` effects. Every other condition is among the guards.
    pub branch_conditions: Vec<(Site, Expr)>,
    pub renames: Vec<Rename>,
    pub timelines: Table<content::Timeline, Timeline>,
    /// The objects that are given as values, and so may end up in a parameter.
    pub passed: BTreeSet<Ix<Object>>,
    /// Whether the object that set an effect off may end up in one too.
    pub passes_source: bool,
    pub quests: Table<content::Quest, Machine>,
    pub flows: Table<content::Flow, Machine>,
    pub missions: Table<content::Mission, Mission>,
    pub dialogues: Table<content::Dialogue, Dialogue>,
    pub sections: Table<content::Section, Section>,
    pub beats: Table<Beat>,
    /// The beats that have an id.
    pub lines: Table<content::Line, Ix<Beat>>,
    /// What is touched outside conditions and effects: by a row's text, say, or by a sensor.
    pub other_accesses: Vec<(Site, Access)>,
    /// Whether any effect can start a conversation.
    pub talks: bool,
    /// The sections whose visits an expression reads, with `None` for one that is computed.
    pub visits_read: BTreeSet<Option<Ix<content::Section>>>,
    pub agents: Table<content::Agent, Agent>,
    pub cores: Table<content::Core, Vec<Ix<content::Goal>>>,
    pub goals: Table<content::Goal, Goal>,
    pub parts: Table<content::Part, Part>,
    pub sensors: Table<content::Sensor, Sensor>,
    pub actions: Table<content::Action, Action>,
    /// What, besides its own facts, makes an agent think again when it changes.
    pub watched: BTreeSet<Resource>,
    /// Whether a core or a part asks what some agent believes.
    pub agents_pry: bool,
    pub boards: Table<content::Board, Board>,
    pub pins: Table<content::Evidence, Pin>,
    pub questions: Table<content::Question, Question>,
    pub spawn_points: Table<content::SpawnPoint, [f32; 3]>,
    /// Those of the level that is played at which players can join.
    pub entrances: Vec<[f32; 3]>,
    pub minigames: Table<content::Minigame, Minigame>,
    /// Those of every minigame, in the order of their first volumes.
    pub maps: Table<Map>,
    pub match_timers: Table<content::MatchTimer, Countdown>,
    pub match_objectives: Table<content::MatchObjective, (Ix<content::Minigame>, content::MatchObjective)>,
    /// Whether any effect depends on who hit whom.
    pub credits_kills: bool,
    /// The quests whose progress an expression reads.
    pub counted: BTreeSet<Graph>,
    /// The rooms of the level that is played, if any of them has lighting of its own.
    pub lit_rooms: Vec<content::Room>,
    /// The conditions that playtests expect, by the site of their step.
    pub expectations: BTreeMap<Site, Ix<Guard>>,
}

impl Compiled {
    pub fn find<T: Named>(&self, id: &str) -> Option<Ix<T>> {
        self.names.position(&T::KIND.into(), id).map(Ix::new)
    }

    pub fn definition<T: Named>(&self, index: Ix<T>) -> &Definition {
        &self.names.all(&T::KIND.into())[index.position()]
    }

    pub fn id<T: Named>(&self, index: Ix<T>) -> Arc<str> {
        self.definition(index).name.clone()
    }

    /// Every list of effects, hook and condition, with what it reads and writes.
    pub fn accesses(&self) -> impl Iterator<Item = (&Site, &Access)> {
        let blocks = self.blocks.values().map(|block| (block.cause.site(), &block.access));
        let hooks = self.hooks.values().map(|hook| (hook.cause.site(), &hook.access));
        let machines = self.machines().map(|(_, machine)| (machine.cause.site(), &machine.access));
        let minigames = self.minigames.values().map(|minigame| (minigame.cause.site(), &minigame.access));
        let guards = self.guards.values().map(|guard| (guard.cause.site(), &guard.access));
        let others = self.other_accesses.iter().map(|(site, access)| (site, access));
        let guards = guards.chain(self.formulas.values().map(|formula| (formula.cause.site(), &formula.access)));
        blocks.chain(hooks).chain(machines).chain(minigames).chain(others).chain(guards)
    }
}
