//! Which panel a command reaches: never one that is hidden, and none while a menu is open.

use egui::{Key, vec2};
use egui_kittest::kittest::NodeT;
use throughline_schemas::content::{Level, Missions, Quest};

use super::driver::{CTRL, PLAIN, SHIFT, Window};
use super::timeline::{STAGE, open};

const CHORES: &str = r#"Missions(id: "chores", missions: [(id: "knock", automatic: true, objective: Click("door")),
    (id: "light", automatic: true, objective: Click("lamp"))])"#;

const SHOW: &str = r#"Timeline(id: "show", duration: 1, tracks: [(id: "swing",
    kind: Property(target: Object("door"), property: Position, keys: [(time: 1, value: Vector(0, 1, 0))]))])"#;

/// The missions are in front of the level, and one of them is selected.
fn with_a_mission_selected() -> Window {
    let mut window = Window::with(&[STAGE, CHORES]);
    window.click("chores");
    window.click("Node knock");
    window
}

/// The numbers of objects and of missions.
fn counts(window: &Window) -> [usize; 2] {
    [window.asset::<Level>("stage").objects.len(), window.asset::<Missions>("chores").missions.len()]
}

fn is_greyed(window: &Window, name: &str) -> bool {
    window.node(name).accesskit_node().is_disabled()
}

fn is_greyed_in_menu(window: &mut Window, menu: &str, name: &str) -> bool {
    window.click(menu);
    let is_greyed = is_greyed(window, name);
    window.press(PLAIN, Key::Escape);
    is_greyed
}

#[test]
fn delete_in_the_level_spares_a_mission_in_a_hidden_tab() {
    let mut window = with_a_mission_selected();
    window.click("stage tab");
    window.hover(window.at("Level view"));
    for (modifiers, key) in [(PLAIN, Key::Delete), (CTRL, Key::X), (CTRL, Key::D), (SHIFT, Key::L)] {
        window.press(modifiers, key);
        assert!(!window.document().is_dirty(), "{key:?}");
    }
    assert!(is_greyed_in_menu(&mut window, "Edit", "Delete"));

    window.click("chores tab");
    assert!(!is_greyed_in_menu(&mut window, "Edit", "Delete"));
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert_eq!(counts(&window), [7, 1]);
}

#[test]
fn of_a_mixed_selection_only_what_the_focused_panel_shows_is_deleted() {
    let mut window = with_a_mission_selected();
    window.click("Outliner tab");
    window.hold(SHIFT);
    window.click("card");
    window.hold(PLAIN);
    assert!(window.shows("editing 1 of 2 selected"));
    window.press(PLAIN, Key::Delete);
    assert_eq!(counts(&window), [6, 2]);
}

#[test]
fn nothing_is_pasted_into_a_level_that_is_not_on_show() {
    let mut window = Window::with(&[STAGE, CHORES]);
    window.go_to("card");
    window.press(CTRL, Key::C);
    window.click("chores");
    window.hover(window.at("Graph view"));
    window.press(CTRL, Key::V);
    assert_eq!(counts(&window), [7, 2]);
    assert!(is_greyed_in_menu(&mut window, "Edit", "Paste"));

    window.click("stage tab");
    window.one_step(|window| window.press(CTRL, Key::V));
    assert_eq!(counts(&window), [8, 2]);
}

#[test]
fn the_tools_of_a_hidden_level_are_not_changed() {
    let mut window = with_a_mission_selected();
    window.press(PLAIN, Key::V);
    assert!(is_greyed_in_menu(&mut window, "Level", "Place volume"));
    window.click("stage tab");
    window.click_at(window.at("Level view"));
    assert!(!window.document().is_dirty());
}

#[test]
fn keys_that_are_typed_in_an_open_menu_fire_no_shortcut_behind_it() {
    let openers: [fn(&mut Window); 2] =
        [|window| window.click("Edit"), |window| window.right_click_at(window.at("object card"))];
    for open_menu in openers {
        let mut window = open(&[]);
        window.go_to("card");
        open_menu(&mut window);
        for key in [Key::Delete, Key::M, Key::K, Key::V] {
            window.press(PLAIN, key);
            assert!(window.shows("Duplicate") && !window.document().is_dirty(), "{key:?}");
        }
        window.press(PLAIN, Key::Escape);
        window.one_step(|window| window.press(PLAIN, Key::M));
    }
}

#[test]
fn a_player_stands_still_while_a_menu_is_open() {
    let mut window = Window::with(&[STAGE]);
    window.press(PLAIN, Key::F5);
    window.wait(2.0);
    let feet = window.at("Body of player 1");
    window.click("Edit");
    window.key(Key::W, true);
    window.wait(0.5);
    assert_eq!(window.at("Body of player 1"), feet);
    window.press(PLAIN, Key::Escape);
    window.wait(0.5);
    assert_ne!(window.at("Body of player 1"), feet);
}

#[test]
fn the_focus_stays_while_the_pointer_crosses_other_panels_and_the_inspector_is_used() {
    let mut window = open(&[]);
    window.click("Key door position at 1 s");
    window.hover(window.at("Level view"));
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert_eq!(window.times("show", 0), [0.0, 2.0]);

    window.go_to("card");
    window.press(CTRL, Key::C);
    window.fill("Position X", "2");
    window.one_step(|window| window.press(CTRL, Key::V));
}

#[test]
fn frame_goes_to_the_view_under_the_pointer() {
    let mut window = open(&[]);
    window.go_to("lamp");
    let before = window.at("object lamp");
    window.click("Timeline tab");
    window.hover(window.rect("Level view").left_top() + vec2(20.0, 20.0));
    window.press(PLAIN, Key::F);
    let middle = window.at("Level view");
    assert!(window.at("object lamp").distance(middle) < before.distance(middle) / 2.0);
}

#[test]
fn the_palette_greys_out_a_command_that_does_not_apply() {
    let mut window = with_a_mission_selected();
    window.click("stage tab");
    window.command("lay out auto");
    assert!(is_greyed(&window, "Lay out automatically") && !window.document().is_dirty());
    window.click("Lay out automatically");
    assert!(!window.document().is_dirty());
    window.press(PLAIN, Key::Escape);

    window.click("chores tab");
    window.one_step(|window| window.command("lay out auto"));
}

#[test]
fn a_look_at_a_report_leaves_the_focus_where_it_is() {
    let mut window = Window::with(&[STAGE, CHORES]);
    window.go_to("card");
    window.press(CTRL, Key::X);
    assert!(window.shows("Cut 1 thing"));
    window.click("Problems tab");
    window.one_step(|window| window.press(CTRL, Key::V));
    assert_eq!(counts(&window), [7, 2]);
}

#[test]
fn delete_in_an_open_menu_leaves_a_graphs_selection_alone() {
    let mut window = with_a_mission_selected();
    window.click("Edit");
    window.press(PLAIN, Key::Delete);
    window.one_step(|window| window.click("Delete"));
    assert_eq!(counts(&window), [7, 1]);
}

#[test]
fn a_problem_with_a_whole_node_selects_it_and_leaves_the_keys_free() {
    let quest = r#"Quest(id: "q", automatic: true, start: "a", nodes: [(id: "a", ends: Success), (id: "stray", ends: Failure)])"#;
    let mut window = Window::with(&[quest]);
    window.click("Problems (1) tab");
    let problem = window.labels().into_iter().find(|label| label.contains("`stray`")).unwrap();
    window.click(&problem);
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert_eq!(window.asset::<Quest>("q").nodes.len(), 1);
}

#[test]
fn a_duplicated_asset_opens_in_place_of_its_original() {
    let mut window = Window::with(&[STAGE, CHORES]);
    window.click("chores");
    window.press(CTRL, Key::D);
    assert!(window.shows("chores_2 tab") && window.shows("Node knock_2"));
}

#[test]
fn keying_an_object_that_has_no_track_keys_no_other() {
    let mut window = Window::with(&[STAGE, SHOW]);
    window.go_to("show");
    window.go_to("card");
    window.press(PLAIN, Key::K);
    assert!(!window.document().is_dirty() && window.shows("There is no track to key"));
}

#[test]
fn the_status_bar_has_no_hints_for_a_hidden_view() {
    let mut window = with_a_mission_selected();
    assert!(window.shows("adds a node"));
    window.click("stage tab");
    assert!(!window.shows("adds a node"));
}

#[test]
fn the_assets_and_the_outliner_scroll_to_what_is_gone_to() {
    let objects = Vec::from_iter((0..80).map(|it| format!(r#"(id: "crate_{it}")"#))).join(",");
    let mut files = Vec::from_iter((0..80).map(|it| format!(r#"RuleSet(id: "rules_{it}")"#)));
    files.push(format!(r#"Level(id: "store", objects: [{objects}])"#));
    let mut window = Window::with(&Vec::from_iter(files.iter().map(String::as_str)));
    let lists = |window: &Window, name: &str| window.labels().iter().any(|label| label == name);
    assert!(!lists(&window, "rules_77"));
    window.go_to("rules_78");
    assert!(lists(&window, "rules_77"));

    window.click("Outliner tab");
    assert!(!lists(&window, "crate_77"));
    window.go_to("crate_78");
    assert!(lists(&window, "crate_77"));
}
