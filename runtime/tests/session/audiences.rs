//! Who sees and hears a run.

use throughline_runtime::Audience::{self, All, Player, Server};
use throughline_runtime::{Event, Input, Time};

use crate::game::*;

const PRIVATE: &str = "only_triggered_player: true";

fn bell() -> String {
    cues(&[(0.0, r#"Sound(sound: "bell")"#)])
}

/// The audience of each sound and shake when Ann runs `t`. Bob is 3 m from her, and Cat 30 m.
fn audiences(assets: &[&str]) -> Vec<Audience> {
    let mut game = Game::new(assets).with_players(&[10.0, 13.0, 40.0]);
    game.apply(Input::run("t").by(ANN));
    let felt = game.outputs().into_iter().filter(|it| matches!(it.event, Event::Sound { .. } | Event::Shake { .. }));
    felt.map(|output| output.audience).collect()
}

/// The lamp's power for Ann, for Bob and on the server.
fn views(game: &Game) -> [f64; 3] {
    [Some(ANN), Some(BOB), None].map(|viewer| {
        let listed: Vec<_> = game.0.animated(viewer).map(|it| it.value).collect();
        assert_eq!(listed, [game.0.property("lamp", "power", viewer).unwrap()]);
        listed[0].as_number().unwrap()
    })
}

#[test]
fn a_track_is_on_the_client_unless_it_or_its_timeline_says_server() {
    let tracks = [bell(), on("Server", bell()), on("Client", bell())];
    assert_eq!(audiences(&[&timeline("t", 1.0, "", &tracks)]), [All, Server, All]);
    assert_eq!(audiences(&[&timeline("t", 1.0, "side: Server", &tracks)]), [Server, Server, All]);
    assert_eq!(audiences(&[&timeline("t", 1.0, PRIVATE, &tracks)]), [Player(ANN), Server, Player(ANN)]);
}

#[test]
fn what_is_nested_in_one_players_run_is_for_that_player() {
    let outer = timeline("t", 1.0, PRIVATE, &[cues(&[(0.0, r#"Timeline(timeline: "inner")"#)])]);
    let inner = timeline("inner", 2.0, "", &[bell(), ramp(0.0, 2.0, "Hold")]);
    assert_eq!(audiences(&[&outer, &inner]), [Player(ANN)]);

    let mut game = Game::new(&[&outer, &inner]).with_players(&[0.0, 0.0]);
    game.apply(Input::run("t").by(ANN));
    assert_eq!(views(game.wait(1.5)), [1.5, 7.0, 7.0]);
}

#[test]
fn a_shake_reaches_the_player_or_all_or_those_nearby() {
    for (reach, expected) in
        [("TriggeringPlayer", &[Player(ANN)][..]), ("All", &[All]), ("Radius(5)", &[Player(ANN), Player(BOB)])]
    {
        let shake = cues(&[(0.0, &format!(r#"Shake(shake: "rumble", reach: {reach})"#))]);
        assert_eq!(audiences(&[&timeline("t", 1.0, PRIVATE, std::slice::from_ref(&shake))]), [Player(ANN)]);
        assert_eq!(audiences(&[&timeline("t", 1.0, "", &[shake])]), expected);
    }
}

#[test]
fn a_shake_carries_its_preset_and_its_sustain() {
    let mut game = Game::new(&[&timeline("t", 1.0, "", &[cues(&[(0.0, r#"Shake(shake: "rumble", sustain: 7)"#)])])]);
    game.run("t");
    let Event::Shake { amplitude, sustain, .. } = game.outputs()[1].event else { panic!("no shake") };
    assert_eq!((amplitude, sustain), (0.5, Time::from_millis(7000)));
}

#[test]
fn a_shake_around_no_player_is_an_error() {
    let shake = cues(&[(0.0, r#"Shake(shake: "rumble", reach: Radius(5))"#)]);
    let mut game = Game::new(&[&timeline("t", 1.0, "", &[shake])]);
    game.run("t");
    assert_eq!(game.errors(), ["this shake is for the player who set the timeline off, and there is none"]);
}

#[test]
fn each_player_sees_the_latest_run_that_is_for_them() {
    let own = timeline("own", 4.0, PRIVATE, &[ramp(0.0, 4.0, "Hold")]);
    let shared = timeline("shared", 1.0, PRIVATE, &[on("Server", ramp(50.0, 50.0, "Restore"))]);
    let mut game = Game::new(&[&own, &shared]).with_players(&[0.0, 0.0]);
    game.apply(Input::run("own").by(ANN));
    assert_eq!(views(game.wait(1.0)), [1.0, 7.0, 7.0]);
    game.apply(Input::run("shared").by(ANN));
    assert_eq!(views(&game), [50.0; 3]);
    game.apply(Input::run("own").by(BOB));
    assert_eq!(views(game.wait(0.5)), [50.0, 0.5, 50.0]);
    assert_eq!(views(game.wait(1.5)), [3.0, 2.0, 7.0]);
}

#[test]
fn a_player_who_leaves_takes_their_own_values_along() {
    let own = timeline("own", 1.0, PRIVATE, &[ramp(0.0, 4.0, "Hold")]);
    let mut game = Game::new(&[&own]).with_players(&[0.0, 0.0]);
    game.apply(Input::run("own").by(ANN));
    game.apply(Input::run("own").by(BOB));
    game.wait(0.5).apply(Input::leave(ANN));
    game.apply(Input::join(ANN, [0.0; 3]));
    assert_eq!(views(game.wait(1.0)), [7.0, 4.0, 7.0]);
}
