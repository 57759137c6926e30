//! The game as rules, each with what it reads, what it writes, and what sets it going.
//!
//! The sets come from what the compiler recorded. They may hold too much, which only costs a search time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use throughline_runtime::internal::{Act, Block, Compiled, Graph, Guard, Hook, Ix, Pending, Slot, State};
use throughline_schemas::content::{Minigame, Object, Quest, Reply, Signal, Volume};

use super::{StateVar, StateVars};

/// A kind of step. Steps of one kind set off the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepKind {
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
    Abandon(Ix<Quest>),
    /// Leaving the game, or joining it.
    Attend,
    Reply(Ix<Reply>),
    Set(Ix<Slot>),
    Raise(Ix<Signal>),
    Queue(Ix<Minigame>),
}

impl StepKind {
    /// Whether a locked conversation or a cutscene keeps a player from it.
    pub fn takes_a_free_player(self) -> bool {
        match self {
            Self::Touch(_) | Self::Walk | Self::Handle(..) | Self::Operate(_) | Self::Release => true,
            Self::Wait | Self::Talk | Self::Connect | Self::Compete | Self::Agents => false,
            Self::Abandon(_) | Self::Attend | Self::Reply(_) | Self::Set(_) | Self::Raise(_) | Self::Queue(_) => false,
        }
    }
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
    pub kind: Option<StepKind>,
    pub reads: StateVars,
    pub writes: StateVars,
    /// Those of its reads that can set it going when they are written.
    pub wakers: StateVars,
    /// It has code that fails for some values, such as a division.
    pub can_fail: bool,
    /// The effects that it puts off.
    pub deferred: Vec<Ix<Block>>,
}

#[derive(Debug, Default)]
pub struct Rules {
    pub all: Vec<Rule>,
    writers: BTreeMap<StateVar, Vec<usize>>,
    sleepers: BTreeMap<StateVar, Vec<usize>>,
    awaiting: FxHashMap<Pending, Vec<usize>>,
}

impl Rules {
    pub fn of(program: &Compiled, all: Vec<Rule>) -> Self {
        let played = program
            .dialogue
            .beats
            .values()
            .filter_map(|it| if let Act::Play(timeline) = it.act { Some(timeline) } else { None });
        let holding = program.timelines.all.iter().filter(|(_, it)| it.takes_control).map(|(timeline, _)| timeline);
        let (mut rules, cutscenes) =
            (Self::default(), StateVars::from_iter(holding.chain(played).map(StateVar::Timeline)));
        for (index, mut rule) in all.into_iter().enumerate() {
            if program.dialogue.locks && rule.kind.is_some_and(StepKind::takes_a_free_player) {
                rule.reads.insert(StateVar::Talk);
            }
            // Runs are kept along with their timers.
            if !cutscenes.is_empty() && rule.kind.is_some_and(StepKind::takes_a_free_player) {
                rule.reads.extend(cutscenes.iter().chain([&StateVar::Time]));
            }
            rule.complete();
            let hook = if let Origin::Hook(hook) = rule.origin { Some(Pending::Hook(hook)) } else { None };
            for pending in rule.deferred.iter().copied().map(Pending::Effects).chain(hook) {
                rules.awaiting.entry(pending).or_default().push(index);
            }
            for var in &rule.writes {
                rules.writers.entry(*var).or_default().push(index);
            }
            for var in &rule.wakers {
                rules.sleepers.entry(*var).or_default().push(index);
            }
            rules.all.push(rule);
        }
        rules
    }

    pub fn writers(&self, var: StateVar) -> &[usize] {
        self.writers.get(&var).map_or(&[], Vec::as_slice)
    }

    /// The rules that go on when a delay or a cooldown is over.
    pub fn awaiting(&self, pending: Pending) -> &[usize] {
        self.awaiting.get(&pending).map_or(&[], Vec::as_slice)
    }

    pub fn woken_by(&self, var: StateVar) -> &[usize] {
        self.sleepers.get(&var).map_or(&[], Vec::as_slice)
    }
}

impl Rule {
    pub(super) fn new(origin: Origin, kind: Option<StepKind>) -> Self {
        Self {
            origin,
            kind,
            reads: StateVars::new(),
            writes: StateVars::new(),
            wakers: StateVars::new(),
            can_fail: false,
            deferred: Vec::new(),
        }
    }

    pub(super) fn changes(&mut self, var: StateVar) {
        self.reads.insert(var);
        self.writes.insert(var);
    }

    pub(super) fn sets_timers(&mut self) {
        self.changes(StateVar::Time);
        self.wakers.insert(StateVar::Clock);
    }

    /// What comes of it depends on where a player can get to.
    pub(super) fn is_somewhere(&mut self) {
        self.reads.extend([StateVar::Positions, StateVar::Ways, StateVar::Openings]);
    }

    fn complete(&mut self) {
        if [StateVar::Hands, StateVar::Positions, StateVar::Ways].iter().any(|it| self.writes.contains(it)) {
            self.is_somewhere();
        }
        // It may wait for the runs that it starts.
        if self.writes.contains(&StateVar::Time) {
            self.reads.extend(self.writes.iter().filter(|it| matches!(it, StateVar::Timeline(_))));
        }
        if self.kind.is_some() {
            self.writes.insert(StateVar::AnyStep);
        }
        self.reads.extend(&self.wakers);
    }
}
