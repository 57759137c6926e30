//! `check`: its codes, its positions and its three formats.

use serde_json::json;

use super::{Desk, assert_has};

/// The reference is on line 2. It starts at the 33rd character, which is the 38th byte.
const DANGLING: &str = "Level(id: \"attic\",\nobjects: [(id: \"ключи\", parent: \"shelf\")])\n";

#[test]
fn a_sound_project_has_an_empty_list_of_problems() {
    assert_eq!(Desk::with_game().run(0, "check game --format json").json(), json!({"problems": []}));
}

#[test]
fn a_problem_has_its_code_file_line_and_column_however_the_file_was_saved() {
    let desk = Desk::with_game();
    for (text, code, line, column) in [
        (DANGLING, "unknown-reference", 2, 33),
        ("Level(\n  id: \"main\")", "duplicate-id", 2, 7),
        ("Level(\n  id: \"a\",\n  room: [])", "syntax", 3, 3),
        ("Level(\n<<<<<<< HEAD\n", "syntax", 2, 1),
    ] {
        for saved in [text.into(), text.replace('\n', "\r\n"), format!("\u{feff}{text}")] {
            desk.write("game/levels/чердак.ron", &saved);
            let report = desk.run(1, "check game --format json").json();
            let found = ["code", "severity", "file", "line", "column"].map(|field| &report["problems"][0][field]);
            assert_eq!(json!(found), json!([code, "error", "levels/чердак.ron", line, column]), "{saved:?}");
        }
    }
}

#[test]
fn people_and_github_get_the_same_position() {
    let desk = Desk::with_game();
    desk.write("game/attic.ron", DANGLING);
    let human = desk.run(1, "check game").out;
    assert_has(&human, "attic.ron:2:33");
    assert_has(&human, r#"parent: "shelf""#);
    let github = desk.run(1, "check game --format github").out;
    assert_has(&github, "::error file=game/attic.ron,line=2,col=33,title=unknown-reference::");
}

#[test]
fn warnings_fail_only_when_denied() {
    let desk = Desk::with_game();
    let late = r#"Timeline(id: "t", duration: 1, tracks: [(id: "m", kind: Cues([(time: 2, action: Marker("x"))]))])"#;
    desk.write("game/t.ron", late);
    assert_eq!(desk.run(0, "check game --format json").json()["problems"][0]["severity"], "warning");
    desk.run(1, "check game --deny-warnings");
}

#[test]
fn authors_text_commands_neither_a_terminal_nor_github() {
    let desk = Desk::with_game();
    desk.write("game/attic.ron", DANGLING.replace("shelf", "\u{1b}[2J\\n::stop-commands::x"));
    for format in ["human", "github"] {
        let out = desk.run(1, &format!("check game --format {format}")).out;
        assert!(!out.contains('\u{1b}') && !out.lines().any(|line| line.trim_start().starts_with("::stop")), "{out}");
    }
}

#[test]
fn a_project_with_errors_is_not_run() {
    let desk = Desk::with_game();
    desk.write("game/attic.ron", DANGLING);
    for call in ["play game", "test game", "eval game t --at 0"] {
        assert_has(&desk.run(1, call).err, "attic.ron:2:33");
    }
}
