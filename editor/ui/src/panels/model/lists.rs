//! A model's clips and its parts, beside its picture.

use egui::{ScrollArea, Sense, Ui};
use throughline_model::Gltf;
use throughline_schemas::content::Model;
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::theme::{icon, palette};
use crate::widgets::{self, ListRow, empty_state, filter_field, matches_filter, named, toolbar};

#[derive(Default)]
pub struct Lists {
    /// With no choice made, it shows the clips if there are any.
    shows_parts: Option<bool>,
    filter: String,
}

impl Lists {
    /// Returns a clip that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        site: &Site,
        model: &Model,
        gltf: &Gltf,
        on_show: &str,
    ) -> Option<String> {
        let (clips, parts) = (gltf.clip_names(), gltf.part_names());
        let shows_parts = self.shows_parts.unwrap_or(clips.is_empty());
        ui.spacing_mut().item_spacing.y = 0.0;
        toolbar(ui, |ui| {
            for (is_parts, title, count) in [(false, "Clips", clips.len()), (true, "Parts", parts.len())] {
                if named(ui.selectable_label(shows_parts == is_parts, format!("{title}  {count}")), title).clicked() {
                    (self.shows_parts, self.filter) = (Some(is_parts), String::new());
                }
            }
        });
        let (mut names, hint) = if shows_parts { (parts, "Search the parts") } else { (clips, "Search the clips") };
        toolbar(ui, |ui| filter_field(ui, &mut self.filter, hint, f32::INFINITY));
        names.retain(|name| matches_filter(name, &self.filter));
        if names.is_empty() {
            let text = if self.filter.is_empty() { "The file has none." } else { "Nothing matches." };
            empty_state(ui, icon::MAGNIFYING_GLASS, text, |_| {});
        }

        let mut chosen = None;
        widgets::rows(ui, ScrollArea::vertical().id_salt(shows_parts), names.len(), |ui, index| {
            let name = names[index];
            if shows_parts {
                part_row(ui, cx, site, model, name);
            } else if clip_row(ui, model, name, name == on_show) {
                chosen = Some(name.to_owned());
            }
        });
        chosen
    }
}

/// Returns whether it was clicked.
fn clip_row(ui: &mut Ui, model: &Model, clip: &str, selected: bool) -> bool {
    let (glyph, tint, remark) = match (model.idle == clip, model.walk == clip) {
        (true, true) => (icon::PERSON_SIMPLE_WALK, palette(ui).running, "idle and walk"),
        (true, false) => (icon::PERSON_SIMPLE, palette(ui).running, "idle"),
        (false, true) => (icon::PERSON_SIMPLE_WALK, palette(ui).running, "walk"),
        (false, false) => (icon::FILM_STRIP, palette(ui).weak, ""),
    };
    let row = ListRow { selected, remark, ..ListRow::new(glyph, tint, clip) }.show(ui, Sense::click());
    named(row, &format!("Clip {clip}")).on_hover_text(clip).clicked()
}

fn part_row(ui: &mut Ui, cx: &mut Cx, site: &Site, model: &Model, part: &str) {
    let is_hidden = model.hidden_parts.iter().any(|hidden| hidden == part);
    let (glyph, tint) =
        if is_hidden { (icon::SQUARE, palette(ui).weak) } else { (icon::CHECK_SQUARE, palette(ui).accent) };
    let row = ListRow { dim: is_hidden, ..ListRow::new(glyph, tint, part) }.show(ui, Sense::click());
    if named(row, &format!("Part {part}")).on_hover_text(part).clicked() {
        let (site, part) = (site.clone(), part.to_owned());
        cx.edit(if is_hidden { "Show a part" } else { "Hide a part" }, move |draft| {
            let hidden = &mut draft.get_mut::<Model>(&site)?.hidden_parts;
            if is_hidden {
                hidden.retain(|it| *it != part);
            } else {
                hidden.push(part);
                hidden.sort();
            }
            Some(())
        });
    }
}
