//! What becomes of a player when the floor under them moves or goes.

use throughline_runtime::internal::Ix;

use super::{Game, World};
use crate::ground::Place;

impl Game<'_> {
    /// Where a mover has taken someone who stood in a place, since the movers were in some poses.
    pub(super) fn carried_to(&self, world: &World, before: &[usize], place: Ix<Place>) -> Option<Ix<Place>> {
        let (movers, mover) = (self.study.world.movers(), self.ground[place].carrier? as usize);
        let [from, to] = [before[mover], world.at.motion.pose(movers, mover)].map(|pose| movers.all[mover].poses[pose]);
        let shift = to? * from?.inverse();
        (from != to).then(|| self.place_at(world, shift.transform_point3(self.ground[place].spot)))
    }

    /// Where someone can end up who stood in a place that has gone. Which it is depends on just where they stood.
    pub(super) fn refuges(&self, world: &World, place: Ix<Place>) -> Vec<Ix<Place>> {
        let mut refuges = vec![self.place_at(world, self.ground[place].spot)];
        let on_foot = self.ground[place].passages.iter().filter(|passage| passage.barrier.is_none());
        refuges.extend(on_foot.map(|passage| passage.to).filter(|beside| self.is_there(world, *beside)));
        refuges.sort();
        refuges.dedup();
        refuges
    }
}
