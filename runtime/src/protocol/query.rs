//! Every query. Each is named after its method of `Session`, and its doc comment is its line in the manual.

use serde::{Deserialize, Serialize};

use super::Name;
use crate::PlayerId;
use crate::value::read_whole;

/// Something to ask a session that changes nothing. The answer is null where there is no such thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(tag = "query", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Query {
    /// The seconds since the game began.
    Now {},
    /// A variable's value. One that each player or each match has needs a player.
    Variable { variable: Name, player: Option<PlayerId> },
    /// What a player's own conversation waits at, or else the party's: an object with a `line`, a `command` or `choices`.
    Conversation { player: Option<PlayerId> },
    /// That conversation's rules: whether it is `locked` or `closable`, and the `time_left` to choose in.
    ConversationRules { player: Option<PlayerId> },
    /// The line of a remark that a player is being shown: their own, or else the party's.
    Remark { player: Option<PlayerId> },
    /// What timelines' clips show a player now: `runs`, `shots`, `animations`, `attachments`, `lines` and `sounds`.
    Cutscene { viewer: Option<PlayerId> },
    /// Every character: `id`, `name`, `colour`, `body`, and `portraits`, each a mood paired with its picture.
    Characters {},
    /// Whether a tag is there. One that each player or each match has needs a player.
    HasTag { tag: Name, player: Option<PlayerId> },
    /// What a player carries: each with `item`, `count`, `name`, `description` and `icon`.
    Inventory { player: PlayerId },
    /// Every quest that a player has had: `id`, `title`, `description`, `status`, `entries`, `counters`, `time_left`, `can_be_abandoned` and `completions`. The status is `active`, `succeeded`, `failed` or `abandoned`.
    Journal { player: PlayerId },
    /// All that is a player's own, as text to keep for the input `rejoin`.
    Progress { player: PlayerId },
    /// Whether a door is locked.
    IsLocked { door: Name },
    /// The ids of the volumes with a tag.
    VolumesTagged { tag: Name },
    /// One property of an object, whether or not a timeline has set it.
    Property { object: Name, property: Name, viewer: Option<PlayerId> },
    /// Where players who join the start level can begin, each as a place for the feet.
    Entrances {},
    /// The level that a player is in.
    Level { player: PlayerId },
    /// Whether an object is in play: neither it nor an ancestor is hidden or removed by an effect, or yet to be spawned.
    IsShown { object: Name },
    /// Where an object's origin is in the world.
    WorldPosition { object: Name },
    /// Where a volume's centre is in the world.
    VolumeCentre { volume: Name },
    /// The colour of the light that a player sees by.
    Lighting { player: PlayerId },
    /// What a player can try on an object, likeliest first: each with `verb`, `object`, `text` and `reach`.
    Prompts { player: PlayerId, object: Name },
    /// Where a grab at a point takes hold, as `at`, and how near the player must be, as `reach`.
    Grip { object: Name, at: [f32; 3] },
    /// The object that a player holds.
    Held { player: PlayerId },
    /// The share of a surface that is painted, from 0 to 1.
    Coverage { object: Name },
    /// A terminal's files: each with `id`, `title`, `text` and `open`.
    Files { terminal: Name },
    /// The node that the party's quest is at.
    QuestNode { quest: Name },
    /// A player's quests and missions: each with `id`, `title`, `at`, any `time_left`, and `counters`, which have `id`, `text`, `count`, `needed`, `optional` and any `markers`.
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
    Board { board: Name, player: Option<PlayerId> },
    /// What an agent is to be doing: `action`, `target`, `range` and `duration`.
    Activity { agent: Name },
    /// What an agent believes of one of its facts.
    Fact { agent: Name, fact: Name },
    /// The sensors of the parts that an agent has now.
    Sensors { agent: Name },
    /// Every agent: `id`, `object`, `movement`, `speed`, `awake`, `carrying`, `cameras` and `microphones`.
    Agents {},
    /// All that it takes to build a level as a viewer sees it now: `file`, `open_ground`, `sun`, `rooms`, `doors`, `links`, `spawn_points`, `objects` and `volumes`.
    Scene { level: Name, viewer: Option<PlayerId> },
    /// The project's `name`, `language`, `start_level`, `opening`, `levels`, `boards`, `min_players`, `max_players`, and the player's `body`.
    Settings {},
    /// Every sound: `id` and `file`.
    Sounds {},
    /// Every player: `player`, `level` and `position`.
    Players {},
    /// The ids of the tags that the world has, and those of a player and of their match.
    Tags { player: Option<PlayerId> },
    /// The objects that templates have made: each with `object`, `template`, `level` and `position`.
    Spawned {},
    /// The paint on a surface: its `coverage`, and 32 `rows` of 32 cells, each true if it is painted.
    Paint { object: Name },
    /// The ending that the game has reached: its `id`, and whether it is a `loss`.
    Ending {},
    /// Why the choice at a position from 0 is disabled: a `reason`, and for `unmet`, the `condition` and the `values` that it read.
    WhyDisabled {
        #[serde(deserialize_with = "read_whole")]
        position: u32,
        player: Option<PlayerId>,
    },
}

/// Why a query has no answer, such as an id that is misspelt.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct QueryError(pub(crate) String);
