//! Bringing other tools' files into the open project.

use std::path::Path;
use std::sync::Arc;

use throughline_document::{Draft, edits};
use throughline_interchange::gltf::Import;
use throughline_schemas::Project;
use throughline_schemas::content::{Sound, Timeline};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::site::Site;
use throughline_sound::Clip;

use super::Workspace;
use crate::widgets::count;

impl Workspace {
    pub fn import(&mut self, imports: Vec<Import>) {
        self.before_step();
        let folder = self.document.folder().to_owned();
        let paths: Vec<_> = imports.iter().map(|import| import.path().to_owned()).collect();
        let apply_all =
            |draft: &mut Draft| Some(imports.into_iter().map(|import| import.apply(draft, &folder)).collect());
        let results: Vec<_> = self.document.transact("Import glTF", apply_all).unwrap_or_default();
        self.media.refresh(&self.document);

        results.iter().zip(&paths).for_each(|(result, path)| self.scenes.remember_origin(&result.level.file, path));
        self.scenes.watch(&self.document);
        let Some(last) = results.last() else { return };
        let timeline = last.timelines.first().and_then(|id| self.document.project().find::<Timeline>(id));
        timeline.map(|(site, _)| site).iter().chain([&last.level]).for_each(|site| self.reveal(site));
        let (objects, timelines) =
            results.iter().fold((0, 0), |sum, it| (sum.0 + it.objects, sum.1 + it.timelines.len()));
        self.notify(format!("Imported {} and {}", count(objects, "object"), count(timelines, "timeline")));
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
        self.views.text.language.clone().or(self.testing.language.clone())
    }

    /// Copies a recording into the project, and declares a sound for it.
    pub fn import_sound(&mut self, path: &Path) -> Result<(), String> {
        let about = |reason: String| format!("{}: {reason}", path.display());
        let bytes: Arc<[u8]> = std::fs::read(path).map_err(|error| about(error.to_string()))?.into();
        Clip::decode(bytes.clone()).map_err(about)?;

        self.check_now();
        let name = id::from_text(&path.file_stem().unwrap_or_default().to_string_lossy()).unwrap_or("sound".into());
        let name = self.analysis.names().free_id(&Kind::Sound.into(), &name);
        let (folder, extension) =
            (self.document.folder().to_owned(), path.extension().unwrap_or_default().to_ascii_lowercase());
        self.create("Import sound", |draft| {
            let file = |stem: &str| format!("sounds/{stem}.{}", extension.to_string_lossy());
            let is_taken = |stem: &str| draft.media.contains_key(&*file(stem)) || folder.join(file(stem)).exists();
            let file = file(&id::unique(&Draft::file_stem(&name), is_taken));
            let site = edits::create(draft, Kind::Sound, &name)?;
            draft.media.insert(file.as_str().into(), bytes);
            draft.get_mut::<Sound>(&site)?.file = file;
            Some(site)
        });
        self.media.refresh(&self.document);
        Ok(())
    }
}
