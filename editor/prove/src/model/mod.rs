//! A game as a graph of packed states.
//!
//! The runtime's logic works out each step. The result is remembered for the part of the state that the step can read
//! and write, so that a step which recurs in a million states is worked out once.

mod conditions;
mod packing;
mod rows;

use std::rc::Rc;

use rustc_hash::FxHashSet;
use throughline_runtime::internal::Graph;

pub use self::conditions::Conditions;
use self::packing::Interner;
pub use self::packing::{Cell, CellKind, Packing};
use self::rows::Memo;
pub use self::rows::Rows;
use crate::Limit;
use crate::analysis::{Footprint, StateVar, StepKind};
use crate::game::{Game, GameState, Help, Label, Step, StepResult};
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

/// The steps that are open in a state, each with the position of its kind.
struct Offers {
    steps: Vec<(usize, Step)>,
    /// How many countdowns are running, if time can pass.
    countdowns: usize,
}

/// A state, with what its clocks can read.
#[derive(Clone)]
pub struct Node {
    pub state: Vec<u64>,
    pub times: Times,
    /// The number of the label of the step that led to it.
    pub label: u32,
}

/// The states that follow from one. Each has the position of its step's kind, and the number of its label.
#[derive(Default)]
pub struct Successors {
    pub kinds: Vec<usize>,
    labels: Vec<u32>,
    words: Vec<u64>,
}

impl Successors {
    pub fn iter(&self, width: usize) -> impl Iterator<Item = (usize, u32, &[u64])> {
        self.kinds
            .iter()
            .zip(&self.labels)
            .zip(self.words.chunks_exact(width))
            .map(|((kind, label), state)| (*kind, *label, state))
    }

    /// Each of the `results` is a state, and after it the number of a label.
    fn add(&mut self, kind: usize, state: &[u64], mask: &[u64], results: &[u64]) {
        for result in results.chunks_exact(state.len() + 1) {
            self.kinds.push(kind);
            self.labels.push(result[state.len()] as u32);
            self.words.extend(state.iter().zip(mask).zip(result).map(|((old, mask), new)| old & !mask | new & mask));
        }
    }
}

pub struct Model<'a> {
    pub game: Game<'a>,
    pub packing: Packing,
    pub conditions: Conditions<'a>,
    /// In the order of the game's step kinds.
    dependences: Vec<Dependence>,
    /// What decides which steps are open.
    offer_mask: Mask,
    offers: Memo<Rc<Offers>>,
    labels: Interner<Label, Label>,
    results: Memo<Box<[u64]>>,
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
        self.packing.pack(&self.game, unpacked)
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

    /// There are several where chance or the game's settings have a say in how the game begins.
    pub fn starts(&mut self) -> Result<Vec<Node>, Limit> {
        let starts = self.take(&self.game.empty_state(), 0, &Step::Start, 0)?.into_iter();
        Ok(starts
            .filter_map(|(state, label)| {
                Some(Node { state, times: self.times_after(&Times::default(), label)?, label })
            })
            .collect())
    }

    /// `tag` tells the step from others that are open in the state.
    fn take(
        &mut self,
        unpacked: &GameState,
        kind: usize,
        step: &Step,
        tag: usize,
    ) -> Result<Vec<(Vec<u64>, u32)>, Limit> {
        let mut results = Vec::<(Vec<u64>, Label)>::new();
        for StepResult { state, mut label, outputs, untried, .. } in self.game.outcomes(unpacked, kind, step)? {
            self.untried = self.untried.take().or(untried);
            self.seen.extend(outputs.iter().filter_map(|output| Milestone::of(&output.event)));
            label.step = if label.helps.iter().any(Help::decides_an_outcome) { tag + 1 } else { 0 };
            let state = self.pack(state);
            if !results.iter_mut().any(|(known, its)| *known == state && its.absorb(&label)) {
                results.push((state, label));
            }
        }
        let mut number = |label: Label| self.labels.number(label.clone(), label, 256, &mut self.packing.bytes) as u32;
        Ok(results.into_iter().map(|(state, label)| (state, number(label))).collect())
    }

    /// Leaves out the steps that change nothing. Some of the others may not be allowed by the clocks.
    pub fn expand(&mut self, state: &[u64], times: &Times, successors: &mut Successors) -> Result<(), Limit> {
        successors.kinds.clear();
        successors.labels.clear();
        successors.words.clear();
        let mut unpacked = None;
        self.conditions.judge(&self.game, &self.packing, state, &mut unpacked);
        let offers = self.offers(state, &mut unpacked);
        let waits = self.waits(state, times, offers.countdowns);
        for (position, (kind, step)) in offers.steps.iter().chain(&waits).enumerate() {
            let dependence = &self.dependences[*kind];
            let is_shut = dependence.gates.iter().all(|gate| gate.iter().any(|it| !self.conditions.truths[*it]));
            let mask = if is_shut { &dependence.least } else { &dependence.all };
            // Which waits there are depends on the clocks, so those cannot go by their positions.
            let tag = match *step {
                Step::Due(due) => 1 << 62 | due,
                Step::Older(clock) => 1 << 61 | clock as u64,
                _ => position as u64,
            };
            if let Some(results) = self.results.get(tag * 2 + u64::from(is_shut), state, mask) {
                successors.add(*kind, state, mask, results);
                continue;
            }
            let mask = mask.clone();
            let mut results =
                self.take(unpacked.get_or_insert_with(|| self.unpack(state)), *kind, step, tag as usize)?;
            let changes = |(result, label): &(Vec<u64>, u32)| {
                self.packing.differ(state, result, &mask) || self.label(*label).is_of_note()
            };
            // It takes luck not to stay where one is, so that outcome is kept beside the others.
            let is_a_gamble =
                results.iter().any(changes) && results.iter().any(|(_, label)| self.label(*label).step != 0);
            results.retain(|result| is_a_gamble || changes(result));
            let results =
                Vec::from_iter(results.into_iter().flat_map(|(state, label)| state.into_iter().chain([label.into()])));
            successors.add(*kind, state, &mask, &results);
            self.results.put(results.into());
        }
        Ok(())
    }

    fn position_of(&self, kind: StepKind) -> usize {
        self.dependences.partition_point(|it| it.kind < kind)
    }

    fn offers(&mut self, state: &[u64], unpacked: &mut Option<GameState>) -> Rc<Offers> {
        if let Some(offers) = self.offers.get(0, state, &self.offer_mask) {
            return offers.clone();
        }
        let unpacked = unpacked.get_or_insert_with(|| self.unpack(state));
        let steps = self.game.steps(unpacked).into_iter().map(|(kind, step)| (self.position_of(kind), step)).collect();
        let can_wait = self.game.kinds.contains_key(&StepKind::Wait) && self.game.can_wait(&unpacked.logic);
        let offers = Rc::new(Offers { steps, countdowns: if can_wait { self.game.count_clocks(unpacked) } else { 0 } });
        self.offers.put(offers.clone());
        offers
    }

    /// Each set of countdowns that can be the next to be up.
    fn waits(&self, state: &[u64], times: &Times, countdowns: usize) -> Vec<(usize, Step)> {
        if countdowns == 0 {
            return Vec::new();
        }
        let (piled, mut sets) = (self.packing.at(state).piled, vec![(0, times.clone())]);
        for clock in 0..countdowns {
            let split = |(due, times): (u64, Times)| {
                // Those that are piled behind it come first.
                let is_up = times.clone().with_due(clock, true).filter(|_| piled >> clock & 1 == 0);
                is_up
                    .map(|it| (due | 1 << clock, it))
                    .into_iter()
                    .chain(times.with_due(clock, false).map(|it| (due, it)))
            };
            sets = sets.into_iter().flat_map(split).collect();
        }
        let due = sets.into_iter().filter(|(due, _)| *due != 0).map(|(due, _)| Step::Due(due));
        let older = (0..countdowns).filter(|clock| piled >> clock & 1 == 1).map(Step::Older);
        due.chain(older).map(|step| (self.position_of(StepKind::Wait), step)).collect()
    }

    /// The steps that lead from one state to another with some label, and how they have to turn out. With no `from`,
    /// it is the start.
    pub fn steps_between(&mut self, from: Option<&[u64]>, to: &[u64], label: u32) -> Vec<(Step, StepResult)> {
        let (label, mut unpacked) = (self.label(label).clone(), None);
        let due = label.timing.due.iter().rev().fold(0, |bits, is_due| bits << 1 | u64::from(*is_due));
        let steps = match from {
            None => vec![(0, Step::Start)],
            Some(_) if due != 0 => vec![(self.position_of(StepKind::Wait), Step::Due(due))],
            Some(state) if label.is_idle => {
                let piled = (0..label.timing.due.len()).filter(|clock| self.packing.at(state).piled >> clock & 1 == 1);
                piled.map(|clock| (self.position_of(StepKind::Wait), Step::Older(clock))).collect()
            }
            Some(state) => self.offers(state, &mut unpacked).steps.clone(),
        };
        let (unpacked, mut found) =
            (from.map_or_else(|| self.game.empty_state(), |state| self.unpack(state)), Vec::new());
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
