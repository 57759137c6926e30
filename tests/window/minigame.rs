//! A minigame's phase diagram, and its matches in the preview.

use egui::Key;
use throughline_schemas::content::Level;

use super::driver::{PLAIN, Window};

const DUEL: &str = r#"Minigame(id: "duel", countdown: 1, map_selection: Vote)"#;
const LEVEL: &str = r#"Level(id: "park", rooms: [(id: "lawn")], spawn_points: [(id: "gate")], volumes: [
    (id: "hill", shape: Sphere(radius: 1), tags: ["minigame=duel", "map=hill"],
        hooks: [(id: "go", on: PhaseStart(STARTING), effects: [SetMinigamePhase(ACTIVE)])]),
    (id: "cave", position: (3, 0, 3), shape: Sphere(radius: 1), tags: ["minigame=duel", "map=cave"])])"#;

fn phase(window: &Window) -> Option<&str> {
    window.session().matches().next().map(|game| game.phase)
}

#[test]
fn the_diagram_shows_each_maps_driver_or_the_missing_step_with_its_fix() {
    let mut window = Window::with(&[LEVEL, DUEL]);
    window.go_to("duel");
    assert!(window.shows("ACTIVE is driven by hill.go") && !window.shows("Step ACTIVE, missing"));

    window.click("Map cave");
    assert!(window.shows("Step ACTIVE, missing") && !window.shows("hill.go"));
    window.one_step(|window| window.click("Add the volume"));
    assert_eq!(window.asset::<Level>("park").volumes.len(), 3);
    assert!(window.shows("ACTIVE is driven by") && !window.shows("Step ACTIVE, missing"));
}

#[test]
fn a_new_minigame_is_one_step_and_opens_its_diagram() {
    let mut window = Window::with(&[r#"Level(id: "park", rooms: [(id: "lawn")], spawn_points: [(id: "gate")])"#]);
    window.one_step(|window| {
        window.click("New asset");
        window.click("New minigame…");
        window.enter("race");
    });
    window.go_to("race");
    window.click("Add the volume");
    window.click("Fill the queue with stand-in players");
    window.wait_until(|window| phase(window) == Some("ACTIVE"));
    window.click("race tab");
    assert!(window.shows("Step ACTIVE, under way"));
}

#[test]
fn a_map_that_cannot_start_is_refused_on_the_players_screen() {
    let mut window = Window::with(&[LEVEL, DUEL]);
    window.press(PLAIN, Key::F5);
    window.click("Fill the queue");
    window.click("Vote for cave");
    window.click("Everyone else votes for cave");
    assert!(window.shows("Message: duel on cave cannot start"));
    assert_eq!(phase(&window), None);
}

#[test]
fn the_arena_is_played_from_one_click_on_its_queue_to_its_scoreboard() {
    let mut window = Window::sample("arena");
    window.press(PLAIN, Key::F5);
    window.click("Fill the queue");
    window.click("Vote for quarry");
    window.click("Everyone else votes for quarry");
    window.wait_until(|window| phase(window) == Some("ACTIVE"));
    assert!(window.shows("Message: Hold the hill") && window.shows("Score of red: 0"));

    window.click("Hit player 2");
    window.press(PLAIN, Key::N);
    window.click("volume quarry_pit");
    window.wait_until(|window| window.shows("Score of red: 2"));
}
