//! Node graphs. Every kind of graph is shown by the one canvas, through an adapter.

mod adapters;
mod canvas;
mod card;
mod close_up;
mod comments;
mod far_off;
mod minimap;
mod plan;
mod sections;
mod toolbar;
mod wires;

use throughline_document::Draft;
use throughline_document::edits::graph::Graph;
use throughline_runtime::internal::Standing;
use throughline_runtime::{PlayerId, Session};
use throughline_schemas::site::Site;

pub use self::adapters::adapter;
pub use self::canvas::Canvas;

/// What the canvas needs of a kind of graph, beyond how it is stored. It asks only about the nodes that are in view.
pub trait Adapter: Graph {
    /// How many lines and how many exits a node's card has. This must be quick: it is asked of every node.
    fn rows(&self, node: usize) -> [usize; 2];

    fn card(&self, node: usize, standing: Option<&Standing>) -> Card;

    /// The kinds of node that can be added. A wire that is dropped on nothing makes the first.
    fn node_kinds(&self) -> &'static [NodeKind];

    /// The nodes that a running game has something to say about.
    fn standings<'a>(&self, session: &'a Session, player: Option<PlayerId>) -> Vec<(usize, Standing<'a>)>;

    /// Whether a node is the one that the game is at.
    fn is_running(&self, _: &Standing) -> bool {
        true
    }

    /// The line of `play` that starts a node directly.
    fn jump(&self, node: usize) -> String;
}

pub struct NodeKind {
    pub glyph: &'static str,
    pub name: &'static str,
    /// Makes a new node one of this kind.
    pub shape: fn(&mut Draft, &Site) -> Option<()>,
}

/// What a node shows.
pub struct Card {
    pub glyph: &'static str,
    pub remark: String,
    pub lines: Vec<Line>,
    pub exits: Vec<Line>,
}

#[derive(Default)]
pub struct Line {
    pub glyph: &'static str,
    pub text: String,
    pub remark: String,
    pub done: bool,
    /// It offers something, rather than says what is there.
    pub faint: bool,
}
