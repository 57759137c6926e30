//! A volume at one of the places where it can be.

use glam::{Affine3A, Vec3};
use throughline_runtime::internal::{Ix, Solid};
use throughline_schemas::content::{Level, Volume, VolumeShape};
use throughline_world::Body;

/// When a volume is at a placement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    Always,
    /// While one of the level's movers is in that pose.
    Pose {
        mover: usize,
        pose: usize,
    },
    /// For each copy of its template that is spawned at that point.
    Spawned([f32; 3]),
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub volume: Ix<Volume>,
    pub level: Ix<Level>,
    pub when: When,
    pub shape: VolumeShape,
    pub world: Affine3A,
}

/// A placement, as the floor meets it.
pub struct FixedVolume {
    pub placement: Ix<Placement>,
    pub level: Ix<Level>,
    pub(super) solid: Solid,
    /// The least and the greatest corner of a box around it.
    pub(super) bounds: [Vec3; 2],
    pub(super) centre: Vec3,
    /// It fills that box.
    pub(super) is_square: bool,
    body: Body,
}

impl FixedVolume {
    pub fn new(placement: Ix<Placement>, &Placement { level, shape, world, .. }: &Placement, body: Body) -> Self {
        let (half, centre) = (world.matrix3.abs() * (Vec3::from(shape.size()) / 2.0), Vec3::from(world.translation));
        let is_along_an_axis = |axis: Vec3| axis.abs().max_element() > axis.length() * 0.99999;
        let is_square = matches!(shape, VolumeShape::Box { .. })
            && Vec3::AXES.into_iter().all(|axis| is_along_an_axis(world.transform_vector3(axis)));
        let bounds = [centre - half, centre + half];
        Self { placement, level, solid: Solid::new(shape, world), bounds, centre, is_square, body }
    }

    pub(super) fn holds(&self, feet: Vec3) -> bool {
        self.solid.contains(self.body.middle(feet))
    }

    /// How far along a straight walk it is entered, and how far along it is left.
    pub(super) fn crossings(&self, from: Vec3, to: Vec3) -> [Option<f32>; 2] {
        let (enter, exit) = self.solid.crossing(self.body.middle(from), self.body.middle(to)).unwrap_or((1.0, 0.0));
        let (starts_in, ends_in) = (self.holds(from), self.holds(to));
        let passes = enter < exit && enter > 0.0 && exit < 1.0;
        let is_entered = !starts_in && (ends_in || passes);
        let is_left = !ends_in && (starts_in || passes);
        [is_entered.then_some(enter), is_left.then_some(exit)]
    }
}
