//! Ways for actors, who go in straight lines from corner to corner and know nothing of the floor.

use glam::{Vec3, Vec3Swizzles};

use super::Floor;
use crate::Barrier;

/// All in metres. The floor's height is looked at this often along a way.
const STRIDE: f32 = 0.25;
/// How far a straight line may be from the floor that it stands for.
const SLACK: f32 = 0.12;
/// Bounds the work for a mark that is far out of the level.
const MOST_STRIDES: f32 = 4000.0;

/// Points from just after `from` up to `to`.
fn along(from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
    let strides = (from.distance(to) / STRIDE).ceil().clamp(1.0, MOST_STRIDES);
    (1..=strides as u32).map(move |stride| from.lerp(to, stride as f32 / strides))
}

/// Adds as few of the points between the first and the last as keep a line within `SLACK` of them all.
fn thin(points: &[Vec3], kept: &mut Vec<Vec3>) {
    let [first, inner @ .., last] = points else { return };
    let way = (*last - *first).normalize_or_zero();
    let offsets = inner.iter().map(|point| (*point - *first).distance(way * way.dot(*point - *first)));
    if let Some((worst, offset)) = (1..).zip(offsets).max_by(|a, b| a.1.total_cmp(&b.1))
        && offset > SLACK
    {
        thin(&points[..=worst], kept);
        kept.push((points[worst] * 100.0).round() / 100.0);
        thin(&points[worst..], kept);
    }
}

impl Floor {
    /// The corners between two points, up stairs and round solids, with every door open and by no link.
    pub fn way(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let is_up = |barrier| matches!(barrier, Barrier::Link(_));
        let (route, _) = self.route(self.nearest(from), &[self.nearest(to)], &is_up)?;
        let (mut feet, mut points) = (self.nearest(from), vec![from]);
        for corner in route {
            for point in along(feet.position, corner.position) {
                feet = self.step(feet, point, &is_up);
                points.push(feet.position);
            }
        }
        points.push(to);
        let mut corners = Vec::new();
        thin(&points, &mut corners);
        let whole = Vec::from_iter([from].into_iter().chain(corners.iter().copied()).chain([to]));
        self.first_stray(&whole).is_none().then_some(corners)
    }

    /// The first point of some straight lines at which there is no floor. An actor may brush a wall, as a player may not.
    pub fn first_stray(&self, points: &[Vec3]) -> Option<Vec3> {
        let is_astray = |point: &Vec3| {
            let spot = self.nearest(*point).position;
            spot.xz().distance(point.xz()) > self.body().radius + SLACK || (spot.y - point.y).abs() > self.body().step
        };
        points.windows(2).flat_map(|leg| along(leg[0], leg[1])).find(is_astray)
    }
}
