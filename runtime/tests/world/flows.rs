//! Flows: their effects, what their transitions wait for, their runs and their callbacks.

use throughline_runtime::internal::{Ix, Move};
use throughline_runtime::{Input, Project};
use throughline_schemas::id::Kind;
use throughline_schemas::rename::rename;
use throughline_schemas::site::Site;

use crate::world::*;

const ADD: &str = r#"SetVariable(variable: "count", to: "count + step")"#;

/// Its state `a` has these fields, and leads to `b` or to the end as they say.
fn flow(state: &str) -> String {
    format!(
        r#"Flow(id: "f", start: "a", parameters: [(id: "step", default: Int(1))], states: [
            (id: "a", {state}), (id: "b", on_enter: [{MISS}]), (id: "end", ends: true),
        ])"#
    )
}

fn game(state: &str) -> Project {
    let caller = format!(
        r#"Timeline(id: "call", duration: 0, parameters: [(id: "own", default: Int(100))], on_start: [
            RunFlow(flow: "f", arguments: [(parameter: "step", value: Expression("floor(own / 10)"))], then: [{}]),
        ])"#,
        ADD.replace("step", "own"),
    );
    let rest = [r#"Timeline(id: "fade", duration: 2)"#, r#"Declarations(id: "more", replies: [(id: "ready")])"#];
    project("", &[&flow(state), &caller, rest[0], rest[1]])
}

fn running(state: &str) -> World {
    let mut world = World::of(&game(state));
    world.apply(Input::run_flow("f")).log();
    world
}

fn states(world: &World) -> Vec<&str> {
    world.at(Kind::Flow, "f", ANN)
}

const STREAMS: &str = r#"transitions: [(to: "end", when: Reply("ready")), (to: "b", when: After(8))]"#;

#[test]
fn exit_effects_come_before_the_next_states_entry_effects() {
    let mut world = World::of(&game(&format!(r#"on_enter: [{COUNT}], on_exit: [{ADD}], transitions: [(to: "b")]"#)));
    let log = world.apply(Input::run_flow("f").with("step", 5)).log();
    assert_eq!(log, ["flow f entered a", "count = 1", "flow f entered b", "count = 6", "misses = 1"]);
}

#[test]
fn a_guard_reads_the_runs_own_parameters() {
    let mut world = running(r#"transitions: [(to: "b", guard: Expression("count >= step"))]"#);
    world.apply(Input::run_flow("f").with("step", 3));
    assert_eq!(states(world.apply(Input::set("count", 2))), ["b", "a"]);
    assert_eq!(world.refusal(Input::run_flow("f").with("step", "far")), "`step` takes a whole number");
}

#[test]
fn each_run_waits_for_its_own_timeline() {
    let mut world = running(r#"plays: (timeline: "fade"), transitions: [(to: "b", when: TimelineEnds)]"#);
    world.wait(1.0).apply(Input::run_flow("f"));
    assert_eq!(states(world.wait(1.5)), ["b", "a"]);
    assert_eq!(world.wait(9.0).timed_log().last().unwrap(), "3 misses = 2");
}

#[test]
fn leaving_a_state_stops_its_timeline_and_drops_its_timers() {
    let mut world =
        running(r#"plays: (timeline: "fade"), transitions: [(to: "end", when: After(1)), (to: "b", when: After(5))]"#);
    assert_eq!(world.wait(1.0).log(), ["timeline fade stopped", "flow f entered end", "flow f ended"]);
    assert_eq!(world.0.logic().next_due(), None);
}

#[test]
fn a_reply_is_awaited_from_every_player_or_until_the_timeout() {
    let mut world = running(STREAMS);
    assert_eq!(states(world.apply(Input::reply("ready").by(ANN))), ["a"]);
    assert_eq!([ANN, BOB].map(|player| world.0.awaited(player).count()), [0, 1]);
    assert_eq!(states(world.clone().apply(Input::reply("ready").by(BOB))), ["end"]);
    assert_eq!(states(world.clone().apply(Input::reply("ready"))), ["end"]);
    assert_eq!(states(world.wait(8.0)), ["b"]);
}

#[test]
fn a_player_who_leaves_is_no_longer_waited_for() {
    let mut world = running(STREAMS);
    assert_eq!(states(world.apply(Input::reply("ready").by(ANN)).apply(Input::leave(BOB))), ["end"]);
}

#[test]
fn a_reply_that_came_before_the_state_does_not_count() {
    let mut world = World::of(&game(STREAMS));
    let log = world.apply(Input::reply("ready")).apply(Input::run_flow("f")).log();
    assert_eq!(log, ["reply ready", "flow f entered a", "waiting for ready"]);
}

#[test]
fn an_effect_gives_a_run_its_arguments_and_is_called_back_with_its_own() {
    let mut world = World::of(&game(&format!(r#"on_enter: [{ADD}], transitions: [(to: "end", when: After(1))]"#)));
    assert_eq!(world.apply(Input::run("call")).count(), 10);
    assert_eq!(world.wait(1.0).count(), 110);
}

#[test]
fn ended_runs_do_not_pile_up() {
    let mut world = running(r#"transitions: [(to: "end")]"#);
    let once = world.key();
    assert_eq!(world.apply(Input::run_flow("f").with("step", 7)).key(), once);
}

#[test]
fn a_flow_that_goes_round_within_an_instant_is_named_once_and_stopped() {
    let mut world = World::of(&game(r#"transitions: [(to: "a")]"#));
    assert!(world.apply(Input::run_flow("f")).log().last().unwrap().starts_with("error: a loop through `f`"));
    assert_eq!(world.apply(Input::signal("ping")).log(), ["signal ping raised"]);
}

#[test]
fn a_save_keeps_a_runs_parameters_replies_delays_and_callback_across_renames() {
    let mut project = game(&format!("on_enter: [After(delay: 2, effects: [{ADD}])], {STREAMS}"));
    let mut world = World::of(&project);
    world.apply(Input::run("call")).wait(1.0).apply(Input::reply("ready").by(ANN));
    let flow = Site::of(&"0.ron".into());
    let reply = Site::of(&"3.ron".into()).item("replies", 0);
    for (site, id) in [(flow.item("states", 0), "s"), (flow.item("parameters", 0), "p"), (flow, "g"), (reply, "set")] {
        rename(&mut project, &site, id).unwrap();
    }
    assert_eq!(world.reopen(&project), [""; 0]);
    assert_eq!(world.wait(1.0).count(), 10);
    assert_eq!(world.apply(Input::reply("set").by(BOB)).count(), 110);
}

#[test]
fn an_automatic_flow_that_has_ended_does_not_start_again_after_a_restore() {
    let project = project(
        "",
        &[&format!(
            r#"Flow(id: "f", start: "a", automatic: true, states: [(id: "a", ends: true, on_enter: [{COUNT}])])"#
        )],
    );
    let mut world = World::of(&project);
    world.reopen(&project);
    assert_eq!(world.wait(1.0).count(), 1);
}

#[test]
fn replies_and_awaited_timelines_are_moves() {
    let moves = |world: World| world.0.logic().moves(world.0.program().compiled());
    let mut world = running(STREAMS);
    let before = world.key();
    assert_ne!(world.apply(Input::reply("ready").by(ANN)).key(), before);
    assert_eq!(moves(world), [Move::Reply(BOB, Ix::new(0)), Move::Wait]);
    assert_eq!(
        moves(running(r#"plays: (timeline: "fade"), transitions: [(to: "b", when: TimelineEnds)]"#)),
        [Move::Wait]
    );
    assert_eq!(moves(running(r#"plays: (timeline: "fade")"#)), []);
}

#[test]
fn a_state_cannot_wait_for_a_timeline_that_it_does_not_play() {
    let message = error("", &[&flow(r#"transitions: [(to: "b", when: TimelineEnds)]"#)]);
    assert_eq!(message, "0.ron › states 1 › transitions 1 › when: this state plays no timeline");
}
