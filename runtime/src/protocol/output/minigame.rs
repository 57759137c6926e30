//! What a session tells the game about minigames' queues and matches.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};
use throughline_schemas::Time;
use throughline_schemas::content::{ObjectiveStatus, Phase, PlayerStatus};

use super::Word;
use crate::PlayerId;

/// Where a match is played. It holds one match at a time, so it also says which match is meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Arena {
    /// The minigame's id.
    pub minigame: Arc<str>,
    /// The value of its volumes' `map` tag, if they have one.
    pub map: Option<Arc<str>>,
    /// The value of their `variant` tag, if they have one.
    pub variant: Option<Arc<str>>,
}

impl Arena {
    #[doc(hidden)]
    pub fn of(minigame: &str, map: Option<&str>, variant: Option<&str>) -> Self {
        Self { minigame: minigame.into(), map: map.map(Into::into), variant: variant.map(Into::into) }
    }

    /// What a vote calls it: `castle`, or `castle/night`.
    pub fn name(&self) -> String {
        self.map.iter().chain(&self.variant).map(|part| &**part).collect::<Vec<_>>().join("/")
    }
}

impl fmt::Display for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.minigame)?;
        if self.map.is_some() { write!(f, " on {}", self.name()) } else { Ok(()) }
    }
}

/// What happened in a minigame's queue. It serialises with a `change` field that names the variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(tag = "change", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum QueueChange {
    /// A player joined it.
    #[non_exhaustive]
    Joined { player: PlayerId },
    /// A player left it, and not for a match.
    #[non_exhaustive]
    Left { player: PlayerId },
    /// The queued players can vote among these maps.
    #[non_exhaustive]
    VoteOpened { maps: Vec<Arc<str>>, length: Time },
    /// A player cast or changed their vote.
    #[non_exhaustive]
    Voted { player: PlayerId, map: Arc<str> },
    /// The vote is over. With no map, it was cancelled.
    #[non_exhaustive]
    VoteClosed { map: Option<Arc<str>> },
    /// A match could not open. Each of its players gets this, and the game is to show them the reason.
    #[non_exhaustive]
    Refused { player: PlayerId, reason: String },
}

/// What happened in a match. It serialises with a `change` field that names the variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(tag = "change", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum MatchChange {
    /// It is now `WAITING_FOR_PLAYERS`, `STARTING`, `ACTIVE`, `OVERTIME`, `SUDDEN_DEATH`, `ENDING` or `RESETTING`.
    #[non_exhaustive]
    Phase {
        #[serde(deserialize_with = "phase")]
        phase: Word,
    },
    /// Its countdown began. With no length, it was called off for want of players.
    #[non_exhaustive]
    Countdown { length: Option<Time> },
    /// A round began.
    #[non_exhaustive]
    Round { round: i64 },
    /// A player is now `waiting`, `playing`, `eliminated` or `spectating`. The first is how they come in.
    #[non_exhaustive]
    Status {
        player: PlayerId,
        #[serde(deserialize_with = "player_status")]
        status: Word,
    },
    /// A player is no longer in it.
    #[non_exhaustive]
    Left { player: PlayerId },
    /// A player is now on a team.
    #[non_exhaustive]
    Team { player: PlayerId, team: Arc<str> },
    /// A player's score changed.
    #[non_exhaustive]
    Score { player: PlayerId, score: i64 },
    /// A team's score changed.
    #[non_exhaustive]
    TeamScore { team: Arc<str>, score: i64 },
    /// A player's lives changed.
    #[non_exhaustive]
    Lives { player: PlayerId, lives: i64 },
    /// A player is credited with another's defeat.
    #[non_exhaustive]
    Kill { player: PlayerId, victim: PlayerId },
    /// A timer was `started` or `stopped`, or has `elapsed`.
    #[non_exhaustive]
    Timer {
        timer: Arc<str>,
        #[serde(deserialize_with = "timer_state")]
        state: Word,
    },
    /// An objective's progress changed, or it is now `inactive`, `active`, `complete` or `failed`.
    #[non_exhaustive]
    Objective {
        objective: Arc<str>,
        #[serde(deserialize_with = "objective_status")]
        status: Word,
        count: u32,
        needed: u32,
    },
    /// The game is to show a player a message.
    #[non_exhaustive]
    Message { player: PlayerId, text: Arc<str> },
    /// The object that was just spawned is a pickup. Entering one of its volumes takes it.
    #[non_exhaustive]
    Pickup { object: Arc<str>, item: Arc<str>, count: u32 },
    /// The game is to bring the object that was just spawned to life, until it is despawned.
    #[non_exhaustive]
    Npc { object: Arc<str>, team: Option<Arc<str>> },
    /// The game is to seat a player on the object that was just spawned, until it is despawned.
    #[non_exhaustive]
    Mounted { player: PlayerId, object: Arc<str> },
    /// The game is to fill a volume with blocks of a kind, or with none, to remove those that it placed there.
    #[non_exhaustive]
    Blocks { volume: Arc<str>, block: Option<Arc<str>> },
    /// The result. With no winners and no team, it is a draw.
    #[non_exhaustive]
    Result { winners: Vec<PlayerId>, team: Option<Arc<str>> },
    /// Its map is clean, and free for another match.
    Closed,
}

fn word<'de, D: Deserializer<'de>>(from: D, words: impl IntoIterator<Item = Word>) -> Result<Word, D::Error> {
    let found = String::deserialize(from)?;
    let known = words.into_iter().find(|word| *word == found);
    known.ok_or_else(|| serde::de::Error::custom(format!("`{found}` is not a word that this field can hold")))
}

fn phase<'de, D: Deserializer<'de>>(from: D) -> Result<Word, D::Error> {
    word(from, Phase::ALL.iter().map(|it| it.name()))
}

fn player_status<'de, D: Deserializer<'de>>(from: D) -> Result<Word, D::Error> {
    word(from, PlayerStatus::ALL.iter().map(|it| it.name()))
}

fn objective_status<'de, D: Deserializer<'de>>(from: D) -> Result<Word, D::Error> {
    word(from, ObjectiveStatus::ALL.iter().map(|it| it.name()))
}

fn timer_state<'de, D: Deserializer<'de>>(from: D) -> Result<Word, D::Error> {
    word(from, ["started", "stopped", "elapsed"])
}

impl fmt::Display for QueueChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined { player } => write!(f, "{player} queued"),
            Self::Left { player } => write!(f, "{player} left the queue"),
            Self::VoteOpened { maps, .. } => write!(f, "vote opened on {}", maps.join(", ")),
            Self::Voted { player, map } => write!(f, "{player} voted for {map}"),
            Self::VoteClosed { map: Some(map) } => write!(f, "vote chose {map}"),
            Self::VoteClosed { map: None } => write!(f, "vote cancelled"),
            Self::Refused { player, reason } => write!(f, "{player} is told: {reason}"),
        }
    }
}

impl fmt::Display for MatchChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Phase { phase } => f.write_str(phase),
            Self::Countdown { length: Some(length) } => write!(f, "starts in {length}"),
            Self::Countdown { length: None } => write!(f, "countdown called off"),
            Self::Round { round } => write!(f, "round {round}"),
            Self::Status { player, status } => write!(f, "{player} is {status}"),
            Self::Left { player } => write!(f, "{player} left"),
            Self::Team { player, team } => write!(f, "{player} is on {team}"),
            Self::Score { player, score } => write!(f, "{player} has a score of {score}"),
            Self::TeamScore { team, score } => write!(f, "{team} has a score of {score}"),
            Self::Lives { player, lives: 1 } => write!(f, "{player} has 1 life"),
            Self::Lives { player, lives } => write!(f, "{player} has {lives} lives"),
            Self::Kill { player, victim } => write!(f, "{player} defeated {victim}"),
            Self::Timer { timer, state } => write!(f, "timer {timer} {state}"),
            Self::Objective { objective, status, count, needed } => {
                write!(f, "objective {objective} {count}/{needed}, {status}")
            }
            Self::Message { player, text } => write!(f, "{player} is told: {text}"),
            Self::Pickup { object, item, count } => write!(f, "{object} holds {count} {item}"),
            Self::Npc { object, team: Some(team) } => write!(f, "{object} fights for {team}"),
            Self::Npc { object, team: None } => write!(f, "{object} comes to life"),
            Self::Mounted { player, object } => write!(f, "{player} rides {object}"),
            Self::Blocks { volume, block: Some(block) } => write!(f, "{volume} is filled with {block}"),
            Self::Blocks { volume, block: None } => write!(f, "{volume} is cleared"),
            Self::Result { team: Some(team), .. } => write!(f, "{team} wins"),
            Self::Result { winners, .. } => match winners.first() {
                Some(winner) => write!(f, "{winner} wins"),
                None => write!(f, "a draw"),
            },
            Self::Closed => write!(f, "closed"),
        }
    }
}
