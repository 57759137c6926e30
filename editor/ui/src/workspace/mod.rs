//! An open project in the window: the shared state, the panels, and what carries out their actions.

mod art;
mod asking;
mod attaching;
mod bars;
mod cast;
mod checker;
mod clipboard;
mod commands;
mod dock;
mod editing;
mod focus;
mod imports;
mod layout;
mod marks;
mod navigation;
mod panel_set;
mod play_controls;
mod playing;
mod prefabs;
mod safety;
mod scenes;
mod scouting;
mod staging;
mod trail;

use std::collections::HashMap;

use egui_dock::DockState;
use throughline_check::Analysis;
use throughline_document::edits::clipboard::Clipping;
use throughline_document::{Document, FileError, Overwrite};
use throughline_schemas::Project;
use throughline_schemas::site::Site;

pub use self::cast::PictureFile;
use self::checker::Checker;
use self::editing::Gesture;
use self::focus::Focus;
use self::layout::Arrangement;
pub use self::layout::Docks;
use self::panel_set::PanelSet;
use self::safety::Safety;
use self::scenes::Scenes;
use self::trail::Trail;
use crate::action::Action;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::jobs;
use crate::panels::Tab;
use crate::state::{Remembered, State, Transient};

pub struct Workspace {
    ctx: egui::Context,
    pub state: State,
    checker: Checker,
    past_selections: HashMap<Option<u64>, Vec<Site>>,
    gesture: Option<Gesture>,
    clipboard: Option<Clipping>,
    /// The revision and the content whose ids hide, lock and solo go by.
    marked: (u64, Project),
    scenes: Scenes,
    safety: Safety,
    /// That of the layout in use.
    dock: DockState<Tab>,
    arrangement: Arrangement,
    trail: Trail,
    panels: PanelSet,
    focus: Focus,
    /// As they were when the frame began.
    statuses: HashMap<Command, Status>,
    /// What the pointer can do in the view that it is in, or else in the one that had the focus last.
    hint: &'static str,
    /// A remark for the status bar, and when it was made.
    notice: Option<(String, f64)>,
}

impl Workspace {
    pub fn new(ctx: &egui::Context, document: Document, analysis: Analysis, docks: &Docks) -> Self {
        let mut arrangement = Arrangement::default();
        arrangement.others = docks.clone();
        let mut workspace = Self {
            ctx: ctx.clone(),
            checker: Checker::at(document.revision()),
            safety: Safety::new(ctx, &document),
            marked: (document.revision(), document.project().clone()),
            state: State::new(ctx, document, analysis),
            past_selections: HashMap::new(),
            gesture: None,
            clipboard: None,
            scenes: Scenes::new(ctx),
            dock: arrangement.others.take(arrangement.layout),
            arrangement,
            trail: Trail::default(),
            panels: PanelSet::default(),
            focus: Focus::default(),
            statuses: HashMap::new(),
            hint: "",
            notice: None,
        };
        workspace.open_first_views();
        workspace.scenes.watch(&workspace.state.document);
        workspace
    }

    pub fn name(&self) -> String {
        let named =
            self.state.project().manifest().map(|manifest| manifest.name.clone()).filter(|name| !name.is_empty());
        named.unwrap_or_else(|| {
            self.state.document.folder().file_name().unwrap_or_default().to_string_lossy().into_owned()
        })
    }

    pub fn is_busy(&self) -> bool {
        self.is_checking()
            || self.state.transient.media.is_busy()
            || self.state.transient.spelling.is_busy()
            || self.scenes.is_busy()
            || self.is_keeping_work_safe()
            || self.state.transient.testing.job.is_some()
            || self.state.transient.testing.proving.headway().is_some()
            || self.state.transient.testing.scouting.job.is_some()
            || self.panels.is_busy()
    }

    pub fn is_checking(&self) -> bool {
        self.checker.is_behind(&self.state.document)
    }

    pub fn save(&mut self, overwrite: Overwrite) -> Result<(), FileError> {
        self.end_gesture();
        self.state.document.save(overwrite)?;
        self.scenes.watch(&self.state.document);
        self.notify("Saved");
        Ok(())
    }

    fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), self.ctx.input(|input| input.time)));
    }

    fn adopt(&mut self, analysis: Analysis) {
        let earlier = std::mem::replace(&mut self.state.analysis, analysis);
        self.take_back_early_reload(&earlier);
        jobs::discard(earlier);
        self.state.remembered.animator.invalidate();
        self.state.transient.testing.stale = true;
        self.reload_preview();
    }

    /// A model's file can change while no asset does.
    fn notice_new_art(&mut self) {
        if !self.state.analysis.worlds.library.is_same_as(&self.state.transient.media.library) {
            self.state.analysis.worlds =
                self.state.analysis.worlds.with_library(self.state.transient.media.library.clone());
            self.checker.start_over();
        }
    }

    /// For what must act on the document as it is this instant.
    fn check_now(&mut self) {
        self.notice_new_art();
        if self.is_checking() {
            self.checker.skip_to(self.state.document.revision());
            self.adopt(self.state.analysis.of_edited(self.state.project().clone())());
        }
    }

    /// `modal` is whether a dialog has the keyboard.
    pub fn begin_frame(&mut self, modal: bool) {
        // In this order, a check that has finished has also compiled.
        let finished = self.checker.finished();
        if let Some(compiled) = self.checker.compiled() {
            self.reload_early(&compiled);
        }
        if let Some(analysis) = finished {
            self.adopt(analysis);
        }
        if self
            .state
            .transient
            .preview
            .as_ref()
            .is_some_and(|preview| preview.language != self.state.remembered.play.language)
        {
            self.reload_preview();
        }
        if !modal {
            self.handle_escape();
        }
        // An edit by a shortcut need not wait for the panels to be drawn.
        self.checker.keep_up(&self.ctx, &self.state.document, &self.state.analysis);
        self.keep_marks();
        self.keep_up_with_scenes();
        self.state.keep_parts_open();
        self.tick();
        self.follow_player();
        self.keep_up_with_tabs();
        self.follow_documents();
        self.extend_trail();
        self.statuses = self.all_statuses();
    }

    /// Lets time pass for whatever is playing, and takes in what has been read or tested meanwhile.
    fn tick(&mut self) {
        if let Some(reason) = self.state.transient.media.collect() {
            self.notify(format!("The recording cannot be played: {reason}"));
        }
        self.state.transient.spelling.collect();
        self.collect_plays();
        self.await_the_game();
        let State { document, analysis, remembered, transient, .. } = &mut self.state;
        let (Remembered { animator, play, .. }, Transient { preview, testing, media, .. }) = (remembered, transient);
        // The level shows either the game or a timeline, and never a timeline that is gone.
        if preview.is_some() || animator.timeline(document.project()).is_none() {
            animator.hide(media);
        }
        animator.tick(&self.ctx, analysis, media);
        testing.tick(&self.ctx, analysis);
        if let Some(preview) = preview {
            let notices = preview.tick(&self.ctx, analysis, &play.breakpoints, media);
            if let Some(run) = animator.timeline(document.project()).and_then(|(_, it)| preview.run_of(&it.id)) {
                animator.follow(run.at);
            }
            for notice in notices {
                self.notify(notice);
            }
        }
    }

    pub fn end_frame(&mut self) {
        self.commit_finished_gesture();
        let (ctx, mut actions) = (self.ctx.clone(), Vec::new());
        let (mut cx, _, panels) = self.split(&mut actions);
        panels.update(&ctx, &mut cx);
        asking::show(&ctx, &mut cx);
        for action in actions {
            self.dispatch(action);
        }
        self.notice_new_art();
        self.checker.keep_up(&self.ctx, &self.state.document, &self.state.analysis);
    }

    /// What panels are given, with the parts of the workspace that they are not.
    fn split<'a>(&'a mut self, actions: &'a mut Vec<Action>) -> (Cx<'a>, &'a mut DockState<Tab>, &'a mut PanelSet) {
        let under_way = self.gesture.as_ref().map(|gesture| (gesture.widget, &gesture.selection_before[..]));
        let is_current = !self.checker.is_behind(&self.state.document);
        let cx = Cx::new(&mut self.state, &self.statuses, actions);
        (Cx { under_way, current_analysis: is_current.then_some(cx.analysis), ..cx }, &mut self.dock, &mut self.panels)
    }
}
