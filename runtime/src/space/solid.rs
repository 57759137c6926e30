//! A volume's shape at its place in the world, and how a straight path meets it.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use throughline_schemas::content::VolumeShape;

use super::Bounds;

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Solid {
    shape: VolumeShape,
    /// Takes the world to where the shape reaches from -1 to 1 on each axis.
    to_unit: Affine3A,
}

/// The stretch of a line `from + t × along` that is inside something, as values of `t`.
type Stretch = (f32, f32);

const WHOLE_LINE: Stretch = (f32::NEG_INFINITY, f32::INFINITY);

impl Solid {
    pub fn new(shape: VolumeShape, world: Affine3A) -> Self {
        Self { shape, to_unit: (world * Affine3A::from_scale(Vec3::from(shape.size()) / 2.0)).inverse() }
    }

    /// A box around the shape, a little large so that rounding never leaves out a point that `contains` takes in.
    pub(super) fn bounds(shape: VolumeShape, world: Affine3A) -> Bounds {
        let unit = world * Affine3A::from_scale(Vec3::from(shape.size()) / 2.0);
        let (Mat3A { x_axis: x, y_axis: y, z_axis: z }, centre) = (unit.matrix3, unit.translation);
        let half = match shape {
            VolumeShape::Box { .. } => x.abs() + y.abs() + z.abs(),
            VolumeShape::Sphere { .. } => (x * x + y * y + z * z).map(f32::sqrt),
            VolumeShape::Cylinder { .. } => (x * x + z * z).map(f32::sqrt) + y.abs(),
        };
        let half = half + (half + centre.abs()).max_element() * 1e-5;
        Bounds { min: centre - half, max: centre + half }
    }

    /// A shape that is scaled flat has no inverse, and then every comparison here fails, as it should.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        let point = self.to_unit.transform_point3a(point.into());
        match self.shape {
            VolumeShape::Box { .. } => point.abs().cmple(Vec3A::ONE).all(),
            VolumeShape::Sphere { .. } => point.length_squared() <= 1.0,
            VolumeShape::Cylinder { .. } => point.y.abs() <= 1.0 && point.with_y(0.0).length_squared() <= 1.0,
        }
    }

    /// Where the line through two points enters and leaves, with 0 at the first point and 1 at the second.
    pub fn crossing(&self, from: Vec3, to: Vec3) -> Option<Stretch> {
        let (from, along) =
            (self.to_unit.transform_point3a(from.into()), self.to_unit.transform_vector3a((to - from).into()));
        if !from.is_finite() {
            return None;
        }
        let slab = |axis: usize| slab(from[axis], along[axis]);
        match self.shape {
            VolumeShape::Box { .. } => overlap(overlap(slab(0)?, slab(1)?)?, slab(2)?),
            VolumeShape::Sphere { .. } => ball(from, along),
            VolumeShape::Cylinder { .. } => overlap(slab(1)?, ball(from.with_y(0.0), along.with_y(0.0))?),
        }
    }
}

fn overlap(a: Stretch, b: Stretch) -> Option<Stretch> {
    Some((a.0.max(b.0), a.1.min(b.1))).filter(|(enter, exit)| enter <= exit)
}

fn slab(from: f32, along: f32) -> Option<Stretch> {
    if along == 0.0 {
        return (from.abs() <= 1.0).then_some(WHOLE_LINE);
    }
    let (a, b) = ((-1.0 - from) / along, (1.0 - from) / along);
    Some((a.min(b), a.max(b)))
}

fn ball(from: Vec3A, along: Vec3A) -> Option<Stretch> {
    let speed = along.length_squared();
    if speed == 0.0 {
        return (from.length_squared() <= 1.0).then_some(WHOLE_LINE);
    }
    // Measured from the nearest point, which keeps its precision on a long path past a small ball.
    let nearest = -from.dot(along) / speed;
    let depth = 1.0 - (from + along * nearest).length_squared();
    (depth >= 0.0).then(|| (nearest - (depth / speed).sqrt(), nearest + (depth / speed).sqrt()))
}
