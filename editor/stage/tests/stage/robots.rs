//! What agents sense on the stage, and how they get about.

use glam::Vec3;
use throughline_runtime::{Program, Project};
use throughline_schemas::command::Command;
use throughline_stage::Stage;

/// Two rooms side by side, with a near door and a far one. The robot is in the west one, and looks east at the near door.
const LEVEL: &str = r#"Level(id: "l", rooms: [(id: "west", size: (10, 3, 10)), (id: "east", position: (10, 0, 0), size: (10, 3, 10))],
    doors: [(id: "near", from: "west", to: "east", position: (5, 0, 0)), (id: "far", from: "west", to: "east", position: (5, 0, 4))],
    spawn_points: [(id: "start", position: (-4, 0, -4))],
    objects: [(id: "body", position: (0, 1, 0), rotation: (0, -90, 0)), (id: "spot", position: (9, 1, 0)),
        (id: "screen", position: (2, 1, -2), scale: (0.2, 2, 1.5), tags: ["obstacle"])])"#;
const ASSETS: [&str; 6] = [
    r#"Model(id: "figure")"#,
    r#"Declarations(id: "d", variables: [(id: "sees", holds: Bool(), scope: Agent), (id: "hears", holds: Bool(), scope: Agent), (id: "there", holds: Bool(), scope: Agent)])"#,
    r#"Part(id: "kit", sensors: [(id: "eye", sense: Camera(range: 8), fact: "sees", lasts: 0.3), (id: "ear", sense: Microphone(), fact: "hears", lasts: 0.3)],
        actions: [(id: "go", claims: [SetVariable(variable: "there", to: "true")], target: Object("spot"), duration: 0.1)])"#,
    r#"Core(id: "errand", goals: [(id: "arrive", wants: [Expression("there")])])"#,
    r#"Timeline(id: "lock_near", duration: 0.01, on_end: [LockDoor("near")])"#,
    r#"Timeline(id: "lock_far", duration: 0.01, on_end: [LockDoor("far")])"#,
];

fn stage(level: &str, movement: &str) -> Stage {
    let agent = format!(r#"Agent(id: "bot", object: "body", movement: {movement}, bays: [(id: "b", part: "kit")])"#);
    let assets = ASSETS.into_iter().chain([level, &agent]).enumerate().map(|(at, text)| (format!("{at}.ron"), text));
    let project = Project::load(assets.chain([("project.ron".into(), r#"Project(format: 1, start_level: "l")"#)]));
    let mut stage = Stage::new(&project, &Program::compile(&project).unwrap(), &Default::default(), 0);
    stage.open(&mut ()).unwrap();
    stage
}

fn play(stage: &mut Stage, lines: &str) {
    lines.split("; ").for_each(|line| stage.perform(&Command::parse(line).unwrap(), &mut ()).unwrap());
}

fn believes(stage: &Stage, fact: &str) -> bool {
    stage.session().fact("bot", fact) == Some(&true.into())
}

/// Where it is at each step, for some seconds.
fn track(stage: &mut Stage, seconds: usize) -> Vec<Vec3> {
    let step = |_| {
        play(stage, "wait 0.02");
        stage.session().world_position("body").unwrap().into()
    };
    (0..seconds * 50).map(step).collect()
}

#[test]
fn a_model_looks_out_of_its_face() {
    let body = r#"(id: "body", position: (0, 1, 0), rotation: (0, -90, 0)"#;
    for (look, facing) in [("Box", Vec3::X), (r#"Model(model: "figure")"#, Vec3::NEG_X)] {
        let stage = stage(&LEVEL.replace(body, &format!("{body}, look: {look}")), "Fixed");
        let agent = &stage.session().program().compiled().agents.all.values().next().unwrap().content;
        assert!(stage.body(agent).unwrap().facing.abs_diff_eq(facing, 1e-5), "{look}");
    }
}

#[test]
fn a_camera_has_a_range_a_cone_and_a_line_of_sight() {
    let mut stage = stage(LEVEL, "Fixed");
    let places =
        [("3 0 1", true), ("1 0 3", false), ("3 0 -2.8", false), ("7 0 0", true), ("9 0 0", false), ("7 0 2.5", false)];
    for (place, is_seen) in places {
        play(&mut stage, &format!("teleport {place}; wait 0.6"));
        assert_eq!(believes(&stage, "sees"), is_seen, "{place}");
    }
    play(&mut stage, "run lock_near; teleport 7 0 0; wait 0.6");
    assert!(!believes(&stage, "sees"));
}

#[test]
fn each_obstacle_lowers_a_noise() {
    let mut stage = stage(LEVEL, "Fixed");
    let noises = [
        ("-4 0 0", 0.3, true),
        ("-4 0 0", 0.2, false),
        ("7 0 2.5", 0.5, false),
        ("7 0 2.5", 0.6, true),
        ("5.5 0 -4.7", 0.8, false),
        ("5.5 0 -4.7", 0.9, true),
        ("12 0 0", 9.0, false),
    ];
    for (place, loudness, is_heard) in noises {
        play(&mut stage, &format!("wait 1; teleport {place}; noise {loudness}"));
        assert_eq!(believes(&stage, "hears"), is_heard, "{loudness} at {place}");
    }
}

#[test]
fn walkers_and_flyers_go_round_when_a_door_closes_and_fail_when_all_do() {
    for movement in ["Walks()", "Flies()"] {
        let mut stage = stage(LEVEL, movement);
        play(&mut stage, "attach bot errand; wait 0.6; run lock_near");
        let mut shut_in = stage.clone();
        let crossing = track(&mut stage, 12).into_iter().find(|at| at.x >= 5.0).unwrap();
        assert!((crossing.z - 4.0).abs() < 0.8 && believes(&stage, "there"), "{movement}: {crossing}");
        play(&mut shut_in, "run lock_far; wait 1");
        assert!(shut_in.take_outputs().iter().any(|it| it.event.to_string() == "bot failed at go"), "{movement}");
    }
}

#[test]
fn a_flyer_goes_over_an_obstacle_and_speeds_up_gradually() {
    let mut stage =
        stage(&LEVEL.replace("(2, 1, -2), scale: (0.2, 2, 1.5)", "(2, 1, 0), scale: (0.2, 2, 10)"), "Flies()");
    play(&mut stage, "attach bot errand");
    let track = track(&mut stage, 10);
    assert!(track.iter().find(|at| at.x >= 2.0).unwrap().y > 2.0 && believes(&stage, "there"));
    let acceleration =
        track.windows(3).map(|it| (it[2] - 2.0 * it[1] + it[0]).length() / 0.02f32.powi(2)).fold(0.0, f32::max);
    assert!(acceleration < 6.1, "{acceleration}");
}
