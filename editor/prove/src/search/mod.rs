//! Explores a model forward from some states, and then backward from those that have reached the goal.

mod goal;
mod stubborn;

use std::time::Instant;

pub use self::goal::Goal;
pub use self::stubborn::Stubborn;
use crate::model::{Model, Rows, Successors};
use crate::{Limit, Progress, Settings};

const NO_PARENT: u32 = u32::MAX;

/// What a proof may spend, and whom it tells how far it has come.
pub struct Budget<'a> {
    pub settings: &'a Settings,
    pub started: Instant,
    pub watch: &'a dyn Fn(Progress) -> bool,
    /// What is being searched for, and how many states all searches have had.
    pub doing: String,
    pub states: usize,
}

impl<'a> Budget<'a> {
    pub fn new(settings: &'a Settings, watch: &'a dyn Fn(Progress) -> bool) -> Self {
        Self { settings, started: Instant::now(), watch, doing: String::new(), states: 0 }
    }
    pub fn check(&self) -> Result<(), Limit> {
        if self.settings.time_limit.is_some_and(|limit| self.started.elapsed() > limit) {
            return Err(Limit::Time);
        }
        if (self.watch)(Progress { doing: &self.doing, states: self.states }) { Ok(()) } else { Err(Limit::Cancelled) }
    }
}

/// What to do with a state.
#[derive(Clone, Copy, PartialEq)]
pub enum Visit {
    Expand,
    /// Nothing that follows from it is of interest.
    Leave,
    /// The search has its answer.
    Stop,
}

/// Which edges count as a way out.
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    /// A state from which none of these leads to the goal is a dead end.
    All,
    /// Only if these lead to the goal from every state is there none.
    Certain,
}

/// States are numbered in the order in which they were found, which is by their distance from the first ones.
pub struct StateGraph {
    pub states: Rows,
    parents: Vec<u32>,
    /// For each state that has been visited, where its edges end.
    ends: Vec<u32>,
    edges: Vec<u32>,
    /// The positions of the edges that a player cannot count on, ascending.
    uncertain: Vec<usize>,
    /// Why it is not whole, unless the search stopped because it had its answer.
    pub limit: Option<Limit>,
    pub stopped_at: Option<u32>,
    /// Some steps were left out by partial-order reduction.
    pub is_reduced: bool,
}

pub struct Search<'s, 'a> {
    pub model: &'s mut Model<'a>,
    pub stubborn: Option<Stubborn>,
    pub most_states: usize,
}

impl Search<'_, '_> {
    pub fn run(
        mut self,
        from: &[Vec<u64>],
        budget: &mut Budget,
        mut visit: impl FnMut(&Model, &[u64]) -> Visit,
    ) -> StateGraph {
        let mut graph = StateGraph {
            states: Rows::new(self.model.packing.width),
            parents: Vec::new(),
            ends: Vec::new(),
            edges: Vec::new(),
            uncertain: Vec::new(),
            limit: None,
            stopped_at: None,
            is_reduced: false,
        };
        for state in from {
            graph.number(state, NO_PARENT);
        }
        let (mut state, mut successors, before) = (Vec::new(), Successors::default(), budget.states);
        while graph.ends.len() < graph.states.len() && graph.limit.is_none() && graph.stopped_at.is_none() {
            let number = graph.ends.len() as u32;
            graph.states.get(number).clone_into(&mut state);
            budget.states = before + graph.states.len();
            match visit(self.model, &state) {
                Visit::Expand => graph.limit = self.expand(&mut graph, &state, &mut successors, budget).err(),
                Visit::Leave => graph.ends.push(graph.edges.len() as u32),
                Visit::Stop => graph.stopped_at = Some(number),
            }
        }
        graph
    }

    fn expand(
        &mut self,
        graph: &mut StateGraph,
        state: &[u64],
        successors: &mut Successors,
        budget: &Budget,
    ) -> Result<(), Limit> {
        budget.check()?;
        // Going backward takes as much again for the edges, and a table that grows is there twice for a moment.
        let bytes = graph.bytes() + graph.edges.len() * 8 + graph.states.len() * 16 + self.model.bytes();
        if bytes > budget.settings.max_memory || graph.edges.len() > i32::MAX as usize {
            return Err(Limit::Memory);
        }
        self.model.expand(state, successors)?;
        let chosen = self.stubborn.as_mut().and_then(|it| it.choose(self.model, state, &successors.kinds));
        let (number, first) = (graph.ends.len() as u32, graph.edges.len());
        for (kind, next) in successors.iter(state.len()) {
            if chosen.is_some_and(|chosen| !chosen[kind]) {
                graph.is_reduced = true;
            } else if graph.states.len() >= self.most_states && graph.states.find(next).is_none() {
                graph.edges.truncate(first);
                return Err(Limit::States);
            } else {
                let next = graph.number(next, number);
                graph.edges.push(next);
            }
        }
        // Where some are uncertain there are no stubborn sets, so each successor has become an edge.
        graph.uncertain.extend(successors.uncertain.iter().map(|position| first + position));
        graph.ends.push(graph.edges.len() as u32);
        Ok(())
    }
}

impl StateGraph {
    fn number(&mut self, state: &[u64], parent: u32) -> u32 {
        self.states.find(state).unwrap_or_else(|| {
            self.parents.push(parent);
            self.states.add(state)
        })
    }

    /// The memory that its states take, less their edges.
    pub fn bytes(&self) -> usize {
        self.states.bytes() + (self.parents.len() + self.ends.len()) * size_of::<u32>()
    }

    pub fn has_uncertain_edges(&self) -> bool {
        !self.uncertain.is_empty()
    }

    pub fn is_start(&self, number: u32) -> bool {
        self.parents[number as usize] == NO_PARENT
    }

    /// The states from a first one to that one, by the fewest edges.
    pub fn path(&self, to: u32) -> Vec<Vec<u64>> {
        let back = std::iter::successors(Some(to), |it| Some(self.parents[*it as usize]).filter(|it| *it != NO_PARENT));
        let mut path = Vec::from_iter(back.map(|number| self.states.get(number).to_vec()));
        path.reverse();
        path
    }

    /// The states from which no way leads to a target, the nearest to the start first. A state that was not visited
    /// counts as a target, so those that this gives are dead ends even where the search was cut short.
    pub fn dead_ends<F: Fn(&[u64]) -> bool>(&self, edges: Edges, is_target: F) -> impl Iterator<Item = u32> + use<F> {
        let count = self.states.len();
        let left_out = if edges == Edges::Certain { &self.uncertain[..] } else { &[] };
        // The edges by where they lead: a counting sort, after which `ends` holds where each state's sources begin.
        let (mut ends, mut sources) = (vec![0u32; count + 1], vec![0; self.edges.len()]);
        for &to in &self.edges {
            ends[to as usize] += 1;
        }
        for state in 1..=count {
            ends[state] += ends[state - 1];
        }
        let mut first = 0;
        for (from, &end) in self.ends.iter().enumerate() {
            for edge in first..end as usize {
                let to = self.edges[edge];
                ends[to as usize] -= 1;
                // An edge that is left out leads from where it leads to, which brings no state any further.
                sources[ends[to as usize] as usize] =
                    if left_out.binary_search(&edge).is_ok() { to } else { from as u32 };
            }
            first = end as usize;
        }
        let mut is_alive =
            Vec::from_iter((0..count).map(|it| it >= self.ends.len() || is_target(self.states.get(it as u32))));
        let mut open = Vec::from_iter((0..count as u32).filter(|it| is_alive[*it as usize]));
        while let Some(state) = open.pop().map(|it| it as usize) {
            for &before in &sources[ends[state] as usize..ends[state + 1] as usize] {
                if !is_alive[before as usize] {
                    is_alive[before as usize] = true;
                    open.push(before);
                }
            }
        }
        (0..count as u32).filter(move |it| !is_alive[*it as usize])
    }
}
