//! The field for an expression. It underlines errors and completes names as one types.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Key, Response, Stroke, TextFormat, TextStyle, Ui};
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::theme::palette;
use crate::widgets::{Completer, name_choice, named, text_edit};

fn underlined(ui: &Ui, text: &str, faults: &[Range<usize>]) -> LayoutJob {
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), ui.visuals().text_color());
    let mut job = LayoutJob::default();
    for (at, letter) in text.char_indices() {
        // What is missing at the end is marked on the last letter.
        let is_marked = |fault: &Range<usize>| {
            fault.contains(&at) || (fault.start >= text.len() && at + letter.len_utf8() == text.len())
        };
        let underline = if faults.iter().any(is_marked) { Stroke::new(1.5, palette(ui).error) } else { Stroke::NONE };
        job.append(letter.encode_utf8(&mut [0; 4]), 0.0, TextFormat { underline, ..plain.clone() });
    }
    if text.is_empty() {
        job.append("", 0.0, plain);
    }
    job
}

/// Returns the new text, if it changed.
pub fn expression_field(
    ui: &mut Ui,
    cx: &Cx,
    width: f32,
    site: &Site,
    name: &str,
    stored: &str,
) -> (Response, Option<String>) {
    let (id, mut text) = (egui::Id::new(site), stored.to_owned());
    let completer = Completer::before(ui, id, &[Key::Tab, Key::Enter]);
    let problems = cx.analysis.problems.iter().filter(|problem| problem.site == *site);
    let faults: Vec<_> = problems.filter_map(|problem| problem.range.clone()).collect();
    let mut layouter =
        |ui: &Ui, text: &dyn egui::TextBuffer, _| ui.painter().layout_job(underlined(ui, text.as_str(), &faults));
    let field = text_edit(&mut text).id(id).font(TextStyle::Monospace).hint_text("expression").desired_width(width);
    let mut output = field.lock_focus(completer.is_open()).layouter(&mut layouter).show(ui);
    completer.after(ui, &mut output, &mut text, |text, cursor| {
        let (replaced, found) = cx.analysis.completions(cx.project, site, text, cursor);
        (replaced, found.into_iter().map(|it| name_choice(ui, it)).collect())
    });
    (named(output.response.response, name), (text != stored).then_some(text))
}
