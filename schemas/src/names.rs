//! Every id that a project defines, and where. The compiler resolves references against this; pickers list it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Project;
use crate::content::{Agent, Asset, SELF, Wire};
use crate::id::{self, Kind};
use crate::reflect::Leaf;
use crate::scope::{has_parameters, is_local_to_a_prefab};
use crate::site::{FilePath, Site, Step, differing};

/// The set within which an id is unique: a kind, and for kinds such as a quest's nodes, the site of their owner.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Namespace {
    pub kind: Kind,
    pub owner: Option<Site>,
}

impl From<Kind> for Namespace {
    fn from(kind: Kind) -> Self {
        Self { kind, owner: None }
    }
}

impl Namespace {
    pub fn within(owner: &Site, kind: Kind) -> Self {
        Self { kind, owner: Some(owner.clone()) }
    }

    /// The namespace of something of that kind that is, or would be, defined at `site`.
    pub fn of_definition(project: &Project, site: &Site, kind: Kind) -> Self {
        let around = |is_owner: &dyn Fn(Kind) -> bool| {
            site.ancestors().find(|it| project.at(it).and_then(|it| it.identity()).is_some_and(|it| is_owner(it.0)))
        };
        let owner = match kind.owner() {
            Some(owner) => around(&|found| found == owner),
            None if kind == Kind::TypedParameter => around(&has_parameters),
            None if is_local_to_a_prefab(kind) => around(&|found| found == Kind::Prefab),
            None => None,
        };
        Self { kind, owner }
    }

    /// The parameters that an expression at `site` can name: those of the flow or the timeline around it, or the
    /// sockets of the part.
    pub fn of_parameters(project: &Project, site: &Site) -> Self {
        let kind = match project.at(&site.truncated(0)).and_then(|asset| asset.identity()) {
            Some((Kind::Flow, _)) => Kind::FlowParameter,
            Some((Kind::Part, _)) => Kind::Socket,
            _ => Kind::Parameter,
        };
        Self::of_definition(project, site, kind)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub name: Arc<str>,
    /// The record that has the id.
    pub site: Site,
}

/// Most owners have a few hooks or nodes, among which a search is quicker than a map is to make.
const FEW: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
struct Table {
    /// In the order of files and then of fields, with duplicates. The compiler numbers things in this same order.
    definitions: Vec<Definition>,
    /// Empty while there are few.
    first: FxHashMap<Arc<str>, usize>,
    has_duplicates: bool,
}

impl Table {
    fn position(&self, name: &str) -> Option<usize> {
        match self.first.is_empty() {
            true => self.definitions.iter().position(|it| *it.name == *name),
            false => self.first.get(name).copied(),
        }
    }

    fn push(&mut self, definition: Definition) {
        let position = self.definitions.len();
        if position == FEW {
            self.first = self.definitions.iter().enumerate().rev().map(|(at, it)| (it.name.clone(), at)).collect();
        }
        self.has_duplicates |= match position < FEW {
            true => self.position(&definition.name).is_some(),
            false => *self.first.entry(definition.name.clone()).or_insert(position) != position,
        };
        if position == 0 {
            self.definitions.reserve_exact(1);
        }
        self.definitions.push(definition);
    }

    fn in_file(&self, file: &FilePath) -> &[Definition] {
        let rest = &self.definitions[self.definitions.partition_point(|it| it.site.file < *file)..];
        &rest[..rest.partition_point(|it| it.site.file == *file)]
    }

    /// With `fresh` in place of what some files defined. It is the same table if they define what they did.
    fn replacing(self: &Arc<Self>, files: &BTreeSet<&FilePath>, fresh: &[Definition]) -> Arc<Self> {
        if files.iter().flat_map(|file| self.in_file(file)).eq(fresh) {
            return self.clone();
        }
        let kept = self.definitions.iter().filter(|it| !files.contains(&it.site.file));
        let mut definitions = Vec::from_iter(kept.chain(fresh));
        definitions.sort_by_key(|it| &it.site.file);
        let mut table = Self::default();
        definitions.into_iter().for_each(|it| table.push(it.clone()));
        Arc::new(table)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    tables: FxHashMap<Namespace, Arc<Table>>,
}

impl Names {
    pub fn of(project: &Project) -> Self {
        Self::in_assets(project.assets.iter())
    }

    /// The names of `project`, given that these are those of `earlier`. It goes through only the assets that differ.
    pub fn after(&self, earlier: &Project, project: &Project) -> Self {
        let edited = differing(&earlier.assets, &project.assets, Asset::is_same_as);
        let changed = BTreeSet::from_iter(edited.iter().map(|(file, _)| *file));
        let mut names = Self::in_assets(edited.into_iter().filter_map(|(file, asset)| Some((file, asset?))));
        names.tables.reserve(self.tables.len().saturating_sub(names.tables.len()));
        for (namespace, table) in &self.tables {
            let table = match &namespace.owner {
                Some(owner) if changed.contains(&owner.file) => continue,
                Some(_) => table.clone(),
                None => table.replacing(&changed, names.all(namespace)),
            };
            if !table.definitions.is_empty() {
                names.tables.insert(namespace.clone(), table);
            }
        }
        names
    }

    fn in_assets<'a>(assets: impl Iterator<Item = (&'a FilePath, &'a Asset)>) -> Self {
        let mut names = Self::default();
        for (file, asset) in assets {
            // The latest record of each kind. An id is its record's first field, so an owner comes before its own.
            let mut latest = vec![None::<Vec<Step>>; Kind::ALL.len()];
            let is_prefab = matches!(asset, Asset::Prefab(_));
            if is_prefab {
                names.define(Namespace::within(&Site::of(file), Kind::Object), SELF, Site::of(file));
            }
            asset.reflect().for_each_leaf(&mut |path, leaf| {
                // What an override holds is defined by the part that it is laid over.
                if let (Leaf::Id(kind, name), [record @ .., Step::Field("id")]) = (leaf, path)
                    && !record.contains(&Step::Field("overrides"))
                {
                    let site = |path: &[Step]| Site { file: file.clone(), path: path.to_vec() };
                    let owner = kind.owner().and_then(|owner| latest[owner as usize].as_deref());
                    let mut owner = owner.filter(|owner| record.starts_with(owner)).map(site);
                    if kind == Kind::TypedParameter || (is_prefab && is_local_to_a_prefab(kind)) {
                        owner = Some(site(&record[..record.len() - 2]));
                    }
                    names.define(Namespace { kind, owner }, &name, site(record));
                    record.clone_into(latest[kind as usize].get_or_insert_default());
                }
            });
        }
        names
    }

    pub fn define(&mut self, namespace: Namespace, name: &str, site: Site) {
        Arc::make_mut(self.tables.entry(namespace).or_default()).push(Definition { name: name.into(), site });
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &Namespace> {
        self.tables.keys()
    }

    /// Every definition, with its kind and, if it is a duplicate, the first of its name.
    pub fn definitions(&self) -> impl Iterator<Item = (Kind, &Definition, Option<&Definition>)> {
        self.tables.iter().flat_map(|(namespace, table)| {
            table.definitions.iter().enumerate().map(move |(position, definition)| {
                let first = table.has_duplicates.then(|| table.position(&definition.name)).flatten();
                (namespace.kind, definition, first.filter(|first| *first < position).map(|it| &table.definitions[it]))
            })
        })
    }

    pub fn all(&self, namespace: &Namespace) -> &[Definition] {
        self.tables.get(namespace).map_or(&[], |table| &table.definitions)
    }

    /// The position among [`Self::all`] of the first definition of a name.
    pub fn position(&self, namespace: &Namespace, name: &str) -> Option<usize> {
        self.tables.get(namespace)?.position(name)
    }

    pub fn site(&self, namespace: &Namespace, name: &str) -> Option<&Site> {
        Some(&self.all(namespace)[self.position(namespace, name)?].site)
    }

    /// `wanted`, with a number added if it is taken. A line always gets one that no line has had, since sheets,
    /// translations and save games may still know the deleted ones.
    pub fn free_id(&self, namespace: &Namespace, wanted: &str) -> String {
        let is_taken = |name: &str| self.position(namespace, name).is_some();
        if namespace.kind == Kind::Line { id::unheard_of(wanted, is_taken) } else { id::unique(wanted, is_taken) }
    }

    /// The namespace in which the reference at `site` is looked up. For an owned kind, the owner is the one that the
    /// same record names, as in `QuestAt(quest, node)`, or that an argument list is for; otherwise the one around it.
    /// A wire's plug and socket are those of the parts that its bays begin with.
    pub fn namespace_of_reference(&self, project: &Project, site: &Site, kind: Kind) -> Namespace {
        if kind == Kind::TypedParameter {
            return Namespace { kind, owner: self.callee(project, &site.truncated(site.path.len().saturating_sub(3))) };
        }
        let Some(owner_kind) = kind.owner() else { return kind.into() };
        if let (Some(wire), Some(agent)) =
            (project.get::<Wire>(&site.parent()), project.get::<Agent>(&site.truncated(0)))
            && owner_kind == Kind::Part
        {
            let bay = agent.bays.iter().find(|bay| bay.id == *if kind == Kind::Plug { &wire.from } else { &wire.to });
            return Namespace {
                kind,
                owner: bay.and_then(|bay| self.site(&owner_kind.into(), bay.part.as_ref()?)).cloned(),
            };
        }
        let record = match site.path[..] {
            [.., Step::Field("arguments"), Step::Index(_), _] => site.truncated(site.path.len() - 3),
            _ => site.parent(),
        };
        let mut fields = project.at(&record).into_iter().flat_map(|record| record.children());
        let named =
            fields.find_map(|(step, field)| field.as_id().filter(|id| id.0 == owner_kind && step != "id".into()));
        match named {
            Some((_, owner)) => Namespace { kind, owner: self.site(&owner_kind.into(), owner).cloned() },
            None => Namespace::of_definition(project, site, kind),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quest(id: &str) -> String {
        format!(r#"Quest(id: "{id}", nodes: [(id: "{id}_begins")])"#)
    }

    #[test]
    fn names_after_an_edit_are_as_if_gathered_afresh() {
        let earlier = Project::load([("a.ron", quest("first")), ("c.ron", quest("last"))]);
        let mut with_a_duplicate = earlier.clone();
        with_a_duplicate.assets.extend(Project::load([("b.ron", quest("last"))]).assets);
        let mut with_one_changed = earlier.clone();
        with_one_changed.assets.extend(Project::load([("a.ron", quest("other"))]).assets);
        for project in [with_a_duplicate, with_one_changed, Project::default()] {
            assert_eq!(Names::of(&earlier).after(&earlier, &project), Names::of(&project));
            assert_eq!(Names::of(&project).after(&project, &earlier), Names::of(&earlier));
        }
    }
}
