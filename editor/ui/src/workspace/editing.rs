//! Carries out panels' actions, and gives gestures their ends.

use std::sync::Arc;

use egui::{Key, Modifiers};
use throughline_document::edits::prefab::editing_parts;
use throughline_document::{Document, Draft};
use throughline_schemas::content::Model;
use throughline_schemas::site::Site;

use super::Workspace;
use crate::action::{Action, Aftermath, Edit};
use crate::keyboard;
use crate::state::State;
use crate::widgets::is_held;

pub struct Gesture {
    pub widget: egui::Id,
    pub selection_before: Vec<Site>,
    /// After Esc, the rest of the drag is ignored.
    cancelled: bool,
}

impl Workspace {
    pub fn dispatch(&mut self, action: Action) {
        match action {
            Action::Command(command) => self.run(command),
            Action::Edit(edit) => self.edit(edit),
            Action::Gesture(widget, edit) => self.continue_gesture(widget, edit),
            Action::Select(sites) => self.select(sites),
            Action::Reveal(site) => self.reveal(&site),
            Action::Inspect(site) => self.inspect(&site),
            Action::Open(kind, id) => {
                let found = self.state.project().assets.iter().find(|(_, it)| it.identity() == Some((kind, &id)));
                found.map(|(file, _)| Site::of(file)).iter().for_each(|site| self.reveal(site));
            }
            Action::View(asset) => self.open_view(&asset),
            Action::PlayFrom(spot) => self.play(Some(spot)),
            Action::StartAt(node) => _ = self.start_at(&node),
            Action::Cheat(mission) => _ = self.cheat(&mission),
            Action::Stage(section) => _ = self.stage_conversation(&section),
            Action::Replay(site) => drop(self.replay(&site)),
            Action::ShowPlay(playtest) => self.show_play(&playtest),
            Action::KeepPlay(playtest) => self.keep_play(*playtest),
            // The shell asks for files.
            Action::ChoosePicture(_) | Action::Help(_) => {}
            Action::Notice(text) => self.notify(text),
        }
    }

    pub(super) fn edit(&mut self, Edit { label, apply }: Edit) {
        self.before_step();
        let State { document, selection, .. } = &mut self.state;
        let aftermath = document.transact(&label, |draft| editing_parts(draft, selection, apply));
        self.follow(aftermath);
    }

    /// Makes something, and goes to it.
    pub fn create(&mut self, label: &str, make: impl FnOnce(&mut Draft) -> Option<Site>) {
        self.before_step();
        if let Some(site) = self.state.document.transact(label, make) {
            self.reveal(&site);
        }
    }

    fn continue_gesture(&mut self, widget: egui::Id, Edit { label, apply }: Edit) {
        match &self.gesture {
            Some(gesture) if gesture.cancelled => return,
            Some(gesture) if gesture.widget == widget => {}
            _ => {
                self.before_step();
                self.state.document.begin(&label);
                self.gesture =
                    Some(Gesture { widget, selection_before: self.state.selection.clone(), cancelled: false });
            }
        }
        let selection = self.gesture.as_ref().map_or(&[][..], |it| &it.selection_before);
        let aftermath = self.state.document.update(|draft| editing_parts(draft, selection, apply));
        self.follow(aftermath);
    }

    /// Notes what is selected at this place in the history, for when undo or redo comes back to it.
    pub(super) fn before_step(&mut self) {
        self.end_gesture();
        // The field that was waiting for a click may be another's afterwards.
        self.state.remembered.tools.picking = None;
        self.past_selections.insert(self.state.document.place_in_history(), self.state.selection.clone());
    }

    pub(super) fn time_travel(&mut self, step: fn(&mut Document)) {
        self.before_step();
        self.ctx.memory_mut(egui::Memory::stop_text_input);
        for tab in Vec::from_iter(self.on_show().iter().map(|it| it.tab.clone())) {
            if let Some(slot) = self.panels.slot(self.state.project(), &tab) {
                slot.panel.after_undo();
            }
        }
        let media = self.state.document.media().clone();
        step(&mut self.state.document);
        let is_as_it_was = |(file, bytes)| media.get(file).is_some_and(|before| Arc::ptr_eq(before, bytes));
        if !self.state.document.media().iter().all(is_as_it_was) {
            self.state.transient.media.refresh(&self.state.document);
        }
        let past = self.past_selections.remove(&self.state.document.place_in_history());
        self.select(past.unwrap_or_default());
        // A model is selected in its browser while the level is worked on.
        if let Some(site) = self.state.selection.first().filter(|it| self.state.project().get::<Model>(it).is_none()) {
            self.open_view(&site.clone());
            self.focus_on_selection();
        }
    }

    pub(super) fn end_gesture(&mut self) {
        self.gesture = None;
        self.state.document.commit();
    }

    pub(super) fn commit_finished_gesture(&mut self) {
        if self.gesture.as_ref().is_some_and(|gesture| !is_held(&self.ctx, gesture.widget)) {
            self.end_gesture();
        }
    }

    /// Unless it closes a menu, Esc takes back the gesture that is under way, and puts down the level's tool.
    pub(super) fn handle_escape(&mut self) {
        if !self.ctx.input(|input| input.key_pressed(Key::Escape)) {
            return;
        }
        self.ctx.stop_dragging();
        if keyboard::closes_a_menu(&self.ctx) && !self.ctx.input(|input| input.pointer.any_down()) {
            return;
        }
        self.state.remembered.tools.put_down();
        if let Some(gesture) = self.gesture.as_mut().filter(|gesture| !gesture.cancelled) {
            self.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
            gesture.cancelled = true;
            self.state.selection = std::mem::take(&mut gesture.selection_before);
            self.state.document.cancel();
        }
    }

    fn follow(&mut self, aftermath: Option<Aftermath>) {
        match aftermath {
            Some(Aftermath::Select(sites)) => self.select(sites),
            _ => self.forget_what_is_gone(),
        }
    }

    pub(super) fn select(&mut self, sites: Vec<Site>) {
        self.state.remembered.tools.picking = None;
        self.state.selection = sites;
        self.state.selection.sort();
        self.state.selection.dedup();
        self.forget_what_is_gone();
    }

    fn forget_what_is_gone(&mut self) {
        self.state.open_parts();
        let project = self.state.opened.over(&self.state.document);
        self.state.selection.retain(|site| project.at(site).is_some() || project.broken.contains_key(&site.file));
    }
}
