//! Files' meshes, materials and textures on the graphics card, each kept for as long as its file is.

use std::sync::{Arc, Weak};

use image::RgbaImage;
use rustc_hash::FxHashMap;
use throughline_model::{Alpha, Material, Mesh, Sampling, Texture, Wrap};
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::device::Device;
use super::pipelines::Pipelines;
use crate::ArtFile;
use crate::picture::SOLID_ALPHA;

/// Of all files' textures together. Those that come after it is spent are no larger than `SPARE_SIDE`.
const TEXTURE_BUDGET: usize = 1536 << 20;
const SPARE_SIDE: u32 = 256;

/// As `Material` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct MaterialData {
    colour: [f32; 4],
    emissive: [f32; 4],
    metallic: f32,
    roughness: f32,
    cutoff: f32,
    is_veiled: u32,
    slots: [[[f32; 4]; 2]; 5],
}

impl MaterialData {
    fn new(material: &Material, textures: [Option<Texture>; 5]) -> Self {
        let slot = |texture: Option<Texture>| {
            let Some(Texture { transform, is_second_set, strength, .. }) = texture else {
                return [[0.0, 0.0, 0.0, -1.0], [0.0; 4]];
            };
            let [u, v, origin] = transform.to_cols_array_2d();
            [[u[0], v[0], origin[0], f32::from(is_second_set)], [u[1], v[1], origin[1], strength]]
        };
        Self {
            colour: material.colour,
            emissive: material.emissive.extend(0.0).into(),
            metallic: material.metallic,
            roughness: material.roughness,
            cutoff: match material.alpha {
                Alpha::Opaque => f32::MIN,
                Alpha::Mask(cutoff) => cutoff,
                Alpha::Blend => SOLID_ALPHA,
            },
            is_veiled: (material.alpha == Alpha::Blend).into(),
            slots: textures.map(slot),
        }
    }
}

pub struct StoredMesh {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub morphs: wgpu::BindGroup,
}

pub struct Stored {
    /// It also keeps the file's address, by which this is found, from being given to another.
    file: Weak<ArtFile>,
    /// None for one that is empty, or too large for the adapter.
    pub meshes: Vec<Option<StoredMesh>>,
    materials: Vec<wgpu::BindGroup>,
    texture_bytes: usize,
}

pub struct Store {
    files: FxHashMap<usize, Stored>,
    samplers: FxHashMap<Sampling, wgpu::Sampler>,
    blank: wgpu::TextureView,
    no_morphs: wgpu::BindGroup,
    plain: Option<wgpu::BindGroup>,
}

/// A file's images on the card, by their index and by whether they hold colours.
type Views = FxHashMap<(usize, bool), wgpu::TextureView>;

impl Store {
    pub fn new(device: &Device, pipelines: &Pipelines) -> Self {
        let mut store = Self {
            files: FxHashMap::default(),
            samplers: FxHashMap::default(),
            blank: device.filled([1, 1], TextureFormat::Rgba8Unorm, &[&[255; 4]]),
            no_morphs: device.bind(&pipelines.morphs, vec![BindingResource::TextureView(&device.table(Vec::new()))]),
            plain: None,
        };
        store.plain = Some(store.material(device, pipelines, &Material::default(), &Views::default()));
        store
    }

    pub fn get(&self, file: &Arc<ArtFile>) -> &Stored {
        &self.files[&Arc::as_ptr(file).addr()]
    }

    pub fn material_of<'a>(&'a self, stored: &'a Stored, index: Option<usize>) -> Option<&'a wgpu::BindGroup> {
        index.map_or(self.plain.as_ref(), |index| stored.materials.get(index))
    }

    /// Takes in those of some files that it lacks, and lets go of what nobody has any more.
    pub fn stock(&mut self, device: &Device, pipelines: &Pipelines, files: &[Arc<ArtFile>]) {
        self.files.retain(|_, stored| stored.file.strong_count() > 0);
        for file in files {
            if !self.files.contains_key(&Arc::as_ptr(file).addr()) {
                let (views, texture_bytes) = self.images(device, file);
                let materials = file.gltf.materials.iter().map(|it| self.material(device, pipelines, it, &views));
                let materials = materials.collect();
                let meshes = file.gltf.meshes.iter().map(|mesh| self.mesh(device, pipelines, mesh)).collect();
                let stored = Stored { file: Arc::downgrade(file), meshes, materials, texture_bytes };
                self.files.insert(Arc::as_ptr(file).addr(), stored);
            }
        }
    }

    fn mesh(&self, device: &Device, pipelines: &Pipelines, mesh: &Mesh) -> Option<StoredMesh> {
        let (vertices, indices) = (bytemuck::cast_slice(&mesh.vertices), bytemuck::cast_slice(&mesh.indices));
        if !device.holds(vertices) || !device.holds(indices) {
            return None;
        }
        let morphs = if mesh.morphs.is_empty() {
            self.no_morphs.clone()
        } else {
            let offsets = mesh.morphs.iter().flat_map(|morph| morph.offsets.as_flattened());
            let table = device.table(offsets.map(|offset| offset.extend(0.0).into()).collect());
            device.bind(&pipelines.morphs, vec![BindingResource::TextureView(&table)])
        };
        Some(StoredMesh {
            vertices: device.buffer(BufferUsages::VERTEX, vertices),
            indices: device.buffer(BufferUsages::INDEX, indices),
            morphs,
        })
    }

    /// Also returns how many bytes they take.
    fn images(&self, device: &Device, file: &ArtFile) -> (Views, usize) {
        let left = TEXTURE_BUDGET.saturating_sub(self.files.values().map(|it| it.texture_bytes).sum());
        let (images, mut views, mut bytes) = (file.take_images(), Views::default(), 0);
        let slots = file.gltf.materials.iter().flat_map(|material| material.textures.iter().enumerate());
        for (slot, texture) in slots {
            let Some(Texture { image, .. }) = *texture else { continue };
            let Some(levels) = &images[image] else { continue };
            views.entry((image, holds_colours(slot))).or_insert_with(|| {
                let side = if bytes + levels[0].len() < left { device.largest_side() } else { SPARE_SIDE };
                let fits = |level: &RgbaImage| level.width().max(level.height()) <= side;
                let levels = &levels[levels.iter().position(fits).unwrap_or_default()..];
                bytes += levels.iter().map(|level| level.len()).sum::<usize>();
                let format =
                    if holds_colours(slot) { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
                let size = levels[0].dimensions().into();
                device.filled(size, format, &Vec::from_iter(levels.iter().map(|level| &level.as_raw()[..])))
            });
        }
        (views, bytes)
    }

    fn material(
        &mut self,
        device: &Device,
        pipelines: &Pipelines,
        material: &Material,
        views: &Views,
    ) -> wgpu::BindGroup {
        let view = |slot: usize| views.get(&(material.textures[slot]?.image, holds_colours(slot)));
        let textures = std::array::from_fn(|slot| view(slot).and(material.textures[slot]));
        let data = device.buffer(BufferUsages::UNIFORM, bytemuck::bytes_of(&MaterialData::new(material, textures)));
        let samplers = textures.map(|texture| {
            let sampling = texture.map(|it| it.sampling).unwrap_or_default();
            self.samplers.entry(sampling).or_insert_with(|| sampler(device, sampling)).clone()
        });
        let mut resources = vec![data.as_entire_binding()];
        for (slot, sampler) in samplers.iter().enumerate() {
            resources.push(BindingResource::TextureView(view(slot).unwrap_or(&self.blank)));
            resources.push(BindingResource::Sampler(sampler));
        }
        device.bind(&pipelines.material, resources)
    }
}

/// Of a material's textures, the base colour and the emissive one are sRGB. The rest hold plain numbers.
fn holds_colours(slot: usize) -> bool {
    slot < 2
}

fn sampler(device: &Device, Sampling { is_pixelated, wrap }: Sampling) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    device.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if is_pixelated { 1 } else { 8 },
        ..Default::default()
    })
}
