//! The life of a match, from its countdown to its clean-up.

use throughline_schemas::Time;
use throughline_schemas::content::{Phase, PlayerStatus, Recipients, Trigger};

use super::{Clock, Contender, Match, MatchId, Participant, as_minigame, effects, props, queue, tell};
use crate::logic::evaluate::Fault;
use crate::logic::hooks::Firing;
use crate::logic::players::inventory;
use crate::logic::timers::{Alarm, Wait};
use crate::logic::{Context, Turn, hooks, players, trace, values};
use crate::program::{InventoryOp, Serves};
use crate::{MatchChange, PlayerId};

fn timed(length: Time) -> Option<Time> {
    (length > Time::ZERO).then_some(length)
}

/// After an edit, a queue may have enough players, and a player's team may be gone.
pub fn resume(turn: &mut Turn) {
    for at in 0..turn.logic.matches.all.len() {
        for seat in 0..turn.logic.matches.all[at].players.len() {
            if turn.logic.matches.all[at].phase > Phase::Starting {
                effects::set_status(turn, at, seat, turn.logic.matches.all[at].players[seat].status);
            }
        }
    }
    for minigame in turn.program.minigames.all.indices() {
        queue::serve(turn, minigame);
    }
}

pub fn set_phase(turn: &mut Turn, at: usize, phase: Phase) -> Result<(), Fault> {
    let game = &turn.logic.matches.all[at];
    let rules = game.rules(turn.program);
    match (game.phase, phase) {
        (now, _) if now >= phase => return Err(Fault::Ignored("the match has reached that phase already")),
        (_, Phase::Resetting) => reset(turn, at),
        (_, Phase::Ending) => end(turn, at, game.winner_by_the_rules(rules))?,
        (_, Phase::Starting) if game.players.len() < rules.content.min_players as usize => {
            return Err(Fault::Ignored("the match has too few players"));
        }
        (_, Phase::Starting) => start_match(turn, at),
        (Phase::WaitingForPlayers, _) => return Err(Fault::Ignored("the match is still waiting for players")),
        (_, Phase::Active) => activate(turn, at),
        (Phase::Starting, _) => return Err(Fault::Ignored("the match is not ACTIVE yet")),
        _ => enter_phase(turn, at, phase),
    }
    Ok(())
}

pub fn enter_phase(turn: &mut Turn, at: usize, phase: Phase) {
    let game = &mut turn.logic.matches.all[at];
    game.phase = phase;
    let (id, rules) = (game.id, &game.rules(turn.program).content);
    let length = match phase {
        Phase::Overtime => timed(rules.overtime),
        Phase::SuddenDeath => timed(rules.sudden_death),
        Phase::Ending => Some(rules.ending_length),
        _ => None,
    };
    // The authors' timers go on until there is a result.
    let is_over = |clock| phase >= Phase::Ending || !matches!(clock, Clock::Timer(_));
    turn.logic.timers.cancel(|it| matches!(it.alarm, Alarm::Match(of, clock) if of == id && is_over(clock)));
    turn.logic.set_clock(id, Clock::Phase, length);
    tell(turn, at, MatchChange::Phase { phase: phase.name() });
    queue_match_hooks(turn, at, Trigger::PhaseStart(phase));
}

fn queue_match_hooks(turn: &mut Turn, at: usize, trigger: Trigger) {
    let (program, Match { id, map, .. }) = (turn.program, &turn.logic.matches.all[at]);
    let (instance, because) = (Some(*id), turn.logic.traced);
    for hook in program.hooks_on(*map, trigger) {
        hooks::queue(turn, Firing { hook, copy: 0, player: None, instance, because });
    }
}

fn start_match(turn: &mut Turn, at: usize) {
    enter_phase(turn, at, Phase::Starting);
    let rules = turn.logic.matches.all[at].rules(turn.program);
    for seat in 0..turn.logic.matches.all[at].players.len() {
        let Participant { id, status, team, .. } = turn.logic.matches.all[at].players[seat];
        if status == PlayerStatus::Waiting {
            effects::set_status(turn, at, seat, PlayerStatus::Playing);
        }
        if team.is_none() && status != PlayerStatus::Spectating {
            effects::balance(turn, at, seat);
        }
        if rules.content.restores_inventory {
            as_minigame(turn, rules, |turn| inventory::handle(turn, id, InventoryOp::Save));
        }
    }
}

fn activate(turn: &mut Turn, at: usize) {
    enter_phase(turn, at, Phase::Active);
    if turn.logic.matches.all[at].round > 0 {
        begin_round(turn, at, turn.logic.matches.all[at].round);
    }
}

/// A round that is set while the match is STARTING begins when it is ACTIVE.
pub fn set_round(turn: &mut Turn, at: usize, round: i64) -> Result<(), Fault> {
    match turn.logic.matches.all[at].phase {
        _ if round < 1 => return Err("rounds count from 1".into()),
        Phase::Starting => turn.logic.matches.all[at].round = round,
        Phase::Active => begin_round(turn, at, round),
        _ => return Err(Fault::Ignored("the match has rounds only while it is ACTIVE")),
    }
    Ok(())
}

fn begin_round(turn: &mut Turn, at: usize, round: i64) {
    let game = &mut turn.logic.matches.all[at];
    let (id, rules) = (game.id, &game.rules(turn.program).content);
    if rules.rounds > 0 && round > rules.rounds.into() {
        return go_past(turn, at, Phase::Active);
    }
    game.round = round;
    turn.logic.set_clock(id, Clock::Round, timed(rules.round_length));
    tell(turn, at, MatchChange::Round { round });
    queue_match_hooks(turn, at, Trigger::RoundStart);
}

/// Goes on to the next spell of extra time, or to the ending.
fn go_past(turn: &mut Turn, at: usize, over: Phase) {
    let game = &turn.logic.matches.all[at];
    let rules = game.rules(turn.program);
    let is_wanted = !rules.content.extra_time_only_if_tied || game.leader().is_none();
    let spells = [(Phase::Overtime, rules.content.overtime), (Phase::SuddenDeath, rules.content.sudden_death)];
    match spells.into_iter().find(|(phase, length)| is_wanted && *phase > over && *length > Time::ZERO) {
        Some((phase, _)) => enter_phase(turn, at, phase),
        None => finish(turn, at, game.winner_by_the_rules(rules)),
    }
}

pub fn clock_due(turn: &mut Turn, id: MatchId, clock: Clock) {
    let Some(at) = turn.logic.matches.with_id(id) else { return };
    let game = &mut turn.logic.matches.all[at];
    (turn.cause, turn.because) = (Some(&game.rules(turn.program).cause), None);
    match (clock, game.phase) {
        (Clock::Timer(timer), _) => {
            game.elapsed.insert(timer);
            tell(turn, at, MatchChange::Timer { timer: turn.program.id(timer), state: "elapsed" });
            let context = Context { instance: Some(id), ..Context::default() };
            turn.run_blocks(&[turn.program.minigames.timers[timer].on_elapsed], context);
        }
        (Clock::Round, Phase::Active) => {
            let next = game.round.saturating_add(1);
            begin_round(turn, at, next);
        }
        (Clock::Phase, Phase::WaitingForPlayers) => start_match(turn, at),
        (Clock::Phase, over @ (Phase::Overtime | Phase::SuddenDeath)) => go_past(turn, at, over),
        (Clock::Phase, Phase::Ending) => reset(turn, at),
        _ => {}
    }
}

/// Ends a match that is decided, or closes one that is reset. It comes after effects, so that it sees all of them.
#[inline]
pub fn judge(turn: &mut Turn) -> bool {
    for at in 0..turn.logic.matches.all.len() {
        let game = &turn.logic.matches.all[at];
        let rules = game.rules(turn.program);
        let is_won = || rules.content.ends_on_win && game.outcome(rules).is_some();
        let is_decided =
            game.phase.is_played() && (is_won() || !game.players.iter().any(Participant::is_in_the_running));
        if is_decided || game.phase == Phase::Resetting {
            (turn.cause, turn.because) = (Some(&rules.cause), trace::last_change_to_matches(turn));
            if is_decided {
                finish(turn, at, game.winner_by_the_rules(rules))
            } else {
                close(turn, at)
            }
            return true;
        }
    }
    false
}

pub fn end(turn: &mut Turn, at: usize, winner: Option<Contender>) -> Result<(), Fault> {
    match turn.logic.matches.all[at].phase {
        Phase::WaitingForPlayers => return Err(Fault::Ignored("the match is still waiting for players")),
        Phase::Ending | Phase::Resetting => return Err(Fault::Ignored("the match has ended already")),
        _ => finish(turn, at, winner),
    }
    Ok(())
}

pub fn finish(turn: &mut Turn, at: usize, winner: Option<Contender>) {
    turn.logic.matches.all[at].winner = winner;
    enter_phase(turn, at, Phase::Ending);
    let game = turn.logic.matches.all[at].clone();
    let winners = game.players.iter().filter(|it| game.has_won(it)).map(|it| it.id).collect();
    let team = if let Some(Contender::Team(team)) = winner { Some(turn.program.id(team)) } else { None };
    tell(turn, at, MatchChange::Result { winners, team });
    let (instance, because) = (Some(game.id), turn.logic.traced);

    // Items first, or they would take the place of the rewards.
    for player in &game.players {
        as_minigame(turn, game.rules(turn.program), |turn| inventory::handle(turn, player.id, InventoryOp::Restore));
    }
    for (recipients, block) in &game.rules(turn.program).rewards {
        let is_due = |it: &&Participant| match recipients {
            _ if it.status == PlayerStatus::Spectating => false,
            Recipients::Winners => game.has_won(it),
            Recipients::Others => !game.has_won(it),
            Recipients::Everyone => true,
        };
        for player in game.players.iter().filter(is_due) {
            turn.queue_block(*block, Context { instance, because, ..Context::of(Some(player.id)) });
        }
    }
}

/// The match is closed once the hooks of this phase have run.
pub fn reset(turn: &mut Turn, at: usize) {
    if turn.logic.matches.all[at].phase != Phase::Resetting {
        enter_phase(turn, at, Phase::Resetting);
    }
}

fn close(turn: &mut Turn, at: usize) {
    let (program, &Match { id, map, .. }) = (turn.program, &turn.logic.matches.all[at]);
    while let Some(first) = turn.logic.matches.all[at].players.first() {
        let_out(turn, at, first.id, true);
    }
    props::clear_props(turn, at);
    tell(turn, at, MatchChange::Closed);
    turn.logic.matches.all.remove(at);
    for flag in program.flags_of(map) {
        _ = values::set(turn, flag, program.slots[flag].initial.clone(), &Context::default());
    }
    turn.logic.timers.cancel(|timer| match &timer.alarm {
        Alarm::Hook(Wait::Cooldown, firing) => {
            firing.instance == Some(id) && program.levels.serves(firing.hook) != Serves::Any
        }
        _ => false,
    });
    queue::serve(turn, program.minigames.maps[map].minigame);
}

pub fn let_out(turn: &mut Turn, at: usize, player: PlayerId, stays: bool) {
    let game = &mut turn.logic.matches.all[at];
    let has_played = game.seat(player).is_some_and(|seat| game.players.remove(seat).status != PlayerStatus::Waiting);
    for other in &mut game.players {
        other.last_hit_by.take_if(|by| *by == player);
    }
    let rules = game.rules(turn.program);
    tell(turn, at, MatchChange::Left { player });
    as_minigame(turn, rules, |turn| {
        props::dismount(turn, player);
        inventory::handle(turn, player, InventoryOp::Restore);
        if stays
            && has_played
            && let Some(exit) = rules.exit
        {
            players::teleport(turn, player, exit);
        }
    });
}
