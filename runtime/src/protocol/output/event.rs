//! Each thing that can happen, and its line of words as the log and `play` print it, and as playtests expect it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throughline_schemas::Time;

use super::{AgentChange, Arena, Cause, Choice, MatchChange, QueueChange, Speech, Target, Word};
use crate::logic::runs::RunState;
use crate::logic::trace::Verdict;
use crate::{PlayerId, RunId, Value};

/// What happened. A text field named after a kind of content holds its id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    Teleport {
        player: PlayerId,
        spawn_point: Arc<str>,
        position: [f32; 3],
        facing: Option<[f32; 3]>,
        /// The level to load first, if they are in another or on their way to one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        level: Option<Arc<str>>,
    },
    /// A player is now in another level. There is no `from` for one who joined there.
    #[non_exhaustive]
    Arrived { player: PlayerId, level: Arc<str>, from: Option<Arc<str>> },
    /// The game is to show an object and all below it, or to hide them. One that is `removed` does not come back,
    /// unless it is a spawner's copy that is spawned again.
    #[non_exhaustive]
    Visibility { object: Arc<str>, shown: bool, removed: bool },
    /// The game is to put an object at once where the object `to` is.
    #[non_exhaustive]
    Moved { object: Arc<str>, to: Arc<str> },
    /// The game is to make a copy of a prefab, as new, where its spawner is. The ids of its parts begin with `object`.
    #[non_exhaustive]
    PrefabSpawned { object: Arc<str>, prefab: Arc<str>, spawner: Arc<str> },
    /// A volume noticed an object or an agent's body come in, or go out.
    #[non_exhaustive]
    Noticed { volume: Arc<str>, object: Arc<str>, inside: bool },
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
    #[serde(skip_deserializing)]
    Hook { owner: Arc<str>, hook: Arc<str>, player: Option<PlayerId>, verdict: Verdict },
    /// While tracing: an effect came to nothing, as it does for someone who is not in a match.
    #[doc(hidden)]
    #[cfg_attr(feature = "json-schema", schemars(skip))]
    #[serde(skip_deserializing)]
    Ignored { reason: Word },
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
    /// A timeline started. A client plays it from this, and from the `playhead`s that follow.
    #[non_exhaustive]
    TimelineStarted {
        timeline: Arc<str>,
        run: RunId,
        player: Option<PlayerId>,
        /// The one player who sees its client tracks, unless all do.
        only_for: Option<PlayerId>,
        root: Option<Arc<str>>,
        parameters: BTreeMap<Arc<str>, Value>,
        /// For each track with a key that takes the value at the start, that value.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        openings: BTreeMap<Arc<str>, Value>,
    },
    /// A run reached its end, or was stopped before it.
    #[non_exhaustive]
    TimelineEnded { timeline: Arc<str>, run: RunId, stopped: bool },
    /// A run is now `at` that time, and goes on at that `speed`, which is 0 while it is paused or waits.
    #[non_exhaustive]
    Playhead {
        timeline: Arc<str>,
        run: RunId,
        at: Time,
        speed: f64,
        /// The rest of what a client needs. Its form may change.
        #[doc(hidden)]
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "json-schema", schemars(with = "Option<String>"))]
        state: Option<RunState>,
    },
    /// The outputs that follow say the present state again. The game is to forget what was spawned, moved and animated.
    #[non_exhaustive]
    Restaged {},
    /// In restaging: the game is to put an object at this point of the world, where it was last moved to.
    #[non_exhaustive]
    Posed { object: Arc<str>, position: [f32; 3], rotation: Option<[f32; 4]> },
    /// In restaging: a run that has ended has left a property at this value, for everyone or `only_for` one player.
    #[non_exhaustive]
    Held { object: Arc<str>, property: Arc<str>, value: Value, run: RunId, only_for: Option<PlayerId> },
    /// A cutscene has `taken` a player's control, so that the game is to keep them from walking, or has given it back.
    #[non_exhaustive]
    Control { player: PlayerId, taken: bool },
    /// A run came to one of its lines. It needs no answer, and the query `cutscene` lists it for as long as it is on.
    #[non_exhaustive]
    Subtitle {
        #[serde(flatten)]
        line: Speech,
        run: RunId,
    },
    /// A timeline did not start.
    #[non_exhaustive]
    TimelineRefused { timeline: Arc<str>, reason: String },
    /// A run passed one of its markers.
    #[non_exhaustive]
    Marker { run: RunId, name: Arc<str> },
    /// The game is to play a sound. A `gain` of 1 is as recorded.
    #[non_exhaustive]
    Sound {
        sound: Arc<str>,
        gain: f64,
        /// The run whose clip it is. A game that plays the sounds of the query `cutscene` passes over these.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        run: Option<RunId>,
    },
    /// The game is to shake the camera by `amplitude` metres, `frequency` times a second: at full strength for
    /// `sustain`, then dying down over `fade_out`.
    #[non_exhaustive]
    Shake { shake: Arc<str>, amplitude: f64, frequency: f64, sustain: Time, fade_out: Time },
    /// The game is to run one of its scripts.
    #[non_exhaustive]
    Script {
        script: Arc<str>,
        arguments: Vec<Value>,
        /// The last of those again, by the names of its parameters.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        parameters: BTreeMap<Arc<str>, Value>,
    },
    /// The game is to make an object from a template. Other outputs will call it `object`.
    #[non_exhaustive]
    Spawned {
        object: Arc<str>,
        template: Arc<str>,
        position: [f32; 3],
        /// The level that it is in, unless that is the start level.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        level: Option<Arc<str>>,
    },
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
    /// A quest ended, in success or in an intended failure, or it was abandoned.
    #[non_exhaustive]
    QuestEnded {
        quest: Arc<str>,
        success: bool,
        player: Option<PlayerId>,
        /// It can be started anew.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        abandoned: bool,
        /// A proof takes that for an ending.
        #[doc(hidden)]
        #[serde(skip)]
        is_a_final_failure: bool,
    },
    /// A quest's node wrote an entry in the journal.
    #[non_exhaustive]
    Journal { quest: Arc<str>, node: Arc<str>, text: Arc<str>, player: Option<PlayerId> },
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
    Section {
        section: Arc<str>,
        player: Option<PlayerId>,
        /// The game is to keep its players from walking until it ends.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        locked: bool,
    },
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
    Command {
        text: Arc<str>,
        player: Option<PlayerId>,
        /// The declared script that the text names, if its words fit that one's parameters.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        script: Option<Arc<str>>,
        /// The values of those parameters.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        parameters: BTreeMap<Arc<str>, Value>,
    },
    /// A conversation is over. There is none for one that another takes the place of.
    #[non_exhaustive]
    DialogueEnd {
        player: Option<PlayerId>,
        /// It has started a timeline, and goes on with a `Section` when that is over.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        resumes: bool,
    },
    /// The game is to show a line of a remark, in place of the last, while play goes on. It needs no answer.
    #[non_exhaustive]
    Remark {
        #[serde(flatten)]
        line: Speech,
        section: Arc<str>,
        player: Option<PlayerId>,
    },
    /// A remark is over. If it was `cut` off, the game is to stop its recording.
    #[non_exhaustive]
    RemarkEnd { player: Option<PlayerId>, cut: bool },
    /// Something of a returning player's progress no longer exists, and was left out.
    #[non_exhaustive]
    ProgressLost { player: PlayerId, message: String },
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

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pick = |flag: &bool, yes, no| -> &str { if *flag { yes } else { no } };
        let owner = |player: &Option<PlayerId>| player.map(|player| format!(" for {player}")).unwrap_or_default();
        let within = |arena: &Option<Arena>| arena.as_ref().map(|arena| format!(" in {arena}")).unwrap_or_default();
        match self {
            Self::Joined { player } => write!(f, "{player} joined"),
            Self::Left { player } => write!(f, "{player} left"),
            Self::Entered { player, volume } => write!(f, "{player} entered {volume}"),
            Self::Exited { player, volume } => write!(f, "{player} exited {volume}"),
            Self::Teleport { player, spawn_point, .. } => write!(f, "{player} is sent to {spawn_point}"),
            Self::Arrived { player, level, .. } => write!(f, "{player} arrived in {level}"),
            Self::Visibility { object, removed: true, .. } => write!(f, "{object} removed"),
            Self::Visibility { object, shown, .. } => write!(f, "{object} {}", pick(shown, "shown", "hidden")),
            Self::Moved { object, to } => write!(f, "{object} moved to {to}"),
            Self::Noticed { volume, object, inside } => {
                write!(f, "{object} {} {volume}", pick(inside, "entered", "exited"))
            }
            Self::Clicked { player, object } => write!(f, "{player} clicked {object}"),
            Self::Pushed { player, object } => write!(f, "{player} pushed {object}"),
            Self::Grabbed { player, object, .. } => write!(f, "{player} grabbed {object}"),
            Self::Released { player, object, returned } => {
                write!(f, "{player} {} {object}", pick(returned, "gave back", "released"))
            }
            Self::Thrown { player, object } => write!(f, "{player} threw {object}"),
            Self::Used { player, held, object } => write!(f, "{player} used {held} on {object}"),
            Self::Painted { player, object, erased, coverage, .. } => {
                write!(f, "{player} {} {object}: {:.0}% covered", pick(erased, "wiped", "painted"), coverage * 100.0)
            }
            Self::Terminal { player, object, file: Some(file) } => write!(f, "{player} opened {file} on {object}"),
            Self::Terminal { player, object, file: None } => write!(f, "{player} closed the file on {object}"),
            Self::Hook { owner: of, hook, player, verdict } => write!(f, "{of}.{hook}{} {verdict}", owner(player)),
            Self::Ignored { reason } => write!(f, "an effect did nothing: {reason}"),
            Self::Signal { signal, reverted } => write!(f, "signal {signal} {}", pick(reverted, "reverted", "raised")),
            Self::Variable { variable, player, arena, value } => {
                write!(f, "{variable} = {value}{}{}", owner(player), within(arena))
            }
            Self::Tag { tag, player, arena, present } => {
                write!(f, "tag {tag} {}{}{}", pick(present, "added", "removed"), owner(player), within(arena))
            }
            Self::Item { item, player, count } => write!(f, "{player} carries {count} {item}"),
            Self::Door { door, locked } => write!(f, "door {door} {}", pick(locked, "locked", "unlocked")),
            Self::Volume { volume, enabled } => write!(f, "volume {volume} {}", pick(enabled, "enabled", "disabled")),
            Self::Playhead { timeline, at, speed, .. } => {
                write!(f, "timeline {timeline} {} {at:.2}", pick(&(*speed == 0.0), "waits at", "goes on from"))
            }
            Self::Restaged {} => write!(f, "restaged"),
            Self::Posed { object, position, .. } => write!(f, "{object} is at {}", Value::Vector(*position)),
            Self::Held { object, property, value, .. } => write!(f, "{property} of {object} is held at {value}"),
            Self::Control { player, taken } => write!(f, "{player} {} control", pick(taken, "lost", "has")),
            Self::Subtitle { line, .. } => line.fmt(f),
            Self::TimelineStarted { timeline, .. } => write!(f, "timeline {timeline} started"),
            Self::TimelineEnded { timeline, stopped, .. } => {
                write!(f, "timeline {timeline} {}", pick(stopped, "stopped", "ended"))
            }
            Self::TimelineRefused { timeline, reason } => write!(f, "timeline {timeline} refused: {reason}"),
            Self::Marker { name, .. } => write!(f, "marker {name}"),
            Self::Sound { sound, .. } => write!(f, "sound {sound}"),
            Self::Shake { shake, .. } => write!(f, "shake {shake}"),
            Self::Script { script, arguments, .. } => {
                write!(f, "script {script}({})", arguments.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Spawned { object, .. } | Self::PrefabSpawned { object, .. } => write!(f, "{object} spawned"),
            Self::Despawned { object } => write!(f, "{object} despawned"),
            Self::QuestNode { quest, node, player, .. } => write!(f, "quest {quest} reached {node}{}", owner(player)),
            Self::Task { task, count, needed, player, .. } => {
                write!(f, "task {task} {count}/{needed}{}", owner(player))
            }
            Self::Journal { quest, text, player, .. } => write!(f, "journal of {quest}{}: {text}", owner(player)),
            Self::QuestEnded { quest, abandoned: true, player, .. } => {
                write!(f, "quest {quest} abandoned{}", owner(player))
            }
            Self::QuestEnded { quest, success, player, .. } => {
                write!(f, "quest {quest} {}{}", pick(success, "succeeded", "failed"), owner(player))
            }
            Self::FlowState { flow, state, .. } => write!(f, "flow {flow} entered {state}"),
            Self::FlowEnded { flow } => write!(f, "flow {flow} ended"),
            Self::Awaiting { reply } => write!(f, "waiting for {reply}"),
            Self::Replied { reply, player } => write!(f, "reply {reply}{}", owner(player)),
            Self::MissionStage { mission, stage, player } => {
                write!(f, "mission {mission} reached {stage}{}", owner(player))
            }
            Self::Objective { mission, count, needed, player, .. } => {
                write!(f, "objective {mission} {count}/{needed}{}", owner(player))
            }
            Self::Placed { object, at } => write!(f, "{object} placed at {at}"),
            Self::RoomCloned { room } => write!(f, "room {room} cloned"),
            Self::RoomDestroyed { room } => write!(f, "room {room} destroyed"),
            Self::Lighting { player, room, .. } => write!(f, "{player} sees the light of {room}"),
            Self::Queue { minigame, change } => write!(f, "{minigame}: {change}"),
            Self::Match { arena, change } => write!(f, "{arena}: {change}"),
            Self::Section { section, player, .. } => write!(f, "section {section}{}", owner(player)),
            Self::Line { line, .. } => line.fmt(f),
            Self::Choices { choices, .. } => choices.iter().zip(1..).try_for_each(|(choice, number)| {
                let gap = if number == 1 { "" } else { "  " };
                write!(f, "{gap}[{number}] {choice}")
            }),
            Self::Chose { line, .. } => write!(f, "chose {line}"),
            Self::Command { text, .. } => write!(f, "command {text}"),
            Self::DialogueEnd { player, resumes } => {
                write!(f, "conversation {}{}", pick(resumes, "waits", "ended"), owner(player))
            }
            Self::Remark { line, .. } => write!(f, "remark {line}"),
            Self::RemarkEnd { player, cut } => write!(f, "remark {}{}", pick(cut, "cut off", "ended"), owner(player)),
            Self::ProgressLost { player, message } => write!(f, "{player} lost some progress: {message}"),
            Self::Agent { agent, change } => write!(f, "{agent} {change}"),
            Self::Noise { at, loudness, .. } => write!(f, "a noise of {loudness} at {at}"),
            Self::Connection { a, b, connected } => {
                write!(f, "{a} and {b} {}", pick(connected, "connected", "disconnected"))
            }
            Self::EvidenceMoved { evidence, .. } => write!(f, "{evidence} moved"),
            Self::Question { question, solved } => {
                write!(f, "question {question} {}", pick(solved, "solved", "unsolved"))
            }
            Self::BoardWon { board } => write!(f, "board {board} won"),
            Self::Ending { ending } => write!(f, "ending {ending}"),
            Self::Error { message } => write!(f, "error: {message}"),
        }
    }
}
