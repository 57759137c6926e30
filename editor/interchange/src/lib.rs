//! Importers and exporters.

pub mod export;
pub mod gltf;
pub mod sheet;
pub mod yarn;

mod source;

use crate::source::read_text;
pub use crate::source::{Edited, ImportError};
