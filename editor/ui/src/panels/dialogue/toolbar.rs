//! The bar above a script: the section at hand, what can be added to it, and ways to play it.

use egui::Ui;
use throughline_document::edits::{id_for, script, typed};
use throughline_schemas::content::{Dialogue, Row, Section};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::caret::Caret;
use super::starting::starting_values;
use crate::action::Action;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::command_buttons;
use crate::theme::{icon, kind_icon, palette};
use crate::widgets::{self, Choice, named};

/// What the toolbar offers to add, each as it is typed.
const STARTS: &[(&str, &str, &str)] = &[
    (icon::QUOTES, "Line", ""),
    (icon::ARROW_ELBOW_DOWN_RIGHT, "Choice", "-> "),
    (icon::SHUFFLE, "Alternative line", "=> "),
    (icon::GIT_BRANCH, "Condition", "<<if "),
    (icon::GIT_BRANCH, "Otherwise", "<<else"),
    (icon::NUMBER_CIRCLE_ONE, "Only once", "<<once"),
    (icon::BRACKETS_CURLY, "Set a variable", "<<set "),
    (icon::LIGHTNING, "Effect", "<<do "),
    (icon::ARROW_RIGHT, "Jump", "<<jump "),
    (icon::ARROW_U_UP_LEFT, "Detour", "<<detour "),
    (icon::CODE, "Command for the game", "<<"),
    (icon::NOTE, "Note", "// "),
];

/// Returns the caret, if a row was added to type in.
pub fn show(ui: &mut Ui, cx: &mut Cx, site: &Site, dialogue: &Dialogue) -> Option<Caret> {
    widgets::toolbar(ui, |ui| {
        section_picker(ui, cx, site, dialogue);
        let palette = palette(ui);
        let starts = |_: &str| {
            let choice = |(glyph, name, typed): &(&'static str, &str, &'static str)| {
                Choice::new(glyph, palette.weak, *name, *typed).remark(*typed)
            };
            STARTS.iter().map(choice).collect()
        };
        let start = widgets::search_popup(&widgets::icon_button(ui, icon::PLUS, "Add a row"), starts);
        widgets::from_the_right(ui, |ui| {
            if *cx.script_alone {
                let hint = format!("Show the sections as a graph  {}", Command::ScriptAlone.shortcut_text(ui.ctx()));
                if widgets::text_button(ui, icon::FLOW_ARROW, "Show the graph").on_hover_text(hint).clicked() {
                    cx.run(Command::ScriptAlone);
                }
            } else {
                command_buttons(ui, cx, &[Command::ScriptAlone]);
            }
            starting_values(ui, cx, &site.truncated(0));
            command_buttons(ui, cx, &[Command::StageConversation, Command::TakeMeThere, Command::StartHere]);
            if *cx.script_alone {
                command_buttons(ui, cx, &[Command::Find]);
            }
            if let Some(trouble) = cx.spelling.trouble().filter(|_| *cx.script_alone) {
                ui.label(egui::RichText::new("No spelling check ").small().weak()).on_hover_text(trouble);
            }
        });
        start.map(|start| add_row(ui, cx, site, start))
    })
}

fn section_picker(ui: &mut Ui, cx: &mut Cx, site: &Site, dialogue: &Dialogue) {
    let (palette, name) = (palette(ui), cx.project.get::<Section>(site).map_or("", |it| &it.id));
    let (glyph, tint, names) = (kind_icon(Kind::Section), palette.kind(Kind::Section), cx.analysis.names());
    let width = (ui.available_width() - 130.0).clamp(60.0, 220.0);
    let picker = widgets::dropdown(ui, width, Some((glyph, tint)), name, palette.strong);
    let sections = |typed: &str| {
        let known = dialogue.sections.iter().map(|it| Choice::new(glyph, tint, &*it.id, it.id.to_string()));
        let new = widgets::new_name(names, &Kind::Section.into(), typed).and_then(|name| {
            Some(Choice::new(icon::PLUS, palette.accent, format!("New section “{name}”"), id_for(&name)?))
        });
        known.chain(new).collect()
    };
    let Some(id) = widgets::search_popup(&named(picker, "Section on show"), sections) else { return };
    let known = dialogue.sections.iter().position(|it| *it.id == *id);
    if known.is_none() {
        let beside = site.clone();
        cx.edit("Add a section", move |draft| script::add_section(draft, &beside, &id));
    }
    cx.reveal(site.parent().join(known.unwrap_or(dialogue.sections.len())));
    cx.actions.extend(known.is_none().then_some(Action::Command(Command::Write)));
}

/// Below the selected row, or else at the end.
fn add_row(ui: &Ui, cx: &mut Cx, section: &Site, start: &str) -> Caret {
    let selected = cx
        .selection
        .last()
        .and_then(|site| Some((site.clone(), cx.project.get::<Row>(site)?)))
        .filter(|it| section.contains(&it.0));
    let row = match selected {
        Some((site, row)) => {
            let (below, text) = (site.parent().join(site.index().unwrap_or(0) + 1), typed::write(&row.is));
            cx.edit("Add a row", move |draft| script::split(draft, &site, &text, ""));
            below
        }
        None => section.item("rows", cx.project.get::<Section>(section).map_or(0, |it| it.rows.len())),
    };
    Caret::new(ui, row, 0).typing(start)
}
