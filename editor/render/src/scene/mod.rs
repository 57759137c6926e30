//! A level as it is to be shown this frame: each thing with its place in the world.

mod dressing;
mod picking;
mod thing;

use std::collections::HashSet;

use glam::{Affine3A, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};
use throughline_model::Lamp;
use throughline_schemas::content::{Level, Look, Object, Room, Sun, Vector, affine};
use throughline_schemas::id::Kind;
use throughline_schemas::prefab::{ExpandedLevel, PartSite};
use throughline_schemas::site::Site;
use throughline_world::{DOOR_HEIGHT, Doorway};

pub use self::picking::Spot;
pub use self::thing::{Body, Placement, Thing};
pub(crate) use self::thing::{corners, extent};
use crate::{Art, Pose, Viewpoint};

/// The radius of the marks at a link's ends, and how far above them its way is drawn.
pub(crate) const LINK_RADIUS: f32 = 0.25;

/// Art that is this many times as wide as all the rest together is only a backdrop, unless the rest is a few props.
const BACKDROP: f32 = 5.0;
const FEWEST_ON_BACKDROP: usize = 8;

pub struct Scene<'a> {
    site: &'a Site,
    /// Where the parts of prefabs came from.
    expanded: Option<&'a ExpandedLevel>,
    pub things: Vec<Thing<'a>>,
    pub(crate) sun: Sun,
    /// In the world.
    pub(crate) lamps: Vec<Lamp>,
    pub(crate) cut: Option<f32>,
    /// Each room with its lighting, while a timeline keys that or shows a shot.
    lit_rooms: Vec<(&'a Room, [f32; 4])>,
}

impl<'a> Scene<'a> {
    /// `flags` says whether the author has hidden a thing, and whether they have locked it.
    pub fn new(
        site: &'a Site,
        level: &'a Level,
        pose: &'a Pose,
        art: &Art,
        flags: &impl Fn(Kind, &str) -> (bool, bool),
    ) -> Self {
        let Level { rooms, doors, links, spawn_points, objects, volumes, .. } = level;
        let count = rooms.len() + doors.len() + links.len() + spawn_points.len() + objects.len() + volumes.len();
        let mut scene = Self {
            site,
            expanded: None,
            things: Vec::with_capacity(count),
            sun: level.sun,
            lamps: Vec::new(),
            cut: None,
            lit_rooms: Vec::new(),
        };
        if !pose.staged.shots.is_empty() || rooms.iter().any(|room| pose.lighting(room).is_some()) {
            scene.lit_rooms.extend(rooms.iter().map(|room| (room, pose.lighting(room).unwrap_or(room.lighting.0))));
        }
        scene.add_layout(level);
        for thing in &mut scene.things {
            (thing.hidden, thing.locked) = flags(thing.kind(), thing.id);
        }
        let added = scene.add_objects(level, pose, flags);
        scene.dress(art, pose);
        scene.add_volumes(level, pose, &added, flags);
        scene
    }

    /// What has no parent: rooms, doors, links and spawn points.
    fn add_layout(&mut self, level: &'a Level) {
        let mut add = |entry, id: &'a str, body, position: Vector, bounds, is_region| {
            let thing = Thing::new(Some(entry), id, body, Affine3A::from_translation(position.into()));
            self.things.push(Thing { bounds, is_region, ..thing });
        };
        let standing = |size: Vec3| (Vec3::Y * size.y / 2.0, size);
        for (index, room) in level.rooms.iter().enumerate() {
            add(("rooms", index), &room.id, Body::Room(room), room.position, standing(room.size.into()), !room.solid);
        }
        for (index, door) in level.doors.iter().enumerate() {
            let room = |id: &str| level.rooms.iter().find(|room| *room.id == *id);
            let from = room(&door.from);
            let doorway = Doorway::new(door, from.unwrap_or(&Room::default()));
            let size = (Vec3::splat(doorway.width) - doorway.facing.abs() * (doorway.width - 0.2)).with_y(DOOR_HEIGHT);
            let is_region = from.is_some_and(|it| !it.solid) && room(&door.to).is_some_and(|it| !it.solid);
            add(("doors", index), &door.id, Body::Door(door, doorway), door.position, standing(size), is_region);
        }
        for (index, link) in level.links.iter().enumerate() {
            let span = Vec3::from(link.to) - Vec3::from(link.position);
            let bounds = (span / 2.0 + Vec3::Y * LINK_RADIUS, span.abs() + 2.0 * LINK_RADIUS);
            add(("links", index), &link.id, Body::Link(link), link.position, bounds, false);
        }
        for (index, spawn) in level.spawn_points.iter().enumerate() {
            let bounds = standing(Vec3::new(0.5, 1.0, 0.5));
            add(("spawn_points", index), &spawn.id, Body::Spawn, spawn.position, bounds, false);
        }
    }

    /// Each after its parent. Returns where they are among the things, by their ids.
    fn add_objects(
        &mut self,
        level: &'a Level,
        pose: &'a Pose,
        flags: &impl Fn(Kind, &str) -> (bool, bool),
    ) -> FxHashMap<&'a str, usize> {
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
                    let (local, visible) = (affine(posed.position, posed.rotation, posed.scale), posed.visible);
                    let mut thing = Thing::new(entry, &object.id, Body::Object(posed), local);
                    self.hang(&mut thing, parent.and_then(|parent| added.get(parent).copied()), flags);
                    thing.hidden |= !visible;
                    if let Some(moved) = pose.moved.get(&*object.id) {
                        thing.world.translation = (*moved).into();
                    }
                    added.entry(&object.id).or_insert(self.things.len());
                    self.things.push(thing);
                    ready.extend((!waiting.is_empty()).then_some(Some(&*object.id)));
                }
            }
        }
        added
    }

    /// They may ride on objects.
    fn add_volumes(
        &mut self,
        level: &'a Level,
        pose: &'a Pose,
        objects: &FxHashMap<&str, usize>,
        flags: &impl Fn(Kind, &str) -> (bool, bool),
    ) {
        let placed =
            level.volumes.iter().enumerate().map(|(index, it)| (Some(("volumes", index)), &**it, it.parent.as_deref()));
        let copies = pose.spawned.iter().flat_map(|object| {
            let template = level.templates.iter().find(|template| *template.id == object.name);
            template.into_iter().flat_map(|template| &template.volumes).map(|volume| (None, volume, Some(&*object.id)))
        });
        for (entry, volume, parent) in placed.chain(copies) {
            let local = affine(volume.position, volume.rotation, Vector::ONE);
            let mut thing = Thing::new(entry, &volume.id, Body::Volume(volume), local);
            self.hang(&mut thing, parent.and_then(|parent| objects.get(parent).copied()), flags);
            thing.bounds.1 = volume.shape.size().into();
            self.things.push(thing);
        }
    }

    /// Takes a thing from its parent's axes to the world. It is hidden or locked if its parent is.
    #[inline(always)]
    fn hang(&self, thing: &mut Thing, parent: Option<usize>, flags: &impl Fn(Kind, &str) -> (bool, bool)) {
        (thing.hidden, thing.locked) = flags(thing.kind(), thing.id);
        if let Some(parent) = parent.map(|index| &self.things[index]) {
            (thing.parent, thing.world) = (parent.world, parent.world * thing.world);
            thing.hidden |= parent.hidden;
            thing.locked |= parent.locked;
        }
    }

    /// Says which things are parts, and draws each instance's box around its own.
    pub fn group_parts(&mut self, expanded: &'a ExpandedLevel) {
        self.expanded = Some(expanded);
        let is_instance = |thing: &Thing| matches!(thing.look(), Some(Look::Prefab(_)));
        let mut boxes = FxHashMap::default();
        for (index, thing) in self.things.iter().enumerate().filter(|(_, it)| is_instance(it)) {
            boxes.extend(thing.entry.map(|(_, entry)| (entry, (index, thing.world.inverse(), [Vec3::ZERO; 2]))));
        }
        for thing in self.things.iter().filter(|it| it.is_solid() && it.kind() == Kind::Object) {
            if let Some((_, to_own, [low, high])) = self.instance_of(thing).and_then(|it| boxes.get_mut(&it)) {
                let [least, most] = extent(&(*to_own * thing.world), thing.bounds);
                (*low, *high) = (low.min(least), high.max(most));
            }
        }
        for (index, _, [low, high]) in boxes.into_values().filter(|(.., [low, high])| low != high) {
            self.things[index].bounds = (low.midpoint(high), high - low);
        }
    }

    /// For a part, the position of its instance among the level's objects.
    fn instance_of(&self, thing: &Thing) -> Option<usize> {
        let (list, index) = thing.entry?;
        Some(self.expanded?.origin(&[list.into(), index.into()])?.instance)
    }

    /// For a part, its instance. For anything else, itself.
    pub fn whole<'s>(&'s self, thing: &'s Thing<'a>) -> &'s Thing<'a> {
        let entry = self.instance_of(thing).map(|index| ("objects", index));
        entry.and_then(|entry| self.things.iter().find(|it| it.entry == Some(entry))).unwrap_or(thing)
    }

    /// Takes away all that is above a height: it is not drawn, casts no shadow, and is not picked. Its lights shine on.
    pub fn cut_at(&mut self, height: f32) {
        self.cut = Some(height);
        for thing in &mut self.things {
            thing.hidden |= thing.extent()[0].y > height && !thing.is_on_screen();
        }
    }

    /// The mark of a camera that stands where the eye is would fill the view, and take every click.
    pub fn hide_cameras_at(&mut self, eye: Vec3) {
        for thing in self.things.iter_mut().filter(|it| matches!(it.look(), Some(Look::Camera(_)))) {
            thing.hidden |= thing.origin().distance(eye) < 1.0;
        }
    }

    /// The points that a picture of the whole level has to hold. `marks` counts the editor's own marks in.
    pub fn outline(&self, marks: bool) -> Vec<Vec3> {
        // A light or a camera is often far from what it is there for.
        let counts = |it: &&Thing| it.is_solid() && (!it.is_mark() || (marks && it.kind() != Kind::Object));
        let mut things = Vec::from_iter(self.things.iter().filter(counts));
        // A ground plane or a sky dome would leave all that is on it a speck.
        if let Some(widest) = (0..things.len()).max_by(|a, b| things[*a].ball().1.total_cmp(&things[*b].ball().1)) {
            let backdrop = things.swap_remove(widest);
            let rest = things.iter().map(|it| it.extent()).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
            let span = |[low, high]: [Vec3; 2]| low.distance(high);
            let is_dwarfing = rest.is_some_and(|rest| span(backdrop.extent()) > BACKDROP * span(rest));
            if !(is_dwarfing
                && backdrop.is_art()
                && things.iter().filter(|it| it.is_art()).count() >= FEWEST_ON_BACKDROP)
            {
                things.push(backdrop);
            }
        }
        let corners = things.into_iter().flat_map(Thing::corners).filter(|it| it.is_finite());
        corners.map(|it| it.with_y(it.y.min(self.cut.unwrap_or(f32::MAX)))).collect()
    }

    /// The light of the nearest room, if a timeline has a say in that.
    pub(crate) fn lighting_at(&self, point: Vec3) -> Option<[f32; 4]> {
        let distance = |(room, _): &&(&Room, _)| room.distance_squared(point);
        self.lit_rooms.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|(_, light)| *light)
    }

    /// The titles and the fades that show, with the titles last.
    pub fn on_screen(&self) -> Vec<&Object> {
        let shown = self.things.iter().filter(|thing| !thing.hidden && thing.is_on_screen());
        let objects =
            shown.filter_map(|thing| if let Body::Object(object) = &thing.body { Some(&**object) } else { None });
        let mut objects = Vec::from_iter(objects.filter(|object| object.transparency < 1.0));
        objects.sort_by_key(|object| object.look == Look::Title);
        objects
    }

    /// That of a camera object.
    pub fn viewpoint(&self, camera: &str) -> Option<Viewpoint> {
        let thing = self.find(Kind::Object, camera)?;
        if let Look::Camera(camera) = thing.look()? { Some(Viewpoint::of_camera(*camera, &thing.world)) } else { None }
    }

    pub fn site_of(&self, thing: &Thing) -> Option<Site> {
        let (list, index) = thing.entry?;
        Some(self.expanded.map_or_else(|| self.site.item(list, index), |it| it.site_of(self.site, list, index)))
    }

    pub fn shade(&mut self, is_unreached: impl Fn(&Site) -> bool) {
        for index in 0..self.things.len() {
            let (thing, site) = (&self.things[index], self.site_of(&self.things[index]));
            // Playtests reach a part's hooks in its prefab.
            let site = thing
                .entry
                .and_then(|(list, at)| self.expanded?.origin(&[list.into(), at.into()]))
                .map(|it| it.source.clone())
                .or(site);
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
        let entry = |site: &Site| match PartSite::around(site) {
            Some(part) => Some((self.expanded?.position(&part)?, part.list.into())),
            None => site.index().filter(|_| site.path.len() == 2).map(|index| (index, site.path[0])),
        };
        let mut wanted = Vec::from_iter(sites.iter().filter(|site| site.file == self.site.file).filter_map(entry));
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
}
