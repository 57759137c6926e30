//! The field for a number, which is dragged or typed in. Unlike a bare `DragValue`, it keeps to its width, and it never
//! takes the rounded text that it shows for a new value.

use std::fmt::Display;

use egui::emath::Numeric;
use egui::{Align, Direction, DragValue, Key, Layout, Modifiers, Response, Sense, Ui, UiBuilder, vec2};

use super::{named, select_text, text_edit};
use crate::theme::{self, ROW};

const PADDING: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct NumberField {
    pub width: f32,
    /// How much a point of dragging changes it.
    pub speed: f64,
    pub least: f64,
    pub unit: &'static str,
}

impl NumberField {
    pub fn new(width: f32, speed: f64) -> Self {
        Self { width, speed, least: f64::NEG_INFINITY, unit: "" }
    }

    /// Returns the new value, if one was entered. The focus goes with `id`, whatever comes and goes around the field.
    pub fn show<N: Numeric + Display>(self, ui: &mut Ui, id: egui::Id, name: &str, value: N) -> (Response, Option<N>) {
        let (rect, _) = ui.allocate_exact_size(vec2(self.width, ROW - 2.0), Sense::hover());
        let layout = Layout::centered_and_justified(Direction::LeftToRight);
        let ui = &mut ui.new_child(UiBuilder::new().id(id).max_rect(rect).layout(layout));
        ui.spacing_mut().button_padding.x = PADDING;

        // Both of its forms have the id that a `DragValue` takes.
        let field = ui.next_auto_id();
        let typing = ui.is_enabled()
            && ui.memory_mut(|memory| {
                memory.interested_in_focus(field, ui.layer_id());
                memory.has_focus(field)
            });
        let typed = ui.data_mut(|data| data.remove_temp::<String>(field));
        let (response, new) = if typing { self.typed(ui, field, typed, value) } else { self.dragged(ui, value) };
        (named(response, name), new)
    }

    fn dragged<N: Numeric>(self, ui: &mut Ui, mut value: N) -> (Response, Option<N>) {
        let fits = |text: &String| {
            let line = ui.painter().layout_no_wrap(format!("{text}{}", self.unit), theme::body(), Default::default());
            line.size().x <= self.width - 3.0 * PADDING
        };
        let shown = spellings(value.to_f64()).find(fits).unwrap_or("…".into());
        let field = DragValue::new(&mut value).speed(self.speed).suffix(self.unit);
        let field = field.range(self.least..=f64::INFINITY).clamp_existing_to_range(false);
        let response = ui.add(field.custom_formatter(|_, _| shown.clone()));
        let changed = response.changed();
        (response, changed.then_some(value))
    }

    /// `typed` is `None` when the typing begins.
    fn typed<N: Numeric + Display>(
        self,
        ui: &mut Ui,
        field: egui::Id,
        typed: Option<String>,
        value: N,
    ) -> (Response, Option<N>) {
        let mut text = typed.clone().unwrap_or_else(|| value.to_string());
        if typed.is_none() {
            select_text(ui, field);
        }
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
        let steps = presses(Key::ArrowUp) - presses(Key::ArrowDown);
        if steps != 0.0 {
            let stepped = value.to_f64() + steps * if N::INTEGRAL { 1.0 } else { self.speed };
            text = egui::emath::round_to_decimals(stepped.max(self.least), 6).to_string();
        }
        let edit = text_edit(&mut text).id(field).margin(vec2(PADDING, 3.5)).horizontal_align(Align::Center);
        let response = ui.add(edit.desired_width(self.width));

        // A decimal comma is as good as a point.
        let parsed = text.trim().replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
        let new = parsed.filter(|_| response.changed() || steps != 0.0).map(|it| N::from_f64(it.max(self.least)));
        ui.data_mut(|data| data.insert_temp(field, text));
        (response, new)
    }
}

/// The ways to write a number, from the most exact to the shortest.
fn spellings(value: f64) -> impl Iterator<Item = String> {
    let plain = (0..=3).rev().map(move |decimals| (egui::emath::round_to_decimals(value, decimals) + 0.0).to_string());
    plain.chain((0..=2).rev().map(move |decimals| format!("{value:.decimals$e}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_gives_up_its_decimals_before_its_size() {
        let expected = ["-1234.568", "-1234.57", "-1234.6", "-1235", "-1.23e3", "-1.2e3", "-1e3"];
        assert_eq!(spellings(-1234.5678).collect::<Vec<_>>(), expected);
        assert_eq!(spellings(-0.0001).next().unwrap(), "0");
    }
}
