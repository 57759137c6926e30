//! The field for an expression. It underlines errors and completes names as one types.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{Key, Modifiers, Popup, Response, Sense, Stroke, TextEdit, TextFormat, TextStyle, Ui};
use throughline_check::Completion;
use throughline_schemas::site::Site;

use crate::action::Cx;
use crate::theme::{icon, kind_icon, palette};
use crate::widgets::{ListRow, named, text_edit};

const MOST_SHOWN: usize = 8;

/// What is on offer. It is kept from one frame to the next, so that the keys can be taken before the field sees them.
#[derive(Clone)]
struct Offer {
    completions: Vec<Completion>,
    replaced: Range<usize>,
    cursor: usize,
}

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
    let mut offer = ui.data_mut(|data| data.remove_temp::<Option<Offer>>(id.with("offer"))).flatten();
    let mut taken = None;
    if let Some(offer) = &mut offer {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let moved = offer.cursor + offer.completions.len() + usize::from(pressed(Key::ArrowDown))
            - usize::from(pressed(Key::ArrowUp));
        offer.cursor = moved % offer.completions.len();
        taken = (pressed(Key::Tab) || pressed(Key::Enter)).then_some(offer.cursor);
    }

    let problems = cx.analysis.problems.iter().filter(|problem| problem.site == *site);
    let faults: Vec<_> = problems.filter_map(|problem| problem.range.clone()).collect();
    let mut layouter =
        |ui: &Ui, text: &dyn egui::TextBuffer, _| ui.painter().layout_job(underlined(ui, text.as_str(), &faults));
    let field = text_edit(&mut text).id(id).font(TextStyle::Monospace).hint_text("expression").desired_width(width);
    let mut output = field.lock_focus(offer.is_some()).layouter(&mut layouter).show(ui);
    let response = named(output.response.response, name);

    if response.changed() {
        let cursor = output.cursor_range.map_or(0, |range| range.primary.index.into());
        let typed = text.char_indices().nth(cursor).map_or(text.len(), |(at, _)| at);
        let (replaced, mut completions) = cx.analysis.completions(cx.project, site, &text, typed);
        completions.truncate(MOST_SHOWN);
        offer = (!completions.is_empty()).then_some(Offer { completions, replaced, cursor: 0 });
    }
    taken = taken.or(offer.as_ref().and_then(|offer| list(&response, offer)));
    if let Some((offer, completion)) =
        offer.as_ref().zip(taken).and_then(|(offer, it)| Some((offer, offer.completions.get(it)?)))
        && text.get(offer.replaced.clone()).is_some()
    {
        text.replace_range(offer.replaced.clone(), &completion.text);
        let end = text[..offer.replaced.start + completion.text.len()].chars().count();
        output.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(end))));
        TextEdit::store_state(ui.ctx(), id, output.state);
        response.request_focus();
    }

    // A press on the list takes the focus from the field before it becomes a click.
    let is_in_use = response.has_focus() || ui.input(|input| input.pointer.any_down());
    let has_moved = ui.input(|input| {
        [Key::ArrowLeft, Key::ArrowRight, Key::Home, Key::End].into_iter().any(|key| input.key_pressed(key))
    });
    ui.data_mut(|data| {
        data.insert_temp(id.with("offer"), offer.filter(|_| is_in_use && !has_moved && taken.is_none()))
    });
    (response, (text != stored).then_some(text))
}

/// Returns the completion that was clicked.
fn list(field: &Response, offer: &Offer) -> Option<usize> {
    let shown = Popup::from_response(field).id(field.id.with("list")).gap(2.0).show(|ui| {
        ui.set_width(field.rect.width().max(200.0));
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut row = |(index, Completion { kind, text }): (usize, &Completion)| {
            let (glyph, tint) =
                kind.map_or((icon::FUNCTION, palette(ui).weak), |kind| (kind_icon(kind), palette(ui).kind(kind)));
            let row = ListRow {
                selected: index == offer.cursor,
                remark: kind.map_or("", |kind| kind.noun()),
                ..ListRow::new(glyph, tint, text)
            };
            named(row.show(ui, Sense::CLICK), &format!("Complete to {text}")).clicked().then_some(index)
        };
        offer.completions.iter().enumerate().filter_map(&mut row).max()
    });
    shown?.inner
}
