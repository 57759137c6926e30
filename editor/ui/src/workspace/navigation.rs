//! Going to a place in the project: opening the view that shows it, selecting it, and focusing its field.

use throughline_schemas::content::{Asset, Board, ClipSource, Dialogue, Level, Target, Timeline};
use throughline_schemas::prefab::PartSite;
use throughline_schemas::site::Site;

use super::Workspace;
use super::layout::Layout;
use crate::panels::Tab;
use crate::state::item_of;

impl Workspace {
    pub(super) fn open_first_views(&mut self) {
        let project = self.state.document.project();
        let level = project.start_level().map(|(site, _)| site);
        if let Some((timeline, _)) = project.all::<Timeline>().next() {
            self.state.remembered.animator.open(&timeline.file);
        }
        self.state.remembered.tools.shows_notes = project.manifest().is_some_and(|it| !it.notes.is_empty());
        let dialogue = project.all::<Dialogue>().max_by_key(|(_, it)| it.sections.iter().any(|it| &*it.id == "Start"));
        let first = level.or(dialogue.map(|it| it.0)).or(project.all::<Board>().next().map(|it| it.0));
        if let Some(first) = first {
            self.open_tab(Tab::Asset(first.file));
        }
        if self.state.analysis.errors().next().is_some() {
            self.open_tab(Tab::Problems);
        }
        self.extend_trail();
    }

    /// The page for the panel under the pointer, or else the one with the focus.
    pub fn help(&self) -> Option<&'static str> {
        let tab = self.focus.under_pointer.as_ref().or(self.focused().map(|it| it.tab))?;
        Some(tab.help(self.state.project(), self.state.is_playing()))
    }

    pub(super) fn open_view(&mut self, site: &Site) {
        let (project, tab) = (self.state.document.project(), Tab::Asset(site.file.clone()));
        match project.assets.get(&site.file) {
            _ if self.panels.slot(project, &tab).is_some() => self.open_tab(tab),
            Some(Asset::Timeline(_)) => {
                self.state.remembered.animator.open(&site.file);
                self.show_level_of(site);
            }
            Some(Asset::Declarations(_)) if site.path.is_empty() => self.open_tab(Tab::Variables),
            Some(Asset::Translation(translation)) if site.path.is_empty() => {
                self.state.remembered.translation = Some(translation.id.to_string());
                self.open_tab(Tab::Text);
            }
            _ => {}
        }
    }

    /// A timeline is of no use over another level than that of its objects.
    fn show_level_of(&mut self, timeline: &Site) -> Option<()> {
        let (project, program) = (self.state.project(), self.state.analysis.program.compiled());
        let tracks = &project.get::<Timeline>(&Site::of(&timeline.file))?.tracks;
        let objects =
            tracks.iter().filter_map(|track| match (track.target(), track.clips().first().map(|it| &it.plays)) {
                (Some(Target::Object(object)), _) | (_, Some(ClipSource::Shot { camera: object, .. })) => {
                    program.find(object)
                }
                _ => None,
            });
        let levels =
            Vec::from_iter(objects.map(|object| &program.definition(program.levels.objects[object].level).site));
        let shown = self.state.remembered.level.as_ref().filter(|it| project.get::<Level>(it).is_some())?;
        let level = levels.first().filter(|_| !levels.contains(&shown) && !self.state.is_playing())?;
        self.open_tab(Tab::Asset(level.file.clone()));
        Some(())
    }

    pub(super) fn reveal(&mut self, site: &Site) {
        self.inspect(site);
        if self.state.remembered.animator.site().is_some_and(|timeline| timeline.contains(site)) {
            self.open_timeline();
        }
    }

    /// With the level above it. While the game is played, whatever is being watched stays.
    pub(super) fn open_timeline(&mut self) {
        if !self.state.is_playing() && self.arrangement.layout != Layout::Animate {
            self.choose_layout(Layout::Animate);
        }
        self.open_tab(Tab::Timeline);
    }

    pub(super) fn inspect(&mut self, site: &Site) {
        // What the analysis knows of parts and of instances' variables lies beyond the ends of the project's lists.
        let expansion = &self.state.analysis.program.compiled().expansion;
        let is_derived = self.state.project().at(site).is_none() && expansion.is_derived(site);
        let site = &expansion.seen(site).filter(|_| is_derived).unwrap_or_else(|| site.clone());
        let item = PartSite::around(site).map_or_else(|| item_of(self.state.project(), site), |part| part.site());
        self.trail.has_jumped = true;
        self.open_view(site);
        if item != *site {
            self.open_tab(Tab::Inspector);
            self.reveal_in(&Tab::Inspector, site);
        }
        if item.path.is_empty() {
            self.reveal_in(&Tab::Assets, &item);
        } else {
            for tab in [Tab::Asset(item.file.clone()), Tab::Timeline, Tab::Outliner, Tab::Variables] {
                self.reveal_in(&tab, &item);
            }
        }
        self.select(vec![item]);
        self.focus_on_selection();
    }

    fn reveal_in(&mut self, tab: &Tab, site: &Site) {
        if let Some(slot) = self.panels.slot(self.state.project(), tab) {
            slot.panel.reveal(site);
        }
    }
}
