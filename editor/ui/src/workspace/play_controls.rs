//! The play controls: transport, the slider that rewinds, and the players.

use egui::{DragValue, RichText, Sense, Ui, vec2};
use throughline_runtime::Time;

use crate::action::Action;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::command_buttons;
use crate::preview::Preview;
use crate::state::{Calling, Finding};
use crate::theme::{GAP, ROW, kind_icon, palette};
use crate::widgets::{capitalised, divider, language_picker, named, text_button};

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    command_buttons(ui, cx, &[Command::Play, Command::Pause, Command::Step, Command::Stop]);
    if cx.preview.as_ref().is_none_or(|preview| preview.game.is_none()) {
        language_picker(ui, 72.0, cx.project, "Language of the preview", &mut cx.play.language);
    }
    finding(ui, cx);
    if let Some(Calling { address, code, .. }) = cx.calling {
        divider(ui);
        ui.spinner();
        ui.label(format!("Waiting for a game at {address} with the code {code}"))
            .on_hover_text("The game must turn its link on, and have a bundle that was not exported for release.");
        cx.calling.take_if(|_| ui.button("Cancel").clicked());
        return;
    }
    if cx.testing.scouting.job.is_some() {
        divider(ui);
        ui.spinner();
        ui.label(&cx.testing.scouting.doing);
        if ui.button("Cancel").clicked() {
            cx.testing.scouting.job = None;
        }
        return;
    }
    let Some(preview) = cx.preview.as_deref_mut() else {
        divider(ui);
        let hint = format!("{}  {}", Command::Prove.label(), Command::Prove.shortcut_text(ui.ctx()));
        if text_button(ui, Command::Prove.icon(), "Prove").on_hover_text(hint).clicked() {
            cx.run(Command::Prove);
        }
        return;
    };
    let is_a_game = preview.game.is_some();
    match preview.game.as_ref().map(|game| game.ended()) {
        Some(None) => {
            let hint = "Your own game is playing, and gets your edits. Stop detaches from it, and it plays on.";
            ui.colored_label(palette(ui).running, "Attached").on_hover_text(hint);
        }
        Some(Some(reason)) => {
            let hint =
                format!("{}. You can still read the run, rewind it and save it as a playtest.", capitalised(reason));
            ui.colored_label(palette(ui).warning, "Game gone").on_hover_text(hint);
            let hint = "Start the game again first, or afterwards. A new run takes the place of this one.";
            cx.actions.extend(
                ui.button("Attach again").on_hover_text(hint).clicked().then_some(Action::Command(Command::Attach)),
            );
        }
        None => {
            let speed = DragValue::new(&mut preview.speed).range(0.1..=16.0).speed(0.02).max_decimals(2).suffix("×");
            named(ui.add(speed), "Game speed").on_hover_text("Game speed");
        }
    }
    rewind_slider(ui, preview);
    let clock = RichText::new(format!("{:.1}", preview.recording.now())).color(palette(ui).running);
    ui.add_sized([46.0, ROW - 2.0], egui::Label::new(clock));
    divider(ui);

    let stage = preview.recording.stage();
    let (players, current): (Vec<_>, _) = (stage.players().map(|(player, _)| player).collect(), stage.current());
    for player in players {
        let chip =
            named(ui.selectable_label(Some(player) == current, player.0.to_string()), &format!("Play as {player}"));
        if chip.on_hover_text(format!("Play as {player}, and see what their client gets")).clicked() {
            preview.switch(Some(player));
        }
    }
    command_buttons(ui, cx, if is_a_game { &[Command::StillWin] } else { &[Command::AddPlayer, Command::DropPlayer] });
    divider(ui);
    command_buttons(ui, cx, &[Command::Overview, Command::ThirdPerson, Command::FirstPerson, Command::Journal]);
    if cx.project.all::<throughline_schemas::content::Board>().next().is_some() {
        command_buttons(ui, cx, &[Command::PlayBoard]);
    }
    divider(ui);
    command_buttons(ui, cx, &[Command::SavePlaytest]);
}

fn rewind_slider(ui: &mut Ui, preview: &mut Preview) {
    let width = (ui.available_width() - 504.0).clamp(80.0, 320.0);
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW - 2.0), Sense::click_and_drag());
    let (palette, track, beginning) = (palette(ui), rect.shrink2(vec2(GAP, 0.0)), preview.recording.beginning());
    let length = (preview.recording.end() - beginning).seconds().max(1e-6);
    if let Some(pointer) = response.interact_pointer_pos() {
        let share = egui::remap_clamp(pointer.x, track.x_range(), 0.0..=1.0);
        preview.rewind(beginning + Time::from_seconds(f64::from(share) * length));
        ui.ctx().request_repaint();
    }
    let now = track.lerp_inside(vec2(((preview.recording.now() - beginning).seconds() / length) as f32, 0.5));
    ui.painter().hline(track.x_range(), now.y, (3.0, palette.hovered));
    ui.painter().hline(track.left()..=now.x, now.y, (3.0, palette.running.gamma_multiply(0.6)));
    ui.painter().circle_filled(now, if response.hovered() { 6.0 } else { 5.0 }, palette.running);
    named(response, "Rewind").on_hover_text("Drag back through the run. Play goes on from there.");
}

fn finding(ui: &Ui, cx: &mut Cx) {
    let now = cx.preview.as_ref().map(|preview| preview.recording.now());
    cx.testing.scouting.finding.take_if(|finding| finding.holds_from > now);
    let Some(Finding { text, missed, way, .. }) = &cx.testing.scouting.finding else { return };
    let below = ui.cursor().left_top() + egui::vec2(0.0, ROW + GAP);
    let card = egui::Area::new(ui.id().with("scouting")).order(egui::Order::Foreground).fixed_pos(below);
    let is_dismissed = card.show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).inner_margin(GAP).show(ui, |ui| {
            ui.set_max_width(340.0);
            ui.add(egui::Label::new(text).wrap());
            egui::ScrollArea::vertical().max_height(8.0 * ROW).show(ui, |ui| {
                // Lines that are only read, and what makes the stage wait for them, would bury the rest.
                let is_a_deed =
                    |line: &&str| !["next", "pace", "busy", "stall", "wait"].iter().any(|it| line.starts_with(it));
                for line in way.iter().flat_map(throughline_prove::commands).filter(is_a_deed) {
                    ui.monospace(line);
                }
                for it in missed {
                    if text_button(ui, kind_icon(it.kind), &format!("{} {}", it.kind.noun(), it.name)).clicked() {
                        cx.actions.push(Action::Reveal(it.site.clone()));
                    }
                }
            });
            let buttons = ui.horizontal(|ui| {
                let is_dismissed = ui.button("Dismiss").clicked();
                let kept = way.as_ref().filter(|_| ui.button("Keep as a playtest").clicked());
                cx.actions.extend(kept.map(|way| Action::KeepPlay(way.clone().into())));
                is_dismissed || kept.is_some()
            });
            buttons.inner
        })
    });
    if is_dismissed.inner.inner {
        cx.testing.scouting.finding = None;
    }
}
