//! What the form knows of the cast and of quests: pictures, a line's recordings, and fields that exclude each other.

use egui::{Response, Ui};
use throughline_schemas::Project;
use throughline_schemas::content::{Item, Line, Portrait, Row, Statement, Task, TaskStage, VoiceOver};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Leaf, Reflect};
use throughline_schemas::site::{Site, Step};
use throughline_schemas::voice::LineStatus;

use super::form::{BUTTON, Form};
use crate::action::Action;
use crate::context::Cx;
use crate::controls::listen_button;
use crate::theme::{ROW, icon, kind_icon, palette};
use crate::widgets::{from_the_right, icon_button, icon_text, named, picture};

impl Form<'_, '_> {
    /// `None` for any other field.
    pub fn picture_picker(&mut self, ui: &mut Ui, mut width: f32, site: &Site, file: &str) -> Option<Response> {
        let (project, owner, palette) = (self.cx.project, site.parent(), palette(ui));
        let is_an_icon = match site.path.last()? {
            Step::Field("picture") => project.get::<Portrait>(&owner).map(|_| false)?,
            Step::Field("icon") => project.get::<Item>(&owner).map(|_| true)?,
            _ => return None,
        };
        let can_clear = is_an_icon && !file.is_empty();
        if !file.is_empty() {
            picture(ui, ROW - 2.0, self.cx.media.picture(file).as_ref(), (icon::IMAGE, palette.weak));
            width -= BUTTON * if can_clear { 2.0 } else { 1.0 };
        }
        let text = if file.is_empty() { "Choose a picture…" } else { file.rsplit('/').next()? };
        let button = ui.add_sized([width, ROW - 2.0], egui::Button::new(text).truncate());
        if button.clicked() {
            self.cx.actions.push(Action::ChoosePicture(owner));
        }
        if can_clear && named(icon_button(ui, icon::X, "Clear"), &format!("Clear {}", self.name(site))).clicked() {
            self.change("Clear icon".into(), site, Change::Set(Leaf::Text("".into())));
        }
        Some(named(button, &self.name(site)))
    }
}

/// Whether a field is not set, and would mean nothing if it were.
pub fn does_not_apply(project: &Project, site: &Site, value: &dyn Reflect, field: &str) -> bool {
    let (task, stage) = (value.downcast::<Task>(), value.downcast::<TaskStage>());
    let awaited =
        task.map(|it| (&it.watches, &it.signal, it.count)).or(stage.map(|it| (&it.watches, &it.signal, it.count)));
    match (field, awaited) {
        ("signal" | "count", Some((watches, signal, count))) => watches.is_some() && signal.is_empty() && count == 1,
        ("reopens", _) => task
            .is_some_and(|it| !it.reopens && it.watches.is_none() && it.stages.iter().all(|it| it.watches.is_none())),
        ("timeout", _) => {
            value.downcast::<Line>().is_some_and(|line| line.timeout.is_none())
                && !matches!(project.get::<Statement>(&site.parent()), Some(Statement::Choice(_)))
        }
        _ => false,
    }
}

/// A row's recording in each language that has one.
pub fn recordings(ui: &mut Ui, cx: &mut Cx, row: &Site) -> Option<()> {
    let (line, palette) = (cx.project.get::<Row>(row)?.is.line()?, palette(ui));
    for (site, voice) in cx.project.all::<VoiceOver>() {
        let Some((at, take)) = voice.takes.iter().enumerate().find(|(_, take)| take.line == line.id) else { continue };
        let site = site.item("takes", at);
        let is_stale = cx.analysis.problems.iter().any(|problem| problem.site == site.join("words"));
        let status = if is_stale { LineStatus::Stale } else { LineStatus::Recorded };
        ui.horizontal(|ui| {
            ui.label(icon_text(kind_icon(Kind::VoiceOver), palette.kind(Kind::VoiceOver)));
            ui.label(format!("In {}: {status}, {:.1}", voice.id, take.length));
            from_the_right(ui, |ui| {
                if icon_button(ui, icon::TRASH, &format!("Remove the recording in {}", voice.id)).clicked() {
                    let takes = site.parent();
                    cx.edit("Remove recording", move |draft| draft.change(&takes, Change::Remove(at)));
                }
                listen_button(ui, cx, take, status);
            });
        });
    }
    Some(())
}
