//! Places sections on the canvas: where they were, or else in columns that read from left to right.

use std::collections::{HashMap, VecDeque};

use throughline_document::edits::graph::{self, Graph, Point};
use throughline_document::edits::script::card_rows;
use throughline_schemas::content::Dialogue;

const COLUMN: i64 = 288;
const CARD_WIDTH: i64 = 208;
const GAP: i64 = 32;
/// Yarn's editors draw smaller cards.
const SPREAD: f64 = 1.5;
/// Sections that are linked to no other are gathered in rows of so many.
const LONERS_ACROSS: usize = 4;

fn height(dialogue: &Dialogue, node: usize) -> i64 {
    40 + 24 * card_rows(&dialogue.sections[node]).iter().sum::<usize>() as i64
}

/// `written` has each section's `position:` header. Returns whether some of those had to be passed over.
pub fn place(dialogue: &mut Dialogue, written: &[Option<[f64; 2]>]) -> bool {
    let ids: HashMap<_, _> = dialogue.sections.iter().enumerate().map(|(node, it)| (it.id.to_string(), node)).collect();
    dialogue.layout.retain(|placement| ids.contains_key(&*placement.node));
    let bottoms = dialogue.layout.iter().map(|it| it.y + height(dialogue, ids[&*it.node]) + 2 * GAP);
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
    let count = dialogue.sections.len();
    let (mut onward, mut around) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    let positions: HashMap<_, _> = dialogue.ids().into_iter().zip(0..).collect();
    for link in graph::links(dialogue).into_iter().filter(|link| link.from != link.to) {
        onward[link.from].push(link.to);
        around[link.from].push(link.to);
        around[link.to].push(link.from);
    }
    // Sections that share a tag stay together, even where nothing here leads to them.
    for (node, head) in
        dialogue.sections.iter().enumerate().filter_map(|(node, it)| Some((node, *positions.get(&**it.tag.as_ref()?)?)))
    {
        around[head].push(node);
        around[node].push(head);
    }
    let (columns, mut points, mut seen) = (columns(dialogue, &onward), vec![[0, 0]; count], vec![false; count]);
    let (mut top, mut loners) = (0, Vec::new());
    for first in 0..count {
        let (mut island, mut pending) = (Vec::new(), VecDeque::from([first]));
        while let Some(node) = pending.pop_front() {
            if !std::mem::replace(&mut seen[node], true) {
                island.push(node);
                pending.extend(&around[node]);
            }
        }
        if island.len() == 1 {
            loners.push(first);
        } else if !island.is_empty() {
            top = stack(dialogue, island.into_iter().map(|node| (node, columns[node])), top, &mut points);
        }
    }
    for row in loners.chunks(LONERS_ACROSS.max(loners.len().isqrt())) {
        top = stack(dialogue, row.iter().copied().zip(0..), top, &mut points);
    }
    points
}

/// Each lies past all that lead to it, leaving aside the wires that lead back.
fn columns(dialogue: &Dialogue, onward: &[Vec<usize>]) -> Vec<usize> {
    let (mut roots, mut seen, mut finished) = (Vec::from_iter(0..onward.len()), vec![false; onward.len()], Vec::new());
    roots.sort_by_key(|node| !dialogue.sections[*node].entry);
    let mut path = vec![(None, roots.iter())];
    while let Some((node, rest)) = path.last_mut() {
        match rest.find(|next| !std::mem::replace(&mut seen[**next], true)) {
            Some(&next) => path.push((Some(next), onward[next].iter())),
            None => {
                finished.extend(*node);
                path.pop();
            }
        }
    }
    let mut columns = vec![0; onward.len()];
    for node in finished.into_iter().rev() {
        seen[node] = false;
        onward[node]
            .iter()
            .filter(|next| seen[**next])
            .for_each(|&next| columns[next] = columns[next].max(columns[node] + 1));
    }
    columns
}

/// Puts nodes in their columns, each column centred on the tallest. Returns where the next lot can begin.
fn stack(dialogue: &Dialogue, nodes: impl Iterator<Item = (usize, usize)>, top: i64, points: &mut [Point]) -> i64 {
    let (mut filled, mut placed) = (HashMap::<usize, i64>::new(), Vec::new());
    for (node, column) in nodes {
        let used = filled.entry(column).or_default();
        placed.push((node, column, *used));
        *used += height(dialogue, node) + GAP;
    }
    let tallest = filled.values().copied().max().unwrap_or(0);
    for (node, column, down) in placed {
        points[node] = [column as i64 * COLUMN, top + down + (tallest - filled[&column]) / 16 * 8];
    }
    top + tallest
}
