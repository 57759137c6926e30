//! What stands between two points, for sight, sound and reach.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use throughline_model::Hit;
use throughline_runtime::internal::Ix;
use throughline_schemas::content::Object;

use crate::layout::{Door, Layout, Solid};
use crate::{Barrier, DOOR_HEIGHT};

/// Surfaces that are nearer than this are one wall.
const WALL: f32 = 0.6;
/// What is this near to the end of a line is what that end rests on.
const CONTACT: f32 = 0.05;

/// What never moves. A room is kept as what takes the world to the unit cube that it fills.
pub struct Fixtures {
    layout: Arc<Layout>,
    rooms: Vec<Affine3A>,
    solids: RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>,
}

impl Fixtures {
    pub fn of(layout: Arc<Layout>) -> Self {
        let rooms = layout.rooms.iter().filter(|room| room.solid).map(|room| {
            // What lies on the floor is in the room.
            let size = Vec3::from(room.size) + Vec3::Y * 0.1;
            let middle = Vec3::from(room.position) + Vec3::Y * (size.y / 2.0 - 0.05);
            (Affine3A::from_translation(middle) * Affine3A::from_scale(size)).inverse()
        });
        let bounds = layout.solids.iter().map(|solid| solid.bounds(&Affine3A::IDENTITY)).enumerate();
        let entries = bounds.filter(|(_, [min, max])| min.is_finite() && max.is_finite());
        let entries = entries
            .map(|(index, [min, max])| GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), index));
        Self { rooms: rooms.collect(), solids: RTree::bulk_load(entries.collect()), layout }
    }
}

/// The level as it is at one moment.
#[derive(Clone)]
pub struct Sight {
    fixtures: Arc<Fixtures>,
    /// Of the movers.
    places: Vec<Option<Affine3A>>,
    /// For each of the layout's doors.
    locked: Vec<bool>,
    /// Boxes that hide things and stop nobody, each as what takes the world to its unit cube.
    screens: Vec<Affine3A>,
    /// Their solids, and those below them, hide nothing.
    ignored: Vec<Ix<Object>>,
}

/// The shares of the way at which a line enters and leaves a cube.
fn passage(cube: &Affine3A, from: Vec3, to: Vec3) -> Option<[f32; 2]> {
    let (start, along) = (cube.transform_point3(from), cube.transform_vector3(to - from));
    let [low, high] = [-0.5, 0.5].map(|side| (side - start) / along);
    let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
    (enters <= leaves).then_some([enters, leaves])
}

fn is_in_doorway(Door { doorway, .. }: &Door, point: Vec3) -> bool {
    let offset = point - doorway.position;
    let across = offset.with_y(0.0).reject_from_normalized(doorway.facing).length();
    offset.dot(doorway.facing).abs() <= WALL && across <= doorway.width / 2.0 && (0.0..=DOOR_HEIGHT).contains(&offset.y)
}

impl Sight {
    pub(crate) fn new(fixtures: Arc<Fixtures>, places: &[Option<Affine3A>], is_up: &impl Fn(Barrier) -> bool) -> Self {
        let locked = fixtures.layout.doors.iter().map(|door| is_up(Barrier::Door(door.index))).collect();
        Self { fixtures, places: places.into(), locked, screens: Vec::new(), ignored: Vec::new() }
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.fixtures.layout
    }

    /// Adds boxes that are in the way of sight alone, each as the place of a unit cube.
    #[must_use]
    pub fn with_screens(self, places: impl Iterator<Item = Affine3A>) -> Self {
        Self { screens: places.map(|place| place.inverse()).collect(), ..self }
    }

    /// For looking at or reaching a point: the screen that it is in, and the object that it is on, do not hide it.
    #[must_use]
    pub fn towards(&self, point: Vec3, object: Option<Ix<Object>>) -> Self {
        let mut sight = self.clone();
        sight.screens.retain(|screen| screen.transform_point3(point).abs().max_element() > 0.5);
        sight.ignored.extend(object);
        sight
    }

    /// The first solid on a line, with the share of the way to it.
    pub fn cast(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let (layout, around) = (self.layout(), AABB::from_corners(from.into(), to.into()));
        let fixed = self.fixtures.solids.locate_in_envelope_intersecting(around).map(|it| &layout.solids[it.data]);
        let movers = layout.movers.all.iter().zip(&self.places).filter_map(|(mover, place)| Some((mover, (*place)?)));
        let moving = movers.flat_map(|(mover, place)| mover.parts.iter().map(move |part| (part, place * part.place)));
        let counts = |solid: &Solid| !solid.lineage.iter().any(|object| self.ignored.contains(object));
        let solids = fixed.map(|solid| (solid, solid.place)).chain(moving).filter(|(solid, _)| counts(solid));
        let hits = solids.filter_map(|(solid, place)| solid.shape.0.cast(&place, from, to - from, 1.0));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The share of the way to the first solid, room's wall or locked door on a line.
    pub fn first_stop(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self.walls(from, to).chain(self.cast(from, to).map(|hit| hit.distance)).reduce(f32::min)
    }

    /// The shares of the way at which a line goes through rooms' walls and locked doors.
    pub(crate) fn walls(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = f32> {
        let doors = move || self.layout().doors.iter().zip(&self.locked);
        let is_open =
            move |share: &f32| doors().any(|(door, locked)| !locked && is_in_doorway(door, from.lerp(to, *share)));
        let walls = self.fixtures.rooms.iter().filter_map(move |room| passage(room, from, to)).flatten();
        // A door between regions of art stands in no wall of theirs.
        let leaves =
            doors().filter(|(door, locked)| **locked && !door.rooms.iter().any(|it| self.layout().has_walls(*it)));
        let leaves = leaves.filter_map(move |(door, _)| {
            let share = (door.doorway.position - from).dot(door.doorway.facing) / (to - from).dot(door.doorway.facing);
            is_in_doorway(door, from.lerp(to, share)).then_some(share)
        });
        walls.filter(move |share| !is_open(share)).chain(leaves).filter(|share| *share > 0.0 && *share < 1.0)
    }

    fn screens_entered(&self, from: Vec3, to: Vec3) -> usize {
        let entered = self.screens.iter().filter_map(|screen| passage(screen, from, to));
        entered.filter(|[enters, _]| *enters > 0.0 && *enters < 1.0).count()
    }

    /// How many walls, locked doors, solids and screens a straight line goes through.
    pub fn obstacles(&self, from: Vec3, to: Vec3) -> usize {
        let (length, mut walls) = (from.distance(to), Vec::from_iter(self.walls(from, to)));
        let mut passed = CONTACT;
        while passed < length - CONTACT
            && let Some(hit) = self.cast(from.move_towards(to, passed), to.move_towards(from, CONTACT))
        {
            passed += hit.distance * (length - CONTACT - passed);
            walls.push(passed / length);
            passed += WALL;
        }
        walls.sort_by(f32::total_cmp);
        walls.dedup_by(|later, earlier| (*later - *earlier) * length < WALL);
        walls.len() + self.screens_entered(from, to)
    }

    /// Whether something can move along a line. Unlike a look, that is stopped by what it starts or ends against.
    pub fn is_free(&self, from: Vec3, to: Vec3) -> bool {
        self.walls(from, to).next().is_none() && self.screens_entered(from, to) == 0 && self.cast(from, to).is_none()
    }

    pub(crate) fn is_clear_of_solids(&self, from: Vec3, to: Vec3) -> bool {
        from.distance(to) <= CONTACT || self.cast(from, to.move_towards(from, CONTACT)).is_none()
    }
}
