//! The recordings of lines, in one language.

use throughline_derive::content;

use super::{Line, Waiver};
use crate::Time;
use crate::id::Id;

#[content]
pub struct VoiceOver {
    /// The language's code, such as `en` or `pt_BR`.
    #[field(required)]
    pub id: Id<VoiceOver>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    #[field(hidden)]
    pub takes: Vec<Take>,
}

/// The recording of one line.
#[content]
pub struct Take {
    pub line: Id<Line>,
    /// A WAV or Ogg Vorbis file under the project's folder.
    pub file: String,
    /// How long the line lasts.
    pub length: Time,
    /// What the line said when it was recorded.
    pub words: String,
    /// Of the file, so that bringing the same one in again does not make it current.
    #[field(hidden)]
    pub checksum: u32,
}
