//! What goes to actors and producers, and the recordings and pictures that come back. Files are read and written off the
//! window's thread.

use std::path::PathBuf;

use throughline_document::{has_extension, visible_files};
use throughline_interchange::voice::{self, Delivery, ScriptError};
use throughline_interchange::{Edited, Output, book, read_picture};
use throughline_model::Picture;
use throughline_schemas::content::Character;
use throughline_schemas::site::Site;

use super::dialogs::Dialog;
use super::{Editor, Loaded};
use crate::jobs::Job;
use crate::widgets::capitalised;
use crate::workspace::PictureFile;

pub enum Media {
    /// With their language.
    Recordings(Delivery, String),
    /// With what they are for.
    Pictures(Site, Vec<PictureFile>),
}

#[derive(Clone)]
pub struct ScriptRequest {
    pub path: PathBuf,
    /// With none, it has everyone's lines.
    pub who: Option<String>,
    pub language: Option<String>,
}

/// A folder stands for the pictures in it.
fn read_pictures(paths: Vec<PathBuf>, takes_several: bool) -> Result<Vec<PictureFile>, String> {
    let mut files = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => files.extend(visible_files(&path).flatten().filter(|it| has_extension(it, Picture::EXTENSIONS))),
            false => files.push(path),
        }
    }
    match files.len() {
        0 => return Err("there is no PNG, JPEG or WebP picture there".into()),
        several @ 2.. if !takes_several => return Err(format!("there are {several} pictures, and one is needed")),
        _ => {}
    }
    files.into_iter().map(|path| Ok((path.clone(), read_picture(&path).map_err(|error| error.to_string())?))).collect()
}

impl Editor {
    pub(super) fn export_book(&mut self, path: PathBuf, language: Option<String>) {
        let Some(document) = self.document() else { return };
        let (project, folder, library) = (document.project().clone(), document.folder().to_owned(), document.library());
        let worlds = document.worlds();
        self.loading = Some(Job::spawn(&self.ctx, move |_| {
            let chart = book::chart_of(&throughline_check::Analysis::with_worlds(project.clone(), worlds));
            match book::export(
                Output { project: &project, folder: &folder, path: &path },
                &library,
                chart.ok().as_ref(),
                language.as_deref(),
            ) {
                Ok(contents) => Loaded::exported(&path, &contents),
                Err(error) => Loaded::refusal("Nothing was exported", error),
            }
        }));
    }

    pub(super) fn export_script(&mut self, request: ScriptRequest, edited: Edited) {
        let Some(document) = self.document() else { return };
        let (project, folder) = (document.project().clone(), document.folder().to_owned());
        self.loading = Some(Job::spawn(&self.ctx, move |_| {
            let output = Output { project: &project, folder: &folder, path: &request.path };
            let language = voice::language_id(&project, request.language.as_deref()).map_err(ScriptError::Unknown);
            match language.and_then(|language| voice::export(output, request.who.as_deref(), &language, edited)) {
                Ok(script) => Loaded::exported(&request.path, &script.summary()),
                Err(error @ ScriptError::WouldLose(_)) => {
                    Loaded::Told(Box::new(Dialog::ReplaceScript { reason: error.to_string(), request }))
                }
                Err(error) => Loaded::refusal("Nothing was exported", error),
            }
        }));
    }

    pub(super) fn import_voice(&mut self, takes: PathBuf, language: Option<String>) {
        let Some(document) = self.document() else { return };
        let (project, home) = (document.project().clone(), document.folder().to_owned());
        self.loading = Some(Job::spawn(&self.ctx, move |progress| {
            let read = voice::language_id(&project, language.as_deref()).and_then(|language| {
                let delivery = Delivery::read(&project, &home, &takes, progress).map_err(|error| error.to_string())?;
                Ok(Loaded::Media(Box::new(Media::Recordings(delivery, language))))
            });
            read.unwrap_or_else(|reason| Loaded::refusal("Nothing was imported", reason))
        }));
    }

    pub(super) fn import_pictures(&mut self, target: Site, paths: Vec<PathBuf>) {
        let takes_several = self.document().is_some_and(|it| it.project().get::<Character>(&target).is_some());
        self.loading = Some(Job::spawn(&self.ctx, move |_| match read_pictures(paths, takes_several) {
            Ok(pictures) => Loaded::Media(Box::new(Media::Pictures(target, pictures))),
            Err(reason) => Loaded::refusal("Nothing was imported", reason),
        }));
    }

    pub(super) fn take_in_media(&mut self, media: Media) {
        let Some(workspace) = &mut self.workspace else { return };
        match media {
            Media::Pictures(target, pictures) => workspace.add_pictures(&target, pictures),
            Media::Recordings(delivery, language) => {
                self.dialog = Some(match workspace.attach_recordings(delivery, &language) {
                    Ok(imported) => Dialog::Report { summary: imported.summary() + ".", details: imported.details() },
                    Err(reason) => Dialog::message("Nothing was imported", capitalised(&reason)),
                });
            }
        }
    }
}
