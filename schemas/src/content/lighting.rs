//! A level's lights and cameras.

use glam::{Quat, Vec3};
use throughline_derive::content;

use super::Colour;

/// The light that falls on a whole level.
#[content]
#[derive(Copy)]
pub struct Sun {
    /// Where it stands, in degrees about Y from +Z.
    #[field(default = 35.0)]
    pub heading: f64,
    /// How high it stands, in degrees above the horizon.
    #[field(default = 52.0, range = -90.0..=90.0)]
    pub elevation: f64,
    pub colour: Colour,
    /// From 0, none, to 1, broad daylight.
    #[field(default = 1.0, range = 0.0..=1.0)]
    pub strength: f64,
    /// How bright the shade is, from 0, black, to 1, a clear day's.
    #[field(default = 1.0, range = 0.0..=1.0)]
    pub sky: f64,
    #[field(default = true)]
    pub shadows: bool,
    /// A sky behind the level, and a haze in which far things fade. With none, the game draws its own.
    pub atmosphere: Option<Atmosphere>,
}

#[content]
#[derive(Copy)]
pub struct Atmosphere {
    /// The sky's colour straight up.
    #[field(default = Colour([0.36, 0.56, 0.85, 1.0]))]
    pub overhead: Colour,
    /// The colour of the sky low down, and of the haze.
    #[field(default = Colour([0.8, 0.87, 0.93, 1.0]))]
    pub horizon: Colour,
    /// How far one can see, in metres. At half of that, things are about half hidden.
    #[field(default = 400.0, range = 1.0..=f64::INFINITY)]
    pub visibility: f64,
}

impl Sun {
    /// The way that it shines.
    pub fn direction(&self) -> Vec3 {
        let [heading, elevation] = [self.heading, self.elevation].map(|it| it.to_radians() as f32);
        Quat::from_rotation_y(heading) * Quat::from_rotation_x(-elevation) * Vec3::NEG_Z
    }
}

/// It has its object's colour. A spot or a directional light shines along its object's -Z.
#[content]
#[derive(Copy)]
pub struct Light {
    pub kind: LightKind,
    /// In candela, or for a directional light, in lux.
    #[field(default = 2000.0)]
    pub intensity: f64,
    /// How far it reaches, in metres. With none, it only fades with distance.
    pub range: Option<f64>,
}

#[content]
#[derive(Copy)]
pub enum LightKind {
    /// Shines every way, as a bulb does.
    Point,
    /// Shines in a cone.
    Spot {
        /// The angle from its axis, in degrees, at which it begins to fade.
        inner: f64,
        /// The angle from its axis, in degrees, at which it ends.
        #[field(default = 45.0)]
        outer: f64,
    },
    /// Shines one way on everything, as the sun does.
    Directional,
}

/// It looks along its object's -Z.
#[content]
#[derive(Copy)]
pub enum Camera {
    Perspective {
        /// From the bottom of the picture to the top, in degrees.
        #[field(default = 45.0)]
        field_of_view: f64,
    },
    Orthographic {
        /// From the bottom of the picture to the top, in metres.
        #[field(default = 10.0)]
        height: f64,
    },
}
