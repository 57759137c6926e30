//! Putting things in a level: on the surface under the pointer, by a tool or by dragging a model or a prefab in.

use std::sync::Arc;

use egui::{CursorIcon, DragAndDrop, Pos2, Response, Stroke, Ui};
use glam::Vec3;
use throughline_document::edits::level::{spread, tidy};
use throughline_document::edits::place::{Piece, add_object, on_surface, place, place_link};
use throughline_document::edits::prefab::{self, library::library};
use throughline_render::Spot;
use throughline_schemas::content::{Level, Look, Model, Object, Prefab};
use throughline_schemas::prefab::Prefabs;

use super::LevelView;
use super::drag::snap;
use super::overlay::polyline;
use super::pointer::Sight;
use crate::context::Cx;
use crate::controls::{DraggedModel, DraggedPrefab};
use crate::state::Tools;
use crate::theme::palette;
use crate::viewport::Ray;
use crate::widgets::{landmark, sentence};

/// No stored id is like it.
const GHOST: &str = "(ghost)";
/// A surface whose normal points up less than this is a wall.
const FLOOR_NORMAL: f32 = 0.5;
/// How far out from a wall its foot is looked for, in metres.
const OFF_THE_WALL: f32 = 0.5;

fn label(piece: Piece) -> String {
    format!("Place {}", sentence(&format!("{piece:?}")).to_lowercase())
}

impl Sight<'_> {
    fn hit(&self, ray: &Ray) -> Option<Spot> {
        self.scene.surface_under(ray, |thing| thing.id.starts_with(GHOST))
    }

    /// The spot of whatever is under a point of the screen. It snaps along that surface, and never off it.
    fn surface(&self, pointer: Pos2, grid: Option<f32>) -> Option<Spot> {
        if self.drawing_plane() != Vec3::Y {
            return Some(Spot { point: self.floor(pointer, grid)?, normal: Vec3::Y });
        }
        let spot = self.hit(&self.lens.ray(pointer))?;
        Some(Spot { point: snap_along(&spot, grid), normal: spot.normal })
    }

    /// The spot on the floor under a point of the screen, or at the foot of the wall that is there. A view from the
    /// side has no floor to aim at, so there it is the spot below the pointer.
    pub fn floor(&self, pointer: Pos2, grid: Option<f32>) -> Option<Vec3> {
        let below = |origin: Vec3| self.hit(&Ray { origin, direction: Vec3::NEG_Y });
        if self.drawing_plane() != Vec3::Y {
            let point = self.corner(pointer, Vec3::ZERO, grid)?;
            return Some(tidy(point.with_y(below(point).map_or(0.0, |spot| spot.point.y))).into());
        }
        let mut spot = self.hit(&self.lens.ray(pointer))?;
        if spot.normal.y < FLOOR_NORMAL && !self.lens.is_flat() {
            spot = below(spot.point + spot.normal * OFF_THE_WALL).unwrap_or(spot);
        }
        // The bevel of a tile or a grating must not lead it off the grid.
        if spot.normal.abs().max_position() != 1 {
            spot.normal = Vec3::Y;
        }
        Some(snap_along(&spot, grid))
    }

    /// The axis that is left out of what is drawn: the height, or in a view from the front or the side, the depth.
    pub fn drawing_plane(&self) -> Vec3 {
        if self.lens.is_flat() { self.lens.forward().abs().round() } else { Vec3::Y }
    }

    /// The spot under a point of the screen, in the drawing plane that goes through another.
    pub fn corner(&self, pointer: Pos2, through: Vec3, grid: Option<f32>) -> Option<Vec3> {
        let normal = self.drawing_plane();
        let spot = self.lens.ray(pointer).on_plane(through, normal)?.map(|part| snap(part, grid));
        Some(tidy(Vec3::select(normal.cmpeq(Vec3::ONE), through, spot)).into())
    }

    /// Where an end of a link goes: on the floor, or from the front or the side, as deep as `through`.
    pub fn link_end(&self, pointer: Pos2, through: Vec3, grid: Option<f32>) -> Option<Vec3> {
        if self.drawing_plane() == Vec3::Y { self.floor(pointer, grid) } else { self.corner(pointer, through, grid) }
    }

    /// How a drag that began at `from` with a tool stands now.
    pub fn draw(&self, cx: &mut Cx, widget: egui::Id, piece: Piece, from: Vec3, pointer: Pos2, grid: Option<f32>) {
        let (level, normal) = (self.site.clone(), self.drawing_plane());
        let to = match piece {
            Piece::Link => self.link_end(pointer, from, grid),
            _ => self.corner(pointer, from, grid),
        };
        let to = to.unwrap_or(from);
        let floor = if normal == Vec3::Y { to } else { to.with_y(0.0) };
        cx.gesture(widget, label(piece), move |draft| match piece {
            Piece::Volume | Piece::Room => {
                place(draft, &level, piece, from).filter(|site| spread(draft, site, [from, to], normal).is_some())
            }
            Piece::Link => place_link(draft, &level, [from, to]),
            _ => place(draft, &level, piece, floor),
        });
    }
}

/// Snaps the two coordinates that run most nearly along a surface, and lets the third keep the point on it.
fn snap_along(spot: &Spot, grid: Option<f32>) -> Vec3 {
    let axis = spot.normal.abs().max_position();
    let mut point = spot.point.map(|part| snap(part, grid));
    point[axis] -= (point - spot.point).dot(spot.normal) / spot.normal[axis];
    // To a millimetre, since a ray that has come a long way is no more exact than that.
    tidy((point * 1000.0).round() / 1000.0).into()
}

impl LevelView {
    /// A link takes two clicks, and the view can be moved between them.
    pub(super) fn place_by_click(&mut self, cx: &mut Cx, sight: &Sight, pointer: Pos2, grid: Option<f32>) {
        let (Some(piece), level) = (cx.tools.placing, sight.site.clone()) else { return };
        match (piece, self.link_start) {
            (Piece::Link, None) => self.link_start = sight.link_end(pointer, Vec3::ZERO, grid),
            (Piece::Link, Some(from)) => {
                if let Some(to) = sight.link_end(pointer, from, grid).filter(|to| *to != from) {
                    cx.edit(label(piece), move |draft| place_link(draft, &level, [from, to]));
                    cx.tools.placing = None;
                }
            }
            (Piece::Mark, _) => {
                if let Some((actor, spot)) = cx.tools.walker.take().zip(sight.floor(pointer, grid)) {
                    super::walks::walk_to(cx, sight, &actor, spot);
                }
                cx.tools.placing = None;
            }
            _ => {
                if let Some(spot) = sight.floor(pointer, grid) {
                    cx.edit(label(piece), move |draft| place(draft, &level, piece, spot));
                }
                cx.tools.placing = None;
            }
        }
    }

    /// Marks where a click would place something.
    pub(super) fn paint_placing(&mut self, ui: &Ui, tools: &Tools, sight: &Sight, pointer: Option<Pos2>) {
        self.link_start.take_if(|_| tools.placing != Some(Piece::Link) || self.gesture.is_some());
        let (Some(piece), Some(pointer)) = (tools.placing, pointer) else { return };
        let spot = match piece {
            Piece::Link => sight.link_end(pointer, self.link_start.unwrap_or_default(), tools.grid(ui)),
            _ => sight.floor(pointer, tools.grid(ui)),
        };
        let (palette, ends) = (palette(ui), self.link_start.into_iter().chain(spot));
        polyline(ui, &sight.lens, ends.clone(), Stroke::new(2.0, palette.accent));
        for end in ends.filter_map(|end| sight.lens.project(end)) {
            ui.painter().circle(end, 4.0, palette.accent, (1.5, palette.strong));
        }
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }

    /// Keeps a ghost under a model or a prefab that is dragged over the view, and places it when it is let go.
    pub(super) fn take_dragged(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, sight: &Sight) {
        let earlier = std::mem::take(&mut self.ghost);
        let Some((id, object)) = dragged_object(ui, cx, response, sight) else { return };
        let open = cx.project.get::<Prefab>(sight.site).filter(|_| object.instance().is_some());
        if open.is_some_and(|open| prefab::involves(cx.project, &id, &open.id)) {
            cx.notify("A prefab cannot be placed within itself");
        } else if ui.input(|input| input.pointer.any_released()) {
            DragAndDrop::clear_payload(ui.ctx());
            let level = sight.site.clone();
            match object.instance() {
                Some(_) => cx.edit("Place prefab", move |draft| prefab::place(draft, &level, object)),
                None => cx.edit("Place model", move |draft| add_object(draft, &level, &id, object)),
            }
        } else {
            if let Some(foot) = sight.lens.project(object.position.into()) {
                ui.painter().circle(foot, 4.0, palette(ui).accent, (1.5, palette(ui).strong));
                let mark = egui::Rect::from_center_size(foot, egui::Vec2::splat(8.0));
                landmark(ui, GHOST, mark, || format!("Ghost of {id}"));
            }
            let is_ours = cx.project.find::<Prefab>(&id).is_some();
            let alone = Level { objects: vec![Arc::new(Object { id: GHOST.into(), ..object })], ..Level::default() };
            let whole = Prefabs::of(if is_ours { cx.project } else { library() }).expand(sight.site, &alone, false);
            let faded =
                |it: &Arc<Object>| Arc::new(Object { transparency: it.transparency.max(0.35), ..(**it).clone() });
            self.ghost = whole.level.objects.iter().map(faded).collect();
        }
        if self.ghost != earlier {
            ui.ctx().request_repaint();
        }
    }
}

/// The id of the model or the prefab that is over the view, and the object that it would be there.
fn dragged_object(ui: &Ui, cx: &mut Cx, response: &Response, sight: &Sight) -> Option<(String, Object)> {
    let (pointer, grid) = (ui.input(|input| input.pointer.latest_pos())?, cx.tools.grid(ui));
    if let Some(dragged) = response.dnd_hover_payload::<DraggedPrefab>() {
        let object = on_surface(prefab::instance_look(&dragged.0), sight.floor(pointer, grid)?, Vec3::Y, false);
        return Some((dragged.0.to_string(), object));
    }
    let (_, model) = cx.project.find::<Model>(&response.dnd_hover_payload::<DraggedModel>()?.0)?;
    let is_rigged = cx.media.art(&model.file).is_some_and(|file| file.is_ok_and(|file| file.gltf.has_skins()));
    let is_character = is_rigged || !model.walk.is_empty();
    let spot = match is_character {
        true => Spot { point: sight.floor(pointer, grid)?, normal: Vec3::Y },
        false => sight.surface(pointer, grid)?,
    };
    let look = Look::Model { model: model.id.clone(), clip: String::new() };
    // A character moves as it acts, and would leave its solid behind.
    Some((model.id.to_string(), on_surface(look, spot.point, spot.normal, !is_character)))
}
