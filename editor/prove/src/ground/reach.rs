//! From which sectors an object can be handled.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use throughline_runtime::internal::{Compiled, Ix};
use throughline_schemas::content::{Object, affine};
use throughline_world::{Barrier, Footing, Mover, Target};

use super::patch_grid::FINEST;
use super::{LevelGround, Sector};

/// A sector from which an object is within reach.
#[derive(Clone, Debug)]
pub struct Stance {
    pub sector: Ix<Sector>,
    pub spot: Vec3,
    /// How far from that spot the object can be handled too, at the most.
    pub radius: f32,
    /// While any of these is up, the object is hidden behind it or is elsewhere.
    pub unless: Vec<Barrier>,
}

impl LevelGround {
    /// For an object that has been shifted from where the level has it.
    pub fn stances(&self, program: &Compiled, object: Ix<Object>, shift: Vec3) -> Vec<Stance> {
        let place = |part| Affine3A::from_translation(shift) * program.levels.placed_within(part, Affine3A::IDENTITY);
        self.stances_for(&self.world.target(program, object, object, place), &[])
    }

    /// For an object that goes with a mover: in each of its poses, those that hold only while it is in that one.
    pub fn stances_by_pose(&self, program: &Compiled, object: Ix<Object>, mover: (usize, &Mover)) -> Vec<Vec<Stance>> {
        let (levels, (index, mover), mut all) = (&program.levels, mover, Vec::new());
        let placed = |part| levels.placed_within(part, Affine3A::IDENTITY);
        let within_it = |part| {
            if !levels.is_within(part, mover.object) {
                return placed(mover.object).inverse() * placed(part);
            }
            let below = levels.lineage(part).take_while(|it| *it != mover.object).map(|it| &levels.objects[it].content);
            below.fold(Affine3A::IDENTITY, |inner, it| affine(it.position, it.rotation, it.scale) * inner)
        };
        for (transform, pose) in mover.poses.iter().zip(0..) {
            let others = (0..mover.poses.len() as u32).filter(|other| *other != pose);
            let elsewhere = Vec::from_iter(others.map(|pose| Barrier::Pose { mover: index as u32, pose }));
            let place = |part| transform.map_or_else(|| placed(part), |it| it * within_it(part));
            all.push(self.stances_for(&self.world.target(program, object, object, place), &elsewhere));
        }
        all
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

    fn stances_for(&self, target: &Target, elsewhere: &[Barrier]) -> Vec<Stance> {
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
                let radius = (spot.position - min).xz().abs().max((spot.position - max).xz().abs()).length();
                stances.push(Stance { sector, spot: spot.position, radius, unless });
            }
        }
        stances
    }
}
