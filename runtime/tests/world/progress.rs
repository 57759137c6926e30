//! One player's progress, kept while they are away.

use throughline_runtime::{Input, PlayerId, Project, Time};

use crate::journal::{ITEMS, fetch};
use crate::world::{ANN, BOB, World, project};

const CARL: PlayerId = PlayerId(3);

fn own_quest() -> Project {
    fetch("owner: Player,", r#"watches: HasItem(item: "cap", count: 3)"#)
}

fn anns_progress() -> String {
    let mut world = World::of(&own_quest());
    world.apply(Input::click(ANN, "ask")).apply(Input::give(ANN, "cap", 2)).apply(Input::add_tag("vip").by(ANN));
    world.apply(Input::set("score", 7).by(ANN)).apply(Input::set("count", 5)).wait(20.0);
    world.0.progress(ANN).unwrap()
}

#[test]
fn a_player_gets_back_what_was_their_own_under_another_id_in_another_session() {
    let mut world = World::of(&own_quest());
    world.wait(500.0).apply(Input::rejoin(CARL, [10.0, 0.0, 0.0], &anns_progress()));
    assert_eq!(world.hud(CARL), ["Pick 2/3", "Tell 0/1"]);
    assert_eq!(world.0.journal(CARL)[0].time_left, Some(Time::from_millis(40_000)));
    assert_eq!(
        (world.0.variable("score", Some(CARL)), world.0.has_tag("vip", Some(CARL))),
        (Some(&7.into()), Some(true))
    );
    assert_eq!((world.count(), world.hud(BOB).len()), (0, 0));
    assert_eq!(world.wait(40.0).0.journal(CARL)[0].status, "failed");
}

#[test]
fn what_no_longer_exists_is_reported_and_the_rest_comes_back() {
    let mut world = World::new("", &[ITEMS]);
    let log = world.apply(Input::rejoin(CARL, [0.0; 3], &anns_progress())).log().join("\n");
    assert!(log.contains("player 3 lost some progress") && log.contains("fetch"), "{log}");
    assert_eq!(world.0.inventory(CARL)[0].count, 2);
}

#[test]
fn text_that_is_no_progress_is_refused_and_nobody_joins() {
    let (mut world, progress) = (World::of(&project("", &[])), anns_progress());
    for text in ["", "hello", &progress[..progress.len() / 2]] {
        assert!(world.refusal(Input::rejoin(CARL, [0.0; 3], text)).contains("progress"));
    }
}

#[test]
fn what_leaving_takes_away_is_not_given_back() {
    let pool = r#"volumes: [(id: "pool", shape: Sphere(radius: 1), hooks: [
        (id: "in", on: Enter, effects: [AddTag("vip")]), (id: "out", on: Exit, effects: [RemoveTag("vip")])])]"#;
    let mut world = World::new(pool, &[]);
    let progress = world.walk(ANN, 0.0).0.progress(ANN).unwrap();
    world.apply(Input::rejoin(CARL, [10.0, 0.0, 0.0], &progress));
    assert_eq!([ANN, CARL].map(|player| world.0.has_tag("vip", Some(player))), [Some(true), Some(false)]);
}
