//! Art of our own, as `.glb` files: a kit of pieces, a rigged figure, and a level made from the kit. Also the
//! portraits and icons of the `contract` sample.
//!
//! Lengths are metres, Y is up, and the front of a thing faces +Z. The same call always gives the same bytes.
//! `cargo run -p throughline-art --example write_art -- FOLDER` writes every file.

mod building;
mod clips;
mod drawing;
mod figure;
mod glb;
mod keep;
mod kit;
mod material;
mod mesh;
mod portraits;
mod props;
mod skeleton;
mod texture;

pub use crate::figure::{figure, figure_under_scaled_armature};
pub use crate::keep::keep;
pub use crate::kit::kit;
pub use crate::portraits::contract_pictures;
