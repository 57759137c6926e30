//! The content types. Their doc comments are the inspector's tooltips, so they speak to designers.

mod agent;
mod board;
mod character;
mod clip;
mod declarations;
mod dialogue;
mod flow;
mod graph;
mod hooks;
mod level;
mod lighting;
mod link;
mod manifest;
mod minigame;
mod missions;
mod model;
mod parameter;
mod playtest;
mod prefab;
mod quest;
mod tables;
mod timeline;
mod translation;
mod values;
mod vocabulary;
mod voice;
mod waiver;

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::agent::*;
pub use self::board::*;
pub use self::character::*;
pub use self::clip::*;
pub use self::declarations::*;
pub use self::dialogue::*;
pub use self::flow::*;
pub use self::graph::*;
pub use self::hooks::*;
pub use self::level::*;
pub use self::lighting::*;
pub use self::link::*;
pub use self::manifest::*;
pub use self::minigame::*;
pub use self::missions::*;
pub use self::model::*;
pub use self::parameter::*;
pub use self::playtest::*;
pub use self::prefab::*;
pub use self::quest::*;
use self::tables::{assets, kinds};
pub use self::timeline::*;
pub use self::translation::*;
pub use self::values::*;
pub use self::vocabulary::*;
pub use self::voice::*;
pub use self::waiver::*;
use crate::id::{Id, Named};
use crate::reflect::Reflect;

assets! {
    Project(Manifest) { folder: "", line_depth: 2 },
    Declarations(Declarations) { folder: "", line_depth: 2 },
    Level(Level) { folder: "levels/", line_depth: 6 },
    Timeline(Timeline) { folder: "timelines/", line_depth: 5 },
    RuleSet(RuleSet) { folder: "rules/", line_depth: 2 },
    Quest(Quest) { folder: "quests/", line_depth: 6 },
    Flow(Flow) { folder: "flows/", line_depth: 4 },
    Missions(Missions) { folder: "missions/", line_depth: 5 },
    Minigame(Minigame) { folder: "minigames/", line_depth: 4 },
    Dialogue(Dialogue) { folder: "dialogue/", line_depth: 4 },
    Board(Board) { folder: "boards/", line_depth: 4 },
    Agent(Agent) { folder: "agents/", line_depth: 2 },
    Core(Core) { folder: "cores/", line_depth: 4 },
    Part(Part) { folder: "parts/", line_depth: 4 },
    Translation(Translation) { folder: "translations/", line_depth: 2 },
    Playtest(Playtest) { folder: "playtests/", line_depth: 2 },
    Model(Model) { folder: "models/", line_depth: 2 },
    Prefab(Prefab) { folder: "prefabs/", line_depth: 6 },
    Character(Character) { folder: "characters/", line_depth: 2 },
    VoiceOver(VoiceOver) { folder: "voice/", line_depth: 2 },
}

kinds! {
    Declarations: "set of declarations",
    Variable: "variable",
    Formula: "formula",
    Enumeration: "enum",
    Case: "case" in Enumeration,
    Tag: "tag",
    Signal: "signal",
    Item: "item",
    Sound: "sound",
    Shake: "shake",
    Ending: "ending",
    Function: "function",
    Script: "script",
    Reply: "reply",
    Level: "level",
    Room: "room",
    Door: "door",
    Object: "object",
    Template: "template",
    SpawnPoint: "spawn point",
    Volume: "volume",
    Hook: "hook" in Volume,
    Interaction: "interaction" in Object,
    File: "file" in Object,
    RuleSet: "rule set",
    Timeline: "timeline",
    Parameter: "parameter" in Timeline,
    Track: "track" in Timeline,
    Quest: "quest",
    Node: "node" in Quest,
    Task: "task" in Quest,
    Flow: "flow",
    FlowState: "state" in Flow,
    FlowParameter: "flow parameter" in Flow,
    Missions: "set of missions",
    Mission: "mission",
    Minigame: "minigame",
    Team: "team",
    MatchTimer: "timer",
    MatchObjective: "objective",
    Dialogue: "dialogue",
    Section: "section",
    Line: "line",
    Board: "board",
    Evidence: "piece of evidence",
    Question: "question",
    Agent: "agent",
    Bay: "bay" in Agent,
    Core: "core",
    Goal: "goal",
    Part: "part",
    Sensor: "sensor",
    Action: "action",
    Plug: "plug" in Part,
    Socket: "socket" in Part,
    Translation: "translation",
    Playtest: "playtest",
    Model: "model",
    NavLink: "link",
    LevelHook: "level hook" in Level,
    Prefab: "prefab",
    TypedParameter: "typed parameter",
    Character: "character",
    VoiceOver: "voice-over",
}

// Content's numbers are finite, so each of these equals itself. Saying so lets `Arc` compare shared ones by address.
impl Eq for FlowState {}
impl Eq for Mission {}
impl Eq for Node {}
impl Eq for Object {}
impl Eq for Section {}
impl Eq for Track {}
impl Eq for Volume {}
