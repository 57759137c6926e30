//! Walking among solids: stairs, doors that swing, lifts and links.

use glam::Vec3;
use throughline_runtime::{Program, Project};
use throughline_stage::Stage;

use crate::commands::{feet, open, play};

/// A hall with a gallery 3 m up at its east end, a lift beside that, and a closet behind a leaf at its west end.
const LEVEL: &str = r#"Level(id: "l", open_ground: Off, spawn_points: [(id: "start")], MORE objects: [
    (id: "floor", look: Box, solid: true, position: (0, -0.5, 0), scale: (24, 1, 8)),
    (id: "gallery", look: Box, solid: true, position: (9, 2.9, 0), scale: (6, 0.2, 8)),
    (id: "lift", position: (5, 0, 3)),
    (id: "deck", parent: "lift", look: Box, solid: true, position: (0, -0.05, 0), scale: (1.9, 0.1, 1.9)),
    (id: "wall_a", look: Box, solid: true, position: (-6, 1.5, -2.3), scale: (0.2, 3, 3.4)),
    (id: "wall_b", look: Box, solid: true, position: (-6, 1.5, 2.3), scale: (0.2, 3, 3.4)),
    (id: "hinge", position: (-6, 0, -0.6), interactions: [(id: "open", on: Click, effects: [RunTimeline(timeline: "swing")])]),
    (id: "leaf", parent: "hinge", look: Box, solid: true, position: (0, 1, 0.6), scale: (0.1, 2, 1.2)),
    (id: "purse", look: Box, solid: true, position: (-6.8, 0.1, 3), scale: (0.2, 0.2, 0.2), interactions: [(id: "take", on: Grab)]),
    (id: "bell", look: Box, position: (9, 3.2, 0), scale: (0.3, 0.3, 0.3), reach: 3, interactions: [(id: "ring", on: Click)]),
    (id: "crate", look: Box, solid: true, position: (0, 0.5, -2), interactions: [(id: "shove", on: Push)]),
    (id: "body", position: (5.2, 0, 3.4)),
], volumes: [(id: "aloft", position: (10, 4, -2), shape: Box(size: (2, 2, 2)))])"#;

const STAIRS: &str = r#"objects: [
    (id: "s1", look: Box, solid: true, position: (4, 0.25, -3), scale: (4, 0.5, 2)),
    (id: "s2", look: Box, solid: true, position: (4.3, 0.75, -3), scale: (3.4, 0.5, 2)),
    (id: "s3", look: Box, solid: true, position: (4.6, 1.25, -3), scale: (2.8, 0.5, 2)),
    (id: "s4", look: Box, solid: true, position: (4.9, 1.75, -3), scale: (2.2, 0.5, 2)),
    (id: "s5", look: Box, solid: true, position: (5.2, 2.25, -3), scale: (1.6, 0.5, 2)),"#;

fn moving(id: &str, object: &str, property: &str, to: &str) -> String {
    format!(
        r#"Timeline(id: "{id}", duration: 2, tracks: [(id: "t", kind: Property(target: Object("{object}"),
            property: {property}, keys: [(value: AtStart), (value: {to})]))])"#
    )
}

fn hall(more: &str) -> Stage {
    let level = if more == STAIRS { LEVEL.replace("MORE objects: [", STAIRS) } else { LEVEL.replace("MORE", more) };
    let assets = [
        level,
        moving("swing", "hinge", "Rotation", "Rotation(0, 90, 0)"),
        moving("shut", "hinge", "Rotation", "Rotation(0, 0, 0)"),
        moving("rise", "lift", "Position", "Vector(5, 3, 3)"),
        moving("vanish", "gallery", "Visible", "Bool(false)"),
        r#"Declarations(id: "d", variables: [(id: "nimble", holds: Bool()), (id: "there", holds: Bool(), scope: Agent)])"#.into(),
        r#"Part(id: "legs", actions: [(id: "go", claims: [SetVariable(variable: "there", to: "true")], target: Object("bell"))])"#.into(),
        r#"Core(id: "errand", goals: [(id: "arrive", wants: [Expression("there")])])"#.into(),
        r#"Agent(id: "bot", object: "body", movement: Walks(speed: 3), bays: [(id: "b", part: "legs")])"#.into(),
    ];
    let files = assets.into_iter().enumerate().map(|(index, text)| (format!("{index}.ron"), text));
    let project = Project::load(files.chain([("project.ron".into(), "Project(format: 1)".into())]));
    let program = Program::compile(&project).unwrap();
    open((project, program))
}

#[track_caller]
fn assert_near(found: impl Into<Vec3>, expected: [f32; 3]) {
    let found = found.into();
    assert!(found.distance(expected.into()) < 0.15, "{found} is not {expected:?}");
}

#[test]
fn what_is_upstairs_is_not_reached_through_the_floor_but_by_the_stairs() {
    let mut stage = hall("");
    play(&mut stage, "walk 9 0 0").unwrap();
    assert_eq!(play(&mut stage, "click bell").unwrap_err(), "cannot reach `bell`: no open way leads there");
    assert!(play(&mut stage, "goto aloft").is_err());

    let mut stage = hall(STAIRS);
    assert_eq!(play(&mut stage, "goto aloft").unwrap(), ["player 1 entered aloft"]);
    assert_near(feet(&stage), [10.0, 3.0, -2.0]);
    assert!(play(&mut stage, "walk 9 0 0; click bell").unwrap().contains(&"player 1 clicked bell".into()));
}

#[test]
fn nobody_walks_off_the_floor_and_a_walk_into_a_wall_ends_beside_it() {
    let mut stage = hall("");
    play(&mut stage, "walk 0 0 50").unwrap();
    assert_near(feet(&stage), [0.0, 0.0, 3.85]);
    play(&mut stage, "steer -1 0; wait 5").unwrap();
    assert_near(feet(&stage), [-5.65, 0.0, 3.85]);
}

#[test]
fn a_leaf_blocks_the_way_and_the_hand_until_it_has_swung() {
    let mut stage = hall("");
    play(&mut stage, "walk -5.5 0 3").unwrap();
    assert_eq!(play(&mut stage, "grab purse").unwrap_err(), "cannot reach `purse`: no open way leads there");
    play(&mut stage, "click leaf; wait 2; grab purse").unwrap();
    assert!(stage.session().held(stage.current().unwrap()) == Some("purse") && feet(&stage).x < -6.0);
    play(&mut stage, "walk -9 0 0; run shut; wait 2").unwrap();
    assert!(play(&mut stage, "walk 0 0 0").is_err());
}

#[test]
fn a_leaf_shoves_aside_whoever_is_in_its_way() {
    let mut stage = hall("");
    play(&mut stage, "walk -5.4 0 0; run swing; wait 2").unwrap();
    let feet = feet(&stage);
    assert!(feet.y == 0.0 && feet.x > -5.9 && (feet.z < -0.8 || feet.x > -4.6), "{feet}");
}

#[test]
fn a_lift_carries_players_and_agents_and_leaves_behind_who_is_not_on_it() {
    let mut stage = hall("");
    play(&mut stage, "walk 5 0 3; run rise; wait 1").unwrap();
    assert_near(feet(&stage), [5.0, 1.5, 3.0]);
    assert!(play(&mut stage, "walk 0 0 0").is_err());
    assert_eq!(play(&mut stage, "wait 1; goto aloft").unwrap(), ["player 1 entered aloft"]);

    let mut stage = hall("");
    play(&mut stage, "walk 3 0 3; run rise; wait 2").unwrap();
    assert_near(feet(&stage), [3.0, 0.0, 3.0]);
    assert_near(stage.session().world_position("body").unwrap(), [5.2, 3.0, 3.4]);
}

#[test]
fn what_is_put_down_on_a_lift_goes_up_with_it() {
    let mut stage = hall("");
    play(&mut stage, "click leaf; wait 2; grab purse; walk 4 0 3; walk 4.6 0 3; release; run rise; wait 2").unwrap();
    assert_near(stage.session().world_position("purse").unwrap(), [5.2, 3.1, 3.0]);
}

#[test]
fn a_ride_is_the_same_however_time_is_sliced() {
    let [mut whole, mut sliced] = [hall(""), hall("")];
    play(&mut whole, "walk 5 0 3; run rise; steer 0.2 1; wait 1.3").unwrap();
    play(&mut sliced, &format!("walk 5 0 3; run rise; steer 0.2 1{}", "; wait 0.013".repeat(100))).unwrap();
    assert_eq!(feet(&whole), feet(&sliced));
}

#[test]
fn whoever_stood_on_a_floor_that_is_hidden_comes_down() {
    let mut stage = hall(STAIRS);
    play(&mut stage, "walk 7 3 -3; run vanish; wait 2").unwrap();
    assert_near(feet(&stage), [7.0, 0.0, -3.0]);
}

#[test]
fn a_link_is_taken_its_own_way_by_those_for_whom_its_condition_holds() {
    let mut stage = hall(
        r#"links: [(id: "climb", position: (5.5, 0, 0), to: (6.4, 3, 0), two_way: false, condition: Expression("nimble"))],"#,
    );
    assert!(play(&mut stage, "goto aloft").is_err());
    assert_eq!(play(&mut stage, "set nimble true; goto aloft").unwrap(), ["player 1 entered aloft"]);
    assert!(play(&mut stage, "walk 0 0 0").is_err());

    let mut stage = hall(r#"links: [(id: "drop", position: (6.2, 3, 0), to: (5, 0, 0))],"#);
    play(&mut stage, "teleport 8 3 0; steer -1 0; wait 2").unwrap();
    assert!(feet(&stage).y == 0.0 && feet(&stage).x < 5.0, "{}", feet(&stage));
}

#[test]
fn an_agent_takes_the_stairs_to_what_is_above_it() {
    let mut stage = hall(STAIRS);
    play(&mut stage, "attach bot errand; wait 8").unwrap();
    let body = Vec3::from(stage.session().world_position("body").unwrap());
    assert!(stage.session().fact("bot", "there") == Some(&true.into()) && (body.y - 3.0).abs() < 0.01, "{body}");
}

#[test]
fn a_pushed_solid_is_in_the_way_where_it_comes_to_rest() {
    let mut stage = hall("");
    play(&mut stage, "walk 1.5 0 -2; push crate; wait 0.1").unwrap();
    assert_near(stage.session().world_position("crate").unwrap(), [-1.0, 0.5, -2.0]);
    play(&mut stage, "steer -1 0; wait 1").unwrap();
    assert_near(feet(&stage), [-0.25, 0.0, -2.0]);
}
