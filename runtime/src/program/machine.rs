//! The state machine that a quest compiles to.

use std::sync::Arc;

use throughline_schemas::content::{Node, Outcome, Signal};

use super::{Block, Guard, Ix, Table};
use crate::Cause;

#[derive(Debug)]
pub struct Machine {
    pub id: Arc<str>,
    pub start: Option<Ix<Node>>,
    pub automatic: bool,
    pub states: Table<Node, State>,
}

#[derive(Debug)]
pub struct State {
    pub id: Arc<str>,
    pub cause: Cause,
    pub ends: Option<Outcome>,
    pub on_enter: Ix<Block>,
    pub tasks: Vec<Task>,
    pub transitions: Vec<Transition>,
}

#[derive(Debug)]
pub struct Task {
    pub id: Arc<str>,
    pub text: Arc<str>,
    pub signal: Option<Ix<Signal>>,
    pub needed: u32,
    pub optional: bool,
    pub on_complete: Ix<Block>,
}

#[derive(Debug)]
pub struct Transition {
    pub to: Ix<Node>,
    pub guard: Option<Ix<Guard>>,
    pub interrupt: bool,
}
