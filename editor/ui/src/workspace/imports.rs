//! Bringing other tools' files into the open project.

use std::path::Path;
use std::sync::Arc;

use throughline_document::{Draft, edits};
use throughline_interchange::gltf::{Import, Source};
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Sound, Timeline};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::site::Site;
use throughline_sound::Clip;

use super::Workspace;
use crate::panels::Tab;
use crate::widgets::count;

impl Workspace {
    pub fn import(&mut self, levels: Vec<Import>, models: Vec<Source>) {
        self.before_step();
        let folder = self.state.document.folder().to_owned();
        let sources = levels.iter().map(|level| &level.source).chain(&models);
        let paths = Vec::from_iter(sources.map(|source| source.path().to_owned()));
        let apply_all = |draft: &mut Draft| {
            let levels = Vec::from_iter(levels.into_iter().map(|import| import.apply(draft, &folder)));
            Some((levels, Vec::from_iter(models.iter().map(|source| source.apply_model(draft, &folder)))))
        };
        let (levels, models) = self.state.document.transact("Import glTF", apply_all).unwrap_or_default();
        self.state.transient.media.refresh(&self.state.document);
        for (site, path) in levels.iter().map(|it| &it.level).chain(&models).zip(&paths) {
            self.scenes.remember_origin(&site.file, path);
        }
        self.scenes.watch(&self.state.document);

        if let Some(last) = levels.last() {
            if let Some((site, _)) = last.timelines.first().and_then(|id| self.state.project().find::<Timeline>(id)) {
                self.reveal(&site);
            }
            self.reveal(&last.level);
            let objects = count(levels.iter().map(|it| it.objects).sum(), "object");
            let timelines = count(levels.iter().map(|it| it.timelines.len()).sum(), "timeline");
            let level = self.state.project().get::<Level>(&last.level);
            let has_start = level.is_some_and(|level| !level.spawn_points.is_empty());
            let next = if has_start { "Press F5 to play" } else { "Place a spawn point, and press F5 to play" };
            self.notify(format!("Imported {objects} and {timelines}. {next}"));
        } else if let Some(last) = models.last() {
            // The level stays on show, so that the model can be dragged straight into it.
            self.select(vec![last.clone()]);
            self.notify(format!("Imported {}. Drag one into a level to place it", count(models.len(), "model")));
        }
        if !models.is_empty() {
            self.open_tab(Tab::Models);
            self.focus_on_selection();
        }
    }

    /// Takes on the content that an import has made of this project, and goes to what is new.
    pub fn adopt_import(&mut self, label: &str, project: Project, made: Option<Site>, notice: String) {
        self.create(label, |draft| {
            draft.project = project;
            made
        });
        self.notify(notice);
    }

    /// The translation that is being worked on.
    pub fn language(&self) -> Option<String> {
        self.state.remembered.translation.clone().or(self.state.remembered.play.language.clone())
    }

    /// Copies a recording into the project, and declares a sound for it.
    pub fn import_sound(&mut self, path: &Path) -> Result<(), String> {
        let about = |reason: String| format!("{}: {reason}", path.display());
        let bytes: Arc<[u8]> = std::fs::read(path).map_err(|error| about(error.to_string()))?.into();
        Clip::decode(bytes.clone()).map_err(about)?;

        self.check_now();
        let name = id::from_text(&path.file_stem().unwrap_or_default().to_string_lossy()).unwrap_or("sound".into());
        let name = self.state.analysis.names().free_id(&Kind::Sound.into(), &name);
        let folder = self.state.document.folder().to_owned();
        self.create("Import sound", |draft| {
            let site = edits::create(draft, Kind::Sound, &name)?;
            draft.get_mut::<Sound>(&site)?.file = draft.add_media(&folder, "sounds", &name, path, bytes);
            Some(site)
        });
        self.state.transient.media.refresh(&self.state.document);
        Ok(())
    }
}
