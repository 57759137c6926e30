//! A picture as the graphics card takes it: in batches, with its numbers laid out for the shader.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};

use super::batches::Batch;
use super::light::{LampData, MOST_LAMPS};
use super::{Finish, Picture, linear};
use crate::ArtFile;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cull {
    #[default]
    Nothing,
    Clockwise,
    Anticlockwise,
}

impl Cull {
    /// Under a mirror, the backs of triangles wind the other way.
    pub fn backs(place: &Affine3A) -> Self {
        if place.matrix3.determinant() < 0.0 { Self::Anticlockwise } else { Self::Clockwise }
    }
}

/// How something is drawn. The shader is made anew for each, with only the parts that it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mode {
    pub is_blended: bool,
    /// Some of its pixels may be dropped, by their alpha or by the cut. That is slower.
    pub is_clipped: bool,
    pub cull: Cull,
    pub casts_shadow: bool,
    pub is_lit: bool,
    /// It is skinned or morphed.
    pub is_bent: bool,
    pub has_colour_map: bool,
    pub has_other_maps: bool,
    /// Only its outline at the cut is drawn.
    pub is_section: bool,
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    transform: [f32; 12],
    colour: [f32; 4],
    finish: u32,
    /// Rows of the frame's bends. Where there are no joints, the first is `u32::MAX`.
    pub first_joint: u32,
    pub first_morph: u32,
    pub end_of_morphs: u32,
}

impl Instance {
    pub fn new(place: &Affine3A, colour: [f32; 4], finish: Finish) -> Self {
        let (transform, finish) = (place.to_cols_array(), finish as u32);
        Self { transform, colour, finish, first_joint: u32::MAX, first_morph: 0, end_of_morphs: 0 }
    }

    /// The same, moved in the world and in another colour.
    pub fn copied(&self, moved: &Affine3A, colour: [f32; 4]) -> Self {
        Self { transform: (*moved * Affine3A::from_cols_array(&self.transform)).to_cols_array(), colour, ..*self }
    }

    pub fn is_bent(&self) -> bool {
        self.first_joint != u32::MAX || self.first_morph < self.end_of_morphs
    }
}

/// In metres. From no further than this, a haze looks as it does in a game.
const PLAYING_DISTANCE: f32 = 20.0;

/// As `Globals` in the shader, which says what the lanes hold.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Globals {
    pub to_clip: Mat4,
    pub from_clip: Mat4,
    pub to_shadow: Mat4,
    pub eye: Vec4,
    pub to_sun: Vec4,
    pub sunlight: Vec4,
    pub tint: Vec4,
    pub overhead: Vec4,
    pub horizon: Vec4,
    pub sky: f32,
    pub cut: f32,
    pub shadow_texel: f32,
    pub lamp_count: u32,
    pub lamps: [LampData; MOST_LAMPS],
}

/// Two that are equal look the same.
pub struct Frame {
    pub(crate) background: [f32; 4],
    pub(crate) globals: Globals,
    pub(crate) files: Vec<Arc<ArtFile>>,
    pub(crate) batches: Vec<Batch>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) bends: Vec<[f32; 4]>,
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        let Self { background, globals, files, batches, instances, bends } = self;
        (background, globals, batches, bends) == (&other.background, &other.globals, &other.batches, &other.bends)
            && files.iter().map(Arc::as_ptr).eq(other.files.iter().map(Arc::as_ptr))
            && bytemuck::cast_slice::<_, u8>(instances) == bytemuck::cast_slice::<_, u8>(&other.instances)
    }
}

impl Picture {
    pub fn finish(self) -> Frame {
        let lens = &self.lens;
        let mut globals = Globals {
            to_clip: lens.to_clip,
            eye: if lens.is_flat() { (-lens.forward()).extend(0.0) } else { lens.eye.extend(1.0) },
            tint: linear(self.tint).extend(1.0),
            cut: self.cut.unwrap_or(f32::MAX),
            ..bytemuck::Zeroable::zeroed()
        };
        // A flat view is a plan, which has no distance for a haze to fill.
        if let Some(air) = self.sun.atmosphere.filter(|_| !lens.is_flat()) {
            globals.from_clip = lens.to_clip.inverse();
            // An author who has pulled far back still has to see what they are looking at.
            let clear = (lens.eye.distance(lens.focus.0) - PLAYING_DISTANCE).max(0.0);
            globals.overhead = linear(air.overhead.0).extend(clear);
            globals.horizon = linear(air.horizon.0).extend(3.0 / (air.visibility as f32).max(1.0).powi(2));
        }
        self.light(&mut globals);
        let (batches, instances) = self.draws.finish();
        Frame { background: self.background, globals, files: self.files, batches, instances, bends: self.bends }
    }
}
