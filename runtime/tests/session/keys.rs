//! What a track's keys give at each moment.

use glam::{Quat, Vec3};
use throughline_runtime::{Input, Value};

use crate::game::*;

const POWER: &str = r#"Attribute("power")"#;

fn playing(seconds: f64, property: &str, keys: &str) -> Game {
    let mut game = Game::new(&[&timeline("t", seconds, "", &[lamp(property, keys)])]);
    game.run("t");
    game
}

#[track_caller]
fn assert_yaw(game: &Game, degrees: f32) {
    let Value::Rotation(parts) = game.lamp("rotation") else { panic!("not a rotation") };
    let (found, expected) = (Quat::from_array(parts) * Vec3::X, Quat::from_rotation_y(degrees.to_radians()) * Vec3::X);
    assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
}

#[test]
fn a_first_key_without_a_time_is_at_the_start_and_a_last_one_at_the_end() {
    let keys = "(value: Number(1)), (time: 0.5, value: Number(0)), (time: 2.25, value: Number(0)), (value: Number(1))";
    let mut game = playing(3.0, POWER, keys);
    assert_eq!(game.power(), 1.0);
    assert_eq!([0.25, 0.75, 1.625].map(|step| game.wait(step).power()), [0.5, 0.0, 0.5]);
}

#[test]
fn a_lone_key_is_a_constant() {
    for key in ["(value: Number(0.2))", "(time: 1, value: Number(0.2))"] {
        let mut game = playing(3.0, POWER, key);
        assert_eq!([0.0, 2.0, 5.0].map(|step| game.wait(step).power()), [0.2; 3]);
    }
}

#[test]
fn a_track_is_still_before_its_first_key_and_after_its_last() {
    let mut game = playing(4.0, POWER, "(time: 1, value: Number(2)), (time: 2, value: Number(4))");
    assert_eq!([0.5, 1.0, 1.5].map(|step| game.wait(step).power()), [2.0, 3.0, 4.0]);
}

#[test]
fn a_track_of_many_keys_passes_through_each() {
    let keys: String = (0..=40).map(|key| format!("(time: {key}, value: Number({})),", key * key)).collect();
    let mut game = playing(40.0, POWER, &keys);
    for key in (0..40).map(f64::from) {
        assert_eq!((game.power(), game.wait(0.5).power()), (key * key, key * key + key + 0.5));
        game.wait(0.5);
    }
}

#[test]
fn a_key_eases_the_way_to_the_next() {
    for (ease, at, expected) in [
        ("Linear", 0.25, 0.25),
        ("Step", 0.999, 0.0),
        ("Step", 1.0, 1.0),
        ("In(Bounce)", 0.5, 0.234375),
        ("Bezier(x1: 0.25, y1: 0, x2: 0.75, y2: 1)", 0.25, 0.18235),
        ("Hermite()", 0.25, 0.15625),
        ("Step", 1.5, 2.0),
    ] {
        let keys = format!("(value: Number(0), ease: {ease}), (time: 1, value: Number(1)), (value: Number(3))");
        let found = playing(2.0, POWER, &keys).wait(at).power();
        assert!((found - expected).abs() < 1e-5, "{ease} at {at} is {found}");
    }
}

#[test]
fn hermite_slopes_are_per_second_and_per_part() {
    let keys = "(value: Vector(0, 0, 0), ease: Hermite(leave: [1, 2], arrive: [0, -2])), (value: Vector(0, 0, 2))";
    assert_eq!(playing(4.0, "Position", keys).wait(2.0).lamp("position"), Value::Vector([0.5, 2.0, 1.0]));
}

#[test]
fn vectors_and_colours_blend_part_by_part() {
    let mut game = playing(2.0, "Scale", "(value: Vector(1, 1, 1)), (value: Vector(3, 1, 0))");
    assert_eq!(game.wait(1.0).lamp("scale"), Value::Vector([2.0, 1.0, 0.5]));
    let mut game = playing(2.0, "Colour", "(value: Colour(1, 0, 0, 1)), (value: Colour(0, 0, 1, 0))");
    assert_eq!(game.wait(1.0).lamp("colour"), Value::Colour([0.5, 0.0, 0.5, 0.5]));
}

#[test]
fn a_colour_stays_in_range_when_its_easing_overshoots() {
    let mut game = playing(2.0, "Colour", "(value: Colour(1, 0, 0, 1), ease: In(Back)), (value: Colour(0, 0, 1, 1))");
    assert_eq!(game.wait(1.0).lamp("colour"), Value::Colour([1.0, 0.0, 0.0, 1.0]));
}

#[test]
fn bool_and_text_step() {
    let mut game = playing(2.0, "Visible", "(value: Bool(false)), (time: 1, value: Bool(true))");
    assert_eq!([0.999, 0.001].map(|step| game.wait(step).lamp("visible")), [false.into(), true.into()]);
    let mut game = playing(2.0, "Text", r#"(value: Text("a"), ease: Out(Back)), (time: 1, value: Text("b"))"#);
    assert_eq!([0.999, 0.001].map(|step| game.wait(step).lamp("text")), ["a".into(), "b".into()]);
}

#[test]
fn a_rotation_takes_the_shortest_arc() {
    let keys = |ease| format!("(value: Rotation(0, 340, 0), ease: {ease}), (value: Rotation(0, 60, 0))");
    assert_yaw(playing(4.0, "Rotation", &keys("Linear")).wait(1.0), 0.0);
    assert_yaw(playing(4.0, "Rotation", &keys("Hermite()")).wait(2.0), 20.0);
}

#[test]
fn literal_angles_spin_as_far_as_they_say() {
    let keys = "(value: Rotation(0, 0, 0)), (value: Rotation(0, 720, 0))";
    let mut game = playing(8.0, "Rotation, literal_angles: true", keys);
    (1..=8).for_each(|second| assert_yaw(game.wait(1.0), 90.0 * second as f32));
}

#[test]
fn a_key_takes_a_parameter_or_its_default() {
    let glow = lamp(r#"Attribute("lit")"#, r#"(value: Parameter("on"))"#);
    let mut game = Game::new(&[&timeline("t", 0.0, r#"parameters: [(id: "on", default: Bool(false))]"#, &[glow])]);
    game.apply(Input::run("t").with("on", true));
    assert_eq!(game.lamp("lit"), true.into());
    game.run("t");
    assert_eq!(game.lamp("lit"), false.into());
}

#[test]
fn a_key_takes_the_value_at_the_start_even_from_another_run() {
    let mut game = playing(2.0, POWER, "(value: AtStart), (value: Number(15))");
    assert_eq!(game.wait(1.0).power(), 11.0);
    game.run("t");
    assert_eq!([0.0, 1.0].map(|step| game.wait(step).power()), [11.0, 13.0]);
}

#[test]
fn faulty_keys_do_not_compile() {
    for (property, keys, reason) in [
        (POWER, "(value: Number(0)), (value: Number(1)), (value: Number(2))", "keys 2 › time: only the first key"),
        (POWER, "(time: 2, value: Number(0)), (time: 1, value: Number(1))", "in the order of their times"),
        (POWER, "(time: -1, value: Number(0))", "from 0"),
        (POWER, "(value: Bool(true))", "where a number is needed"),
        ("Position", "(value: AtStart), (value: Number(1))", "where a vector is needed"),
        (POWER, r#"(value: Parameter("level"))"#, "no parameter called `level`"),
        (POWER, "(value: Number(0), ease: Bezier(x1: 2, y1: 0, x2: 1, y2: 1))", "x is from 0 to 1"),
        (r#"Attribute("powr")"#, "(value: Number(0))", "did you mean `power`?"),
        (POWER, "(value: Number(NaN))", "finite"),
    ] {
        assert_refused(&[&timeline("t", 3.0, "", &[lamp(property, keys)])], reason);
    }
}

#[test]
fn a_muted_track_does_nothing() {
    let tracks = [ramp(0.0, 1.0, "Hold"), cues(&[(0.0, r#"Marker("m")"#)])].map(|it| format!("muted: true, {it}"));
    let mut game = Game::new(&[&timeline("t", 1.0, "", &tracks)]);
    game.run("t");
    assert_eq!(game.wait(2.0).log(), ["0 timeline t started", "1 timeline t ended"]);
    assert_eq!(game.0.animated(None).count(), 0);
}
