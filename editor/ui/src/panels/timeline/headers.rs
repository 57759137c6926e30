//! The tracks' names, with what can be done to a whole track: fold, mute, solo, lock, reorder and rebind.

use std::collections::HashSet;

use egui::{Align, Layout, Rect, Response, Sense, Ui, UiBuilder};
use throughline_document::edits::timeline::reorder;
use throughline_schemas::content::{CueAction, Property, Target, Track, TrackKind};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::TrackArea;
use super::clips::clip_icon;
use super::rows::{Row, full_name, track_name};
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::menu_items;
use crate::theme::{GAP, ROW, icon, kind_icon, palette};
use crate::widgets::{self, ListRow, flip, icon_toggle, reference_list, search_popup, sentence};

/// The tracks that are being dragged to another place in the order.
struct Carried(Vec<usize>);

pub fn property_icon(property: &Property) -> &'static str {
    match property {
        Property::Position => icon::ARROWS_OUT_CARDINAL,
        Property::Rotation => icon::ARROWS_CLOCKWISE,
        Property::Scale => icon::ARROWS_OUT_SIMPLE,
        Property::Colour => icon::PALETTE,
        Property::Transparency => icon::DROP_HALF,
        Property::Visible => icon::EYE,
        Property::Text => icon::TEXT_T,
        Property::Attribute(_) => icon::SLIDERS_HORIZONTAL,
        Property::Intensity | Property::Range | Property::Lighting => icon::LIGHTBULB,
        Property::FieldOfView | Property::ViewHeight => icon::APERTURE,
    }
}

pub fn cue_icon(action: &CueAction) -> &'static str {
    match action {
        CueAction::Effects(_) => icon::LIGHTNING,
        CueAction::Script { .. } => kind_icon(Kind::Script),
        CueAction::Sound { .. } => kind_icon(Kind::Sound),
        CueAction::Shake { .. } => kind_icon(Kind::Shake),
        CueAction::Timeline { .. } => kind_icon(Kind::Timeline),
        CueAction::Marker(_) => icon::BOOKMARK_SIMPLE,
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx, folded: &mut HashSet<String>, track_area: &TrackArea) {
    for index in track_area.visible_rows() {
        let rect = Rect::from_x_y_ranges(ui.max_rect().x_range(), track_area.row_rect(index).y_range());
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect));
        let row = &track_area.rows[index];
        let sites: Vec<_> = row.tracks().iter().map(|track| track_area.site.item("tracks", *track)).collect();
        let line = match row {
            Row::Group { name, target, folded: is_folded, .. } => {
                let line = group(ui, cx, name, *target, &sites);
                if widgets::fold_button(
                    &mut widgets::overlay(ui, &line, Layout::left_to_right(Align::Center)),
                    *is_folded,
                    name,
                ) {
                    flip(folded, name.to_string());
                }
                line
            }
            Row::Track(index) => track(ui, cx, &sites[0], &track_area.timeline.tracks[*index]),
        };

        let subject =
            if let Row::Group { target: Some(target), .. } = row { subject_of(cx, target, &sites[0]) } else { None };
        if let Some(subject) = subject.filter(|_| line.clicked()) {
            cx.click_select(ui, vec![subject]);
        } else if line.clicked() || (line.secondary_clicked() && !sites.iter().all(|site| cx.is_selected(site))) {
            cx.click_select(ui, sites);
        }
        line.dnd_set_drag_payload(Carried(row.tracks().to_vec()));
        accept_drop(ui, cx, &line, track_area.site, row.tracks());
        line.context_menu(|ui| {
            menu_items(ui, cx, &[Command::AddKey, Command::Copy, Command::Paste, Command::Duplicate, Command::Delete])
        });
    }
}

/// The object or the room that a group's tracks are about.
fn subject_of(cx: &Cx, target: &Target, track: &Site) -> Option<Site> {
    let (kind, id) = match target {
        Target::Room(id) => (Kind::Room, &**id),
        Target::Object(id) => (Kind::Object, &**id),
        Target::Named(_) | Target::Parameter(_) => (Kind::Object, cx.animator.object_of(track)?),
    };
    let site = cx.analysis.names().site(&kind.into(), id)?;
    Some(cx.analysis.program.compiled().expansion.seen(site).unwrap_or(site.clone()))
}

fn group(ui: &mut Ui, cx: &mut Cx, name: &str, target: Option<&Target>, tracks: &[Site]) -> Response {
    let palette = palette(ui);
    let (glyph, tint, remark) = match target {
        Some(Target::Object(_)) => (kind_icon(Kind::Object), palette.kind(Kind::Object), ""),
        Some(Target::Named(_)) => (icon::MAGNIFYING_GLASS, palette.kind(Kind::Object), "by name"),
        Some(Target::Parameter(_)) => (kind_icon(Kind::Parameter), palette.kind(Kind::Parameter), "parameter"),
        Some(Target::Room(_)) => (kind_icon(Kind::Room), palette.kind(Kind::Room), ""),
        None if cx.project.get::<Track>(&tracks[0]).is_some_and(|it| matches!(it.kind, TrackKind::Clips(_))) => {
            (icon::FILM_SLATE, palette.kind(Kind::Timeline), "")
        }
        None => (icon::LIGHTNING, palette.kind(Kind::Timeline), ""),
    };
    let is_missing =
        matches!(target, Some(Target::Object(id)) if cx.analysis.names().position(&Kind::Object.into(), id).is_none());
    let fault = cx
        .animator
        .fault_of(&tracks[0])
        .map(widgets::capitalised)
        .or(is_missing.then(|| format!("There is no object called {name}")));
    let (glyph, tint) = if fault.is_some() { (icon::LINK_BREAK, palette.error) } else { (glyph, tint) };
    let selected = target.and_then(|target| subject_of(cx, target, &tracks[0])).is_some_and(|it| cx.is_selected(&it));
    let line = ListRow { remark, selected, margins: [GAP + 4.0, ROW], ..ListRow::new(glyph, tint, name) }
        .show(ui, Sense::click_and_drag());

    if target.is_some_and(|target| !matches!(target, Target::Room(_))) {
        let mut end = widgets::overlay(ui, &line, Layout::right_to_left(Align::Center));
        let glyph = if fault.is_some() || line.contains_pointer() { icon::LINK } else { "" };
        let button = icon_toggle(&mut end, glyph, &format!("Rebind {name}"), fault.as_ref().map(|_| palette.error));
        let chosen = search_popup(&button, |_| {
            reference_list(ui, cx.analysis.names(), &Kind::Object.into(), |id| Target::Object(id.into()))
        });
        button.on_hover_text(
            fault.map_or("Animate another object instead".into(), |fault| format!("{fault}. Click to choose another.")),
        );
        if let Some(target) = chosen {
            let tracks = tracks.to_vec();
            cx.edit("Rebind tracks", move |draft| {
                tracks
                    .iter()
                    .try_for_each(|track| draft.get_mut::<Track>(track)?.target_mut().map(|old| *old = target.clone()))
            });
        }
    }
    widgets::named(line, &format!("Group {name}"))
}

fn track(ui: &mut Ui, cx: &mut Cx, site: &Site, track: &Track) -> Response {
    let (palette, name) = (palette(ui), full_name(track));
    let glyph = match &track.kind {
        TrackKind::Property(keyed) => property_icon(&keyed.property),
        TrackKind::Cues(cues) => cues.first().map_or(icon::LIGHTNING, |cue| cue_icon(&cue.action)),
        TrackKind::Clips(track) => track.clips.first().map_or(icon::FILM_STRIP, |clip| clip_icon(&clip.plays)),
    };
    let problem = cx.analysis.worst(site);
    let (glyph, tint) = problem.map_or((glyph, palette.weak), |problem| palette.severity(problem.code.severity));
    let (text, dim) = (sentence(track_name(track)), !cx.animator.is_heard(track));
    let line = ListRow {
        selected: cx.is_selected(site),
        dim,
        remark: if lacks_a_sound(cx, track) { "sound missing" } else { "" },
        margins: [ROW + 2.0, 2.5 * ROW],
        ..ListRow::new(glyph, tint, &text)
    };
    let line = line.show(ui, Sense::click_and_drag());

    let mut end = widgets::overlay(ui, &line, Layout::right_to_left(Align::Center));
    let mut switch = |glyph, verb: &str, on: bool, colour| {
        // Switches that are off show only under the pointer, which keeps a long list calm.
        let glyph = if on || line.contains_pointer() { glyph } else { "" };
        icon_toggle(&mut end, glyph, &format!("{verb} {name}"), on.then_some(colour)).on_hover_text(verb).clicked()
    };
    if switch(icon::LOCK_SIMPLE, "Lock", cx.animator.is_locked(track), palette.accent) {
        flip(&mut cx.animator.locked, track.id.to_string());
        cx.select(cx.selection.iter().filter(|selected| !site.contains(selected)).cloned().collect());
    }
    if switch(icon::HEADPHONES, "Solo", cx.animator.soloed.contains(&*track.id), palette.warning) {
        flip(&mut cx.animator.soloed, track.id.to_string());
        ui.ctx().request_repaint();
    }
    if switch(icon::SPEAKER_SLASH, "Mute", track.muted, palette.error) {
        let site = site.clone();
        cx.edit(if track.muted { "Unmute track" } else { "Mute track" }, move |draft| {
            draft.get_mut::<Track>(&site).map(|it| it.muted ^= true)
        });
    }
    let line = widgets::named(line, &format!("Track {name}"));
    problem.into_iter().fold(line, |line, problem| line.on_hover_text(&problem.message))
}

fn lacks_a_sound(cx: &mut Cx, track: &Track) -> bool {
    track.cues().iter().any(|cue| {
        matches!(&cue.action, CueAction::Sound { sound, .. } if matches!(cx.media.sound(cx.analysis, sound), Some(Err(_))))
    })
}

/// Tracks land above a row or below it, whichever edge is nearer.
fn accept_drop(ui: &Ui, cx: &mut Cx, line: &Response, timeline: &Site, here: &[usize]) -> Option<()> {
    line.dnd_hover_payload::<Carried>()?;
    let above = ui.pointer_interact_pos()?.y < line.rect.center().y;
    ui.painter().hline(
        line.rect.x_range(),
        if above { line.rect.top() } else { line.rect.bottom() },
        (2.0, palette(ui).accent),
    );
    let (carried, timeline) = (line.dnd_release_payload::<Carried>()?, timeline.clone());
    let before = if above { *here.first()? } else { here.last()? + 1 };
    cx.edit("Reorder tracks", move |draft| reorder(draft, &timeline, &carried.0, before));
    Some(())
}
