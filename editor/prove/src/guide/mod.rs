//! Answers questions about games that have too many states to search, by what unlocks what.
//!
//! `argument` shows that a goal stays within reach, and `hunt` looks for a play after which it does not. `pilot` plays
//! on the stage towards anything that can happen, by what `plan` says is to be done next, and `tour` towards all of it.
//! `titles` puts what happens in a designer's words.

mod hunt;
mod pilot;
mod plan;
mod titles;
mod tour;
mod verdicts;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use throughline_runtime::internal::{Compiled, EarlyEnd, Ix, Resource, Table};
use throughline_schemas::content::Volume;

pub use self::pilot::{Pilot, Pursuit};
pub use self::plan::Plan;
pub use self::titles::Titles;
pub use self::tour::{by_detours, tour};
pub use self::verdicts::Effort;
use crate::Limit;
use crate::analysis::{Slice, StaticAnalysis};
use crate::game::{Game, SearchMode, placement};
use crate::milestone::Milestone;
use crate::progression::{Cascade, Drive, Effect, Happening, Outlook, Progression, Quantity, Snapshot, Subject};
use crate::search::Goal;

/// Of a volume's floor, only so many spots are looked at.
const MOST_SPOTS: usize = 64;

type Id = Ix<Happening>;

pub struct Guide<'a> {
    /// The whole of it.
    pub game: Game<'a>,
    pub progression: Progression,
    /// From before the game has begun.
    pub outlook: Outlook,
    /// For each happening, whether anything can change by it or its sequels.
    pub has_consequences: Table<Happening, bool>,
    /// Likewise, whether the game can end.
    can_end: Table<Happening, bool>,
    /// Where an agent can send the player away, the lasting changes that agents go by, the soonest first.
    ruses: Vec<Id>,
    /// What can never happen has been taken out of `progression`, along with what it needs. This still has it.
    unrefined: OnceCell<Progression>,
    /// Each happening that is some content, with that, and each place with the volumes in it.
    pub milestones: Vec<(Id, Milestone)>,
    within_reach: FxHashSet<Milestone>,
    /// All that has come about in any pilot's play.
    seen: RefCell<FxHashSet<Milestone>>,
}

impl<'a> Guide<'a> {
    pub fn new(analysis: &'a StaticAnalysis<'a>) -> Result<Self, Limit> {
        let game = Game::new(analysis, Slice::whole(&analysis.rules), SearchMode::Guided, &[])?;
        let progression = Progression::of(&game);
        Ok(Self::by(game, progression))
    }

    pub fn by(game: Game<'a>, progression: Progression) -> Self {
        let is_of_consequence = |it: &Happening| !it.effects.is_empty() || matches!(it.subject, Subject::Ending(_));
        let (program, outlook) =
            (game.analysis.compiled, progression.outlook(&Snapshot::initial(&progression), |_| true));
        let content =
            progression.happenings.iter().filter_map(|(index, it)| Some((index, it.subject.milestone(program)?)));
        let volumes =
            volumes(&game, &progression).into_iter().map(|(place, it)| (place, Milestone::Volume(program.id(it))));
        let milestones = Vec::from_iter(content.chain(volumes));
        Self {
            within_reach: milestones.iter().filter(|(it, _)| outlook.has(*it)).map(|(_, it)| it.clone()).collect(),
            seen: RefCell::default(),
            ruses: ruses(program, &progression, &outlook),
            milestones,
            outlook,
            has_consequences: progression.leading_to(Cascade::Sequels, is_of_consequence),
            can_end: progression.leading_to(Cascade::Sequels, |it| matches!(it.subject, Subject::Ending(_))),
            unrefined: OnceCell::new(),
            game,
            progression,
        }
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

    pub fn titles(&self) -> Titles<'_> {
        Titles { game: &self.game, progression: &self.progression }
    }

    pub fn has_seen(&self, milestone: &Milestone) -> bool {
        self.seen.borrow().contains(milestone)
    }

    /// Whether it cannot come about even if nothing is ever used up.
    pub fn rules_out(&self, milestone: &Milestone) -> bool {
        self.is_exhaustive() && !self.within_reach.contains(milestone) && !matches!(milestone, Milestone::Volume(_))
    }
}

fn ruses(program: &Compiled, progression: &Progression, outlook: &Outlook) -> Vec<Id> {
    let place = progression.facts.find(Quantity::Place);
    let teleports = progression.leading_to(Cascade::Sequels, |it| place.is_some_and(|place| it.changes(place)));
    if !progression.happenings.iter().any(|(index, it)| it.drive == Drive::Acted && teleports[index]) {
        return Vec::new();
    }
    let is_a_ruse = |effect: &Effect| {
        let Quantity::Slot(slot) = progression.facts.scales[effect.quantity].quantity else { return false };
        progression.stability.is_settled[effect.quantity] && program.agents.watched.contains(&Resource::Slot(slot))
    };
    outlook.order.iter().copied().filter(|it| progression[*it].effects.iter().any(is_a_ruse)).collect()
}

/// Each place that a volume can be entered from.
fn volumes(game: &Game, progression: &Progression) -> BTreeSet<(Id, Ix<Volume>)> {
    let (analysis, levels, first) = (game.analysis, &game.analysis.compiled.levels, game.empty_state());
    let mut found = BTreeSet::new();
    for (index, volume) in levels.volumes.iter().filter(|(it, _)| levels.is_volume_in_play(*it)) {
        let Some((level, place)) = analysis.levels.get(&volume.level).zip(placement(analysis.compiled, index)) else {
            continue;
        };
        for spot in level.world.floor.spots_in(volume.shape, place).take(MOST_SPOTS) {
            found.insert((progression.places[game.sector_at(&first, volume.level, spot.position).position()], index));
        }
    }
    found
}
