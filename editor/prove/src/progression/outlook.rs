//! All that could still happen from a state if nothing were ever used up, and how soon.
//!
//! Every fact that has once been true is taken to stay so. That only adds to what can happen, so what it does not come
//! to is out of reach for certain.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use throughline_runtime::internal::{Ix, Table};

use super::facts::ENDLESS;
use super::{Cause, Change, Drive, Fact, Happening, Link, Need, Progression, Quantity, Snapshot};

const NEVER: u32 = u32::MAX;
/// What is not sure counts as so many steps, so that it is the last thing to be tried.
const DOUBT: u32 = 1_000;
/// So many are sooner gone through again than remembered.
const FEW_FACTS: usize = 8;

type Id = Ix<Happening>;

pub struct Outlook {
    /// The soonest first.
    pub order: Vec<Id>,
    /// How many steps each happening takes, along the longest of the ways that it needs.
    costs: Table<Happening, u32>,
    ranks: Table<Happening, u32>,
    /// Likewise, with the happening that brings it about, unless it holds already.
    facts: Table<Fact, (u32, Option<Id>)>,
}

/// The values that a quantity can be set to, and how far it can be counted down and up from those.
#[derive(Clone, Copy)]
struct Span {
    set: [i64; 2],
    counted: [i64; 2],
}

struct Looking<'p, A> {
    progression: &'p Progression,
    from: &'p Snapshot,
    is_allowed: A,
    outlook: Outlook,
    spans: Table<Quantity, Span>,
    /// For each happening, the cost of the soonest of its causes so far.
    caused: Table<Happening, u32>,
    /// The values that were come to already, of the quantities with many facts.
    reached: FxHashSet<Fact>,
    open: BinaryHeap<Reverse<(u32, Id)>>,
}

impl Outlook {
    pub fn has(&self, happening: Id) -> bool {
        self.ranks[happening] != NEVER
    }

    pub fn has_fact(&self, fact: Ix<Fact>) -> bool {
        self.facts[fact].0 != NEVER
    }

    /// Its position in the order, which comes after that of all that it needs.
    pub fn rank(&self, happening: Id) -> u32 {
        self.ranks[happening]
    }

    /// `None` for a fact that holds already, or that is out of reach.
    pub fn supporter(&self, fact: Ix<Fact>) -> Option<Id> {
        self.facts[fact].1
    }

    /// Whether it can be come to with nothing that is in doubt.
    pub fn is_sure(&self, happening: Id) -> bool {
        self.has(happening) && self.costs[happening] < DOUBT
    }

    pub fn soonest(&self, among: &[Id]) -> Option<Id> {
        among.iter().copied().filter(|it| self.has(*it)).min_by_key(|it| self.rank(*it))
    }

    fn cost(&self, happening: Id) -> u32 {
        if self.has(happening) { self.costs[happening] } else { NEVER }
    }

    pub fn cost_of(&self, need: &Need, from: &Snapshot) -> u32 {
        match need {
            Need::Fact(fact) => self.facts[*fact].0,
            Need::After(happening) => self.cost(*happening),
            Need::Fetched(object) => {
                let place = from.lying.iter().find(|(it, _)| it == object);
                place.map_or(DOUBT, |(_, place)| self.cost(*place).min(DOUBT))
            }
            Need::Unknown => DOUBT,
            Need::All(parts) => parts.iter().map(|part| self.cost_of(part, from)).max().unwrap_or(0),
            Need::Any(parts) => parts.iter().map(|part| self.cost_of(part, from)).min().unwrap_or(NEVER),
        }
    }

    pub fn meets(&self, need: &Need, from: &Snapshot) -> bool {
        self.cost_of(need, from) != NEVER
    }

    pub fn cost_by(&self, cause: &Cause) -> u32 {
        self.cost(cause.from).saturating_add(cause.link.cost())
    }
}

impl Link {
    fn cost(self) -> u32 {
        match self {
            Self::Maybe => DOUBT,
            Self::Chosen | Self::WayOut => 1,
            Self::Waiting => 2,
            Self::Always | Self::Unhindered => 0,
        }
    }
}

impl Progression {
    pub fn outlook(&self, from: &Snapshot, is_allowed: impl Fn(Id) -> bool) -> Outlook {
        let holds = |fact: &Fact| if fact.has(from.values[fact.quantity]) { 0 } else { NEVER };
        let mut looking = Looking {
            progression: self,
            from,
            is_allowed,
            outlook: Outlook {
                order: Vec::new(),
                costs: self.happenings.values().map(|_| NEVER).collect(),
                ranks: self.happenings.values().map(|_| NEVER).collect(),
                facts: self.facts.all.values().map(|fact| (holds(fact), None)).collect(),
            },
            spans: from.values.values().map(|value| Span { set: [*value; 2], counted: [0; 2] }).collect(),
            caused: self.happenings.values().map(|_| NEVER).collect(),
            reached: FxHashSet::default(),
            open: BinaryHeap::new(),
        };
        for &given in from.places.iter().chain(&from.pending) {
            looking.outlook.costs[given] = 0;
            looking.reach(given);
        }
        for (index, _) in self.happenings.iter().filter(|(_, it)| it.drive != Drive::Caused) {
            looking.offer(index);
        }
        while let Some(Reverse((_, happening))) = looking.open.pop() {
            looking.reach(happening);
        }
        looking.outlook
    }
}

impl<A: Fn(Id) -> bool> Looking<'_, A> {
    fn offer(&mut self, index: Id) {
        let (happening, outlook) = (&self.progression[index], &self.outlook);
        if outlook.has(index) {
            return;
        }
        let (caused, own) = match happening.drive {
            Drive::Caused => (self.caused[index], 0),
            Drive::Step(_) => (0, 1),
            Drive::Automatic(_) => (0, 0),
            Drive::Stray | Drive::Acted | Drive::Switched | Drive::Restless => (0, DOUBT),
        };
        if caused == NEVER {
            return;
        }
        let cost = outlook.cost_of(&happening.needs, self.from).saturating_add(own).max(caused);
        if cost < outlook.costs[index] && (self.is_allowed)(index) {
            self.outlook.costs[index] = cost;
            self.open.push(Reverse((cost, index)));
        }
    }

    fn reach(&mut self, index: Id) {
        let progression = self.progression;
        if self.outlook.has(index) {
            return;
        }
        self.outlook.ranks[index] = self.outlook.order.len() as u32;
        self.outlook.order.push(index);
        for effect in &progression[index].effects {
            self.apply(index, effect.quantity, effect.change);
        }
        for &(sequel, link) in &progression.onward[index] {
            self.caused[sequel] = self.caused[sequel].min(self.outlook.costs[index].saturating_add(link.cost()));
            self.offer(sequel);
        }
        for &next in &progression.needers[index] {
            self.offer(next);
        }
        if progression[index].is_a_place() && self.from.lying.iter().any(|(_, place)| *place == index) {
            for &next in &progression.fetchers {
                self.offer(next);
            }
        }
    }

    fn apply(&mut self, by: Id, quantity: Ix<Quantity>, change: Change) {
        let (progression, span) = (self.progression, &mut self.spans[quantity]);
        let is_once = progression.stability.is_once.values().as_slice().get(by.position()) == Some(&true);
        let mut values = [-ENDLESS, ENDLESS];
        match change {
            Change::Set(value) => (span.set, values) = ([span.set[0].min(value), span.set[1].max(value)], [value; 2]),
            Change::Add(more) => {
                let counted = &mut span.counted[usize::from(more > 0)];
                *counted = if is_once { (*counted + more.abs()).min(2 * ENDLESS) } else { 2 * ENDLESS };
            }
            Change::Any => span.set = values,
        }
        if span.counted != [0; 2] {
            values = [span.set[0] - span.counted[0], span.set[1] + span.counted[1]];
        }
        let (reached, facts) =
            (Fact { quantity, least: values[0], most: values[1] }, &progression.facts.about[quantity]);
        if facts.len() > FEW_FACTS && !self.reached.insert(reached) {
            return;
        }
        for &fact in facts {
            if !self.outlook.has_fact(fact) && reached.meets(&progression.facts[fact]) {
                self.outlook.facts[fact] = (self.outlook.costs[by], Some(by));
                for &needer in progression.needers(fact) {
                    self.offer(needer);
                }
            }
        }
    }
}
