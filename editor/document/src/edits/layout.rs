//! The automatic layout of any graph, in columns that read from left to right. The canvas and the importers share it.

use std::collections::{HashMap, VecDeque};

use super::graph::{Link, Point};

/// Between two cards of a column.
pub const GAP: i64 = 32;
/// Nodes that are linked to no other are gathered in rows of so many.
const LONERS_ACROSS: usize = 4;

/// What the layout needs to know of a node.
pub struct Card {
    /// How many lines and how many exits it shows.
    pub rows: [usize; 2],
    /// It comes first in any loop that it is part of.
    pub is_start: bool,
}

/// The room that a card of so many lines and exits is given.
pub fn height([lines, exits]: [usize; 2]) -> i64 {
    40 + 24 * (lines + exits) as i64
}

/// The top left corner of each card. `ties` are pairs of nodes that stay together though no wire joins them.
/// `pitch` is how far it is from one column's left edge to the next's.
pub fn in_columns(cards: &[Card], links: &[Link], ties: &[[usize; 2]], pitch: i64) -> Vec<Point> {
    let count = cards.len();
    let (mut onward, mut around) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for link in links.iter().filter(|link| link.from != link.to) {
        onward[link.from].push(link.to);
        around[link.from].push(link.to);
        around[link.to].push(link.from);
    }
    for &[a, b] in ties {
        around[a].push(b);
        around[b].push(a);
    }
    let (columns, mut points, mut seen) = (columns(cards, &onward), vec![[0, 0]; count], vec![false; count]);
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
            top = stack(cards, island.into_iter().map(|node| (node, columns[node] as i64 * pitch)), top, &mut points);
        }
    }
    for row in loners.chunks(LONERS_ACROSS.max(loners.len().isqrt())) {
        top = stack(cards, row.iter().copied().zip((0..).map(|column| column * pitch)), top, &mut points);
    }
    points
}

/// Each lies past all that lead to it, leaving aside the wires that lead back.
fn columns(cards: &[Card], onward: &[Vec<usize>]) -> Vec<usize> {
    let (mut roots, mut seen, mut finished) = (Vec::from_iter(0..onward.len()), vec![false; onward.len()], Vec::new());
    roots.sort_by_key(|node| !cards[*node].is_start);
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
        for &next in &onward[node] {
            if seen[next] {
                columns[next] = columns[next].max(columns[node] + 1);
            }
        }
    }
    columns
}

/// Puts nodes in the columns with those left edges, each centred on the tallest. Returns where the next lot can begin.
fn stack(cards: &[Card], nodes: impl Iterator<Item = (usize, i64)>, top: i64, points: &mut [Point]) -> i64 {
    let (mut filled, mut placed) = (HashMap::<i64, i64>::new(), Vec::new());
    for (node, column) in nodes {
        let used = filled.entry(column).or_default();
        placed.push((node, column, *used));
        *used += height(cards[node].rows) + GAP;
    }
    let tallest = filled.values().copied().max().unwrap_or(0);
    for (node, column, down) in placed {
        points[node] = [column, top + down + (tallest - filled[&column]) / 16 * 8];
    }
    top + tallest
}
