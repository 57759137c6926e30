//! Paints clips: their blends, and what each plays, as a name, a waveform or a picture.

use std::ops::Deref;

use egui::{Color32, Rect, Shape, Stroke, StrokeKind, pos2, vec2};
use throughline_document::edits::clips::Edge;
use throughline_schemas::Time;
use throughline_schemas::content::{Clip, ClipSource, ClipTrack, Section};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Severity;
use throughline_schemas::site::Step;
use throughline_schemas::voice::Takes;

use super::TrackArea;
use super::lanes::{Lane, nested_label};
use super::rows::full_name;
use super::thumbnails::Thumbnails;
use crate::context::Cx;
use crate::controls::{find_line, line_label, passage_label};
use crate::theme::{self, GAP, Palette, RADIUS, ROW, icon, kind_icon, palette};
use crate::widgets::{landmark, paint_icon, paint_text};

/// The side of the handle that sets a blend.
pub const HANDLE: f32 = 7.0;

pub fn clip_icon(plays: &ClipSource) -> &'static str {
    match plays {
        ClipSource::Shot { .. } => icon::VIDEO_CAMERA,
        ClipSource::Animation(_) => icon::PERSON_ARMS_SPREAD,
        ClipSource::Walk { .. } => icon::PERSON_SIMPLE_WALK,
        ClipSource::Face(_) => icon::EYES,
        ClipSource::Attach { .. } => icon::PAPERCLIP,
        ClipSource::Line { .. } => kind_icon(Kind::Line),
        ClipSource::Conversation { .. } => icon::GIT_FORK,
        ClipSource::Sound { .. } => kind_icon(Kind::Sound),
        ClipSource::Timeline { .. } => kind_icon(Kind::Timeline),
    }
}

pub fn clip_hue(palette: &Palette, plays: &ClipSource) -> Color32 {
    palette.kind(match plays {
        ClipSource::Shot { .. } => Kind::Level,
        ClipSource::Animation(_) | ClipSource::Walk { .. } | ClipSource::Face(_) | ClipSource::Attach { .. } => {
            Kind::Model
        }
        ClipSource::Line { .. } | ClipSource::Conversation { .. } => Kind::Line,
        ClipSource::Sound { .. } => Kind::Sound,
        ClipSource::Timeline { .. } => Kind::Timeline,
    })
}

fn clip_label(cx: &Cx, plays: &ClipSource) -> String {
    let names = cx.analysis.names();
    match plays {
        ClipSource::Shot { camera, look_at: Some(subject), .. } => format!("{camera} on {subject}"),
        ClipSource::Shot { camera, .. } => camera.to_string(),
        ClipSource::Animation(name) => name.clone(),
        ClipSource::Walk { to, .. } => format!("Walk to {to}"),
        ClipSource::Face(object) => format!("Face {object}"),
        ClipSource::Attach { to, bone, .. } => format!("On {to} {bone}").trim_end().into(),
        ClipSource::Line { line, .. } => find_line(cx.project, names, line).map_or(line.to_string(), line_label),
        ClipSource::Conversation { section, after } => {
            let found = names.site(&Kind::Section.into(), section).and_then(|site| cx.project.get::<Section>(site));
            found.map_or(section.to_string(), |section| passage_label(section, after.as_deref()))
        }
        ClipSource::Sound { sound, .. } => sound.to_string(),
        ClipSource::Timeline { timeline, root, .. } => nested_label(timeline, root.as_deref()),
    }
}

impl TrackArea<'_> {
    pub fn clip_rect(&self, clip: &Clip, lane: Rect) -> Rect {
        let (left, right) = (self.axis.x(clip.start), self.axis.x(clip.end()));
        Rect::from_x_y_ranges(left..=right.max(left + 3.0), lane.shrink(2.0).y_range())
    }

    /// The handles of the blends that no overlap decides, on a clip that has room for them.
    pub fn blend_handles(&self, track: &ClipTrack, index: usize, lane: Rect) -> Vec<(Edge, Rect)> {
        let (clip, [coming, going]) = (&track.clips[index], track.blends(index));
        let bar = self.clip_rect(clip, lane);
        let handle = |time: Time| {
            let x = self.axis.x(time).clamp(bar.left() + HANDLE / 2.0, bar.right() - HANDLE / 2.0);
            Rect::from_center_size(pos2(x, bar.top() + HANDLE / 2.0), vec2(HANDLE, HANDLE))
        };
        let ends = [
            (Edge::Start, clip.start + coming, coming == clip.blend_in),
            (Edge::End, clip.end() - going, going == clip.blend_out),
        ];
        let free =
            ends.into_iter().filter(|(.., is_free)| *is_free && clip.plays.blends() && bar.width() > 4.0 * HANDLE);
        free.map(|(edge, time, _)| (edge, handle(time))).collect()
    }
}

impl Lane<'_> {
    /// `takes` is looked into only for lines.
    pub fn clips<'t>(
        &self,
        cx: &mut Cx,
        track: &ClipTrack,
        takes: &impl Deref<Target = Takes<'t>>,
        thumbnails: &mut Thumbnails,
    ) {
        let in_view = |clip: &Clip| self.track_area.clip_rect(clip, self.rect).intersects(self.rect);
        let shown = Vec::from_iter((0..track.clips.len()).filter(|index| in_view(&track.clips[*index])));
        for &index in &shown {
            self.clip_body(cx, track, index, takes);
        }
        // After every body, since clips overlap.
        for index in shown {
            self.clip_face(cx, track, index, thumbnails);
        }
    }

    fn clip_body<'t>(&self, cx: &mut Cx, track: &ClipTrack, index: usize, takes: &impl Deref<Target = Takes<'t>>) {
        let (clip, palette, axis) = (&track.clips[index], palette(self.ui), self.track_area.axis);
        let (bar, hue) =
            (self.track_area.clip_rect(clip, self.rect), clip_hue(palette, &clip.plays).gamma_multiply(self.strength));
        let [coming, going] = track.blends(index);
        let (top_left, top_right) =
            (axis.x(clip.start + coming), axis.x(clip.end() - going).max(axis.x(clip.start + coming)));
        let ramp = vec![bar.left_bottom(), pos2(top_left, bar.top()), pos2(top_right, bar.top()), bar.right_bottom()];
        self.ui.painter().rect_filled(bar, RADIUS - 1, hue.gamma_multiply(0.08));
        self.ui.painter().add(Shape::convex_polygon(ramp.clone(), hue.gamma_multiply(0.2), Stroke::NONE));
        for (edge, blend) in [([ramp[0], ramp[1]], coming), ([ramp[2], ramp[3]], going)] {
            if blend > Time::ZERO {
                self.ui.painter().line_segment(edge, (1.0, hue.gamma_multiply(0.8)));
            }
        }

        let (recording, gain) = match &clip.plays {
            ClipSource::Sound { sound, gain } => (cx.media.sound(cx.analysis, sound), *gain as f32),
            ClipSource::Line { line, holds } if let Some(line) = find_line(cx.project, cx.analysis.names(), line) => {
                if takes.length(line) > clip.length {
                    self.overrun(index, bar, takes.length(line) - clip.length, *holds);
                }
                (takes.find(line).and_then(|(_, take)| cx.media.recording(&take.file)), 1.0)
            }
            _ => (None, 1.0),
        };
        if let Some(Ok(recording)) = recording {
            let (offset, speed) =
                if clip.plays.has_own_time() { (clip.offset.seconds() as f32, clip.speed as f32) } else { (0.0, 1.0) };
            self.envelope(bar, clip.start, hue, "Waveform", |from, to| {
                let at = offset + from * speed;
                let at = if clip.looping { at % recording.seconds().max(1e-3) } else { at };
                recording.peak(at, at + (to - from) * speed) * gain
            });
        }
    }

    /// A mark at the end of a line that is longer than its clip.
    fn overrun(&self, index: usize, bar: Rect, by: Time, holds: bool) {
        let (palette, mark) = (palette(self.ui), bar.with_min_x((bar.right() - 4.0).max(bar.left())));
        self.ui.painter().rect_filled(mark, 1, if holds { palette.running } else { palette.warning });
        let text = if holds { format!("Waits {by:.2} for the line") } else { format!("Cuts {by:.2} off the line") };
        landmark(self.ui, (&self.site, index, "overrun"), mark, || text.clone());
        if self.ui.rect_contains_pointer(mark.expand(3.0)) {
            egui::Tooltip::always_open(self.ui.ctx().clone(), self.ui.layer_id(), self.ui.id().with("overrun"), mark)
                .show(|ui| ui.label(text));
        }
    }

    fn clip_face(&self, cx: &mut Cx, track: &ClipTrack, index: usize, thumbnails: &mut Thumbnails) {
        let (clip, palette) = (&track.clips[index], palette(self.ui));
        let (bar, is_selected) = (self.track_area.clip_rect(clip, self.rect), (self.is_selected)(index));
        let site = self.site.join("kind").join(Step::PAYLOAD).item("clips", index);
        // What a neighbour overlaps is left to the cross-fade.
        let others = || track.clips.iter().map(|other| self.track_area.clip_rect(other, self.rect));
        let left = others()
            .filter(|it| it.left() < bar.left() && it.right() < bar.right())
            .fold(bar.left(), |x, it| x.max(it.right()));
        let right = others()
            .filter(|it| it.left() > bar.left() && it.right() > bar.right())
            .fold(bar.right(), |x, it| x.min(it.left()));
        let mut space = bar.with_min_x(left.max(self.rect.left()) + 3.0).with_max_x(right - 3.0);

        let picture = Rect::from_min_size(space.min + vec2(0.0, 2.0), vec2(16.0 / 9.0, 1.0) * (space.height() - 4.0));
        let has_picture = space.height() > ROW
            && picture.right() <= space.right()
            && thumbnails.show(self.ui, cx, &site, clip, picture);
        let problem = cx.analysis.worst(&site).map(|problem| (problem.code.severity, problem.message.clone()));
        let unheard = match &clip.plays {
            ClipSource::Sound { sound, .. } => cx.media.sound(cx.analysis, sound).and_then(Result::err),
            _ => None,
        };
        let fault = problem.or(unheard.map(|reason| (Severity::Warning, reason)));
        let (glyph, tint) = fault
            .as_ref()
            .map_or((clip_icon(&clip.plays), palette.strong), |(severity, _)| palette.severity(*severity));
        if has_picture {
            space = space.with_min_x(picture.right() + GAP / 2.0);
        }
        if space.width() > 12.0 && (fault.is_some() || !has_picture) {
            paint_icon(self.ui, space.left_center() + vec2(8.0, 0.0), glyph, tint.gamma_multiply(self.strength));
            space = space.with_min_x(space.left() + 19.0);
        }
        let mut label = clip_label(cx, &clip.plays);
        if clip.plays.has_own_time() {
            label.extend((clip.speed != 1.0).then(|| format!("  ×{}", clip.speed)));
            label.extend(clip.looping.then_some("  looped"));
        }
        label.extend(fault.map(|(_, message)| format!(": {message}")));
        if space.width() > 2.0 * GAP {
            paint_text(
                self.ui,
                space,
                label.trim_start_matches(": "),
                theme::small(),
                tint.gamma_multiply(self.strength),
            );
        }

        let hue = clip_hue(palette, &clip.plays).gamma_multiply(0.6 * self.strength);
        let rim = if is_selected { Stroke::new(1.5, palette.accent) } else { Stroke::new(1.0, hue) };
        self.ui.painter().rect_stroke(bar, RADIUS - 1, rim, StrokeKind::Inside);
        let name = || format!("{} at {}", full_name(self.track), clip.start);
        if is_selected || self.ui.rect_contains_pointer(bar) {
            for (edge, handle) in self.track_area.blend_handles(track, index, self.rect) {
                self.ui.painter().rect_filled(handle, 1, palette.strong);
                let way = if edge == Edge::Start { "in" } else { "out" };
                landmark(self.ui, (&site, way), handle, || format!("Blend {way} of {}", name()));
            }
        }
        landmark(self.ui, &site, bar, || format!("Clip {}: {label}", name()));
    }
}
