//! The tunes and the noises, each added up from sine waves or filtered noise.

use std::f32::consts::TAU;
use std::io::Cursor;

use super::Files;
use super::shapes::wobble;

/// Samples a second. Nothing here is above 6 kHz, and the sample has to stay small.
const RATE: f32 = 12_000.0;

/// Each partial's pitch as a multiple of the note's, its loudness, and how many times a second it falls to 1/e.
type Timbre = &'static [(f32, f32, f32)];

const HARP: Timbre = &[(1.0, 1.0, 2.2), (2.0, 0.4, 3.5), (3.0, 0.15, 6.0), (4.0, 0.05, 9.0)];
const BRONZE: Timbre = &[(0.5, 0.5, 1.4), (1.0, 1.0, 2.0), (1.19, 0.6, 2.6), (2.0, 0.5, 3.5), (2.74, 0.3, 6.0)];
const COPPER: Timbre = &[(1.0, 1.0, 14.0), (2.4, 0.4, 22.0)];
const RATCHET: Timbre = &[(1.0, 1.0, 45.0), (2.7, 0.7, 60.0), (6.3, 0.5, 90.0)];

pub fn all() -> Files {
    let sounds = [
        ("sea", sea(), 0.3),
        ("arrival", tune(&[69, 74, 77, 76, 74, 72, 69, 72, 74, 77, 79, 77, 76, 72, 74], &[50, 46, 53, 48, 50]), 0.6),
        ("homecoming", tune(&[69, 74, 78, 76, 74, 76, 78, 81, 83, 81, 78, 76, 78, 76, 74], &[50, 55, 47, 57, 50]), 0.6),
        ("found", notes(HARP, 1.6, &[(0.0, 74), (0.09, 78), (0.18, 81)]), 0.5),
        ("solved", notes(HARP, 2.2, &[(0.0, 62), (0.12, 69), (0.24, 74), (0.36, 78), (0.6, 86)]), 0.6),
        ("coins", notes(COPPER, 0.6, &[(0.0, 95), (0.07, 98), (0.16, 93), (0.2, 97)]), 0.4),
        ("bell", notes(BRONZE, 3.2, &[(0.0, 69), (0.7, 69)]), 0.8),
        ("winch", notes(RATCHET, 1.0, &[(0.0, 55), (0.25, 52), (0.5, 55), (0.75, 51)]), 0.4),
        ("honk", call(0.7, 6, |time| 330.0 + 90.0 * (time / 0.35).fract(), 0.35), 0.5),
        ("whistle", call(0.7, 1, |time| 2100.0 + 130.0 * (TAU * 32.0 * time).sin(), 0.7), 0.35),
    ];
    sounds.map(|(name, samples, peak)| (name, wav(&samples, peak))).into()
}

fn times(seconds: f32) -> impl Iterator<Item = f32> {
    (0..(seconds * RATE) as usize).map(|sample| sample as f32 / RATE)
}

/// Each note is a time and a MIDI pitch.
fn notes(timbre: Timbre, seconds: f32, notes: &[(f32, u8)]) -> Vec<f32> {
    let ring = |age: f32, pitch: u8| -> f32 {
        let hertz = 440.0 * 2.0_f32.powf((f32::from(pitch) - 69.0) / 12.0);
        let partial = |&(multiple, gain, decay): &(f32, f32, f32)| {
            gain * (TAU * hertz * multiple * age).sin() * (-decay * age).exp()
        };
        timbre.iter().map(partial).sum::<f32>() * (age / 0.004).min(1.0)
    };
    let sample = |time: f32| {
        let struck = notes.iter().filter(|(start, _)| time >= *start);
        struck.map(|&(start, pitch)| ring(time - start, pitch)).sum::<f32>() * ((seconds - time) / 0.1).min(1.0)
    };
    times(seconds).map(sample).collect()
}

/// A slow waltz, with a bass note and its fifth to each bar of three.
fn tune(melody: &[u8], bass: &[u8]) -> Vec<f32> {
    const BEAT: f32 = 0.62;
    let mut all = Vec::from_iter(melody.iter().enumerate().map(|(beat, pitch)| (BEAT * beat as f32, *pitch)));
    for (bar, pitch) in bass.iter().enumerate() {
        let start = 3.0 * BEAT * bar as f32;
        all.extend([(start, *pitch), (start + 1.5 * BEAT, pitch + 7)]);
    }
    notes(HARP, BEAT * melody.len() as f32 + 1.7, &all)
}

/// A reedy note whose pitch changes, in breaths of some length.
fn call(seconds: f32, harmonics: u8, hertz: impl Fn(f32) -> f32, breath: f32) -> Vec<f32> {
    let mut phase = 0.0;
    let sample = |time: f32| {
        phase += TAU * hertz(time) / RATE;
        let tone: f32 = (1..=harmonics).map(f32::from).map(|it| (phase * it).sin() / it.sqrt()).sum();
        tone * (TAU / 2.0 * (time / breath).fract()).sin().abs().sqrt()
    };
    times(seconds).map(sample).collect()
}

/// Two waves, which loop.
fn sea() -> Vec<f32> {
    let mut muffled = 0.0;
    let sample = |(index, time): (usize, f32)| {
        let swell = (0.5 - 0.5 * (TAU * time / 4.5).cos()).powi(2) * if time < 4.5 { 1.0 } else { 0.7 };
        muffled += (wobble(index % 997, index / 997) - muffled) * (0.04 + 0.16 * swell);
        muffled * (0.45 + swell)
    };
    times(9.0).enumerate().map(sample).collect()
}

/// Scaled so that its loudest sample is `peak`.
fn wav(samples: &[f32], peak: f32) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: RATE as u32,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let gain = peak * f32::from(i16::MAX) / samples.iter().fold(0.0, |most, it| it.abs().max(most));
    let mut file = Cursor::new(Vec::new());
    let written = hound::WavWriter::new(&mut file, spec).and_then(|mut writer| {
        samples.iter().try_for_each(|sample| writer.write_sample((sample * gain) as i16))?;
        writer.finalize()
    });
    written.expect("memory can be written to");
    file.into_inner()
}
