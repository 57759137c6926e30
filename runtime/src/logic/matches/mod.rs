//! Matches of minigames: their state, and who leads and wins.

mod effects;
mod phases;
mod props;
mod queue;
mod readings;
mod saving;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{
    self, MatchObjective, MatchTimer, ObjectiveStatus, Phase, PlayerStatus, Scope, SpawnPoint, Team, Volume,
};

pub use self::effects::{execute, hit};
pub use self::phases::{clock_due, judge, resume};
pub use self::props::{Prop, pick_up};
pub use self::queue::{Queued, enqueue, execute_on_queue, vote, vote_due, withdraw};
pub use self::readings::{describe, read};
use super::evaluate::Fault;
use super::timers::Alarm;
use super::{Context, Logic, Turn, audit, values};
use crate::program::{Compiled, Ix, Map, Minigame, Resource, Serves, Win};
use crate::{Audience, Event, MatchChange, PlayerId, Value};

#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// In the order of their maps.
    all: Vec<Match>,
    /// Of every minigame, in the order in which they came.
    queue: Vec<Queued>,
    last_id: u64,
}

/// Tells a match from every other, also from a later one on its map, so that nothing put off in one lands in the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatchId(pub u64);

impl MatchId {
    /// Of a map that nobody plays on.
    pub const NONE: Self = Self(0);
}

/// One of a match's.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Clock {
    /// The countdown, or the length of a later phase.
    Phase,
    /// The length of a round.
    Round,
    /// One that the minigame declares.
    Timer(Ix<MatchTimer>),
}

#[derive(Clone, Debug)]
pub struct Match {
    pub id: MatchId,
    pub map: Ix<Map>,
    pub phase: Phase,
    pub round: i64,
    /// In the order in which they came.
    pub players: Vec<Participant>,
    /// As the minigame lists them.
    pub teams: Vec<Squad>,
    pub spawn_point: Option<Ix<SpawnPoint>>,
    pub elapsed: BTreeSet<Ix<MatchTimer>>,
    pub objectives: BTreeMap<Ix<MatchObjective>, Progress>,
    pub blocks: BTreeMap<Ix<Volume>, Arc<str>>,
    /// From its ending on.
    pub winner: Option<Contender>,
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, Hash)]
pub struct Participant {
    pub id: PlayerId,
    pub status: PlayerStatus,
    pub team: Option<Ix<Team>>,
    pub score: i64,
    pub lives: i64,
    pub spawn_point: Option<Ix<SpawnPoint>>,
    pub last_hit_by: Option<PlayerId>,
}

#[derive(Clone, Debug, Hash)]
pub struct Squad {
    pub id: Ix<Team>,
    pub score: i64,
    pub spawn_point: Option<Ix<SpawnPoint>>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Progress {
    pub status: ObjectiveStatus,
    pub count: u32,
    pub completed_by: Option<Contender>,
}

/// What can win: a team, or in a minigame with no teams, a player.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Contender {
    Team(Ix<Team>),
    Player(PlayerId),
}

impl Participant {
    fn contender(&self) -> Contender {
        self.team.map_or(Contender::Player(self.id), Contender::Team)
    }

    /// Only an opponent's hit counts, and only between two who are playing.
    pub fn can_hit(&self, other: &Self) -> bool {
        self.contender() != other.contender() && [self.status, other.status] == [PlayerStatus::Playing; 2]
    }

    fn is_in_the_running(&self) -> bool {
        matches!(self.status, PlayerStatus::Playing | PlayerStatus::Waiting)
    }
}

impl Match {
    fn new(program: &Compiled, id: MatchId, map: Ix<Map>) -> Self {
        let minigame = program.minigames.maps[map].minigame;
        let own = program.minigames.objectives.iter().filter(|(_, (of, _))| *of == minigame);
        let objectives =
            own.map(|(index, (_, it))| (index, Progress { status: it.status, count: 0, completed_by: None }));
        Self {
            id,
            map,
            phase: Phase::WaitingForPlayers,
            round: 0,
            players: Vec::new(),
            teams: program.minigames.all[minigame]
                .teams
                .iter()
                .map(|&id| Squad { id, score: 0, spawn_point: None })
                .collect(),
            spawn_point: None,
            elapsed: BTreeSet::new(),
            objectives: objectives.collect(),
            blocks: BTreeMap::new(),
            winner: None,
            values: values::initial(program, Scope::Instance),
        }
    }

    pub fn rules<'a>(&self, program: &'a Compiled) -> &'a Minigame {
        &program.minigames.all[program.minigames.maps[self.map].minigame]
    }

    fn seat(&self, player: PlayerId) -> Option<usize> {
        self.players.iter().position(|it| it.id == player)
    }

    fn members(&self, team: Ix<Team>) -> impl Iterator<Item = &Participant> {
        self.players.iter().filter(move |it| it.team == Some(team))
    }

    /// Whoever has more points than every other. Nobody leads whose players have all left, or only watch.
    fn leader(&self) -> Option<(Contender, i64)> {
        let mut scores = self.players.iter().filter(|it| it.status != PlayerStatus::Spectating).map(|player| {
            let team = self.teams.iter().find(|team| Some(team.id) == player.team);
            (player.contender(), team.map_or(player.score, |team| team.score))
        });
        let best = scores.clone().max_by_key(|(_, score)| *score)?;
        scores.all(|other| other == best || other.1 < best.1).then_some(best)
    }

    /// The outcome by the first win condition that is met, which may be a draw.
    fn outcome(&self, rules: &Minigame) -> Option<Option<Contender>> {
        rules.wins.iter().find_map(|win| match win {
            Win::Score(goal) => self.leader().filter(|(_, score)| score >= goal).map(|(leader, _)| Some(leader)),
            Win::Objective(objective) => {
                let progress = self.objectives.get(objective)?;
                (progress.status == ObjectiveStatus::Complete).then_some(progress.completed_by)
            }
            Win::LastStanding => {
                let mut standing = self.players.iter().filter(|it| it.is_in_the_running()).map(Participant::contender);
                let (first, is_contested) = (standing.next(), rules.content.min_players > 1 || self.players.len() > 1);
                let is_alone = standing.all(|other| Some(other) == first);
                (self.phase >= Phase::Active && is_alone && (is_contested || first.is_none())).then_some(first)
            }
        })
    }

    fn winner_by_the_rules(&self, rules: &Minigame) -> Option<Contender> {
        self.outcome(rules).unwrap_or_else(|| self.leader().map(|(leader, _)| leader))
    }

    pub fn has_won(&self, player: &Participant) -> bool {
        player.status != PlayerStatus::Spectating && self.winner == Some(player.contender())
    }
}

impl Matches {
    pub fn all(&self) -> &[Match] {
        &self.all
    }

    pub fn queue(&self) -> &[Queued] {
        &self.queue
    }

    pub fn values_mut(&mut self, at: usize) -> &mut Vec<Value> {
        &mut self.all[at].values
    }

    pub fn forget(&mut self) {
        (self.all, self.queue) = Default::default();
    }

    /// Here and below, a match is given by its position.
    pub fn of_player(&self, player: PlayerId) -> Option<usize> {
        self.all.iter().position(|it| it.seat(player).is_some())
    }

    pub fn with_id(&self, id: MatchId) -> Option<usize> {
        self.all.iter().position(|it| it.id == id)
    }

    fn on_map(&self, map: Ix<Map>) -> Option<usize> {
        self.all.iter().position(|it| it.map == map)
    }

    /// The match that something was set off in, or else the one that its player is in.
    pub fn at_hand(&self, context: &Context) -> Option<usize> {
        context.instance.map_or_else(|| self.of_player(context.player?), |id| self.with_id(id))
    }

    /// The match that a player's setting off a hook is about.
    pub fn served(&self, program: &Compiled, serves: Serves, player: PlayerId) -> Option<MatchId> {
        let own = self.of_player(player).map(|at| &self.all[at]);
        let served = match serves {
            Serves::Any => return own.map(|it| it.id),
            Serves::Minigame(minigame) => own.filter(|it| program.minigames.maps[it.map].minigame == minigame),
            Serves::Map(map) => self.on_map(map).map(|at| &self.all[at]),
        };
        Some(served.map_or(MatchId::NONE, |it| it.id))
    }
}

impl Logic {
    /// Each clock that is running, with the minigame and the phase of its match.
    pub fn match_clocks(&self, program: &Compiled) -> impl Iterator<Item = (Ix<content::Minigame>, Phase, Clock)> {
        self.timers.iter().filter_map(|timer| {
            let Alarm::Match(id, clock) = timer.alarm else { return None };
            let game = &self.matches.all[self.matches.with_id(id)?];
            Some((program.minigames.maps[game.map].minigame, game.phase, clock))
        })
    }

    pub(crate) fn time_left(&self, id: MatchId, clock: Clock) -> Option<Time> {
        let timer =
            self.timers.iter().find(|it| matches!(it.alarm, Alarm::Match(of, which) if (of, which) == (id, clock)));
        timer.map(|timer| timer.due - self.now)
    }

    /// Starts a clock afresh, or with no length, stops it.
    fn set_clock(&mut self, id: MatchId, clock: Clock, length: Option<Time>) {
        self.timers.cancel(|it| matches!(it.alarm, Alarm::Match(of, which) if (of, which) == (id, clock)));
        if let Some(length) = length {
            self.timers.set(self.now + length, Alarm::Match(id, clock));
        }
    }
}

/// Runs what a match does to things outside it, which is on its minigame's record.
fn as_minigame<'a, T>(turn: &mut Turn<'a>, minigame: &'a Minigame, run: impl FnOnce(&mut Turn<'a>) -> T) -> T {
    audit::within(turn, &minigame.access, run)
}

pub fn require_match(turn: &Turn, context: &Context) -> Result<usize, Fault> {
    turn.logic.matches.at_hand(context).ok_or(match context {
        Context { instance: None, player: None, .. } => "this is about a match, and none is involved here".into(),
        Context { instance: None, .. } => Fault::Ignored("the player is in no match"),
        _ => Fault::Ignored("no match is under way there"),
    })
}

fn tell(turn: &mut Turn, at: usize, change: MatchChange) {
    tell_to(turn, Audience::All, at, change);
}

fn tell_to(turn: &mut Turn, audience: Audience, at: usize, change: MatchChange) {
    turn.emit_to(
        audience,
        Event::Match { arena: turn.program.minigames.maps[turn.logic.matches.all[at].map].arena.clone(), change },
    );
    turn.note_change(Resource::Matches);
}
