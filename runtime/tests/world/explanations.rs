//! What a session says about hooks and causes when it is asked to trace.

use throughline_runtime::internal::Verdict;
use throughline_runtime::{Event, Input, Output};

use crate::world::*;

fn traced(hook: &str, assets: &[&str]) -> World {
    let mut world = World::new(&plate(hook), assets);
    world.0.trace();
    world
}

fn verdicts(world: &mut World) -> Vec<String> {
    world.log().iter().filter_map(|line| Some(line.strip_prefix("plate.h for player 1 ")?.to_owned())).collect()
}

#[test]
fn a_game_that_does_not_trace_hears_nothing_of_it() {
    let mut world = World::new(&plate("on: Enter"), &[]);
    assert!(world.visit(ANN).0.take_outputs().map(|output| output.link).eq([None, None]));
}

#[test]
fn a_hook_that_does_not_fire_says_why() {
    let twice = |hook| verdicts(traced(hook, &[]).visit(ANN).wait(1.0).visit(ANN));
    assert_eq!(twice("on: Enter, once: true"), ["fired", "did not fire: it fires only once"]);
    assert_eq!(twice("on: Enter, cooldown: 3")[1], "did not fire: it is cooling down for another 2 s");
    assert_eq!(twice(r#"on: Enter, who: HasTag("vip")"#)[0], "did not fire: it is not for this player (vip = false)");
    assert_eq!(
        twice("on: Enter, delay: 1, cancel_on_exit: true")[..2],
        ["fires in 1 s", "did not fire: its delay was cancelled"]
    );
}

#[test]
fn a_rejection_names_the_condition_and_the_values_that_it_read() {
    let rules =
        r#"RuleSet(id: "r", conditions: [Expression("true"), Expression("count + count > score and misses == 0")])"#;
    let mut world = traced(r#"on: Enter, rule_sets: ["r"]"#, &[rules]);
    let output = world.apply(Input::set("score", 4).by(ANN)).walk(ANN, 0.0).0.take_outputs().last().unwrap();
    let Event::Hook { verdict: Verdict::Rejected(unmet), .. } = &output.event else { panic!("{output:?}") };
    assert_eq!(unmet.condition.site().to_string(), "0.ron › conditions 2");
    assert_eq!(unmet.to_string(), " (count = 0, score = 4)");
    assert_eq!(output.cause.unwrap().site().to_string(), "level.ron › volumes 1 › hooks 1");
}

#[test]
fn the_chain_of_causes_runs_through_delays_timelines_and_quests() {
    let timeline = r#"Timeline(id: "t", duration: 1, on_end: [RaiseSignal("ping")])"#;
    let quest = format!(
        r#"Quest(id: "q", start: "a", nodes: [
            (id: "a", tasks: [(id: "x", signal: "ping")], transitions: [(to: "b")]),
            (id: "b", on_enter: [{COUNT}], transitions: [(to: "c", guard: Expression("count > 0"))]),
            (id: "c", ends: Success),
        ])"#
    );
    let hook = format!(r#"on: Enter, effects: [After(delay: 1, effects: [{MISS}, RunTimeline(timeline: "t")])]"#);
    let log: Vec<_> =
        traced(&hook, &[timeline, &quest]).walk(ANN, 0.0).wait(0.5).visit(ANN).wait(3.0).0.take_outputs().collect();
    let because =
        |output: &&Output| log.iter().find(|it| it.link.map(|link| link.number) == output.link.unwrap().because);
    let chain: Vec<_> = std::iter::successors(log.last(), because).map(|output| output.event.to_string()).collect();
    let expected = [
        "quest q succeeded",
        "quest q reached c",
        "count = 1",
        "quest q reached b",
        "task x 1/1",
        "signal ping raised",
        "timeline t started",
        "plate.h for player 1 fired",
        "player 1 entered plate",
    ];
    assert_eq!(chain, expected);
}
