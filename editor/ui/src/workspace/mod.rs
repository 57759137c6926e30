//! An open project in the window: its document, what is known about it, and what each panel is looking at.

mod art;
mod bars;
mod checker;
mod clipboard;
mod commands;
mod dock;
mod editing;
mod imports;
mod layout;
mod marks;
mod navigation;
mod playing;
mod safety;
mod scenes;

use std::collections::HashMap;

use egui_dock::DockState;
use throughline_check::Analysis;
use throughline_document::edits::clipboard::Clipping;
use throughline_document::{Document, FileError, Overwrite};
use throughline_schemas::Project;
use throughline_schemas::site::Site;

use self::checker::Checker;
use self::dock::{Tab, Views};
use self::editing::Gesture;
pub use self::layout::Layout;
pub use self::navigation::item_of;
use self::safety::Safety;
use self::scenes::Scenes;
use crate::action::{Action, Cx};
use crate::commands::{Command, Status};
use crate::jobs;
use crate::media::Media;
use crate::preview::{PlayView, Preview, Testing};
use crate::timeline::Animator;

pub struct Workspace {
    ctx: egui::Context,
    pub document: Document,
    pub analysis: Analysis,
    checker: Checker,
    /// In order, and with no repeats.
    selection: Vec<Site>,
    past_selections: HashMap<Option<u64>, Vec<Site>>,
    gesture: Option<Gesture>,
    clipboard: Option<Clipping>,
    /// The revision and the content whose ids hide, lock and solo go by.
    marked: (u64, Project),
    animator: Animator,
    pub preview: Option<Preview>,
    /// The view that the last run ended in, and that the next begins in.
    play_view: PlayView,
    testing: Testing,
    scenes: Scenes,
    safety: Safety,
    media: Media,
    dock: DockState<Tab>,
    views: Views,
    statuses: HashMap<Command, Status>,
    /// A remark for the status bar, and when it was made.
    notice: Option<(String, f64)>,
}

impl Workspace {
    pub fn new(ctx: &egui::Context, document: Document, analysis: Analysis, layout: &Layout) -> Self {
        let mut workspace = Self {
            ctx: ctx.clone(),
            checker: Checker::at(document.revision()),
            media: Media::new(ctx, &document),
            safety: Safety::new(ctx, &document),
            marked: (document.revision(), document.project().clone()),
            document,
            analysis,
            selection: Vec::new(),
            past_selections: HashMap::new(),
            gesture: None,
            clipboard: None,
            animator: Animator::default(),
            preview: None,
            play_view: PlayView::Overview,
            testing: Testing::default(),
            scenes: Scenes::new(ctx),
            dock: layout.dock(),
            views: Views::default(),
            statuses: HashMap::new(),
            notice: None,
        };
        workspace.media.library = workspace.analysis.worlds.library.clone();
        workspace.open_first_views();
        workspace.scenes.watch(&workspace.document);
        workspace
    }

    pub fn name(&self) -> String {
        let named =
            self.document.project().manifest().map(|manifest| manifest.name.clone()).filter(|name| !name.is_empty());
        named.unwrap_or_else(|| self.document.folder().file_name().unwrap_or_default().to_string_lossy().into_owned())
    }

    pub fn is_busy(&self) -> bool {
        self.is_checking()
            || self.media.is_busy()
            || self.scenes.is_busy()
            || self.is_keeping_work_safe()
            || self.testing.job.is_some()
            || self.testing.proving.headway().is_some()
            || self.views.inspector.links.is_busy()
            || self.views.levels.values().any(|view| view.walkable.is_busy())
    }

    pub fn is_checking(&self) -> bool {
        self.checker.is_behind(&self.document)
    }

    pub fn save(&mut self, overwrite: Overwrite) -> Result<(), FileError> {
        self.end_gesture();
        self.document.save(overwrite)?;
        self.scenes.watch(&self.document);
        self.notify("Saved");
        Ok(())
    }

    fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), self.ctx.input(|input| input.time)));
    }

    fn adopt(&mut self, analysis: Analysis) {
        jobs::discard(std::mem::replace(&mut self.analysis, analysis));
        self.animator.invalidate();
        self.testing.stale = true;
        self.reload_preview();
    }

    /// A model's file can change while no asset does.
    fn notice_new_art(&mut self) {
        if !self.analysis.worlds.library.is_same_as(&self.media.library) {
            self.analysis.worlds = self.analysis.worlds.with_library(self.media.library.clone());
            self.checker.start_over();
        }
    }

    /// For what must act on the document as it is this instant.
    fn check_now(&mut self) {
        self.notice_new_art();
        if self.is_checking() {
            self.checker.skip_to(self.document.revision());
            self.adopt(self.analysis.of_edited(self.document.project().clone())());
        }
    }

    /// `modal` is whether a dialog has the keyboard.
    pub fn begin_frame(&mut self, modal: bool) {
        if let Some(analysis) = self.checker.finished() {
            self.adopt(analysis);
        }
        if self.preview.as_ref().is_some_and(|preview| preview.language != self.testing.language) {
            self.reload_preview();
        }
        self.media.collect();
        if !modal {
            self.handle_escape();
        }
        self.keep_marks();
        // The level shows either the game or a timeline, and never a timeline that is gone.
        if self.preview.is_some() || self.animator.timeline(self.document.project()).is_none() {
            self.animator.hide(&self.media);
        }
        self.animator.tick(&self.ctx, &self.analysis, &mut self.media);
        self.testing.tick(&self.ctx, &self.analysis);
        self.views.inspector.links.collect();
        for view in self.views.levels.values_mut() {
            view.walkable.collect();
        }
        self.keep_up_with_scenes();
        if let Some(preview) = &mut self.preview {
            let notices = preview.tick(&self.ctx, &self.analysis, &self.testing.breakpoints, &mut self.media);
            notices.into_iter().for_each(|notice| self.notify(notice));
        }
        self.statuses = Command::all().map(|command| (command, self.status(command))).collect();
    }

    pub fn end_frame(&mut self) {
        self.commit_finished_gesture();
        self.views.watch.send_finished_entry(&self.ctx, self.preview.as_mut());
        self.notice_new_art();
        self.checker.keep_up(&self.ctx, &self.document, &self.analysis);
    }

    /// What panels are given, with the parts of the workspace that they are not.
    fn split<'a>(&'a mut self, actions: &'a mut Vec<Action>) -> (Cx<'a>, &'a mut DockState<Tab>, &'a mut Views) {
        let cx = Cx {
            document: &self.document,
            project: self.document.project(),
            analysis: &self.analysis,
            selection: &self.selection,
            under_way: self.gesture.as_ref().map(|gesture| (gesture.widget, &gesture.selection_before[..])),
            statuses: &self.statuses,
            animator: &mut self.animator,
            preview: self.preview.as_mut(),
            testing: &mut self.testing,
            media: &mut self.media,
            actions,
        };
        (cx, &mut self.dock, &mut self.views)
    }
}
