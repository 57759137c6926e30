//! Editing an instance's parts as if they were its own. What differs from the prefab afterwards is an override.

use std::sync::Arc;

use glam::Affine3A;
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Look, Object, PART_LISTS, PartField, PartPath, Parts, PrefabInstance};
use throughline_schemas::prefab::{ExpandedLevel, PartSite, Prefabs, differences, look_of};
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;

use super::instance_mut;
use crate::Draft;
use crate::edits::level::{objects, scene, tidy};

/// A level of nothing but one instance, which comes first, and the objects above it.
fn laid_out(project: &Project, site: &Site, instance: PrefabInstance) -> Option<ExpandedLevel> {
    let (object, all) = (project.get::<Object>(site)?, objects(project, &site.truncated(0)));
    let parent = |it: &&Object| all.iter().map(|it| &**it).find(|other| Some(&other.id) == it.parent.as_ref());
    let above = std::iter::successors(parent(&object), parent).take(all.len());
    let mut objects = vec![Arc::new(Object { look: Look::Prefab(Box::new(instance)), ..object.clone() })];
    objects.extend(above.map(|it| Arc::new(Object { look: Look::Empty, ..it.clone() })));
    let level = Level { scene: scene(project, site)?.clone(), objects, ..Level::default() };
    Some(Prefabs::of(project).expand(&site.truncated(0), &level, false))
}

struct Opened {
    site: Site,
    id: String,
    shown: Parts,
    /// As it would be with no overrides of its own.
    plain: ExpandedLevel,
}

fn open(project: &mut Project, site: &Site) -> Option<Opened> {
    let object = project.get::<Object>(site)?;
    let (id, instance) = (object.id.to_string(), object.instance()?);
    let shown = laid_out(project, site, instance.clone())?.parts(0);
    let plain = laid_out(project, site, PrefabInstance { overrides: Vec::new(), ..instance.clone() })?;
    project.get_mut::<Parts>(&look_of(site).join("parts"))?.clone_from(&shown);
    Some(Opened { site: site.clone(), id, shown, plain })
}

fn open_all(project: &mut Project, selection: &[Site]) -> Vec<Opened> {
    let mut instances = Vec::from_iter(selection.iter().filter_map(PartSite::around).map(|part| part.instance));
    instances.dedup();
    instances.iter().filter_map(|site| open(project, site)).collect()
}

/// The project, with sites for the parts of each instance that has one among a selection. `None` if none has.
pub fn with_parts(project: &Project, selection: &[Site]) -> Option<Project> {
    let mut opened = selection.iter().any(|site| PartSite::around(site).is_some()).then(|| project.clone())?;
    open_all(&mut opened, selection);
    Some(opened)
}

/// Runs an edit on the project as [`with_parts`] has it. `None` also if it does to a part what no override can.
pub fn editing_parts<T>(
    draft: &mut Draft,
    selection: &[Site],
    edit: impl FnOnce(&mut Draft) -> Option<T>,
) -> Option<T> {
    let opened = open_all(draft, selection);
    let result = edit(draft)?;
    // The edit may have moved an instance in its list, or deleted it.
    for Opened { site, id, shown, plain } in opened {
        let asset = site.truncated(0);
        if let Some(index) = objects(draft, &asset).iter().position(|it| *it.id == *id && it.instance().is_some()) {
            close(instance_mut(draft, &asset.item("objects", index))?, &shown, &plain)?;
        }
    }
    Some(result)
}

fn close(instance: &mut PrefabInstance, shown: &Parts, plain: &ExpandedLevel) -> Option<()> {
    let (edited, original) = (std::mem::take(&mut instance.parts), plain.parts(0));
    if edited == Parts::default() {
        return Some(());
    }
    for list in PART_LISTS {
        let [edited, shown, original] = [&edited, shown, &original].map(|it| (it as &dyn Reflect).at(&[list.into()]));
        for (index, position) in plain.parts_of(0, list).enumerate() {
            let new = edited?.child(index)?;
            if new.is_equal(shown?.child(index)?) {
                continue;
            }
            let old = original?.child(index)?;
            let part = PartPath::new(list, old.identity()?.1.split_once('/')?.1);
            let mut overrides = differences(&part, old, new)?;
            if matches!(part, PartPath::SpawnPoint(_) | PartPath::Link(_)) {
                let placement = plain.origin(&[list.into(), position.into()])?.placement?;
                let to_prefab = Some(plain.placements[placement].place.inverse()).filter(Affine3A::is_finite)?;
                overrides.iter_mut().for_each(|it| carry(&mut it.set, to_prefab));
            }
            instance.overrides.retain(|it| it.part != part);
            instance.overrides.extend(overrides);
        }
    }
    instance.overrides.sort_by(|a, b| a.part.split().cmp(&b.part.split()));
    Some(())
}

/// Spawn points and links have no parent, so they are shown in the level's axes, and stored in the prefab's.
fn carry(field: &mut PartField, to_prefab: Affine3A) {
    if let PartField::Position(point) | PartField::To(point) = field {
        *point = tidy(to_prefab.transform_point3((*point).into()));
    }
}
