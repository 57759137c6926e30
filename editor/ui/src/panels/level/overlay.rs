//! What is drawn flat over a level's picture: outlines, labels and motion paths.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::f32::consts::TAU;

use egui::{Align2, Color32, Rect, Stroke, Ui, vec2};
use glam::Vec3;
use throughline_render::{Body, Thing};
use throughline_schemas::Time;
use throughline_schemas::content::{Property, Timeline, VolumeShape};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Problem;

use super::figures::style;
use super::gizmo::Handle;
use super::pointer::Sight;
use crate::context::Cx;
use crate::theme::{self, RADIUS, kind_icon, look_icon, palette};
use crate::viewport::Lens;
use crate::widgets::{landmark, problem_badge};

/// Further ones are left to their shapes alone.
const MOST_OUTLINES: usize = 300;
/// Of volumes that are not selected.
const MOST_PLAIN_OUTLINES: usize = 120;
/// So many of those are drawn faint behind art, and bold in front of it. Each costs a ray through the level.
const MOST_SIGHT_LINES: usize = 16;
/// In points. Around anything smaller, an outline is a blot.
const SMALLEST_OUTLINE: f32 = 12.0;
/// Of things that a screen reader is told of.
const MOST_LABELS: usize = 60;
/// Of things that are neither selected nor pointed at.
const MOST_PLAIN_LABELS: usize = 10;
/// In points. A thing that is smaller on the screen, and has no problem, goes without a label.
const SMALLEST_LABELLED: f32 = 6.0;
/// How far a label that nobody asked for keeps from any other, in points.
const LABEL_DISTANCE: f32 = 16.0;
/// In a larger selection, objects have outlines alone.
const MOST_NAMED_OBJECTS: usize = 4;

pub fn polyline(ui: &Ui, lens: &Lens, points: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
    let projected: Vec<_> = points.into_iter().map(|point| lens.project(point)).collect();
    for visible in projected.split(Option::is_none).filter(|run| run.len() > 1) {
        ui.painter().line(visible.iter().flatten().copied().collect(), stroke);
    }
}

/// About how large it is on the screen.
fn points_across(lens: &Lens, thing: &Thing) -> f32 {
    let (centre, radius) = thing.ball();
    radius / lens.metres_per_point(centre)
}

pub fn outline(ui: &Ui, lens: &Lens, thing: &Thing, stroke: Stroke) {
    let to_world = thing.box_transform();
    let line = |points: Vec<Vec3>| {
        polyline(ui, lens, points.into_iter().map(|point| to_world.transform_point3(point / 2.0)), stroke)
    };
    // Enough for no side to stray from the circle by more than half a point.
    let sides = (points_across(lens, thing).sqrt() * 2.3).clamp(8.0, 40.0) as u32;
    let circle = |centre: Vec3, u: Vec3, v: Vec3| {
        let angles = (0..=sides).map(|step| step as f32 * TAU / sides as f32);
        line(angles.map(|it| centre + u * it.cos() + v * it.sin()).collect())
    };
    match thing.body {
        Body::Volume(volume) if matches!(volume.shape, VolumeShape::Sphere { .. }) => {
            for axis in 0..3 {
                circle(Vec3::ZERO, Vec3::AXES[axis], Vec3::AXES[(axis + 1) % 3]);
            }
        }
        Body::Volume(volume) if matches!(volume.shape, VolumeShape::Cylinder { .. }) => {
            for cap in [Vec3::Y, Vec3::NEG_Y] {
                circle(cap, Vec3::X, Vec3::Z);
            }
            let side = to_world.inverse().transform_vector3(lens.rotation * Vec3::X).with_y(0.0).normalize_or(Vec3::X);
            for side in [side, -side] {
                line(vec![side + Vec3::Y, side - Vec3::Y]);
            }
        }
        _ => {
            let corners = thing.corners();
            for (corner, bit) in
                (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, bit))).filter(|(corner, bit)| corner & bit == 0)
            {
                polyline(ui, lens, [corners[corner], corners[corner | bit]], stroke);
            }
        }
    }
}

/// Outlines the nearest volumes and what is selected, and names as much as there is room for.
pub fn annotate(ui: &Ui, cx: &Cx, sight: &Sight, hovered: Option<&Thing>) {
    let (palette, lens) = (palette(ui), &sight.lens);
    let in_view = |thing: &Thing| lens.project(thing.origin()).filter(|point| lens.rect.expand(100.0).contains(*point));
    let is_scenery = |thing: &Thing| matches!(&thing.body, Body::Object(it) if it.interactions.is_empty());
    let landmarks = sight.scene.things.iter().filter(|thing| !thing.hidden && (!is_scenery(thing) || thing.shaded));
    let mut near: Vec<_> =
        landmarks.filter_map(|thing| Some((thing, in_view(thing)?.distance_sq(lens.rect.center())))).collect();
    if near.len() > MOST_OUTLINES {
        near.select_nth_unstable_by(MOST_OUTLINES, |a, b| a.1.total_cmp(&b.1));
        near.truncate(MOST_OUTLINES);
    }

    near.sort_by(|a, b| a.1.total_cmp(&b.1));
    let style = style(palette, cx.preview.as_deref());
    let has_art = LazyCell::new(|| sight.scene.things.iter().any(Thing::is_art));
    let volumes = near.iter().filter(|(it, _)| it.kind() == Kind::Volume && points_across(lens, it) > SMALLEST_OUTLINE);
    for (index, (volume, _)) in volumes.take(MOST_PLAIN_OUTLINES).enumerate() {
        let (colour, strength) = style.volume_look(volume);
        let middle = lens.project(volume.box_transform().translation.into());
        let (width, opacity) = match middle.filter(|_| index < MOST_SIGHT_LINES && *has_art) {
            Some(middle) if sight.scene.is_behind_art(volume, &lens.ray(middle)) => (1.0, 0.3),
            Some(_) => (2.0, 1.0),
            None => (1.0, 0.75),
        };
        outline(ui, lens, volume, Stroke::new(width, theme::authored(colour).gamma_multiply(opacity * strength)));
    }
    if let Some(thing) = hovered {
        outline(ui, lens, thing, Stroke::new(1.0, palette.strong.gamma_multiply(0.6)));
    }
    for thing in sight.selected.iter().take(MOST_OUTLINES) {
        outline(ui, lens, thing, Stroke::new(1.5, palette.accent));
    }

    let worst = |thing: &Thing| cx.analysis.worst(&sight.scene.site_of(thing)?);
    // Who gets a label where two would overlap.
    let rank = |thing: &Thing| {
        [Kind::Object, Kind::Room, Kind::Volume, Kind::Door].iter().position(|kind| *kind == thing.kind()).unwrap_or(4)
    };
    // Sizes count in doublings, so that labels do not change places at each turn of the wheel.
    let size = |thing: &Thing| -thing.ball().1.log2() as i32;
    near.sort_by_cached_key(|(thing, _)| (worst(thing).is_none(), rank(thing), size(thing), thing.id));
    let others =
        near.iter().map(|(thing, _)| *thing).filter(|thing| cx.preview.is_none() || thing.kind() == Kind::Volume);
    let wanted = sight
        .selected
        .iter()
        .copied()
        .take(MOST_LABELS)
        .filter(|thing| sight.selected.len() <= MOST_NAMED_OBJECTS || thing.kind() != Kind::Object)
        .chain(hovered)
        .map(|it| (it, true))
        .chain(others.map(|it| (it, false)));
    let mut taken: Vec<_> = sight.handles.iter().map(Handle::footprint).collect();
    let (mut named, mut plain) = (HashSet::new(), 0);
    for (thing, prominent) in wanted.take(2 * MOST_LABELS) {
        if taken.len() < MOST_LABELS && named.insert((thing.kind(), thing.id)) {
            let matters = || worst(thing).is_some() || thing.shaded || points_across(lens, thing) >= SMALLEST_LABELLED;
            if prominent || (cx.preview.is_none() && plain < MOST_PLAIN_LABELS && matters()) {
                plain +=
                    usize::from(label(ui, lens, thing, worst(thing), prominent, &mut taken).is_some() && !prominent);
            }
            announce(ui, lens, thing);
        }
    }
}

fn announce(ui: &Ui, lens: &Lens, thing: &Thing) {
    let middle = if thing.kind() == Kind::Room { thing.origin() } else { thing.box_transform().translation.into() };
    if let Some(point) = lens.project(middle) {
        let name = || format!("{} {}", thing.kind().noun(), thing.id);
        landmark(ui, (thing.kind(), thing.id), Rect::from_center_size(point, vec2(2.0, 2.0)), name);
    }
}

fn label(
    ui: &Ui,
    lens: &Lens,
    thing: &Thing,
    worst: Option<&Problem>,
    prominent: bool,
    taken: &mut Vec<Rect>,
) -> Option<()> {
    let palette = palette(ui);
    let corners = thing.corners().map(|corner| lens.project(corner));
    let anchor = match thing.kind() {
        Kind::Room => lens.project(thing.box_transform().transform_point3(Vec3::new(0.25, -0.5, 0.35)))?,
        _ => {
            let top = corners.iter().flatten().map(|corner| corner.y).reduce(f32::min)?;
            egui::pos2(lens.project(thing.box_transform().translation.into())?.x, top - 12.0)
        }
    };
    let text = ui.painter().layout_no_wrap(
        if thing.shaded { format!("{} (not reached)", thing.id) } else { thing.id.into() },
        theme::small(),
        if prominent { palette.strong } else { palette.text },
    );
    // What is selected or pointed at moves its label up out of the way, rather than go without.
    let rises = (0..if prominent { 8 } else { 1 }).map(|step| vec2(0.0, -10.0 * step as f32));
    let mut places = rises
        .map(|rise| Rect::from_center_size(anchor + rise, text.size() + vec2(26.0 + worst.map_or(0.0, |_| 16.0), 5.0)));
    let distance = if prominent || worst.is_some() { 2.0 } else { LABEL_DISTANCE };
    let rect = places
        .find(|rect| lens.rect.contains_rect(*rect) && !taken.iter().any(|it| it.expand(distance).intersects(*rect)))?;
    taken.push(rect);
    landmark(ui, ("label", thing.kind(), thing.id), rect, || format!("Label {}", text.text()));
    ui.painter().rect_filled(
        rect,
        RADIUS,
        if prominent { palette.selected } else { palette.window.gamma_multiply(0.75) },
    );
    ui.painter().text(
        rect.left_center() + vec2(11.0, 0.0),
        Align2::CENTER_CENTER,
        thing.look().map_or(kind_icon(thing.kind()), look_icon),
        theme::icons(12.0),
        palette.kind(thing.kind()),
    );
    ui.painter().galley(rect.left_center() + vec2(20.0, -text.size().y / 2.0), text, palette.text);
    if let Some(problem) = worst {
        problem_badge(ui, rect.right_center() - vec2(11.0, 0.0), problem, thing.id);
    }
    Some(())
}

/// A word or two on a plate.
pub fn tag(ui: &Ui, centre: egui::Pos2, text: &str, colour: Color32) -> Rect {
    let galley = ui.painter().layout_no_wrap(text.into(), theme::bold(12.0), colour);
    let plate = Rect::from_center_size(centre, galley.size() + vec2(14.0, 6.0));
    ui.painter().rect_filled(plate, RADIUS, palette(ui).window.gamma_multiply(0.9));
    ui.painter().galley(plate.center() - galley.size() / 2.0, galley, colour);
    landmark(ui, ("tag", text), plate, || text.into());
    plate
}

/// The way that each selected object and the shot's camera go in the open timeline, with a dot for each key.
pub fn motion_paths(ui: &Ui, cx: &Cx, sight: &Sight) -> Option<()> {
    let (hue, timeline) = (palette(ui).kind(Kind::Timeline), cx.project.get::<Timeline>(&cx.animator.site()?)?);
    let keyed =
        cx.selected_within(&cx.animator.site()?).iter().filter_map(|it| cx.animator.object_of(&it.truncated(2)));
    let cameras = cx.animator.pose().staged.shots.iter().map(|shot| &*shot.camera);
    let objects = keyed
        .take(1)
        .chain(cameras)
        .filter_map(|id| sight.scene.find(Kind::Object, id))
        .chain(sight.selected.iter().copied());
    let keying = LazyCell::new(|| cx.animator.keying());
    for thing in objects.filter(|thing| thing.kind() == Kind::Object).take(20) {
        let Some(site) = keying.track_for(cx.project, thing.id, &Property::Position) else { continue };
        let (Some(curve), Some(track)) =
            (cx.animator.curve(cx.project, &site), cx.project.get::<throughline_schemas::content::Track>(&site))
        else {
            continue;
        };
        let at = |time| match curve.at(time) {
            throughline_runtime::Value::Vector(position) => thing.parent.transform_point3(position.into()),
            _ => thing.origin(),
        };
        let samples =
            (0..=200).map(|step| at(Time::from_seconds(timeline.duration.seconds() * f64::from(step) / 200.0)));
        polyline(ui, &sight.lens, samples, Stroke::new(1.5, hue));
        let keys = (0..track.entry_count()).step_by(track.entry_count().div_ceil(200).max(1));
        for point in keys.filter_map(|key| sight.lens.project(at(track.time(key, timeline.duration)))) {
            ui.painter().circle(point, 3.5, hue, (1.0, Color32::from_black_alpha(160)));
        }
        landmark(
            ui,
            ("path", thing.id),
            Rect::from_center_size(sight.lens.project(at(Time::ZERO))?, vec2(2.0, 2.0)),
            || format!("Motion path of {}", thing.id),
        );
    }
    Some(())
}
