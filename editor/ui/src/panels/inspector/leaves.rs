//! The widget for each sort of plain value.

use egui::{DragValue, Response, Ui, vec2};
use throughline_schemas::Time;
use throughline_schemas::content::{Angles, Colour, Vector};
use throughline_schemas::reflect::Leaf;

use crate::theme::{ROW, palette};
use crate::widgets::{named, text_edit};

/// Shows a value in a field of that width. With a change, the response is that of the widget which made it.
pub fn leaf_field(ui: &mut Ui, width: f32, id: egui::Id, name: &str, leaf: &Leaf) -> (Response, Option<Leaf<'static>>) {
    let number = |ui: &mut Ui, field: DragValue| named(ui.add_sized(vec2(width, ROW - 2.0), field), name);
    let (response, new) = match *leaf {
        Leaf::Bool(mut on) => (named(ui.checkbox(&mut on, ""), name), Leaf::Bool(on)),
        Leaf::Int(mut value) => (number(ui, DragValue::new(&mut value).speed(0.1)), Leaf::Int(value)),
        Leaf::Number(mut value) => (number(ui, decimal(&mut value, 0.01)), Leaf::Number(value)),
        Leaf::Time(time) => {
            let mut seconds = time.seconds();
            let field = decimal(&mut seconds, 0.01).range(0.0..=1e9).clamp_existing_to_range(false).suffix(" s");
            (number(ui, field), Leaf::Time(Time::from_seconds(seconds)))
        }
        Leaf::Vector(Vector(mut parts)) => (axes(ui, width, name, &mut parts, 0.02), Leaf::Vector(Vector(parts))),
        Leaf::Angles(Angles(mut parts)) => (axes(ui, width, name, &mut parts, 0.5), Leaf::Angles(Angles(parts))),
        Leaf::Colour(Colour(parts)) => {
            let mut bytes = parts.map(|part| (part * 255.0).round() as u8);
            ui.spacing_mut().interact_size.x = width;
            let response = named(ui.color_edit_button_srgba_unmultiplied(&mut bytes), name);
            ui.spacing_mut().interact_size.x = ROW;
            (response, Leaf::Colour(Colour(bytes.map(|byte| (f32::from(byte) / 0.255).round() / 1000.0))))
        }
        Leaf::Text(_) | Leaf::Expression(_) | Leaf::Command(_) | Leaf::Id(..) => {
            let mut text = leaf.text().unwrap_or_default().to_owned();
            let field = match leaf {
                Leaf::Command(_) => text_edit(&mut text).font(egui::TextStyle::Monospace).hint_text("goto hall"),
                _ if name.ends_with("Notes") => {
                    egui::TextEdit::multiline(&mut text).desired_rows(1).margin(vec2(6.0, 3.5))
                }
                _ => text_edit(&mut text),
            };
            (named(ui.add(field.id(id).desired_width(width)), name), leaf.with_text(text))
        }
    };
    let changed = response.changed() && new.is_finite();
    (response, changed.then_some(new))
}

fn decimal<N: egui::emath::Numeric>(value: &mut N, speed: f64) -> DragValue<'_> {
    let format = |value: f64, _| format!("{:.3}", value + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned();
    // A decimal comma is as good as a point.
    DragValue::new(value)
        .speed(speed)
        .custom_formatter(format)
        .custom_parser(|text| text.trim().replace(',', ".").parse().ok())
}

fn axes(ui: &mut Ui, width: f32, name: &str, parts: &mut [f32; 3], speed: f64) -> Response {
    let spacing = ui.spacing().clone();
    (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (2.0, 2.0);
    let mut field = |axis: usize| {
        let response = ui.add_sized(vec2((width - 4.0) / 3.0, ROW - 2.0), decimal(&mut parts[axis], speed));
        let mark = response.rect.shrink2(vec2(0.0, 6.0));
        ui.painter().vline(mark.left() + 1.0, mark.y_range(), (2.0, palette(ui).axes[axis]));
        named(response, &format!("{name} {}", ["X", "Y", "Z"][axis]))
    };
    let responses = [field(0), field(1), field(2)];
    *ui.spacing_mut() = spacing;
    responses.iter().find(|response| response.changed()).unwrap_or(&responses[0]).clone()
}
