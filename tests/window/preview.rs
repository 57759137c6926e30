//! Playing in the window: walking and handling things, editing and rewinding, explanations, and playtests.

use std::process::Command;

use egui::{Key, vec2};
use throughline_runtime::{PlayerId, Value};
use throughline_schemas::content::Playtest;

use super::driver::{ALT, CTRL, PLAIN, SHIFT, Window};

const STATE: &str = r#"Declarations(id: "state", variables: [(id: "coins", holds: Int()), (id: "visits", holds: Int())],
    signals: [(id: "painted"), (id: "read")])"#;

const SHOP: &str = r#"Level(id: "shop", rooms: [(id: "front", size: (12, 3, 10)), (id: "vault", position: (9, 0, 0), size: (6, 3, 10))],
    doors: [(id: "vault_door", from: "front", to: "vault", position: (6, 0, 0), locked: true)], spawn_points: [(id: "in", position: (0, 0, 4))],
    objects: [(id: "card", look: Title, text: "Welcome", transparency: 1),
        (id: "jar", position: (-4, 0.5, 3), look: Box, interactions: [(id: "take", on: Click, prompt: "Take a coin", effects: [SetVariable(variable: "coins", to: "coins + 1")])]),
        (id: "key", position: (3, 0.5, 3), look: Box, interactions: [(id: "lift", on: Grab)]),
        (id: "lock", position: (5, 0.5, -2), look: Box, interactions: [(id: "turn", on: Use, conditions: [Holding("key")], effects: [UnlockDoor("vault_door")])]),
        (id: "mural", position: (-2, 0.05, -3), scale: (2, 0.1, 2), look: Box, surface: (enough: 0.1, signal: "painted")),
        (id: "till", position: (2, 0.5, -3), look: Box, terminal: (files: [(id: "ledger", title: "Ledger", text: "All is owed.", signal: "read")]))],
    volumes: [
        (id: "mat", position: (0, 1, 0), shape: Box(size: (2, 2, 2)), hooks: [(id: "count", on: Enter, effects: [
            SetVariable(variable: "visits", to: "visits + 1"), RunTimeline(timeline: "greet")])]),
        (id: "toll", position: (-4, 1, 0), shape: Box(size: (2, 2, 2)), hooks: [(id: "pay", on: Enter, conditions: [Expression("coins >= 3")], effects: [UnlockDoor("vault_door")])])])"#;

const GREET: &str = r#"Timeline(id: "greet", duration: 1, only_triggered_player: true, tracks: [
    (id: "t", kind: Property(target: Object("card"), property: Transparency, keys: [(value: Number(0))]))])"#;

fn open() -> Window {
    let mut window = Window::with(&[STATE, SHOP, GREET]);
    window.press(PLAIN, Key::Num2);
    window
}

/// The game under way, and where each point of the floor is on the screen.
fn playing() -> (Window, impl Fn(&Window, f32, f32) -> egui::Pos2) {
    let mut window = open();
    window.press(PLAIN, Key::F5);
    (window, |window: &Window, x, z| {
        window.at("volume mat") + vec2(x, z) * (window.at("volume mat").x - window.at("volume toll").x) / 4.0
    })
}

impl Window {
    fn number(&self, variable: &str) -> i64 {
        match self.session().variable(variable, None) {
            Some(Value::Int(number)) => *number,
            other => panic!("{other:?}"),
        }
    }

    fn visit_the_mat(&mut self) {
        let before = self.number("visits");
        self.click("volume mat");
        self.wait_until(|window| window.number("visits") != before);
    }
}

#[test]
fn a_recorded_run_with_its_expectations_is_replayed_by_the_command_line() {
    let (mut window, spot) = playing();
    window.key(Key::A, true);
    window.wait(0.3);
    window.key(Key::A, false);
    window.click_at(spot(&window, -4.0, 3.0));
    window.wait_until(|window| window.number("coins") == 1);
    window.visit_the_mat();
    window.click("Watch tab");
    window.click("Expect coins");
    window.click("Log tab");
    window.click("player 1 entered mat");
    window.click("Expect this");
    window.fill("Save the run as a playtest…", "shopping");
    window.press(CTRL, Key::S);

    let folder = window.path("game");
    let test = || Command::new(env!("CARGO_BIN_EXE_throughline")).arg("test").arg(&folder).output().unwrap();
    let passed = String::from_utf8(test().stdout).unwrap();
    assert!(passed.contains("1 passed, 0 failed") && passed.contains("1 of 2 volumes; not toll"), "{passed}");
    window.write("game/1.ron", SHOP.replace("coins + 1", "coins + 2"));
    assert_eq!(test().status.code(), Some(1), "the expectation is really checked");
}

#[test]
fn an_edit_during_play_is_live_with_the_state_kept_and_a_rewind_goes_on_from_the_past() {
    let (mut window, spot) = playing();
    window.wait(1.0);
    window.visit_the_mat();
    window.click_at(spot(&window, 0.0, 3.0));
    window.wait(1.0);
    window.go_to("mat");
    window.fill("Hooks 1 Effects 1 To", "visits + 10");
    window.visit_the_mat();
    assert_eq!(window.number("visits"), 11);

    let slider = window.rect("Rewind");
    window.drag(slider.right_center() - vec2(9.0, 0.0), slider.left_center() + vec2(12.0, 0.0));
    let rewound = window.session().now();
    assert!(rewound.seconds() < 1.0 && window.number("visits") == 0);
    window.wait(0.5);
    assert_eq!(window.session().now(), rewound, "it waits there");

    window.press(PLAIN, Key::F5);
    window.visit_the_mat();
    assert_eq!(window.number("visits"), 10, "it goes on from the past, with the edit");
}

#[test]
fn the_log_says_which_condition_failed_with_its_values_and_what_led_to_it() {
    let (mut window, _) = playing();
    window.click("Log tab");
    window.click("volume toll");
    window.wait_until(|window| window.shows("toll.pay for player 1 did not fire"));
    window.click("toll.pay for player 1 did not fire");
    assert!(
        window.shows("This did not hold: coins >= 3")
            && window.shows("coins was 0")
            && window.shows("Cause: player 1 entered toll")
    );
    assert!(window.node("Hooks 1 Conditions 1").is_focused());

    window.click("Did not happen");
    assert!(!window.shows("player 1 joined"));
}

#[test]
fn a_watched_variable_is_edited_plotted_and_stops_the_run_at_its_breakpoint() {
    let (mut window, _) = playing();
    window.click("Watch tab");
    window.fill("Value of coins", "3");
    assert!(window.number("coins") == 3 && window.shows("History of coins: 0, 3"));

    window.click("Break at visits");
    window.visit_the_mat();
    let stopped = window.session().now();
    window.wait(0.5);
    assert!(window.session().now() == stopped && window.shows("Stopped at a breakpoint: visits = 1"));
    window.press(PLAIN, Key::F7);
    assert_eq!((window.session().now() - stopped).seconds(), 0.1);

    window.go_to("toll");
    window.click("Break at pay");
    window.press(PLAIN, Key::F5);
    window.click_at(window.at("volume toll") + vec2(12.0, -12.0));
    window.wait_until(|window| window.shows("Stopped at a breakpoint: toll.pay"));
}

#[test]
fn a_watched_variable_is_set_once_when_the_typing_ends() {
    let (mut window, _) = playing();
    window.click("Watch tab");
    window.click("Value of coins");
    window.type_each("125");
    assert_eq!(window.number("coins"), 0);
    window.click("Log tab");
    window.click("Watch tab");
    assert!(window.number("coins") == 125 && window.shows("History of coins: 0, 125"));

    window.click("Value of coins");
    window.type_each("7");
    window.press(PLAIN, Key::Escape);
    assert_eq!(window.number("coins"), 125);
}

#[test]
fn a_locked_door_stops_a_walk_until_the_key_is_carried_to_its_lock() {
    let (mut window, spot) = playing();
    window.click_at(spot(&window, 8.0, 0.0));
    assert!(window.shows("no unlocked door"));

    window.hover(spot(&window, -4.0, 3.0));
    window.settle();
    assert!(window.shows("Take a coin"));
    window.click_at(spot(&window, 3.0, 3.0));
    window.wait_until(|window| window.shows("Holding key"));
    window.click_at(spot(&window, 5.0, -2.0));
    window.wait_until(|window| window.session().is_locked("vault_door") == Some(false));
    window.click("Release key");
    assert_eq!(window.session().held(PlayerId(1)), None);

    window.click_at(spot(&window, 8.0, 0.0));
    window.wait_until(|window| window.at("Body of player 1").distance(spot(window, 8.0, 0.0)) < 2.0);
}

#[test]
fn a_surface_takes_paint_and_a_terminal_shows_its_files() {
    let (mut window, spot) = playing();
    window.click_at(spot(&window, -2.0, -3.0));
    window.wait_until(|window| window.session().coverage("mural") > Some(0.1));
    window.right_click_at(spot(&window, -2.0, -3.0));
    window.click("Wipe");
    assert!(window.session().coverage("mural") < Some(0.02));

    window.click_at(spot(&window, 2.0, -3.0));
    window.wait_until(|window| window.shows("Ledger"));
    window.click("Ledger");
    assert!(window.shows("All is owed."));
}

#[test]
fn each_player_sees_what_their_own_client_gets() {
    let (mut window, _) = playing();
    window.click("Add a player");
    window.visit_the_mat();
    window.settle();
    assert!(window.shows("Welcome"));
    window.click("Play as player 1");
    assert!(!window.shows("Welcome"));
    window.click("Drop this player");
    assert!(window.shows("Welcome") && !window.shows("Body of player 1"));

    window.press(PLAIN, Key::P);
    assert!(!window.shows("volume toll"), "the player's own camera shows none of the designer's marks");
}

#[test]
fn play_from_here_starts_at_the_spot_that_was_right_clicked() {
    let mut window = open();
    let there = window.at("room vault");
    window.right_click_at(there);
    window.click("Play from here");
    assert!(
        (window.at("Body of player 1") - window.at("volume mat")).x
            > 2.0 * (window.at("volume mat") - window.at("volume toll")).x
    );
}

#[test]
fn play_from_here_plays_whichever_level_is_on_show() {
    let mut window = Window::with(&[STATE, SHOP, GREET, r#"Level(id: "yard")"#]);
    for (level, has_the_mat) in [("yard", false), ("shop", true)] {
        window.go_to(level);
        window.press(ALT, Key::F5);
        assert!(window.shows("Body of player 1"));
        assert_eq!(window.shows("volume mat"), has_the_mat);
        window.press(SHIFT, Key::F5);
    }
}

#[test]
fn the_playtests_panel_opens_a_failure_at_its_moment_and_shades_what_was_not_reached() {
    let good = r#"Playtest(id: "good", steps: [Do("goto mat")])"#;
    let bad = r#"Playtest(id: "bad", steps: [Do("wait 2"), Expect(Expression("coins == 9")), Do("wait 5")])"#;
    let mut window = Window::with(&[STATE, SHOP, GREET, good, bad]);
    window.press(PLAIN, Key::Num2);
    window.press(PLAIN, Key::F8);
    assert!(window.shows("1 passed, 1 failed") && window.shows("Playtest good: passed"));
    window.click("Playtest bad: failed at 2.00 s");
    assert_eq!(window.session().now().seconds(), 2.0);
    assert_eq!(window.asset::<Playtest>("bad").steps.len(), 3);
    window.press(SHIFT, Key::F5);

    window.click("Shade what no playtest reached");
    assert!(window.shows("Label toll (not reached)") && !window.shows("mat (not reached)"));
}

#[test]
fn arrows_and_the_inspector_show_what_affects_what() {
    let mut window = open();
    window.go_to("toll");
    assert!(window.shows("Arrow from toll to vault_door") && !window.shows("Arrow from lock"));
    window.click("Show every arrow");
    assert!(window.shows("Arrow from lock to vault_door") && !window.shows("to key"), "a condition affects nothing");

    window.go_to("card");
    assert!(window.shows("Fired by greet › t"));
    window.click("Fired by shop › mat › count");
    assert!(window.node("Hooks 1 Effects 2 Timeline").is_focused());
}

#[test]
fn a_click_that_just_misses_a_small_thing_counts_and_one_further_off_does_not() {
    let (mut window, floor) = playing();
    // The jar's side is at x = -3.5.
    for (x, coins) in [(-3.2, 0), (-3.4, 1)] {
        window.click_at(floor(&window, x, 3.0));
        window.wait(3.0);
        assert_eq!(window.number("coins"), coins);
    }
}
