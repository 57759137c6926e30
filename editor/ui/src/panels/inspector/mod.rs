//! The fields of what is selected. Its forms come from `Reflect`, so it knows no content type by name but a few.

mod arguments;
mod art;
mod clips;
mod expression;
mod form;
mod instance;
mod key_button;
mod links;
mod lists;
mod story;
mod vocabulary;

use std::borrow::Cow;

use egui::{Frame, Margin, RichText, ScrollArea, Ui};
use throughline_document::edits::keys;
use throughline_document::edits::level::bodies;
use throughline_schemas::content::{Clip, Object, Override, Row, Take, Translated};
use throughline_schemas::id::Kind;
use throughline_schemas::prefab::PartSite;
use throughline_schemas::problem::Problem;
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;
use throughline_schemas::text::{Locator, Position};

use self::form::Form;
use self::links::LinkFinder;
use super::Panel;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::breakpoint_button;
use crate::state::{State, item_of};
use crate::theme::{self, GAP, icon, kind_icon, palette};
use crate::widgets::{breadcrumbs, count, empty_state, icon_text, named, sentence, toolbar};

#[derive(Default)]
pub struct Inspector {
    /// A field to scroll to and focus.
    focus: Option<Site>,
    /// The field that had the focus when the form was last drawn.
    in_use: Option<egui::Id>,
    links: LinkFinder,
}

impl Panel for Inspector {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (project, focus) = (cx.project, self.focus.take());
        let Some(site) = cx.selection.last().map(|last| item_of(project, last)) else {
            return empty_state(ui, icon::CURSOR_CLICK, "Select something to edit its fields.", |_| {});
        };
        let Some(value) = project.at(&site) else {
            if let Some(problem) = project.broken.get(&site.file) {
                unreadable(ui, cx, problem);
            }
            return;
        };
        header(ui, cx, &site, value);
        solid_for_all(ui, cx);

        // While a timeline shows in the level, so do its values here.
        let posed =
            value.downcast::<Object>().map(|object| cx.animator.keying().posed(project, object, cx.animator.pose()));
        let value = posed.as_ref().map_or(value, |posed| posed);
        ScrollArea::vertical().id_salt(&site).auto_shrink(false).show(ui, |ui| {
            instance::show(ui, cx, &site);
            Frame::new().inner_margin(Margin { left: GAP as i8, right: GAP as i8, top: 0, bottom: GAP as i8 }).show(
                ui,
                |ui| {
                    ui.spacing_mut().item_spacing.y = 3.0;
                    if keys::locate(&site).is_some_and(|(track, _)| cx.animator.locked_tracks(project).contains(&track))
                    {
                        ui.weak("Its track is locked.");
                        ui.disable();
                    }
                    // What kind of row it is, is typed in the script.
                    let (root, value) =
                        value.downcast::<Row>().map_or((site.clone(), value), |row| (site.join("is"), &row.is));
                    let mut form = Form::new(cx, &root, focus);
                    if root != site {
                        ui.weak(value.shape().record().map_or("", |it| it.docs));
                        form.problems_at(ui, &root);
                    }
                    form.fields(ui, &root, value);
                    self.in_use = form.in_use;
                    clips::folder_row(ui, cx, &site);
                    story::recordings(ui, cx, &site);
                },
            );
            self.links.show(ui, cx, &site);
        });
    }

    fn selection<'a>(&self, state: &'a State) -> Cow<'a, [Site]> {
        Cow::Borrowed(&state.selection)
    }

    fn reveal(&mut self, site: &Site) {
        self.focus = Some(site.clone());
    }

    fn field_in_use(&self) -> Option<egui::Id> {
        self.in_use
    }

    fn update(&mut self, _: &egui::Context, _: &mut Cx) {
        self.links.collect();
    }

    fn is_busy(&self) -> bool {
        self.links.is_busy()
    }
}

fn header(ui: &mut Ui, cx: &mut Cx, site: &Site, value: &dyn Reflect) {
    let palette = palette(ui);
    let (glyph, tint, title) = match value.identity() {
        Some((kind, id)) if PartSite::around(site).is_some() => {
            (kind_icon(kind), palette.kind(kind), id.split_once('/').map_or(id, |(_, path)| path).into())
        }
        _ if value.downcast::<Object>().is_some_and(|it| it.instance().is_some()) => {
            (kind_icon(Kind::Prefab), palette.kind(Kind::Prefab), "Instance".into())
        }
        Some((kind, _)) => (kind_icon(kind), palette.kind(kind), sentence(kind.noun())),
        None if value.downcast::<Clip>().is_some() => (kind_icon(Kind::Timeline), palette.accent, "Clip".into()),
        None if keys::locate(site).is_some() => {
            (icon::DIAMOND, palette.accent, value.shape().record().map_or("", |it| it.name).into())
        }
        None if let Some(row) = value.downcast::<Row>() => (
            kind_icon(Kind::Line),
            palette.kind(Kind::Line),
            sentence(row.is.shape().record().map_or("", |it| it.name)),
        ),
        None if value.downcast::<Translated>().is_some() => {
            (kind_icon(Kind::Translation), palette.kind(Kind::Translation), "Translated text".into())
        }
        None if value.downcast::<Take>().is_some() => {
            (kind_icon(Kind::VoiceOver), palette.kind(Kind::VoiceOver), "Recording".into())
        }
        None if value.downcast::<Override>().is_some() => (icon::PENCIL_SIMPLE, palette.accent, "Override".into()),
        None if !site.path.is_empty() => (icon::CHAT_TEXT, palette.weak, "Comment".into()),
        None => (icon::GEAR_SIX, palette.weak, "Project settings".into()),
    };
    toolbar(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.label(icon_text(glyph, tint));
        ui.label(RichText::new(title).font(theme::bold(12.5)).color(palette.strong));
        breakpoint_button(ui, cx, site, value.identity().map_or("", |(_, id)| id));
        if cx.selection.len() > 1 {
            ui.weak(format!("the last of {} selected", cx.selection.len()));
        } else if !site.path.is_empty() {
            let owner = item_of(cx.project, &site.parent());
            let text = RichText::new(format!("in {}", breadcrumbs(cx.project, &owner))).weak();
            if ui.add(egui::Button::new(text).frame(false).truncate()).on_hover_text("Select it").clicked() {
                cx.select(vec![owner]);
            }
        }
    });
}

/// The form is one object's, so several objects, or a group, get a tick of their own.
fn solid_for_all(ui: &mut Ui, cx: &mut Cx) {
    let sites = bodies(cx.project, cx.selection);
    if sites.is_empty() || (sites.len() == 1 && sites == cx.selection) {
        return;
    }
    let solid = sites.iter().filter(|site| cx.project.get::<Object>(site).is_some_and(|it| it.solid)).count();
    let mut all = solid == sites.len();
    toolbar(ui, |ui| {
        let text = format!("Solid: {solid} of {}", count(sites.len(), "object"));
        let tick = egui::Checkbox::new(&mut all, text).indeterminate(solid > 0 && solid < sites.len());
        let tick = named(ui.add(tick), "All are solid").on_hover_text("What is selected, and all that is below it");
        if tick.clicked() {
            cx.run(Command::Solid);
        }
    });
}

fn unreadable(ui: &mut Ui, cx: &Cx, problem: &Problem) {
    let place = cx.document.source(&problem.site.file).map(|bytes| {
        let text = throughline_schemas::text::decode(bytes).0;
        let Position { line, column } =
            Position::of(&text, Locator::new(&text).span(&problem.site.path, problem.range.clone()).start);
        format!(":{line}:{column}")
    });
    let text = format!(
        "{}{}\n{}\n\nMend it in a text editor, then open the project again. Until then it is left as it is.",
        problem.site.file,
        place.unwrap_or_default(),
        problem.message
    );
    empty_state(ui, icon::FILE_X, &text, |_| {});
}
