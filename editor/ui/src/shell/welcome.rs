//! What the window shows while no project is open.

use egui::{Frame, Response, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};
use throughline_samples::SAMPLES;

use super::paths::Purpose;
use super::{Departure, Editor};
use crate::commands::Command;
use crate::theme::{self, GAP, RADIUS, ROW, icon, palette};
use crate::widgets::{ListRow, paint_text, sentence};

const WIDTH: f32 = 800.0;

impl Editor {
    pub(super) fn welcome(&mut self, ui: &mut Ui) {
        let palette = palette(ui);
        egui::CentralPanel::default().frame(Frame::new().fill(palette.panel)).show(ui, |ui| {
            let side = ((ui.available_width() - WIDTH) / 2.0).max(GAP);
            let top = ((ui.available_height() - 400.0 - self.recent.len() as f32 * ROW) / 2.5).max(2.0 * GAP);
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.add_space(top);
                ui.horizontal_top(|ui| {
                    ui.add_space(side);
                    ui.vertical(|ui| {
                        ui.set_width(WIDTH);
                        self.welcome_column(ui);
                    });
                });
            });
        });
    }

    fn welcome_column(&mut self, ui: &mut Ui) {
        let palette = palette(ui);
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        ui.label(RichText::new("Throughline").font(theme::bold(30.0)).color(palette.strong));
        ui.label(RichText::new("Author what happens in your game, check it, and play it at once.").size(14.0).weak());
        ui.add_space(2.0 * GAP);
        ui.horizontal(|ui| {
            for (command, summary) in
                [(Command::NewProject, "A room and a spawn point"), (Command::OpenProject, "Or drop its folder here")]
            {
                if card(ui, command.icon(), command.label(), summary).clicked() {
                    self.run(command);
                }
            }
        });

        heading(ui, "Samples");
        for pair in SAMPLES.chunks(2) {
            ui.horizontal(|ui| {
                for sample in pair {
                    if card(ui, sample_icon(sample.name), &sentence(sample.name), sample.summary).clicked() {
                        self.ask_for_path(Purpose::Create(Some(sample)));
                    }
                }
            });
        }
        if !self.recent.is_empty() {
            heading(ui, "Recent");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for path in self.recent.clone() {
            let (name, remark) = (path.file_name().unwrap_or_default().to_string_lossy(), &path.to_string_lossy());
            if (ListRow { remark, ..ListRow::new(icon::FOLDER, palette.weak, &name) })
                .show(ui, Sense::click())
                .clicked()
            {
                self.depart(Departure::Open(path));
            }
        }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(2.0 * GAP);
    ui.label(RichText::new(text).font(theme::bold(12.5)).weak());
}

fn sample_icon(name: &str) -> &'static str {
    match name {
        "contract" => icon::CHATS,
        "arena" => icon::TROPHY,
        "robots" => icon::ROBOT,
        "casefile" => icon::DETECTIVE,
        "quarry" => icon::PACKAGE,
        "locked-out" => icon::LOCK_KEY,
        _ => icon::HOUSE_LINE,
    }
}

fn card(ui: &mut Ui, glyph: &str, title: &str, summary: &str) -> Response {
    let (palette, (rect, response)) =
        (palette(ui), ui.allocate_exact_size(vec2((WIDTH - GAP) / 2.0, 64.0), Sense::click()));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, title));
    ui.painter().rect_filled(
        rect,
        2 * RADIUS,
        if response.hovered() || response.has_focus() { palette.control } else { palette.raised },
    );
    ui.painter().text(
        rect.left_center() + vec2(28.0, 0.0),
        egui::Align2::CENTER_CENTER,
        glyph,
        theme::icons(24.0),
        palette.accent,
    );
    let text = rect.with_min_x(rect.left() + 52.0);
    paint_text(ui, text.translate(vec2(0.0, -9.0)), title, theme::bold(13.0), palette.strong);
    paint_text(ui, text.translate(vec2(0.0, 9.0)), summary, theme::body(), palette.weak);
    response
}
