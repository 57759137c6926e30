//! Content that multiplies itself over time.

use throughline_runtime::Input;

use crate::world::*;

const TWICE: &str = r#"RunTimeline(timeline: "a"), RunTimeline(timeline: "a")"#;

/// Runs `a`, and returns the one error.
fn stopped(level: &str, assets: &[&str]) -> String {
    let mut world = World::new(level, assets);
    let log = world.walk(ANN, 0.0).apply(Input::run("a")).wait(20.0).log();
    assert_eq!(world.wait(60.0).log(), [""; 0], "it goes on");
    let errors = Vec::from_iter(log.into_iter().filter(|line| line.contains("multiplied")));
    assert_eq!(errors.len(), 1);
    errors.concat()
}

#[test]
fn timelines_and_delays_are_stopped_and_named() {
    let at_the_end = format!(r#"Timeline(id: "a", duration: 1, on_end: [{TWICE}])"#);
    assert!(stopped("", &[&at_the_end]).contains("the timeline `a`"));
    let delayed = format!(r#"Timeline(id: "a", duration: 0, on_start: [After(delay: 1, effects: [{TWICE}])])"#);
    assert!(stopped("", &[&delayed]).contains("the delayed effects of `a`"));
    let both =
        stopped("", &[&at_the_end.replace(r#"timeline: "a""#, r#"timeline: "b""#), &at_the_end.replacen('a', "b", 1)]);
    assert!(both.contains("`a`") && both.contains("`b`"), "{both}");
}

#[test]
fn flows_and_spawned_objects_are_too() {
    let start = |effect: &str| format!(r#"Timeline(id: "a", duration: 0, on_start: [{effect}])"#);
    let run = r#"RunFlow(flow: "f")"#;
    let flow = format!(
        r#"Flow(id: "f", start: "s", states: [
            (id: "s", transitions: [(to: "e", when: After(1))]), (id: "e", ends: true, on_enter: [{run}, {run}])])"#
    );
    assert!(stopped("", &[&start(run), &flow]).contains("the flow `f`"));

    let spawn = r#"Spawn(template: "coin")"#;
    let coin = crate::volumes::coin(&format!("on: Enter, delay: 1, effects: [{spawn}, {spawn}]"));
    assert!(stopped(&coin, &[&start(spawn)]).contains("the template `coin`"));
}

#[test]
fn thousands_that_do_not_multiply_are_left_alone() {
    let mut world = World::new("", &[r#"Timeline(id: "a", duration: 1, on_end: [RunTimeline(timeline: "a")])"#]);
    for _ in 0..2_000 {
        world.apply(Input::run("a"));
    }
    assert_eq!(world.wait(2.5).0.logic().runs().count(), 2_000);
}

#[test]
fn hundreds_of_coins_outlast_a_timeline_that_is_stopped() {
    let doubling = format!(r#"Timeline(id: "a", duration: 1, on_end: [{TWICE}])"#);
    let mut world = World::new(&crate::volumes::coin("on: Enter"), &[crate::volumes::COINS, &doubling]);
    for _ in 0..300 {
        world.apply(Input::run("coins"));
    }
    let log = world.apply(Input::run("a")).wait(14.0).log().concat();
    assert!(log.contains("`a` multiplied") && !log.contains("despawned"));
}
