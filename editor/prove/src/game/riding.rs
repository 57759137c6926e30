//! What becomes of players, and of what they have dropped, when the floor under them or a volume around them moves.

use std::mem;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use throughline_runtime::internal::Ix;
use throughline_schemas::content::Trigger;
use throughline_world::Barrier;

use super::dropping::Lying;
use super::footing::ANY_DISTANCE;
use super::reaching::{Need, Stand};
use super::stepping::StepRun;
use super::{Game, GameState, Known, Poses, player_at};
use crate::analysis::StateVar;
use crate::ground::{Placement, Ride, Sector, Spot, When};

/// A sector, the pose that its mover was in, and what is up afterwards.
type Change = (Ix<Sector>, Option<usize>, Vec<Barrier>);
/// A spot of a sector that a volume passes through, and whether there is also one that it misses.
type Sweep = (Option<Vec3>, bool);

#[derive(Default)]
pub struct Rides {
    rides: Known<Change, Arc<[Ride]>>,
    sweeps: Known<(Ix<Sector>, [Ix<Placement>; 2]), Sweep>,
}

/// A volume has gone from one placement to another.
#[derive(Clone, Copy)]
struct Shift {
    placements: [Ix<Placement>; 2],
    /// It has passed through all that lies between.
    sweeps: bool,
}

impl Game<'_> {
    /// How the mover that a sector is on has moved, since the movers were in some poses.
    fn shift(&self, state: &GameState, before: &Poses, sector: Ix<Sector>) -> Option<Affine3A> {
        let (level, mover) = (self.ground[sector].level, self.ground[sector].carrier? as usize);
        let poses = &self.analysis.levels[&level].movers.all[mover].poses;
        let [from, to] =
            [before[&(level, mover)], state.at.motion.pose(self.analysis, level, mover)].map(|it| poses[it]);
        if from == to { None } else { Some(to? * from?.inverse()) }
    }

    fn is_steady(&self, state: &GameState, before: &Poses, sector: Ix<Sector>) -> bool {
        self.is_there(state, sector) && self.shift(state, before, sector).is_none()
    }

    /// Each way in which it can go for someone who stood in a sector that is not steady, by just where they stood.
    fn rides(&self, state: &GameState, before: &Poses, sector: Ix<Sector>) -> Arc<[Ride]> {
        let Sector { level, carrier, .. } = self.ground[sector];
        let key = (sector, carrier.map(|mover| before[&(level, mover as usize)]), self.barriers_up(state, level));
        let work_out = || {
            let shift = self.shift(state, before, sector).unwrap_or_default();
            self.ground.of(level).rides(sector, shift, &|barrier| self.is_up(state, level, barrier)).into()
        };
        self.rides.rides.get(key, work_out)
    }

    /// Where something comes to lie that lay somewhere.
    fn lying_after(&self, state: &GameState, before: &Poses, lying: Lying) -> Lying {
        let Lying { sector, .. } = lying;
        if self.is_steady(state, before, sector) {
            return lying;
        }
        let spot = self.shift(state, before, sector).unwrap_or_default().transform_point3(self.ground[sector].spot);
        let below = self.resting(self.sector_at(state, self.ground[sector].level, spot));
        Lying::within(self.ground.around(sector).resting_sector(below))
    }

    fn swept(&self, sector: Ix<Sector>, Shift { placements, sweeps }: Shift) -> Sweep {
        let ends = placements.map(|it| &self.analysis.scenery.placements[it]);
        if !sweeps || ends[0].level != self.ground[sector].level {
            return (None, true);
        }
        let work_out = || self.ground.around(sector).swept(sector, ends);
        self.rides.sweeps.get((sector, placements), work_out)
    }
}

impl StepRun<'_, '_> {
    /// Brings players up to date with what has moved. Returns whether anything had.
    pub fn follow_movers(&mut self) -> bool {
        let (game, poses) = (self.game, self.state.at.motion.poses(self.game.analysis));
        if !game.slice.has(StateVar::Positions) {
            return false;
        }
        let before = mem::replace(&mut self.poses, poses);
        let is_on_gone_floor = |range: &Vec<_>| range.iter().any(|sector| !game.is_there(&self.state, *sector));
        if before == self.poses && (game.ground.is_plain() || !self.ranges.iter().any(is_on_gone_floor)) {
            return false;
        }
        let lying = self.state.at.objects.values().map(|it| it.map(|it| game.lying_after(&self.state, &before, it)));
        self.state.at.objects = self.state.at.objects.keys().copied().zip(lying).collect();
        let shifts = self.shifts(&before);
        let crossings = Vec::from_iter((0..self.ranges.len()).map(|seat| self.keep_footing(seat, &before, &shifts)));
        for (seat, (on_the_way, by_volumes)) in crossings.into_iter().enumerate() {
            self.pass_through(player_at(seat), &on_the_way);
            for (placement, trigger) in by_volumes {
                self.cross(player_at(seat), game.volume_of(placement).into(), trigger);
            }
        }
        true
    }

    /// The volumes that make a difference, and that have moved.
    fn shifts(&mut self, before: &Poses) -> Vec<Shift> {
        let (analysis, swept) = (self.game.analysis, mem::take(&mut self.swept));
        let movers = analysis.scenery.volume_movers.iter().filter(|(volume, _)| self.game.volumes.contains_key(volume));
        let shift = |(&volume, &mover): (&Ix<_>, &usize)| {
            let level = analysis.compiled.levels.volumes[volume].level;
            let [from, to] = [before, &self.poses].map(|poses| {
                let when = When::Pose { mover, pose: poses[&(level, mover)] };
                Some(analysis.scenery.placements.iter().find(|(_, it)| (it.volume, it.when) == (volume, when))?.0)
            });
            let sweeps =
                analysis.levels[&level].movers.all[mover].channels.iter().any(|it| swept.contains(&(level, *it)));
            (from != to).then_some(Shift { placements: [from?, to?], sweeps })
        };
        movers.filter_map(shift).collect()
    }

    /// Moves a player with their floor. Returns what they cross on the way, and how moving volumes cross them.
    fn keep_footing(&mut self, seat: usize, before: &Poses, shifts: &[Shift]) -> (Crossings, Crossings) {
        let (game, mut on_the_way, mut by_volumes) = (self.game, Vec::new(), Vec::new());
        let holds = |sector: Ix<Sector>, placement| game.ground[sector].volumes.contains(&placement);
        let is_met = |sector, shift: &Shift| {
            shift.placements.iter().any(|it| holds(sector, *it)) || game.swept(sector, *shift).0.is_some()
        };
        let is_left_alone = |sector: &Ix<_>| {
            game.is_steady(&self.state, before, *sector) && !shifts.iter().any(|it| is_met(*sector, it))
        };
        if self.ranges[seat].iter().all(is_left_alone) {
            return Default::default();
        }
        let from = self.locate(seat);
        let (is_steady, mut to) = (game.is_steady(&self.state, before, from), from);
        if !is_steady {
            let rides = game.rides(&self.state, before, from);
            if let Some(ride) = self.choices.pick(&rides) {
                if let Some(stand) = self.stands[seat]
                    .as_mut()
                    .filter(|it| it.sector == from && it.need != Need::Within && rides.len() > 1)
                {
                    stand.spot = ride.from;
                } else if rides.len() > 1 {
                    self.stand(seat, Stand::new(from, ride.from, Need::Somewhere));
                } else if self.ends[seat].is_none() {
                    self.stand(seat, game.stand_in(from, Need::Within));
                }
                self.arrive(seat, Spot::new(ride.to, ride.end), ANY_DISTANCE);
                let has_moved =
                    |placement| shifts.iter().any(|it| game.volume_of(it.placements[0]) == game.volume_of(placement));
                (to, on_the_way) = (ride.to, ride.crossings.into_iter().filter(|(it, _)| !has_moved(*it)).collect());
            }
        }
        for &shift @ Shift { placements: [old, new], .. } in shifts {
            match (holds(from, old), holds(to, new), game.swept(from, shift)) {
                (true, false, _) => by_volumes.push((old, Trigger::Exit)),
                (false, true, _) => by_volumes.push((new, Trigger::Enter)),
                (false, false, (Some(spot), can_miss))
                    if is_steady && (!can_miss || self.choices.pick(&[false, true]) == Some(true)) =>
                {
                    self.stand(seat, Stand::new(from, spot, Need::Somewhere));
                    by_volumes.extend([(new, Trigger::Enter), (new, Trigger::Exit)]);
                }
                _ => {}
            }
        }
        (on_the_way, by_volumes)
    }
}

type Crossings = Vec<(Ix<Placement>, Trigger)>;
