//! The graphs whose nodes and wires are lists in one asset: quests, flows, missions and dialogues.

use throughline_document::Draft;
use throughline_document::edits::graph::{self, Graph, Link, Point};
use throughline_runtime::internal::Standing;
use throughline_runtime::{PlayerId, Session};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{Asset, CommentFrame};
use throughline_schemas::id::Kind;
use throughline_schemas::site::{Site, Step};

use super::{Adapter, Card, Light, Placer};
use crate::action::Edit;

/// What differs between them. Each method is [`Adapter`]'s.
pub trait Stored: Graph {
    fn rows(&self, node: usize) -> [usize; 2];
    fn card(&self, node: usize, standing: Option<&Standing>) -> Card;
    fn node_kinds(&self) -> &'static [NodeKind];
    fn standings<'a>(&self, session: &'a Session, player: Option<PlayerId>) -> Vec<(usize, Standing<'a>)>;
    /// Whether a node is the one that the game is at.
    fn is_running(&self, _: &Standing) -> bool {
        true
    }
    fn is_start(&self, node: usize) -> bool;
    fn jump(&self, node: usize) -> OwnedCommand;
}

pub struct NodeKind {
    pub glyph: &'static str,
    pub name: &'static str,
    /// Makes a new node one of this kind.
    pub shape: fn(&mut Draft, &Site) -> Option<()>,
}

impl<T: Stored> Adapter for T {
    fn ids(&self) -> Vec<&str> {
        Graph::ids(self)
    }

    fn links(&self) -> Vec<Link> {
        graph::links(self)
    }

    fn places(&self) -> Vec<Option<Point>> {
        let placements = self.placements();
        Graph::ids(self).iter().map(|id| placements.get(id).copied()).collect()
    }

    fn comments(&self) -> Option<&[CommentFrame]> {
        Some(Graph::comments(self))
    }

    fn is_derived(&self) -> bool {
        false
    }

    fn has_nodes_of(&self, earlier: &Asset) -> bool {
        Graph::has_nodes_of(self, earlier)
    }

    fn is_start(&self, node: usize) -> bool {
        Stored::is_start(self, node)
    }

    fn ties(&self) -> Vec<[usize; 2]> {
        graph::ties(self)
    }

    fn kind(&self, _: usize) -> Kind {
        self.form().node
    }

    fn node_site(&self, asset: &Site, node: usize) -> Site {
        asset.item(self.form().nodes, node)
    }

    fn node_of(&self, asset: &Site, within: &Site) -> Option<usize> {
        let [Step::Field(list), Step::Index(node), ..] = within.path[..] else { return None };
        (within.file == asset.file && list == self.form().nodes).then_some(node)
    }

    fn link_site(&self, asset: &Site, link: &Link) -> Site {
        link.site(asset, self.form())
    }

    fn rows(&self, node: usize) -> [usize; 2] {
        Stored::rows(self, node)
    }

    fn card(&self, node: usize, standing: Option<&Standing>) -> Card {
        Stored::card(self, node, standing)
    }

    fn placer(&self, asset: &Site) -> Placer {
        let asset = asset.clone();
        Box::new(move |draft, places| graph::place(draft, &asset, places))
    }

    fn additions(&self) -> Vec<(&'static str, String)> {
        self.node_kinds().iter().map(|kind| (kind.glyph, kind.name.into())).collect()
    }

    fn add(&self, asset: &Site, addition: usize, at: Point, from: Option<(usize, usize)>) -> Option<Edit> {
        let (asset, kind) = (asset.clone(), self.node_kinds().get(addition)?);
        Some(Edit::new("Add node", move |draft| {
            let node = graph::add_node(draft, &asset, at)?;
            (kind.shape)(draft, &node)?;
            from.map_or(Some(()), |(from, exit)| graph::connect(draft, &asset, from, exit, node.index()?))?;
            Some(node)
        }))
    }

    fn connect(&self, asset: &Site, Link { from, exit, to, .. }: Link) -> Result<Edit, String> {
        let asset = asset.clone();
        match graph::refusal(self, from, to) {
            Some(reason) => Err(reason.into()),
            None => Ok(Edit::new("Link nodes", move |draft| graph::connect(draft, &asset, from, exit, to))),
        }
    }

    fn standings<'a>(&self, session: &'a Session, player: Option<PlayerId>) -> Vec<(usize, Standing<'a>)> {
        Stored::standings(self, session, player)
    }

    fn light(&self, _: usize, standing: Option<&Standing>) -> Option<Light> {
        standing.filter(|it| self.is_running(it)).map(|_| Light::Running)
    }

    fn jump(&self, node: usize) -> Option<OwnedCommand> {
        Some(Stored::jump(self, node))
    }
}
