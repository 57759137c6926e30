//! The bar along the top: the menus, and the play controls.

use egui::{Align, Frame, Layout, Margin, Rect, Ui, UiBuilder, vec2};

use super::Editor;
use crate::action::Action;
use crate::commands::{Command, MENUS};
use crate::controls::menu_item;
use crate::theme::{GAP, ROW, palette};

/// They grow to the right while the game is played, so they start this far left of the middle.
const PLAY_CONTROLS_OFFSET: f32 = 260.0;

impl Editor {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let frame = Frame::new().fill(palette(ui).window).inner_margin(Margin::symmetric(GAP as i8, 5));
        egui::Panel::top("menu bar").frame(frame).show_separator_line(false).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().button_padding.x = GAP;
                ui.spacing_mut().item_spacing.x = 0.0;
                for (title, groups) in MENUS {
                    ui.menu_button(*title, |ui| self.menu(ui, groups, actions));
                }
                if let Some(workspace) = &mut self.workspace {
                    let bar = ui.max_rect();
                    let left = (bar.center().x - PLAY_CONTROLS_OFFSET).max(ui.cursor().left() + GAP);
                    let rect = Rect::from_min_size(egui::pos2(left, bar.top()), vec2(bar.right() - left, ROW - 2.0));
                    let mut controls =
                        ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
                    controls.spacing_mut().item_spacing.x = 2.0;
                    workspace.play_controls(&mut controls, actions);
                }
            });
        });
    }

    fn menu(&self, ui: &mut Ui, groups: &[&[Command]], actions: &mut Vec<Action>) {
        ui.set_min_width(230.0);
        ui.spacing_mut().button_padding.x = GAP;
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for command in *group {
                let step = self.document().and_then(|document| match command {
                    Command::Undo => document.undo_label(),
                    Command::Redo => document.redo_label(),
                    _ => None,
                });
                let label = step.map_or(command.label().into(), |step| format!("{}: {step}", command.label()));
                if menu_item(ui, *command, &label, self.status(*command)) {
                    actions.push(Action::Command(*command));
                }
            }
        }
    }
}
