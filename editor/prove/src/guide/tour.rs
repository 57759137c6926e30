//! A few plays that between them come to as much of some content as can be.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Guide, Id, Pilot};
use crate::milestone::Milestone;
use crate::progression::{Drive, Trigger};
use crate::search::Budget;

/// A play is left after so many pursuits in a row have failed, and a target after it has in so many plays.
const MOST_FAILURES: usize = 30;
const MOST_TRIES: usize = 2;

/// A play by way of detours takes at most so many.
const MOST_DETOURS: usize = 12;

/// Takes out of `wanted` what it comes to. It shows `watch` each step, and gives `keep` each play as it ends.
pub fn tour(
    guide: &Guide,
    wanted: &mut FxHashSet<Milestone>,
    mut most_steps: usize,
    budget: &Budget,
    watch: &mut dyn FnMut(&Pilot),
    keep: &mut dyn FnMut(Pilot),
) {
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
            let turn = |position: &usize| (guide.can_end[left[*position].0], pilot.outlook.rank(left[*position].0));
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

/// For what needs something that the progression cannot read, such as a score. Each play first takes a few steps at
/// random, of those that leave a target within reach. What they take comes off `steps`.
pub fn by_detours<'g, 'a>(
    guide: &'g Guide<'a>,
    targets: &[&(Id, Milestone)],
    steps: &mut usize,
    budget: &Budget,
) -> Option<Pilot<'g, 'a>> {
    let (progression, mut random) = (&guide.progression, fastrand::Rng::with_seed(0));
    let is_a_detour = |it: &Id| match &progression[*it].drive {
        Drive::Step(Trigger::Walk(..) | Trigger::Release | Trigger::Abandon(_)) => false,
        Drive::Step(_) => true,
        _ => progression[*it].is_a_choice(),
    };
    let detours = guide.outlook.order.iter().copied().filter(|it| guide.has_consequences[*it] && !guide.can_end[*it]);
    let mut detours = Vec::from_iter(detours.filter(is_a_detour));
    let has_come = |pilot: &Pilot| targets.iter().any(|(_, milestone)| pilot.seen.contains(milestone));
    while *steps > 0 && !detours.is_empty() && !targets.is_empty() && budget.check().is_ok() {
        let mut pilot = Pilot::begin(guide)?;
        random.shuffle(&mut detours);
        let mut chosen = detours[..random.usize(1..=detours.len().min(MOST_DETOURS))].to_vec();
        chosen.sort_by_key(|it| guide.outlook.rank(*it));
        for detour in chosen {
            let before = pilot.replay.mark();
            pilot.reach(&[detour], budget);
            if has_come(&pilot) {
                break;
            } else if !targets.iter().any(|(target, _)| pilot.outlook.has(*target)) {
                pilot.go_back_to(&before);
            }
        }
        let is_there = has_come(&pilot)
            || targets.iter().any(|(target, milestone)| pilot.come_to(*target, milestone, budget, &mut |_| {}));
        *steps = steps.saturating_sub(pilot.steps.max(1));
        if is_there {
            return Some(pilot);
        }
    }
    None
}
