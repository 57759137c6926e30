//! Compiled content: immutable, shared between sessions, with every name resolved to a position.

mod agent;
mod board;
mod clip;
mod code;
mod declared;
mod dialogue;
mod level;
mod machine;
mod minigame;
mod plurals;
mod table;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use throughline_schemas::Project;
use throughline_schemas::content::{self, Rename};
use throughline_schemas::id::{Kind, Named};
use throughline_schemas::names::{Definition, Names};
use throughline_schemas::prefab::Expansion;
use throughline_schemas::site::Site;

pub use self::agent::*;
pub use self::board::*;
pub use self::clip::*;
pub use self::code::*;
pub use self::declared::*;
pub use self::dialogue::*;
pub use self::level::*;
pub use self::machine::*;
pub use self::minigame::*;
pub use self::plurals::Plurals;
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

/// First the state and the code that all systems share, and then each system's own tables.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Compiled {
    /// Of the expanded project, as every site here is.
    pub names: Names,
    pub expansion: Arc<Expansion>,
    /// Translated and expanded.
    pub project: Project,
    pub language: String,
    pub players: Option<RangeInclusive<u32>>,
    pub(crate) renames: Vec<Rename>,
    pub slots: Table<Slot>,
    pub blocks: Table<Block>,
    pub guards: Table<Guard>,
    pub formulas: Table<content::Formula, Guard>,
    /// The lists of effects that a timer or a run can hold, in the order of their sites within each owner.
    pub(crate) deferred: Vec<Deferred>,
    /// What is touched outside conditions and effects: by a row's text, say, or by a sensor.
    pub other_accesses: Vec<(Site, Access)>,
    pub sources: Sources,

    pub declared: Declared,
    pub levels: Levels,
    pub timelines: Timelines,
    pub machines: Machines,
    pub dialogue: Dialogues,
    pub agents: Agents,
    pub boards: Boards,
    pub minigames: Minigames,
}

/// What only the editor asks about, by where it was written.
#[derive(Debug, Default)]
pub struct Sources {
    /// The effects that make no sense without a player, and those that hold one such.
    pub needing_player: BTreeSet<Site>,
    /// The conditions of `If` effects. Every other condition is among the guards.
    pub branch_conditions: Vec<(Site, Expr)>,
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

    pub fn graph(&self, kind: Kind, id: &str) -> Option<Graph> {
        Graph::new(kind, self.names.position(&kind.into(), id)?)
    }

    /// Every list of effects, hook and condition, with what it reads and writes.
    pub fn accesses(&self) -> impl Iterator<Item = (&Site, &Access)> {
        let blocks = self.blocks.values().map(|block| (block.cause.site(), &block.access));
        let hooks = self.levels.hooks.values().map(|hook| (hook.cause.site(), &hook.access));
        let machines = self.machines.iter().map(|(_, machine)| (machine.cause.site(), &machine.access));
        let minigames = self.minigames.all.values().map(|minigame| (minigame.cause.site(), &minigame.access));
        let guards = self.guards.values().map(|guard| (guard.cause.site(), &guard.access));
        let others = self.other_accesses.iter().map(|(site, access)| (site, access));
        let guards = guards.chain(self.formulas.values().map(|formula| (formula.cause.site(), &formula.access)));
        blocks.chain(hooks).chain(machines).chain(minigames).chain(others).chain(guards)
    }
}
