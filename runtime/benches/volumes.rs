//! 100 players walking among 10,000 volumes, beside `parry3d`'s BVH and `rstar`, each with exact tests and a diff.
//!
//! The contenders take turns and each keeps its best round, so that a busy machine slows them alike.

use std::error::Error;
use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use glam::{Affine3A, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use throughline_runtime::internal::Solid;
use throughline_runtime::{Event, Input, PlayerId, Program, Project, Session, Time};
use throughline_schemas::content::{Angles, Vector, VolumeShape, affine};

const VOLUMES: usize = 10_000;
const PLAYERS: usize = 100;
const FRAMES: usize = 600;
const FRAME: Time = Time::from_micros(16_666);
/// Metres in a frame: a sprint.
const STRIDE: f32 = 0.15;
const ROUNDS: usize = 25;

type Outcome<T> = Result<T, Box<dyn Error>>;
/// A player, a volume, and whether it is an enter.
type Crossed = (usize, usize, bool);
type Frame = [Vec3; PLAYERS];

struct Random(u64);

impl Random {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        low + (high - low) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn point(&mut self, side: f32) -> Vec3 {
        Vec3::new(self.between(-side, side) / 2.0, self.between(0.0, 6.0), self.between(-side, side) / 2.0)
    }

    /// One in a hundred is the size of a district.
    fn volume(&mut self, index: usize, side: f32) -> (VolumeShape, Vector, Angles) {
        let mut length = || self.between(1.0, 6.0) * if index.is_multiple_of(100) { 10.0 } else { 1.0 };
        let shape = match index % 3 {
            0 => VolumeShape::Box { size: Vector([length(), length(), length()]) },
            1 => VolumeShape::Sphere { radius: f64::from(length()) / 2.0 },
            _ => VolumeShape::Cylinder { radius: f64::from(length()) / 2.0, height: length().into() },
        };
        (shape, self.point(side).into(), Angles([0.0, self.between(0.0, 360.0), 0.0]))
    }

    fn walks(&mut self, side: f32) -> Vec<Frame> {
        let mut players = [(); PLAYERS].map(|()| (self.point(side), self.between(0.0, 6.3)));
        let mut step = |(position, heading): &mut (Vec3, f32)| {
            *heading += self.between(-0.1, 0.1);
            *position += Vec3::new(heading.cos(), 0.0, heading.sin()) * STRIDE;
            *position
        };
        (0..=FRAMES).map(|_| players.each_mut().map(&mut step)).collect()
    }
}

trait Contender {
    /// Puts the players at their starts. It is not timed.
    fn reset(&mut self, start: &Frame);

    /// Reports each enter and exit if there is somewhere to, and otherwise only makes them.
    fn walk(&mut self, frame: &Frame, report: Option<&mut Vec<Crossed>>);
}

struct Ours(Program, Session);

impl Contender for Ours {
    fn reset(&mut self, start: &Frame) {
        self.1 = Session::new(&self.0, 0);
        (0..).zip(start).for_each(|(id, at)| assert!(self.1.apply(Input::join(PlayerId(id), at.to_array())).is_ok()));
        self.1.take_outputs().for_each(drop);
    }

    fn walk(&mut self, frame: &Frame, report: Option<&mut Vec<Crossed>>) {
        (0..).zip(frame).for_each(|(id, to)| assert!(self.1.apply(Input::walk(PlayerId(id), to.to_array())).is_ok()));
        assert!(self.1.advance(FRAME).is_ok());
        let Some(report) = report else { return self.1.take_outputs().for_each(|output| drop(black_box(output))) };
        report.extend(self.1.take_outputs().filter_map(|output| match &output.event {
            Event::Entered { player, volume, .. } => Some((player.0 as usize, volume[1..].parse().ok()?, true)),
            Event::Exited { player, volume, .. } => Some((player.0 as usize, volume[1..].parse().ok()?, false)),
            _ => None,
        }));
    }
}

/// A peer's index, with the runtime's own exact tests, so that the results can be equal to the last bit.
struct Peer<'a, Query> {
    query: Query,
    solids: &'a [Solid],
    players: Vec<(Vec3, Vec<usize>)>,
    candidates: Vec<usize>,
    now_inside: Vec<usize>,
    crossed: Vec<Crossed>,
}

impl<'a, Query: Fn(Vec3, Vec3, &mut Vec<usize>)> Peer<'a, Query> {
    fn new(solids: &'a [Solid], query: Query) -> Self {
        Self { query, solids, players: Vec::new(), candidates: Vec::new(), now_inside: Vec::new(), crossed: Vec::new() }
    }
}

impl<Query: Fn(Vec3, Vec3, &mut Vec<usize>)> Contender for Peer<'_, Query> {
    fn reset(&mut self, start: &Frame) {
        self.players = start.iter().map(|at| (*at, Vec::new())).collect();
        self.walk(start, None);
    }

    fn walk(&mut self, frame: &Frame, report: Option<&mut Vec<Crossed>>) {
        self.crossed.clear();
        for (player, ((from, inside), &to)) in self.players.iter_mut().zip(frame).enumerate() {
            (self.query)(from.min(to), from.max(to), &mut self.candidates);
            self.now_inside.clear();
            for volume in self.candidates.drain(..) {
                let (solid, was_in) = (&self.solids[volume], inside.contains(&volume));
                if solid.contains(to) {
                    self.now_inside.push(volume);
                    self.crossed.extend((!was_in).then_some((player, volume, true)));
                } else if was_in {
                    self.crossed.push((player, volume, false));
                } else if solid.crossing(*from, to).is_some_and(|(enter, exit)| enter.max(0.0) < exit.min(1.0)) {
                    self.crossed.extend([(player, volume, true), (player, volume, false)]);
                }
            }
            std::mem::swap(inside, &mut self.now_inside);
            *from = to;
        }
        report.into_iter().for_each(|report| report.extend(&self.crossed));
        black_box(&self.crossed);
    }
}

fn compile(volumes: &[(VolumeShape, Vector, Angles)]) -> Outcome<Program> {
    let mut text = String::new();
    for (index, (shape, position, rotation)) in volumes.iter().enumerate() {
        let [shape, position, rotation] =
            [ron::to_string(shape)?, ron::to_string(position)?, ron::to_string(rotation)?];
        write!(text, r#"(id: "v{index}", shape: {shape}, position: {position}, rotation: {rotation}),"#)?;
    }
    Ok(Program::compile(&Project::load([
        ("project.ron", format!("Project(format: 1, max_players: {PLAYERS})")),
        ("level.ron", format!(r#"Level(id: "level", volumes: [{text}])"#)),
    ]))?)
}

fn corners(shape: VolumeShape, world: &Affine3A) -> [[f32; 3]; 2] {
    let (centre, half) = (Vec3::from(world.translation), Vec3::from(shape.size()) / 2.0);
    // A round shape that is turned about its own axis needs no more room.
    let half = if let VolumeShape::Box { .. } = shape { world.matrix3.abs() * half } else { half } + 1e-3;
    [centre - half, centre + half].map(Into::into)
}

fn race(side: f32) -> Outcome<()> {
    let mut random = Random(1);
    let volumes: Vec<_> = (0..VOLUMES).map(|index| random.volume(index, side)).collect();
    let (program, walks) = (compile(&volumes)?, random.walks(side));
    let placed = volumes.iter().map(|(shape, position, rotation)| (*shape, affine(*position, *rotation, Vector::ONE)));
    let (solids, boxes): (Vec<_>, Vec<_>) =
        placed.map(|(shape, it)| (Solid::new(shape, it), corners(shape, &it))).unzip();

    let aabb = |[min, max]: [[f32; 3]; 2]| Aabb::new(min.into(), max.into());
    let bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes.iter().copied().map(aabb).collect::<Vec<_>>());
    let leaves =
        boxes.iter().enumerate().map(|(index, it)| GeomWithData::new(Rectangle::from_corners(it[0], it[1]), index));
    let tree = RTree::bulk_load(leaves.collect());
    let mut contenders: [&mut dyn Contender; 3] = [
        &mut Ours(program.clone(), Session::new(&program, 0)),
        &mut Peer::new(&solids, |min, max, found| {
            found.extend(bvh.intersect_aabb(&aabb([min.into(), max.into()])).map(|leaf| leaf as usize));
        }),
        &mut Peer::new(&solids, |min, max, found| {
            let _ = tree.locate_in_envelope_intersecting_int(AABB::from_corners(min.into(), max.into()), |leaf| {
                found.push(leaf.data);
                std::ops::ControlFlow::<()>::Continue(())
            });
        }),
    ];

    let mut crossings = 0;
    contenders.iter_mut().for_each(|contender| contender.reset(&walks[0]));
    for frame in &walks[1..] {
        let [ours, peers @ ..] = contenders.each_mut().map(|contender| {
            let mut crossed = Vec::new();
            contender.walk(frame, Some(&mut crossed));
            crossed.sort_unstable();
            crossed
        });
        assert!(peers.iter().all(|peer| *peer == ours), "the enters and exits differ");
        crossings += ours.len();
    }

    let mut best = [Duration::MAX; 3];
    for _ in 0..ROUNDS {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            contender.reset(&walks[0]);
            let start = Instant::now();
            walks[1..].iter().for_each(|frame| contender.walk(black_box(frame), None));
            *best = start.elapsed().min(*best);
        }
    }
    let [ours, parry, rstar] = best.map(|round| round.as_secs_f64() * 1e6 / FRAMES as f64);
    println!(
        "a frame in a level of {side} m, {crossings} enters and exits in all: throughline {ours:.1} µs, parry3d {parry:.1} µs, rstar {rstar:.1} µs: {:.2}× the faster",
        parry.min(rstar) / ours
    );
    Ok(())
}

fn main() -> Outcome<()> {
    [1000.0, 250.0].into_iter().try_for_each(race)
}
