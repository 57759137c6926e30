//! Shapes, motion, tags and spawned copies.

use throughline_runtime::{Event, Input};

use crate::world::*;

fn is_inside(volume: &str, point: [f32; 3]) -> bool {
    let mut world = World::new(&format!(r#"volumes: [(id: "v", {volume})]"#), &[]);
    world.apply(Input::teleport(ANN, point)).log() == ["player 1 entered v"]
}

#[test]
fn boxes_turn_and_round_shapes_leave_out_their_corners() {
    let plank = "shape: Box(size: (8, 1, 1)), rotation: (0, 90, 0)";
    assert!(is_inside(plank, [0.0, 0.0, 3.9]) && !is_inside(plank, [3.9, 0.0, 0.0]));
    let (ball, drum) = ("shape: Sphere(radius: 1)", "shape: Cylinder(radius: 1, height: 2)");
    assert!(!is_inside(ball, [0.9, 0.9, 0.0]) && is_inside(drum, [0.9, 0.9, 0.0]) && !is_inside(drum, [0.9, 0.0, 0.9]));
}

#[test]
fn walking_is_swept_in_order_and_a_teleport_is_not() {
    let sheet = |id, x| format!(r#"(id: "{id}", position: ({x}, 0, 0), shape: Box(size: (0.01, 9, 9)))"#);
    let mut world = World::new(&format!("volumes: [{}, {}]", sheet("far", -500), sheet("near", 5)), &[]);
    assert_eq!(world.apply(Input::teleport(BOB, [-9000.0, 0.0, 0.0])).log(), [""; 0]);
    let passed = ["player 1 entered near", "player 1 exited near", "player 1 entered far", "player 1 exited far"];
    assert_eq!(world.walk(ANN, -9000.0).log(), passed);
}

#[test]
fn small_steps_cross_the_same_volumes_as_one_stride() {
    let ball = |index: i32| format!(r#"(id: "v{index}", position: ({}, 0, 0), shape: Sphere(radius: 0.3)),"#, -index);
    let mut world = World::new(&format!("volumes: [{}]", (0..40).map(ball).collect::<String>()), &[]);
    let expected = world.clone().walk(ANN, -50.0).log();
    (1..=600).for_each(|step| _ = world.walk(ANN, 10.0 - step as f32 / 10.0));
    assert_eq!((expected.len(), world.log()), (80, expected));
}

#[test]
fn a_volume_follows_its_parent_where_the_game_puts_it() {
    let level = r#"objects: [(id: "cart"), (id: "lamp", parent: "cart", position: (1, 0, 0))],
        volumes: [(id: "glow", parent: "lamp", shape: Sphere(radius: 0.5))]"#;
    let mut world = World::new(level, &[]);
    world.apply(Input::leave(BOB)).log();
    assert_eq!(world.apply(Input::pose("cart", [9.0, 0.0, 0.0])).wait(1.0).timed_log(), ["0.02 player 1 entered glow"]);
    assert_eq!(world.walk(ANN, 1.0).log(), ["player 1 exited glow"]);
}

#[test]
fn tags_switch_volumes_by_key_or_by_key_and_value() {
    let level = r#"volumes: [
        (id: "a", shape: Sphere(radius: 1), tags: ["map=castle"]),
        (id: "b", shape: Sphere(radius: 1), tags: ["arena", "map = cave"]),
    ]"#;
    let off = r#"Timeline(id: "off", duration: 0, on_start: [DisableTagged("map")])"#;
    let on = r#"Timeline(id: "on", duration: 0, on_start: [EnableTagged("map=cave")])"#;
    let mut world = World::new(level, &[off, on]);
    assert_eq!(world.0.volumes_tagged("map=castle").collect::<Vec<_>>(), ["a"]);
    world.walk(ANN, 0.0).log();
    let mut crossings = |timeline| {
        world.apply(Input::run(timeline)).log().into_iter().filter(|it| it.starts_with("player")).collect::<Vec<_>>()
    };
    assert_eq!(crossings("off"), ["player 1 exited a", "player 1 exited b"]);
    assert_eq!(crossings("on"), ["player 1 entered b"]);
    assert!(error(level, &[&on.replace("cave", "cav")]).contains("no volume is tagged `map=cav`"));
}

pub const COINS: &str = r#"Timeline(id: "coins", duration: 0, on_start: [Spawn(template: "coin"), Spawn(template: "coin", position: (5, 0, 0))])"#;

pub fn coin(hook: &str) -> String {
    format!(
        r#"templates: [(id: "coin", volumes: [(id: "rim", shape: Sphere(radius: 1), hooks: [(id: "h", {hook})])])]"#
    )
}

#[test]
fn each_spawned_object_has_its_own_volumes_and_its_own_once() {
    let mut world = World::new(&coin(&format!("on: Enter, once: true, effects: [{COUNT}]")), &[COINS]);
    assert_eq!(world.visit(ANN).log(), [""; 0]);
    assert_eq!(world.apply(Input::run("coins")).visit(ANN).visit(BOB).count(), 2);
}

#[test]
fn despawning_gives_an_exit_to_everyone_inside() {
    let mut world = World::new(&coin("on: Enter, delay: 1, effects: [DespawnSource]"), &[COINS]);
    world.walk(ANN, 0.0).walk(BOB, 0.0).apply(Input::run("coins")).log();
    assert_eq!(world.wait(5.0).log(), ["player 1 exited rim#1", "player 2 exited rim#1", "coin#1 despawned"]);
    assert_eq!(world.walk(ANN, -3.0).walk(ANN, 3.0).log(), [""; 0]);
}

#[test]
fn a_teleport_effect_asks_the_game_and_moves_nobody() {
    let level = format!(
        r#"spawn_points: [(id: "cell", position: (1, 2, 3))], {}"#,
        plate(r#"on: Enter, effects: [Teleport("cell")]"#)
    );
    let mut world = World::new(&level, &[]);
    let last = world.walk(BOB, 0.0).0.take_outputs().last().unwrap().event;
    assert!(matches!(last, Event::Teleport { player: BOB, position: [1.0, 2.0, 3.0], .. }), "{last}");
}

#[test]
fn a_parent_in_another_level_is_an_error() {
    let other = r#"Level(id: "other", objects: [(id: "far")])"#;
    for child in
        [r#"objects: [(id: "o", parent: "far")]"#, r#"volumes: [(id: "v", parent: "far", shape: Sphere(radius: 1))]"#]
    {
        assert!(error(child, &[other]).contains("a parent must be in the same level"));
    }
}

#[test]
fn a_volume_that_turns_itself_off_and_on_is_cut_short_and_named() {
    let mut world = World::new(&plate(r#"on: Enter, effects: [DisableVolume("plate"), EnableVolume("plate")]"#), &[]);
    assert!(world.walk(ANN, 0.0).log().last().unwrap().contains("a loop that turns `plate` on and off"));
}
