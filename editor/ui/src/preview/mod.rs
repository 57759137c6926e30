//! The game, played on the stage. It runs a compiled copy, and never writes to the document.

mod hud;

use std::rc::Rc;

use egui::{Key, Ui};
use glam::Vec3;
use throughline_check::Analysis;
use throughline_runtime::{Audience, Event, Output, Session, Time};
use throughline_stage::Stage;

use crate::action::Cx;
use crate::commands::Command;
use crate::level::{Lens, Pose};
use crate::media::Media;
use crate::theme::{GAP, palette};
use crate::widgets::command_buttons;

/// A frame that took longer than this is a stall, not game time.
const LONGEST_FRAME: f32 = 0.25;

pub struct Preview {
    stage: Stage,
    log: Vec<Output>,
    pub paused: bool,
}

impl Preview {
    pub fn start(analysis: &Analysis) -> Self {
        let mut stage = Stage::new(&analysis.project, &analysis.program, 0);
        stage.open(&mut ()).ok();
        Self { stage, log: Vec::new(), paused: false }
    }

    pub fn session(&self) -> &Session {
        self.stage.session()
    }

    pub fn log(&self) -> &[Output] {
        &self.log
    }

    fn is_for_us(&self, output: &Output) -> bool {
        output.audience == Audience::Server
            || self.stage.current().is_some_and(|player| output.audience.includes(player))
    }

    pub fn tick(&mut self, ctx: &egui::Context, analysis: &Analysis, media: &mut Media) {
        if !self.paused {
            let elapsed = Time::from_seconds(ctx.input(|input| input.stable_dt).min(LONGEST_FRAME).into());
            self.stage.advance(elapsed, &mut ()).ok();
            ctx.request_repaint();
        }
        for output in self.stage.take_outputs() {
            if let (Event::Sound { sound, gain, .. }, true) = (&output.event, self.is_for_us(&output)) {
                media.play(analysis, sound, *gain, 0.0);
            }
            self.log.push(output);
        }
    }

    pub fn pose(&self) -> Rc<Pose> {
        let session = self.session();
        let pose = Pose::new(session.animated(self.stage.current()), session.spawned());
        Rc::new(pose.shaken(self.log.iter().filter(|output| self.is_for_us(output)), session.now()))
    }

    /// Where each player's feet are, and whether that is the one being played.
    pub fn bodies(&self) -> impl Iterator<Item = (Vec3, bool)> {
        self.stage.players().map(|(player, feet)| (feet, Some(player) == self.stage.current()))
    }

    pub fn is_first_person(&self) -> bool {
        false
    }

    /// Whether a volume is on, and whether a player is in it.
    pub fn volume_state(&self, id: &str) -> Option<(bool, bool)> {
        let (program, logic) = (self.session().program().compiled(), self.session().logic());
        let volume = program.find(id)?;
        Some((logic.can_enter(program, volume), logic.players().any(|player| logic.inside(player).contains(&volume))))
    }

    pub fn walk_to(&mut self, spot: Vec3) -> Result<(), String> {
        self.stage.walk_to(spot)
    }

    /// W is away from the camera, or up the screen when it looks straight down.
    pub fn steer_by_keys(&mut self, ui: &Ui, lens: &Lens) {
        let typing = ui.ctx().text_edit_focused();
        let held = |key| f32::from(!typing && ui.input(|input| input.key_down(key) && !input.modifiers.command));
        let right = lens.rotation * Vec3::X;
        self.stage.steer(Vec3::Y.cross(right) * (held(Key::W) - held(Key::S)) + right * (held(Key::D) - held(Key::A)));
    }
}

pub fn controls(ui: &mut Ui, cx: &mut Cx) {
    command_buttons(ui, cx, &[Command::Play, Command::Pause, Command::Stop]);
    if let Some(preview) = &cx.preview {
        ui.add_space(GAP);
        ui.colored_label(palette(ui).running, format!("{:.1}", preview.session().now()));
    }
}
