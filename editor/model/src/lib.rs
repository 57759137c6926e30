//! glTF files as the editor needs them: to import, to draw, to pick, and to walk on.

mod accessor;
mod file;
mod gltf;
mod library;
mod meshes;
pub mod schema;
pub mod shapes;
mod surface;

pub use crate::file::{File, entry, path_of};
pub use crate::gltf::Gltf;
pub use crate::library::Library;
pub use crate::meshes::{Mesh, Vertex};
pub use crate::surface::{Hit, Surface};
