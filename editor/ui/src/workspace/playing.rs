//! Starting, reloading and saving the preview.

use glam::Vec3;
use throughline_check::Analysis;
use throughline_prove::Stuck;
use throughline_runtime::internal::compile_translated;
use throughline_runtime::{Program, Project};
use throughline_schemas::content::{Agent, Board, Level, Minigame, Playtest};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_stage::Recording;

use super::Workspace;
use super::dock::Tab;
use crate::preview::Preview;
use crate::widgets::{capitalised, count};
use crate::{graph, jobs};

impl Workspace {
    /// Whether the project can be run as it is this instant. If not, it shows why.
    pub(super) fn is_runnable(&mut self) -> bool {
        self.is_fit_for("playing", |analysis| analysis.blockers().count())
    }

    pub fn is_exportable(&mut self) -> bool {
        self.is_fit_for("exporting", |analysis| analysis.errors().count())
    }

    fn is_fit_for(&mut self, doing: &str, errors: fn(&Analysis) -> usize) -> bool {
        self.end_gesture();
        self.check_now();
        let errors = errors(&self.analysis);
        if errors > 0 {
            self.open_tab(Tab::Problems);
            self.notify(format!("Mend {} before {doing}", count(errors, "error")));
        }
        errors == 0
    }

    /// Plays the level on show. With no spot, players begin at the spawn points.
    pub(super) fn play(&mut self, from: Option<Vec3>) {
        if self.is_runnable() {
            let on_show =
                self.views.level.clone().filter(|file| self.dock.find_tab(&Tab::Asset(file.clone())).is_some());
            let (project, program) = self.content_to_play(on_show.as_ref().map(Site::of));
            self.begin_preview(Recording::new(&project, &program, &self.analysis.worlds, 0, from), false);
            if let Some(preview) = &mut self.preview {
                preview.language.clone_from(&self.testing.language);
                preview.look_from(self.play_view);
            }
        }
    }

    /// With no level, it is the start level that is played.
    fn content_to_play(&self, level: Option<Site>) -> (Project, Program) {
        let Analysis { project, program, .. } = &self.analysis;
        let translation = self.testing.language.as_ref().and_then(|language| project.find(language)).map(|(_, it)| it);
        let start = project.start_level().map(|(site, _)| site);
        let other = level.filter(|site| Some(site) != start.as_ref()).and_then(|site| project.get::<Level>(&site));
        if other.is_none() && translation.is_none() {
            return (project.clone(), program.clone());
        }
        let project = other.map_or_else(|| project.clone(), |level| project.starting_in(&level.id));
        let (project, (program, _)) = compile_translated(&project, translation);
        (project, program)
    }

    /// Starts the preview if it is not running, and stays on the graph that is on show.
    pub(super) fn play_in_place(&mut self) {
        if let (None, Some(graph)) = (&self.preview, self.views.graph.clone().or(self.views.dialogue.clone())) {
            self.play(None);
            self.open_tab(Tab::Asset(graph));
        }
    }

    /// Starts the selected node, or the section whose script is open with the values that were chosen for that.
    pub(super) fn start_here(&mut self) -> Option<()> {
        let section = self.section_on_show();
        let node = section.clone().or(self.selection.first().cloned())?;
        let line = graph::adapter(self.document.project(), &node)?.jump(node.index()?)?;
        self.ctx.memory_mut(egui::Memory::stop_text_input);
        self.play_in_place();
        self.is_runnable().then_some(())?;
        let (preview, names) = (self.preview.as_mut()?, self.analysis.names());
        let chosen =
            self.testing.starting_values.iter().filter(|(id, _)| names.position(&Kind::Variable.into(), id).is_some());
        chosen.filter(|_| section.is_some()).for_each(|(variable, value)| preview.set(variable, value));
        preview.perform(&line);
        Some(())
    }

    /// It is for the minigame on show, or else the one that the player waits for, or else the first.
    pub(super) fn fill_queue(&mut self) -> Option<()> {
        let project = self.document.project().clone();
        let on_show = self.active_asset().and_then(|site| project.get::<Minigame>(&site));
        if self.preview.is_none() {
            self.play(None);
        }
        let preview = self.preview.as_mut()?;
        let awaited = preview.own_queue().and_then(|queue| project.find::<Minigame>(queue.minigame));
        let minigame = on_show.or(awaited.or(project.all().next()).map(|(_, minigame)| minigame))?;
        preview.fill_queue(&minigame.id);
        Some(())
    }

    /// Opens a playtest in the preview, paused at its failure or else at its end.
    pub(super) fn replay(&mut self, site: &Site) -> Option<()> {
        self.is_runnable().then_some(())?;
        let (project, program) = (&self.analysis.project, &self.analysis.program);
        let (recording, failure) =
            Recording::of_playtest(project, program, &self.analysis.worlds, site, project.get(site)?);
        self.begin_preview(recording, true);
        let failure = failure?;
        self.reveal(&failure.site);
        self.notify(format!("Failed at {}: {}", failure.time, failure.message));
        Some(())
    }

    /// Pauses just after the point of no return.
    pub(super) fn show_stuck(&mut self, stuck: &Stuck) {
        if self.is_runnable() {
            let (project, program, nowhere) = (&self.analysis.project, &self.analysis.program, Site::of(&"".into()));
            let (recording, failure) =
                Recording::of_playtest(project, program, &self.analysis.worlds, &nowhere, &stuck.playtest);
            self.begin_preview(recording, true);
            self.notify(match failure {
                Some(failure) => format!("The way there broke off at {}: {}", failure.time, failure.message),
                None => capitalised(&stuck.to_string().replace('`', "")),
            });
        }
    }

    fn begin_preview(&mut self, recording: Recording, paused: bool) {
        self.animator.hide(&self.media);
        self.media.preload_sounds(&self.analysis);
        let level = self.preview.insert(Preview::new(recording, paused)).level();
        self.views.level_tools.placing = None;
        let project = self.document.project();
        let has_agents = project.all::<Agent>().next().is_some();
        // A board is played in its own tab.
        let is_at_a_board = project.all::<Board>().any(|(site, _)| self.is_in_front(&Tab::Asset(site.file)));
        if let Some(level) = level.filter(|_| !is_at_a_board) {
            self.open_tab(Tab::Asset(level.file));
        }
        if has_agents && !paused && self.animator.site().is_none() {
            self.open_tab(Tab::Agents);
        }
    }

    /// Makes an edit live. While the project has errors, the preview goes on with the last version that had none.
    pub(super) fn reload_preview(&mut self) {
        let sound = self.preview.as_ref().filter(|_| self.analysis.blockers().next().is_none());
        let content = sound.map(|preview| self.content_to_play(preview.level()));
        let Some(preview) = &mut self.preview else { return };
        preview.language.clone_from(&self.testing.language);
        match content {
            Some((project, program)) => {
                jobs::discard(preview.recording.reload(&project, &program, &self.analysis.worlds))
            }
            None => self.notify("The preview goes on without your last edits until their errors are mended"),
        }
    }

    pub fn recorded_playtest(&self, id: &str) -> Option<Playtest> {
        let (preview, project) = (self.preview.as_ref()?, self.document.project());
        let other = preview.level().filter(|site| project.start_level().is_none_or(|(start, _)| start != *site));
        let level = other.and_then(|site| Some(project.get::<Level>(&site)?.id.clone()));
        Some(Playtest { level, ..preview.recording.to_playtest(id) })
    }
}
