//! A game as a graph of packed states.
//!
//! The runtime's logic works out each step. The result is remembered for the part of the state that the step can read
//! and write, so that a step which recurs in a million states is worked out once.

mod conditions;
mod expanding;
mod packing;
mod rows;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use throughline_runtime::internal::Graph;

pub use self::conditions::Conditions;
pub use self::expanding::Successors;
use self::expanding::{Offers, Outcomes};
use self::packing::Interner;
pub use self::packing::{Cell, CellKind, Packing};
use self::rows::Memo;
pub use self::rows::Rows;
use crate::Limit;
use crate::analysis::{Footprint, StateVar, StepKind};
use crate::game::{Game, GameState, Label, Step, StepResult};
use crate::milestone::Milestone;
use crate::time::Times;

/// The share of the memory allowed that goes to what is remembered.
const MEMO_SHARE: usize = 8;
/// A guess at what an entry holds beside its key.
const ENTRY_BYTES: usize = 1024;

type Mask = Box<[u64]>;

/// What one kind of step depends on.
struct Dependence {
    kind: StepKind,
    all: Mask,
    /// While none of the `gates` can open.
    least: Mask,
    /// The guards that it could wake, each with those of its conjuncts that it does not change.
    gates: Vec<Vec<usize>>,
}

impl Dependence {
    /// In the state that was last judged.
    fn is_shut(&self, conditions: &Conditions) -> bool {
        self.gates.iter().all(|gate| gate.iter().any(|it| !conditions.truths[*it]))
    }

    fn mask(&self, is_shut: bool) -> &[u64] {
        if is_shut { &self.least } else { &self.all }
    }
}

/// A state, with what its clocks can read.
#[derive(Clone)]
pub struct Node {
    pub state: Vec<u64>,
    pub times: Times,
    /// The number of the label of the step that led to it.
    pub label: u32,
}

pub struct Model<'a> {
    pub game: Game<'a>,
    pub packing: Packing,
    pub conditions: Conditions<'a>,
    /// In the order of the game's step kinds.
    dependences: Vec<Dependence>,
    /// What decides which steps are open.
    offer_mask: Mask,
    offers: Memo<Arc<Offers>>,
    labels: Interner<Label, Label>,
    results: Memo<Result<Outcomes, Limit>>,
    /// All that has come about in any step so far.
    pub seen: FxHashSet<Milestone>,
    /// Something that had more values than were tried.
    pub untried: Option<String>,
}

impl<'a> Model<'a> {
    pub fn new(game: Game<'a>) -> Self {
        let (analysis, packing) = (game.analysis, Packing::new(&game));
        let (conditions, geography) = (Conditions::new(&game, &packing), game.geography());
        let decides_offers = |var| match var {
            _ if !analysis.settings.reductions.memory => true,
            _ if geography.contains(&var) => true,
            StateVar::Machine(Graph::Mission(_)) => game.slice.has(StateVar::Hands),
            StateVar::Machine(Graph::Quest(quest)) => game.kinds.contains_key(&StepKind::Abandon(quest)),
            _ => false,
        };
        let mask = |it: &Footprint| {
            packing.mask(|var| decides_offers(var) || it.reads.contains(&var) || it.writes.contains(&var))
        };
        let dependences = game.kinds.iter().map(|(kind, rules)| {
            let all = game.slice.footprint(&analysis.rules, rules, |_| false);
            let least = game
                .slice
                .footprint(&analysis.rules, rules, |rule| conditions.gates.get(&rule).is_some_and(|it| it.len() > 1));
            let woken = least.rules.iter().filter_map(|rule| conditions.gates.get(rule)).filter(|it| it.len() > 1);
            let untouched = |conjuncts: &Vec<usize>| {
                conjuncts.iter().copied().filter(|it| conditions.all[*it].reads.is_disjoint(&least.writes)).collect()
            };
            Dependence { kind: *kind, all: mask(&all), least: mask(&least), gates: woken.map(untouched).collect() }
        });
        let most = analysis.settings.max_memory / MEMO_SHARE / (ENTRY_BYTES + 16 * packing.width);
        Self {
            dependences: dependences.collect(),
            offer_mask: packing.mask(decides_offers),
            offers: Memo::new(packing.width, most / 2),
            results: Memo::new(packing.width, most * 4),
            seen: FxHashSet::default(),
            labels: Interner::default(),
            untried: game.untried(),
            game,
            packing,
            conditions,
        }
    }

    /// The memory that it takes, or may come to take for what it remembers.
    pub fn bytes(&self) -> usize {
        self.packing.bytes + self.game.analysis.settings.max_memory / MEMO_SHARE
    }

    pub fn pack(&mut self, unpacked: GameState) -> Vec<u64> {
        self.packing.number(self.packing.take_apart(&self.game, unpacked))
    }

    pub fn unpack(&self, state: &[u64]) -> GameState {
        self.packing.unpack(&self.game, state)
    }

    pub fn label(&self, number: u32) -> &Label {
        &self.labels.pieces[number as usize]
    }

    /// What the clocks can read after a step. `None` if they do not allow it.
    pub fn times_after(&self, before: &Times, label: u32) -> Option<Times> {
        self.label(label).timing.after(before, self.game.walkers())
    }

    fn position_of(&self, kind: StepKind) -> usize {
        self.dependences.partition_point(|it| it.kind < kind)
    }

    /// The steps that lead from one state to another with some label, and how they have to turn out. With no `from`,
    /// it is the start.
    pub fn steps_between(&mut self, from: Option<&[u64]>, to: &[u64], label: u32) -> Vec<(Step, StepResult)> {
        let (label, mut found) = (self.label(label).clone(), Vec::new());
        let unpacked = from.map_or_else(|| self.game.empty_state(), |state| self.unpack(state));
        let due = label.timing.due.iter().rev().fold(0, |bits, is_due| bits << 1 | u64::from(*is_due));
        let steps = match from {
            None => vec![(0, Step::Start)],
            Some(_) if due != 0 => vec![(self.position_of(StepKind::Wait), Step::Due(due))],
            Some(state) if label.is_idle => {
                let piled = (0..label.timing.due.len()).filter(|clock| self.packing.at(state).piled >> clock & 1 == 1);
                piled.map(|clock| (self.position_of(StepKind::Wait), Step::Older(clock))).collect()
            }
            Some(_) => self.offers_in(&unpacked).steps,
        };
        for (kind, step) in steps {
            for outcome in self.game.outcomes(&unpacked, kind, &step).unwrap_or_default() {
                let is_alike = label.clone().absorb(&Label { step: label.step, ..outcome.label.clone() });
                if is_alike && outcome.label.trust <= label.trust && self.pack(outcome.state.clone()) == to {
                    found.push((step.clone(), outcome));
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        found
    }
}
