//! The row that is being typed in, and what the keys do that lead out of it.

use egui::{Event, Key, Modifiers, Ui};
use throughline_document::Draft;
use throughline_document::edits::{script, typed};
use throughline_schemas::cast::Cast;
use throughline_schemas::content::{Row, Section, Statement};
use throughline_schemas::site::Site;

use super::completion::complete;
use super::highlight::styled;
use crate::context::Cx;
use crate::keyboard::Backlog;
use crate::widgets::{Completer, byte_of, named, place_cursor};

pub struct Caret {
    pub row: Site,
    /// New for each row, so that the typing in each is a step of its own to undo.
    pub field: egui::Id,
    /// As typed, which may be looser than the row's own form. `None` until the row is first shown.
    text: Option<String>,
    /// In characters.
    cursor: usize,
    has_range: bool,
    /// Whether the cursor is in the first, and in the last, of the lines that the row is wrapped to.
    on_edge: [bool; 2],
    /// What was typed in the same frame as a key that left a row, and so belongs to the next.
    waiting: Backlog,
}

/// Whether what it does depends on all that was typed before it.
fn is_turning_point(event: &Event) -> bool {
    use Key::{ArrowDown, ArrowUp, Backspace, Delete, Enter, Tab};
    matches!(
        event,
        Event::Paste(_) | Event::Key { key: Enter | Tab | ArrowUp | ArrowDown | Backspace | Delete, pressed: true, .. }
    )
}

impl Caret {
    pub fn new(ui: &Ui, row: Site, cursor: usize) -> Self {
        let field = egui::Id::new((&row, ui.ctx().cumulative_pass_nr()));
        place_cursor(ui.ctx(), field, cursor);
        ui.ctx().request_repaint();
        Self { row, field, text: None, cursor, has_range: false, on_edge: [true; 2], waiting: Backlog::default() }
    }

    /// Begins with something typed for the writer.
    pub fn typing(self, start: &str) -> Self {
        Self { waiting: Backlog::of(start), ..self }
    }

    /// Whether it has yet to be shown.
    pub fn is_new(&self) -> bool {
        self.text.is_none()
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, name: &str, width: f32) -> egui::Response {
        let stored = cx.project.get::<Row>(&self.row).map_or(&Statement::Break, |row| &row.is);
        let is_new = self.is_new();
        ui.memory_mut(|memory| {
            // A field can claim Tab and the arrows only from its second frame on, and until then they would take it away.
            memory.move_focus(egui::FocusDirection::None);
            if is_new {
                memory.request_focus(self.field);
            }
        });
        let before = self.text.take().unwrap_or_else(|| typed::write(stored));
        self.waiting.pace(ui.ctx(), is_turning_point);
        let (completer, mut text) = (Completer::before(ui, self.field, &[Key::Tab]), before.clone());
        let next = self.leave(ui, cx, &text);

        let cast = Cast::of(cx.project);
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width| {
            ui.painter().layout_job(styled(ui, &cast, text.as_str(), stored, width))
        };
        let field =
            egui::TextEdit::multiline(&mut text).id(self.field).frame(egui::Frame::NONE).margin(0).return_key(None);
        let mut output = field.lock_focus(true).desired_rows(1).desired_width(width).layouter(&mut layouter).show(ui);
        completer.after(ui, &mut output, &mut text, |text, cursor| complete(ui, cx, &self.row, text, cursor));
        if let Some(range) =
            egui::TextEdit::load_state(ui.ctx(), self.field).and_then(|state| state.cursor.char_range())
        {
            let line = output.galley.layout_from_cursor(range.primary).row;
            (self.cursor, self.has_range) = (range.primary.index.into(), !range.is_empty());
            self.on_edge = [line == 0, line + 1 >= output.galley.rows.len()];
        }
        if text != before {
            let (row, text) = (self.row.clone(), text.clone());
            cx.gesture(self.field, "Type in the script", move |draft| script::retype(draft, &row, &text).map(|()| row));
        }
        self.text = Some(text);
        let response = named(output.response.response, name);
        if is_new {
            response.scroll_to_me(None);
        }
        if let Some((row, cursor)) = next {
            cx.select(vec![row.clone()]);
            *self = Self { waiting: std::mem::take(&mut self.waiting), ..Self::new(ui, row, cursor) };
        }
        response
    }

    /// Acts on a key that is about rows rather than letters. Returns where the caret goes.
    fn leave(&self, ui: &Ui, cx: &mut Cx, text: &str) -> Option<(Site, usize)> {
        let pressed = |modifiers: Modifiers, key| {
            let is_it = |event: &Event| matches!(event, Event::Key { key: it, modifiers: held, pressed: true, .. } if *it == key && held.matches_exact(modifiers));
            ui.input_mut(|input| input.events.extract_if(.., |event| is_it(event)).count() > 0)
        };
        let plain = |key| pressed(Modifiers::NONE, key);
        let (row, at, all) = (self.row.clone(), self.row.index()?, rows(cx, &self.row));
        let (left, right) = text.split_at(byte_of(text, self.cursor));
        let (indent, beside) = (all.get(at).map_or(0, |row| row.indent), |at: usize| self.row.parent().join(at));
        let at_start = left.is_empty() && !self.has_range;
        let is_many_lines = |event: &mut Event| matches!(event, Event::Paste(text) if text.trim().contains('\n'));

        if let Some(Event::Paste(lines)) = ui.input_mut(|input| input.events.extract_if(.., is_many_lines).last()) {
            attempt(cx, "Paste rows", move |draft| script::paste(draft, &row, &lines)).map(|last| (last, usize::MAX))
        } else if pressed(Modifiers::SHIFT, Key::Tab)
            || (indent > 0 && ((text.is_empty() && plain(Key::Enter)) || (at_start && plain(Key::Backspace))))
        {
            cx.edit("Indent less", move |draft| script::indent(draft, &row, false));
            Some((self.row.clone(), self.cursor))
        } else if plain(Key::Tab) {
            cx.edit("Indent more", move |draft| script::indent(draft, &row, true));
            Some((self.row.clone(), self.cursor))
        } else if plain(Key::Enter) {
            // Only words can be cut in two.
            let is_words =
                all.get(at).is_some_and(|row| row.is.line().is_some()) && left.rfind("<<") <= left.rfind(">>");
            let (first, second) = if is_words || left.is_empty() {
                (left.to_owned(), right.to_owned())
            } else {
                (text.to_owned(), String::new())
            };
            cx.edit("Add a row", move |draft| script::split(draft, &row, &first, &second));
            Some((beside(at + 1), 0))
        } else if at_start && at > 0 && plain(Key::Backspace) {
            self.join(cx, at - 1)
        } else if right.is_empty() && !self.has_range && at + 1 < all.len() && plain(Key::Delete) {
            self.join(cx, at)
        } else if let Some(key) = [Key::ArrowUp, Key::ArrowDown].into_iter().find(|key| pressed(Modifiers::ALT, *key)) {
            attempt(cx, "Move a row", move |draft| script::shift(draft, &row, key == Key::ArrowDown))
                .map(|moved| (moved, self.cursor))
        } else if self.on_edge[0] && at > 0 && plain(Key::ArrowUp) {
            Some((beside(at - 1), self.cursor))
        } else {
            (self.on_edge[1] && at + 1 < all.len() && plain(Key::ArrowDown)).then(|| (beside(at + 1), self.cursor))
        }
    }

    /// Makes one row of two, if either is empty or the lower is mere words.
    fn join(&self, cx: &mut Cx, upper: usize) -> Option<(Site, usize)> {
        let (all, [above, below]) = (rows(cx, &self.row), [upper, upper + 1].map(|at| self.row.parent().join(at)));
        let (first, second) = (&all.get(upper)?.is, all.get(upper + 1).map_or(&Statement::Break, |row| &row.is));
        let (text, kept) = (typed::write(first), above.clone());
        let seam = text.chars().count();
        match (first, second) {
            (_, Statement::Break) => cx.edit("Delete a row", move |draft| script::remove(draft, &below)),
            (Statement::Break, _) => cx.edit("Delete a row", move |draft| script::remove(draft, &above)),
            (_, Statement::Say(_)) if first.line().is_some_and(|line| !line.once && line.condition.is_none()) => {
                let joined = format!("{text} {}", typed::write(second));
                cx.edit("Join two rows", move |draft| {
                    script::retype(draft, &above, &joined).and_then(|()| script::remove(draft, &below))
                });
            }
            _ => return None,
        }
        Some((kept, seam))
    }
}

fn rows<'a>(cx: &Cx<'a>, row: &Site) -> &'a [Row] {
    cx.project.get::<Section>(&row.truncated(2)).map_or(&[], |section| &section.rows)
}

/// Makes an edit, and tells beforehand which row it will end at.
fn attempt(cx: &mut Cx, label: &str, edit: impl Fn(&mut Draft) -> Option<Site> + 'static) -> Option<Site> {
    let row = edit(&mut Draft::of(cx.project.clone()))?;
    cx.edit(label, edit);
    Some(row)
}
