//! Turning an instance into ordinary things that do what it did. Instances that were nested in it stay instances.

use std::ops::Range;
use std::sync::Arc;

use throughline_schemas::content::{
    Condition, Effect, Level, Look, Object, PART_LISTS, Prefab, Rename, SELF, TypedValue, Variable, Vector,
};
use throughline_schemas::id::Kind;
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::reflect::{Leaf, Shape};
use throughline_schemas::rename::{Usage, remember, usages_of};
use throughline_schemas::site::Site;
use throughline_schemas::{Project, strings};

use super::{apply, instance_mut, prefab_of};
use crate::Draft;
use crate::edits::arguments::as_expression;
use crate::edits::create;
use crate::edits::level::{objects, tidy, world_of};

/// No author's prefab has this id.
const COPY: &str = "~unpacked";

/// The instance becomes a group of its parts, each with an id such as `chest_lid`.
pub fn unpack(draft: &mut Draft, site: &Site) -> Result<(), String> {
    let object = draft.get::<Object>(site).cloned().unwrap_or_default();
    if object.is_a_spawner() {
        return Err(format!("`{}` is a spawner, which has no parts until the game spawns some", object.id));
    }
    let copy = own_copy(draft, site).ok_or_else(|| format!("`{}` is not an instance of any prefab here", object.id))?;
    let mut rewrite = Rewrite { names: Names::of(draft), copy, instance: object, texts: Vec::new(), rules: Vec::new() };
    rewrite.parameters(draft)?;
    rewrite.finish(draft, site).ok_or_else(|| format!("`{}` could not be unpacked", rewrite.instance.id))
}

/// Gives an instance a prefab of its own, with its overrides in it, so that what names a part through it stands out.
fn own_copy(draft: &mut Draft, site: &Site) -> Option<Site> {
    let mut prefab = Prefab { id: COPY.into(), ..prefab_of(draft, site)?.1.clone() };
    prefab.objects.push(Arc::new(Object { id: SELF.into(), ..Object::default() }));
    let copy = draft.add_asset(prefab);
    let instance = instance_mut(draft, site)?;
    instance.prefab = COPY.into();
    let all = Vec::from_iter(0..instance.overrides.len());
    apply(draft, site, &all).map(|()| copy)
}

struct Rewrite {
    names: Names,
    copy: Site,
    instance: Object,
    /// What is to stand in some bytes of a site's text.
    texts: Vec<(Site, Range<usize>, String)>,
    /// The effects and conditions that only name a parameter, each with its value.
    rules: Vec<(Site, TypedValue)>,
}

impl Rewrite {
    fn parameters(&mut self, project: &Project) -> Result<(), String> {
        let arguments = self.instance.instance().map(|it| it.arguments.clone()).unwrap_or_default();
        let parameters = project.get::<Prefab>(&self.copy).into_iter().flat_map(|it| &it.parameters);
        for (index, parameter) in parameters.enumerate() {
            let given = arguments.iter().find(|it| it.parameter == parameter.id);
            let value = given.map_or(&parameter.default, |it| &it.value);
            let mut usages = usages_of(project, &self.names, &[self.copy.item("parameters", index)]);
            usages.retain(|usage| usage.site.file == self.copy.file);
            for usage in usages {
                self.write_out(project, usage, value).ok_or_else(|| {
                    format!(
                        "`{}` is {}, which cannot be written out where the prefab uses it",
                        parameter.id,
                        value.noun()
                    )
                })?;
            }
        }
        Ok(())
    }

    fn write_out(&mut self, project: &Project, Usage { site, range }: Usage, value: &TypedValue) -> Option<()> {
        let Shape::Leaf(leaf) = project.at(&site)?.shape() else { return None };
        let (range, text) = match (leaf, value) {
            (Leaf::Id(..), TypedValue::Condition(_) | TypedValue::Effects(_)) => {
                let rule = site.parent();
                project.get::<Effect>(&rule).map(drop).or(project.get::<Condition>(&rule).map(drop))?;
                self.rules.push((rule, value.clone()));
                return Some(());
            }
            (Leaf::Id(..), _) => (range, value.id()?.1.into()),
            (Leaf::Text(_), TypedValue::Text(text) | TypedValue::Words(text)) => (braces(range), text.clone()),
            (Leaf::Text(_), _) if let Some((_, id)) = value.id() => (braces(range), id.replace('_', " ")),
            (Leaf::Text(_), _) => (braces(range), as_expression(value)?),
            (_, TypedValue::Object(_)) => return None,
            (_, _) if let Some((_, id)) = value.id() => (range, id.replace('/', ".")),
            (_, TypedValue::Condition(condition)) if let Condition::Expression(it) = &**condition => {
                (range, format!("({})", it.0))
            }
            (_, TypedValue::Expression(it)) => (range, format!("({})", it.0)),
            _ => (range, as_expression(value)?),
        };
        self.texts.push((site, range, text));
        Some(())
    }

    /// Gives a part or a variable an id that is free where it is going.
    fn rename(&mut self, draft: &mut Draft, taken: &mut Names, record: &Site, asset: &Site) -> Option<()> {
        let (kind, old) = draft.at(record)?.identity().map(|(kind, id)| (kind, id.to_owned()))?;
        let (namespace, instance) = (Namespace::of_definition(draft, asset, kind), &*self.instance.id);
        let is_self = (kind, &*old) == (Kind::Object, SELF);
        let new = if is_self { instance.into() } else { taken.free_id(&namespace, &format!("{instance}_{old}")) };
        for Usage { site, range } in usages_of(draft, &self.names, std::slice::from_ref(record)) {
            // From outside, it is named by way of the instance.
            let start = if site.file == self.copy.file {
                Some(range.start)
            } else {
                range.start.checked_sub(instance.len() + 1)
            };
            self.texts.extend(start.map(|start| (site, start..range.end, new.clone())));
        }
        self.texts.push((record.join("id"), 0..old.len(), new.clone()));
        if !is_self {
            taken.define(namespace, &new, record.clone());
        }
        if !is_self && draft.get::<Level>(asset).is_some() {
            let from = format!("{instance}/{old}");
            remember(draft, Rename { kind: kind.noun().into(), within: String::new(), from, to: new });
        }
        // Timelines find it by its name.
        draft
            .get_mut::<Object>(record)
            .filter(|it| it.name.is_empty())
            .into_iter()
            .for_each(|it| it.name.clone_from(&old));
        Some(())
    }

    fn finish(&mut self, draft: &mut Draft, site: &Site) -> Option<()> {
        let (asset, mut taken) = (site.truncated(0), Names::of(draft));
        for list in PART_LISTS.into_iter().chain(["variables"]) {
            for index in 0..draft.at(&self.copy.join(list))?.children().count() {
                self.rename(draft, &mut taken, &self.copy.item(list, index), &asset)?;
            }
        }
        // Backwards, so that no change shifts one that is still to come.
        self.texts.sort_by(|a, b| (&b.0, b.1.start).cmp(&(&a.0, a.1.start)));
        for (site, range, new) in self.texts.drain(..) {
            strings::splice(draft, &site, range, &new)?;
        }
        self.rules.sort_by(|a, b| b.0.cmp(&a.0));
        for (rule, value) in self.rules.drain(..) {
            match value {
                TypedValue::Condition(condition) => *draft.get_mut::<Condition>(&rule)? = *condition,
                TypedValue::Effects(effects) => {
                    let at = rule.index()?;
                    draft.get_mut::<Vec<Effect>>(&rule.parent())?.splice(at..=at, effects);
                }
                _ => return None,
            }
        }
        let prefab = draft.get::<Prefab>(&self.copy)?.clone();
        draft.assets.remove(&self.copy.file);
        draft.get_mut::<Object>(site)?.look = Look::Empty;
        move_out(draft, &asset, &self.instance, prefab)
    }
}

fn braces(name: Range<usize>) -> Range<usize> {
    name.start - 1..name.end + 1
}

fn move_out(draft: &mut Draft, asset: &Site, instance: &Object, mut prefab: Prefab) -> Option<()> {
    prefab.objects.pop();
    let place = world_of(objects(draft, asset), Some(&instance.id));
    let carry = |point: &mut Vector| *point = tidy(place.transform_point3((*point).into()));
    let parents = prefab.objects.iter_mut().map(|it| &mut Arc::make_mut(it).parent);
    for parent in parents.chain(prefab.volumes.iter_mut().map(|it| &mut Arc::make_mut(it).parent)) {
        parent.get_or_insert_with(|| instance.id.clone());
    }
    prefab.spawn_points.iter_mut().for_each(|it| carry(&mut it.position));
    prefab.links.iter_mut().flat_map(|it| [&mut it.position, &mut it.to]).for_each(carry);

    let Prefab { objects, volumes, spawn_points, links, variables, .. } = prefab;
    extend(draft, &asset.join("objects"), objects)?;
    extend(draft, &asset.join("volumes"), volumes)?;
    extend(draft, &asset.join("spawn_points"), spawn_points)?;
    extend(draft, &asset.join("links"), links)?;
    if draft.get::<Prefab>(asset).is_some() {
        return extend(draft, &asset.join("variables"), variables);
    }
    for variable in variables {
        let site = create(draft, Kind::Variable, &variable.id)?;
        *draft.get_mut::<Variable>(&site)? = variable;
    }
    Some(())
}

fn extend<T: 'static>(draft: &mut Draft, list: &Site, entries: Vec<T>) -> Option<()> {
    draft.get_mut::<Vec<T>>(list).map(|list| list.extend(entries))
}
