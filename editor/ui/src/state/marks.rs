//! The things of levels that the outliner has hidden or locked.

use std::collections::HashSet;

use throughline_document::edits::with_belongings;
use throughline_schemas::Project;
use throughline_schemas::content::Asset;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

#[derive(Default)]
pub struct Marks {
    pub hidden: HashSet<(Kind, String)>,
    pub locked: HashSet<(Kind, String)>,
}

impl Marks {
    /// Whether it is hidden, and whether it is locked.
    pub fn flags(&self, kind: Kind, id: &str) -> (bool, bool) {
        let has = |set: &HashSet<(Kind, String)>| !set.is_empty() && set.contains(&(kind, id.to_owned()));
        (has(&self.hidden), has(&self.locked))
    }

    pub fn locked_things(&self, project: &Project) -> Vec<Site> {
        marked_things(project, &self.locked)
    }

    pub fn unpickable_things(&self, project: &Project) -> Vec<Site> {
        marked_things(project, &(&self.hidden | &self.locked))
    }

    pub fn rename(&mut self, kind: Kind, old: &str, new: &str) {
        for set in [&mut self.hidden, &mut self.locked] {
            if set.remove(&(kind, old.into())) {
                set.insert((kind, new.into()));
            }
        }
    }
}

/// The things of every level that are in a set, with all that is below them, in order.
fn marked_things(project: &Project, set: &HashSet<(Kind, String)>) -> Vec<Site> {
    if set.is_empty() {
        return Vec::new();
    }
    let mut marked = Vec::new();
    for (file, asset) in project.assets.iter().filter(|(_, it)| matches!(it, Asset::Level(_) | Asset::Prefab(_))) {
        let site = Site::of(file);
        for (list, things) in asset.reflect().children() {
            for (at, thing) in things.children() {
                if thing.identity().is_some_and(|(kind, id)| set.contains(&(kind, id.into()))) {
                    marked.push(site.join(list).join(at));
                }
            }
        }
    }
    with_belongings(project, &marked)
}
