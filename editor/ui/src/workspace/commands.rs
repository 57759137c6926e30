//! When each of the workspace's commands can run, and what it does.

use throughline_document::Document;
use throughline_document::edits::clipboard::{self, Clipping, Destination};
use throughline_document::edits::{self, keys};
use throughline_schemas::content::{MANIFEST_FILE, Timeline};
use throughline_schemas::site::Site;

use super::dock::Tab;
use super::{Workspace, item_of};
use crate::action::Edit;
use crate::commands::{Command, Status};
use crate::preview::Preview;
use crate::timeline;
use crate::widgets::count;

impl Workspace {
    pub fn status(&self, command: Command) -> Status {
        let project = self.document.project();
        let has_level = self.views.level.as_ref().is_some_and(|file| project.assets.contains_key(file));
        let removable = |site: &Site| *site.file != *MANIFEST_FILE && project.assets.contains_key(&site.file);
        let has_selection = self.selection.first().is_some_and(removable);
        match command {
            Command::Undo => Status::when(self.document.undo_label().is_some()),
            Command::Redo => Status::when(self.document.redo_label().is_some()),
            Command::Cut | Command::Copy | Command::Duplicate | Command::Delete => Status::when(has_selection),
            Command::Paste => Status::when(self.clipboard.is_some()),
            Command::Rename => Status::when(
                matches!(&self.selection[..], [one] if project.at(one).and_then(|it| it.identity()).is_some()),
            ),
            Command::Play => Status::toggle(true, self.preview.is_some()),
            Command::Pause => Status::toggle(self.preview.is_some(), self.preview.as_ref().is_some_and(|it| it.paused)),
            Command::Stop => Status::when(self.preview.is_some()),
            _ => (self.views.level_tools.status(command, has_level, self.preview.is_some()))
                .or_else(|| timeline::status(command, project, &self.animator, &self.views.timeline, &self.selection))
                .unwrap_or(Status::Available),
        }
    }

    pub fn run(&mut self, command: Command) {
        let selection = self.selection.clone();
        match command {
            Command::Undo => self.time_travel(Document::undo),
            Command::Redo => self.time_travel(Document::redo),
            Command::Copy => self.copy(),
            Command::Cut => {
                self.copy();
                self.edit(Edit::new("Cut", move |draft| edits::delete(draft, &selection).map(|()| Vec::new())));
            }
            Command::Delete => {
                self.edit(Edit::new("Delete", move |draft| edits::delete(draft, &selection).map(|()| Vec::new())))
            }
            Command::Paste => self.paste(),
            Command::Duplicate => {
                self.edit(Edit::new("Duplicate", move |draft| clipboard::duplicate(draft, &selection)))
            }
            Command::Rename => selection.iter().for_each(|site| self.reveal(&site.join("id"))),
            Command::SelectAll => self.select(self.everything_in_view()),
            Command::Frame => match &self.views.active {
                Some(Tab::Asset(file)) => {
                    self.views.levels.entry(file.clone()).or_default().framing = true;
                    self.views.graphs.entry(file.clone()).or_default().framing = true;
                }
                _ => self.views.timeline.frame(),
            },
            Command::ResetLayout => self.reset_layout(),
            Command::Play if self.preview.is_none() => self.play(),
            Command::Play => self.preview.iter_mut().for_each(|preview| preview.paused = false),
            Command::Pause => self.preview.iter_mut().for_each(|preview| preview.paused ^= true),
            Command::Stop => {
                self.preview = None;
                self.media.speaker.stop_all();
            }
            _ => {
                let mut actions = Vec::new();
                let (mut cx, _, views) = self.split(&mut actions);
                views.level_tools.run(command);
                timeline::run(command, &mut cx, &mut views.timeline);
                actions.into_iter().for_each(|action| self.dispatch(action));
            }
        }
    }

    fn copy(&mut self) {
        self.clipboard = Clipping::of(self.document.project(), &self.selection);
        if self.clipboard.is_some() {
            let what = count(self.selection.len(), "thing");
            // The window system reports Ctrl+V only while its own clipboard holds some text.
            self.ctx.copy_text(format!("{what} from Throughline"));
            self.notify(format!("Copied {what}"));
        }
    }

    fn active_asset(&self) -> Option<Site> {
        match self.views.active.as_ref()? {
            Tab::Asset(file) => Some(Site::of(file)),
            _ => self.animator.site(),
        }
    }

    fn paste(&mut self) {
        let Some(clipping) = self.clipboard.clone() else { return };
        let track = self
            .selection
            .first()
            .map(|site| site.truncated(2))
            .filter(|site| Some(site.truncated(0)) == self.animator.site());
        let assets = [self.active_asset(), self.animator.site(), self.views.level.as_ref().map(Site::of)];
        let destination =
            Destination { assets: assets.into_iter().flatten().collect(), track, time: self.animator.time() };
        let revision = self.document.revision();
        self.edit(Edit::new("Paste", move |draft| clipping.paste(draft, &destination)));
        if revision == self.document.revision() {
            self.notify("Nothing was pasted: it is there already, or does not fit here");
        }
    }

    fn everything_in_view(&self) -> Vec<Site> {
        let project = self.document.project();
        let Some(asset) = self.active_asset() else { return Vec::new() };
        if let Some(timeline) = project.get::<Timeline>(&asset) {
            let open = timeline.tracks.iter().enumerate().filter(|(_, track)| !self.animator.is_locked(track));
            let entries = open.flat_map(|(index, track)| {
                let site = asset.item("tracks", index);
                (0..track.entry_count()).map(move |entry| keys::site(&site, track, entry))
            });
            return entries.collect();
        }
        let lists = project.at(&asset).into_iter().flat_map(|content| content.children());
        let entries = lists.flat_map(|(list, content)| {
            content.children().filter(|(_, it)| it.identity().is_some()).map(move |(entry, _)| (list, entry))
        });
        let sites = entries.map(|(list, entry)| asset.join(list).join(entry));
        sites
            .filter(|site| item_of(project, site) == *site && self.views.level_tools.is_pickable(project, site))
            .collect()
    }

    fn play(&mut self) {
        self.end_gesture();
        self.check_now();
        let errors = self.analysis.errors().count();
        if errors > 0 {
            self.open_tab(Tab::Problems);
            return self.notify(format!("Mend {} before playing", count(errors, "error")));
        }
        self.animator.hide(&self.media);
        self.media.preload_sounds(&self.analysis);
        self.preview = Some(Preview::start(&self.analysis));
        self.views.level_tools.placing = None;
        if let Some((level, _)) = self.document.project().start_level() {
            self.open_tab(Tab::Asset(level.file));
        }
    }
}
