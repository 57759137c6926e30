//! Content needs a newer format exactly when it holds something that the released ones lack.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use throughline_schemas::{Project, bundle, format, text};

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).expect(path)
}

/// Each struct and variant of a JSON Schema, by its name in Rust, with the schema of what it holds.
fn records(path: &str) -> BTreeMap<String, Value> {
    let mut schema: Value = serde_json::from_str(&read(path)).expect("JSON");
    remove_descriptions(&mut schema);
    let mut records = BTreeMap::new();
    for (name, definition) in schema["$defs"].as_object().expect("definitions") {
        if definition["properties"].is_object() {
            records.insert(name.clone(), definition.clone());
            continue;
        }
        for case in definition["oneOf"].as_array().map_or(std::slice::from_ref(definition), Vec::as_slice) {
            for plain in case["enum"].as_array().into_iter().flatten().chain(case.get("const")) {
                records.insert(format!("{name}::{}", rust_name(plain.as_str().expect("a name"))), json!({}));
            }
            for (variant, holds) in case["properties"].as_object().into_iter().flatten() {
                records.insert(format!("{name}::{variant}"), holds.clone());
            }
        }
    }
    records
}

fn remove_descriptions(schema: &mut Value) {
    match schema {
        Value::Object(entries) => {
            entries.retain(|key, value| key != "description" || !value.is_string());
            entries.values_mut().for_each(remove_descriptions);
        }
        Value::Array(entries) => entries.iter_mut().for_each(remove_descriptions),
        _ => {}
    }
}

/// Some variants are written in capitals, as `WAITING_FOR_PLAYERS` is.
fn rust_name(written: &str) -> String {
    if written.chars().any(char::is_lowercase) {
        return written.into();
    }
    written.split('_').map(|word| format!("{}{}", &word[..1], word[1..].to_lowercase())).collect()
}

/// Each released format's number and records.
fn released() -> Vec<(u32, BTreeMap<String, Value>)> {
    let count = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("derive/formats")).expect("listings").count();
    let schema = |format| records(&format!("../tests/fixtures/format-{format}/export.schema.json"));
    (1..=count as u32).map(|format| (format, schema(format))).collect()
}

#[test]
fn the_listing_of_each_format_names_what_its_release_could_read() {
    for (format, records) in released() {
        let mut expected = String::new();
        for (name, record) in &records {
            let fields = record["properties"].as_object().into_iter().flatten();
            expected += &fields.fold(name.clone(), |line, (field, _)| line + " " + field);
            expected += "\n";
        }
        assert!(read(&format!("derive/formats/{format}.txt")) == expected, "{format}.txt should be:\n{expected}");
    }
}

/// The listings have only names, so a change of type under an old name would not raise the format.
#[test]
fn what_was_released_keeps_its_type() {
    let current = records("json/export.schema.json");
    for (_, records) in released() {
        for (name, released) in records {
            let mut now = current.get(&name).unwrap_or_else(|| panic!("{name} is gone")).clone();
            if let Some(fields) = now.get_mut("properties").and_then(Value::as_object_mut) {
                fields.retain(|field, _| released["properties"].get(field).is_some());
            }
            assert_eq!(now, released, "{name}");
        }
    }
}

#[test]
fn a_new_field_variant_or_kind_of_asset_needs_format_2_unless_it_is_left_out() {
    for (needed, source) in [
        (1, r#"Level(id: "a", rooms: [(id: "r")], objects: [(id: "o", look: Mesh(3), visible: false)])"#),
        (
            1,
            r#"Level(id: "a", sun: (), links: [], rooms: [(id: "r", solid: true)], objects: [(id: "o", solid: false)])"#,
        ),
        (2, r#"Level(id: "a", objects: [(id: "o"), (id: "p", solid: true)])"#),
        (2, r#"Level(id: "a", rooms: [(id: "r", solid: false)])"#),
        (2, r#"Level(id: "a", objects: [(id: "o", look: Light())])"#),
        (2, r#"Level(id: "a", sun: (shadows: false))"#),
        (2, r#"Level(id: "a", open_ground: Off)"#),
        (2, r#"Level(id: "a", links: [(id: "l")])"#),
        (2, r#"Playtest(id: "p", level: "a")"#),
        (2, r#"Model(id: "m")"#),
    ] {
        assert_eq!(format::oldest([&text::read(&"a.ron".into(), source.as_bytes()).unwrap()]), needed, "{source}");
    }
}

#[test]
fn a_bundle_states_what_it_needs_whatever_its_project_says() {
    for (stated, asset, needed) in [(1, r#"Model(id: "m")"#, 2), (2, r#"Level(id: "a")"#, 1)] {
        let project = Project::load([("project.ron", &*format!("Project(format: {stated})")), ("a.ron", asset)]);
        let bundle = bundle::write(&project).unwrap();
        assert!(bundle.starts_with(&format!("Throughline bundle, format {needed},")), "{bundle}");
        assert_eq!(format::stated(&Project::from_bundle(bundle.as_bytes()).unwrap()), needed);
    }
}

#[test]
fn the_bundle_of_format_1_is_written_as_its_release_wrote_it() {
    let released = read("../tests/fixtures/format-1/manor.bundle");
    assert!(bundle::write(&Project::from_bundle(released.as_bytes()).unwrap()).unwrap() == released);
}
