//! Giving overrides up, and making them the prefab's own.

use throughline_schemas::Project;
use throughline_schemas::content::{Object, Override, PartPath};
use throughline_schemas::prefab::{PartSite, target};
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;

use super::{instance_mut, prefab_of};
use crate::Draft;

/// For an instance or one of its parts: the instance, and the positions of the overrides that concern it.
pub fn overrides_of(project: &Project, site: &Site) -> Option<(Site, Vec<usize>)> {
    let (instance, wanted) = match PartSite::around(site) {
        Some(part) => {
            let path = project.at(&part.site())?.identity()?.1.split_once('/')?.1;
            (part.instance, Some((part.list, path)))
        }
        None => (site.clone(), None),
    };
    let overrides = project.get::<Object>(&instance)?.instance()?.overrides.iter().enumerate();
    let found = overrides.filter(|(_, it)| wanted.is_none_or(|wanted| it.part.split() == wanted));
    Some((instance, found.map(|(index, _)| index).collect()))
}

/// Returns the overrides that were at those positions, which are in order.
pub fn revert(draft: &mut Draft, instance: &Site, positions: &[usize]) -> Option<Vec<Override>> {
    let overrides = &mut instance_mut(draft, instance)?.overrides;
    let taken = positions.iter().map(|position| overrides.get(*position).cloned()).collect::<Option<_>>()?;
    positions.iter().rev().for_each(|position| drop(overrides.remove(*position)));
    Some(taken)
}

/// Moves overrides into the prefab, so that every instance has them. One whose part is gone is dropped.
pub fn apply(draft: &mut Draft, instance: &Site, positions: &[usize]) -> Option<()> {
    let (prefab, _) = prefab_of(draft, instance)?;
    for overridden in revert(draft, instance, positions)? {
        write(draft, &prefab, overridden);
    }
    Some(())
}

fn write(draft: &mut Draft, prefab: &Site, overridden: Override) -> Option<()> {
    let find = |list: &'static str, id: &str| {
        let mut entries = draft.at(&prefab.join(list))?.children();
        Some(prefab.item(list, entries.position(|(_, it)| it.identity().is_some_and(|it| it.1 == id))?))
    };
    let (list, path) = overridden.part.split();
    // The nested prefab may be used elsewhere, so it is this one's instance of it that changes.
    if let Some((nested, rest)) = path.split_once('/') {
        let (nested, inner) =
            (find("objects", nested)?, Override { part: PartPath::new(list, rest), ..overridden.clone() });
        let overrides = &mut instance_mut(draft, &nested)?.overrides;
        let is_same_field = |it: &Override| std::mem::discriminant(&it.set) == std::mem::discriminant(&inner.set);
        overrides.retain(|it| !(it.part == inner.part && it.within == inner.within && is_same_field(it)));
        overrides.push(inner);
        return Some(());
    }
    let site = find(list, path)?;
    let field = site.extended(&target(draft.at(&site)?, &overridden)?);
    draft.at_mut(&field)?.assign(overridden.set.child(0)?)
}
