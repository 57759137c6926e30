//! How far each patch is from a few far-flung others. Where the way to a goal leads far from the straight line, as it
//! does by distant stairs, that tells a search much better than the line how far it has still to go.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::{Floor, PatchId};

const LANDMARKS: usize = 6;

/// They are for the floor with no movers, and with every door open.
pub struct Landmarks {
    /// For each slot, how many patches come before it.
    starts: Vec<usize>,
    /// For each patch, the first of the island that it is on. Each island has landmarks of its own.
    islands: Vec<usize>,
    distances: Vec<[f32; LANDMARKS]>,
}

/// Gives each patch that can be come to its distance from the nearest of some, and returns those patches.
fn spread(edges: &[Vec<(usize, f32)>], sources: &[usize], distances: &mut [f32]) -> Vec<usize> {
    // Distances are not negative, so their bits are in their order.
    let (mut open, mut found) = (BinaryHeap::from_iter(sources.iter().map(|it| Reverse((0, *it)))), Vec::new());
    while let Some(Reverse((bits, patch))) = open.pop() {
        if distances[patch].is_finite() {
            continue;
        }
        distances[patch] = f32::from_bits(bits);
        found.push(patch);
        for &(next, length) in edges[patch].iter().filter(|(next, _)| distances[*next].is_infinite()) {
            open.push(Reverse(((distances[patch] + length).to_bits(), next)));
        }
    }
    found
}

impl Landmarks {
    pub fn of(floor: &Floor) -> Self {
        let mut starts = vec![0];
        for slot in 0..floor.base.slots.len() {
            starts.push(starts[slot] + floor.patches_of(slot as u32).len());
        }
        let mut landmarks = Self { starts, islands: Vec::new(), distances: Vec::new() };
        let middle = |patch: PatchId| Vec2::midpoint(floor[patch].min, floor[patch].max);
        let edges_of = |patch| {
            let ends = floor.portals(patch).iter().map(|portal| portal.to);
            ends.map(|to| (landmarks.position(to), middle(patch).distance(middle(to)))).collect()
        };
        let edges: Vec<Vec<_>> = floor.patches().map(|(patch, _)| edges_of(patch)).collect();

        let (mut remoteness, mut islands) = (vec![f32::INFINITY; edges.len()], Vec::new());
        landmarks.islands = vec![0; edges.len()];
        for first in 0..edges.len() {
            let island = spread(&edges, &[first], &mut remoteness);
            for patch in &island {
                landmarks.islands[*patch] = first;
            }
            islands.push(island);
        }
        landmarks.distances = vec![[0.0; LANDMARKS]; edges.len()];
        for landmark in 0..LANDMARKS {
            let furthest =
                |island: &Vec<usize>| island.iter().copied().max_by(|a, b| remoteness[*a].total_cmp(&remoteness[*b]));
            let (sources, mut distances) =
                (Vec::from_iter(islands.iter().filter_map(furthest)), vec![f32::INFINITY; edges.len()]);
            for patch in spread(&edges, &sources, &mut distances) {
                landmarks.distances[patch][landmark] = distances[patch];
                remoteness[patch] = distances[patch].min(if landmark == 0 { f32::INFINITY } else { remoteness[patch] });
            }
        }
        landmarks
    }

    fn position(&self, patch: PatchId) -> usize {
        self.starts[patch.slot as usize] + patch.index as usize
    }

    /// About the least that it can be from one patch to another. `None` if they are on different islands.
    pub fn estimate(&self, from: PatchId, to: PatchId) -> Option<f32> {
        let [from, to] = [from, to].map(|patch| self.position(patch));
        let differences = self.distances[from].iter().zip(self.distances[to]).map(|(a, b)| (a - b).abs());
        (self.islands[from] == self.islands[to]).then(|| differences.fold(0.0, f32::max))
    }
}
