//! The Salt Company's works.

use glam::Affine3A;

use super::buildings::roof;
use super::palette::{CHALK, FOAM, NAVY, PLUM, ROCK, ROSE, STONE, TAR, WOOD};
use super::walkways::stairs;
use crate::mesh::Mesh;

/// Two shallow basins of brine, 6 m by 3 m together.
pub fn pans(mesh: &mut Mesh) {
    mesh.slab(CHALK, [0.0; 3], [6.0, 0.05, 3.0]);
    for (x, brine) in [(-1.5, ROSE), (1.5, FOAM)] {
        mesh.slab(brine, [x, 0.0, 0.0], [2.4, 0.07, 2.4]);
    }
    for x in [-3.0, 0.0, 3.0] {
        mesh.slab(WOOD, [x, 0.0, 0.0], [0.18, 0.17, 3.2]);
    }
    for z in [-1.5, 1.5] {
        mesh.slab(WOOD, [0.0, 0.0, z], [6.0, 0.15, 0.18]);
    }
}

/// Tall enough to hide behind, and too steep to climb.
pub fn heap(mesh: &mut Mesh) {
    mesh.lathe(CHALK, 7, &[(1.6, 0.0), (1.1, 0.9), (0.35, 2.2), (0.0, 2.4)]);
    mesh.at([1.2, 0.0, 0.6], 20.0, |mesh| mesh.lathe(CHALK, 6, &[(0.8, 0.0), (0.2, 1.1), (0.0, 1.2)]));
    mesh.beam(TAR, [-1.2, 0.3, 1.0], [-0.6, 1.9, 0.5], 0.06);
}

/// A barn that is open towards +Z.
pub fn store(mesh: &mut Mesh) {
    let size @ [width, eaves, depth] = [7.0, 3.8, 5.0];
    mesh.slab(WOOD, [0.0; 3], [width, 0.06, depth]);
    for board in 0..14 {
        mesh.slab(TAR, [0.5 * board as f32 - 3.25, 0.0, -depth / 2.0], [0.5, eaves, 0.16 + 0.05 * (board % 2) as f32]);
    }
    for side in [-0.5, 0.5] {
        for board in 0..10 {
            mesh.slab(
                TAR,
                [side * width, 0.0, 0.5 * board as f32 - 2.25],
                [0.16 + 0.05 * (board % 2) as f32, eaves, 0.5],
            );
        }
        mesh.slab(WOOD, [side * width, 0.0, depth / 2.0], [0.32, eaves, 0.32]);
        mesh.beam(WOOD, [side * width, eaves - 1.1, depth / 2.0], [side * (width - 2.2), eaves, depth / 2.0], 0.18);
    }
    roof(mesh, NAVY, WOOD, size);
    mesh.slab(PLUM, [0.0, eaves + 0.5, depth / 2.0], [1.3, 1.3, 0.12]);
    mesh.sheet(CHALK, &[[-0.45, eaves + 0.75, 2.58], [0.45, eaves + 0.75, 2.58], [0.0, eaves + 1.55, 2.58]]);
}

/// A windpump on a stone platform, 2 m high, with stairs towards +Z. Its sails' hub is at (0, 8.2, 0.9).
pub fn windpump(mesh: &mut Mesh) {
    mesh.lathe(ROCK, 8, &[(4.0, 0.0), (3.8, 1.8)]);
    mesh.lathe(STONE, 8, &[(3.8, 1.8), (3.95, 1.8), (3.95, 2.0), (0.0, 2.0)]);
    mesh.at([0.0, 0.0, 6.6], 0.0, |mesh| stairs(mesh, 1.8, 2.0));
    mesh.at([0.0, 2.0, -0.7], 0.0, |mesh| {
        mesh.lathe(CHALK, 8, &[(1.7, 0.0), (1.15, 5.6)]);
        mesh.lathe(NAVY, 8, &[(1.1, 5.6), (1.45, 5.6), (1.15, 6.7), (0.0, 7.6)]);
        mesh.slab(PLUM, [0.0, 0.0, 1.38], [0.9, 1.9, 0.4]);
    });
}

/// They turn about Z.
pub fn sails(mesh: &mut Mesh) {
    mesh.beam(TAR, [0.0, 0.0, -0.6], [0.0, 0.0, 0.25], 0.35);
    for sail in 0..4 {
        mesh.within(Affine3A::from_rotation_z((90.0 * sail as f32).to_radians()), |mesh| {
            mesh.slab(TAR, [0.0; 3], [0.13, 3.9, 0.13]);
            for panel in 0..4 {
                mesh.slab(CHALK, [0.5, 0.9 + 0.75 * panel as f32, 0.0], [0.85, 0.68, 0.04]);
            }
        });
    }
}
