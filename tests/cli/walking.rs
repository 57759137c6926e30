//! An imported level, played, checked and proved.

use std::fs::File;

use serde_json::{Value, json};

use super::{Desk, assert_has};

const LEVEL: &str = "game/levels/keep.ron";

/// The key upstairs opens the vault's door, and the chest in the vault ends the game. A pad on the lift sends it up.
fn keep() -> Desk {
    let desk = Desk::new();
    desk.write("keep.glb", throughline_art::keep());
    desk.run(0, "import gltf keep.glb --into game");
    desk.write("game/all.ron", r#"Declarations(id: "all", items: [(id: "key")], endings: [(id: "rich")])"#);
    for (id, more) in [
        (
            "keep",
            r#"spawn_points: [(id: "start", position: (0, 0, 3))], volumes: [(id: "pad", position: (4, 1, 0),
            shape: Box(size: (2, 2, 2)), hooks: [(id: "go", on: Enter, cooldown: 8, effects: [RunTimeline(timeline: "ride")])])]"#,
        ),
        ("key", r#"interactions: [(id: "take", on: Click, once: true, effects: [GiveItem(item: "key")])]"#),
        (
            "door_leaf",
            r#"interactions: [(id: "open", on: Click, once: true, conditions: [HasItem(item: "key")],
            effects: [RunTimeline(timeline: "swing")])]"#,
        ),
        ("chest", r#"interactions: [(id: "loot", on: Click, effects: [EndGame("rich")])]"#),
    ] {
        desk.edit(LEVEL, &format!(r#"id: "{id}","#), &format!(r#"id: "{id}", {more},"#));
    }
    let [down, up] = ["value: Vector(4, 0, 0)", "value: Vector(4, 4, 0)"];
    for (id, duration, object, property, keys) in [
        ("swing", 1, "door_leaf", "Rotation", "(value: AtStart), (value: Rotation(0, 90, 0))".to_owned()),
        ("ride", 7, "lift", "Position", format!("({down}), (time: 2, {up}), (time: 5, {up}), ({down})")),
    ] {
        let track =
            format!(r#"(id: "t", kind: Property(target: Object("{object}"), property: {property}, keys: [{keys}]))"#);
        desk.write(
            &format!("game/{id}.ron"),
            format!(r#"Timeline(id: "{id}", duration: {duration}, tracks: [{track}])"#),
        );
    }
    desk
}

/// The events that say where the player is, that something was refused, or that the game has ended.
fn play(desk: &Desk, flags: &str, commands: &str) -> Vec<Value> {
    desk.write("commands", commands.replace("; ", "\n"));
    let mut command = desk.command(&format!("play game --json{flags}"));
    let output = command.stdin(File::open(desk.path("commands")).unwrap()).output().unwrap();
    let events = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map(Result::unwrap);
    events.filter(|it| ["where", "error", "ending"].iter().any(|kind| it["event"] == *kind)).collect()
}

fn at(position: [f64; 3]) -> Value {
    json!({"event": "where", "level": "keep", "position": position})
}

#[test]
fn the_player_takes_the_stairs_and_the_lift_and_opens_the_vault() {
    let desk = keep();
    desk.run(0, "check game --deny-warnings");
    assert_eq!(play(&desk, "", "where; walk -4 4 -4; where"), [at([0.0, 0.0, 3.0]), at([-4.0, 4.0, -4.0])]);
    assert_eq!(
        play(&desk, "", "goto pad; wait 2; where; walk 4 4 -4; wait 9; where"),
        [at([4.0, 4.0, 0.0]), at([4.0, 4.0, -4.0])]
    );

    let refused = play(&desk, "", "click door_leaf; wait 1; click chest");
    assert_eq!(refused, [json!({"event": "error", "message": "cannot reach `chest`: no open way leads there"})]);
    let won = play(&desk, "", "click key; click door_leaf; wait 1; click chest");
    assert_eq!(Vec::from_iter(won.iter().map(|it| &it["ending"])), ["rich"]);
}

#[test]
fn it_is_proven_until_the_stairs_are_gone_and_the_lift_can_leave_the_player_upstairs() {
    let desk = keep();
    desk.run(0, "prove game --strict");
    desk.edit(LEVEL, r#"id: "stairs","#, r#"id: "stairs", visible: false,"#);
    desk.run(0, "check game --deny-warnings");
    desk.run(1, "prove game --trace game/left.ron");
    assert_has(&desk.run(0, "test game").out, "1 passed");

    desk.edit("game/ride.ron", r#"Object("lift")"#, r#"Object("crate")"#);
    assert_has(&desk.run(0, "check game").out, "no player can get within 2 m of `key`");
}

#[test]
fn play_and_a_playtest_can_start_in_another_level() {
    let desk = keep();
    desk.write("game/yard.ron", r#"Level(id: "yard", spawn_points: [(id: "gate", position: (30, 0, 0))])"#);
    assert_eq!(
        play(&desk, " --level yard", "where"),
        [json!({"event": "where", "level": "yard", "position": [30.0, 0.0, 0.0]})]
    );
    assert_has(&desk.run(2, "play game --level yrad").err, "the project has `keep`, `yard`");

    desk.write("game/stroll.ron", r#"Playtest(id: "stroll", level: "yard", steps: [Do("goto gate")])"#);
    desk.run(0, "test game");
    desk.edit("game/stroll.ron", r#"level: "yard","#, "");
    desk.run(1, "test game");
}
