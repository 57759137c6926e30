//! A form shows what is set. The rest is offered below it, each as a small button that sets it.

use egui::{Response, RichText, Ui};
use throughline_schemas::content::{Condition, Look, Object};
use throughline_schemas::reflect::{Change, Field, Leaf, Reflect, Shape};
use throughline_schemas::site::{Site, Step};

use super::form::{Form, last_word};
use crate::theme::{self, icon, palette};
use crate::widgets::{Choice, named, search_popup, sentence};

/// A record with no id and no more fields than this shows all of its plain values.
const FEW_FIELDS: usize = 5;
/// Nothing, or zero, says as much in these as any other value.
const ALWAYS_SHOWN: [&str; 9] = ["idle", "walk", "icon", "file", "after", "start", "length", "x", "y"];
/// Few things have these, so they are a click further off.
const RARE: [&str; 13] = [
    "waivers",
    "debug",
    "grab_hints",
    "surface",
    "terminal",
    "attributes",
    "cooldown_per_player",
    "cancel_on_exit",
    "rule_sets",
    "same_as",
    "labels",
    "freezes_conditions",
    "cheat",
];

pub struct Offer<'a> {
    pub site: Site,
    pub field: &'static Field,
    pub value: &'a dyn Reflect,
}

impl Form<'_, '_> {
    /// What has been shown stays so while the same thing is selected, so that nothing goes from under the pointer.
    pub fn is_only_offered(&mut self, record: &dyn Reflect, Offer { site, field, value }: &Offer) -> bool {
        let is_large = matches!(record.shape(), Shape::Record(it) if it.fields.len() > FEW_FIELDS);
        let is_empty = match value.shape() {
            Shape::Absent(_) | Shape::List(0) => true,
            _ if value.is_optional() || !(is_large || record.identity().is_some()) => false,
            Shape::Leaf(Leaf::Bool(on)) => !on,
            Shape::Leaf(Leaf::Int(number)) => number == 0,
            Shape::Leaf(Leaf::Number(number)) => number == 0.0,
            Shape::Leaf(Leaf::Time(time)) => time == Default::default(),
            Shape::Leaf(Leaf::Text(text)) => text.is_empty(),
            _ => false,
        };
        let is_read = field.shown && record.downcast::<Object>().is_none_or(|it| it.look == Look::Title);
        let is_needed = is_read || ALWAYS_SHOWN.contains(&field.name) || self.is_singled_out(site);
        if is_empty && !is_needed && !self.shown.contains(site) {
            return true;
        }
        self.shown.insert(site.clone());
        false
    }

    pub fn offers(&mut self, ui: &mut Ui, owner: &Site, offers: &[Offer]) {
        if offers.is_empty() {
            return;
        }
        let (rare, usual): (Vec<_>, Vec<_>) = offers.iter().partition(|it| RARE.contains(&it.field.name));
        ui.scope_builder(self.part_of(owner, "offers"), |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
                for offer in usual {
                    let button = chip(ui, &format!("+ {}", sentence(offer.field.name)));
                    let docs = offer.field.docs;
                    self.take_up(ui, &if docs.is_empty() { button } else { button.on_hover_text(docs) }, offer);
                }
                if rare.is_empty() {
                    return;
                }
                let more = named(chip(ui, "More…"), format!("More fields {}", self.name(owner)).trim_end());
                let choice = |offer: &&Offer| {
                    Choice::new(icon::PLUS, palette(ui).weak, sentence(offer.field.name), offer.site.clone())
                        .remark(offer.field.docs)
                };
                if let Some(site) = search_popup(&more, |_| rare.iter().map(choice).collect()) {
                    self.next_focus = Some(site);
                }
            });
        });
    }

    /// Does what a click on the field itself would have begun.
    fn take_up(&mut self, ui: &mut Ui, button: &Response, Offer { site, value, .. }: &Offer) {
        let label = format!("Change {}", last_word(site));
        match value.shape() {
            Shape::List(_) => return self.add_by(ui, button.clone(), site, *value),
            Shape::Absent(Some(kind)) => self.choose_by(ui, button, site, kind, false),
            _ if !button.clicked() => {}
            Shape::Absent(None) => {
                self.change(label, site, Change::Fill);
                let is_typed = value.downcast::<Option<Condition>>().is_some();
                self.next_focus = Some(if is_typed { site.join(Step::PAYLOAD) } else { site.clone() });
            }
            Shape::Leaf(Leaf::Bool(_)) => self.change(label, site, Change::Set(Leaf::Bool(true))),
            _ => self.next_focus = Some(site.clone()),
        }
        named(button.clone(), &self.name(site));
    }
}

fn chip(ui: &mut Ui, text: &str) -> Response {
    let text = RichText::new(text).font(theme::small()).color(palette(ui).weak);
    ui.spacing_mut().button_padding = egui::vec2(5.0, 2.0);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.add(egui::Button::new(text).frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend))
}
