//! What a game would show its player: the tasks at hand, and the ending.

use egui::{Align, Frame, Layout, Rect, RichText, Ui, UiBuilder};
use throughline_schemas::Project;
use throughline_schemas::content::{Outcome, Quest};

use super::Preview;
use crate::theme::{self, GAP, RADIUS, icon, palette};
use crate::widgets::{icon_text, sentence};

impl Preview {
    pub fn heads_up_display(&self, ui: &mut Ui, project: &Project, rect: Rect) {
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
}
