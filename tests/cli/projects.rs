//! `new` and `fmt`, and what all commands share.

use throughline_samples::SAMPLES;

use super::{Desk, assert_has};

#[test]
fn a_new_project_is_sound_tidy_and_named_after_its_folder() {
    let desk = Desk::new();
    desk.run(0, "new jeux/été");
    desk.run(0, "check jeux/été --deny-warnings");
    desk.run(0, "fmt jeux/été/project.ron --check");
    assert_has(&desk.read("jeux/été/project.ron"), r#"name: "été""#);
}

#[test]
fn every_sample_is_sound_and_tidy_and_passes_its_playtests() {
    let desk = Desk::new();
    for name in SAMPLES.iter().map(|sample| sample.name) {
        desk.run(0, &format!("new {name} --sample {name}"));
        desk.run(0, &format!("check {name} --deny-warnings"));
        desk.run(0, &format!("fmt {name} --check"));
        assert!(desk.run(0, &format!("test {name}")).out.starts_with("ok "), "{name} has no playtest");
    }
}

#[test]
fn new_leaves_an_occupied_folder_alone_but_takes_a_fresh_repository() {
    let desk = Desk::new();
    desk.write("mine/poem.txt", "roses");
    let before = desk.snapshot("mine");
    assert_has(&desk.run(2, "new mine").err, "not empty");
    assert_eq!(desk.snapshot("mine"), before);

    desk.write("cloned/.git/HEAD", "");
    desk.run(0, "new cloned");
}

#[test]
fn a_wrong_call_or_an_unreadable_path_is_status_2_and_prints_no_result() {
    let desk = Desk::with_game();
    for call in [
        "check",
        "check nowhere",
        "check game/levels",
        "check game --format xml",
        "fmt nowhere",
        "test nowhere",
        "test game no_such_playtest",
        "play nowhere",
        "eval game no_such_timeline --at 0",
        "eval game t --at soon",
        "new other --sample no_such_sample",
        "import gltf nowhere.gltf --into game",
        "chekc",
    ] {
        let ran = desk.run(2, call);
        assert!(ran.out.is_empty() && ran.err.starts_with("error"), "{call}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let desk = Desk::new();
    desk.run(0, "new game --sample manor");
    desk.write("commands", "wait 1\nhelp\n");
    for call in ["check game", "test game", "eval game title_fade --at 0 1", "play game", "play game --json", "new b"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let input = std::fs::File::open(desk.path("commands")).unwrap();
        let output = desk.command(call).stdin(input).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{call}: {output:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_cannot_be_written_is_status_2() {
    let (desk, full) = (Desk::with_game(), std::fs::File::options().write(true).open("/dev/full").unwrap());
    assert_eq!(desk.command("check game --format json").stdout(full).output().unwrap().status.code(), Some(2));
}

#[test]
fn fmt_check_names_the_untidy_file_and_fmt_mends_it() {
    let desk = Desk::with_game();
    let tidy = desk.snapshot("game");
    desk.write("game/levels/main.ron", desk.read("game/levels/main.ron").replace(".0", "").replace('\n', " "));
    let untidy = desk.snapshot("game");

    assert_eq!(desk.run(1, "fmt game --check").out, "levels/main.ron\n");
    assert_eq!(desk.snapshot("game"), untidy);
    desk.run(0, "fmt game");
    assert_eq!(desk.snapshot("game"), tidy);
}

#[test]
fn a_checkout_with_windows_line_endings_is_tidy() {
    let desk = Desk::with_game();
    desk.write("game/project.ron", desk.read("game/project.ron").replace('\n', "\r\n"));
    desk.run(0, "fmt game --check");
}

#[test]
fn fmt_removes_a_comment_only_when_forced() {
    let desk = Desk::with_game();
    desk.edit("game/project.ron", "Project(", "Project( // ask Mae");
    assert_has(&desk.run(1, "fmt game").err, "--force");
    assert_has(&desk.read("game/project.ron"), "ask Mae");
    desk.run(0, "fmt game --force");
    assert!(!desk.read("game/project.ron").contains("ask Mae"));
}

#[test]
fn fmt_never_writes_over_a_broken_file_and_says_where_it_is_broken() {
    let desk = Desk::with_game();
    desk.write("game/q.ron", "Quest(\n  idd: 1");
    assert_has(&desk.run(1, "fmt game --force").err, "q.ron:2:3");
    assert_eq!(desk.read("game/q.ron"), "Quest(\n  idd: 1");
}
