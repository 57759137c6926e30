//! Reads off a graph where a goal is lost, and whether that is a fault.

use throughline_runtime::internal::{Logic, Move};
use throughline_runtime::{Oracle, Question, Said, Time, Value};

use crate::Limit;
use crate::analysis::{StateVar, StaticAnalysis};
use crate::game::{Trust, default_answer};
use crate::model::Model;
use crate::search::{Budget, FAR, Goal, Sources, StateGraph, Sure};

/// So many nodes of each sort are tried on the stage.
const MOST_CANDIDATES: usize = 3;
const MOST_IDLE_STEPS: usize = 400;
/// A player who can no longer win is not stuck if a loss ends the game within this time.
pub const SOON: Time = Time::from_millis(60_000);
/// What a line is taken to have left, in waiting for an ending.
const REST_OF_A_LINE: Time = Time::from_millis(1_000);

pub struct Survey<'g> {
    pub goal: &'g Goal,
    pub graph: &'g StateGraph,
    pub sources: &'g Sources,
    /// For each node, by how few steps the goal may be reached. A node that was not visited counts as the goal, so
    /// those with none are dead ends even where the search was cut short.
    pub distances: Vec<u32>,
}

impl<'g> Survey<'g> {
    pub fn new(model: &Model, graph: &'g StateGraph, sources: &'g Sources, goal: &'g Goal) -> Self {
        let is_target = |node: u32| {
            goal.is_met(model, graph.state(node))
                || (node as usize >= graph.visited() && !goal.is_lost(model, graph.state(node)))
        };
        let distances = sources.distances(is_target, |edge| model.label(edge.label).trust != Trust::Never);
        Self { goal, graph, sources, distances }
    }

    /// What a search that was cut short has shown all the same.
    pub fn settled(&self, model: &Model) -> Vec<String> {
        let is_met = |node| self.goal.is_met(model, self.graph.state(node));
        let distances = self.sources.distances(is_met, |edge| model.label(edge.label).trust != Trust::Never);
        let (hopeful, subject) =
            (distances.iter().filter(|it| **it != FAR).count(), self.goal.subject(model.game.analysis.compiled));
        let known =
            format!("a way to {subject} is known from {hopeful} of the {} states that were searched", distances.len());
        Vec::from_iter((hopeful > 0).then_some(known))
    }

    /// The nearest nodes from which no way leads to the goal, and in which it is missed.
    pub fn dead_ends(&self, model: &Model, budget: &Budget) -> Result<Vec<u32>, Limit> {
        let is_dead = |node: &u32| self.distances[*node as usize] == FAR;
        // A quest may be only for one of the ways in which the game can begin.
        let is_never_open = self.graph.starts.iter().all(|(start, _)| is_dead(start));
        let is_missed = |node| {
            let is_a_bad_start = self.graph.is_start(node) && (is_never_open || !matches!(self.goal, Goal::Finish(_)));
            is_a_bad_start || self.is_missed(model, node, (*self.goal == Goal::Win).then_some(SOON))
        };
        let mut nearest = first(self.graph.nodes().filter(is_dead), is_missed, budget)?;
        // Those may be too soon for anyone to get to, and one with no countdown running is not.
        if nearest.iter().all(|node| self.graph.times(*node).len() > 0) {
            let at_rest = self.graph.nodes().filter(|node| is_dead(node) && self.graph.times(*node).len() == 0);
            nearest.extend(first(at_rest, is_missed, budget)?);
        }
        Ok(nearest)
    }

    /// The nearest nodes from which the goal may be reached but not surely, and in which it would be missed. Those with
    /// no countdown come first, since nothing else about them is in doubt.
    pub fn doubts(&self, model: &Model, budget: &Budget) -> Result<Vec<u32>, Limit> {
        let graph = self.graph;
        if !model.game.is_timed() && graph.all_edges().all(|edge| model.label(edge.label).trust != Trust::Uncertain) {
            return Ok(Vec::new());
        }
        let mut sure = Sure::new(model, graph, self.sources, |node| self.goal.is_met(model, graph.state(node)));
        let unsure = |sure: &Sure, is_timed: bool| {
            let is_one = |node: &u32| {
                !sure.nodes[*node as usize]
                    && self.distances[*node as usize] != FAR
                    && (graph.times(*node).len() > 0) == is_timed
            };
            first(graph.nodes().filter(is_one), |node| self.is_missed(model, node, None), budget)
        };
        if model.game.is_timed() && !(unsure(&sure, false)?.is_empty() && unsure(&sure, true)?.is_empty()) {
            sure.keep_appointments(budget)?;
        }
        Ok([unsure(&sure, false)?, unsure(&sure, true)?].concat())
    }

    /// Whether it is a fault if the goal cannot be reached from a node. It is none if the game is about to end.
    pub fn is_missed(&self, model: &Model, node: u32, within: Option<Time>) -> bool {
        let (state, times) = (self.graph.state(node), self.graph.times(node));
        let is_excused = || {
            let left = |clock| times.most(clock).unwrap_or(REST_OF_A_LINE);
            is_bound_to_end(model.game.analysis, model.game.wound_up(model.unpack(state), left).logic, within)
        };
        let may_be_excused = model.game.slice.has(StateVar::Ending) && !matches!(self.goal, Goal::Ending(_));
        let minds = *self.goal != Goal::Win || !model.game.analysis.compiled.declared.losses.is_empty();
        self.goal.is_at_stake(model, state) && !(may_be_excused && minds && is_excused())
    }
}

fn first(
    nodes: impl Iterator<Item = u32>,
    is_wanted: impl Fn(u32) -> bool,
    budget: &Budget,
) -> Result<Vec<u32>, Limit> {
    let mut found = Vec::new();
    for node in nodes {
        budget.check()?;
        found.extend(is_wanted(node).then_some(node));
        if found.len() == MOST_CANDIDATES {
            break;
        }
    }
    Ok(found)
}

/// Whether a declared ending has been reached, or comes of waiting and of talking on, whatever is chosen.
pub fn is_bound_to_end(analysis: &StaticAnalysis, logic: Logic, within: Option<Time>) -> bool {
    struct Plain<'a>(&'a StaticAnalysis<'a>);
    impl Oracle for Plain<'_> {
        fn answer(&mut self, question: Question<'_>) -> Option<Value> {
            default_answer(self.0, &question.into())
        }
    }
    let (program, latest) = (analysis.compiled, within.map(|time| logic.now() + time));
    let mut open = vec![logic];
    for _ in 0..MOST_IDLE_STEPS {
        let Some(logic) = open.pop() else { return true };
        if latest.is_some_and(|latest| logic.now() > latest) {
            return false;
        } else if logic.ending().is_some() {
            continue;
        }
        let reader = logic.conversations().find(|(_, said)| !matches!(said, Said::Choices(_)));
        let mut idle = Vec::from_iter(reader.map(|(owner, _)| Move::Respond(owner, None)));
        if idle.is_empty() {
            let moves = logic.moves(program);
            idle.extend(moves.iter().find(|it| matches!(it, Move::Reply(..) | Move::Wait)).cloned());
            if idle.is_empty() {
                idle.extend(moves.into_iter().filter(|it| matches!(it, Move::Respond(..))));
            }
        }
        if idle.is_empty() {
            return false;
        }
        for chosen in idle {
            let mut next = logic.clone();
            _ = next.play(program, chosen, &mut Plain(analysis));
            open.push(next);
        }
    }
    false
}
