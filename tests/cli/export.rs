//! `export`, and what a game makes of its bundle.

use std::fs;

use throughline_runtime::{Input, PlayerId, Program, Project, Session};
use throughline_samples::SAMPLES;
use throughline_schemas::content::Asset;

use super::{Desk, assert_has};

fn bundled(desk: &Desk, flags: &str) -> Project {
    desk.run(0, &format!("export bundle game --out game.bundle{flags}"));
    Project::from_bundle(&fs::read(desk.path("game.bundle")).unwrap()).unwrap()
}

#[test]
fn a_bundle_holds_all_of_a_sample_but_its_playtests() {
    for sample in SAMPLES {
        let desk = Desk::new();
        desk.run(0, &format!("new game --sample {}", sample.name));
        let mut whole = Project::load(sample.assets());
        whole.assets.retain(|_, asset| !matches!(asset, Asset::Playtest(_)));
        assert!(bundled(&desk, "") == whole, "{}", sample.name);
        Program::compile(&bundled(&desk, " --release")).unwrap();
    }
}

#[test]
fn a_release_has_no_cheats_debug_objects_or_notes() {
    let desk = Desk::new();
    desk.run(0, "new game --sample manor");
    for (flags, is_there) in [("", true), (" --release", false)] {
        let mut session = Session::new(&Program::compile(&bundled(&desk, flags)).unwrap(), 0);
        session.apply(Input::join(PlayerId(1), [0.0; 3])).unwrap();
        assert_eq!(session.apply(Input::cheat("the_key").by(PlayerId(1))).is_ok(), is_there);
        assert_eq!(session.world_position("twisted_kitchen_cheat").is_some(), is_there);
        desk.run(0, &format!("export json game --out game.json{flags}"));
        for file in ["game.bundle", "game.json"] {
            assert_eq!(
                ["notes", "layout", "debug"].map(|word| desk.read(file).contains(word)),
                [is_there; 3],
                "{file}"
            );
        }
    }
}

#[test]
fn nothing_is_written_while_check_fails_or_a_release_would_lack_something() {
    let desk = Desk::with_game();
    desk.write("game/lab.ron", r#"Level(id: "lab", objects: [(id: "probe", debug: true)])"#);
    desk.write("game/scan.ron", r#"Timeline(id: "scan", duration: 1, root: "prob")"#);
    assert_has(&desk.run(1, "export json game --out out").err, "there is no object called `prob`");
    desk.edit("game/scan.ron", "prob", "probe");
    assert_has(&desk.run(1, "export bundle game --out out --release").err, "a release has no debug objects");
    assert!(!desk.path("out").exists());

    let before = desk.snapshot("game");
    assert_has(&desk.run(2, "export bundle game --out game/project.ron").err, "project's own files");
    assert_has(&desk.run(2, "export bundle game --out nowhere/out").err, "nowhere");
    assert_eq!(desk.snapshot("game"), before);
}

#[test]
fn a_bundle_survives_version_control_and_is_refused_when_cut_short_or_newer() {
    let desk = Desk::with_game();
    let (project, text) = (bundled(&desk, ""), desk.read("game.bundle"));
    let read = |text: &str| Project::from_bundle(text.as_bytes()).map_err(|error| error.to_string());
    assert_eq!(read(&format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))), Ok(project));
    assert!((0..text.len() - 1).filter_map(|length| text.get(..length)).all(|part| read(part).is_err()));
    assert_has(&read(&text.replacen("format 1", "format 3", 1)).unwrap_err(), "this game reads up to 2");
}

#[test]
fn each_shell_gets_completions_for_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Desk::new().run(0, &format!("completions {shell}")).out;
        ["prove", "bundle", "deny-warnings"].into_iter().for_each(|word| assert_has(&script, word));
    }
}

#[test]
fn no_command_writes_over_somebodys_work() {
    let desk = Desk::new();
    desk.run(0, "new game --sample locked-out");
    desk.write("story.yarn", "title: Start");
    desk.write("fr.xlsx", "a week of work");
    desk.write("game/names.ron", r#"Declarations(id: "more", sounds: [(id: "hum", file: "hum.bin")])"#);
    desk.write("game/hum.bin", "mmm");
    desk.write("game/data.json", "[1]");
    desk.write("notes.md", "Ideas");
    let before = desk.snapshot(".");
    for command in [
        "export bundle game --out story.yarn",
        "export json game --out fr.xlsx",
        "export json game --out game/hum.bin",
        "export json game --out game/data.json",
        "export bundle game --out notes.md",
        "strings export game game/names.ron --language fr --force",
        "strings export game story.yarn --language fr --force",
        "prove game --trace game/names.ron",
    ] {
        desk.run(2, command);
        assert_eq!(desk.snapshot("."), before, "{command}");
    }
    for _ in 0..2 {
        desk.run(0, "export bundle game --out game/story.txt");
        assert_has(&desk.run(1, "prove game --trace trace.ron").err, "wrote");
    }
}

#[test]
fn gathering_copies_what_is_named_and_replaces_only_its_own_files() {
    let desk = Desk::with_game();
    desk.write("game/art/hut.gltf", r#"{"asset": {"version": "2.0"}, "images": [{"uri": "skins/wall%20a.png"}]}"#);
    desk.write("game/hut.ron", r#"Model(id: "hut", file: "art/hut.gltf")"#);
    desk.write(
        "game/noises.ron",
        r#"Declarations(id: "noises", sounds: [(id: "bell", file: "bell.wav"), (id: "hush")])"#,
    );
    for file in ["art/skins/wall a.png", "art/unused.png", "bell.wav"] {
        desk.write(&format!("game/{file}"), file);
    }
    desk.write("out/bell.wav", "the game's own");
    let gather = "export bundle game --out out/game.bundle --gather";
    assert_has(&desk.run(2, gather).err, "no earlier export put it there");
    assert!(desk.read("out/bell.wav") == "the game's own" && !desk.path("out/art").exists());

    fs::remove_file(desk.path("out/bell.wav")).unwrap();
    assert_has(&desk.run(0, gather).out, "3 files beside it");
    desk.write("game/bell.wav", "louder");
    desk.run(0, gather);
    assert_eq!([desk.read("out/bell.wav"), desk.read("out/art/skins/wall a.png")], ["louder", "art/skins/wall a.png"]);
    assert!(!desk.path("out/art/unused.png").exists());

    fs::remove_file(desk.path("game/bell.wav")).unwrap();
    assert_has(&desk.run(1, gather).out, "Not gathered: ");
}

#[test]
fn ids_become_constants_that_rust_compiles_and_never_replace_a_source_file() {
    let desk = Desk::new();
    desk.run(0, "new game --sample quarry");
    desk.run(0, "export ids game --for rust --out ids.rs");
    desk.run(0, "export ids game --for Rust --out ids.rs");
    desk.write("lib.rs", "pub mod ids;\npub const LEVEL: &str = ids::level::QUARRY;\n");
    let flags = ["--crate-type=lib", "--emit=metadata", "--edition=2024", "-Dwarnings", "lib.rs"];
    assert!(std::process::Command::new("rustc").args(flags).current_dir(desk.path("")).status().unwrap().success());
    assert_has(&desk.run(2, "export ids game --for c --out lib.rs").err, "somebody's work");
}

#[test]
fn only_a_bundle_for_development_lets_an_editor_attach() {
    let desk = Desk::with_game();
    assert_eq!(["", " --release"].map(|flags| bundled(&desk, flags).is_released), [false, true]);
}
