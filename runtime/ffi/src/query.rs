//! Queries as JSON. Each is named after its method of `Session`, and its doc comment is its line in the manual.

use serde::Deserialize;
use serde_json::to_string;
use throughline_runtime::{PlayerId, Session};

/// Something to ask a session that changes nothing. The answer is null where there is no such thing.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "query", rename_all = "snake_case", deny_unknown_fields)]
pub enum Query {
    /// The seconds since the game began.
    Now {},
    /// A variable's value. One that each player or each match has needs a player.
    Variable { variable: String, player: Option<PlayerId> },
    /// What a player's own conversation waits at, or else the party's: an object with a `line`, a `command` or `choices`.
    Conversation { player: Option<PlayerId> },
    /// Whether a door is locked.
    IsLocked { door: String },
    /// The ids of the volumes with a tag.
    VolumesTagged { tag: String },
    /// One property of an object, whether or not a timeline has set it.
    Property { object: String, property: String, viewer: Option<PlayerId> },
    /// Where players who join can begin, each as a place for the feet.
    Entrances {},
    /// Where an object's origin is in the world.
    WorldPosition { object: String },
    /// Where a volume's centre is in the world.
    VolumeCentre { volume: String },
    /// The colour of the light that a player sees by.
    Lighting { player: PlayerId },
    /// What a player can try on an object, likeliest first: each with `verb`, `object` and `text`.
    Prompts { player: PlayerId, object: String },
    /// Where a grab at a point takes hold, as `at`, and how near the player must be, as `reach`.
    Grip { object: String, at: [f32; 3] },
    /// The object that a player holds.
    Held { player: PlayerId },
    /// The share of a surface that is painted, from 0 to 1.
    Coverage { object: String },
    /// A terminal's files: each with `id`, `title`, `text` and `open`.
    Files { terminal: String },
    /// The node that the party's quest is at.
    QuestNode { quest: String },
    /// A player's quests and missions: each with `id`, `title`, `at` and `counters`, which have `id`, `text`, `count`, `needed` and `optional`.
    Hud { player: PlayerId },
    /// The replies that flows wait for from a player, each paired with the seconds that they have waited.
    Awaited { player: PlayerId },
    /// Every minigame's queue: `minigame`, `title`, `players` paired with their votes, `needed`, `maps` and `vote_left`.
    Queues {},
    /// Every match that is under way, each as `scoreboard` gives it.
    Matches {},
    /// A player's match: `arena`, `title`, `phase`, `round`, `rounds`, `time_left`, `players`, `teams`, `timers`, `objectives` and `blocks`.
    Scoreboard { player: PlayerId },
    /// An evidence board: `title`, `evidence`, `strings`, `questions` and `won`.
    Board { board: String, player: Option<PlayerId> },
    /// What an agent is to be doing: `action`, `target`, `range` and `duration`.
    Activity { agent: String },
    /// What an agent believes of one of its facts.
    Fact { agent: String, fact: String },
    /// The sensors of the parts that an agent has now.
    Sensors { agent: String },
}

impl Query {
    pub fn answer(self, session: &Session) -> serde_json::Result<String> {
        match self {
            Self::Now {} => to_string(&session.now()),
            Self::Variable { variable, player } => to_string(&session.variable(&variable, player)),
            Self::Conversation { player } => to_string(&session.conversation(player)),
            Self::IsLocked { door } => to_string(&session.is_locked(&door)),
            Self::VolumesTagged { tag } => to_string(&Vec::from_iter(session.volumes_tagged(&tag))),
            Self::Property { object, property, viewer } => to_string(&session.property(&object, &property, viewer)),
            Self::Entrances {} => to_string(&session.entrances()),
            Self::WorldPosition { object } => to_string(&session.world_position(&object)),
            Self::VolumeCentre { volume } => to_string(&session.volume_centre(&volume)),
            Self::Lighting { player } => to_string(&session.lighting(player)),
            Self::Prompts { player, object } => to_string(&session.prompts(player, &object)),
            Self::Grip { object, at } => to_string(&session.grip(&object, at)),
            Self::Held { player } => to_string(&session.held(player)),
            Self::Coverage { object } => to_string(&session.coverage(&object)),
            Self::Files { terminal } => to_string(&session.files(&terminal)),
            Self::QuestNode { quest } => to_string(&session.quest_node(&quest)),
            Self::Hud { player } => to_string(&session.hud(player)),
            Self::Awaited { player } => to_string(&Vec::from_iter(session.awaited(player))),
            Self::Queues {} => to_string(&Vec::from_iter(session.queues())),
            Self::Matches {} => to_string(&Vec::from_iter(session.matches())),
            Self::Scoreboard { player } => to_string(&session.scoreboard(player)),
            Self::Board { board, player } => to_string(&session.board(&board, player)),
            Self::Activity { agent } => to_string(&session.activity(&agent)),
            Self::Fact { agent, fact } => to_string(&session.fact(&agent, &fact)),
            Self::Sensors { agent } => to_string(&Vec::from_iter(session.sensors(&agent))),
        }
    }
}
