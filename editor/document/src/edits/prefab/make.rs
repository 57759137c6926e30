//! Making a prefab of some things, and putting an instance in their place.

use glam::Vec3;
use throughline_schemas::content::{
    KeyValue, Level, Look, Object, PART_LISTS, Prefab, Property, PropertyTrack, Rename, Vector, Volume,
};
use throughline_schemas::id::Id;
use throughline_schemas::names::Names;
use throughline_schemas::reflect::{Leaf, Reflect, Shape};
use throughline_schemas::rename::{Usage, remember, usages_of};
use throughline_schemas::site::{Site, Step};
use throughline_schemas::{Project, strings};

use super::instance_look;
use crate::Draft;
use crate::edits::level::{objects, reparent, scene, tidy, translate};
use crate::edits::place::add_object;
use crate::edits::{delete, with_belongings};

/// Rooms and doors belong to levels alone.
pub fn can_be_a_part(site: &Site) -> bool {
    matches!(site.path[..], [Step::Field(list), Step::Index(_)] if PART_LISTS.contains(&list))
}

/// Whatever else named one of those things goes on to name the instance's part. Returns the instance.
pub fn make(draft: &mut Draft, selection: &[Site], id: &str) -> Option<Site> {
    let asset = selection.first()?.truncated(0);
    let mut parts = with_belongings(draft, selection);
    parts.retain(|site| can_be_a_part(site) && site.file == asset.file);
    let ids = Vec::from_iter(parts.iter().filter_map(|site| Some(draft.get::<Object>(site)?.id.clone())));
    let is_root = |site: &&Site| parent(draft, site).is_none_or(|parent| !ids.contains(&parent));
    let roots = Vec::from_iter(parts.iter().filter(is_root).cloned());

    let shared =
        parent(draft, roots.first()?).filter(|it| roots.iter().all(|root| parent(draft, root).as_ref() == Some(it)));
    if shared.is_none() {
        reparent(draft, &roots, None)?;
    }
    let pivot = foot(draft, &roots)?;
    for root in &roots {
        translate(draft, root, -pivot)?;
        draft.get_mut::<Option<Id<Object>>>(&root.join("parent")).map(Option::take);
    }
    let names = Names::of(draft);
    shift_keys(draft, &usages_of(draft, &names, &roots), -pivot);

    let mut prefab = Prefab { id: id.into(), ..Prefab::default() };
    for part in &parts {
        (&mut prefab as &mut dyn Reflect).at_mut(&part.path[..1])?.push_copy(draft.at(part)?)?;
    }
    if prefab.objects.iter().any(|object| matches!(object.look, Look::Mesh(_))) {
        prefab.scene.clone_from(scene(draft, &asset)?);
    }

    let instance = free_without(draft, &parts, &asset, id)?;
    redirect(draft, &names, &parts, &instance)?;
    delete(draft, &parts)?;
    draft.add_asset(prefab);
    let object = Object { parent: shared, position: tidy(pivot), look: instance_look(id), ..Object::default() };
    add_object(draft, &asset, &instance, object)
}

fn parent(project: &Project, site: &Site) -> Option<Id<Object>> {
    project.get::<Option<Id<Object>>>(&site.join("parent"))?.clone()
}

/// The id that an object would get once those things are gone.
fn free_without(draft: &Draft, doomed: &[Site], asset: &Site, wanted: &str) -> Option<String> {
    let mut trial = draft.clone();
    delete(&mut trial, doomed)?;
    add_object(&mut trial, asset, wanted, Object::default())?;
    Some(objects(&trial, asset).last()?.id.to_string())
}

/// Below the middle of some things, level with the lowest, so that an instance stands on the floor where it is dropped.
fn foot(project: &Project, sites: &[Site]) -> Option<Vec3> {
    let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
    for site in sites {
        let height = match (project.get::<Object>(site), project.get::<Volume>(site)) {
            (Some(Object { look: Look::Box | Look::Sphere | Look::Cylinder, scale, .. }), _) => scale.0[1].abs(),
            (_, Some(volume)) => volume.shape.size().0[1],
            _ => 0.0,
        };
        let position = Vec3::from(*project.get::<Vector>(&site.join("position"))?) - Vec3::Y * height / 2.0;
        (low, high) = (low.min(position), high.max(position));
    }
    Some(tidy(low.midpoint(high).with_y(low.y)).into())
}

/// A position is within a parent, so the tracks that move an object must follow it into the instance.
fn shift_keys(draft: &mut Draft, usages: &[Usage], offset: Vec3) {
    for usage in usages {
        let track = draft.get_mut::<PropertyTrack>(&usage.site.parent().parent());
        for key in track.filter(|it| it.property == Property::Position).into_iter().flat_map(|it| &mut it.keys) {
            if let KeyValue::Vector(position) = &mut key.value {
                *position = tidy(Vec3::from(*position) + offset);
            }
        }
    }
}

/// An expression can name a part only for its variables. Otherwise the old id is left for the problems panel to show.
fn redirect(draft: &mut Draft, names: &Names, parts: &[Site], instance: &str) -> Option<()> {
    let is_outside = |usage: &Usage| parts.binary_search(&usage.site.truncated(2)).is_err();
    for Usage { site, range } in usages_of(draft, names, parts).into_iter().filter(is_outside).rev() {
        let Shape::Leaf(leaf) = draft.at(&site)?.shape() else { continue };
        let text = leaf.text()?;
        let separator = match leaf {
            Leaf::Id(..) | Leaf::Command(_) => '/',
            _ if text[range.end..].starts_with('.') => '.',
            _ => continue,
        };
        strings::splice(draft, &site, range.start..range.start, &format!("{instance}{separator}"))?;
    }
    if draft.get::<Level>(&parts.first()?.truncated(0)).is_some() {
        for part in parts {
            let (kind, id) = draft.at(part)?.identity()?;
            let (from, to) = (id.into(), format!("{instance}/{id}"));
            remember(draft, Rename { kind: kind.noun().into(), within: String::new(), from, to });
        }
    }
    Some(())
}
