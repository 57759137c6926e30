//! A camera that looks at a point from some way off, and can frame things.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{EulerRot, Quat, Vec2, Vec3};

use crate::Lens;
use crate::lens::FLAT_DEPTH;

const FIELD_OF_VIEW: f32 = FRAC_PI_4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    Perspective,
    Top,
    Front,
    Side,
}

#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    pub target: Vec3,
    pub distance: f32,
    pub yaw: f32,
    pub pitch: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { target: Vec3::ZERO, distance: 16.0, yaw: 1.0, pitch: -0.72 }
    }
}

impl Orbit {
    pub fn lens(&self, view: View, size: Vec2) -> Lens {
        let (yaw, pitch) = match view {
            View::Perspective => (self.yaw, self.pitch),
            View::Top => (0.0, -FRAC_PI_2),
            View::Front => (0.0, 0.0),
            View::Side => (FRAC_PI_2, 0.0),
        };
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
        let flat = (view != View::Perspective).then_some(self.distance * (FIELD_OF_VIEW / 2.0).tan());
        let back = if flat.is_some() { FLAT_DEPTH / 2.0 } else { self.distance };
        let eye = self.target + rotation * Vec3::Z * back;
        let mut lens = Lens::new(eye, rotation, flat, FIELD_OF_VIEW, self.distance / 100.0, size);
        lens.focus = (self.target, self.distance);
        lens
    }

    /// Comes as near as it can with all the points in view, but no nearer than `nearest`.
    pub fn frame(&mut self, view: View, size: Vec2, points: &[Vec3], nearest: f32) {
        let Some((low, high)) = points.iter().map(|point| (*point, *point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        else {
            return;
        };
        self.target = (low + high) / 2.0;
        let (rotation, slope) = (self.lens(view, size).rotation, (FIELD_OF_VIEW / 2.0).tan() * 0.9);
        let slopes = Vec2::new(slope * size.x / size.y, slope);
        let seen = points.iter().map(|point| rotation.inverse() * (*point - self.target));
        // How far each side of the view has to reach, at the target's depth. What is nearer needs more.
        let room = |offset: Vec3| if view == View::Perspective { slopes * offset.z } else { Vec2::ZERO };
        let (low, high) = seen.fold((Vec2::MAX, Vec2::MIN), |(low, high), offset| {
            (low.min(offset.truncate() - room(offset)), high.max(offset.truncate() + room(offset)))
        });
        self.target += rotation * ((low + high) / 2.0).extend(0.0);
        self.distance = ((high - low) / 2.0 / slopes).max_element().clamp(nearest, 5000.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_through_a_projected_point_comes_back_to_it_in_every_view() {
        let point = Vec3::new(2.0, 1.0, -3.0);
        for view in [View::Perspective, View::Top, View::Front, View::Side] {
            let lens = Orbit::default().lens(view, Vec2::new(800.0, 500.0));
            let found = lens.ray(lens.project(point).unwrap()).on_plane(point, lens.forward()).unwrap();
            assert!(found.distance(point) < 1e-3, "{view:?}: {found}");
        }
    }
}
