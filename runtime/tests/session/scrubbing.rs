//! Rehearsing a timeline: any moment, in any order, with no consequences.

use throughline_runtime::internal::Rehearsal;
use throughline_runtime::{Input, Time};

use crate::game::*;

fn rehearse(assets: &[&str], run: Input) -> Rehearsal {
    Rehearsal::new(&program(assets), run).unwrap()
}

fn power(rehearsal: &mut Rehearsal, seconds: f64) -> f64 {
    number(rehearsal.seek(Time::from_seconds(seconds)), "lamp", "power")
}

fn log(rehearsal: &mut Rehearsal, seconds: f64) -> Vec<String> {
    rehearsal.seek(Time::from_seconds(seconds));
    rehearsal.outputs().iter().map(|output| output.event.to_string()).collect()
}

#[test]
fn scrubbing_fires_no_cue_and_applies_no_effect() {
    let script = r#"Script(script: "controls", arguments: [Value(Bool(true)), Value(Number(1))])"#;
    let effects = format!("Effects([{COUNT_UP}])");
    let track = cues(&[(0.0, &effects), (0.5, r#"Sound(sound: "bell")"#), (0.5, script), (1.0, r#"Marker("m")"#)]);
    let settings = format!("on_start: [{COUNT_UP}], on_end: [{COUNT_UP}]");
    let mut rehearsal = rehearse(&[&timeline("t", 1.0, &settings, &[track])], Input::run("t"));
    assert_eq!(log(&mut rehearsal, 1.0), ["timeline t started"]);
}

#[test]
fn scrubbing_goes_both_ways_and_shows_the_last_key_at_the_end() {
    for settings in ["", "looping: true"] {
        let mut rehearsal = rehearse(&[&timeline("t", 4.0, settings, &[ramp(0.0, 4.0, "Restore")])], Input::run("t"));
        assert_eq!([3.0, 1.0, 4.0, 9.0, -1.0].map(|at| power(&mut rehearsal, at)), [3.0, 1.0, 4.0, 4.0, 0.0]);
    }
}

#[test]
fn a_nested_timeline_shows_from_its_cue_and_is_undone_by_going_back() {
    let outer = timeline("t", 9.0, "", &[cues(&[(2.0, r#"Timeline(timeline: "inner")"#)])]);
    for (settings, late) in [("", 2.0), ("looping: true", 0.5)] {
        let inner = timeline("inner", 2.0, settings, &[ramp(0.0, 2.0, "Hold")]);
        let mut rehearsal = rehearse(&[&outer, &inner], Input::run("t"));
        assert_eq!([8.5, 3.0, 2.5, 1.0, 8.5].map(|at| power(&mut rehearsal, at)), [late, 1.0, 0.5, 7.0, late]);
    }
}

#[test]
fn a_shake_is_there_to_show_once_it_has_begun() {
    let shake = cues(&[(1.0, r#"Shake(shake: "rumble", reach: TriggeringPlayer)"#)]);
    let mut rehearsal = rehearse(&[&timeline("t", 3.0, "", &[shake])], Input::run("t"));
    let shakes =
        [2.0, 1.0, 0.5, 3.0].map(|at| log(&mut rehearsal, at).iter().filter(|it| *it == "shake rumble").count());
    assert_eq!(shakes, [1, 1, 0, 1]);
}

#[test]
fn what_start_effects_spawn_and_set_shows_for_as_long_as_in_the_game() {
    let settings = r#"parameters: [(id: "it", default: Object("")), (id: "to", default: Number(0))],
        on_start: [Spawn(template: "screen", into: "it"), SetParameter(parameter: "to", to: Expression("1 / 2"))],
        on_end: [Despawn("it")]"#;
    let fade =
        track(r#"target: Parameter("it"), property: Transparency"#, r#"(value: AtStart), (value: Parameter("to"))"#);
    let outer = timeline("outer", 9.0, "", &[cues(&[(1.0, r#"Timeline(timeline: "black")"#)])]);
    let assets = [&*timeline("black", 2.0, settings, &[fade]), &outer];
    let shown = |rehearsal: &mut Rehearsal, at| {
        rehearsal.seek(Time::from_seconds(at)).property("screen#1", "transparency", None)
    };
    assert_eq!(shown(&mut rehearse(&assets, Input::run("black")), 2.0), Some(0.5.into()));
    let mut nested = rehearse(&assets, Input::run("outer"));
    assert_eq!([4.0, 2.0, 0.5].map(|at| shown(&mut nested, at)), [None, Some(0.25.into()), None]);
}

#[test]
fn each_track_can_be_read_on_another_root_even_where_it_is_overridden() {
    let glow = |keys| track(r#"target: Named("Glow"), property: Transparency"#, keys);
    let tracks = [glow("(value: AtStart), (value: Number(1))"), glow("(value: Number(0.75))")];
    let rehearsal = rehearse(&[&timeline("t", 2.0, r#"root: "east""#, &tracks)], Input::run("t").root("west"));
    let read = |site| rehearsal.track_value(site, Time::from_millis(1000)).unwrap();
    let found: Vec<_> =
        rehearsal.tracks().map(|(site, object, name)| format!("{object}.{name} {}", read(site))).collect();
    assert_eq!(found, ["west_glow.transparency 0.5", "west_glow.transparency 0.75"]);
}
