//! Where a graph's nodes and wires lie. It is worked out again only when the asset changes.

use egui::{Pos2, Rect, pos2};
use throughline_document::edits::graph::{Link, Point};
use throughline_document::edits::layout;
use throughline_schemas::content::Asset;

use super::Adapter;
use super::card::{self, Rows};
use crate::theme::GAP;

/// A card, and room for the wires beside it.
const COLUMN: i64 = 240;

#[derive(Default)]
pub struct Plan {
    /// What it is a plan of. Holding on to it keeps its address from being used again.
    asset: Option<Asset>,
    pub rects: Vec<Rect>,
    rows: Vec<Rows>,
    pub links: Vec<Link>,
    /// Some nodes have no place in the file, and lie where the automatic layout put them.
    pub is_improvised: bool,
    /// That layout, with the rows and the links that it was made for.
    improvised: (Vec<Rows>, Vec<Link>, Vec<Pos2>),
}

pub fn on_grid(at: Pos2) -> Point {
    [at.x, at.y].map(|part| (part / GAP).round() as i64 * GAP as i64)
}

pub fn position([x, y]: Point) -> Pos2 {
    pos2(x as f32, y as f32)
}

impl Plan {
    pub fn update(&mut self, asset: &Asset, graph: &dyn Adapter) {
        if !graph.is_derived() && self.asset.as_ref().is_some_and(|known| known.is_same_as(asset)) {
            return;
        }
        let placed = Vec::from_iter(graph.places().into_iter().map(|at| at.map(position)));
        if !self.asset.replace(asset.clone()).is_some_and(|earlier| graph.has_nodes_of(&earlier)) {
            self.links = graph.links();
            self.rows = (0..placed.len()).map(|node| graph.rows(node)).collect();
        }
        self.is_improvised = placed.contains(&None);
        if self.is_improvised && (&self.improvised.0, &self.improvised.1) != (&self.rows, &self.links) {
            self.improvised = (
                self.rows.clone(),
                self.links.clone(),
                self.automatic_layout(graph, &[]).into_iter().map(position).collect(),
            );
        }

        // Nodes with no place go below those that have one.
        let floor = placed
            .iter()
            .zip(&self.rows)
            .filter_map(|(at, rows)| Some((*at)?.y + card::size(*rows).y + 6.0 * GAP))
            .reduce(f32::max);
        let top =
            self.improvised.2.iter().zip(&placed).filter(|(_, at)| at.is_none()).map(|(at, _)| at.y).reduce(f32::min);
        let drop = floor.zip(top).map_or(0.0, |(floor, top)| floor - top);
        let corner = |node: usize| {
            placed[node].unwrap_or_else(|| position(on_grid(self.improvised.2[node] + egui::vec2(0.0, drop))))
        };
        self.rects =
            (0..placed.len()).map(|node| Rect::from_min_size(corner(node), card::size(self.rows[node]))).collect();
    }

    /// The nodes of each group stay together.
    pub fn automatic_layout(&self, graph: &dyn Adapter, groups: &[Vec<usize>]) -> Vec<Point> {
        let mut ties = graph.ties();
        for group in groups {
            ties.extend(group.iter().skip(1).map(|node| [group[0], *node]));
        }
        let card = |(node, rows): (usize, &Rows)| layout::Card { rows: *rows, is_start: graph.is_start(node) };
        layout::in_columns(&Vec::from_iter(self.rows.iter().enumerate().map(card)), &self.links, &ties, COLUMN)
    }

    pub fn exits(&self, node: usize) -> usize {
        self.rows[node][1]
    }

    pub fn exit(&self, node: usize, exit: usize) -> Pos2 {
        card::row(self.rects[node], self.rows[node][0] + exit).right_center()
    }

    pub fn entrance(&self, node: usize, entrance: usize) -> Pos2 {
        card::entrance(self.rects[node], entrance).left_center()
    }

    /// The box around some nodes.
    pub fn bounds(&self, nodes: impl IntoIterator<Item = usize>) -> Option<Rect> {
        nodes.into_iter().map(|node| self.rects[node]).reduce(Rect::union)
    }

    /// The topmost node at a point, or within that margin of it.
    pub fn node_at(&self, point: Pos2, margin: f32) -> Option<usize> {
        self.rects.iter().rposition(|rect| rect.expand(margin).contains(point))
    }
}
