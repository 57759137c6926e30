//! Finds the points of no return: the steps after which a room, a quest or an ending is out of reach for good.
//!
//! Each was taken on the stage, and what it closes is closed even if nothing is ever used up again.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use throughline_runtime::internal::Graph;

use super::Id;
use crate::guide::{Guide, Pilot, Pursuit, tour};
use crate::progression::{Outlook, Subject};
use crate::search::{Budget, Goal};

const STEPS_OF_THE_TOUR: usize = 4_000;
/// For all the plays that go straight to a risk.
const MOST_STEPS: usize = 1_500;

/// Each with what it closes.
pub fn find(guide: &Guide, budget: &Budget) -> BTreeMap<Id, Vec<String>> {
    let (prizes, mut found) = (prizes(guide), BTreeMap::<_, BTreeSet<&String>>::new());
    let is_of_note = |it: Id| guide.has_consequences[it] || guide.progression[it].is_a_place();
    let mut wanted = FxHashSet::from_iter(guide.milestones.iter().filter(|it| is_of_note(it.0)).map(|it| it.1.clone()));
    let mut watch = |pilot: &Pilot| {
        let Some((step, before)) = pilot.last.as_ref().filter(|_| pilot.logic().ending().is_none()) else { return };
        let is_open = |ways: &[Id], outlook: &Outlook| outlook.soonest(ways).is_some();
        let lost = prizes.iter().filter(|(_, ways)| {
            is_open(ways, before) && !is_open(ways, &pilot.outlook) && !ways.iter().any(|it| pilot.has_reached(*it))
        });
        for (name, _) in lost {
            if let Some(fatal) = content_of(guide, pilot, *step) {
                found.entry(fatal).or_default().insert(name);
            }
        }
    };
    if guide.is_exhaustive() {
        tour(guide, &mut wanted, STEPS_OF_THE_TOUR, budget, &mut watch, &mut |_| {});
        // A tour may have done all that a step closes before it takes that, so each risk is also gone to at once.
        let mut steps = 0;
        for risk in guide.risks().into_iter().filter(|it| !guide.progression[*it].is_a_place()) {
            let Some(mut pilot) = Pilot::begin(guide).filter(|_| steps < MOST_STEPS) else { break };
            let mut is_over = |pilot: &Pilot| {
                watch(pilot);
                steps += 1;
                false
            };
            pilot.pursue(Pursuit { targets: &[risk], is_allowed: None, is_over: &mut is_over }, budget);
        }
    }
    found.into_iter().map(|(step, names)| (step, names.into_iter().cloned().collect())).collect()
}

/// What can be lost, each with the happenings of which any one will do.
fn prizes(guide: &Guide) -> BTreeMap<String, Vec<Id>> {
    let (program, mut prizes) = (guide.game.analysis.compiled, BTreeMap::<_, Vec<_>>::new());
    for (sector, _) in guide.game.ground.sectors() {
        prizes.entry(guide.titles().place(sector)).or_default().push(guide.progression.places[sector.position()]);
    }
    for (graph, machine) in program.machines.iter().filter(|(graph, _)| !matches!(graph, Graph::Flow(_))) {
        prizes.insert(
            format!("the {} {}", graph.parts().0.noun(), machine.id),
            guide.targets(&Goal::Finish(vec![graph])),
        );
    }
    for win in guide.targets(&Goal::Win) {
        if let Subject::Ending(ending) = guide.progression[win].subject {
            prizes.entry(format!("the ending {}", program.id(ending))).or_default().push(win);
        }
    }
    prizes
}

/// The choice that a step is, or else the nearest hook that it has set off, or the place that it has led to.
fn content_of(guide: &Guide, pilot: &Pilot, step: Id) -> Option<Id> {
    let (progression, mut found, mut next) = (&guide.progression, vec![step], 0);
    while let Some(&happening) = found.get(next) {
        let is_content = match progression[happening].subject {
            Subject::Hook(_) | Subject::State(..) => guide.has_consequences[happening],
            _ => guide.titles().of(happening).is_some(),
        };
        let is_the_step = happening == step && progression[step].subject == Subject::Nothing;
        if is_content && (is_the_step || pilot.has_reached(happening)) {
            return Some(happening);
        }
        let sequels =
            progression.links_from(happening).filter(|(it, cause)| !cause.link.is_a_choice() && !found.contains(it));
        found.extend(Vec::from_iter(sequels.map(|it| it.0)));
        next += 1;
    }
    None
}
