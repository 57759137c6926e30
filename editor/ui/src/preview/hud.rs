//! What a game would show its player: the tasks at hand, and the ending.

use egui::{Align, Frame, Layout, Rect, RichText, Ui, UiBuilder};
use throughline_schemas::Project;
use throughline_schemas::content::{Outcome, Quest};

use super::Preview;
use crate::theme::{self, GAP, RADIUS, icon, palette};
use crate::widgets::{ListRow, from_the_right, icon_button, icon_text, sentence};

impl Preview {
    pub fn heads_up_display(&mut self, ui: &mut Ui, project: &Project, rect: Rect) {
        let palette = palette(ui);
        ui.painter().rect_stroke(
            rect,
            0,
            (1.5, if self.paused { palette.weak } else { palette.running }),
            egui::StrokeKind::Inside,
        );
        let mut corner = ui.new_child(UiBuilder::new().max_rect(rect.shrink(GAP)).layout(Layout::top_down(Align::Min)));
        corner.spacing_mut().item_spacing = egui::vec2(6.0, 4.0);
        corner.spacing_mut().interact_size.y = 0.0;
        let card = Frame::new().fill(palette.window.gamma_multiply(0.85)).corner_radius(RADIUS).inner_margin(GAP);
        let line = |ui: &mut Ui, glyph, tint, text: String| {
            _ = ui.horizontal(|ui| (ui.label(icon_text(glyph, tint)), ui.label(text)))
        };

        self.hand_and_terminal(ui, rect, card);
        let (program, logic) = (self.session().program().compiled(), self.session().logic());
        for (index, machine) in program.quests.iter() {
            let (progress, title) =
                (logic.quest(index), project.find::<Quest>(&machine.id).map(|(_, quest)| &quest.title));
            let Some(state) =
                progress.node.map(|node| &machine.states[node]).filter(|_| corner.available_height() > 0.0)
            else {
                continue;
            };
            card.show(&mut corner, |ui| {
                let title = title.filter(|title| !title.is_empty()).cloned().unwrap_or_else(|| sentence(&machine.id));
                ui.label(RichText::new(title).font(theme::bold(12.5)).color(palette.strong));
                match state.ends {
                    Some(Outcome::Success) => line(ui, icon::CHECK_CIRCLE, palette.running, "Complete".into()),
                    Some(Outcome::Failure) => line(ui, icon::X_CIRCLE, palette.weak, "Failed".into()),
                    None => state.tasks.iter().zip(&progress.counts).for_each(|(task, count)| {
                        let (glyph, tint) = if *count >= task.needed {
                            (icon::CHECK_SQUARE, palette.running)
                        } else {
                            (icon::SQUARE, palette.weak)
                        };
                        let text = if task.text.is_empty() { sentence(&task.id) } else { task.text.to_string() };
                        line(
                            ui,
                            glyph,
                            tint,
                            if task.needed > 1 { format!("{text}  {count}/{}", task.needed) } else { text },
                        );
                    }),
                }
            });
        }
        if let Some(ending) = logic.ending() {
            card.show(&mut corner, |ui| {
                line(ui, icon::FLAG_CHECKERED, palette.running, format!("Ending: {}", program.id(ending)))
            });
        }
    }

    /// Plain stand-ins for what the player holds, and for a terminal's screen.
    fn hand_and_terminal(&mut self, ui: &mut Ui, rect: Rect, card: Frame) {
        if let Some(held) = self.in_hand() {
            let foot = UiBuilder::new().max_rect(rect.shrink(GAP).with_min_y(rect.bottom() - 46.0));
            card.show(&mut ui.new_child(foot), |ui| {
                ui.horizontal(|ui| {
                    ui.label(icon_text(icon::HAND_GRABBING, palette(ui).warning));
                    ui.label(format!("Holding {}", held.model));
                    held.offers
                        .iter()
                        .filter(|(words, _)| ui.button(words).clicked())
                        .for_each(|(_, line)| self.accept(line));
                });
            });
        }

        let stage = self.recording.stage();
        let has_arrived = stage.current().is_some_and(|player| stage.route(player).next().is_none());
        let Some(terminal) = self.terminal.clone().filter(|_| has_arrived) else { return };
        let (files, mut line) = (self.session().files(&terminal), None);
        let screen = Rect::from_center_size(rect.center(), egui::vec2(340.0, 240.0).min(rect.size()));
        card.fill(palette(ui).raised).show(
            &mut ui.new_child(UiBuilder::new().max_rect(screen).sense(egui::Sense::click())),
            |ui| {
                ui.set_width(ui.available_width());
                ui.spacing_mut().item_spacing.y = 4.0;
                let open = files.iter().find(|file| file.open);
                ui.horizontal(|ui| {
                    ui.label(RichText::new(open.map_or(&*terminal, |file| file.title)).font(theme::bold(12.5)));
                    if from_the_right(ui, |ui| icon_button(ui, icon::X, "Close the screen")).clicked() {
                        line = Some(open.map(|_| format!("close {terminal}")));
                    }
                });
                egui::ScrollArea::vertical().show(ui, |ui| match open {
                    Some(file) => _ = ui.label(file.text),
                    None => files.iter().for_each(|file| {
                        let title = if file.title.is_empty() { file.id } else { file.title };
                        if ListRow::new(icon::FILE_TEXT, palette(ui).weak, title)
                            .show(ui, egui::Sense::click())
                            .clicked()
                        {
                            line = Some(Some(format!("open {terminal} {}", file.id)));
                        }
                    }),
                });
            },
        );
        match line {
            Some(Some(line)) => self.command(&line),
            Some(None) => self.terminal = None,
            None => {}
        }
    }
}
