//! Outlines where the cut passes through solid things. Without that, walls would be hollow, and unseen from above.
//!
//! A thing is drawn again with a steep shear about the cut, so that its upright faces lie almost flat there. The shader
//! keeps only a thin slice of it, which shows as a line.

use glam::{Affine3A, Vec3};

use super::batches::Draws;
use super::{Instance, Mode, Picture};

/// In metres, as `SLICE` in the shader.
const SLICE: f32 = 0.01;
/// In points of the picture.
const LINE_WIDTH: f32 = 2.5;

impl Picture {
    /// The shears for what lies within those corners, if the cut passes through it. Each outlines the faces across it.
    pub(super) fn shears(&self, [low, high]: [Vec3; 2]) -> Option<[Affine3A; 2]> {
        let middle = self.cut.filter(|cut| low.y < *cut && *cut < high.y)? + SLICE / 2.0;
        let nearest = self.lens.focus.0.max(low).min(high).with_y(middle);
        // The line lies flat, and so looks thinner from a low angle.
        let width = LINE_WIDTH * self.lens.metres_per_point(nearest) / self.lens.forward().y.abs().max(0.5);
        let slope = width / SLICE;
        Some([Vec3::X, Vec3::Z].map(|way| {
            let lean = way * slope;
            Affine3A::from_cols(Vec3::X.into(), (Vec3::Y + lean).into(), Vec3::Z.into(), (-lean * middle).into())
        }))
    }

    pub(super) fn add_section(&mut self, file: u32, primitive: usize, shears: [Affine3A; 2], of: Instance) {
        let mode = Mode { is_blended: true, is_section: true, is_bent: of.is_bent(), ..Mode::default() };
        for shear in shears {
            self.draws.push(file, primitive, mode, Draws::OVERLAY, of.copied(&shear, self.section_colour));
        }
    }
}
