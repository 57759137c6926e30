//! The size of whoever walks, and what they can climb.

use glam::Vec3;
use throughline_schemas::Project;
use throughline_schemas::content::PlayerBody;

/// The project's setting, within its limits. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub height: f32,
    pub radius: f32,
    pub step: f32,
    /// The rise of the steepest slope, for each metre along it.
    pub gradient: f32,
    pub speed: f32,
}

impl Body {
    pub fn of(project: &Project) -> Self {
        let PlayerBody { height, radius, step, slope, speed, model: _ } =
            project.manifest().map(|manifest| manifest.player.clone()).unwrap_or_default();
        // A project with errors is still baked, to be checked and shown.
        let height = height.clamp(0.1, 100.0) as f32;
        Self {
            height,
            radius: radius.clamp(0.05, 10.0) as f32,
            step: (step as f32).clamp(0.0, height),
            gradient: slope.clamp(0.0, 80.0).to_radians().tan() as f32,
            speed: speed.clamp(0.1, 100.0) as f32,
        }
    }

    /// The point that volumes hold, and that reach is measured from.
    pub fn middle(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.height / 2.0
    }

    pub fn eyes(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.height * 0.92
    }

    /// The side of a cell of the baked floor.
    pub(crate) fn cell(&self) -> f32 {
        self.radius / 3.0
    }

    /// How much higher or lower the floor can be at a distance, by one step or along a slope.
    pub(crate) fn climb(&self, distance: f32) -> f32 {
        self.step.max(distance * self.gradient * 1.05) + 0.002
    }
}
