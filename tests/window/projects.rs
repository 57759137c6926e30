//! Opening, importing into and leaving a project.

use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use serde_json::json;
use throughline_samples::Sample;
use throughline_schemas::content::{Level, Timeline};

use super::driver::{CTRL, Window};
use crate::cli::gltf::Gltf;

fn rename_the_chest(window: &mut Window) {
    window.go_to("chest");
    window.fill("Id", "trunk");
}

#[test]
fn a_sample_opens_from_the_welcome_screen_as_a_copy_with_no_problems() {
    let mut window = Window::welcome();
    window.click("Manor");
    window.enter(window.path("game").to_str().unwrap());
    assert!(window.shows("room pantry") && window.shows("No problems"));
    assert_eq!(window.on_disk(), window.project());
}

#[test]
fn panels_are_not_left_scrolled_by_the_project_before() {
    let mut window = Window::sample("saltmarsh");
    for (file, bytes) in Sample::named("saltmarsh").unwrap().files() {
        window.write(&format!("other/{file}"), bytes);
    }
    window.go_to("three_nights");
    assert!(!window.shows("Fold Levels"));
    window.press(CTRL, Key::O);
    window.enter(window.path("other").to_str().unwrap());
    assert!(window.shows("Fold Levels"));
}

#[test]
fn a_folder_that_is_no_project_is_named_and_the_open_project_stays() {
    let mut window = Window::manor();
    window.press(CTRL, Key::O);
    window.enter(window.path("").to_str().unwrap());
    assert!(window.shows("it has no project.ron"));
    assert!(window.project().find::<Level>("house").is_some());
}

#[test]
fn closing_the_window_with_unsaved_work_asks_first() {
    for (answer, saved) in [("Save", true), ("Don't save", false)] {
        let mut window = Window::manor();
        rename_the_chest(&mut window);
        window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        window.harness.step();
        assert!(
            window.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose)
        );
        window.settle();
        window.click(answer);
        assert_eq!(window.read("game/levels/house.ron").contains("trunk"), saved);
    }
}

#[test]
fn a_file_changed_outside_is_saved_over_only_if_the_author_says_so() {
    let mut window = Window::manor();
    rename_the_chest(&mut window);
    let theirs = window.read("game/levels/house.ron").replace("rug", "carpet");
    window.write("game/levels/house.ron", &theirs);
    window.press(CTRL, Key::S);
    window.click("Leave the files as they are");
    assert!(window.document().is_dirty() && window.read("game/levels/house.ron") == theirs);

    // By now it has seen the change for itself.
    window.wait_until(|window| window.shows("Keep mine"));
    window.settle();
    window.click("Keep mine");
    assert_eq!(window.read("game/levels/house.ron"), theirs);
    window.press(CTRL, Key::S);
    assert_eq!(window.on_disk(), window.project());
}

#[test]
fn a_broken_file_is_a_problem_with_its_line_and_the_rest_opens() {
    let mut window = Window::with(&[r#"Level(id: "yard")"#, "Quest(\n    id: \"q\",\n    strat: \"a\",\n)"]);
    window.click("unknown field `strat`; did you mean `start`?");
    assert!(window.shows("1.ron:3:5") && window.shows("yard tab"));
}

#[test]
fn a_gltf_file_comes_in_by_the_menu_or_by_a_drop_as_one_undo_step() {
    let mut window = Window::manor();
    let mut scene = Gltf::new(json!([{"name": "Lift", "children": [1]}, {}])).lifting("Rise", 0, 4.0);
    scene.push(
        "animations",
        json!({"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"path": "pointer"}}]}),
    );
    let [first, second] = ["first.glb", "second.glb"].map(|name| window.write(name, scene.glb()));

    window.one_step(|window| {
        window.click("File");
        window.click("Import glTF…");
        window.enter(first.to_str().unwrap());
        window.click("Import");
        assert!(window.shows("channels that move no node (1)"));
        window.click("OK");
    });
    assert_eq!(window.asset::<Level>("first").objects[1].parent.as_deref(), Some("Lift"));
    assert_eq!(window.asset::<Timeline>("Rise").tracks.len(), 1);

    window.import(second);
    window.click("OK");
    assert!(window.shows("second tab"));
    window.press(CTRL, Key::S);
    assert!(window.path("game/models/second/second.glb").is_file());
}

#[test]
fn a_broken_gltf_file_says_why_and_changes_nothing() {
    let mut window = Window::manor();
    window.drop_file(window.write("cut.glb", &Gltf::new(json!([{}])).glb()[..30]));
    assert!(window.shows("Nothing was imported") && window.shows("cut short"));
    assert!(!window.document().is_dirty());
}

#[test]
fn a_level_follows_its_gltf_file_and_a_node_that_is_gone_can_be_rebound() {
    let save = |window: &Window, nodes| window.write("art/barn.glb", Gltf::new(nodes).glb());
    let mut window = Window::with(&[]);
    window.import(save(&window, json!([{"name": "Door"}, {"name": "Roof"}])));
    window.go_to("Door");
    window.fill("Notes", "It creaks.");

    save(&window, json!([{"name": "Roof", "translation": [0, 4, 0]}, {"name": "Gate", "translation": [1, 0, 0]}]));
    window.wait_until(|window| window.shows("1 warning"));
    let object =
        |window: &Window, id: &str| window.asset::<Level>("barn").objects.iter().find(|it| *it.id == *id).cloned();
    assert_eq!(object(&window, "Roof").unwrap().position.0, [0.0, 4.0, 0.0]);

    window.click("Problems (1) tab");
    window.one_step(|window| window.fill("Rebind…", "gate"));
    let door = object(&window, "Door").unwrap();
    assert!(
        door.notes.starts_with("It creaks.") && door.position.0 == [1.0, 0.0, 0.0] && object(&window, "Gate").is_none()
    );
    assert!(window.shows("No problems"));
}
