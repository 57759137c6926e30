//! Carries out the effects on a match: one arm for each.

use std::mem;
use std::sync::Arc;

use throughline_schemas::content::{MatchObjective, MatchTimer, ObjectiveStatus, Phase, PlayerStatus, Team};

use super::{Clock, Contender, Participant, Progress};
use crate::logic::evaluate::{Fault, OVERFLOW};
use crate::logic::{Context, Turn};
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

impl Turn<'_> {
    pub(in crate::logic) fn execute_on_match(&mut self, op: &MatchOp, context: &mut Context) -> Result<(), Fault> {
        let at = self.require_match(context)?;
        let id = self.logic.matches[at].id;
        match op {
            MatchOp::SetPhase(phase) => self.set_phase(at, *phase)?,
            MatchOp::End(winner) => self.end(at, self.contender(at, *winner, context)?)?,
            MatchOp::Round(by) => {
                let round = self.amount(by, context)?.applied_to(self.logic.matches[at].round)?;
                self.set_round(at, round)?;
            }
            MatchOp::ForEachPlayer(ops) => {
                for player in self.logic.matches[at].players.iter().map(|it| Some(it.id)).collect::<Vec<_>>() {
                    self.execute_all(ops, &mut Context { player, instance: Some(id), ..context.clone() });
                }
            }
            MatchOp::AssignTeam(None) => self.balance(at, self.participant(at, context)?),
            MatchOp::AssignTeam(Some(team)) => {
                self.squad(at, Some(*team), context)?;
                self.set_team(at, self.participant(at, context)?, *team);
            }
            MatchOp::Status(status) => self.set_status(at, self.participant(at, context)?, *status),
            MatchOp::Score(whom, by) => {
                let amount = self.undecided(at).and_then(|()| self.amount(by, context))?;
                self.modify_score(at, *whom, amount, context)?;
            }
            MatchOp::Kill(points) => self.award_kill(at, self.participant(at, context)?, *points)?,
            MatchOp::ResetScores => {
                self.undecided(at)?;
                (0..self.logic.matches[at].players.len()).for_each(|seat| self.set_score(at, seat, 0));
                (0..self.logic.matches[at].teams.len()).for_each(|squad| self.set_team_score(at, squad, 0));
            }
            MatchOp::Lives(by) => {
                let seat = self.undecided(at).and_then(|()| self.participant(at, context))?;
                let lives = self.amount(by, context)?.applied_to(self.logic.matches[at].players[seat].lives)?;
                self.set_lives(at, seat, lives.max(0));
            }
            MatchOp::Timer { timer, running } => self.set_timer(at, *timer, *running)?,
            MatchOp::ObjectiveStatus(objective, status) => {
                let (old, needed) = self.objective(at, *objective)?;
                let count = match (old.status, *status) {
                    (_, ObjectiveStatus::Complete) => needed,
                    (ObjectiveStatus::Complete, _) => 0,
                    _ => old.count,
                };
                self.set_objective(at, *objective, *status, count, context);
            }
            MatchOp::ObjectiveProgress(objective, by) => {
                let (Progress { status: ObjectiveStatus::Active, count, .. }, needed) =
                    self.objective(at, *objective)?
                else {
                    return Err(Fault::Ignored("the objective is not active"));
                };
                let count = self.amount(by, context)?.applied_to(count.into())?.clamp(0, needed.into()) as u32;
                let status = if count == needed { ObjectiveStatus::Complete } else { ObjectiveStatus::Active };
                self.set_objective(at, *objective, status, count, context);
            }
            MatchOp::SpawnPoint(Whom::Player, spawn_point) => {
                let seat = self.participant(at, context)?;
                self.logic.matches[at].players[seat].spawn_point = Some(*spawn_point);
            }
            MatchOp::SpawnPoint(Whom::Team(team), spawn_point) => {
                let squad = self.squad(at, *team, context)?;
                self.logic.matches[at].teams[squad].spawn_point = Some(*spawn_point);
            }
            MatchOp::SpawnPoint(Whom::Everyone, spawn_point) => self.logic.matches[at].spawn_point = Some(*spawn_point),
            MatchOp::Respawn => self.respawn(at, self.participant(at, context)?)?,
            MatchOp::Message(whom, text) => self.send_message(at, *whom, text, context)?,
            MatchOp::Spawn(template, spawn_point, purpose) => {
                self.spawn_prop(at, *template, *spawn_point, *purpose, context)?;
            }
            MatchOp::Blocks(volume, block) => self.place_blocks(at, *volume, block.clone()),
        }
        Ok(())
    }

    /// The involved player's position among those of a match.
    pub(super) fn participant(&self, at: usize, context: &Context) -> Result<usize, Fault> {
        self.logic.matches[at].seat(self.involved(context)?).ok_or(Fault::Ignored("the player is not in the match"))
    }

    /// The position of a team, or of the involved player's.
    pub(super) fn squad(&self, at: usize, team: Option<Ix<Team>>, context: &Context) -> Result<usize, Fault> {
        let game = &self.logic.matches[at];
        let own =
            || game.players[self.participant(at, context)?].team.ok_or(Fault::Ignored("the player is on no team"));
        let team = team.map_or_else(own, Ok)?;
        game.teams.iter().position(|it| it.id == team).ok_or_else(|| self.foreign(at, &self.program.id(team)))
    }

    fn foreign(&self, at: usize, id: &str) -> Fault {
        Fault::Error(format!("`{id}` is no part of `{}`", self.logic.matches[at].rules(self.program).content.id))
    }

    fn undecided(&self, at: usize) -> Result<(), Fault> {
        if self.logic.matches[at].phase < Phase::Ending { Ok(()) } else { Err(Fault::Ignored("the match has ended")) }
    }

    fn amount(&mut self, adjustment: &Adjustment, context: &Context) -> Result<Amount, Fault> {
        let (Adjustment::Add(expr) | Adjustment::Subtract(expr) | Adjustment::To(expr)) = adjustment;
        let Value::Int(amount) = self.evaluate(expr, context)? else { return Err("this is not a whole number".into()) };
        Ok(match adjustment {
            Adjustment::Add(_) => Amount::By(amount),
            Adjustment::Subtract(_) => Amount::By(amount.checked_neg().ok_or(OVERFLOW)?),
            Adjustment::To(_) => Amount::To(amount),
        })
    }

    fn contender(&self, at: usize, winner: Winner, context: &Context) -> Result<Option<Contender>, Fault> {
        let game = &self.logic.matches[at];
        Ok(match winner {
            Winner::ByTheRules => game.winner_by_the_rules(game.rules(self.program)),
            Winner::Player => Some(game.players[self.participant(at, context)?].contender()),
            Winner::Team(team) => self.squad(at, Some(team), context).map(|_| Some(Contender::Team(team)))?,
            Winner::Nobody => None,
        })
    }

    /// Puts a player on the team that has the fewest others, or the first of those.
    pub(super) fn balance(&mut self, at: usize, seat: usize) {
        let game = &self.logic.matches[at];
        let others = |team: &Ix<Team>| game.members(*team).filter(|it| it.id != game.players[seat].id).count();
        if let Some(team) = game.teams.iter().map(|it| it.id).min_by_key(others) {
            self.set_team(at, seat, team);
        }
    }

    fn set_team(&mut self, at: usize, seat: usize, team: Ix<Team>) {
        let Participant { id: player, team: stored, .. } = &mut self.logic.matches[at].players[seat];
        if stored.replace(team) != Some(team) {
            let change = MatchChange::Team { player: *player, team: self.program.id(team) };
            self.tell(at, change);
        }
    }

    pub(super) fn set_status(&mut self, at: usize, seat: usize, status: PlayerStatus) {
        let game = &mut self.logic.matches[at];
        let Participant { id: player, status: stored, team, .. } = &mut game.players[seat];
        let (player, lacks_a_team) = (*player, team.is_none() && game.phase > Phase::Starting);
        if mem::replace(stored, status) != status {
            self.tell(at, MatchChange::Status { player, status: status.name() });
        }
        if lacks_a_team && status == PlayerStatus::Playing {
            self.balance(at, seat);
        }
    }

    fn set_lives(&mut self, at: usize, seat: usize, lives: i64) {
        let Participant { id: player, lives: before, status, .. } = self.logic.matches[at].players[seat];
        if lives == before || status == PlayerStatus::Spectating {
            return;
        }
        self.logic.matches[at].players[seat].lives = lives;
        self.tell(at, MatchChange::Lives { player, lives });
        if lives == 0 || before == 0 {
            self.set_status(at, seat, if lives == 0 { PlayerStatus::Eliminated } else { PlayerStatus::Playing });
        }
    }

    fn modify_score(&mut self, at: usize, whom: Whom, amount: Amount, context: &Context) -> Result<(), Fault> {
        let game = &self.logic.matches[at];
        match whom {
            Whom::Player => {
                let seat = Some(self.participant(at, context)?).filter(|seat| game.players[*seat].is_in_the_running());
                self.credit(at, &[seat.ok_or(Fault::Ignored("the player is out of the match"))?], amount)
            }
            Whom::Everyone => {
                let seats: Vec<_> =
                    (0..game.players.len()).filter(|seat| game.players[*seat].is_in_the_running()).collect();
                self.credit(at, &seats, amount)
            }
            Whom::Team(team) => {
                let squad = self.squad(at, team, context)?;
                self.set_team_score(at, squad, amount.applied_to(game.teams[squad].score)?);
                self.settle_sudden_death(at);
                Ok(())
            }
        }
    }

    /// Changes players' scores, and their teams' by as much. An overflow anywhere changes none.
    fn credit(&mut self, at: usize, seats: &[usize], amount: Amount) -> Result<(), Fault> {
        let (mut players, mut teams) = (self.logic.matches[at].players.clone(), self.logic.matches[at].teams.clone());
        for &seat in seats {
            let player = &mut players[seat];
            let score = amount.applied_to(player.score)?;
            let gain = Amount::By(score.checked_sub(mem::replace(&mut player.score, score)).ok_or(OVERFLOW)?);
            for team in teams.iter_mut().filter(|team| Some(team.id) == player.team) {
                team.score = gain.applied_to(team.score)?;
            }
        }
        players.iter().enumerate().for_each(|(seat, player)| self.set_score(at, seat, player.score));
        teams.iter().enumerate().for_each(|(squad, team)| self.set_team_score(at, squad, team.score));
        self.settle_sudden_death(at);
        Ok(())
    }

    fn settle_sudden_death(&mut self, at: usize) {
        let game = &self.logic.matches[at];
        if let (Phase::SuddenDeath, Some((leader, _))) = (game.phase, game.leader()) {
            self.finish(at, Some(leader));
        }
    }

    fn set_score(&mut self, at: usize, seat: usize, score: i64) {
        let player = self.logic.matches[at].players[seat].id;
        if mem::replace(&mut self.logic.matches[at].players[seat].score, score) != score {
            self.tell(at, MatchChange::Score { player, score });
        }
    }

    fn set_team_score(&mut self, at: usize, squad: usize, score: i64) {
        let team = self.program.id(self.logic.matches[at].teams[squad].id);
        if mem::replace(&mut self.logic.matches[at].teams[squad].score, score) != score {
            self.tell(at, MatchChange::TeamScore { team, score });
        }
    }

    pub fn hit(&mut self, player: PlayerId, victim: PlayerId) -> Result<(), Fault> {
        const APART: &str = "those two players are not in one match";
        let game = self.logic.match_of(player).map(|at| &mut self.logic.matches[at]).ok_or(APART)?;
        let (by, on) = game.seat(player).zip(game.seat(victim)).ok_or(APART)?;
        if game.players[by].can_hit(&game.players[on]) {
            game.players[on].last_hit_by = Some(player);
        }
        Ok(())
    }

    fn award_kill(&mut self, at: usize, seat: usize, points: u32) -> Result<(), Fault> {
        self.undecided(at)?;
        let game = &mut self.logic.matches[at];
        let killer = game.players[seat].last_hit_by.take().and_then(|killer| game.seat(killer));
        let killer = killer.ok_or(Fault::Ignored("no opponent has hit the player"))?;
        let change = MatchChange::Kill { player: game.players[killer].id, victim: game.players[seat].id };
        self.tell(at, change);
        self.credit(at, &[killer], Amount::By(points.into()))
    }

    fn set_timer(&mut self, at: usize, index: Ix<MatchTimer>, running: bool) -> Result<(), Fault> {
        let (timer, game) = (&self.program.minigames.timers[index], &self.logic.matches[at]);
        let id = game.id;
        if timer.minigame != self.program.minigames.maps[game.map].minigame {
            return Err(self.foreign(at, &self.program.id(index)));
        } else if !running && self.logic.time_left(id, Clock::Timer(index)).is_none() {
            return Err(Fault::Ignored("the timer is not running"));
        }
        self.undecided(at)?;
        self.logic.matches[at].elapsed.remove(&index);
        self.logic.set_clock(id, Clock::Timer(index), running.then_some(timer.length));
        self.tell(
            at,
            MatchChange::Timer { timer: self.program.id(index), state: if running { "started" } else { "stopped" } },
        );
        Ok(())
    }

    /// Its progress, and what it needs.
    fn objective(&self, at: usize, index: Ix<MatchObjective>) -> Result<(Progress, u32), Fault> {
        let (_, objective) = &self.program.minigames.objectives[index];
        let progress = self.logic.matches[at].objectives.get(&index).ok_or_else(|| self.foreign(at, &objective.id))?;
        self.undecided(at).map(|()| (progress.clone(), objective.needed))
    }

    fn set_objective(
        &mut self,
        at: usize,
        index: Ix<MatchObjective>,
        status: ObjectiveStatus,
        count: u32,
        context: &Context,
    ) {
        let ((_, objective), game) = (&self.program.minigames.objectives[index], &mut self.logic.matches[at]);
        let by = context.player.and_then(|player| game.seat(player)).map(|seat| game.players[seat].contender());
        let Some(progress) = game.objectives.get_mut(&index).filter(|it| (it.status, it.count) != (status, count))
        else {
            return;
        };
        *progress = Progress { status, count, completed_by: by.filter(|_| status == ObjectiveStatus::Complete) };
        self.tell(
            at,
            MatchChange::Objective {
                objective: objective.id.shared(),
                status: status.name(),
                count,
                needed: objective.needed,
            },
        );
    }

    fn respawn(&mut self, at: usize, seat: usize) -> Result<(), Fault> {
        let game = &mut self.logic.matches[at];
        let Participant { id, team, spawn_point: own, .. } = game.players[seat];
        let of_team = game.teams.iter().find(|it| Some(it.id) == team).and_then(|it| it.spawn_point);
        let spawn_point =
            own.or(of_team).or(game.spawn_point).ok_or("there is nowhere to respawn: use SetSpawnPoint first")?;
        game.players[seat].last_hit_by = None;
        self.dismount(id);
        self.teleport(id, spawn_point);
        Ok(())
    }

    fn send_message(&mut self, at: usize, whom: Whom, text: &Arc<str>, context: &Context) -> Result<(), Fault> {
        let game = &self.logic.matches[at];
        let players = match whom {
            Whom::Player => vec![self.involved(context)?],
            Whom::Team(team) => game.members(game.teams[self.squad(at, team, context)?].id).map(|it| it.id).collect(),
            Whom::Everyone => game.players.iter().map(|it| it.id).collect(),
        };
        for player in players {
            self.tell_to(Audience::Player(player), at, MatchChange::Message { player, text: text.clone() });
        }
        Ok(())
    }
}
