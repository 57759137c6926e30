//! Decoding and waveforms, on sounds whose shape is known.

use throughline_sound::Clip;

/// One second at 22,050 Hz: a tone at half volume, with a quarter of a second of silence each side.
const BEEP: &[u8] = include_bytes!("beep.ogg");

/// A 16-bit wav file.
fn wav(rate: u32, channels: u16, samples: &[i16]) -> Vec<u8> {
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let size = data.len() as u32;
    [
        &b"RIFF"[..],
        &(36 + size).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0\x01\0",
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(channels) * 2).to_le_bytes(),
        &(channels * 2).to_le_bytes(),
        b"\x10\0data",
        &size.to_le_bytes(),
        &data,
    ]
    .concat()
}

#[test]
fn a_wav_keeps_its_length_and_loudness_at_any_rate() {
    for (rate, channels) in [(8_000, 1), (44_100, 2), (48_000, 1), (96_000, 2)] {
        let second = rate as usize * usize::from(channels);
        let samples = [vec![8_192; second], vec![i16::MIN; second]].concat();
        let clip = Clip::decode(wav(rate, channels, &samples).into()).unwrap();
        assert!((clip.seconds() - 2.0).abs() < 0.005, "{} s at {rate} Hz", clip.seconds());
        assert_eq!([clip.peak(0.0, 0.99), clip.peak(1.01, 2.0)], [0.25, 1.0]);
    }
}

#[test]
fn an_ogg_shows_its_tone_between_its_silences() {
    let clip = Clip::decode(BEEP.into()).unwrap();
    assert!((clip.seconds() - 1.0).abs() < 0.02, "{} s", clip.seconds());
    assert!((clip.peak(0.3, 0.7) - 0.5).abs() < 0.05);
    assert!(clip.peak(0.0, 0.2) < 0.01 && clip.peak(0.8, 1.0) < 0.01);
}

#[test]
fn a_click_is_in_exactly_the_stretches_that_hold_it() {
    let mut samples = [0; 1_000];
    samples[500] = 16_384;
    let clip = Clip::decode(wav(48_000, 1, &samples).into()).unwrap();
    for from in (-50..1_100).step_by(25) {
        for to in (-50..1_100).step_by(25) {
            let expected = if (from..to).contains(&500) { 0.5 } else { 0.0 };
            assert_eq!(clip.peak(from as f32 / 48e3, to as f32 / 48e3), expected, "{from}..{to}");
        }
    }
}

#[test]
fn what_is_no_sound_is_refused() {
    for bytes in [vec![], b"a poem".to_vec(), wav(0, 1, &[1; 8]), wav(8_000, 0, &[1; 8])] {
        assert!(Clip::decode(bytes.into()).is_err());
    }
}

#[test]
fn a_sound_past_the_limit_is_refused() {
    let error = Clip::decode(wav(100, 1, &[0; 100 * 601]).into()).err().unwrap();
    assert!(error.contains("longer than 10 minutes"), "{error}");
}

#[test]
fn an_adpcm_wav_is_read() {
    // Each block of IMA ADPCM begins with a whole sample. Differences of 0 at the smallest step then hold it.
    let block = [&16_384i16.to_le_bytes()[..], &[0; 254]].concat();
    let (data, frames_in_a_block) = (block.repeat(16), 505u16);
    let file = [
        &b"RIFF"[..],
        &(40 + data.len() as u32).to_le_bytes(),
        b"WAVEfmt \x14\0\0\0\x11\0\x01\0",
        &8_080u32.to_le_bytes(),
        &4_096u32.to_le_bytes(),
        b"\0\x01\x04\0\x02\0",
        &frames_in_a_block.to_le_bytes(),
        b"data",
        &(data.len() as u32).to_le_bytes(),
        &data,
    ];
    let clip = Clip::decode(file.concat().into()).unwrap();
    assert!((clip.seconds() - 1.0).abs() < 0.01 && (clip.peak(0.2, 0.8) - 0.5).abs() < 0.01);
}
