//! The keep from our own art, imported and seen from above. `throughline_art::keep` says what stands where.

use egui::{Key, Pos2, vec2};
use throughline_schemas::content::{Level, Object};

use super::driver::{PLAIN, Window};

/// Where the level is on the screen.
#[derive(Clone, Copy)]
pub struct Plan {
    origin: Pos2,
    pub metre: f32,
}

impl Plan {
    pub fn at(self, x: f32, z: f32) -> Pos2 {
        self.origin + vec2(x, z) * self.metre
    }
}

impl Window {
    /// An empty project into which the keep has been imported.
    pub fn keep() -> (Self, Plan) {
        let mut window = Self::with(&[]);
        window.import(window.write("art/keep.glb", throughline_art::keep()));
        let plan = window.plan();
        (window, plan)
    }

    /// Looks at the keep from the top, with none of it selected.
    pub fn plan(&mut self) -> Plan {
        self.press(PLAIN, Key::Num2);
        let [west, middle] = ["floor_2", "floor_6"].map(|tile| {
            self.go_to(tile);
            self.at(&format!("object {tile}"))
        });
        self.go_to("keep");
        Plan { origin: middle, metre: (middle.x - west.x) / 4.0 }
    }

    pub fn the_keep(&self) -> &Level {
        self.asset("keep")
    }

    #[track_caller]
    pub fn in_the_keep(&self, id: &str) -> &Object {
        self.the_keep().objects.iter().find(|object| *object.id == *id).unwrap()
    }

    #[track_caller]
    pub fn place(&mut self, piece: &str, at: Pos2) {
        self.command(&format!("place {piece}"));
        self.click_at(at);
    }
}
