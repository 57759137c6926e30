//! Handling objects, painting, and terminals.

use throughline_runtime::{Event, Input, PlayerId};

use crate::world::*;

pub const ROOM: &str = r#"objects: [
    (id: "chair", position: (9, 0, 0), grab_hints: [(0, 1, 0), (0, -1, 0)], interactions: [
        (id: "lift", on: Grab, prompt: "Lift"),
        (id: "hurl", on: Throw, prompt: "Hurl"),
        (id: "shove", on: Push, prompt: "Shove"),
        (id: "drop", on: Release, effects: [SetVariable(variable: "misses", to: "misses + 1")]),
    ]),
    (id: "seat", parent: "chair"),
    (id: "leg", parent: "chair"),
    (id: "key", position: (10, 0, 1), interactions: [(id: "take", on: Grab)]),
    (id: "anvil", position: (10, 0, 0), interactions: [(id: "heave", on: Grab, conditions: [HasTag("vip")], rejected: [RaiseSignal("ping")])]),
    (id: "lock", interactions: [
        (id: "turn", on: Use, prompt: "Unlock", conditions: [Holding("key")], effects: [Release], rejected: [RaiseSignal("ping")]),
        (id: "peek", on: Click, prompt: "Peek", once: true, who: Expression("score == 0")),
    ]),
    (id: "wall", surface: (prompt: "Spray", enough: 0.5, signal: "ping")),
    (id: "desk", terminal: (files: [(id: "memo", title: "Memo", text: "Hi"), (id: "plan", signal: "ping")])),
]"#;

fn room() -> World {
    World::new(ROOM, &[])
}

pub fn grab(player: PlayerId, object: &str) -> Input {
    Input::grab(player, object, [9.5, 0.2, 0.0])
}

fn prompts(world: &World, player: PlayerId, object: &str) -> Vec<String> {
    world.0.prompts(player, object).iter().map(|it| format!("{} {}: {}", it.verb, it.object, it.text)).collect()
}

#[test]
fn a_part_offers_its_models_prompts_as_far_as_hands_allow() {
    let mut world = room();
    assert_eq!(prompts(&world, ANN, "leg"), ["grab chair: Lift", "push chair: Shove"]);
    world.apply(grab(ANN, "leg"));
    assert_eq!(prompts(&world, ANN, "chair"), ["throw chair: Hurl", "release chair: "]);
    assert_eq!(prompts(&world, ANN, "lock"), ["use lock: Unlock", "click lock: Peek"]);
    assert_eq!(prompts(&world, BOB, "seat"), [""; 0]);
    assert_eq!(prompts(&world, BOB, "wall"), ["paint wall: Spray"]);
}

#[test]
fn what_is_spent_or_for_someone_else_has_no_prompt() {
    let mut world = room();
    world.apply(Input::set("score", 1).by(BOB)).log();
    assert_eq!(prompts(&world, BOB, "lock"), [""; 0]);
    assert_eq!(
        world.apply(Input::click(BOB, "lock")).apply(Input::click(ANN, "lock")).log(),
        ["player 1 clicked lock"]
    );
    assert_eq!(prompts(&world, ANN, "lock"), [""; 0]);
}

#[test]
fn a_grab_takes_the_nearest_hint_and_needs_it_in_reach() {
    let mut world = room();
    assert_eq!(world.0.grip("leg", [9.0, -0.1, 0.0]).unwrap().at, [9.0, -1.0, 0.0]);
    assert_eq!(world.walk(BOB, 11.0).refusal(grab(BOB, "seat")), "`seat` is out of reach");
    let event = world.apply(grab(ANN, "seat")).0.take_outputs().next().unwrap().event;
    assert!(matches!(event, Event::Grabbed { grip: [0.0, 1.0, 0.0], .. }), "{event:?}");
}

#[test]
fn a_model_has_one_holder_and_a_player_one_hand() {
    let mut world = room();
    assert_eq!(world.apply(grab(ANN, "seat")).refusal(grab(BOB, "leg")), "player 1 holds `chair`");
    assert_eq!(world.refusal(Input::push(BOB, "leg")), "player 1 holds `chair`");
    assert_eq!(world.refusal(grab(ANN, "key")), "player 1 holds `chair` already");
    assert_eq!(world.apply(Input::release(ANN)).apply(grab(BOB, "leg")).0.held(BOB), Some("chair"));
}

#[test]
fn a_rejected_action_does_not_take_place() {
    let mut world = room();
    assert_eq!(world.apply(grab(ANN, "anvil")).log(), ["signal ping raised"]);
    assert_eq!(world.0.held(ANN), None);
}

#[test]
fn using_needs_something_held_and_can_ask_what() {
    let mut world = room();
    assert_eq!(world.refusal(Input::use_on(ANN, "lock")), "player 1 holds nothing");
    world.apply(grab(ANN, "chair")).apply(grab(BOB, "key")).log();
    assert_eq!(world.apply(Input::use_on(ANN, "lock")).log(), ["signal ping raised"]);
    assert_eq!(world.apply(Input::use_on(BOB, "lock")).log(), ["player 2 used key on lock", "player 2 released key"]);
}

#[test]
fn a_throw_releases_and_only_what_can_be_thrown_is() {
    let mut world = room();
    world.apply(grab(ANN, "chair")).apply(grab(BOB, "key")).log();
    assert_eq!(world.refusal(Input::throw(BOB)), "`key` has no throw interaction");
    assert_eq!(world.apply(Input::throw(ANN)).log(), ["player 1 released chair", "player 1 threw chair", "misses = 1"]);
    assert_eq!(world.apply(Input::push(ANN, "leg")).log(), ["player 1 pushed chair"]);
}

#[test]
fn a_leaver_gives_back_what_they_hold() {
    let mut world = room();
    world.apply(grab(ANN, "chair")).apply(Input::pose("chair", [50.0; 3])).log();
    assert_eq!(world.apply(Input::leave(ANN)).log(), ["player 1 gave back chair", "misses = 1", "player 1 left"]);
    assert_eq!(world.apply(grab(BOB, "chair")).0.held(BOB), Some("chair"));
}

#[test]
fn a_surface_signals_when_enough_is_covered_and_takes_it_back_when_wiped() {
    let mut world = room();
    let mut mark = |input| world.apply(input).log();
    // A disc of radius 0.25 is π/16 of the square, to within a cell.
    assert_eq!(mark(Input::paint(ANN, "wall", [0.5; 2], 0.25)), ["player 1 painted wall: 20% covered"]);
    assert_eq!(mark(Input::paint(ANN, "wall", [0.5; 2], 0.5))[1..], ["signal ping raised"]);
    assert_eq!(mark(Input::paint(BOB, "wall", [0.5; 2], 1.0)), ["player 2 painted wall: 100% covered"]);
    assert_eq!(mark(Input::erase(ANN, "wall", [0.5; 2], 0.5))[1..], ["signal ping reverted"]);
    assert!(world.refusal(Input::paint(ANN, "wall", [f32::NAN, 0.0], 1.0)).contains("between 0 and 1"));
    assert_eq!(world.refusal(Input::paint(ANN, "desk", [0.0; 2], 1.0)), "`desk` is not a surface");
}

#[test]
fn a_terminal_shows_one_file_at_a_time_and_signals_which() {
    let mut world = room();
    let open = |world: &World| world.0.files("desk").iter().map(|file| file.open).collect::<Vec<_>>();
    assert_eq!(world.apply(Input::open(ANN, "desk", "memo")).log(), ["player 1 opened memo on desk"]);
    assert_eq!(world.apply(Input::open(BOB, "desk", "plan")).log()[1..], ["signal ping raised"]);
    assert_eq!(open(&world), [false, true]);
    assert_eq!(open(world.apply(Input::close(ANN, "desk"))), [false, false]);
    assert!(world.refusal(Input::open(ANN, "desk", "meno")).contains("did you mean `memo`?"));
}

#[test]
fn an_object_of_another_level_cannot_be_handled() {
    let other = r#"Level(id: "other", objects: [(id: "far", interactions: [(id: "i", on: Click)])])"#;
    assert_eq!(World::new(ROOM, &[other]).refusal(Input::click(ANN, "far")), "`far` is in another level");
}
