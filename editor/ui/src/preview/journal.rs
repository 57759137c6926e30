//! The journal and the inventory, as a game might show them.

use egui::{Frame, Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};
use throughline_runtime::{Carried, JournalQuest, PlayerId};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::id::Kind;

use super::Preview;
use super::hud::{counter_line, time_left, words_or_id};
use crate::media::Media;
use crate::theme::{self, GAP, icon, kind_icon, palette};
use crate::widgets::{self, capitalised, from_the_right, icon_button, named};

const LARGEST: egui::Vec2 = vec2(640.0, 440.0);

impl Preview {
    /// The game waits while it is read, since it hides all else.
    pub(super) fn toggle_journal(&mut self) {
        match self.journal.take() {
            Some(was_running) => self.paused = !was_running,
            None => (self.journal, self.paused) = (Some(!self.paused), true),
        }
    }

    pub(super) fn journal(&mut self, ui: &mut Ui, rect: Rect, card: Frame, player: PlayerId, media: &mut Media) {
        let page = Rect::from_center_size(rect.center(), LARGEST.min(rect.size() - egui::Vec2::splat(2.0 * GAP)));
        let mut abandoned = None;
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("journal").max_rect(page).sense(egui::Sense::click()));
        card.fill(palette(ui).window).inner_margin(1.5 * GAP).show(ui, |ui| {
            ui.set_min_size(ui.available_size());
            ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
            ui.spacing_mut().interact_size.y = 0.0;
            let whole = ui.available_rect_before_wrap();
            let (left, right) = whole.split_left_right_at_fraction(0.62);
            let quests = &mut ui
                .new_child(UiBuilder::new().id_salt("quests").max_rect(left.with_max_x(left.right() - 2.0 * GAP)));
            title(quests, "Journal", |_| {});
            abandoned = self.quests(quests, player);
            ui.painter().vline(right.left() - GAP, right.y_range(), (1.0, palette(ui).line));
            let items = &mut ui.new_child(UiBuilder::new().id_salt("items").max_rect(right));
            title(items, "Inventory", |ui| {
                if icon_button(ui, icon::X, "Close the journal").clicked() {
                    self.toggle_journal();
                }
            });
            self.items(items, player, media);
        });
        if let Some(quest) = abandoned {
            self.perform(&OwnedCommand::Abandon(quest));
        }
    }

    /// Returns the one that is to be abandoned.
    fn quests(&self, ui: &mut Ui, player: PlayerId) -> Option<String> {
        let (mut quests, mut abandoned) = (self.session().journal(player), None);
        quests.sort_by_key(|quest| quest.status != "active");
        if quests.is_empty() {
            ui.weak("No quest has started.");
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for quest in &quests {
                if quest_page(ui, quest) {
                    abandoned = Some(quest.id.to_owned());
                }
                ui.add_space(GAP);
            }
        });
        abandoned
    }

    fn items(&self, ui: &mut Ui, player: PlayerId, media: &mut Media) {
        let items = self.session().inventory(player);
        if items.is_empty() {
            ui.weak("Nothing is carried.");
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for item in &items {
                ui.horizontal_top(|ui| {
                    item_icon(ui, 32.0, item, media);
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing.y = 1.0;
                        ui.add(egui::Label::new(RichText::new(item_name(item)).color(palette(ui).strong)).wrap());
                        if !item.description.is_empty() {
                            ui.add(egui::Label::new(RichText::new(item.description).small().weak()).wrap());
                        }
                    });
                });
            }
        });
    }
}

fn title(ui: &mut Ui, text: &str, at_the_end: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), theme::ROW),
        egui::Layout::left_to_right(egui::Align::Center),
        |ui| {
            ui.label(RichText::new(text).font(theme::bold(14.0)).color(palette(ui).strong));
            from_the_right(ui, at_the_end);
        },
    );
}

/// Returns whether it is to be abandoned.
fn quest_page(ui: &mut Ui, quest: &JournalQuest) -> bool {
    let (palette, title, mut abandons) = (palette(ui), words_or_id(quest.title, quest.id), false);
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(&title).font(theme::bold(13.0)).color(palette.kind(Kind::Quest)));
        let tint = match quest.status {
            "succeeded" => palette.running,
            "failed" => palette.error,
            _ => palette.weak,
        };
        if quest.status != "active" {
            ui.label(RichText::new(capitalised(quest.status)).small().color(tint));
        }
        if quest.completions > 1 {
            ui.label(RichText::new(format!("done {} times", quest.completions)).small().weak());
        }
        time_left(ui, quest.time_left);
        abandons = quest.can_be_abandoned && named(ui.small_button("Abandon"), &format!("Abandon {title}")).clicked();
    });
    if !quest.description.is_empty() {
        ui.label(RichText::new(quest.description).italics().weak());
    }
    for (at, entry) in quest.entries.iter().enumerate() {
        let is_latest = at + 1 == quest.entries.len();
        ui.label(RichText::new(entry.text).color(if is_latest { palette.text } else { palette.weak }));
    }
    for counter in &quest.counters {
        counter_line(ui, counter);
    }
    abandons
}

pub(super) fn item_name(item: &Carried) -> String {
    let name = words_or_id(item.name, item.item);
    if item.count > 1 { format!("{name} ×{}", item.count) } else { name }
}

pub(super) fn item_icon(ui: &mut Ui, side: f32, item: &Carried, media: &mut Media) {
    let picture = item.icon.and_then(|file| media.picture(file));
    widgets::picture(ui, side, picture.as_ref(), (kind_icon(Kind::Item), palette(ui).kind(Kind::Item)));
}
