//! What is wrong with the project now. A click goes to the field.

use egui::{ScrollArea, Sense, Ui};
use throughline_interchange::gltf;
use throughline_schemas::Project;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Problem;
use throughline_schemas::site::Site;

use crate::action::Cx;
use crate::theme::{icon, kind_icon, palette};
use crate::widgets::{self, Choice, ListRow, empty_state, filter_field, matches_filter, toolbar};

#[derive(Default)]
pub struct Problems {
    filter: String,
}

/// A site by the ids of what it lies in: `house › pantry_entrance › expand`.
pub fn breadcrumbs(project: &Project, site: &Site) -> String {
    let mut ids: Vec<_> = site.ancestors().filter_map(|outer| Some(project.at(&outer)?.identity()?.1)).collect();
    ids.reverse();
    if ids.is_empty() { site.file.to_string() } else { ids.join(" › ") }
}

impl Problems {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let analysis = cx.analysis;
        if analysis.problems.is_empty() {
            return empty_state(
                ui,
                icon::CHECK_CIRCLE,
                "No problems. The project is checked again with every edit.",
                |_| {},
            );
        }
        toolbar(ui, |ui| filter_field(ui, &mut self.filter, "Filter problems", 240.0));
        let matches = |problem: &&_| self.filter.is_empty() || matches_filter(&searched_text(problem), &self.filter);
        let shown: Vec<_> = analysis.problems.iter().filter(matches).collect();
        widgets::rows(ui, ScrollArea::vertical(), shown.len(), |ui, index| {
            let problem = shown[index];
            let (glyph, tint) = palette(ui).severity(problem.code.severity);
            let remark = &format!("{}  ·  {}", breadcrumbs(&analysis.project, &problem.site), problem.code.name);
            let row = ListRow {
                remark,
                margins: [0.0, if problem.code == throughline_check::NODE_GONE { 150.0 } else { 24.0 }],
                ..ListRow::new(glyph, tint, &problem.message)
            }
            .show(ui, Sense::click());
            if let Some(related) = &problem.related {
                let mut buttons = widgets::overlay(ui, &row, egui::Layout::right_to_left(egui::Align::Center));
                if widgets::icon_button(&mut buttons, icon::ARROW_SQUARE_OUT, "Go to the other one").clicked() {
                    cx.inspect(related.clone());
                }
            }
            if problem.code == throughline_check::NODE_GONE {
                rebind_buttons(
                    &mut widgets::overlay(ui, &row, egui::Layout::right_to_left(egui::Align::Center)),
                    cx,
                    &problem.site,
                );
            }
            if row.clicked() {
                cx.inspect(problem.site.clone());
            }
        });
    }
}

fn searched_text(problem: &Problem) -> String {
    format!("{problem} {} {}", problem.code.name, problem.code.severity)
}

/// The fixes for an object whose node its glTF file no longer has.
fn rebind_buttons(ui: &mut Ui, cx: &mut Cx, gone: &Site) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let (gone, tint) = (gone.clone(), palette(ui).kind(Kind::Object));
    if ui.button("Keep").on_hover_text("Keep it as an object of your own").clicked() {
        return cx.edit("Keep object", move |draft| gltf::unlink(draft, &gone));
    }
    let chosen = widgets::search_popup(&ui.button("Rebind…"), |_| {
        let choice = |site: Site| {
            Some(Choice::new(kind_icon(Kind::Object), tint, cx.project.at(&site)?.identity()?.1, site.clone()))
        };
        gltf::replacements(cx.project, &gone).into_iter().filter_map(choice).collect()
    });
    if let Some(replacement) = chosen {
        cx.edit("Rebind object", move |draft| gltf::rebind(draft, &gone, &replacement));
    }
}
