//! Going to a place in the project: opening the view that shows it, selecting it, and focusing its field.

use throughline_schemas::Project;
use throughline_schemas::content::{Asset, Board, Dialogue, Timeline};
use throughline_schemas::reflect::Shape;
use throughline_schemas::site::{Site, Step};

use super::Workspace;
use super::dock::{Tab, has_tab};

/// The thing that is selected in order to see a site: the nearest entry of a list that has a view of its own, such as a
/// volume or a key, or a declaration, and otherwise the asset.
pub fn item_of(project: &Project, site: &Site) -> Site {
    let has_own_view = |entry: &Site| {
        let [.., Step::Field(list), Step::Index(_)] = entry.path[..] else { return false };
        let owner = project.at(&entry.parent().parent()).map(|owner| owner.shape());
        owner.as_ref().and_then(Shape::record).is_some_and(|owner| {
            owner.name == "Declarations" || owner.fields.iter().any(|it| it.name == list && it.hidden)
        })
    };
    site.ancestors().find(|it| has_own_view(it) && project.at(it).is_some()).unwrap_or(site.truncated(0))
}

impl Workspace {
    pub(super) fn open_first_views(&mut self) {
        let project = self.document.project();
        let level = project.start_level().map(|(site, _)| site);
        if let Some((timeline, _)) = project.all::<Timeline>().next() {
            self.animator.open(&timeline.file);
        }
        let first = level.or_else(|| {
            Some(project.all::<Dialogue>().max_by_key(|(_, it)| it.sections.iter().any(|it| &*it.id == "Start"))?.0)
        });
        first.iter().for_each(|first| self.open_tab(Tab::Asset(first.file.clone())));
        if let Some((board, _)) = self.document.project().clone().all::<Board>().next() {
            self.open_tab(Tab::Asset(board.file));
        }
        if self.analysis.errors().next().is_some() {
            self.open_tab(Tab::Problems);
        } else if self.animator.site().is_none() && self.document.project().all::<Dialogue>().next().is_some() {
            self.open_tab(Tab::Text);
        }
    }

    pub(super) fn open_view(&mut self, site: &Site) {
        match self.document.project().assets.get(&site.file) {
            _ if has_tab(self.document.project(), &site.file) => self.open_tab(Tab::Asset(site.file.clone())),
            Some(Asset::Timeline(_)) => self.animator.open(&site.file),
            Some(Asset::Translation(translation)) if site.path.is_empty() => {
                self.views.text.language = Some(translation.id.to_string());
                self.open_tab(Tab::Text);
            }
            _ => {}
        }
    }

    pub(super) fn reveal(&mut self, site: &Site) {
        self.inspect(site);
        if self.animator.site().is_some_and(|timeline| timeline.contains(site)) {
            self.open_tab(Tab::Timeline);
        }
    }

    pub(super) fn inspect(&mut self, site: &Site) {
        let item = item_of(self.document.project(), site);
        self.open_view(site);
        if item != *site {
            self.open_tab(Tab::Inspector);
            self.views.inspector.focus = Some(site.clone());
        }
        self.views.bring_into_view(&item);
        self.select(vec![item]);
    }
}
