//! What a search has found: nodes, each a state with what its clocks can read, and the steps between them.

use std::collections::VecDeque;

use crate::Limit;
use crate::game::{Step, StepResult};
use crate::model::{Model, Node, Rows};
use crate::time::Times;

const NONE: u32 = u32::MAX;
/// The distance of a node from which no way leads to a target.
pub const FAR: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub label: u32,
}

/// Where time plays a part, one state can be in several nodes.
#[derive(Default)]
struct Timed {
    /// Each node's state, its times, and the node before it that has that state.
    nodes: Vec<(u32, Times, u32)>,
    /// Each state's last node.
    last: Vec<u32>,
    bytes: usize,
}

/// Nodes are numbered in the order in which they were found, which is by their distance from the first ones.
pub struct StateGraph {
    states: Rows,
    timed: Option<Timed>,
    no_times: Times,
    parents: Vec<u32>,
    /// For each node that has been visited, where its edges end.
    ends: Vec<u32>,
    /// Each with its label.
    edges: Vec<[u32; 2]>,
    /// The first nodes, each with the label of the start that leads there.
    pub starts: Vec<(u32, u32)>,
    /// Why it is not whole, unless the search stopped because it had its answer.
    pub limit: Option<Limit>,
    pub stopped_at: Option<u32>,
    /// Some steps were left out by partial-order reduction.
    pub is_reduced: bool,
}

impl StateGraph {
    pub(super) fn new(model: &Model, starts: &[Node]) -> Self {
        let mut graph = Self {
            states: Rows::new(model.packing.width),
            timed: model.game.is_timed().then(Timed::default),
            no_times: Times::default(),
            parents: Vec::new(),
            ends: Vec::new(),
            edges: Vec::new(),
            starts: Vec::new(),
            limit: None,
            stopped_at: None,
            is_reduced: false,
        };
        for Node { state, times, label } in starts {
            let node = graph.find(state, times).unwrap_or_else(|| graph.add(state, times.clone(), NONE));
            graph.starts.push((node, *label));
        }
        graph
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// So many nodes have their edges.
    pub fn visited(&self) -> usize {
        self.ends.len()
    }

    pub fn nodes(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub fn state(&self, node: u32) -> &[u64] {
        self.states.get(self.timed.as_ref().map_or(node, |timed| timed.nodes[node as usize].0))
    }

    pub fn times(&self, node: u32) -> &Times {
        self.timed.as_ref().map_or(&self.no_times, |timed| &timed.nodes[node as usize].1)
    }

    /// The nodes that have a state.
    pub fn nodes_of(&self, state: &[u64]) -> impl Iterator<Item = u32> + use<'_> {
        let last = self.states.find(state).map(|it| self.timed.as_ref().map_or(it, |timed| timed.last[it as usize]));
        std::iter::successors(last, |node| Some(self.timed.as_ref()?.nodes[*node as usize].2).filter(|it| *it != NONE))
    }

    /// Whatever can follow from some times can follow from any that include them.
    fn find(&self, state: &[u64], times: &Times) -> Option<u32> {
        self.nodes_of(state).find(|node| self.times(*node).includes(times))
    }

    fn add(&mut self, state: &[u64], times: Times, parent: u32) -> u32 {
        let node = self.len() as u32;
        self.parents.push(parent);
        let Some(timed) = &mut self.timed else { return self.states.add(state) };
        let state = self.states.find(state).unwrap_or_else(|| self.states.add(state));
        timed.last.resize(self.states.len(), NONE);
        timed.bytes += times.bytes() + 12;
        timed.nodes.push((state, times, std::mem::replace(&mut timed.last[state as usize], node)));
        node
    }

    /// From the node that is being visited.
    pub(super) fn add_edge(&mut self, state: &[u64], times: Times, label: u32, most: usize) -> Result<(), Limit> {
        let to = match self.find(state, &times) {
            Some(known) => known,
            None if self.len() >= most => return Err(Limit::States),
            None => self.add(state, times, self.visited() as u32),
        };
        self.edges.push([to, label]);
        if self.edges.len() > i32::MAX as usize { Err(Limit::Memory) } else { Ok(()) }
    }

    /// Ends the visit of a node.
    pub(super) fn close(&mut self) {
        self.ends.push(self.edges.len() as u32);
    }

    pub fn edges(&self, from: u32) -> impl Iterator<Item = Edge> + Clone {
        let first = from.checked_sub(1).and_then(|before| self.ends.get(before as usize)).map_or(0, |end| *end);
        let own = self.ends.get(from as usize).map_or(&[][..], |end| &self.edges[first as usize..*end as usize]);
        own.iter().map(move |&[to, label]| Edge { from, to, label })
    }

    /// The steps that an edge stands for, and how they have to turn out.
    pub fn steps_of(&self, model: &mut Model, edge: Edge) -> Vec<(Step, StepResult)> {
        model.steps_between(Some(self.state(edge.from)), self.state(edge.to), edge.label)
    }

    pub fn all_edges(&self) -> impl Iterator<Item = Edge> {
        (0..self.visited() as u32).flat_map(|node| self.edges(node))
    }

    /// The memory that its states take, less their edges.
    pub fn bytes(&self) -> usize {
        let timed = self.timed.as_ref().map_or(0, |timed| timed.bytes);
        self.states.bytes() + timed + (self.parents.len() + self.ends.len()) * size_of::<u32>()
    }

    /// Going backward takes as much again for the edges, and a table that grows is there twice for a moment.
    pub(super) fn bytes_at_most(&self) -> usize {
        self.bytes() + 2 * size_of_val(&self.edges[..]) + self.len() * 16
    }

    pub fn is_start(&self, node: u32) -> bool {
        self.parents[node as usize] == NONE
    }

    /// The fewest edges from a first node to that one.
    pub fn path(&self, to: u32) -> Vec<Edge> {
        let into = |node: u32| {
            self.edges(Some(self.parents[node as usize]).filter(|it| *it != NONE)?).find(|it| it.to == node)
        };
        let mut path = Vec::from_iter(std::iter::successors(into(to), |edge| into(edge.from)));
        path.reverse();
        path
    }

    pub fn sources(&self) -> Sources {
        // A counting sort, after which `firsts` holds where each node's edges begin.
        let mut firsts = vec![0u32; self.len() + 1];
        self.all_edges().for_each(|edge| firsts[edge.to as usize] += 1);
        for node in 1..firsts.len() {
            firsts[node] += firsts[node - 1];
        }
        let mut edges = vec![[0; 2]; firsts[self.len()] as usize];
        for Edge { from, to, label } in self.all_edges() {
            firsts[to as usize] -= 1;
            edges[firsts[to as usize] as usize] = [from, label];
        }
        Sources { firsts, edges }
    }
}

/// A graph's edges, by where they lead.
pub struct Sources {
    firsts: Vec<u32>,
    edges: Vec<[u32; 2]>,
}

impl Sources {
    pub fn edges_into(&self, to: u32) -> impl Iterator<Item = Edge> {
        let own = &self.edges[self.firsts[to as usize] as usize..self.firsts[to as usize + 1] as usize];
        own.iter().map(move |&[from, label]| Edge { from, to, label })
    }

    /// For each node, by how few of the edges that count it can come to a target, or else [`FAR`].
    pub fn distances(&self, is_target: impl Fn(u32) -> bool, counts: impl Fn(Edge) -> bool) -> Vec<u32> {
        let nodes = 0..self.firsts.len() as u32 - 1;
        let mut distances = Vec::from_iter(nodes.clone().map(|node| if is_target(node) { 0 } else { FAR }));
        let mut open = VecDeque::from_iter(nodes.filter(|node| distances[*node as usize] == 0));
        while let Some(node) = open.pop_front() {
            for edge in self.edges_into(node) {
                if distances[edge.from as usize] == FAR && counts(edge) {
                    distances[edge.from as usize] = distances[node as usize] + 1;
                    open.push_back(edge.from);
                }
            }
        }
        distances
    }
}
