//! Adds up the sounds that are playing.

use crate::{Clip, FULL_SCALE};

/// More at once would be noise, and could starve the device. The oldest gives way.
const MAX_VOICES: usize = 64;

#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
}

struct Voice {
    clip: Clip,
    gain: f32,
    next_frame: usize,
}

impl Mixer {
    pub fn play(&mut self, clip: &Clip, gain: f32, from_seconds: f32) {
        // One NaN would silence every other voice too.
        if !gain.is_finite() {
            return;
        }
        if self.voices.len() == MAX_VOICES {
            self.voices.remove(0);
        }
        let next_frame = clip.frame_at(from_seconds);
        self.voices.push(Voice { clip: clip.clone(), gain, next_frame });
    }

    pub fn stop(&mut self, clip: &Clip) {
        self.voices.retain(|voice| !voice.clip.is_same_as(clip));
    }

    pub fn stop_all(&mut self) {
        self.voices.clear();
    }

    /// Writes the next stretch of sound, left and right in turn.
    pub fn fill(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        self.voices.retain_mut(|voice| {
            let rest = voice.clip.frames()[voice.next_frame..].as_flattened();
            for (sum, &sample) in out.iter_mut().zip(rest) {
                *sum += f32::from(sample) / FULL_SCALE * voice.gain;
            }
            voice.next_frame += out.len() / 2;
            rest.len() > out.len()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RATE;

    const HALF: i16 = 16_384;

    fn next(mixer: &mut Mixer) -> [f32; 4] {
        let mut out = [9.0; 4];
        mixer.fill(&mut out);
        out
    }

    #[test]
    fn sounds_overlap_each_at_its_gain_and_end_in_silence() {
        let mut mixer = Mixer::default();
        mixer.play(&Clip::new(vec![[HALF, 0]; 3]), 1.0, 0.0);
        mixer.play(&Clip::new(vec![[HALF, -HALF]]), 0.5, 0.0);
        assert_eq!(next(&mut mixer), [0.75, -0.25, 0.5, 0.0]);
        assert_eq!(next(&mut mixer), [0.5, 0.0, 0.0, 0.0]);
        assert!(mixer.voices.is_empty());
    }

    #[test]
    fn a_sound_starts_where_it_is_asked_to_and_not_past_its_end() {
        let clip = Clip::new(vec![[0, 0], [HALF, HALF]]);
        let mut mixer = Mixer::default();
        mixer.play(&clip, 1.0, 1.0 / RATE as f32);
        mixer.play(&clip, 1.0, 60.0);
        assert_eq!(next(&mut mixer), [0.5, 0.5, 0.0, 0.0]);
    }

    #[test]
    fn stopping_silences_everything() {
        let mut mixer = Mixer::default();
        mixer.play(&Clip::new(vec![[HALF, HALF]; 9]), 1.0, 0.0);
        mixer.stop_all();
        assert_eq!(next(&mut mixer), [0.0; 4]);
    }
}
