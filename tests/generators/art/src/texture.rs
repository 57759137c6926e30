//! Paints the textures. Each is a function from a pixel to its colour, and those of surfaces tile.

use glam::{Vec3, Vec4, vec2, vec3};

const SIZE: i32 = 128;
const CLEAR: f32 = 0.0;
const GOLD: Vec3 = vec3(0.93, 0.74, 0.3);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Texture {
    Masonry,
    Flagstones,
    Rock,
    Planks,
    Weave,
    Shingles,
    Banner,
    Grate,
    Sign,
}

/// A square picture.
pub fn png(side: i32, paint: impl Fn(i32, i32) -> Vec4) -> Vec<u8> {
    let mut pixels = Vec::new();
    for y in 0..side {
        for x in 0..side {
            pixels.extend(paint(x, y).to_array().map(|part| (part * 255.0).round() as u8));
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).expect("the pixels fit");
    file
}

impl Texture {
    pub fn png(self) -> Vec<u8> {
        png(SIZE, |x, y| self.paint(x, y))
    }

    fn paint(self, x: i32, y: i32) -> Vec4 {
        let opaque = match self {
            Self::Masonry => courses(x, y, [64, 32], [vec3(0.55, 0.57, 0.6), vec3(0.7, 0.67, 0.61)]),
            Self::Flagstones => courses(x, y, [64, 64], [vec3(0.44, 0.45, 0.48), vec3(0.56, 0.52, 0.47)]),
            Self::Shingles => courses(x, y, [16, 16], [vec3(0.58, 0.25, 0.19), vec3(0.74, 0.39, 0.25)]),
            Self::Rock => Vec3::splat(0.84 + 0.1 * noise(x, y, 16, 16) + 0.06 * noise(x, y, 4, 4)),
            Self::Planks => planks(x, y),
            Self::Weave => Vec3::splat(0.86 + 0.05 * ((x + y) % 2) as f32 + 0.09 * noise(x, y, 8, 8)),
            Self::Sign => sign(x, y),
            Self::Banner => return banner(x, y),
            Self::Grate => return grate(x, y),
        };
        opaque.extend(1.0)
    }
}

/// A number from 0 to 1 that depends only on the two given.
pub fn random(a: i32, b: i32) -> f32 {
    let mut bits = (a as u32).wrapping_mul(0x9e37_79b1) ^ (b as u32).wrapping_add(77).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    ((bits ^ (bits >> 13)).wrapping_mul(0x297a_2d39) >> 24) as f32 / 255.0
}

/// Soft blotches of about that many pixels.
fn noise(x: i32, y: i32, width: i32, height: i32) -> f32 {
    let at = |right, down| random((x / width + right) % (SIZE / width), (y / height + down) % (SIZE / height));
    let (across, down) = ((x % width) as f32 / width as f32, (y % height) as f32 / height as f32);
    let row = |row| at(0, row) * (1.0 - across) + at(1, row) * across;
    row(0) * (1.0 - down) + row(1) * down
}

/// Staggered rows of rounded stones in mortar, each lit along its top.
fn courses(x: i32, y: i32, [width, height]: [i32; 2], [cool, warm]: [Vec3; 2]) -> Vec3 {
    let row = y / height;
    let shifted = (x + row % 2 * width / 2) % SIZE;
    let size = vec2(width as f32, height as f32);
    let within = vec2((shifted % width) as f32, (y % height) as f32) + 0.5 - size / 2.0;
    let rounding = 4.0;
    let depth = rounding - (within.abs() - size / 2.0 + rounding).max(glam::Vec2::ZERO).length();
    let depth = depth - 0.9 * noise(x, y, 8, 8);

    let mottle = 0.88 + 0.14 * noise(x, y, 16, 16) + 0.06 * noise(x, y, 4, 4);
    let rim = if depth < 2.2 { -0.12 * within.y.signum() } else { 0.0 };
    let stone = cool.lerp(warm, random(shifted / width + 3, row)) * (mottle + rim);
    (cool * 0.55).lerp(stone, depth.clamp(0.0, 1.0))
}

fn planks(x: i32, y: i32) -> Vec3 {
    let plank = x / 16;
    let along = (y + (random(plank, 1) * 127.0) as i32) % SIZE;
    let wood = vec3(0.5, 0.32, 0.19).lerp(vec3(0.67, 0.46, 0.27), random(plank, 2));
    if x % 16 == 0 || along == 0 {
        wood * 0.5
    } else if x % 8 == 4 && (along == 3 || along == SIZE - 3) {
        Vec3::splat(0.25)
    } else {
        wood * (0.86 + 0.22 * noise(x, along, 2, 32))
    }
}

/// Red cloth with a golden lozenge and a swallow's tail. It is stretched to twice its width.
fn banner(x: i32, y: i32) -> Vec4 {
    let across = (2 * x - (SIZE - 1)).abs() / 2;
    let hem = 106 + across / 3;
    let lozenge = across + 3 * (y - 50).abs() / 2;
    let is_gold = (52..58).contains(&across) || (hem - 7..hem - 4).contains(&y) || (30..38).contains(&lozenge);
    let colour = if is_gold || lozenge < 16 { GOLD } else { vec3(0.66, 0.15, 0.17) };
    (colour * (0.85 + 0.15 * noise(x, y, 16, 64))).extend(if y < hem { 1.0 } else { CLEAR })
}

fn grate(x: i32, y: i32) -> Vec4 {
    let (upright, rail) = ((6..10).contains(&(x % 16)), (14..17).contains(&(y % 32)));
    let shine = if upright && rail { 1.5 } else { 0.9 + 0.3 * noise(x, y, 4, 16) };
    (vec3(0.26, 0.27, 0.31) * shine).extend(if upright || rail { 1.0 } else { CLEAR })
}

/// An arrow to the right, which shows whether a texture has been mirrored.
fn sign(x: i32, y: i32) -> Vec3 {
    let off_centre = (y - 64).abs();
    let is_arrow = ((24..72).contains(&x) && off_centre < 12) || (x >= 72 && off_centre < 106 - x);
    let border = x.min(y).min(SIZE - 1 - x).min(SIZE - 1 - y);
    if is_arrow || (5..9).contains(&border) { GOLD } else { vec3(0.1, 0.33, 0.36) }
}
