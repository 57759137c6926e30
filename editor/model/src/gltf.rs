//! A glTF file that has been read for drawing and for walking on.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Mat4, Quat, Vec3};

use crate::schema::Node;
use crate::{File, Mesh, Surface};

#[derive(Debug, Default)]
pub struct Gltf {
    pub meshes: Vec<Mesh>,
    /// Each mesh that a node wears, with its place in the file's scene.
    placed: Vec<(usize, Affine3A)>,
    mesh_surfaces: Vec<OnceLock<Arc<Surface>>>,
    surface: OnceLock<Arc<Surface>>,
}

fn local(node: &Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

impl Gltf {
    /// The file at `path`, which like its buffers is read through `read`.
    pub fn read(path: &str, read: &dyn Fn(&str) -> Result<Arc<[u8]>, String>) -> Result<Self, String> {
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let file = File::open(&read(path)?, &mut |beside| read(&format!("{folder}{beside}")))?;
        let (meshes, parents, nodes) = (file.meshes()?, file.parents()?, &file.root.nodes);
        let mut placed = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            if let Some(mesh) = node.mesh.map(|it| it as usize).filter(|it| *it < meshes.len()) {
                let lineage = std::iter::successors(Some(index), |node| parents[*node]);
                placed.push((mesh, lineage.fold(Affine3A::IDENTITY, |inner, it| local(&nodes[it]) * inner)));
            }
        }
        Ok(Self { mesh_surfaces: vec![OnceLock::new(); meshes.len()], meshes, placed, surface: OnceLock::new() })
    }

    /// One mesh, in its own axes.
    pub fn mesh_surface(&self, mesh: u32) -> Option<Arc<Surface>> {
        let make = || Arc::new(Surface::of([(&self.meshes[mesh as usize], Affine3A::IDENTITY)]));
        Some(self.mesh_surfaces.get(mesh as usize)?.get_or_init(make).clone())
    }

    /// The whole file, as it was modelled.
    pub fn surface(&self) -> Arc<Surface> {
        let make = || Arc::new(Surface::of(self.placed.iter().map(|(mesh, place)| (&self.meshes[*mesh], *place))));
        self.surface.get_or_init(make).clone()
    }
}
