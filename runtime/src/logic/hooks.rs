//! Players coming and going, in the game and in its volumes, and the hooks that this sets off.

use throughline_schemas::content::{Scope, Trigger, Volume};

use super::timers::Alarm;
use super::turn::Happening;
use super::{Context, Player, Turn, initial_values};
use crate::program::Ix;
use crate::{Event, PlayerId};

impl Turn<'_> {
    pub fn join(&mut self, id: PlayerId) {
        let seat = self.logic.players.partition_point(|player| player.id < id);
        let values = initial_values(self.program, Scope::Player);
        self.logic.players.insert(seat, Player { id, values, inside: Vec::new() });
        self.actor = Some(id);
        self.emit(Event::Joined { player: id });
    }

    pub fn leave(&mut self, player: PlayerId) {
        for volume in self.logic.inside(player).to_vec() {
            self.cross(player, volume, Trigger::Exit);
        }
        // Their exit hooks run while they are still there.
        self.settle();
        self.logic.timers.cancel(|timer| match &timer.alarm {
            Alarm::Effects(_, context) => context.player == Some(player),
            Alarm::Cooldown(_, waiting) => *waiting == Some(player),
            Alarm::Run(_) => false,
        });
        self.logic.players.retain(|other| other.id != player);
        self.actor = None;
        self.emit(Event::Left { player });
    }

    /// Returns whether it changed which side the player is on. If not it does nothing, so each enter has one exit.
    pub fn cross(&mut self, player: PlayerId, volume: Ix<Volume>, trigger: Trigger) -> bool {
        let Some(seat) = self.logic.seat(player) else { return false };
        let (open, id) = (self.logic.can_enter(self.program, volume), self.program.volumes[volume].id.clone());
        let inside = &mut self.logic.players[seat].inside;
        let event = match (trigger, inside.binary_search(&volume)) {
            (Trigger::Enter, Err(position)) if open => {
                inside.insert(position, volume);
                Event::Entered { player, volume: id }
            }
            (Trigger::Exit, Ok(position)) => {
                inside.remove(position);
                Event::Exited { player, volume: id }
            }
            _ => return false,
        };
        self.emit(event);
        if self.program.volumes[volume].hooks.iter().any(|hook| hook.on == trigger) {
            self.pending.push_back(Happening::Hooks(volume, trigger, player));
        }
        true
    }

    pub(super) fn empty(&mut self, volume: Ix<Volume>) {
        for seat in 0..self.logic.players.len() {
            self.cross(self.logic.players[seat].id, volume, Trigger::Exit);
        }
    }

    pub(super) fn run_hooks(&mut self, volume: Ix<Volume>, trigger: Trigger, player: PlayerId) {
        let volume = &self.program.volumes[volume];
        let source = volume.parent.map(|parent| self.program.objects[parent].content.id.shared());
        let mut context = Context { source, ..Context::of(Some(player)) };
        for hook in volume.hooks.iter().filter(|hook| hook.on == trigger) {
            if hook.spent.is_some_and(|spent| self.logic.flag(self.program, spent)) {
                continue;
            }
            let holds = hook.conditions.iter().all(|condition| self.holds(*condition, &context));
            if holds && let Some(spent) = hook.spent {
                self.logic.world[self.program.slots[spent].offset] = true.into();
            }
            self.run_block(if holds { hook.effects } else { hook.rejected }, &mut context);
        }
    }
}
