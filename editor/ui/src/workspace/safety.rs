//! Keeps a copy of unsaved work, and keeps the document up with its folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use throughline_document::{Document, FileError, Keep, Others, Recovery, Survey, Watcher, is_hidden, real_path};

use super::Workspace;
use crate::jobs::Job;
use crate::widgets::count;

/// A checkout writes many files, one after another.
const QUIET_SECONDS: f64 = 0.3;
const BETWEEN_COPIES: f64 = 1.0;

pub struct Safety {
    watcher: Watcher,
    /// When the folder is next to be read.
    survey_due: Option<f64>,
    survey: Option<Job<Result<Survey, FileError>>>,
    /// It is empty once the work has been given up, so that a copy that is still being made lands nowhere.
    recovery: Arc<Mutex<Option<Recovery>>>,
    copying: Option<Job<std::io::Result<()>>>,
    /// The revision, and whether it was unsaved, of the last copy; and when that was begun.
    copied: ((u64, bool), f64),
}

impl Safety {
    pub fn new(ctx: &egui::Context, document: &Document) -> Self {
        let ctx = ctx.clone();
        let mut watcher = Watcher::new(move || ctx.request_repaint());
        watcher.watch_all_under(document.folder());
        let copied = ((document.revision(), false), f64::MIN);
        Self { watcher, survey_due: None, survey: None, recovery: Arc::default(), copying: None, copied }
    }
}

impl Workspace {
    /// Brings back what a crash left in `root`, and keeps copies there from now on. Returns what the user must be told.
    pub fn recover(&mut self, root: &Path) -> Option<(&'static str, String)> {
        let (recovery, Others { left_behind, has_it_open }) = match Recovery::begin(root, self.state.document.folder())
        {
            Ok(begun) => begun,
            Err(error) => {
                return Some((
                    "Unsaved work is not protected",
                    format!("No copy can be kept in {}: {error}", root.display()),
                ));
            }
        };
        self.safety.recovery = Arc::new(Mutex::new(Some(recovery)));
        if has_it_open {
            self.notify("This project is open in another Throughline too. What that one saves shows up here.");
        }
        let files = count(self.state.document.restore(left_behind)?, "file");
        self.safety.survey_due = Some(0.0);
        let text = format!(
            "Throughline last ended with changes to {files} unsaved. They are back, and still unsaved. Undo gives them up."
        );
        Some(("Your work was recovered", text))
    }

    /// The author has saved, or has chosen not to.
    pub fn give_up_copies(&mut self) {
        self.safety
            .recovery
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .into_iter()
            .for_each(Recovery::discard);
    }

    pub(super) fn is_keeping_work_safe(&self) -> bool {
        self.safety.survey.is_some() || self.safety.survey_due.is_some() || self.safety.copying.is_some()
    }

    pub fn keep_work_safe(&mut self) {
        let now = self.ctx.input(|input| input.time);
        self.keep_copy(now);
        self.keep_up_with_folder(now);
    }

    fn keep_copy(&mut self, now: f64) {
        if let Some(Err(error)) = Job::finish(&mut self.safety.copying) {
            self.notify(format!("No copy of your unsaved work could be kept: {error}"));
        }
        let (safety, state) = (&mut self.safety, (self.state.document.revision(), self.state.document.is_dirty()));
        if safety.copied.0 == state || safety.copying.is_some() {
            return;
        }
        // Writing out a large asset would take a core from a drag.
        if now - safety.copied.1 < BETWEEN_COPIES || self.ctx.input(|input| input.pointer.is_decidedly_dragging()) {
            return self.ctx.request_repaint_after_secs(BETWEEN_COPIES as f32);
        }
        let (copy, recovery) = (self.state.document.copier(), safety.recovery.clone());
        safety.copied = (state, now);
        safety.copying = Some(Job::spawn(&self.ctx, move |_| {
            let copies = copy();
            recovery.lock().unwrap_or_else(PoisonError::into_inner).iter_mut().try_for_each(|it| it.keep(&copies))
        }));
    }

    fn keep_up_with_folder(&mut self, now: f64) {
        let (safety, folder) = (&mut self.safety, self.state.document.folder());
        let is_news = |path: &PathBuf| !path.strip_prefix(real_path(folder)).is_ok_and(is_hidden);
        // Not every drive tells of changes, so it also looks whenever the user comes back to the window.
        let came_back = self.ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        if safety.watcher.take_written().iter().any(is_news) || came_back {
            (safety.survey_due, safety.survey) = (Some(now + QUIET_SECONDS), None);
        }
        if safety.survey_due.take_if(|due| *due <= now).is_some() {
            safety.survey = Some(Job::spawn(&self.ctx, self.state.document.surveyor()));
        } else if safety.survey_due.is_some() {
            self.ctx.request_repaint_after_secs(QUIET_SECONDS as f32);
        }
        // It waits for a drag to end, rather than cut it short.
        match self.ctx.input(|input| !input.pointer.any_down()).then(|| Job::finish(&mut safety.survey)).flatten() {
            Some(Ok(survey)) if survey.is_empty() && self.state.document.conflicts().next().is_none() => {}
            Some(Ok(survey)) => {
                self.before_step();
                let reloaded = self.state.document.take_in(survey);
                self.after_reload(reloaded);
            }
            Some(Err(error)) => self.notify(format!("The project's folder cannot be read: {error}")),
            None => {}
        }
    }

    pub fn settle_conflicts(&mut self, keep: Keep) {
        self.before_step();
        let conflicts = self.state.document.conflicts().count();
        self.state.document.settle_conflicts(keep);
        self.after_reload(if keep == Keep::Theirs { conflicts } else { 0 });
    }

    fn after_reload(&mut self, files: usize) {
        if files > 0 {
            // What was selected by its position may be something else now.
            self.select(Vec::new());
            self.notify(format!("Reloaded {}, changed outside. Undo brings back what was here.", count(files, "file")));
        }
    }
}
