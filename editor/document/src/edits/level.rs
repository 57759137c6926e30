//! Moving and sizing the things in a level.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use throughline_schemas::Project;
use throughline_schemas::content::{
    Angles, Level, Look, NavLink, Object, Room, Template, Vector, Volume, VolumeShape, affine,
};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use crate::Draft;

/// The least that a side of a volume or a room can be dragged to.
const SMALLEST: f32 = 0.1;

pub(super) fn append<T>(list: &mut Vec<T>, entry: T) -> usize {
    list.push(entry);
    list.len() - 1
}

/// Of a level or a prefab. Any other asset has none.
pub fn objects<'a>(project: &'a Project, asset: &Site) -> &'a [Arc<Object>] {
    project.get::<Vec<Arc<Object>>>(&asset.join("objects")).map_or(&[], Vec::as_slice)
}

/// Adds an entry to one of the lists that levels and prefabs both have.
pub(super) fn add_to<T: 'static>(draft: &mut Draft, asset: &Site, list: &'static str, entry: T) -> Option<Site> {
    Some(asset.item(list, append(draft.get_mut::<Vec<T>>(&asset.join(list))?, entry)))
}

/// The glTF file that the meshes of a level or a prefab are in.
pub(super) fn scene<'a>(project: &'a Project, asset: &Site) -> Option<&'a String> {
    project.get(&asset.truncated(0).join("scene"))
}

/// Shifts anything that has a position, by an offset in its parent's space.
pub fn translate(draft: &mut Draft, site: &Site, offset: Vec3) -> Option<()> {
    let position = draft.get_mut::<Vector>(&site.join("position"))?;
    *position = tidy(Vec3::from(*position) + offset);
    if let Some(link) = draft.get_mut::<NavLink>(site) {
        link.to = tidy(Vec3::from(link.to) + offset);
    }
    Some(())
}

/// The objects that have a body, among those sites, which are in order, and below them.
pub fn bodies(project: &Project, sites: &[Site]) -> Vec<Site> {
    let mut found = Vec::new();
    for sites in sites.chunk_by(|a, b| a.file == b.file) {
        let site = sites[0].truncated(0);
        let all = objects(project, &site);
        // A timeline's selection can be tens of thousands of keys.
        if all.is_empty() {
            continue;
        }
        let chosen = sites.iter().filter_map(|it| project.get::<Object>(it));
        let mut family: HashSet<&str> = chosen.map(|object| &*object.id).collect();
        let mut known = 0;
        while known < family.len() {
            known = family.len();
            for object in all {
                if object.parent.as_deref().is_some_and(|parent| family.contains(parent)) {
                    family.insert(&object.id);
                }
            }
        }
        for (index, object) in all.iter().enumerate().take_while(|_| known > 0) {
            if has_body(&object.look) && family.contains(&*object.id) {
                found.push(site.item("objects", index));
            }
        }
    }
    found
}

/// Whether there is anything of it to walk on.
pub fn has_body(look: &Look) -> bool {
    match look {
        Look::Box | Look::Sphere | Look::Cylinder | Look::Mesh(_) | Look::Model { .. } => true,
        Look::Empty | Look::Title | Look::Fade | Look::Light(_) | Look::Camera(_) | Look::Prefab(_) => false,
    }
}

/// To a tenth of a millimetre, so that a drag leaves no float noise in the file.
pub fn tidy(vector: Vec3) -> Vector {
    Vector(vector.to_array().map(|part| ((f64::from(part) * 1e4).round() / 1e4 + 0.0) as f32))
}

/// Pushes out one face of a volume or a room. `face` is a unit axis of the thing itself. The opposite face stays put,
/// except on a round side, where the radius grows.
pub fn push_face(draft: &mut Draft, site: &Site, face: Vec3, distance: f32) -> Option<()> {
    let stretch = |size: Vector| {
        let grown = (Vec3::from(size) + face.abs() * distance).max(Vec3::splat(SMALLEST));
        (tidy(grown), face * (grown - Vec3::from(size)) / 2.0)
    };
    if let Some(room) = draft.get_mut::<Room>(site) {
        let (size, shift) = stretch(room.size);
        room.size = size;
        // A room's position is on its floor, not in its middle.
        return translate(draft, site, shift.with_y(if face.y < 0.0 { 2.0 * shift.y } else { 0.0 }));
    }
    let volume = draft.get_mut::<Volume>(site)?;
    let (stretched, mut shift) = stretch(volume.shape.size());
    let tidy_length = |length: f64| (length * 1e4).round() / 1e4;
    match &mut volume.shape {
        VolumeShape::Box { size } => *size = stretched,
        VolumeShape::Cylinder { height, .. } if face.y != 0.0 => *height = tidy_length(stretched.0[1].into()),
        VolumeShape::Sphere { radius } | VolumeShape::Cylinder { radius, .. } => {
            (*radius, shift) = (tidy_length((*radius + f64::from(distance)).max(SMALLEST.into())), Vec3::ZERO);
        }
    }
    let shift = volume.rotation.quat() * shift;
    translate(draft, site, shift)
}

/// The objects and volumes below an object, at any depth.
pub fn descendants(project: &Project, site: &Site) -> Vec<Site> {
    let asset = site.truncated(0);
    let (Some(object), Some(volumes)) =
        (project.get::<Object>(site), project.get::<Vec<Arc<Volume>>>(&asset.join("volumes")))
    else {
        return Vec::new();
    };
    let (mut family, mut found) = (HashSet::from([&*object.id]), Vec::new());
    loop {
        let known = found.len();
        for (index, child) in objects(project, &asset).iter().enumerate() {
            if child.parent.as_deref().is_some_and(|parent| family.contains(parent)) && family.insert(&child.id) {
                found.push(asset.item("objects", index));
            }
        }
        if found.len() == known {
            break;
        }
    }
    let riders =
        volumes.iter().enumerate().filter(|(_, it)| it.parent.as_deref().is_some_and(|it| family.contains(it)));
    found.into_iter().chain(riders.map(|(index, _)| asset.item("volumes", index))).collect()
}

/// An object's place in the world. A missing parent, or a chain that runs in a circle, counts as none.
pub(super) fn world_of(objects: &[Arc<Object>], id: Option<&Id<Object>>) -> Affine3A {
    let find = |id: Option<&Id<Object>>| objects.iter().find(|object| Some(&object.id) == id);
    let chain = std::iter::successors(find(id), |object| find(object.parent.as_ref())).take(objects.len());
    chain.fold(Affine3A::IDENTITY, |below, object| affine(object.position, object.rotation, object.scale) * below)
}

/// Gives objects and volumes another parent, or none, and keeps them where they are in the world.
pub fn reparent(draft: &mut Draft, children: &[Site], parent: Option<&Site>) -> Option<()> {
    let parent_id = parent.and_then(|parent| Some(draft.get::<Object>(parent)?.id.clone()));
    for child in children {
        if parent.is_some_and(|parent| parent == child || descendants(draft, child).contains(parent)) {
            return None;
        }
        let Some(old) = draft.get::<Option<Id<Object>>>(&child.join("parent")).filter(|old| **old != parent_id) else {
            continue;
        };
        let level = objects(draft, &child.truncated(0));
        let change = world_of(level, parent_id.as_ref()).inverse() * world_of(level, old.as_ref());
        let scale = draft.get(&child.join("scale")).copied().unwrap_or(Vector::ONE);
        let local = change * affine(*draft.get(&child.join("position"))?, *draft.get(&child.join("rotation"))?, scale);
        let (scale, rotation, position) = Some(local).filter(Affine3A::is_finite)?.to_scale_rotation_translation();

        *draft.get_mut(&child.join("parent"))? = parent_id.clone();
        *draft.get_mut(&child.join("position"))? = tidy(position);
        *draft.get_mut(&child.join("rotation"))? = Angles::from_quat(rotation);
        match draft.get_mut::<Volume>(child) {
            Some(volume) => volume.shape = scaled(volume.shape, scale.abs()),
            None => *draft.get_mut(&child.join("scale"))? = tidy(scale),
        }
    }
    Some(())
}

/// A volume has no scale of its own, so its shape takes it up, as far as it can.
pub fn scaled(shape: VolumeShape, by: Vec3) -> VolumeShape {
    let size = tidy((Vec3::from(shape.size()) * by).max(Vec3::splat(SMALLEST)));
    let half = |axis: usize| (f64::from(size.0[axis]) * 5e3).round() / 1e4;
    let most_changed = |by: Vec3| (by - 1.0).abs().max_position();
    match shape {
        VolumeShape::Box { .. } => VolumeShape::Box { size },
        VolumeShape::Sphere { .. } => VolumeShape::Sphere { radius: half(most_changed(by)) },
        VolumeShape::Cylinder { .. } => {
            VolumeShape::Cylinder { radius: half(most_changed(by.with_y(1.0))), height: 2.0 * half(1) }
        }
    }
}

/// Stretches a volume or a room that was just placed between two corners. Along `normal`, an axis, it stays as it is.
pub fn spread(draft: &mut Draft, site: &Site, [from, to]: [Vec3; 2], normal: Vec3) -> Option<()> {
    let drawn = |old: &mut Vector, new: Vec3| *old = tidy(Vec3::select(normal.cmpeq(Vec3::ZERO), new, (*old).into()));
    let (extent, middle) = ((to - from).abs().max(Vec3::splat(SMALLEST)), from.midpoint(to));
    if let Some(Volume { shape: VolumeShape::Box { size }, position, .. }) = draft.get_mut::<Volume>(site) {
        drawn(size, extent);
        drawn(position, middle);
    } else {
        let room = draft.get_mut::<Room>(site)?;
        drawn(&mut room.size, extent);
        drawn(&mut room.position, middle.with_y(from.y.min(to.y)));
    }
    Some(())
}

/// Only a level has templates, and an instance is spawned as a prefab.
pub fn can_be_a_template(project: &Project, site: &Site) -> bool {
    project
        .get::<Level>(&site.parent().parent())
        .and(project.get::<Object>(site))
        .is_some_and(|it| it.instance().is_none())
}

/// Adds a template that is like an object, with copies of the volumes that ride on it.
pub fn make_template(draft: &mut Draft, site: &Site) -> Option<Site> {
    let (asset, names) = (site.truncated(0), Names::of(draft));
    let Object { id, look, scale, colour, transparency, text, attributes, .. } = draft.get::<Object>(site)?.clone();
    let level = draft.get_mut::<Level>(&asset)?;
    let riders = level.volumes.iter().filter(|volume| volume.parent.as_ref() == Some(&id));
    let copy = |volume: &Arc<Volume>| Volume {
        id: names.free_id(&Kind::Volume.into(), &volume.id).into(),
        parent: None,
        ..(**volume).clone()
    };
    let (id, volumes) = (names.free_id(&Kind::Template.into(), &id).into(), riders.map(copy).collect());
    let template = Template { id, look, scale, colour, transparency, text, attributes, volumes, ..Template::default() };
    Some(asset.item("templates", append(&mut level.templates, template)))
}
