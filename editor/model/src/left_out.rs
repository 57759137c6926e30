//! What a file has that cannot be shown, and what to change in the tool that wrote it.

use crate::File;

/// Those that a file may require, and still be shown or be reported on by name below.
const KNOWN_EXTENSIONS: [&str; 8] = [
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

impl File {
    /// Each as a phrase. Faults in the textures' own bytes are found by [`crate::Gltf::warnings`].
    pub fn left_out(&self) -> Vec<String> {
        let root = &self.root;
        let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let channels = root.animations.iter().flat_map(|animation| &animation.channels);
        let counts = [
            (
                "Draco-compressed meshes",
                if self.has_draco_meshes() { root.meshes.len() } else { 0 },
                "in Blender's exporter, untick Data > Compression",
            ),
            (
                "KTX2 (Basis) textures",
                root.textures.iter().filter(|texture| texture.is_only_basis()).count(),
                "export them as PNG, JPEG or WebP (in Blender's exporter, Data > Material > Images; \
                 with gltfpack, leave out -tc)",
            ),
            (
                "point and line primitives",
                primitives.filter(|primitive| !primitive.is_surface()).count(),
                "in Blender's exporter, untick Data > Mesh > Loose Edges and Loose Points",
            ),
            (
                "animation channels that move no node",
                channels.filter(|channel| channel.moves().is_none()).count(),
                "in Blender's exporter, untick Animation > Animation Pointer",
            ),
        ];
        let mut phrases = Vec::new();
        for (what, count, remedy) in counts {
            if count > 0 {
                phrases.push(format!("{what} ({count}): {remedy}"));
            }
        }
        for name in &root.extensions_required {
            if !KNOWN_EXTENSIONS.contains(&name.as_str()) && !name.starts_with("KHR_materials_") {
                phrases.push(format!("what needs the extension {name}: export without that extension"));
            }
        }
        phrases
    }
}
