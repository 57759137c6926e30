//! When each of the workspace's commands can run, and what it does.

use throughline_document::Document;
use throughline_document::edits::{self, keys};
use throughline_runtime::Said;
use throughline_schemas::content::{Agent, Level, MANIFEST_FILE, Minigame, Mission, Object, Playtest, Timeline};
use throughline_schemas::site::Site;

use super::dock::Tab;
use super::{Workspace, item_of};
use crate::commands::{Command, Status};
use crate::dialogue::Script;
use crate::preview::Preview;
use crate::timeline;

impl Workspace {
    pub fn status(&self, command: Command) -> Status {
        let project = self.document.project();
        let level = self.views.level.as_ref().and_then(|file| project.get::<Level>(&Site::of(file)));
        let has_level = level.is_some();
        let view = self.views.level.as_ref().and_then(|file| self.views.levels.get(file));
        let is_cut = view.is_some_and(|view| view.cut.height.is_some());
        let graph = self.views.graph.as_ref();
        let is_agent = graph.is_some_and(|file| project.get::<Agent>(&Site::of(file)).is_some());
        let is_node =
            |site: &&Site| Some(&site.file) == graph && site.path.len() == 2 && site.path[0] != "comments".into();
        let nodes = || self.selection.iter().filter(is_node).take(2).count();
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
            Command::Find | Command::AddComment | Command::LayOut => Status::when(graph.is_some()),
            Command::AlignColumn | Command::AlignRow => {
                Status::when(nodes() > 1 || (is_agent && self.selection.len() > 1))
            }
            Command::StartHere => Status::when((nodes() == 1 && !is_agent) || self.section_on_show().is_some()),
            Command::Write => Status::when(self.section_on_show().is_some()),
            Command::ScriptAlone => Status::toggle(self.views.dialogue.is_some(), self.views.script_alone),
            Command::CheatMission => {
                Status::when(nodes() == 1 && self.selection.iter().any(|it| project.get::<Mission>(it).is_some()))
            }
            Command::PlayFromHere => Status::when(has_level),
            Command::PlayTimeline | Command::ShowInLevel | Command::AutoKey if self.preview.is_some() => {
                Status::Unavailable
            }
            Command::RunPlaytests => Status::when(project.all::<Playtest>().next().is_some()),
            Command::FillQueue => Status::when(project.all::<Minigame>().next().is_some()),
            Command::ShadeUnreached => Status::toggle(true, self.testing.shading),
            Command::ImportAgain => Status::when(self.asset_to_import_again().is_some()),
            Command::UseAsPlayer => self.player_model_status(),
            Command::Solid => self.solid_status(),
            Command::CutAway => Status::toggle(has_level, is_cut),
            Command::CutLower => Status::when(has_level && self.preview.is_none()),
            Command::CutHigher => Status::when(is_cut && self.preview.is_none()),
            Command::MakeTemplate => {
                Status::when(matches!(&self.selection[..], [one] if project.get::<Object>(one).is_some()))
            }
            _ => (self.views.level_tools.status(command, has_level, self.preview.is_some()))
                .or_else(|| self.timeline_status(command))
                .or_else(|| Preview::status(self.preview.as_ref(), command))
                .unwrap_or(Status::Available),
        }
    }

    fn timeline_status(&self, command: Command) -> Option<Status> {
        timeline::status(command, self.document.project(), &self.animator, &self.views.timeline, &self.selection)
    }

    /// Whether a command's keys are meant for it now. From a menu it is always meant.
    pub fn takes_shortcut(&self, command: Command) -> bool {
        match command {
            // A field that is not the project's, such as a search box, has an undo of its own.
            Command::Undo | Command::Redo if self.ctx.text_edit_focused() => {
                let script =
                    self.views.dialogue.as_ref().and_then(|file| self.views.dialogues.get(file)?.script.field());
                let of_the_project = [
                    self.views.inspector.in_use,
                    self.views.text.in_use,
                    script,
                    self.gesture.as_ref().map(|it| it.widget),
                ];
                of_the_project.contains(&self.ctx.memory(|memory| memory.focused()))
            }
            // Their digits make choices meanwhile.
            Command::Perspective | Command::TopView | Command::FrontView | Command::SideView => {
                !matches!(self.preview.as_ref().and_then(Preview::said), Some(Said::Choices(_)))
            }
            _ if self.timeline_status(command).is_some() => self.timeline_on_show().is_some() && self.preview.is_none(),
            _ => true,
        }
    }

    pub fn run(&mut self, command: Command) {
        let selection = self.selection.clone();
        match command {
            Command::Undo => self.time_travel(Document::undo),
            Command::Redo => self.time_travel(Document::redo),
            Command::Copy => self.copy(&selection),
            Command::Cut => self.cut(),
            Command::Delete => self.delete("Delete"),
            Command::Paste => self.paste(),
            Command::Duplicate => _ = self.duplicate(),
            Command::Rename => selection.iter().for_each(|site| self.reveal(&site.join("id"))),
            Command::SelectAll => self.select(self.everything_in_view()),
            Command::Frame => match &self.views.active {
                Some(Tab::Asset(file)) => {
                    self.views.levels.entry(file.clone()).or_default().framing = true;
                    self.views.boards.entry(file.clone()).or_default().frame();
                    self.views.graphs.entry(file.clone()).or_default().asked = Some(command);
                }
                _ => self.views.timeline.frame(),
            },
            Command::Find | Command::AddComment | Command::LayOut | Command::AlignColumn | Command::AlignRow => {
                self.ask_graph(command)
            }
            Command::StartHere => _ = self.start_here(),
            Command::CheatMission => {
                self.play_in_place();
                self.ask_graph(command);
            }
            Command::Write => self.script_on_show().into_iter().for_each(|script| script.asked_to_write = true),
            Command::ScriptAlone => self.views.script_alone ^= true,
            Command::FindText => {
                self.open_tab(Tab::Text);
                self.views.text.wanted = true;
            }
            Command::ResetLayout => self.reset_layout(),
            Command::ImportAgain => {
                if let Some(asset) = self.asset_to_import_again() {
                    self.scenes.import_again(&self.document, &asset.file);
                }
            }
            Command::CutAway | Command::CutHigher | Command::CutLower => {
                if let Some(file) = &self.views.level {
                    self.views.levels.entry(file.clone()).or_default().cut.asked = Some(command);
                }
            }
            Command::BrowseModels => self.open_tab(Tab::Models),
            Command::UseAsPlayer => self.toggle_player_model(),
            Command::Solid => self.toggle_solid(),
            Command::MakeTemplate => self.create("Make template", |draft| {
                edits::level::make_template(draft, selection.first()?).map(|it| it.join("id"))
            }),
            Command::Play if self.preview.is_none() => self.play(None),
            Command::PlayFromHere => {
                self.play(self.views.level.as_ref().and_then(|level| Some(self.views.levels.get(level)?.here())))
            }
            Command::FillQueue => _ = self.fill_queue(),
            Command::RunPlaytests if self.is_runnable() => {
                self.testing.run_all(&self.ctx, &self.analysis);
                self.open_tab(Tab::Playtests);
            }
            Command::Prove if self.is_runnable() => {
                self.testing.proving.start(&self.ctx, &self.analysis);
                self.open_tab(Tab::Proof);
            }
            Command::ShadeUnreached => self.testing.shading ^= true,
            Command::Stop => {
                self.play_view = self.preview.take().map_or(self.play_view, |preview| preview.view);
                self.media.speaker.stop_all();
            }
            _ => {
                self.preview.iter_mut().for_each(|preview| preview.run(command));
                let mut actions = Vec::new();
                let (mut cx, _, views) = self.split(&mut actions);
                views.level_tools.run(command);
                timeline::run(command, &mut cx, &mut views.timeline);
                actions.into_iter().for_each(|action| self.dispatch(action));
            }
        }
    }

    fn ask_graph(&mut self, command: Command) {
        self.views
            .graph
            .iter()
            .for_each(|file| self.views.graphs.entry(file.clone()).or_default().asked = Some(command));
    }

    pub(super) fn script_on_show(&mut self) -> Option<&mut Script> {
        Some(&mut self.views.dialogues.get_mut(self.views.dialogue.as_ref()?)?.script)
    }

    /// The one whose script is open.
    pub(super) fn section_on_show(&self) -> Option<Site> {
        self.views.dialogues.get(self.views.dialogue.as_ref()?)?.script.section.clone()
    }

    pub(super) fn timeline_on_show(&self) -> Option<Site> {
        self.animator.site().filter(|_| self.is_in_front(&Tab::Timeline))
    }

    pub(super) fn active_asset(&self) -> Option<Site> {
        match self.views.active.as_ref()? {
            Tab::Asset(file) => Some(Site::of(file)),
            _ => self.timeline_on_show(),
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
        let unpickable = self.views.level_tools.unpickable_things(project);
        sites.filter(|site| item_of(project, site) == *site && unpickable.binary_search(site).is_err()).collect()
    }
}
