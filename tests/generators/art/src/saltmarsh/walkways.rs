//! What is walked on, and what keeps walkers in. Each runs from its origin towards -Z.

use glam::{Vec2, vec3};

use super::land::TIDE;
use super::palette::{Paint, ROCK, SAND, STONE, TAR, WOOD};
use super::shapes::wobble;
use crate::mesh::Mesh;

/// Builds a stretch from each point to the next, given its length.
pub fn through(mesh: &mut Mesh, y: f32, points: &[[f32; 2]], stretch: impl Fn(&mut Mesh, f32)) {
    for (index, pair) in points.windows(2).enumerate() {
        let run = Vec2::from(pair[0]) - Vec2::from(pair[1]);
        // Stretches overlap at the corners, and would flicker at one height.
        let start = [pair[0][0], y + 0.012 * (index % 2) as f32, pair[0][1]];
        mesh.at(start, run.x.atan2(run.y).to_degrees(), |mesh| stretch(mesh, run.length()));
    }
}

/// Planks on piles, with their tops just above y = 0.
pub fn boardwalk(mesh: &mut Mesh, width: f32, length: f32) {
    let (planks, piles) = (((length + 1.0) / 0.5) as usize, (length / 3.0).ceil() as usize);
    mesh.slab(TAR, [0.0, -0.22, -length / 2.0], [width - 0.3, 0.2, length + 0.9]);
    for plank in 0..planks {
        let (z, shift) = (0.25 - 0.5 * plank as f32, 0.06 * wobble(plank, 1));
        let paint = if wobble(plank, 2) > 0.55 { WOOD.darker() } else { WOOD };
        mesh.slab(paint, [shift, -0.05, z], [width, 0.09, 0.47]);
    }
    for pile in 0..piles {
        for side in [-1.0, 1.0] {
            let foot = [side * (width / 2.0 + 0.08), TIDE - 0.2, -length * (pile as f32 + 0.5) / piles as f32];
            mesh.drum(TAR, foot, 6, 0.14, 1.75 + 0.12 * wobble(pile, 3));
        }
    }
}

/// Steps of 0.25 m between low walls. They are 1.6 times as long as they are high, and end in a landing of 2 m.
pub fn stairs(mesh: &mut Mesh, width: f32, height: f32) {
    let (steps, length) = ((height / 0.25).round() as usize, 1.6 * height);
    for step in 0..steps {
        let (front, top) = (-0.4 * step as f32, 0.25 * (step + 1) as f32);
        mesh.block(STONE, [-width / 2.0, top - 0.25, -length - 2.0], [width / 2.0, top + 0.02, front], 0.03);
    }
    let back = -length - 1.2;
    let wall = [(0.3, 0.0), (0.3, 0.75), (-length, height + 0.7), (back, height + 0.7), (back, 0.0)];
    for side in [-1.0, 1.0] {
        mesh.at([side * (width / 2.0 + 0.2), 0.0, 0.0], 0.0, |mesh| mesh.extrude(STONE, ROCK, 0.22, &wall));
    }
}

/// Flat stones, which fill an oval.
pub fn paving(mesh: &mut Mesh, [across, deep]: [f32; 2]) {
    mesh.grain = 0.14;
    for row in 0..(2.0 * deep / 0.8) as usize + 1 {
        for column in 0..(2.0 * across / 0.9) as usize + 1 {
            let at = Vec2::new(0.9 * (column as f32 + 0.5 * (row % 2) as f32) - across, 0.8 * row as f32 - deep);
            if (at / Vec2::new(across, deep)).length() < 0.93 + 0.12 * wobble(column, row) {
                stone(mesh, STONE, at, 0.5, column + 40 * row);
            }
        }
    }
}

pub fn path(mesh: &mut Mesh, length: f32) {
    mesh.grain = 0.14;
    for index in 0..(length / 0.5) as usize {
        let side = if index % 2 == 0 { 0.42 } else { -0.42 };
        let paint = if index % 3 == 0 { SAND } else { STONE };
        stone(mesh, paint, Vec2::new(side + 0.12 * wobble(index, 1), -0.5 * index as f32 - 0.3), 0.44, index);
    }
}

fn stone(mesh: &mut Mesh, paint: Paint, at: Vec2, radius: f32, seed: usize) {
    let corners = Vec::from_iter((0..6).map(|corner| {
        let angle = (60.0 * corner as f32 + 9.0 * wobble(corner, seed)).to_radians();
        let out = at + Vec2::from(angle.sin_cos()) * radius * (0.9 + 0.05 * wobble(seed, corner));
        vec3(out.x, 0.02, out.y)
    }));
    mesh.face(paint, &corners);
}

pub fn fence(mesh: &mut Mesh, length: f32) {
    let bays = (length / 1.8).ceil() as usize;
    for post in 0..=bays {
        mesh.slab(TAR, [0.0, 0.0, -length * post as f32 / bays as f32], [0.16, 1.2 + 0.06 * wobble(post, 1), 0.16]);
    }
    for y in [0.42, 0.92] {
        mesh.slab(WOOD, [0.0, y, -length / 2.0], [0.07, 0.15, length]);
    }
}
