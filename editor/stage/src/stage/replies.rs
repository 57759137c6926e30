//! The stage's stand-in for a game's own work, such as streaming a room in: it takes a moment, and is then done.

use throughline_runtime::{Input, Oracle, PlayerId, Time};

use super::Stage;

const DELAY: Time = Time::from_millis(500);

impl Stage {
    pub(super) fn reply_for(&mut self, player: PlayerId, oracle: &mut dyn Oracle) -> Result<(), String> {
        let due = self.session.awaited(player).find(|(_, waited)| *waited >= DELAY);
        match due.filter(|_| self.walkers.get(&player).is_some_and(|walker| !walker.stalled)) {
            Some((reply, _)) => self.apply(Input::reply(reply).by(player), oracle),
            None => Ok(()),
        }
    }
}
