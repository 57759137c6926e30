//! What becomes of players, and of what they have dropped, when the floor under them moves or goes.

use std::rc::Rc;

use glam::Affine3A;
use throughline_runtime::internal::Ix;

use super::{Game, GameState, Poses};
use crate::ground::{Ride, Sector};

impl Game<'_> {
    /// How the mover that a sector is on has moved, since the movers were in some poses.
    fn shift(&self, state: &GameState, before: &Poses, sector: Ix<Sector>) -> Option<Affine3A> {
        let (level, mover) = (self.ground[sector].level, self.ground[sector].carrier? as usize);
        let poses = &self.analysis.levels[&level].world.movers().all[mover].poses;
        let [from, to] =
            [before[&(level, mover)], state.at.motion.pose(self.analysis, level, mover)].map(|it| poses[it]);
        if from == to { None } else { Some(to? * from?.inverse()) }
    }

    pub(super) fn is_steady(&self, state: &GameState, before: &Poses, sector: Ix<Sector>) -> bool {
        self.is_there(state, sector) && self.shift(state, before, sector).is_none()
    }

    /// Each way in which it can go for someone who stood in a sector that is not steady, by just where they stood.
    pub(super) fn rides(&self, state: &GameState, before: &Poses, sector: Ix<Sector>) -> Rc<[Ride]> {
        let level = self.ground[sector].level;
        let locks = self.analysis.levels[&level].locks.iter().map(|it| state.logic.flag(self.analysis.compiled, *it));
        let key = (sector, [before.clone(), state.at.motion.poses(self.analysis)], locks.collect());
        let work_out = || {
            let shift = self.shift(state, before, sector).unwrap_or_default();
            self.ground.of(level).rides(sector, shift, &|barrier| self.is_up(state, level, barrier)).into()
        };
        self.known_rides.borrow_mut().entry(key).or_insert_with(work_out).clone()
    }

    /// Where something comes to lie that lay in a sector.
    pub(super) fn lying_after(&self, state: &GameState, before: &Poses, sector: Ix<Sector>) -> Ix<Sector> {
        if self.is_steady(state, before, sector) {
            return sector;
        }
        let spot = self.shift(state, before, sector).unwrap_or_default().transform_point3(self.ground[sector].spot);
        self.ground.around(sector).resting_sector(self.resting(self.sector_at(state, self.ground[sector].level, spot)))
    }
}
