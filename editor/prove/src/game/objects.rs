//! Follows the objects that effects move, and tells which of them are in the volumes that notice them.
//!
//! An object that has been put down lies in a sector. So it is in a volume exactly if a player who stands there is.

use glam::Affine3A;
use throughline_runtime::internal::{Ix, Levels, Move, Solid};
use throughline_schemas::content::{Object, Verb, Volume};

use super::dropping::Lying;
use super::setup::placement;
use super::{Game, GameState};
use crate::Limit;
use crate::analysis::StateVar;
use crate::ground::{Sector, When};

impl Game<'_> {
    /// A search follows only what players carry and what effects move, and only into volumes that stand on the floor.
    pub(super) fn require_known_occupants(&self) -> Result<(), Limit> {
        let (program, levels) = (self.analysis.compiled, &self.analysis.compiled.levels);
        for &volume in self.noticing() {
            let is_followed = |object| {
                !levels.lineage(object).any(|it| self.drifting.contains(&it))
                    && levels.model(object, Verb::Push).is_none()
                    && !self.analysis.portable.has_object(program, object)
                    && self.bearer(object).is_none()
            };
            let mut fixed = self
                .analysis
                .scenery
                .placements
                .iter()
                .filter(|(_, it)| (it.volume, it.when) == (volume, When::Always));
            let is_known = fixed.any(|(placement, it)| self.ground.of(it.level).reaches_the_floor(placement));
            if let Some((object, _)) = levels.volumes[volume].noticed.iter().find(|it| !is_known || !is_followed(it.0))
            {
                let [volume, object] = [program.id(volume), program.id(*object)].map(|it| it.to_string());
                return Err(Limit::Noticed { volume, object });
            }
        }
        Ok(())
    }

    /// The volumes that make a difference, and that notice objects.
    pub(super) fn noticing(&self) -> impl Iterator<Item = &Ix<Volume>> {
        self.analysis.compiled.levels.noticing.iter().filter(|volume| self.notices(**volume))
    }

    fn notices(&self, volume: Ix<Volume>) -> bool {
        let flags = &self.analysis.compiled.levels.volumes[volume].noticed;
        flags.iter().any(|(_, flag)| self.slice.has(StateVar::Slot(*flag)))
    }

    /// The mover that an object is part of.
    pub(super) fn bearer(&self, object: Ix<Object>) -> Option<usize> {
        self.analysis.world_of(object)?.bearer(self.analysis.compiled, object)
    }

    /// Whether an object is in a volume where the level has it.
    pub(super) fn begins_in(&self, volume: Ix<Volume>, object: Ix<Object>) -> bool {
        let (program, levels) = (self.analysis.compiled, &self.analysis.compiled.levels);
        let solid = Solid::new(levels.volumes[volume].shape, placement(program, volume).unwrap_or_default());
        solid.contains(Levels::noticed_point(&levels.placed_within(object, Affine3A::IDENTITY)))
    }

    /// Whether what lies in a sector is in a volume that stays where it is.
    pub(super) fn lies_in(&self, sector: Ix<Sector>, volume: Ix<Volume>) -> bool {
        self.ground[sector].volumes.iter().any(|placement| self.volume_of(*placement) == volume)
    }

    /// The next thing that some volume has to notice.
    pub(super) fn unnoticed(&self, state: &GameState) -> Option<Move> {
        let program = self.analysis.compiled;
        self.noticing().find_map(|&volume| {
            let lies_in = |object| match program.levels.lineage(object).find_map(|it| state.at.objects.get(&it)) {
                Some(lying) => lying.is_some_and(|it| self.lies_in(it.sector, volume)),
                None => self.begins_in(volume, object),
            };
            let (object, inside) = state.logic.unnoticed(program, volume, lies_in)?;
            Some(Move::Notice(volume, object, inside))
        })
    }

    /// For something that is put where the level has an object.
    pub(super) fn lying_at(&self, state: &GameState, place: Ix<Object>) -> Lying {
        let levels = &self.analysis.compiled.levels;
        let position = levels.position(place);
        Lying::exactly(self.sector_at(state, levels.objects[place].level, position), position)
    }
}
