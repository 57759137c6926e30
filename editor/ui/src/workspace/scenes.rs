//! Keeps levels and models up with the glTF files that they are linked to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use throughline_document::{Document, Watcher, has_extension, is_inside_folder, real_path};
use throughline_interchange::gltf::{Import, Link, Source};
use throughline_interchange::{Edited, ImportError};
use throughline_schemas::content::Model;
use throughline_schemas::site::{FilePath, Site};

use super::Workspace;
use crate::jobs::Job;
use crate::widgets::count;

/// An exporter writes for a while, and often several files.
const QUIET_SECONDS: f64 = 0.5;

pub struct Scenes {
    watcher: Watcher,
    /// Where each asset that was imported in this window came from, if that is outside the project.
    origins: BTreeMap<FilePath, PathBuf>,
    /// The assets to import again, each with the file to read.
    due: BTreeSet<(FilePath, PathBuf)>,
    last_write: f64,
    job: Option<Job<(FilePath, Result<Read, ImportError>)>>,
}

enum Read {
    Level(Import),
    Model(Source),
}

impl Read {
    fn source(&self) -> &Source {
        match self {
            Self::Level(import) => &import.source,
            Self::Model(source) => source,
        }
    }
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

    pub fn remember_origin(&mut self, asset: &FilePath, path: &Path) {
        self.origins.extend(std::path::absolute(path).map(|path| (asset.clone(), path)));
    }

    /// Each linked asset with its file in the project, and after that with its origin.
    fn sources(&self, document: &Document) -> Vec<(FilePath, PathBuf)> {
        let (project, mut sources) = (document.project(), Vec::new());
        for asset in project.assets.keys() {
            if let Some(link) = Link::of(project, &Site::of(asset)).filter(|link| is_inside_folder(link.file)) {
                sources.push((asset.clone(), document.folder().join(link.file)));
            }
        }
        sources.extend(self.origins.clone().into_iter().filter(|(asset, _)| project.assets.contains_key(asset)));
        sources
    }

    pub fn watch(&mut self, document: &Document) {
        for (_, path) in self.sources(document).iter() {
            self.watcher.watch(path);
        }
    }

    pub fn import_again(&mut self, document: &Document, asset: &FilePath) {
        self.due.extend(self.sources(document).into_iter().rfind(|(of, _)| of == asset));
    }
}

impl Workspace {
    pub(super) fn keep_up_with_scenes(&mut self) {
        let (scenes, now) = (&mut self.scenes, self.ctx.input(|input| input.time));
        for written in scenes.watcher.take_written() {
            let is_part_of = |path: &Path| {
                let path = real_path(path);
                path == written || (has_extension(&written, &["bin"]) && path.parent() == written.parent())
            };
            scenes.due.extend(scenes.sources(&self.state.document).into_iter().filter(|(_, path)| is_part_of(path)));
            scenes.last_write = now;
        }
        if !scenes.due.is_empty() {
            self.ctx.request_repaint_after_secs(0.1);
        }
        if scenes.job.is_none()
            && now - scenes.last_write > QUIET_SECONDS
            && let Some((asset, path)) = scenes.due.pop_first()
        {
            let is_model = self.state.project().get::<Model>(&Site::of(&asset)).is_some();
            scenes.job = Some(Job::spawn(&self.ctx, move |progress| match is_model {
                true => (asset, Source::read(&path).map(Read::Model)),
                false => (asset, Import::read(&path, progress).map(Read::Level)),
            }));
        }
        // It waits for a drag to end, rather than cut it short.
        match self.ctx.input(|input| !input.pointer.any_down()).then(|| Job::finish(&mut scenes.job)).flatten() {
            Some((asset, Ok(read))) => self.update_asset(&Site::of(&asset), &read),
            Some((_, Err(error))) => self.notify(format!("Not imported again: {error}")),
            None => {}
        }
    }

    fn update_asset(&mut self, asset: &Site, read: &Read) {
        self.before_step();
        let (folder, revision) = (self.state.document.folder().to_owned(), self.state.document.revision());
        let report = self.state.document.transact("Import glTF again", |draft| {
            if read.source().edited_copy(draft, &folder, asset).is_some() {
                return None;
            }
            match read {
                Read::Level(import) => {
                    let result = import.update(draft, &folder, asset, Edited::Keep)?;
                    let (gone, kept) = (count(result.gone.len(), "node"), count(result.kept.len(), "edited timeline"));
                    Some(format!("{} new, {gone} gone, {kept} left as they are", result.added))
                }
                Read::Model(source) => {
                    source.update_model(draft, &folder, asset)?;
                    Some(format!("{} has {}", source.name(), count(source.clips.len(), "clip")))
                }
            }
        });
        self.state.transient.media.refresh(&self.state.document);
        match report {
            Some(_) if revision == self.state.document.revision() => {}
            Some(report) => {
                if matches!(read, Read::Level(_)) {
                    self.select(Vec::new());
                }
                match &read.source().left_out[..] {
                    [] => self.notify(format!("Imported again: {report}")),
                    left_out => self.notify(format!("Imported again: {report}. Not imported: {}", left_out.join("; "))),
                }
            }
            None => self
                .notify("Not imported again: the project's own copy has been edited. Import the file to replace it."),
        }
    }
}
