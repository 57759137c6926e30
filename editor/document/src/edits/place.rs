//! Adding things to a level or a prefab.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use throughline_schemas::content::{
    Angles, Camera, Door, Hook, Level, Light, Look, NavLink, Object, Room, SpawnPoint, Volume,
};
use throughline_schemas::site::Site;

use super::free_id;
use super::level::{add_to, tidy};
use crate::Draft;

/// How far above the floor a new light hangs, and a new camera looks from.
const LIGHT_HEIGHT: f32 = 2.0;
const CAMERA_HEIGHT: f32 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Volume,
    Object,
    Room,
    Door,
    SpawnPoint,
    Link,
    Light,
    Camera,
    /// An empty object, for an actor to walk to.
    Mark,
}

/// Stands something new on a point of the floor. A door joins the two rooms that are nearest to it.
pub fn place(draft: &mut Draft, site: &Site, piece: Piece, floor: Vec3) -> Option<Site> {
    let lifted = |height: f32| tidy(floor + Vec3::Y * height);
    let object = |look, height| Object { position: lifted(height), look, ..Object::default() };
    Some(match piece {
        Piece::Volume => {
            let hooks = vec![Hook { id: "enter".into(), ..Hook::default() }];
            let volume =
                Volume { id: free_id(draft, site, "volume"), position: lifted(1.0), hooks, ..Volume::default() };
            add_to(draft, site, "volumes", Arc::new(volume))?
        }
        Piece::Object => add_object(draft, site, "object", object(Look::Box, 0.5))?,
        Piece::Light => add_object(draft, site, "light", object(Look::Light(Light::default()), LIGHT_HEIGHT))?,
        Piece::Camera => add_object(draft, site, "camera", object(Look::Camera(Camera::default()), CAMERA_HEIGHT))?,
        Piece::Mark => add_object(draft, site, "mark", object(Look::Empty, 0.0))?,
        Piece::Link => place_link(draft, site, [floor, floor + Vec3::X])?,
        Piece::Room => {
            let room = Room { id: free_id(draft, site, "room"), position: floor.into(), ..Room::default() };
            add_to(draft, site, "rooms", room)?
        }
        Piece::Door => {
            let door = Door { id: free_id(draft, site, "door"), ..door_near(draft.get(site)?, floor) };
            add_to(draft, site, "doors", door)?
        }
        Piece::SpawnPoint => {
            let spawn =
                SpawnPoint { id: free_id(draft, site, "spawn"), position: floor.into(), ..SpawnPoint::default() };
            add_to(draft, site, "spawn_points", spawn)?
        }
    })
}

pub fn place_link(draft: &mut Draft, site: &Site, [from, to]: [Vec3; 2]) -> Option<Site> {
    let link = NavLink { id: free_id(draft, site, "link"), position: tidy(from), to: tidy(to), ..NavLink::default() };
    add_to(draft, site, "links", link)
}

/// An object on a surface. On a wall it faces out of it, as a torch or a sign should.
pub fn on_surface(look: Look, point: Vec3, normal: Vec3, solid: bool) -> Object {
    let heading = if normal.y.abs() < 0.5 { normal.x.atan2(normal.z).to_degrees().round() + 0.0 } else { 0.0 };
    Object { position: tidy(point), rotation: Angles([0.0, heading, 0.0]), look, solid, ..Object::default() }
}

/// It gets a free id like `wanted`.
pub fn add_object(draft: &mut Draft, site: &Site, wanted: &str, object: Object) -> Option<Site> {
    let object = Object { id: free_id(draft, site, wanted), ..object };
    add_to(draft, site, "objects", Arc::new(object))
}

pub(super) fn door_near(level: &Level, point: Vec3) -> Door {
    let nearest = |room: &Room| {
        let (centre, half) = (Vec3::from(room.position), (Vec3::from(room.size) / 2.0).with_y(0.0).abs());
        point.clamp(centre - half, centre + half)
    };
    let mut rooms: Vec<_> = level.rooms.iter().collect();
    rooms.sort_by(|a, b| nearest(a).xz().distance(point.xz()).total_cmp(&nearest(b).xz().distance(point.xz())));
    let id = |rank: usize| rooms.get(rank).map(|room| room.id.clone()).unwrap_or_default();
    // The nearest point of the room that the click is not in lies on the wall between the two.
    Door {
        from: id(0),
        to: id(1),
        position: rooms.get(1).map_or(point, |room| nearest(room)).into(),
        ..Door::default()
    }
}
