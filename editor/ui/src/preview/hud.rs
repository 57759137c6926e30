//! What a game would show its player: the tasks at hand, what they carry, and the ending.

use egui::{Align, Color32, Frame, Layout, Rect, RichText, Ui, UiBuilder};
use throughline_runtime::{Counter, Time};
use throughline_schemas::command::OwnedCommand;

use super::journal::{item_icon, item_name};
use super::{Preview, clock};
use crate::media::Media;
use crate::theme::{self, GAP, RADIUS, icon, palette};
use crate::widgets::{ListRow, from_the_right, icon_button, icon_text, sentence};

/// The journal lists the rest.
const MOST_ITEMS: usize = 5;

/// The author's words for something, or while there are none, its id.
pub(super) fn words_or_id(words: &str, id: &str) -> String {
    if words.is_empty() { sentence(id) } else { words.into() }
}

fn line(ui: &mut Ui, glyph: &str, tint: Color32, text: String) {
    ui.horizontal(|ui| (ui.label(icon_text(glyph, tint)), ui.label(text)));
}

pub(super) fn counter_line(ui: &mut Ui, &Counter { id, text, count, needed, optional, .. }: &Counter) {
    let palette = palette(ui);
    let (glyph, tint) =
        if count >= needed { (icon::CHECK_SQUARE, palette.running) } else { (icon::SQUARE, palette.weak) };
    let mut text = words_or_id(text, id);
    text.extend((needed > 1).then(|| format!("  {count}/{needed}")));
    text.extend(optional.then_some("  (optional)"));
    line(ui, glyph, tint, text);
}

pub(super) fn time_left(ui: &mut Ui, left: Option<Time>) {
    if let Some(left) = left {
        ui.label(RichText::new(format!("{} left", clock(left))).color(palette(ui).warning));
    }
}

impl Preview {
    /// Whether the screen has the game's own tasks, lines, scores or ending on it.
    pub fn gives_directions(&self) -> bool {
        let is_occupied =
            |player| !self.session().hud(player).is_empty() || self.session().scoreboard(player).is_some();
        self.session().ending().is_some()
            || !self.has_control()
            || self.said().is_some()
            || self.recording.stage().current().is_some_and(is_occupied)
    }

    pub fn heads_up_display(&mut self, ui: &mut Ui, rect: Rect, media: &mut Media) {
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

        if let Some(player) = self.recording.stage().current().filter(|_| self.journal.is_some()) {
            return self.journal(ui, rect, card, player, media);
        }
        self.cutscene_controls(ui, rect, card);
        if self.has_control() {
            self.minigames(ui, rect, card);
            self.hand_and_terminal(ui, rect, card);
        }
        if self.said().is_some() || self.remark().is_some() {
            let width = (rect.width() - 4.0 * GAP).min(620.0);
            let area = egui::Area::new(ui.id().with("dialogue box"))
                .pivot(egui::Align2::CENTER_BOTTOM)
                .fixed_pos(rect.center_bottom() - egui::vec2(0.0, GAP));
            // Play goes on under a remark.
            area.interactable(self.said().is_some()).constrain_to(rect).show(ui.ctx(), |ui| {
                card.fill(palette.window).inner_margin(1.5 * GAP).show(ui, |ui| {
                    ui.set_width(width - 3.0 * GAP);
                    self.dialogue_box(ui, rect.height() * 0.6, media)
                })
            });
        }
        if !self.has_control() {
            return;
        }
        let (program, logic) = (self.session().program().compiled(), self.session().logic());
        if let Some(ending) = logic.ending() {
            let top = rect.with_min_y(rect.top() + rect.height() / 5.0);
            let builder = UiBuilder::new()
                .id_salt("ending")
                .max_rect(Rect::from_center_size(top.center(), egui::vec2(340.0, top.height())));
            card.inner_margin(2.0 * GAP).show(&mut ui.new_child(builder), |ui| {
                ui.vertical_centered(|ui| {
                    ui.label(RichText::new("The end").color(palette.running));
                    let title =
                        RichText::new(sentence(&program.id(ending))).font(theme::bold(22.0)).color(palette.strong);
                    crate::widgets::landmark(ui, "ending", ui.max_rect(), || format!("Ending: {}", program.id(ending)));
                    ui.label(title);
                });
            });
        }
        for heading in self.recording.stage().current().map(|player| self.session().hud(player)).unwrap_or_default() {
            if corner.cursor().top() > rect.bottom() {
                break;
            }
            card.show(&mut corner, |ui| {
                let title = words_or_id(heading.title, heading.id);
                ui.horizontal(|ui| {
                    ui.label(RichText::new(title).font(theme::bold(12.5)).color(palette.strong));
                    time_left(ui, heading.time_left);
                });
                for counter in heading.counters.iter() {
                    counter_line(ui, counter);
                }
                if heading.counters.is_empty() {
                    ui.weak(sentence(heading.at));
                }
            });
        }
        self.pockets(&mut corner, card, media);
    }

    fn pockets(&self, ui: &mut Ui, card: Frame, media: &mut Media) {
        let items = self.recording.stage().current().map(|player| self.session().inventory(player)).unwrap_or_default();
        if items.is_empty() || ui.cursor().top() > ui.max_rect().bottom() {
            return;
        }
        card.show(ui, |ui| {
            for item in items.iter().take(MOST_ITEMS) {
                ui.horizontal(|ui| (item_icon(ui, 16.0, item, media), ui.label(item_name(item))));
            }
            if items.len() > MOST_ITEMS {
                ui.weak(format!("and {} more", items.len() - MOST_ITEMS));
            }
        });
    }

    /// Plain stand-ins for what the player holds, and for a terminal's screen.
    fn hand_and_terminal(&mut self, ui: &mut Ui, rect: Rect, card: Frame) {
        if let Some(held) = self.in_hand() {
            let foot = UiBuilder::new().max_rect(rect.shrink(GAP).with_min_y(rect.bottom() - 46.0));
            card.show(&mut ui.new_child(foot), |ui| {
                ui.horizontal(|ui| {
                    ui.label(icon_text(icon::HAND_GRABBING, palette(ui).warning));
                    ui.label(format!("Holding {}", held.model));
                    for (words, command) in &held.offers {
                        if ui.button(words).clicked() {
                            self.accept(command);
                        }
                    }
                });
            });
        }

        let stage = self.recording.stage();
        let has_arrived = stage.current().is_some_and(|player| stage.route(player).next().is_none());
        let Some(terminal) = self.terminal.clone().filter(|_| has_arrived) else { return };
        let (files, mut command, mut is_left) = (self.session().files(&terminal), None, false);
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
                        match open {
                            Some(_) => command = Some(OwnedCommand::Close(terminal.clone())),
                            None => is_left = true,
                        }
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
                            command = Some(OwnedCommand::Open { terminal: terminal.clone(), file: file.id.into() });
                        }
                    }),
                });
            },
        );
        if let Some(command) = command {
            self.perform(&command);
        } else if is_left {
            self.terminal = None;
        }
    }
}
