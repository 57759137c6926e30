//! Joins the patches of a baked floor. Their sides mean nothing to a player, so sectors run on across them.

use glam::Vec2;
use throughline_runtime::internal::Ix;
use throughline_world::{Floor, Footing, PatchId};

use super::patch_grid::FINEST;
use super::{Edge, LevelGround, Sector};

/// Spots along each of a patch's portals, each on this side and on the other.
pub fn thresholds(floor: &Floor, patch: PatchId) -> Vec<[Footing; 2]> {
    let mut thresholds = Vec::new();
    for portal in floor.portals(patch) {
        // Both sides must choose the same spots. The open ground's portals have no end to speak of.
        let ([from, to], count) = (portal.ends, (portal.ends[0].distance(portal.ends[1]) / FINEST).ceil().min(16.0));
        let points = (0..count as u32).map(|index| Vec2::lerp(from, to, (index as f32 + 0.5) / count));
        thresholds.extend(points.map(|point| [patch, portal.to].map(|side| floor.footing(side, point))));
    }
    thresholds
}

fn root(parents: &mut [usize], mut sector: usize) -> usize {
    while parents[sector] != sector {
        parents[sector] = parents[parents[sector]];
        sector = parents[sector];
    }
    sector
}

impl LevelGround {
    /// Makes one of each set of sectors that edges join with nothing to tell them apart.
    pub(super) fn merge(&mut self, edges: &mut [Edge]) {
        let mut parents = Vec::from_iter(0..self.sectors.len());
        for Edge { ends: [(a, from), (b, to)], past } in edges.iter() {
            let likeness = |sector: &Sector| (sector.room, sector.carrier, sector.gate.clone(), sector.volumes.clone());
            if likeness(&self[*a]) == likeness(&self[*b]) && self.crossings([*from, *to], past).is_empty() {
                let [a, b] = [a, b].map(|sector| root(&mut parents, sector.position()));
                // It keeps the spot of its widest part.
                let [kept, joined] = if self.sectors[a].area >= self.sectors[b].area { [a, b] } else { [b, a] };
                parents[joined] = kept;
            }
        }
        let mut numbers = vec![Ix::new(0); parents.len()];
        for (index, sector) in std::mem::take(&mut self.sectors).into_iter().enumerate() {
            if parents[index] == index {
                numbers[index] = Ix::new(self.sectors.len());
                self.sectors.push(sector);
            }
        }
        let ends = edges.iter_mut().flat_map(|edge| &mut edge.ends).map(|(sector, _)| sector);
        for sector in self.grids.values_mut().flat_map(|grid| &mut grid.sectors).chain(ends) {
            *sector = numbers[root(&mut parents, sector.position())];
        }
    }
}
