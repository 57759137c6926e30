//! The solids that content moves or hides.
//!
//! One that effects only show and hide, as the library's doors are, is where its flags say. Any other may be in any
//! pose. Whoever stands where a solid can come, or on one that can go, may end up anywhere.

use rustc_hash::FxHashSet;
use throughline_runtime::internal::{Ix, Slot};
use throughline_schemas::content::{Level, Property};
use throughline_world::Barrier;

use super::{Builder, Shared};
use crate::game::Game;
use crate::ground::Sector;
use crate::progression::{Change, Drive, Link, Need};

/// The flags of an object, and whether they are all set.
type Showing = (Vec<Ix<Slot>>, bool);

fn depends_on_a_solid(sector: &Sector) -> bool {
    sector.carrier.is_some() || sector.gate.iter().any(|it| matches!(it, Barrier::Pose { .. }))
}

pub fn gated_sectors(game: &Game) -> Vec<Ix<Sector>> {
    let sectors = game.ground.sectors().filter(|(index, it)| game.resting(*index) == *index && depends_on_a_solid(it));
    sectors.map(|(index, _)| index).collect()
}

impl Builder<'_> {
    /// What makes up a pose, for a mover that is only shown and hidden.
    fn showings(&self, level: Ix<Level>, mover: u32, pose: u32) -> Option<Vec<Showing>> {
        let movers = &self.game.analysis.levels[&level].movers;
        let (mover, mut pose, mut showings) = (&movers.all[mover as usize], pose as usize, Vec::new());
        for channel in mover.channels.iter().map(|it| &movers.channels[*it]) {
            if !channel.by_effects || channel.property != Property::Visible {
                return None;
            }
            let object = &self.program.levels.objects[channel.object];
            let is_shown = channel.values[pose % channel.values.len()] == true.into();
            showings.push((object.shown.into_iter().chain(object.present).collect(), is_shown));
            pose /= channel.values.len();
        }
        mover.has_known_poses.then_some(showings)
    }

    pub(super) fn is_in_pose(&mut self, level: Ix<Level>, mover: u32, pose: u32) -> Need {
        let Some(showings) = self.showings(level, mover, pose) else { return Need::Unknown };
        let mut parts = Vec::new();
        for (flags, is_shown) in showings {
            let are_set = self.all_set(flags);
            parts.push(if is_shown { are_set } else { self.built.facts.negated(&are_set) });
        }
        Need::all(parts)
    }

    /// Whether it depends on a solid where someone lands who is sent to a spot.
    pub(super) fn can_be_blocked(&self, (level, position): (Ix<Level>, [f32; 3])) -> bool {
        depends_on_a_solid(&self.game.ground[self.game.ground.of(level).sector_at(position.into(), &|_| false)])
    }

    /// Takes out of `sectors` those that the happenings so far can take from under a player. Returns whether there were any.
    pub(super) fn shove(&mut self, sectors: &mut Vec<Ix<Sector>>) -> bool {
        let mut can_become = FxHashSet::default();
        for effect in self.built.happenings.values().flat_map(|it| &it.effects) {
            let is_possible = |truth: &bool| effect.change != Change::Set((!truth).into());
            can_become.extend([false, true].into_iter().filter(is_possible).map(|truth| (effect.quantity, truth)));
        }
        let (game, before) = (self.game, sectors.len());
        sectors.retain(|&index| {
            let Sector { level, gate, carrier, .. } = &game.ground[index];
            let mut is_steady = carrier.is_none_or(|mover| self.showings(*level, mover, 0).is_some());
            for barrier in gate {
                let Barrier::Pose { mover, pose } = *barrier else { continue };
                is_steady &= self.showings(*level, mover, pose).is_some_and(|showings| {
                    let mut flags = showings.iter().flat_map(|(flags, truth)| flags.iter().map(|it| (*it, *truth)));
                    flags.all(|(flag, truth)| self.slot(flag).is_some_and(|it| !can_become.contains(&(it, truth))))
                });
            }
            if !is_steady {
                let ride = self.root(Drive::Restless, self.at(index));
                self.lead_to(ride, Link::Maybe, Shared::Anywhere);
            }
            is_steady
        });
        sectors.len() < before
    }
}
