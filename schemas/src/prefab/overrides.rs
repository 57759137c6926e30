//! Between a part's fields and the overrides that stand for them.

use crate::content::{Override, PartField, PartPath};
use crate::reflect::{Change, Reflect, Shape};
use crate::site::Step;

/// The lists whose entries are overridden field by field, so that the prefab's edits still reach the rest of them.
const RULE_LISTS: [&str; 2] = ["interactions", "hooks"];

/// Whether a variant such as `GrabHints` is named after a field such as `grab_hints`.
fn is_named_after(variant: &str, field: &str) -> bool {
    variant.bytes().map(|it| it.to_ascii_lowercase()).eq(field.bytes().filter(|it| *it != b'_'))
}

/// The path, within a part, of the field that an override sets. `None` if the part has no such field.
pub fn target(part: &dyn Reflect, overridden: &Override) -> Option<Vec<Step>> {
    let mut path = Vec::new();
    if !overridden.within.is_empty() {
        let (list, rules) = RULE_LISTS.into_iter().find_map(|list| Some((list, part.at(&[list.into()])?)))?;
        let (index, _) =
            rules.children().find(|(_, rule)| rule.identity().is_some_and(|it| it.1 == overridden.within))?;
        path = vec![list.into(), index];
    }
    let (variant, holder) = (overridden.set.shape().record()?.name, part.at(&path)?.shape().record()?);
    path.push(holder.fields.iter().find(|field| is_named_after(variant, field.name))?.name.into());
    Some(path)
}

/// The overrides that make one part of another. `None` if they differ in what cannot be overridden, such as the id.
pub fn differences(part: &PartPath, from: &dyn Reflect, to: &dyn Reflect) -> Option<Vec<Override>> {
    let mut found = Vec::new();
    for ((step, old), (_, new)) in from.children().zip(to.children()).filter(|(old, new)| !old.1.is_equal(new.1)) {
        let Step::Field(name) = step else { return None };
        match RULE_LISTS.contains(&name).then(|| within_rules(part, old, new)).flatten() {
            Some(overrides) => found.extend(overrides),
            None => found.push(Override { part: part.clone(), within: String::new(), set: field(name, new)? }),
        }
    }
    Some(found)
}

/// `None` unless the two lists have the same rules, with the same triggers.
fn within_rules(part: &PartPath, from: &dyn Reflect, to: &dyn Reflect) -> Option<Vec<Override>> {
    if from.children().count() != to.children().count() {
        return None;
    }
    let mut found = Vec::new();
    for ((_, old), (_, new)) in from.children().zip(to.children()) {
        let within = old.identity()?.1;
        found.extend(differences(part, old, new)?.into_iter().map(|it| Override { within: within.into(), ..it }));
    }
    Some(found)
}

fn field(name: &str, value: &dyn Reflect) -> Option<PartField> {
    let mut field = PartField::default();
    let Shape::Choice { variants, .. } = field.shape() else { return None };
    field.change(Change::Variant(variants.iter().position(|it| is_named_after(it.name, name))?))?;
    field.child_mut(0)?.assign(value)?;
    Some(field)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Hook, Interaction, NavLink, Object, SpawnPoint, Volume};

    #[test]
    fn every_field_of_a_part_can_be_overridden_but_those_that_say_which_it_is() {
        let parts: [&dyn Reflect; 6] = [
            &Object::default(),
            &Volume::default(),
            &SpawnPoint::default(),
            &NavLink::default(),
            &Hook::default(),
            &Interaction::default(),
        ];
        for (step, value) in parts.into_iter().flat_map(|part| part.children()) {
            let Step::Field(name) = step else { unreachable!() };
            assert_eq!(field(name, value).is_some(), !["id", "parent", "on"].contains(&name), "{name}");
        }
    }
}
