//! Where a player can walk: rooms, and the doorways between them.

use std::collections::{HashMap, VecDeque};

use glam::{Vec2, Vec3, Vec3Swizzles};
use throughline_schemas::content::{Door, Level};
use throughline_schemas::id::Id;
pub use throughline_world::{DOOR_HEIGHT, Doorway};

/// How near to a wall a player's middle can come.
const CLEARANCE: f32 = 0.25;
/// How far a doorway reaches into each room's walkable floor.
const OVERLAP: f32 = 0.3;

/// A level stretch of floor: a room or a doorway.
#[derive(Clone, Debug)]
struct Area {
    min: Vec2,
    max: Vec2,
    height: f32,
    door: Option<Id<Door>>,
    neighbours: Vec<usize>,
}

impl Area {
    fn nearest(&self, point: Vec3) -> Vec3 {
        let Vec2 { x, y: z } = point.xz().max(self.min).min(self.max);
        Vec3::new(x, self.height, z)
    }

    fn covers(&self, point: Vec3) -> bool {
        self.nearest(point).xz() == point.xz()
    }

    fn overlap(&self, other: &Self) -> Vec3 {
        let Vec2 { x, y: z } = (self.min.max(other.min) + self.max.min(other.max)) / 2.0;
        Vec3::new(x, other.height, z)
    }
}

/// A spot on the floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing {
    pub position: Vec3,
    /// The position of its room among the level's, or past them, of its doorway.
    pub area: usize,
}

#[derive(Clone, Debug)]
pub struct Floor {
    areas: Vec<Area>,
}

impl Floor {
    /// A level with no rooms is open ground.
    pub fn of(level: &Level) -> Self {
        let area = |centre: Vec3, half: Vec2| {
            let half = (half - CLEARANCE).max(Vec2::splat(0.01));
            Area {
                min: centre.xz() - half,
                max: centre.xz() + half,
                height: centre.y,
                door: None,
                neighbours: Vec::new(),
            }
        };
        let mut areas: Vec<_> =
            level.rooms.iter().map(|it| area(it.position.into(), Vec3::from(it.size).xz() / 2.0)).collect();
        if areas.is_empty() {
            areas.push(area(Vec3::ZERO, Vec2::splat(1e5)));
        }

        let rooms: HashMap<&str, usize> =
            level.rooms.iter().enumerate().map(|(index, room)| (&*room.id, index)).collect();
        for door in &level.doors {
            let (Some(&from), Some(&to)) = (rooms.get(&*door.from), rooms.get(&*door.to)) else { continue };
            let Doorway { position, facing, width } = Doorway::new(door, &level.rooms[from]);
            let gap = |room: usize| (areas[room].nearest(position) - position).dot(facing).abs();
            let depth = gap(from).max(gap(to)) + OVERLAP + CLEARANCE;
            let half = facing.abs().xz() * depth + facing.abs().zx() * width / 2.0;
            let doorway = areas.len();
            areas.push(Area { door: Some(door.id.clone()), neighbours: vec![from, to], ..area(position, half) });
            [from, to].into_iter().for_each(|room| areas[room].neighbours.push(doorway));
        }
        Self { areas }
    }

    /// Each room's walkable floor: its least and its greatest corner.
    pub fn rooms(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let rooms = self.areas.iter().filter(|area| area.door.is_none());
        rooms.map(|room| [room.min, room.max].map(|corner| Vec3::new(corner.x, room.height, corner.y)))
    }

    /// Ways through each door, along its two edges and its middle: from a spot in one room to a spot in the other.
    pub fn lanes(&self) -> impl Iterator<Item = (&Id<Door>, [Footing; 2])> {
        let doorways = self.areas.iter().filter_map(|area| Some((area.door.as_ref()?, area)));
        doorways.flat_map(move |(door, area)| {
            let corners = [(area.min + area.max) / 2.0, area.min, area.max];
            corners.map(|Vec2 { x, y: z }| {
                let centre = Vec3::new(x, area.height, z);
                let rooms = [0, 1].map(|side| area.neighbours[side]);
                let facing = self.areas[rooms[0]].nearest(centre) - self.areas[rooms[1]].nearest(centre);
                let middle = (area.min + area.max) / 2.0;
                let on_the_wall =
                    if facing.x.abs() > facing.z.abs() { centre.with_x(middle.x) } else { centre.with_z(middle.y) };
                (door, rooms.map(|room| Footing { position: self.areas[room].nearest(on_the_wall), area: room }))
            })
        })
    }

    /// The spot in a room that is nearest to a point. A point belongs to a floor below it rather than to one above.
    pub fn nearest(&self, point: Vec3) -> Footing {
        let rooms = self.areas.iter().enumerate().filter(|(_, area)| area.door.is_none());
        let spots = rooms.map(|(area, room)| Footing { position: room.nearest(point), area });
        let distance = |spot: &Footing| {
            let rise = point.y - spot.position.y;
            spot.position.xz().distance(point.xz()) + if rise < -0.1 { -rise * 10.0 } else { rise.abs() / 10.0 }
        };
        spots.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(Footing { position: point, area: 0 })
    }

    /// As [`Self::nearest`], except that someone who stands in a doorway stays there.
    pub fn under(&self, feet: Vec3) -> Footing {
        let standing = self.areas.iter().position(|area| area.nearest(feet).abs_diff_eq(feet, 1e-4));
        standing.map_or_else(|| self.nearest(feet), |area| Footing { position: feet, area })
    }

    /// Where something that slides along the floor comes to rest.
    pub fn slide(&self, from: Footing, by: Vec3, is_locked: &impl Fn(&str) -> bool) -> Vec3 {
        let steps = (by.length() / (OVERLAP / 2.0)).ceil();
        (0..steps as u32).fold(from, |at, _| self.step(at, at.position + by / steps, is_locked)).position
    }

    fn open_neighbours(&self, area: usize, is_locked: &impl Fn(&str) -> bool) -> impl Iterator<Item = usize> {
        let is_open = |next: &usize| self.areas[*next].door.as_ref().is_none_or(|door| !is_locked(door));
        self.areas[area].neighbours.iter().copied().filter(is_open)
    }

    /// Where a short step towards a point ends: there, or against the wall or the locked door that is in the way.
    pub fn step(&self, from: Footing, to: Vec3, is_locked: &impl Fn(&str) -> bool) -> Footing {
        let candidates = [from.area].into_iter().chain(self.open_neighbours(from.area, is_locked));
        // A room comes before a doorway, so that a door which locks behind a player does not leave them in it.
        let area =
            candidates.filter(|area| self.areas[*area].covers(to)).min_by_key(|area| self.areas[*area].door.is_some());
        let area = area.unwrap_or(from.area);
        Footing { position: self.areas[area].nearest(to), area }
    }

    /// The corners of a way through the fewest doors, or `None` if every way is locked.
    pub fn route(&self, from: Footing, to: Footing, is_locked: &impl Fn(&str) -> bool) -> Option<VecDeque<Vec3>> {
        let (mut came_from, mut frontier) = (HashMap::from([(from.area, from.area)]), VecDeque::from([from.area]));
        while let Some(area) = frontier.pop_front() {
            for next in self.open_neighbours(area, is_locked) {
                came_from.entry(next).or_insert_with(|| {
                    frontier.push_back(next);
                    area
                });
            }
        }
        let (mut corners, mut area) = (VecDeque::from([to.position]), to.area);
        while area != from.area {
            let previous = *came_from.get(&area)?;
            corners.push_front(self.areas[previous].overlap(&self.areas[area]));
            area = previous;
        }
        Some(corners)
    }
}
