//! What can be known of a game without playing it: what depends on what, and which values make a difference.

mod deadlines;
mod demands;
mod portable;
mod rule_builder;
mod rules;
mod scenery;
mod slice;
mod state_vars;
mod values;

use std::collections::BTreeMap;

use throughline_runtime::internal::{Compiled, Expr, Ix, Op, Slot};
use throughline_runtime::{Program, Value};
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Object};
use throughline_schemas::site::Site;
use throughline_world::{World, Worlds};

use self::deadlines::Deadlines;
pub use self::demands::{can_fail, constant, counted_by};
pub use self::portable::Portable;
pub use self::rules::{Origin, Rule, Rules, StepKind};
pub use self::scenery::{PlayedLevel, Scenery};
pub use self::slice::{Footprint, Slice};
pub use self::state_vars::{StateVar, StateVars};
pub use self::values::{ValueSource, Values};
use crate::Settings;

/// A game, and all that is known of it before a search.
pub struct StaticAnalysis<'a> {
    pub authored: &'a Project,
    /// With its prefabs' parts.
    pub project: Project,
    pub program: &'a Program,
    pub compiled: &'a Compiled,
    pub levels: BTreeMap<Ix<Level>, PlayedLevel>,
    pub worlds: &'a Worlds,
    pub settings: &'a Settings,
    /// How many can be in the game at once, and how many it begins with.
    pub players: usize,
    pub first_players: usize,
    pub scenery: Scenery,
    pub values: Values,
    pub portable: Portable,
    pub rules: Rules,
    pub deadlines: Deadlines,
}

impl<'a> StaticAnalysis<'a> {
    pub fn of(project: &'a Project, program: &'a Program, worlds: &'a Worlds, settings: &'a Settings) -> Self {
        let compiled = program.compiled();
        let (authored, project) = (project, compiled.expansion.over(project));
        let (values, portable) = (Values::of(compiled), Portable::of(&project, compiled));
        let levels = compiled.levels.played().map(|(index, level)| {
            let locks = level.doors.iter().filter_map(|door| Some(compiled.levels.doors[compiled.find(&door.id)?]));
            let world = worlds.of(&project, program, level);
            (
                index,
                PlayedLevel { content: level.clone(), movers: world.movers().clone(), world, locks: locks.collect() },
            )
        });
        let mut levels = levels.collect();
        let scenery = Scenery::of(&project, compiled, &mut levels);
        let first_players = settings.players.unwrap_or_else(|| fewest_players(compiled)) as usize;
        let most = compiled.players.as_ref().map_or(1, |players| *players.end()) as usize;
        let mut analysis = Self {
            authored,
            program,
            compiled,
            levels,
            worlds,
            settings,
            players: if settings.drop_in { (first_players + 1).min(most).max(first_players) } else { first_players },
            first_players,
            scenery,
            rules: Rules::default(),
            project,
            values,
            portable,
            deadlines: Deadlines::default(),
        };
        analysis.rules = Rules::of(compiled, rule_builder::all(&analysis));
        analysis.deadlines = Deadlines::of(&analysis);
        analysis
    }

    /// The values to try for a slot that the game sets, and whether every other is like one of them.
    pub fn range_of(&self, slot: Ix<Slot>) -> (Vec<Value>, bool) {
        self.values.range(self.compiled, ValueSource::Slot(slot), &self.compiled.slots[slot].domain)
    }

    pub fn is_for_one_player(&self) -> bool {
        self.compiled.players.as_ref().is_none_or(|players| *players.end() == 1)
    }

    /// Whether players leave and join.
    pub fn has_drop_ins(&self) -> bool {
        self.settings.drop_in && self.players > 1
    }

    pub fn has_moving_solids(&self) -> bool {
        self.levels.values().any(|level| !level.world.movers().all.is_empty())
    }

    /// The world that an object is in, if players can be there.
    pub fn world_of(&self, object: Ix<Object>) -> Option<&World> {
        Some(&self.levels.get(&self.compiled.levels.objects[object].level)?.world)
    }

    /// The mover that an object goes with, if it is followed by one.
    pub fn mover_of(&self, object: Ix<Object>) -> Option<usize> {
        self.scenery
            .object_movers
            .get(&object)
            .copied()
            .or_else(|| self.world_of(object)?.bearer(self.compiled, object))
    }

    /// What a question about some state variables and some rules has to search.
    pub fn slice(&self, vars: impl IntoIterator<Item = StateVar>, rules: &[usize]) -> Slice {
        if self.settings.reductions.slicing {
            Slice::behind(&self.rules, vars, rules)
        } else {
            Slice::whole(&self.rules)
        }
    }
}

/// The fewest with whom the game and each of its minigames can be played.
fn fewest_players(program: &Compiled) -> u32 {
    let (fewest, most) = program.players.clone().map_or((1, 1), |players| players.into_inner());
    program.minigames.all.values().map(|it| it.content.min_players.min(most)).fold(fewest, u32::max)
}

/// Every effect of the game, with the site of its list.
pub fn all_ops(program: &Compiled) -> impl Iterator<Item = (&Site, &Op)> {
    program.blocks.values().flat_map(|block| block.all_ops().map(|op| (block.cause.site(), op)))
}

/// The parts of a condition that must all hold.
pub fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    if let Expr::All(parts) = expr { parts.iter().flat_map(conjuncts).collect() } else { vec![expr] }
}
