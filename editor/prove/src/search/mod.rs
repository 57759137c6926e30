//! Explores a model forward from some states, and then backward from those that have reached the goal.

mod appointments;
mod budget;
mod goal;
mod graph;
mod needs;
mod stubborn;
mod sure;

pub use self::appointments::{Appointments, Leg};
pub use self::budget::Budget;
pub use self::goal::Goal;
pub use self::graph::{Edge, FAR, Sources, StateGraph};
pub use self::stubborn::Stubborn;
pub use self::sure::Sure;
use crate::Limit;
use crate::model::{Model, Node, Successors};

/// The steps of so many states are worked out together, which is enough to keep every core busy.
const BATCH: usize = 512;

/// What to do with a state.
#[derive(Clone, Copy, PartialEq)]
pub enum Visit {
    Expand,
    /// Nothing that follows from it is of interest.
    Leave,
    /// The search has its answer.
    Stop,
}

pub struct Search<'s, 'a> {
    pub model: &'s mut Model<'a>,
    pub stubborn: Option<Stubborn>,
    pub most_states: usize,
}

impl Search<'_, '_> {
    /// `visit` may be asked about a state before its turn, too.
    pub fn run(
        mut self,
        from: &[Node],
        budget: &mut Budget,
        mut visit: impl FnMut(&Model, &[u64]) -> Visit,
    ) -> StateGraph {
        let mut graph = StateGraph::new(self.model, from);
        let (mut state, mut successors, before) = (Vec::new(), Successors::default(), budget.states);
        while graph.visited() < graph.len() && graph.limit.is_none() && graph.stopped_at.is_none() {
            let node = graph.visited() as u32;
            graph.state(node).clone_into(&mut state);
            budget.states = before + graph.len();
            match visit(self.model, &state) {
                Visit::Expand => {
                    graph.limit = self.expand(&mut graph, &state, &mut successors, budget, &mut visit).err();
                }
                Visit::Leave => graph.close(),
                Visit::Stop => graph.stopped_at = Some(node),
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
        visit: &mut impl FnMut(&Model, &[u64]) -> Visit,
    ) -> Result<(), Limit> {
        budget.check()?;
        if graph.bytes_at_most() + self.model.bytes() > budget.settings.max_memory {
            return Err(Limit::Memory);
        }
        let times = graph.times(graph.visited() as u32).clone();
        let ahead = |model: &Model| {
            let next = graph.nodes().skip(graph.visited() + 1).take(BATCH).map(|it| (graph.state(it), graph.times(it)));
            next.filter(|(state, _)| visit(model, state) == Visit::Expand).collect()
        };
        self.model.expand((state, &times), ahead, successors)?;
        let chosen = self.stubborn.as_mut().and_then(|it| it.choose(self.model, state, &successors.kinds));
        for (kind, label, next) in successors.iter(state.len()) {
            if chosen.is_some_and(|chosen| !chosen[kind]) {
                graph.is_reduced = true;
            } else if let Some(times) = self.model.times_after(&times, label) {
                graph.add_edge(next, times, label, self.most_states)?;
            }
        }
        graph.close();
        Ok(())
    }
}

/// Searches from some states until it comes to the goal.
pub fn seek(
    model: &mut Model,
    from: &[Node],
    goal: &Goal,
    reduced: bool,
    most_states: usize,
    budget: &mut Budget,
) -> StateGraph {
    let stubborn = if reduced { Stubborn::new(model, goal) } else { None };
    let visit = |model: &Model, state: &[u64]| match goal.is_met(model, state) {
        true => Visit::Stop,
        false if goal.is_lost(model, state) => Visit::Leave,
        false => Visit::Expand,
    };
    Search { model, stubborn, most_states }.run(from, budget, visit)
}
