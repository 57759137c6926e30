//! Makes sure of a dead end before it is reported, and puts it in a designer's words.

use rustc_hash::FxHashSet;
use throughline_runtime::internal::{Logic, Move, Role};
use throughline_runtime::{Oracle, Output, Question, Said, Value};
use throughline_schemas::content::{CommandText, Playtest, PlaytestStep};

use crate::analysis::{Deed, Study, Subject, Thing};
use crate::feat::Feat;
use crate::game::{Game, Licence, Outcome, Step, default_answer};
use crate::model::{Model, Successors};
use crate::replay::{Haste, Replay, words};
use crate::search::{Budget, Goal, Graph, Search, Stubborn, Visit};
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

impl Stuck {
    pub(crate) fn new(lines: Vec<String>, seed: u32, fatal_step: Option<String>, loss: String) -> Self {
        let steps = lines.into_iter().map(|line| PlaytestStep::Do(CommandText(line))).collect();
        let playtest = Playtest { id: "soft_lock".into(), seed, steps, ..Playtest::default() };
        let mut stuck = Self { playtest, fatal_step, loss, is_shortest: true };
        stuck.playtest.notes = format!("A soft-lock: {stuck}.");
        stuck
    }
}

impl DeadEnd<'_> {
    pub fn confirm(mut self, model: &mut Model, budget: &mut Budget, states: usize) -> Result<Confirmation, Limit> {
        let (study, most) = (model.game.study, budget.settings.max_states.min(FEWEST_ALLOWED.max(4 * states)));
        if !self.is_shortest {
            self.shorten(model, budget, most)?;
        }
        let lost = || Limit::Replay { dead_end: "somewhere".into() };
        let hops = hops(model, None, &self.path).ok_or_else(lost)?;
        let fatal_step = hops[1..].last().map(|(step, outcome)| words(&model.game, step, outcome));
        let dead_end = fatal_step.as_ref().map_or("at the start".into(), |step| format!("after `{step}`"));

        let mut doubt = Limit::Replay { dead_end: dead_end.clone() };
        for haste in [Haste::Walking, Haste::Instant] {
            let Some(replay) = Replay::of(model, &self.path, &hops, haste) else { continue };
            let is_unforeseen =
                *self.goal != Goal::Ending && fatal_step.is_some() && !model.game.slice.has(Thing::Ending);
            if is_unforeseen && is_bound_to_end(study, replay.stage.session().logic().clone()) {
                return Ok(Confirmation::GameEnds);
            }
            // This starts from the state that the stage is really in, and takes the steps that proofs leave out too.
            let mut generous = Model::new(Game::new(study, model.game.slice.clone(), Licence::Generous, &[])?);
            let state = generous.pack(generous.game.observe(&replay.stage, &replay.log));
            let mut after = seek(&mut generous, &state, self.goal, false, most, budget);
            let sees_all = after.limit.is_none();
            if !sees_all {
                after = seek(&mut generous, &state, self.goal, true, most, budget);
            }
            if let Some(goal) = after.stopped_at {
                let (way, dead_end) = (after.path(goal), dead_end.clone());
                let is_moving = way.iter().any(|state| generous.unpack(state).at.motion.next_stop().is_some());
                match rescue(model, &mut generous, &way) {
                    or_by if is_moving => doubt = Limit::BetweenKeys { dead_end, or_by },
                    Some(by) => doubt = Limit::Rescue { dead_end, by },
                    None => {}
                }
                continue;
            }
            after.limit.map_or(Ok(()), Err)?;
            if generous.is_sampled || has_untried_values(&generous.game) {
                return Err(Limit::Sampled { dead_end });
            }
            let mut still = std::mem::take(&mut generous.seen);
            still.extend(hops.last().into_iter().flat_map(|(_, outcome)| feats(&outcome.outputs)));
            let loss = sees_all.then(|| self.loss(model, &still, budget, most)).flatten();
            let loss = loss.unwrap_or_else(|| match self.goal {
                Goal::Ending => "no ending can be reached".into(),
                goal => format!("{} cannot be finished", goal.subject(study.compiled)),
            });
            let lines = if fatal_step.is_some() { replay.lines } else { Vec::new() };
            let stuck = Stuck::new(lines, replay.seed, fatal_step, loss);
            return Ok(Confirmation::Stuck(Stuck { is_shortest: self.is_shortest, ..stuck }));
        }
        Err(doubt)
    }

    /// Leaves out each step that the player gets stuck without, too.
    fn shorten(&mut self, model: &mut Model, budget: &mut Budget, most: usize) -> Result<(), Limit> {
        let mut successors = Successors::default();
        let mut deeds = Vec::new();
        for pair in self.path.windows(2) {
            model.expand(&pair[0], &mut successors)?;
            deeds.extend(successors.iter(pair[0].len()).find(|(_, next)| *next == pair[1]).map(|(deed, _)| deed));
        }
        for left_out in (0..deeds.len()).rev() {
            let mut path = self.path[..=left_out].to_vec();
            for wanted in &deeds[left_out + 1..] {
                let state = &path[path.len() - 1];
                model.expand(state, &mut successors)?;
                let next = successors.iter(state.len()).find(|(deed, _)| deed == wanted).map(|(_, next)| next.to_vec());
                path.extend(next);
            }
            let last = &path[path.len() - 1];
            let is_whole = path.len() == deeds.len() && (path.len() == 1 || self.goal.is_at_stake(model, last));
            if is_whole && path.iter().all(|state| !self.goal.is_met(model, state)) {
                let after = seek(model, last, self.goal, true, most, budget);
                if after.stopped_at.is_none() && after.limit.is_none() {
                    deeds.remove(left_out);
                    self.path = path;
                }
            }
        }
        budget.check()
    }

    /// The first thing on the way to the goal that was possible before the last step, and is not among `still`.
    fn loss(&self, model: &mut Model, still: &FxHashSet<Feat>, budget: &mut Budget, most: usize) -> Option<String> {
        let wanted = match &self.path[..] {
            [.., before, _] => {
                let graph = seek(model, before, self.goal, true, most, budget);
                let way = hops(model, Some(before), &graph.path(graph.stopped_at?)[1..])?;
                way.iter().flat_map(|(_, outcome)| feats(&outcome.outputs)).collect()
            }
            _ => milestones(&model.game),
        };
        let matters = |feat: &&Feat| feat.thing(model.game.study.compiled).is_some_and(|it| model.game.slice.has(it));
        let lost = Vec::from_iter(wanted.iter().filter(|feat| !still.contains(feat)).filter(matters));
        // A door says more than the key to it, and the key more than the quest that it would have moved on.
        let door = lost.iter().find(|feat| matches!(feat, Feat::Opening(_)));
        door.or(lost.first()).map(|feat| feat.loss())
    }
}

/// Searches from a state until it comes to the goal.
fn seek(model: &mut Model, from: &[u64], goal: &Goal, reduced: bool, most_states: usize, budget: &mut Budget) -> Graph {
    let stubborn = Stubborn::new(model, goal).filter(|_| reduced);
    let visit = |model: &Model, state: &[u64]| if goal.is_met(model, state) { Visit::Stop } else { Visit::Expand };
    Search { model, stubborn, most_states }.run(&[from.to_vec()], budget, visit)
}

/// The step into each state of a path.
fn hops(model: &mut Model, from: Option<&[u64]>, path: &[Vec<u64>]) -> Option<Vec<(Step, Outcome)>> {
    let before = [from].into_iter().chain(path.iter().map(|state| Some(&state[..])));
    before.zip(path).map(|(from, to)| model.hop(from, to)).collect()
}

fn feats(outputs: &[Output]) -> impl Iterator<Item = Feat> {
    outputs.iter().filter_map(|output| Feat::of(&output.event))
}

/// The first step of a generous path that the usual search would not have taken.
fn rescue(usual: &Model, generous: &mut Model, path: &[Vec<u64>]) -> Option<String> {
    let hops = hops(generous, Some(&path[0]), &path[1..])?;
    let is_usual =
        |state: &[u64], step: &Step| usual.game.steps(&generous.unpack(state)).iter().any(|(_, it)| it == step);
    let (_, (step, outcome)) = path.iter().zip(&hops).find(|(state, (step, _))| !is_usual(state, step))?;
    Some(words(&generous.game, step, outcome))
}

fn has_untried_values(game: &Game) -> bool {
    let is_whole = |slot| game.study.values.range(Subject::Slot(slot), &game.study.compiled.slots[slot].domain).1;
    game.deeds.keys().any(|deed| matches!(deed, Deed::Set(slot) if !is_whole(*slot)))
}

/// The progress that a game may need, where there is no way to its goal to learn that from.
fn milestones(game: &Game) -> Vec<Feat> {
    let program = game.study.compiled;
    let feat = |thing: &Thing| match *thing {
        Thing::Slot(slot) => {
            let slot = &program.slots[slot];
            match slot.role {
                Role::Lock if slot.initial == true.into() => Some(Feat::Opening(slot.name.clone())),
                Role::Item => Some(Feat::Item(slot.name.clone())),
                _ => None,
            }
        }
        Thing::Signal(signal) => Some(Feat::Signal(program.id(signal))),
        _ => None,
    };
    // What nothing tries to bring about is not what the author meant the player to do.
    game.slice
        .things
        .iter()
        .filter(|it| !game.study.rules.writers(**it).is_empty() || matches!(it, Thing::Signal(_)))
        .filter_map(feat)
        .collect()
}

/// Whether a declared ending has been reached, or comes with nothing more done than to wait.
pub fn is_bound_to_end(study: &Study, mut logic: Logic) -> bool {
    struct Plain<'a>(&'a Study<'a>);
    impl Oracle for Plain<'_> {
        fn answer(&mut self, question: Question<'_>) -> Option<Value> {
            default_answer(self.0, &question.into())
        }
    }
    for _ in 0..MOST_WAITS {
        let reader = logic.conversations().find(|(_, said)| !matches!(said, Said::Choices(_)));
        let reader = reader.map(|(owner, _)| Move::Respond(owner, None));
        let idle = reader
            .or_else(|| logic.moves(study.compiled).into_iter().find(|it| matches!(it, Move::Reply(..) | Move::Wait)));
        match idle {
            Some(idle) if logic.ending().is_none() => _ = logic.play(study.compiled, idle, &mut Plain(study)),
            _ => break,
        }
    }
    logic.ending().is_some()
}
