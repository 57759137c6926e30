//! A level as it is to be shown this frame: each thing with its place in the world.

use std::collections::HashSet;

use glam::{Affine3A, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};
use throughline_runtime::internal::Solid;
use throughline_schemas::content::{Angles, Door, Level, Look, Room, Vector, Volume, VolumeShape, affine};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_stage::{DOOR_HEIGHT, Doorway};

use super::camera::Ray;
use super::pose::Posed;
use super::{Models, Pose, Tools};

pub enum Body<'a> {
    Room(&'a Room),
    Door(&'a Door, Doorway),
    Spawn,
    Volume(&'a Volume),
    Object(Posed<'a>),
}

pub struct Thing<'a> {
    /// Its list in the level and its position there. What was spawned has none.
    entry: Option<(&'static str, usize)>,
    pub id: &'a str,
    pub body: Body<'a>,
    pub parent: Affine3A,
    /// From its own axes, at its own origin, to the world.
    pub world: Affine3A,
    /// The centre and the size of the box around it, in its own axes.
    pub bounds: (Vec3, Vec3),
    pub hidden: bool,
    pub locked: bool,
    /// No playtest reached it, and that is being shown.
    pub shaded: bool,
}

pub struct Scene<'a> {
    site: &'a Site,
    pub things: Vec<Thing<'a>>,
}

impl Thing<'_> {
    pub fn kind(&self) -> Kind {
        match self.body {
            Body::Room(_) => Kind::Room,
            Body::Door(..) => Kind::Door,
            Body::Spawn => Kind::SpawnPoint,
            Body::Volume(_) => Kind::Volume,
            Body::Object(_) => Kind::Object,
        }
    }

    pub fn origin(&self) -> Vec3 {
        self.world.translation.into()
    }

    /// From a cube of one metre to the box around it.
    pub fn box_transform(&self) -> Affine3A {
        self.world * Affine3A::from_translation(self.bounds.0) * Affine3A::from_scale(self.bounds.1)
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let to_world = self.box_transform();
        std::array::from_fn(|bits| {
            to_world.transform_point3(Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 })))
        })
    }

    /// Whether it has a body to see and to click. Groups and what is drawn on the screen have none.
    pub fn is_solid(&self) -> bool {
        !self.hidden
            && !matches!(&self.body, Body::Object(it) if matches!(it.look, Look::Empty | Look::Title | Look::Fade))
    }

    pub fn is_on_screen(&self) -> bool {
        matches!(&self.body, Body::Object(it) if matches!(it.look, Look::Title | Look::Fade))
    }

    /// The centre and the radius of a ball that holds it with room to spare.
    pub fn ball(&self) -> (Vec3, f32) {
        (self.world.transform_point3(self.bounds.0), (self.world.matrix3.abs() * self.bounds.1.abs()).length())
    }

    /// How far along a ray it is hit. A room is hit on its floor alone.
    pub fn hit(&self, ray: &Ray) -> Option<f32> {
        // Nearly everything is far from the ray, which a ball around it shows at a fraction of the cost.
        let (centre, radius) = self.ball();
        if (centre - ray.origin).cross(ray.direction).length_squared()
            > radius * radius * ray.direction.length_squared()
        {
            return None;
        }
        let (shape, world) = match &self.body {
            Body::Volume(volume) => (volume.shape, self.world),
            Body::Room(_) => (VolumeShape::Box { size: self.bounds.1.with_y(0.05).into() }, self.world),
            _ => (VolumeShape::Box { size: Vector::ONE }, self.box_transform()),
        };
        let (enter, exit) = Solid::new(shape, world).crossing(ray.origin, ray.at(1.0))?;
        (exit > 0.0).then_some(if enter > 0.0 { enter } else { exit })
    }
}

impl<'a> Scene<'a> {
    pub fn new(site: &'a Site, level: &'a Level, pose: &'a Pose, models: Option<&Models>, tools: &Tools) -> Self {
        let count = level.rooms.len()
            + level.doors.len()
            + level.spawn_points.len()
            + level.objects.len()
            + level.volumes.len();
        let mut scene = Self { site, things: Vec::with_capacity(count) };
        let mut add = |list, index, id: &'a str, body, position: Vector, bounds| {
            let (parent, world) = (Affine3A::IDENTITY, Affine3A::from_translation(position.into()));
            scene.things.push(Thing {
                entry: Some((list, index)),
                id,
                body,
                parent,
                world,
                bounds,
                hidden: false,
                locked: false,
                shaded: false,
            });
        };
        let standing = |size: Vec3| (Vec3::Y * size.y / 2.0, size);
        for (index, room) in level.rooms.iter().enumerate() {
            add("rooms", index, &room.id, Body::Room(room), room.position, standing(room.size.into()));
        }
        for (index, door) in level.doors.iter().enumerate() {
            let room = level.rooms.iter().find(|room| room.id == door.from);
            let doorway = Doorway::new(door, room.unwrap_or(&Room::default()));
            let size = (Vec3::splat(doorway.width) - doorway.facing.abs() * (doorway.width - 0.2)).with_y(DOOR_HEIGHT);
            add("doors", index, &door.id, Body::Door(door, doorway), door.position, standing(size));
        }
        for (index, spawn) in level.spawn_points.iter().enumerate() {
            add("spawn_points", index, &spawn.id, Body::Spawn, spawn.position, standing(Vec3::new(0.5, 1.0, 0.5)));
        }
        for thing in &mut scene.things {
            (thing.hidden, thing.locked) = tools.flags(thing.kind(), thing.id);
        }
        scene.add_hierarchy(level, pose, models, tools);
        scene
    }

    /// Objects, each after its parent, and then the volumes, which may ride on them.
    fn add_hierarchy(&mut self, level: &'a Level, pose: &'a Pose, models: Option<&Models>, tools: &Tools) {
        let placed = level.objects.iter().enumerate().map(|(index, object)| (Some(("objects", index)), &**object));
        let mut waiting: FxHashMap<Option<&str>, Vec<_>> = FxHashMap::default();
        for (entry, object) in placed.chain(pose.spawned.iter().map(|object| (None, &**object))) {
            waiting.entry(object.parent.as_deref()).or_default().push((entry, object));
        }
        let mut added: FxHashMap<&str, usize> = FxHashMap::with_capacity_and_hasher(level.objects.len(), FxBuildHasher);
        // What has a missing parent, or is its own ancestor, is shown as if it had none.
        while let Some(first) = waiting.keys().min().copied() {
            let mut ready = vec![first];
            while let Some(parent) = ready.pop() {
                for (entry, object) in waiting.remove(&parent).unwrap_or_default() {
                    let posed = pose.apply(object);
                    let bounds = match posed.look {
                        Look::Mesh(mesh) => models.and_then(|models| models.bounds(mesh)),
                        Look::Empty | Look::Title | Look::Fade => Some((Vec3::ZERO, Vec3::splat(0.2))),
                        _ => None,
                    };
                    let (local, visible) = (affine(posed.position, posed.rotation, posed.scale), posed.visible);
                    let above = parent.and_then(|parent| added.get(parent).copied());
                    let mut thing = self.child(above, entry, &object.id, Body::Object(posed), local, tools);
                    thing.world.translation =
                        pose.moved.get(&*object.id).map_or(thing.world.translation, |at| (*at).into());
                    self.things.push(Thing {
                        hidden: thing.hidden || !visible,
                        bounds: bounds.unwrap_or(thing.bounds),
                        ..thing
                    });
                    added.entry(&object.id).or_insert(self.things.len() - 1);
                    ready.extend((!waiting.is_empty()).then_some(Some(&*object.id)));
                }
            }
        }

        let placed =
            level.volumes.iter().enumerate().map(|(index, it)| (Some(("volumes", index)), &**it, it.parent.as_deref()));
        let copies = pose.spawned.iter().flat_map(|object| {
            let template = level.templates.iter().find(|template| *template.id == object.name);
            template.into_iter().flat_map(|template| &template.volumes).map(|volume| (None, volume, Some(&*object.id)))
        });
        for (entry, volume, parent) in placed.chain(copies) {
            let above = parent.and_then(|parent| added.get(parent).copied());
            let local = affine(volume.position, volume.rotation, Vector::ONE);
            let thing = self.child(above, entry, &volume.id, Body::Volume(volume), local, tools);
            self.things.push(Thing { bounds: (Vec3::ZERO, volume.shape.size().into()), ..thing });
        }
    }

    #[inline(always)]
    fn child(
        &self,
        above: Option<usize>,
        entry: Option<(&'static str, usize)>,
        id: &'a str,
        body: Body<'a>,
        local: Affine3A,
        tools: &Tools,
    ) -> Thing<'a> {
        let above = above.map(|index| &self.things[index]);
        let parent = above.map_or(Affine3A::IDENTITY, |above| above.world);
        let mut thing = Thing {
            entry,
            id,
            body,
            parent,
            world: above.map_or(local, |_| parent * local),
            bounds: (Vec3::ZERO, Vec3::ONE),
            hidden: false,
            locked: false,
            shaded: false,
        };
        let (hidden, locked) = tools.flags(thing.kind(), id);
        (thing.hidden, thing.locked) =
            (hidden || above.is_some_and(|it| it.hidden), locked || above.is_some_and(|it| it.locked));
        thing
    }

    pub fn site_of(&self, thing: &Thing) -> Option<Site> {
        thing.entry.map(|(list, index)| self.site.item(list, index))
    }

    pub fn shade(&mut self, is_unreached: impl Fn(&Site) -> bool) {
        for index in 0..self.things.len() {
            let (thing, site) = (&self.things[index], self.site_of(&self.things[index]));
            self.things[index].shaded = site.is_some_and(|site| match &thing.body {
                Body::Volume(_) => is_unreached(&site),
                Body::Object(object) => {
                    (0..object.interactions.len()).any(|it| is_unreached(&site.item("interactions", it)))
                }
                _ => false,
            });
        }
    }

    /// Those of some sites that are things in this level.
    pub fn among(&self, sites: &[Site]) -> Vec<&Thing<'a>> {
        let is_ours = |site: &Site| site.file == self.site.file && site.path.len() == 2;
        let wanted = sites.iter().filter(|site| is_ours(site)).filter_map(|site| Some((site.index()?, site.path[0])));
        let mut wanted = Vec::from_iter(wanted);
        wanted.sort_unstable();
        let is_wanted = |(list, index): (&'static str, usize)| wanted.binary_search(&(index, list.into())).is_ok();
        self.things.iter().take_while(|_| !wanted.is_empty()).filter(|it| it.entry.is_some_and(is_wanted)).collect()
    }

    pub fn find(&self, kind: Kind, id: &str) -> Option<&Thing<'a>> {
        self.things.iter().find(|thing| thing.id == id && thing.kind() == kind)
    }

    /// An object, and every object below it.
    pub fn family(&self, id: &'a str) -> impl Iterator<Item = &Thing<'a>> {
        let mut members = HashSet::from([id]);
        self.things.iter().filter(move |thing| {
            let Body::Object(object) = &thing.body else { return false };
            thing.id == id
                || (object.parent.as_deref().is_some_and(|parent| members.contains(parent)) && members.insert(thing.id))
        })
    }

    /// All that a ray hits and that can be picked, nearest first, except that rooms come last.
    pub fn under(&self, ray: &Ray) -> Vec<(&Thing<'a>, f32)> {
        let hit = self.things.iter().filter_map(|thing| Some((thing, thing.hit(ray)?)));
        let mut hits = Vec::from_iter(hit.filter(|(thing, _)| thing.is_solid() && !thing.locked));
        hits.sort_by(|(a, near), (b, far)| {
            (a.kind() == Kind::Room).cmp(&(b.kind() == Kind::Room)).then(near.total_cmp(far))
        });
        hits
    }

    /// Where a ray meets the nearest room's floor, or else the ground.
    pub fn floor_under(&self, ray: &Ray) -> Option<Vec3> {
        let rooms = self.things.iter().filter(|thing| thing.kind() == Kind::Room && !thing.hidden);
        let nearest = rooms.filter_map(|room| Some((room.origin(), room.hit(ray)?))).min_by(|a, b| a.1.total_cmp(&b.1));
        ray.on_plane(nearest.map_or(Vec3::ZERO, |(floor, _)| floor), Vec3::Y)
    }
}

/// A thing's own transform, as far as it has one.
pub struct Placement {
    pub position: Vector,
    pub rotation: Option<Angles>,
    pub scale: Option<Vector>,
}

impl Thing<'_> {
    pub fn placement(&self) -> Placement {
        match &self.body {
            Body::Object(it) => Placement { position: it.position, rotation: Some(it.rotation), scale: Some(it.scale) },
            Body::Volume(it) => Placement { position: it.position, rotation: Some(it.rotation), scale: None },
            _ => Placement { position: self.origin().into(), rotation: None, scale: None },
        }
    }
}
