//! The window's icon: a line through three nodes.

use egui::{Color32, IconData};
use glam::Vec2;

use crate::theme::DARK;

const SIDE: u32 = 128;
/// From the middle, where the icon's side is 2.
const NODES: [Vec2; 3] = [Vec2::new(-0.52, 0.36), Vec2::new(0.0, -0.34), Vec2::new(0.52, 0.2)];

fn colour_at(point: Vec2) -> Color32 {
    let to_segment = |ends: &[Vec2]| {
        let along = ends[1] - ends[0];
        point.distance(ends[0] + along * ((point - ends[0]).dot(along) / along.length_squared()).clamp(0.0, 1.0))
    };
    // Each is how far the point lies outside a shape.
    let plate = (point.abs() - 0.58).max(Vec2::ZERO).length() - 0.36;
    let line = NODES.windows(2).map(to_segment).fold(f32::MAX, f32::min) - 0.07;
    let [first, second, last] = NODES.map(|node| point.distance(node) - 0.19);
    let layers = [(plate, DARK.raised), (line, DARK.strong), (first.min(second), DARK.accent), (last, DARK.running)];
    layers.into_iter().fold(Color32::TRANSPARENT, |below, (outside, colour)| {
        below.blend(colour.gamma_multiply((0.5 - outside * SIDE as f32 / 2.0).clamp(0.0, 1.0)))
    })
}

pub fn icon() -> IconData {
    let point = |pixel: u32| (Vec2::new((pixel % SIDE) as f32, (pixel / SIDE) as f32) + 0.5) / SIDE as f32 * 2.0 - 1.0;
    let rgba = (0..SIDE * SIDE).flat_map(|pixel| colour_at(point(pixel)).to_srgba_unmultiplied());
    IconData { rgba: rgba.collect(), width: SIDE, height: SIDE }
}
