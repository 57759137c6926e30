//! What one tile is baked from, in its own cells. Equal recipes give equal tiles, wherever they are.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use super::WINDOW;
use super::columns::Facet;
use crate::floor::Deck;
use crate::{Barrier, Body};

/// Raise it with any change to how tiles are baked or stored, so that older caches are passed over.
const METHOD: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Role {
    /// A room's floor or wall, or the open ground.
    Block,
    /// Where one walks in a room or a doorway.
    Deck(Deck),
    /// What a locked door closes.
    Door(u32),
}

/// An upright box that the editor makes. It covers the cells from `min` to just before `max`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rectangle {
    pub min: IVec2,
    pub max: IVec2,
    pub bottom: f32,
    pub top: f32,
    pub role: Role,
}

impl Rectangle {
    pub fn contains(&self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y).flat_map(|z| (self.min.x..self.max.x).map(move |x| IVec2::new(x, z)))
    }

    /// Its part in the window that has this corner.
    pub fn within(&self, corner: IVec2) -> Self {
        let [min, max] =
            [self.min, self.max].map(|it| it.saturating_sub(corner).clamp(IVec2::ZERO, IVec2::splat(WINDOW)));
        Self { min, max, ..*self }
    }
}

impl Facet {
    /// As it is in the window that has this corner, or `None` if it does not reach into that.
    pub fn within(&self, corner: IVec2) -> Option<Self> {
        let side = WINDOW as f32;
        let corners = self.corners.map(|it| it - Vec3::new(corner.x as f32, 0.0, corner.y as f32));
        let [a, b, c] = corners.map(Vec3::xz);
        if a.max(b).max(c).min_element() < 0.0 || a.min(b).min(c).max_element() > side {
            return None;
        }
        let (area, window) = ((b - a).perp_dot(c - a), [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|it| it * side));
        if area.abs() < side * side {
            return Some(Self { corners, ..*self });
        }
        let inside = [[a, b], [b, c], [c, a]]
            .map(|[from, to]| window.iter().filter(|it| (to - from).perp_dot(**it - from) * area >= 0.0).count());
        if inside.contains(&0) {
            return None;
        }
        // Most tiles of a wide, flat floor are then alike, and are baked once.
        let height = corners[0].y;
        if inside == [4; 3] && corners.iter().all(|it| it.y == height) {
            let corners = [[-1.0, -1.0], [4.0, -1.0], [-1.0, 4.0]].map(|[x, z]| Vec3::new(x * side, height, z * side));
            return Some(Self { corners, ..*self });
        }
        Some(Self { corners, ..*self })
    }
}

/// A mover that can be in the tile.
pub struct Visitor {
    pub mover: u32,
    /// What there is of it in the tile, in each way that differs.
    pub poses: Vec<Vec<Facet>>,
    /// For each of the mover's own poses, which of those it is.
    pub of_pose: Vec<usize>,
}

impl Visitor {
    pub fn barriers(&self, pose: usize) -> impl Iterator<Item = Barrier> {
        let own = self.of_pose.iter().zip(0..).filter(move |(it, _)| **it == pose);
        own.map(|(_, pose)| Barrier::Pose { mover: self.mover, pose })
    }
}

#[derive(Default)]
pub struct Recipe {
    pub facets: Vec<Facet>,
    pub rectangles: Vec<Rectangle>,
    pub visitors: Vec<Visitor>,
}

impl Recipe {
    /// In how many ways its movers can stand.
    pub fn arrangements(&self) -> usize {
        self.visitors.iter().fold(1, |count, visitor| count.saturating_mul(visitor.poses.len()))
    }

    pub fn fingerprint(&self, body: &Body) -> u128 {
        let mut hasher = Xxh3::with_seed(METHOD);
        let visitors = Vec::from_iter(self.visitors.iter().map(|it| (it.mover, &it.of_pose)));
        let settings = ([body.height, body.radius, body.step, body.gradient], &self.rectangles, visitors);
        hasher.update(&postcard::to_stdvec(&settings).unwrap_or_default());
        for facets in self.visitors.iter().flat_map(|visitor| &visitor.poses).chain([&self.facets]) {
            hasher.update(&facets.len().to_le_bytes());
            for (index, facet) in facets.iter().enumerate() {
                let goes_on = index > 0 && facets[index - 1].filling == facet.filling;
                hasher.update(bytemuck::cast_slice(&facet.corners));
                hasher.update(&[facet.is_level, facet.filling.is_some(), goes_on].map(u8::from));
            }
        }
        hasher.digest128()
    }
}
