//! Flat shapes on a square of 100 units, with Y downwards. Each is a function from a point to its distance outside.

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::texture::png;

pub type Shape = Box<dyn Fn(Vec2) -> f32>;

/// Later shapes cover earlier ones.
#[derive(Default)]
pub struct Drawing(Vec<(Shape, Vec3)>);

impl Drawing {
    /// The colour is `0xRRGGBB`.
    pub fn fill(&mut self, colour: u32, shape: Shape) {
        let [_, red, green, blue] = colour.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        self.0.push((shape, Vec3::new(red, green, blue)));
    }

    pub fn png(&self, side: i32) -> Vec<u8> {
        let pixel = 100.0 / side as f32;
        png(side, |x, y| {
            let (point, mut sum) = ((vec2(x as f32, y as f32) + 0.5) * pixel, Vec4::ZERO);
            for (shape, colour) in &self.0 {
                sum = sum.lerp(colour.extend(1.0), (0.5 - shape(point) / pixel).clamp(0.0, 1.0));
            }
            (sum.truncate() / sum.w.max(1e-6)).extend(sum.w)
        })
    }
}

pub fn oval([x, y]: [f32; 2], [across, down]: [f32; 2]) -> Shape {
    Box::new(move |point| (((point - vec2(x, y)) / vec2(across, down)).length() - 1.0) * across.min(down))
}

pub fn disc(centre: [f32; 2], radius: f32) -> Shape {
    oval(centre, [radius; 2])
}

/// A line through some points, with round ends.
pub fn stroke<const N: usize>(points: [[f32; 2]; N], width: f32) -> Shape {
    let from_segment = |point: Vec2, a: Vec2, b: Vec2| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
    };
    Box::new(move |point| {
        let distances = points.windows(2).map(|pair| from_segment(point, pair[0].into(), pair[1].into()));
        distances.fold(f32::MAX, f32::min) - width / 2.0
    })
}

/// Its corners go clockwise, and it has no dents.
pub fn polygon<const N: usize>(corners: [[f32; 2]; N]) -> Shape {
    let beyond = move |point: Vec2, at: usize| {
        let (a, b) = (Vec2::from(corners[at]), Vec2::from(corners[(at + 1) % N]));
        (point - a).perp_dot((b - a).normalize())
    };
    Box::new(move |point| (0..N).map(|at| beyond(point, at)).fold(f32::MIN, f32::max))
}

pub fn outline(shape: Shape, width: f32) -> Shape {
    Box::new(move |point| shape(point).abs() - width / 2.0)
}

pub fn without(shape: Shape, hole: Shape) -> Shape {
    Box::new(move |point| shape(point).max(-hole(point)))
}

/// The shape, and its mirror image across the middle.
pub fn pair(shape: Shape) -> Shape {
    Box::new(move |point| shape(point).min(shape(vec2(100.0 - point.x, point.y))))
}
