//! The ruler: scrubbing, markers, the loop range, the timeline's end, and the bar that scales a selection in time.

use std::rc::Rc;

use egui::{Align2, CursorIcon, PointerButton, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use throughline_document::edits::keys;
use throughline_schemas::Time;
use throughline_schemas::content::{CueAction, Timeline};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::axis::Magnets;
use super::{TrackArea, selected_keys, selected_span};
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::menu_items;
use crate::theme::{self, RADIUS, palette};
use crate::widgets::{landmark, named};

/// The strip along the ruler's foot, where the selection's bar and the end's handle are.
const STRIP: f32 = 11.0;

pub struct Drag {
    grip: Grip,
    magnets: Magnets,
    /// The keys that were selected when it began.
    chosen: Rc<[Site]>,
}

#[derive(Clone)]
enum Grip {
    Playhead,
    /// One end of the loop range, while the other stays at this time.
    Range(Time),
    End,
    /// One end of the selection, from `edge`, while the other stays at `anchor`.
    Scale {
        anchor: Time,
        edge: Time,
    },
}

struct Handle {
    name: &'static str,
    at: Pos2,
    grip: Grip,
}

pub fn show(ui: &mut Ui, cx: &mut Cx, drag: &mut Option<Drag>, track_area: &TrackArea, in_frames: bool) {
    let rect = ui.max_rect();
    let response = named(ui.interact(rect, ui.id().with("scrub"), Sense::click_and_drag()), "Ruler");
    ticks(ui, track_area, rect, in_frames, track_area.axis.x(cx.animator.time()));
    let handles = handles(ui, cx, track_area, rect);
    markers(ui, track_area, rect);
    playhead(ui, cx.animator.time(), track_area, rect, in_frames);

    let under = |pointer: Pos2| {
        handles.iter().find(|handle| Rect::from_center_size(handle.at, vec2(12.0, STRIP + 2.0)).contains(pointer))
    };
    if response.hover_pos().and_then(under).is_some() {
        ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
    }
    let pressed = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_pressed());
    if (pressed || (response.clicked() && drag.is_none()))
        && let Some(pointer) = response.interact_pointer_pos()
    {
        let magnets = track_area.magnets(&[], &[track_area.timeline.duration]);
        let drawn = ui
            .input(|input| input.modifiers.shift)
            .then(|| Grip::Range(track_area.snap(track_area.axis.time(pointer.x), &magnets)));
        let grip = drawn.or(under(pointer).map(|handle| handle.grip.clone())).unwrap_or(Grip::Playhead);
        let chosen: Rc<[Site]> = selected_keys(cx).cloned().collect();
        let magnets = match &grip {
            Grip::Scale { .. } => track_area.magnets(&chosen, &[cx.animator.time(), track_area.timeline.duration]),
            Grip::End => track_area.magnets(&[], &[cx.animator.time()]),
            _ => magnets,
        };
        *drag = Some(Drag { grip, magnets, chosen });
    }
    if let (Some(Drag { grip, magnets, chosen }), Some(pointer)) = (&*drag, response.interact_pointer_pos())
        && (matches!(grip, Grip::Playhead) || response.dragged_by(PointerButton::Primary))
    {
        follow(
            cx,
            response.id,
            track_area.site,
            grip,
            chosen.clone(),
            track_area.snap(track_area.axis.time(pointer.x), magnets),
        );
        ui.ctx().request_repaint();
    }
    drag.take_if(|_| !response.is_pointer_button_down_on());
    response.context_menu(|ui| {
        menu_items(ui, cx, &[Command::AddMarker, Command::RangeStart, Command::RangeEnd, Command::ClearRange]);
        menu_items(ui, cx, &[Command::InsertTime, Command::RemoveTime, Command::TrimStart, Command::ShowFrames]);
    });
}

fn follow(cx: &mut Cx, widget: egui::Id, site: &Site, grip: &Grip, chosen: Rc<[Site]>, time: Time) {
    match grip.clone() {
        Grip::Playhead => cx.seek(time),
        Grip::Range(other) => cx.animator.range = (time != other).then_some([time.min(other), time.max(other)]),
        Grip::End => {
            let site = site.clone();
            cx.gesture(widget, "Change duration", move |draft| {
                draft.get_mut::<Timeline>(&site).map(|timeline| timeline.duration = time)
            });
        }
        Grip::Scale { anchor, edge } => {
            // Past the other end, the keys come in reverse. On it, they would all be one.
            let factor = Some((time - anchor).seconds() / (edge - anchor).seconds()).filter(|factor| *factor != 0.0);
            cx.gesture(widget, "Scale keys", move |draft| {
                let factor = factor?;
                keys::retime(draft, &chosen, |key| anchor + Time::from_seconds((key - anchor).seconds() * factor))
            });
        }
    }
}

pub fn time_text(time: Time, timeline: &Timeline, in_frames: bool) -> String {
    if in_frames {
        format!("{:.0}", time.seconds() * f64::from(timeline.frame_rate))
    } else {
        ((time.seconds() * 1e3).round() / 1e3).to_string()
    }
}

fn ticks(ui: &Ui, track_area: &TrackArea, rect: Rect, in_frames: bool, playhead_x: f32) {
    let (palette, axis) = (palette(ui), track_area.axis);
    let (step, parts) = axis.steps(in_frames.then_some(track_area.timeline.frame_rate));
    let (small, foot) = (step / f64::from(parts), rect.bottom() - STRIP);
    for tick in ((axis.start - step) / small).max(0.0) as u64..=(axis.seconds(rect.right()) / small) as u64 {
        let (time, is_labelled) = (Time::from_seconds(tick as f64 * small), tick % u64::from(parts) == 0);
        ui.painter().vline(axis.x(time), foot - if is_labelled { 14.0 } else { 4.0 }..=foot, (1.0, palette.hovered));
        if is_labelled && !(-44.0..20.0).contains(&(axis.x(time) - playhead_x)) {
            let text = time_text(time, track_area.timeline, in_frames);
            ui.painter().text(
                pos2(axis.x(time) + 4.0, foot - 11.0),
                Align2::LEFT_CENTER,
                text,
                theme::small(),
                palette.weak,
            );
        }
    }
}

/// Paints what can be dragged, and returns it in the order in which it is grabbed where two overlap.
fn handles(ui: &Ui, cx: &Cx, track_area: &TrackArea, rect: Rect) -> Vec<Handle> {
    let (palette, axis, mut handles) = (palette(ui), track_area.axis, Vec::new());
    let (top, strip) = (rect.top() + 3.0, rect.bottom() - STRIP / 2.0);
    let bar = |from: Time, to: Time, y: f32, colour| {
        ui.painter().hline(axis.x(from)..=axis.x(to), y, (3.0, egui::Color32::gamma_multiply(colour, 0.45)));
        for time in [from, to] {
            ui.painter().rect_filled(Rect::from_center_size(pos2(axis.x(time), y), vec2(5.0, 8.0)), 1, colour);
        }
    };
    let end = pos2(axis.x(track_area.timeline.duration), strip);
    ui.painter().hline(axis.x(Time::ZERO)..=end.x, strip, (3.0, palette.control));
    ui.painter().add(Shape::convex_polygon(
        vec![end + vec2(1.0, -5.0), end + vec2(9.0, 0.0), end + vec2(1.0, 5.0)],
        palette.weak,
        Stroke::NONE,
    ));

    if let Some((first, last)) = selected_span(cx, track_area.timeline).filter(|(first, last)| first < last) {
        bar(first, last, strip, palette.accent);
        for (name, edge, anchor) in [("Selection start", first, last), ("Selection end", last, first)] {
            handles.push(Handle { name, at: pos2(axis.x(edge), strip), grip: Grip::Scale { anchor, edge } });
        }
    }
    if let Some([start, end]) = cx.animator.range {
        bar(start, end, top, palette.running);
        for (name, edge, other) in [("Loop start", start, end), ("Loop end", end, start)] {
            handles.push(Handle { name, at: pos2(axis.x(edge), top), grip: Grip::Range(other) });
        }
    }
    handles.push(Handle { name: "Timeline end", at: end, grip: Grip::End });
    handles.push(Handle { name: "", at: end + vec2(8.0, 0.0), grip: Grip::End });

    let point = |at| Rect::from_center_size(at, vec2(2.0, 2.0));
    landmark(ui, "start", point(pos2(axis.x(Time::ZERO), strip)), || "Timeline start".into());
    for handle in handles.iter().filter(|it| !it.name.is_empty()) {
        landmark(ui, handle.name, point(handle.at), || handle.name.into());
    }
    handles
}

fn markers(ui: &Ui, track_area: &TrackArea, rect: Rect) {
    let hue = palette(ui).kind(Kind::Timeline);
    let cues = track_area.timeline.tracks.iter().flat_map(|track| track.cues());
    for cue in cues.filter(|cue| matches!(cue.action, CueAction::Marker(_))) {
        let tip = pos2(track_area.axis.x(cue.time), rect.bottom() - STRIP);
        ui.painter().add(Shape::convex_polygon(
            vec![tip, tip + vec2(-4.0, -6.0), tip + vec2(4.0, -6.0)],
            hue,
            Stroke::NONE,
        ));
        ui.ctx().layer_painter(ui.layer_id()).with_clip_rect(track_area.area).vline(
            tip.x,
            track_area.area.y_range(),
            (1.0, hue.gamma_multiply(0.35)),
        );
    }
}

fn playhead(ui: &Ui, time: Time, track_area: &TrackArea, rect: Rect, in_frames: bool) {
    let (palette, x) = (palette(ui), track_area.axis.x(time));
    let text = ui.painter().layout_no_wrap(
        time_text(time, track_area.timeline, in_frames),
        theme::bold(11.0),
        palette.on_accent,
    );
    let badge = Rect::from_center_size(pos2(x, rect.top() + 13.0), vec2(text.size().x + 10.0, 15.0));
    ui.painter().vline(x, badge.bottom()..=rect.bottom(), (1.0, palette.accent));
    ui.painter().rect_filled(badge, RADIUS, palette.accent);
    ui.painter().galley(badge.center() - text.size() / 2.0, text, palette.on_accent);
    landmark(ui, "playhead", badge, || format!("Playhead at {time}"));
}
