//! Joins the patches of a baked floor. Their sides mean nothing to a player, so places run on across them.

use glam::Vec2;
use throughline_runtime::internal::Ix;
use throughline_world::{Floor, Footing, PatchId};

use super::sheet::FINEST;
use super::{Ground, Place, Stride};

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

fn root(parents: &mut [usize], mut place: usize) -> usize {
    while parents[place] != place {
        parents[place] = parents[parents[place]];
        place = parents[place];
    }
    place
}

impl Ground {
    /// Makes one of each set of places that strides join with nothing to tell them apart.
    pub(super) fn merge(&mut self, strides: &mut [Stride]) {
        let mut parents = Vec::from_iter(0..self.places.len());
        for Stride { ends: [(a, from), (b, to)], past } in strides.iter() {
            let likeness = |place: &Place| (place.room, place.carrier, place.gate.clone(), place.volumes.clone());
            if likeness(&self[*a]) == likeness(&self[*b]) && self.crossings([*from, *to], past).is_empty() {
                let [a, b] = [a, b].map(|place| root(&mut parents, place.position()));
                // It keeps the spot of its widest part.
                let [kept, joined] = if self.places[a].area >= self.places[b].area { [a, b] } else { [b, a] };
                parents[joined] = kept;
            }
        }
        let mut numbers = vec![Ix::new(0); parents.len()];
        for (index, place) in std::mem::take(&mut self.places).into_iter().enumerate() {
            if parents[index] == index {
                numbers[index] = Ix::new(self.places.len());
                self.places.push(place);
            }
        }
        let ends = strides.iter_mut().flat_map(|stride| &mut stride.ends).map(|(place, _)| place);
        for place in self.sheets.values_mut().flat_map(|sheet| &mut sheet.places).chain(ends) {
            *place = numbers[root(&mut parents, place.position())];
        }
    }
}
