//! A picture of one model alone, for a thumbnail or to audition a clip.

use std::sync::Arc;

use glam::{Affine3A, Vec2};
use throughline_schemas::content::{Model, Sun};

use super::Picture;
use crate::scene::corners;
use crate::{ArtFile, ModelArt, Orbit, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sitting<'a> {
    /// With none, it is the model's idle clip.
    pub clip: &'a str,
    /// In seconds. The clip plays over and over.
    pub time: f32,
    /// In radians. At 0 it is seen from the front, and with a negative pitch from above.
    pub yaw: f32,
    pub pitch: f32,
    /// At 1, it just fits.
    pub zoom: f32,
}

impl Default for Sitting<'_> {
    fn default() -> Self {
        Self { clip: "", time: 0.0, yaw: 0.55, pitch: -0.3, zoom: 1.0 }
    }
}

impl Picture {
    pub fn of_model(file: &Arc<ArtFile>, model: &Model, sitting: Sitting, size: Vec2, background: [f32; 4]) -> Self {
        let Sitting { clip, time, yaw, pitch, zoom } = sitting;
        // It is framed as it stands, from one side, so that the view keeps still while it moves or is turned.
        let (centre, extent) = ModelArt::new(file, model, "").shape(0.0, 0.0).bounds;
        let outline = corners(&(Affine3A::from_translation(centre) * Affine3A::from_scale(extent)));
        let usual = Sitting::default();
        let mut orbit = Orbit { yaw: usual.yaw, pitch: usual.pitch, ..Orbit::default() };
        orbit.frame(View::Perspective, size, &outline, 1e-3);
        // Framing aims a little off its middle, and that offset goes round with the eye.
        let turn = |orbit: &Orbit| orbit.lens(View::Perspective, size).rotation;
        let offset = turn(&orbit).inverse() * (orbit.target - centre);
        let mut orbit = Orbit { distance: orbit.distance / zoom.clamp(0.1, 10.0), yaw, pitch, ..orbit };
        orbit.target = centre + turn(&orbit) * offset;

        // The sun goes round with the eye, over its left shoulder.
        let sun = Sun { heading: f64::from(yaw.to_degrees()) - 40.0, elevation: 42.0, ..Sun::default() };
        let mut picture = Self::new(&orbit.lens(View::Perspective, size), background, sun);
        let shape = ModelArt::new(file, model, clip).shape(time, 0.0);
        picture.lamps.clone_from(&shape.assembly.lamps);
        picture.add_shape(&shape, &Affine3A::IDENTITY, [1.0; 4]);
        picture
    }
}
