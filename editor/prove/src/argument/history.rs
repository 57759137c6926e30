//! What is true of all that has happened in a play, once whatever was under way has come to its end.

use std::collections::BTreeSet;

use batsat::Lit;
use throughline_runtime::internal::Ix;

use super::Argument;
use crate::progression::{Drive, Happening, Link, Need};

/// Rivalries are not looked for over a fact that has more pairs of those that need it and those that end it.
const MOST_PAIRS: usize = 10_000;

impl Argument<'_> {
    pub(super) fn require_a_history(&mut self) {
        let progression = self.progression;
        self.solver.require([], [self.has_happened[progression.start()]]);
        for (index, happening) in progression.happenings.iter() {
            let (has_happened, was_met) = (self.has_happened[index], self.was_met(&happening.needs));
            self.solver.require([has_happened], [was_met]);
            if happening.drive == Drive::Caused && index != progression.start() {
                self.solver.require([has_happened], progression.first_causes(index).map(|it| self.has_happened[it]));
            }
            for cause in
                happening.causes.iter().filter(|it| it.link == Link::Always && happening.needs == Need::NOTHING)
            {
                self.solver.require([self.has_happened[cause.from]], [has_happened]);
            }
            self.require_one_branch(index);
        }
        for fact in progression.facts.all.indices().filter(|fact| !progression.is_true_at_first(*fact)) {
            self.solver
                .require([self.has_held[fact]], progression.achievers(fact).iter().map(|it| self.has_happened[*it]));
        }
        self.require_no_rivals();
    }

    pub(super) fn was_met(&mut self, need: &Need) -> Lit {
        let mut each = |parts: &[Need]| Vec::from_iter(parts.iter().map(|part| self.was_met(part)));
        match need {
            Need::All(parts) => {
                let parts = each(parts);
                self.solver.all(&parts)
            }
            Need::Any(parts) => {
                let parts = each(parts);
                self.solver.any(&parts)
            }
            Need::Fact(fact) => self.has_held[*fact],
            Need::After(happening) => self.has_happened[*happening],
            Need::Fetched(_) | Need::Unknown => self.solver.constant(true),
        }
    }

    fn require_one_branch(&mut self, index: Ix<Happening>) {
        let progression = self.progression;
        for branch in &progression[index].branches {
            let members = Vec::from_iter(branch.members.iter().map(|member| self.has_happened[*member]));
            let is_bound = |it: &Ix<Happening>| progression[*it].causes.iter().all(|cause| cause.link != Link::Maybe);
            if branch.is_whole && branch.members.iter().all(is_bound) {
                self.solver.require([self.has_happened[index]], members.clone());
            }
            for (position, &member) in members.iter().enumerate().filter(|_| progression.stability.is_once[index]) {
                for &other in &members[..position] {
                    self.solver.require([member, other], []);
                }
            }
        }
    }

    /// Two happenings cannot both have happened if each ends for good something that the other needs.
    fn require_no_rivals(&mut self) {
        let progression = self.progression;
        let mut enders = progression.facts.all.values().map(|_| Vec::new()).collect::<Vec<_>>();
        for (index, happening) in progression.happenings.iter() {
            // Nothing can be chosen between one choice and what follows from it at once.
            let sequels = if happening.is_a_choice() { progression.with_sequels(index) } else { vec![index] };
            for shift in sequels.into_iter().flat_map(|it| progression.shifts(it)) {
                for &fact in &progression.facts.about[shift.to.quantity] {
                    if progression.ends(&shift, fact) {
                        enders[fact.position()].push((index, shift.by == index));
                    }
                }
            }
        }
        let mut comes_first = BTreeSet::new();
        for (fact, enders) in progression.facts.all.indices().zip(enders) {
            let needers = progression
                .needers(fact)
                .iter()
                .filter(|it| progression[**it].needs.required_facts().any(|it| it == fact));
            for &needer in needers.filter(|_| enders.len() * progression.needers(fact).len() <= MOST_PAIRS) {
                let enders = enders
                    .iter()
                    .filter(|(it, is_own)| *it != needer && (*is_own || progression[needer].is_a_choice()));
                comes_first.extend(enders.map(|(ender, _)| (needer, *ender)));
            }
        }
        for &(a, b) in comes_first.iter().filter(|(a, b)| a < b && comes_first.contains(&(*b, *a))) {
            self.solver.require([self.has_happened[a], self.has_happened[b]], []);
        }
    }
}
