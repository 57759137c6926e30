//! What can be known of a game without playing it: what depends on what, and which values make a difference.

mod matches;
mod portable;
mod rule_builder;
mod rules;
mod slice;
mod state_vars;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use throughline_runtime::Program;
use throughline_runtime::internal::{Compiled, Expr, Ix, Op, Slot};
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Minigame, Object};
use throughline_schemas::site::Site;
use throughline_world::{World, Worlds};

pub use self::portable::Portable;
pub use self::rules::{Origin, Rule, Rules, StepKind};
pub use self::slice::{Footprint, Slice};
pub use self::state_vars::{StateVar, StateVars};
pub use self::values::{ValueSource, Values};
use crate::Settings;

/// A game, and all that is known of it before a search.
pub struct StaticAnalysis<'a> {
    /// With its prefabs' parts.
    pub project: Project,
    pub program: &'a Program,
    pub compiled: &'a Compiled,
    pub levels: BTreeMap<Ix<Level>, PlayedLevel>,
    pub worlds: &'a Worlds,
    pub settings: &'a Settings,
    pub players: usize,
    pub values: Values,
    pub portable: Portable,
    pub rules: Rules,
    /// Those whose matches, once on the clock, cannot be kept from their ENDING.
    pub unstoppable: Vec<Ix<Minigame>>,
}

/// A level that players can be in.
pub struct PlayedLevel {
    pub content: Arc<Level>,
    pub world: Arc<World>,
    /// Of each of its doors.
    pub locks: Vec<Ix<Slot>>,
}

impl<'a> StaticAnalysis<'a> {
    pub fn of(project: &'a Project, program: &'a Program, worlds: &'a Worlds, settings: &'a Settings) -> Self {
        let compiled = program.compiled();
        let project = compiled.expansion.over(project);
        let (values, portable) = (Values::of(compiled), Portable::of(&project, compiled));
        let levels = compiled.levels.played().map(|(index, level)| {
            let locks = level.doors.iter().filter_map(|door| Some(compiled.levels.doors[compiled.find(&door.id)?]));
            (
                index,
                PlayedLevel {
                    content: level.clone(),
                    world: worlds.of(&project, program, level),
                    locks: locks.collect(),
                },
            )
        });
        Self {
            program,
            compiled,
            levels: levels.collect(),
            worlds,
            settings,
            players: settings.players.unwrap_or_else(|| fewest_players(compiled)) as usize,
            rules: Rules::of(&project, compiled, &values, &portable),
            project,
            values,
            portable,
            unstoppable: if settings.reductions.shortcuts { matches::unstoppable(compiled) } else { Vec::new() },
        }
    }
}

impl StaticAnalysis<'_> {
    pub fn has_movers(&self) -> bool {
        self.levels.values().any(|level| !level.world.movers().all.is_empty())
    }

    /// The world that an object is in, if players can be there.
    pub fn world_of(&self, object: Ix<Object>) -> Option<&World> {
        Some(&self.levels.get(&self.compiled.levels.objects[object].level)?.world)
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
fn all_ops(program: &Compiled) -> impl Iterator<Item = (&Site, &Op)> {
    program.blocks.values().flat_map(|block| block.all_ops().map(|op| (block.cause.site(), op)))
}

/// The parts of a condition that must all hold.
pub fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    if let Expr::All(parts) = expr { parts.iter().flat_map(conjuncts).collect() } else { vec![expr] }
}
