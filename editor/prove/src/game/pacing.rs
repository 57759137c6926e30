//! What a step asks of the players' legs: where they must be for it, and how soon they can be.

use glam::{Vec3, Vec3Swizzles};
use throughline_runtime::Time;
use throughline_stage::Stage;

use super::reaching::{Need, Stand};
use super::{Game, GameState, player_at};
use crate::ground::{Passage, Spot};
use crate::time::{Movement, Source, Timing};

/// Where a player was at some moment: within a distance of a spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub spot: Spot,
    centimetres: u32,
}

impl Origin {
    pub fn new(spot: Spot, radius: f32) -> Self {
        Self { spot, centimetres: (radius * 100.0).ceil() as u32 }
    }

    fn radius(self) -> f32 {
        self.centimetres as f32 / 100.0
    }
}

impl Passage {
    /// How far from one of its ends a player can be who goes through it.
    pub(super) fn radius(&self) -> f32 {
        self.border.iter().map(|spot| spot.distance(self.ends[0])).fold(0.0, f32::max) + self.spacing()
    }
}

impl Game<'_> {
    /// Where a player counts as having last been, after a step that left them at `end`, if that is known.
    pub(super) fn origin(&self, [before, after]: [&GameState; 2], seat: usize, end: Option<Origin>) -> Option<Origin> {
        let [was_held, is_held] = [before, after].map(|it| it.logic.is_held(player_at(seat)));
        // One who is stopped on their way could be anywhere.
        let earlier = before.at.origins[seat].filter(|_| was_held || !is_held);
        end.or(earlier).filter(|_| self.is_timed() && self.is_present(after, seat))
    }

    /// With no countdown running, a player has all the time in the world to get anywhere.
    pub(super) fn forget_origins(&self, state: &mut GameState, countdowns: usize) {
        for (seat, origin) in state.at.origins.iter_mut().enumerate() {
            origin.take_if(|_| !state.logic.is_held(player_at(seat)) && (self.mode.is_rough() || countdowns == 0));
        }
    }

    /// `countdowns` is how many were running before the step.
    pub(super) fn movement(
        &self,
        [before, after]: [&GameState; 2],
        countdowns: usize,
        seat: usize,
        (stand, end): (Option<Stand>, Option<Origin>),
    ) -> Movement {
        let (origin, was_held) = (before.at.origins[seat], before.logic.is_held(player_at(seat)));
        let mut movement = Movement {
            to: end.or(origin.filter(|_| was_held)).map(|it| it.spot),
            views: [before, after].map(|state| self.view(state, seat)),
            ..Movement::default()
        };
        match stand {
            Some(Stand { sector, need: Need::Within, .. }) => movement.within = vec![sector],
            Some(stand) => {
                movement.from = Some((Spot::new(stand.sector, stand.spot), self.time_to_walk(stand.further)))
            }
            None => {}
        }
        if let Some((origin, stand)) = origin.zip(stand).filter(|_| countdowns > 0 && !was_held && self.walkers() > 0) {
            let seconds = (self.least_distance(origin, stand) - origin.radius()).max(0.0) / self.speed();
            let steps = (f64::from(seconds) / Stage::STEP.seconds()).floor();
            movement.least = Stage::STEP.scaled(steps).min(Timing::LONGEST_WALK);
        }
        if after.at.origins[seat].is_some() && self.walkers() > 0 {
            let is_new = movement.to.is_some();
            movement.seen =
                Some(if is_new { Source::Started(Time::ZERO) } else { Source::Kept(countdowns + seat, Time::ZERO) });
        }
        movement
    }

    /// From the spot of an origin to the nearest that will do for a stand.
    fn least_distance(&self, origin: Origin, stand: Stand) -> f32 {
        let (from, passages) = (origin.spot.position(), &self.ground[stand.sector].passages);
        let on_foot = |to: Vec3| self.least_length(origin.spot, Spot::new(stand.sector, to));
        let to_border = |passage: &Passage| {
            let straight = passage.border.iter().map(|spot| spot.xz().distance(from.xz())).fold(f32::MAX, f32::min);
            let to_its_side = self.ground.around(stand.sector).distance_to_side(passage, from);
            (straight - passage.spacing()).max(on_foot(passage.ends[0]) - passage.radius()).max(to_its_side)
        };
        match stand.need {
            Need::Near(radius) => on_foot(stand.spot) - radius,
            Need::Border(passage) => to_border(&passages[passage]),
            Need::Within | Need::Somewhere if origin.spot.sector == stand.sector => 0.0,
            Need::Within | Need::Somewhere => passages.iter().map(to_border).reduce(f32::min).unwrap_or(0.0),
        }
    }
}
