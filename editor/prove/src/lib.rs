//! Proves that no player can get stuck, or finds a play in which one does.
//!
//! A search plays the runtime's own logic. `analysis` finds the part of the game that a
//! question depends on, `ground` and `game` put players on the level's floor, `model` packs the states that follow, and
//! `search` explores them, with `time` for what is left on their countdowns. `judge` draws the verdicts, and `replay`
//! plays the way to win or to get stuck on the stage.
//!
//! For a game that has too many states, `progression` reads off what unlocks what, `argument` shows from that that the
//! goal stays within reach, and `guide` finds plays by it. `plays` and `chart` put those to other uses.

mod analysis;
mod argument;
mod assumptions;
mod attempts;
mod blame;
mod chart;
mod content;
mod endings;
mod explored;
mod faults;
mod game;
mod ground;
mod guide;
mod judge;
mod leaning;
mod milestone;
mod model;
mod plays;
mod progression;
mod prospect;
mod questions;
mod reachability;
mod replay;
mod report;
mod search;
mod stuck;
mod survey;
mod time;

use std::time::Duration;

use throughline_runtime::{Program, Save};
use throughline_schemas::Project;
use throughline_schemas::site::Site;
use throughline_world::Worlds;

use crate::analysis::StaticAnalysis;
pub use crate::chart::{Chart, Sort, Stop, Unlock};
pub use crate::explored::{Explored, explore};
pub use crate::game::Likeness;
pub use crate::plays::{Playtests, destination};
pub use crate::prospect::Prospect;
pub use crate::report::{
    Content, Doubt, Ending, Lean, Limit, Part, Proven, Reach, Report, Stuck, Suspect, Verdict, commands,
    is_a_proofs_own, is_a_tour,
};
use crate::search::Budget;

#[derive(Clone, Debug)]
pub struct Settings {
    /// For any one search.
    pub max_states: usize,
    pub time_limit: Option<Duration>,
    /// In bytes, for any one search.
    pub max_memory: usize,
    /// With none, the fewest with whom the game and each of its minigames can be played.
    pub players: Option<u32>,
    /// Players may leave the game, and one more than that may join it.
    pub drop_in: bool,
    pub reductions: Reductions,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_states: 10_000_000,
            time_limit: None,
            max_memory: 1 << 30,
            players: None,
            drop_in: false,
            reductions: Reductions::ALL,
        }
    }
}

/// None of them changes a verdict. They can be turned off to show that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reductions {
    /// Leaves out what a question does not depend on.
    pub slicing: bool,
    /// Tries only one order of steps that have nothing to do with each other.
    pub partial_order: bool,
    /// Merges values that nothing tells apart, forgets pieces whose missions are solved, reads past lines that nothing
    /// comes of, and does not play out matches that are bound to end.
    pub shortcuts: bool,
    /// Where there are more than a few states, argues from what unlocks what, and hunts for dead ends, before it searches.
    pub argument: bool,
    /// Remembers what came of a step for the part of the state that it depends on. It leaves out no state.
    pub memory: bool,
}

impl Reductions {
    pub const ALL: Self = Self { slicing: true, partial_order: true, shortcuts: true, argument: true, memory: true };
    pub const NONE: Self =
        Self { slicing: false, partial_order: false, shortcuts: false, argument: false, memory: false };
}

#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    pub doing: &'a str,
    /// Of all searches so far.
    pub states: usize,
}

/// `watch` is called very often, and cancels the proof by returning false.
pub fn prove(
    project: &Project,
    program: &Program,
    worlds: &Worlds,
    settings: &Settings,
    watch: &dyn Fn(Progress) -> bool,
) -> Report {
    judge::Judge::new(&StaticAnalysis::of(project, program, worlds, settings), watch).report()
}

/// Finds a play that stops just as it comes to the site of a [`destination`].
pub fn way_to(
    site: &Site,
    project: &Project,
    program: &Program,
    worlds: &Worlds,
    settings: &Settings,
    watch: &dyn Fn(Progress) -> bool,
) -> Reach {
    plays::way_to(&StaticAnalysis::of(project, program, worlds, settings), site, &mut Budget::new(settings, watch))
}

/// Whether a game can still be won from a save game, with the players that are in it.
pub fn prospect(
    save: &Save,
    project: &Project,
    program: &Program,
    worlds: &Worlds,
    settings: &Settings,
    watch: &dyn Fn(Progress) -> bool,
) -> Prospect {
    let settings = Settings { players: Some(save.players().len().max(1) as u32), drop_in: false, ..settings.clone() };
    let analysis = StaticAnalysis::of(project, program, worlds, &settings);
    prospect::of(&analysis, save.clone().renumbered(&[]), &mut Budget::new(&settings, watch))
}

/// Writes a few playtests that between them reach all content that can be reached.
pub fn playtests(
    project: &Project,
    program: &Program,
    worlds: &Worlds,
    settings: &Settings,
    watch: &dyn Fn(Progress) -> bool,
) -> Playtests {
    plays::playtests(&StaticAnalysis::of(project, program, worlds, settings), &mut Budget::new(settings, watch))
}

/// Works out what unlocks what.
pub fn chart(
    project: &Project,
    program: &Program,
    worlds: &Worlds,
    settings: &Settings,
    watch: &dyn Fn(Progress) -> bool,
) -> Result<Chart, Limit> {
    chart::chart(&StaticAnalysis::of(project, program, worlds, settings), &mut Budget::new(settings, watch))
}
