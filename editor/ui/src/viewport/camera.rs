//! Where a level is seen from, and the way between the window and the world.

use std::ops::{Deref, DerefMut};

use egui::{Pos2, Rect, Ui};
use glam::{EulerRot, Quat, Vec2, Vec3};
use throughline_render::{Orbit, Viewpoint};
pub use throughline_render::{Ray, View};

/// Framing a small thing comes no nearer than this, so that what is around it shows.
const NEAREST_FRAMING: f32 = 3.0;

/// The renderer's orbit, as the pointer moves it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Camera(Orbit);

impl Deref for Camera {
    type Target = Orbit;

    fn deref(&self) -> &Orbit {
        &self.0
    }
}

impl DerefMut for Camera {
    fn deref_mut(&mut self) -> &mut Orbit {
        &mut self.0
    }
}

fn size_of(rect: Rect) -> Vec2 {
    Vec2::new(rect.width(), rect.height())
}

impl Camera {
    pub fn lens(&self, view: View, rect: Rect) -> Lens {
        Lens { rect, within: self.0.lens(view, size_of(rect)) }
    }

    pub fn orbit(&mut self, points: egui::Vec2) {
        self.yaw -= points.x * 0.006;
        self.pitch = (self.pitch - points.y * 0.006).clamp(-1.55, 1.4);
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    /// Turns about the eye, rather than about the target.
    pub fn look(&mut self, points: egui::Vec2) {
        let eye = self.target + self.rotation() * Vec3::Z * self.distance;
        self.orbit(points * 0.6);
        self.target = eye - self.rotation() * Vec3::Z * self.distance;
    }

    /// Moves the target along the line of sight. The eye stays where it is.
    pub fn refocus(&mut self, distance: f32) {
        self.0.target += self.rotation() * Vec3::Z * (self.distance - distance);
        self.distance = distance;
    }

    pub fn pan(&mut self, lens: &Lens, points: egui::Vec2) {
        self.0.target += lens.rotation * Vec3::new(-points.x, points.y, 0.0) * lens.metres_per_point(self.target);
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
        self.0.frame(view, size_of(rect), points, NEAREST_FRAMING);
    }
}

/// The renderer's lens, at its place in the window.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub rect: Rect,
    within: throughline_render::Lens,
}

impl Deref for Lens {
    type Target = throughline_render::Lens;

    fn deref(&self) -> &Self::Target {
        &self.within
    }
}

impl Lens {
    /// A player's, which sees wider than the editor's.
    pub fn of_eyes(eye: Vec3, rotation: Quat, rect: Rect) -> Self {
        Self { rect, within: throughline_render::Lens::of_eyes(eye, rotation, size_of(rect)) }
    }

    pub fn of(viewpoint: Viewpoint, rect: Rect) -> Self {
        Self { rect, within: viewpoint.lens(size_of(rect)) }
    }

    /// `None` for a point behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.within.project(point).map(|at| self.rect.min + egui::vec2(at.x, at.y))
    }

    pub fn ray(&self, pointer: Pos2) -> Ray {
        self.within.ray(Vec2::new(pointer.x - self.rect.min.x, pointer.y - self.rect.min.y))
    }
}

/// More than 1 when the wheel is turned away from the user. Shift makes it a sideways scroll.
pub fn wheel_factor(ui: &Ui) -> f32 {
    ui.input(|input| {
        let scroll = input.smooth_scroll_delta;
        let turned = if input.modifiers.shift { scroll.x + scroll.y } else { scroll.y };
        input.zoom_delta() * (turned / 300.0).exp()
    })
}
