//! What becomes of players, and of what they have dropped, when the floor under them moves or goes.

use std::rc::Rc;

use glam::Affine3A;
use throughline_runtime::internal::Ix;

use super::{Game, GameState};
use crate::ground::{Ride, Sector};

impl Game<'_> {
    /// How the mover that a sector is on has moved, since the movers were in some poses.
    fn shift(&self, state: &GameState, before: &[usize], sector: Ix<Sector>) -> Option<Affine3A> {
        let (movers, mover) = (self.analysis.world.movers(), self.ground[sector].carrier? as usize);
        let [from, to] = [before[mover], state.at.motion.pose(movers, mover)].map(|pose| movers.all[mover].poses[pose]);
        if from == to { None } else { Some(to? * from?.inverse()) }
    }

    pub(super) fn is_steady(&self, state: &GameState, before: &[usize], sector: Ix<Sector>) -> bool {
        self.is_there(state, sector) && self.shift(state, before, sector).is_none()
    }

    /// Each way in which it can go for someone who stood in a sector that is not steady, by just where they stood.
    pub(super) fn rides(&self, state: &GameState, before: &[usize], sector: Ix<Sector>) -> Rc<[Ride]> {
        let locks = self.locks.iter().map(|lock| usize::from(state.logic.flag(self.analysis.compiled, *lock)));
        let after = state.at.motion.poses(self.analysis.world.movers()).into_iter().chain(locks);
        let key = (sector, before.iter().copied().chain(after).collect());
        let work_out = || {
            let shift = self.shift(state, before, sector).unwrap_or_default();
            self.ground.rides(sector, shift, &|barrier| self.is_up(state, barrier)).into()
        };
        self.known_rides.borrow_mut().entry(key).or_insert_with(work_out).clone()
    }

    /// Where something comes to lie that lay in a sector.
    pub(super) fn lying_after(&self, state: &GameState, before: &[usize], sector: Ix<Sector>) -> Ix<Sector> {
        if self.is_steady(state, before, sector) {
            return sector;
        }
        let spot = self.shift(state, before, sector).unwrap_or_default().transform_point3(self.ground[sector].spot);
        self.ground.resting_sector(self.resting(self.sector_at(state, spot)))
    }
}
