//! Opening, creating, saving and leaving a project.

use std::path::PathBuf;

use egui::ViewportCommand;
use throughline_check::Analysis;
use throughline_document::{Document, Draft, FileError, Overwrite, starter_project};
use throughline_samples::Sample;

use super::dialogs::Dialog;
use super::{Editor, Loaded};
use crate::jobs::Job;
use crate::workspace::Workspace;

const RECENT_LIMIT: usize = 8;

/// Something that leaves the open project behind.
#[derive(Clone)]
pub enum Departure {
    Open(PathBuf),
    Create(PathBuf, Option<&'static Sample>),
    Close,
    Quit,
}

impl Editor {
    pub(super) fn save(&mut self, overwrite: Overwrite, then: Option<Departure>) {
        match self.workspace.as_mut().map_or(Ok(()), |workspace| workspace.save(overwrite)) {
            Ok(()) => then.into_iter().for_each(|departure| self.depart(departure)),
            Err(error) if error.needs_consent() => {
                self.dialog = Some(Dialog::Overwrite { reason: error.to_string(), then })
            }
            Err(error) => {
                self.dialog =
                    Some(Dialog::message("Not saved", format!("{error}\n\nYour changes are still open here.")))
            }
        }
    }

    pub(super) fn ask_then_depart(&mut self, departure: Departure) {
        if self.document().is_some_and(Document::is_dirty) {
            self.dialog = Some(Dialog::Unsaved(departure));
        } else {
            self.depart(departure);
        }
    }

    pub(super) fn note_layout(&mut self) {
        if let Some(workspace) = &self.workspace {
            self.layout = workspace.docks();
        }
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        self.note_layout();
        match departure {
            Departure::Open(path) => self.load(move |progress| Document::open(&path, progress)),
            Departure::Create(path, sample) => self.load(move |_| {
                let content = sample.map_or_else(|| starter_project(&path), |sample| Draft::from_files(sample.files()));
                let mut document = Document::create(&path, content)?;
                document.save(Overwrite::Carefully).map(|()| document)
            }),
            Departure::Close => self.close_project(),
            Departure::Quit => {
                self.quitting = true;
                self.workspace.iter_mut().for_each(Workspace::give_up_copies);
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn close_project(&mut self) {
        self.last_export = None;
        self.workspace.take().iter_mut().for_each(Workspace::give_up_copies);
    }

    pub(super) fn load(
        &mut self,
        open: impl FnOnce(&throughline_document::Progress) -> Result<Document, FileError> + Send + 'static,
    ) {
        self.loading = Some(Job::spawn(&self.ctx, |progress| {
            let analysed = open(progress)
                .map(|document| (Analysis::with_worlds(document.project().clone(), document.worlds()), document));
            Loaded::Project(Box::new(analysed.map(|(analysis, document)| (document, analysis))))
        }));
    }

    pub(super) fn take_up(&mut self, document: Document, analysis: Analysis) {
        self.recent.retain(|known| known != document.folder());
        self.recent.insert(0, document.folder().into());
        self.recent.truncate(RECENT_LIMIT);
        self.close_project();
        let workspace = self.workspace.insert(Workspace::new(&self.ctx, document, analysis, &self.layout));
        let news = self.recovery.as_ref().and_then(|root| workspace.recover(root));
        self.dialog = news.map(|(title, text)| Dialog::message(title, text));
    }

    pub(super) fn guard_close(&mut self) {
        let unsaved = self.document().is_some_and(Document::is_dirty);
        if unsaved && !self.quitting && self.ctx.input(|input| input.viewport().close_requested()) {
            self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialog = Some(Dialog::Unsaved(Departure::Quit));
        }
    }
}
