//! Makes the header, the JSON Schemas, the C# classes and the manual's reference from the Rust types, and fails if what
//! is stored differs. `UPDATE_EXPECT=1` rewrites them.

#![allow(clippy::unwrap_used)]

mod answers;
mod cases;
mod csharp;
mod manual;
mod transcript;

use expect_test::expect_file;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;
use throughline_runtime::Output;
use throughline_runtime::internal::{Action, Query};

fn schema<T: JsonSchema>(settings: SchemaSettings) -> Value {
    settings.into_generator().into_root_schema_for::<T>().into()
}

/// Of inputs, queries and outputs.
fn schemas() -> [Value; 3] {
    let settings = SchemaSettings::draft2020_12;
    [schema::<Action>(settings()), schema::<Query>(settings()), schema::<Output>(settings().for_serialize())]
}

fn answer_schema() -> Value {
    schema::<answers::Answers>(SchemaSettings::draft2020_12().for_serialize())
}

#[test]
fn the_header_is_current() {
    let folder = env!("CARGO_MANIFEST_DIR");
    let builder = cbindgen::Builder::new().with_config(cbindgen::Config::from_root_or_default(folder));
    let mut header = Vec::new();
    builder.with_src(format!("{folder}/src/lib.rs")).generate().unwrap().write(&mut header);
    expect_file!["../../include/throughline.h"].assert_eq(&String::from_utf8(header).unwrap());
}

#[test]
fn the_json_schemas_are_current() {
    for (name, schema) in ["input", "query", "output"].into_iter().zip(schemas()).chain([("answer", answer_schema())]) {
        expect_file![format!("../../../../schemas/json/{name}.schema.json")].assert_eq(&format!("{schema:#}\n"));
    }
}

#[test]
fn the_csharp_classes_are_current() {
    let [inputs, queries, outputs] = schemas();
    expect_file!["../../csharp/Throughline/Requests.g.cs"].assert_eq(&csharp::requests(&inputs, &queries));
    expect_file!["../../csharp/Throughline/Answers.g.cs"].assert_eq(&csharp::answers(&queries, &answer_schema()));
    expect_file!["../../csharp/Throughline/Outputs.g.cs"].assert_eq(&csharp::outputs(&outputs));
}

#[test]
fn the_manuals_reference_is_current() {
    expect_file!["../../../../docs/host-reference.md"].assert_eq(&manual::page(&schemas()));
}
