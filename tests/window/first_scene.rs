//! The steps of `docs/cutscenes.md`, one by one.

use egui::{Key, vec2};

use super::driver::{PLAIN, SHIFT, Window};
use super::tutorial::write_dialogue;

/// Begins with an empty project.
pub fn make(window: &mut Window) {
    window.import(window.write("art/keep.glb", throughline_art::keep()));
    window.import(window.write("art/figure.glb", throughline_art::figure()));
    let plan = window.plan();
    for (id, spot) in [("keeper", plan.at(0.0, 0.0)), ("visitor", plan.at(0.0, 7.5))] {
        window.drag(window.at("Model figure"), spot);
        window.fill("Id", id);
    }
    window.place("spawn point", plan.at(3.0, 3.0));
    let rows =
        ["Keeper: Who is there?", "Visitor: A friend, with cold feet.", "-> Let him stay.", "", "-> Send him away."];
    write_dialogue(window, "meeting", &rows);
    window.click("keep tab");
    act(window);
    shoot(window);
    for (time, clip) in [("6", "line who"), ("8.5", "line friend"), ("11.5", "choice")] {
        window.fill("Playhead time", time);
        window.fill("Add track", clip);
    }
    window.go_to("keep");
    window.click("Add to Hooks");
    window.fill("Add to Hooks 1 Effects", "run timeline");
    window.fill("Hooks 1 Effects 1 Timeline", "arrival");
}

fn act(window: &mut Window) {
    window.click("New timeline…");
    window.enter("arrival");
    window.fill("Duration", "13");
    window.click("Takes control");
    window.go_to("door_leaf");
    window.click("Key rotation");
    window.fill("Playhead time", "1.5");
    window.fill("Rotation Y", "90");

    let plan = window.plan();
    window.fill("Add track", "visitor walk");
    window.click_at(plan.at(0.0, 2.0));
    window.fill("Playhead time", "5");
    window.fill("Add track", "visitor animation wave");
}

fn shoot(window: &mut Window) {
    window.press(PLAIN, Key::Num1);
    for (time, subject, position) in
        [("0", "visitor", [3, 2, 1]), ("6", "keeper", [-1, 2, 3]), ("8.5", "visitor", [-1, 2, -1])]
    {
        window.fill("Playhead time", time);
        window.hover(window.at("Level view") + vec2(0.0, -40.0));
        window.press(SHIFT, Key::K);
        window.fill("Plays Look at", subject);
        window.fill("Length", &(13.0 - time.parse::<f64>().unwrap()).to_string());
        window.click("Go to camera");
        for (axis, metres) in ["X", "Y", "Z"].into_iter().zip(position) {
            window.fill(&format!("Position {axis}"), &metres.to_string());
        }
    }
    window.fill("Playhead time", "5");
    window.click("Clip shots at 0 s");
    window.press(PLAIN, Key::Num0);
    window.fly_for(Key::W, 0.05);
    window.press(PLAIN, Key::Num0);
}

#[test]
fn the_first_scene_has_no_problems_and_plays_up_to_its_choice() {
    let mut window = Window::with(&[]);
    make(&mut window);
    assert!(window.shows("No problems"), "{:?}", window.labels());

    window.press(PLAIN, Key::F5);
    window.wait_until(|window| window.shows("Subtitle Keeper: Who is there?"));
    assert_eq!(window.session().cutscene(None).shots[0].camera, "camera_2");
    assert_ne!(window.session().world_position("camera"), Some([3.0, 2.0, 1.0]));
    let [x, _, z] = window.session().world_position("visitor").unwrap();
    assert!(x.abs() < 0.3 && (z - 2.0).abs() < 0.3, "{x} {z}");
    window.press(PLAIN, Key::F4);
    window.press(PLAIN, Key::Num1);
    window.wait_until(|window| !window.shows("Time in the cutscene"));
}
