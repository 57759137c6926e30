//! Gathers nodes, meshes and materials, and writes them as one binary glTF file.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::{Value, json};

use crate::material::Material;
use crate::mesh::{Mesh, Primitive};
use crate::texture::Texture;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Default)]
pub struct Glb {
    pub json: Value,
    binary: Vec<u8>,
    materials: BTreeMap<Material, usize>,
    textures: BTreeMap<Texture, usize>,
    meshes: BTreeMap<&'static str, usize>,
}

impl Glb {
    /// Adds to one of the file's lists, and returns the entry's index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        append(&mut self.json[list], entry)
    }

    pub fn adopt(&mut self, parent: usize, child: usize) {
        append(&mut self.json["nodes"][parent]["children"], json!(child));
    }

    pub fn uses(&mut self, extension: &str) {
        if !self.json["extensionsUsed"].as_array().is_some_and(|used| used.contains(&json!(extension))) {
            self.push("extensionsUsed", json!(extension));
        }
    }

    /// Builds a mesh the first time that its name is asked for, and shares it after that.
    pub fn mesh(&mut self, name: &'static str, build: impl FnOnce() -> Mesh) -> usize {
        if !self.meshes.contains_key(name) {
            let primitives = Vec::from_iter(build().primitives.iter().map(|(of, it)| self.primitive(*of, it)));
            let index = self.push("meshes", json!({ "name": name, "primitives": primitives }));
            self.meshes.insert(name, index);
        }
        self.meshes[name]
    }

    pub fn primitive(&mut self, material: Material, primitive: &Primitive) -> Value {
        let mut attributes = json!({ "POSITION": self.vectors(&primitive.positions) });
        // With no normals a mesh is shaded flat, which is all that painted ones need, and is a third smaller.
        if primitive.colours.is_empty() {
            attributes["NORMAL"] = json!(self.vectors(&primitive.normals));
        } else {
            attributes["COLOR_0"] = json!(self.colours(&primitive.colours));
        }
        if material.surface().0.is_some() {
            let uvs = Vec::from_iter(primitive.uvs.iter().map(|uv| uv.to_array()));
            attributes["TEXCOORD_0"] = json!(self.floats(&uvs, Some(VERTICES)));
        }
        let bytes = Vec::from_iter(primitive.indices.iter().flat_map(|index| index.to_le_bytes()));
        let indices = self.accessor(&bytes, UNSIGNED_SHORT, "SCALAR", primitive.indices.len(), Some(INDICES));
        json!({ "attributes": attributes, "indices": indices, "material": self.material(material) })
    }

    /// An accessor with a vector for each vertex.
    pub fn vectors(&mut self, vectors: &[Vec3]) -> usize {
        self.floats(&Vec::from_iter(vectors.iter().map(|vector| vector.to_array())), Some(VERTICES))
    }

    /// Bytes would show bands in the dark, since the colours are linear.
    fn colours(&mut self, colours: &[Vec3]) -> usize {
        let parts = colours.iter().flat_map(|colour| colour.extend(1.0).to_array());
        let bytes = Vec::from_iter(parts.flat_map(|part| ((part * 65535.0) as u16).to_le_bytes()));
        let index = self.accessor(&bytes, UNSIGNED_SHORT, "VEC4", colours.len(), Some(VERTICES));
        self.json["accessors"][index]["normalized"] = json!(true);
        index
    }

    /// Binds each vertex of a primitive to its joints.
    pub fn bind(&mut self, primitive: &mut Value, joints: &[[u8; 4]], weights: &[[f32; 4]]) {
        let joints = self.accessor(joints.as_flattened(), UNSIGNED_BYTE, "VEC4", joints.len(), Some(VERTICES));
        primitive["attributes"]["JOINTS_0"] = json!(joints);
        primitive["attributes"]["WEIGHTS_0"] = json!(self.floats(weights, Some(VERTICES)));
    }

    pub fn floats<const N: usize>(&mut self, rows: &[[f32; N]], target: Option<u32>) -> usize {
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let bytes = Vec::from_iter(rows.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        let index = self.accessor(&bytes, FLOAT, &kind, rows.len(), target);
        for (bound, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let parts = (0..N).map(|part| rows.iter().map(|row| row[part]).reduce(pick));
            self.json["accessors"][index][bound] = json!(Vec::from_iter(parts));
        }
        index
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize, target: Option<u32>) -> usize {
        let view = self.view(bytes);
        if let Some(target) = target {
            self.json["bufferViews"][view]["target"] = json!(target);
        }
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }))
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }))
    }

    fn material(&mut self, material: Material) -> usize {
        if !self.materials.contains_key(&material) {
            let texture = material.surface().0.map(|texture| self.texture(texture));
            let index = self.push("materials", material.describe(texture));
            self.materials.insert(material, index);
            if material.is_unlit() {
                self.uses("KHR_materials_unlit");
            }
        }
        self.materials[&material]
    }

    fn texture(&mut self, texture: Texture) -> usize {
        if !self.textures.contains_key(&texture) {
            let (name, view) = (format!("{texture:?}"), self.view(&texture.png()));
            let image = self.push("images", json!({ "name": name, "mimeType": "image/png", "bufferView": view }));
            let index = self.push("textures", json!({ "source": image }));
            self.textures.insert(texture, index);
        }
        self.textures[&texture]
    }

    pub fn finish(mut self, name: &str, roots: &[usize]) -> Vec<u8> {
        self.json["asset"] = json!({ "version": "2.0", "generator": "throughline-art" });
        self.json["scene"] = json!(self.push("scenes", json!({ "name": name, "nodes": roots })));
        self.push("buffers", json!({ "byteLength": self.binary.len() }));
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }
}

fn append(list: &mut Value, entry: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().expect("a list");
    list.push(entry);
    list.len() - 1
}
