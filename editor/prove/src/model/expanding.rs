//! Finds the states that follow from one.
//!
//! What is remembered is only looked up. What is not is worked out for many states at once, on every core, and is then
//! numbered in their order. So nothing that a search finds depends on how many cores there are.

use std::mem;
use std::sync::Arc;

use rayon::prelude::*;

use super::packing::Packed;
use super::{Model, Node};
use crate::Limit;
use crate::analysis::StepKind;
use crate::game::{GameState, Help, Label, Step, StepResult};
use crate::milestone::Milestone;
use crate::time::Times;

/// The steps that are open in a state, each with the position of its kind.
#[derive(Default)]
pub(super) struct Offers {
    pub steps: Vec<(usize, Step)>,
    /// How many countdowns are running, if time can pass.
    countdowns: usize,
}

/// The ways in which a step can turn out.
#[derive(Default)]
pub(super) struct Outcomes<T = Box<[u64]>> {
    /// As they are remembered, each is a state, and after it the number of a label.
    results: T,
    /// These two count only once a search takes the step.
    seen: Vec<Milestone>,
    untried: Option<String>,
}

/// A step to work out.
struct Task {
    kind: usize,
    step: Step,
    /// It tells the step from others that are open in the state.
    tag: u64,
    /// No guard can open that it could wake.
    is_shut: bool,
    entry: usize,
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

    fn clear(&mut self) {
        self.kinds.clear();
        self.labels.clear();
        self.words.clear();
    }

    fn add(&mut self, kind: usize, state: &[u64], mask: &[u64], results: &[u64]) {
        for result in results.chunks_exact(state.len() + 1) {
            self.kinds.push(kind);
            self.labels.push(result[state.len()] as u32);
            self.words.extend(state.iter().zip(mask).zip(result).map(|((old, mask), new)| old & !mask | new & mask));
        }
    }
}

/// Which waits there are depends on the clocks, so those cannot go by their positions.
fn tag(position: usize, step: &Step) -> u64 {
    match *step {
        Step::Due(due) => 1 << 62 | due,
        Step::Older(clock) => 1 << 61 | clock as u64,
        _ => position as u64,
    }
}

impl Model<'_> {
    /// There are several where chance or the game's settings have a say in how the game begins.
    pub fn starts(&mut self) -> Result<Vec<Node>, Limit> {
        let Outcomes { results, seen, untried } = self.take(&self.game.empty_state(), 0, &Step::Start, 0)?;
        self.seen.extend(seen);
        self.untried = self.untried.take().or(untried);
        let results = self.number(results);
        let start = |(state, label)| Some(Node { state, times: self.times_after(&Times::default(), label)?, label });
        Ok(results.into_iter().filter_map(start).collect())
    }

    /// Leaves out the steps that change nothing. Some of the others may not be allowed by the clocks. If anything has to
    /// be worked out, so is what the states need that `ahead` says are next.
    pub fn expand<'s>(
        &mut self,
        (state, times): (&'s [u64], &'s Times),
        mut ahead: impl FnMut(&Self) -> Vec<(&'s [u64], &'s Times)>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        while !self.recall(state, times, successors)? {
            let batch = [vec![(state, times)], ahead(self)].concat();
            self.work_out_offers(&batch);
            self.work_out_steps(&batch);
        }
        Ok(())
    }

    /// Returns whether all was remembered.
    fn recall(&mut self, state: &[u64], times: &Times, successors: &mut Successors) -> Result<bool, Limit> {
        successors.clear();
        let Some(offers) = self.offers.get(0, state, &self.offer_mask).cloned() else { return Ok(false) };
        self.conditions.judge(&self.game, &self.packing, state);
        let waits = self.waits(state, times, offers.countdowns);
        for (position, (kind, step)) in offers.steps.iter().chain(&waits).enumerate() {
            let is_shut = self.dependences[*kind].is_shut(&self.conditions);
            let mask = self.dependences[*kind].mask(is_shut);
            let outcomes = match self.results.get(tag(position, step) * 2 + u64::from(is_shut), state, mask) {
                None => return Ok(false),
                Some(Err(limit)) => return Err(limit.clone()),
                Some(Ok(outcomes)) => outcomes,
            };
            successors.add(*kind, state, mask, &outcomes.results);
            if !outcomes.seen.is_empty() || outcomes.untried.is_some() {
                self.seen.extend(mem::take(&mut outcomes.seen));
                self.untried = self.untried.take().or(outcomes.untried.take());
            }
        }
        Ok(true)
    }

    pub(super) fn offers_in(&self, unpacked: &GameState) -> Offers {
        let steps = self.game.steps(unpacked).into_iter().map(|(kind, step)| (self.position_of(kind), step)).collect();
        let can_wait = self.game.kinds.contains_key(&StepKind::Wait) && self.game.can_wait(&unpacked.logic);
        Offers { steps, countdowns: if can_wait { self.game.count_clocks(unpacked) } else { 0 } }
    }

    fn work_out_offers(&mut self, batch: &[(&[u64], &Times)]) {
        self.offers.make_room();
        let mut unknown = Vec::new();
        for (state, _) in batch {
            if self.offers.get(0, state, &self.offer_mask).is_none() {
                unknown.push((self.offers.put(Arc::default()), *state));
            }
        }
        let found: Vec<_> = unknown.par_iter().map(|(_, state)| self.offers_in(&self.unpack(state))).collect();
        for ((entry, _), offers) in unknown.into_iter().zip(found) {
            self.offers.replace(entry, Arc::new(offers));
        }
    }

    fn work_out_steps(&mut self, batch: &[(&[u64], &Times)]) {
        self.results.make_room();
        let mut unknown = Vec::from_iter(batch.iter().map(|(state, times)| (*state, self.tasks(state, times))));
        unknown.retain(|(_, tasks)| !tasks.is_empty());
        let work_out = |(state, tasks): &(&[u64], Vec<Task>)| {
            let unpacked = self.unpack(state);
            Vec::from_iter(tasks.iter().map(|task| self.take(&unpacked, task.kind, &task.step, task.tag)))
        };
        let found: Vec<_> = unknown.par_iter().map(work_out).collect();
        for ((state, tasks), found) in unknown.into_iter().zip(found) {
            for (task, outcomes) in tasks.into_iter().zip(found) {
                let outcomes = outcomes.map(|Outcomes { results, seen, untried }| {
                    let results = self.number(results);
                    Outcomes { results: self.changes(state, &task, results), seen, untried }
                });
                self.results.replace(task.entry, outcomes);
            }
        }
    }

    /// The steps of a state that are neither remembered nor some other state's task.
    fn tasks(&mut self, state: &[u64], times: &Times) -> Vec<Task> {
        let offers = self.offers.get(0, state, &self.offer_mask).cloned().unwrap_or_default();
        self.conditions.judge(&self.game, &self.packing, state);
        let (waits, mut tasks) = (self.waits(state, times, offers.countdowns), Vec::new());
        for (position, (kind, step)) in offers.steps.iter().chain(&waits).enumerate() {
            let (tag, is_shut) = (tag(position, step), self.dependences[*kind].is_shut(&self.conditions));
            if self.results.get(tag * 2 + u64::from(is_shut), state, self.dependences[*kind].mask(is_shut)).is_none() {
                let entry = self.results.put(Ok(Outcomes::default()));
                tasks.push(Task { kind: *kind, step: step.clone(), tag, is_shut, entry });
            }
        }
        tasks
    }

    fn take(
        &self,
        from: &GameState,
        kind: usize,
        step: &Step,
        tag: u64,
    ) -> Result<Outcomes<Vec<(Packed, Label)>>, Limit> {
        let mut outcomes = Outcomes::<Vec<_>>::default();
        for StepResult { state, mut label, outputs, untried, .. } in self.game.outcomes(from, kind, step)? {
            let milestones = outputs.iter().filter_map(|output| Milestone::of(&output.event));
            outcomes.seen.extend(milestones.filter(|it| !self.seen.contains(it)));
            outcomes.untried = outcomes.untried.or(untried);
            label.step = if label.helps.iter().any(Help::decides_an_outcome) { tag as usize + 1 } else { 0 };
            outcomes.results.push((self.packing.take_apart(&self.game, state), label));
        }
        Ok(outcomes)
    }

    /// Those that come to the same are made one.
    fn number(&mut self, packed: Vec<(Packed, Label)>) -> Vec<(Vec<u64>, u32)> {
        let mut results = Vec::<(Vec<u64>, Label)>::new();
        for (state, label) in packed {
            let state = self.packing.number(state);
            if !results.iter_mut().any(|(known, its)| *known == state && its.absorb(&label)) {
                results.push((state, label));
            }
        }
        let mut number = |label: Label| match self.labels.find(&label) {
            Some(number) => number,
            None => self.labels.number(label.clone(), label, 256, &mut self.packing.bytes),
        };
        results.into_iter().map(|(state, label)| (state, number(label) as u32)).collect()
    }

    /// The results that are worth remembering.
    fn changes(&self, state: &[u64], task: &Task, mut results: Vec<(Vec<u64>, u32)>) -> Box<[u64]> {
        let mask = self.dependences[task.kind].mask(task.is_shut);
        let changes = |(result, label): &(Vec<u64>, u32)| {
            self.packing.differ(state, result, mask) || self.label(*label).is_of_note()
        };
        // It takes luck not to stay where one is, so that outcome is kept beside the others.
        let is_a_gamble = results.iter().any(changes) && results.iter().any(|(_, label)| self.label(*label).step != 0);
        results.retain(|result| is_a_gamble || changes(result));
        results.into_iter().flat_map(|(state, label)| state.into_iter().chain([label.into()])).collect()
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
}
