//! Writes a few playtests that between them reach all content that can be reached.

use rustc_hash::FxHashSet;
use throughline_schemas::content::Playtest;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::count;

use super::seeking::seek;
use crate::Content;
use crate::analysis::StaticAnalysis;
use crate::content::{self, Candidate};
use crate::guide::{Guide, Pilot, by_detours, tour};
use crate::milestone::Milestone;
use crate::reachability::Reachability;
use crate::replay::Replay;
use crate::report::TOUR;
use crate::search::Budget;

const MOST_STEPS: usize = 50_000;
/// For the detours and the searches for what the tour has left: each, and all together.
const MOST_STEPS_EACH: usize = 2_000;
const MOST_STEPS_OF_DETOURS: usize = 10_000;
const MOST_STATES_EACH: usize = 20_000;
const MOST_STATES: usize = 200_000;

#[derive(Clone, Debug)]
pub struct Playtests {
    pub playtests: Vec<Playtest>,
    /// How many endings, nodes, sections, lines, volumes and hooks they come to.
    pub reached: usize,
    /// What no play reaches.
    pub unreachable: Vec<Content>,
    /// What no way was found to, though there may be one.
    pub missed: Vec<Content>,
}

impl Playtests {
    /// What they do, in a sentence with no full stop.
    pub fn summary(&self) -> String {
        let (playtests, pieces) = (count(self.playtests.len(), "playtest"), count(self.reached, "piece"));
        let verb = if self.playtests.len() == 1 { "comes" } else { "come" };
        let summary = format!("{playtests} that {verb} to {pieces} of content");
        match (self.missed.len(), self.unreachable.len()) {
            (0, 0) => summary + ", which is all of it",
            (0, _) => summary + ", which is all that can be reached",
            (missed, _) => format!("{summary}; no way was found to {missed} more"),
        }
    }
}

pub fn playtests(analysis: &StaticAnalysis, budget: &mut Budget) -> Playtests {
    budget.doing = "plays that reach all content".into();
    let (all, guide) = ([content::all(analysis), content::volumes(analysis)].concat(), Guide::new(analysis).ok());
    let (mut wanted, mut plays) = (FxHashSet::from_iter(all.iter().map(|it| it.milestone.clone())), Vec::new());
    if let Some(guide) = &guide {
        tour(guide, &mut wanted, MOST_STEPS, budget, &mut |_| {}, &mut |pilot: Pilot| plays.push(pilot.replay));
    }
    let left = |wanted: &FxHashSet<_>| Vec::from_iter(all.iter().filter(|it| wanted.contains(&it.milestone)).cloned());
    let asked = left(&wanted).into_iter().filter(|it| it.content.kind != Kind::Volume).collect();
    let (unreachable, _) = Reachability::of(analysis, asked).finish(guide.as_ref(), budget);
    let (unreachable_sites, last) =
        (FxHashSet::from_iter(unreachable.iter().map(|it| (&it.site, &it.name))), budget.states + MOST_STATES);
    let is_open = |it: &Candidate| !unreachable_sites.contains(&(&it.content.site, &it.content.name));
    let mut steps = MOST_STEPS_OF_DETOURS;
    // What comes last is likely to lie beyond the rest.
    for candidate in left(&wanted).into_iter().filter(is_open).rev() {
        if !wanted.contains(&candidate.milestone) {
            continue;
        }
        let by_detours = guide.as_ref().and_then(|guide| {
            let targets = Vec::from_iter(guide.milestones.iter().filter(|(_, it)| *it == candidate.milestone));
            let (allowed, mut left) = (steps.min(MOST_STEPS_EACH), steps.min(MOST_STEPS_EACH));
            let pilot = by_detours(guide, &targets, &mut left, budget);
            steps -= allowed - left;
            Some(pilot?.replay)
        });
        let search = || (budget.states < last).then(|| seek(analysis, &[candidate], MOST_STATES_EACH, budget))?;
        if let Some(replay) = by_detours.or_else(search) {
            replay.milestones().for_each(|milestone| _ = wanted.remove(&milestone));
            plays.push(replay);
        }
    }
    let (left, content) = (left(&wanted), FxHashSet::from_iter(all.iter().map(|it| it.milestone.clone())));
    let missed = left.iter().filter(|it| is_open(it)).map(|it| it.content.clone()).collect();
    Playtests { playtests: fewest(&plays, content), reached: all.len() - left.len(), unreachable, missed }
}

/// Takes the play that adds the most, until none adds anything.
fn fewest(plays: &[Replay], mut wanted: FxHashSet<Milestone>) -> Vec<Playtest> {
    let (seen, mut playtests) =
        (Vec::from_iter(plays.iter().map(|it| FxHashSet::from_iter(it.milestones()))), Vec::new());
    loop {
        let gains = seen.iter().map(|it| it.intersection(&wanted).count()).zip(plays).rev();
        let Some((gain @ 1.., play)) = gains.max_by_key(|(gain, _)| *gain) else { return playtests };
        let notes = format!(
            "{TOUR} it comes to {} of content that no earlier one does. The next tours replace it.",
            count(gain, "piece")
        );
        let id = format!("tour_{}", playtests.len() + 1);
        playtests.push(Playtest { id: id.as_str().into(), notes, ..play.touring(&mut wanted) });
    }
}
