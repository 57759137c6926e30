//! Seeded heaps of boxes, ramps, slivers and faces inside walls. Rays and distances to the triangles themselves are
//! the judge, and the bake uses neither.

use std::collections::HashSet;
use std::f32::consts::{SQRT_2, TAU};
use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use throughline_model::{Library, Surface, shapes};
use throughline_world::{Legs, World, Worlds};

use super::{walk, world_in};

const HALF: f32 = 5.0;
/// Of the search by brute force, in metres.
const FINE: f32 = 0.06;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("THROUGHLINE_CASES").map_or(40, |count| count.parse().unwrap())
}

struct Heap {
    world: Arc<World>,
    surface: Surface,
}

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + random.f32() * (high - low)
}

fn triangles(random: &mut Rng) -> Vec<[Vec3; 3]> {
    let [cube, ..] = shapes::built_in();
    let cube = Surface::of([(&cube, Affine3A::IDENTITY)]);
    let mut all = Vec::new();
    let mut add = |size: Vec3, turn: Quat, middle: Vec3| {
        let place = Affine3A::from_scale_rotation_translation(size, turn, middle);
        all.extend(cube.triangles().map(|corners| corners.map(|corner| place.transform_point3(corner))));
    };
    // The ground is two slabs, which may overlap or leave a crack or a chasm.
    let seam = between(random, -0.5, 0.6);
    for side in [-1.0, 1.0] {
        add(Vec3::new(HALF - seam, 0.4, 2.0 * HALF), Quat::IDENTITY, Vec3::new(side * (HALF + seam) / 2.0, -0.2, 0.0));
    }
    let mut slivers = Vec::new();
    for _ in 0..random.usize(4..14) {
        let spot = Vec3::new(between(random, -HALF, HALF), 0.0, between(random, -HALF, HALF));
        let yaw = if random.bool() { 0.0 } else { between(random, 0.0, TAU) };
        let (turn, long, wide) = (Quat::from_rotation_y(yaw), between(random, 1.0, 5.0), between(random, 0.5, 3.0));
        match random.u8(..6) {
            0 => add(Vec3::new(-wide, between(random, 0.1, 4.0), long), turn, spot),
            1 => {
                // A wall, with a sheet inside it.
                add(Vec3::new(between(random, 0.02, 0.5), 3.0, long), turn, spot + Vec3::Y * 1.5);
                add(Vec3::new(0.01, 0.0, long), turn, spot + Vec3::Y * between(random, 0.0, 2.0));
            }
            2 => add(Vec3::new(long, 0.15, wide + 1.0), turn, spot + Vec3::Y * between(random, 0.3, 3.0)),
            3 => {
                // A ramp, with a landing at its top.
                let slope = between(random, 0.1, 1.2);
                let (run, rise) = (turn * Vec3::Z * long * slope.cos(), Vec3::Y * long * slope.sin());
                add(
                    Vec3::new(wide + 1.0, 0.05, long),
                    Quat::from_euler(EulerRot::YXZ, yaw, -slope, 0.0),
                    spot + (run + rise) / 2.0,
                );
                add(Vec3::new(3.0, 0.05, 3.0), turn, spot + run + rise + turn * Vec3::Z * 1.5);
            }
            4 => {
                let (rise, run) = (between(random, 0.1, 0.7), between(random, 0.2, 0.7));
                for stair in (0..6).map(|it| it as f32) {
                    add(
                        Vec3::new(wide + 1.0, rise, run),
                        turn,
                        spot + turn * Vec3::Z * run * stair + Vec3::Y * rise * (stair + 0.5),
                    );
                }
            }
            _ => {
                let [from, to] =
                    [spot, spot + turn * Vec3::X * long].map(|end| end + Vec3::Y * between(random, 0.0, 2.5));
                slivers.push([from, to, from.midpoint(to) + Vec3::splat(1e-3)]);
                slivers.push([from, from, to]);
            }
        }
    }
    [all, slivers].concat()
}

impl Heap {
    /// It is read from a glTF file, as art is.
    fn new(random: &mut Rng) -> Self {
        let points = triangles(random).into_flattened();
        let (count, bytes) = (points.len(), Arc::<[u8]>::from(bytemuck::cast_slice(&points)));
        let json = format!(
            r#"{{"asset": {{"version": "2.0"}}, "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
                "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {count}, "type": "VEC3"}}],
                "bufferViews": [{{"buffer": 0, "byteLength": {}}}], "buffers": [{{"uri": "heap.bin"}}]}}"#,
            bytes.len()
        );
        let library =
            Library::new(move |file| Ok(if file == "heap.bin" { bytes.clone() } else { json.as_bytes().into() }));
        let level = r#"scene: "heap.gltf", open_ground: Off, objects: [(id: "heap", look: Mesh(0), solid: true)]"#;
        let corners = (0..count as u32 / 3).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
        Self { world: world_in(&Worlds::new(library, None), "", level), surface: Surface::new(points, corners) }
    }

    fn distance(&self, point: Vec3) -> f32 {
        self.surface.nearest(&Affine3A::IDENTITY, point).unwrap().distance(point)
    }

    fn assert_is_walk(&self, trail: &[Vec3], seed: u64) {
        let body = self.world.body();
        // The diagonal of a cell, which is as near as the grid lets the corner of a wall come.
        let clearance = body.radius / 3.0 * SQRT_2 - 2e-3;
        for pair in trail.windows(2) {
            let [from, feet] = [pair[0], pair[1]];
            assert!(from.xz().distance(feet.xz()) < 0.081, "seed {seed}: a leap from {from} to {feet}");
            assert!((from.y - feet.y).abs() < 2.0 * body.step, "seed {seed}: a fall from {from} to {feet}");
            for share in (0..=8).map(|it| it as f32 / 8.0) {
                let height = body.step + clearance + 0.01 + share * (body.height - body.step - 2.0 * clearance - 0.02);
                assert!(self.distance(feet + Vec3::Y * height) >= clearance, "seed {seed}: in a solid at {feet}");
            }
            let below = (0..25)
                .map(|it| feet - Vec3::Y * 0.025 * it as f32)
                .map(|it| self.distance(it))
                .fold(f32::MAX, f32::min);
            assert!(below <= body.radius, "seed {seed}: over nothing at {feet}");
        }
    }

    /// The height of a gentle floor near to a height, with room to spare above it and more floor all round it.
    fn roomy_floor(&self, spot: Vec2, near: f32) -> Option<f32> {
        let floor = |spot: Vec2, near: f32, within: f32| {
            let hit =
                self.surface.cast(&Affine3A::IDENTITY, spot.extend(near + within).xzy(), Vec3::NEG_Y, 2.0 * within)?;
            (hit.normal.y > 0.75).then_some(near + within - hit.distance)
        };
        let height = floor(spot, near, 0.4)?;
        let ring = (0..12).flat_map(|it| [0.2, 0.45].map(|radius| Vec2::from_angle(it as f32 * TAU / 12.0) * radius));
        let is_clear =
            [0.85, 1.1, 1.35, 1.6, 1.85].iter().all(|it| self.distance(spot.extend(height + it).xzy()) > 0.55);
        (is_clear && ring.into_iter().all(|aside| floor(spot + aside, height, 0.42).is_some())).then_some(height)
    }

    /// Every spot that a roomy way leads to.
    fn flood(&self, start: Vec3) -> Vec<Vec3> {
        let (mut found, mut seen, mut next) = (vec![start], HashSet::new(), 0);
        while let Some(&here) = found.get(next) {
            next += 1;
            for spot in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|way| here.xz() + way * FINE) {
                if seen.insert((((spot - start.xz()) / FINE).round().as_ivec2(), (here.y * 2.0).round() as i32))
                    && let Some(height) = self.roomy_floor(spot, here.y)
                {
                    found.push(spot.extend(height).xzy());
                }
            }
        }
        found
    }
}

fn any_point(random: &mut Rng) -> Vec3 {
    Vec3::new(between(random, -HALF, HALF), between(random, 0.0, 3.0), between(random, -HALF, HALF))
}

#[test]
fn no_walk_passes_through_a_solid_or_leaves_the_floor() {
    let mut steps = 0;
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let heap = Heap::new(random);
        for _ in 0..8 {
            let routed = walk(&heap.world, any_point(random), any_point(random)).unwrap_or_default();
            heap.assert_is_walk(&routed, seed);

            let (mut legs, mut steered) = (Legs::new(heap.world.floor.nearest(any_point(random))), Vec::new());
            for _ in 0..4 {
                let heading = Quat::from_rotation_y(between(random, 0.0, TAU)) * Vec3::X;
                for _ in 0..40 {
                    legs.steer(&heap.world.floor, heading, 0.08, &|_| false);
                    steered.push(legs.feet());
                }
            }
            heap.assert_is_walk(&steered, seed);
            steps += routed.len();
        }
    }
    assert!(steps > 100 * seeds().count(), "only {steps} steps were along routes");
}

#[test]
fn where_a_fine_search_finds_a_roomy_way_so_does_the_world() {
    let (mut ways, mut climbs) = (0, 0);
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let heap = Heap::new(random);
        let mut starts = (0..50).map(|_| any_point(random).xz());
        let Some(start) = starts.find_map(|spot| Some(spot.extend(heap.roomy_floor(spot, 0.0)?).xzy())) else {
            continue;
        };
        let found = heap.flood(start);
        let highest = found.iter().copied().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
        for goal in (0..10).map(|_| found[random.usize(..found.len())]).chain([highest, found[found.len() - 1]]) {
            let trail =
                walk(&heap.world, start, goal).unwrap_or_else(|| panic!("seed {seed}: no way from {start} to {goal}"));
            let end = trail[trail.len() - 1];
            assert!(
                end.xz().distance(goal.xz()) < 0.1 && (end.y - goal.y).abs() < 0.56,
                "seed {seed}: {end} is not {goal}"
            );
            ways += 1;
        }
        climbs += usize::from(highest.y > 1.0);
    }
    assert!(ways > 10 * seeds().count() && climbs > seeds().count() / 10, "{ways} ways, of which {climbs} climb");
}
