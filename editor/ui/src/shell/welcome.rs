//! What the window shows while no project is open.

use egui::{Frame, Response, RichText, Sense, TextureHandle, Ui, WidgetInfo, WidgetType, vec2};
use throughline_samples::{SAMPLES, Sample};

use super::paths::Purpose;
use super::{Departure, Editor};
use crate::commands::Command;
use crate::theme::{self, GAP, RADIUS, ROW, icon, palette};
use crate::widgets::{ListRow, paint_text, sentence};

const WIDTH: f32 = 1000.0;
const SAMPLES_IN_A_ROW: usize = 4;
/// Of all but the recent projects.
const HEIGHT: f32 = 620.0;

impl Editor {
    pub(super) fn welcome(&mut self, ui: &mut Ui) {
        let palette = palette(ui);
        egui::CentralPanel::default().frame(Frame::new().fill(palette.panel)).show(ui, |ui| {
            let side = ((ui.available_width() - WIDTH) / 2.0).max(GAP);
            let top = ((ui.available_height() - HEIGHT - self.recent.len() as f32 * ROW) / 2.5).max(2.0 * GAP);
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
            let starts = [
                (Command::NewProject, "A room and a spawn point"),
                (Command::OpenProject, "Or drop its folder here"),
                (Command::Manual, "Your first game, and a guide for each craft"),
            ];
            for (command, summary) in starts {
                if card(ui, command.icon(), command.label(), summary).clicked() {
                    self.run(command);
                }
            }
        });

        heading(ui, "Samples");
        for row in SAMPLES.chunks(SAMPLES_IN_A_ROW) {
            ui.horizontal(|ui| {
                for sample in row {
                    if sample_card(ui, sample, self.pictures.get(ui.ctx(), sample.picture)).clicked() {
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

/// One of so many in a row.
fn blank_card(ui: &mut Ui, title: &str, in_a_row: usize, height: f32) -> Response {
    let width = (WIDTH + GAP) / in_a_row as f32 - GAP;
    let (palette, (rect, response)) = (palette(ui), ui.allocate_exact_size(vec2(width, height), Sense::click()));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, title));
    let fill = if response.hovered() || response.has_focus() { palette.control } else { palette.raised };
    ui.painter().rect_filled(rect, 2 * RADIUS, fill);
    response
}

fn sample_card(ui: &mut Ui, sample: &Sample, picture: Option<TextureHandle>) -> Response {
    let (palette, title) = (palette(ui), sentence(sample.name));
    let response = blank_card(ui, &title, SAMPLES_IN_A_ROW, 204.0);
    let (above, below) = response.rect.split_top_bottom_at_y(response.rect.top() + response.rect.width() * 9.0 / 16.0);
    if let Some(picture) = picture {
        let corners = egui::CornerRadius { sw: 0, se: 0, ..(2 * RADIUS).into() };
        egui::Image::new(&picture).corner_radius(corners).paint_at(ui, above);
    }
    let (text, painter) = (below.shrink2(vec2(10.0, GAP)), ui.painter());
    let title = painter.text(text.min, egui::Align2::LEFT_TOP, title, theme::bold(13.0), palette.strong);
    let summary = painter.layout(sample.summary.into(), theme::body(), palette.weak, text.width());
    painter.galley(title.left_bottom() + vec2(0.0, 3.0), summary, palette.weak);
    response
}

fn card(ui: &mut Ui, glyph: &str, title: &str, summary: &str) -> Response {
    let response = blank_card(ui, title, 3, 60.0);
    let (palette, rect) = (palette(ui), response.rect);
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
