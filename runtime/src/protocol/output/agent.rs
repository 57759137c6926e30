//! What a session tells the game of its agents.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throughline_schemas::Time;

use crate::{PlayerId, Value};

/// What an agent has sensed, or is to act on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// A player.
    Player(PlayerId),
    /// An object, by its id.
    Object(Arc<str>),
    /// A point of the world, such as where a noise was.
    Point([f32; 3]),
}

/// What the game is to have an agent do: come within `range` of the target, and work for `duration`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Activity {
    /// The action's id.
    pub action: Arc<str>,
    /// With none, it is done on the spot.
    pub target: Option<Target>,
    /// In metres.
    pub range: f64,
    /// How long it takes once the agent is there.
    pub duration: Time,
}

/// Something that happened to an agent. It serialises with a `change` field that names the variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(tag = "change", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum AgentChange {
    /// It has a new plan.
    #[non_exhaustive]
    Planned { goal: Arc<str>, actions: Vec<Arc<str>>, cost: f64 },
    /// It has given up its plan, and has no other.
    Idle,
    /// It has reached its goal.
    #[non_exhaustive]
    Reached { goal: Arc<str> },
    /// The game is to have it do this, in place of anything else, and then to give `Input::finish`.
    Acts(Activity),
    /// The game has reported how an action ended.
    #[non_exhaustive]
    Finished { action: Arc<str>, success: bool },
    /// The game is to have it stop what it is doing.
    #[non_exhaustive]
    Cancelled { action: Arc<str> },
    /// One of its facts changed.
    #[non_exhaustive]
    Believes { fact: Arc<str>, value: Value },
    /// One of its bays now holds that part, or none.
    #[non_exhaustive]
    Part { bay: Arc<str>, part: Option<Arc<str>> },
    /// It now has that core, or none.
    #[non_exhaustive]
    Core { core: Option<Arc<str>> },
    /// The value in a socket changed.
    #[non_exhaustive]
    Socket { bay: Arc<str>, socket: Arc<str>, value: Value },
    /// The game is to have it carry an object, or put that down.
    #[non_exhaustive]
    Carries { object: Arc<str>, carried: bool },
    /// It woke, or fell asleep.
    #[non_exhaustive]
    Awake { awake: bool },
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(player) => player.fmt(f),
            Self::Object(object) => object.fmt(f),
            Self::Point([x, y, z]) => write!(f, "({x:.1}, {y:.1}, {z:.1})"),
        }
    }
}

impl fmt::Display for AgentChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Planned { goal, actions, cost } => {
                write!(f, "plans {} for {goal}, at a cost of {cost}", actions.join(", "))
            }
            Self::Idle => write!(f, "has no plan"),
            Self::Reached { goal } => write!(f, "reached {goal}"),
            Self::Acts(Activity { action, target: Some(target), .. }) => write!(f, "begins {action} on {target}"),
            Self::Acts(Activity { action, .. }) => write!(f, "begins {action}"),
            Self::Finished { action, success } => {
                write!(f, "{} {action}", if *success { "finished" } else { "failed at" })
            }
            Self::Cancelled { action } => write!(f, "broke off {action}"),
            Self::Believes { fact, value } => write!(f, "believes {fact} = {value}"),
            Self::Part { bay, part } => write!(f, "has {} in {bay}", part.as_deref().unwrap_or("nothing")),
            Self::Core { core: Some(core) } => write!(f, "has the core {core}"),
            Self::Core { core: None } => write!(f, "has no core"),
            Self::Socket { bay, socket, value } => write!(f, "has {bay}.{socket} = {value}"),
            Self::Carries { object, carried } => {
                write!(f, "{} {object}", if *carried { "picked up" } else { "put down" })
            }
            Self::Awake { awake } => write!(f, "{}", if *awake { "woke" } else { "fell asleep" }),
        }
    }
}
