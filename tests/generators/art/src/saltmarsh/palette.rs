//! The one palette of the models, the portraits and the icons.

use glam::Vec3;

use crate::material::{Coat, Material};

/// A colour, as `0xRRGGBB` in sRGB.
#[derive(Clone, Copy, PartialEq)]
pub struct Paint(pub u32);

pub const DEEP: Paint = Paint(0x2f7f8f);
pub const SHALLOW: Paint = Paint(0x4fa6a6);
pub const FOAM: Paint = Paint(0xb5dcd0);
pub const GRASS: Paint = Paint(0x86a352);
pub const MOSS: Paint = Paint(0x527a4c);
pub const REED: Paint = Paint(0xc4b060);
pub const SAND: Paint = Paint(0xdcc496);
pub const ROCK: Paint = Paint(0x837d8a);
pub const STONE: Paint = Paint(0xb3a79c);
pub const CHALK: Paint = Paint(0xf4ecdc);
pub const WOOD: Paint = Paint(0xb08356);
pub const TAR: Paint = Paint(0x5c4540);
pub const INK: Paint = Paint(0x2e2a38);
pub const RED: Paint = Paint(0xc8553d);
pub const OCHRE: Paint = Paint(0xeab040);
pub const TEAL: Paint = Paint(0x3b7f7c);
pub const NAVY: Paint = Paint(0x3d4f78);
pub const PLUM: Paint = Paint(0x70456a);
pub const ROSE: Paint = Paint(0xe3a48e);
pub const FAIR: Paint = Paint(0xf0c3a0);
pub const TAN: Paint = Paint(0xcf9468);
pub const DARK: Paint = Paint(0x94603f);
/// These two glow.
pub const LAMP: Paint = Paint(0xffd98a);
pub const CLOUD: Paint = Paint(0xffdcc2);

impl Paint {
    /// The same colour in the shade.
    pub const fn darker(self) -> Self {
        Self(self.0 - (self.0 >> 3 & 0x1f1f1f) - (self.0 >> 4 & 0x0f0f0f))
    }
}

impl Coat for Paint {
    fn material(self) -> Material {
        if self == LAMP || self == CLOUD { Material::Glow } else { Material::Paint }
    }

    fn colour(self) -> Option<Vec3> {
        let [_, red, green, blue] = self.0.to_be_bytes().map(|byte| (f32::from(byte) / 255.0).powf(2.2));
        Some(Vec3::new(red, green, blue))
    }
}
