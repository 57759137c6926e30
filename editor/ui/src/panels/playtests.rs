//! Runs every playtest, and opens one at the moment of its failure.

use egui::{Align, Layout, ScrollArea, Sense, Ui};
use throughline_schemas::content::Playtest;
use throughline_stage::Tally;

use super::Panel;
use crate::action::Action;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::command_button;
use crate::theme::{GAP, ROW, icon, palette};
use crate::widgets::{self, ListRow, count, empty_state, icon_button, summary, text_button, toolbar};

pub struct Playtests;

impl Panel for Playtests {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let playtests: Vec<_> = cx.project.all::<Playtest>().collect();
        if playtests.is_empty() {
            let text =
                "Play the game, then choose Save the run as a playtest in the bar at the top. Or have some written.";
            return empty_state(ui, icon::FLASK, text, |ui| {
                if text_button(ui, Command::WritePlaytests.icon(), Command::WritePlaytests.label()).clicked() {
                    cx.run(Command::WritePlaytests);
                }
            });
        }
        toolbar(ui, |ui| header(ui, cx));
        widgets::rows(ui, ScrollArea::vertical(), playtests.len(), |ui, index| {
            let (palette, (site, playtest)) = (palette(ui), &playtests[index]);
            let result = cx.testing.results.as_ref().and_then(|results| results.failures.get(&*playtest.id));
            let (glyph, tint, remark) = match result {
                None => (icon::CIRCLE_DASHED, palette.weak, count(playtest.steps.len(), "step")),
                Some(None) => (icon::CHECK_CIRCLE, palette.running, "passed".into()),
                Some(Some(failure)) => {
                    let step =
                        cx.project.at(&failure.site).filter(|_| failure.site != *site).map(summary).unwrap_or_default();
                    (
                        icon::X_CIRCLE,
                        palette.error,
                        format!("failed at {:.2}  ·  {step}: {}", failure.time, failure.message),
                    )
                }
            };
            let failed = matches!(result, Some(Some(_)));
            let row = ListRow {
                remark: &remark,
                dim: cx.testing.stale,
                margins: [0.0, ROW],
                ..ListRow::new(glyph, tint, &playtest.id)
            };
            let row = widgets::named(row.show(ui, Sense::click()), &format!("Playtest {}: {remark}", playtest.id));
            let replay = icon_button(
                &mut widgets::overlay(ui, &row, Layout::right_to_left(Align::Center)),
                icon::PLAY,
                &format!("Open {} in the preview", playtest.id),
            );
            if replay.clicked() || (row.clicked() && failed) {
                cx.actions.push(Action::Replay(site.clone()));
            } else if row.clicked() {
                cx.reveal(site.clone());
            }
        });
    }
}

fn header(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().item_spacing.x = GAP;
    if let Some(job) = &cx.testing.job {
        ui.ctx().request_repaint_after_secs(0.1);
        let (fraction, cancelled) = (job.fraction(), ui.button("Cancel").clicked());
        ui.add(egui::ProgressBar::new(fraction).desired_width(160.0).desired_height(4.0));
        if cancelled {
            (cx.testing.job, cx.testing.shading) = (None, false);
        }
        return;
    }
    if text_button(ui, icon::PLAY, "Run all").clicked() {
        cx.run(Command::RunPlaytests);
    }
    command_button(ui, cx, Command::WritePlaytests);
    command_button(ui, cx, Command::ShadeUnreached);
    let Some(results) = &cx.testing.results else { return };
    let failed = results.failures.values().flatten().count();
    ui.label(format!(
        "{} passed, {failed} failed{}",
        results.failures.len() - failed,
        if cx.testing.stale { ", before the last edits" } else { "" }
    ));
    let reached =
        |Tally { kind, total, missed }: Tally| format!("{}/{}", total - missed.len(), count(total, kind.noun()));
    let tallies: Vec<_> = results.coverage.tallies(&results.analysis.program).into_iter().map(reached).collect();
    ui.add(egui::Label::new(egui::RichText::new(format!("Reached {}", tallies.join(", "))).weak()).truncate());
}
