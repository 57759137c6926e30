//! Node graphs. Every kind of graph is shown by the one canvas, through an adapter.

mod adapters;
mod canvas;
mod card;
mod close_up;
mod comments;
mod far_off;
mod map;
mod minimap;
mod plan;
mod sections;
mod stored;
mod stubs;
mod titles;
mod toolbar;
mod wires;

use throughline_document::Draft;
use throughline_document::edits::graph::{self, Link, Point};
use throughline_runtime::internal::Standing;
use throughline_runtime::{PlayerId, Session};
use throughline_schemas::Project;
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{Asset, CommentFrame};
use throughline_schemas::id::Kind;
use throughline_schemas::site::{Site, Step};

pub use self::adapters::{adapter, line};
pub use self::canvas::{Canvas, steer};
pub use self::map::{Drawing, Map};
use crate::action::Edit;
use crate::state::within;
use crate::theme::Palette;

/// Whether a site is an entry of one of its asset's lists, as a node is, rather than a part of one.
fn is_entry(site: &Site) -> bool {
    matches!(site.path[..], [Step::Field(_), Step::Index(_)])
}

/// The selected nodes of a graph that is stored in one asset.
pub fn selected_nodes<'a>(
    project: &Project,
    selection: &'a [Site],
    asset: &Site,
) -> impl Iterator<Item = &'a Site> + use<'a> {
    let in_nodes = graph::of(project, asset).map(|graph| within(selection, &asset.join(graph.form().nodes)));
    in_nodes.unwrap_or_default().iter().filter(|site| is_entry(site))
}

/// Gives nodes, by their positions in the graph, their places on the canvas.
pub type Placer = Box<dyn Fn(&mut Draft, &[(usize, Point)]) -> Option<()>>;

/// What the canvas needs of a graph. `asset` is the one whose tab it is in. Only nodes in view are asked for cards.
pub trait Adapter {
    fn ids(&self) -> Vec<&str>;
    fn links(&self) -> Vec<Link>;
    /// Each node's place, if it has one.
    fn places(&self) -> Vec<Option<Point>>;
    /// `None` if it can have none.
    fn comments(&self) -> Option<&[CommentFrame]>;
    /// Whether it can change while its own asset does not.
    fn is_derived(&self) -> bool;

    /// Whether it only shows what other files hold, and cannot be edited.
    fn is_a_map(&self) -> bool {
        false
    }
    /// Whether it differs from an earlier version of its asset in nothing but where things lie.
    fn has_nodes_of(&self, _earlier: &Asset) -> bool {
        false
    }
    /// Whether the layout is to begin at a node.
    fn is_start(&self, _node: usize) -> bool {
        false
    }
    /// The pairs of nodes that the layout keeps together though no wire joins them.
    fn ties(&self) -> Vec<[usize; 2]> {
        Vec::new()
    }
    fn kind(&self, node: usize) -> Kind;
    fn node_site(&self, asset: &Site, node: usize) -> Site;
    /// The node that a site is at or within.
    fn node_of(&self, asset: &Site, within: &Site) -> Option<usize>;
    fn link_site(&self, asset: &Site, link: &Link) -> Site;
    /// How many lines and how many exits a node's card has. This must be quick: it is asked of every node.
    fn rows(&self, node: usize) -> [usize; 2];
    fn card(&self, node: usize, standing: Option<&Standing>) -> Card;
    fn link_port(&self, _: &Link) -> Option<Port> {
        None
    }

    fn placer(&self, asset: &Site) -> Placer;
    /// The glyph and the name of each kind of node that can be added. A wire that is dropped on nothing makes the first.
    fn additions(&self) -> Vec<(&'static str, String)>;
    /// `from` is a node and an exit to wire it from.
    fn add(&self, asset: &Site, addition: usize, at: Point, from: Option<(usize, usize)>) -> Option<Edit>;
    /// The edit that makes a wire, or why there can be none.
    fn connect(&self, asset: &Site, link: Link) -> Result<Edit, String>;

    /// The nodes that a running game has something to say about.
    fn standings<'a>(&self, _: &'a Session, _: Option<PlayerId>) -> Vec<(usize, Standing<'a>)> {
        Vec::new()
    }
    fn light(&self, node: usize, standing: Option<&Standing>) -> Option<Light>;
    /// What starts a node directly in the preview.
    fn jump(&self, _: usize) -> Option<OwnedCommand> {
        None
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Light {
    /// The game is at it.
    Running,
    Planned,
    /// It is why there is no plan, or no way on.
    Culprit,
    /// It puts something out of reach for good.
    NoReturn,
}

impl Light {
    fn colour(self, palette: &Palette) -> egui::Color32 {
        match self {
            Self::Running | Self::Planned => palette.running,
            Self::Culprit | Self::NoReturn => palette.error,
        }
    }
}

/// The look of what a plug or a socket carries.
#[derive(Clone, Copy, PartialEq)]
pub struct Port {
    pub corners: u8,
    /// It has this kind's colour.
    pub hue: Kind,
}

/// What a node shows.
#[derive(Clone)]
pub struct Card {
    pub glyph: &'static str,
    pub remark: String,
    pub lines: Vec<Line>,
    pub exits: Vec<Line>,
}

#[derive(Clone, Default)]
pub struct Line {
    pub glyph: &'static str,
    pub text: String,
    pub remark: String,
    pub done: bool,
    /// It offers something, rather than says what is there.
    pub faint: bool,
    /// A line that has one is an entrance of its own.
    pub port: Option<Port>,
    /// What it sets off in another file.
    pub leads_to: Option<(Kind, String)>,
}
