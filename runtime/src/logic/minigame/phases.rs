//! The life of a match, from its countdown to its clean-up.

use throughline_schemas::Time;
use throughline_schemas::content::{Phase, PlayerStatus, Recipients, Trigger};

use super::{Clock, Contender, Match, MatchId, Participant};
use crate::logic::evaluate::Fault;
use crate::logic::hooks::Firing;
use crate::logic::timers::{Alarm, Wait};
use crate::logic::{Context, Turn};
use crate::program::{InventoryOp, Serves};
use crate::{MatchChange, PlayerId};

fn timed(length: Time) -> Option<Time> {
    (length > Time::ZERO).then_some(length)
}

impl Turn<'_> {
    pub(super) fn set_phase(&mut self, at: usize, phase: Phase) -> Result<(), Fault> {
        let game = &self.logic.matches[at];
        let rules = game.rules(self.program);
        match (game.phase, phase) {
            (now, _) if now >= phase => return Err(Fault::Ignored("the match has reached that phase already")),
            (_, Phase::Resetting) => self.reset(at),
            (_, Phase::Ending) => self.end(at, game.winner_by_the_rules(rules))?,
            (_, Phase::Starting) if game.players.len() < rules.content.min_players as usize => {
                return Err(Fault::Ignored("the match has too few players"));
            }
            (_, Phase::Starting) => self.start_match(at),
            (Phase::WaitingForPlayers, _) => return Err(Fault::Ignored("the match is still waiting for players")),
            (_, Phase::Active) => self.activate(at),
            (Phase::Starting, _) => return Err(Fault::Ignored("the match is not ACTIVE yet")),
            _ => self.enter_phase(at, phase),
        }
        Ok(())
    }

    pub(super) fn enter_phase(&mut self, at: usize, phase: Phase) {
        let game = &mut self.logic.matches[at];
        game.phase = phase;
        let (id, rules) = (game.id, &game.rules(self.program).content);
        let length = match phase {
            Phase::Overtime => timed(rules.overtime),
            Phase::SuddenDeath => timed(rules.sudden_death),
            Phase::Ending => Some(rules.ending_length),
            _ => None,
        };
        // The authors' timers go on until there is a result.
        let is_over = |clock| phase >= Phase::Ending || !matches!(clock, Clock::Timer(_));
        self.logic.timers.cancel(|it| matches!(it.alarm, Alarm::Match(of, clock) if of == id && is_over(clock)));
        self.logic.set_clock(id, Clock::Phase, length);
        self.tell(at, MatchChange::Phase { phase: phase.name() });
        self.queue_match_hooks(at, Trigger::PhaseStart(phase));
    }

    fn queue_match_hooks(&mut self, at: usize, trigger: Trigger) {
        let (program, Match { id, map, .. }) = (self.program, &self.logic.matches[at]);
        let (instance, because) = (Some(*id), self.logic.traced);
        for hook in program.hooks_on(*map, trigger) {
            self.queue_hook(Firing { hook, copy: 0, player: None, instance, because });
        }
    }

    fn start_match(&mut self, at: usize) {
        self.enter_phase(at, Phase::Starting);
        let saves_items = self.logic.matches[at].rules(self.program).content.restores_inventory;
        for seat in 0..self.logic.matches[at].players.len() {
            let Participant { id, status, team, .. } = self.logic.matches[at].players[seat];
            if status == PlayerStatus::Waiting {
                self.set_status(at, seat, PlayerStatus::Playing);
            }
            if team.is_none() && status != PlayerStatus::Spectating {
                self.balance(at, seat);
            }
            if saves_items {
                self.handle_inventory(id, InventoryOp::Save);
            }
        }
    }

    fn activate(&mut self, at: usize) {
        self.enter_phase(at, Phase::Active);
        if self.logic.matches[at].round > 0 {
            self.begin_round(at, self.logic.matches[at].round);
        }
    }

    /// A round that is set while the match is STARTING begins when it is ACTIVE.
    pub(super) fn set_round(&mut self, at: usize, round: i64) -> Result<(), Fault> {
        match self.logic.matches[at].phase {
            _ if round < 1 => return Err("rounds count from 1".into()),
            Phase::Starting => self.logic.matches[at].round = round,
            Phase::Active => self.begin_round(at, round),
            _ => return Err(Fault::Ignored("the match has rounds only while it is ACTIVE")),
        }
        Ok(())
    }

    fn begin_round(&mut self, at: usize, round: i64) {
        let game = &mut self.logic.matches[at];
        let (id, rules) = (game.id, &game.rules(self.program).content);
        if rules.rounds > 0 && round > rules.rounds.into() {
            return self.go_past(at, Phase::Active);
        }
        game.round = round;
        self.logic.set_clock(id, Clock::Round, timed(rules.round_length));
        self.tell(at, MatchChange::Round { round });
        self.queue_match_hooks(at, Trigger::RoundStart);
    }

    /// Goes on to the next spell of extra time, or to the ending.
    fn go_past(&mut self, at: usize, over: Phase) {
        let game = &self.logic.matches[at];
        let rules = game.rules(self.program);
        let is_wanted = !rules.content.extra_time_only_if_tied || game.leader().is_none();
        let spells = [(Phase::Overtime, rules.content.overtime), (Phase::SuddenDeath, rules.content.sudden_death)];
        match spells.into_iter().find(|(phase, length)| is_wanted && *phase > over && *length > Time::ZERO) {
            Some((phase, _)) => self.enter_phase(at, phase),
            None => self.finish(at, game.winner_by_the_rules(rules)),
        }
    }

    pub(in crate::logic) fn clock_due(&mut self, id: MatchId, clock: Clock) {
        let Some(at) = self.logic.match_with(id) else { return };
        let game = &mut self.logic.matches[at];
        (self.cause, self.because) = (Some(&game.rules(self.program).cause), None);
        match (clock, game.phase) {
            (Clock::Timer(timer), _) => {
                game.elapsed.insert(timer);
                self.tell(at, MatchChange::Timer { timer: self.program.id(timer), state: "elapsed" });
                let context = Context { instance: Some(id), ..Context::default() };
                self.run_blocks(&[self.program.minigames.timers[timer].on_elapsed], context);
            }
            (Clock::Round, Phase::Active) => {
                let next = game.round.saturating_add(1);
                self.begin_round(at, next);
            }
            (Clock::Phase, Phase::WaitingForPlayers) => self.start_match(at),
            (Clock::Phase, over @ (Phase::Overtime | Phase::SuddenDeath)) => self.go_past(at, over),
            (Clock::Phase, Phase::Ending) => self.reset(at),
            _ => {}
        }
    }

    /// Ends a match that is decided, or closes one that is reset. It comes after effects, so that it sees all of them.
    pub(in crate::logic) fn judge_matches(&mut self) -> bool {
        for at in 0..self.logic.matches.len() {
            let game = &self.logic.matches[at];
            let rules = game.rules(self.program);
            let is_won = || rules.content.ends_on_win && game.outcome(rules).is_some();
            let is_decided =
                game.phase.is_played() && (is_won() || !game.players.iter().any(Participant::is_in_the_running));
            if is_decided || game.phase == Phase::Resetting {
                (self.cause, self.because) = (Some(&rules.cause), self.last_change_to_matches());
                if is_decided {
                    self.finish(at, game.winner_by_the_rules(rules))
                } else {
                    self.close(at)
                }
                return true;
            }
        }
        false
    }

    pub(super) fn end(&mut self, at: usize, winner: Option<Contender>) -> Result<(), Fault> {
        match self.logic.matches[at].phase {
            Phase::WaitingForPlayers => return Err(Fault::Ignored("the match is still waiting for players")),
            Phase::Ending | Phase::Resetting => return Err(Fault::Ignored("the match has ended already")),
            _ => self.finish(at, winner),
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, at: usize, winner: Option<Contender>) {
        self.logic.matches[at].winner = winner;
        self.enter_phase(at, Phase::Ending);
        let game = self.logic.matches[at].clone();
        let winners = game.players.iter().filter(|it| game.has_won(it)).map(|it| it.id).collect();
        let team = if let Some(Contender::Team(team)) = winner { Some(self.program.id(team)) } else { None };
        self.tell(at, MatchChange::Result { winners, team });
        let (instance, because) = (Some(game.id), self.logic.traced);

        // Items first, or they would take the place of the rewards.
        game.players.iter().for_each(|it| self.handle_inventory(it.id, InventoryOp::Restore));
        for (recipients, block) in &game.rules(self.program).rewards {
            let is_due = |it: &&Participant| match recipients {
                _ if it.status == PlayerStatus::Spectating => false,
                Recipients::Winners => game.has_won(it),
                Recipients::Others => !game.has_won(it),
                Recipients::Everyone => true,
            };
            for player in game.players.iter().filter(is_due) {
                self.queue_block(*block, Context { instance, because, ..Context::of(Some(player.id)) });
            }
        }
    }

    /// The match is closed once the hooks of this phase have run.
    pub(super) fn reset(&mut self, at: usize) {
        if self.logic.matches[at].phase != Phase::Resetting {
            self.enter_phase(at, Phase::Resetting);
        }
    }

    fn close(&mut self, at: usize) {
        let (program, &Match { id, map, .. }) = (self.program, &self.logic.matches[at]);
        while let Some(first) = self.logic.matches[at].players.first() {
            self.let_out(at, first.id, true);
        }
        self.clear_props(at);
        self.tell(at, MatchChange::Closed);
        self.logic.matches.remove(at);
        for flag in program.flags_of(map) {
            _ = self.set(flag, program.slots[flag].initial.clone(), &Context::default());
        }
        self.logic.timers.cancel(|timer| match &timer.alarm {
            Alarm::Hook(Wait::Cooldown, firing) => {
                firing.instance == Some(id) && program.levels.serves(firing.hook) != Serves::Any
            }
            _ => false,
        });
        self.serve(program.minigames.maps[map].minigame);
    }

    pub(super) fn let_out(&mut self, at: usize, player: PlayerId, stays: bool) {
        let game = &mut self.logic.matches[at];
        let has_played =
            game.seat(player).is_some_and(|seat| game.players.remove(seat).status != PlayerStatus::Waiting);
        game.players.iter_mut().for_each(|other| _ = other.last_hit_by.take_if(|by| *by == player));
        let exit = game.rules(self.program).exit.filter(|_| stays && has_played);
        self.tell(at, MatchChange::Left { player });
        self.dismount(player);
        self.handle_inventory(player, InventoryOp::Restore);
        exit.into_iter().for_each(|exit| self.teleport(player, exit));
    }
}
