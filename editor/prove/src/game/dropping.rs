//! Where things lie that have been dropped, thrown, pushed or put somewhere, and from where they can be reached again.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use throughline_runtime::internal::Ix;
use throughline_schemas::content::{Object, Verb, Volume};
use throughline_stage::Stage;
use throughline_world::{Barrier, Body};

use super::reaching::{Need, Stand};
use super::{Game, GameState, Known, Locations};
use crate::ground::{Sector, Spot, Stance, Throw};

/// In metres. Throws are tried from some spots only, and another may go so much further.
const MARGIN: f32 = 0.3;
/// Open ground has no end to speak of. Nobody is taken to leave a thing further off on it than this.
const FURTHEST: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lying {
    pub sector: Ix<Sector>,
    /// A sector from which it is sure to be within reach, too.
    pub beside: Option<Ix<Sector>>,
    /// Where its origin is, if that is known.
    pub at: Option<Spot>,
}

/// One place where what is let go of can land, outside the range of the player.
#[derive(Clone, Copy)]
pub struct Landing {
    pub lying: Lying,
    /// With none, no way was found to make it land there.
    pub run_up: Option<[Vec3; 2]>,
}

/// The sector that a throw is from, the bits of its length, and what is up meanwhile.
type Aim = (Ix<Sector>, u32, Vec<Barrier>);

#[derive(Default)]
pub struct Landings {
    gaps: Known<[Ix<Sector>; 2], f32>,
    extents: Known<Ix<Sector>, f32>,
    throws: Known<Aim, Arc<BTreeMap<Ix<Sector>, Throw>>>,
    stances: Known<(Ix<Object>, Spot), Arc<[Stance]>>,
}

impl Lying {
    pub fn within(sector: Ix<Sector>) -> Self {
        Self { sector, beside: None, at: None }
    }

    pub fn exactly(sector: Ix<Sector>, origin: Vec3) -> Self {
        Self { at: Some(Spot::new(sector, origin)), ..Self::within(sector) }
    }
}

impl Game<'_> {
    /// How far off, seen from above, a player can surely pick an object up from the floor.
    pub(super) fn reach_across(&self, object: Ix<Object>) -> f32 {
        let reach = self.analysis.compiled.levels.objects[object].content.reach as f32;
        (reach.powi(2) - (Body::of(&self.analysis.project).height / 2.0).powi(2)).max(0.0).sqrt()
    }

    /// The other sectors that may come within a distance of one, by ways that are open.
    pub(super) fn sectors_near(&self, state: &GameState, from: Ix<Sector>, distance: f32) -> Vec<Ix<Sector>> {
        let (mut found, mut next) = (vec![from], 0);
        while let Some(&sector) = found.get(next) {
            next += 1;
            for passage in self.ground[sector].passages.iter().filter(|it| self.link(it).is_none()) {
                let gap = || {
                    let work_out = || self.ground.around(from).gap(from, passage.to);
                    self.landings.gaps.get([from, passage.to], work_out)
                };
                if !found.contains(&passage.to) && self.is_open(state, passage) && (sector == from || gap() <= distance)
                {
                    found.push(passage.to);
                }
            }
        }
        found.split_off(1)
    }

    /// Where outside a range an object can land that goes so far from someone who stands in a sector of it.
    pub(super) fn landings(
        &self,
        state: &GameState,
        object: Ix<Object>,
        from: Ix<Sector>,
        length: f32,
    ) -> Vec<Landing> {
        let (range, level) = (self.region(state, from), self.ground[from].level);
        let mut near = self.sectors_near(state, from, length);
        near.retain(|sector| !range.contains(&self.resting(*sector)));
        if near.is_empty() {
            return Vec::new();
        }
        let work_out = || Arc::new(self.ground.of(level).throws(from, length, &|it| self.is_up(state, level, it)));
        let key = (from, length.to_bits(), self.barriers_up(state, level));
        let throws = self.landings.throws.get(key, work_out);
        let landing = |sector| {
            let throw = throws.get(&sector);
            let depth = throw.map_or(length, |it| (it.depth + MARGIN).min(length));
            let beside = (depth <= self.reach_across(object) && !self.mode.is_rough()).then_some(from);
            Landing { lying: Lying { beside, ..Lying::within(sector) }, run_up: throw.map(|it| it.run_up) }
        };
        near.into_iter().map(landing).collect()
    }

    /// For something that is somewhere in a sector.
    pub(super) fn stand_anywhere_in(&self, sector: Ix<Sector>) -> Stand {
        let work_out = || self.ground.around(sector).extent(sector).min(FURTHEST);
        let extent = self.landings.extents.get(sector, work_out);
        Stand { further: 2.0 * extent, ..self.stand_in(sector, Need::Somewhere) }
    }

    /// From where an object can be handled that is part of one that lies somewhere.
    pub(super) fn stands_by(&self, state: &GameState, [object, whole]: [Ix<Object>; 2], lying: Lying) -> Vec<Stand> {
        if let Some(at) = lying.at {
            return self.stands_of(state, &self.stances_at([object, whole], at));
        }
        let sure = [lying.sector].into_iter().chain(lying.beside).map(|sector| self.stand_anywhere_in(sector));
        sure.chain(self.stands_around(state, object, lying.sector)).collect()
    }

    /// From where else an object that is somewhere in a sector may be within reach.
    pub(super) fn stands_around(
        &self,
        state: &GameState,
        object: Ix<Object>,
        sector: Ix<Sector>,
    ) -> impl Iterator<Item = Stand> {
        let reach = self.analysis.compiled.levels.objects[object].content.reach as f32 + Stage::ARM;
        let near = self.sectors_near(state, sector, reach).into_iter();
        near.map(|sector| self.stand_in(sector, Need::Somewhere).if_certain(false))
    }

    fn stances_at(&self, [object, whole]: [Ix<Object>; 2], at: Spot) -> Arc<[Stance]> {
        let program = self.analysis.compiled;
        let shift = at.position() - program.levels.position(whole);
        let work_out = || self.ground.around(at.sector).stances(program, object, shift).into();
        self.landings.stances.get((object, at), work_out)
    }

    /// Whether a rough search takes an object with those stances to be just somewhere in a sector, as if it had been
    /// dropped there. That makes for far fewer states.
    pub(super) fn is_as_if_dropped(&self, object: Ix<Object>, stances: &[Stance], sector: Ix<Sector>) -> bool {
        let is_near = |other| {
            other == sector || self.ground[sector].passages.iter().any(|it| it.to == other && it.barrier.is_none())
        };
        self.mode.is_rough()
            && self.analysis.compiled.levels.model(object, Verb::Grab).is_some()
            && self.homes.keys().all(|part| *part == object || !self.is_part(*part, object))
            && stances.iter().any(|it| it.sector == sector && it.unless.is_empty())
            && stances.iter().all(|it| is_near(it.sector) || !it.unless.is_empty())
    }

    /// An object that is put down where it began is as if it had never been moved.
    pub(super) fn lay(&self, at: &mut Locations, object: Ix<Object>, mut lying: Lying) {
        lying.sector = self.resting(self.ground.around(lying.sector).resting_sector(self.resting(lying.sector)));
        lying.at.take_if(|at| self.is_as_if_dropped(object, &self.stances_at([object; 2], *at), lying.sector));
        if lying.at.is_none() && self.is_home(object, lying.sector) {
            at.objects.remove(&object);
        } else {
            at.objects.insert(object, Some(lying));
        }
    }

    pub(super) fn is_home(&self, object: Ix<Object>, sector: Ix<Sector>) -> bool {
        let is_alike = |volume: &Ix<Volume>| self.lies_in(sector, *volume) == self.begins_in(*volume, object);
        let takes_a_volume = self.roaming().any(|volume| self.analysis.compiled.levels.rides_on(volume, object));
        let is_the_only_one =
            |home: &[Stance]| matches!(home, [only] if only.sector == sector && only.unless.is_empty());
        (self.rough_homes.get(&object) == Some(&sector)
            || self.homes.get(&object).is_some_and(|it| is_the_only_one(it)))
            && self.noticing().all(is_alike)
            && !takes_a_volume
    }
}
