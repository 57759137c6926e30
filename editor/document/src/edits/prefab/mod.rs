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
const NEW_WAY_OFFSET: Vec3 = Vec3::new(2.0, 0.0, 0.0);

pub fn instance_look(prefab: &str) -> Look {
    Look::Prefab(Box::new(PrefabInstance { prefab: prefab.into(), ..PrefabInstance::default() }))
}

/// Adds an object that is an instance. If the project has no such prefab, the library's is copied in first.
pub fn place(draft: &mut Draft, asset: &Site, object: Object) -> Option<Site> {
    let prefab = object.instance()?.prefab.clone();
    library::adopt(draft, &prefab)?;
    add_object(draft, asset, &prefab, object)
}

/// Places the library's way to another level beside one level's first spawn point, to lead to another's.
pub fn add_way(draft: &mut Draft, from: &Site, to: &Site) -> Option<Site> {
    let (start, end) = (draft.get::<Level>(from)?, draft.get::<Level>(to)?);
    let ways = start.objects.iter().filter_map(|it| it.instance()).filter(|it| *it.prefab == *library::WAY).count();
    let beside = start.spawn_points.first().map_or(Vec3::ZERO, |it| it.position.into());
    let mut instance = PrefabInstance { prefab: library::WAY.into(), ..PrefabInstance::default() };
    let value = TypedValue::SpawnPoint(end.spawn_points.first()?.id.clone());
    instance.arguments.push(TypedArgument { parameter: "to".into(), value });

    let (spot, id) = (beside + NEW_WAY_OFFSET * (ways + 1) as f32, format!("to_{}", end.id));
    library::adopt(draft, library::WAY)?;
    add_object(draft, from, &id, on_surface(Look::Prefab(Box::new(instance)), spot, Vec3::Y, false))
}

fn instance_mut<'a>(draft: &'a mut Draft, site: &Site) -> Option<&'a mut PrefabInstance> {
    if let Look::Prefab(instance) = &mut draft.get_mut::<Object>(site)?.look { Some(instance) } else { None }
}

/// The prefab that an object is an instance of.
pub fn prefab_of<'a>(project: &'a Project, instance: &Site) -> Option<(Site, &'a Prefab)> {
    project.find(&project.get::<Object>(instance)?.instance()?.prefab)
}
