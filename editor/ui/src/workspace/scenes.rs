//! Keeps levels up with the glTF files that they are linked to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use throughline_document::{Document, Watcher};
use throughline_interchange::gltf::Import;
use throughline_interchange::{Edited, ImportError};
use throughline_schemas::content::Level;
use throughline_schemas::site::{FilePath, Site};

use super::Workspace;
use crate::jobs::Job;
use crate::widgets::count;

/// An exporter writes for a while, and often several files.
const QUIET_SECONDS: f64 = 0.5;

pub struct Scenes {
    watcher: Watcher,
    /// Where each level that was imported in this window came from, if that is outside the project.
    origins: BTreeMap<FilePath, PathBuf>,
    /// The levels to import again, each with the file to read.
    due: BTreeSet<(FilePath, PathBuf)>,
    last_write: f64,
    job: Option<Job<(FilePath, Result<Import, ImportError>)>>,
}

impl Scenes {
    pub fn new(ctx: &egui::Context) -> Self {
        let ctx = ctx.clone();
        Self {
            watcher: Watcher::new(move || ctx.request_repaint()),
            origins: BTreeMap::new(),
            due: BTreeSet::new(),
            last_write: 0.0,
            job: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some() || !self.due.is_empty()
    }

    pub fn remember_origin(&mut self, level: &FilePath, path: &Path) {
        self.origins.extend(std::path::absolute(path).map(|path| (level.clone(), path)));
    }

    /// Each linked level with its file in the project, and after that with its origin.
    fn sources(&self, document: &Document) -> Vec<(FilePath, PathBuf)> {
        let linked = document.project().all::<Level>().filter(|(_, level)| !level.scene.is_empty());
        let own = linked.filter(|(_, level)| throughline_document::is_inside_folder(&level.scene));
        own.map(|(site, level)| (site.file, document.folder().join(&level.scene))).chain(self.origins.clone()).collect()
    }

    pub fn watch(&mut self, document: &Document) {
        self.sources(document).iter().for_each(|(_, path)| self.watcher.watch(path));
    }

    pub fn import_again(&mut self, document: &Document, level: &FilePath) {
        self.due.extend(self.sources(document).into_iter().rfind(|(of, _)| of == level));
    }
}

impl Workspace {
    pub(super) fn keep_up_with_scenes(&mut self) {
        let (scenes, now) = (&mut self.scenes, self.ctx.input(|input| input.time));
        for written in scenes.watcher.take_written() {
            let is_part_of = |path: &Path| {
                *path == written
                    || (written.extension().is_some_and(|it| it == "bin") && path.parent() == written.parent())
            };
            scenes.due.extend(scenes.sources(&self.document).into_iter().filter(|(_, path)| is_part_of(path)));
            scenes.last_write = now;
        }
        if !scenes.due.is_empty() {
            self.ctx.request_repaint_after_secs(0.1);
        }
        if scenes.job.is_none()
            && now - scenes.last_write > QUIET_SECONDS
            && let Some((level, path)) = scenes.due.pop_first()
        {
            scenes.job = Some(Job::spawn(&self.ctx, move |progress| (level, Import::read(&path, progress))));
        }
        // It waits for a drag to end, rather than cut it short.
        match self.ctx.input(|input| !input.pointer.any_down()).then(|| Job::finish(&mut scenes.job)).flatten() {
            Some((level, Ok(import))) => self.update_level(&Site::of(&level), &import),
            Some((_, Err(error))) => self.notify(format!("Not imported again: {error}")),
            None => {}
        }
    }

    fn update_level(&mut self, level: &Site, import: &Import) {
        self.before_step();
        let (folder, revision) = (self.document.folder().to_owned(), self.document.revision());
        let result = self.document.transact("Import glTF again", |draft| {
            import
                .edited_copy(draft, &folder, level)
                .is_none()
                .then(|| import.update(draft, &folder, level, Edited::Keep))?
        });
        self.media.refresh(&self.document);
        match result {
            Some(_) if revision == self.document.revision() => {}
            Some(result) => {
                self.select(Vec::new());
                let (gone, kept) = (count(result.gone.len(), "node"), count(result.kept.len(), "edited timeline"));
                self.notify(format!("Imported again: {} new, {gone} gone, {kept} left as they are", result.added));
            }
            None => self
                .notify("Not imported again: the project's own copy has been edited. Import the file to replace it."),
        }
    }
}
