//! Builds flat-shaded meshes out of simple solids.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use crate::material::{Coat, Material};
use crate::texture::random;

/// How far a texture reaches before it repeats.
const TILE: f32 = 2.0;

#[derive(Clone, Default)]
pub struct Primitive {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colours: Vec<Vec3>,
    pub indices: Vec<u16>,
}

#[derive(Default)]
pub struct Mesh {
    pub primitives: BTreeMap<Material, Primitive>,
    /// Moves whatever is added from now on.
    pub placement: Affine3A,
    /// By how much painted faces differ in brightness, as a share.
    pub grain: f32,
}

fn normal(corners: &[Vec3]) -> Vec3 {
    (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize()
}

impl Mesh {
    /// A convex polygon, anticlockwise from its front. The texture is projected along the nearest axis.
    pub fn face(&mut self, material: impl Coat, corners: &[Vec3]) {
        let axis = normal(corners).abs();
        let project = |at: &Vec3| {
            if axis.y > axis.x.max(axis.z) {
                vec2(at.x, at.z)
            } else if axis.x > axis.z + 1e-3 {
                vec2(at.z, -at.y)
            } else {
                vec2(at.x, -at.y)
            }
        };
        let uvs: Vec<_> = corners.iter().map(|at| project(at) / TILE).collect();
        self.polygon(material, corners, &uvs);
    }

    /// An upright rectangle that faces +Z and shows its whole texture.
    pub fn card(&mut self, material: Material, [left, bottom]: [f32; 2], [right, top]: [f32; 2], z: f32) {
        let corners = [vec3(left, bottom, z), vec3(right, bottom, z), vec3(right, top, z), vec3(left, top, z)];
        self.polygon(material, &corners, &[Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO]);
    }

    fn polygon(&mut self, coat: impl Coat, corners: &[Vec3], uvs: &[Vec2]) {
        let corners: Vec<_> = corners.iter().map(|at| self.placement.transform_point3(*at)).collect();
        let primitive = self.primitives.entry(coat.material()).or_default();
        let first = u16::try_from(primitive.positions.len()).expect("the meshes are small");
        for next in 2..corners.len() as u16 {
            primitive.indices.extend([first, first + next - 1, first + next]);
        }
        primitive.normals.extend(vec![normal(&corners); corners.len()]);
        if let Some(colour) = coat.colour() {
            let tone = 1.0 + self.grain * (2.0 * random(first.into(), 7) - 1.0);
            primitive.colours.extend(vec![colour * tone; corners.len()]);
        }
        primitive.positions.extend(corners);
        primitive.uvs.extend(uvs);
    }

    /// A box between two corners, with `bevel` cut from each edge.
    pub fn block(&mut self, material: impl Coat, min: [f32; 3], max: [f32; 3], bevel: f32) {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        // Where the corner on those sides meets the face across `axis`.
        let corner = |sides: [bool; 3], axis: usize| {
            let mut at = Vec3::select(sides.into(), max - bevel, min + bevel);
            at[axis] = if sides[axis] { max[axis] } else { min[axis] };
            at
        };
        let around = [(false, false), (true, false), (true, true), (false, true)];
        let mut faces: Vec<Vec<Vec3>> = Vec::new();
        for axis in 0..3 {
            let sides = |own, next, last| {
                let mut sides = [own, next, last];
                sides.rotate_right(axis);
                sides
            };
            for own in [false, true] {
                faces.push(around.map(|(next, last)| corner(sides(own, next, last), axis)).into());
            }
            if bevel > 0.0 {
                for (next, last) in around {
                    let ends = [(false, 1), (true, 1), (true, 2), (false, 2)];
                    faces.push(ends.map(|(own, turn)| corner(sides(own, next, last), (axis + turn) % 3)).into());
                }
            }
        }
        if bevel > 0.0 {
            for bits in 0..8 {
                faces.push([0, 1, 2].map(|axis| corner([1, 2, 4].map(|bit| bits & bit != 0), axis)).into());
            }
        }
        for mut face in faces {
            if normal(&face).dot(face[0] - (min + max) / 2.0) < 0.0 {
                face.reverse();
            }
            self.face(material, &face);
        }
    }

    /// Turns an outline of `(radius, height)`, from the bottom up, about Y. A flat side faces +Z.
    pub fn lathe(&mut self, material: impl Coat, sides: u16, outline: &[(f32, f32)]) {
        let point = |(radius, y): (f32, f32), side: u16| {
            let (sin, cos) = ((f32::from(side % sides) + 0.5) * TAU / f32::from(sides)).sin_cos();
            vec3(radius * sin, y, radius * cos)
        };
        for pair in outline.windows(2) {
            for side in 0..sides {
                let mut corners = vec![
                    point(pair[0], side),
                    point(pair[0], side + 1),
                    point(pair[1], side + 1),
                    point(pair[1], side),
                ];
                corners.dedup();
                self.face(material, &corners);
            }
        }
    }

    /// A solid that stands on y = 0, whose top follows an outline of `(z, height)` from front to back.
    pub fn extrude<C: Coat>(&mut self, top: C, side: C, half_width: f32, outline: &[(f32, f32)]) {
        let [left, right] = [-half_width, half_width].map(|x| move |(z, y): (f32, f32)| vec3(x, y, z));
        for pair in outline.windows(2) {
            let (near, far) = (pair[0], pair[1]);
            let material = if near.0 == far.0 { side } else { top };
            self.face(material, &[left(near), right(near), right(far), left(far)]);
            if near.0 != far.0 {
                let mut below = vec![near, (near.0, 0.0), (far.0, 0.0), far];
                below.dedup();
                self.face(side, &Vec::from_iter(below.iter().copied().map(right)));
                self.face(side, &Vec::from_iter(below.iter().rev().copied().map(left)));
            }
        }
        let (front, back) = (outline[0], outline[outline.len() - 1]);
        self.face(side, &[left(back), right(back), right(front), left(front)]);
    }
}
