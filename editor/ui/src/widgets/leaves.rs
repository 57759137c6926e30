//! The widget for each sort of plain value.

use egui::{Response, Ui, vec2};
use throughline_schemas::Time;
use throughline_schemas::content::{Angles, Colour, Vector};
use throughline_schemas::reflect::Leaf;

use super::{NumberField, named, text_edit};
use crate::theme::{ROW, palette};

/// Shows a value in a field of that width. Of a field with parts, the response is that of the one in use.
pub fn leaf_field(ui: &mut Ui, width: f32, id: egui::Id, name: &str, leaf: &Leaf) -> (Response, Option<Leaf<'static>>) {
    let if_changed = |response: Response, new| (response.clone(), response.changed().then_some(new));
    let (response, new) = match *leaf {
        Leaf::Bool(mut on) => if_changed(named(ui.checkbox(&mut on, ""), name), Leaf::Bool(on)),
        Leaf::Int(value) => wrap(NumberField::new(width, 0.1).show(ui, id, name, value), Leaf::Int),
        Leaf::Number(value) => wrap(NumberField::new(width, 0.01).show(ui, id, name, value), Leaf::Number),
        Leaf::Time(time) => {
            let field = NumberField { least: 0.0, unit: " s", ..NumberField::new(width, 0.01) };
            wrap(field.show(ui, id, name, time.seconds()), |it| Leaf::Time(Time::from_seconds(it)))
        }
        Leaf::Vector(Vector(parts)) => wrap(axes(ui, width, id, name, parts, 0.02), |it| Leaf::Vector(Vector(it))),
        Leaf::Angles(Angles(parts)) => wrap(axes(ui, width, id, name, parts, 0.5), |it| Leaf::Angles(Angles(it))),
        Leaf::Colour(Colour(parts)) => {
            let mut bytes = parts.map(|part| (part * 255.0).round() as u8);
            ui.spacing_mut().interact_size.x = width;
            let response = named(ui.color_edit_button_srgba_unmultiplied(&mut bytes), name);
            ui.spacing_mut().interact_size.x = ROW;
            if_changed(response, Leaf::Colour(Colour(bytes.map(|byte| (f32::from(byte) / 0.255).round() / 1000.0))))
        }
        Leaf::Text(_) | Leaf::Expression(_) | Leaf::Phrase(_) | Leaf::Command(_) | Leaf::Id(..) => {
            let mut text = leaf.text().unwrap_or_default().to_owned();
            let field = match leaf {
                Leaf::Command(_) => text_edit(&mut text).font(egui::TextStyle::Monospace).hint_text("goto hall"),
                Leaf::Phrase(_) => {
                    egui::TextEdit::multiline(&mut text).return_key(None).desired_rows(1).margin(vec2(6.0, 3.5))
                }
                _ if ["Notes", "Description", "Journal"].iter().any(|long| name.ends_with(long)) => {
                    egui::TextEdit::multiline(&mut text).desired_rows(1).margin(vec2(6.0, 3.5))
                }
                _ => text_edit(&mut text),
            };
            if_changed(named(ui.add(field.id(id).desired_width(width)), name), leaf.with_text(text))
        }
    };
    (response, new.filter(Leaf::is_finite))
}

fn wrap<T>((response, new): (Response, Option<T>), leaf: fn(T) -> Leaf<'static>) -> (Response, Option<Leaf<'static>>) {
    (response, new.map(leaf))
}

fn axes(
    ui: &mut Ui,
    width: f32,
    id: egui::Id,
    name: &str,
    parts: [f32; 3],
    speed: f64,
) -> (Response, Option<[f32; 3]>) {
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0);
    let mut fields = [0, 1, 2].map(|axis| {
        let (field, name) = (NumberField::new((width - 4.0) / 3.0, speed), format!("{name} {}", ["X", "Y", "Z"][axis]));
        let (response, new) = field.show(ui, id.with(axis), &name, parts[axis]);
        let mark = response.rect.shrink2(vec2(0.0, 6.0));
        ui.painter().vline(mark.left() + 1.0, mark.y_range(), (2.0, palette(ui).axes[axis]));
        (response, new.map(|new| std::array::from_fn(|part| if part == axis { new } else { parts[part] })))
    });
    ui.spacing_mut().item_spacing.x = gap;
    fields.sort_by_key(|(response, new)| (new.is_none(), !response.has_focus()));
    let [in_use, ..] = fields;
    in_use
}
