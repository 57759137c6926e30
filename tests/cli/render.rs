//! `throughline render`. What draws needs a graphics adapter, and so runs only when asked for with `--ignored`.

use std::io::Cursor;

use image::{ImageFormat, RgbImage, RgbaImage};
use serde_json::{Value, json};

use super::gltf::Gltf;
use super::{Desk, assert_has};

/// The camera `front` looks along -Z at 4 m by 4 m about the origin, so a metre is 50 pixels.
const SIDE: u32 = 200;
const FRONT: &str = r#"(id: "front", position: (0, 0, 10), look: Camera(Orthographic(height: 4)))"#;
const SQUARE: &str = r#"(id: "square", look: Model(model: "art"))"#;
const NIGHT: &str = "sun: (strength: 0, sky: 0),";

impl Desk {
    /// Writes the level `main`, with some more of its fields and its objects.
    fn set_level(&self, fields: &str, objects: &[&str]) {
        let objects = objects.join(", ");
        let level =
            format!(r#"Level(id: "main", {fields} spawn_points: [(id: "start")], objects: [{FRONT}, {objects}])"#);
        self.write("game/levels/main.ron", level);
    }

    /// Writes the model `art`, with some more of its fields.
    fn set_model(&self, bytes: Vec<u8>, fields: &str) {
        self.write("game/models/art.glb", bytes);
        self.write("game/models/art.ron", format!(r#"Model(id: "art", file: "models/art.glb", {fields})"#));
    }

    fn picture(&self, file: &str) -> Shot {
        Shot(image::open(self.path(file)).unwrap().into_rgb8())
    }

    fn shoot(&self, flags: &str) -> Shot {
        self.run(0, &format!("render game --camera front --size {SIDE}x{SIDE} --out shot.png{flags}"));
        self.picture("shot.png")
    }
}

#[derive(PartialEq)]
struct Shot(RgbImage);

impl Shot {
    /// By metres from the middle, with Y up.
    fn at(&self, x: f32, y: f32) -> [u8; 3] {
        self.0.get_pixel((100.0 + 50.0 * x) as u32, (100.0 - 50.0 * y) as u32).0
    }

    fn background(&self) -> [u8; 3] {
        self.0.get_pixel(0, 0).0
    }

    /// The left, right, bottom and top of what is not background, in metres.
    fn extent(&self) -> [f32; 4] {
        let drawn = Vec::from_iter(self.0.enumerate_pixels().filter(|(.., pixel)| pixel.0 != self.background()));
        let (xs, ys) = (drawn.iter().map(|it| it.0 as f32 - 100.0), drawn.iter().map(|it| 100.0 - it.1 as f32));
        let ends = [xs.clone().reduce(f32::min), xs.reduce(f32::max), ys.clone().reduce(f32::min), ys.reduce(f32::max)];
        ends.map(|pixels| pixels.expect("nothing was drawn") / 50.0)
    }
}

/// A square 2 m across that faces +Z. Its first texture has those four texels, in reading order.
fn square(material: Value, texels: [[u8; 4]; 4]) -> Gltf {
    let (mut file, mut png) = (Gltf::new(json!([{"mesh": 0}])), Vec::new());
    let image = RgbaImage::from_raw(2, 2, texels.concat()).unwrap();
    image.write_to(&mut Cursor::new(&mut png), ImageFormat::Png).unwrap();
    let view = file.view(&png);
    file.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
    file.push("samplers", json!({"magFilter": 9728}));
    file.push("textures", json!({"source": 0, "sampler": 0}));
    file.push("materials", material);
    let positions = file.floats(3, &[-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, -1.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
    let uvs = file.floats(2, &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    let attributes = json!({"POSITION": file.push("accessors", positions), "TEXCOORD_0": file.push("accessors", uvs)});
    file.push("meshes", json!({"primitives": [{"attributes": attributes, "material": 0, "mode": 5}]}));
    file
}

/// Red and green over blue and a clear white.
const QUARTERS: [[u8; 4]; 4] = [[200, 0, 0, 255], [0, 200, 0, 255], [0, 0, 200, 255], [255, 255, 255, 100]];

fn painted(more: Value) -> Value {
    let mut material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}});
    material.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    material
}

fn shot_of(material: Value, level: &str) -> Shot {
    let desk = Desk::with_game();
    desk.set_model(square(material, QUARTERS).glb(), "");
    desk.set_level(level, &[SQUARE]);
    desk.shoot("")
}

fn is_mostly(pixel: [u8; 3], lane: usize) -> bool {
    (0..3).all(|it| if it == lane { pixel[it] > 140 } else { pixel[it] < 70 })
}

#[test]
fn a_wrong_call_is_explained_before_anything_is_drawn() {
    let desk = Desk::with_game();
    desk.set_level("", &[]);
    desk.write("game/timelines/wait.ron", r#"Timeline(id: "wait", duration: 2)"#);
    for (flags, told) in [
        ("--size 0x10 --out a.png", "from 1 to 8192"),
        ("--size big --out a.png", "1280x720"),
        ("--cut NaN --out a.png", "metres"),
        ("--out a.jpg", ".png"),
        ("--level attic --out a.png", "the project has `main`"),
        ("--camera start --out a.png", "it has `front`"),
        ("--timeline wait --out a.png", "--at"),
        ("--timeline waits --at 1 --out a.png", "waits"),
        ("--timeline wait --at 1 2.5 --out a.png", "`wait` ends at 2"),
        ("--timeline wait --at -1 --out a.png", "begin at 0"),
    ] {
        assert_has(&desk.run(2, &format!("render game {flags}")).err, told);
    }
    let blind = desk.command("render game --out a.png").env("WGPU_BACKEND", "noop").output().unwrap();
    assert_eq!(blind.status.code(), Some(2));
    assert_has(&String::from_utf8_lossy(&blind.stderr), "there is no graphics adapter");
    assert!(!desk.path("a.png").exists());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_texture_shows_the_right_way_up_and_follows_its_transform() {
    let shot = shot_of(painted(json!({})), "");
    for (lane, [x, y]) in [[-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5]].into_iter().enumerate() {
        assert!(is_mostly(shot.at(x, y), lane), "{:?}", shot.at(x, y));
    }
    assert!(shot.at(0.5, -0.5).iter().all(|part| *part > 180), "an opaque material ignores alpha");

    let moved = json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}});
    let shot = shot_of(json!({"pbrMetallicRoughness": {"baseColorTexture": moved, "metallicFactor": 0}}), "");
    assert!(is_mostly(shot.at(-0.5, 0.5), 1) && is_mostly(shot.at(0.5, 0.5), 0));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_mask_cuts_out_and_a_blend_lets_the_background_through() {
    let masked = shot_of(painted(json!({"alphaMode": "MASK"})), "");
    assert_eq!(masked.at(0.5, -0.5), masked.background());
    let blended = shot_of(painted(json!({"alphaMode": "BLEND"})), "");
    assert!((90..150).contains(&blended.at(0.5, -0.5)[0]), "{:?}", blended.at(0.5, -0.5));
    assert!(is_mostly(masked.at(-0.5, 0.5), 0) && is_mostly(blended.at(-0.5, 0.5), 0));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn at_night_only_what_is_unlit_or_glows_or_is_near_a_lamp_shows() {
    assert_eq!(shot_of(painted(json!({})), NIGHT).at(-0.5, 0.5), [0; 3]);
    assert_eq!(shot_of(painted(json!({"extensions": {"KHR_materials_unlit": {}}})), NIGHT).at(-0.5, 0.5), [200, 0, 0]);
    assert!(is_mostly(shot_of(painted(json!({"emissiveFactor": [0, 0.6, 0]})), NIGHT).at(-0.5, 0.5), 1));

    let desk = Desk::with_game();
    let wall = r#"(id: "wall", scale: (4, 4, 0.1), look: Box)"#;
    let lamp = |kind| format!(r#"(id: "lamp", position: (0, 0, 1), colour: (0, 0, 1, 1), look: Light(kind: {kind}))"#);
    desk.set_level(NIGHT, &[wall, &lamp("Point")]);
    let shot = desk.shoot("");
    assert!(is_mostly(shot.at(0.0, 0.0), 2) && (60..140).contains(&shot.at(1.5, 0.0)[2]), "{:?}", shot.at(1.5, 0.0));
    desk.set_level(NIGHT, &[wall, &lamp("Spot(outer: 30)")]);
    let shot = desk.shoot("");
    assert!(is_mostly(shot.at(0.0, 0.0), 2) && shot.at(0.7, 0.0) == [0; 3]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_normal_map_tilts_the_surface_up_and_to_the_right_as_gltf_has_it() {
    let desk = Desk::with_game();
    let tilts = [[128, 218, 218, 255], [218, 128, 218, 255], [128, 38, 218, 255], [38, 128, 218, 255]];
    let material = json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "normalTexture": {"index": 0}});
    desk.set_model(square(material, tilts).glb(), "");
    desk.set_level("sun: (heading: 45, elevation: 35, sky: 0),", &[SQUARE]);
    let shot = desk.shoot("");
    let [up, right, down, left] = [[-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].map(|[x, y]| shot.at(x, y)[0]);
    assert!(up.min(right) > 170 && down.max(left) < 60, "{up} {right} {down} {left}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn one_side_of_a_square_shows_and_a_mirror_keeps_it_the_same_side() {
    let desk = Desk::with_game();
    desk.set_model(square(painted(json!({})), QUARTERS).glb(), "");
    desk.set_level("", &[r#"(id: "square", scale: (-1, 1, 1), look: Model(model: "art"))"#]);
    assert!(is_mostly(desk.shoot("").at(0.5, 0.5), 0));
    desk.set_level("", &[r#"(id: "square", scale: (1, 1, -1), look: Model(model: "art"))"#]);
    let shot = desk.shoot("");
    assert_eq!(shot.at(0.5, 0.5), shot.background());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_shadow_falls_unless_the_sun_has_none_or_its_caster_is_cut_away() {
    let desk = Desk::with_game();
    let wall = r#"(id: "wall", scale: (3, 3, 0.1), look: Box)"#;
    let block = r#"(id: "block", position: (0, 1, 1), scale: (0.5, 0.5, 0.5), look: Box)"#;
    let is_shaded = |shot: &Shot| shot.at(0.0, 0.0)[0] < shot.at(1.0, 0.0)[0] - 30;
    desk.set_level("sun: (heading: 0, elevation: 45),", &[wall, block]);
    assert!(is_shaded(&desk.shoot("")));
    let cut = desk.shoot(" --cut 0.5");
    assert!(!is_shaded(&cut) && (cut.extent()[3] - 0.5).abs() < 0.03);
    desk.set_level("sun: (heading: 0, elevation: 45, shadows: false),", &[wall, block]);
    assert!(!is_shaded(&desk.shoot("")));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_cut_leaves_a_character_whole_or_takes_all_of_it() {
    let desk = Desk::with_game();
    desk.set_model(throughline_art::figure(), "");
    desk.set_level("", &[SQUARE]);
    assert_eq!(desk.shoot(" --cut 1").extent(), desk.shoot("").extent());
    let from_below = desk.shoot(" --cut=-0.5");
    assert_eq!(from_below.at(0.0, 1.0), from_below.background());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn from_above_a_cut_shows_as_an_outline_of_what_it_passes_through() {
    let desk = Desk::with_game();
    desk.set_level(NIGHT, &[r#"(id: "tower", scale: (2, 4, 2), look: Box)"#]);
    desk.edit("game/levels/main.ron", "position: (0, 0, 10)", "position: (0, 10, 0), rotation: (-90, 0, 0)");
    let plan = desk.shoot(" --cut 1");
    assert!([plan.at(1.0, 0.0), plan.at(0.0, -1.0)].iter().all(|pixel| pixel[0] > 180), "{:?}", plan.at(1.0, 0.0));
    assert_eq!([plan.at(0.8, 0.0), plan.at(1.2, 0.0)], [[0; 3], plan.background()]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_figure_under_a_scaled_armature_is_its_full_height_and_its_clips_move_it() {
    let desk = Desk::with_game();
    desk.set_model(throughline_art::figure_under_scaled_armature(), r#"idle: "Wave""#);
    desk.set_level("", &[r#"(id: "figure", position: (0, -1, 0), look: Model(model: "art", clip: "Idle"))"#]);
    let [_, _, feet, head] = desk.shoot("").extent();
    assert!((feet + 1.0).abs() < 0.05 && (head - feet - 1.8).abs() < 0.05, "{feet} {head}");

    desk.edit("game/levels/main.ron", "Idle", "Sit");
    assert!(desk.shoot(" --at 1").extent()[3] < head - 0.25);
    desk.edit("game/levels/main.ron", "Sit", "Breathe");
    assert!(desk.shoot(" --at 0") != desk.shoot(" --at 1"), "the morph target did nothing");
    desk.edit("game/levels/main.ron", r#", clip: "Breathe""#, "");
    let waving = desk.shoot(" --at 0.75");
    assert!(waving.extent()[0] < -waving.extent()[1] - 0.1, "the right arm is not out: {:?}", waving.extent());

    desk.edit("game/models/art.ron", r#"idle: "Wave""#, r#"hidden_parts: ["Body"]"#);
    assert!(desk.shoot("").extent()[2] > 0.5, "more than the hat is left");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn an_imported_figure_is_posed_by_its_timeline_in_numbered_files() {
    let desk = Desk::new();
    desk.write("figure.glb", throughline_art::figure_under_scaled_armature());
    desk.run(0, "import gltf figure.glb --into game");
    desk.edit("game/levels/figure.ron", "objects: [", &format!("objects: [{FRONT},"));
    assert!((desk.shoot("").extent()[3] - 1.8).abs() < 0.05);
    assert!(desk.shoot(" --timeline Sit --at 1").extent()[3] < 1.55);

    let ran = desk.run(0, "render game --timeline Breathe --at 0 1 --size 300x200 --out belly.png");
    assert_eq!(ran.out, "belly-1.png\nbelly-2.png\n");
    let (before, after) = (desk.picture("belly-1.png"), desk.picture("belly-2.png"));
    assert!(before.0.dimensions() == (300, 200) && before != after);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_level_is_framed_whole_without_marks_or_else_seen_by_the_camera_that_its_timeline_moves() {
    let desk = Desk::with_game();
    let block = r#"(id: "block", position: (50, 0, 0), colour: (1, 0, 0, 1), look: Box)"#;
    desk.set_level(r#"volumes: [(id: "zone", position: (50, 0, 0), shape: Box(size: (9, 9, 9)))],"#, &[block]);
    desk.run(0, "render game --size 200x200 --out shot.png");
    let whole = desk.picture("shot.png");
    assert!(whole.extent().iter().all(|end| (1.0..1.95).contains(&end.abs())), "{:?}", whole.extent());

    let keys = "[(value: Vector(0, 0, 10)), (time: 1, value: Vector(49, 0, 10))]";
    let track = format!(r#"(id: "pan", kind: Property(target: Object("front"), property: Position, keys: {keys}))"#);
    desk.write("game/timelines/pan.ron", format!(r#"Timeline(id: "pan", duration: 1, tracks: [{track}])"#));
    desk.run(0, "render game --timeline pan --at 1 --size 200x200 --out shot.png");
    let seen = desk.picture("shot.png");
    assert!(is_mostly(seen.at(1.0, 0.0), 0) && seen.at(0.0, 0.0) == seen.background());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_missing_texture_is_a_warning_and_the_rest_is_drawn() {
    let (desk, mut file) = (Desk::with_game(), square(painted(json!({})), QUARTERS));
    file.json["images"][0] = json!({"uri": "lost.png"});
    desk.set_model(file.glb(), "");
    desk.set_level("", &[SQUARE]);
    assert_has(&desk.run(0, "render game --camera front --size 200x200 --out shot.png").err, "lost.png");
    assert!(desk.picture("shot.png").at(-0.5, 0.5).iter().all(|part| *part > 180));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_timeline_is_seen_through_its_shots_and_its_fades() {
    let desk = Desk::with_game();
    desk.set_model(square(painted(json!({})), QUARTERS).glb(), "");
    let aside = r#"(id: "aside", position: (1, 0, 10), look: Camera(Orthographic(height: 4)))"#;
    desk.set_level("", &[SQUARE, aside, r#"(id: "black", look: Fade, colour: (0, 0, 0, 1), transparency: 1)"#]);
    desk.write(
        "game/timelines/cut.ron",
        r#"Timeline(id: "cut", duration: 4, tracks: [
            (id: "shots", kind: Clips(clips: [(start: 0, length: 2, plays: Shot(camera: "front")), (start: 1, length: 3, plays: Shot(camera: "aside"))])),
            (id: "out", kind: Property(target: Object("black"), property: Transparency, keys: [(value: Number(1), ease: Step), (time: 3, value: Number(0))]))])"#,
    );
    desk.run(0, &format!("render game --timeline cut --at 0.5 1.5 2.5 3.5 --size {SIDE}x{SIDE} --out cut.png"));
    for (frame, left) in [(1, -1.0), (2, -1.5), (3, -2.0)] {
        let found = desk.picture(&format!("cut-{frame}.png")).extent()[0];
        assert!((found - left).abs() < 0.05, "frame {frame} begins at {found}");
    }
    assert!(desk.picture("cut-4.png").0.pixels().all(|pixel| pixel.0 == [0; 3]));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn an_atmosphere_is_a_sky_that_far_things_fade_into() {
    let desk = Desk::with_game();
    let eye = r#"(id: "eye", look: Camera(Perspective(field_of_view: 90)))"#;
    let post = |id: &str, x: i32, z: i32, size: i32| {
        format!(
            r#"(id: "{id}", position: ({x}, 0, {z}), scale: ({size}, {size}, 0.1), look: Box, colour: (0, 0, 0, 1))"#
        )
    };
    let sun = "open_ground: Off, sun: (strength: 0, sky: 0, atmosphere: (overhead: (0, 0, 1, 1), horizon: (1, 0, 0, 1), visibility: 100)),";
    desk.set_level(sun, &[eye, &post("near", -1, -2, 1), &post("far", 25, -43, 20)]);
    desk.run(0, &format!("render game --camera eye --size {SIDE}x{SIDE} --out shot.png"));
    let shot = desk.picture("shot.png");
    let ([near, ..], [far, ..], [red, _, blue]) = (shot.at(-1.0, 0.1), shot.at(1.1, 0.1), shot.at(0.0, 1.9));
    assert!(near < 30 && (170..215).contains(&far) && red < 30 && blue > 245, "{near} {far} {red} {blue}");
    assert!(shot.at(0.0, 0.0)[0] > 240);
}
