//! Sets aside the warnings that their assets waive.

use std::collections::{BTreeSet, HashMap};

use throughline_schemas::Project;
use throughline_schemas::content::{WAIVERS, Waiver};
use throughline_schemas::problem::{Problem, Severity};
use throughline_schemas::site::{FilePath, Site};

use crate::rules::{invalid_waiver, unused_waiver};
use crate::{Analysis, Rule};

/// A warning that is not reported.
#[derive(Clone, Debug)]
pub struct Waived {
    pub problem: Problem,
    pub waiver: Site,
}

fn of<'a>(project: &'a Project, file: &FilePath) -> impl Iterator<Item = (Site, &'a Waiver)> + use<'a> {
    let list = Site::of(file).join(WAIVERS);
    let waivers = project.get::<Vec<Waiver>>(&list).into_iter().flatten();
    waivers.enumerate().map(move |(index, waiver)| (list.join(index), waiver))
}

pub(crate) fn all(project: &Project) -> impl Iterator<Item = (Site, &Waiver)> {
    project.assets.keys().flat_map(|file| of(project, file))
}

/// The ids of the things within its asset that a site lies in, from the innermost.
fn ids_around<'a>(project: &'a Project, site: &Site) -> impl Iterator<Item = &'a str> {
    site.ancestors().filter(|it| !it.path.is_empty()).filter_map(|it| Some(project.at(&it)?.identity()?.1))
}

impl Rule {
    pub fn can_be_waived(&self) -> bool {
        self.code.severity == Severity::Warning
            && ![invalid_waiver::RULE.code, unused_waiver::RULE.code].contains(&self.code)
    }
}

/// Waives a warning for the thing that it is about, and for nothing else in its asset.
pub fn waive(project: &mut Project, problem: &Problem, reason: &str) -> Option<()> {
    Rule::named(problem.code.name).filter(|rule| rule.can_be_waived() && !reason.trim().is_empty())?;
    // The outermost, since such ids as hooks' repeat within an asset.
    let only = ids_around(project, &problem.site).last().unwrap_or_default().into();
    let waiver = Waiver { code: problem.code.name.into(), only, reason: reason.trim().into() };
    project.get_mut::<Vec<Waiver>>(&problem.site.truncated(0).join(WAIVERS))?.push(waiver);
    Some(())
}

impl Analysis {
    pub(crate) fn apply_waivers(&mut self) {
        let project = &self.project;
        // A faulty waiver is reported itself. It works meanwhile, so that its warning is not a second problem.
        let waivers = all(project).filter_map(|(site, it)| Some((site, invalid_waiver::meant_rule(it)?, &*it.only)));
        let mut by_scope = HashMap::new();
        for (site, rule, only) in waivers.filter(|(_, rule, _)| rule.can_be_waived()) {
            by_scope.entry((site.file.clone(), rule.code.name, only)).or_insert(site);
        }
        for problem in std::mem::take(&mut self.problems) {
            let mut scopes = ids_around(project, &problem.site).chain([""]).take_while(|_| !by_scope.is_empty());
            let waiver = scopes.find_map(|only| by_scope.get(&(problem.site.file.clone(), problem.code.name, only)));
            drop(scopes);
            match waiver {
                Some(waiver) => self.waived.push(Waived { problem, waiver: waiver.clone() }),
                None => self.problems.push(problem),
            }
        }
        let used: BTreeSet<_> = self.waived.iter().map(|it| &it.waiver).collect();
        let unused = unused_waiver::check(self, &used);
        self.problems.extend(unused);
    }
}
