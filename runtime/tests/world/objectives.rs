//! What players do to solve a mission, and the counter of each objective.

use throughline_runtime::{Event, Input};
use throughline_schemas::id::Kind;

use crate::world::*;

const LEVEL: &str = r#"objects: [
    (id: "cup", position: (10, 0, 0), tags: ["cup"]), (id: "mug", position: (10, 0, 0), tags: ["cup"]),
    (id: "pan", position: (10, 0, 0), tags: ["pan"]),
    (id: "shelf", tags: ["shelf"]), (id: "hob", tags: ["hob"]), (id: "ring"),
]"#;
const PAIRS: &str = r#"pairs: [(piece: "cup", slot: "shelf"), (piece: "pan", slot: "hob", placement: "ring")]"#;

fn mission(objective: &str) -> String {
    format!(r#"Missions(id: "all", missions: [(id: "m", text: "Do", automatic: true, objective: {objective})])"#)
}

fn playing(objective: &str) -> World {
    let cues =
        [r#"Declarations(id: "more", sounds: [(id: "yes"), (id: "no")])"#, r#"Timeline(id: "glow", duration: 1)"#];
    World::new(LEVEL, &[&mission(objective), cues[0], cues[1]])
}

/// Ann tries a piece on a slot, and puts it down if it does not fit. Returns the counter, or the stage once solved.
fn try_on(world: &mut World, piece: &str, slot: &str) -> String {
    world.apply(Input::grab(ANN, piece, [10.0, 0.0, 0.0])).apply(Input::use_on(ANN, slot));
    if world.0.held(ANN).is_some() {
        world.apply(Input::release(ANN));
    }
    world.hud(ANN).pop().unwrap_or_else(|| world.at(Kind::Mission, "m", ANN)[0].into())
}

#[test]
fn a_click_on_the_target_solves_it_and_is_on_offer_only_until_then() {
    let mut world = playing(r#"Click("ring")"#);
    assert_eq!(world.0.prompts(ANN, "ring")[0].text, "Do");
    let log = world.apply(Input::click(BOB, "ring")).log();
    assert_eq!(log, ["player 2 clicked ring", "objective m 1/1", "mission m reached solved"]);
    assert_eq!(world.0.prompts(ANN, "ring"), []);
}

#[test]
fn only_its_key_opens_a_lock() {
    let mut world = playing(r#"KeyOnLock(key: "pan", lock: "ring")"#);
    let mut other = World::new(
        &LEVEL.replace(r#"tags: ["cup"]"#, r#"interactions: [(id: "take", on: Grab)]"#),
        &[&mission(r#"KeyOnLock(key: "pan", lock: "ring")"#)],
    );
    assert_eq!(try_on(&mut other, "cup", "ring"), "Do 0/1");
    assert_eq!(try_on(&mut world, "pan", "ring"), "solved");
}

#[test]
fn matching_takes_every_piece_on_its_own_slot_in_any_order() {
    let mut world = playing(&format!("Match({PAIRS})"));
    let tries = [("cup", "hob"), ("pan", "hob"), ("cup", "shelf"), ("mug", "shelf")];
    assert_eq!(tries.map(|(piece, slot)| try_on(&mut world, piece, slot)), ["Do 0/3", "Do 1/3", "Do 2/3", "solved"]);
}

#[test]
fn one_of_each_takes_one_piece_for_a_pair_and_no_second() {
    let mut world = playing(&format!("Match({PAIRS}, one_of_each: true)"));
    let tries = [("mug", "shelf"), ("cup", "shelf"), ("pan", "hob")];
    assert_eq!(tries.map(|(piece, slot)| try_on(&mut world, piece, slot)), ["Do 1/2", "Do 1/2", "solved"]);
    assert_eq!(world.log().iter().filter(|line| line.contains("placed")).count(), 2);
}

#[test]
fn ordered_pairs_refuse_a_piece_that_comes_too_early() {
    let mut world = playing(&format!("Match({PAIRS}, one_of_each: true, ordered: true)"));
    let tries = [("pan", "hob"), ("cup", "shelf"), ("pan", "hob")];
    assert_eq!(tries.map(|(piece, slot)| try_on(&mut world, piece, slot)), ["Do 0/2", "Do 1/2", "solved"]);
}

#[test]
fn a_piece_that_fits_is_fixed_at_its_placement_with_its_cues() {
    let mut world = playing(&format!(r#"Match({PAIRS}, sound: "yes", wrong_sound: "no", cue: "glow")"#));
    try_on(&mut world, "pan", "shelf");
    assert_eq!(world.log()[1], "sound no");
    try_on(&mut world, "pan", "hob");
    let is_cue = |event| matches!(event, Event::TimelineStarted { root: Some(root), .. } if &*root == "hob");
    assert!(world.clone().0.take_outputs().any(|output| is_cue(output.event)));
    assert_eq!(world.log()[2..5], ["player 1 released pan", "pan placed at ring", "sound yes"]);
    assert_eq!(world.refusal(Input::grab(BOB, "pan", [10.0, 0.0, 0.0])), "`pan` is fixed in its place");
}

#[test]
fn dressing_takes_one_item_of_each_tag() {
    let mut world = playing(r#"Dress(target: "ring", items: ["cup", "pan"])"#);
    assert_eq!(["cup", "mug", "pan"].map(|item| try_on(&mut world, item, "ring")), ["Do 1/2", "Do 1/2", "solved"]);
}

#[test]
fn conditions_count_while_they_hold() {
    let mut world = playing(r#"Conditions([Expression("count > 0"), Expression("score > 0")])"#);
    assert_eq!(world.apply(Input::set("count", 1)).log(), ["count = 1", "objective m 1/2"]);
    assert_eq!(world.apply(Input::set("count", 0)).apply(Input::set("score", 1).by(BOB)).hud(ANN), ["Do 1/2"]);
    assert_eq!(world.apply(Input::set("count", 1)).at(Kind::Mission, "m", ANN), ["solved"]);
}

#[test]
fn an_objective_must_ask_for_something() {
    assert!(error(LEVEL, &[&mission("Match()")]).ends_with("objective: this objective asks for nothing"));
}
