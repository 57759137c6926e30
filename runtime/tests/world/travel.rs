//! Players who go from level to level.

use throughline_runtime::{Event, Input, PlayerId};

use crate::world::*;

const MINE: &str = r#"Level(id: "mine", spawn_points: [(id: "shaft", position: (50, 0, 0))],
    objects: [(id: "ore", interactions: [(id: "dig", on: Click, once: true, effects: [SetCheckpoint("shaft")])])],
    volumes: [(id: "pit", shape: Sphere(radius: 1), hooks: [(id: "fall", on: Enter, effects: [SetVariable(variable: "misses", to: "misses + 1")])])],
    hooks: [(id: "hello", on: Arrive, effects: [SetVariable(variable: "score", to: "1")]), (id: "bye", on: Leave, effects: [SetVariable(variable: "score", to: "0")])])"#;

fn village() -> String {
    let gate = r#"spawn_points: [(id: "well")], objects: [
        (id: "gate", reach: 20, interactions: [(id: "go", on: Click, effects: [Teleport("shaft")])]),
        (id: "shrine", reach: 20, interactions: [(id: "pray", on: Click, effects: [ReturnToCheckpoint])])]"#;
    format!("{gate}, {}", plate(&format!(r#"on: Enter, conditions: [InLevel("level")], effects: [{COUNT}]"#)))
}

fn with_ann_in_the_mine() -> World {
    let mut world = World::new(&village(), &[MINE]);
    world.apply(Input::click(ANN, "gate")).apply(Input::teleport(ANN, [50.0, 0.0, 0.0])).log();
    world
}

#[test]
fn the_game_is_told_which_level_to_load_and_the_player_is_there_once_it_says_so() {
    let mut world = World::new(&village(), &[MINE]);
    world.apply(Input::click(ANN, "gate"));
    let sent = world.0.take_outputs().find_map(|it| match it.event {
        Event::Teleport { level, position, .. } => Some((level, position)),
        _ => None,
    });
    assert_eq!(sent, Some((Some("mine".into()), [50.0, 0.0, 0.0])));
    assert_eq!(world.0.level(ANN), Some("level"));

    let log = world.apply(Input::teleport(ANN, [50.0, 0.0, 0.0])).log();
    assert!(log.contains(&"player 1 arrived in mine".into()), "{log:?}");
    assert_eq!([world.0.level(ANN), world.0.level(BOB)], [Some("mine"), Some("level")]);
}

#[test]
fn players_meet_only_what_is_in_their_own_level() {
    let mut world = with_ann_in_the_mine();
    world.visit(ANN);
    assert_eq!([world.count(), world.number("misses")], [0, 1]);
    world.visit(BOB);
    assert_eq!([world.count(), world.number("misses")], [1, 1]);
    assert!(world.refusal(Input::click(BOB, "ore")).contains("level"));
}

#[test]
fn a_levels_hooks_hear_of_arriving_leaving_and_joining() {
    let mut world = with_ann_in_the_mine();
    let is_below = |world: &World, player| world.0.variable("score", Some(player)).map(|it| *it == 1.into());
    assert_eq!([is_below(&world, ANN), is_below(&world, BOB)], [Some(true), Some(false)]);
    world.apply(Input::teleport_to(ANN, "level", [10.0, 0.0, 0.0]));
    world.apply(Input::join_in(PlayerId(3), "mine", [50.0, 0.0, 0.0]));
    assert_eq!([is_below(&world, ANN), is_below(&world, PlayerId(3))], [Some(false), Some(true)]);
    assert!(world.refusal(Input::teleport_to(ANN, "moon", [0.0; 3])).contains("moon"));
}

#[test]
fn a_save_keeps_each_players_level_and_checkpoint() {
    let mut world = with_ann_in_the_mine();
    world.apply(Input::teleport(ANN, [1.5, 0.0, 0.0])).apply(Input::click(ANN, "ore"));
    let (key, project) = (world.key(), project(&village(), &[MINE]));
    assert_eq!(world.reopen(&project), [""; 0]);
    assert_eq!((world.0.level(ANN), world.0.level(BOB), world.key()), (Some("mine"), Some("level"), key));

    world.apply(Input::teleport_to(ANN, "level", [10.0, 0.0, 0.0])).log();
    assert!(world.apply(Input::click(ANN, "shrine")).log().contains(&"player 1 is sent to shaft".into()));
    assert!(world.apply(Input::click(BOB, "shrine")).log().contains(&"player 2 is sent to well".into()));
}

#[test]
fn a_player_whose_level_is_gone_is_restored_in_the_start_level() {
    let mut world = with_ann_in_the_mine();
    let lost = world.reopen(&project(r#"spawn_points: [(id: "well")]"#, &[]));
    assert!(lost.iter().any(|it| it.contains("mine")), "{lost:?}");
    assert_eq!(world.0.level(ANN), Some("level"));
}
