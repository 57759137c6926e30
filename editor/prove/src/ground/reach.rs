//! From which sectors an object can be handled.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use throughline_runtime::internal::{Compiled, Ix};
use throughline_schemas::content::Object;
use throughline_world::{Barrier, Footing, Target};

use super::patch_grid::FINEST;
use super::{LevelGround, Sector};

/// A sector from which an object is within reach.
#[derive(Clone, Debug)]
pub struct Stance {
    pub sector: Ix<Sector>,
    pub spot: Vec3,
    /// While any of these is up, the object is hidden behind it or is elsewhere.
    pub unless: Vec<Barrier>,
}

impl LevelGround {
    pub fn stances(&self, program: &Compiled, object: Ix<Object>) -> Vec<Stance> {
        let target = |shift: Affine3A| {
            self.world
                .target(program, object, object, |part| shift * program.levels.placed_within(part, Affine3A::IDENTITY))
        };
        if self.floor.is_plain() {
            return self.stances_in_room(&target(Affine3A::IDENTITY));
        }
        let movers = &self.world.movers().all;
        let Some(mover) = self.world.bearer(program, object) else {
            return self.stances_among_solids(&target(Affine3A::IDENTITY), &[]);
        };
        let (poses, back) =
            (&movers[mover].poses, program.levels.placed_within(movers[mover].object, Affine3A::IDENTITY).inverse());
        let mut stances = Vec::new();
        for (transform, pose) in poses.iter().zip(0..) {
            let others = (0..poses.len() as u32).filter(|other| *other != pose);
            let elsewhere = Vec::from_iter(others.map(|pose| Barrier::Pose { mover: mover as u32, pose }));
            stances.extend(
                self.stances_among_solids(&target(transform.map_or(Affine3A::IDENTITY, |it| it * back)), &elsewhere),
            );
        }
        stances
    }

    /// An object that is out of reach from the floor counts as within it from below.
    fn stances_in_room(&self, target: &Target) -> Vec<Stance> {
        let below = self.floor.nearest(target.origin());
        let mut stances = vec![Stance { sector: self.sector_of(below), spot: below.position, unless: Vec::new() }];
        let [min, max] = target.surroundings();
        for (sector, spot) in below.patch.into_iter().flat_map(|patch| self.grids[&patch].within(min, max)) {
            let middle = self.floor.body().middle(spot);
            if stances.iter().all(|known| known.sector != sector)
                && middle.distance(target.nearest(middle)) <= target.reach
            {
                stances.push(Stance { sector, spot, unless: Vec::new() });
            }
        }
        // It may be within reach through a doorway too.
        let mut further = self.stances_among_solids(target, &[]);
        further.retain(|it| stances.iter().all(|known| known.sector != it.sector));
        stances.extend(further);
        stances
    }

    /// For a spot of the grid that is just out of reach, one beside it that is within. The edge of a volume may be the only
    /// part of it from which something is reached, and be thinner than the grid.
    fn leaning_in(&self, spot: Footing, target: &Target) -> Option<Footing> {
        let middle = self.floor.body().middle(spot.position);
        let way = target.nearest(middle) - middle;
        let short = way.length() - target.reach;
        let step = way.xz().try_normalize().filter(|_| short > 0.0 && short < FINEST)? * (short + 0.01);
        Some(self.floor.footing(spot.patch?, spot.position.xz() + step))
    }

    fn stances_among_solids(&self, target: &Target, elsewhere: &[Barrier]) -> Vec<Stance> {
        let ([min, max], open) = (target.surroundings(), self.world.sight(&[], &|_| false));
        let mut spots = target.stances(&self.floor, &open);
        for (patch, _) in self.floor.patches_in([min.xz(), max.xz()]) {
            let within = self.grids.get(&patch).into_iter().flat_map(|grid| grid.within(min, max));
            spots.extend(within.map(|(_, position)| Footing { position, patch: Some(patch) }));
        }
        spots.extend(Vec::from_iter(spots.iter().filter_map(|spot| self.leaning_in(*spot, target))));
        // In a level of rooms alone, nobody stands in a doorway.
        spots.retain(|spot| spot.patch.is_none_or(|patch| self.grids.contains_key(&patch)));
        let (screens, mut stances) = (self.world.barriers_within([min, max]), Vec::<Stance>::new());
        for spot in spots {
            let sector = self.sector_of(spot);
            let is_known = |unless: &[Barrier]| {
                stances.iter().any(|it| it.sector == sector && it.unless.iter().all(|barrier| unless.contains(barrier)))
            };
            if is_known(elsewhere) || !target.is_in_reach(&self.floor, &open, spot) {
                continue;
            }
            let hiding = screens.iter().filter(|(_, sight)| !target.is_in_reach(&self.floor, sight, spot));
            let unless = Vec::from_iter(hiding.map(|(barrier, _)| *barrier).chain(elsewhere.iter().copied()));
            if !is_known(&unless) {
                stances.push(Stance { sector, spot: spot.position, unless });
            }
        }
        stances
    }
}
