//! The manual, in a window of its own that stays open while one works.

mod page;

use egui::{Frame, ScrollArea, Sense, Ui, vec2};
use throughline_manual::{Block, Bookmark, CONTENTS, PAGES};

use super::pictures::Pictures;
use crate::theme::{self, GAP, icon, palette};
use crate::widgets::{ListRow, filter_field, from_the_right, icon_button, landmark};

const SIDE_WIDTH: f32 = 210.0;
const LARGEST: egui::Vec2 = vec2(1000.0, 860.0);

#[derive(Default)]
pub struct Manual {
    /// Where the reader has been, with the latest last. It is closed while there is none.
    trail: Vec<Bookmark>,
    /// It has yet to scroll to the latest.
    has_jumped: bool,
    query: String,
    found: Vec<Bookmark>,
}

impl Manual {
    /// Such as `levels.md#get-about`.
    pub fn open(&mut self, link: &str) {
        self.go_to(Bookmark::CONTENTS.follow(link).unwrap_or(Bookmark::CONTENTS));
    }

    fn go_to(&mut self, bookmark: Bookmark) {
        self.trail.extend((self.trail.last() != Some(&bookmark)).then_some(bookmark));
        self.has_jumped = true;
    }

    pub fn show(&mut self, ctx: &egui::Context, pictures: &mut Pictures) {
        let Some(&here) = self.trail.last() else { return };
        let screen = ctx.content_rect();
        let size = (screen.size() * vec2(0.72, 0.8)).min(LARGEST);
        let window = egui::Window::new("Manual").title_bar(false).order(egui::Order::Foreground).default_size(size);
        window.default_pos(screen.center() - size / 2.0).min_size(vec2(2.5 * SIDE_WIDTH, 240.0)).show(ctx, |ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            self.bar(ui, here);
            let side = egui::Panel::left("manual side").frame(Frame::new()).exact_size(SIDE_WIDTH).resizable(false);
            side.show(ui, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.side(ui, here)));
            let jump = (self.trail.last() == Some(&here) && std::mem::take(&mut self.has_jumped)).then_some(here.block);
            let middle = egui::CentralPanel::default().frame(Frame::new().inner_margin(egui::Margin::symmetric(16, 0)));
            let shown = middle.show(ui, |ui| {
                landmark(ui, "page", ui.max_rect(), || format!("Manual page {}", here.title()));
                let scrolled = ScrollArea::vertical().id_salt(here.page).animated(false).auto_shrink(false);
                scrolled.show(ui, |ui| page::show(ui, here, jump, pictures)).inner
            });
            if let Some(bookmark) = shown.inner {
                self.go_to(bookmark);
            }
        });
    }

    fn bar(&mut self, ui: &mut Ui, here: Bookmark) {
        ui.horizontal(|ui| {
            if filter_field(ui, &mut self.query, "Search the manual", SIDE_WIDTH - 2.0 * GAP).changed() {
                self.found = throughline_manual::search(&self.query);
            }
            if ui
                .add_enabled_ui(self.trail.len() > 1, |ui| icon_button(ui, icon::ARROW_LEFT, "Previous page"))
                .inner
                .clicked()
            {
                self.trail.pop();
                self.has_jumped = true;
            }
            if icon_button(ui, icon::LIST, "Contents").clicked() {
                self.open(CONTENTS);
            }
            ui.add(egui::Label::new(egui::RichText::new(here.title()).weak()).selectable(false));
            if from_the_right(ui, |ui| icon_button(ui, icon::X, "Close the manual")).clicked() {
                self.trail.clear();
            }
        });
    }

    /// What a search has found, or else the contents.
    fn side(&mut self, ui: &mut Ui, here: Bookmark) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut chosen = None;
        let mut entry = |ui: &mut Ui, to: Bookmark, text: &str, remark: &str, selected: bool| {
            let row = ListRow { remark, selected, ..ListRow::new(icon::FILE_TEXT, palette(ui).weak, text) };
            chosen = chosen.or(row.show(ui, Sense::click()).clicked().then_some(to));
        };
        if self.query.trim().is_empty() {
            for block in &PAGES[CONTENTS][1..] {
                if let Block::Heading { spans, .. } = block {
                    ui.add_space(GAP);
                    ui.label(egui::RichText::new(throughline_manual::plain(spans)).font(theme::bold(12.5)).weak());
                } else if let Block::Table(rows) = block {
                    for span in rows.iter().filter_map(|row| row.first()?.first()) {
                        if let Some(to) = span.link.as_ref().and_then(|link| here.follow(link)) {
                            entry(ui, to, &span.text, "", to.page == here.page);
                        }
                    }
                }
            }
        } else if self.found.is_empty() {
            ui.weak("No page has those words.");
        } else {
            for &to in &self.found {
                entry(ui, to, &to.heading(), &if to.block > 0 { to.title() } else { String::new() }, to == here);
            }
        }
        if let Some(bookmark) = chosen {
            self.go_to(bookmark);
        }
    }
}
