//! The part of glTF 2.0's JSON that is read, with the specification's defaults.
//!
//! The `gltf` crate is not used because it refuses valid files (an empty scene, a channel with no node) and panics on
//! some broken ones (a mesh whose accessor does not exist).

mod lighting;
mod materials;

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

pub use self::lighting::{Camera, Light};
pub use self::materials::{Image, Material, Texture, TextureInfo, TextureSampler};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub asset: Option<Asset>,
    pub extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub animations: Vec<Animation>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Resource>,
    pub images: Vec<Image>,
    pub textures: Vec<Texture>,
    pub samplers: Vec<TextureSampler>,
    pub skins: Vec<Skin>,
    pub cameras: Vec<Camera>,
    extensions: RootExtensions,
}

impl Root {
    pub fn lights(&self) -> &[Light] {
        &self.extensions.lights.lights
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RootExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    lights: Lights,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lights {
    lights: Vec<Light>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    pub version: String,
    pub min_version: Option<String>,
}

#[derive(Deserialize)]
pub struct Resource {
    pub uri: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<u32>,
    pub matrix: Option<[f32; 16]>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub camera: Option<usize>,
    pub skin: Option<usize>,
    /// Of its mesh's morph targets. With none, they are the mesh's own.
    pub weights: Vec<f32>,
    pub extras: Value,
    extensions: NodeExtensions,
}

impl Node {
    pub fn light(&self) -> Option<usize> {
        self.extensions.light.light
    }

    /// The accessors that place copies of its mesh, by `TRANSLATION`, `ROTATION` and `SCALE`.
    pub fn instances(&self) -> &HashMap<String, usize> {
        &self.extensions.instancing.attributes
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    light: NodeLight,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Instancing,
}

#[derive(Default, Deserialize)]
struct NodeLight {
    light: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Instancing {
    attributes: HashMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub weights: Vec<f32>,
    #[serde(default)]
    pub extras: Value,
}

impl Mesh {
    /// One for each morph target: what the exporter called it, or else `morph_0`, `morph_1` and so on.
    pub fn target_names(&self) -> Vec<String> {
        let count = self.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or_default();
        let given = |index: usize| self.extras["targetNames"][index].as_str().filter(|name| !name.is_empty());
        (0..count).map(|index| given(index).map_or_else(|| format!("morph_{index}"), String::from)).collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: HashMap<String, usize>,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Vec<HashMap<String, usize>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub struct Target {
    pub node: Option<usize>,
    pub path: String,
}

#[derive(Deserialize)]
pub struct Sampler {
    pub input: usize,
    pub output: usize,
    #[serde(default)]
    pub interpolation: Interpolation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    #[default]
    Linear,
    Step,
    CubicSpline,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
}
