//! Actors' walks in a level: making one by a click, drawing their ways, and keeping those on the floor as marks move.

use std::sync::Arc;

use egui::{Color32, Rect, Stroke, Ui, vec2};
use glam::Vec3;
use throughline_document::Draft;
use throughline_document::edits::clips;
use throughline_document::edits::place::add_object;
use throughline_render::Thing;
use throughline_runtime::internal::Walk;
use throughline_schemas::Time;
use throughline_schemas::content::{Clip, ClipSource, Object, Target, Vector};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_world::Floor;

use super::overlay::polyline;
use super::pointer::Sight;
use crate::context::Cx;
use crate::theme::palette;
use crate::widgets::landmark;

/// In metres a second.
const PACE: f32 = 1.6;
/// How long a walk takes to come out of standing, and to go back into it.
const BLEND: Time = Time::from_millis(200);

fn walks_in<'a, 'b>(cx: &Cx<'a>, level: &'b Site) -> impl Iterator<Item = &'a Walk> + use<'a, 'b> {
    let program = cx.analysis.program.compiled();
    let all = program.timelines.all.values().flat_map(|timeline| &timeline.walks);
    all.filter(move |walk| program.definition(walk.level).site == *level)
}

/// Walks an actor from where it is at the playhead to a new mark.
pub fn walk_to(cx: &mut Cx, sight: &Sight, actor: &str, mark: Vec3) -> Option<()> {
    let (from, (site, timeline)) = (sight.scene.find(Kind::Object, actor)?.origin(), cx.animator.timeline(cx.project)?);
    let way = cx.analysis.survey(sight.site).and_then(|survey| survey.world.chart.way(from, mark));
    if way.is_none() {
        cx.notify(format!("There is no way along the floor, so {actor} walks straight there"));
    }
    let points = Vec::from_iter([from].into_iter().chain(way.iter().flatten().copied()).chain([mark]));
    let metres: f32 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let length = timeline.frames_from(Time::from_seconds((metres / PACE).max(0.5).into()), 0);
    let (level, actor, start, locked) =
        (sight.site.clone(), actor.to_owned(), cx.animator.time(), cx.animator.locked_tracks(cx.project));
    cx.edit("Add walk", move |draft| {
        let mark = add_object(
            draft,
            &level,
            &format!("{}_mark", actor.replace('/', "_")),
            Object { position: mark.into(), ..Object::default() },
        )?;
        let via = way.into_iter().flatten().map(Into::into).collect();
        let plays =
            ClipSource::Walk { to: draft.get::<Object>(&mark)?.id.clone(), from: None, via, animation: String::new() };
        let clip = Clip { blend_in: BLEND, blend_out: BLEND, ..Clip::new(start, length, plays) };
        clips::add(draft, &site, Some(Target::Object(actor.into())), clip, &locked)
    });
    Some(())
}

/// The open timeline's walks, each with a ring at its mark. A click there selects the mark.
pub fn show(ui: &Ui, cx: &mut Cx, sight: &Sight) -> Option<()> {
    let (timeline, palette) = (cx.animator.site().filter(|_| cx.animator.is_showing())?, palette(ui));
    for walk in walks_in(cx, sight.site).filter(|walk| timeline.contains(&walk.clip)) {
        let usual = if cx.is_selected(&walk.clip) { palette.accent } else { palette.kind(Kind::Model) };
        let hue = cx.analysis.worst(&walk.clip).map_or(usual, |problem| palette.severity(problem.code.severity).1);
        polyline(ui, &sight.lens, walk.points.iter().copied(), Stroke::new(2.0, hue));
        let (Some(end), Some(Clip { plays: ClipSource::Walk { to, .. }, .. })) =
            (sight.lens.project(*walk.points.last()?), cx.project.get(&walk.clip))
        else {
            continue;
        };
        ui.painter().circle(end, 5.0, Color32::from_black_alpha(120), (2.0, hue));
        let (ring, mark) = (Rect::from_center_size(end, vec2(14.0, 14.0)), sight.scene.find(Kind::Object, to));
        landmark(ui, &walk.clip, ring, || format!("Way to {to}"));
        if let Some(mark) = mark.and_then(|mark| sight.scene.site_of(mark)).filter(|mark| !cx.is_selected(mark))
            && cx.tools.placing.is_none()
            && let ring = ui.interact(ring, ui.id().with(("mark", &walk.clip)), egui::Sense::click_and_drag())
            && (ring.clicked() || ring.drag_started())
        {
            cx.select(vec![mark]);
        }
    }
    Some(())
}

/// A walk that begins or ends at something which is being dragged, and whose corners nobody has set by hand.
pub struct Reroute {
    clip: Site,
    floor: Arc<Floor>,
    /// Each with the dragged object that is there, and the way from that one's parent to the world.
    ends: [(Vec3, Option<(Site, glam::Affine3A)>); 2],
}

impl Reroute {
    pub fn all(cx: &Cx, sight: &Sight, dragged: &[&&Thing]) -> Vec<Self> {
        let Some(floor) = cx.analysis.survey(sight.site).map(|survey| &survey.world.chart) else { return Vec::new() };
        let end = |point: Vec3| {
            let there =
                dragged.iter().find(|thing| thing.kind() == Kind::Object && thing.origin().distance(point) < 1e-3);
            (point, there.and_then(|thing| Some((sight.scene.site_of(thing)?, thing.parent))))
        };
        let reroute = |walk: &Walk| {
            let [first, via @ .., last] = &walk.points[..] else { return None };
            let ends = [end(*first), end(*last)];
            let is_wanted =
                ends.iter().any(|(_, object)| object.is_some()) && floor.way(*first, *last).unwrap_or_default() == via;
            is_wanted.then(|| Self { clip: walk.clip.clone(), floor: floor.clone(), ends })
        };
        walks_in(cx, sight.site).filter_map(reroute).collect()
    }

    pub fn apply(&self, draft: &mut Draft) -> Option<()> {
        let [from, to] = self.ends.each_ref().map(|(point, object)| {
            let moved =
                object.as_ref().and_then(|(site, parent)| Some((draft.get::<Vector>(&site.join("position"))?, parent)));
            moved.map_or(*point, |(position, parent)| parent.transform_point3((*position).into()))
        });
        let corners = Vec::from_iter(self.floor.way(from, to).into_iter().flatten().map(Vector::from));
        if let ClipSource::Walk { via, .. } = &draft.get::<Clip>(&self.clip)?.plays
            && *via != corners
        {
            *draft.get_mut(&self.clip.join("plays").join("via"))? = corners;
        }
        Some(())
    }
}
