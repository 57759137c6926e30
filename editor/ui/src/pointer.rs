//! Lets the pointer's events in at a pace at which a drag ends where its button was released, however slow a frame is.

use egui::{Event, RawInput};

/// A frame knows only the pointer's last position, so it is given no move after a press or a release, and no release
/// after a move.
#[derive(Default)]
pub struct Pacing {
    waiting: Vec<Event>,
}

impl egui::Plugin for Pacing {
    fn debug_name(&self) -> &'static str {
        "pointer pacing"
    }

    fn input_hook(&mut self, ctx: &egui::Context, input: &mut RawInput) {
        self.waiting.append(&mut input.events);
        let (mut has_moved, mut has_button) = (false, false);
        let first_held = self.waiting.iter().position(|event| match event {
            Event::PointerMoved(_) => {
                has_moved = true;
                has_button
            }
            Event::PointerButton { pressed, .. } => {
                has_button = true;
                has_moved && !pressed
            }
            _ => false,
        });
        input.events = self.waiting.drain(..first_held.unwrap_or(self.waiting.len())).collect();
        if !self.waiting.is_empty() {
            ctx.request_repaint();
        }
    }
}
