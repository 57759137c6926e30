//! What becomes of players, and of what they have dropped, when the floor under them moves or goes.

use std::rc::Rc;

use glam::Affine3A;
use throughline_runtime::internal::Ix;

use super::{Game, World};
use crate::ground::{Place, Ride};

impl Game<'_> {
    /// How the mover that a place is on has moved, since the movers were in some poses.
    fn shift(&self, world: &World, before: &[usize], place: Ix<Place>) -> Option<Affine3A> {
        let (movers, mover) = (self.study.world.movers(), self.ground[place].carrier? as usize);
        let [from, to] = [before[mover], world.at.motion.pose(movers, mover)].map(|pose| movers.all[mover].poses[pose]);
        Some(to? * from?.inverse()).filter(|_| from != to)
    }

    pub(super) fn is_steady(&self, world: &World, before: &[usize], place: Ix<Place>) -> bool {
        self.is_there(world, place) && self.shift(world, before, place).is_none()
    }

    /// Each way in which it can go for someone who stood in a place that is not steady, by just where they stood.
    pub(super) fn rides(&self, world: &World, before: &[usize], place: Ix<Place>) -> Rc<[Ride]> {
        let locks = self.locks.iter().map(|lock| usize::from(world.logic.flag(self.study.compiled, *lock)));
        let after = world.at.motion.poses(self.study.world.movers()).into_iter().chain(locks);
        let key = (place, before.iter().copied().chain(after).collect());
        let work_out = || {
            let shift = self.shift(world, before, place).unwrap_or_default();
            self.ground.rides(place, shift, &|barrier| self.is_up(world, barrier)).into()
        };
        self.known_rides.borrow_mut().entry(key).or_insert_with(work_out).clone()
    }

    /// Where something comes to lie that lay in a place.
    pub(super) fn lying_after(&self, world: &World, before: &[usize], place: Ix<Place>) -> Ix<Place> {
        if self.is_steady(world, before, place) {
            return place;
        }
        let spot = self.shift(world, before, place).unwrap_or_default().transform_point3(self.ground[place].spot);
        self.ground.resting_place(self.resting(self.place_at(world, spot)))
    }
}
