//! The way through the air, for what flies.

use glam::{IVec3, Vec3};
use pathfinding::directed::astar::astar;

use crate::{Route, Sight, Waypoint};

/// The side of a cell of the grid that flyers search.
const CELL: f32 = 0.5;
const MOST_CELLS: usize = 100_000;
/// How far a flyer keeps from what it passes, when it cuts a corner.
const BERTH: f32 = 0.2;

impl Sight {
    /// The way to within `range` of a point, and to where `view` shows it, by A* on a grid.
    pub fn flight(&self, from: Vec3, to: Vec3, range: f32, view: &Self) -> Option<Route> {
        let (centre, mut left) = (|cell: &IVec3| (cell.as_vec3() + 0.5) * CELL, MOST_CELLS);
        let onward = |cell: &IVec3| {
            left = left.saturating_sub(1);
            let beside = IVec3::AXES.into_iter().flat_map(|axis| [*cell + axis, *cell - axis]);
            let is_free = |next: &IVec3| {
                left > 0 && (next.y >= 0 || !self.layout().open_ground) && self.is_free(centre(cell), centre(next))
            };
            Vec::from_iter(beside.filter(is_free).map(|next| (next, 1)))
        };
        let estimate = |cell: &IVec3| ((centre(cell).distance(to) - range.max(CELL)).max(0.0) / CELL) as u32;
        let is_there =
            |cell: &IVec3| centre(cell).distance(to) <= range.max(CELL) && view.obstacles(centre(cell), to) == 0;
        let (cells, _) = astar(&(from / CELL).floor().as_ivec3(), onward, estimate, is_there)?;
        let is_wide_open = |a: Vec3, b: Vec3| {
            let mut sides = Vec3::AXES.into_iter().flat_map(|axis| [axis * BERTH, axis * -BERTH]);
            sides.all(|aside| self.is_free(a + aside, b + aside))
        };
        let (mut corners, mut last) = (Vec::new(), from);
        for pair in cells.windows(2) {
            if !is_wide_open(last, centre(&pair[1])) {
                last = centre(&pair[0]);
                corners.push(last);
            }
        }
        corners.extend(cells.last().map(centre).into_iter().chain([to]));
        Some(corners.into_iter().map(|position| Waypoint { position, link: None }).collect())
    }
}
