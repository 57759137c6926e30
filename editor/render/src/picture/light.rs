//! The sun, its shadows and the lamps, as the shader takes them.
//!
//! Light is measured so that 1, falling squarely on a white surface, shows as white.

use std::f32::consts::PI;

use glam::camera::rh::proj::directx;
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};
use throughline_model::Lamp;
use throughline_schemas::content::LightKind;

use super::{Globals, Picture, linear};
use crate::scene::corners;

pub const MOST_LAMPS: usize = 32;
/// In texels.
pub const SHADOW_SIDE: u32 = 3072;

/// Blender's exporter writes 683 lumens for a watt, and there a sun of π watts shows white as white.
const LUX_OF_WHITE: f32 = 683.0 * PI;
/// A lamp of fewer candela is raised towards this. Files that were not made in Blender have them by the tens, and would
/// not show beside the sky's light.
const DIM: f32 = 2000.0;
const DAYLIGHT: f32 = 0.85;
/// Shadows reach at least this many metres from what is looked at.
const LEAST_SHADOW_REACH: f32 = 32.0;

/// As `Lamp` in the shader.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct LampData {
    place: Vec4,
    light: Vec4,
    cone: Vec4,
}

fn is_directional(lamp: &Lamp) -> bool {
    matches!(lamp.light.kind, LightKind::Directional)
}

fn axis(lamp: &Lamp) -> Vec3 {
    lamp.place.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y)
}

/// What falls on a surface a metre away, or for a directional light, anywhere.
fn strength(lamp: &Lamp) -> Vec3 {
    let given = (lamp.light.intensity as f32).clamp(0.0, 1e12);
    let shown = if is_directional(lamp) { given } else { given.max(DIM * (given / DIM).powf(0.25)) };
    linear(lamp.colour.0) * shown / LUX_OF_WHITE
}

fn data(lamp: &Lamp) -> LampData {
    let cone = match lamp.light.kind {
        LightKind::Spot { inner, outer } => {
            let [inner, outer] = [inner, outer].map(|degrees| (degrees as f32).to_radians().cos());
            axis(lamp).extend(-outer) / (inner - outer).max(1e-3)
        }
        LightKind::Point | LightKind::Directional => Vec4::W,
    };
    let place = if is_directional(lamp) { (-axis(lamp)).extend(0.0) } else { lamp.place.translation.extend(1.0) };
    let range = lamp.light.range.filter(|range| *range > 0.0 && !is_directional(lamp));
    LampData { place, light: strength(lamp).extend(range.map_or(0.0, |range| (range as f32).powi(-2))), cone }
}

impl Picture {
    /// The way to the sun, and its light.
    pub(super) fn sunlight(&self) -> (Vec3, Vec3) {
        let way = -self.sun.direction();
        (way.normalize_or(Vec3::Y), linear(self.sun.colour.0) * DAYLIGHT * (self.sun.strength as f32).max(0.0))
    }

    /// The ball within which shadows are drawn.
    pub(super) fn shadow_ball(&self) -> Option<(Vec3, f32)> {
        let (centre, seen) = self.lens.focus;
        (self.sun.shadows && self.sunlight().1 != Vec3::ZERO).then_some((centre, (1.2 * seen).max(LEAST_SHADOW_REACH)))
    }

    /// The way from the world to the shadow map, and the size of a texel of that in metres.
    fn shadow_view(&self, to_sun: Vec3) -> Option<(Mat4, f32)> {
        let ((focus, reach), [low, high]) = (self.shadow_ball()?, self.lit);
        if low.x > high.x {
            return None;
        }
        let turn = Affine3A::from_quat(Quat::from_rotation_arc(to_sun, Vec3::Z));
        let lit = corners(&(turn * Affine3A::from_translation(low.midpoint(high)) * Affine3A::from_scale(high - low)));
        let [low, high] = [Vec3::min, Vec3::max].map(|extreme| lit.into_iter().fold(lit[0], extreme));
        let focus = turn.transform_point3(focus).truncate();
        // The map fades out at its rim, so where all that is lit fits in, it is given a margin.
        let whole = (high - low).truncate().max_element() / 2.0 * 1.12;
        let (centre, half) = if whole < 1.5 * reach { (low.midpoint(high).truncate(), whole) } else { (focus, reach) };
        // Its size and its place change only in steps, or edges would crawl as things move.
        let half = 1.2_f32.powf(half.max(1e-3).log(1.2).ceil());
        let texel = 2.0 * half / SHADOW_SIDE as f32;
        let centre: Vec2 = (centre / texel).round() * texel;
        let ([left, bottom], [right, top]) = ((centre - half).into(), (centre + half).into());
        let projection = directx::orthographic(left, right, bottom, top, -low.z + half, -high.z - half);
        Some((projection * Mat4::from(turn), texel))
    }

    pub(super) fn light(&self, globals: &mut Globals) {
        let (to_sun, sunlight) = self.sunlight();
        (globals.to_sun, globals.sunlight) = (to_sun.extend(0.0), sunlight.extend(0.0));
        globals.sky = (self.sun.sky as f32).max(0.0);
        (globals.to_shadow, globals.shadow_texel) = self.shadow_view(to_sun).unwrap_or_default();

        // Where there are too many, those are kept that do most for what is looked at.
        let worth = |lamp: &LampData| {
            let away = lamp.place.truncate().distance_squared(self.lens.focus.0) * lamp.place.w;
            lamp.light.truncate().max_element() / (1.0 + away)
        };
        let mut lamps = Vec::from_iter(self.lamps.iter().map(data).filter(|lamp| worth(lamp) > 0.0));
        if lamps.len() > MOST_LAMPS {
            lamps.select_nth_unstable_by(MOST_LAMPS, |a, b| worth(b).total_cmp(&worth(a)));
            lamps.truncate(MOST_LAMPS);
        }
        globals.lamps[..lamps.len()].copy_from_slice(&lamps);
        globals.lamp_count = lamps.len() as u32;
    }
}
