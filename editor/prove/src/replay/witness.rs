//! Finds the play on the stage that bears a verdict out.

use rustc_hash::FxHashSet;
use throughline_runtime::{Event, MatchChange};

use super::{Replay, attempts, schedule, words};
use crate::game::{Likeness, Trust};
use crate::model::Model;
use crate::search::{Appointments, Budget, Edge, FAR, Goal, Sources, StateGraph};
use crate::survey::Survey;

/// Rolls at the very start cannot be pinned, so seeds are tried until one gives them.
const MOST_SEEDS: u32 = 500;
/// From each node, so many edges are tried.
const MOST_EDGES: usize = 6;
/// How many steps more than twice the fewest a play may take.
const MOST_DETOURS: usize = 40;
/// For a match that is on the clock to come to its end.
const MOST_WAITS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Witness {
    /// Takes the shortest way with no eye on the clock, and goes on from wherever that has led instead.
    Casual,
    /// Works out first where to be, and when.
    Punctual,
}

/// A graph, and the nodes of it that a play is to come to.
struct Course<'g> {
    graph: &'g StateGraph,
    sources: &'g Sources,
    distances: Vec<u32>,
    /// The least that a step of it is trusted.
    trust: Trust,
}

impl Witness {
    pub const BOTH: [Self; 2] = [Self::Casual, Self::Punctual];

    pub fn of_a_win(model: &mut Model, survey: &Survey, budget: &Budget) -> Option<Replay> {
        let Survey { goal, graph, sources, .. } = *survey;
        let mut course =
            Course::new(model, graph, sources, Trust::Uncertain, |node| goal.is_met(model, graph.state(node)));
        // A story that the game has yet to begin is at its close already, which would show nothing.
        if *goal == Goal::Close && model.game.analysis.compiled.dialogue.opening.is_none() && graph.len() > 1 {
            let closes = |edge: Edge| !goal.is_met(model, graph.state(edge.from));
            let is_a_close = |node| {
                goal.is_met(model, graph.state(node)) && !graph.is_start(node) && sources.edges_into(node).any(closes)
            };
            course = Some(Course::new(model, graph, sources, Trust::Uncertain, is_a_close))
                .filter(|it| it.distances[0] != FAR)
                .unwrap_or(course);
        }
        Self::BOTH.into_iter().find_map(|witness| {
            let mut replay = witness.follow(model, &course, budget)?;
            if *goal == Goal::Result {
                wait_for_a_result(model, &mut replay)?;
            }
            replay.state(model).is_some_and(|state| goal.is_met(model, &state)).then_some(replay)
        })
    }

    /// Goes on with a play, from whose present state the graph was searched.
    pub fn of_the_rest(
        model: &mut Model,
        graph: &StateGraph,
        goal: &Goal,
        replay: Replay,
        budget: &Budget,
    ) -> Option<Replay> {
        let sources = graph.sources();
        let course =
            Course::new(model, graph, &sources, Trust::Uncertain, |node| goal.is_met(model, graph.state(node)));
        let start = graph.starts.iter().map(|it| it.0).find(|node| course.distances[*node as usize] != FAR)?;
        let replay = course.stroll(model, replay, start, budget)?;
        replay.state(model).is_some_and(|state| goal.is_met(model, &state)).then_some(replay)
    }

    pub fn of_a_node(
        self,
        model: &mut Model,
        graph: &StateGraph,
        sources: &Sources,
        node: u32,
        budget: &Budget,
    ) -> Option<Replay> {
        let course = Course::new(model, graph, sources, Trust::Never, |other| graph.state(other) == graph.state(node));
        self.follow(model, &course, budget)
    }

    /// A play up to a node, and on by one of its edges.
    pub fn of_a_step(
        model: &mut Model,
        graph: &StateGraph,
        node: u32,
        edge: Option<Edge>,
        budget: &Budget,
        is_wanted: impl Fn(&Replay) -> bool,
    ) -> Option<Replay> {
        let sources = graph.sources();
        let replay = Self::BOTH.into_iter().find_map(|it| it.of_a_node(model, graph, &sources, node, budget))?;
        let Some(edge) = edge else { return Some(replay) };
        tries(model, graph, &replay, edge).into_iter().map(|(_, tried)| tried).find(is_wanted)
    }

    fn follow(self, model: &mut Model, course: &Course, budget: &Budget) -> Option<Replay> {
        let graph = course.graph;
        if self == Self::Casual {
            let mut starts =
                Vec::from_iter(graph.starts.iter().filter(|(node, _)| course.distances[*node as usize] != FAR));
            starts.sort_by_key(|(node, _)| course.distances[*node as usize]);
            let (replay, node) = starts.into_iter().find_map(|&start| Some((open(model, graph, start)?, start.0)))?;
            return course.stroll(model, replay, node, budget);
        }
        let targets =
            Vec::from_iter(graph.nodes().filter(|node| course.distances[*node as usize] == 0 && model.game.is_timed()));
        let (start, legs) = Appointments::new(model, graph, course.sources, true).plan(&targets, budget)?;
        let replay = open(model, graph, start)?;
        let end = graph.state(legs.last().map_or(start.0, |leg| leg.edge.to));
        schedule::MARGINS.into_iter().find_map(|margin| {
            let played = schedule::play(model, graph, replay.clone(), start.1, &legs, margin)?;
            let is_there = played.likeness(model, end) != Likeness::Different;
            (is_there || course.nearest(model, &played).is_some_and(|it| course.distances[it as usize] == 0))
                .then_some(played)
        })
    }
}

impl<'g> Course<'g> {
    fn new(
        model: &Model,
        graph: &'g StateGraph,
        sources: &'g Sources,
        trust: Trust,
        is_target: impl Fn(u32) -> bool,
    ) -> Self {
        // What cannot be counted on is tried only where nothing else leads there.
        let by = |trust| Self {
            graph,
            sources,
            distances: sources.distances(&is_target, |it| model.label(it.label).trust <= trust),
            trust,
        };
        let leads_there =
            |course: &Self| graph.starts.iter().any(|(start, _)| course.distances[*start as usize] != FAR);
        Some(by(Trust::Certain)).filter(leads_there).unwrap_or_else(|| by(trust))
    }

    /// Of the nodes that have the stage's state, the one that is nearest to a target.
    fn nearest(&self, model: &mut Model, replay: &Replay) -> Option<u32> {
        let nodes = self.graph.nodes_of(&replay.state(model)?);
        nodes.filter(|node| self.distances[*node as usize] != FAR).min_by_key(|node| self.distances[*node as usize])
    }

    fn stroll(&self, model: &mut Model, mut replay: Replay, mut node: u32, budget: &Budget) -> Option<Replay> {
        let mut visited = FxHashSet::default();
        for _ in 0..2 * self.distances[node as usize] as usize + MOST_DETOURS {
            if self.distances[node as usize] == 0 {
                return Some(replay);
            }
            budget.check().ok()?;
            visited.insert(node);
            (replay, node) = self.step(model, &replay, node, &visited)?;
        }
        None
    }

    fn step(&self, model: &mut Model, replay: &Replay, node: u32, visited: &FxHashSet<u32>) -> Option<(Replay, u32)> {
        let distance = |node: u32| self.distances[node as usize];
        let is_open = |edge: &Edge| {
            distance(edge.to) != FAR && !visited.contains(&edge.to) && model.label(edge.label).trust <= self.trust
        };
        let mut edges = Vec::from_iter(self.graph.edges(node).filter(is_open));
        edges.sort_by_key(|edge| distance(edge.to));
        let mut astray: Option<(Replay, u32)> = None;
        for edge in edges.into_iter().take(MOST_EDGES) {
            if astray.as_ref().is_some_and(|(_, known)| distance(*known) < distance(edge.to)) {
                break;
            }
            for (likeness, tried) in tries(model, self.graph, replay, edge) {
                let reached = if likeness == Likeness::Same { None } else { self.nearest(model, &tried) };
                let reached = reached.or((likeness == Likeness::ObjectsLieElsewhere).then_some(edge.to));
                if likeness == Likeness::Same {
                    return Some((tried, edge.to));
                } else if let Some(reached) = reached.filter(|it| !visited.contains(it))
                    && astray.as_ref().is_none_or(|(_, known)| distance(reached) < distance(*known))
                {
                    astray = Some((tried, reached));
                }
            }
        }
        astray
    }
}

/// What comes of each attempt at an edge, up to the first that comes to its very state.
pub(super) fn tries(model: &mut Model, graph: &StateGraph, replay: &Replay, edge: Edge) -> Vec<(Likeness, Replay)> {
    let (mut tries, Ok(observed)) = (Vec::new(), model.game.observe(&replay.stage, &replay.log)) else {
        return Vec::new();
    };
    for (step, outcome) in graph.steps_of(model, edge).into_iter().take(2) {
        for commands in Vec::from_iter(attempts::all(&model.game, &replay.stage, &observed, &step, &outcome)) {
            let (mut tried, words) = (replay.clone(), words(&model.game, &step, &outcome));
            if tried.act(&model.game, Some(words), &commands, &outcome.answers).is_some() {
                tries.push((tried.likeness(model, graph.state(edge.to)), tried));
            }
            if tries.last().is_some_and(|(likeness, _)| *likeness == Likeness::Same) {
                return tries;
            }
        }
    }
    tries
}

fn open(model: &mut Model, graph: &StateGraph, (node, label): (u32, u32)) -> Option<Replay> {
    let (_, start) = model.steps_between(None, graph.state(node), label).into_iter().next()?;
    let seeds = if start.answers.is_empty() { 1 } else { MOST_SEEDS };
    (0..seeds).find_map(|seed| {
        Replay::open(&model.game, &start, seed)
            .filter(|it| it.likeness(model, graph.state(node)) != Likeness::Different)
    })
}

/// The search does not play out a match that is bound to end.
fn wait_for_a_result(model: &Model, replay: &mut Replay) -> Option<()> {
    for _ in 0..MOST_WAITS {
        if replay.log.iter().any(|it| matches!(it.event, Event::Match { change: MatchChange::Result { .. }, .. })) {
            return Some(());
        }
        let left = replay.stage.session().logic().next_deadline(model.game.analysis.compiled)?;
        replay.wait(&model.game, left)?;
    }
    None
}
