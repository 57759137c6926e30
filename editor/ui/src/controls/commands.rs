//! Commands as buttons and as lines of menus. One that does not apply is greyed out.

use egui::Ui;

use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::theme::{self, GAP, palette};
use crate::widgets::{icon_text, icon_toggle, named};

/// A command as an icon, with its name and its shortcut in the tooltip.
pub fn command_button(ui: &mut Ui, cx: &mut Cx, command: Command) {
    let (status, palette) = (cx.status(command), palette(ui));
    let lit = match command {
        Command::AutoKey => palette.error,
        Command::Play => palette.running,
        _ => palette.accent,
    };
    let glyph =
        if (command, status) == (Command::PlayTimeline, Status::On) { theme::icon::PAUSE } else { command.icon() };
    let button = |ui: &mut Ui| icon_toggle(ui, glyph, command.label(), (status == Status::On).then_some(lit));
    let response = ui.add_enabled(status != Status::Unavailable, button);
    let tooltip = |ui: &mut Ui| {
        ui.horizontal(|ui| (ui.label(command.label()), ui.weak(command.shortcut_text(ui.ctx()))));
    };
    if response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip).clicked() {
        cx.run(command);
    }
}

pub fn command_buttons(ui: &mut Ui, cx: &mut Cx, commands: &[Command]) {
    for command in commands {
        command_button(ui, cx, *command);
    }
}

/// A command as a line of a menu. Returns whether it was chosen.
pub fn menu_item(ui: &mut Ui, command: Command, label: &str, status: Status) -> bool {
    let palette = palette(ui);
    let glyph = icon_text(command.icon(), if status == Status::On { palette.accent } else { palette.weak });
    let button = egui::Button::new((glyph, label)).gap(GAP).shortcut_text(command.shortcut_text(ui.ctx()));
    let button = button.selected(status == Status::On).wrap_mode(egui::TextWrapMode::Extend);
    named(ui.add_enabled(status != Status::Unavailable, button), label).clicked()
}

pub fn menu_items(ui: &mut Ui, cx: &mut Cx, commands: &[Command]) {
    for command in commands {
        if menu_item(ui, *command, command.label(), cx.status(*command)) {
            cx.run(*command);
        }
    }
}
