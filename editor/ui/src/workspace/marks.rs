//! Hide, lock and solo, which are no part of the project: what they protect, and keeping them through renames.

use std::ptr::addr_eq;

use throughline_document::edits;
use throughline_schemas::Project;
use throughline_schemas::content::Asset;
use throughline_schemas::id::Kind;
use throughline_schemas::prefab::PartSite;
use throughline_schemas::reflect::{Reflect, Shape};
use throughline_schemas::site::Site;

use super::Workspace;

/// An entry of one of an asset's lists that has got another id.
struct Renamed<'a> {
    asset: Site,
    kind: Kind,
    old: &'a str,
    new: &'a str,
    /// Another entry has the new id too.
    clashes: bool,
}

/// A list in which just one id differs has had a rename. Looking afterwards covers undo, redo and Esc as well.
fn renames<'a>(before: &'a Project, after: &'a Project) -> Vec<Renamed<'a>> {
    let id = |entry: &'a dyn Reflect| entry.identity();
    let is_shared = |a: &dyn Reflect, b: &dyn Reflect| a.wrapped().zip(b.wrapped()).is_some_and(|(a, b)| addr_eq(a, b));
    let mut found = Vec::new();
    for (file, asset) in &after.assets {
        // Only levels and timelines have things to mark.
        let earlier = matches!(asset, Asset::Level(_) | Asset::Timeline(_)).then(|| before.assets.get(file));
        let Some(earlier) = earlier.flatten().filter(|earlier| !earlier.is_same_as(asset)) else { continue };
        for ((_, olds), (_, news)) in earlier.reflect().children().zip(asset.reflect().children()) {
            if !matches!((olds.shape(), news.shape()), (Shape::List(old), Shape::List(new)) if old == new) {
                continue;
            }
            let touched = olds.children().zip(news.children()).filter(|((_, old), (_, new))| !is_shared(*old, *new));
            let changed =
                touched.filter_map(|((_, old), (_, new))| id(old).zip(id(new)).filter(|(old, new)| old != new));
            if let [((kind, old), (_, new))] = Vec::from_iter(changed.take(2))[..] {
                let clashes = olds.children().any(|(_, entry)| id(entry) == Some((kind, new)));
                found.push(Renamed { asset: Site::of(file), kind, old, new, clashes });
            }
        }
    }
    found
}

impl Workspace {
    pub(super) fn keep_marks(&mut self) {
        let (project, (revision, before)) = (self.state.document.project(), &self.marked);
        if *revision == self.state.document.revision() {
            return;
        }
        let renames = renames(before, project);
        // An id that is being typed may pass through one that is taken, whose marks must stay its own.
        if renames.iter().any(|it| it.clashes) {
            return;
        }
        for Renamed { asset, kind, old, new, .. } in renames {
            self.state.remembered.marks.rename(kind, old, new);
            if kind == Kind::Track && Some(asset) == self.state.remembered.animator.site() {
                self.state.remembered.animator.rename_track(old, new);
            }
        }
        self.state.remembered.animator.forget_deleted_tracks(project);
        self.marked = (self.state.document.revision(), project.clone());
    }

    /// The tracks and the things of levels that are locked, in order.
    pub(super) fn locked(&self) -> Vec<Site> {
        let project = self.state.project();
        let mut locked = self.state.remembered.marks.locked_things(project);
        locked.extend(self.state.remembered.animator.locked_tracks(project));
        locked.sort();
        locked
    }

    /// Which of some sites can be deleted without anything that is locked going too.
    pub(super) fn deletable(&self, sites: &[Site]) -> Vec<Site> {
        let (project, locked) = (self.state.project(), self.locked());
        let is_free = |site: &&Site| {
            locked.is_empty() || !any_within(&edits::with_belongings(project, std::slice::from_ref(site)), &locked)
        };
        sites.iter().filter(|site| PartSite::around(site).is_none()).filter(is_free).cloned().collect()
    }
}

/// Whether any of some sites is one of the `outer`, which are in order, or a part of one.
pub fn any_within(sites: &[Site], outer: &[Site]) -> bool {
    sites.iter().flat_map(Site::ancestors).any(|site| outer.binary_search(&site).is_ok())
}
