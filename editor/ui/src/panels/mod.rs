//! The panels, and the one trait through which the workspace knows them. No panel imports another.

mod agent;
mod assets;
mod board;
mod cast;
mod chart;
mod dialogue;
mod graph;
mod inspector;
mod level;
mod log;
mod minigame;
mod model;
mod outliner;
mod playtests;
mod prefabs;
mod problems;
mod proof;
mod start;
mod story;
mod tab;
mod text;
mod timeline;
mod variables;
mod watch;
mod world;

use std::borrow::Cow;

use egui::Ui;
use throughline_document::edits::clipboard::Destination;
use throughline_schemas::site::Site;

pub use self::tab::Tab;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::state::State;

/// The contents of a tab. Its own fields are what only it needs, such as a camera or a filter.
pub trait Panel {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx);

    /// The asset whose contents it shows. What it selects and what is pasted into it follow from that.
    fn asset(&self, _state: &State) -> Option<Site> {
        None
    }

    /// The part of the selection that it shows, in order. While it has the focus, Delete and its like act on no more.
    fn selection<'a>(&self, state: &'a State) -> Cow<'a, [Site]> {
        self.asset(state).map(|asset| state.selected_within(&asset).into()).unwrap_or_default()
    }

    /// What Select all selects.
    fn everything(&self, state: &State) -> Vec<Site> {
        self.asset(state).map(|asset| state.pickable_items(&asset)).unwrap_or_default()
    }

    /// `None` if nothing can be pasted into it.
    fn paste_destination(&self, state: &State) -> Option<Destination> {
        Some(Destination::among(vec![self.asset(state)?]))
    }

    /// `None` for a command that is not one of its own.
    fn status(&self, _state: &State, _command: Command) -> Option<Status> {
        None
    }

    /// Whether the keys of one of its commands are meant for that now. From a menu, it is always meant.
    fn takes_shortcut(&self, _state: &State, _command: Command) -> bool {
        true
    }

    /// Carries out one of its commands.
    fn run(&mut self, _cx: &mut Cx, _command: Command) {}

    /// Brings a site into sight when it is next shown.
    fn reveal(&mut self, _site: &Site) {}

    /// Its field that is being typed in, if that edits the project. Undo there is the project's, and not the field's own.
    fn field_in_use(&self) -> Option<egui::Id> {
        None
    }

    /// Undo or redo has taken the keyboard from every field.
    fn after_undo(&mut self) {}

    /// Called in every frame, whether it is on show or not.
    fn update(&mut self, _ctx: &egui::Context, _cx: &mut Cx) {}

    /// Whether it has work under way in the background.
    fn is_busy(&self) -> bool {
        false
    }
}
