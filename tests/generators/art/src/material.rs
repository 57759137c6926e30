//! What the art's surfaces are made of.

use glam::Vec3;
use serde_json::{Value, json};

use crate::texture::Texture;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Material {
    Masonry,
    Flagstones,
    Sandstone,
    Slate,
    Planks,
    Timber,
    Shingles,
    Iron,
    Gold,
    Flame,
    Glass,
    Banner,
    Grate,
    Sign,
    Tunic,
    Trousers,
    Felt,
    Leather,
    Skin,
    Hair,
    /// Matt, in the colours of its vertices.
    Paint,
    /// Unlit, in the colours of its vertices.
    Glow,
}

/// What a face is covered with: a material, and perhaps a colour of its own.
pub trait Coat: Copy {
    fn material(self) -> Material;

    /// In linear light.
    fn colour(self) -> Option<Vec3> {
        None
    }
}

impl Coat for Material {
    fn material(self) -> Material {
        self
    }
}

impl Material {
    /// Its texture, and the linear colour by which that is multiplied.
    pub fn surface(self) -> (Option<Texture>, [f64; 3]) {
        let white = [1.0; 3];
        match self {
            Self::Masonry => (Some(Texture::Masonry), white),
            Self::Flagstones => (Some(Texture::Flagstones), white),
            Self::Sandstone => (Some(Texture::Rock), [0.6, 0.51, 0.38]),
            Self::Slate => (Some(Texture::Rock), [0.17, 0.18, 0.22]),
            Self::Planks => (Some(Texture::Planks), white),
            Self::Timber => (Some(Texture::Rock), [0.15, 0.07, 0.03]),
            Self::Shingles => (Some(Texture::Shingles), white),
            Self::Iron => (Some(Texture::Rock), [0.09, 0.1, 0.12]),
            Self::Gold => (None, [0.9, 0.58, 0.1]),
            Self::Flame => (None, [0.3, 0.08, 0.0]),
            Self::Glass => (None, [0.3, 0.6, 0.8]),
            Self::Banner => (Some(Texture::Banner), white),
            Self::Grate => (Some(Texture::Grate), white),
            Self::Sign => (Some(Texture::Sign), white),
            Self::Tunic => (Some(Texture::Weave), [0.03, 0.27, 0.32]),
            Self::Trousers => (Some(Texture::Weave), [0.42, 0.33, 0.2]),
            Self::Felt => (Some(Texture::Weave), [0.45, 0.04, 0.04]),
            Self::Leather => (None, [0.11, 0.05, 0.025]),
            Self::Skin => (None, [0.8, 0.47, 0.3]),
            Self::Hair => (None, [0.05, 0.025, 0.015]),
            Self::Paint | Self::Glow => (None, white),
        }
    }

    pub fn is_unlit(self) -> bool {
        matches!(self, Self::Sign | Self::Glow)
    }

    /// The glTF material, given the index of its texture.
    pub fn describe(self, texture: Option<usize>) -> Value {
        let (_, [red, green, blue]) = self.surface();
        let alpha = if self == Self::Glass { 0.35 } else { 1.0 };
        let (metallic, roughness) = match self {
            Self::Iron | Self::Gold => (0.5, 0.45),
            Self::Glass => (0.0, 0.1),
            _ => (0.0, 0.9),
        };
        let mut material = json!({
            "name": format!("{self:?}"),
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, alpha],
                "metallicFactor": metallic,
                "roughnessFactor": roughness,
            },
        });
        if let Some(index) = texture {
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
        }
        match self {
            Self::Flame => material["emissiveFactor"] = json!([1.0, 0.45, 0.06]),
            _ if self.is_unlit() => material["extensions"] = json!({ "KHR_materials_unlit": {} }),
            Self::Glass | Self::Banner | Self::Grate => {
                material["alphaMode"] = json!(if self == Self::Glass { "BLEND" } else { "MASK" });
                material["doubleSided"] = json!(true);
            }
            _ => {}
        }
        material
    }
}
