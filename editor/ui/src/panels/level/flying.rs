//! Getting about a level: flying, looking around, orbiting, panning and zooming.

use egui::{Key, PointerButton, Response, Ui};
use glam::Vec3;
use throughline_render::Scene;

use super::LevelView;
use crate::context::Cx;
use crate::viewport::{View, wheel_factor};

/// Metres a second.
const SPEEDS: std::ops::RangeInclusive<f32> = 0.25..=250.0;
const HURRY: f32 = 3.0;
/// What the camera turns about is kept this near in flight, so that close walls are not clipped.
const NEAR_FOCUS: f32 = 8.0;
const FOCUS: std::ops::RangeInclusive<f32> = 2.0..=300.0;

/// Whether the drag that is under way turns the view about what it looks at.
pub fn is_orbiting(ui: &Ui, response: &Response) -> bool {
    response.dragged_by(PointerButton::Primary) && ui.input(|input| input.modifiers.alt)
}

impl LevelView {
    /// While the game is played the keys are the player's, and the right button orbits them.
    pub(super) fn look_around(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, scene: &Scene, is_played: bool) {
        let (lens, is_flat) = (self.camera.lens(cx.tools.view, response.rect), cx.tools.view != View::Perspective);
        if ui.input(|input| input.pointer.any_pressed()) {
            self.has_flown = false;
        }
        let is_right_held = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down());
        if is_right_held && !is_flat && !is_played {
            return self.fly(ui, cx, response);
        }
        if self.has_flown && ui.input(|input| input.pointer.secondary_released()) {
            let ahead = scene.surface_under(&lens.ray(response.rect.center()), |_| false);
            let distance = ahead.map_or(NEAR_FOCUS, |spot| spot.point.distance(lens.eye));
            self.camera.refocus(distance.clamp(*FOCUS.start(), *FOCUS.end()));
        }

        let turning =
            response.dragged_by(PointerButton::Secondary) || (is_orbiting(ui, response) && self.gesture.is_none());
        if turning && !is_flat {
            self.camera.orbit(response.drag_delta());
        } else if turning || response.dragged_by(PointerButton::Middle) {
            self.camera.pan(&lens, response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos() {
            self.camera.zoom(&lens, pointer, wheel_factor(ui));
        }
    }

    pub(super) fn fly(&mut self, ui: &Ui, cx: &mut Cx, response: &Response) {
        let factor = wheel_factor(ui);
        if factor != 1.0 {
            cx.tools.speed = (cx.tools.speed * factor).clamp(*SPEEDS.start(), *SPEEDS.end());
            cx.notify(format!("Flying at {:.1} m/s", cx.tools.speed));
        }
        let (keys, metres) = ui.input(|input| {
            let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            let hurry = if input.modifiers.shift { HURRY } else { 1.0 };
            let keys = Vec3::new(axis(Key::D, Key::A), axis(Key::E, Key::Q), axis(Key::S, Key::W));
            (keys, cx.tools.speed * hurry * input.stable_dt.min(0.25))
        });
        self.has_flown |= keys != Vec3::ZERO || factor != 1.0 || response.dragged();
        if self.has_flown {
            // A field that kept the focus would take the keys as typing.
            ui.memory_mut(egui::Memory::stop_text_input);
            self.camera.refocus(self.camera.distance.min(NEAR_FOCUS));
            self.camera.look(response.drag_delta());
            let way = self.camera.rotation() * keys.with_y(0.0) + Vec3::Y * keys.y;
            self.camera.target += way.normalize_or_zero() * metres;
            ui.ctx().request_repaint();
        }
    }
}
