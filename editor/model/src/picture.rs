//! Flat pictures: portraits and icons.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};

pub struct Picture(RgbaImage);

impl Picture {
    pub const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp"];

    /// It is scaled down to fit a square of so many pixels.
    pub fn decode(bytes: &[u8], side: u32) -> Result<Self, String> {
        let whole = image::load_from_memory(bytes).map_err(|error| {
            format!("this is no PNG, JPEG or WebP picture, or it is damaged or too large ({error})")
        })?;
        let fits = whole.width().max(whole.height()) <= side;
        Ok(Self(if fits { whole } else { whole.thumbnail(side, side) }.into_rgba8()))
    }

    pub fn size(&self) -> [usize; 2] {
        [self.0.width() as usize, self.0.height() as usize]
    }

    /// Four bytes to a pixel, in sRGB, with the alpha not multiplied in.
    pub fn pixels(&self) -> &[u8] {
        &self.0
    }

    pub fn to_png(&self) -> Option<Vec<u8>> {
        let mut png = Cursor::new(Vec::new());
        self.0.write_to(&mut png, ImageFormat::Png).ok()?;
        Some(png.into_inner())
    }
}
