//! Exporting from the menu, and the comforts of the window as a whole.

use egui::{Key, Modifiers};
use throughline_runtime::Project;

use super::driver::Window;

#[test]
fn a_bundle_has_the_unsaved_edits_and_the_next_export_remembers_its_choices() {
    let mut window = Window::manor();
    window.command("new rule set");
    window.enter("unsaved");
    window.press(Modifiers::COMMAND, Key::B);
    window.click("For release: leave out cheats, debug objects and notes");
    window.click("Export");
    assert!(window.shows("Exported") && window.document().is_dirty());
    let bundle = window.read("game.bundle");
    assert!(Project::from_bundle(bundle.as_bytes()).is_ok() && bundle.contains("unsaved") && !bundle.contains("debug"));

    window.click("OK");
    window.command("export json");
    window.click("Export");
    assert!(window.read("game.json").contains("\"unsaved\"") && !window.read("game.json").contains("debug"));
}

#[test]
fn an_export_can_take_its_files_along_and_ids_become_constants() {
    let mut window = Window::sample("contract");
    window.press(Modifiers::COMMAND, Key::B);
    window.click("Copy its models, sounds, pictures and recordings to the same folder");
    window.click("Export");
    assert!(window.shows("files beside it") && window.read("game.bundle.files").contains(".png"));

    window.click("OK");
    window.command("export ids");
    window.click("Export");
    assert!(window.read("game.ids.rs").contains(r#"pub const NIGHT_SHIFT: &str = "night_shift";"#));
}

#[test]
fn a_project_with_an_error_is_not_exported() {
    let mut window = Window::with(&[r#"Timeline(id: "t", duration: 1, root: "nothing")"#]);
    window.command("export bundle");
    assert!(window.shows("Mend 1 error before exporting") && !window.shows("Path"));
}

#[test]
fn the_sheet_lists_shortcuts_and_the_interface_scales() {
    let mut window = Window::welcome();
    window.press(Modifiers::SHIFT, Key::F1);
    assert!(window.shows("Prove that no player can get stuck") && window.shows("F9"));
    window.click("Close");

    window.press(Modifiers::COMMAND, Key::Equals);
    assert_eq!(window.harness.ctx.zoom_factor(), 1.1);
    window.press(Modifiers::COMMAND, Key::Num0);
    assert_eq!(window.harness.ctx.zoom_factor(), 1.0);
}
