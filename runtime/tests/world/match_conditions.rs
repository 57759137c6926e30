//! Each condition about a match, both where it holds and where it does not.

use throughline_runtime::Input;

use crate::duel::*;
use crate::world::*;

#[test]
fn minigame_phase() {
    let mut duel = Duel::active("");
    assert!(duel.holds(ANN, "MinigamePhase(ACTIVE)"));
    assert!(!duel.holds(ANN, "MinigamePhase(STARTING)"));
    assert!(!duel.holds(CAT, "MinigamePhase(ACTIVE)"));
}

#[test]
fn player_in_minigame() {
    let mut duel = Duel::active("");
    duel.queue(&[CAT]);
    for condition in ["PlayerInMinigame()", r#"PlayerInMinigame(minigame: "duel")"#] {
        assert_eq!([ANN, CAT].map(|player| duel.holds(player, condition)), [true, false]);
    }
}

#[test]
fn player_status() {
    let mut duel = Duel::active("");
    duel.does(BOB, "SetPlayerStatus(Spectating)");
    assert_eq!([ANN, BOB, CAT].map(|player| duel.holds(player, "PlayerStatus(Spectating)")), [false, true, false]);
}

#[test]
fn player_score_by_every_comparison() {
    let mut duel = Duel::active("");
    duel.does(ANN, r#"ModifyScore(of: Player, by: To("2"))"#);
    for (comparison, against_1_2_3) in [
        ("AtLeast", [true, true, false]),
        ("AtMost", [false, true, true]),
        ("Exactly", [false, true, false]),
        ("MoreThan", [true, false, false]),
        ("LessThan", [false, false, true]),
    ] {
        assert_eq!([1, 2, 3].map(|n| duel.holds(ANN, &format!(r#"PlayerScore({comparison}("{n}"))"#))), against_1_2_3);
    }
    assert!(!duel.holds(CAT, r#"PlayerScore(AtMost("9"))"#), "one who is in no match has no score");
}

#[test]
fn team_score() {
    let mut duel = Duel::active(TEAMS);
    duel.does(ANN, POINT);
    assert_eq!([ANN, BOB].map(|player| duel.holds(player, r#"TeamScore(is: Exactly("1"))"#)), [true, false]);
    assert!(duel.holds(BOB, r#"TeamScore(team: "red", is: Exactly("1"))"#));
}

#[test]
fn counter() {
    let mut duel = Duel::active("");
    let one_lap = r#"Counter(counter: "laps", is: Exactly("1"))"#;
    assert!(!duel.holds(BOB, one_lap));
    duel.does(ANN, r#"ModifyCounter(counter: "laps", by: Add("1"))"#);
    assert!(duel.holds(BOB, one_lap) && duel.holds(BOB, r#"Expression("laps == 1")"#));
}

#[test]
fn current_round() {
    let mut duel = Duel::active("rounds: 3");
    assert!(duel.holds(ANN, r#"CurrentRound(Exactly("0"))"#));
    duel.does(ANN, r#"SetRound(Add("1"))"#);
    assert!(!duel.holds(ANN, r#"CurrentRound(Exactly("0"))"#));
}

#[test]
fn player_lives() {
    let mut duel = Duel::active("lives: 3");
    duel.does(ANN, r#"ModifyLives(Subtract("1"))"#);
    assert_eq!([ANN, BOB].map(|player| duel.holds(player, r#"PlayerLives(Exactly("2"))"#)), [true, false]);
}

#[test]
fn team_condition() {
    let mut duel = Duel::between(&[ANN, BOB, CAT], TEAMS);
    let by_team = |duel: &mut Duel, test: &str| {
        ["red", "blue"].map(|team| duel.holds(ANN, &format!(r#"TeamCondition(team: "{team}", test: {test})"#)))
    };
    assert_eq!(by_team(&mut duel, "HasPlayer"), [true, false]);
    assert_eq!(by_team(&mut duel, "Leads"), [false, false]);
    duel.does(BOB, POINT);
    duel.does(CAT, "SetPlayerStatus(Eliminated)");
    assert_eq!(by_team(&mut duel, "Leads"), [false, true]);
    assert_eq!(by_team(&mut duel, r#"Size(Exactly("2"))"#), [true, false]);
    assert_eq!(by_team(&mut duel, r#"Playing(Exactly("1"))"#), [true, true]);
}

#[test]
fn timer_elapsed() {
    let mut duel = Duel::active(r#"timers: [(id: "fuse", length: 2)]"#);
    duel.does(ANN, r#"StartTimer("fuse")"#);
    duel.wait(1.999);
    assert!(!duel.holds(BOB, r#"TimerElapsed("fuse")"#));
    duel.wait(0.001);
    assert!(duel.holds(BOB, r#"TimerElapsed("fuse")"#));
    duel.does(ANN, r#"StartTimer("fuse")"#);
    assert!(!duel.holds(BOB, r#"TimerElapsed("fuse")"#));
}

#[test]
fn objective_status() {
    let mut duel = Duel::active(r#"objectives: [(id: "flag", status: Inactive)]"#);
    let is = |status| format!(r#"ObjectiveStatus(objective: "flag", status: {status})"#);
    assert_eq!(["Inactive", "Active"].map(|status| duel.holds(ANN, &is(status))), [true, false]);
}

#[test]
fn win_condition_met() {
    let mut duel = Duel::active("win_conditions: [LastStanding], ends_on_win: false");
    assert!(!duel.holds(ANN, "WinConditionMet"));
    duel.apply(Input::leave(BOB));
    assert!(duel.holds(ANN, "WinConditionMet"));
    assert_eq!(duel.phase(), "ACTIVE");
}
