//! Materials as they are drawn.

use glam::{Affine2, Vec2, Vec3};

use crate::schema::{self, TextureInfo};
use crate::{File, entry};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// Glass is drawn as a thin veil, since nothing is refracted.
const OPACITY_OF_GLASS: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Cut out wherever the alpha is below this.
    Mask(f32),
    Blend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Close up, its texels are squares.
    pub is_pixelated: bool,
    pub wrap: [Wrap; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Texture {
    /// For [`crate::Gltf::image`].
    pub image: usize,
    pub sampling: Sampling,
    /// It lies by the vertices' second pair of coordinates.
    pub is_second_set: bool,
    pub transform: Affine2,
    /// Of a normal or an occlusion texture.
    pub strength: f32,
}

/// Its colours are linear.
#[derive(Clone, Debug)]
pub struct Material {
    pub colour: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub alpha: Alpha,
    pub is_double_sided: bool,
    pub is_unlit: bool,
    /// Base colour, emissive, metallic-roughness, normal and occlusion. The first two hold colours.
    pub textures: [Option<Texture>; 5],
}

/// Matt and white. The specification's default is a rough metal, but Blender shows what has no material like this.
impl Default for Material {
    fn default() -> Self {
        Self {
            colour: [1.0; 4],
            metallic: 0.0,
            roughness: 0.7,
            emissive: Vec3::ZERO,
            alpha: Alpha::Opaque,
            is_double_sided: true,
            is_unlit: false,
            textures: [None; 5],
        }
    }
}

impl File {
    pub(crate) fn materials(&self) -> Result<Vec<Material>, String> {
        self.root.materials.iter().map(|material| self.material(material)).collect()
    }

    fn material(&self, source: &schema::Material) -> Result<Material, String> {
        let (pbr, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
        let (colour, base_texture, metallic) = match &extensions.specular_glossiness {
            Some(old) if pbr.base_color_texture.is_none() => (old.diffuse_factor, &old.diffuse_texture, Some(0.0)),
            _ => (pbr.base_color_factor, &pbr.base_color_texture, pbr.metallic_factor),
        };
        let mut colour = colour.unwrap_or([1.0; 4]);
        let mut alpha = match &*source.alpha_mode {
            "MASK" => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let transmission = extensions.transmission.transmission_factor.clamp(0.0, 1.0);
        if transmission > 0.0 {
            colour[3] *= 1.0 - transmission * (1.0 - OPACITY_OF_GLASS);
            alpha = Alpha::Blend;
        }
        Ok(Material {
            colour,
            metallic: metallic.unwrap_or(1.0),
            roughness: pbr.roughness_factor.unwrap_or(1.0),
            emissive: Vec3::from(source.emissive_factor) * extensions.emission.emissive_strength.unwrap_or(1.0),
            alpha,
            is_double_sided: source.double_sided,
            is_unlit: extensions.unlit.is_some(),
            textures: [
                self.texture(base_texture)?,
                self.texture(&source.emissive_texture)?,
                self.texture(&pbr.metallic_roughness_texture)?,
                self.texture(&source.normal_texture)?,
                self.texture(&source.occlusion_texture)?,
            ],
        })
    }

    fn texture(&self, info: &Option<TextureInfo>) -> Result<Option<Texture>, String> {
        let Some(info) = info else { return Ok(None) };
        let texture = entry(&self.root.textures, info.index, "texture")?;
        let Some(image) = texture.image() else { return Ok(None) };
        entry(&self.root.images, image, "image")?;
        let wrap = |mode| match mode {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let sampling = texture.sampler.and_then(|index| self.root.samplers.get(index)).map(|sampler| Sampling {
            is_pixelated: sampler.mag_filter == Some(NEAREST),
            wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        });
        let moved = &info.extensions.transform;
        Ok(Some(Texture {
            image,
            sampling: sampling.unwrap_or_default(),
            is_second_set: moved.tex_coord.unwrap_or(info.tex_coord) == 1,
            // The angle is anticlockwise in the picture, where V runs down.
            transform: Affine2::from_scale_angle_translation(
                moved.scale.map_or(Vec2::ONE, Vec2::from),
                -moved.rotation,
                moved.offset.into(),
            ),
            strength: info.strength.unwrap_or(1.0),
        }))
    }
}
