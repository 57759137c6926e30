//! A place in the project, in words and as a line of a list.

use egui::{Sense, Ui};
use throughline_schemas::Project;
use throughline_schemas::reflect::Shape;
use throughline_schemas::site::Site;

use super::{ListRow, summary};
use crate::theme::{GAP, icon, kind_icon, palette};

/// A site by the ids of what it lies in: `house › pantry_entrance › expand`.
pub fn breadcrumbs(project: &Project, site: &Site) -> String {
    let mut ids: Vec<_> = site.ancestors().filter_map(|outer| Some(project.at(&outer)?.identity()?.1)).collect();
    ids.reverse();
    if ids.is_empty() { site.file.to_string() } else { ids.join(" › ") }
}

/// A place where something is mentioned: what holds the mention, and the mention in words.
pub fn usage_row(ui: &mut Ui, project: &Project, site: &Site, depth: usize) -> egui::Response {
    let holder = site.ancestors().find_map(|outer| project.at(&outer)?.identity());
    let (glyph, tint) =
        holder.map_or((icon::GEAR_SIX, palette(ui).weak), |(kind, _)| (kind_icon(kind), palette(ui).kind(kind)));
    // Effects, conditions and their like read as phrases. Other records would be a row of bare values.
    let phrase = project.at(&site.parent()).filter(|it| matches!(it.shape(), Shape::Choice { .. }));
    let phrase = phrase.map(summary).unwrap_or_default();
    let text = breadcrumbs(project, site);
    let row = ListRow { remark: &phrase, margins: [depth as f32 * 1.5 * GAP, 0.0], ..ListRow::new(glyph, tint, &text) };
    row.show(ui, Sense::click()).on_hover_text(format!("{text}\n{phrase}").trim_end())
}
