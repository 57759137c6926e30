//! The figure's bones. At rest none is turned, and the arms hang down. Its left is +X.

use glam::{Mat4, Vec3};
use serde_json::json;

use crate::glb::Glb;

/// Each bone's name, parent and place at rest. A bone's index is also that of its node and its joint.
const BONES: [(&str, Option<&str>, [f32; 3]); 13] = [
    ("Hips", None, [0.0, 0.9, 0.0]),
    ("Spine", Some("Hips"), [0.0, 1.05, 0.0]),
    ("Head", Some("Spine"), [0.0, 1.46, 0.0]),
    ("UpperArm.L", Some("Spine"), [0.27, 1.36, 0.0]),
    ("LowerArm.L", Some("UpperArm.L"), [0.27, 1.1, 0.0]),
    ("UpperArm.R", Some("Spine"), [-0.27, 1.36, 0.0]),
    ("LowerArm.R", Some("UpperArm.R"), [-0.27, 1.1, 0.0]),
    ("UpperLeg.L", Some("Hips"), [0.1, 0.86, 0.0]),
    ("LowerLeg.L", Some("UpperLeg.L"), [0.1, 0.48, 0.0]),
    ("Foot.L", Some("LowerLeg.L"), [0.1, 0.1, 0.0]),
    ("UpperLeg.R", Some("Hips"), [-0.1, 0.86, 0.0]),
    ("LowerLeg.R", Some("UpperLeg.R"), [-0.1, 0.48, 0.0]),
    ("Foot.R", Some("LowerLeg.R"), [-0.1, 0.1, 0.0]),
];

pub fn index(bone: &str) -> usize {
    BONES.iter().position(|(name, ..)| *name == bone).expect("a bone of the figure")
}

pub fn names() -> [&'static str; BONES.len()] {
    BONES.map(|(name, ..)| name)
}

pub fn place(bone: &str) -> Vec3 {
    BONES[index(bone)].2.into()
}

/// Adds the bones as the file's first nodes, and returns their skin. They count so many units to the metre.
pub fn add(glb: &mut Glb, units: f32) -> usize {
    let mut inverse_binds = Vec::new();
    for (name, parent, _) in BONES {
        let offset = place(name) - parent.map_or(Vec3::ZERO, place);
        let node = glb.push("nodes", json!({ "name": name, "translation": (offset * units).to_array() }));
        if let Some(parent) = parent {
            glb.adopt(index(parent), node);
        }
        let inverse_bind = Mat4::from_scale(Vec3::splat(units)) * Mat4::from_translation(-place(name));
        inverse_binds.push(inverse_bind.to_cols_array());
    }
    let (joints, matrices) = (Vec::from_iter(0..BONES.len()), glb.floats(&inverse_binds, None));
    glb.push("skins", json!({ "name": "Armature", "joints": joints, "skeleton": 0, "inverseBindMatrices": matrices }))
}
