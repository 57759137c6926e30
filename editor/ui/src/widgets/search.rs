//! A list that narrows as one types. Pickers, menus of many things and the palette are all this.

use egui::{Color32, Key, Modifiers, Popup, PopupCloseBehavior, Response, ScrollArea, Sense, Ui};

use super::{ListRow, filter_field, matches_filter};
use crate::theme::{GAP, ROW};

const VISIBLE_ROWS: usize = 12;

#[derive(Clone)]
pub struct Choice<T> {
    pub glyph: &'static str,
    pub tint: Color32,
    pub text: String,
    pub remark: String,
    pub value: T,
    /// Otherwise it is greyed out, comes last, and cannot be chosen.
    pub enabled: bool,
}

impl<T> Choice<T> {
    pub fn new(glyph: &'static str, tint: Color32, text: impl Into<String>, value: T) -> Self {
        Self { glyph, tint, text: text.into(), remark: String::new(), value, enabled: true }
    }

    pub fn remark(self, remark: impl Into<String>) -> Self {
        Self { remark: remark.into(), ..self }
    }
}

#[derive(Clone, Default)]
struct State {
    query: String,
    cursor: usize,
    last_shown: u64,
}

/// What was typed comes first, and then what begins with that.
pub fn rank(text: &str, query: &str) -> (bool, bool) {
    let mut letters = text.chars().flat_map(char::to_lowercase);
    let begins = query.chars().flat_map(char::to_lowercase).all(|typed| letters.next() == Some(typed));
    (!begins, !begins || letters.next().is_some())
}

/// `choices` is given what has been typed, so that it can offer to make something of that name.
pub fn search_list<T>(ui: &mut Ui, choices: impl FnOnce(&str) -> Vec<Choice<T>>) -> Option<T> {
    let (id, pass) = (ui.id().with("search"), ui.ctx().cumulative_pass_nr());
    let mut state =
        ui.data(|data| data.get_temp::<State>(id)).filter(|it| it.last_shown + 1 >= pass).unwrap_or_default();
    state.last_shown = pass;

    let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let (up, down, enter) = (pressed(Key::ArrowUp), pressed(Key::ArrowDown), pressed(Key::Enter));
    let field = filter_field(ui, &mut state.query, "Search", f32::INFINITY);
    if !field.has_focus() && !ui.is_sizing_pass() {
        field.request_focus();
    }

    let mut found = choices(state.query.trim());
    found.retain(|choice| matches_filter(&choice.text, &state.query));
    let query = state.query.trim();
    found.sort_by_cached_key(|choice| (!choice.enabled, rank(&choice.text, query)));
    let enabled = found.partition_point(|choice| choice.enabled);
    let moved = (state.cursor + usize::from(down)).saturating_sub(usize::from(up));
    state.cursor = if field.changed() { 0 } else { moved.min(enabled.saturating_sub(1)) };

    ui.add_space(GAP / 2.0);
    let mut chosen = (enter && enabled > 0).then_some(state.cursor);
    let height = found.len().min(VISIBLE_ROWS) as f32 * ROW;
    let mut area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    if up || down || field.changed() {
        area = area.vertical_scroll_offset((state.cursor + 1).saturating_sub(VISIBLE_ROWS) as f32 * ROW);
    }
    super::rows(ui, area, found.len(), |ui, index| {
        let Choice { glyph, tint, text, remark, enabled, .. } = &found[index];
        let row = ListRow { remark, selected: *enabled && index == state.cursor, ..ListRow::new(glyph, *tint, text) };
        let row = if *enabled {
            row.show(ui, Sense::CLICK)
        } else {
            ui.add_enabled(false, |ui: &mut Ui| row.show(ui, Sense::hover()))
        };
        if row.clicked() {
            chosen = Some(index);
        }
        if remark.len() > 30 {
            row.on_hover_text(remark);
        }
    });
    if found.is_empty() {
        ui.vertical_centered(|ui| {
            ui.weak(if query.is_empty() { "Nothing to choose from yet" } else { "Nothing matches" })
        });
    }
    ui.data_mut(|data| data.insert_temp(id, state));
    chosen.map(|index| found.swap_remove(index).value)
}

/// A search list that opens under a button.
pub fn search_popup<T>(button: &Response, choices: impl FnOnce(&str) -> Vec<Choice<T>>) -> Option<T> {
    let popup = Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.gap(2.0).show(|ui| {
        ui.set_width(button.rect.width().max(300.0));
        search_list(ui, choices).inspect(|_| ui.close())
    });
    shown?.inner
}
