//! The cameras that go with the player: behind them, and in their eyes.

use crate::preview::{PlayView, Preview};
use crate::viewport::{Lens, wheel_factor};
use egui::{PointerButton, Response, Ui};
use glam::{EulerRot, Quat, Vec3};

/// All in metres. The camera keeps this far from a solid, so that it does not see into it.
const CLEARANCE: f32 = 0.2;
const LENGTHS: std::ops::RangeInclusive<f32> = 1.5..=12.0;
/// A rise that is larger than this is a teleport, and is not smoothed.
const LARGEST_STEP: f32 = 1.5;
/// Nearer than this, the player's head would fill the view.
const SHORTEST_WITH_BODY: f32 = 1.1;

const SHOULDER: f32 = 1.8;

pub struct Chase {
    /// How far behind the player it would like to be.
    wanted: f32,
    length: f32,
    /// Of the feet, smoothed over stairs.
    height: f32,
    /// How far to the right it stands, so that the player does not hide whom they talk to.
    aside: f32,
}

impl Default for Chase {
    fn default() -> Self {
        Self { wanted: 4.5, length: f32::INFINITY, height: f32::INFINITY, aside: 0.0 }
    }
}

impl Chase {
    /// `None` in the overview.
    pub fn lens(&mut self, ui: &Ui, response: &Response, preview: &mut Preview, shake: Vec3) -> Option<Lens> {
        let feet = preview.feet().filter(|_| preview.view != PlayView::Overview)?;
        let [yaw, pitch] = &mut preview.gaze;
        if response.dragged_by(PointerButton::Secondary) {
            *yaw -= response.drag_delta().x * 0.005;
            *pitch = (*pitch - response.drag_delta().y * 0.005).clamp(-1.4, 1.4);
        }
        let rotation = Quat::from_euler(EulerRot::YXZ, *yaw, *pitch, 0.0);
        let ease = |rate: f32| 1.0 - (-rate * ui.input(|input| input.stable_dt)).exp();
        let rise = feet.y - self.height;
        self.height = if rise.abs() < LARGEST_STEP { self.height + rise * ease(14.0) } else { feet.y };

        let stage = preview.recording.stage();
        // Never above where the eyes really are, which could be in a low ceiling.
        let eyes = stage.world().body().eyes(feet.with_y(self.height.min(feet.y + CLEARANCE / 2.0)));
        if preview.view == PlayView::FirstPerson {
            return Some(Lens::of_eyes(eyes + rotation * shake, rotation, response.rect));
        }
        if response.hovered() {
            self.wanted = (self.wanted / wheel_factor(ui)).clamp(*LENGTHS.start(), *LENGTHS.end());
        }
        let (sight, reach, mut free) = (stage.sight(), self.wanted + CLEARANCE, self.wanted);
        let right = rotation * Vec3::X;
        let room = sight.first_stop(eyes, eyes + right * (SHOULDER + CLEARANCE)).unwrap_or(1.0);
        let shoulder = if preview.said().is_some() { SHOULDER } else { 0.0 };
        self.aside += (shoulder - self.aside) * ease(4.0);
        let eyes = eyes + right * self.aside.min(room * (SHOULDER + CLEARANCE) - CLEARANCE).max(0.0);
        for aside in [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
            let from = eyes + rotation * aside * CLEARANCE / 2.0;
            if let Some(share) = sight.first_stop(from, from + rotation * Vec3::Z * reach) {
                free = free.min(share * reach - CLEARANCE).max(0.0);
            }
        }
        // It comes in at once, and goes out gently.
        self.length = if free < self.length { free } else { self.length + (free - self.length) * ease(5.0) };
        Some(Lens::of_eyes(eyes + rotation * (Vec3::Z * self.length + shake), rotation, response.rect))
    }

    pub fn shows_own_body(&self, view: PlayView) -> bool {
        match view {
            PlayView::Overview => true,
            PlayView::ThirdPerson => self.length > SHORTEST_WITH_BODY,
            PlayView::FirstPerson => false,
        }
    }
}
