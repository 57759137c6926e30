//! Compiles levels: the objects' hierarchy, doors' locks, links and volumes.

use std::sync::Arc;

use throughline_schemas::content::{self, Camera, Colour, Level, LightKind, Look, Object, Vector, affine};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::names::Namespace;
use throughline_schemas::prefab::is_specimen;
use throughline_schemas::problem::Code;
use throughline_schemas::site::{Site, Step};

use super::{Compiler, closing_edges, entries};
use crate::Value;
use crate::program::{Expr, Ix, Mount, Op, PlacedLevel, PlacedObject, Role, Serves, Volume};

pub fn compile(compiler: &mut Compiler, start: Option<Site>, played: &[Ix<Level>]) {
    let (mut object_sites, mut has_start) = (Vec::new(), false);
    for (site, level) in compiler.project.all::<Arc<Level>>() {
        let index = compiler.program.levels.all.push(PlacedLevel {
            content: level.clone(),
            entrances: level.spawn_points.iter().filter(|it| it.entrance).map(|it| it.position.0).collect(),
            is_lit: level.rooms.iter().any(|room| room.lighting != Colour::default()),
            ..PlacedLevel::default()
        });
        if start.as_ref() == Some(&site) {
            (compiler.program.levels.start, has_start) = (index, true);
        }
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
            compiler.program.levels.spawn_points.push((index, spawn_point.position.0));
        }
        for (site, object) in entries(&site, "objects", &level.objects) {
            let parent = resolve_parent(compiler, &object.parent, &site);
            let is_a_copy = compiler.expansion.is_a_copy(&site);
            let placed =
                PlacedObject { content: object.clone(), level: index, parent, is_a_copy, ..Default::default() };
            let placed = compiler.program.levels.objects.push(placed);
            if is_a_copy {
                compiler.present_flag(placed);
            }
            compiler.require(object.reach > 0.0, site.join("reach"), "a reach must be greater than 0");
            check_look(compiler, &object.look, &site.join("look"));
            object_sites.push(site);
        }
        for (site, template) in entries(&site, "templates", &level.templates) {
            check_look(compiler, &template.look, &site.join("look"));
            let mount = Mount::Template(compiler.program.levels.templates.push(template.clone()));
            compiler.require(
                !matches!(template.look, Look::Prefab(_)),
                site.join("look"),
                "to spawn a prefab, use Spawn prefab",
            );
            let volumes = entries(&site, "volumes", &template.volumes).map(|(site, volume)| {
                let message = "a template's volume moves with the spawned object, and has no other parent";
                compiler.require(volume.parent.is_none(), site.join("parent"), message);
                compiler.require(
                    volume.notices.is_none(),
                    site.join("notices"),
                    "a template's volume notices only players",
                );
                compile_volume(compiler, volume, &site, mount, index)
            });
            let volumes = volumes.collect();
            compiler.program.levels.carried.push(volumes);
        }
        for (site, volume) in entries(&site, "volumes", &level.volumes) {
            let mount = resolve_parent(compiler, &volume.parent, &site).map_or(Mount::Level, Mount::Object);
            compile_volume(compiler, volume, &site, mount, index);
        }
    }
    if !has_start {
        compiler.program.levels.start = compiler.program.levels.all.push(PlacedLevel::default());
    }
    for &level in played.iter().chain(&[compiler.program.levels.start]) {
        compiler.program.levels.all[level].in_play = true;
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

/// It runs once every effect has been compiled.
pub fn find_played(compiler: &mut Compiler) {
    let program = &compiler.program;
    let mut groups =
        Vec::from_iter(program.machines.missions.values().filter_map(|it| it.room.as_ref()).flat_map(|it| it.1));
    for op in program.blocks.values().filter(|_| program.levels.teleports).flat_map(|block| block.all_ops()) {
        match op {
            Op::SendPlayers(Expr::Constant(Value::Object(group))) => groups.extend(program.find::<Object>(group)),
            Op::SendPlayers(_) => groups.extend(&program.timelines.passed),
            _ => {}
        }
    }
    let sent_to = program.levels.named_spawn_points.iter().map(|it| program.levels.spawn_points[*it].0);
    let mut played = Vec::from_iter(sent_to.chain(groups.into_iter().map(|group| program.levels.objects[group].level)));
    played.retain(|level| !is_specimen(&program.definition(*level).site));
    for level in played {
        compiler.program.levels.all[level].in_play = true;
    }
}

fn check_look(compiler: &mut Compiler, look: &Look, site: &Site) {
    match look {
        Look::Model { model, .. } => _ = compiler.resolve(model, &site.join("model")),
        Look::Prefab(instance) => _ = compiler.resolve(&instance.prefab, &site.join(Step::PAYLOAD).join("prefab")),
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
    let id = parent.as_ref()?;
    // A part's parent has been given its instance's id too, which its author did not write.
    if let (None, Some(placement)) = (compiler.program.find::<Object>(id), compiler.expansion.placement(child)) {
        let (parts, written) = (Namespace::within(&placement.prefab, Kind::Object), id.get(placement.id.len() + 1..)?);
        compiler.problems.extend(compiler.unknown(&[parts], written, &site));
        return None;
    }
    let parent = Ix::<Object>::new(compiler.resolve_as_written(Kind::Object, id, &site)?);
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
    level: Ix<Level>,
) -> Ix<content::Volume> {
    require_size(compiler, volume.shape.size(), site.join("shape"));
    let index = Ix::new(compiler.program.levels.volumes.len());
    let compiled = Volume {
        id: volume.id.shared(),
        level,
        mount,
        local: affine(volume.position, volume.rotation, Vector::ONE),
        shape: volume.shape,
        enabled: compiler.new_flag(volume.id.shared(), Role::Enabled(index), volume.enabled),
        tags: volume.tags.clone(),
        serves: Serves::Any,
        hooks: Vec::new(),
        notices: volume.notices.is_some() && !matches!(mount, Mount::Template(_)),
        noticed: Vec::new(),
        occupied: None,
    };
    compiler.program.levels.volumes.push(compiled)
}
