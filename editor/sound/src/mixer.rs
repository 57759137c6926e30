//! Adds up the sounds that are playing.

use crate::{Clip, FULL_SCALE, RATE};

/// More at once would be noise, and could starve the device. The oldest gives way.
const MAX_VOICES: usize = 64;

/// In frames. A sound that is further than this from its playhead jumps there; anything less would only click.
const DRIFT: f64 = 0.15 * RATE as f64;

/// A sound that keeps in step with a playhead.
pub struct Followed {
    /// Tells it from the others, from frame to frame.
    pub key: u64,
    pub clip: Clip,
    pub gain: f32,
    pub seconds: f64,
    pub speed: f64,
    pub looping: bool,
}

#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
}

struct Voice {
    clip: Clip,
    gain: f32,
    /// Not taken back by a loop.
    frame: f64,
    speed: f64,
    looping: bool,
    key: Option<u64>,
}

impl Mixer {
    pub fn play(&mut self, clip: &Clip, gain: f32, from_seconds: f32) {
        // One NaN would silence every other voice too.
        if !gain.is_finite() {
            return;
        }
        if self.voices.len() >= MAX_VOICES {
            self.voices.remove(0);
        }
        let frame = clip.frame_at(from_seconds) as f64;
        self.voices.push(Voice { clip: clip.clone(), gain, frame, speed: 1.0, looping: false, key: None });
    }

    pub fn follow(&mut self, sounds: &[Followed]) {
        let before = Vec::from_iter(self.voices.extract_if(.., |voice| voice.key.is_some()));
        for &Followed { key, ref clip, gain, seconds, speed, looping } in sounds.iter().take(MAX_VOICES) {
            let wanted = seconds * f64::from(RATE);
            let reached = before.iter().find(|voice| voice.key == Some(key)).map(|voice| voice.frame);
            let frame = reached.filter(|frame| (frame - wanted).abs() < DRIFT).unwrap_or(wanted);
            if gain.is_finite() {
                self.voices.push(Voice { clip: clip.clone(), gain, frame, speed, looping, key: Some(key) });
            }
        }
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
            let frames = voice.clip.frames();
            for sums in out.chunks_exact_mut(2) {
                let position = voice.frame as usize;
                let frame = frames.get(if voice.looping { position % frames.len().max(1) } else { position });
                for (sum, sample) in sums.iter_mut().zip(frame.into_iter().flatten()) {
                    *sum += f32::from(*sample) / FULL_SCALE * voice.gain;
                }
                voice.frame += voice.speed;
            }
            voice.key.is_some() || (voice.frame as usize) < frames.len()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn a_followed_sound_goes_on_at_its_speed_and_gain_and_stops_once_it_is_left_out() {
        let (mut mixer, clip) = (Mixer::default(), Clip::new(vec![[HALF, 0], [0, 0], [0, HALF]]));
        let at = |gain| [Followed { key: 1, clip: clip.clone(), gain, seconds: 0.0, speed: 2.0, looping: true }];
        mixer.follow(&at(1.0));
        assert_eq!(next(&mut mixer), [0.5, 0.0, 0.0, 0.5]);
        mixer.follow(&at(0.5));
        assert_eq!(next(&mut mixer), [0.0, 0.0, 0.25, 0.0]);
        mixer.follow(&[]);
        assert_eq!(next(&mut mixer), [0.0; 4]);
    }

    #[test]
    fn stopping_silences_everything() {
        let mut mixer = Mixer::default();
        mixer.play(&Clip::new(vec![[HALF, HALF]; 9]), 1.0, 0.0);
        mixer.stop_all();
        assert_eq!(next(&mut mixer), [0.0; 4]);
    }
}
