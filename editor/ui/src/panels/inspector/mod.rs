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
mod offers;
mod references;
mod story;
mod vocabulary;

use std::borrow::Cow;
use std::collections::HashSet;

use egui::{Frame, Margin, RichText, ScrollArea, Ui};
use throughline_document::edits::level::bodies;
use throughline_document::edits::{alike, keys};
use throughline_schemas::content::{Agent, Clip, Object, Override, Row, Take, Translated};
use throughline_schemas::id::Kind;
use throughline_schemas::prefab::PartSite;
use throughline_schemas::problem::Problem;
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;
use throughline_schemas::text::{Locator, Position};

use self::form::Form;
use self::links::LinkFinder;
use super::Panel;
use crate::action::Edit;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::breakpoint_button;
use crate::state::{State, item_of};
use crate::theme::{self, GAP, icon, kind_icon, palette};
use crate::widgets::{breadcrumbs, count, empty_state, icon_text, named, sentence, toolbar};

/// In a larger selection, the form is of the last thing alone, since each field is compared in all of them in every frame.
const MOST_EDITED: usize = 1000;
const MOST_NAMED: usize = 6;

#[derive(Default)]
pub struct Inspector {
    /// A field to scroll to and focus.
    focus: Option<Site>,
    /// The field that had the focus when the form was last drawn.
    in_use: Option<egui::Id>,
    /// What the form is of, and the fields that it has shown of that.
    shown: Option<(Site, HashSet<Site>)>,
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
        let others = others_like(cx, &site, value);
        header(ui, cx, &site, value, others.len());
        solid_for_all(ui, cx);
        sharers(ui, cx, &site);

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
                    let (first_action, mut form) = (cx.actions.len(), Form::new(cx, &root, focus));
                    form.shown = self.shown.take().filter(|(of, _)| *of == site).map(|it| it.1).unwrap_or_default();
                    form.others = others.iter().map(|other| other.extended(&root.path[site.path.len()..])).collect();
                    if root != site {
                        ui.weak(value.shape().record().map_or("", |it| it.docs));
                        form.problems_at(ui, &root);
                    }
                    form.fields(ui, &root, value);
                    (self.in_use, self.focus) = (form.in_use, form.next_focus);
                    self.shown = Some((site.clone(), form.shown));
                    if self.focus.is_some() {
                        ui.ctx().request_repaint();
                    }
                    edit_all(cx, first_action, &site, &others);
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
        self.links.0.collect();
    }

    fn is_busy(&self) -> bool {
        self.links.0.is_busy()
    }
}

/// The other selected things of the same sort, which the form edits too.
fn others_like(cx: &Cx, site: &Site, value: &dyn Reflect) -> Vec<Site> {
    let sort = |value: &dyn Reflect| value.shape().record().map(|it| it.name);
    let is_alike = |other: &&Site| *other != site && cx.project.at(other).is_some_and(|it| sort(it) == sort(value));
    cx.selection.iter().take_while(|_| cx.selection.len() <= MOST_EDITED).filter(is_alike).cloned().collect()
}

/// Makes the edits that the form has just asked for apply to the others as well.
fn edit_all(cx: &mut Cx, first_action: usize, site: &Site, others: &[Site]) {
    if others.is_empty() {
        return;
    }
    for action in cx.actions.split_off(first_action) {
        cx.actions.push(action.map_edit(|Edit { label, apply }| {
            let (site, others) = (site.clone(), others.to_vec());
            Edit::new(label, move |draft| alike::edit(draft, &site, &others, apply))
        }));
    }
}

/// An edit of a core or a part is one of every agent that has it.
fn sharers(ui: &mut Ui, cx: &Cx, site: &Site) -> Option<()> {
    let (kind, id) = cx.project.assets.get(&site.file)?.identity()?;
    let has_it = |agent: &Agent| match kind {
        Kind::Core => agent.core.iter().chain(&agent.shared).any(|core| **core == *id),
        Kind::Part => agent.bays.iter().any(|bay| bay.part.as_deref() == Some(id)),
        _ => false,
    };
    let agents = Vec::from_iter(cx.project.all::<Agent>().filter(|(_, it)| has_it(it)).map(|(_, it)| &*it.id));
    if agents.len() > 1 {
        let more = agents.len().checked_sub(MOST_NAMED + 1).map(|more| format!(" and {} more", more + 1));
        let named = agents[..agents.len().min(MOST_NAMED)].join(", ") + &more.unwrap_or_default();
        let text = RichText::new(format!("The {} {id} is shared. This changes {named}.", kind.noun()));
        Frame::new()
            .inner_margin(Margin { left: GAP as i8, right: GAP as i8, top: 0, bottom: 4 })
            .show(ui, |ui| ui.label(text.small().color(palette(ui).warning)));
    }
    Some(())
}

fn header(ui: &mut Ui, cx: &mut Cx, site: &Site, value: &dyn Reflect, others: usize) {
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
            let edited = if others + 1 == cx.selection.len() { "all".into() } else { format!("{} of", others + 1) };
            ui.weak(format!("editing {edited} {} selected", cx.selection.len()));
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
