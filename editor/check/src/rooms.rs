//! What the rules about places in rooms share.

use glam::Vec3;
use throughline_schemas::content::Room;

/// How far a point is from a room, which is 0 within it.
pub fn distance(room: &Room, point: Vec3) -> f32 {
    let half = Vec3::from(room.size) / 2.0;
    let centre = Vec3::from(room.position) + Vec3::Y * half.y;
    ((point - centre).abs() - half).max(Vec3::ZERO).length()
}

pub fn nearest_room(rooms: &[Room], point: Vec3) -> Option<&Room> {
    rooms.iter().min_by(|a, b| distance(a, point).total_cmp(&distance(b, point)))
}
