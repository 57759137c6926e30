//! Narrows the problems by text, by severity and by code.

use std::collections::{BTreeMap, HashSet};

use egui::{Button, Ui};
use throughline_check::Analysis;
use throughline_schemas::problem::{Code, Problem, Severity};

use super::{Entry, breadcrumbs};
use crate::theme::{GAP, icon, palette};
use crate::widgets::{self, Choice, count, filter_field, icon_text, matches_filter, named};

const EVERY_CODE: &str = "Every code";

#[derive(Default)]
pub struct Filter {
    /// The text's widget, once it has been shown.
    pub field: Option<egui::Id>,
    text: String,
    hidden: HashSet<Severity>,
    code: Option<Code>,
    waived_too: bool,
}

impl Filter {
    pub fn show(&mut self, ui: &mut Ui, analysis: &Analysis) {
        let (palette, width) = (palette(ui), (ui.available_width() / 4.0).min(200.0));
        let hint = "↑ and ↓ choose a problem, Enter goes to it, and Alt+Enter fixes it";
        self.field = Some(filter_field(ui, &mut self.text, "Filter problems", width).on_hover_text(hint).id);
        ui.add_space(GAP / 2.0);

        let codes = widgets::dropdown(ui, width, None, self.code.map_or(EVERY_CODE, |code| code.name), palette.text);
        let picked = widgets::search_popup(&codes, |_| {
            let mut counts = BTreeMap::new();
            for it in self.candidates(analysis) {
                counts.entry(it.problem.code.name).or_insert((it.problem.code, 0)).1 += 1;
            }
            let choices = counts.into_values().map(|(code, number)| {
                let (glyph, tint) = palette.severity(code.severity);
                Choice::new(glyph, tint, code.name, Some(code)).remark(number.to_string())
            });
            [Choice::new(icon::FUNNEL, palette.weak, EVERY_CODE, None)].into_iter().chain(choices).collect()
        });
        self.code = picked.unwrap_or(self.code);
        widgets::divider(ui);

        let errors = analysis.errors().count();
        for (severity, number) in [(Severity::Error, errors), (Severity::Warning, analysis.problems.len() - errors)] {
            let (text, on) = (count(number, &severity.to_string()), !self.hidden.contains(&severity));
            if switch(ui, palette.severity(severity), &text, &format!("Show {severity}s"), on) {
                widgets::flip(&mut self.hidden, severity);
            }
        }
        if !analysis.waived.is_empty() {
            let text = format!("{} waived", analysis.waived.len());
            self.waived_too ^=
                switch(ui, (icon::BELL_SLASH, palette.text), &text, "Show waived warnings", self.waived_too);
        }
    }

    fn candidates<'a>(&self, analysis: &'a Analysis) -> impl Iterator<Item = Entry<'a>> {
        let waived = analysis.waived.iter().take_while(|_| self.waived_too);
        let waived = waived.map(|it| Entry { problem: &it.problem, waiver: Some(&it.waiver) });
        analysis.problems.iter().map(|problem| Entry { problem, waiver: None }).chain(waived)
    }

    pub(super) fn entries<'a>(&self, analysis: &'a Analysis) -> Vec<Entry<'a>> {
        let searched = |it: &Problem| {
            format!("{it} {} {} {}", breadcrumbs(&analysis.project, &it.site), it.code.name, it.code.severity)
        };
        let matches = |Entry { problem, waiver }: &Entry| {
            (waiver.is_some() || !self.hidden.contains(&problem.code.severity))
                && self.code.is_none_or(|code| code == problem.code)
                && (self.text.is_empty() || matches_filter(&searched(problem), &self.text))
        };
        self.candidates(analysis).filter(matches).collect()
    }
}

/// Returns whether it was clicked.
fn switch(ui: &mut Ui, (glyph, tint): (&str, egui::Color32), text: &str, name: &str, on: bool) -> bool {
    let palette = palette(ui);
    let (tint, colour) = if on { (tint, palette.text) } else { (palette.weak, palette.weak) };
    let button = Button::new((icon_text(glyph, tint), egui::RichText::new(text).color(colour))).frame_when_inactive(on);
    named(ui.add(button), name).on_hover_text(name).clicked()
}
