//! What the rules about places in rooms share.

use glam::Vec3;
use throughline_schemas::content::Room;

/// How far a point is from a room, which is 0 within it.
pub fn distance(room: &Room, point: Vec3) -> f32 {
    room.distance_squared(point).sqrt()
}

pub fn nearest_room(rooms: &[Room], point: Vec3) -> Option<&Room> {
    rooms.iter().min_by(|a, b| distance(a, point).total_cmp(&distance(b, point)))
}
