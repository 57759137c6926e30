//! What a match puts into the world, and takes out again: pickups, NPCs, mounts and blocks.

use std::sync::Arc;

use throughline_schemas::content::{SpawnPoint, Template, Volume};

use super::MatchId;
use crate::logic::evaluate::Fault;
use crate::logic::{Context, Logic, Spawned, Turn};
use crate::program::{Ix, Purpose};
use crate::{MatchChange, PlayerId, Value};

/// Marks a spawned object as a match's.
#[derive(Clone, Copy, Debug)]
pub struct Prop {
    pub of: MatchId,
    pub purpose: Purpose,
    pub rider: Option<PlayerId>,
}

impl Logic {
    pub(crate) fn mount_of(&self, player: PlayerId) -> Option<&Spawned> {
        self.spawned.iter().find(|it| it.prop.is_some_and(|prop| prop.rider == Some(player)))
    }
}

impl Turn<'_> {
    pub(super) fn spawn_prop(
        &mut self,
        at: usize,
        template: Ix<Template>,
        spawn_point: Ix<SpawnPoint>,
        purpose: Purpose,
        context: &Context,
    ) -> Result<(), Fault> {
        let seat = (purpose == Purpose::Mount).then(|| self.participant(at, context)).transpose()?;
        let rider = seat.map(|seat| self.logic.matches[at].players[seat].id);
        rider.into_iter().for_each(|rider| self.dismount(rider));
        let prop = Prop { of: self.logic.matches[at].id, purpose, rider };
        let object = self.spawn(template, self.program.levels.spawn_points[spawn_point], Some(prop));
        match purpose {
            Purpose::Pickup(item, count) => {
                self.tell(at, MatchChange::Pickup { object, item: self.program.id(item), count })
            }
            Purpose::Npc(team) => {
                self.tell(at, MatchChange::Npc { object, team: team.map(|team| self.program.id(team)) })
            }
            Purpose::Mount => {
                let player = self.involved(context)?;
                self.teleport(player, spawn_point);
                self.tell(at, MatchChange::Mounted { player, object });
            }
        }
        Ok(())
    }

    pub(super) fn dismount(&mut self, player: PlayerId) {
        if let Some(serial) = self.logic.mount_of(player).map(|mount| mount.serial) {
            self.remove_spawned(serial);
        }
    }

    /// Gives a pickup to a player who has entered one of its volumes, if they are playing its match.
    pub(in crate::logic) fn pick_up(&mut self, player: PlayerId, serial: u64) -> Option<()> {
        let Prop { of, purpose: Purpose::Pickup(item, count), .. } =
            self.logic.spawned[self.logic.carrier(serial)?].prop?
        else {
            return None;
        };
        let game = &self.logic.matches[self.logic.match_with(of)?];
        game.players[game.seat(player)?].is_in_the_running().then_some(())?;
        let slot = self.program.declared.items[item];
        let Value::Int(carried) = *self.logic.value(&self.program.slots[slot], Some(player))? else { return None };
        self.remove_spawned(serial);
        self.set(slot, carried.saturating_add(count.into()).into(), &Context::of(Some(player))).ok()
    }

    pub(super) fn place_blocks(&mut self, at: usize, volume: Ix<Volume>, block: Option<Arc<str>>) {
        let blocks = &mut self.logic.matches[at].blocks;
        let before = blocks.remove(&volume);
        blocks.extend(block.clone().map(|block| (volume, block)));
        if before != block {
            self.tell(at, MatchChange::Blocks { volume: self.program.id(volume), block });
        }
    }

    pub(super) fn clear_props(&mut self, at: usize) {
        let id = self.logic.matches[at].id;
        while let Some(prop) = self.logic.spawned.iter().find(|it| it.prop.is_some_and(|prop| prop.of == id)) {
            self.remove_spawned(prop.serial);
        }
        while let Some(&volume) = self.logic.matches[at].blocks.keys().next() {
            self.place_blocks(at, volume, None);
        }
    }
}
