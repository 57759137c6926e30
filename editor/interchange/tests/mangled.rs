//! However a file is mangled, it is refused, or it imports as a sound project.

// Clippy allows `unwrap` in a test, but not in the functions that tests share.
#![allow(clippy::unwrap_used)]

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tempfile::TempDir;
use throughline_check::Analysis;
use throughline_document::{Progress, empty_project};
use throughline_interchange::gltf::Import;
use throughline_schemas::text;

/// Uses every part of the format that is read.
fn sound_file() -> (Value, Vec<u8>) {
    let accessor = |shape, count| json!({"bufferView": 0, "componentType": 5126, "type": shape, "count": count});
    let channel = |sampler, node, path| json!({"sampler": sampler, "target": {"node": node, "path": path}});
    let mut sparse = accessor("VEC3", 6);
    sparse["sparse"] =
        json!({"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}});
    let json = json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "a", "children": [1], "mesh": 0, "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
            {"children": [2], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]},
            {"name": "b", "translation": [1, 2, 3]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 2, "NORMAL": 2}, "indices": 0, "mode": 5, "material": 0}]}],
        "materials": [{}],
        "animations": [{
            "name": "go",
            "samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 2, "interpolation": "CUBICSPLINE"}],
            "channels": [channel(0, 0, "rotation"), channel(1, 2, "translation")],
        }],
        "accessors": [accessor("SCALAR", 2), accessor("VEC4", 2), sparse],
        "bufferViews": [{"buffer": 0, "byteOffset": 0, "byteLength": 96, "byteStride": 16}],
        "buffers": [{}],
    });
    (json, (0..24_u8).flat_map(|number| f32::from(number).to_le_bytes()).collect())
}

fn glb(json: &Value, data: &[u8]) -> Vec<u8> {
    let (json, length) = (json.to_string().into_bytes(), |bytes: &[u8]| (bytes.len() as u32).to_le_bytes());
    [&b"glTF\x02\0\0\0\0\0\0\0"[..], &length(&json), b"JSON", &json, &length(data), b"BIN\0", data].concat()
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(list) => list.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

/// Imports a file over the sound one, and the sound one over that.
fn import_or_refuse(mangled: &[u8]) {
    let folder = TempDir::new().unwrap();
    let (path, (json, data)) = (folder.path().join("a.glb"), sound_file());
    let (mut draft, sound) = (empty_project(folder.path()), glb(&json, &data));
    for bytes in [&sound, mangled, &sound] {
        fs::write(&path, bytes).unwrap();
        match Import::read(&path, &Progress::default()) {
            Ok(import) => drop(import.apply(&mut draft, folder.path())),
            Err(error) => return assert_ne!(bytes, sound, "{error}"),
        }
        assert_eq!(Analysis::of(draft.project.clone()).errors().next(), None);
        for (file, asset) in &draft.assets {
            assert_eq!(text::read(file, text::write(asset).unwrap().as_bytes()).as_ref(), Ok(asset));
        }
    }
}

fn awkward_value() -> impl Strategy<Value = Value> {
    let values =
        json!([0, 1, 2, 3, 6, -1, 1e-30, 3e38, 1e39, 5121, 5125, u64::MAX, null, "", "b", "scale", "STEP", []]);
    select(values.as_array().unwrap().clone())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn with_any_values_in_its_json(changes in prop::collection::vec((any::<Index>(), awkward_value()), 1..4)) {
        let (mut json, data) = sound_file();
        for (at, value) in changes {
            **at.get_mut(&mut leaves(&mut json)) = value;
        }
        import_or_refuse(&glb(&json, &data));
    }

    #[test]
    fn with_any_numbers_in_its_buffer(changes in prop::collection::vec((any::<Index>(), prop::num::f32::ANY), 1..4)) {
        let (json, mut data) = sound_file();
        for (at, number) in changes {
            *at.get_mut(data.as_chunks_mut().0) = number.to_le_bytes();
        }
        import_or_refuse(&glb(&json, &data));
    }

    #[test]
    fn with_any_byte_changed_or_its_end_cut_off(at: Index, byte: Option<u8>) {
        let (json, data) = sound_file();
        let mut bytes = glb(&json, &data);
        match byte {
            Some(byte) => *at.get_mut(&mut bytes) = byte,
            None => bytes.truncate(at.index(bytes.len())),
        }
        import_or_refuse(&bytes);
    }
}
