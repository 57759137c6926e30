//! Making one edit to many things at once.

use std::any::Any;

use throughline_schemas::content::{Angles, Vector};
use throughline_schemas::reflect::{Change, Leaf, Reflect, Shape};
use throughline_schemas::site::{Site, Step};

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
    }
    Some(result)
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
        (Shape::List(_), Shape::List(_), _) => return copy_each(before, after, other),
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
        let is_its_like = other.child(index).is_some_and(|own| own.identity() == old.identity());
        if step != Step::Field("id") && is_its_like && !is_same(Some(old), Some(new)) {
            copy_changes(old, new, other.child_mut(index)?);
        }
    }
    Some(())
}
