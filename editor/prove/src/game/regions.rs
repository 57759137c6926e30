//! Which ways are open in a state, which volumes are where, and so where a player can walk with nothing coming of it.

use fixedbitset::FixedBitSet;
use glam::{Affine3A, Vec3};
use throughline_runtime::PlayerId;
use throughline_runtime::internal::{Ix, Logic, Mount, Zone};
use throughline_schemas::content::{Level, NavLink, Volume};
use throughline_world::Barrier;

use super::{Game, GameState, player_at};
use crate::ground::{Passage, Placement, Sector, When};

/// Where a spawned copy of a volume is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CopyPlace {
    Placed(Ix<Placement>),
    /// A match has put it there. It can be entered or avoided.
    In(Ix<Sector>),
    /// A timeline may move it.
    Anywhere,
    OutOfReach,
}

impl Game<'_> {
    /// The conditions of links are each player's own, and are not told here.
    pub fn is_up(&self, state: &GameState, level: Ix<Level>, barrier: Barrier) -> bool {
        match barrier {
            Barrier::Door(door) => {
                state.logic.flag(self.analysis.compiled, self.analysis.levels[&level].locks[door as usize])
            }
            Barrier::Pose { mover, pose } => {
                state.at.motion.pose(self.analysis, level, mover as usize) == pose as usize
            }
            Barrier::Link(_) => false,
        }
    }

    /// The locked doors of a level, and the poses that its solids are in.
    pub(super) fn barriers_up(&self, state: &GameState, level: Ix<Level>) -> Vec<Barrier> {
        let played = &self.analysis.levels[&level];
        let doors = (0..played.locks.len() as u32).map(Barrier::Door).filter(|door| self.is_up(state, level, *door));
        let pose = |mover| Barrier::Pose {
            mover: mover as u32,
            pose: state.at.motion.pose(self.analysis, level, mover) as u32,
        };
        doors.chain((0..played.world.movers().all.len()).map(pose)).collect()
    }

    pub fn is_there(&self, state: &GameState, sector: Ix<Sector>) -> bool {
        let Sector { level, gate, .. } = &self.ground[sector];
        !gate.iter().any(|barrier| self.is_up(state, *level, *barrier))
    }

    pub fn sector_at(&self, state: &GameState, level: Ix<Level>, point: Vec3) -> Ix<Sector> {
        self.ground.of(level).sector_at(point, &|barrier| self.is_up(state, level, barrier))
    }

    pub(super) fn is_open(&self, state: &GameState, passage: &Passage) -> bool {
        passage.barrier.is_none_or(|barrier| !self.is_up(state, self.ground[passage.to].level, barrier))
            && self.is_there(state, passage.to)
    }

    /// The link that a passage goes by.
    pub fn link(&self, passage: &Passage) -> Option<&NavLink> {
        let Some(Barrier::Link(link)) = passage.barrier else { return None };
        Some(&self.analysis.levels[&self.ground[passage.to].level].content.links[link as usize])
    }

    pub(super) fn may_take(&self, logic: &Logic, player: PlayerId, passage: &Passage) -> bool {
        let (program, Some(link)) = (self.analysis.compiled, self.link(passage)) else { return true };
        program.find(&link.id).is_some_and(|link| logic.can_take(program, link, player))
    }

    pub fn volume_of(&self, placement: Ix<Placement>) -> Ix<Volume> {
        self.analysis.scenery.placements[placement].volume
    }

    /// The zones that are at a placement now.
    pub(super) fn zones_at(&self, state: &GameState, placement: Ix<Placement>) -> Vec<Zone> {
        let Placement { volume, level, when, .. } = self.analysis.scenery.placements[placement];
        match when {
            When::Pose { mover, pose } if state.at.motion.pose(self.analysis, level, mover) != pose => Vec::new(),
            When::Always | When::Pose { .. } => vec![volume.into()],
            When::Spawned(_) => {
                let copies = state.logic.copies(self.analysis.compiled).zip(&state.at.copies);
                copies.filter(|(_, place)| **place == CopyPlace::Placed(placement)).map(|(zone, _)| zone).collect()
            }
        }
    }

    /// The zones that someone is in who stands in a sector, whether those are on or not.
    pub(super) fn zones_around(&self, state: &GameState, sector: Ix<Sector>) -> Vec<Zone> {
        self.ground[sector].volumes.iter().flat_map(|placement| self.zones_at(state, *placement)).collect()
    }

    /// For a copy of a volume that has that place in the world.
    pub(super) fn copy_place(
        &self,
        state: &GameState,
        volume: Ix<Volume>,
        level: Ix<Level>,
        world: Affine3A,
    ) -> CopyPlace {
        let (scenery, own) = (&self.analysis.scenery, &self.analysis.compiled.levels.volumes[volume]);
        let is_it = |it: &Placement| (it.volume, it.level) == (volume, level) && it.world.abs_diff_eq(world, 1e-3);
        if !self.volumes.contains_key(&volume) {
            CopyPlace::OutOfReach
        } else if matches!(own.mount, Mount::Template(template) if scenery.animated_templates.contains(&template)) {
            CopyPlace::Anywhere
        } else if let Some((placement, _)) = scenery.placements.iter().find(|(_, it)| is_it(it)) {
            CopyPlace::Placed(placement)
        } else {
            let spot = self.analysis.levels[&level].world.chart.spots_in(own.shape, world).next();
            spot.map_or(CopyPlace::OutOfReach, |it| {
                CopyPlace::In(self.resting(self.sector_at(state, level, it.position)))
            })
        }
    }

    /// Whether nothing comes of going into a placement or out of it.
    pub(super) fn is_silent(&self, state: &GameState, placement: Ix<Placement>) -> bool {
        let (program, logic, volume) = (self.analysis.compiled, &state.logic, self.volume_of(placement));
        let Some(watched) = self.volumes.get(&volume) else { return true };
        !logic.is_on(program, volume)
            || watched.spent.as_ref().is_some_and(|all| all.iter().all(|it| logic.flag(program, *it)))
            || (self.analysis.scenery.placements[placement].when != When::Always
                && self.zones_at(state, placement).is_empty())
    }

    /// Whether nothing comes of going through it, either way.
    pub(super) fn is_quiet(&self, state: &GameState, passage: &Passage) -> bool {
        !matches!(passage.barrier, Some(Barrier::Link(_)))
            && !self.islands.contains_key(&passage.to)
            && passage.crossings.iter().all(|(placement, _)| self.is_silent(state, *placement))
    }

    /// Where someone who has come to a sector is left standing.
    pub fn resting(&self, sector: Ix<Sector>) -> Ix<Sector> {
        self.islands.get(&sector).copied().unwrap_or(sector)
    }

    /// The sectors that can be walked between with nothing coming of it, in order.
    pub fn region(&self, state: &GameState, from: Ix<Sector>) -> Vec<Ix<Sector>> {
        let (mut region, mut next) = (Vec::with_capacity(16), 0);
        let mut is_in = FixedBitSet::with_capacity(self.ground.len());
        region.push(self.resting(from));
        is_in.insert(region[0].position());
        while let Some(&sector) = region.get(next) {
            next += 1;
            for passage in &self.ground[sector].passages {
                if !is_in[passage.to.position()] && self.is_open(state, passage) && self.is_quiet(state, passage) {
                    is_in.insert(passage.to.position());
                    region.push(passage.to);
                }
            }
        }
        region.sort();
        region
    }

    pub fn is_present(&self, state: &GameState, seat: usize) -> bool {
        state.logic.level(player_at(seat)).is_some()
    }

    /// A player's region. It is a single sector while they are in a volume that is no part of the ground, or are kept
    /// at a known spot.
    pub fn range_of(&self, state: &GameState, seat: usize) -> Vec<Ix<Sector>> {
        let is_kept = state.at.origins[seat].is_some() && state.logic.is_held(player_at(seat));
        match state.at.players[seat] {
            _ if !self.is_present(state, seat) => Vec::new(),
            sector if is_kept || self.is_in_a_roaming_zone(state, seat) => vec![sector],
            sector => self.region(state, sector),
        }
    }

    /// The zones that are no part of the ground.
    pub(super) fn roaming_zones(&self, state: &GameState) -> Vec<Zone> {
        let copies = state.logic.copies(self.analysis.compiled).zip(&state.at.copies);
        let copies = copies.filter(|(_, place)| matches!(place, CopyPlace::In(_) | CopyPlace::Anywhere));
        self.roaming().map(Zone::from).chain(copies.map(|(zone, _)| zone)).collect()
    }

    pub(super) fn is_in_a_roaming_zone(&self, state: &GameState, seat: usize) -> bool {
        let inside = state.logic.inside(player_at(seat));
        !inside.is_empty() && self.roaming_zones(state).iter().any(|zone| inside.contains(zone))
    }

    /// The volumes that go with an agent or with what players move.
    pub fn roaming(&self) -> impl Iterator<Item = Ix<Volume>> {
        self.volumes.iter().filter(|(_, it)| it.roams.is_some()).map(|(volume, _)| *volume)
    }
}
