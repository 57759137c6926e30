//! Bakes a level of 100 m square, three floors and 200,000 triangles, and finds ways across it.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec3;
use throughline_model::Library;
use throughline_runtime::{Program, Project};
use throughline_schemas::content::{Angles, Level, Look, Manifest, Model, Object, OpenGround};
use throughline_world::{Cache, Legs, World, Worlds};

/// In tiles of 4 m. A hall is five of them square.
const SIDE: i32 = 25;
const FLOORS: i32 = 3;
const TRIANGLES: usize = 200_000;

struct Builder {
    level: Level,
    sizes: HashMap<&'static str, usize>,
    triangles: usize,
}

impl Builder {
    fn place(&mut self, piece: &str, position: Vec3, turn: f32) {
        self.triangles += self.sizes[piece];
        self.level.objects.push(Arc::new(Object {
            id: format!("{piece}_{}", self.level.objects.len()).into(),
            look: Look::Model { model: piece.into(), clip: String::new() },
            position: position.into(),
            rotation: Angles([0.0, turn, 0.0]),
            solid: true,
            ..Object::default()
        }));
    }

    /// Halls with a gap in each wall. The stairs are at opposite corners, so the way to the top crosses every floor.
    fn build(&mut self) {
        let stairs = |floor: i32| if floor % 2 == 0 { (22, 22) } else { (2, 2) };
        for (floor, x, z) in (0..FLOORS * SIDE * SIDE).map(|it| (it / SIDE / SIDE, it % SIDE, it / SIDE % SIDE)) {
            let middle = Vec3::new(x as f32, floor as f32, z as f32) * 4.0;
            if floor == 0 || (x, z) != stairs(floor - 1) {
                self.place("floor", middle, 0.0);
            }
            if floor + 1 < FLOORS && (x, z) == stairs(floor) {
                self.place("stairs", middle, 0.0);
            }
            for (along, across, aside, turn) in [(x, z, Vec3::NEG_Z, 0.0), (z, x, Vec3::NEG_X, 90.0)] {
                if across % 5 == 0 && across > 0 && along % 5 != (across / 5 + along / 5 * 2 + floor) % 5 {
                    self.place("wall", middle + aside * 2.0, turn);
                }
            }
        }
        let mut random = fastrand::Rng::with_seed(1);
        while self.triangles < TRIANGLES {
            let spot = Vec3::new(random.f32() * 96.0, random.i32(0..FLOORS) as f32 * 4.0, random.f32() * 96.0);
            if [8.0, 88.0].iter().all(|stairs| (spot.x - stairs).abs().max((spot.z - stairs).abs()) > 5.0) {
                self.place(["crate", "pillar", "chest"][random.usize(..3)], spot, random.f32() * 360.0);
            }
        }
    }
}

fn project(level: &Level, kit: &HashMap<&str, usize>) -> Project {
    let mut project = Project::default();
    project.assets.insert("project.ron".into(), Manifest::default().into());
    project.assets.insert("level.ron".into(), level.clone().into());
    for &piece in kit.keys() {
        let model = Model { id: piece.into(), file: piece.into(), ..Model::default() };
        project.assets.insert(format!("{piece}.ron").into(), model.into());
    }
    project
}

fn timed(what: &str, worlds: &Worlds, project: &Project) -> Result<Arc<World>, Box<dyn Error>> {
    let (program, started) = (Program::compile(project)?, Instant::now());
    let world = worlds.played(project, &program);
    println!("{what}: {:.1?}, with {} tiles baked", started.elapsed(), world.baked);
    Ok(world)
}

fn time_ways(what: &str, world: &World, ends: &[[Vec3; 2]]) {
    let (mut times, mut longest) = (Vec::<Duration>::new(), 0.0_f32);
    for [from, to] in ends {
        let started = Instant::now();
        let mut legs = Legs::new(world.floor.nearest(*from));
        let is_found = legs.set_out(&world.floor, &[world.floor.nearest(*to)], &|_| false).is_some();
        times.extend(is_found.then(|| started.elapsed()));
        let corners = Vec::from_iter([*from].into_iter().chain(legs.route.iter().map(|it| it.position)));
        longest = longest.max(corners.windows(2).map(|pair| pair[0].distance(pair[1])).sum());
    }
    times.sort();
    let [median, p95] = [50, 95].map(|share| times[times.len() * share / 100]);
    println!(
        "{what}: median {median:.2?}, p95 {p95:.2?}; {} of {} found, the longest {longest:.0} m",
        times.len(),
        ends.len()
    );
}

fn main() -> Result<(), Box<dyn Error>> {
    let kit: HashMap<_, Arc<[u8]>> =
        throughline_art::kit().into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
    let names = Vec::from_iter(kit.keys().copied());
    let library = Library::new(move |file| kit.get(file).cloned().ok_or_else(|| format!("{file} is missing")));
    let sizes = names.into_iter().map(|name| Ok((name, library.gltf(name)?.surface().triangles().len())));
    let level = Level { id: "level".into(), open_ground: OpenGround::Off, ..Level::default() };
    let mut builder = Builder { level, sizes: sizes.collect::<Result<_, String>>()?, triangles: 0 };
    builder.build();
    let Builder { mut level, sizes, triangles } = builder;
    println!("{} objects of {triangles} triangles", level.objects.len());

    let folder = tempfile::tempdir()?;
    let open = || Worlds::new(library.clone(), Some(Cache::new(folder.path(), "bench".as_ref())));
    let worlds = open();
    timed("cold", &worlds, &project(&level, &sizes))?;
    timed("from the cache", &open(), &project(&level, &sizes))?;
    if let Some(prop) = level.objects.last_mut() {
        Arc::make_mut(prop).position.0[0] += 1.0;
    }
    let world = timed("after moving one prop", &worlds, &project(&level, &sizes))?;
    println!("{} patches", world.floor.patches().count());

    let mut random = fastrand::Rng::with_seed(2);
    let mut near = |x: f32, y: f32, z: f32| Vec3::new(x + random.f32() * 14.0, y, z + random.f32() * 14.0);
    let across = Vec::from_iter((0..200).map(|_| [near(0.0, 0.0, 0.0), near(82.0, 0.0, 82.0)]));
    let to_the_top = Vec::from_iter((0..200).map(|_| [near(0.0, 0.0, 0.0), near(82.0, 8.0, 82.0)]));
    time_ways("the first way to the top", &world, &to_the_top[..1]);
    time_ways("corner to corner", &world, &across);
    time_ways("to the top, across all three floors", &world, &to_the_top);
    Ok(())
}
