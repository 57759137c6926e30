//! A small level that is put together from the kit.

use std::collections::BTreeMap;

use glam::{EulerRot, Quat, Vec3};
use serde_json::{Value, json};

use crate::glb::Glb;
use crate::kit;

/// The middles of the grid's squares, along either axis.
const GRID: [f64; 3] = [-4.0, 0.0, 4.0];

/// A hall with an upper floor and a vault. It has no roof and no animations, and every node has a name of its own.
///
/// - The ground floor (y = 0) covers x and z from -6 to 6. `lift`, at (4, 0, 0), fills the square round it.
/// - The upper floor (y = 4) covers z from -6 to -2. `stairs` cover x from -6 to -2, and rise from z = 2 to z = -2.
/// - `doorway`, at (0, 0, 6), is closed by `door_leaf`, which a quarter turn about Y opens.
/// - Behind it, the vault covers x from -2 to 2 and z from 6 to 10, with `chest` at (0, 0, 9).
/// - `key` is at (0, 4.5, -4), and has extras. `crate` is at (4.5, 0, 4.5).
/// - The lights are `torch_light` and `key_spot`, and the camera is `overview`.
pub fn keep() -> Vec<u8> {
    let mut level = Level::default();
    level.floors();
    level.walls();
    level.furnish();
    level.light();
    level.glb.finish("keep", &level.roots)
}

#[derive(Default)]
struct Level {
    glb: Glb,
    roots: Vec<usize>,
    counts: BTreeMap<&'static str, u32>,
}

impl Level {
    /// Places a piece, turned by some degrees about Y. Its copies are numbered from 2.
    fn place(&mut self, piece: &'static str, at: [f64; 3], turn: f32) -> usize {
        let index = kit::add(&mut self.glb, piece);
        self.roots.push(index);
        let (node, count) = (&mut self.glb.json["nodes"][index], self.counts.entry(piece).or_default());
        *count += 1;
        if *count > 1 {
            node["name"] = json!(format!("{piece}_{count}"));
        }
        node["translation"] = json!(at);
        if turn != 0.0 {
            node["rotation"] = json!(Quat::from_rotation_y(turn.to_radians()).to_array());
        }
        index
    }

    fn floors(&mut self) {
        for x in GRID {
            for z in GRID {
                self.place(if (x, z) == (4.0, 0.0) { "lift" } else { "floor" }, [x, 0.0, z], 0.0);
            }
            self.place("floor", [x, 4.0, -4.0], 0.0);
        }
        self.place("floor", [0.0, 0.0, 8.0], 0.0);
        self.place("stairs", [-4.0, 0.0, 0.0], 0.0);
    }

    fn walls(&mut self) {
        for along in GRID {
            self.place("wall", [along, 0.0, -6.0], 0.0);
            self.place("wall", [along, 4.0, -6.0], 0.0);
            for x in [-6.0, 6.0] {
                let wall = self.place("wall", [x, 0.0, along], 90.0);
                if along == 0.0 {
                    // The top step and the raised lift reach into these, and level tops would flicker.
                    self.glb.json["nodes"][wall]["scale"] = json!([1.0, 1.002, 1.0]);
                }
            }
        }
        let doorway = self.place("doorway", [0.0, 0.0, 6.0], 0.0);
        self.glb.json["nodes"][doorway + 1]["name"] = json!("door_leaf");
        self.place("wall", [0.0, 0.0, 10.0], 0.0);
        for side in [-1.0, 1.0] {
            self.place("wall", [6.0 * side, 4.0, -4.0], 90.0);
            self.place("wall", [4.0 * side, 0.0, 6.0], 0.0);
            self.place("wall", [2.0 * side, 0.0, 8.0], 90.0);
            // Where walls meet, their tops overlap and would flicker. A slightly taller pillar hides that.
            for [x, y, z] in [[6, 0, -6], [6, 4, -6], [6, 0, 6], [2, 0, 6], [2, 0, 10]].map(|at| at.map(f64::from)) {
                let pillar = self.place("pillar", [x * side, y, z], 0.0);
                self.glb.json["nodes"][pillar]["scale"] = json!([1.0, 1.01, 1.0]);
            }
        }
    }

    fn furnish(&mut self) {
        self.place("chest", [0.0, 0.0, 9.0], 180.0);
        self.place("crate", [4.5, 0.0, 4.5], 0.0);
        let key = self.place("key", [0.0, 4.5, -4.0], 0.0);
        self.glb.json["nodes"][key]["extras"] = json!({ "opens": "vault", "weight": 2 });
        for side in [-1.0, 1.0] {
            self.place("torch", [1.35 * side, 2.0, 5.6], 180.0);
            self.place("banner", [3.0 * side, 5.5, -5.71], 0.0);
        }
    }

    fn light(&mut self) {
        self.glb.uses("KHR_lights_punctual");
        self.glb.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([
            { "name": "torch_light", "type": "point", "color": [1.0, 0.6, 0.3], "intensity": 3000, "range": 12 },
            {
                "name": "key_spot", "type": "spot", "color": [0.8, 0.9, 1.0], "intensity": 10000, "range": 12,
                "spot": { "innerConeAngle": 0.25, "outerConeAngle": 0.45 },
            },
        ]);
        let light = |index| json!({ "extensions": { "KHR_lights_punctual": { "light": index } } });
        self.aim("torch_light", light(0), [1.35, 2.9, 5.2], [1.35, 2.9, 0.0]);
        self.aim("key_spot", light(1), [0.0, 7.5, -3.0], [0.0, 4.0, -4.0]);

        let lens = json!({ "yfov": 0.8, "aspectRatio": 16.0 / 9.0, "znear": 0.1, "zfar": 200 });
        let camera =
            self.glb.push("cameras", json!({ "name": "overview", "type": "perspective", "perspective": lens }));
        self.aim("overview", json!({ "camera": camera }), [9.0, 20.0, 16.0], [0.0, 2.0, 1.0]);
    }

    /// Adds a light or a camera, which looks along its -Z.
    fn aim(&mut self, name: &str, mut node: Value, from: [f32; 3], at: [f32; 3]) {
        let back = (Vec3::from(from) - Vec3::from(at)).normalize();
        node["name"] = json!(name);
        node["translation"] = json!(from);
        node["rotation"] = json!(Quat::from_euler(EulerRot::YXZ, back.x.atan2(back.z), -back.y.asin(), 0.0).to_array());
        self.roots.push(self.glb.push("nodes", node));
    }
}
