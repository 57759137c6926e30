//! The chosen problem: its whole message, what can be done about it, and its rule's explanation.

use egui::Ui;
use throughline_check::Rule;
use throughline_document::edits;
use throughline_schemas::content::Waiver;
use throughline_schemas::site::Site;

use super::Entry;
use crate::context::Cx;
use crate::controls::fixes;
use crate::theme::{icon, palette};
use crate::widgets::{capitalised, details, prose, text_button};

/// `shown` is all that the filter lets through.
pub(super) fn show(ui: &mut Ui, cx: &mut Cx, entry: Entry, shown: &[Entry]) {
    let (palette, problem) = (palette(ui), entry.problem);
    details(ui, problem.code.name, |ui| {
        prose(ui, &capitalised(&problem.message), palette.strong);
        match entry.waiver {
            Some(waiver) => waived(ui, cx, waiver),
            None => drop(ui.horizontal_wrapped(|ui| remedies(ui, cx, entry, shown))),
        }
        if let Some(rule) = Rule::named(problem.code.name) {
            prose(ui, &format!("`{}`  {} {}", rule.code.name, rule.summary, rule.why), palette.weak);
            prose(ui, rule.remedy, palette.text);
        }
    });
}

fn remedies(ui: &mut Ui, cx: &mut Cx, Entry { problem, .. }: Entry, shown: &[Entry]) {
    let Some(rule) = Rule::named(problem.code.name) else { return };
    fixes::fix_button(ui, cx, problem);
    fixes::make_button(ui, cx, problem);
    let alike = shown.iter().filter(|it| it.problem.code == problem.code && it.waiver.is_none());
    let alike: Vec<_> = alike.map(|it| it.problem).collect();
    if alike.len() > 1 && rule.quick_fix().is_some() && cx.analysis.fix(problem).is_some() {
        let hint = format!("Of the {} that are listed, all that have a quick fix", alike.len());
        if text_button(ui, icon::CHECKS, "Fix all of this kind").on_hover_text(hint).clicked() {
            fixes::fix(cx, &alike);
        }
    }
    if rule.can_be_waived() {
        fixes::waive_button(ui, cx, problem);
    }
}

fn waived(ui: &mut Ui, cx: &mut Cx, site: &Site) {
    let Some(waiver) = cx.analysis.project.get::<Waiver>(site) else { return };
    ui.label(format!("Waived: {}", waiver.reason));
    if text_button(ui, icon::BELL, "Remove the waiver").clicked() {
        let site = site.clone();
        fixes::edit_as_checked(cx, "Remove the waiver".into(), move |draft| edits::delete(draft, &[site]));
    }
}
