//! Above the form of an instance or of one of its parts: its prefab, and how it differs from that.

use egui::{Align, Layout, Sense, Ui};
use throughline_document::edits::prefab::{apply, overrides_of, revert};
use throughline_schemas::Project;
use throughline_schemas::content::{Object, Override};
use throughline_schemas::prefab::{look_of, target};
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;

use crate::commands::Command;
use crate::context::Cx;
use crate::controls::command_buttons;
use crate::theme::{GAP, ROW, icon, palette};
use crate::widgets::{self, ListRow, count, icon_button, named, sentence, summary, toolbar};

pub fn show(ui: &mut Ui, cx: &mut Cx, site: &Site) {
    let Some((holder, positions)) = overrides_of(cx.project, site) else { return };
    let Some(instance) = cx.project.get::<Object>(&holder).and_then(Object::instance) else { return };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        toolbar(ui, |ui| {
            widgets::from_the_right(ui, |ui| {
                command_buttons(
                    ui,
                    cx,
                    &[Command::Unpack, Command::RevertOverrides, Command::ApplyOverrides, Command::EditPrefab],
                );
                let text = match positions.len() {
                    0 => format!("As in {}", instance.prefab),
                    some => format!("{} of {}", count(some, "override"), instance.prefab),
                };
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate())
                });
            });
        });
        for position in positions {
            row(ui, cx, &holder, position, &instance.overrides[position]);
        }
    });
}

/// `None` unless it is a part.
pub fn overridden_fields(project: &Project, part: &Site) -> Option<Vec<Site>> {
    let (holder, positions) = overrides_of(project, part).filter(|(holder, _)| holder != part)?;
    let (overrides, value) = (&project.get::<Object>(&holder)?.instance()?.overrides, project.at(part)?);
    Some(positions.into_iter().filter_map(|it| Some(part.extended(&target(value, &overrides[it])?))).collect())
}

fn row(ui: &mut Ui, cx: &mut Cx, instance: &Site, position: usize, overridden: &Override) {
    let field = sentence(overridden.set.shape().record().map_or("", |it| it.name));
    let path = [overridden.part.split().1, &overridden.within, &field];
    let name = Vec::from_iter(path.into_iter().filter(|step| !step.is_empty())).join(" › ");
    let worst = cx.analysis.worst(&look_of(instance).item("overrides", position));
    let (glyph, tint) =
        worst.map_or((icon::PENCIL_SIMPLE, palette(ui).accent), |it| palette(ui).severity(it.code.severity));
    let line = ListRow { margins: [0.0, 2.0 * ROW + GAP], ..ListRow::new(glyph, tint, &name) }.show(ui, Sense::hover());
    let buttons = &mut widgets::overlay(ui, &line, Layout::right_to_left(Align::Center));
    line.on_hover_text(worst.map_or_else(|| summary(&overridden.set), |it| it.message.clone()));

    let instance = instance.clone();
    let mut button = |command: Command, verb: &str| {
        named(icon_button(buttons, command.icon(), verb), &format!("{verb} {name}")).clicked()
    };
    match [button(Command::RevertOverrides, "Revert"), button(Command::ApplyOverrides, "Apply")] {
        [true, _] => cx.edit("Revert override", move |draft| revert(draft, &instance, &[position]).map(drop)),
        [_, true] => cx.edit("Apply override", move |draft| apply(draft, &instance, &[position])),
        _ => {}
    }
}
