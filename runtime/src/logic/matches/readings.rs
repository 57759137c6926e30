//! Answers conditions' questions about a match.

use std::sync::Arc;

use throughline_schemas::content::PlayerStatus;

use super::{Contender, Match, effects, require_match};
use crate::Value;
use crate::logic::evaluate::Fault;
use crate::logic::{Context, Turn};
use crate::program::{Compiled, Reading, TeamReading};

impl Reading {
    /// What a designer calls it.
    pub(in crate::logic) fn name(self, program: &Compiled) -> Arc<str> {
        let team_name = |team: Option<_>| team.map_or("team".into(), |team| program.id(team));
        match self {
            Self::Phase(_) => "phase".into(),
            Self::Round => "round".into(),
            Self::WinConditionMet => "win condition met".into(),
            Self::TimerElapsed(timer) => format!("{} elapsed", program.id(timer)).into(),
            Self::Objective(objective, _) => program.id(objective),
            Self::TakesPart(_) => "in the match".into(),
            Self::Status(_) => "status".into(),
            Self::Score => "score".into(),
            Self::Lives => "lives".into(),
            Self::Team(team, TeamReading::HasPlayer) => format!("on {}", team_name(team)).into(),
            Self::Team(team, reading) => format!("{} {reading:?}", team_name(team)).to_lowercase().into(),
        }
    }
}

/// What there is no match, player or team to answer is false, which no comparison of numbers holds for.
pub fn read(turn: &Turn, reading: Reading, context: &Context) -> Result<Value, Fault> {
    match try_read(turn, reading, context) {
        Err(Fault::Ignored(_)) => Ok(false.into()),
        answer => answer,
    }
}

fn try_read(turn: &Turn, reading: Reading, context: &Context) -> Result<Value, Fault> {
    if let Reading::TakesPart(Some(minigame)) = reading {
        let own = turn.logic.matches.of_player(turn.involved(context)?).map(|at| turn.logic.matches.all[at].map);
        return Ok(own.is_some_and(|map| turn.program.minigames.maps[map].minigame == minigame).into());
    }
    let at = require_match(turn, context)?;
    let game = &turn.logic.matches.all[at];
    let player = || effects::participant(turn, at, context).map(|seat| &game.players[seat]);
    Ok(match reading {
        Reading::Phase(phase) => (game.phase == phase).into(),
        Reading::Round => game.round.into(),
        Reading::WinConditionMet => game.outcome(game.rules(turn.program)).is_some().into(),
        Reading::TimerElapsed(timer) => game.elapsed.contains(&timer).into(),
        Reading::Objective(objective, status) => {
            game.objectives.get(&objective).is_some_and(|it| it.status == status).into()
        }
        Reading::TakesPart(_) => player().map(|_| true.into())?,
        Reading::Status(status) => (player()?.status == status).into(),
        Reading::Score => player()?.score.into(),
        Reading::Lives => player()?.lives.into(),
        Reading::Team(team, reading) => {
            let squad = &game.teams[effects::find_squad(turn, at, team, context)?];
            let members = game.members(squad.id);
            match reading {
                TeamReading::HasPlayer => (player()?.team == Some(squad.id)).into(),
                TeamReading::Leads => (game.leader().map(|it| it.0) == Some(Contender::Team(squad.id))).into(),
                TeamReading::Score => squad.score.into(),
                TeamReading::Size => (members.count() as i64).into(),
                TeamReading::Playing => (members.filter(|it| it.status == PlayerStatus::Playing).count() as i64).into(),
            }
        }
    })
}

/// For an explanation: the phase or the status that there is, in place of whether it is the one that was asked for.
pub fn describe(turn: &Turn, reading: Reading, answer: &Value, context: &Context) -> Value {
    let Some(game): Option<&Match> = turn.logic.matches.at_hand(context).map(|at| &turn.logic.matches.all[at]) else {
        return "no match".into();
    };
    let name = match reading {
        Reading::Phase(_) => Some(game.phase.name()),
        Reading::Status(_) => context.player.and_then(|it| game.seat(it)).map(|seat| game.players[seat].status.name()),
        Reading::Objective(objective, _) => game.objectives.get(&objective).map(|it| it.status.name()),
        _ => None,
    };
    name.map_or(answer.clone(), Value::from)
}
