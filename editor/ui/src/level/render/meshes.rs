//! The triangles of a level's glTF scene.

use glam::Vec3;
use throughline_model::{Gltf, Mesh};

#[derive(Default)]
pub struct Models {
    pub(super) meshes: Vec<Mesh>,
    bounds: Vec<(Vec3, Vec3)>,
}

impl Models {
    pub fn of(gltf: &Gltf) -> Self {
        let surfaces = (0..).map_while(|mesh| gltf.mesh_surface(mesh));
        // A flat mesh needs some thickness to be picked.
        let bounds =
            surfaces.map(|it| it.bounds()).map(|[low, high]| ((low + high) / 2.0, (high - low).max(Vec3::splat(1e-3))));
        Self { bounds: bounds.collect(), meshes: gltf.meshes.clone() }
    }

    /// The centre and the size of the box around a mesh.
    pub fn bounds(&self, mesh: u32) -> Option<(Vec3, Vec3)> {
        self.bounds.get(mesh as usize).copied()
    }
}
