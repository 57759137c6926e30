//! Boats. Each floats at y = 0, with its bow towards +Z.

use glam::{Vec3, vec3};

use super::palette::{CHALK, INK, LAMP, NAVY, Paint, RED, TAR, TEAL, WOOD};
use crate::mesh::Mesh;

/// Its deck is at y = 0.3.
fn hull(mesh: &mut Mesh, paint: Paint, [beam, length]: [f32; 2]) {
    let side = [(0.0, 1.0), (0.62, 0.62), (1.0, 0.1), (0.95, -0.5), (0.62, -0.95)];
    let outline = Vec::from_iter(side.into_iter().chain(side[1..].iter().rev().map(|&(x, z)| (-x, z))));
    let ring = |[across, along]: [f32; 2], y: f32, sheer: f32| -> Vec<Vec3> {
        let point = |&(x, z): &(f32, f32)| vec3(x * across * beam / 2.0, y + sheer * z * z, z * along * length / 2.0);
        outline.iter().map(point).collect()
    };
    let rings = [
        (TAR, ring([0.6, 0.78], -0.2, 0.0)),
        (paint, ring([0.78, 0.86], 0.12, 0.0)),
        (CHALK, ring([0.97, 0.98], 0.52, 0.28)),
        (WOOD, ring([1.0, 1.0], 0.68, 0.3)),
        (WOOD.darker(), ring([0.88, 0.93], 0.68, 0.3)),
        (WOOD, ring([0.76, 0.85], 0.3, 0.0)),
    ];
    for pair in rings.windows(2) {
        mesh.band(pair[0].0, &pair[0].1, &pair[1].1);
    }
    mesh.cap(WOOD, &rings[5].1, Vec3::Y * 0.3);
}

pub fn dinghy(mesh: &mut Mesh) {
    hull(mesh, RED, [1.5, 3.4]);
    for z in [-0.7, 0.3] {
        mesh.slab(WOOD, [0.0, 0.52, z], [1.25, 0.06, 0.3]);
    }
    mesh.beam(TAR, [0.3, 0.62, -1.2], [-0.2, 0.85, 1.2], 0.07);
}

pub fn ferry(mesh: &mut Mesh) {
    hull(mesh, TEAL, [2.3, 5.6]);
    mesh.beam(TAR, [0.0, 0.3, -0.4], [0.0, 5.2, -0.4], 0.13);
    mesh.beam(TAR, [0.0, 2.5, -0.4], [0.5, 2.6, -2.9], 0.09);
    mesh.sheet(RED, &[[0.0, 2.6, -0.5], [0.5, 2.7, -2.8], [0.0, 5.1, -0.5]]);
    mesh.beam(TAR, [0.0, 0.9, 2.6], [0.0, 1.7, 2.9], 0.08);
    mesh.at([0.0, 1.7, 2.9], 0.0, |mesh| {
        mesh.lathe(LAMP, 4, &[(0.0, 0.0), (0.1, 0.0), (0.15, 0.25)]);
        mesh.lathe(INK, 4, &[(0.0, 0.25), (0.2, 0.25), (0.0, 0.4)]);
    });
}

pub fn herring_boat(mesh: &mut Mesh) {
    hull(mesh, NAVY, [2.8, 7.5]);
    mesh.slab(CHALK, [0.0, 0.3, -1.9], [1.4, 1.3, 1.4]);
    mesh.slab(LAMP, [0.0, 1.0, -1.9], [1.44, 0.35, 0.8]);
    mesh.beam(TAR, [0.0, 0.3, 0.9], [0.0, 7.5, 0.9], 0.16);
    mesh.sheet(RED, &[[0.0, 1.9, 0.8], [1.2, 2.1, -3.0], [0.0, 7.3, 0.8]]);
    mesh.sheet(CHALK, &[[0.0, 1.2, 3.7], [-0.7, 1.6, 1.0], [0.0, 6.6, 1.0]]);
}
