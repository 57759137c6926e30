//! From which values to which an effect can take its quantity, and so which facts it can end for good.

use throughline_runtime::Time;
use throughline_runtime::internal::{Ix, Table};

use super::{Change, Effect, Fact, Happening, Link, Need, Progression, Quantity};

#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub by: Ix<Happening>,
    pub change: Change,
    pub from: Fact,
    pub to: Fact,
}

/// Whether any shift can take a quantity across each end of a fact, towards it.
#[derive(Clone, Copy)]
pub struct Crossings {
    from_below: bool,
    from_above: bool,
}

impl Fact {
    pub fn meets(&self, other: &Self) -> bool {
        self.quantity == other.quantity && self.least.max(other.least) <= self.most.min(other.most)
    }
}

impl Shift {
    /// Whether it can take its quantity from below a value to that or more.
    pub fn rises_to(&self, value: i64) -> bool {
        self.from.least < value && self.to.most >= value && !matches!(self.change, Change::Add(..0))
    }

    pub fn falls_below(&self, value: i64) -> bool {
        self.from.most >= value && self.to.least < value && !matches!(self.change, Change::Add(0..))
    }

    pub fn can_rise(&self) -> bool {
        self.rises_to(self.to.most)
    }

    pub fn can_fall(&self) -> bool {
        self.falls_below(self.from.most)
    }

    pub fn can_enter(&self, fact: &Fact) -> bool {
        self.to.meets(fact) && (self.rises_to(fact.least) || self.falls_below(fact.most + 1))
    }

    pub fn can_leave(&self, fact: &Fact) -> bool {
        self.from.meets(fact) && (self.falls_below(fact.least) || self.rises_to(fact.most + 1))
    }
}

impl Progression {
    /// One for each of a happening's effects.
    pub fn shifts(&self, by: Ix<Happening>) -> impl Iterator<Item = Shift> {
        self[by].effects.iter().enumerate().map(move |(position, &Effect { quantity, change })| {
            let scale = self.facts.scales[quantity];
            let all = Fact { quantity, least: scale.least, most: scale.most };
            let (is_first, mut from) = (self[by].effects[..position].iter().all(|it| it.quantity != quantity), all);
            for fact in self[by].needs.required_facts().map(|it| self.facts[it]) {
                if is_first && fact.quantity == quantity {
                    (from.least, from.most) = (from.least.max(fact.least), from.most.min(fact.most));
                }
            }
            let [least, most] = match change {
                Change::Set(value) => [value; 2],
                Change::Add(more) => [from.least, from.most].map(|end| (end + more).clamp(all.least, all.most)),
                Change::Any => [all.least, all.most],
            };
            Shift { by, change, from, to: Fact { quantity, least, most } }
        })
    }

    pub fn shifts_of(&self, quantity: Ix<Quantity>) -> impl Iterator<Item = Shift> {
        let all = self.writers(quantity).iter().flat_map(|writer| self.shifts(*writer));
        all.filter(move |shift| shift.to.quantity == quantity)
    }

    /// Whether a fact is false after a shift, and can never be true again.
    pub fn ends(&self, shift: &Shift, index: Ix<Fact>) -> bool {
        let (fact, Crossings { from_below, from_above }) = (self.facts[index], self.crossings[index]);
        shift.to.quantity == fact.quantity
            && ((shift.to.least > fact.most && !from_above) || (shift.to.most < fact.least && !from_below))
    }

    /// For each fact, the happenings that can make it true, and from which sides its quantity can come up to it.
    pub(super) fn index_shifts(&mut self) {
        let shifts =
            Table::<Quantity, Vec<_>>::from_iter(self.facts.scales.indices().map(|it| self.shifts_of(it).collect()));
        let (mut achievers, mut crossings) = (Table::default(), Table::default());
        for fact in self.facts.all.values() {
            let shifts = &shifts[fact.quantity];
            let mut all = Vec::from_iter(shifts.iter().filter(|it| it.can_enter(fact)).map(|it| it.by));
            all.dedup();
            achievers.push(all);
            crossings.push(Crossings {
                from_below: shifts.iter().any(|it| it.rises_to(fact.least)),
                from_above: shifts.iter().any(|it| it.falls_below(fact.most + 1)),
            });
        }
        (self.achievers, self.crossings) = (achievers, crossings);
    }

    /// A happening, and all that always follows from it at once.
    pub fn with_sequels(&self, first: Ix<Happening>) -> Vec<Ix<Happening>> {
        let (mut found, mut next) = (vec![first], 0);
        while let Some(&happening) = found.get(next) {
            next += 1;
            for (sequel, cause) in self.links_from(happening) {
                let is_at_once = cause.link == Link::Always && cause.delay == Time::ZERO;
                // A conversation can wait at a line, however sure it is to go on.
                let is_a_pause = self.closing.pauses.contains(&sequel);
                if is_at_once && !is_a_pause && self[sequel].needs == Need::NOTHING && !found.contains(&sequel) {
                    found.push(sequel);
                }
            }
        }
        found
    }
}
