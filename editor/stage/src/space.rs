//! What stands between two points, for sight and sound, and the way around it, for what flies.

use std::collections::VecDeque;

use glam::{Affine3A, IVec3, Vec3};
use pathfinding::directed::astar::astar;
use throughline_runtime::Session;
use throughline_schemas::content::Level;

use crate::floor::{DOOR_HEIGHT, Doorway};

/// Objects with this tag are in the way, as walls are.
const OBSTACLE_TAG: &str = "obstacle";
/// Rooms that are nearer than this share one wall.
const WALL: f32 = 0.6;
/// The side of a cell of the grid that flyers search.
const CELL: f32 = 0.5;
const MOST_CELLS: usize = 100_000;
/// How far a flyer keeps from what it passes, when it cuts a corner.
const BERTH: f32 = 0.2;

/// The level as it is at one moment. Each room and obstacle is what takes the world to the unit cube that it fills.
pub struct Space {
    rooms: Vec<Affine3A>,
    obstacles: Vec<Affine3A>,
    open_doors: Vec<Doorway>,
}

/// The shares of the way at which a line enters and leaves a cube.
fn passage(cube: &Affine3A, from: Vec3, to: Vec3) -> Option<[f32; 2]> {
    let (start, along) = (cube.transform_point3(from), cube.transform_vector3(to - from));
    let [low, high] = [-0.5, 0.5].map(|side| (side - start) / along);
    let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
    (enters <= leaves).then_some([enters, leaves])
}

impl Space {
    pub fn of(level: &Level, session: &Session) -> Self {
        let rooms = level.rooms.iter().map(|room| {
            // What lies on the floor is in the room.
            let size = Vec3::from(room.size) + Vec3::Y * 0.1;
            let middle = Vec3::from(room.position) + Vec3::Y * (size.y / 2.0 - 0.05);
            (Affine3A::from_translation(middle) * Affine3A::from_scale(size)).inverse()
        });
        let objects = level.objects.iter().chain(session.spawned());
        let obstacles = objects.filter(|it| it.has_tag(OBSTACLE_TAG) && is_visible(session, &it.id));
        let open = level.doors.iter().filter(|door| session.is_locked(&door.id) != Some(true));
        Self {
            rooms: rooms.collect(),
            obstacles: obstacles.filter_map(|it| Some(session.world_transform(&it.id)?.inverse())).collect(),
            open_doors: open
                .filter_map(|door| Some(Doorway::new(door, level.rooms.iter().find(|it| it.id == door.from)?)))
                .collect(),
        }
    }

    fn is_in_open_door(&self, point: Vec3) -> bool {
        self.open_doors.iter().any(|door| {
            let offset = point - door.position;
            let across = offset.with_y(0.0).reject_from_normalized(door.facing).length();
            offset.dot(door.facing).abs() <= WALL
                && across <= door.width / 2.0
                && (0.0..=DOOR_HEIGHT).contains(&offset.y)
        })
    }

    /// How many walls, locked doors and obstacles a straight line goes through. One that it starts in does not count.
    pub fn obstacles(&self, from: Vec3, to: Vec3) -> usize {
        let is_on_the_way = |share: &f32| *share > 0.0 && *share < 1.0;
        let crossings = self.rooms.iter().filter_map(|room| passage(room, from, to)).flatten().filter(is_on_the_way);
        let mut walls = Vec::from_iter(crossings.filter(|share| !self.is_in_open_door(from.lerp(to, *share))));
        walls.sort_by(f32::total_cmp);
        walls.dedup_by(|later, earlier| (*later - *earlier) * from.distance(to) < WALL);
        let entered =
            self.obstacles.iter().filter_map(|it| passage(it, from, to)).filter(|[enters, _]| is_on_the_way(enters));
        walls.len() + entered.count()
    }

    /// The same space, for looking at or reaching a point: what that is in does not hide it.
    pub fn towards(&self, point: Vec3) -> Self {
        let others = self.obstacles.iter().filter(|it| it.transform_point3(point).abs().max_element() > 0.5);
        Self { rooms: self.rooms.clone(), obstacles: others.copied().collect(), open_doors: self.open_doors.clone() }
    }

    /// The corners of a way through the air to within `range` of a point and in sight of it, by A* on a grid.
    pub fn flight(&self, from: Vec3, to: Vec3, range: f32) -> Option<VecDeque<Vec3>> {
        let (centre, sight, mut left) = (|cell: &IVec3| (cell.as_vec3() + 0.5) * CELL, self.towards(to), MOST_CELLS);
        let onward = |cell: &IVec3| {
            left = left.saturating_sub(1);
            let beside = IVec3::AXES.into_iter().flat_map(|axis| [*cell + axis, *cell - axis]);
            let is_free = |next: &IVec3| {
                left > 0 && (next.y >= 0 || !self.rooms.is_empty()) && self.obstacles(centre(cell), centre(next)) == 0
            };
            Vec::from_iter(beside.filter(is_free).map(|next| (next, 1)))
        };
        let estimate = |cell: &IVec3| ((centre(cell).distance(to) - range.max(CELL)).max(0.0) / CELL) as u32;
        let is_there =
            |cell: &IVec3| centre(cell).distance(to) <= range.max(CELL) && sight.obstacles(centre(cell), to) == 0;
        let (cells, _) = astar(&(from / CELL).floor().as_ivec3(), onward, estimate, is_there)?;
        let is_wide_open = |a: Vec3, b: Vec3| {
            Vec3::AXES
                .into_iter()
                .flat_map(|axis| [axis * BERTH, axis * -BERTH])
                .all(|aside| self.obstacles(a + aside, b + aside) == 0)
        };
        let (mut corners, mut last) = (VecDeque::new(), from);
        for pair in cells.windows(2) {
            if !is_wide_open(last, centre(&pair[1])) {
                last = centre(&pair[0]);
                corners.push_back(last);
            }
        }
        corners.extend(cells.last().map(centre).into_iter().chain([to]));
        Some(corners)
    }
}

pub fn is_visible(session: &Session, object: &str) -> bool {
    session.property(object, "visible", None) != Some(false.into())
}
