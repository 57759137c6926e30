//! Bakes one tile: finds its cells for every way in which its movers can stand, and gathers them into patches.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::TILE;
use super::cells::{Cell, cells};
use super::columns::Columns;
use super::recipe::{Recipe, Visitor};
use crate::floor::{Patch, joins};
use crate::{Barrier, Body};

/// A set of arrangements of a tile's movers, a bit for each.
type Arrangements = u128;
pub const MOST_ARRANGEMENTS: usize = Arrangements::BITS as usize;

/// The corners of its patches count cells from its own corner.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Tile {
    pub patches: Vec<Patch>,
}

/// A cell, and the position of what closes it among the tile's gates.
type Gated = (Cell, usize);

impl Tile {
    pub fn bake(recipe: &Recipe, body: &Body) -> Self {
        let mut fixed = Columns::new();
        fixed.add_facets(&recipe.facets, None);

        let mut found: Vec<Vec<(Cell, Arrangements)>> = vec![Vec::new(); (TILE * TILE) as usize];
        for arrangement in 0..recipe.arrangements() {
            let mut moved = None;
            for (visitor, pose) in poses(&recipe.visitors, arrangement) {
                moved.get_or_insert_with(|| fixed.clone()).add_facets(&visitor.poses[pose], Some(visitor.mover));
            }
            for (known, new) in found.iter_mut().zip(cells(moved.as_ref().unwrap_or(&fixed), &recipe.rectangles, body))
            {
                for cell in new {
                    match known.iter_mut().find(|(other, _)| *other == cell) {
                        Some((_, arrangements)) => *arrangements |= 1 << arrangement,
                        None => known.push((cell, 1 << arrangement)),
                    }
                }
            }
        }

        let (mut gates, mut ranges) = (Vec::new(), HashMap::new());
        let mut gated: Vec<Vec<Gated>> = vec![Vec::new(); found.len()];
        for (column, known) in found.into_iter().enumerate() {
            for (cell, arrangements) in known {
                let range = ranges.entry(arrangements).or_insert_with(|| {
                    let first = gates.len();
                    gates.extend(gates_for(recipe, arrangements));
                    first..gates.len()
                });
                gated[column].extend(range.clone().map(|gate| (cell, gate)));
            }
        }
        Self { patches: gather(gated, &gates, body) }
    }
}

/// Each mover with its pose in an arrangement.
fn poses(visitors: &[Visitor], mut arrangement: usize) -> impl Iterator<Item = (&Visitor, usize)> {
    visitors.iter().map(move |visitor| {
        let pose = arrangement % visitor.poses.len();
        arrangement /= visitor.poses.len();
        (visitor, pose)
    })
}

/// Lists of poses, such that in just those arrangements some list has no pose that is taken. One list is enough, but
/// for a floor that either of two movers can give.
fn gates_for(recipe: &Recipe, wanted: Arrangements) -> Vec<Vec<Barrier>> {
    let barriers =
        |arrangement| poses(&recipe.visitors, arrangement).flat_map(|(visitor, pose)| visitor.barriers(pose));
    let open_with = |gate: &[Barrier]| -> Arrangements {
        let open = (0..recipe.arrangements()).filter(|it| barriers(*it).all(|barrier| !gate.contains(&barrier)));
        open.map(|arrangement| 1 << arrangement).sum()
    };
    let (mut gates, mut left) = (Vec::new(), wanted);
    while left != 0 {
        // It begins shut in all but one arrangement, and is opened as far as it can be.
        let own = Vec::from_iter(barriers(left.trailing_zeros() as usize));
        let every =
            recipe.visitors.iter().flat_map(|visitor| (0..visitor.poses.len()).flat_map(|it| visitor.barriers(it)));
        let mut gate = Vec::from_iter(every.filter(|barrier| !own.contains(barrier)));
        for visitor in &recipe.visitors {
            for pose in 0..visitor.poses.len() {
                let wider =
                    Vec::from_iter(gate.iter().copied().filter(|it| !visitor.barriers(pose).any(|own| own == *it)));
                if open_with(&wider) & !wanted == 0 {
                    gate = wider;
                }
            }
        }
        left &= !open_with(&gate);
        gates.push(gate);
    }
    gates
}

/// Covers the cells with rectangles, within each of which every cell joins those beside it.
fn gather(mut cells: Vec<Vec<Gated>>, gates: &[Vec<Barrier>], body: &Body) -> Vec<Patch> {
    let column = |cell: IVec2| (cell.y * TILE + cell.x) as usize;
    let goes_on = |(a, gate): &Gated, (b, other): &Gated| {
        (a.carrier, a.deck, a.door, gate) == (b.carrier, b.deck, b.door, other)
            && joins(body, (a.deck, a.height), (b.deck, b.height))
    };
    let mut patches = Vec::new();
    for corner in (0..TILE * TILE).map(|index| IVec2::new(index % TILE, index / TILE)) {
        while let Some(&first) = cells[column(corner)].last() {
            let mut taken = vec![first];
            for x in corner.x + 1..TILE {
                let next = cells[column(corner.with_x(x))].iter().find(|it| goes_on(&taken[taken.len() - 1], it));
                let Some(next) = next else { break };
                taken.push(*next);
            }
            let width = taken.len();
            for z in corner.y + 1..TILE {
                let whole_rows = taken.len();
                for x in 0..width {
                    let fits = |it: &&Gated| {
                        goes_on(&taken[taken.len() - width], it) && (x == 0 || goes_on(&taken[taken.len() - 1], it))
                    };
                    let Some(next) = cells[column(IVec2::new(corner.x + x as i32, z))].iter().find(fits) else { break };
                    taken.push(*next);
                }
                if taken.len() < whole_rows + width {
                    taken.truncate(whole_rows);
                    break;
                }
            }
            for (index, cell) in taken.iter().enumerate() {
                let offset = IVec2::new((index % width) as i32, (index / width) as i32);
                cells[column(corner + offset)].retain(|other| other != cell);
            }
            patches.push(patch(corner, width, &taken, gates));
        }
    }
    patches
}

fn patch(corner: IVec2, width: usize, cells: &[Gated], gates: &[Vec<Barrier>]) -> Patch {
    let (Cell { height, carrier, deck, door }, gate) = cells[0];
    let is_flat = cells.iter().all(|(cell, _)| cell.height == height);
    let size = Vec2::new(width as f32, (cells.len() / width) as f32);
    Patch {
        min: corner.as_vec2(),
        max: corner.as_vec2() + size,
        heights: if is_flat { Arc::from([height]) } else { cells.iter().map(|(cell, _)| cell.height).collect() },
        columns: if is_flat { 1 } else { width as u32 },
        carrier,
        deck,
        gate: gates[gate].iter().copied().chain(door.map(Barrier::Door)).collect(),
    }
}
