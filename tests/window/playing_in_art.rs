//! Playing a level of imported art.

use egui::Key;
use throughline_schemas::content::Playtest;

use super::driver::{PLAIN, SHIFT, Window};
use super::keep::Plan;

/// With a volume on the upper floor, and one right below that.
fn keep_with_volumes() -> (Window, Plan) {
    let (mut window, plan) = Window::keep();
    window.place("volume", plan.at(3.0, -4.0));
    window.fill("Id", "upstairs");
    window.press(PLAIN, Key::H);
    window.place("volume", plan.at(3.0, -4.0));
    window.fill("Id", "downstairs");
    window.press(PLAIN, Key::H);
    window.place("spawn point", plan.at(0.0, 1.0));
    window.go_to("keep");
    window.click("Log tab");
    let plan = window.plan();
    (window, plan)
}

#[test]
fn a_click_on_the_upper_floor_walks_up_the_stairs() {
    let (mut window, _) = keep_with_volumes();
    window.press(PLAIN, Key::F5);
    window.click("volume upstairs");
    window.wait_until(|window| window.shows("entered upstairs"));
    assert!(!window.shows("entered downstairs"));
}

/// Makes a timeline that takes one number of an object to a value in a second, and has a volume run it.
fn animate(window: &mut Window, volume: &str, track: &str, value: &str) {
    window.command("new timeline");
    window.enter(track);
    window.fill("Add track", track);
    let (start, end, lane) =
        (window.at("Timeline start"), window.at("Timeline end"), window.at(&format!("Lane {track}")));
    window.double_click_at(egui::pos2(start.lerp(end, 1.0 / 3.0).x, lane.y));
    window.fill("Value Value Y", value);
    window.go_to(volume);
    window.fill("Add to Hooks 1 Effects", "run timeline");
    window.fill("Hooks 1 Effects 1 Timeline", track);
}

#[test]
fn a_lift_carries_the_player_up_to_a_trigger_that_swings_the_vaults_door() {
    let (mut window, plan) = keep_with_volumes();
    for (id, at) in [("platform", plan.at(4.0, 0.0)), ("vault", plan.at(0.0, 7.5))] {
        window.place("volume", at);
        window.fill("Id", id);
    }
    animate(&mut window, "platform", "lift position", "4");
    animate(&mut window, "upstairs", "door_leaf rotation", "90");
    window.go_to("keep");
    window.click("Log tab");
    window.press(PLAIN, Key::F5);
    window.click("volume vault");
    window.wait(3.0);
    assert!(!window.shows("entered vault"), "the door is shut");

    window.click("volume platform");
    window.wait_until(|window| window.shows("lift_position started"));
    window.wait(2.0);
    // Straight ahead is the upper floor only for one who has been lifted.
    window.key(Key::W, true);
    window.wait_until(|window| window.shows("entered upstairs"));
    window.key(Key::W, false);
    window.wait(2.0);
    window.click("volume vault");
    window.wait_until(|window| window.shows("entered vault"));
}

#[test]
fn play_from_here_starts_on_the_floor_that_was_clicked() {
    let (mut window, plan) = keep_with_volumes();
    window.right_click_at(plan.at(3.0, -4.0));
    window.click("Play from here");
    window.wait_until(|window| window.shows("entered upstairs"));
}

#[test]
fn the_overview_cuts_away_the_floor_over_the_players_head() {
    let (mut window, _) = keep_with_volumes();
    window.press(PLAIN, Key::F5);
    assert!(window.shows("volume upstairs"));
    window.key(Key::W, true);
    window.wait(1.3);
    window.key(Key::W, false);
    assert!(!window.shows("volume upstairs"));
    window.click("volume downstairs");
    window.wait_until(|window| window.shows("entered downstairs"));
}

#[test]
fn a_beam_over_the_player_does_not_keep_the_floor_above_it_from_being_cut_away() {
    let mut window = Window::with(&[r#"Level(id: "cellar", spawn_points: [(id: "foot")],
        objects: [(id: "beam", position: (0, 2.1, 0), scale: (8, 0.2, 8), look: Box),
            (id: "ceiling", position: (0, 4, 0), scale: (8, 0.2, 8), look: Box)],
        volumes: [(id: "upstairs", position: (1, 5, 0), shape: Sphere(radius: 0.5))])"#]);
    window.go_to("cellar");
    window.press(PLAIN, Key::Num2);
    assert!(window.shows("volume upstairs"));
    window.press(PLAIN, Key::F5);
    assert!(window.shows("Body of player 1") && !window.shows("volume upstairs"));
}

#[test]
fn the_third_person_camera_comes_closer_rather_than_go_through_a_wall() {
    let (mut window, _) = keep_with_volumes();
    window.press(PLAIN, Key::F5);
    window.press(PLAIN, Key::T);
    // The nearer the camera, the lower on the screen are the player's feet.
    let feet = |window: &Window| window.at("Body of player 1").y - window.at("Level view").y;
    window.wait(1.0);
    let in_the_open = feet(&window);
    window.key(Key::S, true);
    window.wait(0.75);
    window.key(Key::S, false);
    assert!(feet(&window) > 1.5 * in_the_open, "{in_the_open} {}", feet(&window));

    window.press(SHIFT, Key::F5);
    window.press(PLAIN, Key::F5);
    assert!(!window.shows("volume upstairs"), "the next run begins in the same view");
    window.click("Overview");
    assert!(window.shows("volume upstairs"));
}

#[test]
fn the_third_person_camera_stays_within_a_rooms_walls_too() {
    let [in_the_open, by_the_wall] = [0, 13].map(|z| {
        let mut window = Window::with(&[&format!(
            r#"Level(id: "hall", rooms: [(id: "room", size: (30, 9, 30))], spawn_points: [(id: "s", position: (0, 0, {z}))])"#
        )]);
        window.press(PLAIN, Key::F5);
        window.press(PLAIN, Key::T);
        window.wait(1.0);
        window.at("Body of player 1").y - window.at("Level view").y
    });
    assert!(by_the_wall > 1.5 * in_the_open, "{in_the_open} {by_the_wall}");
}

#[test]
fn the_level_on_show_is_played_and_a_playtest_of_it_remembers_which() {
    let level = |id: &str| {
        format!(
            r#"Level(id: "{id}", rooms: [(id: "{id}_room")], spawn_points: [(id: "{id}_gate")],
                volumes: [(id: "{id}_mat", shape: Sphere(radius: 2))])"#
        )
    };
    let (first, second) = (level("first"), level("second"));
    let files = [("project.ron", r#"Project(format: 1, start_level: "first")"#), ("a.ron", &first), ("b.ron", &second)];
    let mut window = Window::start(Window::builder(), &files.map(|(name, text)| (name, text.as_bytes())));
    window.click("Log tab");
    for (level, recorded) in [("first", None), ("second", Some("second"))] {
        window.go_to(level);
        window.press(PLAIN, Key::F5);
        window.fill("Notes", "Edited meanwhile.");
        assert!(window.shows(&format!("entered {level}_mat")) && window.shows("Body of player 1"));
        window.command("save the run");
        window.enter(&format!("in_{level}"));
        assert_eq!(window.asset::<Playtest>(&format!("in_{level}")).level.as_deref(), recorded);
        window.press(SHIFT, Key::F5);
    }
    assert_eq!(window.project().manifest().unwrap().start_level.as_deref(), Some("first"));
}
