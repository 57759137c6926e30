//! Compiles levels: the objects' hierarchy, doors' locks, and volumes.

use throughline_schemas::content::{self, Colour, Level, Object, Vector, affine};
use throughline_schemas::id::Id;
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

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
                object_sites.push(site);
            }
            for (site, template) in entries(&site, "templates", &level.templates) {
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
