//! A glTF file that has been read for drawing and for walking on.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::Affine3A;
use image::RgbaImage;

use crate::clips::Clip;
use crate::images::Images;
use crate::nodes::{Node, Skin, parents_first};
use crate::{File, Material, Mesh, Motion, Primitive, Surface};

type Read<'a> = dyn Fn(&str) -> Result<Arc<[u8]>, String> + 'a;

#[derive(Default)]
pub struct Gltf {
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    /// For primitives that name none.
    plain: Material,
    mesh_names: Vec<String>,
    pub(crate) nodes: Vec<Node>,
    /// The nodes' indices, each after its parent's.
    pub(crate) order: Vec<usize>,
    /// Each node's place in the file's axes, as it was modelled.
    pub(crate) rest: Vec<Affine3A>,
    /// For each mesh, the node that shows how it is worn, if that is not just as it is stored.
    pub(crate) wearers: Vec<Option<usize>>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) clips: Vec<Clip>,
    images: Images,
    warnings: Vec<String>,
    /// For each mesh: as it is stored, and as it is worn.
    mesh_surfaces: Vec<[OnceLock<Arc<Surface>>; 2]>,
    /// By the parts that are left out.
    surfaces: Mutex<HashMap<Vec<String>, Arc<Surface>>>,
}

impl fmt::Debug for Gltf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gltf").field("meshes", &self.mesh_names).finish_non_exhaustive()
    }
}

impl Gltf {
    /// The file at `path`, which like its buffers and its images is read through `read`. No image is decoded.
    pub fn read(path: &str, read: &Read) -> Result<Self, String> {
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let mut beside = |name: &str| read(&format!("{folder}{name}"));
        let file = File::open(&read(path)?, &mut beside)?;

        let mut gltf = Self::of_meshes(file.meshes()?);
        gltf.materials = file.materials()?;
        gltf.skins = file.skins()?;
        gltf.nodes = file.nodes(&gltf.meshes)?;
        gltf.order = parents_first(&file, &gltf.nodes);
        gltf.rest = gltf.posture(Motion::default()).0;
        gltf.warnings = file.left_out();
        gltf.clips = file.clips(&gltf.nodes, &mut gltf.warnings);
        gltf.images = Images::read(&file, &mut gltf.materials, &mut beside);

        let mut worn_by = vec![Vec::new(); gltf.meshes.len()];
        for (index, node) in gltf.nodes.iter().enumerate() {
            if let Some(mesh) = node.mesh {
                worn_by[mesh].push(index);
            }
        }
        for (mesh, nodes) in worn_by.iter().enumerate() {
            let Some(first) = nodes.first() else { continue };
            gltf.mesh_names[mesh].clone_from(&gltf.nodes[*first].name);
            let is_shaped = |node: &usize| gltf.is_shaped(*node);
            gltf.wearers[mesh] = nodes.iter().all(is_shaped).then_some(*first);
        }
        for (name, mesh) in gltf.mesh_names.iter_mut().zip(&file.root.meshes) {
            if let Some(given) = mesh.name.as_ref().filter(|it| !it.is_empty()) {
                name.clone_from(given);
            }
        }
        Ok(gltf)
    }

    /// Meshes that the editor has made, with no nodes.
    pub fn of_meshes(meshes: Vec<Mesh>) -> Self {
        Self {
            mesh_names: (0..meshes.len()).map(|index| format!("mesh_{index}")).collect(),
            wearers: vec![None; meshes.len()],
            mesh_surfaces: vec![Default::default(); meshes.len()],
            meshes,
            ..Self::default()
        }
    }

    /// What of it cannot be shown, each as a phrase.
    pub fn warnings(&self) -> Vec<String> {
        [&self.warnings[..], &self.images.warnings].concat()
    }

    /// In the file's order. No two are the same.
    pub fn clip_names(&self) -> Vec<&str> {
        self.clips.iter().map(|clip| &*clip.name).collect()
    }

    pub fn clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name == name)
    }

    /// In seconds.
    pub fn clip_duration(&self, clip: usize) -> f32 {
        self.clips.get(clip).map_or(0.0, |clip| clip.duration)
    }

    /// The names of the shown nodes that have meshes, each once.
    pub fn part_names(&self) -> Vec<&str> {
        let (parts, mut seen) = (self.nodes.iter().filter(|it| it.is_shown && it.mesh.is_some()), HashSet::new());
        parts.map(|node| &*node.name).filter(|name| seen.insert(*name)).collect()
    }

    /// Its own name, or else that of a node that wears it.
    /// Those that something can be attached to: a skin's joints first.
    pub fn node_names(&self) -> Vec<&str> {
        let is_a_joint = |index: usize| self.skins.iter().flatten().any(|(joint, _)| *joint == index);
        let mut named = Vec::from_iter(self.nodes.iter().enumerate().filter(|(_, node)| !node.name.is_empty()));
        named.sort_by_cached_key(|(index, _)| !is_a_joint(*index));
        named.into_iter().map(|(_, node)| &*node.name).collect()
    }

    pub fn mesh_name(&self, mesh: u32) -> Option<&str> {
        self.mesh_names.get(mesh as usize).map(String::as_str)
    }

    pub fn mesh_of(&self, node: usize) -> Option<usize> {
        self.nodes.get(node)?.mesh
    }

    pub fn has_skins(&self) -> bool {
        !self.skins.is_empty()
    }

    pub fn is_skinned(&self, node: usize) -> bool {
        self.nodes.get(node).is_some_and(|node| node.skin.is_some())
    }

    /// Whether a node shows its mesh otherwise than as it is stored: skinned, morphed or in copies.
    pub fn is_shaped(&self, node: usize) -> bool {
        let is_plain = |it: &Node| it.skin.is_none() && it.weights.is_empty() && it.copies == [Affine3A::IDENTITY];
        self.nodes.get(node).is_some_and(|node| node.mesh.is_some() && !is_plain(node))
    }

    pub fn material(&self, primitive: &Primitive) -> &Material {
        primitive.material.map_or(&self.plain, |index| &self.materials[index])
    }

    pub fn image_count(&self) -> usize {
        self.images.len()
    }

    /// Decodes it, which is slow, and scales it down to within the limits. Its mipmaps follow it.
    pub fn image(&self, index: usize) -> Result<Vec<RgbaImage>, String> {
        self.images.decode(index)
    }

    pub(crate) fn stored_surface(&self, mesh: usize) -> &Arc<Surface> {
        self.mesh_surfaces[mesh][0].get_or_init(|| Arc::new(Surface::of([(&self.meshes[mesh], Affine3A::IDENTITY)])))
    }

    /// Does now what the first [`Self::cast`] would otherwise wait for.
    pub fn prepare_for_rays(&self) {
        for mesh in (0..self.meshes.len()).filter(|mesh| self.meshes[*mesh].joint_count() == 0) {
            self.stored_surface(mesh).prepare();
        }
    }

    /// One mesh as it was modelled, in the axes of an object that wears it.
    pub fn mesh_surface(&self, mesh: u32) -> Option<Arc<Surface>> {
        let mesh = mesh as usize;
        Some(Arc::clone(match self.wearers.get(mesh)? {
            Some(_) => self.mesh_surfaces[mesh][1].get_or_init(|| Arc::new(self.surface_of(&self.assemble_mesh(mesh)))),
            None => self.stored_surface(mesh),
        }))
    }

    /// The whole file, as it was modelled.
    pub fn surface(&self) -> Arc<Surface> {
        self.surface_without(&[])
    }

    /// The same, less some of its parts.
    pub fn surface_without(&self, hidden_parts: &[String]) -> Arc<Surface> {
        let mut surfaces = self.surfaces.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(surface) = surfaces.get(hidden_parts) {
            return surface.clone();
        }
        let surface = Arc::new(self.surface_of(&self.assemble(&self.shown_without(hidden_parts), Motion::default())));
        surfaces.insert(hidden_parts.to_vec(), surface.clone());
        surface
    }
}
