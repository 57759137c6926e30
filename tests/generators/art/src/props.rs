//! The meshes of what stands or hangs in a building.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, vec3};

use crate::material::Material::{Banner, Flame, Gold, Grate, Iron, Planks, Sign, Timber};
use crate::mesh::Mesh;

pub fn wooden_crate() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block(Planks, [-0.47, 0.03, -0.47], [0.47, 0.99, 0.47], 0.0);
    for side in 0..4 {
        let turn = Affine3A::from_rotation_y(side as f32 * FRAC_PI_2);
        mesh.placement = turn;
        mesh.block(Timber, [0.38, 0.0, 0.38], [0.5, 1.0, 0.5], 0.015);
        for y in [0.0, 0.88] {
            mesh.block(Timber, [-0.38, y, 0.38], [0.38, y + 0.12, 0.5], 0.015);
        }
        mesh.placement = turn * Affine3A::from_rotation_translation(Quat::from_rotation_z(0.785), vec3(0.0, 0.5, 0.0));
        mesh.block(Timber, [-0.56, -0.05, 0.44], [0.56, 0.05, 0.49], 0.01);
    }
    mesh
}

pub fn chest() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block(Planks, [-0.58, 0.02, -0.33], [0.58, 0.1, 0.33], 0.0);
    for (x, z) in [(-0.58, -0.33), (0.52, 0.27)] {
        mesh.block(Planks, [x, 0.1, -0.27], [x + 0.06, 0.5, 0.27], 0.0);
        mesh.block(Planks, [-0.58, 0.1, z], [0.58, 0.5, z + 0.06], 0.0);
    }
    mesh.block(Gold, [-0.52, 0.1, -0.27], [0.52, 0.36, 0.27], 0.08);
    mesh.block(Iron, [-0.6, 0.0, -0.35], [0.6, 0.09, 0.35], 0.015);
    for x in [-0.45, 0.35] {
        for z in [-0.35, 0.32] {
            mesh.block(Iron, [x, 0.09, z], [x + 0.1, 0.5, z + 0.03], 0.0);
        }
    }
    mesh.block(Gold, [-0.08, 0.32, 0.31], [0.08, 0.5, 0.35], 0.012);
    mesh
}

/// It reaches along +Z from its hinge.
pub fn lid() -> Mesh {
    let arch = [(0.68, 0.0), (0.66, 0.12), (0.56, 0.23), (0.35, 0.28), (0.14, 0.23), (0.04, 0.12), (0.02, 0.0)];
    let mut mesh = Mesh::default();
    mesh.extrude(Planks, Planks, 0.58, &arch);
    for x in [-0.4, 0.4] {
        mesh.placement = Affine3A::from_translation(vec3(x, 0.002, 0.0));
        mesh.extrude(Iron, Iron, 0.05, &arch.map(|(z, y)| (0.35 + (z - 0.35) * 1.06, y * 1.06)));
    }
    mesh
}

pub fn key() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lathe(Gold, 6, &[(0.0, 0.0), (0.022, 0.0), (0.022, 0.27), (0.04, 0.29), (0.022, 0.32)]);
    for y in [0.02, 0.1] {
        mesh.block(Gold, [0.0, y, -0.014], [0.1, y + 0.05, 0.014], 0.006);
    }
    mesh.placement = Affine3A::from_rotation_translation(Quat::from_rotation_x(FRAC_PI_2), vec3(0.0, 0.4, 0.0));
    mesh.lathe(Gold, 8, &[(0.055, 0.0), (0.08, -0.025), (0.108, 0.0), (0.08, 0.025), (0.055, 0.0)]);
    mesh
}

/// Its bracket reaches a wall that is 0.15 m behind it.
pub fn torch() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lathe(Timber, 6, &[(0.0, 0.0), (0.025, 0.0), (0.045, 0.5)]);
    mesh.lathe(Iron, 6, &[(0.04, 0.44), (0.11, 0.54), (0.11, 0.6), (0.0, 0.58)]);
    mesh.block(Iron, [-0.05, 0.26, -0.14], [0.05, 0.31, 0.05], 0.01);
    mesh.block(Iron, [-0.07, 0.15, -0.15], [0.07, 0.42, -0.12], 0.01);
    mesh.lathe(Flame, 5, &[(0.05, 0.58), (0.1, 0.68), (0.06, 0.8), (0.0, 0.95)]);
    mesh
}

pub fn banner() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.card(Banner, [-0.5, 0.0], [0.5, 1.95], 0.0);
    mesh.block(Timber, [-0.62, 1.93, -0.035], [0.62, 2.0, 0.035], 0.02);
    mesh
}

pub fn grate() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.card(Grate, [-0.75, 0.05], [0.75, 2.55], 0.0);
    for (x, y) in [(-0.8, 0.0), (0.72, 2.52)] {
        mesh.block(Iron, [x, 0.0, -0.04], [x + 0.08, 2.6, 0.04], 0.01);
        mesh.block(Iron, [-0.72, y, -0.04], [0.72, y + 0.08, 0.04], 0.01);
    }
    mesh
}

pub fn sign() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block(Timber, [-0.05, 0.0, -0.05], [0.05, 1.0, 0.05], 0.015);
    mesh.block(Timber, [-0.45, 0.9, -0.06], [0.45, 1.8, 0.06], 0.02);
    mesh.card(Sign, [-0.4, 0.95], [0.4, 1.75], 0.07);
    mesh
}
