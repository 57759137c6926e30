//! The floor that comes and goes with movers, and the floor that moving volumes sweep.

use glam::{Affine3A, Vec2, Vec3};
use throughline_runtime::internal::{Ix, Solid};
use throughline_schemas::content::Trigger;
use throughline_world::Barrier;

use super::patch_grid::FINEST;
use super::{LevelGround, Placement, Sector};

/// A patch that is more spots across gets a coarser grid.
const MOST_SPOTS: f32 = 16.0;

/// Being carried, pushed aside or dropped.
#[derive(Clone, Debug)]
pub struct Ride {
    /// Where to stand for it.
    pub from: Vec3,
    pub to: Ix<Sector>,
    pub end: Vec3,
    pub crossings: Vec<(Ix<Placement>, Trigger)>,
}

impl LevelGround {
    /// Spots all over a sector, its own first.
    pub(super) fn spots_of(&self, sector: Ix<Sector>) -> Vec<Vec3> {
        let mut spots = vec![self[sector].spot];
        for (id, patch) in
            self.floor.patches().filter(|(id, _)| self.grids.get(id).is_some_and(|it| it.sectors.contains(&sector)))
        {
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
                rides.push(Ride { from, to, end: end.position, crossings });
            }
        }
        rides
    }

    /// A spot of a sector that a volume passes through on its way from one placement to another, and whether there is
    /// also one that it misses.
    pub fn swept(&self, sector: Ix<Sector>, [from, to]: [&Placement; 2]) -> (Option<Vec3>, bool) {
        let (solid, ends) = (Solid::new(from.shape, Affine3A::IDENTITY), [from, to].map(|it| it.world.inverse()));
        let is_swept = |feet: &Vec3| {
            let [start, end] = ends.map(|it| it.transform_point3(self.floor.body().middle(*feet)));
            solid.crossing(start, end).is_some_and(|(enter, exit)| enter <= 1.0 && exit >= 0.0)
        };
        // A thin volume could slip between the other spots.
        let below = [0.25, 0.5, 0.75]
            .map(|it| self.floor.nearest(from.world.translation.lerp(to.world.translation, it).into()));
        let mut spots = self.spots_of(sector);
        spots.extend(below.into_iter().filter(|it| self.sector_of(*it) == sector).map(|it| it.position));
        spots.extend(self[sector].border());
        (spots.iter().copied().find(is_swept), !spots.iter().all(is_swept))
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
