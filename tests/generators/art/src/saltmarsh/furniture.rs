//! What stands about in the streets and the yards.

use super::palette::{CHALK, INK, LAMP, OCHRE, RED, ROCK, SAND, STONE, TAR, TEAL, WOOD};
use crate::mesh::Mesh;

pub fn lamp_post(mesh: &mut Mesh) {
    mesh.slab(ROCK, [0.0; 3], [0.3, 0.3, 0.3]);
    mesh.slab(TAR, [0.0; 3], [0.13, 2.5, 0.13]);
    mesh.lathe(LAMP, 4, &[(0.0, 2.5), (0.15, 2.5), (0.23, 2.9)]);
    mesh.lathe(INK, 4, &[(0.0, 2.9), (0.33, 2.9), (0.0, 3.16)]);
}

fn barrel(mesh: &mut Mesh) {
    mesh.lathe(WOOD, 8, &[(0.33, 0.0), (0.43, 0.32), (0.43, 0.62), (0.33, 0.94), (0.0, 0.94)]);
    mesh.lathe(INK, 8, &[(0.415, 0.2), (0.44, 0.28)]);
    mesh.lathe(INK, 8, &[(0.44, 0.66), (0.415, 0.74)]);
}

fn wooden_box(mesh: &mut Mesh, side: f32) {
    mesh.slab(WOOD, [0.0; 3], [side; 3]);
    for y in [0.0, side - 0.11] {
        mesh.slab(WOOD.darker(), [0.0, y, 0.0], [side + 0.06, 0.12, side + 0.06]);
    }
}

/// Barrels and boxes, about 2 m across.
pub fn cargo(mesh: &mut Mesh) {
    mesh.at([-0.55, 0.0, 0.3], 0.0, barrel);
    mesh.at([-0.2, 0.0, -0.55], 20.0, barrel);
    mesh.at([0.6, 0.0, 0.15], 15.0, |mesh| wooden_box(mesh, 0.9));
    mesh.at([0.6, 0.9, 0.15], 50.0, |mesh| wooden_box(mesh, 0.55));
}

pub fn sacks(mesh: &mut Mesh) {
    for (index, at) in [[-0.4, 0.25, 0.0], [0.4, 0.25, 0.1], [0.0, 0.65, 0.05]].into_iter().enumerate() {
        mesh.lump(SAND, at, [0.42, 0.3, 0.62], index);
    }
}

/// Its seat is as high as the clip `Sit` needs.
pub fn bench(mesh: &mut Mesh) {
    mesh.slab(WOOD, [0.0, 0.34, 0.0], [1.9, 0.08, 0.5]);
    mesh.slab(WOOD, [0.0, 0.66, -0.3], [1.9, 0.26, 0.06]);
    for x in [-0.8, 0.8] {
        mesh.slab(TAR, [x, 0.0, 0.0], [0.1, 0.34, 0.44]);
        mesh.slab(TAR, [x, 0.0, -0.34], [0.1, 0.95, 0.08]);
    }
}

pub fn well(mesh: &mut Mesh) {
    mesh.lathe(STONE, 10, &[(1.0, 0.0), (0.95, 0.8), (0.7, 0.8), (0.7, 0.5)]);
    mesh.drum(TEAL, [0.0; 3], 10, 0.72, 0.52);
    for x in [-0.82, 0.82] {
        mesh.slab(TAR, [x, 0.8, 0.0], [0.13, 1.5, 0.13]);
    }
    mesh.beam(WOOD, [-0.95, 1.7, 0.0], [0.95, 1.7, 0.0], 0.13);
    mesh.drum(WOOD.darker(), [0.0, 1.15, 0.0], 6, 0.16, 0.28);
    mesh.beam(SAND, [0.0, 1.4, 0.0], [0.0, 1.7, 0.0], 0.03);
    mesh.at([0.0, 2.2, 0.0], 0.0, |mesh| mesh.extrude(RED, WOOD, 1.1, &[(0.8, 0.0), (0.0, 0.6), (-0.8, 0.0)]));
}

/// Herring, hung to dry.
pub fn fish_rack(mesh: &mut Mesh) {
    for x in [-1.3, 1.3] {
        mesh.beam(TAR, [x, 0.0, -0.45], [x, 2.0, 0.08], 0.09);
        mesh.beam(TAR, [x, 0.0, 0.45], [x, 2.0, -0.08], 0.09);
    }
    mesh.beam(WOOD, [-1.5, 1.8, 0.0], [1.5, 1.8, 0.0], 0.08);
    for fish in 0..7 {
        mesh.at([0.32 * fish as f32 - 0.96, 1.12, 0.0], 25.0 * fish as f32, |mesh| {
            let paint = if fish % 3 == 1 { OCHRE } else { CHALK.darker() };
            mesh.lathe(paint, 3, &[(0.0, 0.0), (0.1, 0.18), (0.025, 0.5), (0.1, 0.64)]);
        });
    }
}
