//! Starting, stopping, reloading and saving the preview.

use glam::Vec3;
use throughline_check::Analysis;

use throughline_runtime::internal::compile_translated;
use throughline_runtime::{Program, Project};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{Agent, Board, Level, Minigame, Mission, Playtest, Section};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::site::Site;
use throughline_stage::Recording;

use super::Workspace;
use super::layout::Layout;
use crate::panels::Tab;
use crate::preview::{PlayView, Preview};
use crate::widgets::count;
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
        let errors = errors(&self.state.analysis);
        if errors > 0 {
            self.open_tab(Tab::Problems);
            self.notify(format!("Mend {} before {doing}", count(errors, "error")));
        }
        errors == 0
    }

    /// Plays the level on show. With no spot, players begin at the spawn points.
    pub(super) fn play(&mut self, from: Option<Vec3>) {
        if self.is_runnable() {
            let is_open = |level: &Site| self.dock.find_tab(&Tab::Asset(level.file.clone())).is_some();
            let (project, program) =
                self.content_to_play(&self.state.analysis, self.state.remembered.level.clone().filter(is_open));
            self.begin_preview(Recording::new(&project, &program, &self.state.analysis.worlds, 0, from), false);
            if let Some(preview) = &mut self.state.transient.preview {
                preview.language.clone_from(&self.state.remembered.play.language);
                let has_a_figure = project.manifest().is_some_and(|it| it.player.model.is_some());
                let usual = if has_a_figure { PlayView::ThirdPerson } else { PlayView::Overview };
                preview.look_from(self.state.remembered.play.view.unwrap_or(usual));
            }
        }
    }

    /// With no level, it is the start level that is played.
    fn content_to_play(&self, analysis: &Analysis, level: Option<Site>) -> (Project, Program) {
        let Analysis { project, program, .. } = analysis;
        let translation =
            self.state.remembered.play.language.as_ref().and_then(|language| project.find(language)).map(|(_, it)| it);
        let start = project.start_level().map(|(site, _)| site);
        let other = level.filter(|site| Some(site) != start.as_ref()).and_then(|site| project.get::<Level>(&site));
        if other.is_none() && translation.is_none() {
            return (project.clone(), program.clone());
        }
        let project = other.map_or_else(|| project.clone(), |level| project.starting_in(&level.id));
        let (project, (program, _)) = compile_translated(&project, translation);
        (project, program)
    }

    pub(super) fn stop(&mut self) {
        if let Some(preview) = self.state.transient.preview.take() {
            self.state.remembered.play.view = Some(preview.view);
            // A replay stops paused, and its notes may have further steps.
            self.state.remembered.tools.shows_notes &= preview.paused;
        }
        if let Some(layout) = self.arrangement.before_play.take().filter(|_| self.arrangement.layout == Layout::Play) {
            self.choose_layout(layout);
        }
        self.state.transient.media.speak(Vec::new());
        self.state.transient.media.speaker.stop_all();
    }

    /// Starts the preview if it is not running, and stays on the graph that a node is in.
    fn play_in_place(&mut self, node: &Site) {
        if !self.state.is_playing() {
            let (layout, tab) = (self.arrangement.layout, Tab::Asset(node.file.clone()));
            self.play(None);
            self.switch_layout(layout, Some(&tab));
            self.open_tab(tab);
        }
    }

    /// A section is started with the values that were chosen for that.
    pub(super) fn start_at(&mut self, node: &Site) -> Option<()> {
        let jump = graph::adapter(self.state.project(), node)?.jump(node.index()?)?;
        let is_section = self.state.project().get::<Section>(node).is_some();
        self.ctx.memory_mut(egui::Memory::stop_text_input);
        self.play_in_place(node);
        if !self.is_runnable() {
            return None;
        }
        let (preview, names) = (self.state.transient.preview.as_mut()?, self.state.analysis.names());
        if is_section {
            for (variable, value) in &self.state.remembered.play.starting_values {
                if names.position(&Kind::Variable.into(), variable).is_some() {
                    preview.set(variable, value);
                }
            }
        }
        preview.perform(&jump);
        Some(())
    }

    pub(super) fn cheat(&mut self, mission: &Site) -> Option<()> {
        let cheat = OwnedCommand::Cheat(self.state.project().get::<Mission>(mission)?.id.to_string());
        self.play_in_place(mission);
        self.state.transient.preview.as_mut()?.perform(&cheat);
        Some(())
    }

    /// It is for the minigame on show, or else the one that the player waits for, or else the first.
    pub(super) fn fill_queue(&mut self) -> Option<()> {
        let project = self.state.project().clone();
        let on_show = self.asset_on_show::<Minigame>().and_then(|(site, _)| project.get::<Minigame>(&site));
        if !self.state.is_playing() {
            self.play(None);
        }
        let preview = self.state.transient.preview.as_mut()?;
        let awaited = preview.own_queue().and_then(|queue| project.find::<Minigame>(queue.minigame));
        let minigame = on_show.or(awaited.or(project.all().next()).map(|(_, minigame)| minigame))?;
        preview.fill_queue(&minigame.id);
        Some(())
    }

    /// Goes from the level to each board in turn, and from the last back to the level.
    pub(super) fn turn_to_a_board(&mut self) -> Option<()> {
        let (on_show, level) =
            (self.asset_on_show::<Board>().map(|(site, _)| site), self.state.transient.preview.as_ref()?.level());
        let boards = Vec::from_iter(self.state.project().all::<Board>().map(|(site, _)| site));
        let next = boards.iter().position(|it| Some(it) == on_show.as_ref()).map_or(0, |position| position + 1);
        self.open_tab(Tab::Asset(boards.get(next).cloned().or(level)?.file));
        Some(())
    }

    /// Opens a playtest in the preview, paused at its failure or else at its end.
    pub(super) fn replay(&mut self, site: &Site) -> Option<()> {
        self.is_runnable().then_some(())?;
        let (project, program) = (&self.state.analysis.project, &self.state.analysis.program);
        let (recording, failure) =
            Recording::of_playtest(project, program, &self.state.analysis.worlds, site, project.get(site)?);
        self.begin_preview(recording, true);
        let failure = failure?;
        self.reveal(&failure.site);
        self.notify(format!("Failed at {}: {}", failure.time, failure.message));
        Some(())
    }

    pub(super) fn keep_play(&mut self, playtest: Playtest) {
        let id = self.state.analysis.names().free_id(&Kind::Playtest.into(), &playtest.id);
        self.notify(format!("Added the playtest {id}"));
        self.create("Keep a play as a playtest", |draft| {
            Some(draft.add_asset(Playtest { id: id.as_str().into(), ..playtest }))
        });
    }

    /// Pauses at its end, which for a soft-lock is just after the point of no return.
    pub(super) fn show_play(&mut self, playtest: &Playtest) {
        if self.is_runnable() {
            let (project, program, nowhere) =
                (&self.state.analysis.project, &self.state.analysis.program, Site::of(&"".into()));
            let (recording, failure) =
                Recording::of_playtest(project, program, &self.state.analysis.worlds, &nowhere, playtest);
            self.begin_preview(recording, true);
            self.notify(match failure {
                Some(failure) => format!("The way there broke off at {}: {}", failure.time, failure.message),
                None => playtest.notes.replace('`', ""),
            });
        }
    }

    pub(super) fn begin_preview(&mut self, recording: Recording, paused: bool) {
        self.state.transient.calling = None;
        self.state.remembered.animator.hide(&self.state.transient.media);
        self.state.transient.media.preload_sounds(&self.state.analysis);
        let level = self.state.transient.preview.insert(Preview::new(recording, paused)).level();
        self.state.remembered.tools.put_down();
        // Whoever is animating wants to see the timeline follow the game.
        if !matches!(self.arrangement.layout, Layout::Animate | Layout::Play) {
            self.arrangement.before_play = Some(self.arrangement.layout);
            self.switch_layout(Layout::Play, None);
        }
        let project = self.state.project();
        let has_agents = project.all::<Agent>().next().is_some();
        // A board is played in its own tab.
        let is_at_a_board = self.asset_on_show::<Board>().is_some();
        if let Some(level) = level
            && !is_at_a_board
        {
            self.open_tab(Tab::Asset(level.file));
        }
        if has_agents && !paused && self.state.remembered.animator.site().is_none() {
            self.open_tab(Tab::Agents);
        }
    }

    /// Brings up the level that the current player has come to. Whoever is looking at something else is left to it.
    pub(super) fn follow_player(&mut self) {
        let Some((left, reached)) = self.state.transient.preview.as_mut().and_then(Preview::take_journey) else {
            return;
        };
        if self.on_show().iter().any(|it| *it.tab == Tab::Asset(left.file.clone())) {
            self.open_tab(Tab::Asset(reached.file));
        }
    }

    /// Makes an edit live while the rules are still being run on it, unless they found an error the last time.
    pub(super) fn reload_early(&mut self, compiled: &Analysis) {
        if compiled.blockers().chain(self.state.analysis.blockers()).next().is_none() {
            self.load_into_preview(compiled);
        }
    }

    /// For when the rules have found an error in what the preview was given early.
    pub(super) fn take_back_early_reload(&mut self, earlier: &Analysis) {
        if self.is_in_preview() && self.state.analysis.blockers().next().is_some() {
            self.load_into_preview(earlier);
        }
    }

    /// Whether the preview has been given the program of the latest analysis.
    fn is_in_preview(&self) -> bool {
        let loaded = self.state.transient.preview.as_ref().and_then(|preview| preview.loaded.as_ref());
        loaded.is_some_and(|it| std::ptr::eq(it.compiled(), self.state.analysis.program.compiled()))
    }

    /// Makes an edit live. While the project has errors, the preview goes on with the last version that had none.
    pub(super) fn reload_preview(&mut self) {
        let is_loaded = self.is_in_preview();
        let Some(preview) = &mut self.state.transient.preview else { return };
        if is_loaded && preview.language == self.state.remembered.play.language {
            return;
        }
        preview.language.clone_from(&self.state.remembered.play.language);
        if self.state.analysis.blockers().next().is_some() {
            let run = if preview.is_attached() { "game" } else { "preview" };
            return self.notify(format!("The {run} goes on without your last edits until their errors are mended"));
        }
        self.load_into_preview(&self.state.analysis.clone());
    }

    fn load_into_preview(&mut self, analysis: &Analysis) -> Option<()> {
        if let Some(Preview { game: Some(game), loaded, .. }) = &mut self.state.transient.preview {
            game.edit(&analysis.project, &analysis.program, &analysis.worlds);
            jobs::discard(loaded.replace(analysis.program.clone()));
            return Some(());
        }
        let (project, program) = self.content_to_play(analysis, self.state.transient.preview.as_ref()?.first_level());
        let preview = self.state.transient.preview.as_mut()?;
        preview.language.clone_from(&self.state.remembered.play.language);
        let earlier = preview.loaded.replace(analysis.program.clone());
        jobs::discard((earlier, preview.recording.reload(&project, &program, &analysis.worlds)));
        Some(())
    }

    pub fn recorded_playtest(&self, id: &str) -> Option<Playtest> {
        Some(Playtest {
            level: self.level_of_the_run(),
            ..self.state.transient.preview.as_ref()?.recording.to_playtest(id)
        })
    }

    /// The level that the run began in, unless that is the start level.
    pub(super) fn level_of_the_run(&self) -> Option<Id<Level>> {
        let (preview, project) = (self.state.transient.preview.as_ref()?, self.state.project());
        let other = preview.first_level().filter(|site| project.start_level().is_none_or(|(start, _)| start != *site));
        Some(project.get::<Level>(&other?)?.id.clone())
    }
}
