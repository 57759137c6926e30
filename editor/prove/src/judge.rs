//! Searches for the answer to each question, and draws a verdict from it.
use std::collections::BTreeMap;

use crate::analysis::{Slice, StateVar, StaticAnalysis};
use crate::assumptions::Assumptions;
use crate::game::{Game, SearchMode};
use crate::model::Model;
use crate::reachability::Reachability;
use crate::search::{Budget, Edges, Goal, Search, StateGraph, Stubborn, Visit};
use crate::stuck::{Confirmation, DeadEnd, is_bound_to_end};
use crate::{Content, Doubt, Limit, Part, Progress, Report, Stuck, Verdict, blame, questions};

/// Once a dead end is known, looking for the shortest way to one stops at so many states.
const MOST_FOR_SHORTEST: usize = 300_000;

#[derive(Clone)]
struct Answer {
    verdict: Verdict,
    states: usize,
}

pub struct Judge<'a> {
    analysis: &'a StaticAnalysis<'a>,
    budget: Budget<'a>,
    reachability: Reachability<'a>,
    assumptions: Assumptions<'a>,
    largest_search: (usize, usize),
}

impl<'a> Judge<'a> {
    pub fn new(analysis: &'a StaticAnalysis<'a>, watch: &'a dyn Fn(Progress) -> bool) -> Self {
        Self {
            analysis,
            budget: Budget::new(analysis.settings, watch),
            reachability: Reachability::new(analysis),
            assumptions: Assumptions::new(analysis),
            largest_search: (0, 0),
        }
    }

    pub fn report(mut self) -> Report {
        let program = self.analysis.compiled;
        let (mut whole, mut answers, mut states) = (None, BTreeMap::new(), 0);
        for (goal, slice) in questions::all(self.analysis) {
            let mut own = self.ask(&goal, slice);
            match goal {
                Goal::Ending => whole = own.pop(),
                Goal::Finish(machines) => {
                    states += own.iter().map(|answer| answer.states).max().unwrap_or(0);
                    answers.extend(machines.into_iter().zip(own));
                }
            }
        }
        let parts = Vec::from_iter(answers.into_iter().map(|(graph, Answer { verdict, states })| {
            let machine = program.machines.get(graph);
            let content =
                Content { kind: graph.parts().0, name: machine.id.clone(), site: machine.cause.site().clone() };
            Part { content, verdict, states }
        }));
        let Answer { verdict, states } = whole.unwrap_or_else(|| Answer { verdict: worst(&parts), states });
        let (unreachable, undecided) = self.reachability.finish(&mut self.budget);
        let (assumptions, largest_search) = (self.assumptions.into_sentences(), self.largest_search);
        Report { verdict, states, parts, assumptions, unreachable, undecided, largest_search }
    }

    /// One answer for each of the goal's quests and missions, or one for the ending.
    fn ask(&mut self, goal: &Goal, slice: Slice) -> Vec<Answer> {
        self.budget.doing = goal.subject(self.analysis.compiled);
        let answers = self.budget.check().and_then(|()| {
            let mut model = Model::new(Game::new(self.analysis, slice, SearchMode::Normal, &[])?);
            let answers = self.answer(&mut model, goal);
            self.reachability.note(&model);
            self.assumptions.note(&model);
            answers
        });
        answers.unwrap_or_else(|limit| vec![Answer { verdict: limit.into(), states: 0 }; goal.each().len()])
    }

    fn answer(&mut self, model: &mut Model<'a>, goal: &Goal) -> Result<Vec<Answer>, Limit> {
        let (starts, most) = (model.starts()?, self.analysis.settings.max_states);
        let first = self.explore(model, &starts, goal, Stubborn::new(model, goal), most);
        if !first.has_uncertain_edges()
            && first.dead_ends(Edges::All, |state| goal.is_met(model, state)).next().is_none()
        {
            return Ok(vec![unrefuted(model, &first); goal.each().len()]);
        }
        if !first.is_reduced {
            return Ok(goal.each().iter().map(|goal| self.conclude(model, &first, goal)).collect());
        }
        if let each @ [_, _, ..] = &goal.each()[..] {
            drop(first);
            return each.iter().map(|goal| Ok(self.answer(model, goal)?.remove(0))).collect();
        }
        // Only the plain search tells which way is the shortest, and that no dead end is at stake.
        let known =
            self.dead_end(model, &first, goal, Edges::All)?.map(|state| (first.path(state), first.states.len()));
        drop(first);
        let plain =
            self.explore(model, &starts, goal, None, if known.is_some() { most.min(MOST_FOR_SHORTEST) } else { most });
        if plain.limit.is_some()
            && let Some((path, states)) = known
        {
            drop(plain);
            return Ok(vec![self.confirm(model, DeadEnd { goal, path, is_shortest: false }, states)]);
        }
        Ok(vec![self.conclude(model, &plain, goal)])
    }

    fn explore(
        &mut self,
        model: &mut Model,
        starts: &[Vec<u64>],
        goal: &Goal,
        stubborn: Option<Stubborn>,
        most_states: usize,
    ) -> StateGraph {
        let is_final = goal.is_final(self.analysis);
        let visit = |model: &Model, state: &[u64]| {
            if is_final && goal.is_met(model, state) { Visit::Leave } else { Visit::Expand }
        };
        let graph = Search { model, stubborn, most_states }.run(starts, &mut self.budget, visit);
        self.largest_search = self.largest_search.max((graph.bytes() + model.packing.bytes, graph.states.len()));
        graph
    }

    /// The nearest state in which the goal is lost, and is missed.
    fn dead_end(&self, model: &Model, graph: &StateGraph, goal: &Goal, edges: Edges) -> Result<Option<u32>, Limit> {
        let may_be_excused = *goal != Goal::Ending && model.game.slice.has(StateVar::Ending);
        for number in graph.dead_ends(edges, |state| goal.is_met(model, state)) {
            let state = graph.states.get(number);
            let is_excused = || may_be_excused && is_bound_to_end(self.analysis, model.unpack(state).logic);
            if graph.is_start(number) || (goal.is_at_stake(model, state) && !is_excused()) {
                return Ok(Some(number));
            }
            self.budget.check()?;
        }
        Ok(None)
    }

    fn conclude(&mut self, model: &mut Model<'a>, graph: &StateGraph, goal: &Goal) -> Answer {
        match self.dead_end(model, graph, goal, Edges::All) {
            Ok(Some(state)) => {
                let is_shortest = graph.limit.is_none() || graph.is_start(state);
                self.confirm(model, DeadEnd { goal, path: graph.path(state), is_shortest }, graph.states.len())
            }
            Ok(None) => match self.require_certain_ways_out(model, graph, goal) {
                Ok(()) => unrefuted(model, graph),
                Err(limit) => Answer { verdict: limit.into(), states: graph.states.len() },
            },
            Err(limit) => Answer { verdict: limit.into(), states: graph.states.len() },
        }
    }

    fn require_certain_ways_out(&self, model: &Model, graph: &StateGraph, goal: &Goal) -> Result<(), Limit> {
        if graph.limit.is_some()
            || !graph.has_uncertain_edges()
            || self.dead_end(model, graph, goal, Edges::Certain)?.is_none()
        {
            return Ok(());
        }
        let carried = model.packing.locations.pieces.iter().find_map(|at| at.carrying.objects().next());
        Err(Limit::Carried(carried.map(|object| self.analysis.compiled.id(object).to_string()).unwrap_or_default()))
    }

    fn confirm(&mut self, model: &mut Model<'a>, dead_end: DeadEnd, states: usize) -> Answer {
        let goal = dead_end.goal;
        let verdict = match dead_end.confirm(model, &mut self.budget, states) {
            Ok(Confirmation::Stuck(stuck)) => Verdict::Stuck(stuck),
            // The slice could not see that the game ends there, so the question is put again with the endings in it.
            Ok(Confirmation::GameEnds) => {
                let slice = self.analysis.slice(goal.vars().into_iter().chain([StateVar::Ending]), &[]);
                return self.ask(goal, slice).remove(0);
            }
            Err(limit) => limit.into(),
        };
        Answer { verdict, states }
    }
}

/// The verdict on a graph with no dead end.
fn unrefuted(model: &Model, graph: &StateGraph) -> Answer {
    let doubt = |limit| Verdict::NotProven(Doubt { limit, suspects: blame::suspects(model, graph) });
    Answer { verdict: graph.limit.clone().map_or(Verdict::Proven, doubt), states: graph.states.len() }
}

fn worst(parts: &[Part]) -> Verdict {
    let severity = |verdict: &&Verdict| match verdict {
        Verdict::Stuck(_) => 0,
        Verdict::NotProven(_) => 1,
        Verdict::Proven => 2,
    };
    parts.iter().map(|part| &part.verdict).min_by_key(severity).cloned().unwrap_or_else(|| {
        Verdict::Stuck(Stuck::new(
            &[],
            0,
            None,
            "there is nothing to reach: the project has no ending, quest or mission".into(),
        ))
    })
}
