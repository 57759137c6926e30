//! What the window looks like. These need a graphics adapter, so they run only when asked for with `--ignored`.
//!
//! The manual's pictures are the expected images. `UPDATE_SNAPSHOTS=force` draws them anew.

use egui::{Key, Rect, vec2};
use egui_kittest::SnapshotOptions;
use image::imageops::{FilterType, crop_imm, resize};
use serde_json::json;
use throughline_samples::Sample;

use super::driver::{CTRL, PLAIN, Window};
use crate::cli::gltf::Gltf;

fn drawn(files: &[(&str, &[u8])]) -> Window {
    let mut window = Window::start(Window::builder().with_size([1440.0, 900.0]).wgpu(), files);
    window.harness.ctx.set_theme(egui::Theme::Dark);
    window.settle();
    window
}

fn sample(name: &str) -> Window {
    let mut window = drawn(&Sample::named(name).unwrap().files());
    window.click("Close the notes");
    window
}

fn options(folder: &str) -> SnapshotOptions {
    let folder = format!("{}/../../{folder}", env!("CARGO_MANIFEST_DIR"));
    // Adapters differ a little in how they smooth edges.
    SnapshotOptions::new().output_path(folder).threshold(4.0).max_failed_pixels(1500)
}

impl Window {
    fn matches_picture(&mut self, name: &str) {
        self.harness.remove_cursor();
        self.wait(0.5);
        self.harness.snapshot_options(name, &options("docs/images"));
    }

    fn frame_in_level(&mut self, id: &str) {
        self.go_to(id);
        self.hover(self.at("Level view"));
        self.press(PLAIN, Key::F);
    }

    fn scrub_to(&mut self, share: f32) {
        self.click_at(self.at("Timeline start").lerp(self.at("Timeline end"), share) - vec2(0.0, 14.0));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_timeline() {
    let mut window = sample("manor");
    window.go_to("pantry_expands");
    window.frame_in_level("pantry");
    window.go_to("pantry_expands");
    window.scrub_to(0.4);
    window.click("Key back_wall position at 0 s");
    window.matches_picture("timeline");

    window.press(PLAIN, Key::C);
    window.click("Ease of the selected keys");
    window.click("Bézier");
    window.matches_picture("curves");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn an_imported_mesh_hides_what_is_behind_it_whatever_their_order() {
    for depths in [[1.0, -1.0], [-1.0, 1.0]] {
        let mut scene = Gltf::new(
            json!([{"mesh": 0, "translation": [0, 0, depths[0]]}, {"mesh": 1, "translation": [0, 0, depths[1]]}]),
        );
        let corners = scene.floats(3, &[-2.0, -1.0, 0.0, 2.0, -1.0, 0.0, 0.0, 2.0, 0.0]);
        let corners = scene.push("accessors", corners);
        for colour in [[1, 0, 0, 1], [0, 0, 1, 1]] {
            let material = scene.push("materials", json!({"pbrMetallicRoughness": {"baseColorFactor": colour}}));
            scene.push("meshes", json!({"primitives": [{"attributes": {"POSITION": corners}, "material": material}]}));
        }
        let mut window = drawn(&[("project.ron", b"Project(format: 1)")]);
        window.drop_file(window.write("flats.glb", scene.glb()));
        window.click("flats.glb as a level");
        window.click("Import");
        window.press(PLAIN, Key::Num3);

        let middle = window.at("Level view");
        let [red, _, blue, _] = window.harness.render().unwrap().get_pixel(middle.x as u32, middle.y as u32).0;
        assert!(red.max(blue) > 150 && red.min(blue) < 20, "{red} {blue}");
        assert_eq!(red > blue, depths[0] > depths[1]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_level() {
    let mut window = sample("manor");
    window.click("Outliner tab");
    window.press(PLAIN, Key::Num2);
    window.frame_in_level("pantry");
    window.go_to("back_wall");
    window.click("Show every arrow");
    window.matches_picture("level");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_preview() {
    let mut window = sample("manor");
    window.press(PLAIN, Key::F8);
    window.click("Open walk_to_the_jar in the preview");
    window.click("Log tab");
    window.fill("Filter the log", "timeline");
    window.click("timeline pantry_expands started");
    window.matches_picture("preview");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_graph() {
    let mut window = sample("contract");
    window.press(PLAIN, Key::F8);
    window.click("Open honest_work in the preview");
    window.press(CTRL, Key::J);
    window.go_to("night_shift");
    window.matches_picture("graph");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_minigame() {
    let mut window = sample("arena");
    window.press(PLAIN, Key::F8);
    window.click("Open two_maps_at_once in the preview");
    window.matches_picture("match");
    window.go_to("high_ground");
    window.click("Map quarry");
    window.matches_picture("minigame");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_dialogue() {
    let mut window = sample("contract");
    window.go_to("the_firm");
    window.click("Show the graph");
    window.press(PLAIN, Key::F5);
    window.press(PLAIN, Key::F6);
    window.go_to("the_firm");
    (0..2).for_each(|_| window.click("Continue"));
    window.click_at(window.rect("questions row 4").left_center() + vec2(6.0, 0.0));
    window.matches_picture("dialogue");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_script_the_story_and_the_variables() {
    let mut window = sample("contract");
    window.go_to("the_firm");
    window.click("Section questions");
    window.matches_picture("script");
    window.press(CTRL, Key::M);
    window.matches_picture("story");
    window.press(CTRL, Key::T);
    window.click_at(window.at("Uses of evilness: 9"));
    window.matches_picture("variables");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_progress_chart() {
    let mut window = sample("locked-out");
    window.command("Progress chart");
    window.matches_picture("chart");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_recipe() {
    let mut window = furnished_keep();
    window.press(CTRL, Key::J);
    let plan = window.plan();
    window.right_click_at(plan.at(-0.5, 1.0));
    window.click("Add a fetch quest");
    window.enter("Old Tom");
    window.wait(6.0);
    window.type_text("Silver bell");
    window.press(PLAIN, Key::Tab);
    window.matches_picture("recipe");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_character_and_the_journal() {
    let mut window = sample("contract");
    window.go_to("senior_partner");
    window.matches_picture("character");
    window.press(PLAIN, Key::F8);
    window.click("Open a_kindness in the preview");
    window.click("Watch tab");
    window.fill("Filter variables", "tips");
    window.click("Give tips");
    window.press(PLAIN, Key::J);
    window.matches_picture("journal");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_agents() {
    let mut window = sample("robots");
    window.go_to("guard");
    window.click("Suppose sees_intruder");
    window.matches_picture("plan");
    window.press(PLAIN, Key::F8);
    window.click("Open healing_guard in the preview");
    window.click("Agents tab");
    window.click("Mind of guard");
    window.matches_picture("agents");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_board() {
    let mut window = sample("casefile");
    window.go_to("the_wreck");
    window.matches_picture("board");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_proof() {
    let mut window = sample("locked-out");
    window.go_to("shed_lock");
    window.click("Prove");
    window.click("Replay The game");
    window.matches_picture("proof");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_prefabs() {
    let mut window = sample("quarry");
    window.command("browse the prefabs");
    window.go_to("chest/lid");
    window.fill("Scale Y", "0.3");
    window.click("in village › chest");
    window.click("Outliner tab");
    window.matches_picture("prefabs");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_world() {
    let mut window = sample("quarry");
    window.go_to("to_village");
    window.command("world map");
    window.matches_picture("world");
}

/// The keep, with a figure and the kit as models.
fn furnished_keep() -> Window {
    let mut window = drawn(&[("project.ron", b"Project(format: 1, name: \"The keep\")")]);
    window.import(window.write("art/keep.glb", throughline_art::keep()));
    window.write("kit/figure.glb", throughline_art::figure());
    for (name, bytes) in throughline_art::kit() {
        window.write(&format!("kit/{name}.glb"), bytes);
    }
    window.command("import model");
    window.enter(window.path("kit").to_str().unwrap());
    window
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_keep() {
    let mut window = furnished_keep();
    let plan = window.plan();
    window.drag(window.at("Model figure"), plan.at(1.5, -3.5));
    window.drag(window.at("Model figure"), plan.at(-0.5, 1.0));
    window.click("Place spawn point");
    window.click_at(plan.at(-2.0, 4.0));
    window.press(PLAIN, Key::Num1);
    window.press(PLAIN, Key::G);
    window.click("Outliner tab");
    window.go_to("figure_2");
    window.wait(6.0);
    window.matches_picture("keep");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_cutscene() {
    let mut window = drawn(&[("project.ron", b"Project(format: 1, name: \"The keep\")")]);
    super::first_scene::make(&mut window);
    window.frame_in_level("keep");
    window.fill("Playhead time", "9.5");
    window.click("Clip shots at 8.5 s");
    window.wait(6.0);
    window.matches_picture("cutscene");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_model() {
    let mut window = furnished_keep();
    window.double_click_at(window.at("Model figure"));
    window.click("Clip Wave");
    window.click("Time in the clip");
    window.wait(6.0);
    window.matches_picture("models");
}

fn saltmarsh() -> Window {
    let mut window = sample("saltmarsh");
    window.wait(6.0);
    window
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_editor_and_the_cinematic_designers_guide() {
    let mut window = saltmarsh();
    window.go_to("arrival");
    window.hover(window.at("Level view"));
    window.press(PLAIN, Key::Num0);
    window.fill("Playhead time", "16");
    window.click("Clip shots at 14.5 s");
    window.matches_picture("editor");
    window.fill("Playhead time", "11.5");
    window.click("Clip lines at 10.4 s");
    window.matches_picture("guide-scene");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_other_guides() {
    let mut window = saltmarsh();
    window.go_to("point_ground");
    window.hover(window.at("Level view"));
    window.press(PLAIN, Key::G);
    window.go_to("washed_up_chest");
    window.wait(6.0);
    window.matches_picture("guide-level");
    window.go_to("hob_talk");
    window.matches_picture("guide-script");
    window.go_to("three_nights");
    window.matches_picture("guide-quest");
}

impl Window {
    /// The middle of a view, as the welcome screen shows it on a sample's card.
    fn matches_card(&mut self, view: &str, sample: &str) {
        self.harness.remove_cursor();
        self.wait(0.5);
        let (whole, view) = (self.harness.render().unwrap(), self.rect(view).shrink2(vec2(24.0, 0.0)));
        let middle =
            Rect::from_center_size(view.center(), vec2(16.0, 9.0) * (view.size() / vec2(16.0, 9.0)).min_elem());
        let [left, top, width, height] =
            [middle.left(), middle.top(), middle.width(), middle.height()].map(|it| it as u32);
        let card = resize(&*crop_imm(&whole, left, top, width, height), 480, 270, FilterType::Lanczos3);
        egui_kittest::image_snapshot_options(&card, sample, &options("samples/pictures"));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_cards_of_the_samples() {
    let mut window = saltmarsh();
    window.go_to("postcard");
    window.hover(window.at("Level view"));
    window.press(PLAIN, Key::Num0);
    window.matches_card("Level view", "saltmarsh");

    for name in ["manor", "contract", "arena", "robots", "casefile", "quarry", "locked-out"] {
        let mut window = sample(name);
        window.press(PLAIN, Key::F5);
        window.wait(4.5);
        if name == "casefile" {
            window.press(PLAIN, Key::B);
            window.drag(window.at("Pin of oil"), window.at("Evidence lamp"));
            window.drag(window.at("Pin of boots"), window.at("Evidence owner"));
        }
        window.matches_card(if name == "casefile" { "Board view" } else { "Level view" }, name);
    }
}
