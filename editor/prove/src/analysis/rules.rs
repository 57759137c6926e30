//! The game as rules, each with what it reads, what it writes, and what sets it going.
//!
//! The sets come from what the compiler recorded. They may hold too much, which only costs a search time.

use std::collections::BTreeMap;

use throughline_runtime::internal::{Compiled, Graph, Guard, Hook, Ix, Slot, State};
use throughline_schemas::Project;
use throughline_schemas::content::{Object, Reply, Signal, Volume};

use super::{Thing, Things, Values, writer};

/// A kind of step. Steps of one kind set off the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    /// Stepping into a volume and out again.
    Touch(Ix<Volume>),
    /// Going through the side of a volume, and staying there.
    Walk,
    /// With the verb as a number.
    Handle(Ix<Object>, u8),
    /// Painting, or opening a file.
    Operate(Ix<Object>),
    Release,
    Wait,
    Talk,
    Connect,
    /// Voting or hitting.
    Compete,
    Agents,
    Reply(Ix<Reply>),
    Set(Ix<Slot>),
    Raise(Ix<Signal>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Hook(Ix<Hook>),
    Machine(Graph),
    /// The guard of a machine's transition to a state.
    Guard(Graph, Ix<State>, Ix<Guard>),
    Other,
}

#[derive(Debug)]
pub struct Rule {
    pub origin: Origin,
    pub deed: Option<Deed>,
    pub reads: Things,
    pub writes: Things,
    /// Those of its reads that can set it going when they are written.
    pub wakers: Things,
}

#[derive(Debug, Default)]
pub struct Rules {
    pub all: Vec<Rule>,
    writers: BTreeMap<Thing, Vec<usize>>,
    sleepers: BTreeMap<Thing, Vec<usize>>,
}

impl Rules {
    pub fn of(project: &Project, program: &Compiled, values: &Values) -> Self {
        let mut rules = Self::default();
        for (index, mut rule) in writer::all(project, program, values).into_iter().enumerate() {
            rule.complete();
            rule.writes.iter().for_each(|thing| rules.writers.entry(*thing).or_default().push(index));
            rule.wakers.iter().for_each(|thing| rules.sleepers.entry(*thing).or_default().push(index));
            rules.all.push(rule);
        }
        rules
    }

    pub fn writers(&self, thing: Thing) -> &[usize] {
        self.writers.get(&thing).map_or(&[], Vec::as_slice)
    }

    pub fn woken_by(&self, thing: Thing) -> &[usize] {
        self.sleepers.get(&thing).map_or(&[], Vec::as_slice)
    }
}

impl Rule {
    pub(super) fn new(origin: Origin, deed: Option<Deed>) -> Self {
        Self { origin, deed, reads: Things::new(), writes: Things::new(), wakers: Things::new() }
    }

    pub(super) fn changes(&mut self, thing: Thing) {
        self.reads.insert(thing);
        self.writes.insert(thing);
    }

    pub(super) fn sets_timers(&mut self) {
        self.changes(Thing::Time);
        self.wakers.insert(Thing::Clock);
    }

    /// What comes of it depends on where a player can get to.
    pub(super) fn is_somewhere(&mut self) {
        self.reads.extend([Thing::Positions, Thing::Ways, Thing::Openings]);
    }

    fn complete(&mut self) {
        if [Thing::Hands, Thing::Positions, Thing::Ways].iter().any(|it| self.writes.contains(it)) {
            self.is_somewhere();
        }
        self.writes.extend(self.writes.contains(&Thing::Ending).then_some(Thing::Over));
        self.writes.extend(self.deed.map(|_| Thing::Stir));
        self.reads.extend(&self.wakers);
    }
}
