//! Plays a path of the search on the stage, with the whole runtime, and writes down the commands that it took.
//!
//! The search knows only which place a player is in. So each step is tried on a copy of the stage, first as a designer
//! would put it and then more exactly, until the stage comes to the state that the search did.

mod commands;

use throughline_runtime::internal::Aspect;
use throughline_runtime::{Oracle, Output, Question, Value};
use throughline_schemas::command::Command;
use throughline_stage::Stage;

pub use self::commands::words;
use crate::game::{Asked, Outcome, Step, World, default_answer};
use crate::model::Model;

/// Rolls at the very start cannot be pinned, so seeds are tried until one gives them.
const MOST_SEEDS: u32 = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Haste {
    /// Players walk wherever that comes to the same.
    Walking,
    /// While a deadline is pending they get about in no time, as they do in the search.
    Instant,
}

#[derive(Clone)]
pub struct Replay {
    pub stage: Stage,
    pub log: Vec<Output>,
    pub lines: Vec<String>,
    pub seed: u32,
}

impl Replay {
    pub fn of(model: &mut Model, path: &[Vec<u64>], hops: &[(Step, Outcome)], haste: Haste) -> Option<Self> {
        let seeds = if hops[0].1.answers.is_empty() { 1 } else { MOST_SEEDS };
        let mut replay =
            (0..seeds).find_map(|seed| Self::open(model, seed, haste).filter(|it| it.likeness(model, &path[0]) > 0))?;
        for ((step, outcome), state) in hops.iter().zip(path).skip(1) {
            let mut nearest: Option<(u8, Self)> = None;
            for lines in commands::ways(model, &replay, step, outcome, haste) {
                let Some(tried) = replay.clone().performing(model, &lines, &outcome.answers) else { continue };
                let likeness = tried.likeness(model, state);
                if likeness > nearest.as_ref().map_or(0, |(best, _)| *best) {
                    nearest = Some((likeness, tried));
                }
                if likeness == 2 {
                    break;
                }
            }
            replay = nearest?.1;
        }
        Some(replay)
    }

    fn open(model: &Model, seed: u32, haste: Haste) -> Option<Self> {
        let study = model.game.study;
        let mut stage = Stage::new(study.project, study.program, study.worlds, seed.into());
        stage.open(&mut ()).ok()?;
        let (present, log) = (stage.players().count(), stage.take_outputs());
        let mut lines = vec!["join".to_owned(); study.players.saturating_sub(present)];
        if haste == Haste::Instant && study.compiled.awaits_replies {
            let stall = |player| [(study.players > 1).then(|| format!("as {player}")), Some("stall on".into())];
            lines.extend((1..=study.players).flat_map(stall).flatten());
        }
        Self { stage, log, lines: Vec::new(), seed }.performing(model, &lines, &[])
    }

    fn performing(mut self, model: &Model, lines: &[String], answers: &[(Asked, Value)]) -> Option<Self> {
        let mut prompter = Prompter { model, wanted: answers.to_vec(), given: Vec::new() };
        for line in lines {
            self.stage.perform(&Command::parse(line).ok()?, &mut prompter).ok()?;
            self.lines.extend(prompter.given.drain(..).chain([line.clone()]));
        }
        self.log.extend(self.stage.take_outputs());
        Some(self)
    }

    /// The stage's state, as the search has states.
    fn world(&self, model: &mut Model) -> World {
        let state = model.pack(model.game.observe(&self.stage, &self.log));
        model.unpack(&state)
    }

    /// 2 if the stage is in that state but for the times that are left, 1 if things lie elsewhere too, or else 0.
    fn likeness(&self, model: &mut Model, state: &[u64]) -> u8 {
        let program = model.game.study.compiled;
        let [real, wanted] = [self.world(model), model.unpack(state)].map(|World { mut logic, at }| {
            let deadlines = logic.count_deadlines(program);
            logic.forget(program, Aspect::Time);
            let poses = at.motion.poses(model.game.study.world.movers());
            ((logic.key(program), deadlines, at.players, poses, at.is_over), at.objects)
        });
        u8::from(real.0 == wanted.0) * (1 + u8::from(real.1 == wanted.1))
    }
}

/// Gives the answers that the search chose, and notes the commands that pin them.
struct Prompter<'m, 'a> {
    model: &'m Model<'a>,
    wanted: Vec<(Asked, Value)>,
    given: Vec<String>,
}

impl Oracle for Prompter<'_, '_> {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let asked = Asked::from(question);
        let chosen = self.wanted.iter().position(|(it, _)| *it == asked).map(|it| self.wanted.remove(it).1);
        let answer = chosen.or_else(|| default_answer(self.model.game.study, &asked))?;
        self.given.push(match asked {
            Asked::Dice(_) => format!("roll {answer}"),
            Asked::Function(_) => format!("answer {}", serde_json::to_string(&answer).ok()?),
        });
        Some(answer)
    }
}
