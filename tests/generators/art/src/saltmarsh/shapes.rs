//! The rougher solids that the marsh is modelled from.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::palette::Paint;
use crate::mesh::Mesh;
use crate::texture::random;

/// From -1 to 1, and always the same for the same numbers.
pub fn wobble(index: usize, seed: usize) -> f32 {
    2.0 * random(index as i32, seed as i32) - 1.0
}

/// A mesh whose faces differ a little in tone, as if painted by hand.
pub fn model(build: impl FnOnce(&mut Mesh)) -> Mesh {
    let mut mesh = Mesh { grain: 0.07, ..Mesh::default() };
    build(&mut mesh);
    mesh
}

impl Mesh {
    pub fn within(&mut self, place: Affine3A, build: impl FnOnce(&mut Self)) {
        let outer = self.placement;
        self.placement = outer * place;
        build(self);
        self.placement = outer;
    }

    /// Builds somewhere else, turned by some degrees about Y.
    pub fn at(&mut self, place: [f32; 3], turn: f32, build: impl FnOnce(&mut Self)) {
        self.within(Affine3A::from_rotation_translation(Quat::from_rotation_y(turn.to_radians()), place.into()), build);
    }

    /// Builds with Y pointing along `axis`.
    pub fn along(&mut self, place: [f32; 3], axis: Vec3, build: impl FnOnce(&mut Self)) {
        let turn = Quat::from_rotation_arc(Vec3::Y, axis.normalize());
        self.within(Affine3A::from_rotation_translation(turn, place.into()), build);
    }

    /// A box, by the middle of its foot and its size.
    pub fn slab(&mut self, paint: Paint, [x, y, z]: [f32; 3], [width, height, depth]: [f32; 3]) {
        self.block(paint, [x - width / 2.0, y, z - depth / 2.0], [x + width / 2.0, y + height, z + depth / 2.0], 0.0);
    }

    /// A square timber between two points.
    pub fn beam(&mut self, paint: Paint, from: [f32; 3], to: [f32; 3], thickness: f32) {
        let run = Vec3::from(to) - Vec3::from(from);
        self.along(from, run, |mesh| mesh.slab(paint, [0.0; 3], [thickness, run.length(), thickness]));
    }

    /// A closed cylinder that stands on a point.
    pub fn drum(&mut self, paint: Paint, foot: [f32; 3], sides: u16, radius: f32, height: f32) {
        let outline = [(0.0, 0.0), (radius, 0.0), (radius, height), (0.0, height)];
        self.at(foot, 0.0, |mesh| mesh.lathe(paint, sides, &outline));
    }

    /// A faceted ball, with a radius along each axis.
    pub fn ball(&mut self, paint: Paint, centre: [f32; 3], radii: [f32; 3]) {
        let outline = [(0.0, -1.0), (0.72, -0.75), (1.0, -0.25), (1.0, 0.25), (0.72, 0.75), (0.0, 1.0)];
        let place = Affine3A::from_translation(centre.into()) * Affine3A::from_scale(radii.into());
        self.within(place, |mesh| mesh.lathe(paint, 8, &outline));
    }

    /// An uneven ball, such as a boulder or a bush.
    pub fn lump(&mut self, paint: Paint, centre: [f32; 3], radii: [f32; 3], seed: usize) {
        let ring = |row: usize, radius: f32, y: f32| {
            Vec::from_iter((0..6).map(|side| {
                let (sin, cos) = ((side as f32 + 0.5 * row as f32 + seed as f32 * 0.37) * TAU / 6.0).sin_cos();
                let reach = 1.0 + 0.2 * wobble(side + 6 * row, seed);
                Vec3::from(centre) + vec3(radius * sin, y, radius * cos) * reach * Vec3::from(radii)
            }))
        };
        let rings = [ring(0, 0.7, -0.65), ring(1, 1.0, 0.0), ring(2, 0.68, 0.66)];
        self.band(paint, &rings[0], &rings[1]);
        self.band(paint, &rings[1], &rings[2]);
        self.cap(paint, &rings[2], Vec3::from(centre) + Vec3::Y * radii[1]);
        self.cap(paint, &Vec::from_iter(rings[0].iter().rev().copied()), Vec3::from(centre) - Vec3::Y * radii[1]);
    }

    /// Joins two rings with triangles. They go anticlockwise from above, and the second is higher or further in.
    pub fn band(&mut self, paint: Paint, first: &[Vec3], second: &[Vec3]) {
        for at in 0..first.len() {
            let next = (at + 1) % first.len();
            self.face(paint, &[first[at], first[next], second[at]]);
            self.face(paint, &[first[next], second[next], second[at]]);
        }
    }

    pub fn cap(&mut self, paint: Paint, ring: &[Vec3], tip: Vec3) {
        for at in 0..ring.len() {
            self.face(paint, &[ring[at], ring[(at + 1) % ring.len()], tip]);
        }
    }

    /// A polygon that is seen from both sides, such as a sail or a leaf.
    pub fn sheet(&mut self, paint: Paint, corners: &[[f32; 3]]) {
        self.face(paint, &Vec::from_iter(corners.iter().copied().map(Vec3::from)));
        self.face(paint, &Vec::from_iter(corners.iter().rev().copied().map(Vec3::from)));
    }
}
