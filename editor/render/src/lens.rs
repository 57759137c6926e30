//! The way between a picture and the world.

use glam::camera::rh::proj::directx;
use glam::{Affine3A, FloatExt, Mat4, Quat, Vec2, Vec3, Vec4Swizzles};
use throughline_schemas::content::Camera;

/// How far a flat view sees.
pub const FLAT_DEPTH: f32 = 2000.0;
/// How far ahead a camera that aims at nothing in particular is taken to look.
const AHEAD: f32 = 14.0;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    pub fn on_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let slope = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / slope;
        (slope.abs() > 1e-3 && distance > 0.0).then(|| self.at(distance))
    }

    /// How far along a line its point nearest to this ray is. `None` if the ray runs along it.
    pub fn along_line(&self, point: Vec3, axis: Vec3) -> Option<f32> {
        let across = axis - self.direction * self.direction.dot(axis);
        (across.length_squared() > 1e-3).then(|| (self.origin - point).dot(across) / across.length_squared())
    }
}

/// A camera as it is for one frame and one size of picture.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub eye: Vec3,
    pub rotation: Quat,
    /// In whatever unit points of the picture are given, from its top left corner.
    pub size: Vec2,
    pub to_clip: Mat4,
    /// What it looks at, and how far around that it sees well. Shadows are kept for there.
    pub(crate) focus: (Vec3, f32),
    /// Half the height of what is seen, if there is no perspective.
    flat: Option<f32>,
    /// Half the height of what is seen a metre away, if there is.
    slope: f32,
}

/// The way that a transform's -Z and Y point, whatever its scale.
pub fn facing(place: &Affine3A) -> Quat {
    throughline_runtime::internal::facing(place.transform_vector3(Vec3::Z), place.transform_vector3(Vec3::Y))
}

/// A camera, whatever the size of its picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub eye: Vec3,
    pub rotation: Quat,
    /// In degrees, from the bottom of the picture to the top.
    pub field_of_view: f32,
    /// Half the height of what is seen, if there is no perspective.
    flat: Option<f32>,
}

impl Viewpoint {
    pub(crate) fn new(eye: Vec3, rotation: Quat, field_of_view: Option<f64>, height: Option<f64>) -> Self {
        let field_of_view = (field_of_view.unwrap_or(45.0) as f32).clamp(0.1, 175.0);
        Self { eye, rotation, field_of_view, flat: height.map(|height| (height as f32 / 2.0).max(1e-3)) }
    }

    /// That of a camera object which stands at `place`.
    pub fn of_camera(camera: Camera, place: &Affine3A) -> Self {
        let (field_of_view, height) = match camera {
            Camera::Perspective { field_of_view } => (Some(field_of_view), None),
            Camera::Orthographic { height } => (None, Some(height)),
        };
        Self::new(place.translation.into(), facing(place), field_of_view, height)
    }

    /// Part of the way to another. A flat view and one with perspective have nothing between them, so that is a cut.
    pub(crate) fn towards(self, other: Self, share: f32) -> Self {
        let nearer = if share < 0.5 { self } else { other };
        Self {
            eye: self.eye.lerp(other.eye, share),
            rotation: self.rotation.slerp(other.rotation, share),
            field_of_view: self.field_of_view.lerp(other.field_of_view, share),
            flat: self.flat.zip(other.flat).map(|(from, to)| from.lerp(to, share)).or(nearer.flat),
        }
    }

    pub fn lens(&self, size: Vec2) -> Lens {
        Lens::new(self.eye, self.rotation, self.flat, self.field_of_view.to_radians(), 0.05, size)
    }
}

impl Lens {
    /// Depth runs from 1 nearest to 0 furthest, where floats have the most precision to spare.
    pub(crate) fn new(eye: Vec3, rotation: Quat, flat: Option<f32>, field_of_view: f32, near: f32, size: Vec2) -> Self {
        let aspect = size.x / size.y;
        let projection = match flat {
            Some(half) => directx::orthographic(-half * aspect, half * aspect, -half, half, FLAT_DEPTH, 0.0),
            None => directx::perspective_infinite_reverse(field_of_view, aspect, near),
        };
        let to_clip = projection * Mat4::from(Affine3A::from_rotation_translation(rotation, eye).inverse());
        let focus = (eye + rotation * Vec3::NEG_Z * AHEAD, flat.map_or(AHEAD, |half| 2.0 * half * aspect.max(1.0)));
        Self { eye, rotation, size, to_clip, focus, flat, slope: (field_of_view / 2.0).tan() }
    }

    /// A player's, which sees wider than the editor's.
    pub fn of_eyes(eye: Vec3, rotation: Quat, size: Vec2) -> Self {
        Self::new(eye, rotation, None, 1.15, 0.05, size)
    }

    pub fn viewpoint(&self) -> Viewpoint {
        let field_of_view = (2.0 * self.slope.atan()).to_degrees();
        Viewpoint { eye: self.eye, rotation: self.rotation, field_of_view, flat: self.flat }
    }

    #[inline]
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub fn is_flat(&self) -> bool {
        self.flat.is_some()
    }

    /// `None` for a point behind the eye.
    #[inline]
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.to_clip * point.extend(1.0);
        let unit = clip.xy() / clip.w;
        (clip.w > 1e-3 && unit.is_finite()).then(|| (Vec2::new(unit.x, -unit.y) + 1.0) * self.size / 2.0)
    }

    /// Whether any of a ball may be in view.
    #[inline]
    pub fn may_see(&self, (centre, radius): (Vec3, f32)) -> bool {
        let seen = self.rotation.inverse() * (centre - self.eye);
        let half_height = self.flat.unwrap_or((radius - seen.z) * self.slope);
        seen.x.abs() - radius <= half_height * self.size.x / self.size.y && seen.y.abs() - radius <= half_height
    }

    pub fn ray(&self, point: Vec2) -> Ray {
        let offset = (point - self.size / 2.0) / (self.size.y / 2.0);
        let across = self.rotation * Vec3::new(offset.x, -offset.y, 0.0);
        match self.flat {
            Some(half) => Ray { origin: self.eye + across * half, direction: self.forward() },
            None => Ray { origin: self.eye, direction: (self.forward() + across * self.slope).normalize() },
        }
    }

    /// The way that a point is seen along.
    pub(crate) fn towards(&self, point: Vec3) -> Vec3 {
        if self.is_flat() { self.forward() } else { (point - self.eye).normalize_or_zero() }
    }

    #[inline]
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        let half = self.flat.unwrap_or_else(|| (at - self.eye).dot(self.forward()).max(0.01) * self.slope);
        half / (self.size.y / 2.0)
    }
}
