//! Holding and restoring, and runs that compete for one property.

use throughline_runtime::Input;

use crate::game::*;

/// `long` takes the power from 0 to 4 in four seconds, and `short` from 100 to 200 in one.
fn game(long: &str, short: &str) -> Game {
    let long = timeline("long", 4.0, "", &[ramp(0.0, 4.0, long)]);
    Game::new(&[&long, &timeline("short", 1.0, "", &[ramp(100.0, 200.0, short)])])
}

#[test]
fn at_the_end_a_track_holds_its_last_value_or_restores_the_first() {
    for (after, expected) in [("Hold", 4.0), ("Restore", 7.0)] {
        let mut game = game(after, "Hold");
        game.run("long");
        assert_eq!(game.wait(1.0).wait(9.0).power(), expected);
        assert_eq!(game.0.animated(None).map(|it| it.value).collect::<Vec<_>>(), [expected.into()]);
    }
}

#[test]
fn on_a_stop_a_track_holds_where_it_was_or_restores() {
    for (after, expected) in [("Hold", 1.0), ("Restore", 7.0)] {
        let mut game = game(after, "Hold");
        let run = game.run("long");
        game.wait(1.0).apply(Input::stop(run));
        assert_eq!((game.power(), game.wait(1.0).power()), (expected, expected));
    }
}

#[test]
fn the_later_start_wins_and_on_restoring_shows_the_earlier_run_again() {
    let mut game = game("Hold", "Restore");
    game.run("long");
    game.wait(1.0).run("short");
    assert_eq!([0.0, 0.5, 0.5, 5.0].map(|step| game.wait(step).power()), [100.0, 150.0, 2.0, 4.0]);
}

#[test]
fn what_a_later_run_holds_outlasts_an_earlier_run() {
    for earlier in ["Hold", "Restore"] {
        let mut game = game(earlier, "Hold");
        game.run("long");
        game.wait(1.0).run("short");
        assert_eq!([2.0, 5.0].map(|step| game.wait(step).power()), [200.0; 2]);
    }
}

#[test]
fn a_restore_goes_back_to_what_an_overridden_run_left() {
    for (earlier, expected) in [("Hold", 200.0), ("Restore", 7.0)] {
        let mut game = game("Restore", earlier);
        game.run("short");
        game.wait(0.5).run("long");
        assert_eq!([1.0, 5.0].map(|step| game.wait(step).power()), [1.0, expected]);
    }
}

#[test]
fn within_one_run_the_later_track_wins_and_each_ends_in_its_own_way() {
    let mut game = Game::new(&[&timeline("t", 2.0, "", &[ramp(0.0, 2.0, "Hold"), ramp(10.0, 20.0, "Restore")])]);
    game.run("t");
    assert_eq!([1.0, 1.0].map(|step| game.wait(step).power()), [15.0, 2.0]);
}

#[test]
fn a_run_ends_properly_after_an_object_before_its_own_is_despawned() {
    let settings = r#"parameters: [(id: "it", default: Object(""))],
        on_start: [Spawn(template: "screen", into: "it")], on_end: [Despawn("it")]"#;
    let hide = track(r#"target: Parameter("it"), property: Visible"#, "(value: Bool(false))");
    let long = timeline("long", 4.0, "", &[ramp(0.0, 4.0, "Restore")]);
    let mut game = Game::new(&[&timeline("flash", 1.0, settings, &[hide]), &long]);
    game.run("flash");
    game.run("long");
    assert_eq!([0.5, 1.5, 2.0].map(|step| game.wait(step).power()), [0.5, 2.0, 7.0]);
}
