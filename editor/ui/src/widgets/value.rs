//! The field for the value of a variable.

use egui::{Align, Layout, Ui};
use throughline_runtime::Value;
use throughline_schemas::content::{Variable, VariableType};
use throughline_schemas::id::Kind;
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::reflect::{Leaf, Reflect, Shape};

use super::{Among, Picked, leaf_field, named, reference_picker};
use crate::theme::ROW;

pub const VALUE_WIDTH: f32 = 110.0;

/// Returns the widget that changed a variable's value, and the new value.
pub fn value_field(
    ui: &mut Ui,
    names: &Names,
    variable: &Variable,
    value: &Value,
    name: &str,
) -> Option<(egui::Id, Value)> {
    let literal = value.to_literal();
    let new = ui.allocate_ui_with_layout(
        egui::vec2(VALUE_WIDTH, ROW - 2.0),
        Layout::left_to_right(Align::Center),
        |ui| match (&variable.holds, literal.child(0)?.shape()) {
            (VariableType::Enum { of, .. }, _) => {
                let cases = Namespace::within(names.site(&Kind::Enumeration.into(), of)?, Kind::Case);
                let (button, picked) =
                    reference_picker(ui, VALUE_WIDTH, &Among::all_of(names, &cases), (&value.to_string(), true), false);
                let button = named(button, name);
                if let Picked::Existing(case) = picked? { Some((button.id, Value::from(&*case))) } else { None }
            }
            (_, Shape::Leaf(leaf)) => {
                let (field, new) = leaf_field(ui, VALUE_WIDTH, egui::Id::new(name), name, &leaf);
                let value = match new? {
                    Leaf::Bool(truth) => truth.into(),
                    Leaf::Int(number) => number.into(),
                    Leaf::Number(number) => number.into(),
                    other => other.text()?.into(),
                };
                Some((field.id, value))
            }
            _ => None,
        },
    );
    new.inner
}
