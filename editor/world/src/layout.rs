//! All that a level's world is made from. While an edit leaves this as it is, the world is kept.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use throughline_model::{Library, Surface};
use throughline_runtime::internal::{Compiled, Ix};
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Look, Object, Room, affine};

use crate::movers::Movers;
use crate::{Body, Doorway};

/// Triangles that compare by where they were read from.
#[derive(Clone, Debug)]
pub struct Shape(pub Arc<Surface>);

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub id: Arc<str>,
    /// Its object, then each ancestor.
    pub lineage: Vec<Ix<Object>>,
    pub shape: Shape,
    /// In the world, or for a part of a mover, within that.
    pub place: Affine3A,
    /// A built-in shape has an inside. A mesh is only a shell, since art is seldom closed.
    pub is_filled: bool,
}

impl Solid {
    pub fn bounds(&self, within: &Affine3A) -> [Vec3; 2] {
        bounds_at(self.shape.0.bounds(), &(*within * self.place))
    }
}

/// The box around a box that has been moved.
pub fn bounds_at([low, high]: [Vec3; 2], place: &Affine3A) -> [Vec3; 2] {
    let (centre, half) = (place.transform_point3(low.midpoint(high)), place.matrix3.abs() * ((high - low) / 2.0));
    [centre - half, centre + half]
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    /// Among the level's doors.
    pub index: u32,
    pub doorway: Doorway,
    /// Among the level's rooms.
    pub rooms: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub ends: [Vec3; 2],
    pub two_way: bool,
}

#[derive(Debug, PartialEq)]
pub struct Layout {
    pub body: Body,
    pub open_ground: bool,
    pub rooms: Vec<Room>,
    pub doors: Vec<Door>,
    pub links: Vec<Link>,
    /// Those that stay where they are.
    pub solids: Vec<Solid>,
    pub movers: Movers,
    /// The art of objects, by which reach is measured in a level that has solids.
    pub shapes: BTreeMap<Ix<Object>, Shape>,
    /// Some solid's file cannot be read, so it is left out.
    pub lacks_art: bool,
}

impl Layout {
    pub fn of(project: &Project, program: &Compiled, level: &Level, library: &Library) -> Self {
        let rooms: HashMap<&str, u32> = level.rooms.iter().zip(0..).map(|(room, index)| (&*room.id, index)).collect();
        let doors = level.doors.iter().zip(0..).filter_map(|(door, index)| {
            let rooms = [*rooms.get(&*door.from)?, *rooms.get(&*door.to)?];
            Some(Door { index, doorway: Doorway::new(door, &level.rooms[rooms[0] as usize]), rooms })
        });

        let (mut solids, mut shapes, mut lacks_art) = (Vec::new(), BTreeMap::new(), false);
        let has_solids = level.objects.iter().any(|object| object.solid);
        for object in level.objects.iter().filter(|_| has_solids) {
            let surface = library.surface(project, level, &object.look);
            lacks_art |= object.solid && surface.is_err();
            let (Some(index), Ok(Some(surface))) = (program.find(&object.id), surface) else { continue };
            let is_filled = matches!(object.look, Look::Box | Look::Sphere | Look::Cylinder);
            if program.is_solid(index) {
                let (id, lineage) = (object.id.shared(), program.levels.lineage(index).collect());
                let place = affine(object.position, object.rotation, object.scale);
                solids.push(Solid { id, lineage, shape: Shape(surface.clone()), place, is_filled });
            }
            shapes.insert(index, Shape(surface));
        }
        let (solids, movers) = Movers::among(program, solids);
        Self {
            body: Body::of(project),
            open_ground: level.has_open_ground(),
            rooms: level.rooms.clone(),
            doors: doors.collect(),
            links: (level.links.iter())
                .map(|link| Link { ends: [link.position.into(), link.to.into()], two_way: link.two_way })
                .collect(),
            solids,
            movers,
            shapes,
            lacks_art,
        }
    }

    pub fn has_walls(&self, room: u32) -> bool {
        self.rooms[room as usize].solid
    }

    /// Whether its floor is only rooms, or only open ground. Those are rectangles already, and need no baking.
    pub fn is_plain(&self) -> bool {
        self.solids.is_empty()
            && self.movers.all.is_empty()
            && !(self.open_ground && self.rooms.iter().any(|room| room.solid))
            && self.doors.iter().all(|door| door.rooms.iter().all(|room| self.has_walls(*room)))
    }
}
