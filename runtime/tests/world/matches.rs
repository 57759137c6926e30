//! A match's life: phases, rounds, extra time, rewards, and several at once.

use throughline_runtime::Input;

use crate::duel::*;
use crate::world::*;

const EXTRA_TIME: &str = "rounds: 2, round_length: 10, overtime: 5, sudden_death: 4";
const PRIZES: &str = r#"restores_inventory: true, rewards: [
    (to: Winners, effects: [GiveItem(item: "medal")]),
    (to: Others, effects: [SetVariable(variable: "misses", to: "misses + 1")]),
    (to: Everyone, effects: [SetVariable(variable: "count", to: "count + 1")]),
]"#;

fn in_rounds(rules: &str) -> Duel {
    let mut duel = Duel::on(&field("hill", &format!(r#"SetRound(To("1")), {ACTIVATE}"#)), rules);
    duel.queue(&[ANN, BOB]);
    duel
}

/// Phases, rounds and results, with their times.
fn course(duel: &mut Duel, seconds: f64) -> Vec<String> {
    let lines = duel.wait(seconds).timed_log().into_iter().filter(|line| line.contains("duel on hill: "));
    lines
        .map(|line| line.replace("duel on hill: ", ""))
        .filter(|it| !it.contains("player") || it.ends_with("wins"))
        .collect()
}

#[test]
fn a_match_goes_from_its_countdown_through_extra_time_to_its_reset() {
    assert_eq!(
        course(&mut in_rounds(EXTRA_TIME), 60.0).join("; "),
        "0 WAITING_FOR_PLAYERS; 0 starts in 3 s; 3 STARTING; 3 ACTIVE; 3 round 1; 13 round 2; 23 OVERTIME; \
         28 SUDDEN_DEATH; 32 ENDING; 32 a draw; 37 RESETTING; 37 closed"
    );
}

#[test]
fn nothing_but_the_effect_makes_a_match_active_and_only_while_it_is_starting() {
    let never = format!(r#"If(condition: Expression("count > 0"), then: [{ACTIVATE}])"#);
    let mut duel = Duel::on(&field("hill", &never), "");
    assert_eq!(
        duel.queue(&[ANN, BOB]).does(ANN, ACTIVATE),
        ["an effect did nothing: the match is still waiting for players"]
    );
    duel.wait(600.0);
    assert_eq!(duel.phase(), "STARTING");
    assert_eq!(duel.does(ANN, ACTIVATE), ["ACTIVE"]);
}

#[test]
fn rounds_run_only_after_set_round() {
    assert_eq!(course(&mut Duel::active(EXTRA_TIME), 600.0), [""; 0]);
}

#[test]
fn a_leader_skips_extra_time_only_if_that_is_the_rule() {
    for (only_if_tied, next) in [(true, "ENDING"), (false, "OVERTIME")] {
        let mut duel = in_rounds(&format!("{EXTRA_TIME}, extra_time_only_if_tied: {only_if_tied}"));
        duel.wait(4.0);
        duel.does(BOB, POINT);
        assert_eq!(course(&mut duel, 19.0)[1], format!("23 {next}"));
    }
}

#[test]
fn in_sudden_death_the_score_that_leaves_a_leader_ends_it() {
    let mut duel = in_rounds(EXTRA_TIME);
    duel.wait(29.0);
    assert_eq!(duel.does(BOB, r#"ModifyScore(of: Everyone, by: Add("1"))"#).len(), 2);
    assert_eq!(duel.does(BOB, POINT), ["player 2 has a score of 2", "ENDING", "player 2 wins"]);
}

#[test]
fn win_conditions_end_a_match() {
    let rules = format!("{TEAMS}, win_conditions: [ScoreReaches(2), LastStanding]");
    let mut duel = Duel::between(&[ANN, BOB, CAT], &rules);
    duel.does(ANN, POINT);
    assert_eq!(duel.does(CAT, POINT).last().unwrap(), "red wins");

    let mut duel = Duel::between(&[ANN, BOB, CAT], &rules);
    assert_eq!(duel.does(ANN, r#"ModifyLives(To("0"))"#).last().unwrap(), "player 1 is eliminated");
    assert_eq!(duel.does(CAT, r#"ModifyLives(To("0"))"#).last().unwrap(), "blue wins");
}

#[test]
fn rewards_come_once_after_items_are_restored_however_the_match_is_ended() {
    for ending in
        ["EndMinigame()", "SetMinigamePhase(ENDING)", "EndMinigame(), EndMinigame(), SetMinigamePhase(RESETTING)"]
    {
        let mut duel = Duel::idle(PRIZES);
        duel.does(ANN, r#"GiveItem(item: "gem", count: 2)"#);
        duel.queue(&[ANN, BOB, CAT]).wait(3.0);
        duel.does(CAT, "SetPlayerStatus(Spectating)");
        duel.does(ANN, &format!("ClearInventory, {POINT}"));
        duel.does(ANN, ending);
        duel.wait(60.0);
        assert!(duel.holds(ANN, r#"Expression("item_count(gem) == 2 and item_count(medal) == 1")"#), "{ending}");
        assert_eq!((duel.count(), duel.number("misses"), duel.phase()), (2, 1, "none"), "{ending}");
    }
}

#[test]
fn a_reset_or_a_withdrawal_restores_items_and_gives_no_reward() {
    for way_out in ["ResetMinigame", "SetMinigamePhase(RESETTING)", "LeaveMinigameQueue"] {
        let mut duel = Duel::active(PRIZES);
        duel.does(ANN, r#"GiveItem(item: "gem")"#);
        assert!(duel.does(ANN, way_out).contains(&"player 1 carries 0 gem".into()), "{way_out}");
        assert_eq!(duel.count(), 0);
    }
}

#[test]
fn a_reset_puts_the_map_back_and_what_was_put_off_misses_the_next_match() {
    let mut duel = Duel::active("");
    let effects = format!(
        r#"DisableVolume("hill"), ModifyCounter(counter: "laps", by: To("7")), After(delay: 9, effects: [{POINT}])"#
    );
    duel.does(ANN, &format!("{effects}, ResetMinigame"));
    duel.queue(&[ANN, BOB]).wait(20.0);
    assert_eq!(duel.phase(), "ACTIVE");
    assert!(duel.holds(ANN, r#"All([PlayerScore(Exactly("0")), Expression("laps == 0")])"#));
}

#[test]
fn matches_on_two_maps_share_nothing() {
    let rules = r#"min_players: 1, max_players: 1, timers: [(id: "fuse", length: 1)], objectives: [(id: "flag")]"#;
    let mut duel = Duel::on(&fields(&["hill", "hill/night"]), rules);
    duel.queue(&[ANN, BOB]).wait(3.0);
    let before = format!("{:?}", duel.0.scoreboard(BOB));
    duel.does(ANN, &format!(r#"{POINT}, ModifyLives(Add("1")), StartTimer("fuse"), SetRound(To("1"))"#));
    duel.does(
        ANN,
        r#"SetObjectiveStatus(objective: "flag", status: Complete), ModifyCounter(counter: "laps", by: To("1"))"#,
    );
    assert_eq!(format!("{:?}", duel.0.scoreboard(BOB)), before);
    assert_eq!([ANN, BOB].map(|player| duel.holds(player, r#"Expression("laps == 1")"#)), [true, false]);
    duel.does(ANN, "ResetMinigame");
    assert_eq!(Vec::from_iter(duel.0.matches().map(|it| it.arena.name())), ["hill/night"]);
}

#[test]
fn a_match_that_is_saved_every_second_goes_exactly_as_one_that_is_not() {
    let [plain, reopened] = [false, true].map(|reopens| {
        let mut duel = in_rounds(&format!("{EXTRA_TIME}, {TEAMS}, {PRIZES}"));
        let (project, mut log) = (duel.project(""), Vec::new());
        for _ in 0..40 {
            log.extend(duel.wait(1.0).timed_log());
            assert!(!reopens || duel.reopen(&project).is_empty());
        }
        log
    });
    assert_eq!(plain, reopened);
}

#[test]
fn a_save_of_a_match_whose_map_is_gone_says_so() {
    let mut duel = Duel::active("");
    let lost = duel.reopen(&Duel::on(&fields(&["cave"]), "").project(""));
    assert!(lost.iter().any(|line| line.contains("hill")), "{lost:?}");
    duel.queue(&[ANN, BOB]).wait(3.0);
    assert_eq!(duel.phase(), "ACTIVE");
}

#[test]
fn the_key_tells_matches_apart_by_their_state_and_not_by_their_number() {
    let mut duel = Duel::active("");
    duel.does(ANN, "ResetMinigame");
    let first = duel.queue(&[ANN, BOB]).wait(3.0).key();
    duel.does(ANN, "ResetMinigame");
    assert_eq!(duel.queue(&[ANN, BOB]).wait(3.0).key(), first);
    assert_ne!(duel.apply(Input::hit(ANN, BOB)).key(), first);
}
