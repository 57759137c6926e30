//! Where a level is seen from, and the way between the screen and the world.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use egui::{Pos2, Rect};
use glam::camera::rh::proj::directx;
use glam::{Affine3A, EulerRot, Mat4, Quat, Vec2, Vec3, Vec4Swizzles};

const FIELD_OF_VIEW: f32 = FRAC_PI_4;
/// How far a flat view sees, in front of what it looks at and behind.
const FLAT_DEPTH: f32 = 2000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    Perspective,
    Top,
    Front,
    Side,
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub target: Vec3,
    pub distance: f32,
    pub yaw: f32,
    pub pitch: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { target: Vec3::ZERO, distance: 16.0, yaw: 1.0, pitch: -0.72 }
    }
}

impl Camera {
    pub fn lens(&self, view: View, rect: Rect) -> Lens {
        let (yaw, pitch) = match view {
            View::Perspective => (self.yaw, self.pitch),
            View::Top => (0.0, -FRAC_PI_2),
            View::Front => (0.0, 0.0),
            View::Side => (FRAC_PI_2, 0.0),
        };
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
        let flat = (view != View::Perspective).then_some(self.distance * (FIELD_OF_VIEW / 2.0).tan());
        let back = if flat.is_some() { FLAT_DEPTH / 2.0 } else { self.distance };
        Lens::new(
            self.target + rotation * Vec3::Z * back,
            rotation,
            flat,
            FIELD_OF_VIEW,
            (self.distance / 100.0).max(0.02),
            rect,
        )
    }

    pub fn orbit(&mut self, points: egui::Vec2) {
        self.yaw -= points.x * 0.006;
        self.pitch = (self.pitch - points.y * 0.006).clamp(-1.55, 1.4);
    }

    pub fn pan(&mut self, lens: &Lens, points: egui::Vec2) {
        self.target += lens.rotation * Vec3::new(-points.x, points.y, 0.0) * lens.metres_per_point(self.target);
    }

    /// What is under the pointer stays there.
    pub fn zoom(&mut self, lens: &Lens, pointer: Pos2, factor: f32) {
        let distance = (self.distance / factor).clamp(0.2, 5000.0);
        let anchor = lens.ray(pointer).on_plane(self.target, lens.forward()).unwrap_or(self.target);
        self.target = anchor.lerp(self.target, distance / self.distance);
        self.distance = distance;
    }

    /// Comes as near as it can with all the points in view.
    pub fn frame(&mut self, view: View, rect: Rect, points: &[Vec3]) {
        let Some((low, high)) = points.iter().map(|point| (*point, *point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        else {
            return;
        };
        self.target = (low + high) / 2.0;
        let (rotation, slope) = (self.lens(view, rect).rotation, (FIELD_OF_VIEW / 2.0).tan() * 0.9);
        let slopes = Vec2::new(slope * rect.aspect_ratio(), slope);
        let seen = points.iter().map(|point| rotation.inverse() * (*point - self.target));
        // How far each side of the view has to reach, at the target's depth. What is nearer needs more.
        let room = |offset: Vec3| if view == View::Perspective { slopes * offset.z } else { Vec2::ZERO };
        let (low, high) = seen.fold((Vec2::MAX, Vec2::MIN), |(low, high), offset| {
            (low.min(offset.truncate() - room(offset)), high.max(offset.truncate() + room(offset)))
        });
        self.target += rotation * ((low + high) / 2.0).extend(0.0);
        self.distance = ((high - low) / 2.0 / slopes).max_element().clamp(3.0, 5000.0);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    pub fn on_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let slope = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / slope;
        (slope.abs() > 1e-3 && distance > 0.0).then(|| self.at(distance))
    }

    /// How far along a line its point nearest to this ray is. `None` if the ray runs along it.
    pub fn along_line(&self, point: Vec3, axis: Vec3) -> Option<f32> {
        let across = axis - self.direction * self.direction.dot(axis);
        (across.length_squared() > 1e-3).then(|| (self.origin - point).dot(across) / across.length_squared())
    }
}

/// A camera as it is for one frame and one rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub eye: Vec3,
    pub rotation: Quat,
    pub rect: Rect,
    pub to_clip: Mat4,
    /// Half the height of what is seen, if there is no perspective.
    flat: Option<f32>,
    /// Half the height of what is seen a metre away, if there is.
    slope: f32,
}

impl Lens {
    /// Depth runs from 1 nearest to 0 furthest, where floats have the most precision to spare.
    fn new(eye: Vec3, rotation: Quat, flat: Option<f32>, field_of_view: f32, near: f32, rect: Rect) -> Self {
        let aspect = rect.aspect_ratio();
        let projection = match flat {
            Some(half) => directx::orthographic(-half * aspect, half * aspect, -half, half, FLAT_DEPTH, 0.0),
            None => directx::perspective_infinite_reverse(field_of_view, aspect, near),
        };
        let to_clip = projection * Mat4::from(Affine3A::from_rotation_translation(rotation, eye).inverse());
        Self { eye, rotation, rect, to_clip, flat, slope: (field_of_view / 2.0).tan() }
    }

    /// A player's, which sees wider than the editor's.
    pub fn of_eyes(eye: Vec3, rotation: Quat, rect: Rect) -> Self {
        Self::new(eye, rotation, None, 1.15, 0.05, rect)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub fn is_flat(&self) -> bool {
        self.flat.is_some()
    }

    /// `None` for a point behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.to_clip * point.extend(1.0);
        let unit = clip.xy() / clip.w;
        (clip.w > 1e-3 && unit.is_finite())
            .then(|| self.rect.center() + egui::vec2(unit.x, -unit.y) * self.rect.size() / 2.0)
    }

    /// Whether any of a ball may be in view.
    pub fn may_see(&self, (centre, radius): (Vec3, f32)) -> bool {
        let seen = self.rotation.inverse() * (centre - self.eye);
        let half_height = self.flat.unwrap_or((radius - seen.z) * self.slope);
        seen.x.abs() - radius <= half_height * self.rect.aspect_ratio() && seen.y.abs() - radius <= half_height
    }

    pub fn ray(&self, pointer: Pos2) -> Ray {
        let offset = (pointer - self.rect.center()) / (self.rect.height() / 2.0);
        let across = self.rotation * Vec3::new(offset.x, -offset.y, 0.0);
        match self.flat {
            Some(half) => Ray { origin: self.eye + across * half, direction: self.forward() },
            None => Ray { origin: self.eye, direction: (self.forward() + across * self.slope).normalize() },
        }
    }

    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        let half = self.flat.unwrap_or_else(|| (at - self.eye).dot(self.forward()).max(0.01) * self.slope);
        half / (self.rect.height() / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_through_a_projected_point_comes_back_to_it_in_every_view() {
        let (rect, point) =
            (Rect::from_min_size(egui::pos2(40.0, 20.0), egui::vec2(800.0, 500.0)), Vec3::new(2.0, 1.0, -3.0));
        for view in [View::Perspective, View::Top, View::Front, View::Side] {
            let lens = Camera::default().lens(view, rect);
            let found = lens.ray(lens.project(point).unwrap()).on_plane(point, lens.forward()).unwrap();
            assert!(found.distance(point) < 1e-3, "{view:?}: {found}");
        }
    }
}
