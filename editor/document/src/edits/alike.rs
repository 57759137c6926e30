//! Making one edit to many things at once.

use std::any::Any;

use throughline_schemas::Project;
use throughline_schemas::content::{Angles, Vector};
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::reflect::{Change, Leaf, Reflect, Shape};
use throughline_schemas::site::{Site, Step};

use super::records_with_ids;
use crate::Draft;

/// Each thing has its own of these, whatever is done to another's.
pub const OWN: [&str; 3] = ["id", "time", "start"];

/// Makes an edit, and then changes in others whatever that changed in one. The rest of each stays as it is.
pub fn edit<T>(
    draft: &mut Draft,
    one: &Site,
    others: &[Site],
    apply: impl FnOnce(&mut Draft) -> Option<T>,
) -> Option<T> {
    let earlier = draft.project.clone();
    let result = apply(draft)?;
    let later = draft.project.clone();
    if let Some((before, after)) = earlier.at(one).zip(later.at(one)) {
        // An edit that moves keys in time may have put others at these sites.
        let has_moved = OWN.iter().any(|own| !is_same(before.at(&[(*own).into()]), after.at(&[(*own).into()])));
        for other in others.iter().filter(|_| !has_moved) {
            copy_changes(before, after, draft.at_mut(other)?);
        }
        if records_with_ids(&later, one).len() > records_with_ids(&earlier, one).len() {
            free_new_ids(draft, &later, others);
        }
    }
    Some(result)
}

/// An entry that was copied into the others' lists has the id of the first, which may be taken there.
fn free_new_ids(draft: &mut Draft, earlier: &Project, others: &[Site]) {
    let mut names = Names::of(earlier);
    let records = Vec::from_iter(others.iter().flat_map(|other| records_with_ids(draft, other)));
    for record in records.into_iter().filter(|record| earlier.at(record).is_none()) {
        let Some((kind, wanted)) = draft.at(&record).and_then(|it| it.identity()) else { continue };
        let namespace = Namespace::of_definition(draft, &record, kind);
        let id = names.free_id(&namespace, wanted);
        draft.change(&record.join("id"), Change::Set(Leaf::Id(kind, id.clone().into())));
        names.define(namespace, &id, record);
    }
}

pub fn is_same(a: Option<&dyn Reflect>, b: Option<&dyn Reflect>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a.is_equal(b as &dyn Any),
        (a, b) => a.is_none() && b.is_none(),
    }
}

fn copy_changes(before: &dyn Reflect, after: &dyn Reflect, other: &mut dyn Reflect) -> Option<()> {
    if is_same(Some(before), Some(after)) {
        return Some(());
    }
    let record = |value: &dyn Reflect| value.shape().record().map(|it| it.name);
    let parts = |old: [f32; 3], new: [f32; 3], own: [f32; 3]| {
        std::array::from_fn(|axis| if old[axis] == new[axis] { own[axis] } else { new[axis] })
    };
    let change = match (before.shape(), after.shape(), other.shape()) {
        (Shape::Leaf(Leaf::Vector(old)), Shape::Leaf(Leaf::Vector(new)), Shape::Leaf(Leaf::Vector(own))) => {
            Change::Set(Leaf::Vector(Vector(parts(old.0, new.0, own.0))))
        }
        (Shape::Leaf(Leaf::Angles(old)), Shape::Leaf(Leaf::Angles(new)), Shape::Leaf(Leaf::Angles(own))) => {
            Change::Set(Leaf::Angles(Angles(parts(old.0, new.0, own.0))))
        }
        (Shape::List(old), Shape::List(new), _) if new > old => {
            return (old..new).try_for_each(|index| other.push_copy(after.child(index)?));
        }
        (Shape::List(old), Shape::List(new), Shape::List(own)) if new < old => {
            let gone = (0..old).find(|index| !is_same(before.child(*index), after.child(*index)))?;
            Change::Remove((0..own).find(|index| is_same(other.child(*index), before.child(gone)))?)
        }
        (Shape::List(length), Shape::List(_), _) => {
            // Entries that have changed places are no reason to change what another list has there.
            let changed = (0..length).filter(|index| !is_same(before.child(*index), after.child(*index))).count();
            return match changed {
                1 => copy_each(before, after, other),
                _ => is_same(Some(before), Some(other)).then(|| other.assign(after as &dyn Any))?,
            };
        }
        _ if record(before).is_some() && record(before) == record(after) => {
            // A field of one variant means nothing to another.
            return (record(other) == record(after)).then(|| copy_each(before, after, other))?;
        }
        _ => return other.assign(after as &dyn Any),
    };
    other.change(change)
}

fn copy_each(before: &dyn Reflect, after: &dyn Reflect, other: &mut dyn Reflect) -> Option<()> {
    for (index, ((step, old), (_, new))) in before.children().zip(after.children()).enumerate() {
        // Entries with other ids are other things, though they lie at the same place in their lists.
        let is_its_like =
            other.child(index).is_some_and(|own| matches!(step, Step::Field(_)) || own.identity() == old.identity());
        if step != Step::Field("id") && is_its_like && !is_same(Some(old), Some(new)) {
            copy_changes(old, new, other.child_mut(index)?);
        }
    }
    Some(())
}
