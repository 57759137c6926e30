//! What the form knows of timelines: pickers for cameras and lines, the fields that a clip can do without, and folders.

use egui::{Response, Ui};
use throughline_document::edits::folder_of;
use throughline_schemas::cast::lines;
use throughline_schemas::content::{Asset, Clip, ClipSource, Look, Object};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Leaf};
use throughline_schemas::site::{Site, Step};

use super::form::{BUTTON, Form, row_label};
use crate::context::Cx;
use crate::controls::{find_line, folder_choices, line_label, move_timeline};
use crate::theme::{icon, kind_icon, palette};
use crate::widgets::{Choice, dropdown, matches_filter, named, search_popup};

/// Lines past this many are found by typing.
const MOST_LINES: usize = 200;

/// Whether a field of a clip is not set, and means nothing to what it plays.
pub fn means_nothing_to(clip: &Clip, field: &str) -> bool {
    let plain = Clip::default();
    match field {
        "offset" => !clip.plays.has_own_time() && clip.offset == plain.offset,
        "speed" => !clip.plays.has_own_time() && clip.speed == plain.speed,
        "looping" => (!clip.plays.has_own_time() || matches!(clip.plays, ClipSource::Walk { .. })) && !clip.looping,
        "blend_in" => !clip.plays.blends() && clip.blend_in == plain.blend_in,
        "blend_out" => !clip.plays.blends() && clip.blend_out == plain.blend_out,
        _ => false,
    }
}

impl Form<'_, '_> {
    /// The objects that a field of a clip can name, where that is not all of them.
    pub fn fitting_objects(&self, site: &Site) -> Option<fn(&Object) -> bool> {
        match (self.cx.project.get::<ClipSource>(&site.parent())?, site.path.last()?) {
            (ClipSource::Shot { .. }, Step::Field("camera")) => Some(|it| matches!(it.look, Look::Camera(_))),
            (ClipSource::Attach { .. }, Step::Field("to")) => Some(|it| matches!(it.look, Look::Model { .. })),
            _ => None,
        }
    }

    /// A clip's line, by its words. `None` for any other field.
    pub fn line_picker(&mut self, ui: &mut Ui, width: f32, site: &Site) -> Option<Response> {
        let (project, names, palette) = (self.cx.project, self.cx.analysis.names(), palette(ui));
        let (current, within) = match (project.get::<ClipSource>(&site.parent())?, site.path.last()?) {
            (ClipSource::Line { line, .. }, Step::Field("line")) => (&**line, None),
            (ClipSource::Conversation { section, after }, Step::Field("after")) => {
                (after.as_deref().unwrap_or_default(), Some(section))
            }
            _ => return None,
        };
        let (text, colour) = match (find_line(project, names, current), current, within) {
            (Some(line), ..) => (line_label(line), palette.text),
            (None, "", Some(_)) => ("The top".into(), palette.weak),
            (None, "", None) => ("Choose line…".into(), palette.weak),
            (None, ..) => (current.into(), palette.error),
        };
        let row = names.site(&Kind::Line.into(), current).cloned();
        let button =
            named(dropdown(ui, width - row.as_ref().map_or(0.0, |_| BUTTON), None, &text, colour), &self.name(site));
        self.go_to_button(ui, row, "the line");
        let chosen = search_popup(&button, |typed| {
            let fitting = lines(project).filter(|it| !it.is_a_choice() && within.is_none_or(|id| it.section.id == *id));
            let choices = fitting.map(|it| {
                let id = Change::Set(Leaf::Id(Kind::Line, it.line.id.to_string().into()));
                Choice::new(kind_icon(Kind::Line), palette.kind(Kind::Line), line_label(it.line), id)
                    .remark(&*it.section.id)
            });
            let top = within.map(|_| Choice::new(icon::PROHIBIT, palette.weak, "The top", Change::Clear));
            top.into_iter().chain(choices.filter(|it| matches_filter(&it.text, typed)).take(MOST_LINES)).collect()
        });
        if let Some(change) = chosen {
            self.change("Choose line".into(), site, change);
        }
        Some(button)
    }
}

/// For a timeline.
pub fn folder_row(ui: &mut Ui, cx: &mut Cx, site: &Site) -> Option<()> {
    let asset = cx
        .project
        .assets
        .get(&site.file)
        .filter(|asset| site.path.is_empty() && matches!(asset, Asset::Timeline(_)))?;
    let (folder, palette) = (folder_of(&site.file, asset), palette(ui));
    let (text, colour) = if folder.is_empty() { ("None", palette.weak) } else { (folder, palette.text) };
    ui.horizontal(|ui| {
        row_label(ui, "Folder", "Where its file is, among the timelines.", false, false);
        let button = named(dropdown(ui, ui.available_width(), None, text, colour), "Folder");
        if let Some(folder) = search_popup(&button, |typed| folder_choices(palette, cx, typed)) {
            move_timeline(cx, site, folder);
        }
    });
    Some(())
}
