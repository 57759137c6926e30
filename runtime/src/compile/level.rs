//! Compiles levels: the objects' hierarchy, doors' locks, and volumes with their hooks.

use throughline_schemas::content::{self, Level, Object, Vector, affine};
use throughline_schemas::id::Id;
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::{Compiler, closing_edges, entries};
use crate::program::{Hook, Ix, PlacedObject, Role, Volume};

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
            for (site, object) in entries(&site, "objects", &level.objects) {
                let parent = self.parent(&object.parent, &site);
                self.program.objects.push(PlacedObject { content: object.clone(), parent, children: Vec::new() });
                object_sites.push(site);
            }
            for template in &level.templates {
                self.program.templates.push(template.clone());
            }
            let in_play = played.as_ref() == Some(&site);
            for (site, volume) in entries(&site, "volumes", &level.volumes) {
                self.volume(volume, &site, in_play);
            }
        }
        self.link_objects(&object_sites);

        // Only now does every door and volume have the slot that a hook may name.
        let volumes = self.project.all::<Level>().flat_map(|(site, level)| entries(&site, "volumes", &level.volumes));
        for (position, (site, volume)) in volumes.enumerate() {
            let hooks = entries(&site, "hooks", &volume.hooks).map(|(site, hook)| self.hook(hook, volume, &site));
            self.program.volumes[Ix::new(position)].hooks = hooks.collect();
        }
    }

    fn require_size(&mut self, size: Vector, site: Site) {
        self.require(size.0.iter().all(|side| *side > 0.0), site, "a size must be greater than 0");
    }

    fn parent(&mut self, parent: &Option<Id<Object>>, child: &Site) -> Option<Ix<Object>> {
        self.resolve_optional(parent, &child.join("parent"))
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

    fn volume(&mut self, volume: &content::Volume, site: &Site, in_play: bool) {
        self.require_size(volume.shape.size(), site.join("shape"));
        let index = Ix::new(self.program.volumes.values().len());
        let compiled = Volume {
            id: volume.id.shared(),
            in_play,
            parent: self.parent(&volume.parent, site),
            local: affine(volume.position, volume.rotation, Vector::ONE),
            shape: volume.shape,
            enabled: self.new_flag(volume.id.shared(), Role::Enabled(index), volume.enabled),
            hooks: Vec::new(),
        };
        self.program.volumes.push(compiled);
    }

    fn hook(&mut self, hook: &content::Hook, volume: &content::Volume, site: &Site) -> Hook {
        Hook {
            on: hook.on,
            spent: hook.once.then(|| self.new_flag(format!("{}.{}", volume.id, hook.id).into(), Role::Spent, false)),
            conditions: entries(site, "conditions", &hook.conditions).map(|(site, it)| self.guard(it, &site)).collect(),
            effects: self.block(&hook.effects, &site.join("effects")),
            rejected: self.block(&hook.rejected, &site.join("rejected")),
        }
    }
}
