//! Games in Rust, C and C#, on exported bundles. The tests that need a C compiler with valgrind, or Mono, are ignored
//! unless they are asked for.

#![allow(clippy::unwrap_used)]

#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/manor.rs"]
mod manor;
mod tools;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;
use throughline_document::Draft;
use throughline_interchange::Output;
use throughline_interchange::export::{Format, export, ids};
use throughline_runtime::{Program, Project};
use throughline_samples::{SAMPLES, Sample};
use throughline_schemas::content::Playtest;
use throughline_stage::run_playtest;

use self::tools::{run_c, run_csharp};

fn bundle(project: &Project, folder: &TempDir) -> PathBuf {
    let path = folder.path().join("game.bundle");
    export(Output { project, folder: folder.path(), path: &path }, Format::Bundle, true).unwrap();
    path
}

fn manor_bundle(folder: &TempDir) -> PathBuf {
    bundle(&Draft::from_files(Sample::named("manor").unwrap().files()), folder)
}

fn shop_bundle(folder: &TempDir) -> PathBuf {
    let files = [
        ("project.ron", "Project(format: 1)"),
        ("shop.ron", r#"Level(id: "shop", objects: [(id: "sign")])"#),
        (
            "names.ron",
            r#"Declarations(id: "names", variables: [(id: "price", holds: Int()), (id: "motto", holds: Text())],
                functions: [(id: "price_of", takes: [Text], returns: Int)])"#,
        ),
        (
            "ask.ron",
            r#"Timeline(id: "ask", duration: 1, parameters: [(id: "größe", default: Number(1))],
                on_start: [SetVariable(variable: "price", to: "price_of(\"pie\")")],
                tracks: [(id: "t", side: Server, kind: Property(target: Object("sign"), property: Text, keys: [(time: 0, value: Text("Piés"))]))])"#,
        ),
    ];
    bundle(&Project::load(files), folder)
}

fn played_in_rust(bundle: &Path) -> String {
    let mut log = Vec::new();
    manor::play(bundle, &mut log).unwrap();
    String::from_utf8(log).unwrap()
}

/// The JSON of all that the samples' playtests give, but for what only the editor's log has.
fn samples_outputs() -> Vec<Value> {
    let mut outputs = Vec::new();
    for project in SAMPLES.iter().map(|sample| Draft::from_files(sample.files()).project) {
        let program = Program::compile(&project).unwrap();
        for (site, playtest) in project.all::<Playtest>() {
            let texts = run_playtest(&project, &program, &Default::default(), &site, playtest)
                .outputs
                .into_iter()
                .map(|it| serde_json::to_string(&it));
            outputs.extend(texts.map(|text| serde_json::from_str::<Value>(&text.unwrap()).unwrap()));
        }
    }
    outputs.retain(|output| output["event"] != "hook" && output["event"] != "ignored");
    assert!(outputs.len() > 1000);
    outputs
}

#[test]
fn the_rust_game_finishes_two_missions_across_a_save() {
    let log = played_in_rust(&manor_bundle(&TempDir::new().unwrap()));
    assert!(log.contains(r#""mission":"the_kitchen","stage":"seal_placed""#), "{log}");
    assert!(
        log.contains("transparency of ") && !log.contains("lost: ") && !log.contains(r#""event":"error""#),
        "{log}"
    );
}

#[test]
fn the_rust_game_reloads_a_changed_bundle_and_plays_on_past_a_broken_one() {
    /// Changes the bundle as the game reaches certain outputs.
    struct Meddler(Vec<u8>, PathBuf, Vec<(&'static str, String)>);
    impl Write for Meddler {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            if let Some((_, content)) = self.2.pop_if(|(cue, _)| String::from_utf8_lossy(bytes).contains(*cue)) {
                fs::write(&self.1, content)?;
            }
            self.0.write(bytes)
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let folder = TempDir::new().unwrap();
    let path = manor_bundle(&folder);
    let edited = fs::read_to_string(&path).unwrap().replace("Put both plates and the kettle away", "Tidy up");
    let mut log = Meddler(Vec::new(), path.clone(), vec![("grabbed", edited), ("joined", "half a file".into())]);
    manor::play(&path, &mut log).unwrap();
    let log = String::from_utf8(log.0).unwrap();
    for part in ["not reloaded: this is not a bundle", r#""text":"Tidy up""#, r#""stage":"seal_placed""#] {
        assert!(log.contains(part), "no {part} in {log}");
    }
}

#[test]
fn every_output_of_the_samples_fits_the_published_schema() {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    let schema = serde_json::from_str(include_str!("../../../../schemas/json/output.schema.json")).unwrap();
    compiler.add_resource("output.json", schema).unwrap();
    let compiled = compiler.compile("output.json", &mut schemas).unwrap();
    samples_outputs().iter().for_each(|it| assert!(schemas.validate(it, compiled).is_ok(), "{it}"));
    assert!(schemas.validate(&serde_json::json!({"event": "door", "time": 0, "audience": "all"}), compiled).is_err());
}

#[test]
#[ignore = "needs cc and valgrind"]
fn the_c_game_gives_rusts_outputs_and_is_clean_under_valgrind() {
    let folder = TempDir::new().unwrap();
    let bundle = manor_bundle(&folder);
    assert_eq!(run_c("examples/manor.c", bundle.as_os_str()), played_in_rust(&bundle));
}

#[test]
#[ignore = "needs cc and valgrind"]
fn wrong_calls_from_c_are_errors_and_leak_nothing() {
    let text = fs::read_to_string(shop_bundle(&TempDir::new().unwrap())).unwrap();
    assert_eq!(run_c("tests/hosts/misuse.c", text.as_ref()), "");
}

#[test]
#[ignore = "needs Mono"]
fn the_csharp_game_gives_rusts_outputs() {
    let folder = TempDir::new().unwrap();
    let bundle = manor_bundle(&folder);
    assert_eq!(run_csharp("examples/Manor.cs", &[&bundle]), played_in_rust(&bundle));
}

#[test]
#[ignore = "needs Mono"]
fn the_manuals_csharp_compiles_and_runs_among_an_engines_own_names() {
    let manual = include_str!("../../../../docs/games.md").replace('\r', "");
    let example = manual.split("```csharp\n").nth(1).unwrap().split("```").next().unwrap();
    let (usings, statements): (Vec<_>, Vec<_>) = example.lines().partition(|line| line.starts_with("using "));
    let (folder, names) =
        (TempDir::new().unwrap(), "Input Json Vector3 Quaternion Time Animation Scene Light Camera Link");
    let classes = String::from_iter(names.split(' ').map(|name| format!("class {name} {{}} ")));
    let source = format!(
        "using System; using System.IO; using Engine; {}\nnamespace Engine {{ {classes} }}
        static class Game {{
            static void SetLock(string door, bool locked) {{ }}
            static void Main(string[] arguments) {{ var path = arguments[0]; {} }}
        }}",
        usings.join("\n"),
        statements.join("\n")
    );
    let path = folder.path().join("Game.cs");
    fs::write(&path, source).unwrap();
    assert!(!run_csharp(path.to_str().unwrap(), &[&manor_bundle(&folder)]).is_empty());
}

#[test]
#[ignore = "needs cc, valgrind and Mono"]
fn exported_ids_compile_in_c_and_csharp() {
    let names = r#"Declarations(id: "names", variables: [(id: "gold", holds: Int()), (id: "Gold", holds: Int()),
        (id: "variable", holds: Int()), (id: "_", holds: Int()), (id: "_2nd", holds: Int()), (id: "größe", holds: Int())])"#;
    let (project, folder) =
        (Project::load([("project.ron", "Project(format: 1)"), ("n.ron", names)]), TempDir::new().unwrap());
    let written = |language, file: &str, rest: &str| {
        let path = folder.path().join(file);
        let output = Output { project: &project, folder: folder.path(), path: &path };
        ids::export(output, &Program::compile(&project).unwrap(), language).unwrap();
        fs::write(&path, fs::read_to_string(&path).unwrap() + rest).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let main = "#include <stdio.h>\nint main(void) { puts(ID_VARIABLE_GOLD ID_VARIABLE_GOLD_2); return 0; }\n";
    assert_eq!(run_c(&written(ids::Language::C, "ids.c", main), "".as_ref()), "Goldgold\n");
    let main =
        "class Game { static void Main() { System.Console.Write(Ids.Variable.Variable_2 + Ids.Variable.N2nd); } }";
    assert_eq!(run_csharp(&written(ids::Language::CSharp, "Ids.cs", main), &[]), "variable_2nd");
}

/// Whether all that is in `wanted` is in `found`.
fn holds(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (_, Value::Object(fields)) => fields.iter().all(|(name, value)| holds(&found[name], value)),
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| holds(found, wanted))
        }
        (Value::Number(found), Value::Number(wanted)) => {
            (found.as_f64().unwrap() - wanted.as_f64().unwrap()).abs() < 1e-4
        }
        _ => found == wanted,
    }
}

#[test]
#[ignore = "needs Mono"]
fn the_csharp_classes_hold_every_field_of_the_samples_outputs() {
    let (folder, mut outputs) = (TempDir::new().unwrap(), samples_outputs());
    let lines = folder.path().join("outputs.jsonl");
    fs::write(&lines, String::from_iter(outputs.iter().map(|output| format!("{output}\n")))).unwrap();
    let printed = run_csharp("tests/hosts/Binding.cs", &[&shop_bundle(&folder), &lines]);
    assert_eq!(printed.lines().count(), outputs.len());
    for (line, output) in printed.lines().zip(&mut outputs) {
        // These two chose the class.
        output.as_object_mut().unwrap().retain(|name, _| name != "event" && name != "change");
        let found: Value = serde_json::from_str(line).unwrap();
        assert!(holds(&found, output), "{found}\n{output}");
    }
}
