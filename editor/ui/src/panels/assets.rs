//! The project's assets, by kind.

use std::borrow::Cow;
use std::collections::HashSet;

use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{Align, Layout, Popup, ScrollArea, Sense, Ui, vec2};
use throughline_document::edits::clipboard::Destination;
use throughline_document::edits::folder_of;
use throughline_schemas::Project;
use throughline_schemas::id::Kind;
use throughline_schemas::site::{FilePath, Site};

use super::Panel;
use crate::commands::{ASSET_KINDS, Command};
use crate::context::Cx;
use crate::controls::{DraggedModel, DraggedPrefab, folder_choices, menu_items, move_timeline};
use crate::state::State;
use crate::theme::{self, GAP, ROW, icon, kind_icon, palette};
use crate::widgets::{self, ListRow, filter_field, matches_filter, toolbar};

/// These have a section even while they have no asset.
const FIRST_STEPS: [Kind; 4] = [Kind::Level, Kind::Timeline, Kind::Quest, Kind::Dialogue];

#[derive(Default)]
pub struct Assets {
    filter: String,
    folded: HashSet<Kind>,
    closed: HashSet<(Kind, String)>,
    wanted: Option<FilePath>,
    /// In order, with the revision and the filter that they were listed for.
    listed: Option<((u64, String), Vec<Listed>)>,
}

struct Listed {
    file: FilePath,
    /// With none, it is the manifest or a file that could not be read.
    kind: Option<Kind>,
    name: String,
    folder: String,
}

/// A timeline on its way to a folder.
struct DraggedTimeline(Site);

enum Row<'a> {
    Section(Kind, &'static str, Command),
    Folder(Kind, &'a str),
    File(&'a Listed),
}

impl Panel for Assets {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        toolbar(ui, |ui| {
            widgets::from_the_right(ui, |ui| {
                let commands = Vec::from_iter(ASSET_KINDS.iter().map(|(.., command)| *command));
                Popup::menu(&widgets::icon_button(ui, icon::PLUS, "New asset"))
                    .show(|ui| menu_items(ui, cx, &commands));
                filter_field(ui, &mut self.filter, "Filter assets", f32::INFINITY);
            })
        });
        let project = cx.project;
        let asked = (cx.document.revision(), self.filter.clone());
        self.listed.take_if(|(known, _)| *known != asked);
        let (_, files) = &*self.listed.get_or_insert_with(|| (asked, list(project, &self.filter)));
        if let Some(file) = &self.wanted {
            self.closed.retain(|(_, closed)| !file.contains(&format!("/{closed}/")));
        }
        let of_kind = |wanted: Option<Kind>| files.iter().filter(move |it| it.kind == wanted);

        let mut rows: Vec<_> = of_kind(None).map(Row::File).collect();
        for (kind, title, command) in ASSET_KINDS {
            if (self.filter.is_empty() && FIRST_STEPS.contains(kind)) || of_kind(Some(*kind)).next().is_some() {
                rows.push(Row::Section(*kind, title, *command));
                if !self.folded.contains(kind) || !self.filter.is_empty() {
                    let (mut last, mut is_open) = ("", true);
                    for listed in of_kind(Some(*kind)) {
                        if std::mem::replace(&mut last, &listed.folder) != last {
                            rows.push(Row::Folder(*kind, last));
                            is_open = !self.closed.contains(&(*kind, last.into())) || !self.filter.is_empty();
                        }
                        rows.extend(is_open.then_some(Row::File(listed)));
                    }
                }
            }
        }
        let line_of = |wanted| rows.iter().position(|row| matches!(row, Row::File(it) if it.file == wanted));
        let wanted = self.wanted.take().and_then(line_of);
        widgets::rows_showing(ui, ScrollArea::vertical(), rows.len(), wanted, |ui, index| match rows[index] {
            Row::Section(kind, title, command) => {
                if section(ui, cx, title, command, self.folded.contains(&kind)) {
                    widgets::flip(&mut self.folded, kind);
                }
            }
            Row::Folder(kind, name) => {
                if folder_row(ui, cx, kind, name, self.closed.contains(&(kind, name.into()))) {
                    widgets::flip(&mut self.closed, (kind, name.into()));
                }
            }
            Row::File(Listed { file, kind, name, .. }) => asset(ui, cx, file, *kind, name),
        });
    }

    fn selection<'a>(&self, state: &'a State) -> Cow<'a, [Site]> {
        state.selection.iter().filter(|site| site.path.is_empty()).cloned().collect()
    }

    fn reveal(&mut self, site: &Site) {
        self.wanted = Some(site.file.clone());
    }

    fn paste_destination(&self, _: &State) -> Option<Destination> {
        Some(Destination::among(Vec::new()))
    }
}

fn list(project: &Project, filter: &str) -> Vec<Listed> {
    let files = project.assets.iter().map(|(file, asset)| match asset.identity() {
        Some((kind, id)) => (file, Some(kind), id, folder_of(file, asset)),
        None => (file, None, "Project settings", ""),
    });
    let broken = project.broken.keys().map(|file| (file, None, &**file, ""));
    let mut files = Vec::from_iter(files.chain(broken).filter(|(_, _, name, _)| matches_filter(name, filter)));
    files.sort_by_cached_key(|(_, _, name, folder)| (by_number(folder), by_number(name)));
    let listed = |(file, kind, name, folder): (&FilePath, _, &str, &str)| Listed {
        file: file.clone(),
        kind,
        name: name.into(),
        folder: folder.into(),
    };
    files.into_iter().map(listed).collect()
}

/// Puts `wave_2` before `wave_10`.
fn by_number(name: &str) -> (&str, Option<u64>) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem, name[stem.len()..].parse().ok())
}

/// Returns whether it is to be folded or unfolded.
fn section(ui: &mut Ui, cx: &mut Cx, title: &str, command: Command, folded: bool) -> bool {
    let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let width = widgets::paint_text(ui, rect.shrink2(vec2(GAP + 1.0, 0.0)), title, theme::bold(11.0), palette(ui).weak);
    if folded || row.hovered() {
        let glyph = if folded { icon::CARET_RIGHT } else { icon::CARET_DOWN };
        widgets::paint_icon(ui, rect.left_center() + vec2(width + 2.5 * GAP, 0.0), glyph, palette(ui).weak);
    }
    let buttons = &mut widgets::overlay(ui, &row, Layout::right_to_left(Align::Center));
    if widgets::icon_button(buttons, icon::PLUS, command.label()).clicked() {
        cx.run(command);
    }
    if command == Command::NewTimeline {
        accept_timeline(ui, cx, &row, "");
    }
    widgets::named(row, &format!("Fold {title}")).clicked()
}

/// Returns whether it is to be opened or closed.
fn folder_row(ui: &mut Ui, cx: &mut Cx, kind: Kind, name: &str, closed: bool) -> bool {
    let row = ListRow::new(if closed { icon::FOLDER } else { icon::FOLDER_OPEN }, palette(ui).weak, name)
        .show(ui, Sense::click());
    if kind == Kind::Timeline {
        accept_timeline(ui, cx, &row, name);
    }
    widgets::named(row, &format!("Folder {name}")).clicked()
}

fn accept_timeline(ui: &Ui, cx: &mut Cx, row: &egui::Response, folder: &str) {
    if row.dnd_hover_payload::<DraggedTimeline>().is_some() {
        ui.painter().rect_stroke(
            row.rect.shrink2(vec2(4.0, 0.0)),
            theme::RADIUS,
            (1.0, palette(ui).accent),
            egui::StrokeKind::Inside,
        );
    }
    if let Some(dragged) = row.dnd_release_payload::<DraggedTimeline>() {
        move_timeline(cx, &dragged.0, folder.into());
    }
}

fn asset(ui: &mut Ui, cx: &mut Cx, file: &FilePath, kind: Option<Kind>, name: &str) {
    let (site, palette) = (Site::of(file), palette(ui));
    let unkinded = if cx.project.broken.contains_key(file) { icon::FILE_X } else { icon::GEAR_SIX };
    let (glyph, tint) = kind.map_or((unkinded, palette.weak), |kind| (kind_icon(kind), palette.kind(kind)));
    let worst = cx.analysis.worst(&site);
    let is_in_a_folder = cx.project.assets.get(file).is_some_and(|asset| !folder_of(file, asset).is_empty());
    let margins = [if is_in_a_folder { 2.0 * GAP } else { 0.0 }, if worst.is_some() { 2.0 * GAP } else { 0.0 }];
    let row = ListRow {
        selected: cx.is_selected(&site),
        dim: cx.testing.is_shaded(cx.project, &site),
        margins,
        ..ListRow::new(glyph, tint, name)
    }
    .show(
        ui,
        if matches!(kind, Some(Kind::Model | Kind::Prefab | Kind::Timeline)) {
            Sense::click_and_drag()
        } else {
            Sense::click()
        },
    );
    match kind {
        Some(Kind::Model) => row.dnd_set_drag_payload(DraggedModel(name.into())),
        Some(Kind::Prefab) => row.dnd_set_drag_payload(DraggedPrefab(name.into())),
        Some(Kind::Timeline) => row.dnd_set_drag_payload(DraggedTimeline(site.clone())),
        _ => {}
    }
    if let Some(problem) = worst {
        widgets::problem_badge(ui, row.rect.right_center() - vec2(15.0, 0.0), problem, name);
    }
    if row.clicked() {
        cx.reveal(site.clone());
    } else if row.secondary_clicked() {
        cx.select(vec![site.clone()]);
    }
    row.on_hover_text(&**file).context_menu(|ui| {
        menu_items(ui, cx, &[Command::Rename, Command::Duplicate, Command::Delete]);
        if kind == Some(Kind::Timeline) {
            let config = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            SubMenuButton::new("Move to folder").config(config).ui(ui, |ui| {
                ui.set_width(240.0);
                if let Some(folder) = widgets::search_list(ui, |typed| folder_choices(palette, cx, typed)) {
                    move_timeline(cx, &site, folder);
                    ui.close();
                }
            });
        }
    });
}
