//! A graph of an agent's, worked out afresh from the assets that it is made of.

use std::collections::HashMap;

use throughline_document::edits::agent;
use throughline_document::edits::graph::{Link, Point};
use throughline_runtime::internal::Standing;
use throughline_schemas::Project;
use throughline_schemas::content::{Agent, CommentFrame, Spot};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::action::Edit;
use crate::graph::{Adapter, Card, Light, Placer, Port};
use crate::theme::kind_icon;

pub struct Node {
    pub kind: Kind,
    pub id: String,
    pub site: Site,
    pub card: Card,
    pub light: Option<Light>,
}

/// A kind of node that can be added, and the core or the part that it goes in or holds.
pub struct Addition {
    pub name: String,
    pub kind: Kind,
    pub holder: Option<String>,
}

pub struct Diagram<'a> {
    pub agent: &'a Agent,
    pub nodes: Vec<Node>,
    /// Each with where it is stored. The second part of its `stored` is its position here.
    pub links: Vec<(Link, Site)>,
    pub additions: Vec<Addition>,
    pub has_comments: bool,
    pub project: &'a Project,
    pub connect: fn(&Self, &Site, Link) -> Result<Edit, String>,
}

impl Diagram<'_> {
    pub fn link(&mut self, [from, exit]: [usize; 2], [to, entrance]: [usize; 2], site: Site) {
        self.links.push((Link { from, exit, to, entrance, stored: (from, self.links.len()) }, site));
    }
}

impl Adapter for Diagram<'_> {
    fn ids(&self) -> Vec<&str> {
        self.nodes.iter().map(|node| &*node.id).collect()
    }

    fn links(&self) -> Vec<Link> {
        self.links.iter().map(|(link, _)| *link).collect()
    }

    fn places(&self) -> Vec<Option<Point>> {
        let spots: HashMap<_, _> = self.agent.layout.iter().map(|spot| (&spot.node, [spot.x, spot.y])).collect();
        self.nodes.iter().map(|node| spots.get(&Spot::key(node.kind, &node.id)).copied()).collect()
    }

    fn comments(&self) -> Option<&[CommentFrame]> {
        self.has_comments.then_some(&self.agent.comments)
    }

    fn is_derived(&self) -> bool {
        true
    }

    fn kind(&self, node: usize) -> Kind {
        self.nodes[node].kind
    }

    fn node_site(&self, _: &Site, node: usize) -> Site {
        self.nodes[node].site.clone()
    }

    fn node_of(&self, _: &Site, within: &Site) -> Option<usize> {
        self.nodes.iter().position(|node| node.site.contains(within))
    }

    fn link_site(&self, _: &Site, link: &Link) -> Site {
        self.links[link.stored.1].1.clone()
    }

    fn rows(&self, node: usize) -> [usize; 2] {
        [self.nodes[node].card.lines.len(), self.nodes[node].card.exits.len()]
    }

    fn card(&self, node: usize, _: Option<&Standing>) -> Card {
        self.nodes[node].card.clone()
    }

    fn link_port(&self, link: &Link) -> Option<Port> {
        self.nodes[link.from].card.exits[link.exit].port
    }

    fn placer(&self, asset: &Site) -> Placer {
        let (asset, keys) =
            (asset.clone(), Vec::from_iter(self.nodes.iter().map(|node| Spot::key(node.kind, &node.id))));
        Box::new(move |draft, places| {
            agent::place(draft, &asset, places.iter().map(|(node, at)| (keys[*node].clone(), *at)))
        })
    }

    fn additions(&self) -> Vec<(&'static str, String)> {
        self.additions.iter().map(|it| (kind_icon(it.kind), it.name.clone())).collect()
    }

    fn add(&self, asset: &Site, addition: usize, at: Point, from: Option<(usize, usize)>) -> Option<Edit> {
        let Addition { kind, holder, .. } = self.additions.get(addition).filter(|_| from.is_none())?;
        let (asset, kind, holder) = (asset.clone(), *kind, holder.clone());
        Some(Edit::new(format!("Add {}", kind.noun()), move |draft| {
            let site = agent::add(draft, &asset, kind, holder.as_deref())?;
            let node = Spot::key(kind, draft.at(&site)?.identity()?.1);
            agent::place(draft, &asset, [(node, at)]).map(|()| site)
        }))
    }

    fn connect(&self, asset: &Site, link: Link) -> Result<Edit, String> {
        (self.connect)(self, asset, link)
    }

    fn light(&self, node: usize, _: Option<&Standing>) -> Option<Light> {
        self.nodes[node].light
    }
}
