//! The steps of `docs/tutorial.md`, one by one.

use egui::{Key, vec2};
use throughline_runtime::{Program, Project, Value};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

#[test]
fn the_tutorial_makes_a_game_and_finds_and_mends_its_soft_lock() {
    let mut window = Window::welcome();
    window.click("New project…");
    window.enter(window.path("game").to_str().unwrap());
    raise_the_beacon(&mut window);
    draw_the_quest(&mut window);
    let rows = ["Keeper: Will you light the beacon?", "-> I will.", "<<do RaiseSignal agreed>>", "", "-> Not tonight."];
    write_dialogue(&mut window, "keeper", &rows);
    place_the_porch(&mut window);
    assert!(window.shows("No problems"));

    window.press(PLAIN, Key::F5);
    window.click_at(window.at("volume porch") + vec2(0.0, 35.0));
    window.wait_until(|window| window.shows("Will you light the beacon?"));
    window.wait(0.5);
    window.click("Continue");
    window.press(PLAIN, Key::Num1);
    window.wait(3.0);
    assert!(window.shows("Ending: dawn"));
    assert!(matches!(window.session().property("beacon", "position", None), Some(Value::Vector([_, 3.0, _]))));
    window.press(SHIFT, Key::F5);

    window.press(PLAIN, Key::F9);
    assert!(window.shows("Replay The game") && !window.shows("Proven."));
    window.go_to("porch");
    window.click("Hooks 1 Once");
    window.press(PLAIN, Key::F9);
    assert!(window.shows("Proven."));

    window.press(CTRL, Key::B);
    window.click("Export");
    Program::compile(&Project::from_bundle(window.read("game.bundle").as_bytes()).unwrap()).unwrap();
}

fn raise_the_beacon(window: &mut Window) {
    window.click("Place object");
    window.click_at(window.at("room room") + vec2(150.0, -40.0));
    window.fill("Id", "beacon");
    window.click("New timeline…");
    window.enter("beacon rises");
    window.go_to("beacon");
    window.click("Key position");
    window.fill("Playhead time", "2");
    window.fill("Position Y", "3");
}

fn draw_the_quest(window: &mut Window) {
    window.click("New quest…");
    window.enter("light the beacon");
    window.tap("Node start");
    window.click("Add to Tasks");
    window.fill("Tasks 1 Text", "Speak to the keeper");
    window.fill("Tasks 1 Signal", "agreed");
    let words = window.at("Exit 1 of start") - vec2(120.0, 0.0);
    window.one_step(|window| window.drag(words, words + vec2(240.0, 40.0)));
    window.fill("Id", "lit");
    window.click("Ends");
    window.fill("Add to On enter", "run timeline");
    window.fill("On enter 1 Timeline", "beacon_rises");
    window.fill("Add to On enter", "end game");
    window.fill("On enter 2 Value", "dawn");
}

pub fn write_dialogue(window: &mut Window, name: &str, rows: &[&str]) {
    window.click("New dialogue…");
    window.enter(name);
    window.press(CTRL, Key::E);
    for (index, row) in rows.iter().enumerate() {
        if index > 0 {
            window.press(PLAIN, Key::Enter);
        }
        window.type_text(row);
    }
}

fn place_the_porch(window: &mut Window) {
    window.go_to("main");
    let spot = window.at("room room");
    window.click("Place volume");
    window.click_at(spot);
    window.fill("Id", "porch");
    window.click("Hooks 1 Once");
    window.fill("Add to Hooks 1 Effects", "talk");
    window.fill("Hooks 1 Effects 1 Value", "keeper");
}
