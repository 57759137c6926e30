//! Sound files for tests.

/// A second of 8-bit mono WAV.
pub fn wav(sample: impl Fn(usize) -> u8) -> Vec<u8> {
    let [size, format, rate] = [8000_u32, 16, 8000].map(u32::to_le_bytes);
    let header = [
        b"RIFF",
        &8036_u32.to_le_bytes(),
        b"WAVE",
        b"fmt ",
        &format,
        &[1, 0, 1, 0],
        &rate,
        &rate,
        &[1, 0, 8, 0],
        b"data",
        &size,
    ];
    header.into_iter().flatten().copied().chain((0..8000).map(sample)).collect()
}
