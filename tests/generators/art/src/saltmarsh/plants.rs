//! What grows on the islands and in the shallows.

use super::palette::{CHALK, GRASS, MOSS, Paint, REED, ROSE, TAR};
use super::shapes::wobble;
use crate::mesh::Mesh;

/// Bent by the wind off the sea.
pub fn pine(mesh: &mut Mesh) {
    mesh.beam(TAR, [0.0, -0.1, 0.0], [0.25, 2.0, 0.0], 0.3);
    mesh.beam(TAR, [0.25, 1.9, 0.0], [0.9, 3.8, 0.1], 0.22);
    mesh.beam(TAR, [0.25, 1.9, 0.0], [-0.7, 3.0, -0.2], 0.15);
    mesh.grain = 0.16;
    mesh.lump(MOSS, [0.9, 4.2, 0.1], [1.7, 0.85, 1.5], 1);
    mesh.lump(MOSS.darker(), [-0.8, 3.2, -0.2], [1.15, 0.55, 1.1], 2);
    mesh.lump(MOSS, [1.9, 3.4, 0.5], [1.0, 0.45, 0.9], 3);
}

pub fn bush(mesh: &mut Mesh) {
    mesh.grain = 0.16;
    mesh.lump(MOSS, [0.0, 0.4, 0.0], [0.85, 0.7, 0.8], 4);
    mesh.lump(MOSS.darker(), [0.8, 0.25, 0.3], [0.55, 0.45, 0.5], 5);
}

fn blade(mesh: &mut Mesh, paint: Paint, width: f32, height: f32) {
    mesh.sheet(paint, &[[-width, 0.0, 0.0], [width, 0.0, 0.0], [0.0, height, 0.18 * height]]);
}

/// A bed about 4 m across, which stands in the water.
pub fn reeds(mesh: &mut Mesh) {
    mesh.grain = 0.2;
    for index in 0..70 {
        mesh.at([0.0; 3], 137.5 * index as f32, |mesh| {
            let (out, height) = (0.25 * (index as f32).sqrt(), 2.1 - 0.012 * index as f32 + 0.4 * wobble(index, 1));
            mesh.at([0.0, 0.0, out], 70.0 * wobble(index, 2), |mesh| {
                blade(mesh, if index % 4 == 0 { GRASS } else { REED }, 0.09, height);
                if index % 9 == 0 {
                    mesh.beam(TAR, [0.0, 0.82 * height, 0.148 * height], [0.0, 0.95 * height, 0.171 * height], 0.07);
                }
            });
        });
    }
}

/// Tufts of grass with thrift among them, about 4 m across.
pub fn tufts(mesh: &mut Mesh) {
    mesh.grain = 0.15;
    for index in 0..9 {
        mesh.at([2.0 * wobble(index, 3), 0.0, 1.6 * wobble(index, 4)], 40.0 * index as f32, |mesh| {
            for leaf in 0..4 {
                let paint = if leaf == 0 { REED } else { MOSS };
                mesh.at([0.0; 3], 90.0 * leaf as f32, |mesh| {
                    mesh.at([0.0, 0.0, 0.06], 0.0, |mesh| blade(mesh, paint, 0.06, 0.32 + 0.1 * wobble(index, leaf)));
                });
            }
            if index % 2 == 0 {
                let paint = if index % 4 == 0 { ROSE } else { CHALK };
                mesh.at([0.0, 0.3, 0.0], 0.0, |mesh| mesh.lathe(paint, 5, &[(0.0, 0.0), (0.08, 0.06), (0.0, 0.11)]));
            }
        });
    }
}
