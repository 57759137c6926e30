//! Compiles levels: the objects' hierarchy, doors' locks, links and volumes.

use throughline_schemas::content::{self, Camera, Colour, Level, LightKind, Look, Object, Vector, affine};
use throughline_schemas::id::Id;
use throughline_schemas::problem::Code;
use throughline_schemas::site::{Site, Step};

use super::{Compiler, closing_edges, entries};
use crate::program::{Ix, Mount, PlacedObject, Role, Serves, Volume};

pub fn compile(compiler: &mut Compiler) {
    let played = compiler.project.start_level().map(|(site, _)| site);
    let mut object_sites = Vec::new();
    for (site, level) in compiler.project.all::<Level>() {
        for (site, room) in entries(&site, "rooms", &level.rooms) {
            require_size(compiler, room.size, site.join("size"));
        }
        for (site, door) in entries(&site, "doors", &level.doors) {
            compiler.resolve(&door.from, &site.join("from"));
            compiler.resolve(&door.to, &site.join("to"));
            compiler.require(door.width > 0.0, site.join("width"), "a width must be greater than 0");
            let slot = compiler.new_flag(door.id.shared(), Role::Lock, door.locked);
            compiler.program.levels.doors.push(slot);
        }
        for spawn_point in &level.spawn_points {
            compiler.program.levels.spawn_points.push(spawn_point.position.0);
        }
        let in_play = played.as_ref() == Some(&site);
        let entrances = level.spawn_points.iter().filter(|it| in_play && it.entrance);
        compiler.program.levels.entrances.extend(entrances.map(|it| it.position.0));
        if in_play && level.rooms.iter().any(|room| room.lighting != Colour::default()) {
            compiler.program.levels.lit_rooms.clone_from(&level.rooms);
        }
        for (site, object) in entries(&site, "objects", &level.objects) {
            let parent = resolve_parent(compiler, &object.parent, &site);
            compiler.program.levels.objects.push(PlacedObject {
                content: object.clone(),
                in_play,
                parent,
                ..PlacedObject::default()
            });
            compiler.require(object.reach > 0.0, site.join("reach"), "a reach must be greater than 0");
            check_look(compiler, &object.look, &site.join("look"));
            object_sites.push(site);
        }
        for (site, template) in entries(&site, "templates", &level.templates) {
            check_look(compiler, &template.look, &site.join("look"));
            let index = compiler.program.levels.templates.push(template.clone());
            let volumes = entries(&site, "volumes", &template.volumes).map(|(site, volume)| {
                let message = "a template's volume moves with the spawned object, and has no other parent";
                compiler.require(volume.parent.is_none(), site.join("parent"), message);
                compile_volume(compiler, volume, &site, Mount::Template(index), true)
            });
            let volumes = volumes.collect();
            compiler.program.levels.carried.push(volumes);
        }
        for (site, volume) in entries(&site, "volumes", &level.volumes) {
            let mount = resolve_parent(compiler, &volume.parent, &site).map_or(Mount::Level, Mount::Object);
            compile_volume(compiler, volume, &site, mount, in_play);
        }
    }
    link_objects(compiler, &object_sites);
}

/// It runs once everything has the slot that a condition may name.
pub fn compile_links(compiler: &mut Compiler) {
    for (site, level) in compiler.project.all::<Level>() {
        for (site, link) in entries(&site, "links", &level.links) {
            let guard = link.condition.as_ref().map(|condition| compiler.guard(condition, &site.join("condition")));
            compiler.program.levels.links.push(guard);
        }
    }
}

fn check_look(compiler: &mut Compiler, look: &Look, site: &Site) {
    match look {
        Look::Model { model, .. } => _ = compiler.resolve(model, &site.join("model")),
        Look::Light(light) => {
            let site = site.join(Step::PAYLOAD);
            compiler.require(light.intensity >= 0.0, site.join("intensity"), "an intensity cannot be negative");
            let reaches = light.range.is_none_or(|range| range > 0.0);
            compiler.require(reaches, site.join("range"), "a range must be greater than 0");
            if let LightKind::Spot { inner, outer } = light.kind {
                let message = "a spot's angles are from 0 to 90 degrees, and the inner is not above the outer";
                compiler.require((0.0..=outer).contains(&inner) && outer <= 90.0, site.join("kind"), message);
            }
        }
        Look::Camera(Camera::Perspective { field_of_view }) => {
            let message = "a field of view is above 0 and below 180 degrees";
            compiler.require(*field_of_view > 0.0 && *field_of_view < 180.0, site.join(Step::PAYLOAD), message);
        }
        Look::Camera(Camera::Orthographic { height }) => {
            compiler.require(*height > 0.0, site.join(Step::PAYLOAD), "a height must be greater than 0");
        }
        Look::Empty | Look::Box | Look::Sphere | Look::Cylinder | Look::Mesh(_) | Look::Title | Look::Fade => {}
    }
}

fn require_size(compiler: &mut Compiler, size: Vector, site: Site) {
    compiler.require(size.0.iter().all(|side| *side > 0.0), site, "a size must be greater than 0");
}

fn resolve_parent(compiler: &mut Compiler, parent: &Option<Id<Object>>, child: &Site) -> Option<Ix<Object>> {
    let site = child.join("parent");
    let parent = compiler.resolve_optional(parent, &site)?;
    let same_level = compiler.site_of(parent).file == child.file;
    compiler.require(same_level, site, "a parent must be in the same level")?;
    Some(parent)
}

fn link_objects(compiler: &mut Compiler, sites: &[Site]) {
    let parent_of =
        |child| compiler.program.levels.objects[Ix::new(child)].parent.iter().map(|it| it.position()).collect();
    for (child, _) in closing_edges(sites.len(), parent_of) {
        compiler.report::<()>(Code::CYCLE, sites[child].join("parent"), "this object would be its own ancestor");
        compiler.program.levels.objects[Ix::new(child)].parent = None;
    }
    for child in (0..sites.len()).map(Ix::new) {
        if let Some(parent) = compiler.program.levels.objects[child].parent {
            compiler.program.levels.objects[parent].children.push(child);
        }
    }
}

fn compile_volume(
    compiler: &mut Compiler,
    volume: &content::Volume,
    site: &Site,
    mount: Mount,
    in_play: bool,
) -> Ix<content::Volume> {
    require_size(compiler, volume.shape.size(), site.join("shape"));
    let index = Ix::new(compiler.program.levels.volumes.len());
    let compiled = Volume {
        id: volume.id.shared(),
        in_play,
        mount,
        local: affine(volume.position, volume.rotation, Vector::ONE),
        shape: volume.shape,
        enabled: compiler.new_flag(volume.id.shared(), Role::Enabled(index), volume.enabled),
        tags: volume.tags.clone(),
        serves: Serves::Any,
        hooks: Vec::new(),
    };
    compiler.program.levels.volumes.push(compiled)
}
