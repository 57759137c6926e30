//! Searches for the answer to each question, and draws a verdict from it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::analysis::{Slice, StateVar, StaticAnalysis};
use crate::assumptions::Assumptions;
use crate::attempts::Attempt;
use crate::faults::Faults;
use crate::game::{Game, SearchMode};
use crate::guide::{Effort, Guide};
use crate::model::{Model, Node};
use crate::reachability::Reachability;
use crate::replay::Witness;
use crate::search::{Budget, FAR, Goal, Search, StateGraph, Stubborn, Visit};
use crate::stuck::{Confirmation, DeadEnd};
use crate::survey::Survey;
use crate::{
    Content, Doubt, Ending, Limit, Part, Progress, Proven, Report, Stuck, Verdict, blame, content, endings, leaning,
    questions,
};

/// Once a dead end is known, looking for the shortest way to one stops at so many states.
const MOST_FOR_SHORTEST: usize = 100_000;

#[derive(Clone)]
struct Answer {
    verdict: Verdict,
    states: usize,
    /// A quest may be lost only as the game is about to end, which the slice could not see.
    needs_endings: bool,
}

pub struct Judge<'a> {
    analysis: &'a StaticAnalysis<'a>,
    budget: Budget<'a>,
    reachability: Reachability<'a>,
    assumptions: Assumptions<'a>,
    faults: Faults,
    /// Only once some question has turned out to be large.
    guide: OnceCell<Option<Guide<'a>>>,
    /// That of the last search, with what it remembers. The next is often of the same slice.
    model: Option<Model<'a>>,
    endings: Option<Vec<Ending>>,
    largest_search: (usize, usize),
}

impl Answer {
    fn new(verdict: impl Into<Verdict>, states: usize) -> Self {
        Self { verdict: verdict.into(), states, needs_endings: false }
    }

    /// Whether it may be the roughness of the search that left it open.
    fn may_be_refined(&self) -> bool {
        let Verdict::NotProven(doubt) = &self.verdict else { return false };
        matches!(
            doubt.limit,
            Limit::Replay { .. }
                | Limit::Timing { .. }
                | Limit::Rescue { .. }
                | Limit::NoWin
                | Limit::Carried(_)
                | Limit::Mover(_)
        )
    }
}

impl<'a> Judge<'a> {
    pub fn new(analysis: &'a StaticAnalysis<'a>, watch: &'a dyn Fn(Progress) -> bool) -> Self {
        Self {
            analysis,
            budget: Budget::new(analysis.settings, watch),
            reachability: Reachability::of(analysis, content::all(analysis)),
            assumptions: Assumptions::new(analysis),
            faults: Faults::default(),
            guide: OnceCell::new(),
            model: None,
            endings: None,
            largest_search: (0, 0),
        }
    }

    pub fn report(mut self) -> Report {
        let program = self.analysis.compiled;
        let (mut own, mut answers, mut states, mut is_won_by_endings) = (Vec::new(), BTreeMap::new(), 0, false);
        for (goal, slice) in questions::all(self.analysis) {
            let found = self.ask(&goal, slice);
            is_won_by_endings |= goal == Goal::Win;
            if goal == Goal::Win || !is_won_by_endings {
                states += found.iter().map(|answer| answer.states).max().unwrap_or(0);
            }
            match goal {
                Goal::Finish(machines) => answers.extend(machines.into_iter().zip(found)),
                _ => own.extend(found.into_iter().map(|answer| answer.verdict)),
            }
        }
        if !is_won_by_endings && !program.declared.losses.is_empty() {
            // Only for what it has to say of each loss.
            self.ask(&Goal::Win, self.analysis.slice(Goal::Win.vars(), &[]));
        }
        self.model = None;
        let parts = Vec::from_iter(answers.into_iter().map(|(graph, Answer { verdict, states, .. })| {
            let machine = program.machines.get(graph);
            let content =
                Content { kind: graph.parts().0, name: machine.id.clone(), site: machine.cause.site().clone() };
            Part { content, verdict, states }
        }));
        own.extend(parts.iter().filter(|_| !is_won_by_endings).map(|part| part.verdict.clone()));
        let mut verdict = worst(own);
        if verdict.proven().is_some() {
            verdict = self.faults.finish(self.analysis, &mut self.budget).map_or(verdict, Verdict::NotProven);
        }
        if let Verdict::NotProven(doubt) = &mut verdict {
            let proven = parts.iter().filter(|part| part.verdict.proven().is_some()).count();
            let settled = format!("{proven} of {} quests and missions can always be finished", parts.len());
            doubt.settled.extend((proven > 0).then_some(settled));
        }
        let (unreachable, undecided) =
            self.reachability.finish(self.guide.get().and_then(Option::as_ref), &mut self.budget);
        let endings = endings::complete(program, self.endings, &unreachable);
        let (assumptions, largest_search) = (self.assumptions.into_sentences(), self.largest_search);
        Report { verdict, states, parts, endings, assumptions, unreachable, undecided, largest_search }
    }

    /// One answer for each of the goal's quests and missions, or one for any other goal.
    fn ask(&mut self, goal: &Goal, slice: Slice) -> Vec<Answer> {
        let each = goal.each();
        let mut answers = vec![Answer::new(Limit::States, 0); each.len()];
        let mut searched = 0;
        for attempt in Attempt::in_turn(self.analysis.settings, &slice) {
            let is_open = |answer: &Answer| match (attempt, &answer.verdict) {
                (Attempt::Search(states), Verdict::NotProven(doubt)) => {
                    states > searched && doubt.limit == Limit::States
                }
                (_, verdict) => matches!(verdict, Verdict::NotProven(_)),
            };
            let open = Vec::from_iter((0..each.len()).filter(|it| is_open(&answers[*it])));
            let Some(goal) = Goal::together(open.iter().map(|it| each[*it].clone()).collect()) else { continue };
            let found = match attempt {
                Attempt::Search(states) => {
                    searched = states;
                    self.search(&goal, &slice, states).into_iter().map(Some).collect()
                }
                Attempt::Argue(effort) => self.argue(&goal, &slice, effort),
            };
            for (position, answer) in open.into_iter().zip(found) {
                if let Some(answer) = answer {
                    answers[position] = answer;
                }
            }
        }
        for (answer, goal) in answers.iter_mut().zip(&each) {
            if let Verdict::Stuck(Stuck { fatal_step: None, cause: cause @ None, .. }) = &mut answer.verdict
                && let Some(guide) = self.guide.get_or_init(|| Guide::new(self.analysis).ok())
                && guide.is_exhaustive()
            {
                *cause = guide.cause_at_the_start(goal);
            }
        }
        for answer in &mut answers {
            if let (Verdict::NotProven(doubt), Some(Some(guide))) = (&mut answer.verdict, self.guide.get())
                && matches!(doubt.limit, Limit::States | Limit::Time | Limit::Memory)
            {
                doubt.suspects.splice(..0, guide.hindrance(goal));
            }
        }
        answers
    }

    fn argue(&mut self, goal: &Goal, slice: &Slice, effort: Effort) -> Vec<Option<Answer>> {
        self.budget.doing = goal.subject(self.analysis.compiled);
        let guide =
            self.budget.check().ok().and_then(|()| self.guide.get_or_init(|| Guide::new(self.analysis).ok()).as_ref());
        let Some(guide) = guide else { return Vec::new() };
        let verdicts = guide.verdicts(goal, effort, &mut self.faults, &self.budget);
        if verdicts.iter().any(Option::is_some) {
            self.assumptions.note(&guide.game, slice);
        }
        if let (Goal::Win, [verdict]) = (goal, &verdicts[..])
            && (verdict.is_some() || (effort != Effort::Prove && self.endings.is_none()))
        {
            self.endings = Some(guide.endings(verdict.as_ref(), &self.budget));
        }
        verdicts.into_iter().map(|verdict| Some(Answer::new(verdict?, 0))).collect()
    }

    fn search(&mut self, goal: &Goal, slice: &Slice, most: usize) -> Vec<Answer> {
        let mut answers = self.search_in(goal, slice, SearchMode::Rough, most);
        for (goal, answer) in goal.each().iter().zip(&mut answers) {
            if answer.needs_endings {
                let slice = self.analysis.slice(goal.vars().into_iter().chain([StateVar::Ending]), &[]);
                *answer = self.search(goal, &slice, most).remove(0);
            } else if answer.may_be_refined() && (slice.has(StateVar::Time) || slice.has(StateVar::Hands)) {
                let refined = self.search_in(goal, slice, SearchMode::Fine, most).remove(0);
                let is_only_a_try = most < self.analysis.settings.max_states;
                if !matches!(refined.verdict, Verdict::NotProven(_)) || refined.may_be_refined() || is_only_a_try {
                    *answer = refined;
                }
            }
        }
        answers
    }

    fn search_in(&mut self, goal: &Goal, slice: &Slice, mode: SearchMode, most: usize) -> Vec<Answer> {
        self.budget.doing = goal.subject(self.analysis.compiled);
        let answers = self.budget.check().and_then(|()| {
            let mut model = match self.model.take().filter(|it| (&it.game.slice, it.game.mode) == (slice, mode)) {
                Some(model) => model,
                None => Model::new(Game::new(self.analysis, slice.clone(), mode, &[])?),
            };
            let answers = model.starts().map(|starts| self.answer(&mut model, &starts, goal, most));
            self.budget.is_confirming = false;
            self.reachability.note(&model);
            self.assumptions.note(&model.game, slice);
            self.model = Some(model);
            answers
        });
        answers.unwrap_or_else(|limit| vec![Answer::new(limit, 0); goal.each().len()])
    }

    fn answer(&mut self, model: &mut Model<'a>, starts: &[Node], goal: &Goal, most: usize) -> Vec<Answer> {
        let mut graph = self.explore(model, starts, goal, Stubborn::new(model, goal), most);
        if graph.limit == Some(Limit::States) && most < self.analysis.settings.max_states {
            return vec![Answer::new(Limit::States, graph.len()); goal.each().len()];
        }
        if let each @ [_, _, ..] = &goal.each()[..] {
            if let Some(answer) = self.answer_all_at_once(model, &graph, goal) {
                return vec![answer; each.len()];
            } else if !graph.is_reduced {
                return each.iter().map(|goal| self.conclude(model, &graph, goal)).collect();
            }
            // A dead end that the stage bears out is one, whichever search came upon it.
            let is_large = graph.len() > MOST_FOR_SHORTEST;
            let stuck =
                |goal| is_large.then(|| self.conclude(model, &graph, goal)).filter(|it| it.verdict.stuck().is_some());
            let known = Vec::from_iter(each.iter().map(stuck));
            drop(graph);
            let answers = each.iter().zip(known);
            return answers
                .map(|(goal, known)| known.unwrap_or_else(|| self.answer(model, starts, goal, most).remove(0)))
                .collect();
        }
        // Only the plain search tells which way is the shortest, and that no dead end is at stake.
        if graph.is_reduced
            && let Some(is_missed) = self.has_a_dead_end(model, &graph, goal)
            && (!is_missed || graph.len() < MOST_FOR_SHORTEST)
        {
            let most = if is_missed { self.analysis.settings.max_states.min(MOST_FOR_SHORTEST) } else { most };
            let plain = self.explore(model, starts, goal, None, most);
            if plain.limit.is_none() || !is_missed {
                graph = plain;
            }
        }
        let answer = self.conclude(model, &graph, goal);
        if *goal == Goal::Win && (self.endings.is_none() || !matches!(answer.verdict, Verdict::NotProven(_))) {
            self.endings = Some(endings::all(model, &graph, &answer.verdict, &mut self.budget));
        }
        vec![answer]
    }

    fn explore(
        &mut self,
        model: &mut Model,
        starts: &[Node],
        goal: &Goal,
        stubborn: Option<Stubborn>,
        most_states: usize,
    ) -> StateGraph {
        let is_final = goal.is_final(self.analysis);
        let visit = |model: &Model, state: &[u64]| {
            if (is_final && goal.is_met(model, state)) || goal.is_lost(model, state) {
                Visit::Leave
            } else {
                Visit::Expand
            }
        };
        self.budget.is_confirming = false;
        let graph = Search { model, stubborn, most_states }.run(starts, &mut self.budget, visit);
        self.budget.is_confirming = true;
        self.largest_search = self.largest_search.max((graph.bytes() + model.packing.bytes, graph.len()));
        self.faults.note(model, &graph, &self.budget);
        graph
    }

    /// Whether one of the graph's dead ends is a fault, if it has any.
    fn has_a_dead_end(&self, model: &Model, graph: &StateGraph, goal: &Goal) -> Option<bool> {
        let sources = graph.sources();
        let survey = Survey::new(model, graph, &sources, goal);
        survey.distances.contains(&FAR).then(|| survey.dead_ends(model, &self.budget).is_ok_and(|it| !it.is_empty()))
    }

    /// If several quests and missions can always be finished together, then so can each.
    fn answer_all_at_once(&mut self, model: &mut Model<'a>, graph: &StateGraph, goal: &Goal) -> Option<Answer> {
        let sources = graph.sources();
        if Survey::new(model, graph, &sources, goal).distances.contains(&FAR) {
            return None;
        } else if graph.limit.is_some() {
            return Some(self.conclude(model, graph, goal));
        }
        let survey = Survey::new(model, graph, &sources, goal);
        let proven = survey.doubts(model, &self.budget).ok()?.is_empty().then(|| self.win(model, &survey).ok())??;
        proven.leans.is_empty().then(|| Answer::new(Verdict::Proven(proven), graph.len()))
    }

    fn conclude(&mut self, model: &mut Model<'a>, graph: &StateGraph, goal: &Goal) -> Answer {
        let sources = graph.sources();
        let survey = Survey::new(model, graph, &sources, goal);
        self.settle(model, &survey).unwrap_or_else(|limit| {
            let is_cut_short = Some(&limit) == graph.limit.as_ref();
            let suspects = if is_cut_short { blame::suspects(model, graph) } else { Vec::new() };
            let settled = if is_cut_short { survey.settled(model) } else { Vec::new() };
            let mut answer = Answer::new(Verdict::NotProven(Doubt { suspects, settled, ..limit.into() }), graph.len());
            answer.needs_endings = answer.may_be_refined() && self.could_be_excused(model, goal);
            answer
        })
    }

    fn could_be_excused(&self, model: &Model, goal: &Goal) -> bool {
        *goal != Goal::Win
            && !model.game.slice.has(StateVar::Ending)
            && !self.analysis.rules.writers(StateVar::Ending).is_empty()
    }

    fn settle(&mut self, model: &mut Model<'a>, survey: &Survey) -> Result<Answer, Limit> {
        let (graph, mut doubt) = (survey.graph, None);
        let dead_ends = survey.dead_ends(model, &self.budget)?;
        if let Some(answer) = self.confirm(model, survey, &dead_ends, &mut doubt) {
            return Ok(answer);
        } else if let Some(limit) = &graph.limit {
            return Err(limit.clone());
        }
        let doubts = survey.doubts(model, &self.budget)?;
        if let Some(answer) = self.confirm(model, survey, &doubts, &mut doubt) {
            return Ok(answer);
        } else if let Some(limit) = doubt {
            return Err(limit);
        }
        match self.win(model, survey) {
            Ok(proven) => Ok(Answer::new(Verdict::Proven(proven), graph.len())),
            // Time may be too short for the goal from the very start, with a loss to end the game.
            Err(Limit::NoWin) => self.confirm(model, survey, &[graph.starts[0].0], &mut doubt).ok_or(Limit::NoWin),
            Err(limit) => Err(limit),
        }
    }

    /// Tries some nodes on the stage. `doubt` is given the reason why the first that fails does.
    fn confirm(
        &mut self,
        model: &mut Model<'a>,
        survey: &Survey,
        nodes: &[u32],
        doubt: &mut Option<Limit>,
    ) -> Option<Answer> {
        for &node in nodes {
            let may_be_excused = self.could_be_excused(model, survey.goal);
            match (DeadEnd { survey, node, may_be_excused }).confirm(model, &mut self.budget) {
                Ok(Confirmation::Stuck(stuck)) => return Some(Answer::new(Verdict::Stuck(*stuck), survey.graph.len())),
                Ok(Confirmation::GameEnds) => {
                    return Some(Answer { needs_endings: true, ..Answer::new(Limit::NoWin, 0) });
                }
                Err(limit) => _ = doubt.get_or_insert(limit),
            }
        }
        None
    }

    /// For a graph from all of whose nodes that matter the goal can surely be reached.
    fn win(&mut self, model: &mut Model<'a>, survey: &Survey) -> Result<Proven, Limit> {
        if let Some(untried) = &model.untried {
            return Err(Limit::Untried(untried.clone()));
        }
        let replay = Witness::of_a_win(model, survey, &self.budget).ok_or(Limit::NoWin)?;
        self.faults.note_play(&replay);
        let playtest = replay.plainest(model).winning(self.analysis.compiled, survey.goal);
        Ok(Proven { playtest, leans: leaning::leans(model, survey, &self.budget)? })
    }
}

/// Where all are proven, it leans on all that any of them does.
fn worst(verdicts: Vec<Verdict>) -> Verdict {
    let severity = |verdict: &&Verdict| match verdict {
        Verdict::Stuck(_) => 0,
        Verdict::NotProven(_) => 1,
        Verdict::Proven(_) => 2,
    };
    let nothing = "there is nothing to reach: the project has no ending, quest, mission or story";
    let mut worst = verdicts
        .iter()
        .min_by_key(severity)
        .cloned()
        .unwrap_or_else(|| Verdict::Stuck(Stuck::new(Default::default(), None, nothing.into())));
    if let Verdict::Proven(Proven { leans, .. }) = &mut worst {
        for lean in verdicts.iter().filter_map(Verdict::proven).flat_map(|proven| &proven.leans) {
            if !leans.contains(lean) {
                leans.push(lean.clone());
            }
        }
    }
    worst
}
