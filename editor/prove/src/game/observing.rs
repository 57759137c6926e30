//! Reads the search's kind of state off the stage.

use throughline_runtime::{Output, Time};
use throughline_schemas::content::{Object, Verb};
use throughline_stage::Stage;

use super::stepping::is_an_ending;
use super::{Game, GameState, Locations};

impl Game<'_> {
    /// `log` is all that the stage has put out since it opened.
    pub fn observe(&self, stage: &Stage, log: &[Output]) -> GameState {
        let (program, session) = (self.analysis.compiled, stage.session());
        let logic = session.logic().clone();
        let mut at =
            Locations { is_over: log.iter().any(|output| is_an_ending(&output.event)), ..Locations::default() };
        at.motion.follow(self, log, [Time::ZERO, session.now()]);
        at.carrying.follow(self, log, Default::default());
        let surroundings = GameState { logic: logic.clone(), at: at.clone() };
        let sector_at = |point: [f32; 3]| self.sector_at(&surroundings, point.into());
        at.players = stage.players().map(|(_, feet)| self.resting(sector_at(feet.into()))).collect();
        let centres = logic.copies(program).map(|zone| session.volume_centre(&zone.id(program)).unwrap_or_default());
        at.copies = centres.map(sector_at).collect();
        let moved = session.poses().filter_map(|(id, position)| Some((program.find::<Object>(id)?, position)));
        for (object, position) in moved {
            let is_held = logic.players().any(|player| logic.held(player) == Some(object));
            if !is_held && program.model(object, Verb::Grab) == Some(object) {
                self.lay(&mut at, object, sector_at(position));
            }
        }
        let mut state = GameState { logic, at };
        state.logic.retain_zones(|zone| self.volumes.get(&zone.volume).is_some_and(|it| !it.is_enter_only));
        for seat in 0..state.at.players.len() {
            if let Some(zone) = self.roaming_zone(&state.logic, seat)
                && zone.copy == 0
                && let Some(anchor) = self.volumes[&zone.volume].roams_from
            {
                state.at.players[seat] = self.resting(anchor);
            }
            state.at.players[seat] = self.range_of(&state, seat)[0];
        }
        state
    }
}
