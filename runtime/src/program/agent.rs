//! Compiled agents, goals and parts.

use std::collections::BTreeSet;
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{self, Object, PortType};

use super::{Block, Compiled, Expr, Guard, Ix, Resource, Slot, Table};
use crate::{Cause, Value};

#[derive(Debug, Default)]
pub struct Agents {
    pub all: Table<content::Agent, Agent>,
    pub cores: Table<content::Core, Vec<Ix<content::Goal>>>,
    pub goals: Table<content::Goal, Goal>,
    pub parts: Table<content::Part, Part>,
    pub sensors: Table<content::Sensor, Sensor>,
    pub actions: Table<content::Action, Action>,
    /// What, besides its own facts, makes an agent think again when it changes.
    pub watched: BTreeSet<Resource>,
    /// Whether a core or a part asks what some agent believes.
    pub(crate) pry: bool,
}

#[derive(Debug)]
pub struct Agent {
    pub content: Arc<content::Agent>,
    pub cause: Cause,
    pub object: Option<Ix<Object>>,
    pub traits: Ix<Block>,
    pub core: Option<Ix<content::Core>>,
    pub shared: Vec<Ix<content::Core>>,
    pub bays: Vec<Option<Ix<content::Part>>>,
    /// The bay that each leads from, the one that it leads to, and the wire.
    pub wires: Vec<(usize, usize, content::Wire)>,
}

/// One of the things that a goal wants, or that an action needs.
#[derive(Debug)]
pub struct Need {
    pub expr: Expr,
    /// If all that it asks is that a flag be set, or clear.
    pub literal: Option<(Ix<Slot>, bool)>,
    pub reads: Vec<Ix<Slot>>,
    /// What a message calls it.
    pub words: Arc<str>,
    pub cause: Cause,
}

#[derive(Debug)]
pub struct Goal {
    pub id: Arc<str>,
    pub cause: Cause,
    pub priority: Expr,
    pub relevant: Vec<Ix<Guard>>,
    pub wants: Vec<Need>,
    pub about: Option<Ix<Slot>>,
    pub then: Ix<Block>,
}

#[derive(Debug, Default)]
pub struct Part {
    pub sensors: Vec<Ix<content::Sensor>>,
    pub actions: Vec<Ix<content::Action>>,
    pub plugs: Vec<Plug>,
    pub sockets: Vec<Socket>,
}

#[derive(Debug)]
pub struct Sensor {
    pub content: content::Sensor,
    pub cause: Cause,
    pub part: Ix<content::Part>,
    /// `None` if it is at fault.
    pub sets: Option<(Ix<Slot>, Expr)>,
}

#[derive(Debug)]
pub struct Action {
    pub id: Arc<str>,
    pub cause: Cause,
    pub part: Ix<content::Part>,
    pub needs: Vec<Need>,
    pub claims: Vec<(Ix<Slot>, Expr)>,
    pub cost: Expr,
    pub aim: Aim,
    pub range: f64,
    pub duration: Time,
    pub(crate) retry_after: Time,
    pub does: Ix<Block>,
}

#[derive(Debug)]
pub enum Aim {
    Nothing,
    Goal,
    Sensed(Ix<Slot>),
    Object(Ix<Object>),
}

#[derive(Debug)]
pub struct Plug {
    pub id: Arc<str>,
    pub carries: PortType,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Socket {
    pub id: Arc<str>,
    pub takes: PortType,
    /// What it has with no wire.
    pub idle: Value,
    pub on_change: Ix<Block>,
}

/// What a condition can ask about an agent.
#[derive(Clone, Copy, Debug)]
pub enum AgentReading {
    Pursues(Ix<content::Goal>),
    HasPart(Ix<content::Part>),
    HasCore(Ix<content::Core>),
}

/// What an effect can do to an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refit {
    Part(usize, Option<Ix<content::Part>>),
    Core(Option<Ix<content::Core>>),
    Repair,
    Awake(bool),
}

impl Compiled {
    /// Every slot that an expression reads, through formulas too.
    pub fn slots_in(&self, expr: &Expr) -> Vec<Ix<Slot>> {
        let slot = |resource: &Resource| if let Resource::Slot(slot) = resource { Some(*slot) } else { None };
        match expr {
            Expr::Slot(slot) => vec![*slot],
            Expr::Formula(formula) => self.formulas[*formula].access.reads.iter().filter_map(slot).collect(),
            other => other.parts().iter().flat_map(|part| self.slots_in(part)).collect(),
        }
    }
}
