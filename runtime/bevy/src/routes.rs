//! Finds a way among solids by feeling along a grid, which needs no baked navigation mesh.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use throughline_runtime::Body;

use crate::Nearby;

/// The grid's spacing, in metres.
const CELL: f32 = 0.4;
/// It gives up after so many spots, which is a floor of about 30 m square.
const MOST_SPOTS: usize = 6000;

impl Nearby<'_> {
    /// The spots that a body can walk through, in order, to the first at which it `has_arrived`. It looks towards `goal`
    /// first. `None` if it finds no way.
    pub fn route(&self, body: &Body, from: Vec3, goal: Vec3, has_arrived: impl Fn(Vec3) -> bool) -> Option<Vec<Vec3>> {
        let cell = |spot: Vec3| ((spot - from) / Vec3::new(CELL, body.height, CELL)).round().as_ivec3();
        // Each spot has the one before it, and how far it is from the start.
        let (mut spots, mut seen) = (vec![(from, 0, 0.0)], HashSet::from([cell(from)]));
        let mut open = BinaryHeap::from([(Reverse(0), 0)]);
        while let Some((_, mut at)) = open.pop().filter(|_| spots.len() < MOST_SPOTS) {
            let (spot, _, walked) = spots[at];
            if has_arrived(spot) {
                let mut route = Vec::new();
                while at != 0 {
                    route.push(spots[at].0);
                    at = spots[at].1;
                }
                route.reverse();
                return Some(route);
            }
            for (x, z) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let by = Vec3::new(x as f32, 0.0, z as f32) * CELL;
                if let Some(next) = self.stand(body, spot + by).filter(|next| !seen.contains(&cell(*next)))
                    && self.is_clear(body, spot, next)
                {
                    seen.insert(cell(next));
                    spots.push((next, at, walked + by.length()));
                    open.push((
                        Reverse(((walked + by.length() + next.distance(goal)) * 100.0) as u32),
                        spots.len() - 1,
                    ));
                }
            }
        }
        None
    }

    /// Whether neither shoulder, nor the middle, meets a wall between two spots or just beyond.
    fn is_clear(&self, body: &Body, from: Vec3, to: Vec3) -> bool {
        let ahead = (to - from).with_y(0.0).normalize_or_zero() * body.radius;
        let side = ahead.cross(Vec3::Y) * 0.9;
        let lines = [(Vec3::ZERO, ahead), (side, Vec3::ZERO), (-side, Vec3::ZERO)];
        let least_up = body.slope.to_radians().cos();
        Self::heights(body).into_iter().all(|height| {
            lines.into_iter().all(|(aside, beyond)| {
                self.ray(from + height + aside, to + height + aside + beyond).is_none_or(|hit| hit.normal.y >= least_up)
            })
        })
    }
}
