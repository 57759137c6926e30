//! The meshes that a building is made of, on a grid of 4 m.

use crate::material::Material::{Flagstones, Glass, Gold, Iron, Masonry, Planks, Sandstone, Shingles, Slate, Timber};
use crate::mesh::Mesh;

const BEVEL: f32 = 0.03;

pub fn floor() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block(Flagstones, [-2.0, -0.25, -2.0], [2.0, 0.0, 2.0], 0.0);
    mesh
}

/// A part of a wall, with those of its plinth and its coping that lie within it. No bevel may open a slit through it.
fn walling(mesh: &mut Mesh, [left, bottom]: [f32; 2], [right, top]: [f32; 2]) {
    for (material, from, to) in [(Slate, 0.0, 0.5), (Masonry, 0.5, 3.7), (Sandstone, 3.7, 4.0)] {
        let (from, to) = (bottom.max(from), top.min(to));
        if from < to {
            mesh.block(material, [left, from, -0.25], [right, to, 0.25], 0.0);
        }
    }
}

/// A wall round an opening, which is edged with dressed stone.
fn pierced_wall(half_width: f32, bottom: f32, top: f32) -> Mesh {
    let (mut mesh, edge) = (Mesh::default(), 0.3);
    let outer = half_width + edge;
    walling(&mut mesh, [-2.0, 0.0], [-outer, 4.0]);
    walling(&mut mesh, [outer, 0.0], [2.0, 4.0]);
    walling(&mut mesh, [-outer, top + edge], [outer, 4.0]);
    walling(&mut mesh, [-outer, 0.0], [outer, bottom - edge]);
    mesh.block(Sandstone, [-outer, top, -0.25], [outer, top + edge, 0.25], BEVEL);
    if bottom > 0.0 {
        mesh.block(Sandstone, [-outer, bottom - edge, -0.25], [outer, bottom, 0.25], BEVEL);
    }
    for course in 0..4 {
        let [from, to] = [course, course + 1].map(|course| bottom + (top - bottom) * course as f32 / 4.0);
        mesh.block(Sandstone, [-outer, from, -0.25], [-half_width, to, 0.25], BEVEL);
        mesh.block(Sandstone, [half_width, from, -0.25], [outer, to, 0.25], BEVEL);
    }
    mesh
}

pub fn wall() -> Mesh {
    let mut mesh = Mesh::default();
    walling(&mut mesh, [-2.0, 0.0], [2.0, 4.0]);
    mesh
}

pub fn doorway() -> Mesh {
    pierced_wall(0.8, 0.0, 2.6)
}

/// It reaches along +X from its hinge.
pub fn leaf() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block(Planks, [0.0, 0.0, -0.05], [1.6, 2.6, 0.05], 0.0);
    for y in [0.45, 2.0] {
        mesh.block(Iron, [0.01, y, -0.07], [1.35, y + 0.14, 0.07], 0.015);
    }
    mesh.block(Iron, [1.28, 1.0, -0.065], [1.48, 1.35, 0.065], 0.01);
    mesh.block(Gold, [1.33, 1.18, -0.11], [1.43, 1.28, 0.11], 0.025);
    mesh
}

pub fn window() -> Mesh {
    let mut mesh = pierced_wall(0.8, 1.2, 3.0);
    mesh.card(Glass, [-0.8, 1.2], [0.8, 3.0], 0.0);
    for x in [-0.3, 0.3] {
        mesh.block(Timber, [x - 0.03, 1.2, -0.04], [x + 0.03, 3.0, 0.04], 0.0);
    }
    mesh.block(Timber, [-0.8, 2.45, -0.03], [0.8, 2.51, 0.03], 0.0);
    mesh
}

pub fn stairs() -> Mesh {
    let mut outline = vec![(2.0, 0.0)];
    for step in 1..=16 {
        let y = step as f32 * 0.25;
        let z = 2.25 - y;
        outline.extend([(z, y - BEVEL), (z - BEVEL, y), (z - 0.25, y)]);
    }
    outline.push((-2.0, 0.0));
    let mut mesh = Mesh::default();
    mesh.extrude(Sandstone, Masonry, 2.0, &outline);
    mesh
}

pub fn ramp() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.extrude(Flagstones, Masonry, 2.0, &[(2.0, 0.0), (-2.0, 2.0), (-2.0, 0.0)]);
    mesh
}

pub fn pillar() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block(Slate, [-0.4, 0.0, -0.4], [0.4, 0.55, 0.4], 0.05);
    mesh.lathe(Sandstone, 8, &[(0.42, 0.55), (0.42, 0.65), (0.37, 0.75), (0.37, 3.4), (0.42, 3.5), (0.42, 3.6)]);
    mesh.block(Sandstone, [-0.4, 3.6, -0.4], [0.4, 4.0, 0.4], 0.05);
    mesh
}

pub fn lift() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block(Planks, [-1.8, -0.2, -1.8], [1.8, 0.0, 1.8], 0.0);
    for near in [-2.0, 1.8] {
        mesh.block(Iron, [-2.0, -0.25, near], [2.0, 0.0, near + 0.2], 0.0);
        mesh.block(Iron, [near, -0.25, -1.8], [near + 0.2, 0.0, 1.8], 0.0);
    }
    mesh
}

pub fn roof() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.extrude(Shingles, Planks, 2.0, &[(2.0, 0.0), (2.0, 0.15), (0.0, 1.9), (-2.0, 0.15), (-2.0, 0.0)]);
    mesh.block(Timber, [-2.0, 1.86, -0.12], [2.0, 2.0, 0.12], BEVEL);
    mesh
}
