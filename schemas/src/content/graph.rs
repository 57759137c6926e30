//! What quests, flows, missions and dialogues share: who they belong to, and how their graphs are laid out.

use throughline_derive::content;

use super::{FlowState, Mission, Node, Section};
use crate::id::Id;

#[content]
#[derive(Copy, Eq)]
pub enum Owner {
    /// All players go through it together.
    Party,
    /// Each player goes through it on their own.
    Player,
}

macro_rules! placements {
    ($($name:ident of $node:ident),*) => {$(
        #[content]
        pub struct $name {
            pub node: Id<$node>,
            #[field(required)]
            pub x: i64,
            #[field(required)]
            pub y: i64,
        }
    )*};
}

placements!(Placement of Node, StatePlacement of FlowState, MissionPlacement of Mission, SectionPlacement of Section);

/// A titled frame around some of a graph's nodes.
#[content]
pub struct CommentFrame {
    pub text: String,
    #[field(required)]
    pub x: i64,
    #[field(required)]
    pub y: i64,
    #[field(required)]
    pub width: i64,
    #[field(required)]
    pub height: i64,
}
