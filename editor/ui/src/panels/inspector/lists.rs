//! The form for a list: a heading that adds to it, and a card for each entry.

use egui::{Frame, Margin, Popup, RichText, Ui};
use throughline_document::edits;
use throughline_schemas::reflect::{Change, Reflect, Shape};
use throughline_schemas::site::{Site, Step};

use super::form::{Form, last_word};
use super::vocabulary::Word;
use crate::controls::breakpoint_button;
use crate::state::item_of;
use crate::theme::{self, RADIUS, icon, kind_icon, palette};
use crate::widgets::{fold_button, from_the_right, icon_button, icon_text, named, search_popup, sentence, text_button};

/// In a longer list, entries start folded.
const OPEN_UP_TO: usize = 3;
/// A longer list of plain values starts folded as a whole.
const PLAIN_OPEN_UP_TO: usize = 6;

impl Form<'_, '_> {
    pub fn list(&mut self, ui: &mut Ui, site: &Site, list: &dyn Reflect, label: &str, docs: &str) {
        let length = list.children().count();
        ui.scope_builder(self.part_of(site, "list"), |ui| {
            let (fold, is_plain) =
                (egui::Id::new((site, "folded")), list.child(0).is_some_and(|it| it.child(0).is_none()));
            let can_fold = is_plain && length > PLAIN_OPEN_UP_TO;
            let is_wanted = self.focus.as_ref().is_some_and(|focus| site.contains(focus));
            let mut folded = can_fold && !is_wanted && ui.data(|data| data.get_temp(fold)).unwrap_or(true);
            ui.horizontal(|ui| {
                let palette = palette(ui);
                folded ^= can_fold && fold_button(ui, folded, &self.name(site));
                let text = RichText::new(sentence(label));
                let heading = ui.label(if length == 0 {
                    text.weak()
                } else {
                    text.font(theme::bold(12.0)).color(palette.strong)
                });
                if !docs.is_empty() {
                    heading.on_hover_text(docs);
                }
                from_the_right(ui, |ui| {
                    let button = icon_button(ui, icon::PLUS, "Add");
                    self.add_by(ui, button, site, list);
                    if self.is_mixed(site) {
                        let hint = "An edit of an entry reaches only those that have the same entry";
                        ui.label(RichText::new("not the same in all").small().color(palette.warning))
                            .on_hover_text(hint);
                    }
                });
            });
            self.problems_at(ui, site);
            ui.data_mut(|data| data.insert_temp(fold, folded));
            for (index, (_, entry)) in list.children().enumerate().take_while(|_| !folded) {
                let site = site.join(index);
                ui.scope_builder(self.part_of(&site, "card"), |ui| self.card(ui, &site, entry, index, length));
            }
        });
    }

    pub fn add_by(&mut self, ui: &mut Ui, button: egui::Response, site: &Site, list: &dyn Reflect) {
        let button = named(button, &format!("Add to {}", self.name(site)));
        self.claim_focus(ui, site, &button);
        let variant = match list.entry_variants() {
            [] if button.clicked() => None,
            [] => return,
            variants => match search_popup(&button, |_| self.words(ui, site, variants)) {
                None => return,
                chosen => chosen,
            },
        };
        let (site, entry) = (site.clone(), site.join(list.children().count()));
        // An expression is typed at once.
        if matches!(&variant, Some(Word::Variant(it)) if list.entry_variants()[*it].name == "Expression") {
            self.next_focus = Some(entry.join(Step::PAYLOAD));
        }
        self.cx.edit(format!("Add to {}", last_word(&site)), move |draft| {
            let entry = edits::push(draft, &site)?;
            variant.map_or(Some(()), |word| word.write(draft, &entry))
        });
    }

    pub fn card(&mut self, ui: &mut Ui, site: &Site, entry: &dyn Reflect, index: usize, length: usize) {
        let palette = palette(ui);
        // Cards within cards alternate between two greys, and need no borders.
        let depth = ui.stack().iter().filter(|outer| outer.frame().corner_radius == RADIUS.into()).count();
        let fill = if depth % 2 == 0 { palette.raised } else { palette.panel };
        let frame =
            Frame::new().fill(fill).corner_radius(RADIUS).inner_margin(Margin { left: 6, right: 4, top: 4, bottom: 4 });
        frame.show(ui, |ui| {
            let mut buttons = |form: &mut Self, ui: &mut Ui| form.entry_menu(ui, site, index, length);
            let Shape::Record(record) = entry.shape() else {
                return self.value(ui, site, entry, None, "", &mut buttons);
            };

            let fold = egui::Id::new((site, "folded"));
            let wanted = self.focus.as_ref().is_some_and(|focus| site.contains(focus));
            let starts_folded = length > OPEN_UP_TO && index + 1 < length;
            let mut folded = !wanted && ui.data(|data| data.get_temp(fold)).unwrap_or(starts_folded);
            ui.horizontal(|ui| {
                folded ^= fold_button(ui, folded, &self.name(site));
                let identity = entry.identity();
                if let Some((kind, _)) = identity {
                    ui.label(icon_text(kind_icon(kind), palette.kind(kind)));
                }
                let title =
                    identity.map_or_else(|| format!("{} {}", sentence(record.name), index + 1), |(_, id)| id.into());
                from_the_right(ui, |ui| {
                    buttons(self, ui);
                    if item_of(self.cx.project, site) == *site
                        && icon_button(ui, icon::ARROW_SQUARE_OUT, &format!("Open {title}")).clicked()
                    {
                        self.cx.select(vec![site.clone()]);
                    }
                    breakpoint_button(ui, self.cx, site, &title);
                    if identity.is_some() && self.cx.testing.is_shaded(self.cx.project, site) {
                        ui.label(RichText::new("not reached").small().color(palette.warning));
                    }
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        ui.add(egui::Label::new(RichText::new(title).color(palette.strong)).truncate())
                    });
                });
            });
            ui.data_mut(|data| data.insert_temp(fold, folded));
            if !folded {
                self.fields(ui, site, entry);
            }
        });
    }

    fn entry_menu(&mut self, ui: &mut Ui, site: &Site, index: usize, length: usize) {
        let button =
            named(icon_button(ui, icon::DOTS_THREE, "Move or remove"), &format!("Options for {}", self.name(site)));
        Popup::menu(&button).show(|ui| {
            for (glyph, label, change, enabled) in [
                (icon::ARROW_UP, "Move up", Change::Swap(index, index.saturating_sub(1)), index > 0),
                (icon::ARROW_DOWN, "Move down", Change::Swap(index, index + 1), index + 1 < length),
                (icon::TRASH, "Remove", Change::Remove(index), true),
            ] {
                if ui.add_enabled(enabled, |ui: &mut Ui| text_button(ui, glyph, label)).clicked() {
                    self.change(format!("{label} in {}", last_word(site)), &site.parent(), change);
                }
            }
        });
    }
}
