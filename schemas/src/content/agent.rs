//! Agents that plan, the cores that hold their goals, and the parts that they sense and act with.

use throughline_derive::content;

use super::{CommentFrame, Condition, Effect, Enumeration, Expression, Literal, Object, Variable, Waiver};
use crate::Time;
use crate::id::{Id, Kind};

/// One robot, or with no core, a device such as a door with a keypad.
#[content]
pub struct Agent {
    #[field(required)]
    pub id: Id<Agent>,
    /// What it is in the level.
    pub object: Option<Id<Object>>,
    pub movement: Movement,
    /// Set the facts that come with its body, as it starts and whenever it is repaired.
    pub traits: Vec<Effect>,
    /// Its purpose, which can be swapped for another.
    pub core: Option<Id<Core>>,
    /// Goals that it has whatever its core is, for as long as it has one.
    pub shared: Vec<Id<Core>>,
    /// The places on it that hold a part.
    pub bays: Vec<Bay>,
    #[field(hidden)]
    pub wires: Vec<Wire>,
    /// Asleep, it neither senses nor plans.
    #[field(default = true)]
    pub awake: bool,
    /// How many states it looks at in one step of 20 ms. A longer search goes on in the next.
    #[field(default = 1000)]
    pub states_per_step: u32,
    /// How many it looks at for one goal, before it gives that up.
    #[field(default = 100_000)]
    pub most_states: u32,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    #[field(hidden)]
    pub layout: Vec<Spot>,
    /// On its plan graph.
    #[field(hidden)]
    pub comments: Vec<CommentFrame>,
}

/// Where something lies in one of an agent's graphs.
#[content]
pub struct Spot {
    /// Such as `goal patrol` or `bay arm`.
    pub node: String,
    #[field(required)]
    pub x: i64,
    #[field(required)]
    pub y: i64,
}

#[content]
#[derive(Copy)]
pub enum Movement {
    /// It stays where it is, and can act only on what is in range.
    Fixed,
    /// It goes through rooms and doors, at so many metres a second.
    Walks {
        #[field(default = 2.0)]
        speed: f64,
    },
    /// It goes over and around obstacles too, and takes time to speed up and to turn.
    Flies {
        #[field(default = 3.0)]
        speed: f64,
        /// In metres a second, each second.
        #[field(default = 6.0)]
        acceleration: f64,
    },
}

#[content]
pub struct Bay {
    #[field(required)]
    pub id: Id<Bay>,
    pub part: Option<Id<Part>>,
}

/// It stays when a part is swapped, and works with any that has a plug or a socket of the same name and type.
#[content]
pub struct Wire {
    pub from: Id<Bay>,
    pub plug: Id<Plug>,
    pub to: Id<Bay>,
    pub socket: Id<Socket>,
}

#[content]
pub struct Core {
    #[field(required)]
    pub id: Id<Core>,
    pub goals: Vec<Goal>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

#[content]
pub struct Goal {
    #[field(required)]
    pub id: Id<Goal>,
    /// Of the goals that it has a plan for, an agent pursues the one for which this is greatest.
    #[field(default = Expression("1".into()))]
    pub priority: Expression,
    /// It matters only while all of these hold.
    pub relevant: Vec<Condition>,
    /// It is reached when all of these hold.
    pub wants: Vec<Condition>,
    /// Whatever was sensed as this fact is what the goal is about.
    pub about: Option<Id<Variable>>,
    /// Effects for when it is reached.
    pub then: Vec<Effect>,
    pub notes: String,
}

/// A kind of part. Any number of bays can hold one.
#[content]
pub struct Part {
    #[field(required)]
    pub id: Id<Part>,
    pub sensors: Vec<Sensor>,
    pub actions: Vec<Action>,
    /// What it gives to other parts.
    pub plugs: Vec<Plug>,
    /// What it takes from them. Within the part, each is a name for its value.
    pub sockets: Vec<Socket>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

#[content]
pub struct Sensor {
    #[field(required)]
    pub id: Id<Sensor>,
    #[field(required)]
    pub sense: Sense,
    /// The fact that it sets. It remembers what it sensed under that fact.
    pub fact: Id<Variable>,
    #[field(default = Expression("true".into()))]
    pub to: Expression,
    /// How long after it last sensed anything the fact goes back to its default.
    #[field(default = Time::from_millis(2000))]
    pub lasts: Time,
    pub notes: String,
}

#[content]
pub enum Sense {
    /// It sees the nearest that is within its range and its cone, with nothing in between.
    Camera {
        /// The tag of the objects that it looks for, or the template of spawned ones. If empty, it looks for players.
        looks_for: String,
        #[field(default = 8.0)]
        range: f64,
        /// From edge to edge, in degrees.
        #[field(default = 90.0)]
        cone: f64,
    },
    /// It hears a noise within its radius that is still loud enough.
    Microphone {
        #[field(default = 10.0)]
        radius: f64,
        /// How much loudness each wall, locked door or obstacle takes away.
        #[field(default = 0.3, range = 0.0..=f64::INFINITY)]
        damping: f64,
        #[field(default = 0.25, range = 0.0..=f64::INFINITY)]
        threshold: f64,
    },
    /// Only the game's own code reports to it.
    Other,
}

#[content]
pub struct Action {
    #[field(required)]
    pub id: Id<Action>,
    /// It can be done only when all of these hold.
    pub needs: Vec<Condition>,
    /// What planning takes it to set. Once it has succeeded, the agent believes those that are its own facts.
    pub claims: Vec<Effect>,
    /// Never negative.
    #[field(default = Expression("1".into()))]
    pub cost: Expression,
    pub target: Aim,
    /// How near to its target, in metres, the agent must be.
    #[field(default = 1.0)]
    pub range: f64,
    #[field(default = Time::from_millis(1000))]
    pub duration: Time,
    /// What really happens when it succeeds.
    pub does: Vec<Effect>,
    /// How long it is left out of plans after it has failed.
    #[field(default = Time::from_millis(2000))]
    pub retry_after: Time,
    pub notes: String,
}

#[content]
pub enum Aim {
    /// It is done on the spot.
    Nothing,
    /// Whatever the goal that it serves is about.
    Goal,
    /// Whatever was last sensed as this fact.
    Sensed(Id<Variable>),
    /// An object, wherever that is now.
    Object(Id<Object>),
}

#[content]
pub enum PortType {
    Bool,
    Number,
    Vector,
    /// A type of your own, whose values are an enum's cases.
    Named(Id<Enumeration>),
}

#[content]
pub struct Plug {
    #[field(required)]
    pub id: Id<Plug>,
    pub carries: PortType,
    #[field(required)]
    pub from: PlugSource,
}

#[content]
pub enum PlugSource {
    /// Worked out from variables, facts and the part's sockets.
    Expression(Expression),
    /// A fixed value.
    Value(Literal),
    /// The position of whatever was last sensed as this fact.
    Sensed(Id<Variable>),
}

#[content]
pub struct Socket {
    #[field(required)]
    pub id: Id<Socket>,
    pub takes: PortType,
    /// Effects for when its value changes. With no wire it is false, zero, or the first case.
    pub on_change: Vec<Effect>,
}

impl Spot {
    /// What a layout calls a node.
    pub fn key(kind: Kind, id: &str) -> String {
        format!("{} {id}", kind.noun())
    }
}

impl PortType {
    pub fn noun(&self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Number => "a number".into(),
            Self::Vector => "a vector".into(),
            Self::Named(name) => format!("a case of `{name}`"),
        }
    }
}
