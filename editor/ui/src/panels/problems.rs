//! What is wrong with the project now. A click goes to the field.

use egui::{ScrollArea, Sense, Ui};
use throughline_schemas::Project;
use throughline_schemas::site::Site;

use crate::action::Cx;
use crate::theme::{icon, palette};
use crate::widgets::{self, ListRow, empty_state, filter_field, matches_filter, toolbar};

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
            let row = ListRow { remark, ..ListRow::new(glyph, tint, &problem.message) }.show(ui, Sense::click());
            if let Some(related) = &problem.related {
                let mut buttons = widgets::overlay(ui, &row, egui::Layout::right_to_left(egui::Align::Center));
                if widgets::icon_button(&mut buttons, icon::ARROW_SQUARE_OUT, "Go to the other one").clicked() {
                    cx.reveal(related.clone());
                }
            }
            if row.clicked() {
                cx.reveal(problem.site.clone());
            }
        });
    }
}

fn searched_text(problem: &throughline_schemas::problem::Problem) -> String {
    format!("{problem} {} {}", problem.code.name, problem.code.severity)
}
