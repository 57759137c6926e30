//! Reads the search's kind of state off the stage, and compares it with the search's own.

use std::collections::BTreeMap;

use throughline_runtime::internal::{Aspect, Ix, Move};
use throughline_runtime::{Event, Output, Time};
use throughline_schemas::content::Object;
use throughline_stage::Stage;

use super::carrying::{Area, Carrying};
use super::clocks::Bounce;
use super::dropping::Lying;
use super::pacing::Origin;
use super::regions::CopyPlace;

use super::{Game, GameState, Poses, seat_of};
use crate::Limit;
use crate::ground::{Sector, Spot};
use crate::time::{Movement, Source, Times, Timing};

/// How near the stage has come to a state of the search. The times that are left on countdowns never count.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Likeness {
    Different,
    ObjectsLieElsewhere,
    Same,
}

/// A state less its objects' locations, and less what a search keeps only to be exact about time.
#[derive(PartialEq, Eq, Hash)]
pub struct Outline {
    logic: Vec<u8>,
    countdowns: usize,
    players: Vec<Option<Ix<Sector>>>,
    poses: Poses,
    has_result: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub struct ObjectLocations {
    /// Less those that an agent has picked up.
    lying: BTreeMap<Ix<Object>, Option<Ix<Sector>>>,
    carrying: Carrying,
}

pub struct Observed {
    pub state: GameState,
    /// What its clocks read, and all that they come to as time passes.
    pub times: Times,
    /// How long it is until the next countdown is up.
    pub next: Option<Time>,
}

impl Game<'_> {
    pub fn outline(&self, state: GameState) -> (Outline, ObjectLocations) {
        let (program, countdowns) = (self.analysis.compiled, self.count_clocks(&state));
        let region = |(seat, sector): (usize, &Ix<Sector>)| {
            self.is_present(&state, seat).then(|| self.region(&state, *sector)[0])
        };
        let (players, poses) =
            (state.at.players.iter().enumerate().map(region).collect(), state.at.motion.poses(self.analysis));
        let GameState { mut logic, at } = state;
        logic.forget(program, Aspect::Time);
        let mut lying =
            BTreeMap::from_iter(at.objects.iter().map(|(object, lying)| (*object, lying.map(|it| it.sector))));
        lying.retain(|object, sector| {
            !sector.is_some_and(|it| self.is_home(*object, it)) && !at.carrying.objects().any(|it| it == *object)
        });
        let outline = Outline { logic: logic.key(program), countdowns, players, poses, has_result: at.has_result };
        (outline, ObjectLocations { lying, carrying: at.carrying })
    }

    /// Whether each object that an agent has picked up is, on the stage, in an area that the observed state allows.
    pub fn follows_carried_objects(&self, stage: &Stage, observed: &GameState) -> bool {
        observed.at.carrying.objects().all(|object| {
            let position = stage.session().world_position(&self.analysis.compiled.id(object)).unwrap_or_default();
            let level = self.analysis.compiled.levels.objects[object].level;
            let sector = self.resting(self.sector_at(observed, level, position.into()));
            let is_in = |area| area == Area::Unmoved || self.sectors_of(observed, object, area).contains(&sector);
            self.holder(observed, object).is_some() || self.areas(observed, object).any(is_in)
        })
    }

    /// `log` is all that the stage has put out since it opened.
    pub fn observe(&self, stage: &Stage, log: &[Output]) -> Result<Observed, Limit> {
        let (program, session) = (self.analysis.compiled, stage.session());
        let mut state = GameState { logic: session.logic().clone(), ..self.empty_state() };
        state.at.note_ends(program, log);
        state.at.motion.follow(self, log, Some(session.now()));
        state.at.carrying.follow(self, log, Default::default());
        // Nothing comes of the lines that a search reads past, unless it stops at none.
        while let Some((owner, None)) = self.unread(&state.logic) {
            _ = state.logic.play(program, Move::Respond(owner, None), &mut ());
        }
        let copies = state.logic.copies(program).map(|zone| {
            match session.volume_place(&zone.id(program)).zip(state.logic.level_of(program, zone)) {
                Some(((_, world), level)) => self.copy_place(&state, zone.volume, level, world),
                None => CopyPlace::OutOfReach,
            }
        });
        state.at.copies = copies.collect();
        self.observe_objects(stage, &mut state);
        state.logic.retain_zones(|zone| self.volumes.get(&zone.volume).is_some_and(|it| !it.is_enter_only));
        self.observe_players(stage, &mut state);
        self.normalize(&mut state);

        let sources = self.restart_clocks(&mut state, &[], Time::ZERO)?;
        self.forget_origins(&mut state, sources.len());
        let next = sources.iter().filter_map(|source| Some(source.reading(true)?.1)).min();
        let movements =
            vec![Movement { seen: Some(Source::Started(Time::ZERO)), ..Movement::default() }; self.walkers()];
        let times = Timing { due: Vec::new(), sources, movements }.after(&Times::default(), self.walkers());
        Ok(Observed { state, times: times.ok_or(Limit::Timers)?, next })
    }

    fn observe_players(&self, stage: &Stage, state: &mut GameState) {
        let program = self.analysis.compiled;
        for (player, feet) in stage.players().filter(|(player, _)| seat_of(*player) < self.analysis.players) {
            let (seat, level) = (seat_of(player), state.logic.level(player).unwrap_or(program.levels.start));
            let sector = self.resting(self.sector_at(state, level, feet));
            state.at.players[seat] = sector;
            state.at.origins[seat] = self.is_timed().then(|| Origin::new(Spot::new(sector, feet), 0.0));
            state.at.players[seat] = self.range_of(state, seat)[0];
        }
        for order in stage.teleports().filter(|_| self.is_timed()) {
            let Event::Teleport { player, position, .. } = *order else { continue };
            let level = state.logic.destination(player).unwrap_or(program.levels.start);
            state.at.bounces.push(Bounce {
                seat: seat_of(player),
                to: self.spot_at(state, level, position.into()),
                clock: None,
            });
        }
    }

    fn observe_objects(&self, stage: &Stage, state: &mut GameState) {
        let program = self.analysis.compiled;
        let moved = stage.session().poses().filter_map(|(id, position)| Some((program.find::<Object>(id)?, position)));
        for (object, position) in moved.filter(|(object, _)| program.levels.is_in_play(*object)) {
            let (placed, is_held) =
                (&program.levels.objects[object], state.logic.players().any(|it| state.logic.held(it) == Some(object)));
            let is_put = !placed.destinations.is_empty() && self.bearer(object).is_none();
            if !is_held && (is_put || (program.levels.is_loose(object) && !program.is_solid(object))) {
                let sector = self.sector_at(state, placed.level, position.into());
                // What a mover carries does not stay at a point.
                let is_exact = self.mode.is_permissive() && self.ground[sector].carrier.is_none();
                self.lay(
                    &mut state.at,
                    object,
                    if is_exact { Lying::exactly(sector, position.into()) } else { Lying::within(sector) },
                );
            }
        }
    }
}
