//! Rules out standstills in which things have happened only because of each other.
//!
//! Two rooms each lead to the other, and that is no way into either. Such circles are too many to list beforehand, so
//! each standstill that the solver finds is checked for one.

use std::collections::BTreeSet;

use throughline_runtime::internal::Ix;

use super::{Argument, Standstill};
use crate::progression::{Drive, Happening, Need, Outlook, Progression, Snapshot};

/// So many circles are ruled out for one standstill.
const MOST_AT_A_TIME: usize = 8;

type Id = Ix<Happening>;

impl Argument<'_> {
    /// Returns whether there was one.
    pub(super) fn rule_out_circles(&mut self, standstill: &Standstill) -> bool {
        let (progression, start) = (self.progression, Snapshot::initial(self.progression));
        let founded = progression.outlook(&start, |it| standstill.has_happened[it]);
        let unfounded = progression.happenings.indices().filter(|it| standstill.has_happened[*it] && !founded.has(*it));
        let (mut explained, mut count) = (BTreeSet::new(), 0);
        for first in unfounded {
            if count == MOST_AT_A_TIME || explained.contains(&first) {
                continue;
            }
            // The first of these to happen has to be one of the ways in.
            let (behind, ways_in) = cut(progression, &founded, &start, first);
            let is_entered = self.solver.unknown();
            self.solver.require([is_entered], ways_in.into_iter().map(|way| self.has_happened[way]));
            for &happening in &behind {
                self.solver.require([self.has_happened[happening]], [is_entered]);
            }
            explained.extend(behind);
            count += 1;
        }
        count > 0
    }
}

/// Goes back from a happening by one thing that each lacks. Returns all that it comes to, and those that lack nothing.
fn cut(progression: &Progression, founded: &Outlook, start: &Snapshot, first: Id) -> (BTreeSet<Id>, Vec<Id>) {
    let (mut behind, mut ways_in, mut open) = (BTreeSet::new(), Vec::new(), vec![first]);
    while let Some(index) = open.pop() {
        if !behind.insert(index) {
            continue;
        }
        let happening = &progression[index];
        if happening.drive == Drive::Caused && !happening.causes.iter().any(|cause| founded.has(cause.from)) {
            open.extend(progression.first_causes(index));
        } else if founded.meets(&happening.needs, start) {
            ways_in.push(index);
        } else {
            lacking(progression, founded, start, &happening.needs, &mut open);
        }
    }
    (behind, ways_in)
}

/// Adds some happenings of which one must come first, for a need that is not met.
fn lacking(progression: &Progression, founded: &Outlook, start: &Snapshot, need: &Need, found: &mut Vec<Id>) {
    match need {
        Need::Fact(fact) => {
            let quantity = progression.facts[*fact].quantity;
            // A count may fall short for want of any step towards it.
            let is_counted = !progression.counters(quantity).is_empty();
            let achievers = if is_counted { progression.writers(quantity) } else { progression.achievers(*fact) };
            found.extend(achievers.iter().filter(|achiever| !founded.has(**achiever)));
        }
        Need::After(happening) => found.push(*happening),
        Need::Any(parts) => parts.iter().for_each(|part| lacking(progression, founded, start, part, found)),
        Need::All(parts) => {
            if let Some(part) = parts.iter().find(|part| !founded.meets(part, start)) {
                lacking(progression, founded, start, part, found);
            }
        }
        Need::Fetched(_) | Need::Unknown => {}
    }
}
