//! Each effect on a match. Those on queues are in `queues`.

use throughline_runtime::{Audience, Event, Input};

use crate::duel::*;
use crate::world::*;

fn ignored(reason: &str) -> [String; 1] {
    [format!("an effect did nothing: {reason}")]
}

#[test]
fn set_minigame_phase_only_goes_forward() {
    let mut duel = Duel::active("");
    assert_eq!(duel.does(ANN, "SetMinigamePhase(OVERTIME)"), ["OVERTIME"]);
    assert_eq!(duel.does(ANN, ACTIVATE), ignored("the match has reached that phase already"));
    assert_eq!(duel.does(CAT, ACTIVATE), ignored("the player is in no match"));
}

#[test]
fn end_minigame_names_the_winner() {
    for (winner, result) in
        [("ByTheRules", "blue wins"), ("Player", "red wins"), (r#"Team("red")"#, "red wins"), ("Nobody", "a draw")]
    {
        let mut duel = Duel::active(TEAMS);
        duel.does(BOB, POINT);
        assert_eq!(duel.does(ANN, &format!("EndMinigame(winner: {winner})")), ["ENDING", result]);
        assert_eq!(duel.does(ANN, POINT), ignored("the match has ended"));
    }
}

#[test]
fn reset_minigame_lets_the_players_go() {
    assert_eq!(
        Duel::active("").does(ANN, "ResetMinigame"),
        [
            "RESETTING",
            "player 1 left",
            "player 1 is sent to east",
            "player 2 left",
            "player 2 is sent to east",
            "closed"
        ]
    );
}

#[test]
fn set_round() {
    let mut duel = Duel::active("rounds: 3");
    assert_eq!(duel.does(ANN, r#"SetRound(To("2"))"#), ["round 2"]);
    assert!(duel.does(ANN, r#"SetRound(To("0"))"#)[0].contains("rounds count from 1"));
    assert_eq!(duel.does(ANN, r#"SetRound(Add("2"))"#), ["ENDING", "a draw"]);
}

#[test]
fn for_each_player() {
    let news = Duel::active("").does(BOB, r#"ForEachPlayer([GiveItem(item: "gem")])"#);
    assert_eq!(news, ["player 1 carries 1 gem", "player 2 carries 1 gem"]);
}

#[test]
fn assign_team() {
    let mut duel = Duel::active(TEAMS);
    assert_eq!(duel.does(ANN, r#"AssignTeam(team: "blue")"#), ["player 1 is on blue"]);
    assert_eq!(duel.does(BOB, "AssignTeam()"), ["player 2 is on red"]);
    assert!(Duel::active("").does(ANN, r#"AssignTeam(team: "blue")"#)[0].contains("`blue` is no part of `duel`"));
}

#[test]
fn set_player_status() {
    let mut duel = Duel::active("");
    assert_eq!(duel.does(ANN, "SetPlayerStatus(Eliminated)"), ["player 1 is eliminated"]);
    assert_eq!(duel.does(ANN, POINT), ignored("the player is out of the match"));
    assert_eq!(duel.does(BOB, "SetPlayerStatus(Spectating)")[1], "ENDING", "nobody is left to play");
}

#[test]
fn modify_score_and_reset_scores() {
    let mut duel = Duel::active(TEAMS);
    assert_eq!(duel.does(ANN, POINT), ["player 1 has a score of 1", "red has a score of 1"]);
    assert_eq!(duel.does(ANN, r#"ModifyScore(of: PlayersTeam, by: Add("4"))"#), ["red has a score of 5"]);
    assert_eq!(duel.does(ANN, r#"ModifyScore(of: Team("blue"), by: Subtract("2"))"#), ["blue has a score of -2"]);
    assert_eq!(
        duel.does(ANN, r#"ModifyScore(of: Everyone, by: To("1"))"#),
        ["player 2 has a score of 1", "blue has a score of -1"]
    );
    assert_eq!(duel.does(ANN, "ResetScores").iter().filter(|line| line.ends_with("a score of 0")).count(), 4);
}

#[test]
fn a_score_that_overflows_changes_nothing() {
    let mut duel = Duel::active(TEAMS);
    duel.does(ANN, r#"ModifyScore(of: PlayersTeam, by: To("9223372036854775807"))"#);
    let news = duel.does(ANN, POINT);
    assert!(news.len() == 1 && news[0].starts_with("error"), "{news:?}");
    assert!(duel.holds(ANN, r#"PlayerScore(Exactly("0"))"#));
}

#[test]
fn award_kill_score_credits_the_last_opponent_to_hit_once() {
    let mut duel = Duel::between(&[ANN, BOB, CAT], TEAMS);
    duel.apply(Input::hit(BOB, ANN)).apply(Input::hit(CAT, ANN));
    assert_eq!(
        duel.does(ANN, "AwardKillScore(points: 3)"),
        ["player 2 defeated player 1", "player 2 has a score of 3", "blue has a score of 3"]
    );
    assert_eq!(duel.does(ANN, "AwardKillScore()"), ignored("no opponent has hit the player"));
}

#[test]
fn modify_lives() {
    let mut duel = Duel::active("lives: 2");
    assert_eq!(duel.does(ANN, r#"ModifyLives(Subtract("5"))"#), ["player 1 has 0 lives", "player 1 is eliminated"]);
    assert_eq!(duel.does(ANN, r#"ModifyLives(Add("1"))"#), ["player 1 has 1 life", "player 1 is playing"]);
}

#[test]
fn modify_counter() {
    let news = Duel::active("")
        .does(ANN, r#"ModifyCounter(counter: "laps", by: To("4")), ModifyCounter(counter: "count", by: Add("laps"))"#);
    assert_eq!(news, ["laps = 4 in duel on hill", "count = 4"]);
}

#[test]
fn start_timer_and_stop_timer() {
    let mut duel = Duel::active(r#"timers: [(id: "fuse", length: 2, on_elapsed: [SetRound(To("1"))])]"#);
    assert_eq!(duel.does(ANN, r#"StartTimer("fuse")"#), ["timer fuse started"]);
    duel.wait(2.0);
    assert_eq!(duel.news(), ["timer fuse elapsed", "round 1"]);
    assert_eq!(
        duel.does(ANN, r#"StartTimer("fuse"), StopTimer("fuse")"#),
        ["timer fuse started", "timer fuse stopped"]
    );
    assert_eq!(duel.wait(9.0).log(), [""; 0]);
}

#[test]
fn set_objective_status_and_modify_objective_progress() {
    let mut duel = Duel::active(
        r#"objectives: [(id: "flag", needed: 2, status: Inactive)], win_conditions: [ObjectiveComplete("flag")]"#,
    );
    let progress = r#"ModifyObjectiveProgress(objective: "flag", by: Add("1"))"#;
    assert_eq!(duel.does(ANN, progress), ignored("the objective is not active"));
    assert_eq!(
        duel.does(ANN, r#"SetObjectiveStatus(objective: "flag", status: Active)"#),
        ["objective flag 0/2, active"]
    );
    assert_eq!(duel.does(ANN, progress), ["objective flag 1/2, active"]);
    assert_eq!(duel.does(BOB, progress), ["objective flag 2/2, complete", "ENDING", "player 2 wins"]);
}

#[test]
fn set_spawn_point_and_respawn_player() {
    let mut duel = Duel::active(TEAMS);
    assert!(duel.does(ANN, "RespawnPlayer")[0].contains("use SetSpawnPoint first"));
    for (whom, point) in [("Everyone", "north"), ("PlayersTeam", "south"), ("Player", "spot")] {
        let effects = format!(r#"SetSpawnPoint(of: {whom}, spawn_point: "{point}"), ForEachPlayer([RespawnPlayer])"#);
        assert_eq!(duel.does(ANN, &effects), [&*format!("player 1 is sent to {point}"), "player 2 is sent to north"]);
    }
}

#[test]
fn send_minigame_message_goes_to_each_players_own_client() {
    let mut duel = Duel::between(&[ANN, BOB, CAT], TEAMS);
    assert_eq!(duel.does(BOB, r#"SendMinigameMessage(text: "Go")"#).len(), 3);
    duel.does(ANN, r#"SendMinigameMessage(to: PlayersTeam, text: "Left!")"#);
    let told = duel.visit(ANN).0.take_outputs().filter(|it| matches!(it.event, Event::Match { .. }));
    assert_eq!(told.map(|it| it.audience).collect::<Vec<_>>(), [ANN, CAT].map(Audience::Player));
}

#[test]
fn save_inventory_clear_inventory_and_restore_inventory() {
    let mut duel = Duel::active("");
    duel.does(ANN, r#"GiveItem(item: "gem", count: 2), SaveInventory"#);
    assert_eq!(duel.does(ANN, "ClearInventory"), ["player 1 carries 0 gem"]);
    duel.does(ANN, r#"GiveItem(item: "medal"), SaveInventory"#);
    assert_eq!(duel.does(ANN, "RestoreInventory"), ["player 1 carries 2 gem", "player 1 carries 0 medal"]);
}

#[test]
fn spawn_item_goes_to_the_first_player_of_the_match_to_reach_it() {
    let mut duel = Duel::active("");
    let news = duel.does(ANN, r#"SpawnItem(item: "gem", count: 3, template: "crate", at: "spot")"#);
    assert_eq!(news, ["crate#1 spawned", "crate#1 holds 3 gem"]);
    [CAT, BOB, ANN].into_iter().for_each(|player| _ = duel.apply(Input::teleport(player, [0.0, 0.0, 50.0])));
    let carried: Vec<_> = duel.news().into_iter().filter(|line| line.contains("carries")).collect();
    assert_eq!(carried, ["player 2 carries 3 gem"]);
}

#[test]
fn spawn_npc_and_place_blocks_last_as_long_as_the_match() {
    let mut duel = Duel::active(TEAMS);
    let news = duel.does(
        ANN,
        r#"SpawnNpc(template: "crate", at: "spot", team: "red"), PlaceBlocks(volume: "hill", block: "ice")"#,
    );
    assert_eq!(news, ["crate#1 spawned", "crate#1 fights for red", "hill is filled with ice"]);
    assert!(
        duel.does(ANN, "ResetMinigame").ends_with(&["crate#1 despawned", "hill is cleared", "closed"].map(Into::into))
    );
}

#[test]
fn mount_player_until_they_respawn() {
    let mut duel = Duel::active("");
    let news = duel.does(ANN, r#"MountPlayer(template: "crate", at: "spot")"#);
    assert_eq!(news, ["crate#1 spawned", "player 1 is sent to spot", "player 1 rides crate#1"]);
    assert_eq!(duel.0.scoreboard(ANN).unwrap().players[0].mount, Some("crate#1"));
    let news = duel.does(ANN, r#"SetSpawnPoint(of: Player, spawn_point: "north"), RespawnPlayer"#);
    assert_eq!(news, ["crate#1 despawned", "player 1 is sent to north"]);
}
