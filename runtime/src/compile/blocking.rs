//! Turns actors' walks and turns into tracks of keys, so that all that follows a moving object follows an actor too.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use throughline_schemas::Time;
use throughline_schemas::content::{
    self, Angles, Ease, Easing, Key, KeyValue, Object, Property, PropertyTrack, Side, Target, TrackKind, Vector,
};
use throughline_schemas::site::Site;

use super::Compiler;
use super::clips::Lane;
use crate::program::{Ix, Levels, Track, Walk};

/// How long an actor takes to turn at a corner.
const TURN: Time = Time::from_millis(300);
/// In metres. A shorter step has no direction to speak of.
const SHORTEST_STEP: f32 = 0.01;

#[derive(Default)]
pub struct Blocking {
    actors: BTreeMap<Ix<Object>, Actor>,
}

struct Actor {
    /// Those of the first track that moves it.
    track: Site,
    side: Side,
    /// In the order of their starts.
    moves: Vec<Move>,
}

struct Move {
    start: Time,
    end: Time,
    to: Destination,
}

pub enum Destination {
    Mark { clip: Site, from: Option<Ix<Object>>, via: Vec<Vector>, to: Ix<Object> },
    Facing(Ix<Object>),
}

/// Keys that leave a value as it was found, but for the changes that are added in order.
#[derive(Default)]
struct Keys(Vec<Key>);

impl Keys {
    fn push(&mut self, time: Time, value: KeyValue, ease: Ease) {
        let time = Some(time).max(self.0.last().and_then(|last| last.time));
        self.0.push(Key { time, value, ease });
    }

    fn latest(&self) -> KeyValue {
        self.0.last().map_or(KeyValue::AtStart, |last| last.value.clone())
    }
}

/// One actor's keys, in its parent's axes.
struct Path {
    to_parent: Affine3A,
    /// Where it has come to, in the world.
    at: Vec3,
    positions: Keys,
    rotations: Keys,
}

impl Path {
    fn position(&self, point: Vec3) -> KeyValue {
        KeyValue::Vector(self.to_parent.transform_point3(point).into())
    }

    /// A model faces along +Z.
    fn turn(&mut self, [start, end]: [Time; 2], towards: Vec3) {
        let way = self.to_parent.transform_vector3(towards - self.at).with_y(0.0);
        if way.length() >= SHORTEST_STEP {
            self.rotations.push(start, self.rotations.latest(), Ease::InOut(Easing::Sine));
            self.rotations.push(
                end,
                KeyValue::Rotation(Angles([0.0, way.x.atan2(way.z).to_degrees(), 0.0])),
                Ease::Step,
            );
        }
    }

    /// At one pace all the way.
    fn walk(&mut self, [start, end]: [Time; 2], from: Option<Vec3>, corners: &[Vec3]) {
        if let Some(from) = from {
            self.positions.push(start, self.positions.latest(), Ease::Step);
            self.at = from;
        }
        self.positions.push(start, from.map_or(self.positions.latest(), |from| self.position(from)), Ease::Linear);
        let legs = Vec::from_iter([self.at].iter().chain(corners).zip(corners).map(|(from, to)| from.distance(*to)));
        let (length, mut walked, mut time) = (legs.iter().sum::<f32>().max(SHORTEST_STEP), 0.0, start);
        for (corner, leg) in corners.iter().zip(legs) {
            walked += leg;
            let arrival = start + (end - start).scaled(f64::from(walked / length).min(1.0));
            self.turn([time, arrival.min(time + TURN)], *corner);
            self.positions.push(arrival, self.position(*corner), Ease::Linear);
            (self.at, time) = (*corner, arrival);
        }
    }
}

impl Blocking {
    pub fn add(&mut self, actor: Ix<Object>, lane: &Lane, clip: &content::Clip, to: Destination) {
        let first = || Actor { track: lane.site.clone(), side: lane.side, moves: Vec::new() };
        let moves = &mut self.actors.entry(actor).or_insert_with(first).moves;
        let place = moves.partition_point(|it| it.start <= clip.start);
        moves.insert(place, Move { start: clip.start, end: clip.end(), to });
    }

    /// Where an object stands once the walks that have begun by a time are over.
    fn standing(&self, levels: &Levels, object: Ix<Object>, time: Time) -> Vec3 {
        let moves = self.actors.get(&object).into_iter().flat_map(|actor| &actor.moves);
        let mut marks = moves.filter(|it| it.start <= time).filter_map(|it| match it.to {
            Destination::Mark { to, .. } => Some(to),
            Destination::Facing(_) => None,
        });
        levels.position(marks.next_back().unwrap_or(object))
    }

    pub fn tracks(&self, compiler: &Compiler, duration: Time) -> (Vec<Track>, Vec<Walk>) {
        let (levels, mut tracks, mut walks) = (&compiler.program.levels, Vec::new(), Vec::new());
        for (&object, Actor { track, side, moves }) in &self.actors {
            let parent = levels.objects[object].parent.map(|it| levels.placed_within(it, Affine3A::IDENTITY));
            let (to_parent, at) = (parent.unwrap_or_default().inverse(), levels.position(object));
            let mut path = Path { to_parent, at, positions: Keys::default(), rotations: Keys::default() };
            for &Move { start, end, ref to } in moves.iter().filter(|it| it.start < duration) {
                match to {
                    Destination::Facing(other) => path.turn([start, end], self.standing(levels, *other, end)),
                    Destination::Mark { clip, from, via, to } => {
                        let corners =
                            Vec::from_iter(via.iter().map(|it| Vec3::from(*it)).chain([levels.position(*to)]));
                        let from = from.map(|from| levels.position(from));
                        let points = [from.unwrap_or(path.at)].into_iter().chain(corners.iter().copied()).collect();
                        walks.push(Walk { clip: clip.clone(), level: levels.objects[object].level, points });
                        path.walk([start, end], from, &corners);
                    }
                }
            }
            let id = &levels.objects[object].content.id;
            for (property, Keys(keys)) in [(Property::Position, path.positions), (Property::Rotation, path.rotations)] {
                if keys.is_empty() {
                    continue;
                }
                // No author's track has a space in its id.
                let name = format!("{id} {}", property.name()).into();
                let keyed = PropertyTrack { target: Target::Object(id.clone()), property, keys, ..Default::default() };
                let content = content::Track { id: name, kind: TrackKind::Property(keyed), ..Default::default() };
                tracks.push(Track {
                    cause: compiler.cause(track),
                    side: *side,
                    content: Arc::new(content),
                    curve: None,
                });
            }
        }
        (tracks, walks)
    }
}
