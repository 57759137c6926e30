//! What a panel is given to draw from, and what it hands back.

use std::collections::HashMap;

use throughline_check::Analysis;
use throughline_document::{Document, Draft};
use throughline_prove::Stuck;
use throughline_schemas::Project;
use throughline_schemas::site::Site;

use crate::commands::{Command, Status};
use crate::media::Media;
use crate::preview::{Preview, Testing};
use crate::timeline::Animator;

/// What becomes of the selection after an edit.
pub enum Aftermath {
    Keep,
    Select(Vec<Site>),
}

impl From<()> for Aftermath {
    fn from((): ()) -> Self {
        Self::Keep
    }
}

impl From<Site> for Aftermath {
    fn from(site: Site) -> Self {
        Self::Select(vec![site])
    }
}

impl From<Vec<Site>> for Aftermath {
    fn from(sites: Vec<Site>) -> Self {
        Self::Select(sites)
    }
}

type Apply = dyn FnOnce(&mut Draft) -> Option<Aftermath>;

pub struct Edit {
    pub label: String,
    pub apply: Box<Apply>,
}

impl Edit {
    /// An edit that returns sites selects them.
    pub fn new<T: Into<Aftermath>>(
        label: impl Into<String>,
        apply: impl FnOnce(&mut Draft) -> Option<T> + 'static,
    ) -> Self {
        Self { label: label.into(), apply: Box::new(|draft| apply(draft).map(Into::into)) }
    }
}

pub enum Action {
    Command(Command),
    Edit(Edit),
    /// How a drag or some typing stands now. It is committed once the pointer is up and its widget has lost the focus.
    Gesture(egui::Id, Edit),
    Select(Vec<Site>),
    /// Opens the view that holds a site, selects it, and if it is a field, puts the focus there.
    Reveal(Site),
    /// As `Reveal`, from a panel that shares the timeline's place and must stay in view.
    Inspect(Site),
    /// Opens a playtest in the preview.
    Replay(Site),
    /// Opens the way to a soft-lock in the preview.
    ShowStuck(Box<Stuck>),
    /// A passing remark in the status bar.
    Notice(String),
}

pub struct Cx<'a> {
    pub document: &'a Document,
    pub project: &'a Project,
    /// It may be a few frames behind `project`.
    pub analysis: &'a Analysis,
    pub selection: &'a [Site],
    /// The widget whose gesture is under way, and what was selected when that began.
    pub under_way: Option<(egui::Id, &'a [Site])>,
    pub statuses: &'a HashMap<Command, Status>,
    // These four are not the document: changing them dirties no file, and is not undone.
    pub animator: &'a mut Animator,
    pub preview: Option<&'a mut Preview>,
    pub testing: &'a mut Testing,
    pub media: &'a mut Media,
    pub actions: &'a mut Vec<Action>,
}

impl<'a> Cx<'a> {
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
        let rest = &self.selection[self.selection.partition_point(|site| site < outer)..];
        &rest[..rest.partition_point(|site| outer.contains(site))]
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
