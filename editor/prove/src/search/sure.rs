//! Finds the nodes from which the goal can surely be reached: wherever the players are, and whatever is left on the
//! countdowns.
//!
//! The graph takes in all that can happen, and so some steps that players may be too slow for. Three things make sure:
//! 1. a certain step to a sure node, if no countdown is running or it needs no walk;
//! 2. that waiting, however it goes, leads to a sure node;
//! 3. a way with time enough for each of its walks, which [`Appointments`] finds.

use rustc_hash::FxHashSet;

use super::{Appointments, Budget, Edge, FAR, Sources, StateGraph};
use crate::Limit;
use crate::game::Trust;
use crate::model::Model;
use crate::time::Source;

pub struct Sure<'g, 'a> {
    model: &'g Model<'a>,
    graph: &'g StateGraph,
    sources: &'g Sources,
    pub nodes: Vec<bool>,
}

impl<'g, 'a> Sure<'g, 'a> {
    /// By the first two, which are quick.
    pub fn new(
        model: &'g Model<'a>,
        graph: &'g StateGraph,
        sources: &'g Sources,
        is_target: impl Fn(u32) -> bool,
    ) -> Self {
        let mut sure = Self { model, graph, sources, nodes: vec![false; graph.len()] };
        sure.spread(graph.nodes().filter(|node| is_target(*node)).collect(), |_| false);
        sure
    }

    /// By the third too.
    pub fn keep_appointments(&mut self, budget: &Budget) -> Result<(), Limit> {
        let mut appointments = Appointments::new(self.model, self.graph, self.sources, false);
        let mut told = vec![false; self.nodes.len()];
        loop {
            let new = Vec::from_iter(self.graph.nodes().filter(|it| self.nodes[*it as usize] && !told[*it as usize]));
            if new.is_empty() {
                return Ok(());
            }
            told.clone_from(&self.nodes);
            let found = appointments.spread(&new, budget)?;
            self.spread(found, |edge| appointments.is_won_after(edge));
        }
    }

    /// `is_safe` tells of an edge to a node that is not sure whether it comes there at a time from which that can be won.
    fn spread(&mut self, mut open: Vec<u32>, is_safe: impl Fn(Edge) -> bool) {
        loop {
            open.iter().for_each(|node| self.nodes[*node as usize] = true);
            while let Some(node) = open.pop() {
                for edge in self.sources.edges_into(node) {
                    let label = self.model.label(edge.label);
                    let is_at_hand = label.timing.due.is_empty() || (!label.is_idle && label.timing.needs_no_walk());
                    if label.trust == Trust::Certain
                        && is_at_hand
                        && !std::mem::replace(&mut self.nodes[edge.from as usize], true)
                    {
                        open.push(edge.from);
                    }
                }
            }
            open = if self.model.game.is_timed() { self.won_by_waiting(&is_safe) } else { Vec::new() };
            if open.is_empty() {
                return;
            }
        }
    }

    fn won_by_waiting(&self, is_safe: &impl Fn(Edge) -> bool) -> Vec<u32> {
        let (mut can_wait, mut risks) = (vec![false; self.nodes.len()], Vec::new());
        for node in self.graph.nodes().filter(|node| !self.nodes[*node as usize]) {
            for edge in self.graph.edges(node).filter(|edge| self.model.label(edge.label).is_idle) {
                can_wait[node as usize] = true;
                risks.extend((!self.nodes[edge.to as usize] && !is_safe(edge)).then_some(edge));
            }
        }
        let known = FxHashSet::from_iter(risks.iter().copied());
        let is_a_risk = |edge: Edge| can_wait[edge.from as usize] && known.contains(&edge);
        // Time goes on, so waiting can go round for ever only by edges in which the first countdown ends again and again.
        let ends_the_first =
            |edge: &&Edge| !matches!(self.model.label(edge.label).timing.sources.first(), Some(Source::Kept(0, _)));
        let (mut circling, mut turns) = (can_wait.clone(), Vec::from_iter(risks.iter().filter(ends_the_first)));
        loop {
            let mut is_a_turn = vec![false; self.nodes.len()];
            turns.iter().for_each(|edge| is_a_turn[edge.from as usize] = true);
            let distances = self.sources.distances(|node| is_a_turn[node as usize], is_a_risk);
            circling.iter_mut().zip(distances).for_each(|(circles, distance)| *circles &= distance != FAR);
            let before = turns.len();
            turns.retain(|edge| circling[edge.to as usize]);
            if turns.len() == before {
                break;
            }
        }
        let is_stranded =
            |node: u32| !self.nodes[node as usize] && (!can_wait[node as usize] || circling[node as usize]);
        let distances = self.sources.distances(is_stranded, is_a_risk);
        self.graph.nodes().filter(|node| can_wait[*node as usize] && distances[*node as usize] == FAR).collect()
    }
}
