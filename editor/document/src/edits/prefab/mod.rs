//! Making prefabs, placing them, and what sets an instance apart from its prefab.

pub mod library;
mod make;
mod overrides;
mod parts;
mod unpack;

use glam::Vec3;
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Look, Object, Prefab, PrefabInstance, TypedArgument, TypedValue};
use throughline_schemas::site::Site;

pub use self::make::{can_be_a_part, make};
pub use self::overrides::{apply, overrides_of, revert};
pub use self::parts::{editing_parts, with_parts};
pub use self::unpack::unpack;
use super::place::{add_object, on_surface};
use crate::Draft;

/// From a spawn point, in metres.
const NEW_WAY_OFFSET: Vec3 = Vec3::new(2.0, 0.0, -0.5);

pub fn instance_look(prefab: &str) -> Look {
    Look::Prefab(Box::new(PrefabInstance { prefab: prefab.into(), ..PrefabInstance::default() }))
}

/// Adds an object that is an instance. If the project has no such prefab, the library's is copied in first.
pub fn place(draft: &mut Draft, asset: &Site, object: Object) -> Option<Site> {
    let prefab = object.instance()?.prefab.clone();
    library::adopt(draft, &prefab)?;
    add_object(draft, asset, &prefab, object)
}

/// Whether an instance of one prefab is, or holds at any depth, an instance of another.
pub fn involves(project: &Project, outer: &str, inner: &str) -> bool {
    let (mut seen, mut next) = (vec![outer], 0);
    while let Some(&id) = seen.get(next) {
        next += 1;
        let objects = project.find::<Prefab>(id).into_iter().flat_map(|(_, prefab)| &prefab.objects);
        for nested in objects.filter_map(|object| object.instance()) {
            if !seen.contains(&&*nested.prefab) {
                seen.push(&nested.prefab);
            }
        }
    }
    seen.contains(&inner)
}

/// Places the library's way to another level beside one level's first spawn point, to lead to another's. If such a way
/// leads here from there already, each is made to come out at the other.
pub fn add_way(draft: &mut Draft, from: &Site, to: &Site) -> Option<Site> {
    let (start, end) = (draft.get::<Level>(from)?, draft.get::<Level>(to)?);
    let is_a_way = |object: &Object| object.instance().is_some_and(|it| *it.prefab == *library::WAY);
    let leads_here = |object: &Object| {
        let here = start.spawn_points.first().map(|it| leading_to(&it.id));
        is_a_way(object) && object.instance().zip(here).is_some_and(|(way, here)| way.arguments.contains(&here))
    };
    let back = end.objects.iter().position(|it| leads_here(it));
    let destination =
        back.map(|it| arrival(&end.objects[it])).or(end.spawn_points.first().map(|it| it.id.to_string()))?;
    let instance =
        PrefabInstance { prefab: library::WAY.into(), arguments: vec![leading_to(&destination)], ..Default::default() };

    let ways = start.objects.iter().filter(|it| is_a_way(it)).count();
    let beside = start.spawn_points.first().map_or(Vec3::ZERO, |it| it.position.into());
    let (spot, id) = (beside + NEW_WAY_OFFSET * (ways + 1) as f32, format!("to_{}", end.id));
    library::adopt(draft, library::WAY)?;
    let site = add_object(draft, from, &id, on_surface(Look::Prefab(Box::new(instance)), spot, Vec3::Y, false))?;
    if let Some(back) = back {
        let here = leading_to(&arrival(draft.get(&site)?));
        *instance_mut(draft, &to.item("objects", back))?
            .arguments
            .iter_mut()
            .find(|it| it.parameter == here.parameter)? = here.clone();
    }
    Some(site)
}

fn leading_to(spawn_point: &str) -> TypedArgument {
    TypedArgument { parameter: "to".into(), value: TypedValue::SpawnPoint(spawn_point.into()) }
}

fn arrival(way: &Object) -> String {
    format!("{}/arrival", way.id)
}

fn instance_mut<'a>(draft: &'a mut Draft, site: &Site) -> Option<&'a mut PrefabInstance> {
    if let Look::Prefab(instance) = &mut draft.get_mut::<Object>(site)?.look { Some(instance) } else { None }
}

/// The prefab that an object is an instance of.
pub fn prefab_of<'a>(project: &'a Project, instance: &Site) -> Option<(Site, &'a Prefab)> {
    project.find(&project.get::<Object>(instance)?.instance()?.prefab)
}
