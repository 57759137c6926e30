//! What a match puts into the world, and takes out again: pickups, NPCs, mounts and blocks.

use std::sync::Arc;

use throughline_schemas::content::{SpawnPoint, Template, Volume};

use super::{MatchId, effects, tell};
use crate::logic::evaluate::Fault;
use crate::logic::spawns::{self, Spawned};
use crate::logic::{Context, Logic, Turn, players, values};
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
        self.spawns.all().iter().find(|it| it.prop.is_some_and(|prop| prop.rider == Some(player)))
    }
}

pub fn spawn_prop(
    turn: &mut Turn,
    at: usize,
    template: Ix<Template>,
    spawn_point: Ix<SpawnPoint>,
    purpose: Purpose,
    context: &Context,
) -> Result<(), Fault> {
    let seat = (purpose == Purpose::Mount).then(|| effects::participant(turn, at, context)).transpose()?;
    let rider = seat.map(|seat| turn.logic.matches.all[at].players[seat].id);
    if let Some(rider) = rider {
        dismount(turn, rider);
    }
    let prop = Prop { of: turn.logic.matches.all[at].id, purpose, rider };
    let object = spawns::spawn(turn, template, turn.program.levels.spawn_points[spawn_point], Some(prop));
    match purpose {
        Purpose::Pickup(item, count) => {
            tell(turn, at, MatchChange::Pickup { object, item: turn.program.id(item), count })
        }
        Purpose::Npc(team) => tell(turn, at, MatchChange::Npc { object, team: team.map(|team| turn.program.id(team)) }),
        Purpose::Mount => {
            let player = turn.involved(context)?;
            players::teleport(turn, player, spawn_point);
            tell(turn, at, MatchChange::Mounted { player, object });
        }
    }
    Ok(())
}

pub fn dismount(turn: &mut Turn, player: PlayerId) {
    if let Some(serial) = turn.logic.mount_of(player).map(|mount| mount.serial) {
        spawns::remove(turn, serial);
    }
}

/// Gives a pickup to a player who has entered one of its volumes, if they are playing its match.
pub fn pick_up(turn: &mut Turn, player: PlayerId, serial: u64) -> Option<()> {
    let Prop { of, purpose: Purpose::Pickup(item, count), .. } = turn.logic.spawns.get(serial)?.prop? else {
        return None;
    };
    let game = &turn.logic.matches.all[turn.logic.matches.with_id(of)?];
    if !game.players[game.seat(player)?].is_in_the_running() {
        return None;
    }
    let slot = turn.program.declared.items[item];
    let Value::Int(carried) = *turn.logic.value(&turn.program.slots[slot], Some(player))? else { return None };
    spawns::remove(turn, serial);
    values::set(turn, slot, carried.saturating_add(count.into()).into(), &Context::of(Some(player))).ok()
}

pub fn place_blocks(turn: &mut Turn, at: usize, volume: Ix<Volume>, block: Option<Arc<str>>) {
    let blocks = &mut turn.logic.matches.all[at].blocks;
    let before = blocks.remove(&volume);
    blocks.extend(block.clone().map(|block| (volume, block)));
    if before != block {
        tell(turn, at, MatchChange::Blocks { volume: turn.program.id(volume), block });
    }
}

pub fn clear_props(turn: &mut Turn, at: usize) {
    let id = turn.logic.matches.all[at].id;
    while let Some(prop) = turn.logic.spawns.all().iter().find(|it| it.prop.is_some_and(|prop| prop.of == id)) {
        spawns::remove(turn, prop.serial);
    }
    while let Some(&volume) = turn.logic.matches.all[at].blocks.keys().next() {
        place_blocks(turn, at, volume, None);
    }
}
