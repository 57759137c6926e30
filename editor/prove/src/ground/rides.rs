//! The floor that comes and goes with movers.

use glam::{Affine3A, Vec2, Vec3};
use throughline_runtime::internal::Ix;
use throughline_schemas::content::{Trigger, Volume};
use throughline_world::Barrier;

use super::patch_grid::FINEST;
use super::{LevelGround, Sector};

/// A patch that is more spots across gets a coarser grid.
const MOST_SPOTS: f32 = 16.0;

/// Being carried, pushed aside or dropped.
#[derive(Clone, Debug)]
pub struct Ride {
    /// Where to stand for it.
    pub from: Vec3,
    pub to: Ix<Sector>,
    pub crossings: Vec<(Ix<Volume>, Trigger)>,
}

impl LevelGround {
    /// Spots all over a sector, its own first.
    fn spots_of(&self, sector: Ix<Sector>) -> Vec<Vec3> {
        let mut spots = vec![self[sector].spot];
        for (id, patch) in self.floor.patches().filter(|(id, _)| self.grids[id].sectors.contains(&sector)) {
            let size = patch.max - patch.min;
            let counts = (size / FINEST).ceil().min(Vec2::splat(MOST_SPOTS));
            for index in 0..counts.element_product() as u32 {
                let cell = Vec2::new((index % counts.x as u32) as f32, (index / counts.x as u32) as f32);
                let spot = self.floor.footing(id, patch.min + size * (cell + 0.5) / counts);
                if self.sector_of(spot) == sector {
                    spots.push(spot.position);
                }
            }
        }
        spots
    }

    /// The rides that differ, from a sector that has shifted or gone.
    pub fn rides(&self, sector: Ix<Sector>, shift: Affine3A, is_up: &impl Fn(Barrier) -> bool) -> Vec<Ride> {
        let (all, mut rides) = (Vec::from_iter(0..self.fixed_volumes.len()), Vec::<Ride>::new());
        for from in self.spots_of(sector) {
            let end = self.world.come_to_rest(&self.floor, shift.transform_point3(from), is_up);
            let (to, crossings) = (self.sector_of(end), self.crossings([from, end.position], &all));
            if !rides.iter().any(|known| (known.to, &known.crossings) == (to, &crossings)) {
                rides.push(Ride { from, to, crossings });
            }
        }
        rides
    }

    /// Where something counts as lying that is put down in a sector. What lies where a door swings is as good as beside
    /// that, and so does not go with the sector.
    pub fn resting_sector(&self, sector: Ix<Sector>) -> Ix<Sector> {
        if self[sector].carrier.is_some() {
            return sector;
        }
        let (mut found, mut next) = (vec![sector], 0);
        while let Some(&near) = found.get(next) {
            if self[near].gate.is_empty() {
                return near;
            }
            next += 1;
            for passage in self[near].passages.iter().filter(|passage| passage.barrier.is_none()) {
                if !found.contains(&passage.to) && self[passage.to].carrier.is_none() {
                    found.push(passage.to);
                }
            }
        }
        sector
    }
}
