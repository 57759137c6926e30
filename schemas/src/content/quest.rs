//! A quest: nodes of tasks, joined by guarded transitions.

use std::sync::Arc;

use throughline_derive::content;

use super::{Character, CommentFrame, Condition, Effect, Object, Owner, Placement, Signal, Volume, Waiver};
use crate::Time;
use crate::id::Id;

#[content]
pub struct Quest {
    #[field(required)]
    pub id: Id<Quest>,
    /// What players see it called.
    #[field(shown)]
    pub title: String,
    /// What the journal says that it is about.
    #[field(shown)]
    pub description: String,
    /// Whether players share it, or each has their own.
    pub owner: Owner,
    /// The node that it begins at.
    pub start: Id<Node>,
    /// It starts with the game. Otherwise an effect starts it.
    #[field(default = true)]
    pub automatic: bool,
    /// Start quest begins it anew once it has ended.
    pub repeatable: bool,
    /// Players can give it up. Start quest then begins it anew.
    pub can_be_abandoned: bool,
    /// Effects for when Fail quest ends it.
    pub on_fail: Vec<Effect>,
    /// Effects for when it is abandoned.
    pub on_abandon: Vec<Effect>,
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
    /// What is written in the journal on reaching it.
    #[field(shown)]
    pub journal: String,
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
    /// In place of a signal: it is done once this holds, however early that came about. Has item, All, and a test such as
    /// `gold >= 50` show a live count.
    pub watches: Option<Condition>,
    /// The signal that it counts.
    pub signal: Id<Signal>,
    /// How many complete it.
    #[field(default = 1)]
    pub count: u32,
    /// Where the game is to show markers for it.
    pub points_at: Vec<Landmark>,
    /// It becomes incomplete again if what it watches stops holding. With stages, that is what the last one watches.
    pub reopens: bool,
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
    /// In place of a signal: it is done once this holds, however early that came about. Has item, All, and a test such as
    /// `gold >= 50` show a live count.
    pub watches: Option<Condition>,
    /// The signal that it counts.
    pub signal: Id<Signal>,
    /// How many complete it.
    #[field(default = 1)]
    pub count: u32,
    /// Where the game is to show markers for it.
    pub points_at: Vec<Landmark>,
}

#[content]
pub enum Landmark {
    /// An object, for as long as it is shown.
    Object(Id<Object>),
    Volume(Id<Volume>),
    /// A character's body.
    Character(Id<Character>),
}

#[content]
#[derive(Copy, Eq)]
pub enum QuestStatus {
    /// It has started, and has not ended.
    Active,
    Succeeded,
    /// By one of its nodes, or by Fail quest.
    Failed,
    Abandoned,
    NotStarted,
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

impl QuestStatus {
    /// What follows a quest's name in a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Self::Active => "is under way",
            Self::Succeeded => "has succeeded",
            Self::Failed => "has failed",
            Self::Abandoned => "was abandoned",
            Self::NotStarted => "has not started",
        }
    }
}
