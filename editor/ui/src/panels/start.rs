//! What the middle of the window shows while no asset is open there.

use egui::Ui;

use super::Panel;
use crate::commands::Command;
use crate::context::Cx;
use crate::theme::icon;
use crate::widgets::{empty_state, text_button};

pub struct Start;

impl Panel for Start {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let text = "Open a level, a quest or a dialogue from the assets, or make one.";
        empty_state(ui, icon::MAP_TRIFOLD, text, |ui| {
            if text_button(ui, icon::PLUS, "Make a level").clicked() {
                cx.run(Command::NewLevel);
            }
            if text_button(ui, Command::ImportGltf.icon(), "Import a level").clicked() {
                cx.run(Command::ImportGltf);
            }
        });
    }
}
