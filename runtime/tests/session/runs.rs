//! Starting, stopping and ending runs, and their cooldowns.

use throughline_runtime::{Input, PlayerId};

use crate::game::*;

/// `call` runs `t` with a callback.
fn with_callback() -> Game {
    let call = r#"parameters: [(id: "prize", default: Int(50))],
        on_start: [RunTimeline(timeline: "t", then: [SetVariable(variable: "score", to: "prize")])]"#;
    let t = timeline("t", 2.0, &format!("on_end: [{COUNT_UP}]"), &[cues(&[(1.5, r#"Sound(sound: "bell")"#)])]);
    let halt = timeline("halt", 0.0, r#"on_start: [StopTimeline("t")]"#, &[]);
    Game::new(&[&timeline("call", 0.0, call, &[]), &t, &halt]).with_players(&[0.0])
}

fn with_cooldown(cooldown: &str, places: &[f32]) -> Game {
    let settings = format!("cooldown: ({cooldown}), on_start: [{COUNT_UP}]");
    Game::new(&[&timeline("t", 1.0, &settings, &[])]).with_players(places)
}

fn starts(game: &mut Game, player: PlayerId) -> bool {
    game.apply(Input::run("t").by(player)).is_some()
}

#[test]
fn runs_overlap_and_each_stops_by_its_own_id() {
    let mut game = Game::new(&[&timeline("t", 2.0, "", &[])]);
    let first = game.run("t");
    assert!(game.wait(1.0).run("t") > first);
    game.apply(Input::stop(first));
    assert_eq!(game.wait(5.0).log()[2..], ["1 timeline t stopped", "3 timeline t ended"]);
    assert_eq!(game.0.apply(Input::stop(first)).unwrap_err().to_string(), "that run has ended already");
}

#[test]
fn end_effects_and_then_the_callback_fire_at_the_duration_in_the_callers_context() {
    let mut game = with_callback();
    game.apply(Input::run("call").by(ANN));
    game.outputs();
    assert_eq!(
        game.wait(9.0).log(),
        ["1.5 sound bell", "2 timeline t ended", "2 count = 1", "2 score = 50 for player 1"]
    );
}

#[test]
fn a_stop_is_reported_as_such_and_fires_nothing_more() {
    let mut game = with_callback();
    game.apply(Input::run("call").by(ANN));
    game.run("t");
    game.wait(1.0).outputs();
    game.run("halt");
    assert_eq!(game.wait(9.0).log()[1..], ["1 timeline t stopped", "1 timeline t stopped", "1 timeline halt ended"]);
}

#[test]
fn a_run_within_the_cooldown_is_refused_with_the_reason_and_has_no_effect() {
    let mut game = with_cooldown("min: 5, max: 5", &[0.0, 0.0]);
    assert!(starts(&mut game, ANN));
    game.wait(2.0).outputs();
    assert!(!starts(&mut game, BOB));
    assert_eq!(game.log(), ["2 timeline t refused: it is cooling down for another 3 s"]);
    assert!(starts(game.wait(3.0), BOB));
}

#[test]
fn a_cooldown_grows_from_min_to_max_with_the_players() {
    for (players, seconds) in [(1, 2.0), (2, 6.0), (3, 10.0)] {
        let mut game = with_cooldown("min: 2, max: 10", &[0.0; 3][..players]);
        assert_eq!([0.0, seconds - 0.001, 0.001].map(|step| starts(game.wait(step), ANN)), [true, false, true]);
    }
}

#[test]
fn a_cooldown_may_be_each_players_own() {
    let mut game = with_cooldown("min: 5, max: 5, per_player: true", &[0.0, 0.0]);
    assert_eq!([ANN, BOB, ANN, BOB].map(|player| starts(&mut game, player)), [true, true, false, false]);
}
