//! What a game asks in order to build its world, and to put that back after a load.

use serde_json::json;
use throughline_runtime::{Audience, Input, PlayerId};

use crate::world::{ANN, BOB, World, project};

const HOUSE: &str = r#"
    rooms: [(id: "hall"), (id: "den", position: (8, 0, 0))],
    doors: [(id: "gate", from: "hall", to: "den", position: (4, 0, 0), locked: true)],
    templates: [(id: "coin", look: Sphere)],
    objects: [
        (id: "bulb", parent: "cart", position: (0, 0, 1), look: Light(intensity: 50)),
        (id: "cart", position: (2, 0, 0), look: Box, reach: 3.5, interactions: [(id: "tap", on: Click, effects: [
            UnlockDoor("gate"), RemoveObject("moth"), HideObject("bulb"), AddTag("vip"), Spawn(template: "coin", position: (1, 0, 1)),
            RunTimeline(timeline: "dim"), EndGame("done"),
        ])]),
        (id: "moth", look: Box),
        (id: "wall", surface: ()),
    ]"#;
const MORE: [&str; 2] = [
    r#"Timeline(id: "dim", duration: 1, tracks: [(id: "t", kind: Property(target: Object("bulb"), property: Intensity,
        after: Hold, keys: [(time: 0, value: Number(50)), (time: 1, value: Number(10))]))])"#,
    r#"Declarations(id: "ends", endings: [(id: "done")])"#,
];

fn played() -> World {
    let mut world = World::new(HOUSE, &MORE);
    world.apply(Input::click(ANN, "cart")).wait(2.0).log();
    world
}

#[test]
fn a_scene_has_every_default_and_lists_parents_first() {
    let scene = serde_json::to_value(World::new(HOUSE, &MORE).0.scene("level", None).unwrap()).unwrap();
    let ids = Vec::from_iter(scene["objects"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()));
    assert_eq!(ids, ["cart", "bulb", "moth", "wall"]);
    let moth = &scene["objects"][2];
    assert_eq!(
        [&moth["scale"], &moth["rotation"], &moth["visible"]],
        [&json!([1.0, 1.0, 1.0]), &json!([0.0, 0.0, 0.0, 1.0]), &json!(true)]
    );
    assert_eq!([&scene["doors"][0]["facing"], &scene["doors"][0]["locked"]], [&json!([1.0, 0.0, 0.0]), &json!(true)]);
    // Three whole walls, and the two halves and the lintel of the one with the door.
    assert_eq!(scene["rooms"][0]["walls"].as_array().unwrap().len(), 6);
}

#[test]
fn a_scene_is_as_effects_timelines_and_the_game_have_left_it() {
    let mut world = played();
    world.apply(Input::pose("bulb", [5.0, 1.0, 0.0])).reopen(&project(HOUSE, &MORE));
    let scene = world.0.scene("level", Some(ANN)).unwrap();
    let [_, bulb, _, coin] = &scene.objects[..] else { panic!("{:?}", scene.objects) };
    assert_eq!((bulb.visible, bulb.position, bulb.light.as_ref().unwrap().intensity), (false, [3.0, 1.0, 0.0], 10.0));
    assert_eq!((coin.template, coin.look, coin.position), (Some("coin"), "sphere", [1.0, 0.0, 1.0]));
    assert!(!scene.doors[0].locked);
    assert_eq!(world.0.spawned().next().unwrap().object, coin.id);
    assert_eq!([ANN, BOB].map(|player| world.0.tags(Some(player)).unwrap()), [vec!["vip"], vec![]]);
    assert_eq!(world.0.ending().unwrap().id, "done");
}

#[test]
fn a_turned_pose_swings_the_children_round_and_is_saved() {
    let mut world = World::new(HOUSE, &MORE);
    world.apply(Input::pose_turned("cart", [0.0; 3], [0.0, 2.0, 0.0, 0.0])).apply(Input::pose("cart", [7.0, 0.0, 0.0]));
    world.reopen(&project(HOUSE, &MORE));
    assert_eq!(world.0.world_position("bulb"), Some([7.0, 0.0, -1.0]));
    assert!(world.refusal(Input::pose_turned("cart", [0.0; 3], [0.0; 4])).contains("quaternion"));
}

#[test]
fn restaging_says_the_state_again_and_changes_nothing() {
    let mut world = played();
    world.apply(Input::pose("cart", [1.0, 0.0, 0.0])).reopen(&project(HOUSE, &MORE));
    let before = world.wait(0.0).0.save();
    let log = world.apply(Input::restage()).log();
    assert_eq!(log[0], "restaged");
    let said = [
        "coin#1 spawned",
        "bulb hidden",
        "moth removed",
        "cart is at (1, 0, 0)",
        "door gate unlocked",
        "light.intensity of bulb is held at 10",
        "player 1 sees the light of den",
        "ending done",
    ];
    for line in said {
        assert!(log.iter().any(|it| it == line), "no `{line}` in {log:?}");
    }
    assert_eq!(world.0.save(), before);

    let outputs = Vec::from_iter(world.apply(Input::restage().by(BOB)).0.take_outputs());
    assert!(outputs.len() == log.len() - 1 && outputs.iter().all(|it| it.audience == Audience::Player(BOB)));
}

#[test]
fn paint_and_reach_can_be_asked_for() {
    let mut world = World::new(HOUSE, &MORE);
    let paint = world.apply(Input::paint(ANN, "wall", [0.99, 0.0], 0.001)).0.paint("wall").unwrap();
    assert!(paint.rows[0][31] && !paint.rows[31][0] && paint.coverage == 1.0 / 1024.0);
    assert_eq!(world.0.prompts(ANN, "bulb")[0].reach, 3.5);
}

#[test]
fn a_misspelt_id_is_refused_with_a_suggestion() {
    let session = World::new(HOUSE, &MORE).0;
    assert!(session.scene("levle", None).unwrap_err().to_string().contains("`level`"));
    assert!(session.paint("wal").unwrap_err().to_string().contains("`wall`"));
    assert_eq!(session.paint("cart").unwrap_err().to_string(), "`cart` is not a surface");
    assert_eq!(session.tags(Some(PlayerId(9))).unwrap_err().to_string(), "player 9 is not in the game");
}

#[test]
fn a_whole_number_may_have_a_point() {
    let read = |json: &str| serde_json::from_str::<Input>(json).map_err(|error| error.to_string());
    assert_eq!(read(r#"{"input": "give", "player": 1.0, "item": "a", "count": 2.0}"#), Ok(Input::give(ANN, "a", 2)));
    assert_eq!(read(r#"{"input": "choose", "position": 1e0, "by": 2.0}"#), Ok(Input::choose(1).by(BOB)));
    for number in ["1.5", "-1", "-1.0", "4294967296", "1e30", "\"1\""] {
        assert!(read(&format!(r#"{{"input": "leave", "player": {number}}}"#)).unwrap_err().contains("whole number"));
    }
}
