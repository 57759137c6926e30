//! glTF's cameras and lights, and what they are as content.

use std::f64::consts::FRAC_PI_4;

use serde::Deserialize;
use throughline_schemas::content::{self, Colour, LightKind};

use crate::to_srgb;

/// Exporters write single precision, whose last digits would only clutter a level's file.
fn rounded(number: f64) -> f64 {
    let rounded = (number * 1e3).round() / 1e3;
    if rounded.is_finite() { rounded } else { number }
}

fn degrees(radians: f64) -> f64 {
    rounded(radians.clamp(0.0, std::f64::consts::PI).to_degrees())
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Camera {
    pub name: Option<String>,
    perspective: Option<Perspective>,
    orthographic: Option<Orthographic>,
}

#[derive(Deserialize)]
struct Perspective {
    yfov: Option<f64>,
}

#[derive(Deserialize)]
struct Orthographic {
    ymag: Option<f64>,
}

impl Camera {
    pub fn content(&self) -> content::Camera {
        match (&self.perspective, &self.orthographic) {
            (Some(Perspective { yfov: Some(angle) }), _) => {
                content::Camera::Perspective { field_of_view: degrees(*angle) }
            }
            (_, Some(Orthographic { ymag: Some(half) })) => {
                content::Camera::Orthographic { height: rounded(2.0 * half.abs().min(1e9)) }
            }
            _ => content::Camera::default(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Light {
    pub name: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    color: Option<[f32; 3]>,
    intensity: Option<f64>,
    range: Option<f64>,
    spot: Spot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spot {
    inner_cone_angle: f64,
    outer_cone_angle: Option<f64>,
}

impl Light {
    pub fn content(&self) -> content::Light {
        let kind = match &*self.kind {
            "directional" => LightKind::Directional,
            "spot" => LightKind::Spot {
                inner: degrees(self.spot.inner_cone_angle),
                outer: degrees(self.spot.outer_cone_angle.unwrap_or(FRAC_PI_4)),
            },
            _ => LightKind::Point,
        };
        content::Light { kind, intensity: rounded(self.intensity.unwrap_or(1.0)), range: self.range.map(rounded) }
    }

    pub fn colour(&self) -> Colour {
        let stored = |part: f32| (to_srgb(part.clamp(0.0, 1.0)) * 255.0).round() / 255.0;
        let [red, green, blue] = self.color.unwrap_or([1.0; 3]).map(stored);
        Colour([red, green, blue, 1.0])
    }
}
