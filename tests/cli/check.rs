//! `check`: its codes, its positions, its three formats, its fixes and its waivers. And `explain`.

use serde_json::json;
use throughline_samples::SAMPLES;

use super::{Desk, Ran, assert_has};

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

#[test]
fn every_sample_passes_with_warnings_denied() {
    let desk = Desk::new();
    for name in SAMPLES.iter().map(|sample| sample.name) {
        desk.run(0, &format!("new {name} --sample {name}"));
        desk.run(0, &format!("check {name} --deny-warnings"));
    }
}

#[test]
fn a_duplicate_shows_both_places_in_every_format() {
    let desk = Desk::with_game();
    desk.write("game/z.ron", "Level(id: \"z\",\n  rooms: [(id: \"room\")])");
    let first = desk.read("game/levels/main.ron").lines().position(|line| line.contains(r#""room""#)).unwrap() + 1;
    let human = desk.run(1, "check game").out;
    for part in ["z.ron:2:16", "^^^^^^", &format!("levels/main.ron:{first}"), "first defined here"] {
        assert_has(&human, part);
    }
    assert_eq!(desk.run(1, "check game --format json").json()["problems"][0]["related"]["line"], first);
    assert_has(&desk.run(1, "check game --format github").out, &format!("%0Agame/levels/main.ron:{first}:"));
}

#[test]
fn one_run_reports_mistakes_of_every_stage() {
    let desk = Desk::with_game();
    desk.write("game/a.ron", r#"RuleSet(id: "a", efects: [])"#);
    desk.write("game/b.ron", DANGLING);
    desk.write(
        "game/c.ron",
        r#"Timeline(id: "c c", duration: 1, tracks: [(id: "m", kind: Cues([(time: 2, action: Marker(""))]))])"#,
    );
    assert_eq!(
        codes(&desk.run(1, "check game --format json")),
        ["syntax", "unknown-reference", "malformed-id", "past-the-end"]
    );
}

fn codes(ran: &Ran) -> Vec<String> {
    ran.json()["problems"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap().into()).collect()
}

/// A malformed id that is in use, a slip of capitals, and a slip that takes a guess.
const SLOPPY: &str = r#"Level(id: "attic", objects: [
    (id: "old shelf"), (id: "jar", parent: "old shelf"), (id: "lid", parent: "Jar"), (id: "moth", parent: "lidd"),
])"#;

#[test]
fn fix_makes_only_the_safe_fixes_says_which_and_reports_the_rest_in_the_new_text() {
    let desk = Desk::with_game();
    desk.write("game/attic.ron", SLOPPY);
    assert_has(&desk.run(1, "check game").out, "--fix can mend this: Change to `jar`");
    assert_eq!(desk.read("game/attic.ron"), SLOPPY);

    let report = desk.run(1, "check game --fix --format json").json();
    let fixed = Vec::from_iter(report["fixed"].as_array().unwrap().iter().map(|it| &it["fix"]));
    assert_eq!(fixed, ["Name it `old_shelf`", "Change to `jar`"]);
    let text = desk.read("game/attic.ron");
    assert_eq!(text.matches("old_shelf").count(), 2);
    let [left] = &report["problems"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(left["line"], text.lines().position(|line| line.contains("lidd")).unwrap() + 1);
    assert_eq!(left["fix"], json!({"label": "Change to `lid`", "safe": false}));

    let before = desk.snapshot("game");
    assert_eq!(desk.run(1, "check game --fix --format json").json()["fixed"], json!([]));
    assert_eq!(desk.snapshot("game"), before);
}

#[test]
fn fix_loses_no_comment_unless_forced_and_still_mends_the_other_files() {
    let desk = Desk::with_game();
    let commented = format!("// Ask Ann.\n{}", SLOPPY.replace("lidd", "lid"));
    desk.write("game/attic.ron", &commented);
    desk.write("game/shed.ron", r#"Level(id: "the shed")"#);
    let ran = desk.run(1, "check game --fix");
    assert_has(&ran.out, "fixed[malformed-id] shed.ron › id: Name it `the_shed`");
    assert_has(&ran.err, "attic.ron has comments");
    assert_eq!(desk.read("game/attic.ron"), commented);
    // Nothing leads to either level.
    assert_has(&desk.run(0, "check game --fix --force").out, "0 errors, 2 warnings, 2 fixed");
}

#[test]
fn fix_writes_nothing_while_a_file_is_unreadable() {
    let desk = Desk::with_game();
    desk.write("game/attic.ron", SLOPPY);
    desk.write("game/user.ron", r#"Timeline(id: "t", duraton: 1, root: "old shelf")"#);
    let before = desk.snapshot("game");
    desk.run(1, "check game --fix");
    assert_eq!(desk.snapshot("game"), before);
}

#[test]
fn a_waived_warning_passes_the_gate_until_its_waiver_goes_stale() {
    let desk = Desk::with_game();
    desk.write("game/t.ron", r#"Timeline(id: "t", duration: 1)"#);
    assert_eq!(codes(&desk.run(1, "check game --deny-warnings --format json")), ["unused-asset"]);
    desk.edit("game/t.ron", "1", r#"1, waivers: [(code: "unused-asset", reason: "The game runs it.")]"#);
    assert_has(&desk.run(0, "check game --deny-warnings").out, "0 warnings, 1 waived");

    desk.write("game/p.ron", r#"Playtest(id: "p", steps: [Do("run t")])"#);
    assert_eq!(codes(&desk.run(1, "check game --deny-warnings --format json")), ["unused-waiver"]);
    desk.run(0, "check game --deny-warnings --fix");
    assert!(!desk.read("game/t.ron").contains("waivers"));
}

#[test]
fn explain_lists_the_codes_explains_each_and_suggests_on_a_slip() {
    let desk = Desk::new();
    let list = desk.run(0, "explain").out;
    for code in ["syntax", "duplicate-id", "unknown-reference", "unused-asset"] {
        assert_has(&list, code);
        let text = desk.run(0, &format!("explain {code}")).out;
        assert!(text.contains(&format!("[{code}]")) && text.lines().count() > 4, "{text}");
        assert_eq!(text.contains("waivers:"), code == "unused-asset");
    }
    assert_has(&desk.run(2, "explain duplicate_id").err, "did you mean `duplicate-id`?");
}
