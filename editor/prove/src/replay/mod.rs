//! Plays a path of the search on the stage, with the whole runtime, and writes down the commands that it took.
//!
//! The search knows only which sector a player is in. So each step is tried on a copy of the stage, first as a designer
//! would put it and then more exactly, until the stage comes to the state that the search did.

mod commands;

use throughline_runtime::{Oracle, Output, Question, Value};
use throughline_schemas::command::OwnedCommand;
use throughline_stage::Stage;

pub use self::commands::words;
use crate::analysis::StaticAnalysis;
use crate::game::{GameState, Likeness, QuestionKey, Step, StepResult, default_answer};
use crate::model::Model;

/// Rolls at the very start cannot be pinned, so seeds are tried until one gives them.
const MOST_SEEDS: u32 = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Players walk wherever that comes to the same.
    Walking,
    /// While a deadline is pending they get about in no time, as they do in the search.
    Instant,
}

#[derive(Clone)]
pub struct Replay {
    pub stage: Stage,
    pub log: Vec<Output>,
    pub commands: Vec<OwnedCommand>,
    pub seed: u32,
}

impl Replay {
    pub fn of(model: &mut Model, path: &[Vec<u64>], hops: &[(Step, StepResult)], pace: Pace) -> Option<Self> {
        let analysis = model.game.analysis;
        let seeds = if hops[0].1.answers.is_empty() { 1 } else { MOST_SEEDS };
        let mut opened = (0..seeds).filter_map(|seed| Self::open(analysis, seed, pace));
        let mut replay = opened.find(|it| it.likeness(model, &path[0]) != Likeness::Different)?;
        for ((step, outcome), state) in hops.iter().zip(path).skip(1) {
            let mut nearest: Option<(Likeness, Self)> = None;
            for attempt in commands::ways(model, &replay, step, outcome, pace) {
                let Some(tried) = replay.clone().performing(analysis, &attempt, &outcome.answers) else { continue };
                let likeness = tried.likeness(model, state);
                if likeness > nearest.as_ref().map_or(Likeness::Different, |(best, _)| *best) {
                    nearest = Some((likeness, tried));
                }
                if likeness == Likeness::Same {
                    break;
                }
            }
            replay = nearest?.1;
        }
        Some(replay)
    }

    fn open(analysis: &StaticAnalysis, seed: u32, pace: Pace) -> Option<Self> {
        let mut stage = Stage::new(&analysis.project, analysis.program, analysis.worlds, seed.into());
        stage.open(&mut ()).ok()?;
        let (present, log) = (stage.players().count(), stage.take_outputs());
        let mut opening = vec![OwnedCommand::Join; analysis.players.saturating_sub(present)];
        if pace == Pace::Instant && analysis.compiled.machines.awaits_replies {
            for player in 1..=analysis.players {
                if analysis.players > 1 {
                    opening.push(OwnedCommand::As(player as u32));
                }
                opening.push(OwnedCommand::Stall(true));
            }
        }
        Self { stage, log, commands: Vec::new(), seed }.performing(analysis, &opening, &[])
    }

    fn performing(
        mut self,
        analysis: &StaticAnalysis,
        commands: &[OwnedCommand],
        answers: &[(QuestionKey, Value)],
    ) -> Option<Self> {
        let mut oracle = ScriptedOracle { analysis, wanted: answers.to_vec(), given: Vec::new() };
        for command in commands {
            self.stage.perform(&command.borrowed(), &mut oracle).ok()?;
            self.commands.append(&mut oracle.given);
            self.commands.push(command.clone());
        }
        self.log.extend(self.stage.take_outputs());
        Some(self)
    }

    /// The stage's state, as the search has states.
    fn state(&self, model: &mut Model) -> GameState {
        let state = model.pack(model.game.observe(&self.stage, &self.log));
        model.unpack(&state)
    }

    fn likeness(&self, model: &mut Model, state: &[u64]) -> Likeness {
        let [real, wanted] = [self.state(model), model.unpack(state)].map(|it| model.game.outline(it));
        if real.0 != wanted.0 {
            Likeness::Different
        } else if real.1 != wanted.1 {
            Likeness::ObjectsLieElsewhere
        } else {
            Likeness::Same
        }
    }
}

/// Gives the answers that the search chose, and notes the commands that pin them.
struct ScriptedOracle<'a> {
    analysis: &'a StaticAnalysis<'a>,
    wanted: Vec<(QuestionKey, Value)>,
    given: Vec<OwnedCommand>,
}

impl Oracle for ScriptedOracle<'_> {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let asked = QuestionKey::from(question);
        let chosen = self.wanted.iter().position(|(it, _)| *it == asked).map(|it| self.wanted.remove(it).1);
        let answer = chosen.or_else(|| default_answer(self.analysis, &asked))?;
        self.given.push(match (asked, &answer) {
            (QuestionKey::Dice(_), Value::Int(outcome)) => OwnedCommand::Roll(*outcome as u32),
            _ => OwnedCommand::Answer(serde_json::to_string(&answer).ok()?),
        });
        Some(answer)
    }
}
