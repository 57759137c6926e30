//! The project's notes, shown over its level until they are dismissed. They say what it is, and what to do first.

use egui::{Align2, Frame, Label, Rect, RichText, Ui, vec2};

use crate::commands::Command;
use crate::context::Cx;
use crate::theme::{self, GAP, RADIUS, icon, palette};
use crate::widgets::{from_the_right, icon_button, named, primary_button};

const WIDTH: f32 = 330.0;

pub fn show(ui: &Ui, cx: &mut Cx, rect: Rect) {
    let Some(manifest) = cx.project.manifest().filter(|it| !it.notes.is_empty() && cx.tools.shows_notes) else {
        return;
    };
    // A game that says for itself what to do needs the room.
    if cx.preview.as_ref().is_some_and(|preview| preview.gives_directions()) || rect.width() < 2.0 * WIDTH {
        return;
    }
    let (palette, corner) = (palette(ui), rect.right_bottom() - vec2(GAP, GAP));
    let area = egui::Area::new(ui.id().with("introduction")).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner);
    area.constrain_to(rect).show(ui.ctx(), |ui| {
        Frame::new().fill(palette.window).corner_radius(2 * RADIUS).inner_margin(1.5 * GAP).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            ui.horizontal(|ui| {
                ui.label(RichText::new(&manifest.name).font(theme::bold(15.0)).color(palette.strong));
                cx.tools.shows_notes = !from_the_right(ui, |ui| icon_button(ui, icon::X, "Close the notes")).clicked();
            });
            for paragraph in manifest.notes.lines() {
                ui.add(Label::new(paragraph).wrap());
            }
            if cx.preview.is_none() && named(primary_button(ui, "Play (F5)", true), "Play the game").clicked() {
                cx.run(Command::Play);
            }
        });
    });
}
