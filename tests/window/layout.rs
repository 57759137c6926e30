//! The docked panels and their tabs.

use egui::accesskit::Toggled;
use egui::{Event, Key, Rect, vec2};
use egui_kittest::kittest::NodeT;
use throughline_samples::Sample;

use super::driver::{CTRL, PLAIN, SHIFT, Window};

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
fn a_layout_with_nothing_open_for_it_opens_something() {
    let mut window = Window::with(&[r#"Level(id: "inn")"#, r#"Dialogue(id: "talks", sections: [(id: "door")])"#]);
    window.press(CTRL, Key::Num4);
    assert!(window.is_in_layout("Wire") && window.shows("Story map tab"));
    window.press(CTRL, Key::Num3);
    assert!(window.is_in_layout("Write") && window.shows("Section door"));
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

fn contract_on_a_laptop() -> Window {
    Window::start(Window::builder().with_size([1440.0, 900.0]), &Sample::named("contract").unwrap().files())
}

impl Window {
    fn is_in_layout(&self, name: &str) -> bool {
        self.node(&format!("{name} layout")).accesskit_node().toggled() == Some(Toggled::True)
    }
}

#[test]
fn the_layout_follows_what_is_opened_and_gives_its_main_view_most_of_the_window() {
    let mut window = contract_on_a_laptop();
    let share = |rect: Rect| rect.area() / (1440.0 * 900.0);
    for (id, layout, views) in [
        ("the_firm", "Write", &["Panel of the_firm"][..]),
        ("night_shift", "Wire", &["Graph view"]),
        ("fig", "Build", &["Level view"]),
        ("lamp_turns", "Animate", &["Level view", "Panel of Timeline"]),
    ] {
        window.go_to(id);
        let shown = views.iter().map(|view| share(window.rect(view))).sum::<f32>();
        assert!(window.is_in_layout(layout) && shown >= 0.6, "{layout} gives {shown}");
    }
    window.go_to("night_shift");
    window.press(PLAIN, Key::F5);
    assert!(window.is_in_layout("Play") && share(window.rect("Level view")) >= 0.6);
    window.press(SHIFT, Key::F5);
    assert!(window.is_in_layout("Wire") && window.shows("Graph view"));
}

#[test]
fn each_layout_keeps_its_own_changes_and_a_report_stays_in_sight() {
    let mut window = contract_on_a_laptop();
    let usual = window.rect("Level view");
    window.click("Prefabs tab");
    let smaller = window.rect("Level view");
    assert!(smaller.height() < usual.height() - 100.0);
    window.go_to("night_shift");
    assert_eq!(window.rect("Graph view").bottom(), usual.bottom());
    window.press(CTRL, Key::Num1);
    assert_eq!(window.rect("Level view"), smaller);

    window.click("Playtests tab");
    window.go_to("night_shift");
    assert!(window.shows("honest_work"));
    window.click("Playtests tab");
    window.press(CTRL, Key::Num1);
    assert_eq!(window.rect("Level view"), usual);
}

#[test]
fn one_key_maximises_the_panel_under_the_pointer() {
    let mut window = contract_on_a_laptop();
    window.go_to("fig");
    for panel in ["Level view", "Inspector tab"] {
        let usual = window.rect(panel);
        window.hover(usual.center() + vec2(0.0, 60.0));
        window.press(CTRL, Key::Space);
        assert!(window.rect(panel) != usual && !window.shows("Assets tab"));
        window.press(CTRL, Key::Space);
        assert_eq!(window.rect(panel), usual);
    }
}

#[test]
fn back_and_forward_go_through_what_was_opened() {
    let mut window = contract_on_a_laptop();
    for id in ["fig", "the_firm", "dawn", "night_shift"] {
        window.go_to(id);
    }
    for (key, id, layout) in [
        (Key::OpenBracket, "dawn", "Write"),
        (Key::OpenBracket, "the_firm", "Write"),
        (Key::OpenBracket, "fig", "Build"),
        (Key::CloseBracket, "the_firm", "Write"),
    ] {
        window.press(CTRL, key);
        assert!(window.value("Id") == id && window.is_in_layout(layout), "{id}");
    }
    window.go_to("fig");
    window.press(CTRL, Key::CloseBracket);
    assert_eq!(window.value("Id"), "fig");
}

#[test]
fn a_level_has_few_labels_and_none_on_another_at_any_zoom() {
    let mut window = Window::manor();
    window.hover(window.at("Level view"));
    for zoom in [1.0, 2.5, 0.2, 0.2] {
        window.frame([Event::Zoom(zoom)]);
        window.settle();
        let labels =
            Vec::from_iter(window.labels().iter().filter(|it| it.starts_with("Label ")).map(|it| window.rect(it)));
        // Ten, and that of what is pointed at.
        assert!(labels.len() <= 11 && (zoom < 1.0 || !labels.is_empty()), "{zoom}: {}", labels.len());
        assert!(labels.iter().all(|a| labels.iter().filter(|b| a.intersects(**b)).count() == 1));
    }
}
