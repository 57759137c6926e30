//! `import model`

use serde_json::json;
use throughline_schemas::content::Model;

use super::gltf::Gltf;
use super::{Desk, assert_has};

fn with_clips(clips: &[&str]) -> Vec<u8> {
    clips.iter().fold(Gltf::new(json!([{"name": "Body"}])), |file, clip| file.lifting(clip, 0, 1.0)).glb()
}

#[test]
fn a_model_keeps_its_clips_in_its_file_and_knows_which_are_for_idling_and_walking() {
    let desk = Desk::new();
    desk.write("art/figure.glb", throughline_art::figure());
    let report = desk.run(0, "import model art/figure.glb --into game --json").json();
    assert_eq!((&report["models"][0]["id"], &report["not_imported"]), (&json!("figure"), &json!([])));

    let model = desk.asset::<Model>("figure");
    assert_eq!((&*model.idle, &*model.walk), ("Idle", "Walk"));
    assert!(report["models"][0]["clips"].as_array().unwrap().contains(&json!("Walk")));
    assert_eq!(std::fs::read(desk.path("game").join(&model.file)).unwrap(), throughline_art::figure());
    assert!(!desk.path("game/timelines").exists() && !desk.path("game/levels").exists());
    desk.run(0, "check game");
    desk.run(0, "fmt game --check");
}

#[test]
fn importing_again_updates_the_model_and_keeps_the_clips_that_the_author_chose() {
    let desk = Desk::new();
    desk.write("art/guard.glb", with_clips(&["Idle", "Sleep", "Walk"]));
    desk.run(0, "import model art/guard.glb --into game");
    desk.edit("game/models/guard.ron", "\"Idle\"", "\"Sleep\"");
    let before = desk.snapshot("game");
    desk.run(0, "import model art/guard.glb --into game");
    assert_eq!(desk.snapshot("game"), before);

    desk.write("art/guard.glb", with_clips(&["Idle", "Sleep", "Walking"]));
    let report = desk.run(0, "import model art/guard.glb --into game --json").json();
    assert_eq!(report["models"], json!([{"id": "guard", "clips": ["Idle", "Sleep", "Walking"]}]));
    let model = desk.asset::<Model>("guard");
    assert_eq!((&*model.idle, &*model.walk), ("Sleep", "Walking"));
    assert!(desk.snapshot("game/models/guard").values().eq(desk.snapshot("art").values()));
}

#[test]
fn a_models_edited_copy_is_replaced_only_by_force() {
    let desk = Desk::new();
    desk.write("art/guard.glb", with_clips(&["Idle"]));
    desk.run(0, "import model art/guard.glb --into game");
    desk.write("game/models/guard/guard.glb", with_clips(&["Mine"]));
    assert_has(&desk.run(1, "import model art/guard.glb --into game").err, "--force");
    desk.run(0, "import model art/guard.glb --into game --force");
    assert!(desk.snapshot("game/models/guard").values().eq(desk.snapshot("art").values()));
}

#[test]
fn a_model_in_the_project_is_linked_where_it_is_and_namesakes_are_two_models() {
    let desk = Desk::with_game();
    for file in ["game/art/cat.glb", "a/dog.glb", "b/dog.glb"] {
        desk.write(file, with_clips(&[file]));
    }
    desk.run(0, "import model game/art/cat.glb a/dog.glb b/dog.glb --into game");
    let files = ["cat", "dog", "dog_2"].map(|id| desk.asset::<Model>(id).file);
    assert_eq!(files, ["art/cat.glb", "models/dog/dog.glb", "models/dog_2/dog.glb"]);
}

#[test]
fn a_broken_model_changes_nothing_even_beside_a_sound_one() {
    let desk = Desk::with_game();
    desk.write("good.glb", with_clips(&[]));
    desk.write("bad.glb", &with_clips(&[])[..30]);
    let before = desk.snapshot("game");
    assert_has(&desk.run(1, "import model good.glb bad.glb --into game").err, "cut short");
    assert_eq!(desk.snapshot("game"), before);
}
