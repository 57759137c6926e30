//! When a hook fires, and for whom.

use throughline_runtime::Input;

use crate::world::*;

fn counting(settings: &str) -> World {
    World::new(&plate(&format!("{settings}, effects: [{COUNT}], rejected: [{MISS}]")), &[])
}

#[test]
fn conditions_gate_only_the_effects() {
    let mut world = counting(r#"on: Enter, conditions: [Expression("score > 0")]"#);
    assert_eq!(world.visit(ANN).log(), ["player 1 entered plate", "misses = 1", "player 1 exited plate"]);
    assert_eq!(world.apply(Input::set("score", 1).by(ANN)).visit(ANN).count(), 1);
}

#[test]
fn once_is_spent_by_firing_and_not_by_a_rejection() {
    let mut world = counting(r#"on: Exit, once: true, conditions: [Expression("misses > 0")]"#);
    world.visit(ANN).visit(ANN).visit(BOB);
    assert_eq!((world.count(), world.number("misses")), (1, 1));
}

#[test]
fn ticks_come_each_interval_from_a_players_own_entry_until_their_exit() {
    let mut world = counting("on: Tick(interval: 0.4)");
    world.walk(ANN, 0.0).wait(0.1).walk(BOB, 0.0).log();
    assert_eq!(world.wait(0.75).timed_log(), ["0.4 count = 1", "0.5 count = 2", "0.8 count = 3"]);
    assert_eq!(world.walk(ANN, 10.0).apply(Input::leave(BOB)).wait(9.0).count(), 3);
    assert!(error(&plate("on: Tick(interval: 0)"), &[]).contains("at least 0.01 s"));
}

#[test]
fn a_tick_that_disables_its_volume_is_the_last() {
    let mut world =
        World::new(&plate(&format!(r#"on: Tick(interval: 1), effects: [{COUNT}, DisableVolume("plate")]"#)), &[]);
    assert_eq!(world.walk(ANN, 0.0).wait(9.0).count(), 1);
}

#[test]
fn a_delay_outlasts_an_exit_unless_it_is_to_be_cancelled() {
    assert_eq!(counting("on: Enter, delay: 2").visit(ANN).wait(3.0).timed_log().last().unwrap(), "2 count = 1");

    let mut world = counting("on: Enter, delay: 2, cancel_on_exit: true, once: true");
    assert_eq!(world.visit(ANN).wait(3.0).count(), 0);
    assert_eq!(world.walk(ANN, 0.0).visit(BOB).wait(3.0).count(), 1);
}

#[test]
fn a_delayed_hook_that_fires_once_does_so_for_the_first_of_two_players() {
    assert_eq!(counting("on: Enter, delay: 2, once: true").visit(ANN).visit(BOB).wait(3.0).count(), 1);
}

#[test]
fn a_cooldown_is_shared_or_each_players_own_and_ends_on_time() {
    let mut shared = counting("on: Enter, cooldown: 5");
    assert_eq!(shared.visit(ANN).apply(Input::leave(ANN)).wait(4.9).visit(BOB).count(), 1);
    assert_eq!(shared.wait(0.1).visit(BOB).count(), 2);
    assert_eq!(shared.number("misses"), 0);
    assert_eq!(
        counting("on: Enter, cooldown: 5, cooldown_per_player: true").visit(ANN).visit(BOB).visit(ANN).count(),
        2
    );
}

#[test]
fn a_filter_ignores_a_player_without_rejecting_them() {
    let mut world = counting(r#"on: Enter, who: Expression("score == 7")"#);
    world.apply(Input::set("score", 7).by(BOB)).visit(ANN).visit(BOB);
    assert_eq!((world.count(), world.number("misses")), (1, 0));
}

#[test]
fn a_leaver_exits_and_loses_pending_hooks_even_if_they_come_back() {
    let mut world = counting("on: Enter, delay: 2");
    world.walk(ANN, 0.0).log();
    assert_eq!(world.apply(Input::leave(ANN)).log(), ["player 1 exited plate", "player 1 left"]);
    assert_eq!(world.apply(Input::join(ANN, [10.0; 3])).wait(5.0).count(), 0);
}

#[test]
fn a_rule_set_is_shared_by_hooks_and_interactions_and_comes_before_their_own_rules() {
    let rules = format!(
        r#"RuleSet(id: "toll", conditions: [Expression("count < 20")], effects: [{COUNT}], rejected: [{MISS}])"#
    );
    let hook = plate(r#"on: Enter, rule_sets: ["toll"], effects: [SetVariable(variable: "count", to: "count * 10")]"#);
    let level =
        format!(r#"objects: [(id: "bell", interactions: [(id: "i", on: Click, rule_sets: ["toll"])])], {hook}"#);
    let mut world = World::new(&level, &[&rules]);
    assert_eq!(world.apply(Input::click(ANN, "bell")).visit(ANN).count(), 20);
    world.visit(BOB).apply(Input::click(BOB, "bell"));
    assert_eq!((world.count(), world.number("misses")), (20, 2));
    assert!(error(&level, &[]).contains("there is no rule set called `toll`"));
}
