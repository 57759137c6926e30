//! glTF files as the editor needs them: to import, to draw, to pick, and to walk on.

mod accessor;
mod assembly;
mod clips;
mod colour;
mod file;
mod gltf;
mod images;
mod left_out;
mod library;
mod materials;
mod meshes;
mod nodes;
mod picture;
mod posing;
pub mod schema;
pub mod shapes;
mod surface;

pub use crate::assembly::{Assembly, Lamp, Part};
pub use crate::colour::{to_linear, to_srgb};
pub use crate::file::{File, entry, path_of};
pub use crate::gltf::Gltf;
pub use crate::images::{LARGEST_SIDE, MOST_PIXELS, MOST_PIXELS_READ};
pub use crate::library::Library;
pub use crate::materials::{Alpha, Material, Sampling, Texture, Wrap};
pub use crate::meshes::{Mesh, Morph, Primitive, Vertex};
pub use crate::picture::Picture;
pub use crate::posing::{Motion, Playhead};
pub use crate::surface::{Hit, Surface};
