//! What a session tells the game.

mod agent;
mod minigame;
mod speech;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use throughline_schemas::Time;
use throughline_schemas::site::Site;

pub use self::agent::{Activity, AgentChange, Target};
pub use self::minigame::{Arena, MatchChange, QueueChange};
pub use self::speech::{Choice, Markup, Said, Speech};
use crate::logic::{Link, Verdict};
use crate::{PlayerId, RunId, Value};

/// One thing that happened. It serialises as one flat object whose `event` field names the variant.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Output {
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
    /// The exact time of it, which may lie anywhere within the last `advance`.
    pub time: Time,
    /// Whose machines need to know.
    pub audience: Audience,
    /// The content that brought it about. There is none where the game's own input did.
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<String>"))]
    pub cause: Option<Cause>,
    #[doc(hidden)]
    #[serde(skip)]
    pub link: Option<Link>,
}

impl Output {
    /// For everyone, and with no cause.
    pub(crate) fn plain(event: Event, time: Time) -> Self {
        Self { event, time, audience: Audience::All, cause: None, link: None }
    }
}

/// Who an output is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    /// Every player.
    All,
    /// One player.
    Player(PlayerId),
    /// The server, which passes on to players whatever comes of it.
    Server,
}

impl Audience {
    /// Whether that player's client gets it.
    pub fn includes(self, player: PlayerId) -> bool {
        self == Self::All || self == Self::Player(player)
    }
}

/// A place in the content. It serialises as its asset's id.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause(Arc<(Arc<str>, Site)>);

impl Cause {
    pub(crate) fn new(asset: Arc<str>, site: Site) -> Self {
        Self(Arc::new((asset, site)))
    }

    /// The id of the asset that it is in, such as a level, a timeline or a quest.
    pub fn asset(&self) -> &str {
        &self.0.0
    }

    #[doc(hidden)]
    pub fn site(&self) -> &Site {
        &self.0.1
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.asset().serialize(serializer)
    }
}

/// What happened. A text field named after a kind of content holds its id.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Event {
    /// A player joined.
    #[non_exhaustive]
    Joined { player: PlayerId },
    /// A player left.
    #[non_exhaustive]
    Left { player: PlayerId },
    /// A player came into a volume. Exactly one `Exited` follows.
    #[non_exhaustive]
    Entered { player: PlayerId, volume: Arc<str> },
    /// A player is no longer in a volume.
    #[non_exhaustive]
    Exited { player: PlayerId, volume: Arc<str> },
    /// The game is to move a player at once, feet at `position`, and to report it with `Input::teleport`.
    /// Where they are sent to a pose, `spawn_point` is that object, and `facing` the level direction to turn them in.
    #[non_exhaustive]
    Teleport { player: PlayerId, spawn_point: Arc<str>, position: [f32; 3], facing: Option<[f32; 3]> },
    /// A player clicked an object.
    #[non_exhaustive]
    Clicked { player: PlayerId, object: Arc<str> },
    /// The game is to let a player push an object.
    #[non_exhaustive]
    Pushed { player: PlayerId, object: Arc<str> },
    /// The game is to put an object in a player's hand, held at `grip` in the object's own space.
    #[non_exhaustive]
    Grabbed { player: PlayerId, object: Arc<str>, grip: [f32; 3] },
    /// An object left a player's hand. If it is `returned`, the game is to put it back where the level has it.
    #[non_exhaustive]
    Released { player: PlayerId, object: Arc<str>, returned: bool },
    /// The game is to send flying the object that a player has just released.
    #[non_exhaustive]
    Thrown { player: PlayerId, object: Arc<str> },
    /// A player used the object that they hold on another.
    #[non_exhaustive]
    Used { player: PlayerId, held: Arc<str>, object: Arc<str> },
    /// The game is to draw or wipe a round mark. `coverage` is the share of the surface that is now painted.
    #[non_exhaustive]
    Painted { player: PlayerId, object: Arc<str>, at: [f32; 2], radius: f32, erased: bool, coverage: f64 },
    /// A terminal shows one of its files, or with none, its list.
    #[non_exhaustive]
    Terminal { player: PlayerId, object: Arc<str>, file: Option<Arc<str>> },
    /// While tracing: what came of a hook or an interaction of the volume or object `owner`.
    #[doc(hidden)]
    #[cfg_attr(feature = "json-schema", schemars(skip))]
    Hook { owner: Arc<str>, hook: Arc<str>, player: Option<PlayerId>, verdict: Verdict },
    /// While tracing: an effect came to nothing, as it does for someone who is not in a match.
    #[doc(hidden)]
    #[cfg_attr(feature = "json-schema", schemars(skip))]
    Ignored { reason: &'static str },
    /// A signal was raised, or taken back.
    #[non_exhaustive]
    Signal { signal: Arc<str>, reverted: bool },
    /// A variable changed. The player or the arena is its owner, if each player or each match has one.
    #[non_exhaustive]
    Variable {
        variable: Arc<str>,
        player: Option<PlayerId>,
        #[serde(flatten)]
        arena: Option<Arena>,
        value: Value,
    },
    /// The world, a player or a match gained or lost a tag.
    #[non_exhaustive]
    Tag {
        tag: Arc<str>,
        player: Option<PlayerId>,
        #[serde(flatten)]
        arena: Option<Arena>,
        present: bool,
    },
    /// A player now carries `count` of an item.
    #[non_exhaustive]
    Item { item: Arc<str>, player: PlayerId, count: i64 },
    /// A door was locked or unlocked.
    #[non_exhaustive]
    Door { door: Arc<str>, locked: bool },
    /// A volume was turned on or off.
    #[non_exhaustive]
    Volume { volume: Arc<str>, enabled: bool },
    /// A timeline started. This is all that it takes to evaluate its tracks.
    #[non_exhaustive]
    TimelineStarted {
        timeline: Arc<str>,
        run: RunId,
        player: Option<PlayerId>,
        /// The one player who sees its client tracks, unless all do.
        only_for: Option<PlayerId>,
        root: Option<Arc<str>>,
        parameters: BTreeMap<Arc<str>, Value>,
    },
    /// A run reached its end, or was stopped before it.
    #[non_exhaustive]
    TimelineEnded { timeline: Arc<str>, run: RunId, stopped: bool },
    /// A timeline did not start.
    #[non_exhaustive]
    TimelineRefused { timeline: Arc<str>, reason: String },
    /// A run passed one of its markers.
    #[non_exhaustive]
    Marker { run: RunId, name: Arc<str> },
    /// The game is to play a sound. A `gain` of 1 is as recorded.
    #[non_exhaustive]
    Sound { sound: Arc<str>, gain: f64 },
    /// The game is to shake the camera by `amplitude` metres, `frequency` times a second: at full strength for
    /// `sustain`, then dying down over `fade_out`.
    #[non_exhaustive]
    Shake { shake: Arc<str>, amplitude: f64, frequency: f64, sustain: Time, fade_out: Time },
    /// The game is to run one of its scripts.
    #[non_exhaustive]
    Script { script: Arc<str>, arguments: Vec<Value> },
    /// The game is to make an object from a template. Other outputs will call it `object`.
    #[non_exhaustive]
    Spawned { object: Arc<str>, template: Arc<str>, position: [f32; 3] },
    /// The game is to remove a spawned object.
    #[non_exhaustive]
    Despawned { object: Arc<str> },
    /// A quest reached a node. Here and below, `player` is its owner, if each player has one.
    #[non_exhaustive]
    QuestNode {
        quest: Arc<str>,
        node: Arc<str>,
        player: Option<PlayerId>,
        /// The transition that led there.
        #[doc(hidden)]
        #[serde(skip)]
        via: Option<Cause>,
    },
    /// A task appeared, or its count or its stage changed. It is complete when `count` equals `needed`.
    #[non_exhaustive]
    Task { quest: Arc<str>, task: Arc<str>, text: Arc<str>, count: u32, needed: u32, player: Option<PlayerId> },
    /// A quest ended, in success or in an intended failure.
    #[non_exhaustive]
    QuestEnded { quest: Arc<str>, success: bool, player: Option<PlayerId> },
    /// A run of a flow entered a state.
    #[non_exhaustive]
    FlowState {
        flow: Arc<str>,
        state: Arc<str>,
        /// The transition that led there.
        #[doc(hidden)]
        #[serde(skip)]
        via: Option<Cause>,
    },
    /// A run of a flow reached an end state.
    #[non_exhaustive]
    FlowEnded { flow: Arc<str> },
    /// A flow waits for the game to give `Input::reply` for each player.
    #[non_exhaustive]
    Awaiting { reply: Arc<str> },
    /// The game replied for one player, or for all.
    #[non_exhaustive]
    Replied { reply: Arc<str>, player: Option<PlayerId> },
    /// A mission is now `locked`, `available`, `running`, `solved`, `seal_held` or `seal_placed`.
    #[non_exhaustive]
    MissionStage { mission: Arc<str>, stage: Arc<str>, player: Option<PlayerId> },
    /// A mission's objective appeared, or its counter changed.
    #[non_exhaustive]
    Objective { mission: Arc<str>, text: Arc<str>, count: u32, needed: u32, player: Option<PlayerId> },
    /// The game is to fix a piece, a key or a seal where the object `at` is.
    #[non_exhaustive]
    Placed { object: Arc<str>, at: Arc<str> },
    /// The game is to make its copy of a corrupt room. Players are about to be sent there.
    #[non_exhaustive]
    RoomCloned { room: Arc<str> },
    /// The game is to remove its copy of a corrupt room.
    #[non_exhaustive]
    RoomDestroyed { room: Arc<str> },
    /// A player came into a room whose light, in sRGB, differs from the last.
    #[non_exhaustive]
    Lighting { player: PlayerId, room: Arc<str>, colour: [f32; 4] },
    /// Something happened in a minigame's queue.
    #[non_exhaustive]
    Queue {
        minigame: Arc<str>,
        #[serde(flatten)]
        change: QueueChange,
    },
    /// Something happened in a match of a minigame.
    #[non_exhaustive]
    Match {
        #[serde(flatten)]
        arena: Arena,
        #[serde(flatten)]
        change: MatchChange,
    },
    /// A conversation entered a section. Here and below, `player` is its owner, unless it is the party's.
    #[non_exhaustive]
    Section { section: Arc<str>, player: Option<PlayerId> },
    /// The game is to show a line, and to give `Input::next` when it has been read.
    #[non_exhaustive]
    Line {
        #[serde(flatten)]
        line: Speech,
        player: Option<PlayerId>,
    },
    /// The game is to offer choices, and to give `Input::choose`. If none is enabled, the conversation has gone on.
    #[non_exhaustive]
    Choices { choices: Vec<Choice>, player: Option<PlayerId> },
    /// A choice was made.
    #[non_exhaustive]
    Chose {
        #[serde(flatten)]
        line: Speech,
        player: Option<PlayerId>,
    },
    /// The game is to act on a dialogue's command, and to give `Input::next` when it has.
    #[non_exhaustive]
    Command { text: Arc<str>, player: Option<PlayerId> },
    /// A conversation is over. There is none for one that another takes the place of.
    #[non_exhaustive]
    DialogueEnd { player: Option<PlayerId> },
    /// Something happened to an agent.
    #[non_exhaustive]
    Agent {
        agent: Arc<str>,
        #[serde(flatten)]
        change: AgentChange,
    },
    /// The game is to tell the microphones that hear this. One that an agent made is not for that agent's own.
    #[non_exhaustive]
    Noise { at: Target, loudness: f64, agent: Option<Arc<str>> },
    /// A string was tied between two pieces of evidence, or taken off.
    #[non_exhaustive]
    Connection { a: Arc<str>, b: Arc<str>, connected: bool },
    /// A piece of evidence was pinned elsewhere.
    #[non_exhaustive]
    EvidenceMoved { evidence: Arc<str>, to: [f32; 2] },
    /// A board's question is now solved, or no longer is.
    #[non_exhaustive]
    Question { question: Arc<str>, solved: bool },
    /// All of a board's questions are solved. That is for good.
    #[non_exhaustive]
    BoardWon { board: Arc<str> },
    /// The game reached one of its endings.
    #[non_exhaustive]
    Ending { ending: Arc<str> },
    /// Something in the content could not be done, and changed nothing.
    #[non_exhaustive]
    Error { message: String },
}
