//! Makes sure of a dead end before it is reported, and puts it in a designer's words.

use rustc_hash::FxHashSet;
use throughline_runtime::internal::{Logic, Move, Role};
use throughline_runtime::{Oracle, Output, Question, Said, Value};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{CommandText, Playtest, PlaytestStep};

use crate::analysis::{StateVar, StaticAnalysis, StepKind, ValueSource};
use crate::game::{Game, SearchMode, Step, StepResult, default_answer};
use crate::milestone::Milestone;
use crate::model::{Model, Successors};
use crate::replay::{Pace, Replay, words};
use crate::search::{Budget, Goal, Search, StateGraph, Stubborn, Visit};
use crate::{Limit, Stuck};

/// The search from a dead end may always have so many states, and else a few times those of the search that found it.
const FEWEST_ALLOWED: usize = 100_000;
const MOST_WAITS: usize = 200;

pub struct DeadEnd<'g> {
    pub goal: &'g Goal,
    /// The states from a start to it.
    pub path: Vec<Vec<u64>>,
    pub is_shortest: bool,
}

pub enum Confirmation {
    Stuck(Stuck),
    /// A quest is lost there, but only as the game is about to end.
    GameEnds,
}

const NOTE: &str = "A soft-lock:";

impl Stuck {
    pub(crate) fn new(commands: &[OwnedCommand], seed: u32, fatal_step: Option<String>, loss: String) -> Self {
        let steps = commands.iter().map(|command| PlaytestStep::Do(CommandText(command.to_string()))).collect();
        let playtest = Playtest { id: "soft_lock".into(), seed, steps, ..Playtest::default() };
        let mut stuck = Self { playtest, fatal_step, loss, is_shortest: true };
        stuck.playtest.notes = format!("{NOTE} {stuck}.");
        stuck
    }

    /// Whether a playtest is a trace as a proof wrote it, with no expectations added.
    pub fn is_trace(playtest: &Playtest) -> bool {
        playtest.notes.starts_with(NOTE) && playtest.steps.iter().all(|step| matches!(step, PlaytestStep::Do(_)))
    }
}

impl DeadEnd<'_> {
    pub fn confirm(mut self, model: &mut Model, budget: &mut Budget, states: usize) -> Result<Confirmation, Limit> {
        let (analysis, most) = (model.game.analysis, budget.settings.max_states.min(FEWEST_ALLOWED.max(4 * states)));
        if !self.is_shortest {
            self.shorten(model, budget, most)?;
        }
        let lost = || Limit::Replay { dead_end: "somewhere".into() };
        let hops = hops(model, None, &self.path).ok_or_else(lost)?;
        let fatal_step = hops[1..].last().map(|(step, outcome)| words(&model.game, step, outcome));
        let dead_end = fatal_step.as_ref().map_or("at the start".into(), |step| format!("after `{step}`"));

        let mut doubt = Limit::Replay { dead_end: dead_end.clone() };
        for pace in [Pace::Walking, Pace::Instant] {
            let Some(replay) = Replay::of(model, &self.path, &hops, pace) else { continue };
            let is_unforeseen =
                *self.goal != Goal::Ending && fatal_step.is_some() && !model.game.slice.has(StateVar::Ending);
            if is_unforeseen && is_bound_to_end(analysis, replay.stage.session().logic().clone()) {
                return Ok(Confirmation::GameEnds);
            }
            // This starts from the state that the stage is really in, and takes the steps that proofs leave out too.
            let mut permissive =
                Model::new(Game::new(analysis, model.game.slice.clone(), SearchMode::Permissive, &[])?);
            let state = permissive.pack(permissive.game.observe(&replay.stage, &replay.log));
            let mut after = seek(&mut permissive, &state, self.goal, false, most, budget);
            let sees_all = after.limit.is_none();
            if !sees_all {
                after = seek(&mut permissive, &state, self.goal, true, most, budget);
            }
            if let Some(goal) = after.stopped_at {
                let (way, dead_end) = (after.path(goal), dead_end.clone());
                let is_moving = way.iter().any(|state| permissive.unpack(state).at.motion.next_stop().is_some());
                match rescue(model, &mut permissive, &way) {
                    or_by if is_moving => doubt = Limit::BetweenKeys { dead_end, or_by },
                    Some(by) => doubt = Limit::Rescue { dead_end, by },
                    None => {}
                }
                continue;
            }
            if let Some(limit) = after.limit {
                return Err(limit);
            }
            if permissive.is_sampled || has_untried_values(&permissive.game) {
                return Err(Limit::Sampled { dead_end });
            }
            let mut still = std::mem::take(&mut permissive.seen);
            if let Some((_, outcome)) = hops.last() {
                still.extend(milestones(&outcome.outputs));
            }
            let loss = if sees_all { self.loss(model, &still, budget, most) } else { None };
            let loss = loss.unwrap_or_else(|| match self.goal {
                Goal::Ending => "no ending can be reached".into(),
                goal => format!("{} cannot be finished", goal.subject(analysis.compiled)),
            });
            let commands = if fatal_step.is_some() { &replay.commands[..] } else { &[] };
            let stuck = Stuck::new(commands, replay.seed, fatal_step, loss);
            return Ok(Confirmation::Stuck(Stuck { is_shortest: self.is_shortest, ..stuck }));
        }
        Err(doubt)
    }

    /// Leaves out each step that the player gets stuck without, too.
    fn shorten(&mut self, model: &mut Model, budget: &mut Budget, most: usize) -> Result<(), Limit> {
        let mut successors = Successors::default();
        let mut kinds = Vec::new();
        for pair in self.path.windows(2) {
            model.expand(&pair[0], &mut successors)?;
            if let Some((kind, _)) = successors.iter(pair[0].len()).find(|(_, next)| *next == pair[1]) {
                kinds.push(kind);
            }
        }
        for left_out in (0..kinds.len()).rev() {
            let mut path = self.path[..=left_out].to_vec();
            for wanted in &kinds[left_out + 1..] {
                let state = &path[path.len() - 1];
                model.expand(state, &mut successors)?;
                if let Some((_, next)) = successors.iter(state.len()).find(|(kind, _)| kind == wanted) {
                    path.push(next.to_vec());
                }
            }
            let last = &path[path.len() - 1];
            let is_whole = path.len() == kinds.len() && (path.len() == 1 || self.goal.is_at_stake(model, last));
            if is_whole && path.iter().all(|state| !self.goal.is_met(model, state)) {
                let after = seek(model, last, self.goal, true, most, budget);
                if after.stopped_at.is_none() && after.limit.is_none() {
                    kinds.remove(left_out);
                    self.path = path;
                }
            }
        }
        budget.check()
    }

    /// The first thing on the way to the goal that was possible before the last step, and is not among `still`.
    fn loss(
        &self,
        model: &mut Model,
        still: &FxHashSet<Milestone>,
        budget: &mut Budget,
        most: usize,
    ) -> Option<String> {
        let wanted = match &self.path[..] {
            [.., before, _] => {
                let graph = seek(model, before, self.goal, true, most, budget);
                let way = hops(model, Some(before), &graph.path(graph.stopped_at?)[1..])?;
                way.iter().flat_map(|(_, outcome)| milestones(&outcome.outputs)).collect()
            }
            _ => likely_milestones(&model.game),
        };
        let matters = |milestone: &&Milestone| {
            milestone.var(model.game.analysis.compiled).is_some_and(|it| model.game.slice.has(it))
        };
        let lost = Vec::from_iter(wanted.iter().filter(|milestone| !still.contains(milestone)).filter(matters));
        // A door says more than the key to it, and the key more than the quest that it would have moved on.
        let door = lost.iter().find(|milestone| matches!(milestone, Milestone::Opening(_)));
        door.or(lost.first()).map(|milestone| milestone.loss())
    }
}

/// Searches from a state until it comes to the goal.
fn seek(
    model: &mut Model,
    from: &[u64],
    goal: &Goal,
    reduced: bool,
    most_states: usize,
    budget: &mut Budget,
) -> StateGraph {
    let stubborn = if reduced { Stubborn::new(model, goal) } else { None };
    let visit = |model: &Model, state: &[u64]| if goal.is_met(model, state) { Visit::Stop } else { Visit::Expand };
    Search { model, stubborn, most_states }.run(&[from.to_vec()], budget, visit)
}

/// The step into each state of a path.
fn hops(model: &mut Model, from: Option<&[u64]>, path: &[Vec<u64>]) -> Option<Vec<(Step, StepResult)>> {
    let before = [from].into_iter().chain(path.iter().map(|state| Some(&state[..])));
    before.zip(path).map(|(from, to)| model.step_between(from, to)).collect()
}

fn milestones(outputs: &[Output]) -> impl Iterator<Item = Milestone> {
    outputs.iter().filter_map(|output| Milestone::of(&output.event))
}

/// The first step of a permissive path that the normal search would not have taken.
fn rescue(normal: &Model, permissive: &mut Model, path: &[Vec<u64>]) -> Option<String> {
    let hops = hops(permissive, Some(&path[0]), &path[1..])?;
    let is_normal =
        |state: &[u64], step: &Step| normal.game.steps(&permissive.unpack(state)).iter().any(|(_, it)| it == step);
    let (_, (step, outcome)) = path.iter().zip(&hops).find(|(state, (step, _))| !is_normal(state, step))?;
    Some(words(&permissive.game, step, outcome))
}

fn has_untried_values(game: &Game) -> bool {
    let is_whole =
        |slot| game.analysis.values.range(ValueSource::Slot(slot), &game.analysis.compiled.slots[slot].domain).1;
    game.kinds.keys().any(|kind| matches!(kind, StepKind::Set(slot) if !is_whole(*slot)))
}

/// The progress that a game may need, where there is no way to its goal to learn that from.
fn likely_milestones(game: &Game) -> Vec<Milestone> {
    let program = game.analysis.compiled;
    let milestone = |var: &StateVar| match *var {
        StateVar::Slot(slot) => {
            let slot = &program.slots[slot];
            match slot.role {
                Role::Lock if slot.initial == true.into() => Some(Milestone::Opening(slot.name.clone())),
                Role::Item => Some(Milestone::Item(slot.name.clone())),
                _ => None,
            }
        }
        StateVar::Signal(signal) => Some(Milestone::Signal(program.id(signal))),
        _ => None,
    };
    // What nothing tries to bring about is not what the author meant the player to do.
    game.slice
        .vars
        .iter()
        .filter(|it| !game.analysis.rules.writers(**it).is_empty() || matches!(it, StateVar::Signal(_)))
        .filter_map(milestone)
        .collect()
}

/// Whether a declared ending has been reached, or comes with nothing more done than to wait.
pub fn is_bound_to_end(analysis: &StaticAnalysis, mut logic: Logic) -> bool {
    struct Plain<'a>(&'a StaticAnalysis<'a>);
    impl Oracle for Plain<'_> {
        fn answer(&mut self, question: Question<'_>) -> Option<Value> {
            default_answer(self.0, &question.into())
        }
    }
    for _ in 0..MOST_WAITS {
        let reader = logic.conversations().find(|(_, said)| !matches!(said, Said::Choices(_)));
        let reader = reader.map(|(owner, _)| Move::Respond(owner, None));
        let idle = reader.or_else(|| {
            logic.moves(analysis.compiled).into_iter().find(|it| matches!(it, Move::Reply(..) | Move::Wait))
        });
        match idle {
            Some(idle) if logic.ending().is_none() => _ = logic.play(analysis.compiled, idle, &mut Plain(analysis)),
            _ => break,
        }
    }
    logic.ending().is_some()
}
