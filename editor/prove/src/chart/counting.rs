//! Three lamps that must all be lit are three steps, even if something can put each of them out again.
//!
//! To an outlook, whatever can happen twice counts without end, so that one lamp would do. For the chart, a step that
//! has to be reset before it counts again counts once, wherever that is enough.

use std::collections::BTreeSet;

use super::Id;
use crate::guide::{Guide, Plan};
use crate::progression::{Change, Snapshot};

/// The guide's outlooks then no longer take in all that can happen.
pub fn count_each_once(guide: &mut Guide, now: &Snapshot) {
    let (progression, plan) =
        (&guide.progression, Plan { progression: &guide.progression, outlook: &guide.outlook, now });
    let counters = progression.facts.scales.indices().flat_map(|it| progression.counters(it)).map(|(by, _)| *by);
    let mut once = BTreeSet::from_iter(
        counters.filter(|it| guide.outlook.has(*it) && !progression.stability.is_once[*it] && shuts_itself(&plan, *it)),
    );
    once.iter().for_each(|it| guide.progression.stability.is_once[*it] = true);
    while !once.is_empty() {
        let (outlook, progression) = (guide.progression.outlook(now, |_| true), &mut guide.progression);
        let Some(&missed) = guide.outlook.order.iter().find(|it| !outlook.has(**it)) else {
            guide.outlook = outlook;
            return;
        };
        let counters =
            progression[missed].needs.facts().flat_map(|it| progression.counters(progression.facts[it].quantity));
        let mut too_few = BTreeSet::from_iter(counters.map(|(by, _)| *by).filter(|it| once.contains(it)));
        if too_few.is_empty() {
            too_few = once.clone();
        }
        for counter in too_few {
            once.remove(&counter);
            progression.stability.is_once[counter] = false;
        }
    }
}

/// Whether the way to it takes away something that it needs.
fn shuts_itself(plan: &Plan, counter: Id) -> bool {
    let chain = Vec::from_iter(plan.chain(counter).into_iter().map(|(link, _)| &plan.progression[link]));
    let mut needed = chain.iter().flat_map(|link| link.needs.required_facts()).map(|it| plan.progression.facts[it]);
    needed.any(|fact| {
        let mut effects = chain.iter().flat_map(|link| &link.effects).filter(|it| it.quantity == fact.quantity);
        effects.any(|effect| matches!(effect.change, Change::Set(value) if !fact.has(value)))
    })
}
