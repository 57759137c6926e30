//! A quest: nodes of tasks, joined by guarded transitions.

use std::sync::Arc;

use throughline_derive::content;

use super::{CommentFrame, Condition, Effect, Owner, Placement, Signal, Waiver};
use crate::Time;
use crate::id::Id;

#[content]
pub struct Quest {
    #[field(required)]
    pub id: Id<Quest>,
    /// What players see it called.
    #[field(shown)]
    pub title: String,
    /// Whether players share it, or each has their own.
    pub owner: Owner,
    /// The node that it begins at.
    pub start: Id<Node>,
    /// It starts with the game. Otherwise an effect starts it.
    #[field(default = true)]
    pub automatic: bool,
    #[field(hidden)]
    pub nodes: Vec<Arc<Node>>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    /// Kept apart from the nodes, so that tidying the graph never conflicts with a change to its logic.
    #[field(hidden)]
    pub layout: Vec<Placement>,
    #[field(hidden)]
    pub comments: Vec<CommentFrame>,
}

#[content]
pub struct Node {
    #[field(required)]
    pub id: Id<Node>,
    /// Reaching this node ends the quest.
    pub ends: Option<Outcome>,
    /// They show together, while this node is active.
    pub tasks: Vec<Task>,
    pub on_enter: Vec<Effect>,
    /// The first that holds is taken.
    pub transitions: Vec<Transition>,
    pub notes: String,
}

#[content]
#[derive(Copy, Eq)]
pub enum Outcome {
    Success,
    /// A failure that the story intends.
    Failure,
}

#[content]
pub struct Task {
    #[field(required)]
    pub id: Id<Task>,
    /// What players are asked to do.
    #[field(shown)]
    pub text: String,
    /// The signal that it counts.
    pub signal: Id<Signal>,
    /// How many complete it.
    #[field(default = 1)]
    pub count: u32,
    /// Further steps, each of which shows once the one before it is done. The last completes the task.
    pub stages: Vec<TaskStage>,
    /// It shows, and counts, only while these tasks of the same node are complete.
    pub depends_on: Vec<Id<Task>>,
    /// Transitions do not wait for it.
    pub optional: bool,
    pub on_complete: Vec<Effect>,
    pub notes: String,
}

#[content]
pub struct TaskStage {
    /// What players are asked to do.
    #[field(shown)]
    pub text: String,
    /// The signal that it counts.
    pub signal: Id<Signal>,
    /// How many complete it.
    #[field(default = 1)]
    pub count: u32,
}

#[content]
pub struct Transition {
    pub to: Id<Node>,
    /// It is taken only once the node has been active for this long.
    pub after: Time,
    /// It is taken only while this holds.
    pub guard: Option<Condition>,
    /// It does not wait for the node's tasks.
    pub interrupt: bool,
}
