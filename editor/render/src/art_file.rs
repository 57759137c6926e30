//! A glTF file made ready to draw, and the meshes that the editor makes itself.

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::Vec3;
use image::RgbaImage;
use throughline_model::{Gltf, Material, Mesh, Primitive, Vertex, shapes, to_linear};

/// An image and its smaller copies, or none if it could not be decoded.
pub type Mipmaps = Option<Vec<RgbaImage>>;

pub struct ArtFile {
    pub gltf: Arc<Gltf>,
    /// The textures that turned out to be damaged, each as a phrase.
    pub faults: Vec<String>,
    /// Each primitive's mesh and its index there, numbered through the whole file.
    primitives: Vec<(usize, usize)>,
    /// Each mesh's share of those.
    shares: Vec<Range<usize>>,
    /// Kept only until a renderer has them.
    images: Mutex<Option<Vec<Mipmaps>>>,
}

impl ArtFile {
    /// It decodes every texture, so keep it off the window's thread.
    pub fn new(gltf: Arc<Gltf>) -> Self {
        let (mut primitives, mut shares, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for (index, mesh) in gltf.meshes.iter().enumerate() {
            shares.push(primitives.len()..primitives.len() + mesh.primitives.len());
            primitives.extend((0..mesh.primitives.len()).map(|within| (index, within)));
        }
        let images = (0..gltf.image_count()).map(|it| gltf.image(it).map_err(|fault| faults.push(fault)).ok());
        let images = Mutex::new(Some(images.collect()));
        Self { gltf, faults, primitives, shares, images }
    }

    fn of_meshes(meshes: Vec<Mesh>) -> Arc<Self> {
        Arc::new(Self::new(Arc::new(Gltf::of_meshes(meshes))))
    }

    /// Its meshes are in the order of [`crate::Form`].
    pub(crate) fn built_in() -> &'static Arc<Self> {
        static FILE: LazyLock<Arc<ArtFile>> = LazyLock::new(|| ArtFile::of_meshes(shapes::built_in().into()));
        &FILE
    }

    pub(crate) fn primitives_of(&self, mesh: usize) -> Range<usize> {
        self.shares[mesh].clone()
    }

    /// Its mesh's index, itself, and its material.
    pub(crate) fn primitive(&self, index: usize) -> (usize, &Primitive, &Material) {
        let (mesh, within) = self.primitives[index];
        let primitive = &self.gltf.meshes[mesh].primitives[within];
        (mesh, primitive, self.gltf.material(primitive))
    }

    /// A second renderer has to wait while they are decoded again.
    pub(crate) fn take_images(&self) -> Vec<Mipmaps> {
        let ready = self.images.lock().unwrap_or_else(PoisonError::into_inner).take();
        ready.unwrap_or_else(|| (0..self.gltf.image_count()).map(|index| self.gltf.image(index).ok()).collect())
    }
}

/// Coloured, translucent quads to lay over a level. It and its clones go to the graphics card once.
#[derive(Clone)]
pub struct Overlay(pub(crate) Arc<ArtFile>);

impl Overlay {
    /// Each is its corners, in order around it, and its sRGB colour with an alpha.
    pub fn new(quads: impl IntoIterator<Item = ([Vec3; 4], [f32; 4])>) -> Self {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for (corners, [red, green, blue, alpha]) in quads {
            let colour = [to_linear(red), to_linear(green), to_linear(blue), alpha];
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| vertices.len() as u32 + corner));
            vertices.extend(corners.map(|corner| Vertex::new(corner, Vec3::Y).coloured(colour)));
        }
        Self(ArtFile::of_meshes(vec![Mesh::plain(vertices, indices)]))
    }
}
