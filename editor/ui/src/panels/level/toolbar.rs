//! The level's toolbar, and the commands that choose its tools.

use egui::{DragValue, Popup, Ui};
use throughline_document::edits::place::Piece;

use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::controls::{command_button, command_buttons, menu_items};
use crate::state::{Mode, Tools};
use crate::theme::icon;
use crate::viewport::View;
use crate::widgets::{self, divider, icon_toggle};

/// In a toolbar that is narrower than this, the pieces fold into a menu.
const ROOMY: f32 = 860.0;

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

fn lookup<T: Copy>(table: &[(Command, T)], command: Command) -> Option<T> {
    table.iter().find(|(known, _)| *known == command).map(|(_, value)| *value)
}

/// `None` for a command that is not about the tools. While the game is played, W walks.
pub fn status(tools: &Tools, command: Command, is_playing: bool) -> Option<Status> {
    let is_on = match command {
        _ if let Some(mode) = lookup(&MODES, command) => {
            return Some(Status::toggle(!is_playing, tools.mode == mode && tools.placing.is_none()));
        }
        _ if let Some(piece) = lookup(&PIECES, command) => tools.placing == Some(piece),
        _ if let Some(view) = lookup(&VIEWS, command) => tools.view == view,
        Command::AllArrows => tools.all_arrows,
        Command::ShowInset => tools.shows_inset,
        Command::LocalAxes => tools.local_axes,
        Command::ShowWalkable => tools.shows_walkable,
        Command::SnapToGrid => tools.snapping,
        _ => return None,
    };
    Some(Status::toggle(true, is_on))
}

pub fn run(tools: &mut Tools, command: Command) {
    match command {
        _ if let Some(mode) = lookup(&MODES, command) => (tools.mode, tools.placing) = (mode, None),
        _ if let Some(piece) = lookup(&PIECES, command) => {
            tools.placing = if tools.placing == Some(piece) { None } else { Some(piece) };
        }
        _ if let Some(view) = lookup(&VIEWS, command) => (tools.view, tools.through) = (view, None),
        Command::AllArrows => tools.all_arrows ^= true,
        Command::ShowInset => tools.shows_inset ^= true,
        Command::LocalAxes => tools.local_axes ^= true,
        Command::ShowWalkable => tools.shows_walkable ^= true,
        Command::SnapToGrid => tools.snapping ^= true,
        _ => {}
    }
}

pub fn is_view(command: Command) -> bool {
    lookup(&VIEWS, command).is_some()
}

/// `cut` is the height above which the level on show is cut away.
pub fn show(ui: &mut Ui, cx: &mut Cx, cut: Option<&mut f32>) {
    widgets::toolbar(ui, |ui| {
        let (width, pieces) = (ui.available_width(), PIECES.map(|(command, _)| command));
        command_buttons(ui, cx, &MODES.map(|(command, _)| command));
        command_buttons(ui, cx, &[Command::LocalAxes]);
        divider(ui);
        if width >= ROOMY {
            command_buttons(ui, cx, &pieces);
        } else {
            let lit = cx.tools.placing.map(|_| crate::theme::palette(ui).accent);
            let button = icon_toggle(ui, icon::PLUS_SQUARE, "Place…", lit).on_hover_text("Place…");
            Popup::menu(&button).show(|ui| menu_items(ui, cx, &pieces));
        }
        let recipes = widgets::text_button(ui, icon::MAGIC_WAND, "Recipes");
        Popup::menu(&recipes).show(|ui| menu_items(ui, cx, &super::recipes::COMMANDS));
        divider(ui);
        command_buttons(ui, cx, &[Command::SnapToGrid]);
        ui.spacing_mut().button_padding.x = 5.0;
        let grid = DragValue::new(&mut cx.tools.grid).range(0.01..=10.0).speed(0.01).max_decimals(2).suffix(" m");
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
            command_buttons(ui, cx, &[Command::NewShot, Command::LookThrough]);
            for (command, _) in VIEWS.iter().rev() {
                command_button(ui, cx, *command);
            }
        });
    });
}
