//! The player has come into the places that they are left in from outside those, or has begun there.
//!
//! Take the first of those places that they were ever in. All that led to it happened while they were in none of them.
//! That one remark stands for as many circles as there are sets of places, which `founding` would have to rule out one
//! by one: it shows at once that nobody is shut in by passages that take the same both ways. The same goes for the values
//! that a dial can still be turned to.

use batsat::Lit;
use rustc_hash::FxHashMap;
use throughline_runtime::internal::{Ix, Table};

use super::Argument;
use crate::progression::{Drive, Fact, Happening, Need, Quantity, Subject};

type Id = Ix<Happening>;

struct Entering<'a, 'p> {
    argument: &'a mut Argument<'p>,
    /// That a happening has happened before the player was ever in one of those places.
    is_early: FxHashMap<Id, Lit>,
    /// Those of which nothing has been said yet.
    open: Vec<Id>,
}

impl Argument<'_> {
    pub(super) fn require_a_way_in(&mut self) {
        let progression = self.progression;
        let mut entering = Entering { argument: self, is_early: FxHashMap::default(), open: Vec::new() };
        let places = progression.find(|subject| matches!(subject, Subject::Place(_)));
        let ways_in = Vec::from_iter(places.into_iter().map(|place| {
            let parts = [entering.argument.can_happen[place], entering.was_caused_early(place)];
            entering.argument.solver.all(&parts)
        }));
        entering.argument.solver.require([], ways_in);
        while let Some(happening) = entering.open.pop() {
            entering.explain(happening);
        }
    }

    /// The value that a quantity has now must be at hand. One that no fact singles out is counted among those that are.
    pub(super) fn require_a_way_to_its_values(&mut self, quantity: Ix<Quantity>, is_at_hand: &Table<Fact, Lit>) {
        let facts = &self.progression.facts;
        let single = facts.about[quantity].iter().filter(|it| facts[**it].least == facts[**it].most);
        let single = FxHashMap::from_iter(single.map(|it| (facts[*it], is_at_hand[*it])));
        let (initial, truth) = (facts.scales[quantity].initial, self.solver.constant(true));
        let mut ways_in = vec![*single.get(&Fact { quantity, least: initial, most: initial }).unwrap_or(&truth)];
        for shift in self.progression.shifts_of(quantity) {
            let mut parts = vec![self.has_happened[shift.by]];
            parts.extend(single.get(&shift.to));
            parts.extend(single.get(&shift.from).map(|was_at_hand| !*was_at_hand));
            ways_in.push(self.solver.all(&parts));
        }
        self.solver.require([], ways_in);
    }
}

impl Entering<'_, '_> {
    fn is_early(&mut self, happening: Id) -> Lit {
        *self.is_early.entry(happening).or_insert_with(|| {
            self.open.push(happening);
            self.argument.solver.unknown()
        })
    }

    fn was_caused_early(&mut self, happening: Id) -> Lit {
        let causes = Vec::from_iter(self.argument.progression.first_causes(happening).map(|it| self.is_early(it)));
        self.argument.solver.any(&causes)
    }

    fn was_met_early(&mut self, need: &Need) -> Lit {
        let mut each = |parts: &[Need]| Vec::from_iter(parts.iter().map(|part| self.was_met_early(part)));
        match need {
            Need::All(parts) => {
                let parts = each(parts);
                self.argument.solver.all(&parts)
            }
            Need::Any(parts) => {
                let parts = each(parts);
                self.argument.solver.any(&parts)
            }
            Need::After(happening) => self.is_early(*happening),
            leaf => self.argument.was_met(leaf),
        }
    }

    fn explain(&mut self, index: Id) {
        let (progression, is_early) = (self.argument.progression, self.is_early[&index]);
        let mut follows = vec![self.argument.has_happened[index]];
        if progression[index].is_a_place() {
            follows.push(!self.argument.can_happen[index]);
        } else {
            follows.push(self.was_met_early(&progression[index].needs));
            if progression[index].drive == Drive::Caused && index != progression.start() {
                follows.push(self.was_caused_early(index));
            }
        }
        for lit in follows {
            self.argument.solver.require([is_early], [lit]);
        }
    }
}
