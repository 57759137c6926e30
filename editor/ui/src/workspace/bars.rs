//! The workspace's part of the bar at the top, and the status bar.

use egui::{Frame, Margin, RichText, Ui};
use throughline_document::FileError;
use throughline_schemas::problem::Severity;

use super::layout::LAYOUTS;
use super::{Workspace, play_controls};
use crate::action::Action;
use crate::commands::Command;
use crate::controls::command_buttons;
use crate::panels::Tab;
use crate::theme::{GAP, icon, palette};
use crate::widgets::{count, divider, from_the_right, icon_text, named};

const NOTICE_SECONDS: f64 = 6.0;

impl Workspace {
    pub fn play_controls(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        play_controls::show(ui, &mut self.split(actions).0);
        from_the_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            ui.add(egui::Label::new(self.name()).truncate());
            if self.state.document.is_dirty() && ui.available_width() > 110.0 {
                ui.weak("Unsaved changes");
            } else if self.state.document.is_read_only() {
                ui.colored_label(palette(ui).warning, "Read-only").on_hover_text(FileError::NewerFormat.to_string());
            }
        });
    }

    /// Back and forward, and a button for each layout.
    fn ways_about(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let current = self.arrangement.layout;
        let cx = &mut self.split(actions).0;
        ui.spacing_mut().item_spacing.x = 2.0;
        command_buttons(ui, cx, &[Command::Back, Command::Forward]);
        divider(ui);
        for (command, layout) in LAYOUTS {
            let button = named(ui.selectable_label(layout == current, format!("{layout:?}")), command.label());
            if button.on_hover_text(format!("{}  {}", command.label(), command.shortcut_text(ui.ctx()))).clicked() {
                cx.run(command);
            }
        }
        command_buttons(ui, cx, &[Command::Maximise]);
        divider(ui);
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let palette = palette(ui);
        let frame = Frame::new().fill(palette.window).inner_margin(Margin::symmetric(GAP as i8, 1));
        egui::Panel::bottom("status bar").frame(frame).show_separator_line(false).show(ui, |ui| {
            ui.horizontal(|ui| {
                self.ways_about(ui, actions);
                ui.spacing_mut().item_spacing.x = GAP;
                let errors = self.state.analysis.errors().count();
                let warnings = self.state.analysis.problems.len() - errors;
                let ((glyph, tint), text) = match (errors, warnings) {
                    (0, 0) => ((icon::CHECK_CIRCLE, palette.weak), "No problems".into()),
                    (0, _) => (palette.severity(Severity::Warning), count(warnings, "warning")),
                    _ => (
                        palette.severity(Severity::Error),
                        format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
                    ),
                };
                let button = egui::Button::new((icon_text(glyph, tint), RichText::new(&text).small())).frame(false);
                if named(ui.add(button), &text).on_hover_text("Show the problems").clicked() {
                    self.open_tab(Tab::Problems);
                }

                let now = ui.input(|input| input.time);
                self.notice.take_if(|(_, since)| now - *since > NOTICE_SECONDS);
                if let Some((text, since)) = &self.notice {
                    ui.label(RichText::new(text).small().color(palette.strong));
                    ui.ctx().request_repaint_after_secs((since + NOTICE_SECONDS - now) as f32 + 0.1);
                }
                from_the_right(ui, |ui| {
                    ui.add(
                        egui::Label::new(
                            RichText::new(
                                self.hint.replace("Ctrl", &ui.ctx().format_modifiers(egui::Modifiers::COMMAND)),
                            )
                            .small()
                            .weak(),
                        )
                        .truncate(),
                    )
                });
            });
        });
    }
}
