//! Each player sees by the light of the room that they are in. It follows from their position, so it is not saved.

use glam::Vec3;
use throughline_schemas::content::{Colour, Level, Property, Room};

use super::Session;
use crate::program::Ix;
use crate::{Audience, Event, Output, PlayerId, Value};

impl Session {
    /// The colour of the light that a player sees by, in sRGB. It is white unless their room says otherwise.
    pub fn lighting(&self, player: PlayerId) -> [f32; 4] {
        let place = self.logic.level(player).zip(self.space.position(player));
        self.light_in(place.and_then(|place| self.room_at(place)), Some(player))
    }

    /// `None` in a level that has no rooms.
    pub(super) fn light_of(&self, player: PlayerId) -> Option<Event> {
        let room = self.room_at(self.logic.level(player).zip(self.space.position(player))?)?;
        Some(Event::Lighting { player, room: room.id.shared(), colour: self.light_in(Some(room), Some(player)) })
    }

    pub(super) fn light_in(&self, room: Option<&Room>, viewer: Option<PlayerId>) -> [f32; 4] {
        let Some(room) = room else { return Colour::default().0 };
        match self.presentation.value(&room.id, &Property::Lighting, viewer, self.now()) {
            Some(Value::Colour(keyed)) => keyed,
            _ => room.lighting.0,
        }
    }

    /// The nearest, so that a doorway between two rooms has the light of one of them.
    fn room_at(&self, (level, point): (Ix<Level>, Vec3)) -> Option<&Room> {
        let distance = |room: &&Room| room.distance_squared(point);
        self.program.0.levels.all[level].content.rooms.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(super) fn relight(&mut self, player: PlayerId, before: [f32; 4], to: (Ix<Level>, Vec3)) {
        let room = self.room_at(to);
        let colour = self.light_in(room, Some(player));
        if colour != before {
            let event = Event::Lighting { player, room: room.map(|room| room.id.shared()).unwrap_or_default(), colour };
            self.outputs.push(Output { audience: Audience::Player(player), ..Output::plain(event, self.now()) });
        }
    }
}
