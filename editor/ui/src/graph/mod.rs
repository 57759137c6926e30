//! Node graphs. Every kind of graph is shown by the one canvas, through an adapter.

mod canvas;
mod card;
mod quest;

use egui::{Color32, Pos2};
use throughline_schemas::problem::Severity;
use throughline_schemas::site::Site;

pub use self::canvas::Canvas;
pub use self::quest::show_quest;
use crate::action::Edit;

/// What the canvas needs of a graph. It keeps no copy: it asks again each frame, and edits go to the document.
pub trait Adapter {
    fn cards(&self) -> Vec<Card>;

    /// The kinds of node that can be added, each as an icon and a name.
    fn node_kinds(&self) -> &'static [(&'static str, &'static str)];

    /// Adds a node, wired from an exit if one is given.
    fn add(&self, kind: usize, at: Pos2, from: Option<Exit>) -> Edit;

    fn place(&self, positions: Vec<(Site, Pos2)>) -> Edit;

    /// The edit that makes a wire, or why there cannot be one.
    fn connect(&self, from: Exit, to: usize) -> Result<Edit, &'static str>;
}

/// One of a node's outputs. The one past its last wire starts a new wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit {
    pub node: usize,
    pub index: usize,
}

/// A node as it is drawn.
pub struct Card {
    pub site: Site,
    pub glyph: &'static str,
    pub tint: Color32,
    pub title: String,
    pub position: Option<Pos2>,
    pub lines: Vec<Line>,
    pub wires: Vec<Wire>,
    /// More wires can leave it.
    pub open_ended: bool,
    pub running: bool,
    pub problem: Option<Severity>,
}

pub struct Line {
    pub glyph: &'static str,
    pub done: bool,
    pub text: String,
    pub remark: String,
}

pub struct Wire {
    pub site: Site,
    pub label: String,
    /// `None` if it leads to a node that does not exist.
    pub to: Option<usize>,
}
