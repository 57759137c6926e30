//! The search itself. It can stop after any state, and go on later.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use throughline_schemas::content::Action;

use super::estimate::{Estimator, keep_reachable};
use super::{Domain, Facts, Finding, Plan, bits_of, contains};
use crate::program::{Compiled, Ix, Need};

/// How many states there is room for at first. Most searches in a game need no more.
const ROOM: usize = 448;

#[derive(Clone, Debug)]
pub struct Search {
    pub(super) domain: Arc<Domain>,
    /// One after another, in the order of `nodes`.
    pub(super) states: Vec<u64>,
    nodes: Vec<Node>,
    known: HashTable<u32>,
    /// By the least that a plan through them can cost, and then by how much of that is still to pay. Neither is ever
    /// negative, so their bits are in the order of their values.
    open: BTreeMap<(u64, u64), Vec<u32>>,
    /// For each step, or 0 where it varies.
    costs: Vec<f64>,
    pub(super) usable: Vec<u32>,
    /// The usable steps in the order of their keys, after those with none, and where those of each key begin.
    by_key: (Vec<u32>, Vec<u32>),
    keys: Vec<u64>,
    /// The flags that could be set if none were ever cleared.
    pub(super) reachable: Vec<u64>,
    estimator: Estimator,
    /// The cost of the cheapest plan so far. No state through which every plan costs more is kept.
    bound: f64,
    pub expanded: u64,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    spent: f64,
    estimate: f64,
    parent: u32,
    step: u32,
}

#[inline(always)]
fn hash(state: &[u64]) -> u64 {
    state.iter().fold(0, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

fn all_hold(needs: &[Need], positions: &[usize], state: Option<&[u64]>, facts: &mut dyn Facts) -> bool {
    positions.iter().all(|position| facts.holds(&needs[*position].expr, state))
}

fn cost_of(program: &Compiled, action: Ix<Action>, state: Option<&[u64]>, facts: &mut dyn Facts) -> Option<f64> {
    let cost = facts.value(&program.agents.actions[action].cost, state)?.as_number()?;
    if cost < 0.0 {
        facts.refuse_cost(action);
    }
    (cost >= 0.0).then_some(cost + 0.0)
}

impl Search {
    pub fn new(
        program: &Compiled,
        domain: Arc<Domain>,
        is_barred: impl Fn(Ix<Action>) -> bool,
        facts: &mut dyn Facts,
    ) -> Self {
        let (start, mut costs, mut usable) = (domain.start(program, facts), vec![0.0; domain.steps.len()], Vec::new());
        for (index, step) in domain.steps.iter().enumerate().filter(|(_, step)| !is_barred(step.action)) {
            if all_hold(&program.agents.actions[step.action].needs, &step.needs.fixed, None, facts)
                && let Some(cost) =
                    if step.cost_varies { Some(0.0) } else { cost_of(program, step.action, None, facts) }
            {
                costs[index] = cost;
                usable.push(index as u32);
            }
        }
        let reachable = keep_reachable(&domain, &start, &mut usable);
        let (mut ordered, mut keys) = (usable.clone(), vec![0; domain.flag_words]);
        let rank = |step: &u32| domain.steps[*step as usize].key.map_or(0, |key| key + 1);
        ordered.sort_by_key(rank);
        let mut starts = vec![0; domain.flag_words * 64 + 2];
        for step in &ordered {
            starts[rank(step) + 1] += 1;
        }
        for at in 1..starts.len() {
            starts[at] += starts[at - 1];
        }
        ordered
            .iter()
            .filter_map(|step| domain.steps[*step as usize].key)
            .for_each(|key| super::set(&mut keys, key, true));

        let is_possible = contains(&reachable, &domain.wanted)
            && all_hold(&program.agents.goals[domain.goal].wants, &domain.wants.fixed, None, facts);
        let mut search = Self {
            estimator: Estimator::new(&domain, &usable, &costs),
            states: Vec::with_capacity(ROOM * domain.width),
            nodes: Vec::with_capacity(ROOM),
            known: HashTable::with_capacity(ROOM),
            open: BTreeMap::new(),
            by_key: (ordered, starts),
            bound: f64::INFINITY,
            expanded: 0,
            domain,
            costs,
            usable,
            keys,
            reachable,
        };
        if is_possible {
            search.reach::<0>(&start, Node { spent: 0.0, estimate: 0.0, parent: 0, step: 0 });
        }
        search
    }

    /// Looks at up to `budget` states, and takes those from it. `None` if that was not enough.
    pub fn run(&mut self, program: &Compiled, facts: &mut dyn Facts, budget: &mut u64) -> Option<Finding> {
        // The usual widths get code of their own, in which each loop over a state's words is unrolled.
        match (self.domain.width, self.domain.flag_words) {
            (1, 1) => self.run_with::<1>(program, facts, budget),
            (2, 2) => self.run_with::<2>(program, facts, budget),
            (3, 3) => self.run_with::<3>(program, facts, budget),
            _ => self.run_with::<0>(program, facts, budget),
        }
    }

    fn run_with<const WIDTH: usize>(
        &mut self,
        program: &Compiled,
        facts: &mut dyn Facts,
        budget: &mut u64,
    ) -> Option<Finding> {
        let domain = self.domain.clone();
        let (width, flag_words) = if WIDTH == 0 { (domain.width, domain.flag_words) } else { (WIDTH, WIDTH) };
        let mut both = vec![0; 2 * width];
        let (state, next) = both.split_at_mut(width);
        let next = &mut next[..width];
        while let Some(mut cheapest) = self.open.first_entry() {
            let ((total, _), Some(&index)) = (*cheapest.key(), cheapest.get().last()) else {
                cheapest.remove();
                continue;
            };
            let node = self.nodes[index as usize];
            // A cheaper way to it has been found since this was noted.
            let is_outdated = (node.spent + node.estimate).to_bits() != total;
            state.copy_from_slice(&self.states[index as usize * width..][..width]);
            if !is_outdated
                && contains(state, &domain.wanted[..width])
                && all_hold(&program.agents.goals[domain.goal].wants, &domain.wants.varying, Some(state), facts)
            {
                return Some(Finding::Found(self.plan_to(index)));
            }
            *budget = budget.checked_sub(u64::from(!is_outdated))?;
            cheapest.get_mut().pop();
            if is_outdated {
                continue;
            }
            self.expanded += 1;
            let mut try_key = |this: &mut Self, rank: usize| {
                for at in this.by_key.1[rank]..this.by_key.1[rank + 1] {
                    let step = this.by_key.0[at as usize];
                    if let Some(cost) = this.take::<WIDTH>(program, step as usize, state, next, facts) {
                        this.reach::<WIDTH>(
                            next,
                            Node { spent: node.spent + cost, estimate: 0.0, parent: index, step },
                        );
                    }
                }
            };
            try_key(self, 0);
            for (word, bits) in state.iter().enumerate().take(flag_words) {
                bits_of(word, bits & self.keys[word]).for_each(|key| try_key(self, key + 1));
            }
        }
        Some(Finding::None(self.lacks(program, facts)))
    }

    /// Fills in the state that follows a step, and returns its cost, if it can be done.
    #[inline(always)]
    fn take<const WIDTH: usize>(
        &self,
        program: &Compiled,
        index: usize,
        state: &[u64],
        next: &mut [u64],
        facts: &mut dyn Facts,
    ) -> Option<f64> {
        let width = if WIDTH == 0 { self.domain.width } else { WIDTH };
        let masks = &self.domain.masks[3 * index * width..][..3 * width];
        let is_futile = self.domain.is_plain & contains(&state[..width], &masks[2 * width..]);
        (contains(&state[..width], &masks[..width]) & !is_futile).then_some(())?;
        let step = &self.domain.steps[index];
        if !step.needs.varying.is_empty() {
            all_hold(&program.agents.actions[step.action].needs, &step.needs.varying, Some(state), facts)
                .then_some(())?;
        }
        if step.computes {
            next.copy_from_slice(state);
            for (slot, value) in
                program.agents.actions[step.action].claims.iter().filter(|(slot, _)| self.domain.changes(&[*slot]))
            {
                let value = facts.value(value, Some(next))?;
                self.domain.write(program, next, *slot, value)?;
            }
        } else {
            for word in 0..width {
                next[word] = state[word] & !masks[width + word] | masks[2 * width + word];
            }
        }
        if step.cost_varies { cost_of(program, step.action, Some(state), facts) } else { Some(self.costs[index]) }
    }

    #[inline(always)]
    fn reach<const WIDTH: usize>(&mut self, state: &[u64], mut node: Node) {
        let width = if WIDTH == 0 { self.domain.width } else { WIDTH };
        let (state, stored) = (&state[..width], |index: &u32| &self.states[*index as usize * width..][..width]);
        let is_same = |index: &u32| stored(index).iter().zip(state).all(|(a, b)| a == b);
        let index = match self.known.entry(hash(state), is_same, |index| hash(stored(index))) {
            Entry::Occupied(known) => {
                let before = &mut self.nodes[*known.get() as usize];
                if node.spent >= before.spent {
                    return;
                }
                node.estimate = before.estimate;
                *before = node;
                *known.get()
            }
            Entry::Vacant(place) => {
                node.estimate = self.estimator.estimate::<WIDTH>(&self.domain.wanted, state);
                if node.spent + node.estimate > self.bound {
                    return;
                }
                let index = *place.insert(self.nodes.len() as u32).get();
                self.states.extend_from_slice(state);
                self.nodes.push(node);
                index
            }
        };
        let total = node.spent + node.estimate;
        if self.domain.is_plain && contains(state, &self.domain.wanted[..width]) {
            self.bound = self.bound.min(total);
        }
        if total.is_finite() {
            self.open.entry((total.to_bits(), node.estimate.to_bits())).or_default().push(index);
        }
    }

    fn plan_to(&self, last: u32) -> Plan {
        let way = std::iter::successors(Some(last), |index| Some(self.nodes[*index as usize].parent))
            .take_while(|index| *index != 0);
        let mut actions =
            Vec::from_iter(way.map(|index| self.domain.steps[self.nodes[index as usize].step as usize].action));
        actions.reverse();
        Plan { actions, cost: self.nodes[last as usize].spent }
    }

    /// What some actions cost now, if they can be done in that order and then reach the goal.
    pub fn price(&self, program: &Compiled, actions: &[Ix<Action>], facts: &mut dyn Facts) -> Option<f64> {
        let domain = &self.domain;
        let (mut state, mut next, mut total) = (self.states.get(..domain.width)?.to_vec(), vec![0; domain.width], 0.0);
        for action in actions {
            let step = self.usable.iter().find(|step| domain.steps[**step as usize].action == *action)?;
            total += self.take::<0>(program, *step as usize, &state, &mut next, facts)?;
            std::mem::swap(&mut state, &mut next);
        }
        (contains(&state, &domain.wanted)
            && all_hold(&program.agents.goals[domain.goal].wants, &domain.wants.varying, Some(&state), facts))
        .then_some(total)
    }
}
