//! Bringing in Yarn scripts and translated sheets, and sending sheets out. The work is done on a copy, off the window's thread.

use std::path::PathBuf;

use throughline_document::{Draft, Progress};
use throughline_interchange::sheet::{self, ExportError, Sheet};
use throughline_interchange::{Edited, ImportError, Output, yarn};
use throughline_schemas::Project;
use throughline_schemas::site::Site;

use super::dialogs::Dialog;
use super::{Editor, Loaded};
use crate::jobs::Job;
use crate::widgets::{capitalised, count};

pub enum Outcome {
    Imported { label: &'static str, project: Project, made: Option<Site>, notice: String, remarks: Vec<String> },
    Ask(Dialog),
}

fn refusal(error: ImportError) -> Outcome {
    Outcome::Ask(Dialog::message("Nothing was imported", error.to_string()))
}

impl Editor {
    fn work_on_a_copy(&mut self, work: impl FnOnce(Draft, &Progress) -> Result<Outcome, ImportError> + Send + 'static) {
        let Some(draft) = self.document().map(|document| Draft::of(document.project().clone())) else { return };
        self.loading = Some(Job::spawn(&self.ctx, |progress| {
            Loaded::Words(Box::new(work(draft, progress).unwrap_or_else(refusal)))
        }));
    }

    pub(super) fn import_yarn(&mut self, paths: Vec<PathBuf>, edited: Edited) {
        self.work_on_a_copy(move |mut draft, progress| {
            match yarn::Import::read(&paths, progress)?.apply(&mut draft, edited) {
                Err(error @ ImportError::Edited(_)) => {
                    Ok(Outcome::Ask(Dialog::Replace { reason: error.to_string(), paths }))
                }
                result => result.map(|yarn::Imported { dialogues, remarks }| {
                    let notice = format!("Imported {}", count(dialogues.len(), "dialogue"));
                    Outcome::Imported {
                        label: "Import Yarn",
                        project: draft.project,
                        made: dialogues.first().cloned(),
                        notice,
                        remarks,
                    }
                }),
            }
        });
    }

    /// `language` is from [`sheet::language_id`], here and below.
    pub(super) fn import_strings(&mut self, path: PathBuf, language: String) {
        self.work_on_a_copy(move |mut draft, _| {
            let imported = Sheet::read(&path, &language)?.apply(&mut draft, &language, Edited::Replace);
            let sheet::Imported { translation, changed, remarks } =
                imported.ok_or(ImportError::Invalid { path, reason: "no translation could be made".into() })?;
            let notice = format!("{} new or changed", count(changed, "translation"));
            Ok(Outcome::Imported {
                label: "Import translated text",
                project: draft.project,
                made: Some(translation),
                notice,
                remarks,
            })
        });
    }

    pub(super) fn export_strings(&mut self, path: PathBuf, language: String, edited: Edited) {
        let Some(folder) = self.document().map(|document| document.folder().to_owned()) else { return };
        self.work_on_a_copy(move |draft, _| {
            let output = Output { project: &draft, folder: &folder, path: &path };
            Ok(Outcome::Ask(match sheet::export(output, &language, edited) {
                Ok(exported) => Dialog::message("Exported", format!("{} has {}.", path.display(), exported.summary())),
                Err(error @ ExportError::WouldLose { .. }) => {
                    Dialog::ReplaceSheet { reason: error.to_string(), path, language }
                }
                Err(error) => Dialog::message("Nothing was exported", capitalised(&error.to_string())),
            }))
        });
    }

    pub(super) fn conclude(&mut self, outcome: Outcome) {
        match (outcome, &mut self.workspace) {
            (Outcome::Imported { label, project, made, notice, remarks }, Some(workspace)) => {
                self.dialog =
                    (!remarks.is_empty()).then(|| Dialog::Report { summary: format!("{notice}."), details: remarks });
                workspace.adopt_import(label, project, made, notice);
            }
            (Outcome::Ask(dialog), _) => self.dialog = Some(dialog),
            (_, None) => {}
        }
    }
}
