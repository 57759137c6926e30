//! The level editor's modes, which every level's view shares, and its toolbar.

use std::collections::HashSet;

use egui::Ui;
use throughline_document::edits::place::Piece;
use throughline_document::edits::with_belongings;
use throughline_schemas::Project;
use throughline_schemas::content::Level;
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;

use super::camera::View;
use crate::action::Cx;
use crate::commands::{Command, Status};
use crate::widgets::{self, command_buttons, divider};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Move,
    Rotate,
    Scale,
}

const MODES: [(Command, Mode); 3] =
    [(Command::MoveTool, Mode::Move), (Command::RotateTool, Mode::Rotate), (Command::ScaleTool, Mode::Scale)];

const PIECES: [(Command, Piece); 5] = [
    (Command::PlaceVolume, Piece::Volume),
    (Command::PlaceObject, Piece::Object),
    (Command::PlaceRoom, Piece::Room),
    (Command::PlaceDoor, Piece::Door),
    (Command::PlaceSpawnPoint, Piece::SpawnPoint),
];

const VIEWS: [(Command, View); 4] = [
    (Command::Perspective, View::Perspective),
    (Command::TopView, View::Top),
    (Command::FrontView, View::Front),
    (Command::SideView, View::Side),
];

pub struct Tools {
    pub mode: Mode,
    /// What the next click or drag puts in the level.
    pub placing: Option<Piece>,
    pub view: View,
    pub all_arrows: bool,
    snapping: bool,
    /// Metres.
    grid: f32,
    pub hidden: HashSet<(Kind, String)>,
    pub locked: HashSet<(Kind, String)>,
}

impl Default for Tools {
    fn default() -> Self {
        let (hidden, locked) = Default::default();
        Self {
            mode: Mode::Move,
            placing: None,
            view: View::Perspective,
            all_arrows: false,
            snapping: true,
            grid: 0.25,
            hidden,
            locked,
        }
    }
}

fn lookup<T: Copy>(table: &[(Command, T)], command: Command) -> Option<T> {
    table.iter().find(|(known, _)| *known == command).map(|(_, value)| *value)
}

/// The things of every level that are in a set, with all that is below them, in order.
fn marked_things(project: &Project, set: &HashSet<(Kind, String)>) -> Vec<Site> {
    let mut marked = Vec::new();
    for (site, level) in project.all::<Level>().filter(|_| !set.is_empty()) {
        for (list, things) in (level as &dyn Reflect).children() {
            let is_marked =
                |thing: &dyn Reflect| thing.identity().is_some_and(|(kind, id)| set.contains(&(kind, id.into())));
            marked.extend(things.children().filter(|(_, it)| is_marked(*it)).map(|(at, _)| site.join(list).join(at)));
        }
    }
    with_belongings(project, &marked)
}

impl Tools {
    /// `None` for a command that is not the level's. While the game is played, W walks.
    pub fn status(&self, command: Command, has_level: bool, playing: bool) -> Option<Status> {
        let mode = lookup(&MODES, command)
            .map(|mode| Status::toggle(has_level && !playing, self.mode == mode && self.placing.is_none()));
        mode.or(lookup(&PIECES, command).map(|piece| Status::toggle(has_level, self.placing == Some(piece))))
            .or(lookup(&VIEWS, command).map(|view| Status::toggle(has_level, self.view == view)))
            .or((command == Command::AllArrows).then(|| Status::toggle(has_level, self.all_arrows)))
            .or((command == Command::SnapToGrid).then(|| Status::toggle(has_level, self.snapping)))
    }

    pub fn run(&mut self, command: Command) {
        if let Some(mode) = lookup(&MODES, command) {
            (self.mode, self.placing) = (mode, None);
        } else if let Some(piece) = lookup(&PIECES, command) {
            self.placing = Some(piece).filter(|piece| self.placing != Some(*piece));
        }
        self.view = lookup(&VIEWS, command).unwrap_or(self.view);
        self.all_arrows ^= command == Command::AllArrows;
        self.snapping ^= command == Command::SnapToGrid;
    }

    /// The grid to snap to now. Holding Ctrl does the opposite of the setting.
    pub fn grid(&self, ui: &Ui) -> Option<f32> {
        (self.snapping != ui.input(|input| input.modifiers.command)).then_some(self.grid)
    }

    /// Whether the outliner has it hidden, and whether locked.
    pub fn flags(&self, kind: Kind, id: &str) -> (bool, bool) {
        let has = |set: &HashSet<(Kind, String)>| !set.is_empty() && set.contains(&(kind, id.to_owned()));
        (has(&self.hidden), has(&self.locked))
    }

    pub fn locked_things(&self, project: &Project) -> Vec<Site> {
        marked_things(project, &self.locked)
    }

    pub fn unpickable_things(&self, project: &Project) -> Vec<Site> {
        marked_things(project, &(&self.hidden | &self.locked))
    }

    pub fn rename(&mut self, kind: Kind, old: &str, new: &str) {
        for set in [&mut self.hidden, &mut self.locked] {
            if set.remove(&(kind, old.into())) {
                set.insert((kind, new.into()));
            }
        }
    }

    pub fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        widgets::toolbar(ui, |ui| {
            command_buttons(ui, cx, &MODES.map(|(command, _)| command));
            divider(ui);
            command_buttons(ui, cx, &PIECES.map(|(command, _)| command));
            divider(ui);
            command_buttons(ui, cx, &[Command::SnapToGrid]);
            let grid = egui::DragValue::new(&mut self.grid).range(0.01..=10.0).speed(0.01).max_decimals(2).suffix(" m");
            widgets::named(ui.add(grid), "Grid size").on_hover_text("Grid size");
            widgets::from_the_right(ui, |ui| {
                command_buttons(ui, cx, &[Command::Frame, Command::AllArrows]);
                divider(ui);
                VIEWS.iter().rev().for_each(|(command, _)| widgets::command_button(ui, cx, *command));
            });
        });
    }
}
