//! The lighthouse, and the frame that its lift runs in.

use glam::Vec2;

use super::palette::{CHALK, INK, NAVY, OCHRE, RED, ROCK, SAND, STONE, TAR, TEAL, WOOD};
use crate::mesh::Mesh;

/// The height of the gallery's floor above the tower's foot.
pub const GALLERY: f32 = 10.0;
const SIDES: u16 = 12;

/// A corner of the gallery. The gap between the last and the first is where the lift stops.
fn corner(index: u16, radius: f32, y: f32) -> [f32; 3] {
    let at = Vec2::from((30.0 * (f32::from(index) + 0.5)).to_radians().sin_cos()) * radius;
    [at.x, GALLERY + y, at.y]
}

pub fn tower(mesh: &mut Mesh) {
    let radius = |y: f32| 3.2 - 0.1 * y;
    mesh.lathe(ROCK, SIDES, &[(3.5, 0.0), (3.4, 0.9), (3.0, 0.9)]);
    for band in 0..4 {
        let [low, high] = [band, band + 1].map(|band| 0.9 + 2.0 * band as f32);
        mesh.lathe(if band % 2 == 0 { CHALK } else { RED }, SIDES, &[(radius(low), low), (radius(high), high)]);
    }
    for (turn, y) in [(60.0, 3.5), (-60.0, 5.5), (90.0, 7.5), (-30.0, 1.5), (180.0, 5.5)] {
        mesh.at([0.0; 3], turn, |mesh| {
            mesh.slab(STONE, [0.0, y - 0.1, radius(y) - 0.25], [0.75, 1.1, 0.4]);
            mesh.slab(NAVY, [0.0, y, radius(y) - 0.22], [0.5, 0.88, 0.4]);
        });
    }
    let floor = [(2.3, 8.9), (2.7, 9.1), (4.4, 9.7), (4.6, 9.7), (4.6, GALLERY), (2.5, GALLERY)];
    mesh.lathe(STONE, SIDES, &floor);
    mesh.lathe(WOOD, SIDES, &[(2.5, GALLERY), (0.0, GALLERY)]);
    for index in 0..SIDES {
        mesh.beam(INK, corner(index, 4.45, 0.0), corner(index, 4.45, 1.1), 0.09);
        if index + 1 < SIDES {
            mesh.beam(INK, corner(index, 4.45, 1.05), corner(index + 1, 4.45, 1.05), 0.08);
            mesh.beam(INK, corner(index, 4.45, 0.55), corner(index + 1, 4.45, 0.55), 0.05);
        }
        if index % 3 == 1 {
            mesh.beam(CHALK, corner(index, 2.2, 0.0), corner(index, 2.2, 3.8), 0.22);
        }
    }
    mesh.at([0.0, GALLERY + 3.8, 0.0], 0.0, |mesh| {
        mesh.lathe(CHALK, SIDES, &[(0.0, 0.0), (2.5, 0.0), (2.6, 0.25)]);
        mesh.lathe(TEAL, SIDES, &[(2.6, 0.25), (2.85, 0.25), (1.9, 1.2), (0.7, 1.9), (0.2, 2.5), (0.0, 2.5)]);
        mesh.ball(OCHRE, [0.0, 2.7, 0.0], [0.28; 3]);
        mesh.beam(INK, [0.0, 2.9, 0.0], [0.0, 3.7, 0.0], 0.05);
    });
}

/// Two masts and a beam, for a cage that is 2.2 m square.
pub fn hoist(mesh: &mut Mesh) {
    let top = GALLERY + 3.3;
    for x in [-1.4, 1.4] {
        mesh.slab(ROCK, [x, 0.0, 0.0], [0.5, 0.4, 0.5]);
        mesh.slab(TAR, [x, 0.0, 0.0], [0.24, top, 0.24]);
        for y in [3.4, 6.6] {
            mesh.beam(WOOD, [x, y, 0.0], [x * 0.8, y + 1.2, -3.4], 0.13);
        }
        mesh.beam(SAND, [x * 0.86, 0.3, 0.0], [x * 0.86, top, 0.0], 0.035);
    }
    mesh.slab(WOOD, [0.0, top, 0.0], [3.4, 0.28, 0.3]);
}
