//! The controls of the cutscene that the current player is watching: pause, seek and skip.

use egui::{Align2, Frame, Rect, Slider, Ui, vec2};
use throughline_runtime::Time;
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::Timeline;

use super::Preview;
use crate::commands::Command;
use crate::theme::{GAP, icon};
use crate::widgets::{icon_button, named, text_button};

/// A run of a timeline, as far as its controls need to know it.
pub struct Watched {
    pub timeline: String,
    pub at: Time,
    pub paused: bool,
}

impl Preview {
    pub fn cutscene(&self) -> Option<Watched> {
        let scene = self.session().cutscene(self.recording.stage().current());
        let run = scene.foreground()?;
        Some(Watched { timeline: run.timeline.into(), at: run.at, paused: run.paused })
    }

    /// The latest run of any timeline.
    pub fn run_of(&self, timeline: &str) -> Option<Watched> {
        let (logic, index) = (self.session().logic(), self.session().program().compiled().find(timeline)?);
        let (run, _, at) = logic.runs().filter(|(_, of, _)| *of == index).last()?;
        Some(Watched { timeline: timeline.into(), at, paused: logic.is_paused(run) })
    }

    pub fn has_control(&self) -> bool {
        !self.recording.stage().current().is_some_and(|player| self.session().logic().is_in_a_cutscene(player))
    }

    pub fn toggle_pause_of(&mut self, run: Watched) {
        self.perform(&OwnedCommand::Pause(run.timeline, !run.paused));
    }

    /// The very end is left to a skip, so that a drag does not end the run by accident.
    pub fn seek_in(&mut self, run: Watched, time: Time) {
        let Some((_, timeline)) = self.recording.project().find::<Timeline>(&run.timeline) else { return };
        let time = time.min(timeline.duration - timeline.frame()).max(Time::ZERO);
        if time != run.at {
            self.perform(&OwnedCommand::Seek(run.timeline, time));
        }
    }

    pub(super) fn cutscene_controls(&mut self, ui: &Ui, rect: Rect, card: Frame) -> Option<()> {
        let run = self.cutscene()?;
        let duration = self.recording.project().find::<Timeline>(&run.timeline)?.1.duration;
        let area = egui::Area::new(ui.id().with("cutscene"))
            .pivot(Align2::RIGHT_TOP)
            .fixed_pos(rect.right_top() + vec2(-GAP, GAP));
        area.constrain_to(rect).show(ui.ctx(), |ui| {
            card.inner_margin(GAP / 2.0).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = GAP / 2.0;
                    ui.spacing_mut().slider_width = (rect.width() * 0.2).min(160.0);
                    let (glyph, verb) = if run.paused { (icon::PLAY, "Resume") } else { (icon::PAUSE, "Pause") };
                    let is_toggled = icon_button(ui, glyph, &format!("{verb} the cutscene")).clicked();
                    let mut seconds = run.at.seconds();
                    let slider =
                        Slider::new(&mut seconds, 0.0..=duration.seconds()).show_value(false).trailing_fill(true);
                    let slider = named(ui.add(slider), "Time in the cutscene").on_hover_text(&run.timeline);
                    // A slider misses a tap that goes down and up within one frame.
                    let is_a_tap =
                        ui.input(|input| input.pointer.primary_pressed() && input.pointer.primary_released());
                    let tapped = slider.hover_pos().filter(|_| is_a_tap);
                    let skip = text_button(ui, icon::FAST_FORWARD, "Skip");
                    if skip.on_hover_text(Command::SkipCutscene.shortcut_text(ui.ctx())).clicked() {
                        self.run(Command::SkipCutscene);
                    } else if is_toggled {
                        self.toggle_pause_of(run);
                    } else if let Some(at) = tapped {
                        self.seek_in(run, duration.scaled(((at.x - slider.rect.left()) / slider.rect.width()).into()));
                    } else if slider.changed() && slider.interact_pointer_pos().is_some() {
                        self.seek_in(run, Time::from_seconds(seconds));
                    }
                })
            })
        });
        Some(())
    }
}
