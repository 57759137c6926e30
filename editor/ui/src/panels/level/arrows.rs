//! Arrows from a volume or an object to the things in the level that it affects.

use egui::epaint::QuadraticBezierShape;
use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, vec2};
use throughline_render::{Body, Thing};
use throughline_schemas::id::Kind;

use super::pointer::Sight;
use crate::context::Cx;
use crate::theme::palette;
use crate::widgets::landmark;

/// More than this is a thicket that nobody could read.
const MOST_SOURCES: usize = 40;

/// For what is selected or pointed at, or with `all`, for everything in view.
pub fn show(ui: &Ui, cx: &Cx, sight: &Sight, hovered: Option<&Thing>, all: bool) {
    let centre = |thing: &Thing| sight.lens.project(thing.box_transform().translation.into());
    let acts = |thing: &&Thing| match &thing.body {
        Body::Volume(volume) => !volume.hooks.is_empty(),
        Body::Object(object) => !object.interactions.is_empty(),
        _ => false,
    };
    let everything = sight
        .scene
        .things
        .iter()
        .take_while(|_| all)
        .filter(|it| !it.hidden && centre(it).is_some_and(|at| sight.lens.rect.contains(at)));
    let mut sources: Vec<_> =
        sight.selected.iter().copied().chain(hovered).chain(everything).filter(acts).take(MOST_SOURCES).collect();
    sources.sort_by_key(|thing| (thing.kind(), thing.id));
    sources.dedup_by_key(|thing| (thing.kind(), thing.id));

    for source in sources {
        let affected =
            sight.scene.site_of(source).map(|site| cx.analysis.affected_by(cx.project, &site)).unwrap_or_default();
        for target in sight
            .scene
            .among(&affected)
            .into_iter()
            .filter(|target| !std::ptr::eq(*target, source) && !target.is_on_screen())
        {
            if let Some((from, to)) = centre(source).zip(centre(target)) {
                arrow(ui, from, to, palette(ui).kind(Kind::Volume));
                let name = || format!("Arrow from {} to {}", source.id, target.id);
                landmark(
                    ui,
                    ("arrow", source.kind(), source.id, target.kind(), target.id),
                    Rect::from_two_pos(from, to),
                    name,
                );
            }
        }
    }
}

/// It arches, so that it stands apart from the level's own straight lines.
fn arrow(ui: &Ui, from: Pos2, to: Pos2, colour: Color32) {
    let crest = from.lerp(to, 0.5) - vec2(0.0, (from.distance(to) * 0.35).clamp(12.0, 120.0));
    let along = (to - crest).normalized();
    let curve = [from, crest, to - along * 6.0];
    ui.painter().add(QuadraticBezierShape::from_points_stroke(
        curve,
        false,
        Color32::TRANSPARENT,
        Stroke::new(1.5, colour),
    ));
    let head = vec![to, to - along * 10.0 + along.rot90() * 4.0, to - along * 10.0 - along.rot90() * 4.0];
    ui.painter().add(Shape::convex_polygon(head, colour, Stroke::NONE));
    ui.painter().circle_filled(from, 2.5, colour);
}
