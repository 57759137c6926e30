//! Starting, reloading and saving the preview.

use glam::Vec3;
use throughline_schemas::content::{Minigame, Playtest};
use throughline_schemas::site::Site;
use throughline_stage::Recording;

use super::Workspace;
use super::dock::Tab;
use crate::preview::Preview;
use crate::widgets::count;

impl Workspace {
    /// Whether the project can be run as it is this instant. If not, it shows why.
    pub(super) fn is_runnable(&mut self) -> bool {
        self.end_gesture();
        self.check_now();
        let errors = self.analysis.blockers().count();
        if errors > 0 {
            self.open_tab(Tab::Problems);
            self.notify(format!("Mend {} before playing", count(errors, "error")));
        }
        errors == 0
    }

    /// With no spot, players begin at the spawn points.
    pub(super) fn play(&mut self, from: Option<Vec3>) {
        if self.is_runnable() {
            self.begin_preview(Recording::new(&self.analysis.project, &self.analysis.program, 0, from), false);
        }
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
        let (recording, failure) = Recording::of_playtest(project, program, site, project.get(site)?);
        self.begin_preview(recording, true);
        let failure = failure?;
        self.reveal(&failure.site);
        self.notify(format!("Failed at {}: {}", failure.time, failure.message));
        Some(())
    }

    fn begin_preview(&mut self, recording: Recording, paused: bool) {
        self.animator.hide(&self.media);
        self.media.preload_sounds(&self.analysis);
        self.preview = Some(Preview::new(recording, paused));
        self.views.level_tools.placing = None;
        if let Some((level, _)) = self.document.project().start_level() {
            self.open_tab(Tab::Asset(level.file));
        }
    }

    /// Makes an edit live. While the project has errors, the preview goes on with the last version that had none.
    pub(super) fn reload_preview(&mut self) {
        match &mut self.preview {
            Some(preview) if self.analysis.blockers().next().is_none() => {
                preview.recording.reload(&self.analysis.project, &self.analysis.program)
            }
            Some(_) => self.notify("The preview goes on without your last edits until their errors are mended"),
            None => {}
        }
    }

    pub fn recorded_playtest(&self, id: &str) -> Option<Playtest> {
        Some(self.preview.as_ref()?.recording.to_playtest(id))
    }
}
