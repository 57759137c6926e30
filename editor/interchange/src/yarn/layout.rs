//! Places sections on the canvas: where they were, or else in columns that read from left to right.

use std::collections::HashMap;

use throughline_document::edits::graph::{self, Graph, Point};
use throughline_document::edits::layout::{self, Card};
use throughline_document::edits::script::card_rows;
use throughline_schemas::content::Dialogue;

const COLUMN: i64 = 288;
const CARD_WIDTH: i64 = 208;
/// Yarn's editors draw smaller cards.
const SPREAD: f64 = 1.5;

fn height(dialogue: &Dialogue, node: usize) -> i64 {
    layout::height(card_rows(&dialogue.sections[node]))
}

/// `written` has each section's `position:` header. Returns whether some of those had to be passed over.
pub fn place(dialogue: &mut Dialogue, written: &[Option<[f64; 2]>]) -> bool {
    let ids: HashMap<_, _> = dialogue.sections.iter().enumerate().map(|(node, it)| (it.id.to_string(), node)).collect();
    dialogue.layout.retain(|placement| ids.contains_key(&*placement.node));
    let bottoms = dialogue.layout.iter().map(|it| it.y + height(dialogue, ids[&*it.node]) + 2 * layout::GAP);
    let (floor, placed) = (bottoms.max(), dialogue.placements());
    let unplaced: Vec<_> =
        (0..written.len()).filter(|node| !placed.contains_key(&*dialogue.sections[*node].id)).collect();
    let own = as_written(dialogue, written).filter(|_| floor.is_none());
    let passed_over = own.is_none() && floor.is_none() && written.len() > 1 && written.iter().any(Option::is_some);
    let points = own.unwrap_or_else(|| in_columns(dialogue));
    let drop = floor.map_or(0, |floor| floor - unplaced.iter().map(|node| points[*node][1]).min().unwrap_or(0));
    dialogue.place(&Vec::from_iter(unplaced.into_iter().map(|node| (node, [points[node][0], points[node][1] + drop]))));
    passed_over
}

/// `None` unless each has a place, and no two would overlap.
fn as_written(dialogue: &Dialogue, written: &[Option<[f64; 2]>]) -> Option<Vec<Point>> {
    let scaled = |at: [f64; 2]| at.map(|part| (part.clamp(-1e6, 1e6) * SPREAD / 8.0).round() as i64 * 8);
    let points: Vec<Point> = written.iter().map(|at| at.map(scaled)).collect::<Option<_>>()?;
    let heights: Vec<_> = (0..points.len()).map(|node| height(dialogue, node)).collect();
    let overlap = |a: usize, b: usize| {
        (points[a][0] - points[b][0]).abs() < CARD_WIDTH
            && (-heights[b]..heights[a]).contains(&(points[b][1] - points[a][1]))
    };
    (0..points.len()).all(|a| (0..a).all(|b| !overlap(a, b))).then_some(points)
}

fn in_columns(dialogue: &Dialogue) -> Vec<Point> {
    let cards = dialogue.sections.iter().map(|section| Card { rows: card_rows(section), is_start: section.entry });
    layout::in_columns(&Vec::from_iter(cards), &graph::links(dialogue), &graph::ties(dialogue), COLUMN)
}
