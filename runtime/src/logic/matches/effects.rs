//! Carries out the effects on a match: one arm for each.

use std::mem;
use std::sync::Arc;

use throughline_schemas::content::{MatchObjective, MatchTimer, ObjectiveStatus, Phase, PlayerStatus, Team};

use super::{Clock, Contender, Participant, Progress, phases, props, require_match, tell, tell_to};
use crate::logic::evaluate::{Fault, OVERFLOW};
use crate::logic::{Context, Turn, players};
use crate::program::{Adjustment, Ix, MatchOp, Whom, Winner};
use crate::{Audience, MatchChange, PlayerId, Value};

/// An adjustment whose amount is worked out, so that everyone it is for gets the same.
#[derive(Clone, Copy)]
enum Amount {
    By(i64),
    To(i64),
}

impl Amount {
    fn applied_to(self, number: i64) -> Result<i64, Fault> {
        match self {
            Self::By(step) => number.checked_add(step).ok_or(OVERFLOW.into()),
            Self::To(new) => Ok(new),
        }
    }
}

pub fn execute(turn: &mut Turn, op: &MatchOp, context: &mut Context) -> Result<(), Fault> {
    let at = require_match(turn, context)?;
    let id = turn.logic.matches.all[at].id;
    match op {
        MatchOp::SetPhase(phase) => phases::set_phase(turn, at, *phase)?,
        MatchOp::End(winner) => phases::end(turn, at, find_contender(turn, at, *winner, context)?)?,
        MatchOp::Round(by) => {
            let round = work_out(turn, by, context)?.applied_to(turn.logic.matches.all[at].round)?;
            phases::set_round(turn, at, round)?;
        }
        MatchOp::ForEachPlayer(ops) => {
            for player in turn.logic.matches.all[at].players.iter().map(|it| Some(it.id)).collect::<Vec<_>>() {
                turn.execute_all(ops, &mut Context { player, instance: Some(id), ..context.clone() });
            }
        }
        MatchOp::AssignTeam(None) => balance(turn, at, participant(turn, at, context)?),
        MatchOp::AssignTeam(Some(team)) => {
            find_squad(turn, at, Some(*team), context)?;
            set_team(turn, at, participant(turn, at, context)?, *team);
        }
        MatchOp::Status(status) => set_status(turn, at, participant(turn, at, context)?, *status),
        MatchOp::Score(whom, by) => {
            undecided(turn, at)?;
            let amount = work_out(turn, by, context)?;
            modify_score(turn, at, *whom, amount, context)?;
        }
        MatchOp::Kill(points) => award_kill(turn, at, participant(turn, at, context)?, *points)?,
        MatchOp::ResetScores => {
            undecided(turn, at)?;
            for seat in 0..turn.logic.matches.all[at].players.len() {
                set_score(turn, at, seat, 0);
            }
            for squad in 0..turn.logic.matches.all[at].teams.len() {
                set_team_score(turn, at, squad, 0);
            }
        }
        MatchOp::Lives(by) => {
            undecided(turn, at)?;
            let seat = participant(turn, at, context)?;
            let lives = work_out(turn, by, context)?.applied_to(turn.logic.matches.all[at].players[seat].lives)?;
            set_lives(turn, at, seat, lives.max(0));
        }
        MatchOp::Timer { timer, running } => set_timer(turn, at, *timer, *running)?,
        MatchOp::ObjectiveStatus(objective, status) => {
            let (old, needed) = find_objective(turn, at, *objective)?;
            let count = match (old.status, *status) {
                (_, ObjectiveStatus::Complete) => needed,
                (ObjectiveStatus::Complete, _) => 0,
                _ => old.count,
            };
            set_objective(turn, at, *objective, *status, count, context);
        }
        MatchOp::ObjectiveProgress(objective, by) => {
            let (Progress { status: ObjectiveStatus::Active, count, .. }, needed) =
                find_objective(turn, at, *objective)?
            else {
                return Err(Fault::Ignored("the objective is not active"));
            };
            let count = work_out(turn, by, context)?.applied_to(count.into())?.clamp(0, needed.into()) as u32;
            let status = if count == needed { ObjectiveStatus::Complete } else { ObjectiveStatus::Active };
            set_objective(turn, at, *objective, status, count, context);
        }
        MatchOp::SpawnPoint(Whom::Player, spawn_point) => {
            let seat = participant(turn, at, context)?;
            turn.logic.matches.all[at].players[seat].spawn_point = Some(*spawn_point);
        }
        MatchOp::SpawnPoint(Whom::Team(team), spawn_point) => {
            let squad = find_squad(turn, at, *team, context)?;
            turn.logic.matches.all[at].teams[squad].spawn_point = Some(*spawn_point);
        }
        MatchOp::SpawnPoint(Whom::Everyone, spawn_point) => turn.logic.matches.all[at].spawn_point = Some(*spawn_point),
        MatchOp::Respawn => respawn(turn, at, participant(turn, at, context)?)?,
        MatchOp::Message(whom, text) => send_message(turn, at, *whom, text, context)?,
        MatchOp::Spawn(template, spawn_point, purpose) => {
            props::spawn_prop(turn, at, *template, *spawn_point, *purpose, context)?;
        }
        MatchOp::Blocks(volume, block) => props::place_blocks(turn, at, *volume, block.clone()),
    }
    Ok(())
}

/// The involved player's position among those of a match.
pub fn participant(turn: &Turn, at: usize, context: &Context) -> Result<usize, Fault> {
    turn.logic.matches.all[at].seat(turn.involved(context)?).ok_or(Fault::Ignored("the player is not in the match"))
}

/// The position of a team, or of the involved player's.
pub fn find_squad(turn: &Turn, at: usize, team: Option<Ix<Team>>, context: &Context) -> Result<usize, Fault> {
    let game = &turn.logic.matches.all[at];
    let own = || game.players[participant(turn, at, context)?].team.ok_or(Fault::Ignored("the player is on no team"));
    let team = team.map_or_else(own, Ok)?;
    game.teams.iter().position(|it| it.id == team).ok_or_else(|| foreign(turn, at, &turn.program.id(team)))
}

fn foreign(turn: &Turn, at: usize, id: &str) -> Fault {
    Fault::Error(format!("`{id}` is no part of `{}`", turn.logic.matches.all[at].rules(turn.program).content.id))
}

fn undecided(turn: &Turn, at: usize) -> Result<(), Fault> {
    if turn.logic.matches.all[at].phase < Phase::Ending { Ok(()) } else { Err(Fault::Ignored("the match has ended")) }
}

fn work_out(turn: &mut Turn, adjustment: &Adjustment, context: &Context) -> Result<Amount, Fault> {
    let Value::Int(amount) = turn.evaluate(adjustment.amount(), context)? else {
        return Err("this is not a whole number".into());
    };
    Ok(match adjustment {
        Adjustment::Add(_) => Amount::By(amount),
        Adjustment::Subtract(_) => Amount::By(amount.checked_neg().ok_or(OVERFLOW)?),
        Adjustment::To(_) => Amount::To(amount),
    })
}

fn find_contender(turn: &Turn, at: usize, winner: Winner, context: &Context) -> Result<Option<Contender>, Fault> {
    let game = &turn.logic.matches.all[at];
    Ok(match winner {
        Winner::ByTheRules => game.winner_by_the_rules(game.rules(turn.program)),
        Winner::Player => Some(game.players[participant(turn, at, context)?].contender()),
        Winner::Team(team) => find_squad(turn, at, Some(team), context).map(|_| Some(Contender::Team(team)))?,
        Winner::Nobody => None,
    })
}

/// Puts a player on the team that has the fewest others, or the first of those.
pub fn balance(turn: &mut Turn, at: usize, seat: usize) {
    let game = &turn.logic.matches.all[at];
    let others = |team: &Ix<Team>| game.members(*team).filter(|it| it.id != game.players[seat].id).count();
    if let Some(team) = game.teams.iter().map(|it| it.id).min_by_key(others) {
        set_team(turn, at, seat, team);
    }
}

fn set_team(turn: &mut Turn, at: usize, seat: usize, team: Ix<Team>) {
    let Participant { id: player, team: stored, .. } = &mut turn.logic.matches.all[at].players[seat];
    if stored.replace(team) != Some(team) {
        let change = MatchChange::Team { player: *player, team: turn.program.id(team) };
        tell(turn, at, change);
    }
}

pub fn set_status(turn: &mut Turn, at: usize, seat: usize, status: PlayerStatus) {
    let game = &mut turn.logic.matches.all[at];
    let Participant { id: player, status: stored, team, .. } = &mut game.players[seat];
    let (player, lacks_a_team) = (*player, team.is_none() && game.phase > Phase::Starting);
    if mem::replace(stored, status) != status {
        tell(turn, at, MatchChange::Status { player, status: status.name() });
    }
    if lacks_a_team && status == PlayerStatus::Playing {
        balance(turn, at, seat);
    }
}

fn set_lives(turn: &mut Turn, at: usize, seat: usize, lives: i64) {
    let Participant { id: player, lives: before, status, .. } = turn.logic.matches.all[at].players[seat];
    if lives == before || status == PlayerStatus::Spectating {
        return;
    }
    turn.logic.matches.all[at].players[seat].lives = lives;
    tell(turn, at, MatchChange::Lives { player, lives });
    if lives == 0 || before == 0 {
        set_status(turn, at, seat, if lives == 0 { PlayerStatus::Eliminated } else { PlayerStatus::Playing });
    }
}

fn modify_score(turn: &mut Turn, at: usize, whom: Whom, amount: Amount, context: &Context) -> Result<(), Fault> {
    let game = &turn.logic.matches.all[at];
    match whom {
        Whom::Player => {
            let seat = Some(participant(turn, at, context)?).filter(|seat| game.players[*seat].is_in_the_running());
            credit(turn, at, &[seat.ok_or(Fault::Ignored("the player is out of the match"))?], amount)
        }
        Whom::Everyone => {
            let seats: Vec<_> =
                (0..game.players.len()).filter(|seat| game.players[*seat].is_in_the_running()).collect();
            credit(turn, at, &seats, amount)
        }
        Whom::Team(team) => {
            let squad = find_squad(turn, at, team, context)?;
            set_team_score(turn, at, squad, amount.applied_to(game.teams[squad].score)?);
            settle_sudden_death(turn, at);
            Ok(())
        }
    }
}

/// Changes players' scores, and their teams' by as much. An overflow anywhere changes none.
fn credit(turn: &mut Turn, at: usize, seats: &[usize], amount: Amount) -> Result<(), Fault> {
    let (mut players, mut teams) =
        (turn.logic.matches.all[at].players.clone(), turn.logic.matches.all[at].teams.clone());
    for &seat in seats {
        let player = &mut players[seat];
        let score = amount.applied_to(player.score)?;
        let gain = Amount::By(score.checked_sub(mem::replace(&mut player.score, score)).ok_or(OVERFLOW)?);
        for team in teams.iter_mut().filter(|team| Some(team.id) == player.team) {
            team.score = gain.applied_to(team.score)?;
        }
    }
    for (seat, player) in players.iter().enumerate() {
        set_score(turn, at, seat, player.score);
    }
    for (squad, team) in teams.iter().enumerate() {
        set_team_score(turn, at, squad, team.score);
    }
    settle_sudden_death(turn, at);
    Ok(())
}

fn settle_sudden_death(turn: &mut Turn, at: usize) {
    let game = &turn.logic.matches.all[at];
    if let (Phase::SuddenDeath, Some((leader, _))) = (game.phase, game.leader()) {
        phases::finish(turn, at, Some(leader));
    }
}

fn set_score(turn: &mut Turn, at: usize, seat: usize, score: i64) {
    let player = turn.logic.matches.all[at].players[seat].id;
    if mem::replace(&mut turn.logic.matches.all[at].players[seat].score, score) != score {
        tell(turn, at, MatchChange::Score { player, score });
    }
}

fn set_team_score(turn: &mut Turn, at: usize, squad: usize, score: i64) {
    let team = turn.program.id(turn.logic.matches.all[at].teams[squad].id);
    if mem::replace(&mut turn.logic.matches.all[at].teams[squad].score, score) != score {
        tell(turn, at, MatchChange::TeamScore { team, score });
    }
}

pub fn hit(turn: &mut Turn, player: PlayerId, victim: PlayerId) -> Result<(), Fault> {
    const APART: &str = "those two players are not in one match";
    let game = turn.logic.matches.of_player(player).map(|at| &mut turn.logic.matches.all[at]).ok_or(APART)?;
    let (by, on) = game.seat(player).zip(game.seat(victim)).ok_or(APART)?;
    if game.players[by].can_hit(&game.players[on]) {
        game.players[on].last_hit_by = Some(player);
    }
    Ok(())
}

fn award_kill(turn: &mut Turn, at: usize, seat: usize, points: u32) -> Result<(), Fault> {
    undecided(turn, at)?;
    let game = &mut turn.logic.matches.all[at];
    let killer = game.players[seat].last_hit_by.take().and_then(|killer| game.seat(killer));
    let killer = killer.ok_or(Fault::Ignored("no opponent has hit the player"))?;
    let change = MatchChange::Kill { player: game.players[killer].id, victim: game.players[seat].id };
    tell(turn, at, change);
    credit(turn, at, &[killer], Amount::By(points.into()))
}

fn set_timer(turn: &mut Turn, at: usize, index: Ix<MatchTimer>, running: bool) -> Result<(), Fault> {
    let (timer, game) = (&turn.program.minigames.timers[index], &turn.logic.matches.all[at]);
    let id = game.id;
    if timer.minigame != turn.program.minigames.maps[game.map].minigame {
        return Err(foreign(turn, at, &turn.program.id(index)));
    } else if !running && turn.logic.time_left(id, Clock::Timer(index)).is_none() {
        return Err(Fault::Ignored("the timer is not running"));
    }
    undecided(turn, at)?;
    turn.logic.matches.all[at].elapsed.remove(&index);
    turn.logic.set_clock(id, Clock::Timer(index), running.then_some(timer.length));
    tell(
        turn,
        at,
        MatchChange::Timer { timer: turn.program.id(index), state: if running { "started" } else { "stopped" } },
    );
    Ok(())
}

/// Its progress, and what it needs.
fn find_objective(turn: &Turn, at: usize, index: Ix<MatchObjective>) -> Result<(Progress, u32), Fault> {
    let (_, objective) = &turn.program.minigames.objectives[index];
    let progress = turn.logic.matches.all[at].objectives.get(&index).ok_or_else(|| foreign(turn, at, &objective.id))?;
    undecided(turn, at)?;
    Ok((progress.clone(), objective.needed))
}

fn set_objective(
    turn: &mut Turn,
    at: usize,
    index: Ix<MatchObjective>,
    status: ObjectiveStatus,
    count: u32,
    context: &Context,
) {
    let ((_, objective), game) = (&turn.program.minigames.objectives[index], &mut turn.logic.matches.all[at]);
    let by = context.player.and_then(|player| game.seat(player)).map(|seat| game.players[seat].contender());
    let Some(progress) = game.objectives.get_mut(&index).filter(|it| (it.status, it.count) != (status, count)) else {
        return;
    };
    *progress = Progress { status, count, completed_by: if status == ObjectiveStatus::Complete { by } else { None } };
    tell(
        turn,
        at,
        MatchChange::Objective {
            objective: objective.id.shared(),
            status: status.name(),
            count,
            needed: objective.needed,
        },
    );
}

fn respawn(turn: &mut Turn, at: usize, seat: usize) -> Result<(), Fault> {
    let game = &mut turn.logic.matches.all[at];
    let Participant { id, team, spawn_point: own, .. } = game.players[seat];
    let of_team = game.teams.iter().find(|it| Some(it.id) == team).and_then(|it| it.spawn_point);
    let spawn_point =
        own.or(of_team).or(game.spawn_point).ok_or("there is nowhere to respawn: use SetSpawnPoint first")?;
    game.players[seat].last_hit_by = None;
    props::dismount(turn, id);
    players::teleport(turn, id, spawn_point);
    Ok(())
}

fn send_message(turn: &mut Turn, at: usize, whom: Whom, text: &Arc<str>, context: &Context) -> Result<(), Fault> {
    let game = &turn.logic.matches.all[at];
    let players = match whom {
        Whom::Player => vec![turn.involved(context)?],
        Whom::Team(team) => game.members(game.teams[find_squad(turn, at, team, context)?].id).map(|it| it.id).collect(),
        Whom::Everyone => game.players.iter().map(|it| it.id).collect(),
    };
    for player in players {
        tell_to(turn, Audience::Player(player), at, MatchChange::Message { player, text: text.clone() });
    }
    Ok(())
}
