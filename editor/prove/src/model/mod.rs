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
pub use self::packing::{CellKind, Packing};
use self::rows::Memo;
pub use self::rows::Rows;
use crate::Limit;
use crate::analysis::{Footprint, StateVar, StepKind};
use crate::game::{Game, GameState, Step, StepResult};
use crate::milestone::Milestone;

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

/// A step that is open in a state.
struct Offer {
    /// The position of its step kind.
    kind: usize,
    step: Step,
    is_certain: bool,
}

/// The states that follow from one, each with the position of its step kind.
#[derive(Default)]
pub struct Successors {
    pub kinds: Vec<usize>,
    words: Vec<u64>,
    /// The positions of those that a player may come to, but cannot count on.
    pub uncertain: Vec<usize>,
}

impl Successors {
    pub fn iter(&self, width: usize) -> impl Iterator<Item = (usize, &[u64])> {
        self.kinds.iter().copied().zip(self.words.chunks_exact(width))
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
    offers: Memo<Rc<[Offer]>>,
    results: Memo<Box<[u64]>>,
    /// All that has come about in any step so far.
    pub seen: FxHashSet<Milestone>,
    /// Some step had more ways to go than were tried.
    pub is_sampled: bool,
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
            is_sampled: false,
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

    /// There are several where chance has a say in how the game begins.
    pub fn starts(&mut self) -> Result<Vec<Vec<u64>>, Limit> {
        self.take(&self.game.empty_state(), &Step::Start)
    }

    fn take(&mut self, unpacked: &GameState, step: &Step) -> Result<Vec<Vec<u64>>, Limit> {
        let mut states = Vec::new();
        for StepResult { state, outputs, is_sampled, .. } in self.game.outcomes(unpacked, step)? {
            self.is_sampled |= is_sampled;
            self.seen.extend(outputs.iter().filter_map(|output| Milestone::of(&output.event)));
            states.push(self.pack(state));
        }
        states.sort();
        states.dedup();
        Ok(states)
    }

    /// Leaves out the steps that change nothing.
    pub fn expand(&mut self, state: &[u64], successors: &mut Successors) -> Result<(), Limit> {
        successors.kinds.clear();
        successors.words.clear();
        successors.uncertain.clear();
        let mut unpacked = None;
        self.conditions.judge(&self.game, &self.packing, state, &mut unpacked);
        for (position, offer) in self.offers(state, &mut unpacked).iter().enumerate() {
            let dependence = &self.dependences[offer.kind];
            let is_shut = dependence.gates.iter().all(|gate| gate.iter().any(|it| !self.conditions.truths[*it]));
            let mask = if is_shut { &dependence.least } else { &dependence.all };
            if let Some(results) = self.results.get(position * 2 + usize::from(is_shut), state, mask) {
                successors.add(offer, state, mask, results);
                continue;
            }
            let mask = mask.clone();
            let mut results = self.take(unpacked.get_or_insert_with(|| self.unpack(state)), &offer.step)?;
            results
                .retain(|result| result.iter().zip(state).zip(&mask).any(|((new, old), mask)| (new ^ old) & mask != 0));
            let results = results.concat();
            successors.add(offer, state, &mask, &results);
            self.results.put(results.into());
        }
        Ok(())
    }

    fn offers(&mut self, state: &[u64], unpacked: &mut Option<GameState>) -> Rc<[Offer]> {
        if let Some(offers) = self.offers.get(0, state, &self.offer_mask) {
            return offers.clone();
        }
        let unpacked = unpacked.get_or_insert_with(|| self.unpack(state));
        let offers = Rc::<[_]>::from_iter(self.game.steps(unpacked).into_iter().map(|(kind, step)| Offer {
            kind: self.dependences.partition_point(|it| it.kind < kind),
            is_certain: self.game.is_certain(unpacked, &step),
            step,
        }));
        self.offers.put(offers.clone());
        offers
    }

    /// A step that leads from one state to another, and how it has to turn out. With no `from`, it is the start.
    pub fn step_between(&mut self, from: Option<&[u64]>, to: &[u64]) -> Option<(Step, StepResult)> {
        let (unpacked, steps) = match from {
            Some(state) => {
                let unpacked = self.unpack(state);
                let steps = self.game.steps(&unpacked).into_iter().map(|(_, step)| step).collect();
                (unpacked, steps)
            }
            None => (self.game.empty_state(), vec![Step::Start]),
        };
        for step in steps {
            for outcome in self.game.outcomes(&unpacked, &step).unwrap_or_default() {
                if self.pack(outcome.state.clone()) == to {
                    return Some((step, outcome));
                }
            }
        }
        None
    }
}

impl Successors {
    fn add(&mut self, offer: &Offer, state: &[u64], mask: &[u64], results: &[u64]) {
        for result in results.chunks_exact(state.len()) {
            if !offer.is_certain {
                self.uncertain.push(self.kinds.len());
            }
            self.kinds.push(offer.kind);
            self.words.extend(state.iter().zip(mask).zip(result).map(|((old, mask), new)| old & !mask | new & mask));
        }
    }
}
