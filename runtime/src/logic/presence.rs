//! Players coming and going, in the game and in its volumes.

use std::sync::Arc;

use throughline_schemas::content::{Scope, Trigger, Volume};

use super::hooks::Firing;
use super::timers::{Alarm, Wait};
use super::turn::Happening;
use super::{Player, Turn, Verdict, initial_values};
use crate::copy_id::CopyId;
use crate::program::{Compiled, Ix, Occasion};
use crate::{Event, PlayerId};

/// A volume of the level, or one spawned object's copy of a template's volume.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Zone {
    /// The serial of the spawned object, or 0.
    pub copy: u64,
    pub volume: Ix<Volume>,
}

impl From<Ix<Volume>> for Zone {
    fn from(volume: Ix<Volume>) -> Self {
        Self { volume, copy: 0 }
    }
}

impl Zone {
    /// What outputs call it. A copy has the number of its object.
    pub fn id(self, program: &Compiled) -> Arc<str> {
        let id = &program.levels.volumes[self.volume].id;
        if self.copy == 0 { id.clone() } else { CopyId { original: id, serial: self.copy }.into() }
    }
}

impl Turn<'_> {
    pub fn join(&mut self, id: PlayerId) {
        let seat = self.logic.players.partition_point(|player| player.id < id);
        let values = initial_values(self.program, Scope::Player);
        self.logic.players.insert(seat, Player { id, values, inside: Vec::new(), held: None, saved_items: None });
        self.actor = Some(id);
        self.emit(Event::Joined { player: id });
        self.send_to_party(seat);
        self.start_automatic();
    }

    pub fn leave(&mut self, player: PlayerId) {
        for zone in self.logic.inside(player).to_vec() {
            self.cross(player, zone, Trigger::Exit);
        }
        self.let_go(player, true);
        // Their last hooks run while they are still there.
        self.settle();
        if self.withdraw(player, false).is_ok() {
            self.settle();
        }
        self.logic.timers.cancel(|timer| match &timer.alarm {
            Alarm::Effects(_, context) => context.player == Some(player),
            Alarm::Cooldown(_, waiting) => *waiting == Some(player),
            Alarm::Hook(Wait::Cooldown, firing) if !self.program.levels.hooks[firing.hook].cooldown_per_player => false,
            Alarm::Hook(_, firing) => firing.player == Some(player),
            Alarm::Run(_) | Alarm::Wake(_) | Alarm::Match(..) | Alarm::Vote(_) | Alarm::Agent(_) => false,
        });
        self.discard(|instance| instance.owner == Some(player));
        self.logic.instances.iter_mut().for_each(|instance| instance.replies.retain(|it| it.1 != Some(player)));
        self.logic.players.retain(|other| other.id != player);
        self.logic.forget_talker(player);
        self.actor = None;
        self.emit(Event::Left { player });
    }

    /// Returns whether it changed which side the player is on. If not it does nothing, so each enter has one exit.
    pub fn cross(&mut self, player: PlayerId, zone: Zone, trigger: Trigger) -> bool {
        let Some(seat) = self.logic.seat(player) else { return false };
        let open = trigger == Trigger::Enter && self.logic.can_enter(self.program, zone);
        let inside = &mut self.logic.players[seat].inside;
        match (trigger, inside.binary_search(&zone)) {
            (Trigger::Enter, Err(position)) if open => {
                inside.insert(position, zone);
                self.emit(Event::Entered { player, volume: zone.id(self.program) });
            }
            (Trigger::Exit, Ok(position)) => {
                inside.remove(position);
                self.emit(Event::Exited { player, volume: zone.id(self.program) });
            }
            _ => return false,
        }
        let because = self.logic.traced;
        for &hook in &self.program.levels.volumes[zone.volume].hooks {
            let firing = Firing::by(player, hook, zone.copy, because);
            let Occasion::Volume(_, on) = self.program.levels.hooks[hook].on else { continue };
            match (on, trigger) {
                _ if on == trigger => self.queue_hook(firing),
                (Trigger::Tick { interval }, Trigger::Enter) => self.wait(Wait::Tick, interval, firing),
                (_, Trigger::Exit) => self.call_off(firing),
                _ => {}
            }
        }
        if trigger == Trigger::Enter && zone.copy != 0 {
            self.pending.push_back(Happening::PickUp(player, zone.copy));
        }
        true
    }

    /// Ends a hook's ticks for a player who has exited, and its delays if it is that sort.
    fn call_off(&mut self, firing: Firing) {
        let (hook, waiting) = (&self.program.levels.hooks[firing.hook], self.logic.timers.iter().count());
        let is_ours =
            |alarm: &Alarm, wanted| matches!(alarm, Alarm::Hook(wait, it) if *wait == wanted && it.is(firing));
        if hook.cancel_on_exit {
            self.logic.timers.cancel(|timer| is_ours(&timer.alarm, Wait::Delay));
            if self.logic.timers.iter().count() < waiting {
                self.explain(firing, Verdict::Cancelled);
            }
        }
        if matches!(hook.on, Occasion::Volume(_, Trigger::Tick { .. })) {
            self.logic.timers.cancel(|timer| is_ours(&timer.alarm, Wait::Tick));
        }
    }

    /// Takes every player out of some volumes.
    pub(super) fn empty(&mut self, closed: impl Fn(&Zone) -> bool) {
        for seat in 0..self.logic.players.len() {
            while let Some(&zone) = self.logic.players[seat].inside.iter().find(|zone| closed(zone)) {
                self.cross(self.logic.players[seat].id, zone, Trigger::Exit);
            }
        }
    }
}
