//! Models: importing them, placing them, and their own tabs.

use egui::Key;
use serde_json::json;
use throughline_schemas::content::{Level, Look, Model, Vector};

use super::driver::{CTRL, PLAIN, Window};
use super::keep::Plan;
use crate::cli::gltf::Gltf;

fn piece(name: &str) -> Vec<u8> {
    throughline_art::kit().into_iter().find(|(piece, _)| *piece == name).unwrap().1
}

fn keep_with_models() -> (Window, Plan) {
    let (mut window, _) = Window::keep();
    window.import(window.write("art/guard.glb", throughline_art::figure()));
    window.import(window.write("art/box.glb", piece("crate")));
    let plan = window.plan();
    (window, plan)
}

#[test]
fn importing_offers_the_likely_answer_and_takes_the_other_too() {
    let (mut window, _) = keep_with_models();
    let project = window.project();
    assert!(window.shows("No problems"));
    assert_eq!((project.all::<Level>().count(), project.all::<Model>().count()), (1, 2));

    window.drop_file(window.write("art/hall.glb", throughline_art::keep()));
    window.click("hall.glb as a model");
    window.one_step(|window| window.click("Import"));
    assert_eq!(window.asset::<Model>("hall").file, "models/hall/hall.glb");

    window.drop_file(window.path("art/hall.glb"));
    assert!(window.shows("updates hall"));
    window.click("Cancel");
    window.press(CTRL, Key::S);
    assert!(window.on_disk() == window.project() && window.path("game/models/guard/guard.glb").is_file());
}

#[test]
fn a_model_is_dragged_onto_any_floor_any_number_of_times() {
    let (mut window, plan) = keep_with_models();
    let before = window.project();
    window.pull(window.at("Model guard"), plan.at(2.0, -4.0));
    assert!(window.shows("Ghost of guard") && window.project() == before);
    window.press(PLAIN, Key::Escape);
    window.release(plan.at(2.0, -4.0));
    assert!(!window.shows("Ghost of") && window.project() == before);

    window.one_step(|window| window.drag(window.at("Model guard"), plan.at(2.0, -4.0)));
    window.click("Model guard");
    window.one_step(|window| window.drag(window.at("Model guard"), plan.at(0.0, 2.0)));
    assert!(!window.shows("guard tab"), "undo stays in the level");
    window.fill("Search the models", "bo");
    assert!(!window.shows("Model guard"));
    window.drag(window.at("Model box"), plan.at(-1.0, 4.0));

    let placed = ["guard", "guard_2", "box"].map(|id| window.in_the_keep(id)).map(|it| (it.position, it.solid));
    assert_eq!(
        placed,
        [(Vector([2.0, 4.0, -4.0]), false), (Vector([0.0, 0.0, 2.0]), false), (Vector([-1.0, 0.0, 4.0]), true)]
    );
}

#[test]
fn a_placed_model_takes_a_clip_by_name_and_follows_its_models_new_id() {
    let (mut window, plan) = keep_with_models();
    window.drag(window.at("Model guard"), plan.at(0.0, 2.0));
    window.one_step(|window| window.fill("Look Clip", "wav"));
    window.click("Model guard");
    window.fill("Id", "sentry");
    assert_eq!(window.in_the_keep("guard").look, Look::Model { model: "sentry".into(), clip: "Wave".into() });

    window.click("Model sentry");
    window.press(CTRL, Key::C);
    window.one_step(|window| window.press(CTRL, Key::V));
    assert_eq!(window.asset::<Model>("sentry_2").file, window.asset::<Model>("sentry").file);
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert!(!window.shows("Model sentry_2"));
}

#[test]
fn in_its_own_tab_a_models_clips_are_auditioned_and_given_their_jobs() {
    let (mut window, _) = keep_with_models();
    window.double_click_at(window.at("Model guard"));
    window.fill("Search the clips", "wave");
    assert!(!window.shows("Clip Walk"));
    window.click("Clip Wave");
    let clock = |window: &Window| window.labels().into_iter().find(|label| label.ends_with("/ 1.50 s")).unwrap();
    let before = clock(&window);
    window.wait(0.2);
    assert_ne!(clock(&window), before);
    window.click("Time in the clip");
    window.wait(0.2);
    assert!(clock(&window).starts_with("0.7") && window.shows("Play the clip"));

    window.one_step(|window| window.click("Use as idle"));
    window.one_step(|window| window.fill("Walk", "sit"));
    window.click("Parts");
    window.one_step(|window| window.click("Part Hat"));
    let guard = window.asset::<Model>("guard");
    assert_eq!((&*guard.idle, &*guard.walk, &guard.hidden_parts[..]), ("Wave", "Sit", &["Hat".to_owned()][..]));
    window.one_step(|window| window.click("Use as the player"));
    assert_eq!(window.project().manifest().unwrap().player.model.as_deref(), Some("guard"));
}

#[test]
fn a_model_follows_its_file_when_the_artist_saves() {
    let with_clip = |clip| Gltf::new(json!([{"name": "Body"}])).lifting(clip, 0, 1.0).glb();
    let mut window = Window::with(&[]);
    window.command("import model");
    window.enter(window.write("art/cat.glb", with_clip("Idle")).to_str().unwrap());
    window.go_to("cat");
    assert!(window.shows("Clip Idle"));

    window.write("art/cat.glb", with_clip("Stand"));
    window.wait_until(|window| window.shows("Clip Stand"));
    assert_eq!(window.asset::<Model>("cat").idle, "Stand");
}

#[cfg(unix)]
#[test]
fn it_does_so_by_whatever_path_the_file_was_imported() {
    let with_clip = |clip| Gltf::new(json!([{"name": "Body"}])).lifting(clip, 0, 1.0).glb();
    let mut window = Window::with(&[]);
    std::os::unix::fs::symlink(window.write("art/cat.glb", with_clip("Idle")), window.path("cat.glb")).unwrap();
    window.command("import model");
    window.enter(window.path("art/../cat.glb").to_str().unwrap());
    window.go_to("cat");
    window.write("art/cat.glb", with_clip("Stand"));
    window.wait_until(|window| window.shows("Clip Stand"));
}
