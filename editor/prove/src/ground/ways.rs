//! How far it is from one spot to another: at the least, and by a way that keeps out of some volumes.

use glam::{Vec2, Vec3, Vec3Swizzles};
use pathfinding::directed::astar::astar;
use throughline_runtime::internal::Ix;
use throughline_schemas::content::Trigger;
use throughline_world::{Barrier, Footing};

use super::patch_grid::FINEST;
use super::{LevelGround, Passage, Placement};

/// How far a way keeps from the corners of volumes: comfortably, and where it has to squeeze by.
const BERTHS: [f32; 2] = [0.3, 0.02];
/// A way round volumes is looked for among so many corners, the nearest first.
const MOST_CORNERS: usize = 64;
/// A border with more spots is on the finest grid.
const MOST_COARSE_SPOTS: usize = 400;

impl Passage {
    /// How far a point of its border can be from the nearest of the border's spots.
    pub fn spacing(&self) -> f32 {
        *self.spacing.get_or_init(|| self.work_out_spacing())
    }

    fn work_out_spacing(&self) -> f32 {
        let to_next = |spot: &Vec3| {
            let others = self.border.iter().map(|other| other.distance(*spot)).filter(|it| *it > FINEST / 2.0);
            others.reduce(f32::min).unwrap_or(0.0)
        };
        let widest = if self.border.len() > MOST_COARSE_SPOTS {
            0.0
        } else {
            self.border.iter().map(to_next).fold(0.0, f32::max)
        };
        widest.max(FINEST) / 2.0
    }
}

/// A way on foot.
#[derive(Clone, Debug)]
pub struct Way {
    /// The spots to walk to, one after another, by the stage's own route.
    pub legs: Vec<Vec3>,
    pub length: f32,
}

impl LevelGround {
    /// How far it is at the least, seen from above, to the side of the first volume that a passage crosses.
    pub fn distance_to_side(&self, passage: &Passage, from: Vec3) -> f32 {
        let Some(&(placement, trigger)) = passage.crossings.first().filter(|_| passage.barrier.is_none()) else {
            return 0.0;
        };
        let Some(fixed) = self.fixed_volumes.iter().find(|it| it.placement == placement) else { return 0.0 };
        let beyond = (fixed.bounds[0] - from).max(from - fixed.bounds[1]).xz();
        match trigger {
            Trigger::Enter => beyond.max(Vec2::ZERO).length(),
            // On a slope, one can leave by the top.
            _ if fixed.is_square && self.is_plain() => (-beyond.max_element()).max(0.0),
            _ => 0.0,
        }
    }

    fn footing(&self, point: Vec3, is_up: &impl Fn(Barrier) -> bool) -> Footing {
        let is_there = |footing: &Footing| footing.patch.is_some_and(|it| self.floor[it].is_open(is_up));
        let nearest = || self.floor.nearest_on(point, |_, patch| patch.is_open(is_up));
        self.floor.standing(point).filter(is_there).or_else(nearest).unwrap_or(Footing { position: point, patch: None })
    }

    /// In metres, even if every door were open.
    pub fn least_length(&self, ends: [Vec3; 2]) -> f32 {
        self.floor.least_length(ends.map(|end| self.footing(end, &|_| false)))
    }

    /// The way that goes through the side of none of the `avoided`.
    pub fn way(
        &self,
        [from, to]: [Vec3; 2],
        is_up: &impl Fn(Barrier) -> bool,
        avoided: &[Ix<Placement>],
    ) -> Option<Way> {
        let avoided = Vec::from_iter(self.fixed_volumes.iter().filter(|it| avoided.contains(&it.placement)));
        let leg = |from: Footing, to: Footing| {
            if from.patch.is_none() {
                return Some(Some(0.0));
            }
            let (route, _) = self.floor.route(from, &[to], is_up)?;
            let corners = Vec::from_iter([from.position].into_iter().chain(route.iter().map(|it| it.position)));
            let is_clear = |[a, b]: &[Vec3; 2]| avoided.iter().all(|it| it.crossings(*a, *b) == [None; 2]);
            let length = corners.array_windows().map(|[a, b]| a.distance(*b)).sum::<f32>();
            Some(corners.array_windows().all(is_clear).then_some(length))
        };
        let mut spots = Vec::from([from, to].map(|end| self.footing(end, is_up)));
        if let Some(length) = leg(spots[0], spots[1])? {
            return Some(Way { legs: vec![to], length });
        }

        let mut corners = Vec::new();
        for (fixed, berth) in avoided.iter().flat_map(|fixed| BERTHS.map(|berth| (fixed, berth))) {
            let [min, max] = [fixed.bounds[0] - berth, fixed.bounds[1] + berth].map(|it| it.xz());
            let around = [min, max, min.with_y(max.y), max.with_y(min.y)];
            let heights = [from.y, to.y]
                .map(|height| height.clamp(fixed.bounds[0].y - self.floor.body().height, fixed.bounds[1].y));
            corners.extend(around.into_iter().flat_map(|it| heights.map(|height| it.extend(height).xzy())));
        }
        corners.extend(self.floor.lanes().iter().flat_map(|(_, ends)| ends).map(|end| end.position));
        corners.dedup();
        corners.sort_by(|a, b| (a.distance(from) + a.distance(to)).total_cmp(&(b.distance(from) + b.distance(to))));
        spots.extend(corners.into_iter().take(MOST_CORNERS).map(|corner| self.footing(corner, is_up)));

        let millimetres = |metres: f32| (metres * 1000.0) as u64;
        let onward = |&here: &usize| {
            Vec::from_iter(
                (1..spots.len()).filter_map(|next| Some((next, 1 + millimetres(leg(spots[here], spots[next])??)))),
            )
        };
        let (way, length) = astar(&0, onward, |it| millimetres(spots[*it].position.distance(to)), |it| *it == 1)?;
        Some(Way { legs: way[1..].iter().map(|it| spots[*it].position).collect(), length: length as f32 / 1000.0 })
    }
}
