//! The player's hands and feet: the keys that walk, and what a click does to what it points at.

use egui::{Key, Ui};
use glam::{Affine3A, Vec3};
use throughline_runtime::Prompt;

use super::Preview;
use crate::level::Lens;
use crate::widgets::sentence;

const BRUSH_RADIUS: f32 = 0.2;

/// The first object that the pointer's ray hits, and what the player is offered there.
#[derive(Clone)]
pub struct Aim {
    /// What to highlight: that object, or the model that it is part of.
    pub model: String,
    /// Each as the words that the player sees, and the line of `play` that does it.
    pub offers: Vec<(String, String)>,
}

fn words(prompt: &Prompt) -> String {
    if prompt.text.is_empty() { format!("{} {}", sentence(prompt.verb), prompt.object) } else { prompt.text.into() }
}

fn coordinates(point: Vec3) -> String {
    point.to_array().map(|part| ((part * 100.0).round() / 100.0 + 0.0).to_string()).join(" ")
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
            let (verb, model) = (prompt.verb, prompt.object);
            match verb {
                "release" | "throw" => offers.push((words(prompt), verb.into())),
                "grab" => offers.push((words(prompt), format!("grab {object} {}", coordinates(point)))),
                "open" => offers.push((words(prompt), format!("goto {model}"))),
                "paint" => {
                    let world = self.session().world_transform(model)?;
                    let local = world.inverse().transform_point3(point) + 0.5;
                    let [u, v] = Aim::surface_axes(&world).map(|axis| local[axis].clamp(0.0, 1.0));
                    let spot = format!("{model} {u:.2} {v:.2} {BRUSH_RADIUS}");
                    offers.extend([(words(prompt), format!("paint {spot}")), ("Wipe".into(), format!("erase {spot}"))]);
                }
                _ => offers.push((words(prompt), format!("{verb} {object}"))),
            }
        }
        Some(Aim { model: prompts.first()?.object.into(), offers })
    }

    /// What can be done with what the player holds.
    pub(super) fn in_hand(&self) -> Option<Aim> {
        self.aim(self.session().held(self.recording.stage().current()?)?, Vec3::ZERO)
    }

    /// Takes one of an aim's offers. Going up to a terminal also brings up its screen.
    pub fn accept(&mut self, line: &str) {
        self.terminal = line.strip_prefix("goto ").map(String::from);
        self.command(line);
    }

    pub fn walk_to(&mut self, spot: Vec3) {
        self.accept(&format!("walk {}", coordinates(spot)));
    }

    /// Only a change of direction is a command, so that a recorded run stays short.
    pub(super) fn steer(&mut self, direction: Vec3) {
        let direction = (direction.normalize_or_zero() * 100.0).round() / 100.0 + 0.0;
        if !self.steering.abs_diff_eq(direction, 0.05) && self.recording.stage().current().is_some() {
            self.steering = direction;
            self.command(&format!("steer {} {}", direction.x, direction.z));
        }
    }

    /// W is away from the camera, or up the screen when it looks straight down.
    pub fn steer_by_keys(&mut self, ui: &Ui, lens: &Lens) {
        let typing = ui.ctx().text_edit_focused();
        let held = |key| f32::from(!typing && ui.input(|input| input.key_down(key) && !input.modifiers.command));
        let right = lens.rotation * Vec3::X;
        if !self.paused {
            self.steer(Vec3::Y.cross(right) * (held(Key::W) - held(Key::S)) + right * (held(Key::D) - held(Key::A)));
        }
    }
}
