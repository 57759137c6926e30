//! Makes sure of a dead end before it is reported, finds the step that is at fault, and puts it in a designer's words.

use rustc_hash::FxHashSet;
use throughline_runtime::Output;
use throughline_runtime::internal::Role;
use throughline_schemas::content::Playtest;

use crate::analysis::StateVar;
use crate::game::{Game, SearchMode, Step, StepResult, Trust};
use crate::milestone::Milestone;
use crate::model::{Model, Node};
use crate::replay::{Replay, Witness, words};
use crate::report::SOFT_LOCK;
use crate::search::{Budget, FAR, Goal, StateGraph, seek};
use crate::survey::{Survey, is_bound_to_end};
use crate::{Limit, Stuck};

/// The search from a dead end may always have so many states, and else a few times those of the search that found it.
const FEWEST_ALLOWED: usize = 100_000;
/// With more states than this, it gives up on being exact about time.
const MOST_FINE: usize = 20_000;

pub struct DeadEnd<'g> {
    pub survey: &'g Survey<'g>,
    pub node: u32,
    /// The game could be about to end there, and the slice not know.
    pub may_be_excused: bool,
}

pub enum Confirmation {
    Stuck(Box<Stuck>),
    /// A quest is lost there, but only as the game is about to end.
    GameEnds,
}

impl Stuck {
    pub(crate) fn new(way: Playtest, fatal_step: Option<String>, loss: String) -> Self {
        let steps = if fatal_step.is_some() { way.steps } else { Vec::new() };
        let mut stuck = Self {
            playtest: Playtest { id: "soft_lock".into(), steps, ..way },
            fatal_step,
            loss,
            cause: None,
            is_shortest: true,
        };
        stuck.playtest.notes = format!("{SOFT_LOCK} {stuck}.");
        stuck
    }
}

/// Searches for a way out from states that the stage is really in, with every step that there may be.
struct Escape<'e, 'a, 'b> {
    model: Model<'a>,
    survey: &'e Survey<'e>,

    most_states: usize,
    budget: &'e mut Budget<'b>,
    /// The plain search was too large once, and would be again.
    is_reduced: bool,
    /// All that can follow from where the model's first search began.
    first: Option<(Node, FxHashSet<Milestone>)>,
}

impl DeadEnd<'_> {
    pub fn confirm(self, model: &mut Model, budget: &mut Budget) -> Result<Confirmation, Limit> {
        let (Survey { graph, .. }, analysis) = (self.survey, model.game.analysis);
        let last = graph.path(self.node).pop().and_then(|edge| graph.steps_of(model, edge).pop());
        let dead_end = last.map_or("at the start".into(), |(step, outcome)| {
            format!("after `{}`", words(&model.game, &step, &outcome))
        });
        let is_plainly_dead = (graph.len() > MOST_FINE || graph.is_start(self.node))
            && self.survey.distances[self.node as usize] == FAR
            && model.game.mode == SearchMode::Rough;
        let mode = if is_plainly_dead { SearchMode::RoughAndPermissive } else { SearchMode::Permissive };
        let permissive = Model::new(Game::new(analysis, model.game.slice.clone(), mode, &[])?);
        let most_states = budget.settings.max_states.min(FEWEST_ALLOWED.max(4 * graph.len()));
        let mut escape =
            Escape { model: permissive, survey: self.survey, most_states, budget, is_reduced: false, first: None };

        let mut doubt = Limit::Replay { dead_end: dead_end.clone() };
        for witness in Witness::BOTH {
            let Some(replay) = witness.of_a_node(model, graph, self.survey.sources, self.node, escape.budget) else {
                continue;
            };
            if self.may_be_excused
                && !graph.is_start(self.node)
                && is_bound_to_end(analysis, replay.stage.session().logic().clone(), None)
            {
                return Ok(Confirmation::GameEnds);
            }
            let after = escape.from(&replay)?;
            if let Some(limit) = after.limit {
                return Err(limit);
            } else if after.stopped_at.is_some() {
                doubt = escape.doubt(model, &after, dead_end.clone());
            } else if escape.model.untried.is_some() {
                return Err(Limit::Sampled { dead_end });
            } else {
                let is_shortest = graph.is_start(self.node) || (graph.limit.is_none() && !graph.is_reduced);
                return Ok(Confirmation::Stuck(Box::new(Stuck {
                    is_shortest,
                    ..escape.explain(model, replay, is_shortest)
                })));
            }
        }
        Err(doubt)
    }
}

impl Escape<'_, '_, '_> {
    fn node(&mut self, replay: &Replay) -> Result<Node, Limit> {
        let observed = self.model.game.observe(&replay.stage, &replay.log)?;
        Ok(Node { state: self.model.pack(observed.state), times: observed.times, label: 0 })
    }

    fn from(&mut self, replay: &Replay) -> Result<StateGraph, Limit> {
        loop {
            let (from, game) = ([self.node(replay)?], &self.model.game);
            let is_fine = game.is_timed() && game.mode == SearchMode::Permissive;
            let most = if is_fine { self.most_states.min(MOST_FINE) } else { self.most_states };
            let graph = seek(&mut self.model, &from, self.survey.goal, self.is_reduced, most, self.budget);
            if graph.limit.is_none() || self.is_reduced {
                let [from] = from;
                self.first.get_or_insert_with(|| (from, self.model.seen.clone()));
                return Ok(graph);
            } else if is_fine {
                self.renew_model(SearchMode::RoughAndPermissive)?;
            } else {
                self.is_reduced = true;
            }
        }
    }

    fn renew_model(&mut self, mode: SearchMode) -> Result<(), Limit> {
        self.model = Model::new(Game::new(self.model.game.analysis, self.model.game.slice.clone(), mode, &[])?);
        self.first = None;
        Ok(())
    }

    fn is_hopeless(&mut self, normal: &mut Model, replay: &Replay) -> bool {
        // A rough search from there would only find again what the first one has.
        if self.model.game.mode == SearchMode::RoughAndPermissive
            && let Some(state) = replay.state(normal)
            && self.survey.graph.nodes_of(&state).any(|node| self.survey.distances[node as usize] != FAR)
        {
            return false;
        }
        self.from(replay).is_ok_and(|graph| graph.stopped_at.is_none() && graph.limit.is_none())
    }

    fn is_at_stake(&mut self, replay: &Replay) -> bool {
        self.node(replay).is_ok_and(|node| self.survey.goal.is_at_stake(&self.model, &node.state))
    }

    /// The steps of the way out that a search has found.
    fn way_out(&mut self, graph: &StateGraph) -> Vec<(Vec<u64>, Step, StepResult)> {
        let path = graph.stopped_at.map(|goal| graph.path(goal)).unwrap_or_default();
        let steps = path.into_iter().filter_map(|edge| {
            let (step, outcome) = graph.steps_of(&mut self.model, edge).pop()?;
            Some((graph.state(edge.from).to_vec(), step, outcome))
        });
        steps.collect()
    }

    /// What a way out hangs on.
    fn doubt(&mut self, normal: &Model, graph: &StateGraph, dead_end: String) -> Limit {
        let program = normal.game.analysis.compiled;
        if let Some(object) = normal.packing.locations.pieces.iter().find_map(|at| at.carrying.objects().next()) {
            return Limit::Carried(program.id(object).to_string());
        }
        let way_out = self.way_out(graph);
        let is_in_doubt = |(state, step, outcome): &&(Vec<u64>, Step, StepResult)| {
            let is_an_entry = matches!(step, Step::Play(throughline_runtime::internal::Move::Talk(..)));
            !outcome.label.is_idle
                && (outcome.label.trust != Trust::Certain
                    || (is_an_entry && self.model.packing.rest(state).is_talking()))
        };
        match way_out.iter().find(is_in_doubt) {
            Some((_, step, outcome)) => Limit::Rescue { dead_end, by: words(&self.model.game, step, outcome) },
            None if normal.game.is_timed() => Limit::Timing { dead_end },
            None => Limit::Replay { dead_end },
        }
    }

    /// For a play that has ended in a dead end.
    fn explain(&mut self, normal: &mut Model, mut replay: Replay, is_shortest: bool) -> Stuck {
        let analysis = normal.game.analysis;
        for left_out in (1..replay.acts.len()).rev().filter(|_| !is_shortest) {
            let shorter = replay.again(analysis, |act| act != left_out);
            if let Some(shorter) = shorter.filter(|it| self.is_at_stake(it) && self.is_hopeless(normal, it)) {
                replay = shorter;
            }
        }
        // The goal may have been lost before it was missed, or before the search could tell.
        let (mut fatal, mut before) = (replay.clone(), None);
        while let Some(earlier) = fatal.undone(analysis) {
            if !self.is_hopeless(normal, &earlier) {
                before = Some(earlier);
                break;
            } else if earlier.acts.len() == 1 || self.is_at_stake(&earlier) {
                replay = earlier.clone();
            }
            fatal = earlier;
        }
        let loss = if matches!(self.survey.goal, Goal::Ending(_)) { None } else { self.loss(before.as_ref(), &fatal) };
        let loss = loss.unwrap_or_else(|| self.survey.goal.loss(analysis.compiled));
        let plain = replay.plainest(normal);
        let fatal_step = if plain.runs_on() {
            fatal.last_words(fatal.acts.len())
        } else {
            fatal.acts.last().and_then(|it| it.words.as_deref())
        };
        Stuck::new(plain.playtest(plain.acts.len()), fatal_step.map(Into::into), loss)
    }

    /// The first thing on the way to the goal that was possible before the fatal step, and is not after it.
    fn loss(&mut self, before: Option<&Replay>, after: &Replay) -> Option<String> {
        let way = before.and_then(|before| self.from(before).ok()).map(|graph| self.way_out(&graph));
        let wanted = match way {
            Some(way) => way.iter().flat_map(|(.., outcome)| milestones(&outcome.outputs)).collect(),
            None => likely_milestones(&self.model.game),
        };
        // A model of its own has seen only what can follow from there.
        let node = self.node(after).ok()?;
        if !self.first.as_ref().is_some_and(|(first, _)| (&first.state, &first.times) == (&node.state, &node.times)) {
            self.renew_model(self.model.game.mode).ok()?;
            self.from(after).ok()?;
        }
        let (_, seen) = self.first.take().filter(|_| !self.is_reduced)?;
        let mut still = FxHashSet::from_iter(milestones(&after.log[before.map_or(0, |it| it.log.len())..]));
        still.extend(seen);

        let game = &self.model.game;
        let matters =
            |milestone: &&Milestone| milestone.var(game.analysis.compiled).is_some_and(|it| game.slice.has(it));
        let lost = Vec::from_iter(wanted.iter().filter(|milestone| !still.contains(milestone)).filter(matters));
        // A door says more than the key to it, and the key more than the quest that it would have moved on.
        let door = lost.iter().find(|milestone| matches!(milestone, Milestone::Opening(_)));
        door.or(lost.first()).map(|milestone| milestone.loss())
    }
}

fn milestones(outputs: &[Output]) -> impl Iterator<Item = Milestone> {
    outputs.iter().filter_map(|output| Milestone::of(&output.event))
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
