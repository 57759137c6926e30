//! Bringing in sounds, taking dropped files, and exporting for a game.

use std::path::PathBuf;

use throughline_document::has_extension;
use throughline_interchange::export::{Format, export, gather, ids};
use throughline_interchange::{Edited, Output};
use throughline_model::Picture;

use super::dialogs::Dialog;
use super::paths::Purpose;
use super::projects::Departure;
use super::{Editor, Loaded};
use crate::jobs::Job;
use crate::widgets::count;

pub const YARN_EXTENSIONS: &[&str] = &["yarn", "yarnproject"];
const WHOSE_PICTURE: &str = "Open the character or select the item that the picture is of, then drop it again.";

#[derive(Clone)]
pub struct ExportRequest {
    pub format: Format,
    pub path: PathBuf,
    pub release: bool,
    pub gather: bool,
}

impl Editor {
    pub(super) fn import_sounds(&mut self, paths: &[PathBuf]) {
        let Some(workspace) = &mut self.workspace else { return };
        if let Err(reason) = paths.iter().try_for_each(|path| workspace.import_sound(path)) {
            self.dialog = Some(Dialog::message("The sound was not imported", reason));
        }
    }

    pub(super) fn ask_where_to_export(&mut self, purpose: Purpose) {
        if self.workspace.as_mut().is_some_and(|workspace| workspace.is_exportable()) {
            self.ask_for_path(purpose);
        }
    }

    pub(super) fn export_ids(&mut self, path: PathBuf, language: ids::Language) {
        let Some(workspace) = self.workspace.as_mut() else { return };
        let Some(analysis) = workspace.is_exportable().then(|| workspace.state.analysis.clone()) else { return };
        let folder = workspace.state.document.folder().to_owned();
        self.loading = Some(Job::spawn(&self.ctx, move |_| {
            match ids::export(
                Output { project: &analysis.project, folder: &folder, path: &path },
                &analysis.program,
                language,
            ) {
                Ok(constants) => Loaded::exported(&path, &count(constants, "constant")),
                Err(error) => Loaded::refusal("Nothing was exported", error),
            }
        }));
    }

    pub(super) fn export(&mut self, request: ExportRequest) {
        let Some(workspace) = self.workspace.as_mut() else { return };
        // A change from outside may have come in while the dialog was up.
        let Some(project) = workspace.is_exportable().then(|| workspace.state.analysis.project.clone()) else { return };
        let (folder, library) = (workspace.state.document.folder().to_owned(), workspace.state.document.library());
        self.last_export = Some(request.clone());
        self.loading = Some(Job::spawn(&self.ctx, move |_| {
            let output = Output { project: &project, folder: &folder, path: &request.path };
            let assets = match export(output, request.format, request.release) {
                Ok(assets) => count(assets, "asset"),
                Err(error) => return Loaded::refusal("Nothing was exported", error),
            };
            match request.gather.then(|| gather(output, &library)) {
                None => Loaded::exported(&request.path, &assets),
                Some(Ok(gathered)) => Loaded::exported(&request.path, &format!("{assets}, and {gathered}")),
                Some(Err(error)) => Loaded::refusal("The export lacks its files", error),
            }
        }));
    }

    pub(super) fn take_dropped_files(&mut self) {
        let dropped: Vec<PathBuf> =
            self.ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        let (scenes, others): (Vec<_>, Vec<_>) =
            dropped.into_iter().partition(|path| has_extension(path, throughline_interchange::gltf::EXTENSIONS));
        let (sounds, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|path| has_extension(path, throughline_sound::EXTENSIONS));
        let (scripts, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|path| has_extension(path, YARN_EXTENSIONS));
        let (pictures, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|path| has_extension(path, Picture::EXTENSIONS));
        match &self.workspace {
            _ if scenes.is_empty() && sounds.is_empty() && scripts.is_empty() && pictures.is_empty() => {
                if let Some(project) = others.into_iter().next() {
                    self.ask_then_depart(Departure::Open(project));
                }
            }
            None => {
                self.dialog =
                    Some(Dialog::message("No project is open", "Open or create a project, then drop the file again."))
            }
            Some(workspace) => {
                let target = workspace.picture_target();
                self.import_sounds(&sounds);
                if !scenes.is_empty() {
                    self.import_gltf(scenes, false);
                } else if !scripts.is_empty() {
                    self.import_yarn(scripts, Edited::Keep);
                } else if !pictures.is_empty() {
                    match target {
                        Some(target) => self.import_pictures(target, pictures),
                        None => self.dialog = Some(Dialog::message("Nothing was imported", WHOSE_PICTURE)),
                    }
                }
            }
        }
    }
}
