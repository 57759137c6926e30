//! Lays out one page of the manual.

use egui::{Align, FontId, Frame, Label, Layout, RichText, ScrollArea, Ui, vec2};
use throughline_manual::{Block, Bookmark, PAGES, Span, plain};

use crate::shell::pictures::Pictures;
use crate::theme::{self, GAP, RADIUS, palette};

const TEXT_SIZE: f32 = 13.5;
const LINE_HEIGHT: f32 = 20.0;
const INDENT: f32 = 24.0;
const WIDEST: f32 = 760.0;

/// `jump` is a block to scroll to. Returns where a link leads that was clicked.
pub fn show(ui: &mut Ui, here: Bookmark, jump: Option<usize>, pictures: &mut Pictures) -> Option<Bookmark> {
    let mut page = Page { here, clicked: None };
    ui.set_width((ui.available_width() - 2.0 * GAP).min(WIDEST));
    ui.spacing_mut().interact_size.y = LINE_HEIGHT;
    for (index, block) in PAGES[here.page].iter().enumerate() {
        let rect = ui.push_id(index, |ui| page.block(ui, block, pictures)).response.rect;
        if jump == Some(index) {
            ui.scroll_to_rect_animation(rect, Some(Align::TOP), egui::style::ScrollAnimation::none());
        }
    }
    page.clicked
}

struct Page {
    here: Bookmark,
    clicked: Option<Bookmark>,
}

impl Page {
    fn block(&mut self, ui: &mut Ui, block: &Block, pictures: &mut Pictures) {
        match block {
            Block::Heading { level, spans, .. } => {
                let size = [24.0, 17.0, 14.0][usize::from(*level).min(3) - 1];
                ui.add_space(GAP);
                ui.label(RichText::new(plain(spans)).font(theme::bold(size)).color(palette(ui).strong));
            }
            Block::Paragraph { depth, marker, spans } => indented(ui, *depth, marker.as_deref(), |ui| {
                self.text(ui, spans, false);
            }),
            Block::Code { depth, text } => indented(ui, *depth, None, |ui| {
                Frame::new().fill(palette(ui).canvas).corner_radius(RADIUS).inner_margin(GAP).show(ui, |ui| {
                    let code = Label::new(RichText::new(text).monospace()).selectable(true).extend();
                    ScrollArea::horizontal().auto_shrink([false, true]).show(ui, |ui| ui.add(code));
                });
            }),
            Block::Picture { path, description } => {
                if let Some(picture) = throughline_manual::picture(path).and_then(|file| pictures.get(ui.ctx(), file)) {
                    let size = picture.size_vec2() * (ui.available_width() / picture.size_vec2().x).min(1.0);
                    ui.add(egui::Image::new((picture.id(), size)).corner_radius(RADIUS).alt_text(description));
                }
            }
            Block::Table(rows) => self.table(ui, rows),
        }
    }

    fn text(&mut self, ui: &mut Ui, spans: &[Span], is_a_header: bool) {
        let palette = palette(ui);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
            for span in spans {
                let mut text = RichText::new(&span.text).line_height(Some(LINE_HEIGHT));
                text = if span.is_code {
                    text.font(FontId::monospace(TEXT_SIZE - 1.0)).color(palette.strong)
                } else if span.is_bold || is_a_header {
                    text.font(theme::bold(TEXT_SIZE)).color(palette.strong)
                } else {
                    text.font(FontId::proportional(TEXT_SIZE))
                };
                text = if span.is_italic { text.italics() } else { text };
                match span.link.as_ref().and_then(|link| self.here.follow(link)) {
                    Some(to) if ui.link(text.clone().color(palette.accent)).clicked() => self.clicked = Some(to),
                    Some(_) => {}
                    None => _ = ui.add(Label::new(text).selectable(true)),
                }
            }
        });
    }

    fn table(&mut self, ui: &mut Ui, rows: &[Vec<Vec<Span>>]) {
        // Long texts can wrap and short ones should not, so a column's share grows more slowly than its longest.
        let longest = |column: usize| rows.iter().map(|row| plain(&row[column]).len()).max().unwrap_or(0);
        let shares = Vec::from_iter((0..rows[0].len()).map(|column| (longest(column).clamp(8, 120) as f32).powf(0.7)));
        let unit = (ui.available_width() - GAP * (shares.len() + 1) as f32) / shares.iter().sum::<f32>();
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, row) in rows.iter().enumerate() {
            let fill = if index % 2 == 0 { palette(ui).canvas } else { egui::Color32::TRANSPARENT };
            Frame::new().fill(fill).inner_margin(vec2(GAP, 3.0)).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    for (cell, share) in row.iter().zip(&shares) {
                        ui.allocate_ui_with_layout(vec2(unit * share, 0.0), Layout::top_down(Align::Min), |ui| {
                            ui.set_width(unit * share);
                            self.text(ui, cell, index == 0);
                        });
                    }
                });
            });
        }
    }
}

fn indented(ui: &mut Ui, depth: usize, marker: Option<&str>, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.add_space(INDENT * depth as f32);
        let (corner, font) = (ui.cursor().left_top() + vec2(-GAP, 0.0), FontId::proportional(TEXT_SIZE));
        ui.painter().text(corner, egui::Align2::RIGHT_TOP, marker.unwrap_or_default(), font, palette(ui).weak);
        ui.vertical(contents);
    });
}
