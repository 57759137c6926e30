//! Work is never lost: not to a crash, a panic, another program or another editor.

use std::fs;

use egui::Key;
use egui::style::NumberFormatter;
use throughline_document::{Document, Overwrite, Progress};
use throughline_schemas::content::{Level, Quest};

use super::driver::{CTRL, Window};

const HALL: &str = r#"Level(id: "hall", notes: "as saved")"#;
const ERRAND: &str = r#"Quest(id: "errand", start: "done", nodes: [(id: "done", ends: Success)])"#;

/// With an unsaved note on the level, which is in `0.ron`.
fn with_unsaved_note() -> Window {
    let mut window = Window::with(&[HALL, ERRAND]);
    window.go_to("hall");
    window.click("Notes");
    window.press(CTRL, Key::A);
    window.type_text("mine");
    window.click("Problems tab");
    window.wait(1.5);
    window.settle();
    window
}

impl Window {
    fn notes(&self) -> &str {
        &self.asset::<Level>("hall").notes
    }

    fn change_outside(&mut self, file: &str, from: &str, to: &str) {
        self.write(file, self.read(file).replace(from, to));
    }
}

#[test]
fn unsaved_work_comes_back_after_a_crash_and_after_a_second_one() {
    let mut window = with_unsaved_note();
    let files = window.files();
    for _ in 0..2 {
        window.restart();
        assert!(window.shows("Your work was recovered") && window.document().is_dirty());
        assert_eq!((window.notes(), window.files()), ("mine", files.clone()));
    }
    window.click("OK");
    window.undo();
    assert_eq!((window.notes(), window.document().is_dirty()), ("as saved", false));
}

#[test]
fn work_that_was_saved_or_given_up_does_not_come_back() {
    let mut window = with_unsaved_note();
    window.press(CTRL, Key::S);
    window.restart();
    assert!(!window.shows("recovered") && window.notes() == "mine");

    let mut window = with_unsaved_note();
    window.command("Close project");
    window.click("Don't save");
    window.restart();
    assert!(!window.shows("recovered") && window.notes() == "as saved");
}

#[test]
fn recovered_work_does_not_replace_a_file_that_has_changed_since_unasked() {
    let mut window = with_unsaved_note();
    window.change_outside("game/0.ron", "as saved", "theirs");
    window.restart();
    window.click("OK");
    assert!(window.shows("Changed here and outside") && window.notes() == "mine");
}

#[test]
fn a_file_that_is_changed_outside_reloads_as_an_undoable_step() {
    let mut window = with_unsaved_note();
    window.change_outside("game/1.ron", r#"id: "errand","#, r#"id: "errand", title: "Theirs","#);
    window.wait_until(|window| window.asset::<Quest>("errand").title == "Theirs");
    assert_eq!(window.notes(), "mine");
    window.undo();
    assert_eq!((window.notes(), &*window.asset::<Quest>("errand").title), ("mine", ""));
}

#[test]
fn where_both_have_changed_a_file_the_author_chooses() {
    for (choice, kept) in [("Keep mine", "mine"), ("Take theirs", "theirs")] {
        let mut window = with_unsaved_note();
        window.change_outside("game/0.ron", "as saved", "theirs");
        window.wait_until(|window| window.shows("Changed here and outside"));
        window.settle();
        window.click(choice);
        window.press(CTRL, Key::S);
        assert!(window.notes() == kept && window.read("game/0.ron").contains(kept) && !window.document().is_dirty());
        window.undo();
        assert_eq!(window.notes(), if kept == "theirs" { "mine" } else { "as saved" });
    }
}

#[test]
fn a_switch_of_branches_adds_removes_and_breaks_files_and_a_switch_back_mends_them() {
    let mut window = Window::with(&[HALL, ERRAND]);
    let before = window.project();
    fs::remove_file(window.path("game/1.ron")).unwrap();
    window.write("game/new/attic.ron", r#"Level(id: "attic")"#);
    window.write("game/0.ron", format!("<<<<<<< HEAD\n{HALL}"));
    window.wait_until(|window| window.project() == window.on_disk());
    window.click("Problems tab");
    assert!(window.shows("conflict markers") && !window.document().is_dirty());

    fs::remove_dir_all(window.path("game/new")).unwrap();
    window.write("game/0.ron", HALL);
    window.write("game/1.ron", ERRAND);
    window.wait_until(|window| window.project() == before);
}

#[test]
fn a_project_whose_folder_is_deleted_stays_open_and_can_be_saved_again() {
    let mut window = Window::with(&[HALL, ERRAND]);
    let before = window.project();
    fs::remove_dir_all(window.path("game")).unwrap();
    window.wait_until(|window| window.document().is_dirty());
    window.settle();
    window.press(CTRL, Key::S);
    assert_eq!(window.on_disk(), before);
}

#[test]
fn a_second_editor_takes_none_of_the_firsts_unsaved_work_and_its_saves_show_up() {
    let mut first = with_unsaved_note();
    let (_, others) = throughline_document::Recovery::begin(&first.path("recovery"), &first.path("game")).unwrap();
    assert!(others.has_it_open && others.left_behind.is_empty());

    let mut second = Document::open(&first.path("game"), &Progress::default()).unwrap();
    second.transact("Delete", |draft| draft.assets.remove("1.ron"));
    second.save(Overwrite::Carefully).unwrap();
    first.wait_until(|window| window.project().assets.len() == 2);
    first.press(CTRL, Key::S);
    assert_eq!((first.on_disk(), first.notes()), (first.project(), "mine"));
}

#[test]
fn a_panic_in_a_panel_is_told_with_its_place_and_the_work_can_still_be_saved() {
    let mut window = with_unsaved_note();
    let usual = window.harness.ctx.global_style().number_formatter.clone();
    window.expects_faults = true;
    // The level's toolbar has a number that is formatted by the style.
    window
        .harness
        .ctx
        .all_styles_mut(|style| style.number_formatter = NumberFormatter::new(|_, _| panic!("no digits")));
    window.settle();
    assert!(window.shows("The panel hall has a bug") && window.shows("no digits, at ") && window.shows("safety.rs"));
    window.click("OK");
    window.press(CTRL, Key::S);
    assert!(window.read("game/0.ron").contains("mine") && !window.shows("Level view"));

    window.harness.ctx.all_styles_mut(|style| style.number_formatter = usual.clone());
    window.click("Show it again");
    assert!(window.shows("Level view"));
}

#[test]
fn a_project_of_a_newer_format_opens_read_only() {
    let mut window =
        Window::start(Window::builder(), &[("project.ron", b"Project(format: 99)"), ("0.ron", HALL.as_bytes())]);
    window.go_to("hall");
    window.fill("Notes", "mine");
    assert!(window.shows("Read-only") && window.notes() == "as saved" && !window.document().is_dirty());
}
