//! Meshes in their places at one instant. Drawing, picking and walking all start from this, so they agree.

use std::ops::Range;

use glam::{Affine3A, Vec3};
use throughline_schemas::content::{Colour, Light};

use crate::{Gltf, Hit, Surface};

/// A ray that has passed through the backs of this many triangles of one mesh is given up.
const MOST_BACKS: usize = 16;

#[derive(Clone, Debug)]
pub struct Part {
    pub mesh: usize,
    pub place: Affine3A,
    /// Within [`Assembly::joints`]. Empty unless it is skinned.
    pub joints: Range<usize>,
    /// Within [`Assembly::weights`]. Empty unless a morph target is in use.
    pub weights: Range<usize>,
}

impl Part {
    pub fn is_bent(&self) -> bool {
        !self.joints.is_empty() || !self.weights.is_empty()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub light: Light,
    pub colour: Colour,
    pub place: Affine3A,
}

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub parts: Vec<Part>,
    pub joints: Vec<Affine3A>,
    pub weights: Vec<f32>,
    pub lamps: Vec<Lamp>,
}

impl Assembly {
    /// One mesh, as it is stored.
    pub fn of_mesh(mesh: usize) -> Self {
        Self { parts: vec![Part { mesh, place: Affine3A::IDENTITY, joints: 0..0, weights: 0..0 }], ..Self::default() }
    }

    /// A part's joints and its morph weights.
    pub fn bending(&self, part: &Part) -> (&[Affine3A], &[f32]) {
        (&self.joints[part.joints.clone()], &self.weights[part.weights.clone()])
    }
}

impl Gltf {
    /// The least and the greatest corner of a box that holds it. Around what is turned or bent, it has room to spare.
    pub fn bounds(&self, assembly: &Assembly) -> Option<[Vec3; 2]> {
        let mut bounds = None;
        for part in &assembly.parts {
            let (joints, weights) = assembly.bending(part);
            self.meshes[part.mesh].widen(&mut bounds, &part.place, joints, weights);
        }
        bounds
    }

    pub fn surface_of(&self, assembly: &Assembly) -> Surface {
        self.join(assembly, &assembly.parts)
    }

    fn join(&self, assembly: &Assembly, parts: &[Part]) -> Surface {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for part in parts {
            let ((joints, weights), mesh) = (assembly.bending(part), &self.meshes[part.mesh]);
            let first = points.len() as u32;
            points.extend(mesh.bent(joints, weights).into_iter().map(|point| part.place.transform_point3(point)));
            // A mirror turns a triangle's back to the front, unless two of its corners change places.
            let order = if part.place.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            triangles.extend(mesh.indices.as_chunks::<3>().0.iter().map(|corners| order.map(|it| first + corners[it])));
        }
        Surface::new(points, triangles)
    }

    /// Where a ray first meets what is seen of an assembly that stands at `place`.
    pub fn cast(&self, assembly: &Assembly, place: &Affine3A, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        for part in &assembly.parts {
            let furthest = nearest.map_or(f32::MAX, |hit| hit.distance);
            let hit = if part.is_bent() {
                self.join(assembly, std::slice::from_ref(part)).cast_once(place, origin, direction, furthest)
            } else {
                self.cast_at_mesh(part.mesh, &(*place * part.place), origin, direction, furthest)
            };
            nearest = hit.or(nearest);
        }
        nearest
    }

    /// It passes through the backs of one-sided triangles, as the eye does.
    fn cast_at_mesh(&self, mesh: usize, place: &Affine3A, origin: Vec3, direction: Vec3, furthest: f32) -> Option<Hit> {
        let shows_backs = self.meshes[mesh].primitives.iter().any(|it| self.material(it).is_double_sided);
        let mut passed = 0.0;
        for _ in 0..MOST_BACKS {
            let hit =
                self.stored_surface(mesh).cast(place, origin + direction * passed, direction, furthest - passed)?;
            if shows_backs || !hit.is_back {
                return Some(Hit { distance: passed + hit.distance, ..hit });
            }
            passed += hit.distance + 1e-3;
        }
        None
    }
}
