//! How long a walk takes, by where a player can go with nothing coming of it.

use std::sync::{Arc, PoisonError, RwLock};

use throughline_runtime::Time;
use throughline_runtime::internal::Ix;
use throughline_stage::Stage;
use throughline_world::{Barrier, Body};

use super::{Game, GameState, Known, player_at};
use crate::ground::{Sector, Spot, Way};
use crate::time::View;

/// The stage loses a step at each corner, and one at either end.
const STEPS_LOST: f64 = 6.0;
/// Where no way round some volumes is found though there is one, it is taken to be so many times as long as through them.
const DETOUR: f32 = 3.0;

/// What has been worked out so far.
#[derive(Default)]
pub struct Walks {
    views: RwLock<Vec<Arc<View>>>,
    numbers: Known<Arc<View>, Ix<View>>,
    times: Known<(Ix<View>, [Spot; 2]), Option<Time>>,
    least: Known<[Spot; 2], f32>,
}

impl Walks {
    pub fn number(&self, view: View) -> Ix<View> {
        let view = Arc::new(view);
        self.numbers.get(view.clone(), || {
            let mut all = self.views.write().unwrap_or_else(PoisonError::into_inner);
            all.push(view);
            Ix::new(all.len() - 1)
        })
    }

    pub fn view(&self, view: Ix<View>) -> Arc<View> {
        self.views.read().unwrap_or_else(PoisonError::into_inner)[view.position()].clone()
    }
}

impl Game<'_> {
    /// In metres a second.
    pub fn speed(&self) -> f32 {
        Body::of(&self.analysis.project).speed
    }

    pub fn view(&self, state: &GameState, seat: usize) -> Ix<View> {
        if !self.is_present(state, seat) {
            return self.walks.number(View::default());
        }
        let level = self.ground[state.at.players[seat]].level;
        let placements = self.analysis.scenery.placements.iter().filter(|(_, it)| it.level == level);
        self.walks.number(View {
            level,
            sectors: self.range_of(state, seat),
            up: self.barriers_up(state, level),
            avoided: placements.map(|(index, _)| index).filter(|it| !self.is_silent(state, *it)).collect(),
            is_held: state.logic.is_held(player_at(seat)),
        })
    }

    /// It takes no link, since that is a step of its own.
    pub fn way(&self, view: Ix<View>, ends: [glam::Vec3; 2]) -> Option<Way> {
        let view = self.walks.view(view);
        let (ground, is_up) =
            (self.ground.of(view.level), |it| matches!(it, Barrier::Link(_)) || view.up.contains(&it));
        ground.way(ends, &is_up, &view.avoided).or_else(|| {
            let straight = ground.way(ends, &is_up, &[])?;
            Some(Way { length: straight.length * DETOUR, ..straight })
        })
    }

    /// A time in which a player can surely get from one spot to another.
    pub fn walk(&self, view: Ix<View>, ends: [Spot; 2]) -> Option<Time> {
        if ends[0] == ends[1] {
            return Some(Time::ZERO);
        }
        let work_out = || {
            let is_within = ends.iter().all(|end| self.walks.view(view).has(self.resting(end.sector)));
            let way = is_within.then(|| self.way(view, ends.map(Spot::position)))??;
            Some(self.time_to_walk(way.length * 1.03) + Stage::STEP.scaled(STEPS_LOST))
        };
        self.walks.times.get((view, ends), work_out)
    }

    /// The spot of a view's first sector.
    pub fn hub(&self, view: Ix<View>) -> Option<Spot> {
        self.walks.view(view).sectors.first().map(|sector| Spot::new(*sector, self.ground[*sector].spot))
    }

    /// How long it can take to get there from the spot of any other. Whoever is elsewhere in a sector can walk to its
    /// spot first, while the game goes on by itself.
    pub fn span(&self, view: Ix<View>) -> Option<Time> {
        let walk =
            |sector: &Ix<Sector>| self.walk(view, [Spot::new(*sector, self.ground[*sector].spot), self.hub(view)?]);
        self.walks.view(view).sectors.iter().try_fold(Time::ZERO, |longest, sector| Some(longest.max(walk(sector)?)))
    }

    /// Where one can walk under two views, and if there are any, only within some sectors.
    pub fn narrowed(&self, view: Ix<View>, other: Ix<View>, within: &[Ix<Sector>]) -> Ix<View> {
        let mut both = self.walks.view(view).and(&self.walks.view(other));
        both.sectors.retain(|sector| within.is_empty() || within.contains(sector));
        self.walks.number(both)
    }

    /// The spots just inside the sectors that a step can leave a player in, where a way leads out of those or has changed.
    pub fn gates(&self, views: [Ix<View>; 2], within: &[Ix<Sector>]) -> Vec<Spot> {
        let [before, after] = views.map(|view| self.walks.view(view));
        let stays = |sector: &Ix<Sector>| {
            before.has(*sector) && after.has(*sector) && (within.is_empty() || within.contains(sector))
        };
        let mut gates = Vec::new();
        for sector in before.sectors.iter().copied().filter(stays) {
            for passage in &self.ground[sector].passages {
                let has_changed = passage.barrier.is_some_and(|it| before.up.contains(&it) != after.up.contains(&it));
                if has_changed || (!stays(&passage.to) && (before.has(passage.to) || after.has(passage.to))) {
                    gates.push(Spot::new(sector, passage.ends[0]));
                }
            }
        }
        gates.dedup();
        gates
    }

    /// In whole steps of the stage.
    pub(super) fn time_to_walk(&self, metres: f32) -> Time {
        Stage::STEP.scaled((f64::from(metres / self.speed()) / Stage::STEP.seconds()).ceil())
    }

    pub(super) fn least_length(&self, from: Spot, to: Spot) -> f32 {
        let work_out = || self.ground.around(to.sector).least_length([from, to].map(Spot::position));
        self.walks.least.get([from, to], work_out)
    }
}
