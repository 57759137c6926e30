//! Gathers what a lens sees into a list of things to draw.

mod batches;
mod frame;
mod level;
mod light;
mod marks;
mod portrait;
mod section;

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use throughline_model::{Alpha, Lamp, to_linear};
use throughline_schemas::content::{Look, Sun};

use self::batches::Draws;
pub use self::frame::Frame;
pub(crate) use self::frame::{Cull, Globals, Instance, Mode};
pub use self::level::{Colours, Game, Style};
pub(crate) use self::light::SHADOW_SIDE;
pub use self::portrait::Sitting;
use crate::art::Shape;
use crate::scene::extent;
use crate::{ArtFile, Gait, Lens, ModelArt, Overlay};

/// From this alpha up, the texels of a blended material are drawn as solid, so that they hide and shade one another.
pub(crate) const SOLID_ALPHA: f32 = 0.98;
/// How far an overlay is lifted off what it lies on.
const OVERLAY_LIFT: f32 = 0.03;

/// The built-in shapes, each a metre across.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Cube,
    Sphere,
    Cylinder,
}

impl Form {
    /// Art that cannot be read is shown as a cube.
    pub(crate) fn of(look: &Look) -> Self {
        match look {
            Look::Sphere => Self::Sphere,
            Look::Cylinder => Self::Cylinder,
            _ => Self::Cube,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    Lit,
    /// Lit, and never sliced by the cut.
    Figure,
    /// Just its colour, and it casts no shadow.
    Flat,
    /// Lit, with a grid of metres.
    Floor,
    GridOnly,
}

/// Colours are given to it in sRGB, with an alpha.
pub struct Picture {
    lens: Lens,
    background: [f32; 4],
    sun: Sun,
    lamps: Vec<Lamp>,
    /// What the colours of lit things are multiplied by.
    tint: [f32; 4],
    cut: Option<f32>,
    section_colour: [f32; 4],
    /// The box around what casts or takes shadows.
    lit: [Vec3; 2],
    /// The built-in shapes are the first.
    files: Vec<Arc<ArtFile>>,
    slots: FxHashMap<*const ArtFile, u32>,
    draws: Draws,
    /// Joints, as three rows each, and morph weights, as a row each.
    bends: Vec<[f32; 4]>,
}

/// A box that stands on a point.
fn block(foot: Vec3, size: Vec3) -> Affine3A {
    Affine3A::from_translation(foot + Vec3::Y * size.y / 2.0) * Affine3A::from_scale(size)
}

fn faded([red, green, blue, _]: [f32; 4], alpha: f32) -> [f32; 4] {
    [red, green, blue, alpha]
}

fn linear([red, green, blue, _]: [f32; 4]) -> Vec3 {
    Vec3::new(red, green, blue).max(Vec3::ZERO).map(to_linear)
}

impl Picture {
    fn new(lens: &Lens, background: [f32; 4], sun: Sun) -> Self {
        Self {
            lens: *lens,
            background,
            sun,
            lamps: Vec::new(),
            tint: [1.0; 4],
            cut: None,
            section_colour: [1.0; 4],
            lit: [Vec3::MAX, Vec3::MIN],
            files: vec![ArtFile::built_in().clone()],
            slots: FxHashMap::default(),
            draws: Draws::default(),
            bends: Vec::new(),
        }
    }

    fn slot(&mut self, file: &Arc<ArtFile>) -> u32 {
        *self.slots.entry(Arc::as_ptr(file)).or_insert_with(|| {
            self.files.push(file.clone());
            self.files.len() as u32 - 1
        })
    }

    fn light_up(&mut self, [low, high]: [Vec3; 2]) {
        if low.is_finite() && high.is_finite() {
            self.lit = [self.lit[0].min(low), self.lit[1].max(high)];
        }
    }

    /// What is seen through is drawn from the back to the front.
    fn layer_at(&self, point: Vec3) -> i32 {
        (((self.lens.eye - point).dot(self.lens.forward()) * 100.0) as i32).max(Draws::OVERLAY + 1)
    }

    pub fn add(&mut self, form: Form, place: Affine3A, colour: [f32; 4], finish: Finish) {
        if colour[3] <= 0.0 {
            return;
        }
        let is_solid = colour[3] >= 1.0;
        let is_lit = matches!(finish, Finish::Lit | Finish::Floor);
        let casts_shadow = is_solid && is_lit;
        let instance = Instance::new(&place, colour, finish);
        if casts_shadow {
            let extent = extent(&place, (Vec3::ZERO, Vec3::ONE));
            self.light_up(extent);
            if let Some(shears) = self.shears(extent) {
                self.add_section(0, form as usize, shears, instance);
            }
        }
        let (layer, cull) = match finish {
            _ if is_solid => (Draws::SOLID, Cull::Nothing),
            Finish::GridOnly => (Draws::GRID, Cull::backs(&place)),
            _ => (self.layer_at(place.translation.into()), Cull::backs(&place)),
        };
        let mode = Mode {
            is_blended: !is_solid,
            is_clipped: self.cut.is_some(),
            cull,
            casts_shadow,
            is_lit,
            ..Mode::default()
        };
        self.draws.push(0, form as usize, mode, layer, instance);
    }

    /// A body of some height, for a spawn point or for a player who has no model.
    pub fn add_pawn(&mut self, feet: Vec3, height: f32, colour: [f32; 4]) {
        self.add(Form::Cylinder, block(feet, Vec3::new(0.27, 0.72, 0.27) * height), colour, Finish::Lit);
        self.add(Form::Sphere, block(feet + Vec3::Y * 0.75 * height, Vec3::splat(0.25 * height)), colour, Finish::Lit);
    }

    /// A model that is not one of the level's objects, at some seconds into its clips.
    pub fn add_character(&mut self, model: &ModelArt, stance: Affine3A, gait: &Gait, time: f32, colour: [f32; 4]) {
        if self.cut.is_some_and(|cut| stance.translation.y > cut) {
            return;
        }
        let place = stance * Affine3A::from_rotation_y(gait.heading);
        let shape = model.shape(time, gait.walking);
        self.lamps.extend(shape.assembly.lamps.iter().map(|it| Lamp { place: place * it.place, ..*it }));
        self.add_shape(&shape, &place, colour);
    }

    pub fn overlay(&mut self, Overlay(file): &Overlay) {
        let mode = Mode { is_blended: true, is_clipped: true, ..Mode::default() };
        let (slot, place) = (self.slot(file), Affine3A::from_translation(Vec3::Y * OVERLAY_LIFT));
        self.draws.push(slot, 0, mode, Draws::OVERLAY, Instance::new(&place, [1.0; 4], Finish::Flat));
    }

    fn add_shape(&mut self, Shape { file, assembly, bounds }: &Shape, place: &Affine3A, colour: [f32; 4]) {
        if colour[3] <= 0.0 {
            return;
        }
        let (slot, extent) = (self.slot(file), extent(place, *bounds));
        let is_figure = assembly.parts.iter().any(|part| !part.joints.is_empty());
        let (finish, shears) = if is_figure { (Finish::Figure, None) } else { (Finish::Lit, self.shears(extent)) };
        self.light_up(extent);
        for part in &assembly.parts {
            let (place, mesh) = (*place * part.place, &file.gltf.meshes[part.mesh]);
            let (joints, weights) = assembly.bending(part);
            let mut instance = Instance::new(&place, colour, finish);
            self.bend(&mut instance, joints, weights, mesh.vertices.len());
            // A skinned mesh is where its joints are, and is mirrored if they are.
            let posed = joints.first().map_or(place, |joint| place * *joint);
            for primitive in file.primitives_of(part.mesh) {
                let (.., material) = file.primitive(primitive);
                let mode = Mode {
                    cull: if material.is_double_sided { Cull::Nothing } else { Cull::backs(&posed) },
                    is_lit: !material.is_unlit,
                    is_bent: instance.is_bent(),
                    has_colour_map: material.textures[0].is_some(),
                    has_other_maps: material.textures[1..].iter().any(Option::is_some),
                    ..Mode::default()
                };
                if let Some(shears) = shears {
                    self.add_section(slot, primitive, shears, instance);
                }
                let is_veiled = material.alpha == Alpha::Blend;
                if colour[3] >= 1.0 && (!is_veiled || material.colour[3] >= SOLID_ALPHA) {
                    let is_clipped = self.cut.is_some() || material.alpha != Alpha::Opaque;
                    let mode = Mode { is_clipped, casts_shadow: true, ..mode };
                    self.draws.push(slot, primitive, mode, Draws::SOLID, instance);
                }
                if colour[3] < 1.0 || is_veiled {
                    let mode = Mode { is_blended: true, is_clipped: true, ..mode };
                    self.draws.push(
                        slot,
                        primitive,
                        mode,
                        self.layer_at(posed.transform_point3(mesh.centre())),
                        instance,
                    );
                }
            }
        }
    }

    fn bend(&mut self, instance: &mut Instance, joints: &[Affine3A], weights: &[f32], vertices: usize) {
        if !joints.is_empty() {
            instance.first_joint = self.bends.len() as u32;
        }
        for joint in joints {
            self.bends.extend([0, 1, 2].map(|row| joint.matrix3.row(row).extend(joint.translation[row]).to_array()));
        }
        instance.first_morph = self.bends.len() as u32;
        for (target, weight) in weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0) {
            self.bends.push([(target * vertices) as f32, *weight, 0.0, 0.0]);
        }
        instance.end_of_morphs = self.bends.len() as u32;
    }
}
