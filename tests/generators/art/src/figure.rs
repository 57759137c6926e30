//! A rigged figure and its hat.

use glam::{Affine3A, vec3};
use serde_json::json;

use crate::body::Body;
use crate::glb::Glb;
use crate::material::Material::{Felt, Gold, Hair, Leather, Skin, Trousers, Tunic};
use crate::mesh::Mesh;
use crate::{clips, skeleton};

/// A skinned figure, 1.8 m tall, that faces +Z with its feet at the origin.
///
/// - Under `Armature` are the skinned `Body` and the bones: `Hips`, `Spine`, `Head`, and `UpperArm`, `LowerArm`,
///   `UpperLeg`, `LowerLeg` and `Foot`, each with `.L` and `.R`. `Hat` is a child of `Head`, and is not skinned.
/// - The clips are `Idle` (2 s), `Walk` (1 s, on the spot), `Wave` (1.5 s, with the right arm) and `Sit` (2 s).
/// - The clip `Breathe` (2 s) takes the morph target `Belly` from 0 to 1 and back.
pub fn figure() -> Vec<u8> {
    write(1.0)
}

/// The same figure with its bones in centimetres, under an `Armature` of scale 0.01. It is 1.8 m tall only where the
/// skinned mesh ignores its node's transform, as the specification says that it must.
pub fn figure_under_scaled_armature() -> Vec<u8> {
    write(100.0)
}

fn write(units: f32) -> Vec<u8> {
    let mut glb = Glb::default();
    let skin = skeleton::add(&mut glb, units);
    let mesh = body().add_with_belly(&mut glb);
    let body = glb.push("nodes", json!({ "name": "Body", "mesh": mesh, "skin": skin }));
    let mesh = glb.mesh("Hat", hat);
    let (translation, scale) = ([0.0, (1.7 - skeleton::place("Head").y) * units, 0.0], [units; 3]);
    let hat = glb.push("nodes", json!({ "name": "Hat", "mesh": mesh, "translation": translation, "scale": scale }));
    glb.adopt(skeleton::index("Head"), hat);
    clips::add(&mut glb, &clips::EVERYDAY, units);
    clips::add_breathing(&mut glb, body);

    let (children, scale) = ([skeleton::index("Hips"), body], [1.0 / f64::from(units); 3]);
    let armature = glb.push("nodes", json!({ "name": "Armature", "children": children, "scale": scale }));
    glb.finish("figure", &[armature])
}

fn body() -> Body {
    let mut body = Body::default();
    torso(&mut body.mesh);
    body.bind("Spine", "Hips", 1.05);
    head(&mut body.mesh);
    body.bind("Head", "Spine", 1.0);
    body.add_limbs(arm, leg, |mesh| mesh.block(Leather, [-0.07, 0.0, -0.085], [0.07, 0.11, 0.18], 0.03));
    body
}

fn torso(mesh: &mut Mesh) {
    mesh.placement = Affine3A::from_scale(vec3(1.0, 1.0, 0.7));
    let tunic = [(0.0, 0.8), (0.235, 0.78), (0.19, 0.99), (0.2, 1.12), (0.24, 1.32), (0.22, 1.41), (0.08, 1.46)];
    mesh.lathe(Tunic, 8, &tunic);
    mesh.lathe(Leather, 8, &[(0.19, 0.95), (0.21, 0.95), (0.205, 1.02), (0.18, 1.02)]);
    mesh.placement = Affine3A::IDENTITY;
    mesh.block(Gold, [-0.04, 0.945, 0.12], [0.04, 1.025, 0.15], 0.008);
    mesh.lathe(Felt, 8, &[(0.1, 1.41), (0.14, 1.43), (0.12, 1.48), (0.0, 1.48)]);
}

fn head(mesh: &mut Mesh) {
    mesh.lathe(Skin, 8, &[(0.0, 1.46), (0.1, 1.48), (0.14, 1.54), (0.14, 1.71)]);
    mesh.lathe(Hair, 8, &[(0.13, 1.705), (0.148, 1.71), (0.11, 1.775), (0.0, 1.8)]);
    mesh.block(Hair, [-0.14, 1.54, -0.15], [0.14, 1.72, -0.01], 0.04);
    mesh.block(Skin, [-0.018, 1.575, 0.12], [0.018, 1.625, 0.16], 0.01);
    mesh.block(Hair, [-0.03, 1.548, 0.12], [0.03, 1.557, 0.132], 0.0);
    for x in [-0.048, 0.048] {
        mesh.block(Hair, [x - 0.012, 1.615, 0.11], [x + 0.012, 1.655, 0.134], 0.004);
    }
}

fn arm(mesh: &mut Mesh) {
    let sleeve = [(0.0, 0.95), (0.058, 0.95), (0.06, 1.04), (0.06, 1.1), (0.064, 1.16), (0.08, 1.36), (0.05, 1.42)];
    mesh.lathe(Tunic, 6, &[&sleeve[..], &[(0.0, 1.43)]].concat());
    mesh.lathe(Leather, 6, &[(0.0, 0.89), (0.055, 0.89), (0.07, 0.99), (0.05, 0.99)]);
    mesh.block(Skin, [-0.038, 0.77, -0.05], [0.038, 0.9, 0.05], 0.022);
}

fn leg(mesh: &mut Mesh) {
    mesh.lathe(Trousers, 6, &[(0.07, 0.33), (0.078, 0.42), (0.08, 0.48), (0.085, 0.54), (0.105, 0.86), (0.0, 0.92)]);
    mesh.lathe(Leather, 6, &[(0.07, 0.06), (0.078, 0.29), (0.094, 0.3), (0.096, 0.37), (0.06, 0.37)]);
}

/// Its crown is level with the top of the head, so the figure is as tall with it as without.
fn hat() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lathe(Felt, 8, &[(0.0, 0.0), (0.25, -0.01), (0.255, 0.005), (0.165, 0.02), (0.14, 0.1), (0.0, 0.1)]);
    mesh.lathe(Gold, 8, &[(0.172, 0.015), (0.163, 0.045), (0.15, 0.045)]);
    mesh
}
