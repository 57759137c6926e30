//! Islands, and the sea and the sky around them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

use super::palette::{CLOUD, DEEP, FOAM, MOSS, Paint, ROCK, SHALLOW};
use super::shapes::wobble;
use crate::mesh::Mesh;

/// The height of the water. Quays and boardwalks are at 0.
pub const TIDE: f32 = -1.1;

/// Flat ground with cliffs all round, which keep players out of the water.
#[derive(Clone, Copy)]
pub struct Island {
    pub centre: [f32; 2],
    /// Half of its width and of its depth. Its corners are rounded.
    pub reach: [f32; 2],
    pub top: f32,
    pub ground: Paint,
    pub cliff: Paint,
}

impl Island {
    /// Its outline at a height, as a share of its size and then some metres further out.
    fn ring(&self, share: f32, further: f32, y: f32, seed: usize) -> Vec<Vec3> {
        let reach = Vec2::from(self.reach);
        let sides = (7.0 + 1.1 * reach.element_sum()).min(44.0) as usize;
        Vec::from_iter((0..sides).map(|side| {
            let way = Vec2::from((side as f32 * TAU / sides as f32).sin_cos());
            let edge = way / way.abs().powf(3.2).element_sum().powf(1.0 / 3.2) * reach;
            let rough = 0.35 * wobble(side, sides) + 0.16 * wobble(side, seed);
            let at = Vec2::from(self.centre) + edge * share + way * (further + rough * share);
            vec3(at.x, y, at.y)
        }))
    }

    pub fn build(&self, mesh: &mut Mesh) {
        let Self { centre: [x, z], top, ground, cliff, .. } = *self;
        let (drop, rim, lip) = (top - TIDE, self.ring(1.0, 0.0, top, 0), self.ring(1.0, 0.08, top - 0.25, 0));
        let mut waist = self.ring(1.0, 0.08 * drop, top - 0.55 * drop, 1);
        for (side, at) in waist.iter_mut().enumerate() {
            at.y += 0.14 * drop * wobble(side, 5);
        }
        mesh.grain = 0.16;
        mesh.band(cliff.darker(), &self.ring(1.0, 0.2 + 0.14 * drop, TIDE - 0.2, 2), &waist);
        mesh.band(cliff, &waist, &lip);
        mesh.grain = 0.06;
        mesh.band(ground.darker(), &lip, &rim);
        let rings = [rim, self.ring(0.78, 0.0, top, 3), self.ring(0.5, 0.0, top, 4)];
        mesh.band(ground, &rings[0], &rings[1]);
        mesh.band(ground, &rings[1], &rings[2]);
        mesh.cap(ground, &rings[2], vec3(x, top, z));
    }

    /// The shallows and the foam at its foot.
    fn surf(&self, mesh: &mut Mesh, lift: f32) {
        let foot = 0.14 * (self.top - TIDE);
        for (paint, width, y) in [(SHALLOW, 2.6, 0.02), (FOAM, 0.75, 0.06)] {
            let y = TIDE + y + lift;
            mesh.band(paint, &self.ring(1.0, foot + width, y, 6), &self.ring(0.8, 0.0, y, 7));
        }
    }
}

/// Water to the horizon, with surf round the islands, and hills and clouds far off.
pub fn sea(mesh: &mut Mesh, islands: &[Island]) {
    let ring = |row: usize| {
        let radius = 6.0 * 1.24_f32.powi(row as i32);
        Vec::from_iter((0..30).map(|side| {
            let way = Vec2::from(((side as f32 - 0.5 * row as f32) * TAU / 30.0).sin_cos());
            let at = (way + 0.05 * vec2(wobble(side, row), wobble(row, side))) * radius;
            vec3(at.x, TIDE, at.y)
        }))
    };
    mesh.grain = 0.07;
    mesh.cap(DEEP, &ring(0), Vec3::Y * TIDE);
    for row in 0..20 {
        mesh.band(DEEP, &ring(row + 1), &ring(row));
    }
    for (index, island) in islands.iter().enumerate() {
        // Where two islands' surf overlaps, it would flicker at one height.
        island.surf(mesh, 0.003 * index as f32);
    }
    for index in 0..9 {
        let (size, turn) = (1.0 + 0.35 * wobble(index, 1), 100.0 + 19.0 * index as f32);
        mesh.at([0.0; 3], turn, |mesh| {
            let paint = if index % 3 == 0 { ROCK } else { MOSS };
            mesh.lump(paint, [0.0, TIDE, 170.0 + 25.0 * wobble(index, 2)], [34.0 * size, 11.0 * size, 20.0], index);
        });
    }
    mesh.grain = 0.04;
    for index in 0..10 {
        mesh.at([0.0; 3], 36.0 * index as f32 + 12.0 * wobble(index, 3), |mesh| {
            let y = 42.0 + 14.0 * wobble(index, 4);
            mesh.lump(CLOUD, [0.0, y, 190.0], [20.0, 3.6, 9.0], index);
            mesh.lump(CLOUD, [13.0, y - 2.0, 188.0], [22.0, 2.0, 8.0], index + 20);
        });
    }
}

pub fn boulders(mesh: &mut Mesh) {
    mesh.grain = 0.15;
    mesh.lump(ROCK, [0.0, 0.3, 0.0], [1.1, 1.2, 0.9], 1);
    mesh.lump(ROCK, [1.1, 0.1, 0.5], [0.65, 0.6, 0.6], 2);
    mesh.lump(ROCK.darker(), [-0.7, 0.0, 0.8], [0.45, 0.35, 0.4], 3);
}
