//! A graph that only shows what other files hold.

use throughline_document::edits::graph::{Link, Point};
use throughline_runtime::internal::Standing;
use throughline_schemas::content::CommentFrame;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::{Adapter, Card, Light, Placer};
use crate::action::Edit;

/// As for an [`Adapter`].
pub trait Drawing {
    fn ids(&self) -> Vec<&str>;
    fn links(&self) -> Vec<Link>;
    fn is_start(&self, node: usize) -> bool;
    fn kind(&self, node: usize) -> Kind;
    fn node_site(&self, node: usize) -> Site;
    fn node_of(&self, within: &Site) -> Option<usize>;
    fn link_site(&self, link: &Link) -> Site;
    fn rows(&self, node: usize) -> [usize; 2];
    fn card(&self, node: usize) -> Card;
    fn light(&self, _node: usize) -> Option<Light> {
        None
    }
}

pub struct Map<'a>(pub &'a dyn Drawing);

impl Adapter for Map<'_> {
    fn ids(&self) -> Vec<&str> {
        self.0.ids()
    }

    fn links(&self) -> Vec<Link> {
        self.0.links()
    }

    fn places(&self) -> Vec<Option<Point>> {
        vec![None; self.0.ids().len()]
    }

    fn comments(&self) -> Option<&[CommentFrame]> {
        None
    }

    fn is_derived(&self) -> bool {
        true
    }

    fn is_a_map(&self) -> bool {
        true
    }

    fn is_start(&self, node: usize) -> bool {
        self.0.is_start(node)
    }

    fn kind(&self, node: usize) -> Kind {
        self.0.kind(node)
    }

    fn node_site(&self, _: &Site, node: usize) -> Site {
        self.0.node_site(node)
    }

    fn node_of(&self, _: &Site, within: &Site) -> Option<usize> {
        self.0.node_of(within)
    }

    fn link_site(&self, _: &Site, link: &Link) -> Site {
        self.0.link_site(link)
    }

    fn rows(&self, node: usize) -> [usize; 2] {
        self.0.rows(node)
    }

    fn card(&self, node: usize, _: Option<&Standing>) -> Card {
        self.0.card(node)
    }

    fn placer(&self, _: &Site) -> Placer {
        Box::new(|_, _| None)
    }

    fn additions(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    fn add(&self, _: &Site, _: usize, _: Point, _: Option<(usize, usize)>) -> Option<Edit> {
        None
    }

    fn connect(&self, _: &Site, _: Link) -> Result<Edit, String> {
        Err("The map shows what the files say: double-click a part to change it".into())
    }

    fn light(&self, node: usize, _: Option<&Standing>) -> Option<Light> {
        self.0.light(node)
    }
}
