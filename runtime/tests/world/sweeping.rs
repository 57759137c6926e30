//! Volumes that pass through a player between two steps.

use throughline_runtime::{Input, Project};

use crate::world::*;

const LEVEL: &str = r#"objects: [(id: "arm", position: (-5, 0, 0))],
    volumes: [(id: "blade", parent: "arm", shape: Box(size: (0.01, 2, 8)))]"#;
const ACROSS: &str = "Position, keys: [(value: Vector(-5, 0, 0)), (value: Vector(5, 0, 0))]";

fn moving(settings: &str, property: &str) -> Project {
    let track = format!(r#"(id: "k", kind: Property(target: Object("arm"), property: {property}))"#);
    project(LEVEL, &[&format!(r#"Timeline(id: "t", side: Server, {settings}, tracks: [{track}])"#)])
}

/// How often Ann is met, in that many equal calls of `advance`. The game is saved and restored after each.
fn hits(settings: &str, property: &str, at: [f32; 3], calls: u32) -> usize {
    let project = moving(settings, property);
    let (mut world, mut log) = (World::of(&project), Vec::new());
    world.apply(Input::teleport(ANN, at)).wait(0.007).apply(Input::run("t"));
    for _ in 0..calls {
        log.extend(world.wait(1.0 / f64::from(calls)).log());
        world.reopen(&project);
    }
    let [entered, exited] = ["entered", "exited"].map(|it| log.iter().filter(|line| line.contains(it)).count());
    assert_eq!(entered, exited);
    entered
}

#[test]
fn a_thin_fast_volume_meets_whoever_is_in_its_way_once() {
    for calls in [1, 8, 250] {
        for x in [-4.9, -1.234, 0.0, 0.1, 4.99] {
            for duration in ["duration: 0.9", "duration: 0.05", "duration: 0.005"] {
                assert_eq!(hits(duration, ACROSS, [x, 0.0, 0.0], calls), 1, "{duration} at {x} in {calls}");
            }
        }
        assert_eq!(hits("duration: 0.5", ACROSS, [0.1, 0.0, 4.1], calls), 0);
    }
}

#[test]
fn so_does_one_that_turns() {
    let turning = "Rotation, keys: [(value: Rotation(0, 0, 0)), (value: Rotation(0, 90, 0))]";
    assert_eq!([[-3.0, 0.0, 2.1], [-3.0, 0.0, -2.1]].map(|at| hits("duration: 0.1", turning, at, 1)), [1, 0]);
}

#[test]
fn a_jump_passes_through_nobody() {
    assert_eq!(hits("duration: 0.33, looping: true", ACROSS, [0.1, 0.0, 0.0], 1), 3);
    let stepped = "Position, keys: [(value: Vector(-5, 0, 0), ease: Step), (time: 0.25, value: Vector(5, 0, 0))]";
    assert_eq!(hits("duration: 0.5", stepped, [0.1, 0.0, 0.0], 1), 0);
}

#[test]
fn a_thrust_is_followed_to_where_it_turns_back() {
    let thrust =
        "Position, keys: [(value: Vector(-5, 0, 0)), (time: 0.103, value: Vector(0, 0, 0)), (value: Vector(-5, 0, 0))]";
    assert_eq!([-0.1, 0.1].map(|x| hits("duration: 0.206", thrust, [x, 0.0, 0.0], 1)), [1, 0]);
}

#[test]
fn a_player_who_appears_behind_it_is_not_met() {
    let mut world = World::of(&moving("duration: 1", ACROSS));
    world.apply(Input::run("t")).wait(0.519).log();
    assert_eq!(world.apply(Input::teleport(ANN, [0.07, 0.0, 0.0])).wait(0.1).log(), [""; 0]);
}
