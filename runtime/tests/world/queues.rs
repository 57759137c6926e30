//! Queues, votes, and which map a match gets.

use std::collections::BTreeSet;

use throughline_runtime::{Input, Session};

use crate::duel::*;
use crate::world::*;

const MAPS: &[&str] = &["hill", "cave", "cave/night"];

fn voting() -> Duel {
    let mut duel = Duel::on(&fields(MAPS), "map_selection: Vote");
    duel.queue(&[ANN, BOB]);
    duel
}

fn maps_in_play(world: &World) -> Vec<String> {
    world.0.matches().map(|board| board.arena.name()).collect()
}

#[test]
fn join_minigame_queue_and_leave_minigame_queue() {
    let mut duel = Duel::idle("");
    assert_eq!(duel.does(ANN, r#"JoinMinigameQueue("duel")"#), ["duel: player 1 queued"]);
    assert_eq!(duel.does(ANN, "LeaveMinigameQueue"), ["duel: player 1 left the queue"]);
    assert_eq!(Duel::active("").does(ANN, "LeaveMinigameQueue"), ["player 1 left", "player 1 is sent to east"]);
}

#[test]
fn start_queued_minigame_opens_a_match_that_is_not_automatic() {
    let (mut duel, start) = (Duel::idle("automatic: false"), r#"StartQueuedMinigame("duel")"#);
    assert_eq!(duel.queue(&[ANN]).does(CAT, start), ["an effect did nothing: too few players are queued"]);
    assert_eq!(duel.queue(&[BOB]).phase(), "none");
    assert_eq!(duel.does(CAT, start)[0], "WAITING_FOR_PLAYERS");
}

#[test]
fn start_minigame_opens_a_chosen_map_and_waits_for_players() {
    let mut duel = Duel::on(&fields(MAPS), "map_selection: Vote");
    duel.does(ANN, r#"StartMinigame(minigame: "duel", map: "cave/night")"#);
    duel.wait(60.0);
    assert_eq!((maps_in_play(&duel), duel.phase()), (vec!["cave/night".into()], "WAITING_FOR_PLAYERS"));
    duel.queue(&[BOB]).wait(3.0);
    assert_eq!(duel.phase(), "ACTIVE");
}

#[test]
fn a_vote_ends_early_once_all_have_voted() {
    let mut duel = voting();
    assert_eq!(duel.news().last().unwrap(), "duel: vote opened on hill, cave, cave/night");
    assert_eq!(duel.does(ANN, r#"VoteForMap("cave/night")"#), ["duel: player 1 voted for cave/night"]);
    assert_eq!(duel.refusal(Input::vote(BOB, "cove")), "`cove` is not on offer; did you mean `cave`?");
    duel.apply(Input::vote(BOB, "cave/night"));
    assert_eq!(maps_in_play(&duel), ["cave/night"]);
}

#[test]
fn a_vote_lasts_thirty_seconds() {
    let mut duel = voting();
    duel.apply(Input::vote(ANN, "cave")).wait(29.999);
    assert_eq!(duel.phase(), "none");
    assert_eq!(maps_in_play(duel.wait(0.001)), ["cave"]);
}

#[test]
fn the_seed_settles_a_tie() {
    let program = compiled(&voting().project(""));
    let chosen = |seed| {
        let mut world = World(Session::new(&program, seed));
        for (player, map) in [(ANN, "cave"), (BOB, "cave/night")] {
            world.apply(Input::join(player, [10.0, 0.0, 0.0])).apply(Input::queue(player, "duel"));
            world.apply(Input::vote(player, map));
        }
        maps_in_play(&world).concat()
    };
    assert!((0..16).all(|seed| chosen(seed) == chosen(seed)));
    assert_eq!((0..16).map(chosen).collect::<BTreeSet<_>>(), ["cave".into(), "cave/night".into()].into());
}

#[test]
fn too_few_players_cancel_a_vote_or_a_countdown() {
    let mut duel = voting();
    assert!(duel.apply(Input::leave(BOB)).log().contains(&"duel: vote cancelled".into()));
    assert_eq!(duel.wait(60.0).log(), [""; 0]);

    let mut duel = Duel::idle("");
    duel.queue(&[ANN, BOB]).wait(2.0).apply(Input::withdraw(BOB)).wait(60.0);
    assert_eq!(duel.news().last().unwrap(), "countdown called off");
    assert_eq!(duel.phase(), "WAITING_FOR_PLAYERS");
}

#[test]
fn one_map_needs_no_vote_and_those_left_over_get_the_next_match() {
    let mut duel = Duel::idle("map_selection: Vote, max_players: 2");
    duel.queue(&[ANN, BOB, CAT]).wait(3.0);
    assert!(duel.0.scoreboard(CAT).is_none());
    duel.does(ANN, "ResetMinigame");
    duel.queue(&[BOB]);
    assert_eq!(Vec::from_iter(duel.0.scoreboard(CAT).unwrap().players.iter().map(|it| it.player)), [CAT, BOB]);
}

#[test]
fn a_map_with_no_active_effect_is_refused_and_the_players_vote_again() {
    let mut duel =
        Duel::on(&format!("{}, {}", field("cave", ACTIVATE), field("cave/night", "")), "map_selection: Vote");
    duel.queue(&[ANN, BOB]).apply(Input::vote(ANN, "cave/night")).log();
    let why = "duel on cave/night cannot start, because none of its volumes has SetMinigamePhase(ACTIVE)";
    assert_eq!(
        duel.apply(Input::vote(BOB, "cave/night")).log()[2..],
        [
            format!("duel: player 1 is told: {why}"),
            format!("duel: player 2 is told: {why}"),
            "duel: vote opened on cave, cave/night".into()
        ]
    );
    assert_eq!(maps_in_play(duel.wait(30.0)), ["cave"]);
}

#[test]
fn a_save_holds_the_queue_and_its_vote() {
    let mut duel = voting();
    duel.apply(Input::vote(ANN, "cave/night")).wait(20.0).log();
    let (mut kept, project) = (duel.clone(), duel.project(""));
    assert_eq!(duel.reopen(&project), [""; 0]);
    assert_eq!(duel.wait(20.0).timed_log(), kept.wait(20.0).timed_log());
    assert_eq!(maps_in_play(&duel), ["cave/night"]);
}
