//! Only what has changed is baked again.

use std::fs;
use std::sync::Arc;

use throughline_world::{Cache, Worlds};

use super::{block, walk, world_in};

/// A hundred crates, no two of which stand alike in their tiles.
fn yard(first_x: f32) -> String {
    let corner = |it: u8| [if it == 0 { first_x } else { f32::from(it % 10) * 3.7 }, 0.0, f32::from(it / 10) * 3.9];
    let crates = (0..100).map(|it| block(&format!("crate_{it}"), corner(it), corner(it).map(|part| part + 1.0)));
    format!("objects: [{}]", String::from_iter(crates))
}

#[test]
fn moving_one_prop_bakes_the_tiles_that_it_touches_and_no_others() {
    let worlds = Worlds::default();
    let first = world_in(&worlds, "", &yard(0.0));
    assert!(Arc::ptr_eq(&first, &world_in(&worlds, "", &format!("notes: \"more\", {}", yard(0.0)))));
    let moved = world_in(&worlds, "", &yard(1.0));
    assert!(first.baked > 100 && (1..=4).contains(&moved.baked), "{} and {}", first.baked, moved.baked);
    let ends = ([1.5, 0.0, -2.0], [1.5, 0.0, 2.0]);
    assert!(walk(&moved, ends.0, ends.1).unwrap().len() > walk(&first, ends.0, ends.1).unwrap().len());
}

#[test]
fn a_cached_level_is_not_baked_and_a_damaged_cache_costs_only_a_bake() {
    let folder = tempfile::tempdir().unwrap();
    let open =
        || world_in(&Worlds::new(Default::default(), Some(Cache::new(folder.path(), "game".as_ref()))), "", &yard(0.0));
    let (cold, cached) = (open(), open());
    assert!(cold.baked > 0 && cached.baked == 0);
    assert_eq!(
        walk(&cold, [-1.0, 0.0, -1.0], [30.0, 0.0, 31.0]).unwrap(),
        walk(&cached, [-1.0, 0.0, -1.0], [30.0, 0.0, 31.0]).unwrap()
    );

    let file = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let mut bytes = fs::read(&file).unwrap();
    bytes[500] ^= 1;
    fs::write(&file, bytes).unwrap();
    assert_eq!((open().baked, open().baked), (cold.baked, 0));
}

#[test]
fn a_wide_flat_ground_is_a_few_different_tiles() {
    let ground = block("ground", [-300.0, -1.0, -300.0], [300.0, 0.0, 300.0]);
    let world = world_in(&Worlds::default(), "", &format!("open_ground: Off, objects: [{ground}]"));
    assert!(world.baked < 2_000, "{}", world.baked);
    assert!(walk(&world, [-290.0, 0.0, 280.0], [290.0, 0.0, -100.0]).is_some());
}

#[test]
fn absurd_sizes_and_places_are_baked_or_refused_and_never_hang() {
    let floor = block("floor", [-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]);
    for (more, object) in [
        (r#"rooms: [(id: "a"), (id: "b")], doors: [(id: "d", from: "a", to: "b", width: 1e30)],"#, ""),
        (r#"rooms: [(id: "a", size: (3e38, 3e38, 3e38))],"#, ""),
        (r#"links: [(id: "far", position: (3e38, 0, -3e38))],"#, ""),
        ("", r#"(id: "flat", look: Sphere, solid: true, scale: (0, 0, 0))"#),
        ("", r#"(id: "tall", look: Box, solid: true, position: (3, 0, 3), scale: (1, 3e38, 1))"#),
        ("", r#"(id: "far", look: Box, solid: true, position: (-3e38, 0, 3e38))"#),
    ] {
        let world = world_in(&Worlds::default(), "", &format!("open_ground: Off, {more} objects: [{floor} {object}]"));
        let has_way = walk(&world, [-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]).is_some();
        assert_eq!(has_way, world.fault.is_none(), "{more}{object}");
        assert_eq!(world.floor.nearest(glam::Vec3::splat(3e38)).patch.is_some(), has_way);
    }
}
