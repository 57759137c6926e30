//! Tries the open timeline on another root, or with other values. None of it is saved.

use egui::{Frame, RichText, ScrollArea, Ui};
use throughline_schemas::content::{Literal, Parameter, Timeline};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Reflect, Shape};

use crate::context::Cx;
use crate::theme::{self, GAP, icon, palette};
use crate::widgets::{Among, Picked, from_the_right, icon_button, leaf_field, named, reference_picker};

pub fn show(ui: &mut Ui, cx: &mut Cx, timeline: &Timeline) {
    let before = (cx.animator.root.clone(), cx.animator.arguments.clone());
    Frame::new().inner_margin(egui::Margin::symmetric(GAP as i8, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| {
            ui.label(RichText::new("Preview with").font(theme::bold(12.0)).color(palette(ui).strong));
            if from_the_right(ui, |ui| {
                icon_button(ui, icon::ARROW_COUNTER_CLOCKWISE, "Back to the timeline's own values")
            })
            .clicked()
            {
                (cx.animator.root, cx.animator.arguments) = Default::default();
            }
        });
        ScrollArea::vertical().show(ui, |ui| {
            let root = cx.animator.root.clone().or(timeline.root.as_deref().map(String::from)).unwrap_or_default();
            if let Some(chosen) = row(ui, "Root", |ui| object(ui, cx, "Preview root", &root)) {
                cx.animator.root = Some(chosen).filter(|id| !id.is_empty());
            }
            for parameter in &timeline.parameters {
                let changed = row(ui, &parameter.id, |ui| value(ui, cx, parameter));
                cx.animator.arguments.extend(changed.map(|value| (parameter.id.to_string(), value)));
            }
            if timeline.parameters.is_empty() {
                ui.weak("Add parameters in the timeline's settings to try other values here.");
            }
        });
    });
    if before != (cx.animator.root.clone(), cx.animator.arguments.clone()) {
        cx.animator.invalidate();
        cx.animator.seek(cx.animator.time());
        ui.ctx().request_repaint();
    }
}

fn row<T>(ui: &mut Ui, label: &str, field: impl FnOnce(&mut Ui) -> T) -> T {
    let shown = ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(egui::vec2(72.0, ui.spacing().interact_size.y), egui::Sense::hover());
        crate::widgets::paint_text(ui, rect, label, theme::body(), palette(ui).weak);
        field(ui)
    });
    shown.inner
}

fn object(ui: &mut Ui, cx: &Cx, name: &str, current: &str) -> Option<String> {
    let (names, namespace) = (cx.analysis.names(), Kind::Object.into());
    let (objects, exists) = (Among::all_of(names, &namespace), names.position(&namespace, current).is_some());
    let (button, picked) = reference_picker(ui, ui.available_width(), &objects, (current, exists), true);
    named(button, name);
    picked.map(|picked| if let Picked::Existing(id) = picked { id } else { String::new() })
}

fn value(ui: &mut Ui, cx: &Cx, parameter: &Parameter) -> Option<Literal> {
    let (current, name) =
        (cx.animator.arguments.get(&*parameter.id).unwrap_or(&parameter.default), format!("Preview {}", parameter.id));
    if let Literal::Object(id) = current {
        return object(ui, cx, &name, id).map(|id| Literal::Object(id.into()));
    }
    let Shape::Leaf(leaf) = current.child(0)?.shape() else { return None };
    let (_, changed) = leaf_field(ui, ui.available_width(), ui.id().with(&name), &name, &leaf);
    let mut new = current.clone();
    new.child_mut(0)?.change(Change::Set(changed?)).map(|()| new)
}
