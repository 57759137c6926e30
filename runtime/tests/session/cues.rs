//! When cues fire, on a straight run, across loops and in nested timelines.

use throughline_runtime::{Input, Time};

use crate::game::*;

const A: &str = r#"Marker("a")"#;
const B: &str = r#"Marker("b")"#;
const C: &str = r#"Marker("c")"#;

fn nest(id: &str, seconds: f64, at: f64, inner: &str) -> String {
    timeline(id, seconds, "", &[cues(&[(at, &format!(r#"Timeline(timeline: "{inner}")"#))])])
}

#[test]
fn one_long_frame_fires_every_cue_once_in_order_at_its_own_time() {
    let mut game = Game::new(&[&timeline("t", 2.0, "", &[cues(&[(2.0, C), (0.0, A)]), cues(&[(0.75, B)])])]);
    game.run("t");
    let expected = ["0 timeline t started", "0 marker a", "0.75 marker b", "2 marker c", "2 timeline t ended"];
    assert_eq!(game.wait(60.0).log(), expected);
}

#[test]
fn a_cue_on_a_frames_edge_fires_in_that_frame_alone() {
    let mut game = Game::new(&[&timeline("t", 2.0, "", &[cues(&[(1.0, A)])])]);
    game.run("t");
    game.outputs();
    assert_eq!([0.999_999, 0.000_001, 0.0, 0.5].map(|step| game.wait(step).log().len()), [0, 1, 0, 0]);
}

#[test]
fn cues_at_one_time_go_by_track_and_then_as_written() {
    let mut game = Game::new(&[&timeline("t", 2.0, "", &[cues(&[(1.0, C), (1.0, A)]), cues(&[(1.0, B)])])]);
    game.run("t");
    assert_eq!(game.wait(1.0).log()[1..], ["1 marker c", "1 marker a", "1 marker b"]);
}

#[test]
fn cues_call_scripts_apply_effects_and_play_sounds() {
    let script = r#"Script(script: "controls", arguments: [Value(Bool(true)), Expression("speed * 2")])"#;
    let track = cues(&[(0.0, script), (0.0, &format!("Effects([{COUNT_UP}])")), (0.0, r#"Sound(sound: "bell")"#)]);
    let mut game = Game::new(&[&timeline("t", 1.0, r#"parameters: [(id: "speed", default: Number(1))]"#, &[track])]);
    game.apply(Input::run("t").with("speed", 1.25));
    assert_eq!(game.log()[1..], ["0 script controls(true, 2.5)", "0 count = 1", "0 sound bell"]);
}

#[test]
fn a_timeline_of_no_length_fires_its_cues_and_ends() {
    let mut game = Game::new(&[&timeline("t", 0.0, "", &[cues(&[(0.0, A)]), ramp(1.0, 2.0, "Hold")])]);
    game.run("t");
    assert_eq!(game.log(), ["0 timeline t started", "0 marker a", "0 timeline t ended"]);
    assert_eq!(game.power(), 2.0);
}

#[test]
fn at_a_loops_seam_the_last_cue_fires_and_then_the_first() {
    let settings = format!("looping: true, on_end: [{COUNT_UP}]");
    let mut game = Game::new(&[&timeline("t", 1.0, &settings, &[cues(&[(0.0, A), (1.0, B)])])]);
    game.run("t");
    assert_eq!(game.wait(2.5).log()[1..], ["0 marker a", "1 marker b", "1 marker a", "2 marker b", "2 marker a"]);
}

#[test]
fn a_loops_tracks_start_over_at_the_seam_even_short_of_a_key() {
    let track = lamp(r#"Attribute("power")"#, "(value: Number(0)), (time: 4, value: Number(4))");
    let mut game = Game::new(&[&timeline("t", 2.0, "looping: true", &[track])]);
    game.wait(0.3).run("t");
    assert_eq!([1.5, 0.5, 0.5, 20.0].map(|step| game.wait(step).power()), [1.5, 0.0, 0.5, 0.5]);
}

#[test]
fn a_nested_timeline_starts_at_its_cue_with_its_arguments_and_may_outlast_the_outer() {
    let track = lamp(r#"Attribute("power")"#, r#"(value: Number(0)), (value: Parameter("to"))"#);
    let inner = timeline("inner", 4.0, r#"parameters: [(id: "to", default: Number(1))]"#, &[track]);
    let call = r#"Timeline(timeline: "inner", arguments: [(parameter: "to", value: Value(Number(8)))])"#;
    let mut game = Game::new(&[&inner, &timeline("outer", 2.0, "", &[cues(&[(1.0, call)])])]);
    game.run("outer");
    assert_eq!(game.wait(4.0).power(), 6.0);
    assert_eq!(
        game.wait(1.0).log()[1..],
        ["1 timeline inner started", "2 timeline outer ended", "5 timeline inner ended"]
    );
}

#[test]
fn a_stop_reaches_nested_runs_even_past_one_that_has_ended() {
    let inner = timeline("inner", 9.0, "", &[cues(&[(5.0, A)])]);
    let mut game = Game::new(&[&nest("outer", 9.0, 0.0, "middle"), &nest("middle", 1.0, 0.0, "inner"), &inner]);
    let outer = game.run("outer");
    game.wait(2.0).outputs();
    game.apply(Input::stop(outer));
    assert_eq!(game.wait(20.0).log(), ["2 timeline outer stopped", "2 timeline inner stopped"]);
}

#[test]
fn timelines_nested_in_a_cycle_do_not_compile() {
    assert_refused(&[&nest("a", 1.0, 0.5, "b"), &nest("b", 1.0, 0.5, "a")], "`a` would be nested within itself");
}

#[test]
fn a_cascade_that_does_not_settle_is_cut_and_named_and_the_game_goes_on() {
    let runs = |id, next| timeline(id, 0.0, &format!(r#"on_end: [RunTimeline(timeline: "{next}")]"#), &[]);
    let mut game = Game::new(&[&runs("tick", "tock"), &runs("tock", "tick"), &timeline("calm", 1.0, "", &[])]);
    game.run("calm");
    game.run("tick");
    assert_eq!(game.errors(), ["a loop through `tick`, `tock` did not settle in 10000 steps, and was cut short"]);
    assert_eq!(game.wait(2.0).log(), ["1 timeline calm ended"]);
}

#[test]
fn the_many_laps_of_one_long_frame_are_no_cascade() {
    let count = cues(&[(0.0, &format!("Effects([{COUNT_UP}])"))]);
    let mut game = Game::new(&[&timeline("t", 0.01, "looping: true", &[count])]);
    game.run("t");
    assert_eq!(game.wait(120.0).variable("count"), "12001");
}

#[test]
fn faulty_cues_and_lengths_do_not_compile() {
    for (time, action, reason) in [
        (-1.0, A, "a time cannot be negative"),
        (0.0, r#"Sound(sound: "bel")"#, "did you mean `bell`?"),
        (0.0, r#"Sound(sound: "bell", gain: -1)"#, "a gain cannot be negative"),
        (0.0, r#"Shake(shake: "rumble", reach: Radius(-1))"#, "a radius cannot be negative"),
        (0.0, r#"Script(script: "controls")"#, "takes 2 arguments, and is given 0"),
    ] {
        assert_refused(&[&timeline("t", 1.0, "", &[cues(&[(time, action)])])], reason);
    }
    assert_refused(&[&timeline("t", -1.0, "", &[])], "a time cannot be negative");
    assert_refused(&[&timeline("t", 0.0, "looping: true", &[])], "lasts at least 0.01 s");
}

#[test]
fn time_does_not_run_backwards() {
    let mut game = Game::new(&[]);
    assert!(game.wait(1.0).0.advance(Time::from_micros(-1)).is_err());
    assert_eq!(game.0.now(), Time::from_millis(1000));
}
