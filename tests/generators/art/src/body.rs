//! A mesh that is bound to the figure's bones as it is built.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, vec3};
use serde_json::{Value, json};

use crate::glb::Glb;
use crate::material::Material;
use crate::mesh::{Mesh, Primitive};
use crate::skeleton;

/// What a skinned vertex has beyond an ordinary one.
#[derive(Default)]
struct Bindings {
    joints: Vec<[u8; 4]>,
    weights: Vec<[f32; 4]>,
    belly: Vec<Vec3>,
}

#[derive(Default)]
pub struct Body {
    pub mesh: Mesh,
    bindings: BTreeMap<Material, Bindings>,
}

impl Body {
    /// Binds what is not bound yet to two bones, which share it about the height of a joint.
    pub fn bind(&mut self, above: &str, below: &str, joint: f32) {
        for (material, Primitive { positions, .. }) in &self.mesh.primitives {
            let bindings = self.bindings.entry(*material).or_default();
            for at in &positions[bindings.joints.len()..] {
                let share = (0.5 + (at.y - joint) / 0.12).clamp(0.0, 1.0);
                let weights = [share, 1.0 - share, 0.0, 0.0];
                // The specification wants joint 0 wherever the weight is 0.
                let joint = |bone, weight| if weight > 0.0 { skeleton::index(bone) as u8 } else { 0 };
                bindings.joints.push([joint(above, weights[0]), joint(below, weights[1]), 0, 0]);
                bindings.weights.push(weights);
                let swell = if above == "Spine" { (1.0 - (at.y - 1.12).abs() / 0.28).max(0.0) } else { 0.0 };
                bindings.belly.push(vec3(0.25 * at.x, 0.0, 0.9 * at.z.max(0.0)) * swell);
            }
        }
    }

    /// Lets what is bound so far, below a height, swing with the thigh on its side, so that the legs stay inside a coat.
    pub fn drape(&mut self, waist: f32) {
        let thighs = ["UpperLeg.L", "UpperLeg.R"];
        for (material, Primitive { positions, .. }) in &self.mesh.primitives {
            let bindings = self.bindings.entry(*material).or_default();
            for (index, at) in positions.iter().enumerate().filter(|(_, at)| at.y < waist) {
                if let Some(thigh) = thighs.into_iter().find(|thigh| skeleton::place(thigh).x * at.x > 1e-3) {
                    bindings.joints[index] = [skeleton::index(thigh) as u8, skeleton::index("Hips") as u8, 0, 0];
                    bindings.weights[index] = [0.75, 0.25, 0.0, 0.0];
                }
            }
        }
    }

    /// Each limb is built about x = 0, at its own height, and is put on both sides.
    pub fn add_limbs(&mut self, arm: impl Fn(&mut Mesh), leg: impl Fn(&mut Mesh), shoe: impl Fn(&mut Mesh)) {
        for side in ["L", "R"] {
            let [upper_arm, lower_arm, upper_leg, lower_leg, foot] =
                ["UpperArm", "LowerArm", "UpperLeg", "LowerLeg", "Foot"].map(|bone| format!("{bone}.{side}"));
            self.mesh.placement = Affine3A::from_translation(skeleton::place(&upper_arm) * Vec3::X);
            arm(&mut self.mesh);
            self.bind(&upper_arm, &lower_arm, skeleton::place(&lower_arm).y);
            self.mesh.placement = Affine3A::from_translation(skeleton::place(&upper_leg) * Vec3::X);
            leg(&mut self.mesh);
            self.bind(&upper_leg, &lower_leg, skeleton::place(&lower_leg).y);
            shoe(&mut self.mesh);
            self.bind(&lower_leg, &foot, 1.0);
        }
    }

    fn primitives(&self, glb: &mut Glb, finish: impl Fn(&mut Glb, &mut Value, &Bindings)) -> Vec<Value> {
        let mut primitives = Vec::new();
        for (material, primitive) in &self.mesh.primitives {
            let (mut described, bindings) = (glb.primitive(*material, primitive), &self.bindings[material]);
            glb.bind(&mut described, &bindings.joints, &bindings.weights);
            finish(glb, &mut described, bindings);
            primitives.push(described);
        }
        primitives
    }

    /// Returns the mesh's index.
    pub fn add_to(&self, glb: &mut Glb) -> usize {
        let primitives = self.primitives(glb, |_, _, _| {});
        glb.push("meshes", json!({ "name": "Body", "primitives": primitives }))
    }

    /// As `add_to`, with the morph target `Belly`.
    pub fn add_with_belly(&self, glb: &mut Glb) -> usize {
        let primitives = self.primitives(glb, |glb, primitive, bindings| {
            primitive["targets"] = json!([{ "POSITION": glb.vectors(&bindings.belly) }]);
        });
        let extras = json!({ "targetNames": ["Belly"] });
        glb.push("meshes", json!({ "name": "Body", "primitives": primitives, "weights": [0.0], "extras": extras }))
    }
}
