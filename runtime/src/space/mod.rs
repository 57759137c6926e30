//! Turns players' positions and volumes' shapes into enters and exits.

mod grid;
mod solid;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3A};
use throughline_schemas::Time;
use throughline_schemas::content::{Level, Object, Trigger, Volume};

use self::grid::{Bounds, Grid};
pub use self::solid::Solid;
use crate::PlayerId;
use crate::clock::STEP;
use crate::logic::players::Zone;
use crate::program::{Compiled, Ix, Mount, Table};

/// How far, in metres, a player can go before the index is asked again.
const MARGIN: f32 = 2.5;

#[derive(Clone, Debug)]
pub struct Space {
    /// In the order of the players' ids, as the logic has them.
    bodies: Vec<Body>,
    /// Where the game has put objects.
    poses: BTreeMap<Ix<Object>, Pose>,
    /// The pieces that missions have fixed, each with the object that it is at.
    pub fixed: BTreeMap<Ix<Object>, Ix<Object>>,
    placed: Arc<Placed>,
    /// The volumes that have since moved or been spawned, in order. They are few, and so need no index.
    moved: Vec<Moved>,
    carriers: Vec<Carrier>,
    /// Some volume notices objects, which timelines may move.
    notices: bool,
}

/// In the world.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub position: Vec3,
    /// With none, it is turned as the level and its timelines have it.
    pub rotation: Option<Quat>,
}

type Moved = (Zone, Ix<Level>, Bounds, Solid);

/// The levels' volumes as they were placed. Clones of a session share it.
#[derive(Debug)]
struct Placed {
    solids: Table<Volume, Solid>,
    grids: Table<Level, Grid<Ix<Volume>>>,
}

#[derive(Clone, Debug)]
struct Body {
    player: PlayerId,
    level: Ix<Level>,
    position: Vec3,
    surroundings: Bounds,
    /// The placed volumes that reach into the surroundings.
    nearby: Vec<(Bounds, Ix<Volume>)>,
}

/// An object that volumes ride on.
#[derive(Clone, Debug)]
pub struct Carrier {
    pub id: Arc<str>,
    /// `None` if it was spawned.
    pub object: Option<Ix<Object>>,
    pub level: Ix<Level>,
    /// As of the last step.
    pub world: Affine3A,
    pub zones: Arc<[Zone]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// How far along the path, from 0 to 1.
    along: f32,
    pub zone: Zone,
    pub trigger: Trigger,
}

impl Space {
    pub fn new(program: &Compiled, world_of: impl Fn(Ix<Object>) -> Affine3A) -> Self {
        let (mut riders, mut solids) = (BTreeMap::<_, Vec<_>>::new(), Table::default());
        let mut boxes = vec![Vec::new(); program.levels.all.len()];
        for (index, volume) in program.levels.volumes.iter() {
            let mut world = volume.local;
            if let Mount::Object(parent) = volume.mount {
                riders.entry(parent).or_default().push(Zone::from(index));
                world = world_of(parent) * world;
            }
            solids.push(Solid::new(volume.shape, world));
            if !matches!(volume.mount, Mount::Template(_)) {
                boxes[volume.level.position()].push((Solid::bounds(volume.shape, world), index));
            }
        }
        let carriers = riders.into_iter().map(|(object, zones)| Carrier {
            id: program.levels.objects[object].content.id.shared(),
            object: Some(object),
            level: program.levels.objects[object].level,
            world: world_of(object),
            zones: zones.into(),
        });
        Self {
            bodies: Vec::new(),
            poses: BTreeMap::new(),
            fixed: BTreeMap::new(),
            placed: Arc::new(Placed { solids, grids: boxes.into_iter().map(|it| Grid::new(it.into_iter())).collect() }),
            moved: Vec::new(),
            carriers: carriers.collect(),
            notices: !program.levels.noticing.is_empty(),
        }
    }

    /// In the order of the players' ids.
    pub fn positions(&self) -> impl Iterator<Item = (PlayerId, Vec3)> {
        self.bodies.iter().map(|body| (body.player, body.position))
    }

    pub fn position(&self, player: PlayerId) -> Option<Vec3> {
        Some(self.bodies[self.seat(player).ok()?].position)
    }

    fn seat(&self, player: PlayerId) -> Result<usize, usize> {
        self.bodies.binary_search_by_key(&player, |body| body.player)
    }

    /// Those who are in a level.
    pub fn positions_in(&self, level: Ix<Level>) -> impl Iterator<Item = (PlayerId, Vec3)> {
        self.bodies.iter().filter(move |body| body.level == level).map(|body| (body.player, body.position))
    }

    /// Adds a player, or moves one to another level.
    pub fn put(&mut self, player: PlayerId, level: Ix<Level>, position: Vec3) {
        let body = Body { player, level, position, surroundings: Bounds::NOWHERE, nearby: Vec::new() };
        match self.seat(player) {
            Ok(seat) => self.bodies[seat] = body,
            Err(seat) => self.bodies.insert(seat, body),
        }
    }

    pub fn remove(&mut self, player: PlayerId) {
        self.bodies.retain(|body| body.player != player);
    }

    pub fn poses(&self) -> &BTreeMap<Ix<Object>, Pose> {
        &self.poses
    }

    /// With no rotation, the object stays turned as it was.
    pub fn pose(&mut self, object: Ix<Object>, position: Vec3, rotation: Option<Quat>) {
        let pose = self.poses.entry(object).or_insert(Pose { position, rotation });
        *pose = Pose { position, rotation: rotation.or(pose.rotation) };
    }

    /// The object is where the level and its timelines have it again.
    pub fn put_back(&mut self, object: Ix<Object>) {
        self.poses.remove(&object);
        self.fixed.remove(&object);
    }

    pub fn carriers(&self) -> &[Carrier] {
        &self.carriers
    }

    pub fn add_carrier(&mut self, program: &Compiled, carrier: Carrier) {
        let world = self.carriers.push_mut(carrier).world;
        self.move_carrier(program, self.carriers.len() - 1, world);
    }

    pub fn remove_carrier(&mut self, id: &str) {
        for carrier in self.carriers.extract_if(.., |carrier| *carrier.id == *id) {
            self.moved.retain(|(zone, ..)| !carrier.zones.contains(zone));
        }
    }

    pub fn move_carrier(&mut self, program: &Compiled, carrier: usize, world: Affine3A) {
        self.carriers[carrier].world = world;
        for &zone in self.carriers[carrier].zones.iter() {
            let volume = &program.levels.volumes[zone.volume];
            let world = world * volume.local;
            let entry = (
                zone,
                self.carriers[carrier].level,
                Solid::bounds(volume.shape, world),
                Solid::new(volume.shape, world),
            );
            match find(&self.moved, zone) {
                Ok(position) => self.moved[position] = entry,
                Err(position) => self.moved.insert(position, entry),
            }
        }
    }

    /// When volumes next move, if any can.
    pub fn next_step(&self, now: Time) -> Option<Time> {
        (self.notices || !self.carriers.is_empty()).then(|| Self::last_step(now) + STEP)
    }

    pub fn last_step(now: Time) -> Time {
        Time::from_micros(now.micros() / STEP.micros() * STEP.micros())
    }

    pub fn contains(&self, zone: Zone, point: Vec3) -> bool {
        solid_of(zone, &self.placed.solids, &self.moved).contains(point)
    }

    /// Moves the player who is at that place among [`Self::positions`], and who is `inside` those volumes. Finds the
    /// enters and exits in the order in which they come. At the same point, they go by volume, except that leaving one
    /// comes before entering another.
    pub fn travel(&mut self, seat: usize, to: Vec3, swept: bool, inside: &[Zone], found: &mut Vec<Crossing>) {
        let (Placed { solids, grids }, moved, body) = (&*self.placed, &self.moved, &mut self.bodies[seat]);
        let from = Some(std::mem::replace(&mut body.position, to)).filter(|_| swept).unwrap_or(to);
        let path = Bounds { min: Vec3A::from(from).min(to.into()), max: Vec3A::from(from).max(to.into()) };
        if !body.surroundings.holds(&path) {
            body.look_around(&grids[body.level], &path);
        }

        let stretch = |solid: &Solid| {
            let met = (from != to).then(|| solid.crossing(from, to)).flatten();
            met.map_or((1.0, 0.0), |(enter, exit)| (enter.clamp(0.0, 1.0), exit.clamp(0.0, 1.0)))
        };
        for &zone in inside {
            let solid = solid_of(zone, solids, moved);
            if !solid.contains(to) {
                found.push(Crossing { along: stretch(solid).1, zone, trigger: Trigger::Exit });
            }
        }
        let mut approach = |zone: Zone, solid: &Solid| {
            let (is_in, (enter, exit)) = (solid.contains(to), stretch(solid));
            if is_in || enter < exit {
                found.push(Crossing { along: enter, zone, trigger: Trigger::Enter });
            }
            if !is_in && enter < exit {
                found.push(Crossing { along: exit, zone, trigger: Trigger::Exit });
            }
        };
        for (bounds, volume) in &body.nearby {
            let zone = Zone::from(*volume);
            if bounds.meets(&path) && !inside.contains(&zone) && find(moved, zone).is_err() {
                approach(zone, &solids[*volume]);
            }
        }
        for (zone, level, bounds, solid) in moved {
            if *level == body.level && bounds.meets(&path) && !inside.contains(zone) {
                approach(*zone, solid);
            }
        }

        if found.len() > 1 {
            let tie = |crossing: &Crossing| (crossing.trigger == Trigger::Enter, crossing.zone);
            found.sort_unstable_by(|a, b| a.along.total_cmp(&b.along).then(tie(a).cmp(&tie(b))));
        }
    }
}

fn find(moved: &[Moved], zone: Zone) -> Result<usize, usize> {
    moved.binary_search_by_key(&zone, |(zone, ..)| *zone)
}

fn solid_of<'a>(zone: Zone, placed: &'a Table<Volume, Solid>, moved: &'a [Moved]) -> &'a Solid {
    find(moved, zone).map_or(&placed[zone.volume], |position| &moved[position].3)
}

impl Body {
    #[cold]
    fn look_around(&mut self, grid: &Grid<Ix<Volume>>, path: &Bounds) {
        let around = Bounds { min: path.min - MARGIN, max: path.max + MARGIN };
        self.nearby.clear();
        grid.visit(&around, |entry| self.nearby.push(*entry));
        self.nearby.sort_unstable_by_key(|(_, volume)| *volume);
        self.nearby.dedup_by_key(|(_, volume)| *volume);
        // All that lay along a long path is too much to go through on each step that follows.
        self.surroundings = if (path.max - path.min).max_element() <= MARGIN { around } else { Bounds::NOWHERE };
    }
}
