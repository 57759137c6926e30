//! A minigame: how its matches are made, timed and won. What happens within them is up to its maps' volumes.

use std::ops::Range;

use throughline_derive::content;

use super::{Colour, Effect, Expression, SpawnPoint, Volume, Waiver};
use crate::Time;
use crate::id::Id;

#[content]
pub struct Minigame {
    #[field(required)]
    pub id: Id<Minigame>,
    /// What players call it.
    #[field(shown)]
    pub title: String,
    /// The fewest players that a match starts with.
    #[field(default = 2)]
    pub min_players: u32,
    /// The most players in one match.
    #[field(default = 8)]
    pub max_players: u32,
    /// A match opens as soon as enough players queue. Otherwise it takes `StartQueuedMinigame`.
    #[field(default = true)]
    pub automatic: bool,
    /// The game's own code puts players in its queue, which a proof then tries.
    pub queued_by_game: bool,
    /// Which of the maps that are free a match gets.
    pub map_selection: MapSelection,
    /// How long a match that has enough players waits for more.
    #[field(default = Time::from_millis(10_000))]
    pub countdown: Time,
    /// With none, each player plays for themself.
    pub teams: Vec<Id<Team>>,
    /// What each player starts with. A player who has none left is eliminated.
    #[field(default = 1)]
    pub lives: u32,
    /// How many rounds a match has. They run only after a `SetRound`.
    pub rounds: u32,
    /// With no length, only `SetRound` ends a round.
    pub round_length: Time,
    /// How long play goes on after the last round. With no length, there is no overtime.
    pub overtime: Time,
    /// How long play goes on after that, until a score leaves someone in the lead. With no length, there is none.
    pub sudden_death: Time,
    /// Overtime and sudden death begin only if nobody leads.
    pub extra_time_only_if_tied: bool,
    /// The first that is met decides a match. When time runs out, the highest score does.
    pub win_conditions: Vec<WinCondition>,
    /// A match ends as soon as a win condition is met. Otherwise it takes `EndMinigame`.
    #[field(default = true)]
    pub ends_on_win: bool,
    /// Each player's items are saved as a match starts, and restored as it ends.
    pub restores_inventory: bool,
    /// Given once, as a match ends.
    pub rewards: Vec<Reward>,
    /// How long the result shows before the match is reset.
    #[field(default = Time::from_millis(5000))]
    pub ending_length: Time,
    /// Where players are sent after a match.
    pub exit: Option<Id<SpawnPoint>>,
    pub timers: Vec<MatchTimer>,
    pub objectives: Vec<MatchObjective>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

#[content]
#[derive(Copy, Eq)]
pub enum MapSelection {
    /// The first that is free, in the order of the level's volumes.
    First,
    /// One of those that are free, by chance.
    Random,
    /// The queued players have 30 seconds to vote.
    Vote,
}

#[content]
pub enum WinCondition {
    /// Only one team, or one player, is still playing.
    LastStanding,
    /// A team, or a player, leads with at least this score.
    ScoreReaches(i64),
    /// An objective is complete. Whoever completed it wins.
    ObjectiveComplete(Id<MatchObjective>),
}

#[content]
pub struct Reward {
    #[field(required)]
    pub to: Recipients,
    /// They apply to each of those players.
    pub effects: Vec<Effect>,
}

#[content]
#[derive(Copy, Eq)]
pub enum Recipients {
    /// The winner, or each player of the winning team.
    Winners,
    /// Every other player, also in a draw. Spectators are not among them.
    Others,
    /// Every player who took part.
    Everyone,
}

#[content]
pub struct MatchTimer {
    #[field(required)]
    pub id: Id<MatchTimer>,
    #[field(required, default = Time::from_millis(10_000))]
    pub length: Time,
    /// Effects for when it runs out. They are for no player.
    pub on_elapsed: Vec<Effect>,
    pub notes: String,
}

#[content]
pub struct MatchObjective {
    #[field(required)]
    pub id: Id<MatchObjective>,
    /// What players are asked to do.
    #[field(shown)]
    pub text: String,
    /// The progress at which it is complete.
    #[field(default = 1)]
    pub needed: u32,
    /// Its status as a match opens.
    pub status: ObjectiveStatus,
    pub notes: String,
}

#[content]
pub struct Team {
    #[field(required)]
    pub id: Id<Team>,
    pub colour: Colour,
    pub notes: String,
}

/// Declares a plain choice whose cases have names in outputs.
macro_rules! named_cases {
    ($(#[$meta:meta])* $type:ident { $($(#[$case_meta:meta])* $case:ident = $name:literal,)* }) => {
        #[content]
        #[derive(Copy, Eq, PartialOrd, Ord, Hash)]
        $(#[$meta])*
        pub enum $type { $($(#[$case_meta])* $case,)* }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$case),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$case => $name),* }
            }
        }
    };
}

named_cases! {
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    Phase {
        /// The countdown runs, and players can still come in.
        WaitingForPlayers = "WAITING_FOR_PLAYERS",
        /// The countdown is over, and the match waits for a volume to make it active.
        Starting = "STARTING",
        /// The match is being played.
        Active = "ACTIVE",
        /// Play goes on after the last round.
        Overtime = "OVERTIME",
        /// A score that leaves someone in the lead ends the match.
        SuddenDeath = "SUDDEN_DEATH",
        /// The result stands, and rewards are given.
        Ending = "ENDING",
        /// The map is cleaned up for the next match.
        Resetting = "RESETTING",
    }
}

impl Phase {
    pub fn is_played(self) -> bool {
        (Self::Active..Self::Ending).contains(&self)
    }
}

named_cases! {
    PlayerStatus {
        /// They are in the running.
        Playing = "playing",
        /// The match has yet to start.
        Waiting = "waiting",
        /// They are out, and score no more.
        Eliminated = "eliminated",
        /// They only watch, and get no reward.
        Spectating = "spectating",
    }
}

named_cases! {
    ObjectiveStatus {
        /// It takes progress.
        Active = "active",
        /// It is not shown, and takes no progress.
        Inactive = "inactive",
        /// It was achieved.
        Complete = "complete",
        /// It can no longer be achieved.
        Failed = "failed",
    }
}

/// A test of a whole number.
#[content]
pub enum Comparison {
    /// It is this, or more.
    AtLeast(Expression),
    /// It is this, or less.
    AtMost(Expression),
    /// It is this.
    Exactly(Expression),
    /// It is above this.
    MoreThan(Expression),
    /// It is below this.
    LessThan(Expression),
}

/// A change of a whole number.
#[content]
pub enum Adjustment {
    /// It goes up by this.
    Add(Expression),
    /// It goes down by this.
    Subtract(Expression),
    /// It becomes this.
    To(Expression),
}

/// Some of those in a match.
#[content]
pub enum Whom {
    /// The player who set this off.
    Player,
    /// That player's team.
    PlayersTeam,
    /// One team.
    Team(Id<Team>),
    /// Every player of the match.
    Everyone,
}

#[content]
pub enum Winner {
    /// Whoever meets a win condition, or else has the highest score.
    ByTheRules,
    /// The player who set this off, with their team.
    Player,
    /// One team.
    Team(Id<Team>),
    /// It is a draw.
    Nobody,
}

#[content]
pub enum TeamTest {
    /// The player is on it.
    HasPlayer,
    /// It has more points than every other.
    Leads,
    /// How many players it has.
    Size(Comparison),
    /// How many of its players are still playing.
    Playing(Comparison),
}

/// The keys of the tags that make a volume part of a minigame.
pub const MINIGAME_TAG: &str = "minigame";
pub const MAP_TAG: &str = "map";
pub const VARIANT_TAG: &str = "variant";

/// Where the value is in a tag such as `map = castle`, if the tag has that key, in any case.
pub fn tag_value(tag: &str, key: &str) -> Option<Range<usize>> {
    let (found, value) = tag.split_once('=')?;
    let start = tag.len() - value.trim_start().len();
    found.trim().eq_ignore_ascii_case(key).then(|| start..start + value.trim().len())
}

impl Volume {
    /// The position and the value of each tag with a key.
    pub fn tags_with<'a>(&'a self, key: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        self.tags.iter().enumerate().filter_map(move |(index, tag)| Some((index, &tag[tag_value(tag, key)?])))
    }
}
