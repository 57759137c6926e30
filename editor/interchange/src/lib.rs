//! Importers and exporters.

pub mod book;
pub mod export;
pub mod gltf;
pub mod sheet;
pub mod voice;
pub mod yarn;

mod output;
mod source;

pub use crate::output::{Output, OutputError};
use crate::source::read_text;
pub use crate::source::{Edited, ImportError, read_picture};
