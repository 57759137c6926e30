//! Names over characters' heads, and the markers that tasks point at, while the game is played.

use egui::{Pos2, Rect, Ui, vec2};
use glam::Vec3;
use throughline_runtime::Marker;
use throughline_schemas::id::Kind;

use super::overlay::tag;
use super::pointer::Sight;
use crate::preview::Preview;
use crate::theme::{self, GAP, ROW, palette};
use crate::widgets::{diamond, landmark};

/// A name or a marker on the screen. A click on it is one on what it stands for.
pub struct Sign {
    pub area: Rect,
    pub object: Option<String>,
    pub place: Vec3,
}

pub fn names_and_markers(ui: &Ui, preview: &Preview, sight: &Sight) -> Vec<Sign> {
    let mut signs = Vec::new();
    let (palette, session, stage) = (palette(ui), preview.session(), preview.recording.stage());
    for character in session.characters() {
        let name = if character.name.is_empty() { character.id } else { character.name };
        let Some(body) = character.body.and_then(|body| sight.scene.find(Kind::Object, body)) else { continue };
        if let Some(head) = top_of(sight, body.id).and_then(|top| sight.lens.project(top)) {
            let area = tag(ui, head - vec2(0.0, 14.0), name, palette.name(name, character.colour));
            signs.push(Sign { area, object: Some(body.id.into()), place: body.origin() });
        }
    }
    let headings = stage.current().map(|player| session.hud(player)).unwrap_or_default();
    let markers = headings.iter().flat_map(|heading| &heading.counters).flat_map(|counter| &counter.markers);
    for marker in markers.filter(|marker| *marker.level == *stage.level().id) {
        signs.push(paint_marker(ui, preview, sight, marker));
    }
    signs
}

/// Of an object with all that hangs from it. `None` while it is not seen.
fn top_of(sight: &Sight, object: &str) -> Option<Vec3> {
    let whole = sight.scene.find(Kind::Object, object)?;
    let corners =
        sight.scene.family(whole.id).filter(|part| !part.hidden && part.is_solid()).flat_map(|part| part.corners());
    Some(whole.origin().with_y(corners.map(|corner| corner.y).reduce(f32::max)?))
}

/// One that is out of view keeps to the edge, on the side that it lies on.
fn paint_marker(ui: &Ui, preview: &Preview, sight: &Sight, marker: &Marker) -> Sign {
    let (palette, lens, place) = (palette(ui), &sight.lens, Vec3::from(marker.position));
    let body = preview
        .session()
        .characters()
        .find(|it| marker.kind == "character" && it.id == marker.id)
        .and_then(|it| it.body);
    let object = body.or((marker.kind == "object").then_some(marker.id));
    let top = object.and_then(|object| top_of(sight, object));
    let rise = vec2(0.0, if body.is_some() { 16.0 + ROW } else { 16.0 });
    let within = lens.rect.shrink(ROW);
    let point = lens.project(top.unwrap_or(place)).map_or_else(|| behind(sight, place), |point| point - rise);
    let point = within.clamp(point);
    diamond(ui, point, 7.0, palette.warning, palette.window);
    if let Some(feet) = preview.feet() {
        let galley =
            ui.painter().layout_no_wrap(format!("{:.0} m", feet.distance(place)), theme::small(), palette.warning);
        let plate = Rect::from_center_size(point - vec2(0.0, 2.0 * GAP), galley.size() + vec2(6.0, 2.0));
        ui.painter().rect_filled(plate, theme::RADIUS, palette.window.gamma_multiply(0.7));
        ui.painter().galley(plate.center() - galley.size() / 2.0, galley, palette.warning);
    }
    let area = Rect::from_center_size(point, vec2(2.0, 2.0));
    landmark(ui, ("marker", marker.kind, marker.id), area, || format!("Marker on {}", marker.id));
    Sign { area: area.expand(GAP), object: object.map(String::from), place }
}

/// Along the foot of the view.
fn behind(sight: &Sight, place: Vec3) -> Pos2 {
    let (lens, eye) = (&sight.lens, sight.lens.ray(sight.lens.rect.center()).at(0.0));
    let side = (place - eye).normalize_or_zero().dot(lens.rotation * Vec3::X);
    lens.rect.center_bottom() + vec2(side * lens.rect.width(), 0.0)
}
