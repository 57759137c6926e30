//! Each player sees by the light of the room that they are in. It follows from their position, so it is not saved.

use glam::Vec3;
use throughline_schemas::content::{Colour, Room};

use super::Session;
use crate::{Audience, Event, Output, PlayerId};

impl Session {
    /// The colour of the light that a player sees by, in sRGB. It is white unless their room says otherwise.
    pub fn lighting(&self, player: PlayerId) -> [f32; 4] {
        self.light_at(self.space.position(player)).0
    }

    fn light_at(&self, point: Option<Vec3>) -> Colour {
        point.and_then(|point| self.room_at(point)).map(|room| room.lighting).unwrap_or_default()
    }

    /// The nearest, so that a doorway between two rooms has the light of one of them.
    fn room_at(&self, point: Vec3) -> Option<&Room> {
        let distance = |room: &&Room| {
            let half = Vec3::from(room.size) / 2.0;
            let centre = Vec3::from(room.position) + Vec3::Y * half.y;
            ((point - centre).abs() - half).max(Vec3::ZERO).length_squared()
        };
        self.program.0.levels.lit_rooms.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(super) fn relight(&mut self, player: PlayerId, from: Option<Vec3>, to: Vec3) {
        if let Some(room) = self.room_at(to).filter(|room| room.lighting != self.light_at(from)) {
            let event = Event::Lighting { player, room: room.id.shared(), colour: room.lighting.0 };
            self.outputs.push(Output { audience: Audience::Player(player), ..Output::plain(event, self.now()) });
        }
    }
}
