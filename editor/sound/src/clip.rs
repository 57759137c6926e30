//! A decoded sound, and how loud it is over any stretch of time.

use std::io::Cursor;
use std::num::NonZero;
use std::panic::catch_unwind;
use std::sync::Arc;

use rodio::conversions::{ChannelCountConverter, SampleRateConverter};
use rodio::{Decoder, Source};

use crate::{FULL_SCALE, Frame, RATE};

/// How many frames share one remembered peak.
const BLOCK: usize = 128;

/// A sound, whole in memory. Clones share it.
#[derive(Clone)]
pub struct Clip {
    frames: Arc<[Frame]>,
    peaks: Arc<[u16]>,
}

impl Clip {
    /// The longest sound that is decoded: it takes 115 MB.
    pub const MAX_MINUTES: usize = 10;

    /// Decodes a wav or Ogg Vorbis file. Channels after the first two are dropped.
    ///
    /// A long sound takes seconds, so call this off the window's thread.
    pub fn decode(bytes: Arc<[u8]>) -> Result<Self, String> {
        let limit = Self::MAX_MINUTES * 60 * RATE as usize;
        // The decoders panic on some damaged headers, such as a sample rate of zero.
        let frames = catch_unwind(|| read_frames(bytes, limit + 1))
            .ok()
            .flatten()
            .ok_or("this is not a wav or Ogg Vorbis sound, or it is damaged")?;
        if frames.len() > limit {
            return Err(format!("this sound is longer than {} minutes", Self::MAX_MINUTES));
        }
        Ok(Self::new(frames))
    }

    pub(crate) fn new(frames: Vec<Frame>) -> Self {
        Self { peaks: frames.chunks(BLOCK).map(loudest).collect(), frames: frames.into() }
    }

    /// Whether the two share their samples.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.frames, &other.frames)
    }

    pub fn seconds(&self) -> f32 {
        self.frames.len() as f32 / RATE as f32
    }

    /// The loudest sample between two times, from 0 to 1. Outside the sound it is 0.
    pub fn peak(&self, from_seconds: f32, to_seconds: f32) -> f32 {
        let (from, to) = (self.frame_at(from_seconds), self.frame_at(to_seconds));
        if from >= to {
            return 0.0;
        }
        let blocks = from.div_ceil(BLOCK)..to / BLOCK;
        let peak = if blocks.is_empty() {
            loudest(&self.frames[from..to])
        } else {
            let head = loudest(&self.frames[from..blocks.start * BLOCK]);
            let tail = loudest(&self.frames[blocks.end * BLOCK..to]);
            self.peaks[blocks].iter().copied().fold(head.max(tail), u16::max)
        };
        f32::from(peak) / FULL_SCALE
    }

    #[cfg(feature = "speaker")]
    pub(crate) fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The frame at a time, held within the sound.
    pub(crate) fn frame_at(&self, seconds: f32) -> usize {
        ((f64::from(seconds) * f64::from(RATE)).round() as usize).min(self.frames.len())
    }
}

fn read_frames(bytes: Arc<[u8]>, most: usize) -> Option<Vec<Frame>> {
    let length = bytes.len() as u64;
    let decoder = Decoder::builder().with_data(Cursor::new(bytes)).with_byte_len(length).build();
    let decoder = decoder.ok()?;
    let (channels, rate, stereo) = (decoder.channels(), decoder.sample_rate(), NonZero::new(2)?);
    // Vorbis pads its last packet.
    let stated = decoder.total_duration().filter(|length| !length.is_zero());
    let most = stated.map_or(most, |length| most.min((length.as_secs_f64() * f64::from(RATE)).round() as usize));
    // Not `UniformSourceIterator`, which takes the empty first packet of a Vorbis stream for its end.
    let samples = ChannelCountConverter::new(decoder, channels, stereo);
    let samples = SampleRateConverter::new(samples, rate, NonZero::new(RATE)?, stereo);
    let mut samples = samples.map(|sample| (sample * FULL_SCALE) as i16);
    Some(std::iter::from_fn(|| Some([samples.next()?, samples.next()?])).take(most).collect())
}

fn loudest(frames: &[Frame]) -> u16 {
    frames.as_flattened().iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0)
}
