//! The timeline's toolbar: which timeline, its transport, and the ways of editing.

use egui::{DragValue, Ui};
use throughline_schemas::Time;
use throughline_schemas::content::{Key, Timeline};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::{TimelineView, selected_keys};
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::command_buttons;
use crate::theme::{icon, kind_icon, palette};
use crate::widgets::{
    self, Choice, NumberField, divider, dropdown, ease_picker, icon_button, icon_toggle, named, reference_list,
    search_popup,
};

pub fn show(ui: &mut Ui, cx: &mut Cx, view: &mut TimelineView, site: &Site, timeline: &Timeline) {
    widgets::toolbar(ui, |ui| {
        chooser(ui, cx, timeline);
        if icon_button(ui, icon::GEAR_SIX, "Timeline settings").clicked() {
            cx.select(vec![site.clone()]);
        }
        divider(ui);
        command_buttons(
            ui,
            cx,
            &[Command::GoToStart, Command::PreviousKey, Command::PlayTimeline, Command::NextKey, Command::LoopPlayback],
        );
        clock(ui, cx, timeline, view.show_frames);
        let speed = DragValue::new(&mut cx.animator.speed).range(0.05..=8.0).speed(0.01).max_decimals(2).suffix("×");
        named(ui.add(speed), "Playback speed").on_hover_text("Playback speed");
        divider(ui);
        command_buttons(
            ui,
            cx,
            &[Command::AutoKey, Command::AddKey, Command::AddMarker, Command::SplitClips, Command::SnapKeys],
        );
        ease(ui, cx);

        widgets::from_the_right(ui, |ui| {
            let lit = view.show_parameters.then_some(palette(ui).accent);
            let toggle = icon_toggle(ui, kind_icon(Kind::Parameter), "Preview parameters", lit);
            view.show_parameters ^= toggle.on_hover_text("Preview on another root, or with other values").clicked();
            command_buttons(ui, cx, &[Command::ShowInLevel, Command::ShowFrames, Command::ShowCurves]);
        });
    });
}

fn chooser(ui: &mut Ui, cx: &mut Cx, timeline: &Timeline) {
    let (palette, names) = (palette(ui), cx.analysis.names());
    let glyph = Some((kind_icon(Kind::Timeline), palette.kind(Kind::Timeline)));
    let button = named(dropdown(ui, 168.0, glyph, &timeline.id, palette.strong), "Open timeline");
    let chosen = search_popup(&button, |_| {
        let mut choices =
            reference_list(ui, names, &Kind::Timeline.into(), |id| names.site(&Kind::Timeline.into(), id));
        choices.push(Choice::new(icon::PLUS, palette.accent, "Make a timeline", None));
        choices
    });
    match chosen {
        Some(Some(site)) => cx.reveal(site.clone()),
        Some(None) => cx.run(Command::NewTimeline),
        None => {}
    }
}

fn clock(ui: &mut Ui, cx: &mut Cx, timeline: &Timeline, in_frames: bool) {
    let (per_second, steps, unit) =
        if in_frames { (timeline.frame_rate.max(1).into(), 1.0, " f") } else { (1.0, 100.0, " s") };
    let shown = (cx.animator.time().seconds() * per_second * steps).round() / steps;
    let field = NumberField { least: 0.0, unit, ..NumberField::new(60.0, if in_frames { 1.0 } else { 0.01 }) };
    if let (_, Some(new)) = field.show(ui, ui.id().with("clock"), "Playhead time", shown) {
        cx.seek(Time::from_seconds(if in_frames { new.round() } else { new } / per_second));
    }
}

fn ease(ui: &mut Ui, cx: &mut Cx) -> Option<()> {
    let project = cx.project;
    let last = selected_keys(cx).rev().find_map(|site| project.get::<Key>(site))?;
    let (button, picked) = ease_picker(ui, 132.0, &last.ease);
    named(button, "Ease of the selected keys");
    let (ease, chosen) =
        (picked?, Vec::from_iter(selected_keys(cx).filter(|site| project.get::<Key>(site).is_some()).cloned()));
    cx.edit("Change ease", move |draft| {
        chosen.iter().try_for_each(|site| draft.get_mut::<Key>(site).map(|key| key.ease = ease.clone()))
    });
    Some(())
}
