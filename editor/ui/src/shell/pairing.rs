//! The dialog that attaches to a running game, and the pairing code that it shows.

use egui::{RichText, Ui};
use serde::{Deserialize, Serialize};
use throughline_link::DEFAULT_ADDRESS;
use throughline_link::internal::new_code;

use super::Editor;
use crate::theme::palette;
use crate::widgets::dialog::{field, footer, heading, way_out};
use crate::widgets::named;

/// It is the user's own, and is kept from one launch to the next, so that a game can be set up with it once.
#[derive(Serialize, Deserialize)]
pub struct Pairing {
    code: String,
    address: String,
}

impl Default for Pairing {
    fn default() -> Self {
        Self { code: new_code(), address: DEFAULT_ADDRESS.into() }
    }
}

impl Editor {
    pub(super) fn pairing_dialog(&mut self, ui: &mut Ui) {
        let Pairing { code, address } = &mut self.pairing;
        heading(
            ui,
            "Attach to a game",
            "Watch your own game as it runs, and see your edits in it at once. Start it with this pairing code.",
        );
        ui.horizontal(|ui| {
            named(
                ui.label(RichText::new(&*code).monospace().size(26.0).color(palette(ui).strong)),
                &format!("Pairing code {code}"),
            );
            if ui.button("Copy").clicked() {
                ui.ctx().copy_text(code.clone());
            }
            if ui.button("New code").on_hover_text("Games that have the old one will refuse this editor").clicked() {
                *code = new_code();
            }
        });
        ui.weak(format!("The Bevy example reads it from its environment: THROUGHLINE_LINK={code}"));
        ui.label("Where the game listens.");
        field(ui, address, "Address");
        let confirmed = footer(ui, "Attach", !address.trim().is_empty(), |ui| _ = way_out(ui, "Cancel"));
        if let Some(workspace) = self.workspace.as_mut().filter(|_| confirmed) {
            workspace.attach(address, code);
        }
    }
}
