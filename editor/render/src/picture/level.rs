//! Draws a scene's rooms, doors and objects.

use glam::Vec3;
use throughline_schemas::content::Room;
use throughline_world::{DOOR_HEIGHT, Doorway, Wall, walls};

use super::{Finish, Form, Picture, block, faded};
use crate::{Body, Lens, Scene, Thing};

/// From above, walls are solid only this high, so that they never hide a room.
const SILL: f32 = 0.45;

/// Those of what the editor makes itself, in sRGB.
#[derive(Clone, Copy, Debug)]
pub struct Colours {
    pub background: [f32; 4],
    pub floor: [f32; 4],
    pub wall: [f32; 4],
    /// Regions, links, spawn points, cameras, and the outline at a cut.
    pub mark: [f32; 4],
    pub volume: [f32; 4],
    /// A volume that a player is in.
    pub entered: [f32; 4],
    /// A volume that no playtest reached.
    pub unreached: [f32; 4],
    /// A volume that a match has filled with blocks.
    pub filled: [f32; 4],
    pub locked: [f32; 4],
}

/// Greys, for a picture with no window around it.
impl Default for Colours {
    fn default() -> Self {
        let grey = [0.55, 0.57, 0.62, 1.0];
        Self {
            background: [0.16, 0.17, 0.2, 1.0],
            floor: [0.36, 0.38, 0.42, 1.0],
            wall: grey,
            mark: [0.92, 0.93, 0.95, 1.0],
            volume: grey,
            entered: grey,
            unreached: grey,
            filled: grey,
            locked: grey,
        }
    }
}

/// What a running game has made of a level's things. `None` leaves one as it was authored.
pub trait Game {
    fn is_locked(&self, door: &str) -> Option<bool>;
    /// Whether it is on, and whether a player is in it.
    fn volume_state(&self, volume: &str) -> Option<(bool, bool)>;
    fn is_filled(&self, volume: &str) -> bool;
    /// The colour of the light that the player sees by.
    fn lighting(&self) -> Option<[f32; 4]>;
}

#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    pub colours: Colours,
    /// It shows the grid, volumes and all else that a player would not see.
    pub has_marks: bool,
    /// It is seen from inside the rooms, so their walls are whole.
    pub is_from_within: bool,
    pub game: Option<&'a dyn Game>,
}

impl Picture {
    pub fn of(scene: &Scene, lens: &Lens, style: &Style) -> Self {
        let mut picture = Self::new(lens, style.colours.background, scene.sun);
        (picture.lamps, picture.cut) = (scene.lamps.clone(), scene.cut);
        let within = if style.is_from_within { lens.eye } else { lens.focus.0 };
        picture.section_colour = style.colours.mark;
        picture.tint = style.game.and_then(Game::lighting).or_else(|| scene.lighting_at(within)).unwrap_or([1.0; 4]);
        if style.has_marks {
            picture.grid(style);
        }

        let doorway = |thing: &Thing| if let Body::Door(_, doorway) = thing.body { Some(doorway) } else { None };
        let doorways = Vec::from_iter(scene.things.iter().filter_map(doorway));
        let (to_sun, shadows) = (picture.sunlight().0, picture.shadow_ball());
        let may_shade = |centre: Vec3, radius: f32| {
            shadows.is_some_and(|(focus, reach)| (centre - focus).cross(to_sun).length() < reach + radius)
        };
        for thing in &scene.things {
            // A door's frame or a marker can reach a little past its bounds.
            let (centre, radius) = thing.ball();
            let is_seen = lens.may_see((centre, radius + 1.0));
            if thing.is_mark() {
                if is_seen && style.has_marks && !thing.hidden {
                    picture.mark(thing, style);
                }
            } else if (is_seen || may_shade(centre, radius)) && thing.is_solid() {
                picture.thing(thing, &doorways, style);
            }
        }
        picture
    }

    fn thing(&mut self, thing: &Thing, doorways: &[Doorway], style: &Style) {
        match &thing.body {
            Body::Room(room) => self.room(room, doorways, style),
            Body::Door(_, doorway) => {
                self.door_frame(doorway, style.colours.wall, Finish::Lit);
                if style.has_marks {
                    self.lock(thing, style);
                }
            }
            Body::Object(object) if !thing.is_loading => {
                let colour = if thing.shaded { faded(style.colours.background, 0.8) } else { object.colour.0 };
                let colour = faded(colour, colour[3] * (1.0 - object.transparency as f32).clamp(0.0, 1.0));
                match &thing.shape {
                    Some(shape) => self.add_shape(shape, &thing.world, colour),
                    None => self.add(Form::of(&object.look), thing.world, colour, Finish::Lit),
                }
            }
            Body::Object(_) | Body::Link(_) | Body::Spawn | Body::Volume(_) => {}
        }
    }

    pub(super) fn door_frame(&mut self, doorway: &Doorway, colour: [f32; 4], finish: Finish) {
        let side = Vec3::Y.cross(doorway.facing).abs();
        for post in [-0.5, 0.5] {
            let foot = doorway.position + side * doorway.width * post;
            self.add(Form::Cube, block(foot, Vec3::new(0.16, DOOR_HEIGHT, 0.16)), colour, finish);
        }
        let lintel = Vec3::splat(0.16) + side * doorway.width;
        self.add(Form::Cube, block(doorway.position + Vec3::Y * DOOR_HEIGHT, lintel), colour, finish);
    }

    fn room(&mut self, room: &Room, doorways: &[Doorway], style: &Style) {
        let Colours { floor, wall, .. } = style.colours;
        let slab = block(Vec3::from(room.position) - Vec3::Y * 0.1, Vec3::from(room.size).with_y(0.1));
        self.add(Form::Cube, slab, floor, if style.has_marks { Finish::Floor } else { Finish::Lit });
        for Wall { foot, size, outward, is_lintel } in walls(room, doorways) {
            if style.is_from_within {
                self.add(Form::Cube, block(foot, size), wall, Finish::Lit);
            } else if !is_lintel {
                self.add(Form::Cube, block(foot, size.with_y(size.y.min(SILL))), wall, Finish::Lit);
                if size.y > SILL && self.lens.towards(foot).dot(outward) > 0.01 {
                    let above = block(foot + Vec3::Y * SILL, size.with_y(size.y - SILL));
                    self.add(Form::Cube, above, faded(wall, 0.1), Finish::Flat);
                }
            }
        }
    }
}
