//! The floor of a level that has no solids: a rectangle for each room and each doorway, or one for the open ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Barrier, Deck, Floor, Footing, Patch, PatchId, Portal};
use crate::Doorway;
use crate::layout::Layout;

/// How near to a room's wall the feet can come.
const CLEARANCE: f32 = 0.25;
/// How far a doorway reaches into each room's floor.
pub const OVERLAP: f32 = 0.3;
/// How far the open ground reaches.
pub const HORIZON: f32 = 1e5;

fn inset(centre: Vec2, half: Vec2) -> [Vec2; 2] {
    let half = (half - CLEARANCE).max(Vec2::splat(0.01));
    [centre - half, centre + half]
}

/// Each room's floor and then each doorway's, with its corners and its height.
pub fn decks(layout: &Layout) -> Vec<(Deck, [Vec2; 2], f32)> {
    let mut decks = Vec::new();
    for (room, index) in layout.rooms.iter().zip(0..) {
        let (foot, size) = (Vec3::from(room.position), Vec3::from(room.size));
        decks.push((Deck::Room(index), inset(foot.xz(), size.xz() / 2.0), foot.y));
    }
    for door in &layout.doors {
        let Doorway { position, facing, width } = door.doorway;
        let gap = |room: u32| {
            let (_, [min, max], _) = decks[room as usize];
            (position.xz().max(min).min(max) - position.xz()).dot(facing.xz()).abs()
        };
        let depth = gap(door.rooms[0]).max(gap(door.rooms[1])) + OVERLAP + CLEARANCE;
        let half = facing.abs().xz() * depth + facing.abs().zx() * width / 2.0;
        decks.push((Deck::Doorway { door: door.index, rooms: door.rooms }, inset(position.xz(), half), position.y));
    }
    decks
}

/// A doorway overlaps its rooms, and one goes between them by the middle of that.
pub fn patches(layout: &Layout) -> (Vec<Patch>, Vec<Vec<Portal>>) {
    let (mut patches, mut portals, mut of_room) = (Vec::<Patch>::new(), Vec::<Vec<Portal>>::new(), Vec::new());
    for (deck, corners, height) in decks(layout) {
        let (mut patch, mut own) = (Patch { deck: Some(deck), ..Patch::flat(corners, height) }, Vec::new());
        match deck {
            Deck::Room(room) => {
                of_room.push(patches.len());
                if !layout.has_walls(room) {
                    continue;
                }
            }
            Deck::Doorway { door, rooms } => {
                patch.gate.push(Barrier::Door(door));
                for room in rooms.map(|room| of_room[room as usize]) {
                    let middle = patch.min.max(patches[room].min).midpoint(patch.max.min(patches[room].max));
                    let portal =
                        |index: usize| Portal { to: PatchId { slot: 0, index: index as u32 }, ends: [middle; 2] };
                    own.push(portal(room));
                    portals[room].push(portal(patches.len()));
                }
            }
        }
        patches.push(patch);
        portals.push(own);
    }
    if layout.open_ground {
        patches.push(Patch::flat(inset(Vec2::ZERO, Vec2::splat(HORIZON)), 0.0));
        portals.push(Vec::new());
    }
    (patches, portals)
}

impl Floor {
    pub(super) fn step_among_rooms(&self, from: PatchId, to: Vec2, is_up: &impl Fn(Barrier) -> bool) -> Footing {
        let beside = self.portals(from).iter().map(|portal| portal.to).filter(|it| self[*it].is_open(is_up));
        // A room comes before a doorway, so that a door which locks behind a player does not leave them in it.
        let covering = [from].into_iter().chain(beside).filter(|it| self[*it].covers(to));
        self.footing(covering.min_by_key(|it| self[*it].is_doorway()).unwrap_or(from), to)
    }

    /// Ways through each doorway of a plain floor, along its middle and its two edges: from a spot in one room to a
    /// spot in the other.
    pub fn lanes(&self) -> Vec<(Barrier, [Footing; 2])> {
        let mut lanes = Vec::new();
        for (id, doorway) in self.patches().filter(|(_, patch)| self.is_plain() && patch.is_doorway()) {
            let (rooms, middle) = ([0, 1].map(|side| self.portals(id)[side].to), doorway.min.midpoint(doorway.max));
            for corner in [middle, doorway.min, doorway.max] {
                let facing = self[rooms[0]].nearest(corner) - self[rooms[1]].nearest(corner);
                let on_the_wall =
                    if facing.x.abs() > facing.z.abs() { corner.with_x(middle.x) } else { corner.with_y(middle.y) };
                lanes.push((doorway.gate[0], rooms.map(|room| self.footing(room, on_the_wall))));
            }
        }
        lanes
    }
}
