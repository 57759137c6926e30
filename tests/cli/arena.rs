//! The `arena` sample as a studio's CI meets it, whole and with one map's ACTIVE effect taken out.

use std::io::Write;
use std::process::Stdio;

use super::{Desk, assert_has};

const LEVEL: &str = "game/levels/grounds.ron";

fn arena() -> Desk {
    let desk = Desk::new();
    desk.run(0, "new game --sample arena");
    desk
}

/// The last map in the file is the flooded quarry.
fn without_active() -> Desk {
    let desk = arena();
    let text = desk.read(LEVEL);
    let (before, after) = text.rsplit_once("SetMinigamePhase(ACTIVE),").unwrap();
    desk.write(LEVEL, format!("{before}{after}"));
    desk
}

#[test]
fn it_checks_clean_and_its_playtests_pass() {
    let desk = arena();
    desk.run(0, "check game --deny-warnings");
    let out = desk.run(0, "test game").out;
    ["queue_to_reset", "overtime", "sudden_death", "two_maps_at_once"].iter().for_each(|name| assert_has(&out, name));
}

#[test]
fn check_names_the_one_map_that_cannot_start_and_fix_adds_its_volume() {
    let desk = without_active();
    let report = desk.run(1, "check game --format json").json();
    let [problem] = &report["problems"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(problem["code"], "missing-active-phase");
    assert_has(problem["message"].as_str().unwrap(), "flooded");
    assert_has(desk.read(LEVEL).lines().nth(problem["line"].as_u64().unwrap() as usize - 1).unwrap(), "map=quarry");

    desk.run(0, "check game --fix --deny-warnings");
    assert_eq!(desk.read(LEVEL).matches("SetMinigamePhase(ACTIVE)").count(), 3);
}

#[test]
fn the_runtime_refuses_that_map_and_tells_each_player() {
    let desk = without_active();
    let mut play = desk.command("play game").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let script = "queue high_ground\nvote quarry/flooded\njoin\nqueue high_ground\nvote quarry/flooded\n";
    play.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let out = String::from_utf8(play.wait_with_output().unwrap().stdout).unwrap();
    for player in [1, 2] {
        assert_has(&out, &format!("player {player} is told: high_ground on quarry/flooded cannot start"));
    }
    assert!(!out.contains("WAITING_FOR_PLAYERS"), "{out}");
}
