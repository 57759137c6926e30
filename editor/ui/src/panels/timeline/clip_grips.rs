//! The parts of a clip that the pointer can take hold of, besides the whole of it, and what dragging each does.

use egui::{CursorIcon, Modifiers, Pos2};
use throughline_document::edits::clips::{self, Edge};
use throughline_document::edits::keys;
use throughline_schemas::Time;
use throughline_schemas::content::TrackKind;
use throughline_schemas::site::Site;

use super::TrackArea;
use super::rows::Row;
use crate::context::Cx;

/// How far within a clip its edge can be taken hold of, in points.
const EDGE: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Trim(Edge),
    Ripple(Edge),
    Blend(Edge),
    Slip,
}

#[derive(Clone)]
pub struct ClipGrip {
    pub clip: Site,
    part: Part,
    /// Of that part, when it was taken hold of.
    pub time: Time,
}

impl TrackArea<'_> {
    /// A handle comes first, then the nearest edge, and then with Alt, what the clip plays.
    pub fn clip_grip(&self, cx: &Cx, pointer: Pos2, modifiers: Modifiers) -> Option<ClipGrip> {
        let row = self.row_at(pointer.y);
        let (&Row::Track(position), lane) = (self.rows.get(row)?, self.row_rect(row)) else { return None };
        let track = Some(&self.timeline.tracks[position]).filter(|track| !cx.animator.is_locked(track))?;
        let TrackKind::Clips(held) = &track.kind else { return None };
        let mut found = Vec::new();
        for (index, clip) in held.clips.iter().enumerate() {
            let bar = self.clip_rect(clip, lane);
            if !bar.x_range().contains(pointer.x) {
                continue;
            }
            for (edge, _) in
                self.blend_handles(held, index, lane).into_iter().filter(|(_, it)| it.expand(1.0).contains(pointer))
            {
                let time = if edge == Edge::Start { clip.start + clip.blend_in } else { clip.end() - clip.blend_out };
                found.push((-1.0, index, Part::Blend(edge), time));
            }
            for (edge, x, time) in [(Edge::Start, bar.left(), clip.start), (Edge::End, bar.right(), clip.end())] {
                let (distance, part) =
                    ((pointer.x - x).abs(), if modifiers.shift { Part::Ripple(edge) } else { Part::Trim(edge) });
                found.extend((distance <= EDGE.min(bar.width() / 3.0)).then_some((distance, index, part, time)));
            }
            found.extend((modifiers.alt && clip.plays.has_own_time()).then_some((
                f32::MAX,
                index,
                Part::Slip,
                clip.start,
            )));
        }
        let (_, index, part, time) = found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(ClipGrip { clip: keys::site(&self.site.item("tracks", position), track, index), part, time })
    }
}

impl ClipGrip {
    pub fn cursor(&self) -> CursorIcon {
        match self.part {
            Part::Trim(_) | Part::Blend(_) => CursorIcon::ResizeHorizontal,
            Part::Ripple(_) => CursorIcon::ResizeColumn,
            Part::Slip => CursorIcon::Grab,
        }
    }

    /// Whether it has a place on the ruler, to snap to other things by.
    pub fn snaps(&self) -> bool {
        self.part != Part::Slip
    }

    pub fn drag_to(&self, cx: &mut Cx, widget: egui::Id, time: Time) {
        let (clip, by) = (self.clip.clone(), time - self.time);
        match self.part {
            Part::Trim(edge) => {
                cx.gesture(widget, "Trim clip", move |draft| clips::trim(draft, &clip, edge, time, false))
            }
            Part::Ripple(edge) => {
                cx.gesture(widget, "Ripple clips", move |draft| clips::trim(draft, &clip, edge, time, true))
            }
            Part::Blend(edge) => cx.gesture(widget, "Blend clip", move |draft| clips::blend(draft, &clip, edge, time)),
            Part::Slip => cx.gesture(widget, "Slip clip", move |draft| clips::slip(draft, &clip, by)),
        }
    }
}
