//! Queues, votes, and the opening of matches.

use throughline_schemas::Time;
use throughline_schemas::content::{MapSelection, Minigame, Phase, PlayerStatus};

use super::{Clock, Match, MatchId, Matches, Participant, as_minigame, phases, tell};
use crate::logic::evaluate::Fault;
use crate::logic::timers::Alarm;
use crate::logic::{Context, Logic, Turn};
use crate::program::{Compiled, Ix, Map, QueueOp, Resource};
use crate::{Audience, Event, MatchChange, PlayerId, QueueChange};

const VOTE_LENGTH: Time = Time::from_millis(30_000);

#[derive(Clone, Debug, Hash)]
pub struct Queued {
    pub player: PlayerId,
    pub minigame: Ix<Minigame>,
    pub vote: Option<Ix<Map>>,
}

impl Matches {
    pub fn queued(&self, minigame: Ix<Minigame>) -> impl Iterator<Item = &Queued> {
        self.queue.iter().filter(move |it| it.minigame == minigame)
    }

    fn free_maps(&self, program: &Compiled, minigame: Ix<Minigame>) -> Vec<Ix<Map>> {
        program.minigames.maps_of(minigame).filter(|map| self.on_map(*map).is_none()).collect()
    }

    /// The maps that can be voted for.
    pub fn ballot(&self, program: &Compiled, minigame: Ix<Minigame>) -> Vec<Ix<Map>> {
        let mut maps = self.free_maps(program, minigame);
        let is_by_vote = program.minigames.all[minigame].content.map_selection == MapSelection::Vote;
        maps.retain(|map| is_by_vote && !program.minigames.maps[*map].name.is_empty());
        maps
    }

    fn has_quorum(&self, program: &Compiled, minigame: Ix<Minigame>) -> bool {
        self.queued(minigame).count() >= program.minigames.all[minigame].content.min_players as usize
    }
}

impl Logic {
    pub(crate) fn vote_left(&self, minigame: Ix<Minigame>) -> Option<Time> {
        self.timers.iter().find(|it| matches!(it.alarm, Alarm::Vote(of) if of == minigame)).map(|it| it.due - self.now)
    }

    /// Returns whether a vote was open.
    fn stop_vote(&mut self, minigame: Ix<Minigame>) -> bool {
        let was_open = self.vote_left(minigame).is_some();
        self.timers.cancel(|it| matches!(it.alarm, Alarm::Vote(of) if of == minigame));
        was_open
    }
}

pub fn execute_on_queue(turn: &mut Turn, op: &QueueOp, context: &mut Context) -> Result<(), Fault> {
    match op {
        QueueOp::Join(minigame) => enqueue(turn, turn.involved(context)?, *minigame),
        QueueOp::Leave => withdraw(turn, turn.involved(context)?, true),
        QueueOp::Vote(map) => vote(turn, turn.involved(context)?, map),
        QueueOp::Launch(minigame) if !turn.logic.matches.has_quorum(turn.program, *minigame) => {
            Err(Fault::Ignored("too few players are queued"))
        }
        QueueOp::Launch(minigame) => {
            let was_open = turn.logic.stop_vote(*minigame);
            launch(turn, *minigame, was_open).map(|_| serve(turn, *minigame))
        }
        QueueOp::Open(minigame, map) => open_for(turn, *minigame, *map, context),
    }
}

fn tell_queue(turn: &mut Turn, audience: Audience, minigame: Ix<Minigame>, change: QueueChange) {
    turn.emit_to(audience, Event::Queue { minigame: turn.program.id(minigame), change });
    turn.note_change(Resource::Matches);
}

pub fn enqueue(turn: &mut Turn, player: PlayerId, minigame: Ix<Minigame>) -> Result<(), Fault> {
    if turn.logic.matches.of_player(player).is_some() {
        return Err(Fault::Ignored("the player is in a match already"));
    } else if turn.logic.matches.queued(minigame).any(|it| it.player == player) {
        return Err(Fault::Ignored("the player is in that queue already"));
    }
    dequeue(turn, player);
    turn.logic.matches.queue.push(Queued { player, minigame, vote: None });
    tell_queue(turn, Audience::All, minigame, QueueChange::Joined { player });
    serve(turn, minigame);
    Ok(())
}

fn dequeue(turn: &mut Turn, player: PlayerId) -> Option<()> {
    let place = turn.logic.matches.queue.iter().position(|it| it.player == player)?;
    let minigame = turn.logic.matches.queue.remove(place).minigame;
    tell_queue(turn, Audience::All, minigame, QueueChange::Left { player });
    serve(turn, minigame);
    Some(())
}

/// Takes a player out of their queue or their match. One who `stays` in the game is sent to the minigame's exit.
pub fn withdraw(turn: &mut Turn, player: PlayerId, stays: bool) -> Result<(), Fault> {
    let Some(at) = turn.logic.matches.of_player(player) else {
        return dequeue(turn, player).ok_or(Fault::Ignored("the player is in no queue and no match"));
    };
    phases::let_out(turn, at, player, stays);
    let game = &turn.logic.matches.all[at];
    if game.players.is_empty() {
        phases::reset(turn, at);
    } else if game.phase == Phase::WaitingForPlayers {
        serve(turn, turn.program.minigames.maps[game.map].minigame);
    }
    Ok(())
}

pub fn vote(turn: &mut Turn, player: PlayerId, name: &str) -> Result<(), Fault> {
    let place = turn.logic.matches.queue.iter().position(|it| it.player == player);
    let place = place.ok_or(Fault::Ignored("the player is in no queue"))?;
    let minigame = turn.logic.matches.queue[place].minigame;
    let map = turn
        .program
        .minigames
        .map(minigame, name)
        .filter(|map| turn.logic.matches.ballot(turn.program, minigame).contains(map));
    let map = map.ok_or(Fault::Ignored("that map is not on offer"))?;
    turn.logic.matches.queue[place].vote = Some(map);
    tell_queue(
        turn,
        Audience::All,
        minigame,
        QueueChange::Voted { player, map: turn.program.minigames.maps[map].name.clone() },
    );
    serve(turn, minigame);
    Ok(())
}

pub fn vote_due(turn: &mut Turn, minigame: Ix<Minigame>) {
    turn.cause = Some(&turn.program.minigames.all[minigame].cause);
    _ = launch(turn, minigame, true).map_err(|fault| turn.report_fault(fault));
    serve(turn, minigame);
}

/// Does whatever a minigame's queue calls for now. Every change to the queue, or to which maps are free, ends here.
pub fn serve(turn: &mut Turn, minigame: Ix<Minigame>) {
    let program = turn.program;
    loop {
        for map in program.minigames.maps_of(minigame) {
            if let Some(at) = turn.logic.matches.on_map(map) {
                fill(turn, at);
            }
        }
        let ballot = turn.logic.matches.ballot(program, minigame);
        for queued in turn.logic.matches.queue.iter_mut().filter(|it| it.minigame == minigame) {
            queued.vote.take_if(|map| !ballot.contains(map));
        }
        let can_open = turn.logic.matches.has_quorum(program, minigame)
            && !turn.logic.matches.free_maps(program, minigame).is_empty();
        if !can_open || !program.minigames.all[minigame].content.automatic {
            if turn.logic.stop_vote(minigame) {
                tell_queue(turn, Audience::All, minigame, QueueChange::VoteClosed { map: None });
            }
            return;
        }
        let is_contested = ballot.len() > 1;
        if is_contested && turn.logic.vote_left(minigame).is_none() {
            turn.logic.timers.set(turn.logic.now + VOTE_LENGTH, Alarm::Vote(minigame));
            let maps = ballot.iter().map(|map| program.minigames.maps[*map].name.clone()).collect();
            tell_queue(turn, Audience::All, minigame, QueueChange::VoteOpened { maps, length: VOTE_LENGTH });
        }
        if is_contested && turn.logic.matches.queued(minigame).any(|it| it.vote.is_none()) {
            return;
        }
        let was_open = turn.logic.stop_vote(minigame);
        // After a refusal the players vote again, if there is anything else to vote for.
        let opened = launch(turn, minigame, was_open).map_err(|fault| turn.report_fault(fault));
        if !opened.is_ok_and(|opened| opened || is_contested) {
            return;
        }
    }
}

/// Chooses a map for the queue, and returns whether a match opened on it.
fn launch(turn: &mut Turn, minigame: Ix<Minigame>, after_a_vote: bool) -> Result<bool, Fault> {
    let map = as_minigame(turn, &turn.program.minigames.all[minigame], |turn| choose_map(turn, minigame))?;
    if after_a_vote {
        let map = Some(turn.program.minigames.maps[map].name.clone());
        tell_queue(turn, Audience::All, minigame, QueueChange::VoteClosed { map });
    }
    for queued in turn.logic.matches.queue.iter_mut().filter(|it| it.minigame == minigame) {
        queued.vote = None;
    }
    let players: Vec<_> = turn.logic.matches.queued(minigame).map(|it| it.player).collect();
    let Some(at) = open(turn, map, &players) else { return Ok(false) };
    fill(turn, at);
    Ok(true)
}

/// The most votes decide. A map that cannot be played is taken only if they ask for it, or if there is no other.
fn choose_map(turn: &mut Turn, minigame: Ix<Minigame>) -> Result<Ix<Map>, Fault> {
    let mut maps = turn.logic.matches.free_maps(turn.program, minigame);
    let merit = |map: &Ix<Map>| {
        let votes = turn.logic.matches.queued(minigame).filter(|it| it.vote == Some(*map)).count();
        (votes, !turn.program.minigames.maps[*map].activators.is_empty())
    };
    let best = maps.iter().map(merit).max().ok_or(Fault::Ignored("every map is in use"))?;
    maps.retain(|map| merit(map) == best);
    let by_chance = turn.program.minigames.all[minigame].content.map_selection != MapSelection::First && maps.len() > 1;
    Ok(maps[if by_chance { turn.roll(maps.len() as i64)? as usize - 1 } else { 0 }])
}

fn open_for(turn: &mut Turn, minigame: Ix<Minigame>, map: Option<Ix<Map>>, context: &mut Context) -> Result<(), Fault> {
    let player = context.player.map(|_| turn.involved(context)).transpose()?;
    if player.is_some_and(|player| turn.logic.matches.of_player(player).is_some()) {
        return Err(Fault::Ignored("the player is in a match already"));
    }
    let free =
        turn.logic.matches.free_maps(turn.program, minigame).into_iter().filter(|it| map.is_none_or(|map| map == *it));
    let map = free.min_by_key(|map| turn.program.minigames.maps[*map].activators.is_empty());
    let Some(at) = open(turn, map.ok_or(Fault::Ignored("the map is in use"))?, player.as_slice()) else {
        return Ok(());
    };
    context.instance = Some(turn.logic.matches.all[at].id);
    if let Some(player) = player {
        let_in(turn, at, player);
        dequeue(turn, player);
    }
    serve(turn, minigame);
    Ok(())
}

/// Opens an empty match, or tells the players why it cannot be played.
fn open(turn: &mut Turn, index: Ix<Map>, players: &[PlayerId]) -> Option<usize> {
    let map = &turn.program.minigames.maps[index];
    if map.activators.is_empty() {
        let reason = format!("{} cannot start, because none of its volumes has SetMinigamePhase(ACTIVE)", map.arena);
        for &player in players {
            let change = QueueChange::Refused { player, reason: reason.clone() };
            tell_queue(turn, Audience::Player(player), map.minigame, change);
        }
        if players.is_empty() {
            turn.report(reason);
        }
        return None;
    }
    turn.logic.matches.last_id += 1;
    let at = turn.logic.matches.all.partition_point(|it| it.map < index);
    let game = Match::new(turn.program, MatchId(turn.logic.matches.last_id), index);
    turn.logic.matches.all.insert(at, game);
    phases::enter_phase(turn, at, Phase::WaitingForPlayers);
    Some(at)
}

/// Gives a match that waits the queued players that it has room for, and runs its countdown while it has enough.
fn fill(turn: &mut Turn, at: usize) {
    let Match { id, map, phase: Phase::WaitingForPlayers, .. } = turn.logic.matches.all[at] else { return };
    let minigame = turn.program.minigames.maps[map].minigame;
    let rules = &turn.program.minigames.all[minigame].content;
    while turn.logic.matches.all[at].players.len() < rules.max_players as usize
        && let Some(next) = turn.logic.matches.queue.iter().position(|it| it.minigame == minigame)
    {
        let player = turn.logic.matches.queue.remove(next).player;
        let_in(turn, at, player);
    }
    let length = (turn.logic.matches.all[at].players.len() >= rules.min_players as usize).then_some(rules.countdown);
    if length.is_some() != turn.logic.time_left(id, Clock::Phase).is_some() {
        turn.logic.set_clock(id, Clock::Phase, length);
        tell(turn, at, MatchChange::Countdown { length });
    }
}

fn let_in(turn: &mut Turn, at: usize, id: PlayerId) {
    let (game, status) = (&mut turn.logic.matches.all[at], PlayerStatus::Waiting);
    let lives = game.rules(turn.program).content.lives.into();
    game.players.push(Participant { id, status, team: None, score: 0, lives, spawn_point: None, last_hit_by: None });
    tell(turn, at, MatchChange::Status { player: id, status: status.name() });
}
