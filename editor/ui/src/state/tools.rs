//! The level editor's modes, which every level's view shares.

use throughline_document::edits::place::Piece;
use throughline_document::edits::recipes::{Recipe, Spot};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::viewport::View;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Move,
    Rotate,
    Scale,
}

/// What a level's view looks through, in place of the designer's own camera.
#[derive(Clone, Debug, PartialEq)]
pub enum Through {
    /// Whichever the open timeline has on.
    Shots,
    Camera(String),
}

/// A recipe that is being followed.
pub struct Following {
    pub recipe: Recipe,
    /// Those that have been clicked so far.
    pub spots: Vec<Spot>,
    /// Its dialog has been filled in.
    pub is_named: bool,
}

pub struct Tools {
    pub mode: Mode,
    /// What the next click or drag puts in the level.
    pub placing: Option<Piece>,
    /// The reference that the next click on a thing of that kind fills in.
    pub picking: Option<(Site, Kind)>,
    pub recipe: Option<Following>,
    /// The object that is to walk to the mark which is being placed.
    pub walker: Option<String>,
    pub view: View,
    pub through: Option<Through>,
    pub shows_inset: bool,
    /// The project's notes lie over the level.
    pub shows_notes: bool,
    pub all_arrows: bool,
    /// Gizmos move and turn a thing along its own axes, rather than the world's.
    pub local_axes: bool,
    pub shows_walkable: bool,
    /// Of flying, in metres a second.
    pub speed: f32,
    pub snapping: bool,
    /// Metres.
    pub grid: f32,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            mode: Mode::Move,
            placing: None,
            picking: None,
            recipe: None,
            walker: None,
            view: View::Perspective,
            through: None,
            shows_inset: true,
            shows_notes: false,
            all_arrows: false,
            local_axes: false,
            shows_walkable: false,
            speed: 6.0,
            snapping: true,
            grid: 0.25,
        }
    }
}

impl Tools {
    /// Gives up whatever the next click was for.
    pub fn put_down(&mut self) {
        (self.placing, self.picking, self.recipe) = (None, None, None);
    }

    /// The grid to snap to now. Holding Ctrl does the opposite of the setting.
    pub fn grid(&self, ui: &egui::Ui) -> Option<f32> {
        (self.snapping != ui.input(|input| input.modifiers.command)).then_some(self.grid)
    }
}
