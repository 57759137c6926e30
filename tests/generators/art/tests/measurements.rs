//! Reads the files back as an importer would, and measures what other tests rely on.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3, vec3};
use serde_json::Value;
use throughline_art::{figure, figure_under_scaled_armature, keep, kit};

struct File {
    json: Value,
    binary: Vec<u8>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn whole(value: &Value) -> usize {
    value.as_u64().expect("a whole number") as usize
}

fn numbers<const N: usize>(value: &Value, default: [f32; N]) -> [f32; N] {
    std::array::from_fn(|part| value[part].as_f64().map_or(default[part], |number| number as f32))
}

impl File {
    fn read(glb: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes([glb[12], glb[13], glb[14], glb[15]]) as usize;
        Self { json: serde_json::from_slice(&glb[20..end]).expect("JSON"), binary: glb[end + 8..].into() }
    }

    fn values(&self, accessor: &Value) -> Vec<f32> {
        let accessor = &self.json["accessors"][whole(accessor)];
        let view = &self.json["bufferViews"][whole(&accessor["bufferView"])];
        let bytes = &self.binary[whole(&view["byteOffset"])..][..whole(&view["byteLength"])];
        match whole(&accessor["componentType"]) {
            5121 => bytes.iter().map(|byte| f32::from(*byte)).collect(),
            5123 => bytes.as_chunks().0.iter().map(|bytes| u16::from_le_bytes(*bytes).into()).collect(),
            _ => bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect(),
        }
    }

    fn world(&self, index: usize) -> Mat4 {
        let nodes = list(&self.json["nodes"]);
        let own = Mat4::from_scale_rotation_translation(
            numbers(&nodes[index]["scale"], [1.0; 3]).into(),
            Quat::from_array(numbers(&nodes[index]["rotation"], [0.0, 0.0, 0.0, 1.0])),
            numbers(&nodes[index]["translation"], [0.0; 3]).into(),
        );
        match nodes.iter().position(|node| list(&node["children"]).contains(&index.into())) {
            Some(parent) => self.world(parent) * own,
            None => own,
        }
    }

    /// Every triangle in the world, with the name of its node. A skinned vertex follows its first joint.
    fn triangles(&self) -> Vec<(&str, [Vec3; 3])> {
        let mut triangles = Vec::new();
        for (index, node) in list(&self.json["nodes"]).iter().enumerate().filter(|(_, node)| !node["mesh"].is_null()) {
            let mut matrices = vec![self.world(index)];
            if !node["skin"].is_null() {
                let skin = &self.json["skins"][whole(&node["skin"])];
                let inverses = self.values(&skin["inverseBindMatrices"]);
                let joints = list(&skin["joints"]).iter().zip(inverses.chunks(16).map(Mat4::from_cols_slice));
                matrices = joints.map(|(joint, inverse)| self.world(whole(joint)) * inverse).collect();
            }
            for primitive in list(&self.json["meshes"][whole(&node["mesh"])]["primitives"]) {
                let positions = self.values(&primitive["attributes"]["POSITION"]);
                let joints = primitive["attributes"].get("JOINTS_0").map(|joints| self.values(joints));
                let place = |vertex: f32| {
                    let matrix = matrices[joints.as_ref().map_or(0, |joints| joints[4 * vertex as usize] as usize)];
                    matrix.transform_point3(Vec3::from_slice(&positions[3 * vertex as usize..]))
                };
                for corners in self.values(&primitive["indices"]).as_chunks::<3>().0 {
                    triangles.push((node["name"].as_str().expect("a name"), corners.map(place)));
                }
            }
        }
        triangles
    }

    fn bounds(&self) -> (Vec3, Vec3) {
        let corners = self.triangles().into_iter().flat_map(|(_, corners)| corners);
        corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)))
    }
}

/// The first node whose front a ray meets, and how far away in centimetres.
fn hit<'a>(triangles: &[(&'a str, [Vec3; 3])], from: Vec3, along: Vec3) -> Option<(&'a str, i32)> {
    let mut hits = Vec::new();
    for &(name, [a, b, c]) in triangles {
        let normal = (b - a).cross(c - a).normalize();
        let distance = (a - from).dot(normal) / along.dot(normal);
        let is_within =
            |(start, end): (Vec3, Vec3)| (end - start).cross(from + along * distance - start).dot(normal) > -1e-6;
        if along.dot(normal) < -1e-3 && distance > 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_within) {
            hits.push((name, (distance * 100.0).round() as i32));
        }
    }
    hits.into_iter().min_by_key(|(_, distance)| *distance)
}

#[test]
fn the_pieces_fit_the_grid() {
    let kit = kit();
    for (name, half_width, bottom, top, half_depth) in [
        ("floor", 2.0, -0.25, 0.0, 2.0),
        ("lift", 2.0, -0.25, 0.0, 2.0),
        ("wall", 2.0, 0.0, 4.0, 0.25),
        ("doorway", 2.0, 0.0, 4.0, 0.25),
        ("window", 2.0, 0.0, 4.0, 0.25),
        ("stairs", 2.0, 0.0, 4.0, 2.0),
        ("ramp", 2.0, 0.0, 2.0, 2.0),
        ("roof", 2.0, 0.0, 2.0, 2.0),
        ("pillar", 0.4, 0.0, 4.0, 0.4),
        ("crate", 0.5, 0.0, 1.0, 0.5),
    ] {
        let (min, max) = File::read(&kit.iter().find(|piece| piece.0 == name).unwrap().1).bounds();
        assert!(min.abs_diff_eq(vec3(-half_width, bottom, -half_depth), 1e-4), "{name}: {min}");
        assert!(max.abs_diff_eq(vec3(half_width, top, half_depth), 1e-4), "{name}: {max}");
    }
}

#[test]
fn the_figure_stands_as_tall_in_either_unit() {
    for glb in [figure(), figure_under_scaled_armature()] {
        let file = File::read(&glb);
        let (min, max) = file.bounds();
        assert!(min.y.abs() < 1e-4 && (max.y - 1.8).abs() < 1e-4, "{min} to {max}");
        assert_eq!(hit(&file.triangles(), vec3(0.0, 1.6, 1.0), Vec3::NEG_Z), Some(("Body", 84)), "the nose");
        assert_eq!(hit(&file.triangles(), vec3(0.1, 2.0, 0.0), Vec3::NEG_Y), Some(("Hat", 20)));
    }
}

#[test]
fn every_clip_moves_and_ends_where_it_began() {
    let file = File::read(&figure());
    let clips = list(&file.json["animations"]);
    assert_eq!(Vec::from_iter(clips.iter().map(|clip| &clip["name"])), ["Idle", "Walk", "Wave", "Sit", "Breathe"]);
    for clip in clips {
        let mut moves = false;
        for sampler in list(&clip["samplers"]) {
            let values = file.values(&sampler["output"]);
            let keys = Vec::from_iter(values.chunks(values.len() / file.values(&sampler["input"]).len()));
            assert_eq!(keys.first(), keys.last());
            moves |= keys[0] != keys[1];
        }
        assert!(moves, "{}", clip["name"]);
    }
}

#[test]
fn the_keep_has_its_floors_its_stairs_and_a_closed_vault() {
    let file = File::read(&keep());
    let mut triangles = file.triangles();
    let height = |x, z| hit(&triangles, vec3(x, 10.0, z), Vec3::NEG_Y).map(|(_, depth)| 1000 - depth);
    assert_eq!([height(0.0, 0.0), height(4.0, -4.0), height(0.0, 7.0)], [Some(0), Some(400), Some(0)]);
    assert_eq!(height(4.0, 8.0), None);
    for step in 1..=16 {
        assert_eq!(height(-4.0, 2.125 - 0.25 * step as f32), Some(25 * step));
    }
    triangles.retain(|(name, _)| *name != "lift");
    assert_eq!(hit(&triangles, vec3(4.0, 10.0, 0.0), Vec3::NEG_Y), None, "no floor lies under the lift");

    assert_eq!(hit(&triangles, vec3(0.0, 0.3, 0.0), Vec3::Z), Some(("door_leaf", 595)));
    triangles.retain(|(name, _)| *name != "door_leaf");
    assert_eq!(hit(&triangles, vec3(0.0, 0.3, 0.0), Vec3::Z), Some(("chest", 867)));
    assert_eq!(hit(&triangles, vec3(0.0, 0.3, 6.0), Vec3::X), Some(("doorway", 80)));
    assert_eq!(hit(&triangles, vec3(0.0, 0.3, 6.0), Vec3::Y), Some(("doorway", 230)));
}

#[test]
fn the_keep_shares_its_meshes_but_not_its_names_and_is_the_same_each_time() {
    let glb = keep();
    let file = File::read(&glb);
    let names = |of: &str| BTreeSet::from_iter(list(&file.json[of]).iter().map(|entry| entry["name"].as_str()));
    assert_eq!(names("nodes").len(), list(&file.json["nodes"]).len());
    assert_eq!(names("meshes").len(), list(&file.json["meshes"]).len());
    assert!(glb.len() < 400_000 && glb == keep());
}
