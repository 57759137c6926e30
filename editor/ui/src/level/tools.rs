//! The level editor's modes, which every level's view shares, and its toolbar.

use std::collections::HashSet;

use egui::{DragValue, Popup, Ui};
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
use crate::theme::icon;
use crate::widgets::{self, command_buttons, divider, icon_toggle, menu_items};

/// In a toolbar that is narrower than this, the pieces fold into a menu.
const ROOMY: f32 = 720.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Move,
    Rotate,
    Scale,
}

const MODES: [(Command, Mode); 3] =
    [(Command::MoveTool, Mode::Move), (Command::RotateTool, Mode::Rotate), (Command::ScaleTool, Mode::Scale)];

const PIECES: [(Command, Piece); 8] = [
    (Command::PlaceVolume, Piece::Volume),
    (Command::PlaceObject, Piece::Object),
    (Command::PlaceRoom, Piece::Room),
    (Command::PlaceDoor, Piece::Door),
    (Command::PlaceSpawnPoint, Piece::SpawnPoint),
    (Command::PlaceLink, Piece::Link),
    (Command::PlaceLight, Piece::Light),
    (Command::PlaceCamera, Piece::Camera),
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
    /// Gizmos move and turn a thing along its own axes, rather than the world's.
    pub local_axes: bool,
    pub shows_walkable: bool,
    /// Of flying, in metres a second.
    pub speed: f32,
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
            local_axes: false,
            shows_walkable: false,
            speed: 6.0,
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
            .or((command == Command::LocalAxes).then(|| Status::toggle(has_level, self.local_axes)))
            .or((command == Command::ShowWalkable).then(|| Status::toggle(has_level, self.shows_walkable)))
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
        self.local_axes ^= command == Command::LocalAxes;
        self.shows_walkable ^= command == Command::ShowWalkable;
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

    /// `cut` is the height above which the level on show is cut away.
    pub fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx, cut: Option<&mut f32>) {
        widgets::toolbar(ui, |ui| {
            let (width, pieces) = (ui.available_width(), PIECES.map(|(command, _)| command));
            command_buttons(ui, cx, &MODES.map(|(command, _)| command));
            command_buttons(ui, cx, &[Command::LocalAxes]);
            divider(ui);
            if width >= ROOMY {
                command_buttons(ui, cx, &pieces);
            } else {
                let lit = self.placing.map(|_| crate::theme::palette(ui).accent);
                let button = icon_toggle(ui, icon::PLUS_SQUARE, "Place…", lit).on_hover_text("Place…");
                Popup::menu(&button).show(|ui| menu_items(ui, cx, &pieces));
            }
            divider(ui);
            command_buttons(ui, cx, &[Command::SnapToGrid]);
            ui.spacing_mut().button_padding.x = 5.0;
            let grid = DragValue::new(&mut self.grid).range(0.01..=10.0).speed(0.01).max_decimals(2).suffix(" m");
            widgets::named(ui.add(grid), "Grid size").on_hover_text("Grid size");
            divider(ui);
            command_buttons(ui, cx, &[Command::CutAway, Command::CutLower, Command::CutHigher]);
            if let Some(height) = cut {
                let field = DragValue::new(height).range(-1e4..=1e4).speed(0.03).fixed_decimals(1).suffix(" m");
                widgets::named(ui.add(field), "Height of the cut").on_hover_text("Drag to raise or lower the cut");
            }
            widgets::from_the_right(ui, |ui| {
                command_buttons(ui, cx, &[Command::Frame, Command::AllArrows, Command::ShowWalkable]);
                divider(ui);
                VIEWS.iter().rev().for_each(|(command, _)| widgets::command_button(ui, cx, *command));
            });
        });
    }
}
