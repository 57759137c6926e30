//! Sending players elsewhere, and their going from one level to another.

use std::sync::Arc;

use throughline_schemas::content::{Level, LevelTrigger, SpawnPoint, Trigger};

use super::cross;
use crate::logic::hooks::{self, Firing};
use crate::logic::{Logic, Turn, audit, hands};
use crate::program::{Compiled, Ix, Occasion, Resource};
use crate::{Event, PlayerId};

impl Logic {
    pub fn level(&self, player: PlayerId) -> Option<Ix<Level>> {
        Some(self.players.all[self.players.seat(player)?].level)
    }

    /// The level that a player is in, or has been sent to.
    pub fn destination(&self, player: PlayerId) -> Option<Ix<Level>> {
        Some(self.players.all[self.players.seat(player)?].bound_for)
    }

    /// Puts every player back in the start level, with no hook hearing of it.
    pub(in crate::logic) fn forget_levels(&mut self, program: &Compiled) {
        for player in &mut self.players.all {
            (player.level, player.bound_for) = (program.levels.start, program.levels.start);
        }
    }
}

pub fn teleport(turn: &mut Turn, player: PlayerId, to: Ix<SpawnPoint>) {
    let (level, position) = turn.program.levels.spawn_points[to];
    send(turn, player, turn.program.id(to), (level, position), None);
}

/// They stay where they are until the game reports the move, since it may have a level to load first.
pub fn send(
    turn: &mut Turn,
    player: PlayerId,
    spawn_point: Arc<str>,
    (to, position): (Ix<Level>, [f32; 3]),
    facing: Option<[f32; 3]>,
) {
    audit::write(turn, Resource::Positions);
    let Some(seat) = turn.logic.players.seat(player) else { return };
    let traveller = &mut turn.logic.players.all[seat];
    let is_travel = [std::mem::replace(&mut traveller.bound_for, to), traveller.level] != [to; 2];
    let level = is_travel.then(|| turn.program.levels.level_id(to));
    turn.emit(Event::Teleport { player, spawn_point, position, facing, level });
}

/// For when the game has moved a player to a level. If that is their own, nothing comes of it.
pub fn arrive(turn: &mut Turn, player: PlayerId, to: Ix<Level>) {
    let Some(seat) = turn.logic.players.seat(player) else { return };
    let from = turn.logic.players.all[seat].level;
    turn.logic.players.all[seat].bound_for = to;
    if from == to {
        return;
    }
    depart(turn, player, false);
    turn.logic.players.all[seat].level = to;
    let levels = &turn.program.levels;
    turn.emit(Event::Arrived { player, level: levels.level_id(to), from: Some(levels.level_id(from)) });
    turn.note_change(Resource::Positions);
    turn.actor = Some(player);
    queue_hooks(turn, player, LevelTrigger::Arrive);
}

/// Takes a player out of their level's volumes and objects. Its last hooks run while they are still there.
pub(super) fn depart(turn: &mut Turn, player: PlayerId, gives_back: bool) {
    for zone in turn.logic.inside(player).to_vec() {
        cross(turn, player, zone, Trigger::Exit);
    }
    hands::let_go(turn, player, gives_back);
    queue_hooks(turn, player, LevelTrigger::Leave);
    turn.settle();
}

pub(super) fn queue_hooks(turn: &mut Turn, player: PlayerId, trigger: LevelTrigger) {
    let (levels, Some(level)) = (&turn.program.levels, turn.logic.level(player)) else { return };
    for &hook in levels.all[level].hooks.iter().filter(|it| levels.hooks[**it].on == Occasion::Level(level, trigger)) {
        hooks::queue(turn, Firing::by(player, hook, 0, turn.logic.traced));
    }
}
