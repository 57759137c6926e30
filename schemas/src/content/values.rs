//! The plain values that content is built from.

use glam::{Affine3A, DQuat, EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};
use throughline_derive::content;

use super::Object;
use crate::id::Id;

/// Metres. Y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Vector(pub [f32; 3]);

impl Vector {
    pub const ONE: Self = Self([1.0; 3]);
}

impl From<Vector> for Vec3 {
    fn from(vector: Vector) -> Self {
        vector.0.into()
    }
}

impl From<Vec3> for Vector {
    fn from(vector: Vec3) -> Self {
        Self(vector.into())
    }
}

/// Degrees about X, Y and Z, applied about Z first, then X, then Y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Angles(pub [f32; 3]);

impl Angles {
    pub fn quat(self) -> Quat {
        let [x, y, z] = self.0.map(|degrees| f64::from(degrees).to_radians());
        DQuat::from_euler(EulerRot::YXZ, y, x, z).as_quat()
    }

    pub fn from_quat(rotation: Quat) -> Self {
        let (y, x, z) = rotation.as_dquat().normalize().to_euler(EulerRot::YXZ);
        // Rounding hides the noise of the conversion; adding zero turns -0 into 0.
        Self([x, y, z].map(|radians| ((radians.to_degrees() * 1e4).round() / 1e4 + 0.0) as f32))
    }

    /// The angles for this same rotation that are nearest to others, so that a curve through them does not jump.
    #[must_use]
    pub fn near(self, other: Self) -> Self {
        let [x, y, z] = self.0;
        let unwind = |angles: Vec3| angles + ((Vec3::from(other.0) - angles) / 360.0).round() * 360.0;
        let [direct, flipped] = [Vec3::new(x, y, z), Vec3::new(180.0 - x, y + 180.0, z + 180.0)].map(unwind);
        let distance = |angles: Vec3| angles.distance(other.0.into());
        Self(if distance(flipped) < distance(direct) { flipped } else { direct }.into())
    }
}

/// sRGB red, green and blue, and alpha, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Colour(pub [f32; 4]);

impl Default for Colour {
    fn default() -> Self {
        Self([1.0; 4])
    }
}

#[inline]
pub fn affine(position: Vector, rotation: Angles, scale: Vector) -> Affine3A {
    // Most things are not turned, and a large level has many.
    match rotation.0 == [0.0; 3] {
        true => Affine3A { translation: position.0.into(), ..Affine3A::from_scale(scale.into()) },
        false => Affine3A::from_scale_rotation_translation(scale.into(), rotation.quat(), position.into()),
    }
}

/// An expression, kept as the author typed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Expression(pub String);

/// A command of `throughline play`, kept as the author typed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct CommandText(pub String);

#[content]
pub enum Literal {
    Number(f64),
    Int(i64),
    Bool(bool),
    Text(String),
    Vector(Vector),
    Colour(Colour),
    Rotation(Angles),
    Object(Id<Object>),
}

#[content]
#[derive(Copy, Eq)]
pub enum ValueType {
    Number,
    Int,
    Bool,
    Text,
    Vector,
    Colour,
    Rotation,
    Object,
}

impl Literal {
    pub fn value_type(&self) -> ValueType {
        match self {
            Self::Number(_) => ValueType::Number,
            Self::Int(_) => ValueType::Int,
            Self::Bool(_) => ValueType::Bool,
            Self::Text(_) => ValueType::Text,
            Self::Vector(_) => ValueType::Vector,
            Self::Colour(_) => ValueType::Colour,
            Self::Rotation(_) => ValueType::Rotation,
            Self::Object(_) => ValueType::Object,
        }
    }
}

impl ValueType {
    /// The type of its values on a track, which passes through the numbers between whole ones.
    pub fn animated(self) -> Self {
        if self == Self::Int { Self::Number } else { self }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Int => "a whole number",
            Self::Bool => "true or false",
            Self::Text => "text",
            Self::Vector => "a vector",
            Self::Colour => "a colour",
            Self::Rotation => "a rotation",
            Self::Object => "an object",
        }
    }
}
