//! The Problems panel, and the badges.

use egui::Key;
use throughline_schemas::content::{Level, Timeline};

use super::driver::{ALT, CTRL, PLAIN, Window};

/// Three references that are slips and one that is none, and no spawn point.
const LEVEL: &str = r#"Level(id: "attic", rooms: [(id: "loft")],
    objects: [(id: "shelf"), (id: "jar", parent: "shelv"), (id: "lid", parent: "jarr"), (id: "moth", parent: "wardrobe")],
    volumes: [(id: "nook", parent: "shelff", shape: Sphere(radius: 1)), (id: "sound", position: (3, 0, 3), shape: Sphere(radius: 1))])"#;
const SPARE: &str = r#"Timeline(id: "spare", duration: 1)"#;

const SHELV: &str = "there is no object called `shelv`";
const UNUSED: &str = "nothing uses the timeline `spare`";
const NO_SPAWN: &str = "this level has no spawn point";

fn parents(window: &Window) -> Vec<String> {
    let level = window.asset::<Level>("attic");
    let all = level.objects.iter().map(|it| &it.parent).chain(level.volumes.iter().map(|it| &it.parent));
    all.flatten().map(ToString::to_string).collect()
}

#[test]
fn problems_are_filtered_by_text_severity_and_code() {
    let mut window = Window::with(&[LEVEL, SPARE]);
    let listed = |window: &Window| [SHELV, UNUSED, NO_SPAWN].map(|message| window.shows(message));
    assert_eq!(listed(&window), [true; 3]);

    window.click("Show errors");
    assert_eq!(listed(&window), [false, true, true]);
    window.fill("Every code", "unused");
    assert_eq!(listed(&window), [false, true, false]);
    window.click("Show warnings");
    assert!(window.shows("No problem matches the filter"));

    window.click("Show errors");
    window.click("Show warnings");
    window.fill("unused-asset", "every");
    window.click("Filter problems");
    window.type_text("attic jar");
    assert_eq!(listed(&window), [true, false, false]);
}

#[test]
fn a_chosen_problem_is_explained_and_its_fix_is_one_step() {
    let mut window = Window::with(&[LEVEL]);
    window.click(SHELV);
    assert!(window.shows("A reference names nothing") && !window.shows("Waive…"), "an error cannot be waived");
    window.one_step(|window| window.click("Change to `shelf`"));
    assert_eq!(parents(&window), ["shelf", "jarr", "wardrobe", "shelff"]);
    assert!(!window.shows(SHELV));
}

#[test]
fn fixing_all_of_a_kind_is_one_step_and_leaves_what_has_no_fix() {
    let mut window = Window::with(&[LEVEL]);
    window.click(SHELV);
    window.one_step(|window| {
        window.click("Fix all of this kind");
        assert!(window.shows("Fixed 3 of 4 problems"));
    });
    assert_eq!(parents(&window), ["shelf", "jar", "wardrobe", "shelf"]);
    assert!(window.shows(NO_SPAWN));
}

#[test]
fn a_fix_from_its_row_can_add_content_or_delete_an_asset() {
    let mut window = Window::with(&[LEVEL, SPARE]);
    window.one_step(|window| window.click("Fix: Add a spawn point"));
    assert_eq!(window.asset::<Level>("attic").spawn_points.len(), 1);
    window.one_step(|window| window.click("Fix: Delete `spare`"));
    assert!(window.project().find::<Timeline>("spare").is_none() && !window.shows(NO_SPAWN));
}

#[test]
fn the_keyboard_chooses_fixes_and_goes_to_a_problem() {
    let mut window = Window::with(&[LEVEL]);
    window.click("Filter problems");
    [Key::ArrowDown, Key::ArrowDown, Key::ArrowDown, Key::ArrowUp].into_iter().for_each(|key| window.press(PLAIN, key));
    window.press(ALT, Key::Enter);
    assert_eq!(parents(&window), ["shelv", "jar", "wardrobe", "shelff"]);

    window.type_text("nook");
    assert!(!window.shows("Hooks"));
    window.press(PLAIN, Key::Enter);
    assert!(window.shows("Hooks"), "the volume is in the inspector");
}

#[test]
fn a_warning_is_waived_with_a_reason_that_is_saved_and_can_be_taken_back() {
    let mut window = Window::with(&[SPARE]);
    window.click("Problems (1) tab");
    window.click(UNUSED);
    window.click("Waive…");
    window.press(PLAIN, Key::Enter);
    assert!(window.asset::<Timeline>("spare").waivers.is_empty(), "it takes a reason");
    window.one_step(|window| window.enter("The game runs it."));
    assert!(window.shows("No problems") && !window.shows(UNUSED));
    window.press(CTRL, Key::S);
    assert!(window.read("game/0.ron").contains(r#"reason: "The game runs it.""#));

    window.click("Show waived warnings");
    window.click(UNUSED);
    assert!(window.shows("Waived: The game runs it."));
    window.one_step(|window| window.click("Remove the waiver"));
    assert!(window.shows("Problems (1)"));
}

#[test]
fn assets_and_volumes_wear_the_badge_of_their_worst_problem_until_it_is_fixed() {
    let mut window = Window::with(&[LEVEL, SPARE]);
    let badges =
        |window: &Window, name: &str| window.labels().iter().filter(|it| **it == format!("Badge on {name}")).count();
    assert_eq!(["attic: error", "spare: warning", "nook: error"].map(|name| badges(&window, name)), [1; 3]);
    window.click("Outliner tab");
    assert_eq!(badges(&window, "nook: error"), 2, "in the level's view and in the outliner");
    assert!(!window.shows("Badge on sound"));

    window.click("there is no object called `shelff`");
    window.click("Change to `shelf`");
    assert!(!window.shows("Badge on nook"));
}
