//! The automatic layout of any graph, in columns that read from left to right. The canvas and the importers share it.

use std::cmp::Ordering;
use std::collections::{BTreeMap, VecDeque};

use super::graph::{Link, Point};

/// Between two cards of a column.
pub const GAP: i64 = 32;
/// Nodes that are linked to no other are gathered in rows of so many.
const LONERS_ACROSS: usize = 4;
/// How often the columns are gone through, there and back, to untangle the wires.
const SWEEPS: usize = 3;
const GRID: i64 = 8;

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
    let mut layout = Arrangement::new(cards, links, ties);
    let (mut floor, mut loners) = (0, Vec::new());
    for island in layout.islands(ties) {
        match island[..] {
            [loner] => loners.push(loner),
            _ => floor = layout.arrange(&island, floor),
        }
    }
    for row in loners.chunks(LONERS_ACROSS.max(loners.len().isqrt())) {
        for (column, &node) in row.iter().enumerate() {
            (layout.columns[node], layout.tops[node]) = (column, floor);
        }
        floor += row.iter().map(|node| layout.room(*node)).max().unwrap_or(0);
    }
    layout.columns.iter().zip(&layout.tops).map(|(column, top)| [*column as i64 * pitch, *top]).collect()
}

struct Arrangement<'a> {
    cards: &'a [Card],
    /// The nodes that each is wired to, either way.
    neighbours: Vec<Vec<usize>>,
    /// Of the wires that lead to each, the topmost exit that one leaves by.
    exits: Vec<usize>,
    columns: Vec<usize>,
    tops: Vec<i64>,
}

impl<'a> Arrangement<'a> {
    fn new(cards: &'a [Card], links: &[Link], ties: &[[usize; 2]]) -> Self {
        let (mut onward, mut neighbours) = (vec![Vec::new(); cards.len()], vec![Vec::new(); cards.len()]);
        let mut exits = vec![usize::MAX; cards.len()];
        for link in links.iter().filter(|link| link.from != link.to) {
            exits[link.to] = exits[link.to].min(link.exit);
            onward[link.from].push(link.to);
            neighbours[link.from].push(link.to);
            neighbours[link.to].push(link.from);
        }
        let mut columns = columns(cards, &onward);
        // What nothing leads to belongs beside what it leads to, and not at the far left.
        for (node, next) in onward.iter().enumerate() {
            if !cards[node].is_start
                && next.len() == neighbours[node].len()
                && let Some(nearest) = next.iter().map(|next| columns[*next]).min()
            {
                columns[node] = nearest - 1;
            }
        }
        // Tied nodes that lead nowhere, such as a quest's endings, share a column.
        let tied_ends = Vec::from_iter(ties.iter().filter(|pair| pair.iter().all(|node| onward[*node].is_empty())));
        for &&[a, b] in &tied_ends {
            columns[a] = columns[a].max(columns[b]);
        }
        for &&[a, b] in &tied_ends {
            columns[b] = columns[b].max(columns[a]);
        }
        Self { cards, neighbours, exits, columns, tops: vec![0; cards.len()] }
    }

    /// The sets of nodes that hang together.
    fn islands(&self, ties: &[[usize; 2]]) -> Vec<Vec<usize>> {
        let mut around = self.neighbours.clone();
        for &[a, b] in ties {
            around[a].push(b);
            around[b].push(a);
        }
        let (mut islands, mut seen) = (Vec::new(), vec![false; around.len()]);
        for first in 0..around.len() {
            let (mut island, mut pending) = (Vec::new(), VecDeque::from([first]));
            while let Some(node) = pending.pop_front() {
                if !std::mem::replace(&mut seen[node], true) {
                    island.push(node);
                    pending.extend(&around[node]);
                }
            }
            if !island.is_empty() {
                islands.push(island);
            }
        }
        islands
    }

    fn room(&self, node: usize) -> i64 {
        height(self.cards[node].rows) + GAP
    }

    /// Lays an island out from `top` down. Returns where the next can begin.
    fn arrange(&mut self, island: &[usize], top: i64) -> i64 {
        let mut columns = BTreeMap::<usize, Vec<usize>>::new();
        for &node in island {
            columns.entry(self.columns[node]).or_default().push(node);
        }
        for _ in 0..SWEEPS {
            for nodes in columns.values_mut() {
                self.level(nodes, Ordering::Less);
            }
            for nodes in columns.values_mut().rev() {
                self.level(nodes, Ordering::Greater);
            }
        }
        for nodes in columns.values_mut() {
            self.level(nodes, Ordering::Less);
        }
        let shift = top - island.iter().map(|node| self.tops[*node]).min().unwrap_or(0);
        for &node in island {
            self.tops[node] += shift;
        }
        island.iter().map(|node| self.tops[*node] + self.room(*node)).max().unwrap_or(top)
    }

    /// Puts each node of a column as nearly level with its neighbours on one side as the others leave room for.
    fn level(&mut self, nodes: &mut [usize], side: Ordering) {
        for &node in &*nodes {
            let beside = self.neighbours[node].iter().filter(|it| self.columns[**it].cmp(&self.columns[node]) == side);
            let (sum, count) = beside.fold((0, 0), |(sum, count), it| (sum + self.tops[*it], count + 1));
            if count > 0 {
                self.tops[node] = sum / count;
            }
        }
        nodes.sort_by_key(|node| (self.tops[*node], self.exits[*node]));

        let mut piles = Vec::<Pile>::new();
        for &node in &*nodes {
            let mut pile = Pile { count: 1, wanted: self.tops[node], height: self.room(node) };
            while let Some(above) = piles.pop_if(|above| above.top() + above.height > pile.top()) {
                pile = above.on(&pile);
            }
            piles.push(pile);
        }
        let mut nodes = nodes.iter();
        for pile in piles {
            let mut top = pile.top();
            for &node in nodes.by_ref().take(pile.count) {
                self.tops[node] = top;
                top += self.room(node);
            }
        }
    }
}

/// Nodes of a column that would overlap, and so lie one right below another.
struct Pile {
    count: usize,
    /// The sum of where each would have the pile's top.
    wanted: i64,
    height: i64,
}

impl Pile {
    fn top(&self) -> i64 {
        self.wanted.div_euclid(self.count as i64 * GRID) * GRID
    }

    fn on(&self, below: &Self) -> Self {
        Self {
            count: self.count + below.count,
            wanted: self.wanted + below.wanted - below.count as i64 * self.height,
            height: self.height + below.height,
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Node 0 is the start, and no two cards are of a height.
    fn laid_out(count: usize, wires: &[[usize; 2]], ties: &[[usize; 2]]) -> Vec<Point> {
        let cards = Vec::from_iter((0..count).map(|node| Card { rows: [node, 1], is_start: node == 0 }));
        let link = |&[from, to]: &[usize; 2]| Link { from, exit: 0, to, entrance: 0, stored: (from, 0) };
        in_columns(&cards, &Vec::from_iter(wires.iter().map(link)), ties, 100)
    }

    #[test]
    fn a_chain_is_a_straight_row_even_if_it_loops() {
        assert_eq!(laid_out(3, &[[0, 1], [1, 2], [2, 0]], &[]), [[0, 0], [100, 0], [200, 0]]);
    }

    #[test]
    fn wires_that_need_not_cross_do_not() {
        let wires = [[0, 1], [0, 2], [0, 3], [3, 4], [1, 4], [2, 5], [3, 5]];
        let points = laid_out(6, &wires, &[]);
        for [a, b] in wires {
            for [c, d] in wires.into_iter().filter(|[c, _]| points[*c][0] == points[a][0]) {
                assert!(points[a][1] >= points[c][1] || points[b][1] <= points[d][1], "{points:?}");
            }
        }
    }

    #[test]
    fn a_late_source_lies_beside_what_it_leads_to_and_tied_ends_share_a_column() {
        let points = laid_out(6, &[[0, 1], [1, 2], [2, 3], [4, 3], [0, 5]], &[[5, 3]]);
        assert_eq!(Vec::from_iter(points.iter().map(|[x, _]| *x)), [0, 100, 200, 300, 200, 300]);
    }

    #[test]
    fn no_two_cards_overlap() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut pairs = |count| Vec::from_iter((0..count).map(|_| [random.usize(..12), random.usize(..12)]));
            let points = laid_out(12, &pairs(seed % 24), &pairs(2));
            for (a, [x, y]) in points.iter().enumerate() {
                let card = *y..y + height([a, 1]) + GAP;
                assert_eq!(points.iter().filter(|it| it[0] == *x && card.contains(&it[1])).count(), 1, "seed {seed}");
            }
        }
    }
}
