//! Reads the search's kind of state off the stage.

use throughline_runtime::{Output, Time};
use throughline_schemas::content::{Object, Verb};
use throughline_stage::Stage;

use super::stepping::is_an_ending;
use super::{Game, Whereabouts, World};

impl Game<'_> {
    /// `log` is all that the stage has put out since it opened.
    pub fn observe(&self, stage: &Stage, log: &[Output]) -> World {
        let (program, session) = (self.study.compiled, stage.session());
        let logic = session.logic().clone();
        let mut at =
            Whereabouts { is_over: log.iter().any(|output| is_an_ending(&output.event)), ..Whereabouts::default() };
        at.motion.follow(self, log, [Time::ZERO, session.now()]);
        let surroundings = World { logic: logic.clone(), at: at.clone() };
        let place_at = |point: [f32; 3]| self.place_at(&surroundings, point.into());
        at.players = stage.players().map(|(_, feet)| self.resting(place_at(feet.into()))).collect();
        let centres = logic.copies(program).map(|zone| session.volume_centre(&zone.id(program)).unwrap_or_default());
        at.copies = centres.map(place_at).collect();
        let moved = session.poses().filter_map(|(id, position)| Some((program.find::<Object>(id)?, position)));
        for (object, position) in moved {
            let is_held = logic.players().any(|player| logic.held(player) == Some(object));
            if !is_held && program.model(object, Verb::Grab) == Some(object) {
                self.lay(&mut at, object, place_at(position));
            }
        }
        let mut world = World { logic, at };
        world.logic.retain_zones(|zone| self.volumes.get(&zone.volume).is_some_and(|it| !it.is_fleeting));
        for seat in 0..world.at.players.len() {
            if let Some(anchor) = self
                .roaming_zone(&world.logic, seat)
                .and_then(|it| self.volumes[&it.volume].roams_from.filter(|_| it.copy == 0))
            {
                world.at.players[seat] = self.resting(anchor);
            }
            world.at.players[seat] = self.range_of(&world, seat)[0];
        }
        world
    }
}
