//! Quests' owners, times, and tasks that depend on others or come in stages.

use throughline_runtime::{Audience, Input, PlayerId, Project};
use throughline_schemas::id::Kind;

use crate::world::*;

const SIGNALS: &str = r#"Declarations(id: "more", signals: [(id: "x"), (id: "y")])"#;

/// Its node `a` has these fields, and leads to `b` or `c` as they say.
fn quest(fields: &str, node: &str) -> String {
    format!(r#"Quest(id: "q", start: "a", {fields} nodes: [(id: "a", {node}), (id: "b"), (id: "c", ends: Failure)])"#)
}

fn game(fields: &str, node: &str) -> Project {
    let undo = |signal| format!(r#"Timeline(id: "undo_{signal}", duration: 0, on_start: [RevertSignal("{signal}")])"#);
    project("", &[&quest(fields, node), SIGNALS, &undo("x"), &undo("y")])
}

fn node(world: &World, player: PlayerId) -> &str {
    world.at(Kind::Quest, "q", player)[0]
}

#[test]
fn a_timed_transition_is_taken_at_its_exact_time_and_still_waits_for_tasks() {
    let mut world = World::of(&game("", r#"transitions: [(to: "b", after: 2.5)]"#));
    assert_eq!(world.wait(9.0).timed_log(), ["2.5 quest q reached b"]);

    let waits =
        r#"tasks: [(id: "t", signal: "x")], transitions: [(to: "b", after: 1), (to: "c", after: 5, interrupt: true)]"#;
    let mut world = World::of(&game("", waits));
    assert_eq!(node(world.wait(4.0), ANN), "a");
    assert_eq!(node(world.clone().apply(Input::signal("x")), ANN), "b");
    assert_eq!(node(world.wait(1.0), ANN), "c");
}

#[test]
fn a_dependent_task_shows_and_counts_only_while_the_other_is_complete() {
    let tasks = r#"tasks: [(id: "one", text: "One", signal: "x"), (id: "two", text: "Two", signal: "x", count: 2, depends_on: ["one"])]"#;
    let mut world = World::of(&game("", tasks));
    assert_eq!(world.hud(ANN), ["One 0/1"]);
    assert_eq!(world.apply(Input::signal("x")).log(), ["signal x raised", "task one 1/1", "task two 0/2"]);
    assert_eq!(world.apply(Input::signal("x")).hud(ANN), ["One 1/1", "Two 1/2"]);
    assert_eq!(world.apply(Input::run("undo_x")).hud(ANN), ["One 0/1"]);
}

#[test]
fn tasks_cannot_wait_for_each_other_or_for_another_nodes() {
    let ring = r#"tasks: [(id: "t", signal: "x", depends_on: ["u"]), (id: "u", signal: "x", depends_on: ["t"])]"#;
    assert!(
        error("", &[&quest("", ring), SIGNALS]).ends_with("depends_on: this task and `t` would wait for each other")
    );
    let apart = r#"tasks: [(id: "t", signal: "x")]), (id: "z", tasks: [(id: "u", signal: "x", depends_on: ["t"])]"#;
    assert!(error("", &[&quest("", apart), SIGNALS]).ends_with("only on tasks of its own node"));
}

#[test]
fn a_staged_task_counts_one_stage_at_a_time_and_completes_with_the_last() {
    let task = format!(
        r#"tasks: [(id: "t", text: "First", signal: "x", count: 2, stages: [(text: "Then", signal: "y")], on_complete: [{COUNT}])]"#
    );
    let mut world = World::of(&game("", &task));
    assert_eq!(world.apply(Input::signal("y")).apply(Input::signal("x")).hud(ANN), ["First 1/2"]);
    assert_eq!(world.apply(Input::signal("x")).apply(Input::run("undo_y")).hud(ANN), ["Then 0/1"]);
    assert_eq!(world.clone().apply(Input::run("undo_x")).hud(ANN), ["First 1/2"]);
    assert_eq!(world.count(), 0);
    assert_eq!(world.apply(Input::signal("y")).count(), 1);
}

#[test]
fn progress_is_the_number_of_complete_tasks_in_every_node_so_far() {
    let quest = r#"Quest(id: "q", start: "a", nodes: [
        (id: "a", tasks: [(id: "t", signal: "x"), (id: "skipped", signal: "y", optional: true)], transitions: [(to: "b")]),
        (id: "b", tasks: [(id: "u", signal: "y")]),
    ])"#;
    let read = r#"Timeline(id: "read", duration: 0, on_start: [SetVariable(variable: "count", to: "progress(q)")])"#;
    let mut world = World::new("", &[quest, SIGNALS, read]);
    assert_eq!(["x", "y"].map(|signal| world.apply(Input::signal(signal)).apply(Input::run("read")).count()), [1, 2]);
}

#[test]
fn each_player_has_their_own_quest_from_joining_until_leaving() {
    let mut world = World::of(&game("owner: Player,", r#"tasks: [(id: "t", signal: "x")], transitions: [(to: "b")]"#));
    world.apply(Input::signal("x").by(BOB));
    assert_eq!(world.0.take_outputs().last().unwrap().audience, Audience::Player(BOB));
    assert_eq!([node(&world, ANN), node(&world, BOB)], ["a", "b"]);

    world.apply(Input::leave(BOB)).apply(Input::join(BOB, [0.0; 3]));
    assert_eq!(node(&world, BOB), "a");
    world.apply(Input::signal("x"));
    assert_eq!([node(&world, ANN), node(&world, BOB)], ["b", "b"], "a signal of nobody's counts for all");
}

#[test]
fn the_guards_of_a_players_own_quest_are_about_that_player() {
    let mut world = World::of(&game("owner: Player,", r#"transitions: [(to: "b", guard: Expression("score > 0"))]"#));
    world.apply(Input::set("score", 1).by(BOB));
    assert_eq!([node(&world, ANN), node(&world, BOB)], ["a", "b"]);
}

#[test]
fn a_save_keeps_each_players_counts_and_the_time_in_a_node() {
    let node = |after| {
        format!(
            r#"tasks: [(id: "t", signal: "x", count: 3)], transitions: [(to: "b", after: {after}, interrupt: true)]"#
        )
    };
    let mut world = World::of(&game("owner: Player,", &node(5)));
    world.wait(2.0).apply(Input::signal("x").by(ANN));
    assert_eq!(world.reopen(&game("owner: Player,", &node(3))), [""; 0]);
    assert_eq!([world.hud(ANN), world.hud(BOB)], [[" 1/3"], [" 0/3"]]);
    assert_eq!(world.clone().reopen(&game("", &node(3))), ["the quest `q` has another owner now"]);
    assert_eq!(world.wait(9.0).timed_log(), ["3 quest q reached b for player 1", "3 quest q reached b for player 2"]);
}

#[test]
fn the_key_tells_times_in_a_node_apart_only_while_they_matter() {
    let mut world = World::of(&game("", r#"tasks: [(id: "t", signal: "x")], transitions: [(to: "b", after: 2)]"#));
    let keys = [0.0, 1.0, 1.0, 1.0].map(|seconds| world.wait(seconds).key());
    assert!(keys[0] != keys[1] && keys[1] != keys[2] && keys[2] == keys[3]);
}

#[test]
fn a_jump_goes_straight_to_a_node_even_of_a_quest_that_has_not_started() {
    let mut world = World::of(&game("automatic: false,", ""));
    assert_eq!(world.apply(Input::jump("q", Some("b"))).log(), ["quest q reached b"]);
    assert_eq!(world.refusal(Input::jump("q", Some("bb"))), "`q` has nothing called `bb`; did you mean `b`?");
}
