//! Lays prefabs' instances out as ordinary objects, volumes, spawn points, links and variables.
//!
//! A level's parts are added at the ends of its lists, so every site of the project means the same in its expansion. A
//! part keeps its prefab's words: the compiler gives those their meaning for each instance.

mod level;
mod overrides;
mod parts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use self::level::{ExpandedLevel, Origin, Placement, Prefabs, as_level};
pub use self::overrides::{differences, target};
pub use self::parts::{PartSite, look_of};
use crate::Project;
use crate::content::{Asset, Declarations, Level, Look, Object, Prefab, PrefabInstance, Variable};
use crate::problem::Problem;
use crate::site::{FilePath, Site, Step};

/// No project's file has these paths. This one holds each instance's variables.
const VARIABLES: &str = "~variables";
/// This level holds one instance of each prefab that has no other, so that those are checked too. Nobody gets there.
const SPECIMENS: &str = "~prefabs";

#[derive(Debug, Default)]
pub struct Expansion {
    /// Only the levels that have instances.
    levels: BTreeMap<FilePath, ExpandedLevel>,
    variables: Arc<Declarations>,
    /// Of each of those, in its prefab.
    variable_sites: Vec<Site>,
}

impl Expansion {
    pub fn of(project: &Project) -> Self {
        let (prefabs, mut expansion) = (Prefabs::of(project), Self::default());
        if prefabs.is_empty() {
            return expansion;
        }
        for (site, level) in project.all::<Level>() {
            if level.objects.iter().any(|object| object.instance().is_some()) {
                expansion.levels.insert(site.file.clone(), prefabs.expand(&site, level, true));
            }
        }
        expansion.add_specimens(project, &prefabs);

        let mut variables = Vec::new();
        for Placement { id, prefab, .. } in expansion.levels.values().flat_map(|level| &level.placements) {
            for (index, own) in project.get::<Prefab>(prefab).into_iter().flat_map(|it| &it.variables).enumerate() {
                variables.push(Variable { id: format!("{id}/{}", own.id).into(), ..own.clone() });
                expansion.variable_sites.push(prefab.item("variables", index));
            }
        }
        expansion.variables = Arc::new(Declarations { id: VARIABLES.into(), variables, ..Declarations::default() });
        expansion
    }

    fn add_specimens(&mut self, project: &Project, prefabs: &Prefabs) {
        let placed = BTreeSet::from_iter(self.levels.values().flat_map(|it| &it.placements).map(|it| &it.prefab));
        let mut level = Level { id: SPECIMENS.into(), ..Level::default() };
        for (_, prefab) in project.all::<Prefab>().filter(|(site, _)| !placed.contains(site)) {
            let look = Look::Prefab(Box::new(PrefabInstance { prefab: prefab.id.clone(), ..Default::default() }));
            level.objects.push(Arc::new(Object { id: format!("~{}", prefab.id).into(), look, ..Object::default() }));
        }
        if !level.objects.is_empty() {
            let file = FilePath::from(SPECIMENS);
            self.levels.insert(file.clone(), prefabs.expand(&Site::of(&file), &level, true));
        }
    }

    /// The project that it was made from, with the parts in it.
    pub fn over(&self, project: &Project) -> Project {
        let mut expanded = project.clone();
        for (file, ExpandedLevel { level, .. }) in &self.levels {
            expanded.assets.insert(file.clone(), Asset::Level(level.clone()));
        }
        if !self.variable_sites.is_empty() {
            expanded.assets.insert(VARIABLES.into(), Asset::Declarations(self.variables.clone()));
        }
        expanded
    }

    pub fn is_empty(&self) -> bool {
        self.levels.is_empty()
    }

    /// Cycles, overrides of parts that are gone, and the like. Their sites are the author's own.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.levels.values().flat_map(|level| &level.problems)
    }

    pub fn levels(&self) -> impl Iterator<Item = (&FilePath, &ExpandedLevel)> {
        self.levels.iter()
    }

    /// The instance whose part a site is in.
    pub fn placement(&self, site: &Site) -> Option<&Placement> {
        let level = self.levels.get(&site.file)?;
        Some(&level.placements[level.origin(&site.path)?.placement?])
    }

    /// Whether a site is of the object that a spawner's copy hangs from.
    pub fn is_a_copy(&self, site: &Site) -> bool {
        self.levels.get(&site.file).and_then(|level| level.origin(&site.path)).is_some_and(|it| it.placement.is_none())
    }

    /// Whether a site is in something that no author wrote there.
    pub fn is_derived(&self, site: &Site) -> bool {
        is_specimen(site)
            || *site.file == *VARIABLES
            || self.levels.get(&site.file).is_some_and(|level| level.origin(&site.path).is_some())
    }

    /// Where what is at a site was written: for a part, in its prefab or in an override. `None` if nobody wrote it.
    pub fn authored(&self, site: &Site) -> Option<Site> {
        if *site.file == *VARIABLES {
            let [_, Step::Index(index), ref rest @ ..] = site.path[..] else { return None };
            return Some(self.variable_sites.get(index)?.extended(rest));
        }
        let found = match self.levels.get(&site.file).and_then(|level| level.origin(&site.path)) {
            Some(origin) => origin.site_of(&site.path[2..]),
            None => site.clone(),
        };
        (!is_specimen(&found)).then_some(found)
    }

    /// The instance that an author placed, if a site is in one of its parts.
    pub fn instance(&self, site: &Site) -> Option<Site> {
        let origin = self.levels.get(&site.file).filter(|_| !is_specimen(site))?.origin(&site.path)?;
        Some(site.truncated(0).item("objects", origin.instance))
    }

    /// Where an author sees what is at a site: for a part, within its instance.
    pub fn seen(&self, site: &Site) -> Option<Site> {
        match (&site.path[..], self.levels.get(&site.file).filter(|_| !is_specimen(site))) {
            ([Step::Field(list), Step::Index(index), ..], Some(level)) => Some(level.site_of(site, list, *index)),
            _ => self.authored(site),
        }
    }

    /// Moves problems to where their causes were written. One that many instances share is told once.
    pub fn trace_back(&self, problems: &mut Vec<Problem>) {
        let mut told = BTreeSet::new();
        problems.retain_mut(|problem| {
            let (is_derived, Some(site)) = (self.is_derived(&problem.site), self.authored(&problem.site)) else {
                return false;
            };
            problem.related = problem.related.as_ref().and_then(|it| self.authored(it));
            problem.site = site;
            let start = problem.range.as_ref().map(|range| range.start);
            told.insert((
                problem.code.name,
                problem.site.clone(),
                start,
                (!is_derived).then(|| problem.message.clone()),
            ))
        });
    }
}

/// Whether an id is of a prefab that has no instance, or of one of its parts or variables.
pub fn is_a_specimens(id: &str) -> bool {
    id.starts_with('~')
}

/// Whether a site is in the level of the prefabs that have no instance.
pub fn is_specimen(site: &Site) -> bool {
    *site.file == *SPECIMENS
}
