//! Fails if a part of the runtime's released Rust API has gone or changed.
//!
//! rustdoc's JSON differs from one toolchain to the next, so these tests are ignored unless `.ci/run` asks for them.

mod listing;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
const JSON: [&str; 2] = ["-Zunstable-options", "--output-format=json"];

fn run(command: &mut Command) {
    // This lets a stable toolchain write the JSON.
    let output = command.env("RUSTC_BOOTSTRAP", "1").output().expect("the toolchain should run");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// All that `schemas` does not hide is what the runtime re-exports.
fn current_api() -> BTreeSet<String> {
    let target = Path::new(SCRATCH).join("api");
    run(Command::new(env!("CARGO"))
        .args(["doc", "--locked", "--no-deps", "--lib", "-p", "throughline-runtime", "-p", "throughline-schemas"])
        .args(["-p", "throughline-link"])
        .arg("--target-dir")
        .arg(&target)
        .env("RUSTDOCFLAGS", JSON.join(" ")));
    let mut lines = listing::list(&target.join("doc/throughline_runtime.json"));
    lines.extend(listing::list(&target.join("doc/throughline_schemas.json")));
    lines.extend(listing::list(&target.join("doc/throughline_link.json")));
    for name in lines.iter().filter_map(|line| line.strip_prefix("pub use throughline_runtime::")) {
        let impl_of_it = format!(" for throughline_schemas::{name}");
        let is_listed = lines.iter().any(|line| line.ends_with(&impl_of_it));
        assert!(is_listed, "rustdoc does not list `{name}`: define it outside the hidden modules of `schemas`");
    }
    lines
}

#[test]
#[ignore = "needs the toolchain that CI uses"]
fn the_runtime_keeps_the_api_of_every_release() {
    let current = current_api();
    let text: String = current.iter().map(|line| format!("{line}\n")).collect();
    fs::write(Path::new(SCRATCH).join("api.txt"), text).unwrap();

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/api");
    assert!(folder.join("0.1.0.txt").exists());
    for release in fs::read_dir(folder).unwrap() {
        let release = release.unwrap().path();
        let released = fs::read_to_string(&release).unwrap();
        let gone: Vec<_> = released.lines().filter(|line| !current.contains(*line)).collect();
        assert!(gone.is_empty(), "these lines of {} no longer hold:\n{}", release.display(), gone.join("\n"));
    }
}

fn api_of(source: &str) -> BTreeSet<String> {
    let folder = Path::new(SCRATCH).join("api-example");
    fs::create_dir_all(&folder).expect("a folder");
    fs::write(folder.join("example.rs"), source).expect("a file");
    run(Command::new("rustdoc").args(JSON).args(["--edition=2024", "example.rs", "-o", "."]).current_dir(&folder));
    listing::list(&folder.join("example.json"))
}

#[test]
#[ignore = "needs the toolchain that CI uses"]
fn a_line_goes_exactly_when_a_change_can_break_a_user() {
    let released = "
        #[derive(Clone)] pub struct Door { width: u8 }
        impl Door { pub fn open(&self, speed: u8) {} pub const fn shut(&self) {} }
        pub struct Size { pub x: u8 }
        #[non_exhaustive] pub struct Hit { pub damage: u8 }
        pub enum Side { Left, Right { far: bool } }
        #[non_exhaustive] pub enum Event { Began, #[non_exhaustive] Ended { won: bool } }
        pub trait Host { fn ask(&self); fn tell(&self) {} }
        #[doc(hidden)] pub fn inner() {}";
    let breaking = [
        ("pub fn open(&self, speed: u8) {}", ""),
        ("speed: u8", "speed: u16"),
        ("pub fn open", "#[doc(hidden)] pub fn open"),
        ("const fn shut", "fn shut"),
        ("#[derive(Clone)]", ""),
        ("width: u8", "width: std::rc::Rc<u8>"),
        ("pub x: u8", "pub x: u8, pub y: u8"),
        ("pub x: u8", "pub x: u8, y: u8"),
        ("pub struct Size", "#[non_exhaustive] pub struct Size"),
        ("damage: u8", "damage: f32"),
        ("Left,", "Left, Up,"),
        ("Left,", "Left, #[doc(hidden)] Up,"),
        ("far: bool", "far: bool, high: bool"),
        ("Began,", ""),
        ("Began,", "Began { late: bool },"),
        ("fn ask(&self);", "fn ask(&self); fn wait(&self);"),
        ("fn tell(&self) {}", "fn tell(&self);"),
        ("fn ask(&self);", "fn ask(&self); fn any<T>(&self) {}"),
        ("trait Host", "trait Host: Send"),
    ];
    let harmless = [
        ("impl Door {", "impl Door { pub fn lock(&self) {}"),
        ("speed", "pace"),
        ("pub fn open", "#[deprecated] #[must_use] pub const fn open"),
        ("derive(Clone)", "derive(Clone, Debug)"),
        ("width: u8", "width: u8, pub height: u8"),
        ("pub damage: u8", "pub damage: u8, pub lethal: bool"),
        ("Began,", "Began, Paused,"),
        ("won: bool", "won: bool, score: u8"),
        ("fn ask(&self);", "fn ask(&self); fn wait(&self) {}"),
        ("pub fn inner() {}", "pub fn other() {}"),
    ];
    let promised = api_of(released);
    for (changes, passes) in [(&breaking[..], false), (&harmless[..], true)] {
        for (old, new) in changes {
            assert!(released.contains(old));
            assert_eq!(promised.is_subset(&api_of(&released.replace(old, new))), passes, "`{old}` to `{new}`");
        }
    }
}
