//! A flow: a state machine with parameters, for such things as a teleport or a lobby's countdown.

use std::sync::Arc;

use throughline_derive::content;

use super::{
    Argument, CommentFrame, Condition, Effect, Literal, Object, Operand, Reply, StatePlacement, Timeline, Waiver,
};
use crate::Time;
use crate::id::Id;

#[content]
pub struct Flow {
    #[field(required)]
    pub id: Id<Flow>,
    /// The state that each run begins in.
    pub start: Id<FlowState>,
    /// One run starts with the game. Otherwise effects start them.
    pub automatic: bool,
    /// Values that each run can give differently.
    pub parameters: Vec<FlowParameter>,
    #[field(hidden)]
    pub states: Vec<Arc<FlowState>>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    #[field(hidden)]
    pub layout: Vec<StatePlacement>,
    #[field(hidden)]
    pub comments: Vec<CommentFrame>,
}

#[content]
pub struct FlowParameter {
    #[field(required)]
    pub id: Id<FlowParameter>,
    /// Its type, and its value where a run gives none. An object may be left unchosen.
    #[field(required)]
    pub default: Literal,
    pub notes: String,
}

/// A value for one of a flow's parameters.
#[content]
pub struct FlowArgument {
    pub parameter: Id<FlowParameter>,
    #[field(required)]
    pub value: Operand,
}

#[content]
pub struct FlowState {
    #[field(required)]
    pub id: Id<FlowState>,
    /// Reaching this state ends the run.
    pub ends: bool,
    pub on_enter: Vec<Effect>,
    /// A timeline that starts after the entry effects, and stops when the state is left.
    pub plays: Option<Playback>,
    pub on_exit: Vec<Effect>,
    /// The first that holds is taken.
    pub transitions: Vec<FlowTransition>,
    pub notes: String,
}

#[content]
pub struct Playback {
    pub timeline: Id<Timeline>,
    /// The object under which its tracks look for names, in place of the timeline's own root.
    pub root: Option<Id<Object>>,
    pub arguments: Vec<Argument>,
}

#[content]
pub struct FlowTransition {
    pub to: Id<FlowState>,
    /// What it waits for.
    pub when: When,
    /// It is taken only while this holds.
    pub guard: Option<Condition>,
}

#[content]
pub enum When {
    /// It waits only for its guard.
    AtOnce,
    /// The state has been active for this long.
    After(Time),
    /// The timeline that the state plays is over.
    TimelineEnds,
    /// The game has given this reply for every player, since the state was entered.
    Reply(Id<Reply>),
}
