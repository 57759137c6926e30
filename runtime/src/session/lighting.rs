//! Each player sees by the light of the room that they are in. It follows from their position, so it is not saved.

use glam::Vec3;
use throughline_schemas::content::{Level, Room};

use super::Session;
use crate::program::Ix;
use crate::{Audience, Event, Output, PlayerId};

impl Session {
    /// The colour of the light that a player sees by, in sRGB. It is white unless their room says otherwise.
    pub fn lighting(&self, player: PlayerId) -> [f32; 4] {
        let place = self.logic.level(player).zip(self.space.position(player));
        place.and_then(|place| self.room_at(place)).map(|room| room.lighting).unwrap_or_default().0
    }

    /// The nearest, so that a doorway between two rooms has the light of one of them.
    fn room_at(&self, (level, point): (Ix<Level>, Vec3)) -> Option<&Room> {
        let distance = |room: &&Room| {
            let half = Vec3::from(room.size) / 2.0;
            let centre = Vec3::from(room.position) + Vec3::Y * half.y;
            ((point - centre).abs() - half).max(Vec3::ZERO).length_squared()
        };
        self.program.0.levels.all[level].content.rooms.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(super) fn relight(&mut self, player: PlayerId, before: [f32; 4], to: (Ix<Level>, Vec3)) {
        let (room, colour) = self.room_at(to).map(|room| (room.id.shared(), room.lighting)).unwrap_or_default();
        if colour.0 != before {
            let event = Event::Lighting { player, room, colour: colour.0 };
            self.outputs.push(Output { audience: Audience::Player(player), ..Output::plain(event, self.now()) });
        }
    }
}
