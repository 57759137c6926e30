//! Queues, votes, and the opening of matches.

use throughline_schemas::Time;
use throughline_schemas::content::{MapSelection, Minigame, Phase, PlayerStatus};

use super::{Clock, Match, MatchId, Participant};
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

impl Logic {
    pub(crate) fn queued(&self, minigame: Ix<Minigame>) -> impl Iterator<Item = &Queued> {
        self.queue.iter().filter(move |it| it.minigame == minigame)
    }

    fn free_maps(&self, program: &Compiled, minigame: Ix<Minigame>) -> Vec<Ix<Map>> {
        program.minigames.maps_of(minigame).filter(|map| self.match_on(*map).is_none()).collect()
    }

    /// The maps that can be voted for.
    pub(crate) fn ballot(&self, program: &Compiled, minigame: Ix<Minigame>) -> Vec<Ix<Map>> {
        let mut maps = self.free_maps(program, minigame);
        let is_by_vote = program.minigames.all[minigame].content.map_selection == MapSelection::Vote;
        maps.retain(|map| is_by_vote && !program.minigames.maps[*map].name.is_empty());
        maps
    }

    pub(crate) fn vote_left(&self, minigame: Ix<Minigame>) -> Option<Time> {
        self.timers.iter().find(|it| matches!(it.alarm, Alarm::Vote(of) if of == minigame)).map(|it| it.due - self.now)
    }

    fn has_quorum(&self, program: &Compiled, minigame: Ix<Minigame>) -> bool {
        self.queued(minigame).count() >= program.minigames.all[minigame].content.min_players as usize
    }

    /// Returns whether a vote was open.
    fn stop_vote(&mut self, minigame: Ix<Minigame>) -> bool {
        let was_open = self.vote_left(minigame).is_some();
        self.timers.cancel(|it| matches!(it.alarm, Alarm::Vote(of) if of == minigame));
        was_open
    }
}

impl Turn<'_> {
    pub(in crate::logic) fn execute_on_queue(&mut self, op: &QueueOp, context: &mut Context) -> Result<(), Fault> {
        match op {
            QueueOp::Join(minigame) => self.enqueue(self.involved(context)?, *minigame),
            QueueOp::Leave => self.withdraw(self.involved(context)?, true),
            QueueOp::Vote(map) => self.vote(self.involved(context)?, map),
            QueueOp::Launch(minigame) if !self.logic.has_quorum(self.program, *minigame) => {
                Err(Fault::Ignored("too few players are queued"))
            }
            QueueOp::Launch(minigame) => {
                let was_open = self.logic.stop_vote(*minigame);
                self.launch(*minigame, was_open).map(|_| self.serve(*minigame))
            }
            QueueOp::Open(minigame, map) => self.open_for(*minigame, *map, context),
        }
    }

    fn tell_queue(&mut self, audience: Audience, minigame: Ix<Minigame>, change: QueueChange) {
        self.emit_to(audience, Event::Queue { minigame: self.program.id(minigame), change });
        self.note_change(Resource::Matches);
    }

    pub fn enqueue(&mut self, player: PlayerId, minigame: Ix<Minigame>) -> Result<(), Fault> {
        if self.logic.match_of(player).is_some() {
            return Err(Fault::Ignored("the player is in a match already"));
        } else if self.logic.queued(minigame).any(|it| it.player == player) {
            return Err(Fault::Ignored("the player is in that queue already"));
        }
        self.dequeue(player);
        self.logic.queue.push(Queued { player, minigame, vote: None });
        self.tell_queue(Audience::All, minigame, QueueChange::Joined { player });
        self.serve(minigame);
        Ok(())
    }

    fn dequeue(&mut self, player: PlayerId) -> Option<()> {
        let place = self.logic.queue.iter().position(|it| it.player == player)?;
        let minigame = self.logic.queue.remove(place).minigame;
        self.tell_queue(Audience::All, minigame, QueueChange::Left { player });
        self.serve(minigame);
        Some(())
    }

    /// Takes a player out of their queue or their match. One who `stays` in the game is sent to the minigame's exit.
    pub fn withdraw(&mut self, player: PlayerId, stays: bool) -> Result<(), Fault> {
        let Some(at) = self.logic.match_of(player) else {
            return self.dequeue(player).ok_or(Fault::Ignored("the player is in no queue and no match"));
        };
        self.let_out(at, player, stays);
        let game = &self.logic.matches[at];
        if game.players.is_empty() {
            self.reset(at);
        } else if game.phase == Phase::WaitingForPlayers {
            self.serve(self.program.minigames.maps[game.map].minigame);
        }
        Ok(())
    }

    pub fn vote(&mut self, player: PlayerId, name: &str) -> Result<(), Fault> {
        let place = self.logic.queue.iter().position(|it| it.player == player);
        let place = place.ok_or(Fault::Ignored("the player is in no queue"))?;
        let minigame = self.logic.queue[place].minigame;
        let map = self
            .program
            .minigames
            .map(minigame, name)
            .filter(|map| self.logic.ballot(self.program, minigame).contains(map));
        let map = map.ok_or(Fault::Ignored("that map is not on offer"))?;
        self.logic.queue[place].vote = Some(map);
        self.tell_queue(
            Audience::All,
            minigame,
            QueueChange::Voted { player, map: self.program.minigames.maps[map].name.clone() },
        );
        self.serve(minigame);
        Ok(())
    }

    pub(in crate::logic) fn vote_due(&mut self, minigame: Ix<Minigame>) {
        self.cause = Some(&self.program.minigames.all[minigame].cause);
        _ = self.launch(minigame, true).map_err(|fault| self.report_fault(fault));
        self.serve(minigame);
    }

    /// Does whatever a minigame's queue calls for now. Every change to the queue, or to which maps are free, ends here.
    pub(super) fn serve(&mut self, minigame: Ix<Minigame>) {
        let program = self.program;
        loop {
            program.minigames.maps_of(minigame).for_each(|map| _ = self.logic.match_on(map).map(|at| self.fill(at)));
            let ballot = self.logic.ballot(program, minigame);
            for queued in self.logic.queue.iter_mut().filter(|it| it.minigame == minigame) {
                queued.vote.take_if(|map| !ballot.contains(map));
            }
            let can_open =
                self.logic.has_quorum(program, minigame) && !self.logic.free_maps(program, minigame).is_empty();
            if !can_open || !program.minigames.all[minigame].content.automatic {
                if self.logic.stop_vote(minigame) {
                    self.tell_queue(Audience::All, minigame, QueueChange::VoteClosed { map: None });
                }
                return;
            }
            let is_contested = ballot.len() > 1;
            if is_contested && self.logic.vote_left(minigame).is_none() {
                self.logic.timers.set(self.logic.now + VOTE_LENGTH, Alarm::Vote(minigame));
                let maps = ballot.iter().map(|map| program.minigames.maps[*map].name.clone()).collect();
                self.tell_queue(Audience::All, minigame, QueueChange::VoteOpened { maps, length: VOTE_LENGTH });
            }
            if is_contested && self.logic.queued(minigame).any(|it| it.vote.is_none()) {
                return;
            }
            let was_open = self.logic.stop_vote(minigame);
            // After a refusal the players vote again, if there is anything else to vote for.
            let opened = self.launch(minigame, was_open).map_err(|fault| self.report_fault(fault));
            if !opened.is_ok_and(|opened| opened || is_contested) {
                return;
            }
        }
    }

    /// Chooses a map for the queue, and returns whether a match opened on it.
    fn launch(&mut self, minigame: Ix<Minigame>, after_a_vote: bool) -> Result<bool, Fault> {
        let map = self.choose_map(minigame)?;
        if after_a_vote {
            let map = Some(self.program.minigames.maps[map].name.clone());
            self.tell_queue(Audience::All, minigame, QueueChange::VoteClosed { map });
        }
        self.logic.queue.iter_mut().filter(|it| it.minigame == minigame).for_each(|it| it.vote = None);
        let players: Vec<_> = self.logic.queued(minigame).map(|it| it.player).collect();
        Ok(self.open(map, &players).map(|at| self.fill(at)).is_some())
    }

    /// The most votes decide. A map that cannot be played is taken only if they ask for it, or if there is no other.
    fn choose_map(&mut self, minigame: Ix<Minigame>) -> Result<Ix<Map>, Fault> {
        let mut maps = self.logic.free_maps(self.program, minigame);
        let merit = |map: &Ix<Map>| {
            let votes = self.logic.queued(minigame).filter(|it| it.vote == Some(*map)).count();
            (votes, !self.program.minigames.maps[*map].activators.is_empty())
        };
        let best = maps.iter().map(merit).max().ok_or(Fault::Ignored("every map is in use"))?;
        maps.retain(|map| merit(map) == best);
        let by_chance =
            self.program.minigames.all[minigame].content.map_selection != MapSelection::First && maps.len() > 1;
        Ok(maps[if by_chance { self.roll(maps.len() as i64)? as usize - 1 } else { 0 }])
    }

    fn open_for(&mut self, minigame: Ix<Minigame>, map: Option<Ix<Map>>, context: &mut Context) -> Result<(), Fault> {
        let player = context.player.map(|_| self.involved(context)).transpose()?;
        if player.is_some_and(|player| self.logic.match_of(player).is_some()) {
            return Err(Fault::Ignored("the player is in a match already"));
        }
        let free =
            self.logic.free_maps(self.program, minigame).into_iter().filter(|it| map.is_none_or(|map| map == *it));
        let map = free.min_by_key(|map| self.program.minigames.maps[*map].activators.is_empty());
        let Some(at) = self.open(map.ok_or(Fault::Ignored("the map is in use"))?, player.as_slice()) else {
            return Ok(());
        };
        context.instance = Some(self.logic.matches[at].id);
        if let Some(player) = player {
            self.let_in(at, player);
            self.dequeue(player);
        }
        self.serve(minigame);
        Ok(())
    }

    /// Opens an empty match, or tells the players why it cannot be played.
    fn open(&mut self, index: Ix<Map>, players: &[PlayerId]) -> Option<usize> {
        let map = &self.program.minigames.maps[index];
        if map.activators.is_empty() {
            let reason =
                format!("{} cannot start, because none of its volumes has SetMinigamePhase(ACTIVE)", map.arena);
            for &player in players {
                let change = QueueChange::Refused { player, reason: reason.clone() };
                self.tell_queue(Audience::Player(player), map.minigame, change);
            }
            if players.is_empty() {
                self.report(reason);
            }
            return None;
        }
        self.logic.matches_opened += 1;
        let at = self.logic.matches.partition_point(|it| it.map < index);
        self.logic.matches.insert(at, Match::new(self.program, MatchId(self.logic.matches_opened), index));
        self.enter_phase(at, Phase::WaitingForPlayers);
        Some(at)
    }

    /// Gives a match that waits the queued players that it has room for, and runs its countdown while it has enough.
    fn fill(&mut self, at: usize) {
        let Match { id, map, phase: Phase::WaitingForPlayers, .. } = self.logic.matches[at] else { return };
        let minigame = self.program.minigames.maps[map].minigame;
        let rules = &self.program.minigames.all[minigame].content;
        while self.logic.matches[at].players.len() < rules.max_players as usize
            && let Some(next) = self.logic.queue.iter().position(|it| it.minigame == minigame)
        {
            let player = self.logic.queue.remove(next).player;
            self.let_in(at, player);
        }
        let length = (self.logic.matches[at].players.len() >= rules.min_players as usize).then_some(rules.countdown);
        if length.is_some() != self.logic.time_left(id, Clock::Phase).is_some() {
            self.logic.set_clock(id, Clock::Phase, length);
            self.tell(at, MatchChange::Countdown { length });
        }
    }

    fn let_in(&mut self, at: usize, id: PlayerId) {
        let (game, status) = (&mut self.logic.matches[at], PlayerStatus::Waiting);
        let lives = game.rules(self.program).content.lives.into();
        game.players.push(Participant {
            id,
            status,
            team: None,
            score: 0,
            lives,
            spawn_point: None,
            last_hit_by: None,
        });
        self.tell(at, MatchChange::Status { player: id, status: status.name() });
    }
}
