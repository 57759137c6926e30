//! Proofs among solids: leaves, lifts and links.

use throughline_prove::{Prospect, Reductions, Report, Settings};
use throughline_schemas::Project;

use crate::prospects::prospect_after;
use crate::rules::game;
use crate::{proof, proof_with, said, trace};

/// A hall with the exit in a closet behind a leaf, and a gallery 3 m up, with the key on it and a lift beside it.
const HALL: &str = r#"open_ground: Off, spawn_points: [(id: "start")], links: [], objects: [
    (id: "floor", look: Box, solid: true, position: (0, -0.5, 0), scale: (24, 1, 8)),
    (id: "gallery", look: Box, solid: true, position: (9, 2.9, 0), scale: (6, 0.2, 8)),
    (id: "lift", look: Box, solid: true, position: (5, -0.05, 3), scale: (1.9, 0.1, 1.9), interactions: [
        (id: "up", on: Click, effects: [RunTimeline(timeline: "rise")])]),
    (id: "wall_a", look: Box, solid: true, position: (-6, 1.5, -2.3), scale: (0.2, 3, 3.4)),
    (id: "wall_b", look: Box, solid: true, position: (-6, 1.5, 2.3), scale: (0.2, 3, 3.4)),
    (id: "hinge", position: (-6, 0, -0.6), interactions: [
        (id: "open", on: Click, who: HasTag("a"), once: true, effects: [RunTimeline(timeline: "swing")])]),
    (id: "leaf", parent: "hinge", look: Box, solid: true, position: (0, 1, 0.6), scale: (0.1, 2, 1.2)),
    (id: "key", look: Box, position: (10, 3.2, -2), scale: (0.2, 0.2, 0.2), reach: 3, interactions: [
        (id: "take", on: Click, effects: [AddTag("a")])]),
    (id: "exit", look: Box, position: (-7, 1, 0), scale: (0.2, 0.2, 0.2), interactions: [
        (id: "leave", on: Click, effects: [EndGame("end")])]),
]"#;
const SWING: &str = r#"Timeline(id: "swing", duration: 1, tracks: [(id: "t", kind: Property(target: Named("hinge"),
    property: Rotation, keys: [(value: AtStart), (value: Rotation(0, 90, 0))]))])"#;
const UP: &str = "(value: Vector(5, -0.05, 3)), (time: 2, value: Vector(5, 2.95, 3))";
const AND_DOWN: &str = ", (time: 4, value: Vector(5, 2.95, 3)), (time: 6, value: Vector(5, -0.05, 3))";

fn hall_with(edits: &[(&str, &str)], lift_keys: &str, settings: &str) -> Project {
    let level = edits.iter().fold(HALL.to_owned(), |level, (from, to)| {
        assert!(level.contains(from), "{from}");
        level.replace(from, to)
    });
    let rise = format!(
        r#"Timeline(id: "rise", duration: 7, {settings} tracks: [(id: "t", kind: Property(target: Object("lift"),
            property: Position, keys: [{lift_keys}]))])"#
    );
    game("", &level, &[SWING, &rise])
}

/// No reduction may change the verdict.
fn hall(edits: &[(&str, &str)], lift_keys: &str, settings: &str) -> Report {
    let project = hall_with(edits, lift_keys, settings);
    let (report, plain) =
        (proof(&project), proof_with(&project, &Settings { reductions: Reductions::NONE, ..Settings::default() }));
    assert_eq!(said(&report.verdict)[..5], said(&plain.verdict)[..5]);
    report
}

const ONCE: (&str, &str) = (r#""up", on: Click,"#, r#""up", on: Click, once: true,"#);
const LADDER: &str = r#"links: [(id: "ladder", position: (5.5, 0, 0), to: (6.4, 3, 0)"#;

#[test]
fn a_lift_that_runs_for_ever_takes_the_player_to_the_key_and_back() {
    let report = hall(&[ONCE], &format!("{UP}{AND_DOWN}"), "looping: true,");
    assert_eq!(said(&report.verdict), "proven");
    assert!(report.unreachable.is_empty() && report.assumptions.iter().any(|it| it.contains("What a timeline moves")));
}

#[test]
fn a_lift_that_runs_once_can_leave_the_player_behind() {
    let verdict = hall(&[ONCE], &format!("{UP}{AND_DOWN}"), "").verdict;
    assert!(trace(&verdict).contains(&"click lift"), "{verdict}");
}

#[test]
fn a_prospect_knows_where_earlier_runs_have_left_a_lift_and_a_leaf() {
    let ladder =
        format!("{LADDER}, two_way: false)]").replace("(5.5, 0, 0), to: (6.4, 3, 0)", "(6.4, 3, 0), to: (5.5, 0, 0)");
    let project = hall_with(&[ONCE, ("links: []", &ladder)], UP, "");
    let stuck = prospect_after(&project, &["walk 3.2 0 3", "click lift", "wait 9"]);
    assert!(matches!(stuck, Prospect::Stuck { .. }), "{stuck:?}");

    let play = ["walk 5 0 3", "click lift", "wait 1", "wait 8", "click key", "click hinge", "wait 0.5", "wait 3"];
    for taken in 1..=play.len() {
        let prospect = prospect_after(&project, &play[..taken]);
        assert!(!matches!(prospect, Prospect::Stuck { .. }), "{prospect:?} after {taken}");
        assert!(taken < 4 || matches!(prospect, Prospect::CanWin(_)), "{prospect:?} after {taken}");
    }
}

#[test]
fn a_lift_that_only_goes_up_needs_a_way_down() {
    assert!(trace(&hall(&[ONCE], UP, "").verdict).is_empty());
    let ladder = format!("{LADDER})]");
    assert_eq!(said(&hall(&[ONCE, ("links: []", &ladder)], UP, "").verdict), "proven");
}

#[test]
fn a_link_leads_one_way_or_both_and_only_while_its_condition_holds() {
    let with =
        |fields: &str| hall(&[ONCE, ("links: []", &format!("{LADDER}, {fields})]"))], "(value: AtStart)", "").verdict;
    assert_eq!(said(&with("")), "proven");
    assert!(trace(&with("two_way: false")).is_empty());
    assert!(trace(&with(r#"condition: Not(HasTag("a"))"#)).is_empty());
    assert_eq!(said(&with(r#"condition: Not(HasTag("b"))"#)), "proven");
}

#[test]
fn nothing_is_reached_through_a_leaf_that_never_swings() {
    let (ladder, never) = (format!("{LADDER})]"), (r#"who: HasTag("a")"#, r#"who: HasTag("b")"#));
    let report = hall(&[ONCE, ("links: []", &ladder), never], UP, "");
    assert!(trace(&report.verdict).is_empty() && report.unreachable.iter().any(|it| &*it.name == "exit.leave"));
}

#[test]
fn a_solid_that_is_pushed_about_leaves_the_game_not_proven() {
    let pushed = (r#"(id: "wall_a","#, r#"(id: "wall_a", interactions: [(id: "shove", on: Push)],"#);
    let verdict = said(&hall(&[pushed], UP, "").verdict);
    assert!(verdict.starts_with("not proven") && verdict.contains("`wall_a` could be anywhere"), "{verdict}");
}

#[test]
fn a_door_and_a_lift_that_can_be_set_off_again_and_again_are_still_proven() {
    let (ladder, again) = (format!("{LADDER})]"), (r#"who: HasTag("a"), once: true,"#, r#"who: HasTag("a"),"#));
    assert_eq!(said(&hall(&[again, ("links: []", &ladder)], &format!("{UP}{AND_DOWN}"), "").verdict), "proven");
}

#[test]
fn a_player_can_step_off_at_a_floor_that_a_lift_only_passes() {
    let past =
        "(value: Vector(5, -0.05, 3)), (time: 3, value: Vector(5, 5.95, 3)), (time: 6, value: Vector(5, -0.05, 3))";
    let verdict = said(&hall(&[ONCE], past, "looping: true,").verdict);
    assert_eq!(verdict, "proven");
}

/// A corridor with the exit at one end, and at the other a deck that a lever sends off.
fn corridor(objects: &str, volumes: &str, track: &str) -> Report {
    let level = format!(
        r#"open_ground: Off, spawn_points: [(id: "start")], volumes: [{volumes}], objects: [{objects}
            (id: "floor", look: Box, solid: true, position: (0, -0.1, 0), scale: (6, 0.2, 3)),
            (id: "deck", look: Box, solid: true, position: (5, -0.1, 0), scale: (4, 0.2, 3)),
            (id: "lever", position: (5, 1, 0), reach: 4, interactions: [(id: "pull", on: Click, once: true, effects: [RunTimeline(timeline: "go")])]),
            (id: "exit", position: (-2, 1, 0), interactions: [(id: "leave", on: Click, who: Not(HasTag("b")), effects: [EndGame("end")])])]"#
    );
    let go = format!(
        r#"Timeline(id: "go", duration: 4, tracks: [(id: "t", kind: Property(target: Object("deck"), {track}))])"#
    );
    proof(&game("", &level, &[&go]))
}

#[test]
fn a_trapdoor_drops_the_player_into_a_pit_under_any_part_of_it() {
    let vanish = "property: Visible, keys: [(value: Bool(false))]";
    assert_eq!(said(&corridor("", "", vanish).verdict), "proven");
    let pit = r#"(id: "pit", look: Box, solid: true, position: (6.5, -4, 1), scale: (1, 0.2, 1)),"#;
    assert!(trace(&corridor(pit, "", vanish).verdict).contains(&"click lever"));
}

#[test]
fn a_rider_meets_the_volumes_that_any_part_of_the_deck_passes() {
    let there_and_back =
        "property: Position, keys: [(value: AtStart), (time: 2, value: Vector(25, -0.1, 0)), (value: AtStart)]";
    let curse = r#"(id: "v", position: (15, 1, -1.2), shape: Sphere(radius: 0.5), hooks: [(id: "h", on: Enter, effects: [AddTag("b")])])"#;
    assert!(trace(&corridor("", curse, there_and_back).verdict).contains(&"click lever"));
}

#[test]
fn what_is_dropped_where_a_leaf_swings_can_still_be_picked_up() {
    let carried =
        (r#"(id: "take", on: Click, effects: [AddTag("a")])"#, r#"(id: "take", on: Grab, effects: [AddTag("a")])"#);
    let (ladder, used) = (format!("{LADDER})]"), (r#""leave", on: Click"#, r#""leave", on: Use"#));
    assert_eq!(said(&hall(&[ONCE, carried, used, ("links: []", &ladder)], "(value: AtStart)", "").verdict), "proven");
}
