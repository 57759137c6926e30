//! Misspelt words in a script, and the menu that mends one.

use std::ops::Range;

use egui::{Popup, PopupCloseBehavior, Pos2, Ui};
use throughline_document::edits::script;
use throughline_schemas::cast::Cast;
use throughline_schemas::content::{MANIFEST_FILE, Manifest, Statement};
use throughline_schemas::site::Site;
use unicode_segmentation::UnicodeSegmentation;

use super::highlight::spoken;
use super::row::Drawn;
use crate::context::Cx;
use crate::theme::icon;
use crate::widgets::{byte_of, text_button};

pub struct Menu {
    at: Pos2,
    row: Site,
    /// The row as it is typed, and the bytes of the word in that.
    text: String,
    word: Range<usize>,
    suggestions: Vec<String>,
}

/// In characters. The cast's names count as words, and so do the project's own.
pub fn misspelt(cx: &mut Cx, cast: &Cast, text: &str, statement: &Statement) -> Vec<Range<usize>> {
    let accepted = cx.project.manifest().map_or(&[][..], |it| &it.spelling);
    let is_accepted = |word: &str| {
        let word = word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word).to_lowercase();
        let names = cast.characters.iter().flat_map(|(_, it)| it.title().unicode_words());
        let speaker = statement.line().into_iter().flat_map(|line| line.speaker.0.unicode_words());
        names.chain(speaker).chain(accepted.iter().map(String::as_str)).any(|it| it.to_lowercase() == word)
    };
    let mut found = Vec::new();
    for stretch in spoken(text, statement) {
        for (at, word) in text[stretch.clone()].unicode_word_indices() {
            // Scripts with no capitals have no spaces between their words either, or none that a dictionary knows.
            let is_a_word = word.contains(char::is_lowercase) && !word.contains(|c: char| c.is_numeric() || c == '_');
            if is_a_word && cx.spelling.is_misspelt(word) && !is_accepted(word) {
                let start = text[..stretch.start + at].chars().count();
                found.push(start..start + word.chars().count());
            }
        }
    }
    found
}

/// A right click on a misspelt word opens it.
pub fn menu(ui: &Ui, cx: &mut Cx, drawn: &[Drawn], menu: &mut Option<Menu>) {
    let click = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.secondary_clicked()));
    let asked = click.filter(|at| ui.clip_rect().contains(*at)).and_then(|at| {
        let row = drawn.iter().find(|row| row.rect.contains(at))?;
        let (cursor, text) = (row.spot(at).1, row.galley.text().to_owned());
        let word = row.misspelt.iter().find(|word| (word.start..=word.end).contains(&cursor))?;
        let word = byte_of(&text, word.start)..byte_of(&text, word.end);
        Some(Menu { at, row: row.site.clone(), suggestions: cx.spelling.suggestions(&text[word.clone()]), text, word })
    });
    let closing = if asked.is_some() { PopupCloseBehavior::IgnoreClicks } else { PopupCloseBehavior::CloseOnClick };
    *menu = asked.or(menu.take());
    let (Some(Menu { at, row, text, word, suggestions }), mut is_open) = (&*menu, true) else { return };
    ui.memory_mut(egui::Memory::stop_text_input);
    let popup = Popup::new(ui.id().with("spelling"), ui.ctx().clone(), *at, ui.layer_id()).open_bool(&mut is_open);
    let popup = popup.close_behavior(closing).style(egui::containers::menu::menu_style);
    popup.layout(egui::Layout::top_down_justified(egui::Align::Min)).show(|ui| {
        ui.set_width(240.0);
        for suggestion in suggestions {
            if ui.button(suggestion).clicked() {
                let (row, text) = (row.clone(), [&text[..word.start], suggestion, &text[word.end..]].concat());
                cx.edit("Correct spelling", move |draft| script::retype(draft, &row, &text));
            }
        }
        if !suggestions.is_empty() {
            ui.separator();
        }
        if text_button(ui, icon::PLUS, "Add to the project's words").clicked() {
            let word = text[word.clone()].to_owned();
            cx.edit("Accept a word", move |draft| {
                let words = &mut draft.get_mut::<Manifest>(&Site::of(&MANIFEST_FILE.into()))?.spelling;
                words.insert(words.partition_point(|it| *it < word), word);
                Some(())
            });
        }
    });
    menu.take_if(|_| !is_open);
}
