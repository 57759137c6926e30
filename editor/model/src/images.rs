//! A file's images: measured from their headers as it is read, and decoded only to be drawn.

use std::collections::HashMap;
use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use image::{ImageReader, Limits, Rgba, RgbaImage};

use crate::file::{ReadBeside, decode_data};
use crate::{File, Material, entry, path_of, schema};

/// An image of more pixels is refused, since it would have to be decoded whole before it could be scaled down.
pub const MOST_PIXELS_READ: u64 = 8192 * 8192;
/// An image with a longer side is scaled down.
pub const LARGEST_SIDE: u32 = 4096;
/// Of all of one file's images, as they are drawn. Past it, the largest are halved.
pub const MOST_PIXELS: u64 = 8 * 4096 * 4096;
/// Of all of one file's images, as they are stored. It bounds the time that they take to decode.
const MOST_PIXELS_READ_IN_ALL: u64 = 32 * MOST_PIXELS_READ;

struct Bytes(Arc<[u8]>, Range<usize>);

impl Bytes {
    fn get(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }

    fn reader(&self) -> Result<ImageReader<Cursor<&[u8]>>, String> {
        let reader = ImageReader::new(Cursor::new(self.get())).with_guessed_format().ok();
        reader.filter(|it| it.format().is_some_and(|format| format.reading_enabled())).ok_or_else(|| {
            "it is not a PNG, JPEG or WebP image (in Blender's exporter, see Data > Material > Images)".into()
        })
    }
}

struct Image {
    name: String,
    bytes: Bytes,
    stored: [u32; 2],
    drawn: [u32; 2],
}

#[derive(Default)]
pub struct Images {
    list: Vec<Image>,
    pub warnings: Vec<String>,
}

fn pixels([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

fn name_of(image: &schema::Image, index: usize) -> String {
    let path = image.uri.as_deref().and_then(path_of).and_then(Result::ok);
    path.or_else(|| image.name.clone()).unwrap_or_else(|| format!("image {index}"))
}

fn bytes_of(file: &File, image: &schema::Image, read: &mut ReadBeside) -> Result<Bytes, String> {
    if let Some(uri) = &image.uri {
        let bytes = path_of(uri).map_or_else(|| decode_data(uri), |path| read(&path?))?;
        return Ok(Bytes(bytes.clone(), 0..bytes.len()));
    }
    let view = entry(&file.root.buffer_views, image.buffer_view.ok_or("it has no data")?, "buffer view")?;
    let buffer = entry(&file.buffers, view.buffer, "buffer")?;
    let range = view.byte_offset..view.byte_offset.saturating_add(view.byte_length);
    buffer.get(range.clone()).ok_or("its data runs past the end of its buffer")?;
    Ok(Bytes(buffer.clone(), range))
}

impl Images {
    /// Finds the images that materials use, and points the materials at them. Where one is at fault, the materials go
    /// without that texture.
    pub fn read(file: &File, materials: &mut [Material], read: &mut ReadBeside) -> Self {
        let (mut images, mut found) = (Self::default(), HashMap::new());
        for slot in materials.iter_mut().flat_map(|material| &mut material.textures) {
            let Some(texture) = slot else { continue };
            let kept = *found.entry(texture.image).or_insert_with(|| {
                let source = &file.root.images[texture.image];
                let name = name_of(source, texture.image);
                let added = bytes_of(file, source, read).and_then(|bytes| images.add(&name, bytes));
                added.map_err(|fault| images.warnings.push(format!("the texture `{name}`: {fault}"))).ok()
            });
            match kept {
                Some(image) => texture.image = image,
                None => *slot = None,
            }
        }
        images.fit();
        images
    }

    fn add(&mut self, name: &str, bytes: Bytes) -> Result<usize, String> {
        // A file that was put together from a kit often has the kit's one image many times over.
        if let Some(same) = self.list.iter().position(|it| it.bytes.get() == bytes.get()) {
            return Ok(same);
        }
        let (width, height) = bytes.reader()?.into_dimensions().map_err(|error| format!("it is damaged ({error})"))?;
        let stored = [width, height];
        if !(1..=MOST_PIXELS_READ).contains(&pixels(stored)) {
            return Err(format!("at {width} × {height}, it is past the limit of 8192 × 8192 pixels: scale it down"));
        }
        if self.list.iter().map(|it| pixels(it.stored)).sum::<u64>() + pixels(stored) > MOST_PIXELS_READ_IN_ALL {
            return Err("the file's textures are too large in all: scale them down".into());
        }
        self.list.push(Image { name: name.into(), bytes, stored, drawn: stored });
        Ok(self.list.len() - 1)
    }

    fn fit(&mut self) {
        let mut longest = LARGEST_SIDE;
        loop {
            for image in &mut self.list {
                while image.drawn[0].max(image.drawn[1]) > longest {
                    image.drawn = image.drawn.map(|side| side.div_ceil(2));
                }
            }
            if longest == 1 || self.list.iter().map(|it| pixels(it.drawn)).sum::<u64>() <= MOST_PIXELS {
                break;
            }
            longest /= 2;
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn decode(&self, index: usize) -> Result<Vec<RgbaImage>, String> {
        let Image { name, bytes, stored, drawn } = entry(&self.list, index, "image")?;
        let (mut reader, mut limits) = (bytes.reader()?, Limits::default());
        (limits.max_image_width, limits.max_image_height) = (Some(stored[0]), Some(stored[1]));
        // Four channels of 16 bits, and room for the decoder's own work.
        limits.max_alloc = Some(9 * MOST_PIXELS_READ);
        reader.limits(limits);
        let image = reader.decode().map_err(|error| format!("the texture `{name}`: it is damaged ({error})"))?;
        let largest = if drawn == stored { image } else { image.thumbnail_exact(drawn[0], drawn[1]) };
        Ok(std::iter::successors(Some(largest.into_rgba8()), halved).collect())
    }
}

/// The next mipmap. Texels count by their alpha, so that the colour of what is cut out does not seep in.
fn halved(image: &RgbaImage) -> Option<RgbaImage> {
    let (width, height) = Some(image.dimensions()).filter(|size| *size != (1, 1))?;
    Some(RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let (mut sums, mut total) = ([0_u32; 3], 0);
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let texel = image.get_pixel((2 * x + right).min(width - 1), (2 * y + down).min(height - 1));
            let weight = u32::from(texel[3]) + 1;
            sums = std::array::from_fn(|lane| sums[lane] + u32::from(texel[lane]) * weight);
            total += weight;
        }
        let [red, green, blue] = sums.map(|sum| ((sum + total / 2) / total) as u8);
        Rgba([red, green, blue, ((total - 2) / 4) as u8])
    }))
}
