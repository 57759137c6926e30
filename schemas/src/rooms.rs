//! The geometry that the editor makes of rooms and doors.

use glam::Vec3;

use crate::content::{Door, Room};

pub const DOOR_HEIGHT: f32 = 2.2;
pub const WALL_THICKNESS: f32 = 0.12;

/// A door with the way that it faces, which follows from the wall that it stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    pub position: Vec3,
    /// The unit X or Z axis, pointing out of the door's first room.
    pub facing: Vec3,
    pub width: f32,
}

impl Doorway {
    pub fn new(door: &Door, from: &Room) -> Self {
        let offset = Vec3::from(door.position) - Vec3::from(from.position);
        let to_wall = (offset.abs() - Vec3::from(from.size) / 2.0).abs();
        let facing = if to_wall.x < to_wall.z { Vec3::X * offset.x.signum() } else { Vec3::Z * offset.z.signum() };
        Self { position: door.position.into(), facing, width: door.width as f32 }
    }
}

/// An upright box: a stretch of a room's wall, or what is above a door.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    /// The middle of its underside.
    pub foot: Vec3,
    pub size: Vec3,
    pub outward: Vec3,
    pub is_lintel: bool,
}

/// A room's four walls, cut where doors stand in them.
pub fn walls(room: &Room, doorways: &[Doorway]) -> Vec<Wall> {
    let (centre, size) = (Vec3::from(room.position), Vec3::from(room.size));
    let mut walls = Vec::new();
    for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let (middle, along) = (centre + outward * (size - WALL_THICKNESS) / 2.0, Vec3::Y.cross(outward).abs());
        let half = size.dot(along) / 2.0;
        let is_on_wall = |it: &&Doorway| {
            let offset = it.position - middle;
            it.facing.dot(outward) != 0.0
                && offset.dot(outward).abs() < 0.6
                && offset.dot(along).abs() < half
                && offset.y.abs() < 1.0
        };
        let gap = |it: &Doorway| [-0.5, 0.5].map(|edge| (it.position - middle).dot(along) + edge * it.width);
        let mut gaps: Vec<_> = doorways.iter().filter(is_on_wall).map(gap).collect();
        gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));

        let mut add = |from: f32, to: f32, bottom: f32| {
            if to > from && size.y > bottom {
                let foot = middle + along * from.midpoint(to) + Vec3::Y * bottom;
                let size = (along * (to - from) + outward.abs() * WALL_THICKNESS).with_y(size.y - bottom);
                walls.push(Wall { foot, size, outward, is_lintel: bottom > 0.0 });
            }
        };
        let mut from = -half;
        for [start, end] in gaps {
            add(from, start, 0.0);
            add(start, end, DOOR_HEIGHT);
            from = from.max(end);
        }
        add(from, half, 0.0);
    }
    walls
}
