//! Works back from a happening to the one thing that is to be done for it next.

use std::collections::BTreeSet;

use throughline_runtime::Time;
use throughline_runtime::internal::Ix;

use super::Id;
use crate::progression::{Cause, Drive, Fact, Link, Need, Outlook, Progression, Snapshot};

pub struct Plan<'p> {
    pub progression: &'p Progression,
    pub outlook: &'p Outlook,
    pub now: &'p Snapshot,
}

/// Something that a happening needs, on the soonest way to it.
#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    pub fact: Option<Ix<Fact>>,
    /// What brings it about, unless it is so already.
    pub by: Option<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Next {
    /// A step or a choice. With `true`, nothing more is to be done for the happening after it.
    Do(Id, bool),
    /// For what is under way, or happens by itself.
    Wait(Id),
}

impl Plan<'_> {
    fn is_given(&self, happening: Id) -> bool {
        self.now.places.contains(&happening) || self.now.pending.contains(&happening)
    }

    /// A happening, and the causes by which it comes soonest, each with how it follows from the next.
    pub fn chain(&self, last: Id) -> Vec<(Id, Option<Cause>)> {
        let (mut chain, mut next) = (Vec::new(), Some(last));
        while let Some(happening) = next {
            let causes = self.progression[happening].causes.iter().filter(|_| !self.is_given(happening));
            let cause = causes.min_by_key(|it| (self.outlook.cost_by(it), self.outlook.rank(it.from))).copied();
            chain.push((happening, cause));
            next = cause.map(|cause| cause.from).filter(|it| self.outlook.rank(*it) < self.outlook.rank(happening));
        }
        chain
    }

    /// All that is needed along a happening's chain.
    pub fn parts(&self, happening: Id) -> Vec<Part> {
        self.chain(happening).into_iter().rev().flat_map(|(link, _)| self.parts_of(link)).collect()
    }

    /// All that one link of a chain needs.
    pub fn parts_of(&self, link: Id) -> Vec<Part> {
        let mut parts = Vec::new();
        if !self.is_given(link) {
            self.add_parts(&self.progression[link].needs, &mut parts);
        }
        parts
    }

    fn add_parts(&self, need: &Need, parts: &mut Vec<Part>) {
        let unless_given = |it: Id| Some(it).filter(|it| !self.is_given(*it) && self.outlook.has(*it));
        match need {
            Need::Fact(fact) => parts.push(Part { fact: Some(*fact), by: self.supporter(*fact) }),
            Need::After(happening) => parts.push(Part { fact: None, by: unless_given(*happening) }),
            Need::Fetched(object) => {
                let place = self.now.lying.iter().find(|(it, _)| it == object);
                parts.push(Part { fact: None, by: place.and_then(|(_, place)| unless_given(*place)) });
            }
            Need::Unknown => {}
            Need::All(all) => all.iter().for_each(|part| self.add_parts(part, parts)),
            Need::Any(any) => {
                let ways = any.iter().map(|way| {
                    let mut own = Vec::new();
                    self.add_parts(way, &mut own);
                    let last = own.iter().filter_map(|part| Some(self.outlook.rank(part.by?))).max();
                    ((self.outlook.cost_of(way, self.now), last), own)
                });
                parts.extend(ways.min_by_key(|(soonness, _)| *soonness).into_iter().flat_map(|(_, own)| own));
            }
        }
    }

    /// A count is brought nearer by the nearest thing that counts its way.
    fn supporter(&self, index: Ix<Fact>) -> Option<Id> {
        let (fact, last) = (self.progression.facts[index], self.outlook.supporter(index)?);
        let is_short = self.now.values[fact.quantity] < fact.least;
        let nearer = self.progression.counters(fact.quantity).iter().filter(|(_, amount)| (*amount > 0) == is_short);
        nearer.map(|(by, _)| *by).chain([last]).min_by_key(|it| self.outlook.rank(*it))
    }

    /// All that is needed for a happening, and for what brings that about.
    pub fn all_parts(&self, happening: Id) -> Vec<Part> {
        let (mut all, mut seen, mut open) = (Vec::new(), BTreeSet::from([happening]), vec![happening]);
        while let Some(next) = open.pop() {
            for part in self.parts(next) {
                open.extend(part.by.filter(|by| seen.insert(*by)));
                all.push(part);
            }
        }
        all
    }

    fn is_lasting(&self, part: &Part) -> bool {
        part.fact.is_some_and(|fact| self.progression.stability.is_settled[self.progression.facts[fact].quantity])
    }

    /// The nearest thing that lasts and that a target waits for, or else the target. What can be undone is seen to only
    /// for that, so that two errands do not take turns at emptying the hand.
    pub fn errand(&self, target: Id, put_off: &BTreeSet<Id>) -> Option<Id> {
        let lasting = self.all_parts(target).into_iter().filter(|part| self.is_lasting(part));
        let errands = BTreeSet::from_iter(lasting.filter_map(|part| part.by));
        let is_ready = |it: &Id| {
            put_off.is_empty() || self.all_parts(*it).iter().all(|part| part.by.is_none() || !self.is_lasting(part))
        };
        let mut open = Vec::from_iter(errands.iter().copied().chain([target]).filter(|it| !put_off.contains(it)));
        open.sort_by_key(|it| self.outlook.rank(*it));
        open.into_iter().find(is_ready)
    }

    /// What is to be held or earned comes before the walk, and what is to be waited for after it.
    pub fn next(&self, errand: Id) -> Next {
        let mut aim = errand;
        loop {
            let turn = |part: &Part| match part.fact.map(|fact| self.progression.facts[fact].quantity) {
                Some(quantity) if self.progression.stability.is_churning[quantity] => 2,
                Some(_) => 0,
                None => 1,
            };
            let is_earlier = |part: &Part| part.by.is_some_and(|by| self.outlook.rank(by) < self.outlook.rank(aim));
            match self.parts(aim).into_iter().filter(is_earlier).min_by_key(turn).and_then(|part| part.by) {
                Some(earlier) => aim = earlier,
                None => return self.first_of_chain(aim, aim == errand),
            }
        }
    }

    fn first_of_chain(&self, last: Id, is_the_errand: bool) -> Next {
        let mut chain = self.chain(last);
        let top = chain[chain.len() - 1].0;
        chain.retain(|(happening, cause)| match cause {
            Some(cause) => cause.link.is_a_choice() || cause.link == Link::Waiting || cause.delay > Time::ZERO,
            None => !self.is_given(*happening),
        });
        match chain[..] {
            [.., (choice, Some(cause))] if cause.link.is_a_choice() => {
                Next::Do(choice, is_the_errand && chain.len() == 1)
            }
            [.., (step, None)] if matches!(self.progression[step].drive, Drive::Step(_)) => {
                Next::Do(step, is_the_errand && chain.len() == 1)
            }
            _ => Next::Wait(top),
        }
    }
}
