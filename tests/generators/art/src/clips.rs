//! The figure's animations. Each is a pose as a function of a phase, so each loops.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::glb::Glb;
use crate::skeleton;

const KEYS: u16 = 16;

/// A clip's name, its length in seconds, and its pose at a phase from 0 to 2π.
pub type Motion = (&'static str, f32, fn(f32) -> Pose);

pub const EVERYDAY: [Motion; 4] = [("Idle", 2.0, idle), ("Walk", 1.0, walk), ("Wave", 1.5, wave), ("Sit", 2.0, sit)];
pub const DRAMATIC: [Motion; 4] =
    [("Run", 0.62, run), ("Talk", 3.0, talk), ("Point", 2.0, point), ("Cheer", 0.8, cheer)];

pub struct Pose {
    /// How far the hips are from their place at rest.
    shift: Vec3,
    /// Degrees about X, Y and Z. A later entry for a bone replaces an earlier one.
    turns: Vec<(&'static str, [f32; 3])>,
}

fn idle(phase: f32) -> Pose {
    let sway = phase.sin();
    let turns = vec![
        ("Spine", [1.5 * sway, 0.0, 0.0]),
        ("Head", [-sway, 6.0 * sway, 0.0]),
        ("UpperArm.L", [0.0, 0.0, 6.0 + 2.0 * sway]),
        ("UpperArm.R", [0.0, 0.0, -6.0 - 2.0 * sway]),
        ("LowerArm.L", [-12.0, 0.0, 0.0]),
        ("LowerArm.R", [-12.0, 0.0, 0.0]),
    ];
    Pose { shift: Vec3::ZERO, turns }
}

fn walk(phase: f32) -> Pose {
    let (stride, lift) = phase.sin_cos();
    let turns = vec![
        ("Spine", [4.0, 6.0 * stride, 0.0]),
        ("Head", [-3.0, -6.0 * stride, 0.0]),
        ("UpperLeg.L", [-28.0 * stride - 12.0 * lift.max(0.0), 0.0, 0.0]),
        ("UpperLeg.R", [28.0 * stride + 12.0 * lift.min(0.0), 0.0, 0.0]),
        ("LowerLeg.L", [55.0 * lift.max(0.0), 0.0, 0.0]),
        ("LowerLeg.R", [-55.0 * lift.min(0.0), 0.0, 0.0]),
        ("Foot.L", [18.0 * stride, 0.0, 0.0]),
        ("Foot.R", [-18.0 * stride, 0.0, 0.0]),
        ("UpperArm.L", [28.0 * stride, 0.0, 6.0]),
        ("UpperArm.R", [-28.0 * stride, 0.0, -6.0]),
        ("LowerArm.L", [-25.0 + 12.0 * stride, 0.0, 0.0]),
        ("LowerArm.R", [-25.0 - 12.0 * stride, 0.0, 0.0]),
    ];
    Pose { shift: vec3(0.0, -0.065 * stride * stride, 0.0), turns }
}

fn wave(phase: f32) -> Pose {
    let mut pose = idle(phase);
    pose.turns.push(("UpperArm.R", [0.0, 0.0, -115.0]));
    pose.turns.push(("LowerArm.R", [0.0, 0.0, -40.0 + 25.0 * (2.0 * phase).sin()]));
    pose
}

/// On a seat about 0.45 m high.
fn sit(phase: f32) -> Pose {
    let mut pose = idle(phase);
    pose.shift = vec3(0.0, -0.38, 0.0);
    for (bones, pitch) in [
        (["UpperLeg.L", "UpperLeg.R"], -90.0),
        (["LowerLeg.L", "LowerLeg.R"], 90.0),
        (["UpperArm.L", "UpperArm.R"], -15.0),
        (["LowerArm.L", "LowerArm.R"], -45.0),
    ] {
        pose.turns.extend(bones.map(|bone| (bone, [pitch, 0.0, 0.0])));
    }
    pose
}

fn run(phase: f32) -> Pose {
    let mut pose = walk(phase);
    for (_, degrees) in &mut pose.turns {
        degrees[0] *= 1.55;
    }
    pose.turns.extend([("Spine", [11.0, 9.0 * phase.sin(), 0.0]), ("Head", [-8.0, -9.0 * phase.sin(), 0.0])]);
    pose.turns.extend(["LowerArm.L", "LowerArm.R"].map(|bone| (bone, [-75.0, 0.0, 0.0])));
    pose.shift = vec3(0.0, -0.03 - 0.04 * (2.0 * phase).cos(), 0.0);
    pose
}

fn talk(phase: f32) -> Pose {
    let (mut pose, beat) = (idle(phase), (3.0 * phase).sin());
    pose.turns.push(("Head", [4.0 * beat, 7.0 * phase.sin(), 3.0 * phase.cos()]));
    pose.turns.push(("UpperArm.R", [-18.0, -20.0, -12.0]));
    pose.turns.push(("LowerArm.R", [-62.0 + 16.0 * beat, 0.0, 0.0]));
    pose.turns.push(("LowerArm.L", [-35.0 - 20.0 * phase.sin(), 0.0, 0.0]));
    pose
}

fn point(phase: f32) -> Pose {
    let mut pose = idle(phase);
    pose.turns.extend([("UpperArm.R", [-105.0, 0.0, -8.0]), ("LowerArm.R", [-6.0, 0.0, 0.0])]);
    pose.turns.push(("Head", [-10.0, 0.0, 0.0]));
    pose
}

fn cheer(phase: f32) -> Pose {
    let (mut pose, leap) = (idle(phase), (phase / 2.0).sin());
    pose.turns.push(("UpperArm.L", [0.0, 0.0, 125.0 + 25.0 * leap]));
    pose.turns.push(("UpperArm.R", [0.0, 0.0, -125.0 - 25.0 * leap]));
    pose.turns.push(("Head", [-14.0, 0.0, 0.0]));
    pose.shift = vec3(0.0, 0.16 * leap, 0.0);
    pose
}

struct Clip {
    times: usize,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Clip {
    fn new(glb: &mut Glb, seconds: f32) -> Self {
        let times = Vec::from_iter((0..=KEYS).map(|key| [seconds * f32::from(key) / f32::from(KEYS)]));
        Self { times: glb.floats(&times, None), samplers: Vec::new(), channels: Vec::new() }
    }

    fn animate<const N: usize>(&mut self, glb: &mut Glb, node: usize, path: &str, value: impl Fn(f32) -> [f32; N]) {
        let values = Vec::from_iter((0..=KEYS).map(|key| value(TAU * f32::from(key % KEYS) / f32::from(KEYS))));
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }));
        self.samplers.push(json!({ "input": self.times, "output": glb.floats(&values, None) }));
    }

    fn finish(self, glb: &mut Glb, name: &str) {
        glb.push("animations", json!({ "name": name, "samplers": self.samplers, "channels": self.channels }));
    }
}

pub fn add(glb: &mut Glb, motions: &[Motion], units: f32) {
    for &(name, seconds, pose) in motions {
        let mut clip = Clip::new(glb, seconds);
        clip.animate(glb, skeleton::index("Hips"), "translation", |phase| {
            ((skeleton::place("Hips") + pose(phase).shift) * units).to_array()
        });
        // Every clip sets every bone, so that nothing is left over from the clip before.
        for bone in skeleton::names() {
            clip.animate(glb, skeleton::index(bone), "rotation", |phase| {
                let turn = pose(phase).turns.into_iter().rfind(|(name, _)| *name == bone);
                let [x, y, z] = turn.map_or([0.0; 3], |(_, degrees)| degrees.map(f32::to_radians));
                Quat::from_euler(EulerRot::XYZ, x, y, z).to_array()
            });
        }
        clip.finish(glb, name);
    }
}

/// `body` is the node whose mesh has the morph target.
pub fn add_breathing(glb: &mut Glb, body: usize) {
    let mut clip = Clip::new(glb, 2.0);
    clip.animate(glb, body, "weights", |phase| [0.5 - 0.5 * phase.cos()]);
    clip.finish(glb, "Breathe");
}
