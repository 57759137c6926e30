//! Importers and exporters.

pub mod gltf;
