//! Where queues and matches stand, for a game's HUD and for the preview.

use serde::Serialize;
use throughline_schemas::Time;
use throughline_schemas::content::{ObjectiveStatus, Phase};
use throughline_schemas::id::Named;
use throughline_schemas::problem::suggestion;

use super::{Counter, Session};
use crate::logic::matches::{Clock, Match};
use crate::program::Ix;
use crate::{Arena, PlayerId};

/// The players who wait for a match of one minigame.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Queue<'a> {
    /// The minigame's id.
    pub minigame: &'a str,
    /// The author's words. They may be empty.
    pub title: &'a str,
    /// In the order in which they came, each with their vote.
    pub players: Vec<(PlayerId, Option<&'a str>)>,
    /// How many a match needs.
    pub needed: u32,
    /// The maps that can be voted for.
    pub maps: Vec<&'a str>,
    /// While a vote is open.
    pub vote_left: Option<Time>,
}

/// One match.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Scoreboard<'a> {
    /// Where it is played.
    pub arena: &'a Arena,
    /// The author's words for its minigame. They may be empty.
    pub title: &'a str,
    /// As [`MatchChange::Phase`](crate::MatchChange::Phase) has it.
    pub phase: &'static str,
    /// 0 until the first.
    pub round: i64,
    /// How many rounds it has.
    pub rounds: u32,
    /// What is left of its countdown, its round or its phase.
    pub time_left: Option<Time>,
    /// In the order in which they came.
    pub players: Vec<Contestant<'a>>,
    /// Each team, with its score.
    pub teams: Vec<(&'a str, i64)>,
    /// The timers that run, each with what is left of it.
    pub timers: Vec<(&'a str, Time)>,
    /// The objectives that are active or complete.
    pub objectives: Vec<Counter<'a>>,
    /// The volumes that are filled, each with its kind of block.
    pub blocks: Vec<(&'a str, &'a str)>,
}

/// A player of a match.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Contestant<'a> {
    /// Who it is.
    pub player: PlayerId,
    /// As [`MatchChange::Status`](crate::MatchChange::Status) has it.
    pub status: &'static str,
    /// Their team's id.
    pub team: Option<&'a str>,
    /// Their own points.
    pub score: i64,
    /// How many they have left.
    pub lives: i64,
    /// The spawned object that they ride.
    pub mount: Option<&'a str>,
    /// The match has ended, and they are among its winners.
    pub won: bool,
}

impl Session {
    /// The queue of every minigame, empty or not.
    pub fn queues(&self) -> impl Iterator<Item = Queue<'_>> {
        let program = &*self.program.0;
        program.minigames.all.iter().map(move |(index, minigame)| {
            let name = |map| &*program.minigames.maps[map].name;
            Queue {
                minigame: &minigame.content.id,
                title: &minigame.content.title,
                players: self.logic.matches.queued(index).map(|it| (it.player, it.vote.map(name))).collect(),
                needed: minigame.content.min_players,
                maps: self.logic.matches.ballot(program, index).into_iter().map(name).collect(),
                vote_left: self.logic.vote_left(index),
            }
        })
    }

    /// Every match that is under way, in the order of their maps.
    pub fn matches(&self) -> impl Iterator<Item = Scoreboard<'_>> {
        self.logic.matches.all().iter().map(|it| self.scoreboard_of(it))
    }

    /// The match that a player is in.
    pub fn scoreboard(&self, player: PlayerId) -> Option<Scoreboard<'_>> {
        self.logic.matches.of_player(player).map(|at| self.scoreboard_of(&self.logic.matches.all()[at]))
    }

    fn name_of<T: Named>(&self, index: Ix<T>) -> &str {
        &self.program.0.definition(index).name
    }

    fn scoreboard_of<'a>(&'a self, game: &'a Match) -> Scoreboard<'a> {
        let (program, left) = (&*self.program.0, |clock| self.logic.time_left(game.id, clock));
        let rules = &game.rules(program).content;
        let players = game.players.iter().map(|it| Contestant {
            player: it.id,
            status: it.status.name(),
            team: it.team.map(|team| self.name_of(team)),
            score: it.score,
            lives: it.lives,
            mount: self.logic.mount_of(it.id).map(|mount| &*mount.id),
            won: game.phase >= Phase::Ending && game.has_won(it),
        });
        let shown = game
            .objectives
            .iter()
            .filter(|(_, it)| matches!(it.status, ObjectiveStatus::Active | ObjectiveStatus::Complete));
        let objectives = shown.map(|(objective, progress)| {
            let (_, objective) = &program.minigames.objectives[*objective];
            Counter {
                id: &objective.id,
                text: &objective.text,
                count: progress.count,
                needed: objective.needed,
                optional: false,
                markers: Vec::new(),
            }
        });
        let timers =
            program.minigames.timers.iter().filter_map(|(it, _)| Some((self.name_of(it), left(Clock::Timer(it))?)));
        Scoreboard {
            arena: &program.minigames.maps[game.map].arena,
            title: &rules.title,
            phase: game.phase.name(),
            round: game.round,
            rounds: rules.rounds,
            time_left: left(Clock::Phase).or(left(Clock::Round)),
            players: players.collect(),
            teams: game.teams.iter().map(|it| (self.name_of(it.id), it.score)).collect(),
            timers: timers.collect(),
            objectives: objectives.collect(),
            blocks: game.blocks.iter().map(|(volume, block)| (self.name_of(*volume), &**block)).collect(),
        }
    }

    /// Says more than the logic would, since someone may have typed the name.
    pub(super) fn require_ballot(&self, player: PlayerId, map: &str) -> Result<(), String> {
        let queue = self.queues().find(|queue| queue.players.iter().any(|(queued, _)| *queued == player));
        match queue.ok_or_else(|| format!("{player} is in no queue"))? {
            Queue { maps, .. } if maps.contains(&map) => Ok(()),
            Queue { maps, minigame, .. } if maps.is_empty() => Err(format!("`{minigame}` has no map to vote for")),
            Queue { maps, .. } => {
                let hint = Some(suggestion(map, maps.iter().copied())).filter(|hint| !hint.is_empty());
                Err(format!("`{map}` is not on offer{}", hint.unwrap_or(format!(": choose among {}", maps.join(", ")))))
            }
        }
    }
}
