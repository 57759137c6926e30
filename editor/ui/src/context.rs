//! What a panel is given to draw from: the shared state, and a list to put its actions in.

use std::collections::HashMap;

use throughline_check::Analysis;
use throughline_document::{Document, Draft};
use throughline_schemas::site::Site;
use throughline_schemas::{Project, Time};

use crate::action::{Action, Aftermath, Edit};
use crate::commands::{Command, Status};
use crate::media::Media;
use crate::preview::Preview;
use crate::state::{
    Animator, Layouts, Marks, PlaySettings, Remembered, Spelling, State, Testing, Tools, Transient, within,
};
use crate::viewport::Gpu;

pub struct Cx<'a> {
    pub document: &'a Document,
    pub project: &'a Project,
    /// It may be a few frames behind `project`.
    pub analysis: &'a Analysis,
    /// The same, but only once it has caught up. Other work on it would slow the check of the last edit.
    pub current_analysis: Option<&'a Analysis>,
    pub selection: &'a [Site],
    /// The widget whose gesture is under way, and what was selected when that began.
    pub under_way: Option<(egui::Id, &'a [Site])>,
    pub statuses: &'a HashMap<Command, Status>,

    // From `Remembered`.
    pub animator: &'a mut Animator,
    pub tools: &'a mut Tools,
    pub marks: &'a mut Marks,
    pub play: &'a mut PlaySettings,
    pub level: Option<&'a Site>,
    pub translation: &'a mut Option<String>,
    pub voice_language: &'a mut Option<String>,
    pub script_alone: &'a mut bool,

    // From `Transient`.
    pub preview: Option<&'a mut Preview>,
    pub calling: &'a mut Option<crate::state::Calling>,
    pub testing: &'a mut Testing,
    pub media: &'a mut Media,
    pub layouts: &'a mut Layouts,
    pub spelling: &'a mut Spelling,

    /// `None` with no graphics adapter, and outside the drawing of panels.
    pub gpu: Option<&'a mut Gpu>,
    /// What the pointer can do in the panel that is being drawn. The status bar shows it.
    pub hint: Option<&'static str>,
    pub actions: &'a mut Vec<Action>,
}

impl<'a> Cx<'a> {
    pub fn new(state: &'a mut State, statuses: &'a HashMap<Command, Status>, actions: &'a mut Vec<Action>) -> Self {
        let State { document, selection, opened, analysis, remembered, transient } = state;
        let Remembered { animator, tools, marks, play, level, translation, voice_language, script_alone } = remembered;
        let Transient { preview, calling, testing, media, layouts, spelling } = transient;
        Self {
            document,
            project: opened.over(document),
            analysis,
            current_analysis: None,
            selection,
            under_way: None,
            statuses,
            animator,
            tools,
            marks,
            play,
            level: level.as_ref(),
            translation,
            voice_language,
            script_alone,
            preview: preview.as_mut(),
            calling,
            testing,
            media,
            layouts,
            spelling,
            gpu: None,
            hint: None,
            actions,
        }
    }

    pub fn run(&mut self, command: Command) {
        self.actions.push(Action::Command(command));
    }

    pub fn status(&self, command: Command) -> Status {
        self.statuses.get(&command).copied().unwrap_or(Status::Available)
    }

    pub fn edit<T: Into<Aftermath>>(
        &mut self,
        label: impl Into<String>,
        apply: impl FnOnce(&mut Draft) -> Option<T> + 'static,
    ) {
        self.actions.push(Action::Edit(Edit::new(label, apply)));
    }

    /// `apply` always gets the content as it was when the gesture began.
    pub fn gesture<T: Into<Aftermath>>(
        &mut self,
        widget: egui::Id,
        label: impl Into<String>,
        apply: impl FnOnce(&mut Draft) -> Option<T> + 'static,
    ) {
        self.actions.push(Action::Gesture(widget, Edit::new(label, apply)));
    }

    /// The selection in the content that a widget's gesture is given.
    pub fn selection_before(&self, widget: egui::Id) -> &[Site] {
        self.under_way.filter(|(owner, _)| *owner == widget).map_or(self.selection, |(_, before)| before)
    }

    /// Moves the open timeline's playhead. While the game runs that timeline, it is that run which is moved.
    pub fn seek(&mut self, time: Time) {
        let timeline = self.animator.timeline(self.project);
        let Some((preview, (_, timeline))) = self.preview.as_deref_mut().zip(timeline) else {
            return self.animator.seek(time);
        };
        match preview.run_of(&timeline.id) {
            Some(run) => preview.seek_in(run, time),
            None => self.animator.seek(time),
        }
    }

    pub fn select(&mut self, sites: Vec<Site>) {
        self.actions.push(Action::Select(sites));
    }

    pub fn reveal(&mut self, site: Site) {
        self.actions.push(Action::Reveal(site));
    }

    pub fn inspect(&mut self, site: Site) {
        self.actions.push(Action::Inspect(site));
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        self.actions.push(Action::Notice(text.into()));
    }

    /// The selection is kept in order, so this is quick however many keys it holds.
    pub fn is_selected(&self, site: &Site) -> bool {
        self.selection.binary_search(site).is_ok()
    }

    /// What is selected at or within a site. It is as quick.
    pub fn selected_within(&self, outer: &Site) -> &'a [Site] {
        within(self.selection, outer)
    }

    /// Selects as a click does: this alone, or with Shift or Ctrl, this as well or no longer.
    pub fn click_select(&mut self, ui: &egui::Ui, sites: Vec<Site>) {
        let mut selection = if adds_to_selection(ui) { self.selection.to_vec() } else { Vec::new() };
        if !selection.is_empty() && sites.iter().all(|site| self.is_selected(site)) {
            selection.retain(|site| !sites.contains(site));
        } else {
            selection.extend(sites);
        }
        self.select(selection);
    }
}

pub fn adds_to_selection(ui: &egui::Ui) -> bool {
    ui.input(|input| input.modifiers.shift || input.modifiers.command)
}
