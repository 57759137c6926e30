//! What each quantity is now, by what has happened.

use std::collections::{BTreeMap, BTreeSet};

use batsat::Lit;
use throughline_runtime::internal::{Ix, Table};

use super::Argument;
use super::solver::{Solver, Sum};
use crate::progression::{Change, Fact, Happening, Need, Progression, Quantity, Scale, Shift, Snapshot};

/// A literal for each value at which some fact begins or ends to hold.
pub fn thresholds(progression: &Progression, solver: &mut Solver) -> Table<Quantity, BTreeMap<i64, Lit>> {
    let of_one = |(quantity, scale): (Ix<Quantity>, &Scale)| {
        let facts = progression.facts.about[quantity].iter().map(|fact| progression.facts[*fact]);
        let set = progression.shifts_of(quantity).filter(|it| matches!(it.change, Change::Set(_))).map(|it| it.to);
        let mut values = BTreeSet::from_iter(facts.chain(set).flat_map(|it| [it.least, it.most + 1]));
        if let Quantity::Machine(_) = scale.quantity {
            values.extend(scale.least..=scale.most);
        }
        let lits = Vec::from_iter(values.range(scale.least + 1..scale.most + 1).map(|it| (*it, solver.unknown())));
        for [(_, lower), (_, higher)] in lits.array_windows() {
            solver.require([*higher], [*lower]);
        }
        BTreeMap::from_iter(lits)
    };
    progression.facts.scales.iter().map(of_one).collect()
}

impl Argument<'_> {
    fn at_least(&self, quantity: Ix<Quantity>, value: i64) -> Lit {
        let known = self.is_at_least[quantity].get(&value).copied();
        known.unwrap_or_else(|| self.solver.constant(value <= self.progression.facts.scales[quantity].least))
    }

    /// Both are true just if it holds. Its ends must be among the thresholds.
    pub(super) fn bounds(&self, Fact { quantity, least, most }: Fact) -> [Lit; 2] {
        [self.at_least(quantity, least), !self.at_least(quantity, most + 1)]
    }

    pub(super) fn holds(&mut self, fact: Fact) -> Lit {
        self.solver.all(&self.bounds(fact))
    }

    fn any_of<'s>(&self, shifts: &'s [Shift], is_wanted: impl Fn(&Shift) -> bool + 's) -> Vec<Lit> {
        shifts.iter().filter(|shift| is_wanted(shift)).map(|shift| self.has_happened[shift.by]).collect()
    }

    pub(super) fn require_values(&mut self) {
        let (progression, zones) = (self.progression, self.zones());
        for (index, fact) in progression.facts.all.iter() {
            self.solver.require(self.bounds(*fact), [self.has_held[index]]);
            // What has held still does, unless something has happened that can end it.
            let enders = progression.shifts_of(fact.quantity).filter(|it| it.can_leave(fact));
            let (enders, holds) = (Vec::from_iter(enders.map(|it| self.has_happened[it.by])), self.holds(*fact));
            self.solver.require([self.has_held[index], !holds], enders);
        }
        for (quantity, scale) in progression.facts.scales.iter() {
            let mut shifts = Vec::from_iter(progression.shifts_of(quantity));
            for (value, is_reached) in self.is_at_least[quantity].clone() {
                if scale.initial >= value {
                    self.solver.require([!is_reached], self.any_of(&shifts, move |it| it.falls_below(value)));
                } else {
                    self.solver.require([is_reached], self.any_of(&shifts, move |it| it.rises_to(value)));
                }
            }
            for shift in shifts.iter().filter(|shift| matches!(shift.change, Change::Set(_))) {
                self.require_to_last(shift, &shifts);
            }
            if !progression.counters(quantity).is_empty() {
                shifts.sort_by_key(|shift| zones[shift.by]);
                self.require_counts(quantity, &shifts);
            }
        }
    }

    /// A value that was set is still there, unless something has happened that can change it.
    fn require_to_last(&mut self, shift: &Shift, all: &[Shift]) {
        let (has_happened, to) = (self.has_happened[shift.by], shift.to);
        let [is_no_less, is_no_more] = self.bounds(to);
        let is_there = self.holds(to);
        let others = [
            (is_there, self.any_of(all, move |it| it.can_leave(&to))),
            (is_no_less, self.any_of(all, move |it| it.falls_below(to.least))),
            (is_no_more, self.any_of(all, move |it| it.rises_to(to.most + 1))),
        ];
        for (holds, changers) in others {
            self.solver.require([has_happened, !holds], changers);
        }
    }

    /// A count is what it began with, and all that was added and taken, as long as each of those happens only once and
    /// none comes up against the ends of its range.
    fn require_counts(&mut self, quantity: Ix<Quantity>, shifts: &[Shift]) {
        let (progression, scale) = (self.progression, self.progression.facts.scales[quantity]);
        let amount = |shift: &Shift| if let Change::Add(amount) = shift.change { amount } else { 0 };
        let is_regular = |shift: &Shift| amount(shift) != 0 && progression.stability.is_once[shift.by];
        let sum = |is_term: &dyn Fn(&Shift) -> bool| {
            let terms = shifts.iter().filter(|it| is_term(it)).map(|it| (self.has_happened[it.by], amount(it)));
            Sum::new(scale.initial, terms)
        };
        // What is gained again and again has been gained at least once.
        let mut fewest = sum(&|it| is_regular(it) || amount(it) > 0);
        let (mut most, mut gained) = (sum(&is_regular), sum(&|it| is_regular(it) && amount(it) > 0));
        let all_gains: i64 = shifts.iter().map(|it| amount(it).max(0)).sum();
        let can_spill = scale.initial + all_gains > scale.most && shifts.iter().any(|it| amount(it) < 0);
        let other_losses = self.any_of(shifts, |it| it.can_fall() && !is_regular(it));
        let other_gains = self.any_of(shifts, |it| it.can_rise() && !is_regular(it));
        // To take more than there is takes less than it says.
        let overdrawn = self.any_of(shifts, |it| is_regular(it) && it.from.least + amount(it) < scale.least);
        let excuses = [&other_gains[..], &overdrawn].concat();
        for (value, is_reached) in self.is_at_least[quantity].clone() {
            if !can_spill && let Some(is_enough) = self.solver.reaches(&mut fewest, value) {
                self.solver.require([is_enough, !is_reached], other_losses.clone());
            }
            if let Some(is_enough) = self.solver.reaches(&mut most, value) {
                self.solver.require([!is_enough, is_reached], excuses.clone());
            }
        }
        if let Some(is_possible) = self.solver.reaches(&mut most, scale.least) {
            self.solver.require([!is_possible], excuses);
        }
        for &fact in &progression.facts.about[quantity] {
            if let Some(is_enough) = self.solver.reaches(&mut gained, progression.facts[fact].least) {
                self.solver.require([self.has_held[fact], !is_enough], other_gains.clone());
            }
        }
    }

    /// For each happening, how soon the place where it happens can be reached. Keys and the locks beside them so come
    /// together in a sum.
    fn zones(&self) -> Table<Happening, u32> {
        let progression = self.progression;
        let outlook = progression.outlook(&Snapshot::initial(progression), |_| true);
        let mut zones = Table::<Happening, u32>::from_iter(progression.happenings.values().map(|_| u32::MAX));
        for &index in &outlook.order {
            let happening = &progression[index];
            let places = happening.needs.leaves().into_iter().filter_map(|leaf| match leaf {
                Need::After(place) => Some(*place),
                _ => None,
            });
            let before = places.chain(happening.causes.iter().map(|cause| cause.from)).map(|it| zones[it]).min();
            zones[index] = before.filter(|_| !happening.is_a_place()).unwrap_or(outlook.rank(index));
        }
        zones
    }
}
