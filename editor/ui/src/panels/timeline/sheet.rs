//! What the pointer does on the dope sheet: selecting, dragging and adding keys, cues and clips.

use std::rc::Rc;

use egui::{PointerButton, Pos2, Rect, Sense, Ui, vec2};
use throughline_document::edits::keys;
use throughline_schemas::Time;
use throughline_schemas::content::TrackKind;
use throughline_schemas::site::Site;

use super::axis::Magnets;
use super::clip_grips::ClipGrip;
use super::commands::add_keys;
use super::lanes::KEY_RADIUS;
use super::rows::Row;
use super::{TrackArea, selected_keys};
use crate::commands::Command;
use crate::context::{Cx, adds_to_selection};
use crate::controls::menu_items;
use crate::widgets::paint_marquee;

pub enum Drag {
    /// `grabbed` is the time of the key that was picked up, and `held` that of the pointer then.
    /// For a clip that is its start, and `length` how far on its end is, which snaps too.
    Keys {
        chosen: Rc<[Site]>,
        grabbed: Time,
        length: Time,
        held: Time,
        magnets: Magnets,
    },
    Clip {
        grip: ClipGrip,
        held: Time,
        magnets: Magnets,
    },
    /// From a corner, given as a time and a height from the first row, on top of what was selected before.
    Marquee {
        time: Time,
        y: f32,
        before: Vec<Site>,
    },
}

impl TrackArea<'_> {
    /// The keys and cues of unlocked tracks that a box on the screen touches.
    fn within(&self, cx: &mut Cx, area: Rect) -> Vec<Site> {
        let mut found = Vec::new();
        for row in self.row_at(area.top())..(self.row_at(area.bottom()) + 1).min(self.rows.len()) {
            // A box that only passes over an open group's row does not take all that is in the group.
            if matches!(self.rows[row], Row::Group { folded: false, .. })
                && area.height() > 1.0
                && self.row_at(area.top()) != self.row_at(area.bottom())
            {
                continue;
            }
            for (position, track) in
                self.rows[row].tracks().iter().map(|position| (*position, &self.timeline.tracks[*position]))
            {
                let (left, right, site) =
                    (area.left() - KEY_RADIUS, area.right() + KEY_RADIUS, self.site.item("tracks", position));
                let locked = cx.animator.is_locked(track);
                let touched =
                    self.entries_within(track, left, right).filter(|index| match (&track.kind, &self.rows[row]) {
                        _ if locked => false,
                        (TrackKind::Cues(cues), Row::Track(_)) => {
                            self.cue_rect(cx, &cues[*index], area).expand(3.0).x_range().intersects(area.x_range())
                        }
                        (TrackKind::Clips(track), Row::Track(_)) => {
                            self.clip_rect(&track.clips[*index], area).x_range().intersects(area.x_range())
                        }
                        _ => (left..=right).contains(&self.x_of(track, *index)),
                    });
                found.extend(touched.map(|index| keys::site(&site, track, index)));
            }
        }
        found
    }

    /// What a click means: the nearest key, or on a group's row all that are at the nearest time.
    fn under(&self, cx: &mut Cx, pointer: Pos2) -> Option<(Vec<Site>, Time)> {
        let touched = self.within(cx, Rect::from_center_size(pointer, vec2(2.0, 0.0)));
        let mut timed: Vec<_> = touched
            .into_iter()
            .filter_map(|site| Some((keys::span(cx.project, std::slice::from_ref(&site))?.0, site)))
            .collect();
        let nearest = timed
            .iter()
            .map(|(time, _)| *time)
            .min_by_key(|time| (*time - self.axis.time(pointer.x)).micros().abs())?;
        timed.retain(|(time, _)| *time == nearest);
        Some((timed.into_iter().map(|(_, site)| site).collect(), nearest))
    }

    fn begin(&self, ui: &Ui, cx: &mut Cx, pointer: Pos2) -> Drag {
        let (held, adding) = (self.axis.time(pointer.x), adds_to_selection(ui));
        if let Some(grip) = self.clip_grip(cx, pointer, ui.input(|input| input.modifiers)) {
            let others = [cx.animator.time(), self.timeline.duration];
            let magnets =
                if grip.snaps() { self.magnets(std::slice::from_ref(&grip.clip), &others) } else { Magnets::default() };
            return Drag::Clip { grip, held, magnets };
        }
        let Some((mut chosen, grabbed)) = self.under(cx, pointer) else {
            let before = if adding { cx.selection.to_vec() } else { Vec::new() };
            return Drag::Marquee { time: held, y: pointer.y + self.scroll, before };
        };
        let length = keys::span(cx.project, &chosen[..1]).map_or(Time::ZERO, |(start, end)| end - start);
        if ui.input(|input| input.modifiers.shift) || chosen.iter().all(|site| cx.is_selected(site)) {
            chosen.extend(selected_keys(cx).cloned());
        }
        let magnets = self.magnets(&chosen, &[cx.animator.time(), self.timeline.duration]);
        Drag::Keys { chosen: chosen.into(), grabbed, length, held, magnets }
    }
}

pub fn interact(ui: &mut Ui, cx: &mut Cx, drag: &mut Option<Drag>, track_area: &TrackArea) {
    let response = ui.interact(track_area.area, ui.id().with("track_area"), Sense::click_and_drag());
    if response.drag_started_by(PointerButton::Primary) {
        *drag = ui.input(|input| input.pointer.press_origin()).map(|origin| track_area.begin(ui, cx, origin));
    }
    drag.take_if(|_| !response.dragged_by(PointerButton::Primary));

    let pointed_at = response.hover_pos().filter(|_| drag.is_none());
    let grip = pointed_at.and_then(|pointer| track_area.clip_grip(cx, pointer, ui.input(|input| input.modifiers)));
    if let Some(grip) = if let Some(Drag::Clip { grip, .. }) = &*drag { Some(grip) } else { grip.as_ref() } {
        ui.set_cursor_icon(grip.cursor());
    }

    match (response.interact_pointer_pos(), &*drag) {
        (Some(pointer), Some(Drag::Keys { chosen, grabbed, length, held, magnets })) => {
            let start = *grabbed + track_area.axis.time(pointer.x) - *held;
            let pulled = |time| magnets.nearest(time, &track_area.axis).filter(|_| track_area.snapping);
            let by_its_end = pulled(start + *length).filter(|_| pulled(start).is_none()).map(|end| end - *length);
            let (by, chosen) = (by_its_end.unwrap_or(track_area.snap(start, magnets)) - *grabbed, chosen.clone());
            let label = if *length > Time::ZERO { "Move clips" } else { "Move keys" };
            cx.gesture(response.id, label, move |draft| keys::shift(draft, &chosen, by));
        }
        (Some(pointer), Some(Drag::Clip { grip, held, magnets })) => {
            let by = track_area.axis.time(pointer.x) - *held;
            let frames = if track_area.snapping { track_area.timeline.frames_from(by, 0) } else { by };
            grip.drag_to(
                cx,
                response.id,
                if grip.snaps() { track_area.snap(grip.time + by, magnets) } else { grip.time + frames },
            );
        }
        (Some(pointer), Some(Drag::Marquee { time, y, before })) => {
            let area = Rect::from_two_pos(egui::pos2(track_area.axis.x(*time), y - track_area.scroll), pointer);
            paint_marquee(ui, area);
            let found = track_area.within(cx, area);
            cx.select(found.into_iter().chain(before.clone()).collect());
        }
        (Some(pointer), None) if response.clicked() || response.secondary_clicked() => {
            click(ui, cx, track_area, &response, pointer)
        }
        _ => {}
    }
    response.context_menu(|ui| {
        menu_items(ui, cx, &[Command::Cut, Command::Copy, Command::Paste, Command::Duplicate, Command::Delete]);
        menu_items(ui, cx, &[Command::SplitClips, Command::RippleDelete]);
        ui.separator();
        menu_items(ui, cx, &[Command::AddKey, Command::AddMarker, Command::InsertTime, Command::RemoveTime]);
    });
}

fn click(ui: &Ui, cx: &mut Cx, track_area: &TrackArea, response: &egui::Response, pointer: Pos2) {
    let tracks = track_area.rows.get(track_area.row_at(pointer.y)).map_or(&[][..], Row::tracks);
    let tracks: Vec<_> = tracks.iter().map(|track| track_area.site.item("tracks", *track)).collect();
    let twice = response.double_clicked() || response.triple_clicked();
    match track_area.under(cx, pointer) {
        Some((_, time)) if twice && !adds_to_selection(ui) => cx.seek(time),
        Some((sites, _)) if response.secondary_clicked() && sites.iter().all(|site| cx.is_selected(site)) => {}
        Some((sites, _)) => cx.click_select(ui, sites),
        None if twice => add_keys(
            cx,
            tracks,
            track_area.snap(track_area.axis.time(pointer.x), &track_area.magnets(&[], &[cx.animator.time()])),
        ),
        // The track is then where a paste goes.
        None if !adds_to_selection(ui) => cx.select(tracks),
        None => {}
    }
}
