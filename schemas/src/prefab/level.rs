//! Expands the instances of one level.

use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::{PartSite, is_specimen, look_of, target};
use crate::Project;
use crate::content::{
    Level, Look, NavLink, Object, PART_LISTS, Parts, Prefab, PrefabInstance, SELF, SpawnPoint, Vector, affine,
};
use crate::id::Id;
use crate::problem::{Code, Problem};
use crate::reflect::{Change, Leaf, Reflect, Shape};
use crate::site::{Site, Step};

/// For one level. Prefabs that each hold a few of the next would otherwise fill all memory.
const MOST_PARTS: usize = 500_000;
const MOST_DEPTH: usize = 16;

#[derive(Debug)]
pub struct ExpandedLevel {
    pub level: Arc<Level>,
    /// For each of [`PART_LISTS`], of the parts at its end.
    origins: [Vec<Origin>; 4],
    /// For each of them, how many entries the author's own level has.
    lengths: [usize; 4],
    pub placements: Vec<Placement>,
    has_copies: bool,
    pub(super) problems: Vec<Problem>,
}

/// One laying out of a prefab: for an instance, for one that is nested in it, or for a spawner's copy.
#[derive(Debug)]
pub struct Placement {
    /// Of the object that its parts hang from. Theirs begin with it.
    pub id: Arc<str>,
    pub prefab: Site,
    /// The object that has its arguments, among the expanded level's.
    pub holder: usize,
    /// From the prefab's axes to the level's.
    pub place: Affine3A,
}

/// Where a part came from.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The instance that the author placed, among the level's objects.
    pub instance: usize,
    /// `None` for the object that a spawner's copy hangs from.
    pub placement: Option<usize>,
    /// The part in its prefab.
    pub source: Site,
    /// Each path within the part that is overridden, with the site of its value. Later ones win.
    pub overrides: Vec<(Vec<Step>, Site)>,
}

impl Origin {
    /// Where what is at a path within the part was written.
    pub fn site_of(&self, path: &[Step]) -> Site {
        match self.overrides.iter().rfind(|(field, _)| path.starts_with(field)) {
            Some((field, value)) => value.extended(&path[field.len()..]),
            None => self.source.extended(path),
        }
    }
}

impl ExpandedLevel {
    /// Of the part that a path of the level leads into.
    pub fn origin(&self, path: &[Step]) -> Option<&Origin> {
        let [Step::Field(list), Step::Index(index), ..] = *path else { return None };
        let list = PART_LISTS.iter().position(|it| *it == list)?;
        self.origins[list].get(index.checked_sub(self.lengths[list])?)
    }

    /// The positions, in one of [`PART_LISTS`], of an instance's parts.
    pub fn parts_of(&self, instance: usize, list: &str) -> std::ops::Range<usize> {
        let list = PART_LISTS.iter().position(|it| *it == list).unwrap_or_default();
        let end_of = |limit| self.lengths[list] + self.origins[list].partition_point(|it| it.instance < limit);
        end_of(instance)..end_of(instance + 1)
    }

    /// The site, in the author's own level, of an entry of this one. A spawner stands for all of its copies' parts.
    pub fn site_of(&self, level: &Site, list: &'static str, index: usize) -> Site {
        let level = level.truncated(0);
        let Some(origin) = self.origin(&[list.into(), index.into()]) else { return level.item(list, index) };
        let instance = level.item("objects", origin.instance);
        if self.has_copies_of(origin.instance) {
            return instance;
        }
        PartSite { instance, list, index: index - self.parts_of(origin.instance, list).start }.site()
    }

    /// Where a part is among the entries of its list.
    pub fn position(&self, part: &PartSite) -> Option<usize> {
        let instance = part.instance.index().filter(|it| !self.has_copies_of(*it))?;
        self.parts_of(instance, part.list).nth(part.index)
    }

    fn has_copies_of(&self, instance: usize) -> bool {
        let is_a_copy = |index: usize| self.origins[0][index - self.lengths[0]].placement.is_none();
        self.has_copies && self.parts_of(instance, "objects").any(is_a_copy)
    }

    /// An instance's parts, as the level has them.
    pub fn parts(&self, instance: usize) -> Parts {
        let Level { objects, volumes, spawn_points, links, .. } = &*self.level;
        let range = |list| self.parts_of(instance, list);
        Parts {
            objects: objects[range("objects")].into(),
            volumes: volumes[range("volumes")].into(),
            spawn_points: spawn_points[range("spawn_points")].into(),
            links: links[range("links")].into(),
        }
    }
}

/// A prefab's own parts, as a level that holds nothing else.
pub fn as_level(prefab: &Prefab) -> Level {
    let Prefab { id, scene, objects, volumes, spawn_points, links, .. } = prefab.clone();
    Level { id: (*id).into(), scene, objects, volumes, spawn_points, links, ..Level::default() }
}

/// A project's prefabs, by their ids.
pub struct Prefabs<'a>(FxHashMap<&'a str, (Site, &'a Prefab)>);

impl<'a> Prefabs<'a> {
    pub fn of(project: &'a Project) -> Self {
        let mut all = FxHashMap::default();
        for (site, prefab) in project.all::<Prefab>() {
            all.entry(&*prefab.id).or_insert((site, prefab));
        }
        Self(all)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Without `copies`, a spawner is laid out as any other instance is, which is how an author sees it.
    pub fn expand(&self, site: &Site, level: &Level, copies: bool) -> ExpandedLevel {
        let lengths = [level.objects.len(), level.volumes.len(), level.spawn_points.len(), level.links.len()];
        let mut expander = Expander {
            prefabs: self,
            copies,
            has_any_scene: is_specimen(site),
            level: level.clone(),
            origins: Default::default(),
            placements: Vec::new(),
            problems: Vec::new(),
            layers: Vec::new(),
            instance: 0,
        };
        let by_id = FxHashMap::from_iter(level.objects.iter().map(|object| (&*object.id, &**object)));
        for (index, object) in level.objects.iter().enumerate().filter(|(_, it)| it.instance().is_some()) {
            expander.instance = index;
            let look = look_of(&site.item("objects", index));
            let place = place_of(object, |id| by_id.get(id).copied());
            if expander.add_instance(index, &look, place).is_none() {
                let message = format!("a level can have at most {MOST_PARTS} parts of prefabs, and this makes more");
                expander.problems.push(Problem::new(Code::INVALID_VALUE, look, message));
                break;
            }
        }
        let Expander { level, origins, placements, problems, .. } = expander;
        ExpandedLevel { level: Arc::new(level), origins, lengths, placements, has_copies: copies, problems }
    }
}

/// Within whatever its last ancestor is in.
fn place_of<'a>(object: &'a Object, find: impl Fn(&str) -> Option<&'a Object>) -> Affine3A {
    // Parents that run in a circle are the compiler's to report.
    let lineage = std::iter::successors(Some(object), |it| find(it.parent.as_deref()?)).take(256);
    lineage.fold(Affine3A::IDENTITY, |inner, it| affine(it.position, it.rotation, it.scale) * inner)
}

/// An instance that is being laid out.
struct Layer {
    object: Arc<Object>,
    /// Where its look was written.
    site: Site,
    /// The bytes of its parts' ids that come before their paths.
    prefix: usize,
    /// Of each of its overrides.
    is_used: Vec<bool>,
}

struct Expander<'a> {
    prefabs: &'a Prefabs<'a>,
    copies: bool,
    has_any_scene: bool,
    level: Level,
    origins: [Vec<Origin>; 4],
    placements: Vec<Placement>,
    problems: Vec<Problem>,
    /// From the outermost.
    layers: Vec<Layer>,
    instance: usize,
}

impl Expander<'_> {
    /// `None` once there are too many parts.
    fn add_instance(&mut self, holder: usize, site: &Site, place: Affine3A) -> Option<()> {
        let object = self.level.objects[holder].clone();
        let Some((instance, (source, prefab))) =
            object.instance().and_then(|it| Some((it, self.prefabs.0.get(&*it.prefab)?)))
        else {
            return Some(());
        };
        if let Some(problem) = self.obstacle(instance, prefab, site) {
            self.problems.push(problem);
            return Some(());
        }

        let is_used = vec![false; instance.overrides.len()];
        self.layers.push(Layer { object: object.clone(), site: site.clone(), prefix: 0, is_used });
        if !instance.is_a_spawner() || !self.copies {
            self.add_parts(Placement { id: object.id.shared(), prefab: source.clone(), holder, place }, prefab)?;
        } else {
            for number in 1..=instance.copies {
                let (id, parent) = (Id::from(format!("{}/{number}", object.id)), Some(object.id.clone()));
                let copy = Object { id: id.clone(), name: object.name().into(), parent, ..Object::default() };
                self.level.objects.push(Arc::new(copy));
                let spawner = site.parent().parent();
                self.origins[0].push(Origin {
                    instance: self.instance,
                    placement: None,
                    source: spawner,
                    overrides: Vec::new(),
                });
                self.add_parts(Placement { id: id.shared(), prefab: source.clone(), holder, place }, prefab)?;
            }
        }

        let is_used = self.layers.pop()?.is_used;
        for (index, overridden) in instance.overrides.iter().enumerate().filter(|(index, _)| !is_used[*index]) {
            let path = [overridden.part.split().1, &overridden.within].join(" ");
            let message = format!("this overrides `{}`, which `{}` does not have", path.trim_end(), prefab.id);
            self.problems.push(Problem::new(Code::STALE_OVERRIDE, site.item("overrides", index), message));
        }
        Some(())
    }

    /// Why an instance cannot be laid out.
    fn obstacle(&self, instance: &PrefabInstance, prefab: &Prefab, site: &Site) -> Option<Problem> {
        let is_around = |layer: &Layer| layer.object.instance().is_some_and(|outer| outer.prefab == instance.prefab);
        let has_meshes = || prefab.objects.iter().any(|object| matches!(object.look, Look::Mesh(_)));
        let (code, message) = if self.layers.iter().any(is_around) {
            (Code::CYCLE, format!("`{}` would be within itself", prefab.id))
        } else if self.layers.len() == MOST_DEPTH {
            (Code::INVALID_VALUE, format!("prefabs can be nested at most {MOST_DEPTH} deep"))
        } else if prefab.scene != self.level.scene && !self.has_any_scene && has_meshes() {
            let remedy = "give its objects models, and it can be placed anywhere";
            (
                Code::INVALID_VALUE,
                format!("`{}` has meshes of `{}`, which is not the scene here: {remedy}", prefab.id, prefab.scene),
            )
        } else {
            return None;
        };
        Some(Problem::new(code, site.join("prefab"), message))
    }

    fn add_parts(&mut self, placement: Placement, prefab: &Prefab) -> Option<()> {
        if self.origins.iter().map(Vec::len).sum::<usize>() > MOST_PARTS {
            return None;
        }
        self.layers.last_mut()?.prefix = placement.id.len() + 1;
        let (index, first, place) = (self.placements.len(), self.level.objects.len(), placement.place);
        self.placements.push(placement);
        for (list, name) in PART_LISTS.into_iter().enumerate() {
            for (step, part) in (prefab as &dyn Reflect).at(&[name.into()])?.children() {
                self.add_part(index, list, step, part)?;
            }
        }

        let (own, first_origin) = (first..self.level.objects.len(), self.origins[0].len() - prefab.objects.len());
        for (offset, holder) in own.clone().enumerate() {
            let objects = &self.level.objects;
            if objects[holder].instance().is_some() {
                let within =
                    place_of(&objects[holder], |id| Some(objects[own.clone()].iter().find(|it| *it.id == *id)?));
                let look = self.origins[0][first_origin + offset].site_of(&["look".into(), Step::PAYLOAD]);
                self.add_instance(holder, &look, place * within)?;
            }
        }
        Some(())
    }

    fn add_part(&mut self, placement: usize, list: usize, step: Step, original: &dyn Reflect) -> Option<()> {
        let (Placement { id: root, prefab, place, .. }, name) = (&self.placements[placement], PART_LISTS[list]);
        let (kind, own_id) = original.identity()?;
        let id = format!("{root}/{own_id}");
        let entries = (&mut self.level as &mut dyn Reflect).at_mut(&[name.into()])?;
        entries.push_copy(original)?;
        let Shape::List(length) = entries.shape() else { return None };
        let part = entries.child_mut(length - 1)?;

        let mut overrides = Vec::new();
        for layer in self.layers.iter_mut().rev() {
            for (index, overridden) in layer.object.instance()?.overrides.iter().enumerate() {
                if overridden.part.split() == (name, path_within(&id[layer.prefix..]).as_str())
                    && let Some(field) = target(part, overridden)
                    && let Some((step, value)) = (&overridden.set as &dyn Reflect).children().next()
                    && part.at_mut(&field)?.assign(value).is_some()
                {
                    layer.is_used[index] = true;
                    overrides.push((field, layer.site.item("overrides", index).join("set").join(step)));
                }
            }
        }

        part.child_mut(0)?.change(Change::Set(Leaf::Id(kind, id.into())))?;
        if let Some(parent) = part.at_mut(&["parent".into()]).and_then(|it| it.downcast_mut::<Option<Id<Object>>>()) {
            let own = parent.as_deref().filter(|it| *it != SELF);
            *parent = Some(own.map_or_else(|| (**root).into(), |own| format!("{root}/{own}").into()));
        }
        let carry = |point: &mut Vector| *point = place.transform_point3((*point).into()).into();
        if let Some(object) = part.downcast_mut::<Object>().filter(|it| it.name.is_empty()) {
            object.name = own_id.into();
        } else if let Some(spawn_point) = part.downcast_mut::<SpawnPoint>() {
            carry(&mut spawn_point.position);
        } else if let Some(link) = part.downcast_mut::<NavLink>() {
            carry(&mut link.position);
            carry(&mut link.to);
        }
        let source = prefab.join(name).join(step);
        self.origins[list].push(Origin { instance: self.instance, placement: Some(placement), source, overrides });
        Some(())
    }
}

/// Without the numbers of spawners' copies, since one override is for them all.
fn path_within(id: &str) -> String {
    Vec::from_iter(id.split('/').filter(|step| step.parse::<u32>().is_err())).join("/")
}
