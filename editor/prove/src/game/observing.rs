//! Reads the search's kind of state off the stage, and compares it with the search's own.

use std::collections::BTreeMap;

use throughline_runtime::internal::{Aspect, Ix, Zone};
use throughline_runtime::{Output, Time};
use throughline_schemas::content::{Object, Verb};
use throughline_stage::Stage;

use super::carrying::{Area, Carrying};
use super::stepping::is_an_ending;
use super::{Game, GameState, Locations, Poses};

use crate::ground::Sector;

/// How near the stage has come to a state of the search. The times that are left on timers never count.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Likeness {
    Different,
    ObjectsLieElsewhere,
    Same,
}

/// A state less its objects' locations and its times, which the stage does not keep to as the search does.
#[derive(PartialEq, Eq, Hash)]
pub struct Outline {
    logic: Vec<u8>,
    deadlines: usize,
    players: Vec<Ix<Sector>>,
    poses: Poses,
    is_over: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub struct ObjectLocations {
    /// Less those that an agent has picked up.
    lying: BTreeMap<Ix<Object>, Option<Ix<Sector>>>,
    carrying: Carrying,
}

impl Game<'_> {
    pub fn outline(&self, GameState { mut logic, at }: GameState) -> (Outline, ObjectLocations) {
        let program = self.analysis.compiled;
        let Locations { players, objects: mut lying, carrying, copies: _, motion, is_over, renewed: _ } = at;
        let (deadlines, poses) = (logic.count_deadlines(program), motion.poses(self.analysis));
        logic.forget(program, Aspect::Time);
        for object in carrying.objects() {
            lying.remove(&object);
        }
        (Outline { logic: logic.key(program), deadlines, players, poses, is_over }, ObjectLocations { lying, carrying })
    }

    /// Whether each object that an agent has picked up is, on the stage, in an area that the observed state allows.
    pub fn follows_carried_objects(&self, stage: &Stage, observed: &GameState) -> bool {
        observed.at.carrying.objects().all(|object| {
            let position = stage.session().world_position(&self.analysis.compiled.id(object)).unwrap_or_default();
            let sector = self.resting(self.sector_at(
                observed,
                self.analysis.compiled.levels.objects[object].level,
                position.into(),
            ));
            let is_in = |area| area == Area::Unmoved || self.sectors_of(observed, object, area).contains(&sector);
            self.holder(observed, object).is_some() || self.areas(observed, object).any(is_in)
        })
    }
    /// `log` is all that the stage has put out since it opened.
    pub fn observe(&self, stage: &Stage, log: &[Output]) -> GameState {
        let (program, session) = (self.analysis.compiled, stage.session());
        let logic = session.logic().clone();
        let mut at =
            Locations { is_over: log.iter().any(|output| is_an_ending(&output.event)), ..Locations::default() };
        at.motion.follow(self, log, [Time::ZERO, session.now()]);
        at.carrying.follow(self, log, Default::default());
        let surroundings = GameState { logic: logic.clone(), at: at.clone() };
        let sector_at = |level: Option<_>, point: [f32; 3]| {
            self.sector_at(&surroundings, level.unwrap_or(program.levels.start), point.into())
        };
        at.players = stage.players().map(|(it, feet)| self.resting(sector_at(logic.level(it), feet.into()))).collect();
        let centre = |zone: Zone| session.volume_centre(&zone.id(program)).unwrap_or_default();
        at.copies = logic.copies(program).map(|zone| sector_at(logic.level_of(program, zone), centre(zone))).collect();
        let moved = session.poses().filter_map(|(id, position)| Some((program.find::<Object>(id)?, position)));
        for (object, position) in moved.filter(|(object, _)| program.levels.is_in_play(*object)) {
            let (placed, is_held) =
                (&program.levels.objects[object], logic.players().any(|it| logic.held(it) == Some(object)));
            let is_put = !placed.destinations.is_empty() && self.bearer(object).is_none();
            if !is_held && (is_put || program.levels.model(object, Verb::Grab) == Some(object)) {
                self.lay(&mut at, object, sector_at(Some(placed.level), position));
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
