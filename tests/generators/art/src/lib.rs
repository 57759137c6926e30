//! Art of our own: a kit of pieces, a rigged figure and a level made from the kit, for tests and the manual; the
//! portraits and icons of the `contract` sample; and all that is seen and heard in `saltmarsh`.
//!
//! Lengths are metres, Y is up, and the front of a thing faces +Z. The same call always gives the same bytes.
//! `cargo run -p throughline-art --example write_art -- FOLDER` writes every file.

mod body;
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
mod saltmarsh;
mod skeleton;
mod texture;

pub use crate::figure::{figure, figure_under_scaled_armature};
pub use crate::keep::keep;
pub use crate::kit::kit;
pub use crate::portraits::contract_pictures;
pub use crate::saltmarsh::saltmarsh;
