//! The list that opens under a text field as one types, with ways to finish the word.

use std::ops::Range;

use egui::text_edit::TextEditOutput;
use egui::{Key, Modifiers, Popup, Response, Sense, Ui};
use throughline_check::Completion;

use super::{Choice, ListRow, named};
use crate::theme::{icon, kind_icon, palette};

const MOST_SHOWN: usize = 10;

/// The bytes that would be replaced, and what could replace them.
pub type Completions = (Range<usize>, Vec<Choice<()>>);

/// What is on offer. It is kept from one frame to the next, so that the keys can be taken before the field sees them.
#[derive(Clone)]
struct Offer {
    completions: Completions,
    cursor: usize,
}

pub struct Completer {
    field: egui::Id,
    offer: Option<Offer>,
    taken: Option<usize>,
}

pub fn name_choice(ui: &Ui, Completion { kind, text }: Completion) -> Choice<()> {
    let (glyph, tint) =
        kind.map_or((icon::FUNCTION, palette(ui).weak), |kind| (kind_icon(kind), palette(ui).kind(kind)));
    Choice::new(glyph, tint, text, ()).remark(kind.map_or("", |kind| kind.noun()))
}

/// The byte at which a text has so many characters behind it.
pub fn byte_of(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)
}

fn place_cursor(ctx: &egui::Context, field: egui::Id, characters: usize) {
    super::select_characters(ctx, field, characters, characters);
}

impl Completer {
    /// Call it before the field is shown. Any of `accepting` takes the completion that is marked.
    pub fn before(ui: &Ui, field: egui::Id, accepting: &[Key]) -> Self {
        let mut offer = ui.data_mut(|data| data.remove_temp::<Option<Offer>>(field.with("offer"))).flatten();
        if offer.take_if(|_| crate::keyboard::closes_a_menu(ui.ctx())).is_some() {
            ui.memory_mut(|memory| memory.request_focus(field));
        }
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let taken = offer.as_mut().and_then(|Offer { completions: (_, all), cursor }| {
            *cursor = (*cursor + all.len() + usize::from(pressed(Key::ArrowDown)) - usize::from(pressed(Key::ArrowUp)))
                % all.len();
            accepting.iter().any(|key| pressed(*key)).then_some(*cursor)
        });
        Self { field, offer, taken }
    }

    pub fn is_open(&self) -> bool {
        self.offer.is_some()
    }

    /// `complete` is given the text, and the byte that the cursor is at.
    pub fn after(
        mut self,
        ui: &Ui,
        output: &mut TextEditOutput,
        text: &mut String,
        complete: impl FnOnce(&str, usize) -> Completions,
    ) {
        let response = &output.response.response;
        let mut cursor =
            output.cursor_range.map(|range| byte_of(text, range.primary.index.into())).filter(|_| response.changed());
        let taken = self.taken.or(self.offer.as_ref().and_then(|offer| list(response, offer)));
        if let Some((Offer { completions: (replaced, all), .. }, taken)) = self.offer.as_ref().zip(taken)
            && text.get(replaced.clone()).is_some()
        {
            text.replace_range(replaced.clone(), &all[taken].text);
            let end = replaced.start + all[taken].text.len();
            place_cursor(ui.ctx(), self.field, text[..end].chars().count());
            response.request_focus();
            // What ends in a space or a bracket leads on to more.
            (cursor, self.offer) = (Some(end).filter(|_| text[..end].ends_with([' ', '(', '.'])), None);
        }
        if let Some(cursor) = cursor {
            let (replaced, mut all) = complete(text, cursor);
            all.truncate(MOST_SHOWN);
            self.offer = (!all.is_empty()).then_some(Offer { completions: (replaced, all), cursor: 0 });
            ui.ctx().request_repaint();
        }
        // A press on the list takes the focus from the field before it becomes a click.
        let is_in_use = response.has_focus() || ui.input(|input| input.pointer.any_down());
        let has_moved = ui.input(|input| {
            [Key::ArrowLeft, Key::ArrowRight, Key::Home, Key::End].into_iter().any(|key| input.key_pressed(key))
        });
        ui.data_mut(|data| data.insert_temp(self.field.with("offer"), self.offer.filter(|_| is_in_use && !has_moved)));
    }
}

/// Returns the completion that was clicked.
fn list(field: &Response, offer: &Offer) -> Option<usize> {
    let shown = Popup::from_response(field).id(field.id.with("list")).gap(2.0).show(|ui| {
        ui.set_width(field.rect.width().clamp(200.0, 420.0));
        ui.spacing_mut().item_spacing.y = 0.0;
        let row = |(index, Choice { glyph, tint, text, remark, .. }): (usize, &Choice<()>)| {
            let row = ListRow { selected: index == offer.cursor, remark, ..ListRow::new(glyph, *tint, text) };
            named(row.show(ui, Sense::CLICK), &format!("Complete to {}", text.trim_end())).clicked().then_some(index)
        };
        offer.completions.1.iter().enumerate().filter_map(row).max()
    });
    shown?.inner
}
