//! A few plays that between them come to as much of some content as can be.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Guide, Id, Pilot};
use crate::milestone::Milestone;
use crate::progression::{Cascade, Subject};
use crate::search::Budget;

/// A play is left after so many pursuits in a row have failed, and a target after it has in so many plays.
const MOST_FAILURES: usize = 30;
const MOST_TRIES: usize = 2;

/// Takes out of `wanted` what it comes to. It shows `watch` each step, and gives `keep` each play as it ends.
pub fn tour(
    guide: &Guide,
    wanted: &mut FxHashSet<Milestone>,
    mut most_steps: usize,
    budget: &Budget,
    watch: &mut dyn FnMut(&Pilot),
    keep: &mut dyn FnMut(Pilot),
) {
    let ends = guide.progression.leading_to(Cascade::Sequels, |it| matches!(it.subject, Subject::Ending(_)));
    let is_wanted = |(it, milestone): &&(Id, Milestone)| guide.outlook.has(*it) && wanted.contains(milestone);
    let (mut open, mut tries) =
        (Vec::from_iter(guide.milestones.iter().filter(is_wanted)), FxHashMap::<Id, usize>::default());
    while let Some(mut pilot) = Pilot::begin(guide).filter(|_| !open.is_empty() && budget.check().is_ok()) {
        let (mut left, mut failures) = (open.clone(), 0);
        while failures < MOST_FAILURES
            && pilot.steps < most_steps
            && pilot.logic().ending().is_none()
            && budget.check().is_ok()
        {
            left.retain(|(target, milestone)| pilot.outlook.has(*target) && !pilot.seen.contains(milestone));
            let turn = |position: &usize| (ends[left[*position].0], pilot.outlook.rank(left[*position].0));
            let Some(nearest) = (0..left.len()).min_by_key(turn) else { break };
            let (target, milestone) = left.swap_remove(nearest);
            if pilot.come_to(*target, milestone, budget, watch) {
                failures = 0;
            } else {
                failures += 1;
                *tries.entry(*target).or_default() += 1;
            }
        }
        most_steps = most_steps.saturating_sub(pilot.steps);
        let before = wanted.len();
        wanted.retain(|milestone| !pilot.seen.contains(milestone));
        open.retain(|(target, milestone)| {
            wanted.contains(milestone) && tries.get(target).is_none_or(|it| *it < MOST_TRIES)
        });
        if wanted.len() == before {
            return;
        }
        keep(pilot);
    }
}
