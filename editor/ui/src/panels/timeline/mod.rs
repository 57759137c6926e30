//! The timeline panel: tracks on the left, and beside them a dope sheet or curves under one ruler.

mod add_clip;
mod add_track;
mod axis;
mod clip_grips;
mod clips;
mod commands;
mod curves;
mod headers;
mod lanes;
mod parameters;
mod rows;
mod ruler;
mod scroll_bar;
mod sheet;
mod thumbnails;
mod toolbar;

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Rect, Sense, Ui, UiBuilder, vec2};
use rustc_hash::FxHashSet;
use throughline_document::edits::clipboard::Destination;
use throughline_document::edits::keys;
use throughline_schemas::Time;
use throughline_schemas::content::{Timeline, Track};
use throughline_schemas::site::{FilePath, Site};

use self::axis::{Axis, Magnets};
use self::rows::Rows;
use self::thumbnails::Thumbnails;
use super::Panel;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::state::State;
use crate::theme::{GAP, ROW, icon, palette};
use crate::widgets::{empty_state, filter_field, matches_filter, text_button};

const HINT: &str = "Double-click adds a key  ·  drag the ruler to scrub, with Shift for a loop range  ·  the wheel zooms  ·  Ctrl skips snapping";
const CLIP_HINT: &str = "Drag a clip's edge to trim it, with Shift to ripple  ·  Alt-drag slips  ·  overlap two to blend them  ·  S splits at the playhead";
const RULER_HEIGHT: f32 = 34.0;
const PARAMETERS_WIDTH: f32 = 250.0;

pub struct TimelineView {
    /// The timeline that the rest of this is about.
    file: Option<FilePath>,
    /// `None` until it is fitted to the panel.
    axis: Option<Axis>,
    width: Option<f32>,
    /// The duration that the axis was last set for.
    duration: Time,
    thumbnails: Thumbnails,
    scroll: f32,
    /// The tracks that it had when it was last drawn, by which a new one is noticed.
    seen: Vec<Arc<Track>>,
    filter: String,
    folded: HashSet<String>,
    show_curves: bool,
    show_frames: bool,
    show_parameters: bool,
    snapping: bool,
    sheet_drag: Option<sheet::Drag>,
    ruler_drag: Option<ruler::Drag>,
    curves: curves::Curves,
    /// A track or a key to scroll to.
    wanted: Option<Site>,
}

impl Default for TimelineView {
    fn default() -> Self {
        Self {
            file: None,
            axis: None,
            width: None,
            duration: Time::ZERO,
            thumbnails: Thumbnails::default(),
            scroll: 0.0,
            seen: Vec::new(),
            filter: String::new(),
            folded: HashSet::new(),
            show_curves: false,
            show_frames: false,
            show_parameters: false,
            snapping: true,
            sheet_drag: None,
            ruler_drag: None,
            curves: curves::Curves::default(),
            wanted: None,
        }
    }
}

/// What one frame of the panel has worked out.
struct TrackArea<'a> {
    site: &'a Site,
    timeline: &'a Timeline,
    axis: Axis,
    rows: &'a Rows<'a>,
    /// Where the keys are.
    area: Rect,
    scroll: f32,
    /// Holding Ctrl does the opposite of the setting.
    snapping: bool,
}

impl TrackArea<'_> {
    fn snap(&self, time: Time, magnets: &Magnets) -> Time {
        if self.snapping { magnets.snap(time, &self.axis, self.timeline) } else { time.max(Time::ZERO) }
    }

    /// The times of every key, cue and clip's edge that is not being dragged, and of the end.
    fn magnets(&self, dragged: &[Site], others: &[Time]) -> Magnets {
        let dragged: FxHashSet<_> = dragged.iter().filter_map(keys::positions).collect();
        let times = self.timeline.tracks.iter().enumerate().flat_map(|(position, track)| {
            let still = (0..track.entry_count()).filter(|index| !dragged.contains(&(position, *index)));
            let edges = |index| [Track::time, Track::end].map(|edge| edge(track, index, self.timeline.duration));
            still.flat_map(edges).collect::<Vec<_>>()
        });
        Magnets::new(times.chain(others.iter().copied()).collect())
    }

    fn row_rect(&self, row: usize) -> Rect {
        let [top, bottom] = [row, row + 1].map(|row| self.area.top() + self.rows.top(row) - self.scroll);
        Rect::from_x_y_ranges(self.area.x_range(), top..=bottom)
    }

    fn row_at(&self, y: f32) -> usize {
        self.rows.at(y - self.area.top() + self.scroll)
    }

    fn visible_rows(&self) -> std::ops::Range<usize> {
        self.row_at(self.area.top()).min(self.rows.len())..(self.row_at(self.area.bottom()) + 1).min(self.rows.len())
    }
}

/// The keys and cues of the open timeline that are selected, and whose tracks are not locked.
fn selected_keys<'a>(cx: &'a Cx) -> impl DoubleEndedIterator<Item = &'a Site> {
    let open = cx.animator.timeline(cx.project);
    let is_open = move |key: &&Site| {
        let Some(((site, timeline), (track, _))) = open.as_ref().zip(keys::positions(key)) else { return false };
        key.file == site.file && timeline.tracks.get(track).is_some_and(|track| !cx.animator.is_locked(track))
    };
    cx.selection.iter().filter(is_open)
}

/// The first and the last time among them.
fn selected_span(cx: &Cx, timeline: &Timeline) -> Option<(Time, Time)> {
    let places = selected_keys(cx).filter_map(keys::positions);
    let held = places.filter(|(track, index)| *index < timeline.tracks[*track].entry_count());
    let edges = held.map(|(track, index)| {
        [Track::time, Track::end].map(|it| it(&timeline.tracks[track], index, timeline.duration))
    });
    edges.map(|[start, end]| (start, end)).reduce(|(first, last), (start, end)| (first.min(start), last.max(end)))
}

/// It leaves a row free below the last.
fn most_scroll(rows: &Rows, headers: Rect) -> f32 {
    rows.top(rows.len() + 1) - headers.height()
}

fn part(ui: &mut Ui, salt: &str, rect: Rect) -> Ui {
    let mut part = ui.new_child(UiBuilder::new().id_salt(salt).max_rect(rect));
    part.shrink_clip_rect(rect);
    part
}

impl Panel for TimelineView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        show(ui, cx, self);
    }

    fn asset(&self, state: &State) -> Option<Site> {
        Some(state.remembered.animator.timeline(state.project())?.0)
    }

    /// Every key and cue of the tracks that are not locked.
    fn everything(&self, state: &State) -> Vec<Site> {
        let animator = &state.remembered.animator;
        let Some((site, timeline)) = animator.timeline(state.project()) else { return Vec::new() };
        let mut entries = Vec::new();
        for (index, track) in timeline.tracks.iter().enumerate().filter(|(_, track)| !animator.is_locked(track)) {
            let site = site.item("tracks", index);
            entries.extend((0..track.entry_count()).map(|entry| keys::site(&site, track, entry)));
        }
        entries
    }

    fn paste_destination(&self, state: &State) -> Option<Destination> {
        let timeline = self.asset(state)?;
        let track = state.selected_within(&timeline).first().map(|site| site.truncated(2));
        Some(Destination { assets: vec![timeline], track, time: state.remembered.animator.time() })
    }

    fn status(&self, state: &State, command: Command) -> Option<Status> {
        commands::status(command, state, self)
    }

    /// While the game is played, the keys are the player's.
    fn takes_shortcut(&self, state: &State, command: Command) -> bool {
        command == Command::Frame || !state.is_playing()
    }

    fn run(&mut self, cx: &mut Cx, command: Command) {
        commands::run(command, cx, self);
    }

    fn reveal(&mut self, site: &Site) {
        self.wanted = Some(site.clone());
    }
}

fn show(ui: &mut Ui, cx: &mut Cx, view: &mut TimelineView) {
    let Some((site, timeline)) = cx.animator.timeline(cx.project) else {
        empty_state(ui, icon::FILM_STRIP, "Open a timeline from the assets, or make one.", |ui| {
            if text_button(ui, icon::PLUS, "Make a timeline").clicked() {
                cx.run(Command::NewTimeline);
            }
        });
        cx.hint = Some("");
        return;
    };
    if view.file.replace(site.file.clone()).as_ref() != Some(&site.file) {
        (view.scroll, view.folded) = Default::default();
        view.seen.clone_from(&timeline.tracks);
        view.thumbnails.clear();
        view.frame();
    }
    view.turn_to_new_track(&site, timeline);
    ui.spacing_mut().item_spacing.y = 0.0;
    toolbar::show(ui, cx, view, &site, timeline);

    let (mut whole, _) =
        ui.allocate_exact_size(ui.available_size().max(vec2(200.0, RULER_HEIGHT + ROW)), Sense::hover());
    if view.show_parameters {
        let panel;
        (whole, panel) = whole.split_left_right_at_x(whole.right() - PARAMETERS_WIDTH.min(whole.width() / 3.0));
        parameters::show(&mut part(ui, "parameters", panel), cx, timeline);
    }
    let (left, right) = whole.split_left_right_at_x(whole.left() + (whole.width() * 0.26).clamp(120.0, 270.0));
    let ((corner, headers), (ruler, area)) = (
        left.split_top_bottom_at_y(left.top() + RULER_HEIGHT),
        right.split_top_bottom_at_y(right.top() + RULER_HEIGHT),
    );
    part(ui, "corner", corner.shrink2(vec2(GAP, 5.0))).horizontal(|ui| {
        add_track::button(ui, cx, &site, timeline);
        filter_field(ui, &mut view.filter, "Filter tracks", f32::INFINITY);
    });

    let rows = Rows::new(timeline, &view.filter, &view.folded);
    let axis = view.navigate(ui, cx, timeline, &rows, headers, right);
    let snapping = view.snapping != ui.input(|input| input.modifiers.command);
    let track_area = TrackArea { site: &site, timeline, axis, rows: &rows, area, scroll: view.scroll, snapping };
    headers::show(&mut part(ui, "headers", headers), cx, &mut view.folded, &track_area);
    scroll_bar::show(ui, headers, &mut view.scroll, most_scroll(&rows, headers));

    let lanes = &mut part(ui, "lanes", area);
    lanes::background(lanes, cx, &track_area, view.show_frames);
    if view.show_curves {
        view.curves.show(lanes, cx, &track_area);
    } else {
        lanes::show(lanes, cx, &track_area, &mut view.thumbnails);
        sheet::interact(lanes, cx, &mut view.sheet_drag, &track_area);
    }
    if timeline.tracks.is_empty() {
        empty_state(
            lanes,
            icon::DIAMOND,
            "Add a track, or select an object and click the diamond beside a property.",
            |_| {},
        );
    }
    lanes.painter().vline(axis.x(cx.animator.time()), area.y_range(), (1.0, palette(ui).accent));
    ruler::show(&mut part(ui, "ruler", ruler), cx, &mut view.ruler_drag, &track_area, view.show_frames);
    let row = ui.pointer_hover_pos().filter(|it| area.contains(*it)).and_then(|it| rows.get(track_area.row_at(it.y)));
    let is_on_clips = matches!(row, Some(rows::Row::Track(index)) if !timeline.tracks[*index].clips().is_empty());
    cx.hint = Some(if is_on_clips { CLIP_HINT } else { HINT });
}

impl TimelineView {
    fn frame(&mut self) {
        (self.axis, self.width) = (None, None);
        self.curves.frame();
    }

    /// Whatever made it: the search, a key button, auto-key, a paste or an undo.
    fn turn_to_new_track(&mut self, site: &Site, timeline: &Timeline) {
        if timeline.tracks.len() > self.seen.len() {
            let known: HashSet<&str> = self.seen.iter().map(|track| &*track.id).collect();
            if let Some(index) = timeline.tracks.iter().position(|track| !known.contains(&*track.id)) {
                self.wanted = Some(site.item("tracks", index));
                if !matches_filter(&rows::full_name(&timeline.tracks[index]), &self.filter) {
                    self.filter.clear();
                }
            }
        }
        self.seen.clone_from(&timeline.tracks);
    }

    /// The wheel zooms over the keys, and scrolls over the tracks' names. The middle button pans.
    fn navigate(&mut self, ui: &Ui, cx: &Cx, timeline: &Timeline, rows: &Rows, headers: Rect, keys: Rect) -> Axis {
        // A ruler that showed the whole timeline goes on doing so, once whatever changed its duration is let go.
        let mut is_refitted = false;
        if self.duration != timeline.duration && !ui.input(|input| input.pointer.any_down()) {
            let before = std::mem::replace(&mut self.duration, timeline.duration);
            is_refitted = self.axis.take_if(|axis| axis.start <= 0.0 && axis.x(before) <= keys.right()).is_some();
            self.width.take_if(|_| is_refitted);
        }
        let axis = self.axis.get_or_insert_with(|| {
            let chosen = selected_span(cx, timeline).filter(|(first, last)| first < last && !is_refitted);
            let (first, last) = chosen.unwrap_or((Time::ZERO, timeline.duration.max(Time::from_millis(100))));
            let scale = f64::from((keys.width() - 8.0 * GAP).max(GAP)) / (last - first).seconds();
            Axis { left: 0.0, start: first.seconds() - f64::from(3.0 * GAP) / scale, scale }
        });
        // A panel that is resized goes on showing the same stretch of time.
        axis.scale *= f64::from(keys.width() / self.width.replace(keys.width()).unwrap_or(keys.width()));
        axis.left = keys.left();
        let (wheel, pinch, middle) = ui.input(|it| {
            (it.smooth_scroll_delta, it.zoom_delta(), it.pointer.middle_down().then(|| it.pointer.delta()))
        });
        let alt = ui.input(|input| input.modifiers.alt);
        if ui.rect_contains_pointer(keys)
            && let Some(pointer) = ui.pointer_hover_pos()
        {
            let pan = middle.unwrap_or_default() + vec2(wheel.x, 0.0);
            axis.zoom(pointer.x, pinch * if alt { 1.0 } else { (wheel.y / 300.0).exp() });
            axis.start = (axis.start - f64::from(pan.x) / axis.scale).max(-f64::from(keys.width()) / 4.0 / axis.scale);
            self.scroll -= if self.show_curves { 0.0 } else { pan.y };
        } else if ui.rect_contains_pointer(headers) {
            self.scroll -= wheel.y;
        }
        let is_run = cx.preview.as_deref().is_some_and(|it| !it.paused && it.run_of(&timeline.id).is_some());
        if (cx.animator.is_playing() || is_run) && !keys.x_range().contains(axis.x(cx.animator.time())) {
            axis.start = cx.animator.time().seconds() - f64::from(3.0 * GAP) / axis.scale;
        }
        if let Some(row) = self
            .wanted
            .take()
            .filter(|it| Some(&it.file) == self.file.as_ref())
            .and_then(|it| rows.of_track(it.truncated(2).index()?))
        {
            self.scroll = self.scroll.min(rows.top(row)).max(rows.top(row + 1) - headers.height());
        }
        self.scroll = self.scroll.min(most_scroll(rows, headers)).max(0.0);
        *axis
    }
}
