//! Answers questions about games that have too many states to search, by what unlocks what.
//!
//! `argument` shows that a goal stays within reach, and `hunt` looks for a play after which it does not. `pilot` plays
//! on the stage towards anything that can happen, by what `plan` says is to be done next, and `tour` towards all of it.

mod hunt;
mod pilot;
mod plan;
mod tour;
mod verdicts;

use throughline_runtime::internal::{EarlyEnd, Ix, Table};

pub use self::pilot::{Pilot, Pursuit};
pub use self::tour::tour;
use crate::Limit;
use crate::analysis::{Slice, StaticAnalysis};
use crate::game::{Game, SearchMode};
use crate::milestone::Milestone;
use crate::progression::{Cascade, Happening, Outlook, Progression, Snapshot, Subject};
use crate::search::Goal;

type Id = Ix<Happening>;

pub struct Guide<'a> {
    /// The whole of it.
    pub game: Game<'a>,
    pub progression: Progression,
    /// From before the game has begun.
    pub outlook: Outlook,
    /// For each happening, whether anything can change by it or its sequels.
    has_consequences: Table<Happening, bool>,
}

impl<'a> Guide<'a> {
    pub fn new(analysis: &'a StaticAnalysis<'a>) -> Result<Self, Limit> {
        let game = Game::new(analysis, Slice::whole(&analysis.rules), SearchMode::Guided, &[])?;
        let progression = Progression::of(&game);
        let is_of_consequence = |it: &Happening| !it.effects.is_empty() || matches!(it.subject, Subject::Ending(_));
        Ok(Self {
            outlook: progression.outlook(&Snapshot::initial(&progression), |_| true),
            has_consequences: progression.leading_to(Cascade::Sequels, is_of_consequence),
            game,
            progression,
        })
    }

    /// Whether what is out of reach by its outlooks is so in the game. They are those of one player.
    pub fn is_exhaustive(&self) -> bool {
        self.game.analysis.players == 1
    }

    /// The happenings of which any one meets a goal.
    pub fn targets(&self, goal: &Goal) -> Vec<Id> {
        let program = self.game.analysis.compiled;
        self.progression.find(|subject| match (subject, goal) {
            (Subject::Ending(ending), _) => goal.is_met_by_ending(program, ending),
            (Subject::State(graph, state), Goal::Finish(graphs)) if graphs.contains(&graph) => {
                let state = &program.machines.get(graph).states[state];
                state.ends.is_some() && state.early != Some(EarlyEnd::GivenUp)
            }
            _ => false,
        })
    }

    /// Each happening that is some content, with that.
    pub fn milestones(&self) -> impl Iterator<Item = (Id, Milestone)> {
        let (program, all) = (self.game.analysis.compiled, self.progression.happenings.iter());
        all.filter_map(move |(index, happening)| Some((index, happening.subject.milestone(program)?)))
    }
}
