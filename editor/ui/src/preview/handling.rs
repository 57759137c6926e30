//! The player's hands and feet: the keys that walk, and what a click does to what it points at.

use egui::{Key, Ui};
use glam::{Affine3A, Vec3};
use throughline_runtime::Prompt;
use throughline_schemas::command::OwnedCommand;

use super::Preview;
use crate::keyboard;
use crate::viewport::Lens;
use crate::widgets::sentence;

const BRUSH_RADIUS: f32 = 0.2;

/// The first object that the pointer's ray hits, and what the player is offered there.
#[derive(Clone)]
pub struct Aim {
    /// What to highlight: that object, or the model that it is part of.
    pub model: String,
    /// Each as the words that the player sees, and the command that does it.
    pub offers: Vec<(String, OwnedCommand)>,
}

fn words(prompt: &Prompt) -> String {
    if prompt.text.is_empty() { format!("{} {}", sentence(prompt.verb), prompt.object) } else { prompt.text.into() }
}

/// To hundredths, and with no negative zero, so that a playtest reads well. `None` if a playtest could not hold it.
fn rounded<const N: usize>(parts: [f32; N]) -> Option<[f32; N]> {
    let parts = parts.map(|part| (part * 100.0).round() / 100.0 + 0.0);
    parts.iter().all(|part| part.is_finite()).then_some(parts)
}

impl Aim {
    /// The axes of an object along which its painted surface runs: the two on which it is largest.
    pub fn surface_axes(world: &Affine3A) -> [usize; 2] {
        let lengths = Vec3::from([0, 1, 2].map(|axis| world.matrix3.col(axis).length()));
        [[2, 1], [0, 2], [0, 1]][lengths.min_position()]
    }
}

impl Preview {
    pub fn aim(&self, object: &str, point: Vec3) -> Option<Aim> {
        let (prompts, mut offers) = (self.recording.stage().prompts(object), Vec::new());
        for prompt in &prompts {
            let (mut offer, model) = (|command| offers.push((words(prompt), command)), prompt.object);
            match prompt.verb {
                "click" => offer(OwnedCommand::Click(object.into())),
                "push" => offer(OwnedCommand::Push(object.into())),
                "use" => offer(OwnedCommand::Use(object.into())),
                "release" => offer(OwnedCommand::Release),
                "throw" => offer(OwnedCommand::Throw),
                "grab" => offer(OwnedCommand::Grab { object: object.into(), at: rounded(point.into()) }),
                "open" => offer(OwnedCommand::Goto(model.into())),
                "paint" => {
                    let world = self.session().world_transform(model)?;
                    let local = world.inverse().transform_point3(point) + 0.5;
                    let at = rounded(Aim::surface_axes(&world).map(|axis| local[axis].clamp(0.0, 1.0)))?;
                    let mark = |erase| OwnedCommand::Paint { object: model.into(), at, radius: BRUSH_RADIUS, erase };
                    offer(mark(false));
                    offers.push(("Wipe".into(), mark(true)));
                }
                verb => unreachable!("the preview has no command for the prompt `{verb}`"),
            }
        }
        Some(Aim { model: prompts.first()?.object.into(), offers })
    }

    /// What can be done with what the player holds.
    pub(super) fn in_hand(&self) -> Option<Aim> {
        self.aim(self.session().held(self.recording.stage().current()?)?, Vec3::ZERO)
    }

    /// Takes one of an aim's offers. Going up to a terminal also brings up its screen.
    pub fn accept(&mut self, command: &OwnedCommand) {
        self.terminal = if let OwnedCommand::Goto(terminal) = command { Some(terminal.clone()) } else { None };
        self.perform(command);
    }

    pub fn walk_to(&mut self, spot: Vec3) {
        if let Some(spot) = rounded(spot.into()) {
            self.accept(&OwnedCommand::Walk(spot));
        }
    }

    /// Only a change of direction is a command, so that a recorded run stays short.
    pub(super) fn steer(&mut self, direction: Vec3) {
        let direction = (direction.normalize_or_zero() * 100.0).round() / 100.0 + 0.0;
        let stage = self.recording.stage();
        if !self.steering.abs_diff_eq(direction, 0.05) && stage.current().is_some() && !stage.follows_a_game() {
            self.steering = direction;
            self.perform(&OwnedCommand::Steer([direction.x, direction.z]));
        }
    }

    /// W is away from the camera, or up the screen when it looks straight down.
    pub fn steer_by_keys(&mut self, ui: &Ui, lens: &Lens) {
        let is_free = keyboard::is_free(ui.ctx());
        let held = |key| f32::from(is_free && ui.input(|input| input.key_down(key) && !input.modifiers.command));
        let right = lens.rotation * Vec3::X;
        if !self.paused {
            self.steer(Vec3::Y.cross(right) * (held(Key::W) - held(Key::S)) + right * (held(Key::D) - held(Key::A)));
        }
    }
}
