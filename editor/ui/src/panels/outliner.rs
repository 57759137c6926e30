//! Everything in a level as a tree. Dragging one thing onto an object parents it.

use std::collections::{HashMap, HashSet};

use egui::{Align, Layout, Response, ScrollArea, Sense, Ui};
use throughline_document::edits::level::reparent;
use throughline_schemas::content::{Level, Object, SELF};
use throughline_schemas::id::Kind;
use throughline_schemas::prefab::PartSite;
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;

use super::Panel;
use crate::commands::Command;
use crate::context::{Cx, adds_to_selection};
use crate::controls::menu_items;
use crate::state::State;
use crate::theme::{RADIUS, ROW, icon, kind_icon, look_icon, palette};
use crate::widgets::{self, ListRow, empty_state, filter_field, icon_toggle, matches_filter, toolbar};

const INDENT: f32 = 12.0;
const LISTS: [&str; 6] = ["rooms", "doors", "links", "spawn_points", "volumes", "objects"];

#[derive(Default)]
pub struct Outliner {
    filter: String,
    /// The objects that are folded, and the instances that are not.
    flipped: HashSet<String>,
    wanted: Option<Site>,
}

struct Row<'a> {
    list: &'static str,
    index: usize,
    kind: Kind,
    glyph: &'static str,
    id: &'a str,
    parent: Option<&'a str>,
    depth: usize,
    has_children: bool,
    is_instance: bool,
}

/// What is being dragged.
struct Carried(Vec<Site>);

impl Panel for Outliner {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let shown = cx.level.and_then(|site| Some((cx.layouts.of(cx.document.project(), site, false)?, site.clone())));
        let Some((laid_out, site)) = shown else {
            return empty_state(ui, icon::TREE_VIEW, "Open a level to see what is in it.", |_| {});
        };
        toolbar(ui, |ui| filter_field(ui, &mut self.filter, "Search the level", f32::INFINITY));
        // An instance is unfolded while one of its parts is selected.
        let entered = cx.selected_within(&site).iter().filter_map(PartSite::around);
        self.flipped.extend(entered.filter_map(|part| Some(cx.project.get::<Object>(&part.instance)?.id.to_string())));
        let (level, kind) =
            (&*laid_out.level, cx.project.at(&site).and_then(|it| it.identity()).map_or(Kind::Level, |it| it.0));
        let rows = self.rows(level);
        if rows.is_empty() && self.filter.is_empty() {
            return empty_state(ui, icon::TREE_VIEW, "Place a room or an object from the level's toolbar.", |_| {});
        }
        // The first line stands for the level itself: what is dropped on it has no parent.
        let line_of =
            |wanted| Some(1 + rows.iter().position(|row| laid_out.site_of(&site, row.list, row.index) == wanted)?);
        let wanted = self.wanted.take().and_then(line_of);
        widgets::rows_showing(ui, ScrollArea::vertical(), rows.len() + 1, wanted, |ui, line| {
            match line.checked_sub(1) {
                Some(index) => {
                    self.row(ui, cx, laid_out.site_of(&site, rows[index].list, rows[index].index), &rows[index])
                }
                None => {
                    let root = ListRow::new(kind_icon(kind), palette(ui).kind(kind), &level.id);
                    let root = ListRow { selected: cx.is_selected(&site), ..root }.show(ui, Sense::click());
                    accept_drop(ui, cx, &root, None);
                    if root.clicked() {
                        cx.select(vec![site.clone()]);
                    }
                }
            }
        });
    }

    fn reveal(&mut self, site: &Site) {
        self.wanted = Some(site.clone());
    }

    fn asset(&self, state: &State) -> Option<Site> {
        state.remembered.level.clone()
    }
}

impl Outliner {
    fn rows<'a>(&self, level: &'a Level) -> Vec<Row<'a>> {
        let entries = LISTS.into_iter().flat_map(|list| {
            let entries = (level as &dyn Reflect).at(&[list.into()]).into_iter().flat_map(|it| it.children());
            entries.enumerate().filter_map(move |(index, (_, entry))| {
                let ((kind, id), parent) =
                    (entry.identity()?, entry.at(&["parent".into()]).and_then(|it| Some(it.as_id()?.1)));
                let glyph = entry.downcast::<Object>().map_or(kind_icon(kind), |object| look_icon(&object.look));
                let is_instance = entry.downcast::<Object>().is_some_and(|it| it.instance().is_some());
                let parent = parent.or(id.rsplit_once('/').map(|(instance, _)| instance)).filter(|it| *it != SELF);
                Some(Row { list, index, kind, glyph, id, parent, depth: 0, has_children: false, is_instance })
            })
        });
        if !self.filter.is_empty() {
            return entries.filter(|row| matches_filter(row.id, &self.filter)).collect();
        }

        let mut children: HashMap<Option<&str>, Vec<Row>> = HashMap::new();
        for row in entries {
            children.entry(row.parent).or_default().push(row);
        }
        let mut rows = Vec::new();
        // What has a missing parent, or is its own ancestor, comes last, at the top level.
        while let Some(first) = children.keys().min().copied() {
            let mut pending: Vec<_> =
                children.remove(&first).into_iter().flatten().rev().map(|row| (row, true)).collect();
            while let Some((mut row, shown)) = pending.pop() {
                let below = if row.kind == Kind::Object {
                    children.remove(&Some(row.id)).unwrap_or_default()
                } else {
                    Vec::new()
                };
                row.has_children = !below.is_empty();
                let open = shown && !self.is_folded(&row);
                pending.extend(below.into_iter().rev().map(|child| (Row { depth: row.depth + 1, ..child }, open)));
                rows.extend(shown.then_some(row));
            }
        }
        rows
    }

    fn is_folded(&self, row: &Row) -> bool {
        self.flipped.contains(row.id) != row.is_instance
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut Cx, site: Site, row: &Row) {
        let is_a_part = PartSite::around(&site).is_some();
        let name = row.id.rsplit('/').next().filter(|_| self.filter.is_empty()).unwrap_or(row.id);
        let (palette, key) = (palette(ui), (row.kind, row.id.to_owned()));
        let indent = row.depth.min(12) as f32 * INDENT;
        let (hidden, locked) = (cx.marks.hidden.contains(&key), cx.marks.locked.contains(&key));
        let hovered =
            ui.rect_contains_pointer(egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), ROW)));
        let worst = cx.analysis.worst(&site);
        let buttons = if hovered || hidden || locked { 2.0 * ROW - 8.0 } else { 0.0 };
        let margins = [indent + INDENT + 2.0, buttons + worst.map_or(0.0, |_| ROW - 8.0)];
        let line = ListRow::new(row.glyph, if is_a_part { palette.weak } else { palette.kind(row.kind) }, name);
        let line =
            ListRow { selected: cx.is_selected(&site), dim: hidden, margins, ..line }.show(ui, Sense::click_and_drag());

        if let Some(problem) = worst {
            widgets::problem_badge(ui, line.rect.right_center() - egui::vec2(buttons + 15.0, 0.0), problem, row.id);
        }
        if row.has_children {
            let mut start = widgets::overlay(ui, &line, Layout::left_to_right(Align::Center));
            start.add_space(indent);
            if widgets::fold_button(&mut start, self.is_folded(row), row.id) {
                widgets::flip(&mut self.flipped, row.id.to_owned());
            }
        }
        let mut end = widgets::overlay(ui, &line, Layout::right_to_left(Align::Center));
        for (set, on, glyphs, verb) in [
            (&mut cx.marks.locked, locked, [icon::LOCK_SIMPLE_OPEN, icon::LOCK_SIMPLE], "Lock"),
            (&mut cx.marks.hidden, hidden, [icon::EYE, icon::EYE_SLASH], "Hide"),
        ] {
            if !hovered && !on {
                end.add_space(ROW - 2.0);
            } else if icon_toggle(&mut end, glyphs[usize::from(on)], &format!("{verb} {}", row.id), None)
                .on_hover_text(verb)
                .clicked()
            {
                widgets::flip(set, key.clone());
            }
        }

        if line.double_clicked() {
            cx.reveal(site.clone());
        } else if line.clicked() || (line.secondary_clicked() && !cx.is_selected(&site) && !adds_to_selection(ui)) {
            cx.click_select(ui, vec![site.clone()]);
        }
        if line.drag_started() && !is_a_part && matches!(row.kind, Kind::Object | Kind::Volume) {
            line.dnd_set_drag_payload(Carried(if cx.is_selected(&site) {
                cx.selection.to_vec()
            } else {
                vec![site.clone()]
            }));
        }
        if row.kind == Kind::Object && !is_a_part {
            accept_drop(ui, cx, &line, Some(site));
        }
        line.context_menu(|ui| {
            menu_items(ui, cx, &[Command::TakeMeThere, Command::Rename, Command::Duplicate, Command::Delete]);
            ui.separator();
            menu_items(ui, cx, &[Command::MakePrefab, Command::EditPrefab, Command::Unpack]);
        });
    }
}

fn accept_drop(ui: &Ui, cx: &mut Cx, row: &Response, parent: Option<Site>) {
    if row.dnd_hover_payload::<Carried>().is_some() {
        ui.painter().rect_stroke(row.rect.shrink(1.0), RADIUS, ui.visuals().selection.stroke, egui::StrokeKind::Inside);
    }
    if let Some(carried) = row.dnd_release_payload::<Carried>() {
        cx.edit("Change parent", move |draft| reparent(draft, &carried.0, parent.as_ref()));
    }
}
