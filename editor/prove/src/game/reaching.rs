//! Where a player has to stand for a step.

use glam::Vec3;
use throughline_runtime::PlayerId;
use throughline_runtime::internal::{Ix, Mount, Move, Zone};
use throughline_schemas::content::{Object, Verb};

use super::carrying::Area;
use super::regions::CopyPlace;
use super::{Game, GameState, Step, seat_of};
use crate::ground::{Sector, Stance};

/// Which spots of a sector will do for a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// Some that are within so many metres of the stand's.
    Near(f32),
    /// Those along one of its passages.
    Border(usize),
    /// The stand's, and it is not known which others.
    Somewhere,
    /// All.
    Within,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stand {
    pub sector: Ix<Sector>,
    pub spot: Vec3,
    pub need: Need,
    /// How many metres more there may be to walk from that spot.
    pub further: f32,
    /// Otherwise the step may be possible from there, and may not.
    pub is_certain: bool,
}

impl Stand {
    pub fn new(sector: Ix<Sector>, spot: Vec3, need: Need) -> Self {
        Self { sector, spot, need, further: 0.0, is_certain: true }
    }

    pub(super) fn if_certain(self, is_certain: bool) -> Self {
        Self { is_certain: self.is_certain && is_certain, ..self }
    }
}

impl Game<'_> {
    /// From where in a range an object can be handled, or a zone entered. `None` if it is from anywhere.
    pub(super) fn stands_for(&self, state: &GameState, step: &Step, range: &[Ix<Sector>]) -> Option<Vec<Stand>> {
        let mut stands = match *step {
            _ if let Some(object) = step.handled() => self.stands_at(state, object, range),
            Step::Enter(_, zone) => self.stands_in(state, zone, range),
            _ => return None,
        };
        stands.retain(|stand| range.contains(&stand.sector));
        let certain = Vec::from_iter(stands.iter().filter(|it| it.is_certain).map(|it| it.sector));
        stands.retain(|stand| stand.is_certain || !certain.contains(&stand.sector));
        Some(stands)
    }

    pub(super) fn stand_in(&self, sector: Ix<Sector>, need: Need) -> Stand {
        Stand::new(self.resting(sector), self.ground[self.resting(sector)].spot, need)
    }

    /// For what may be anywhere.
    fn stands_all_over(&self, range: &[Ix<Sector>]) -> impl Iterator<Item = Stand> {
        range.iter().map(|sector| self.stand_in(*sector, Need::Somewhere).if_certain(false))
    }

    fn stands_at(&self, state: &GameState, object: Ix<Object>, range: &[Ix<Sector>]) -> Vec<Stand> {
        if let Some(holder) = self.holder(state, object) {
            return Vec::from_iter(
                self.range_of(state, seat_of(holder)).into_iter().map(|it| self.stand_in(it, Need::Within)),
            );
        }
        let (left, mut stands) = (self.stands_where_left(state, object), Vec::new());
        // The agent may never have got to the object, so that must be in range where it was left, too.
        let is_certain = self.areas(state, object).all(|area| area == Area::Unmoved)
            || (self
                .areas(state, object)
                .flat_map(|it| self.sectors_of(state, object, it))
                .all(|it| range.contains(&it))
                && left.iter().any(|stand| stand.is_certain && range.contains(&stand.sector)));
        for area in self.areas(state, object) {
            if area == Area::Unmoved {
                stands.extend(left.iter().map(|stand| stand.if_certain(is_certain)));
            } else {
                let near = range.iter().filter(|sector| self.may_reach(area, **sector));
                stands.extend(near.map(|sector| self.stand_in(*sector, Need::Somewhere).if_certain(is_certain)));
            }
        }
        if self.analysis.scenery.wanders(self.analysis.compiled, object) {
            let can_follow = self.can_follow_agents(range);
            let at_first = stands.into_iter().map(|it| Stand { need: Need::Somewhere, ..it }.if_certain(can_follow));
            return at_first.chain(self.stands_all_over(range)).collect();
        }
        stands
    }

    fn stands_in(&self, state: &GameState, zone: Zone, range: &[Ix<Sector>]) -> Vec<Stand> {
        let program = self.analysis.compiled;
        let place = state.logic.copies(program).zip(&state.at.copies).find(|(copy, _)| *copy == zone);
        if let Some((_, &CopyPlace::In(sector))) = place {
            return vec![self.stand_anywhere_in(sector)];
        }
        let has_stayed = match program.levels.volumes[zone.volume].mount {
            Mount::Object(parent) if self.analysis.scenery.wanders(program, parent) => self.can_follow_agents(range),
            Mount::Object(parent) => {
                self.holder(state, parent).is_none()
                    && !program.levels.lineage(parent).any(|it| state.at.objects.contains_key(&it))
            }
            Mount::Level | Mount::Template(_) => false,
        };
        let at_first = self.volumes[&zone.volume].roams.iter().flatten();
        let at_first = at_first
            .map(|&(sector, spot)| Stand::new(self.resting(sector), spot, Need::Somewhere).if_certain(has_stayed));
        at_first.chain(self.stands_all_over(range)).collect()
    }

    pub(super) fn holder(&self, state: &GameState, object: Ix<Object>) -> Option<PlayerId> {
        state.logic.players().find(|it| state.logic.held(*it).is_some_and(|held| self.is_part(object, held)))
    }

    pub(super) fn is_part(&self, part: Ix<Object>, whole: Ix<Object>) -> bool {
        self.analysis.compiled.levels.is_within(part, whole)
    }

    /// From where an object can be handled that lies where it began, or where it was last put.
    fn stands_where_left(&self, state: &GameState, object: Ix<Object>) -> Vec<Stand> {
        let mut lineage = self.analysis.compiled.levels.lineage(object);
        match lineage.find_map(|whole| Some((whole, state.at.objects.get(&whole)?))) {
            Some((whole, lying)) => {
                lying.map(|lying| self.stands_by(state, [object, whole], lying)).unwrap_or_default()
            }
            None => {
                let stands = self.stands_of(state, self.home(object));
                let Some(&home) = self.rough_homes.get(&object) else { return stands };
                let stands = stands.into_iter().map(|stand| stand.if_certain(stand.sector == home));
                stands.chain(self.stands_around(state, object, home)).collect()
            }
        }
    }

    /// Those of some stances from which nothing is in the way now.
    pub(super) fn stands_of(&self, state: &GameState, stances: &[Stance]) -> Vec<Stand> {
        let is_clear =
            |it: &&Stance| !it.unless.iter().any(|barrier| self.is_up(state, self.ground[it.sector].level, *barrier));
        stances
            .iter()
            .filter(is_clear)
            .map(|it| Stand::new(self.resting(it.sector), it.spot, Need::Near(it.radius)))
            .collect()
    }
}

impl Step {
    /// The object that the player has to get to.
    fn handled(&self) -> Option<Ix<Object>> {
        match *self {
            Self::Play(Move::Interact(_, _, Verb::Release | Verb::Throw)) => None,
            Self::Play(Move::Interact(_, object, _) | Move::Paint(_, object, _) | Move::Open(_, object, _)) => {
                Some(object)
            }
            _ => None,
        }
    }
}
