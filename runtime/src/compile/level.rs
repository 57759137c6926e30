//! Compiles levels: the objects' hierarchy, doors' locks, links and volumes.

use throughline_schemas::content::{self, Camera, Colour, Level, LightKind, Look, Object, PlayerBody, Vector, affine};
use throughline_schemas::id::Id;
use throughline_schemas::problem::Code;
use throughline_schemas::site::{Site, Step};

use super::{Compiler, closing_edges, entries};
use crate::program::{Ix, Mount, PlacedObject, Role, Serves, Volume};

impl Compiler<'_> {
    pub fn levels(&mut self) {
        let played = self.project.start_level().map(|(site, _)| site);
        let mut object_sites = Vec::new();
        for (site, level) in self.project.all::<Level>() {
            for (site, room) in entries(&site, "rooms", &level.rooms) {
                self.require_size(room.size, site.join("size"));
            }
            for (site, door) in entries(&site, "doors", &level.doors) {
                self.resolve(&door.from, &site.join("from"));
                self.resolve(&door.to, &site.join("to"));
                self.require(door.width > 0.0, site.join("width"), "a width must be greater than 0");
                let slot = self.new_flag(door.id.shared(), Role::Lock, door.locked);
                self.program.doors.push(slot);
            }
            for spawn_point in &level.spawn_points {
                self.program.spawn_points.push(spawn_point.position.0);
            }
            let in_play = played.as_ref() == Some(&site);
            let entrances = level.spawn_points.iter().filter(|it| in_play && it.entrance);
            self.program.entrances.extend(entrances.map(|it| it.position.0));
            if in_play && level.rooms.iter().any(|room| room.lighting != Colour::default()) {
                self.program.lit_rooms.clone_from(&level.rooms);
            }
            for (site, object) in entries(&site, "objects", &level.objects) {
                let parent = self.parent(&object.parent, &site);
                self.program.objects.push(PlacedObject {
                    content: object.clone(),
                    in_play,
                    parent,
                    ..PlacedObject::default()
                });
                self.require(object.reach > 0.0, site.join("reach"), "a reach must be greater than 0");
                self.look(&object.look, &site.join("look"));
                object_sites.push(site);
            }
            for (site, template) in entries(&site, "templates", &level.templates) {
                self.look(&template.look, &site.join("look"));
                let index = self.program.templates.push(template.clone());
                let volumes = entries(&site, "volumes", &template.volumes).map(|(site, volume)| {
                    let message = "a template's volume moves with the spawned object, and has no other parent";
                    self.require(volume.parent.is_none(), site.join("parent"), message);
                    self.volume(volume, &site, Mount::Template(index), true)
                });
                let volumes = volumes.collect();
                self.program.carried.push(volumes);
            }
            for (site, volume) in entries(&site, "volumes", &level.volumes) {
                let mount = self.parent(&volume.parent, &site).map_or(Mount::Level, Mount::Object);
                self.volume(volume, &site, mount, in_play);
            }
        }
        self.link_objects(&object_sites);
    }

    /// It runs once everything has the slot that a condition may name.
    pub fn links(&mut self) {
        for (site, level) in self.project.all::<Level>() {
            for (site, link) in entries(&site, "links", &level.links) {
                let guard = link.condition.as_ref().map(|condition| self.guard(condition, &site.join("condition")));
                self.program.links.push(guard);
            }
        }
    }

    pub fn player_body(&mut self, body: &PlayerBody, site: &Site) {
        let PlayerBody { ref model, height, radius, step, slope, speed } = *body;
        self.resolve_optional(model, &site.join("model"));
        self.require((0.1..=100.0).contains(&height), site.join("height"), "a height is from 0.1 to 100 m");
        self.require((0.05..=10.0).contains(&radius), site.join("radius"), "a radius is from 0.05 to 10 m");
        self.require((0.0..height).contains(&step), site.join("step"), "a step is from 0 to less than the height");
        self.require((0.0..=80.0).contains(&slope), site.join("slope"), "a slope is from 0 to 80 degrees");
        self.require((0.1..=100.0).contains(&speed), site.join("speed"), "a speed is from 0.1 to 100 m a second");
    }

    fn look(&mut self, look: &Look, site: &Site) {
        match look {
            Look::Model { model, .. } => _ = self.resolve(model, &site.join("model")),
            Look::Light(light) => {
                let site = site.join(Step::PAYLOAD);
                self.require(light.intensity >= 0.0, site.join("intensity"), "an intensity cannot be negative");
                let reaches = light.range.is_none_or(|range| range > 0.0);
                self.require(reaches, site.join("range"), "a range must be greater than 0");
                if let LightKind::Spot { inner, outer } = light.kind {
                    let message = "a spot's angles are from 0 to 90 degrees, and the inner is not above the outer";
                    self.require((0.0..=outer).contains(&inner) && outer <= 90.0, site.join("kind"), message);
                }
            }
            Look::Camera(Camera::Perspective { field_of_view }) => {
                let message = "a field of view is above 0 and below 180 degrees";
                self.require(*field_of_view > 0.0 && *field_of_view < 180.0, site.join(Step::PAYLOAD), message);
            }
            Look::Camera(Camera::Orthographic { height }) => {
                self.require(*height > 0.0, site.join(Step::PAYLOAD), "a height must be greater than 0");
            }
            Look::Empty | Look::Box | Look::Sphere | Look::Cylinder | Look::Mesh(_) | Look::Title | Look::Fade => {}
        }
    }

    fn require_size(&mut self, size: Vector, site: Site) {
        self.require(size.0.iter().all(|side| *side > 0.0), site, "a size must be greater than 0");
    }

    fn parent(&mut self, parent: &Option<Id<Object>>, child: &Site) -> Option<Ix<Object>> {
        let site = child.join("parent");
        let parent = self.resolve_optional(parent, &site)?;
        let same_level = self.site_of(parent).file == child.file;
        self.require(same_level, site, "a parent must be in the same level").map(|()| parent)
    }

    fn link_objects(&mut self, sites: &[Site]) {
        let parent_of = |child| self.program.objects[Ix::new(child)].parent.iter().map(|it| it.position()).collect();
        for (child, _) in closing_edges(sites.len(), parent_of) {
            self.report::<()>(Code::CYCLE, sites[child].join("parent"), "this object would be its own ancestor");
            self.program.objects[Ix::new(child)].parent = None;
        }
        for child in (0..sites.len()).map(Ix::new) {
            if let Some(parent) = self.program.objects[child].parent {
                self.program.objects[parent].children.push(child);
            }
        }
    }

    fn volume(&mut self, volume: &content::Volume, site: &Site, mount: Mount, in_play: bool) -> Ix<content::Volume> {
        self.require_size(volume.shape.size(), site.join("shape"));
        let index = Ix::new(self.program.volumes.values().len());
        let compiled = Volume {
            id: volume.id.shared(),
            in_play,
            mount,
            local: affine(volume.position, volume.rotation, Vector::ONE),
            shape: volume.shape,
            enabled: self.new_flag(volume.id.shared(), Role::Enabled(index), volume.enabled),
            tags: volume.tags.clone(),
            serves: Serves::Any,
            hooks: Vec::new(),
        };
        self.program.volumes.push(compiled)
    }
}
