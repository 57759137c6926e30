//! Paints the dope sheet: keys, gradients, sustains and waveforms.

use std::cell::LazyCell;
use std::ops::Range;

use egui::{Color32, Mesh, Pos2, Rect, Stroke, Ui, pos2, vec2};
use rustc_hash::FxHashSet;
use throughline_document::edits::keys;
use throughline_runtime::Value;
use throughline_schemas::Time;
use throughline_schemas::content::{
    Cue, CueAction, Ease, Effect, Key, KeyValue, Property, PropertyTrack, Shake, Timeline, Track, TrackKind,
};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Severity;
use throughline_schemas::site::Site;
use throughline_schemas::voice::Takes;

use super::TrackArea;
use super::headers::cue_icon;
use super::rows::{Row, full_name};
use super::thumbnails::Thumbnails;
use crate::context::Cx;
use crate::theme::{self, GAP, RADIUS, palette};
use crate::widgets::{diamond, landmark, paint_icon, paint_text, summary};

pub const KEY_RADIUS: f32 = 5.5;
/// Keys that are closer than this are painted as one.
const CROWDED: f32 = 3.0;
/// A screen reader is told of single keys only on lanes with no more than this many in view.
const MOST_LANDMARKS: usize = 40;
const CUE_WIDTH: f32 = 20.0;

/// The first of a track's keys that is not before a time.
fn first_from(track: &Track, duration: Time, time: Time) -> usize {
    let (mut low, mut high) = (0, track.entry_count());
    while low < high {
        let middle = low.midpoint(high);
        if track.time(middle, duration) < time { low = middle + 1 } else { high = middle }
    }
    low
}

impl TrackArea<'_> {
    /// The keys of a track between two places on the screen. Cues and clips may be in any order, so for them it is all.
    pub fn entries_within(&self, track: &Track, left: f32, right: f32) -> Range<usize> {
        let first = |x| first_from(track, self.timeline.duration, self.axis.time(x));
        if track.keyed().is_some() { first(left)..first(right) } else { 0..track.entry_count() }
    }

    pub fn x_of(&self, track: &Track, index: usize) -> f32 {
        self.axis.x(track.time(index, self.timeline.duration))
    }

    /// A cue's bar: as long as what it starts lasts.
    pub fn cue_rect(&self, cx: &mut Cx, cue: &Cue, lane: Rect) -> Rect {
        let length = match &cue.action {
            CueAction::Sound { sound, .. } => cx
                .media
                .sound(cx.analysis, sound)
                .and_then(Result::ok)
                .map(|it| Time::from_seconds(it.seconds().into())),
            CueAction::Shake { shake, sustain, .. } => {
                Some(*sustain + preset(cx, shake).map_or(Time::ZERO, |it| it.fade_out))
            }
            CueAction::Timeline { timeline, .. } => {
                cx.project.find::<Timeline>(timeline).map(|(_, inner)| inner.duration)
            }
            _ => None,
        };
        let (left, right) = (self.axis.x(cue.time), self.axis.x(cue.time + length.unwrap_or_default()));
        Rect::from_x_y_ranges(left..=right.max(left + CUE_WIDTH), lane.shrink(2.5).y_range())
    }
}

/// Truth and text step, whatever their ease.
fn shown_ease(key: &Key) -> &Ease {
    if matches!(key.value, KeyValue::Bool(_) | KeyValue::Text(_)) { &Ease::Step } else { &key.ease }
}

fn preset<'a>(cx: &Cx<'a>, shake: &str) -> Option<&'a Shake> {
    cx.analysis.project.get(cx.analysis.names().site(&Kind::Shake.into(), shake)?)
}

/// The ground of both the dope sheet and the curves: grid lines, the loop range, and the time outside the timeline.
pub fn background(ui: &Ui, cx: &Cx, track_area: &TrackArea, in_frames: bool) {
    let (palette, area, axis) = (palette(ui), track_area.area, track_area.axis);
    let between = |from: f32, to: f32, colour| {
        ui.painter().rect_filled(Rect::from_x_y_ranges(from..=to, area.y_range()), 0, colour)
    };
    between(area.left(), area.right(), palette.window);
    between(axis.x(Time::ZERO), axis.x(track_area.timeline.duration), palette.canvas);
    if let Some([start, end]) = cx.animator.range {
        between(axis.x(start), axis.x(end), palette.accent.gamma_multiply(0.06));
    }
    let (step, _) = axis.steps(in_frames.then_some(track_area.timeline.frame_rate));
    for line in (axis.start / step).ceil().max(0.0) as u64..=(axis.seconds(area.right()) / step) as u64 {
        ui.painter().vline(
            axis.x(Time::from_seconds(line as f64 * step)),
            area.y_range(),
            (1.0, palette.line.gamma_multiply(0.55)),
        );
    }
}

/// An event that is used again is told from its other uses by its root.
pub fn nested_label(timeline: &str, root: Option<&str>) -> String {
    root.map_or(timeline.into(), |root| format!("{timeline} on {root}"))
}

fn effects_label(effects: &[Effect]) -> String {
    let label = |effect: &Effect| match effect {
        Effect::RunTimeline { timeline, root: Some(root), .. } => {
            format!("Run timeline {}", nested_label(timeline, Some(root)))
        }
        other => summary(other),
    };
    Vec::from_iter(effects.iter().map(label)).join(", ")
}

pub fn show(ui: &Ui, cx: &mut Cx, track_area: &TrackArea, thumbnails: &mut Thumbnails) {
    let project = cx.project;
    let takes = LazyCell::new(|| Takes::of(project, project.language()));
    let in_view = track_area.visible_rows().flat_map(|row| track_area.rows[row].tracks());
    let selected = in_view.flat_map(|track| cx.selected_within(&track_area.site.item("tracks", *track)));
    let selected: FxHashSet<_> = selected.filter_map(keys::positions).collect();
    for row in track_area.visible_rows() {
        let lane = track_area.row_rect(row);
        match &track_area.rows[row] {
            Row::Group { tracks, .. } => summary_lane(ui, track_area, lane, tracks, &selected),
            &Row::Track(index) => {
                let (track, site) = (&*track_area.timeline.tracks[index], track_area.site.item("tracks", index));
                if cx.is_selected(&site) {
                    ui.painter().rect_filled(lane, 0, palette(ui).selected.gamma_multiply(0.3));
                }
                landmark(ui, ("lane", index), lane, || format!("Lane {}", full_name(track)));
                let strength = if cx.animator.is_heard(track) && !cx.animator.is_locked(track) { 1.0 } else { 0.4 };
                let lane = Lane {
                    ui,
                    track_area,
                    rect: lane,
                    track,
                    site,
                    strength,
                    is_selected: &|entry| selected.contains(&(index, entry)),
                };
                match &track.kind {
                    TrackKind::Property(keyed) => lane.keys(cx, keyed),
                    TrackKind::Cues(cues) => cues.iter().enumerate().for_each(|(index, cue)| lane.cue(cx, index, cue)),
                    TrackKind::Clips(clips) => lane.clips(cx, clips, &takes, thumbnails),
                }
            }
        }
    }
}

/// A group's row has a mark wherever one of its tracks has a key.
fn summary_lane(ui: &Ui, track_area: &TrackArea, lane: Rect, tracks: &[usize], selected: &FxHashSet<(usize, usize)>) {
    let palette = palette(ui);
    ui.painter().rect_filled(lane, 0, palette.raised.gamma_multiply(0.5));
    let mut marks = vec![None; (lane.width() / CROWDED) as usize + 1];
    for (position, track) in tracks.iter().map(|position| (*position, &track_area.timeline.tracks[*position])) {
        for index in track_area.entries_within(track, lane.left(), lane.right()) {
            let x = track_area.x_of(track, index);
            if x >= lane.left()
                && let Some(mark) = marks.get_mut(((x - lane.left()) / CROWDED) as usize)
            {
                *mark = Some((x, mark.is_some_and(|(_, lit)| lit) || selected.contains(&(position, index))));
            }
        }
    }
    for (x, lit) in marks.into_iter().flatten() {
        ui.painter().rect_filled(
            Rect::from_center_size(pos2(x, lane.center().y), vec2(3.0, 10.0)),
            0,
            if lit { palette.accent } else { palette.weak },
        );
    }
}

pub struct Lane<'a> {
    pub ui: &'a Ui,
    pub track_area: &'a TrackArea<'a>,
    pub rect: Rect,
    pub track: &'a Track,
    pub site: Site,
    /// Less than 1 for a track that is muted or locked.
    pub strength: f32,
    pub is_selected: &'a dyn Fn(usize) -> bool,
}

impl Lane<'_> {
    fn announce(&self, index: usize, noun: &str, at: Pos2) {
        let time = self.track.time(index, self.track_area.timeline.duration);
        landmark(self.ui, (&self.site, index), Rect::from_center_size(at, vec2(2.0, 2.0)), || {
            format!("{noun} {} at {time}", full_name(self.track))
        });
    }

    fn keys(&self, cx: &Cx, keyed: &PropertyTrack) {
        let (palette, painter, middle) = (palette(self.ui), self.ui.painter(), self.rect.center().y);
        let hue = palette.kind(Kind::Timeline).gamma_multiply(self.strength);
        let is_colour = keyed.property == Property::Colour
            || matches!(keyed.keys.first().map(|it| &it.value), Some(KeyValue::Colour(_)));
        if is_colour {
            self.gradient(cx);
        }
        let visible =
            self.track_area.entries_within(self.track, self.rect.left() - KEY_RADIUS, self.rect.right() + KEY_RADIUS);
        let crowded = visible.len() as f32 > self.rect.width() / (2.0 * KEY_RADIUS);
        // A bar joins two keys between which the value moves.
        for from in (visible.start.saturating_sub(1)..visible.end).filter(|_| !is_colour && !crowded) {
            if keyed.keys.get(from + 1).is_some_and(|to| to.value != keyed.keys[from].value)
                && *shown_ease(&keyed.keys[from]) != Ease::Step
            {
                painter.hline(
                    self.track_area.x_of(self.track, from)..=self.track_area.x_of(self.track, from + 1),
                    middle,
                    (3.0, hue.gamma_multiply(0.3)),
                );
            }
        }

        for index in (visible.start.saturating_sub(1)..visible.end).filter(|_| !crowded) {
            self.text_of_key(keyed, index);
        }

        let mut last_x = f32::MIN;
        for index in visible.clone() {
            let (at, selected) = (pos2(self.track_area.x_of(self.track, index), middle), (self.is_selected)(index));
            if at.x - last_x < CROWDED && !(selected && at.x - last_x >= 1.0) {
                continue;
            }
            last_x = at.x;
            let (fill, rim) = if selected { (palette.strong, palette.accent) } else { (hue, palette.canvas) };
            match (shown_ease(&keyed.keys[index]), keyed.keys[index].value.literal()) {
                _ if crowded => _ = painter.rect_filled(Rect::from_center_size(at, vec2(2.0, 10.0)), 0, fill),
                (_, None) => diamond(self.ui, at, KEY_RADIUS - 0.5, palette.canvas, fill),
                (Ease::Linear, _) => diamond(self.ui, at, KEY_RADIUS + 0.5, fill, rim),
                (Ease::Step, _) => {
                    _ = painter.rect(
                        Rect::from_center_size(at, vec2(8.0, 8.0)),
                        1,
                        fill,
                        (1.0, rim),
                        egui::StrokeKind::Outside,
                    )
                }
                _ => _ = painter.circle(at, KEY_RADIUS - 0.5, fill, (1.0, rim)),
            }
            if visible.len() <= MOST_LANDMARKS {
                self.announce(index, "Key", at);
            }
        }
    }

    /// As much of it as there is room for before the next key.
    fn text_of_key(&self, keyed: &PropertyTrack, index: usize) {
        let KeyValue::Text(text) = &keyed.keys[index].value else { return };
        let left = (self.track_area.x_of(self.track, index) + KEY_RADIUS).max(self.rect.left()) + 4.0;
        let next = keyed.keys.get(index + 1).map(|_| self.track_area.x_of(self.track, index + 1) - GAP);
        let space = self.rect.with_min_x(left).with_max_x(next.unwrap_or(self.rect.right()));
        if space.width() > 2.0 * GAP {
            let colour = palette(self.ui).text.gamma_multiply(self.strength);
            paint_text(self.ui, space, &text.replace('\n', " "), theme::small(), colour);
            landmark(self.ui, (&self.site, index, "text"), space, || format!("Text of key: {text}"));
        }
    }

    fn gradient(&self, cx: &Cx) -> Option<()> {
        let (curve, axis) = (cx.animator.curve(cx.project, &self.site)?, self.track_area.axis);
        let (left, right) = (
            axis.x(Time::ZERO).max(self.rect.left()),
            axis.x(self.track_area.timeline.duration).min(self.rect.right()),
        );
        let (mut mesh, steps) = (Mesh::default(), ((right - left) / 3.0).ceil().max(1.0) as u32);
        for step in 0..=steps {
            let x = egui::lerp(left..=right, step as f32 / steps as f32);
            let Value::Colour(parts) = curve.at(axis.time(x)) else { return None };
            let colour = theme::authored(parts).gamma_multiply(self.strength);
            for y in [self.rect.top() + 6.0, self.rect.bottom() - 6.0] {
                mesh.colored_vertex(pos2(x, y), colour);
            }
            if step > 0 {
                mesh.indices.extend([0, 1, 2, 1, 3, 2].map(|corner| 2 * step - 2 + corner));
            }
        }
        self.ui.painter().add(mesh);
        landmark(self.ui, (&self.site, "gradient"), self.rect, || format!("Gradient of {}", full_name(self.track)));
        Some(())
    }

    fn cue(&self, cx: &mut Cx, index: usize, cue: &Cue) {
        let (palette, bar) = (palette(self.ui), self.track_area.cue_rect(cx, cue, self.rect));
        if !bar.expand2(vec2(200.0, 0.0)).intersects(self.rect) {
            return;
        }
        let kind = if matches!(cue.action, CueAction::Sound { .. } | CueAction::Shake { .. }) {
            Kind::Sound
        } else {
            Kind::Timeline
        };
        let hue = palette.kind(kind).gamma_multiply(self.strength);
        let rim = if (self.is_selected)(index) { Stroke::new(1.5, palette.accent) } else { Stroke::NONE };
        self.ui.painter().rect(
            bar,
            RADIUS - 1,
            palette.canvas.blend(hue.gamma_multiply(0.16)),
            rim,
            egui::StrokeKind::Inside,
        );

        let (name, fault) = match &cue.action {
            CueAction::Sound { sound, gain } => {
                let clip = cx.media.sound(cx.analysis, sound);
                if let Some(Ok(clip)) = &clip {
                    self.envelope(bar, cue.time, hue, "Waveform", |from, to| clip.peak(from, to) * *gain as f32);
                }
                (sound.to_string(), clip.and_then(Result::err))
            }
            CueAction::Shake { shake, sustain, .. } => {
                let (held, fade) =
                    (sustain.seconds() as f32, preset(cx, shake).map_or(0.0, |it| it.fade_out.seconds() as f32));
                self.envelope(bar, cue.time, hue, "Sustain", |from, _| {
                    0.8 * (1.0 - (from - held) / fade.max(1e-3)).clamp(0.0, 1.0)
                });
                (shake.to_string(), None)
            }
            CueAction::Marker(name) => (name.clone(), None),
            CueAction::Timeline { timeline, root, .. } => (nested_label(timeline, root.as_deref()), None),
            CueAction::Script { script, .. } => (script.to_string(), None),
            CueAction::Effects(effects) => (effects_label(effects), None),
        };
        let (glyph, colour) =
            if fault.is_some() { palette.severity(Severity::Warning) } else { (cue_icon(&cue.action), palette.strong) };
        let colour = colour.gamma_multiply(self.strength);
        paint_icon(self.ui, bar.left_center() + vec2(CUE_WIDTH / 2.0, 0.0), glyph, colour);
        let following = (0..self.track.entry_count())
            .map(|other| self.track_area.x_of(self.track, other))
            .filter(|x| *x > bar.left());
        let space = bar
            .with_min_x(bar.left() + CUE_WIDTH + 3.0)
            .with_max_x(following.fold(bar.left() + 400.0, f32::min) - GAP / 2.0);
        let text = fault.as_ref().map_or(name.clone(), |fault| format!("{name}: {fault}"));
        if space.width() > 2.0 * GAP {
            paint_text(self.ui, space, &text, theme::small(), colour);
        }
        landmark(self.ui, (&self.site, index, "label"), bar, || {
            if fault.is_some() { text.clone() } else { format!("Label of cue: {text}") }
        });
        self.announce(index, "Cue", bar.left_center() + vec2(CUE_WIDTH / 2.0, 0.0));
    }

    /// Fills a bar to a height, from 0 to 1, that is asked for each stretch of seconds since its start.
    pub fn envelope(&self, bar: Rect, start: Time, hue: Color32, noun: &str, height: impl Fn(f32, f32) -> f32) {
        let since = |x: f32| (self.track_area.axis.seconds(x) - start.seconds()) as f32;
        let mut mesh = Mesh::default();
        for x in (bar.left().max(self.rect.left()) as i32..bar.right().min(self.rect.right()) as i32).map(|x| x as f32)
        {
            let size = vec2(1.0, (height(since(x), since(x + 1.0)).clamp(0.0, 1.0) * bar.height()).max(1.0));
            mesh.add_colored_rect(
                Rect::from_center_size(pos2(x + 0.5, bar.center().y), size),
                hue.gamma_multiply(0.36),
            );
        }
        self.ui.painter().add(mesh);
        landmark(self.ui, (&self.site, noun, start), bar, || format!("{noun} at {start}"));
    }
}
