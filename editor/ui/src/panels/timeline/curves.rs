//! The curve view: each part of each track as a line, with its keys and their handles to drag.

use std::rc::Rc;

use egui::{Align2, Color32, PointerButton, Pos2, Rect, Sense, Ui, vec2};
use egui_plot::{Line, Plot, PlotBounds, PlotPoint, PlotTransform};
use glam::DVec2;
use throughline_document::edits::curves::{End, Segment, move_handle, parts, raise};
use throughline_document::edits::keys;
use throughline_runtime::internal::Curve;
use throughline_schemas::Time;
use throughline_schemas::content::{Angles, Key, Literal, Track};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_schemas::site::Step;

use super::axis::Magnets;
use super::commands::add_keys;
use super::rows::full_name;
use super::{TrackArea, selected_keys};
use crate::context::{Cx, adds_to_selection};
use crate::theme::{self, icon, palette};
use crate::widgets::{diamond, empty_state, landmark, named, paint_marquee};

const MOST_TRACKS: usize = 12;
/// On one curve. With more in view, zooming in brings them back.
const MOST_POINTS: usize = 200;
const REACH: f32 = 8.0;

#[derive(Default)]
pub struct Curves {
    /// The values at the foot and at the top. `None` until they are fitted.
    range: Option<[f64; 2]>,
    /// The tracks that the range was fitted to.
    fitted: Vec<usize>,
    /// The tracks that were last chosen by name. With none, all are shown.
    chosen: Vec<usize>,
    /// Which parts of values are left out, for where their curves lie on top of each other.
    hidden: [bool; 4],
    drag: Option<Drag>,
}

enum Drag {
    /// The selected keys go along in time, and that part of each goes up or down.
    Keys {
        chosen: Rc<[Site]>,
        part: usize,
        grabbed: Time,
        held: PlotPoint,
        magnets: Magnets,
    },
    Handle {
        key: Site,
        part: usize,
        end: End,
    },
    Marquee(Pos2, Vec<Site>),
}

/// A key on one curve, or with an end, one of the handles of the way on from it.
struct Point {
    key: Site,
    part: usize,
    end: Option<End>,
    at: Pos2,
}

/// One track's lines, one for each part of its value.
struct Traced<'a> {
    site: Site,
    track: &'a Track,
    lines: Vec<Vec<[f64; 2]>>,
}

fn colour_of(ui: &Ui, part: usize, parts: usize) -> Color32 {
    let palette = palette(ui);
    if parts == 1 { palette.kind(Kind::Timeline) } else { palette.axes.get(part).copied().unwrap_or(palette.text) }
}

/// Samples a curve across the view. Rotations are shown as angles that follow on from the keys' own.
fn trace(track_area: &TrackArea, track: &Track, curve: &Curve) -> Vec<Vec<[f64; 2]>> {
    let (left, right) = (track_area.axis.x(Time::ZERO).max(track_area.area.left()), track_area.area.right());
    let keys = track_area.entries_within(track, left, right);
    let mut times: Vec<_> =
        (left as i32..right as i32).step_by(2).map(|x| (track_area.axis.time(x as f32), None)).collect();
    for key in keys.clone().take(MOST_POINTS) {
        let time = track.time(key, track_area.timeline.duration);
        times.extend([(time - Time::from_micros(1), None), (time, Some(key))]);
    }
    times.sort();

    let typed = |key: usize| match track.keyed()?.keys.get(key)?.value.literal()? {
        Literal::Rotation(angles) => Some(angles),
        _ => None,
    };
    let (mut lines, mut previous) =
        (Vec::<Vec<_>>::new(), typed(keys.start.saturating_sub(1)).unwrap_or(Angles::default()));
    for (time, key) in times {
        let mut value = curve.at(time).to_literal();
        if let Literal::Rotation(angles) = &mut value {
            *angles = angles.near(key.and_then(typed).unwrap_or(previous));
            previous = *angles;
        }
        let parts = parts(&value);
        lines.resize_with(parts.len(), Vec::new);
        for (line, part) in lines.iter_mut().zip(parts) {
            line.push([time.seconds(), part]);
        }
    }
    lines
}

impl Curves {
    pub fn frame(&mut self) {
        self.range = None;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx, track_area: &TrackArea) {
        let traced = self.traced(cx, track_area);
        if traced.is_empty() && !track_area.timeline.tracks.is_empty() {
            empty_state(ui, icon::BEZIER_CURVE, "Select a track of numbers, vectors, rotations or colours.", |_| {});
        }
        let [low, high] = self.value_range(ui, track_area, &traced);
        let bounds = PlotBounds::from_min_max(
            [track_area.axis.start, low],
            [track_area.axis.seconds(track_area.area.right()), high],
        );
        let lines = traced
            .iter()
            .flat_map(|it| it.lines.iter().enumerate().map(|(part, line)| (line, colour_of(ui, part, it.lines.len()))));
        let lines: Vec<_> = lines
            .map(|(line, colour)| Line::new("", line.clone()).color(colour).width(1.5).allow_hover(false))
            .collect();

        // The ruler owns the time axis, so the plot's own navigation is off.
        let plot = Plot::new("curves")
            .width(track_area.area.width())
            .height(track_area.area.height())
            .sense(Sense::click_and_drag());
        let plot = plot
            .show_background(false)
            .show_axes(false)
            .show_grid([false, true])
            .grid_color(palette(ui).hovered)
            .grid_spacing(24.0..=200.0);
        let plot = plot
            .show_x(false)
            .show_y(false)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false);
        let shown = plot.allow_double_click_reset(false).min_size(vec2(1.0, 1.0)).show(ui, |plot| {
            plot.set_plot_bounds(bounds);
            for line in lines {
                plot.line(line);
            }
        });
        value_labels(ui, &shown.transform);
        let points: Vec<_> =
            traced.iter().flat_map(|traced| points(ui, cx, track_area, traced, &shown.transform)).collect();
        self.interact(ui, cx, track_area, &shown.response, &shown.transform, &points);
        self.legend(ui, track_area, traced.iter().map(|traced| traced.lines.len()).max().unwrap_or_default());
    }

    fn legend(&mut self, ui: &mut Ui, track_area: &TrackArea, parts: usize) {
        let corner = egui::UiBuilder::new().max_rect(track_area.area.shrink2(vec2(40.0, 4.0)));
        let mut row = ui.new_child(corner.layout(egui::Layout::right_to_left(egui::Align::Min)));
        for (part, name) in
            ["X", "Y", "Z", "Alpha"].into_iter().enumerate().take(if parts > 1 { parts } else { 0 }).rev()
        {
            let colour =
                if self.hidden[part] { palette(ui).weak.gamma_multiply(0.6) } else { colour_of(ui, part, parts) };
            let button =
                named(row.button(egui::RichText::new(name).small().color(colour)), &format!("Curves of {name}"));
            if button.on_hover_text("Show or hide this part of each value").clicked() {
                (self.hidden[part], self.range) = (!self.hidden[part], None);
            }
        }
    }

    fn traced<'a>(&mut self, cx: &Cx, track_area: &TrackArea<'a>) -> Vec<Traced<'a>> {
        let in_timeline = cx.selection.iter().filter(|site| site.file == track_area.site.file);
        let is_track = |site: &&Site| matches!(site.path[..], [Step::Field(_), Step::Index(_)]);
        let named: Vec<_> = in_timeline.clone().filter(is_track).filter_map(Site::index).collect();
        let strays =
            in_timeline.filter_map(|site| site.truncated(2).index()).any(|track| !self.chosen.contains(&track));
        if !named.is_empty() || (strays && self.drag.is_none()) {
            self.chosen = named;
        }
        self.chosen.retain(|track| *track < track_area.timeline.tracks.len());

        let listed =
            track_area.rows.iter().filter(|row| matches!(row, super::rows::Row::Track(_))).flat_map(|row| row.tracks());
        let shown = if self.chosen.is_empty() { listed.copied().collect() } else { self.chosen.clone() };
        let traced = shown.into_iter().filter_map(|index| {
            let (site, track) = (track_area.site.item("tracks", index), &*track_area.timeline.tracks[index]);
            let mut lines = trace(track_area, track, &cx.animator.curve(cx.project, &site)?);
            if lines.len() > 1 {
                for (line, _) in lines.iter_mut().zip(self.hidden).filter(|(_, hidden)| *hidden) {
                    line.clear();
                }
            }
            (!lines.is_empty()).then_some(Traced { site, track, lines })
        });
        traced.take(MOST_TRACKS).collect()
    }

    /// Fitted whenever other tracks are shown. Alt with the wheel zooms it, and the middle button pans it.
    fn value_range(&mut self, ui: &Ui, track_area: &TrackArea, traced: &[Traced]) -> [f64; 2] {
        let tracks: Vec<_> = traced.iter().filter_map(|traced| traced.site.index()).collect();
        let refit = std::mem::replace(&mut self.fitted, tracks) != self.fitted;
        let [low, high] = self.range.filter(|_| !refit).unwrap_or_else(|| {
            let values =
                traced.iter().flat_map(|traced| traced.lines.iter().flatten()).map(|[_, value]| (*value, *value));
            let (low, high) = values.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
            let margin = if high - low < 1e-6 { 1.0 } else { (high - low) * 0.18 };
            [low - margin, high + margin]
        });
        let (wheel, pan) = ui.input(|input| {
            let wheel = if input.modifiers.alt { input.smooth_scroll_delta.y } else { 0.0 };
            (wheel, if input.pointer.middle_down() { input.pointer.delta().y } else { 0.0 })
        });
        let (zoom, pan) =
            if ui.rect_contains_pointer(track_area.area) { (f64::from(-wheel / 300.0).exp(), pan) } else { (1.0, 0.0) };
        let middle = low.midpoint(high) + f64::from(pan / track_area.area.height()) * (high - low);
        let half = ((high - low) / 2.0 * zoom).clamp(1e-4, 1e9);
        *self.range.insert([middle - half, middle + half])
    }

    fn interact(
        &mut self,
        ui: &Ui,
        cx: &mut Cx,
        track_area: &TrackArea,
        response: &egui::Response,
        plot: &PlotTransform,
        points: &[Point],
    ) {
        let under = |pointer: Pos2| {
            let near = points.iter().filter(|point| point.at.distance(pointer) <= REACH);
            near.min_by(|a, b| a.at.distance(pointer).total_cmp(&b.at.distance(pointer)))
        };
        if let Some(origin) =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started_by(PointerButton::Primary))
        {
            self.drag = Some(match under(origin) {
                Some(Point { key, part, end: Some(end), .. }) => {
                    Drag::Handle { key: key.clone(), part: *part, end: *end }
                }
                Some(Point { key, part, .. }) => {
                    let chosen =
                        if cx.is_selected(key) { selected_keys(cx).cloned().collect() } else { vec![key.clone()] };
                    let grabbed = keys::span(cx.project, std::slice::from_ref(key)).unwrap_or_default().0;
                    let magnets = track_area.magnets(&chosen, &[cx.animator.time(), grabbed]);
                    Drag::Keys {
                        chosen: chosen.into(),
                        part: *part,
                        grabbed,
                        held: plot.value_from_position(origin),
                        magnets,
                    }
                }
                None => Drag::Marquee(origin, if adds_to_selection(ui) { cx.selection.to_vec() } else { Vec::new() }),
            });
        }
        self.drag.take_if(|_| !response.dragged_by(PointerButton::Primary));

        let Some(pointer) = response.interact_pointer_pos() else { return };
        let now = plot.value_from_position(pointer);
        match &self.drag {
            Some(Drag::Keys { chosen, part, grabbed, held, magnets }) => {
                let (by, rise) = (
                    track_area.snap(*grabbed + Time::from_seconds(now.x - held.x), magnets) - *grabbed,
                    now.y - held.y,
                );
                let (chosen, part) = (chosen.clone(), *part);
                cx.gesture(response.id, "Move keys", move |draft| {
                    for site in chosen.iter() {
                        _ = draft.get_mut::<Key>(site).and_then(|key| raise(key, part, rise));
                    }
                    keys::shift(draft, &chosen, by)
                });
            }
            Some(Drag::Handle { key, part, end }) => {
                let (key, part, end) = (key.clone(), *part, *end);
                cx.gesture(response.id, "Shape curve", move |draft| {
                    move_handle(draft, &key, part, end, DVec2::new(now.x, now.y))
                });
            }
            Some(Drag::Marquee(corner, before)) => {
                let area = Rect::from_two_pos(*corner, pointer);
                paint_marquee(ui, area);
                let enclosed = points.iter().filter(|point| point.end.is_none() && area.contains(point.at));
                cx.select(enclosed.map(|point| point.key.clone()).chain(before.clone()).collect());
            }
            None if response.clicked() => match under(pointer) {
                Some(Point { end: Some(_), .. }) => {}
                None if response.double_clicked() => {
                    let tracks = self.fitted.iter().map(|track| track_area.site.item("tracks", *track)).collect();
                    add_keys(cx, tracks, track_area.snap(Time::from_seconds(now.x), &Magnets::default()));
                }
                point => cx.click_select(ui, point.map(|point| point.key.clone()).into_iter().collect()),
            },
            None => {}
        }
    }
}

fn value_labels(ui: &Ui, plot: &PlotTransform) {
    let (bounds, frame) = (plot.bounds(), plot.frame());
    let least = bounds.height() * 28.0 / f64::from(frame.height());
    let power = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0].into_iter().map(|size| size * power).find(|step| *step >= least).unwrap_or(least);
    for mark in (bounds.min()[1] / step).ceil() as i64..=(bounds.max()[1] / step) as i64 {
        let (value, decimals) = (mark as f64 * step, (-step.log10().floor()).max(0.0) as usize);
        let at = egui::pos2(frame.right() - 4.0, plot.position_from_point_y(value));
        ui.painter().text(at, Align2::RIGHT_CENTER, format!("{value:.decimals$}"), theme::small(), palette(ui).weak);
    }
}

/// Paints a track's keys, and the handles on each side of those that are selected.
fn points(ui: &Ui, cx: &Cx, track_area: &TrackArea, traced: &Traced, plot: &PlotTransform) -> Vec<Point> {
    let (palette, Traced { site, track, lines }, mut points) = (palette(ui), traced, Vec::new());
    let visible = track_area.entries_within(track, track_area.area.left() - REACH, track_area.area.right() + REACH);
    let Some(keyed) = track.keyed().filter(|_| visible.len() <= MOST_POINTS && !cx.animator.is_locked(track)) else {
        return points;
    };
    let on_screen = |point: DVec2| plot.position_from_point(&PlotPoint::new(point.x, point.y));
    for index in visible {
        let (key, time) = (keys::site(site, track, index), track.time(index, track_area.timeline.duration));
        let (values, selected) =
            (keyed.keys[index].value.literal().map(|it| parts(&it)).unwrap_or_default(), cx.is_selected(&key));
        for (part, value) in
            values.into_iter().enumerate().filter(|(part, _)| lines.get(*part).is_some_and(|line| !line.is_empty()))
        {
            let (at, colour) = (on_screen(DVec2::new(time.seconds(), value)), colour_of(ui, part, lines.len()));
            let mut add = |noun: &str, key: Site, end, at: Pos2| {
                let name = || format!("{noun} {} {} at {time}", full_name(track), part + 1);
                landmark(ui, (site, index, part, noun), Rect::from_center_size(at, vec2(2.0, 2.0)), name);
                points.push(Point { key, part, end, at });
            };
            let ways =
                [(End::Leave, Some(index), "Leaving handle"), (End::Arrive, index.checked_sub(1), "Arriving handle")];
            for (end, from, noun) in ways.into_iter().filter(|_| selected) {
                let Some(from) = from.map(|from| keys::site(site, track, from)) else { continue };
                let Some(handles) = Segment::after(cx.project, &from, part).and_then(|segment| segment.handles())
                else {
                    continue;
                };
                let handle = on_screen(handles[end as usize]);
                ui.painter().line_segment([at, handle], (1.0, palette.weak));
                ui.painter().circle(handle, 3.5, palette.canvas, (1.5, colour));
                add(noun, from, Some(end), handle);
            }
            diamond(
                ui,
                at,
                5.0,
                if selected { palette.strong } else { colour },
                if selected { palette.accent } else { palette.canvas },
            );
            add("Point", key.clone(), None, at);
        }
    }
    points
}
