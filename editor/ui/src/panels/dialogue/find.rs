//! Finding text in a dialogue's script.

use std::ops::Range;

use egui::{Key, Ui};
use throughline_document::edits::typed;
use throughline_schemas::content::Dialogue;
use throughline_schemas::site::Site;

use super::caret::Caret;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::command_buttons;
use crate::theme::icon;
use crate::widgets::{self, filter_field, icon_button};

#[derive(Default)]
pub struct Find {
    is_open: bool,
    /// The field is to take the focus.
    is_asked_for: bool,
    text: String,
    /// As they were when one was last gone to, each a row and some of its characters.
    found: Vec<(Site, Range<usize>)>,
    current: usize,
}

/// The characters of a text that are the query's, in any case.
pub fn matches(text: &str, query: &[char]) -> Vec<Range<usize>> {
    let (letters, mut found, mut at) = (lowered(text), Vec::new(), 0);
    while !query.is_empty() && at < letters.len() {
        let is_here = letters[at..].starts_with(query);
        found.extend(is_here.then_some(at..at + query.len()));
        at += if is_here { query.len() } else { 1 };
    }
    found
}

/// A letter for each letter, so that positions stay as they are.
fn lowered(text: &str) -> Vec<char> {
    text.chars().map(|letter| letter.to_lowercase().next().unwrap_or(letter)).collect()
}

impl Find {
    pub fn open(&mut self) {
        (self.is_open, self.is_asked_for) = (true, true);
    }

    /// It is empty while the bar is closed.
    pub fn query(&self) -> Vec<char> {
        if self.is_open { lowered(&self.text) } else { Vec::new() }
    }

    /// `wanted` is given the row that is gone to. Closing the bar returns a caret that has the match selected.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        asset: &Site,
        dialogue: &Dialogue,
        wanted: &mut Option<Site>,
    ) -> Option<Caret> {
        self.is_open.then_some(())?;
        widgets::toolbar(ui, |ui| {
            let width = (ui.available_width() - 150.0).clamp(60.0, 260.0);
            let field = filter_field(ui, &mut self.text, "Find in the script", width);
            let left_by = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
            let (is_entered, is_escaped, shift) =
                (left_by(Key::Enter), left_by(Key::Escape), ui.input(|it| it.modifiers.shift));
            let back = icon_button(ui, icon::CARET_UP, "Previous match").clicked() || (is_entered && shift);
            let on = icon_button(ui, icon::CARET_DOWN, "Next match").clicked() || (is_entered && !shift);
            if is_entered || self.is_asked_for {
                field.request_focus();
            }
            if std::mem::take(&mut self.is_asked_for) {
                widgets::select_text(ui, field.id);
            }
            if field.changed() || back || on {
                let from = self.found.get(self.current).map(|(row, range)| (row.clone(), range.start));
                self.search(asset, dialogue);
                let from =
                    from.filter(|(row, _)| cx.is_selected(row)).or(cx.selection.last().map(|it| (it.clone(), 0)));
                let here = self
                    .found
                    .partition_point(|(row, it)| from.as_ref().is_some_and(|from| (row, it.start) < (&from.0, from.1)));
                let is_on_one = self.found.get(here).is_some_and(|(row, _)| cx.is_selected(row));
                let count = self.found.len().max(1);
                self.current = (here + count + usize::from(on && is_on_one) - usize::from(back)) % count;
                if let Some((row, _)) = self.found.get(self.current) {
                    cx.select(vec![row.clone()]);
                    *wanted = Some(row.clone());
                }
            }
            command_buttons(ui, cx, &[Command::FindText]);
            if !self.text.is_empty() {
                let count = self.found.len();
                ui.weak(if count == 0 { " No match".into() } else { format!(" {} of {count}", self.current + 1) });
            }
            self.is_open = !widgets::from_the_right(ui, |ui| icon_button(ui, icon::X, "Close the search").clicked())
                && !is_escaped;
        });
        let (row, range) = self.found.get(self.current).filter(|(row, _)| !self.is_open && cx.is_selected(row))?;
        let mut caret = Caret::new(ui, row.clone(), range.end);
        caret.select(ui, (row.index()?, range.start), (row.index()?, range.end));
        Some(caret)
    }

    fn search(&mut self, asset: &Site, dialogue: &Dialogue) {
        let query = self.query();
        self.found.clear();
        for (index, section) in dialogue.sections.iter().enumerate().take_while(|_| !query.is_empty()) {
            for (at, row) in section.rows.iter().enumerate() {
                let found = matches(&typed::write(&row.is), &query).into_iter();
                self.found.extend(found.map(|range| (asset.item("sections", index).item("rows", at), range)));
            }
        }
    }
}
