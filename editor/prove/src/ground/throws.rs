//! Where what is let go of comes to lie, which is some way ahead of the player.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use throughline_runtime::internal::Ix;
use throughline_world::Barrier;

use super::{LevelGround, Sector};

const DIRECTIONS: u8 = 16;
/// From so many spots of each passage out of a sector, throws are tried.
const MOST_SPOTS: usize = 12;

/// One way to make something land in a sector.
#[derive(Clone, Copy, Debug)]
pub struct Throw {
    /// Two spots to walk to, after which the player faces the right way.
    pub run_up: [Vec3; 2],
    /// How far from the thrower's sector it lands, in metres.
    pub depth: f32,
}

impl Sector {
    pub fn border(&self) -> impl Iterator<Item = Vec3> {
        self.passages.iter().flat_map(|passage| &passage.border).copied()
    }

    /// How far a point is from the nearest spot of its border, seen from above.
    pub fn distance_to_border(&self, point: Vec3) -> f32 {
        self.border().map(|spot| spot.xz().distance(point.xz())).fold(f32::INFINITY, f32::min)
    }
}

impl LevelGround {
    /// For each other sector that something can be made to land in from this one, the throw that takes it the furthest.
    pub fn throws(
        &self,
        from: Ix<Sector>,
        length: f32,
        is_up: &impl Fn(Barrier) -> bool,
    ) -> BTreeMap<Ix<Sector>, Throw> {
        let borders =
            self[from].passages.iter().map(|it| it.border.iter().step_by(it.border.len().div_ceil(MOST_SPOTS)));
        let standing =
            |point: Vec3| self.floor.standing(point).filter(|it| self.grids_hold(*it) && self.sector_of(*it) == from);
        let mut throws = BTreeMap::<_, Throw>::new();
        for &edge in borders.flatten() {
            for way in (0..DIRECTIONS).map(|it| Vec2::from_angle(TAU * f32::from(it) / f32::from(DIRECTIONS))) {
                let way = way.extend(0.0).xzy();
                for back in [0.0, 0.25, 0.5, 0.75] {
                    let spot = edge - way * (0.03 + back * length);
                    let Some((start, footing)) = standing(spot - way * 0.15).zip(standing(spot)) else { continue };
                    let end = self.floor.slide(footing, way * length, is_up);
                    let to = self.sector_at(end, is_up);
                    let depth = if to == from { continue } else { self[from].distance_to_border(end) };
                    if throws.get(&to).is_none_or(|known| known.depth < depth) {
                        throws.insert(to, Throw { run_up: [start.position, footing.position], depth });
                    }
                }
            }
        }
        throws
    }

    fn grids_hold(&self, footing: throughline_world::Footing) -> bool {
        footing.patch.is_some_and(|patch| self.grids.contains_key(&patch))
    }

    /// How far the innermost spot of a sector is from the sector around it.
    pub fn depth(&self, sector: Ix<Sector>, around: Ix<Sector>) -> f32 {
        self.spots_of(sector).into_iter().map(|spot| self[around].distance_to_border(spot)).fold(0.0, f32::max)
    }

    /// How far a sector reaches from its own spot.
    pub fn extent(&self, sector: Ix<Sector>) -> f32 {
        self.spots_of(sector).into_iter().map(|spot| spot.distance(self[sector].spot)).fold(0.0, f32::max)
    }

    /// A distance that no two spots of two sectors are nearer than.
    pub fn gap(&self, from: Ix<Sector>, to: Ix<Sector>) -> f32 {
        let gaps = self[from].passages.iter().map(|passage| {
            let nearest = passage.border.iter().map(|spot| self[to].distance_to_border(*spot));
            nearest.fold(f32::INFINITY, f32::min) - passage.spacing()
        });
        gaps.fold(f32::INFINITY, f32::min)
    }
}
