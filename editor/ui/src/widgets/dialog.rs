//! The parts of a dialog.

use egui::{Key, Ui};

use super::{from_the_right, named, primary_button, text_edit};
use crate::theme::GAP;

pub fn heading(ui: &mut Ui, title: &str, text: &str) {
    ui.heading(title);
    ui.label(text);
}

/// The field of a dialog that has only one.
pub fn field(ui: &mut Ui, text: &mut String, name: &str) {
    let response = named(ui.add(text_edit(text).desired_width(f32::INFINITY)), name);
    if ui.memory(|memory| memory.focused().is_none()) && !ui.is_sizing_pass() {
        response.request_focus();
    }
}

/// The row of buttons at the foot. Returns whether the main one was chosen, which Enter does too.
pub fn footer(ui: &mut Ui, confirm: &str, enabled: bool, others: impl FnOnce(&mut Ui)) -> bool {
    ui.add_space(GAP / 2.0);
    let row = ui.horizontal(|ui| {
        from_the_right(ui, |ui| {
            ui.spacing_mut().button_padding.x = 1.5 * GAP;
            let clicked = primary_button(ui, confirm, enabled).clicked();
            others(ui);
            clicked
        })
    });
    let on_a_button = ui.memory(|memory| memory.focused().is_some()) && !ui.ctx().text_edit_focused();
    let confirmed = row.inner || (enabled && !on_a_button && ui.input(|input| input.key_pressed(Key::Enter)));
    if confirmed {
        ui.close();
    }
    confirmed
}

/// A button that ends the dialog.
pub fn way_out(ui: &mut Ui, text: &str) -> bool {
    let clicked = ui.button(text).clicked();
    if clicked {
        ui.close();
    }
    clicked
}
