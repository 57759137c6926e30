//! A level of glTF meshes and models, and a cutscene in it.

use bevy::prelude::*;
use throughline_bevy::runtime::Input;
use throughline_bevy::*;

use crate::game::{Game, HERO};

const LEVEL: &[u8] =
    br#"Level(id: "keep", scene: "art/crate.glb", spawn_points: [(id: "s", position: (0, 0, 4))], objects: [
    (id: "box", look: Mesh(0), solid: true, colour: (1, 0, 0, 1)),
    (id: "lost", look: Model(model: "missing"), position: (9, 0, 9)),
    (id: "knight", look: Model(model: "figure"), position: (4, 0, 0)), (id: "torch", look: Box, scale: (0.1, 0.1, 0.1)),
    (id: "lens", look: Camera(Perspective(field_of_view: 30)), position: (1, 2, 3)),
    (id: "step", look: Box, position: (-3, 0.2, 4), scale: (2, 0.4, 2), solid: true),
    (id: "card", look: Title, text: "Dusk", transparency: 1)])"#;
const SCENE: &[u8] = br#"Timeline(id: "scene", duration: 2, takes_control: true, tracks: [
    (id: "a", kind: Clips(clips: [(start: 0, length: 2, plays: Shot(camera: "lens")) ])),
    (id: "b", kind: Clips(actor: Object("knight"), clips: [(start: 0, length: 2, plays: Animation("Wave"))])),
    (id: "c", kind: Clips(actor: Object("torch"), clips: [(start: 0, length: 2, plays: Attach(to: "knight", bone: "LowerArm.R"))])),
    (id: "d", kind: Clips(clips: [(start: 0, length: 2, plays: Sound(sound: "wind"))]))])"#;
const LIFT: &[u8] =
    br#"Timeline(id: "rise", duration: 1, tracks: [(id: "t", kind: Property(target: Object("step"), property: Position,
    after: Hold, keys: [(value: AtStart), (time: 1, value: Vector(-3, 3.2, 6))]))])"#;

fn game() -> Game {
    let (figure, kit) = (throughline_art::figure(), throughline_art::kit());
    let files: [(&str, &[u8]); 9] = [
        ("project.ron", br#"Project(format: 2, player: (model: "figure"))"#),
        ("l.ron", LEVEL),
        ("s.ron", SCENE),
        ("r.ron", LIFT),
        ("n.ron", br#"Declarations(id: "n", sounds: [(id: "wind", file: "wind.wav")])"#),
        ("f.ron", br#"Model(id: "figure", file: "art/figure.glb", idle: "Idle", walk: "Walk", hidden_parts: ["Hat"])"#),
        ("m.ron", br#"Model(id: "missing", file: "art/missing.glb")"#),
        ("art/figure.glb", &figure),
        ("art/crate.glb", &kit.iter().find(|(name, _)| name.starts_with("crate")).unwrap().1),
    ];
    Game::new(&files, ThroughlinePlugins.build(), |_| {})
}

fn camera(game: &mut Game) -> Vec3 {
    game.app
        .world_mut()
        .query_filtered::<&GlobalTransform, With<StoryCamera>>()
        .single(game.app.world())
        .unwrap()
        .translation()
}

fn count<T: Component>(game: &mut Game) -> usize {
    game.app.world_mut().query::<&T>().iter(game.app.world()).count()
}

#[test]
fn a_levels_mesh_is_solid_and_tinted_and_a_missing_model_holds_nothing_up() {
    let mut game = game();
    game.head(Vec3::NEG_Z, 2.0);
    assert!((0.6..1.1).contains(&game.feet().z), "{}", game.feet());
    let world = game.app.world_mut();
    let drawn = Vec::from_iter(world.query::<&MeshMaterial3d<StandardMaterial>>().iter(world).map(|it| it.id()));
    let mut materials = drawn.into_iter().filter_map(|it| world.resource::<Assets<StandardMaterial>>().get(it));
    assert!(materials.any(|it| it.base_color.to_linear().green == 0.0 && it.base_color_texture.is_some()));
    let mut parts = world.query::<(&Name, &InheritedVisibility)>();
    assert!(parts.iter(world).filter(|(name, _)| name.as_str() == "Hat").map(|(_, it)| it.get()).eq([false; 2]));
}

#[test]
fn a_walker_steps_up_is_carried_and_does_not_walk_off_an_edge() {
    let mut game = game();
    game.head(Vec3::NEG_X, 0.75);
    game.give(Input::run("rise"));
    game.wait(1.2);
    assert!(game.feet().distance(Vec3::new(-3.0, 3.4, 6.0)) < 0.05, "{}", game.feet());
    game.head(Vec3::X, 2.0);
    assert!((game.feet().y - 3.4).abs() < 1e-3 && (-2.2..-1.8).contains(&game.feet().x), "{}", game.feet());
}

#[test]
fn a_cutscene_takes_the_camera_the_player_and_a_models_bones_and_gives_them_back() {
    let mut game = game();
    game.give(Input::run("scene").by(HERO));
    game.head(Vec3::X, 0.6);
    let raised = game.get::<GlobalTransform>("torch").translation();
    assert_eq!((camera(&mut game), game.feet().x, count::<AudioPlayer>(&mut game)), (Vec3::new(1.0, 2.0, 3.0), 0.0, 1));
    assert!(raised.xz().distance(Vec2::new(4.0, 0.0)) < 1.0 && raised.y > 1.4, "{raised}");
    assert!((game.get::<GlobalTransform>("torch").scale().x - 0.1).abs() < 1e-3 && game.shows("Dusk"));

    game.press(KeyCode::Tab);
    game.head(Vec3::X, 0.2);
    assert!(camera(&mut game) == Vec3::ZERO && game.feet().x > 0.5 && count::<AudioPlayer>(&mut game) == 0);
    assert_eq!(game.get::<GlobalTransform>("torch").translation(), Vec3::ZERO);
    let mut bones = game.app.world_mut().query::<(&Name, &GlobalTransform)>();
    let elbows = bones.iter(game.app.world()).filter(|(name, _)| name.as_str() == "LowerArm.R");
    assert!(elbows.map(|(_, place)| place.translation().y < 1.3).eq([true; 2]));
}
