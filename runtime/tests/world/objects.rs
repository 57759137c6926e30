//! Objects that are shown, hidden, removed and moved, and the volumes that notice them.

use throughline_runtime::Input;

use crate::world::*;

fn room() -> String {
    let button =
        |id, effect| format!(r#"(id: "{id}", reach: 20, interactions: [(id: "do", on: Click, effects: [{effect}])])"#);
    let buttons = [
        button("hide", r#"HideObject("shelf")"#),
        button("show", r#"ShowObject("shelf")"#),
        button("remove", r#"RemoveObject("shelf")"#),
        button("winch", r#"MoveObject(object: "crate", to: "hide")"#),
    ];
    format!(
        r#"objects: [{}, (id: "shelf", position: (20, 0, 0)), (id: "jar", parent: "shelf", reach: 20, interactions: [(id: "tap", on: Click)]),
            (id: "crate", position: (9, 0, 0), interactions: [(id: "lift", on: Grab)])],
        volumes: [(id: "dust", parent: "shelf", shape: Sphere(radius: 1), hooks: [(id: "h", on: Enter, effects: [{MISS}])]),
            (id: "plate", shape: Sphere(radius: 1), notices: (), hooks: [
                (id: "down", on: Occupied, effects: [{COUNT}]), (id: "up", on: Vacated, effects: [SetVariable(variable: "count", to: "count - 1")])])]"#,
        buttons.join(", ")
    )
}

#[test]
fn what_is_hidden_takes_its_children_and_their_volumes_out_of_play_until_it_is_shown() {
    let mut world = World::new(&room(), &[]);
    assert!(world.apply(Input::click(ANN, "hide")).log().contains(&"shelf hidden".into()));
    world.refusal(Input::click(ANN, "jar"));
    world.walk(BOB, 20.0);
    assert_eq!((world.0.is_shown("jar"), world.number("misses")), (Some(false), 0));

    world.apply(Input::click(ANN, "show")).apply(Input::click(ANN, "jar")).wait(0.1);
    assert_eq!((world.0.is_shown("jar"), world.number("misses")), (Some(true), 1));
}

#[test]
fn what_is_removed_stays_away_even_after_a_save() {
    let mut world = World::new(&room(), &[]);
    world.apply(Input::click(ANN, "remove")).apply(Input::click(ANN, "show"));
    assert_eq!(world.reopen(&project(&room(), &[])), [""; 0]);
    assert_eq!(world.0.is_shown("jar"), Some(false));
    world.refusal(Input::click(ANN, "jar"));
}

#[test]
fn a_crate_holds_a_plate_down_whether_it_is_carried_there_or_moved_by_an_effect() {
    let mut world = World::new(&room(), &[]);
    world.apply(Input::pose("crate", [0.0; 3])).visit(BOB);
    assert_eq!(world.count(), 1, "a player who comes and goes changes nothing");
    world.apply(Input::pose("crate", [9.0, 0.0, 0.0]));
    assert_eq!(world.count(), 0);

    let log = world.apply(Input::click(ANN, "winch")).wait(0.1).log();
    assert!(log.contains(&"crate moved to hide".into()), "{log:?}");
    assert_eq!((world.0.world_position("crate"), world.count()), (Some([0.0; 3]), 1));
    assert_eq!(world.reopen(&project(&room(), &[])), [""; 0]);
    assert_eq!(world.wait(0.1).count(), 1, "a restored game does not notice it afresh");
}
