//! What stops the body, and what does not.

use glam::Vec3;
use throughline_world::{Barrier, Legs, Worlds};

use super::{block, walk, world, world_in};

/// A corridor along X with something across its middle.
fn corridor(across: &str) -> String {
    format!("open_ground: Off, objects: [{} {across}]", block("floor", [-6.0, -1.0, -2.0], [6.0, 0.0, 2.0]))
}

fn is_passed(body: &str, across: &str) -> bool {
    walk(&world_in(&Worlds::default(), body, &corridor(across)), [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]).is_some()
}

#[test]
fn the_body_decides_which_steps_gaps_beams_and_slopes_are_passed() {
    let step = |height| block("step", [-1.0, 0.0, -2.0], [1.0, height, 2.0]);
    let beam = |height| block("beam", [-0.1, height, -2.0], [0.1, 3.0, 2.0]);
    let gap = |width: f32| {
        block("left", [-0.1, 0.0, -2.0], [0.1, 3.0, 0.03]) + &block("right", [-0.1, 0.0, 0.03 + width], [0.1, 3.0, 2.0])
    };
    let roof = |degrees: f32| {
        let side = |sign: f32| {
            let (x, y) = (sign * degrees.to_radians().cos(), degrees.to_radians().sin());
            format!(
                r#"(id: "s{}", look: Box, solid: true, position: ({x}, {y}, 0), rotation: (0, 0, {}), scale: (2, 0.01, 4)),"#,
                sign + 1.0,
                -sign * degrees
            )
        };
        side(1.0) + &side(-1.0)
    };
    for (across, by_default, other_body) in [
        (step(0.55), true, "step: 0.3"),
        (step(0.6), false, "step: 0.7"),
        (beam(1.85), true, "height: 2"),
        (beam(1.7), false, "height: 1.5"),
        (gap(0.72), true, "radius: 0.5"),
        (gap(0.45), false, "radius: 0.15"),
        (roof(48.0), true, "slope: 40"),
        (roof(56.0), false, "slope: 60"),
    ] {
        assert_eq!((is_passed("", &across), is_passed(other_body, &across)), (by_default, !by_default), "{across}");
    }
}

#[test]
fn an_ordinary_door_is_passed_whichever_way_its_wall_runs() {
    for degrees in (0..90).step_by(3) {
        let level = format!(
            r#"open_ground: Off, objects: [(id: "turn", rotation: (0, {degrees}, 0)), {}]"#,
            [
                block("floor", [-3.0, -1.0, -2.0], [3.0, 0.0, 2.0]),
                block("left", [-0.1, 0.0, -2.0], [0.1, 3.0, 0.03]),
                block("right", [-0.1, 0.0, 0.88], [0.1, 3.0, 2.0])
            ]
            .concat()
            .replace("look:", r#"parent: "turn", look:"#)
        );
        let end = glam::Quat::from_rotation_y((degrees as f32).to_radians()) * Vec3::X * 2.0;
        assert!(walk(&world(&level), -end, end).is_some(), "{degrees}");
    }
}

#[test]
fn a_crack_is_stepped_over_and_a_pit_is_not() {
    let is_crossed = |width| {
        let halves =
            block("a", [-6.0, -1.0, -2.0], [0.0, 0.0, 2.0]) + &block("b", [width, -1.0, -2.0], [6.0, 0.0, 2.0]);
        walk(&world(&format!("open_ground: Off, objects: [{halves}]")), [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]).is_some()
    };
    assert!(is_crossed(0.25) && !is_crossed(0.6));
}

#[test]
fn a_way_across_an_empty_floor_is_straight_and_one_round_a_wall_is_taut() {
    let length = |trail: Vec<Vec3>| trail.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>();
    let wall = world(&format!("objects: [{}]", block("wall", [-0.1, 0.0, -8.0], [0.1, 3.0, 8.0])));
    assert!((length(walk(&wall, [1.0, 0.0, -7.0], [31.0, 0.0, 9.0]).unwrap()) - 34.0).abs() < 0.05);
    let around = length(walk(&wall, [-6.0, 0.0, 0.5], [6.0, 0.0, 0.5]).unwrap());
    assert!((19.3..20.6).contains(&around), "{around}");
}

#[test]
fn steering_into_a_wall_slides_along_it_and_a_ledge_is_not_walked_off() {
    let wall =
        r#"(id: "wall", look: Box, solid: true, position: (0, 1, 0), rotation: (0, 60, 0), scale: (0.2, 2, 9)),"#;
    let world = world(&corridor(wall));
    let mut legs = Legs::new(world.floor.nearest(Vec3::new(-5.0, 0.0, 0.0)));
    for _ in 0..300 {
        legs.steer(&world.floor, Vec3::X, 0.08, &|_| false);
    }
    let feet = legs.feet();
    assert!(feet.x > 1.5 && feet.x < 3.5 && feet.y == 0.0 && (1.7..2.0).contains(&feet.z), "{feet}");
}

#[test]
fn between_rooms_a_door_is_a_way_whatever_its_size_and_solids_are_still_in_the_way() {
    let level = format!(
        r#"rooms: [(id: "a", size: (8, 1, 8)), (id: "b", position: (8, 2, 0)), (id: "c", position: (0, 0, 8))],
            doors: [(id: "d", from: "a", to: "b", position: (4, 0, 0), width: 0.2)], objects: [{}]"#,
        block("crate", [0.0, 0.0, -1.0], [2.0, 2.0, 1.0])
    );
    let world = world(&level);
    let trail = walk(&world, [-3.0, 0.0, 0.0], [9.0, 2.0, 0.0]).unwrap();
    assert!(trail.iter().any(|feet| feet.z.abs() > 1.2) && trail[trail.len() - 1].y == 2.0);
    assert!(walk(&world, [-3.0, 0.0, 0.0], [0.0, 0.0, 8.0]).is_none());
    let [from, to] = [Vec3::ZERO, Vec3::new(9.0, 2.0, 0.0)].map(|it| world.floor.nearest(it));
    assert!(world.floor.route(from, &[to], &|barrier| barrier == Barrier::Door(0)).is_none());
}

#[test]
fn a_room_over_art_has_no_walls_and_a_locked_door_between_two_bars_the_way() {
    let regions = r#"rooms: [(id: "a", solid: false, position: (-2, 0, 0), size: (4, 3, 4)), (id: "b", solid: false, position: (2, 0, 0), size: (4, 3, 4))],
        doors: [(id: "d", from: "a", to: "b", width: 4)],"#;
    let world = world(&format!("{regions} {}", corridor("")));
    let [from, to] = [-5.0, 5.0].map(|x| world.floor.nearest(Vec3::X * x));
    for is_locked in [false, true] {
        assert_eq!(world.floor.route(from, &[to], &|_| is_locked).is_none(), is_locked);
        let sight = world.sight(&[], &|_| is_locked);
        assert_eq!(sight.obstacles(Vec3::new(-5.0, 1.0, 0.0), Vec3::new(5.0, 1.0, 0.0)), usize::from(is_locked));
    }
}

#[test]
fn sight_counts_each_wall_and_each_floor_once() {
    let walls = [-2.0, 2.0].map(|x| block(&format!("w{}", x + 2.0), [x, 0.0, -2.0], [x + 0.3, 3.0, 2.0])).concat();
    let sight = world(&corridor(&walls)).sight(&[], &|_| false);
    let count = |to: [f32; 3]| sight.obstacles(Vec3::new(-5.0, 1.0, 0.0), to.into());
    assert_eq!(
        [[-3.0, 0.0, 0.0], [0.0, 1.0, 0.0], [5.0, 1.0, 0.0], [0.0, 9.0, 0.0], [-5.0, -0.5, 0.0]].map(count),
        [0, 1, 2, 0, 1]
    );
}
