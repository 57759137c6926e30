//! The row that is being typed in, and what the keys do that lead out of it.

use std::sync::Arc;

use egui::{Event, Galley, Key, Modifiers, Ui};
use throughline_document::Draft;
use throughline_document::edits::passage::{self, Copied, Spot};
use throughline_document::edits::{script, typed};
use throughline_schemas::cast::Cast;
use throughline_schemas::content::{Row, Section, Statement};
use throughline_schemas::site::Site;

use super::completion::complete;
use super::highlight::styled;
use crate::context::Cx;
use crate::keyboard::Backlog;
use crate::widgets::{Completer, byte_of, named, select_characters};

/// In rows.
const PAGE: usize = 20;
const TURNING_KEYS: [Key; 8] =
    [Key::Enter, Key::Tab, Key::Backspace, Key::Delete, Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];

pub struct Caret {
    pub row: Site,
    /// New for each row, so that the typing in each is a step of its own to undo.
    pub field: egui::Id,
    /// As typed, which may be looser than the row's own form. With none, it is that.
    text: Option<String>,
    is_new: bool,
    /// In characters.
    pub cursor: usize,
    /// The other end of what is selected, in the same section. With nothing selected, it is where the cursor is.
    anchor: Spot,
    /// Whether the cursor is in the first, and in the last, of the lines that the row is wrapped to.
    on_edge: [bool; 2],
    /// Where the cursor is on the screen, from left to right.
    column: f32,
    /// It has come from the row above or below, and is to keep its column in the row's first or last line.
    is_from_below: Option<bool>,
    /// What was typed in the same frame as a key that left a row, and so belongs to the next.
    waiting: Backlog,
}

/// Where a key takes the caret.
struct Step {
    row: Site,
    cursor: usize,
    /// With none, nothing is selected there.
    anchor: Option<Spot>,
    is_from_below: Option<bool>,
    /// What stands in the row, where the row's own form would lose a space at the caret.
    text: Option<String>,
}

fn to(row: Site, cursor: usize) -> Step {
    Step { row, cursor, anchor: None, is_from_below: None, text: None }
}

/// Whether what it does depends on all that was typed before it.
fn is_turning_point(event: &Event) -> bool {
    match event {
        Event::Key { key, modifiers, pressed: true, .. } => modifiers.command || TURNING_KEYS.contains(key),
        other => matches!(other, Event::Paste(_) | Event::Cut),
    }
}

fn pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    let is_it = |event: &mut Event| matches!(event, Event::Key { key: it, modifiers: held, pressed: true, .. } if *it == key && held.matches_exact(modifiers));
    ui.input_mut(|input| input.events.extract_if(.., is_it).count() > 0)
}

impl Caret {
    pub fn new(ui: &Ui, row: Site, cursor: usize) -> Self {
        ui.ctx().request_repaint();
        let caret = Self {
            field: egui::Id::new((&row, ui.ctx().cumulative_pass_nr())),
            anchor: (row.index().unwrap_or(0), cursor),
            row,
            text: None,
            is_new: true,
            cursor,
            on_edge: [true; 2],
            column: 0.0,
            is_from_below: None,
            waiting: Backlog::default(),
        };
        caret.tell_field(ui);
        caret
    }

    /// Begins with something typed for the writer.
    pub fn typing(self, start: &str) -> Self {
        Self { waiting: Backlog::of(start), ..self }
    }

    /// Whether it has yet to be shown.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    fn head(&self) -> Spot {
        (self.row.index().unwrap_or(0), self.cursor)
    }

    pub fn anchor(&self) -> Spot {
        self.anchor
    }

    /// What is selected, if that runs across rows. Within one, the field sees to it.
    pub fn passage(&self) -> Option<[Spot; 2]> {
        (self.anchor.0 != self.head().0).then(|| [self.anchor.min(self.head()), self.anchor.max(self.head())])
    }

    /// Selects from one spot of its section to another, where the caret then is.
    pub fn select(&mut self, ui: &Ui, anchor: Spot, (row, cursor): Spot) {
        if row != self.head().0 {
            *self = Self::new(ui, self.row.parent().join(row), cursor);
        }
        (self.anchor, self.cursor) = (anchor, cursor);
        self.tell_field(ui);
    }

    fn tell_field(&self, ui: &Ui) {
        let from = if self.passage().is_some() { self.cursor } else { self.anchor.1 };
        select_characters(ui.ctx(), self.field, from, self.cursor);
    }

    /// `sections` are the ones before and after its own on the page. With `is_held`, a click does not take its focus.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        name: &str,
        sections: [Option<&Site>; 2],
        is_held: bool,
    ) -> (egui::Response, Arc<Galley>) {
        let stored = cx.project.get::<Row>(&self.row).map_or(&Statement::Break, |row| &row.is);
        let (is_new, area, cast) = (std::mem::take(&mut self.is_new), ui.max_rect(), Cast::of(cx.project));
        let layout = |ui: &Ui, text: &str| ui.painter().layout_job(styled(ui, &cast, text, stored, area.width()));
        let before = self.text.take().unwrap_or_else(|| typed::write(stored));
        let length = before.chars().count();
        self.cursor = self.cursor.min(length);
        if let Some(is_from_below) = self.is_from_below.take() {
            let galley = layout(ui, &before);
            let height = if is_from_below { galley.size().y - 1.0 } else { 1.0 };
            self.cursor = galley.cursor_from_pos(egui::vec2(self.column - area.left(), height)).index.into();
            if self.anchor.1 == usize::MAX {
                self.anchor = self.head();
            }
            self.tell_field(ui);
        }
        if self.passage().is_none() {
            self.anchor.1 = self.anchor.1.min(length);
        }
        let focus = |ui: &Ui, field| ui.memory_mut(|memory| memory.request_focus(field));
        // A field can claim Tab and the arrows only from its second frame on, and until then they would take it away.
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        if is_new {
            focus(ui, self.field);
        }
        self.waiting.pace(ui.ctx(), is_turning_point);
        let (completer, mut text) = (Completer::before(ui, self.field, &[Key::Tab]), before.clone());
        let next = match self.passage() {
            Some(passage) => self.act_on_passage(ui, cx, passage).or_else(|| self.travel(ui, cx, &text, sections)),
            None => self.edit_rows(ui, cx, &text).or_else(|| self.travel(ui, cx, &text, sections)),
        };

        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _| layout(ui, text.as_str());
        let field =
            egui::TextEdit::multiline(&mut text).id(self.field).frame(egui::Frame::NONE).margin(0).return_key(None);
        let field = field.lock_focus(true).desired_rows(1).desired_width(area.width());
        let mut output = field.layouter(&mut layouter).show(ui);
        completer.after(ui, &mut output, &mut text, |text, cursor| complete(ui, cx, &self.row, text, cursor));
        self.follow_field(ui, &output.galley, area.left());
        if is_held && !output.response.response.has_focus() {
            focus(ui, self.field);
        }
        if text != before {
            let (row, text) = (self.row.clone(), text.clone());
            cx.gesture(self.field, "Type in the script", move |draft| script::retype(draft, &row, &text).map(|()| row));
        }
        self.text = Some(text);
        let response = named(output.response.response, name);
        if is_new && !is_held {
            response.scroll_to_me(None);
        }
        if let Some(Step { row, cursor, anchor, is_from_below, text }) = next {
            let is_in_an_empty_section = self.row.parent() != row.parent() && cx.project.at(&row).is_none();
            cx.select(vec![if is_in_an_empty_section { row.truncated(2) } else { row.clone() }]);
            let (waiting, fresh) = (std::mem::take(&mut self.waiting), Self::new(ui, row, cursor));
            *self = Self {
                waiting,
                text,
                is_from_below,
                column: self.column,
                anchor: anchor.unwrap_or(fresh.anchor),
                ..fresh
            };
            self.tell_field(ui);
        }
        (response, output.galley)
    }

    fn follow_field(&mut self, ui: &Ui, galley: &Galley, left: f32) {
        let Some(range) = egui::TextEdit::load_state(ui.ctx(), self.field).and_then(|it| it.cursor.char_range()) else {
            return;
        };
        let (line, cursor) = (galley.layout_from_cursor(range.primary).row, usize::from(range.primary.index));
        self.on_edge = [line == 0, line + 1 >= galley.rows.len()];
        // A short row that is only passed through does not lose the column.
        if cursor != self.cursor || self.column == 0.0 {
            self.column = left + galley.pos_from_cursor(range.primary).left();
        }
        self.cursor = cursor.min(galley.text().chars().count());
        match self.passage() {
            Some(_) => self.tell_field(ui),
            None => self.anchor.1 = usize::from(range.secondary.index).min(galley.text().chars().count()),
        }
    }

    /// Acts on a key while rows are selected.
    fn act_on_passage(&mut self, ui: &Ui, cx: &mut Cx, passage @ [from, until]: [Spot; 2]) -> Option<Step> {
        let (site, rows) = (self.row.truncated(2), self.row.parent());
        let take = |wanted: Event| ui.input_mut(|input| input.events.extract_if(.., |it| *it == wanted).count() > 0);
        let (is_cut, plain) = (take(Event::Cut), |key| pressed(ui, Modifiers::NONE, key));
        if is_cut || take(Event::Copy) {
            let copied = passage::copy(cx.project.get(&site)?, passage);
            ui.ctx().copy_text(copied.text.clone());
            remember(ui, copied);
        }
        let replaces = |event: &Event| {
            matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { key: Key::Enter, pressed: true, .. })
                || matches!(event, Event::Ime(egui::ImeEvent::Commit(_)))
        };
        if is_cut || plain(Key::Backspace) || plain(Key::Delete) || ui.input(|input| input.events.iter().any(replaces))
        {
            self.waiting.put_off(ui.ctx());
            let text = Some(passage::ends(cx.project.get(&site)?, passage).concat());
            cx.edit("Delete text", move |draft| passage::erase(draft, &site, passage));
            Some(Step { text, ..to(rows.join(from.0), from.1) })
        } else if let Some(held) = [Modifiers::SHIFT, Modifiers::NONE].into_iter().find(|it| pressed(ui, *it, Key::Tab))
        {
            let last = until.0 - usize::from(until.1 == 0);
            cx.edit("Indent rows", move |draft| passage::indent(draft, &site, from.0..=last, !held.shift));
            None
        } else if [Key::ArrowLeft, Key::ArrowUp, Key::Home].into_iter().any(plain) {
            Some(to(rows.join(from.0), from.1))
        } else {
            [Key::ArrowRight, Key::ArrowDown, Key::End].into_iter().any(plain).then(|| to(rows.join(until.0), until.1))
        }
    }

    /// Acts on a key that moves the caret to another row, or with Shift, selects as far as that.
    fn travel(&self, ui: &Ui, cx: &Cx, text: &str, [above, below]: [Option<&Site>; 2]) -> Option<Step> {
        let ((at, cursor), count) = (self.head(), rows(cx, &self.row).len());
        let (beside, last) = (|at: usize| self.row.parent().join(at), count.saturating_sub(1));
        if pressed(ui, Modifiers::COMMAND, Key::A) {
            return Some(Step { anchor: Some((0, 0)), ..to(beside(last), usize::MAX) });
        }
        let is_selecting = ui.input(|input| {
            input.events.iter().any(|it| matches!(it, Event::Key { modifiers, pressed: true, .. } if modifiers.shift))
        });
        let held = if is_selecting { Modifiers::SHIFT } else { Modifiers::NONE };
        let previous = || match at.checked_sub(1) {
            Some(row) => Some(beside(row)),
            None => above.filter(|_| !is_selecting).map(|it| it.item("rows", rows(cx, it).len().saturating_sub(1))),
        };
        let next = || {
            if at < last { Some(beside(at + 1)) } else { below.filter(|_| !is_selecting).map(|it| it.item("rows", 0)) }
        };
        let vertically = |row, is_from_below| Step { is_from_below: Some(is_from_below), ..to(row, usize::MAX) };
        let is_free = is_selecting || self.anchor == self.head();

        let step = if self.on_edge[0] && previous().is_some() && pressed(ui, held, Key::ArrowUp) {
            vertically(previous()?, true)
        } else if self.on_edge[1] && next().is_some() && pressed(ui, held, Key::ArrowDown) {
            vertically(next()?, false)
        } else if is_free && cursor == 0 && pressed(ui, held, Key::ArrowLeft) {
            to(previous()?, usize::MAX)
        } else if is_free && cursor >= text.chars().count() && pressed(ui, held, Key::ArrowRight) {
            to(next()?, 0)
        } else if pressed(ui, held, Key::PageUp) {
            vertically(beside(at.saturating_sub(PAGE)), false)
        } else if pressed(ui, held, Key::PageDown) {
            vertically(beside((at + PAGE).min(last)), false)
        } else if pressed(ui, held | Modifiers::COMMAND, Key::Home) {
            to(beside(0), 0)
        } else {
            pressed(ui, held | Modifiers::COMMAND, Key::End).then(|| to(beside(last), usize::MAX))?
        };
        Some(Step { anchor: is_selecting.then_some(self.anchor), ..step })
    }

    /// Acts on a key that is about rows rather than letters.
    fn edit_rows(&self, ui: &Ui, cx: &mut Cx, text: &str) -> Option<Step> {
        let plain = |key| pressed(ui, Modifiers::NONE, key);
        let (row, at, all) = (self.row.clone(), self.row.index()?, rows(cx, &self.row));
        let [from, until] =
            [self.cursor.min(self.anchor.1), self.cursor.max(self.anchor.1)].map(|it| byte_of(text, it));
        let (left, right, indent) = (&text[..from], &text[until..], all.get(at).map_or(0, |row| row.indent));
        let events = ui.input(|input| input.events.clone());
        if left.is_empty() && right.is_empty() && events.iter().any(|it| matches!(it, Event::Cut | Event::Copy)) {
            remember(ui, passage::copy(cx.project.get(&row.truncated(2))?, [(at, 0), (at, usize::MAX)]));
        }
        let is_rows = |lines: &str| lines.contains('\n') || (text.is_empty() && remembered(ui).text == lines);

        if let Some(Event::Paste(lines)) = events.into_iter().rfind(|it| matches!(it, Event::Paste(it) if is_rows(it)))
        {
            ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Paste(_))));
            let (left, right, copied) = (left.to_owned(), right.to_owned(), remembered(ui));
            let paste = move |draft: &mut Draft| passage::paste(draft, &row, [&left, &right], &lines, &copied);
            attempt(cx, "Paste rows", paste).map(|(row, cursor)| to(row, cursor))
        } else if pressed(ui, Modifiers::SHIFT, Key::Tab)
            || (indent > 0 && ((text.is_empty() && plain(Key::Enter)) || (until == 0 && plain(Key::Backspace))))
        {
            cx.edit("Indent less", move |draft| script::indent(draft, &row, false));
            Some(to(self.row.clone(), self.cursor))
        } else if plain(Key::Tab) {
            cx.edit("Indent more", move |draft| script::indent(draft, &row, true));
            Some(to(self.row.clone(), self.cursor))
        } else if plain(Key::Enter) {
            // Only words can be cut in two.
            let is_words = all.get(at).is_some_and(|row| row.is.line().is_some())
                && left.rfind("<<") <= left.rfind(">>")
                && from <= typed::tags_and_note(text)[0];
            let (first, second) = if is_words || left.is_empty() { (left, right) } else { (text, "") };
            let (first, second) = (first.to_owned(), second.to_owned());
            let next = attempt(cx, "Add a row", move |draft| script::split(draft, &row, &first, &second))?;
            if next == self.row {
                cx.notify("Declared. It is listed under Asset › Variables, items and signals");
            }
            Some(to(next, 0))
        } else if until == 0 && at > 0 && plain(Key::Backspace) {
            self.join(cx, at - 1)
        } else if from == text.len() && at + 1 < all.len() && plain(Key::Delete) {
            self.join(cx, at)
        } else {
            let key = [Key::ArrowUp, Key::ArrowDown].into_iter().find(|key| pressed(ui, Modifiers::ALT, *key))?;
            attempt(cx, "Move a row", move |draft| script::shift(draft, &row, key == Key::ArrowDown))
                .map(|moved| to(moved, self.cursor))
        }
    }

    /// Makes one row of two, if either is empty or the lower is mere words.
    fn join(&self, cx: &mut Cx, upper: usize) -> Option<Step> {
        let (all, [above, below]) = (rows(cx, &self.row), [upper, upper + 1].map(|at| self.row.parent().join(at)));
        let (first, second) = (&all.get(upper)?.is, all.get(upper + 1).map_or(&Statement::Break, |row| &row.is));
        let (text, kept) = (typed::write(first), above.clone());
        let seam = text.chars().count();
        let ends_in_words =
            first.line().is_some() && !text.ends_with(">>") && typed::tags_and_note(&text)[0] == text.len();
        match (first, second) {
            (_, Statement::Break) => cx.edit("Delete a row", move |draft| script::remove(draft, &below)),
            (Statement::Break, _) => cx.edit("Delete a row", move |draft| script::remove(draft, &above)),
            (_, Statement::Say(_)) if ends_in_words => {
                let joined = format!("{text} {}", typed::write(second));
                cx.edit("Join two rows", move |draft| {
                    script::retype(draft, &above, &joined).and_then(|()| script::remove(draft, &below))
                });
            }
            _ => return None,
        }
        Some(to(kept, seam))
    }
}

/// Every script shares what was last cut or copied.
fn remember(ui: &Ui, copied: Copied) {
    ui.data_mut(|data| data.insert_temp(egui::Id::NULL, Arc::new(copied)));
}

fn remembered(ui: &Ui) -> Arc<Copied> {
    ui.data(|data| data.get_temp(egui::Id::NULL)).unwrap_or_default()
}

/// Those of the section that a site is at or in.
fn rows<'a>(cx: &Cx<'a>, site: &Site) -> &'a [Row] {
    cx.project.get::<Section>(&site.truncated(2)).map_or(&[], |section| &section.rows)
}

/// Makes an edit, and tells beforehand where it will end.
fn attempt<T>(cx: &mut Cx, label: &str, edit: impl Fn(&mut Draft) -> Option<T> + 'static) -> Option<T> {
    let end = edit(&mut Draft::of(cx.project.clone()))?;
    cx.edit(label, move |draft| edit(draft).map(drop));
    Some(end)
}
