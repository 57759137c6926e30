//! The tiles that cover a level, and the way between metres, cells and tiles.

use glam::{IVec2, Vec2};

use super::{BORDER, TILE};

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// In metres.
    pub cell: f32,
    /// The first tile, counted from the world's origin, and how many there are each way.
    pub first: IVec2,
    pub size: IVec2,
}

impl Grid {
    /// It is not checked against any limit.
    pub fn covering(cell: f32, [min, max]: [Vec2; 2]) -> Self {
        let empty = Self { cell, first: IVec2::ZERO, size: IVec2::ZERO };
        let [first, last] = [min, max].map(|it| (empty.in_cells(it) / TILE as f32).floor().as_ivec2());
        Self { first, size: last.saturating_sub(first).saturating_add(IVec2::ONE), ..empty }
    }

    /// The middles of cells are at round numbers, which is where most walls stand, so that their sides seldom are.
    pub fn in_cells(&self, metres: Vec2) -> Vec2 {
        metres / self.cell + 0.5
    }

    pub fn in_metres(&self, cells: Vec2) -> Vec2 {
        (cells - 0.5) * self.cell
    }

    pub fn count(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    /// A tile's first cell.
    pub fn corner(&self, tile: usize) -> IVec2 {
        (self.first + IVec2::new(tile as i32 % self.size.x, tile as i32 / self.size.x)) * TILE
    }

    pub fn bounds(&self) -> [Vec2; 2] {
        [self.first, self.first + self.size].map(|tile| self.in_metres((tile * TILE).as_vec2()))
    }

    pub fn bounds_of(&self, tile: usize) -> [Vec2; 2] {
        [0, TILE].map(|side| self.in_metres((self.corner(tile) + side).as_vec2()))
    }

    /// The tiles that overlap a rectangle of cells.
    pub fn tiles(&self, corners: [Vec2; 2]) -> impl Iterator<Item = usize> + use<> {
        let [min, max] = corners.map(|it| (it / TILE as f32).floor().as_ivec2().saturating_sub(self.first));
        let (min, max, width) = (min.max(IVec2::ZERO), max.min(self.size - 1), self.size.x);
        (min.y..=max.y).flat_map(move |z| (min.x..=max.x).map(move |x| (z * width + x) as usize))
    }

    /// The tiles whose floors can depend on what is in a rectangle of cells.
    pub fn tiles_near(&self, [min, max]: [Vec2; 2]) -> impl Iterator<Item = usize> + use<> {
        self.tiles([min - BORDER as f32, max + BORDER as f32])
    }
}
