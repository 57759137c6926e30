//! A file's first directional light is the level's sun, so that the level is not lit twice.

use glam::{Affine3A, Vec3};
use throughline_schemas::content::{Colour, Level, Sun};

use super::objects::follow;

/// The sun that shines as a light in that place does, along its -Z.
pub fn sun_of(light: Affine3A, colour: Colour) -> Sun {
    let towards = light.transform_vector3(Vec3::Z).normalize_or(Vec3::Y);
    let degrees = |radians: f32| (f64::from(radians).to_degrees() * 10.0).round() / 10.0 + 0.0;
    let (heading, elevation) = (towards.x.atan2(towards.z), towards.y.clamp(-1.0, 1.0).asin());
    Sun { heading: degrees(heading), elevation: degrees(elevation), colour, ..Sun::default() }
}

pub fn follow_sun(level: &mut Level, new: Sun) {
    let old = std::mem::replace(&mut level.link.sun, new);
    follow(&mut level.sun.heading, &old.heading, &new.heading);
    follow(&mut level.sun.elevation, &old.elevation, &new.elevation);
    follow(&mut level.sun.colour, &old.colour, &new.colour);
}
