//! The content types. Their doc comments are the inspector's tooltips, so they speak to designers.

mod agent;
mod board;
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
mod playtest;
mod quest;
mod timeline;
mod translation;
mod values;
mod vocabulary;
mod waiver;

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::agent::*;
pub use self::board::*;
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
pub use self::playtest::*;
pub use self::quest::*;
pub use self::timeline::*;
pub use self::translation::*;
pub use self::values::*;
pub use self::vocabulary::*;
pub use self::waiver::*;
use crate::id::Kind;
use crate::reflect::Reflect;

macro_rules! assets {
    ($($variant:ident($type:ident) { folder: $folder:literal, line_depth: $depth:literal },)*) => {
        /// What one file holds.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
        pub enum Asset { $($variant(Arc<$type>)),* }

        impl Asset {
            pub fn reflect(&self) -> &dyn Reflect {
                match self { $(Self::$variant(content) => content),* }
            }

            pub fn reflect_mut(&mut self) -> &mut dyn Reflect {
                match self { $(Self::$variant(content) => content),* }
            }
        }

        impl Asset {
            /// Its content, if `T` is its type or an `Arc` of that. Unlike `downcast`, this reads none of it.
            pub fn content<T: Any>(&self) -> Option<&T> {
                let forms: [&dyn Any; 2] = match self { $(Self::$variant(content) => [&**content, content]),* };
                forms.into_iter().find_map(|form| form.downcast_ref())
            }

            /// Its kind and its id. The manifest has neither.
            pub fn identity(&self) -> Option<(Kind, &str)> {
                match self { $(Self::$variant(content) => content.child(0)?.as_id()),* }
            }

            /// Where a new one goes.
            pub fn folder(&self) -> &'static str {
                match self { $(Self::$variant(_) => $folder),* }
            }

            /// The depth of its smallest lists' entries (keys, effects, tasks' fields), which get a line each in its file.
            pub fn line_depth(&self) -> usize {
                match self { $(Self::$variant(_) => $depth),* }
            }

            /// Whether the two share their content. That is quick to tell, and means that they are equal.
            pub fn is_same_as(&self, other: &Self) -> bool {
                match (self, other) {
                    $((Self::$variant(a), Self::$variant(b)) => Arc::ptr_eq(a, b),)*
                    _ => false,
                }
            }
        }

        impl PartialEq for Asset {
            fn eq(&self, other: &Self) -> bool {
                match (self, other) {
                    $((Self::$variant(a), Self::$variant(b)) => Arc::ptr_eq(a, b) || a == b,)*
                    _ => false,
                }
            }
        }

        $(impl From<$type> for Asset {
            fn from(content: $type) -> Self { Self::$variant(Arc::new(content)) }
        })*
    };
}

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
}

// Content's numbers are finite, so each of these equals itself. Saying so lets `Arc` compare shared ones by address.
impl Eq for FlowState {}
impl Eq for Mission {}
impl Eq for Node {}
impl Eq for Object {}
impl Eq for Section {}
impl Eq for Track {}
impl Eq for Volume {}
