//! Conversations that are locked, closed, ended or timed.

use throughline_runtime::{Input, Project, Time};

use crate::talk::{choice, dialogue, section};
use crate::world::{ANN, BOB, COUNT, World, project};

const LEVEL: &str = r#"volumes: [(id: "plate", shape: Sphere(radius: 1), hooks: [(id: "h", on: Enter, effects: [Talk("other")])]),
    (id: "trap", position: (5, 0, 9), shape: Sphere(radius: 1), hooks: [(id: "h", on: Enter, effects: [EndTalk])])],
    objects: [(id: "bell", position: (10, 0, 0), interactions: [(id: "ring", on: Click)])]"#;

fn gate(mode: &str) -> Project {
    let halt = ["halt", &choice("friend", ""), &choice("silence", "timeout: 4"), &format!(">Do({COUNT})")];
    project(
        LEVEL,
        &[&dialogue(&format!("mode: {mode}"), &[section("gate", "", &halt), section("other", "", &["psst"])])],
    )
}

fn section_of(world: &World) -> Option<&str> {
    Some(world.0.place_in_dialogue(Some(ANN))?.0)
}

#[test]
fn an_open_conversation_is_replaced_and_another_waits_behind_a_locked_one() {
    let mut open = World::of(&gate("Open"));
    open.talk("gate");
    assert_eq!(section_of(open.visit(BOB)), Some("other"));

    let mut locked = World::of(&gate("Locked"));
    locked.talk("gate");
    assert_eq!(section_of(locked.visit(BOB)), Some("gate"));
    assert!(locked.refusal(Input::talk("other")).contains("locked conversation"));
    assert_eq!(locked.reopen(&gate("Locked")), [""; 0]);
    locked.log();
    assert_eq!(locked.hear(Input::choose(0)), "psst");
}

#[test]
fn a_locked_conversation_keeps_its_players_from_handling_things() {
    let mut world = World::of(&gate("Locked"));
    world.talk("gate");
    assert!(world.0.conversation_rules(Some(ANN)).unwrap().locked);
    assert!(world.refusal(Input::click(ANN, "bell")).contains("conversation"));
    world.hear(Input::choose(0));
    world.apply(Input::click(ANN, "bell"));
}

#[test]
fn an_effect_or_an_input_ends_even_a_locked_conversation_and_its_timer() {
    for end in [Input::end_talk(), Input::teleport(BOB, [5.0, 0.0, 9.0])] {
        let mut world = World::of(&gate("Locked"));
        world.talk("gate");
        assert!(world.apply(end).log().contains(&"conversation ended".into()));
        assert_eq!((world.wait(10.0).count(), section_of(&world)), (0, None));
    }
}

#[test]
fn a_closable_conversation_can_be_closed_at_its_choices() {
    let mut world = World::of(&gate("Closable"));
    assert!(!world.apply(Input::talk("gate")).0.conversation_rules(None).unwrap().closable);
    assert!(world.apply(Input::next()).0.conversation_rules(None).unwrap().closable);
}

#[test]
fn a_timed_choice_is_made_when_its_time_is_up_also_after_a_save() {
    let mut world = World::of(&gate("Locked"));
    assert_eq!(world.talk("gate"), "halt, [1] friend  [2] silence (after 4 s)");
    assert_eq!(world.wait(3.0).reopen(&gate("Locked")), [""; 0]);
    assert_eq!(world.0.conversation_rules(None).unwrap().time_left, Some(Time::from_millis(1000)));
    assert_eq!((world.wait(0.9).count(), world.wait(0.1).count()), (0, 1));
}

#[test]
fn choosing_in_time_stops_the_clock() {
    let mut world = World::of(&gate("Locked"));
    world.talk("gate");
    world.wait(3.0).hear(Input::choose(0));
    world.talk("gate");
    assert_eq!(world.wait(3.0).count(), 0);
}

#[test]
fn each_players_talk_waits_its_turn() {
    let mut world = World::of(&gate("Locked"));
    world.talk("gate");
    assert_eq!(world.visit(ANN).visit(BOB).visit(BOB).hear(Input::choose(0)), "psst, psst");
}

#[test]
fn an_effect_with_no_player_ends_every_players_own_conversation() {
    let raid = r#"Quest(id: "raid", start: "calm", nodes: [(id: "calm", transitions: [(to: "burst", after: 5)]),
        (id: "burst", ends: Success, on_enter: [EndTalk])])"#;
    let mut world = World::new("", &[raid, &dialogue("mode: Locked, owner: Player", &[section("s", "", &["hi"])])]);
    world.apply(Input::talk("s").by(ANN)).apply(Input::talk("s").by(BOB)).wait(5.0);
    assert!([ANN, BOB].into_iter().all(|player| world.0.conversation(Some(player)).is_none()));
}
