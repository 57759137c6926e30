//! The values that variables are given when the preview is started from a section.

use std::collections::BTreeSet;

use egui::{Align, Layout, Popup, PopupCloseBehavior, ScrollArea, Sense, Ui};
use throughline_runtime::internal::Resource;
use throughline_schemas::content::Variable;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::theme::{GAP, ROW, icon, kind_icon, palette};
use crate::widgets::{self, ListRow, VALUE_WIDTH, icon_button, icon_toggle, named, value_field};

const NAME: &str = "Values to start with";

pub fn starting_values(ui: &mut Ui, cx: &mut Cx, dialogue: &Site) {
    let lit = (!cx.play.starting_values.is_empty()).then_some(palette(ui).accent);
    let button = icon_toggle(ui, icon::SLIDERS_HORIZONTAL, NAME, lit).on_hover_text(NAME);
    // A plain popup, so that an enum's own list can open within it.
    let (id, mut open) = (
        button.id.with("open"),
        ui.data(|data| data.get_temp(button.id.with("open"))).unwrap_or(false) ^ button.clicked(),
    );
    let closing = if Popup::is_any_open(ui.ctx()) || button.clicked() {
        PopupCloseBehavior::IgnoreClicks
    } else {
        PopupCloseBehavior::CloseOnClickOutside
    };
    Popup::from_response(&button)
        .open_bool(&mut open)
        .close_behavior(closing)
        .gap(2.0)
        .show(|ui| list(ui, cx, dialogue));
    ui.data_mut(|data| data.insert_temp(id, open));
}

fn list(ui: &mut Ui, cx: &mut Cx, dialogue: &Site) {
    ui.set_width(360.0);
    let (analysis, program) = (cx.analysis, cx.analysis.program.compiled());
    let read: BTreeSet<_> =
        program.accesses().filter(|(site, _)| site.file == dialogue.file).flat_map(|(_, it)| &it.reads).collect();
    let all = analysis.names().all(&Kind::Variable.into()).iter().zip(program.declared.variables.values());
    let mut all =
        Vec::from_iter(all.filter_map(|(it, slot)| Some((analysis.project.get::<Variable>(&it.site)?, *slot))));
    let is_read = |slot| read.contains(&Resource::Slot(slot));
    all.sort_by_key(|(_, slot)| !is_read(*slot));
    egui::Frame::new().inner_margin(GAP / 2.0).show(ui, |ui| {
        ui.weak(if all.is_empty() {
            "The project has no variables yet."
        } else {
            "They are set each time that you play from a section."
        })
    });
    let height = all.len().min(12) as f32 * ROW;
    widgets::rows(ui, ScrollArea::vertical().max_height(height).min_scrolled_height(height), all.len(), |ui, index| {
        let ((variable, slot), values) = (all[index], &mut cx.play.starting_values);
        let row = ListRow::new(kind_icon(Kind::Variable), palette(ui).kind(Kind::Variable), &variable.id);
        let row = ListRow { dim: !is_read(slot), margins: [0.0, VALUE_WIDTH + ROW], ..row }.show(ui, Sense::hover());
        let ui = &mut widgets::overlay(ui, &row, Layout::right_to_left(Align::Center));
        let chosen = values.get(&*variable.id).cloned();
        let forget = |ui: &mut Ui| {
            named(icon_button(ui, icon::X, "Leave it as the game has it"), &format!("Forget {}", variable.id))
        };
        if ui.add_visible(chosen.is_some(), forget).clicked() {
            values.remove(&*variable.id);
        }
        let (value, name) =
            (chosen.unwrap_or(program.slots[slot].initial.clone()), format!("Starting value of {}", variable.id));
        values.extend(
            value_field(ui, analysis.names(), variable, &value, &name)
                .map(|(_, value)| (variable.id.to_string(), value)),
        );
    });
}
