//! What can be selected, and which of it is.

use throughline_document::Document;
use throughline_document::edits::prefab::with_parts;
use throughline_schemas::Project;
use throughline_schemas::reflect::Shape;
use throughline_schemas::site::{Site, Step};

use super::State;

/// While one of an instance's parts is selected: a revision of the document, in which its parts have sites.
#[derive(Default)]
pub struct Opened(Option<(u64, Project)>);

impl Opened {
    pub fn over<'a>(&'a self, document: &'a Document) -> &'a Project {
        let current = self.0.as_ref().filter(|(revision, _)| *revision == document.revision());
        current.map_or(document.project(), |(_, project)| project)
    }
}

/// The thing that is selected in order to see a site: the nearest entry of a list that has a view of its own, such as a
/// volume, a key, a declaration or an agent's goal, and otherwise the asset.
pub fn item_of(project: &Project, site: &Site) -> Site {
    let has_own_view = |entry: &Site| {
        let [.., Step::Field(list), Step::Index(_)] = entry.path[..] else { return false };
        let owner = project.at(&entry.parent().parent()).map(|owner| owner.shape());
        owner.as_ref().and_then(Shape::record).is_some_and(|owner| {
            owner.name == "Declarations"
                || matches!((owner.name, list), ("Core", "goals") | ("Part", "actions" | "sensors"))
                || owner.fields.iter().any(|it| it.name == list && it.hidden)
        })
    };
    site.ancestors().find(|it| has_own_view(it) && project.at(it).is_some()).unwrap_or(site.truncated(0))
}

/// The part of a selection that is at or within a site. A selection is kept in order, so this is quick.
pub fn within<'a>(selection: &'a [Site], outer: &Site) -> &'a [Site] {
    let rest = &selection[selection.partition_point(|site| site < outer)..];
    &rest[..rest.partition_point(|site| outer.contains(site))]
}

impl State {
    /// Call it when the selection or the document has changed.
    pub fn open_parts(&mut self) {
        self.opened =
            Opened(with_parts(self.document.project(), &self.selection).map(|it| (self.document.revision(), it)));
    }

    pub fn keep_parts_open(&mut self) {
        if self.opened.0.as_ref().is_some_and(|(revision, _)| *revision != self.document.revision()) {
            self.open_parts();
        }
    }

    pub fn selected_within(&self, outer: &Site) -> &[Site] {
        within(&self.selection, outer)
    }

    /// The things in an asset's lists, but for those that are hidden or locked.
    pub fn pickable_items(&self, asset: &Site) -> Vec<Site> {
        let project = self.project();
        let Some(content) = project.at(asset) else { return Vec::new() };
        let (unpickable, mut items) = (self.remembered.marks.unpickable_things(project), Vec::new());
        for (list, entries) in content.children() {
            for (entry, _) in entries.children().filter(|(_, it)| it.identity().is_some()) {
                let site = asset.join(list).join(entry);
                if item_of(project, &site) == site && unpickable.binary_search(&site).is_err() {
                    items.push(site);
                }
            }
        }
        items
    }
}
