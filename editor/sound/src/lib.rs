//! Sounds for the editor: a [`Clip`] to draw as a waveform, and a `Speaker` to hear it on.

mod clip;
#[cfg(feature = "speaker")]
mod mixer;
#[cfg(feature = "speaker")]
mod speaker;

pub use clip::Clip;
#[cfg(feature = "speaker")]
pub use {mixer::Followed, speaker::Speaker};

/// Frames a second. Every clip is converted as it is decoded, so that mixing is only adding.
const RATE: u32 = 48_000;

/// The left and the right sample of one instant.
type Frame = [i16; 2];

/// The size of the loudest sample in a [`Frame`].
const FULL_SCALE: f32 = 32_768.0;

/// The endings of the files that it can decode.
pub const EXTENSIONS: &[&str] = &["wav", "ogg"];
