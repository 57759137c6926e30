//! The docked panels and their tabs.

use egui::vec2;

use super::driver::Window;

#[test]
fn the_layout_is_remembered_between_runs_and_outside_the_project() {
    let mut window = Window::manor();
    let (files, usual) = (window.files(), window.at("Inspector tab"));
    let edge = window.rect("Inspector tab").left_center() + vec2(-1.0, 200.0);
    window.drag(edge, edge - vec2(200.0, 0.0));
    let moved = window.at("Inspector tab");
    assert!(usual.x - moved.x > 100.0);

    window.restart();
    assert_eq!((window.at("Inspector tab"), window.files()), (moved, files));
    assert!(window.shows("house tab") && !window.shows("Start tab"));
    window.command("reset layout");
    assert_eq!(window.at("Inspector tab"), usual);
}

#[test]
fn the_active_tab_is_scrolled_into_sight() {
    let name = |index| format!("a_level_with_a_long_name_{index}");
    let levels: Vec<_> = (0..8).map(|index| format!(r#"Level(id: "{}")"#, name(index))).collect();
    let mut window = Window::with(&levels.iter().map(String::as_str).collect::<Vec<_>>());
    for index in (0..8).chain([0]) {
        window.go_to(&name(index));
        let (tab, view) = (window.rect(&format!("{} tab", name(index))), window.rect("Level view").expand(1.0));
        assert!(view.left() <= tab.left() && tab.right() <= view.right(), "{index}: {tab:?} over {view:?}");
    }
}

#[test]
fn a_kind_of_asset_folds_away_and_the_filter_still_finds_it() {
    let mut window = Window::manor();
    window.click("Fold Timelines");
    assert!(!window.shows("veil_lifts") && window.shows("the_pantry"));
    window.fill("Filter assets", "lifts");
    assert!(window.shows("veil_lifts"));
}

#[test]
fn numbered_assets_are_listed_in_the_order_of_their_numbers() {
    let window = Window::with(&[r#"RuleSet(id: "wave_10")"#, r#"RuleSet(id: "wave_2")"#]);
    assert!(window.at("wave_2").y < window.at("wave_10").y);
}
