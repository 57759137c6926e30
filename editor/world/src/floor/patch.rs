//! The rectangles that a floor is made of, and where one leads into another.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::Body;

/// What may close a way. Each counts among its kind in the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Barrier {
    /// While it is locked.
    Door(u32),
    /// While its condition does not hold.
    Link(u32),
    /// While a mover is in that pose.
    Pose { mover: u32, pose: u32 },
}

/// The floor of a room or a doorway, which the editor makes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Deck {
    Room(u32),
    Doorway { door: u32, rooms: [u32; 2] },
}

/// Whether one can step between two spots that are side by side, each with its height.
pub fn joins(body: &Body, a: (Option<Deck>, f32), b: (Option<Deck>, f32)) -> bool {
    match (a.0, b.0) {
        (Some(Deck::Room(room)), Some(Deck::Doorway { rooms, .. }))
        | (Some(Deck::Doorway { rooms, .. }), Some(Deck::Room(room))) => rooms.contains(&room),
        (Some(a), Some(b)) => a == b,
        _ => (a.1 - b.1).abs() <= body.climb(body.cell()),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PatchId {
    pub(super) slot: u32,
    pub(super) index: u32,
}

/// A rectangle in X and Z, anywhere in which the feet can be, and across which one can walk straight.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Patch {
    pub min: Vec2,
    pub max: Vec2,
    /// Row by row, on an even grid over it.
    pub(crate) heights: Arc<[f32]>,
    pub(crate) columns: u32,
    /// The mover that it is on.
    pub carrier: Option<u32>,
    pub(crate) deck: Option<Deck>,
    /// Any of these closes it.
    pub gate: Vec<Barrier>,
}

impl Patch {
    pub(crate) fn flat([min, max]: [Vec2; 2], height: f32) -> Self {
        Self { min, max, heights: Arc::from([height]), columns: 1, carrier: None, deck: None, gate: Vec::new() }
    }

    pub fn is_flat(&self) -> bool {
        self.heights.len() == 1
    }

    /// How many heights it has along X and along Z.
    pub(crate) fn resolution(&self) -> Vec2 {
        Vec2::new(self.columns as f32, (self.heights.len() as u32 / self.columns) as f32)
    }

    /// Its spot that is nearest to a point, seen from above.
    pub fn nearest(&self, point: Vec2) -> Vec3 {
        let (spot, resolution) = (point.max(self.min).min(self.max), self.resolution());
        let cell = ((spot - self.min) / (self.max - self.min) * resolution).min(resolution - 1.0).as_uvec2();
        Vec3::new(spot.x, self.heights[(cell.y * self.columns + cell.x) as usize], spot.y)
    }

    pub fn middle(&self) -> Vec3 {
        self.nearest(self.min.midpoint(self.max))
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> [Vec3; 2] {
        let [low, high] =
            self.heights.iter().fold([f32::MAX, f32::MIN], |[low, high], it| [low.min(*it), high.max(*it)]);
        [self.min.extend(low).xzy(), self.max.extend(high).xzy()]
    }

    pub fn covers(&self, point: Vec2) -> bool {
        self.nearest(point).xz() == point
    }

    /// The position of its room among the level's, if it is a room's own floor.
    pub fn room(&self) -> Option<usize> {
        if let Some(Deck::Room(room)) = self.deck { Some(room as usize) } else { None }
    }

    pub fn is_doorway(&self) -> bool {
        matches!(self.deck, Some(Deck::Doorway { .. }))
    }

    pub fn is_open(&self, is_up: &impl Fn(Barrier) -> bool) -> bool {
        !self.gate.iter().any(|barrier| is_up(*barrier))
    }

    /// The stretches of the side that it shares with another, along which one can step across.
    pub(super) fn openings(&self, other: &Self, body: &Body) -> Vec<[Vec2; 2]> {
        let (start, end) = (self.min.max(other.min), self.max.min(other.max));
        let length = (end - start).max_element();
        if (end - start).min_element() != 0.0 || length == 0.0 {
            return Vec::new();
        }
        let cells = if self.is_flat() && other.is_flat() { 1.0 } else { (length / body.cell()).round() };
        let at = |cell: f32| if cell == cells { end } else { start.lerp(end, cell / cells) };
        let mut openings = Vec::<[Vec2; 2]>::new();
        for cell in (0..cells as u32).map(|cell| cell as f32) {
            let [own, others] = [self, other].map(|patch| (patch.deck, patch.nearest(at(cell + 0.5)).y));
            match openings.last_mut() {
                _ if !joins(body, own, others) => {}
                Some([_, last]) if *last == at(cell) => *last = at(cell + 1.0),
                _ => openings.push([at(cell), at(cell + 1.0)]),
            }
        }
        openings
    }
}

/// Where a patch leads into another: a stretch of its side, from the lesser end to the greater, or a single spot.
#[derive(Clone, Copy, Debug)]
pub struct Portal {
    pub to: PatchId,
    pub ends: [Vec2; 2],
}

/// Where someone stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing {
    pub position: Vec3,
    /// `None` in a level that has no floor at all.
    pub patch: Option<PatchId>,
}
