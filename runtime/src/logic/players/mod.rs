//! Players coming and going, in the game and in its volumes.

pub mod inventory;
mod progress;
mod saving;
mod travel;

use std::sync::Arc;

use throughline_schemas::content::{Level, LevelTrigger, Scope, Trigger, Volume};

pub use self::travel::{arrive, send, teleport};
use crate::copy_id::CopyId;
use crate::logic::hooks::Firing;
use crate::logic::machines::missions;
use crate::logic::timers::{Alarm, Wait};
use crate::logic::trace::Verdict;
use crate::logic::turn::Happening;
use crate::logic::{Logic, Turn, audit, hooks, machines, matches, occupants, trace, values};
use crate::program::{Compiled, Ix, Mount, Occasion};
use crate::save::Progress;
use crate::{Event, PlayerId, Value};

#[derive(Clone, Debug, Default)]
pub struct Players {
    /// In the order of their ids. A position here is a player's seat.
    all: Vec<Player>,
}

#[derive(Clone, Debug)]
struct Player {
    id: PlayerId,
    level: Ix<Level>,
    /// The level that they were last sent to. It is their own unless the game has yet to report the move.
    bound_for: Ix<Level>,
    values: Vec<Value>,
    /// In order.
    inside: Vec<Zone>,
    /// A count for each item.
    saved_items: Option<Vec<Value>>,
}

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

impl Players {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn seat(&self, player: PlayerId) -> Option<usize> {
        self.all.binary_search_by_key(&player, |player| player.id).ok()
    }

    pub fn id(&self, seat: usize) -> PlayerId {
        self.all[seat].id
    }

    #[inline]
    pub fn seated(&self, seat: usize) -> (PlayerId, &[Zone]) {
        (self.all[seat].id, &self.all[seat].inside)
    }

    #[inline]
    pub fn located(&self, seat: usize) -> (PlayerId, Ix<Level>) {
        (self.all[seat].id, self.all[seat].level)
    }

    pub fn values(&self, seat: usize) -> &Vec<Value> {
        &self.all[seat].values
    }

    pub fn values_mut(&mut self, seat: usize) -> &mut Vec<Value> {
        &mut self.all[seat].values
    }

    pub fn forget_saved_items(&mut self) {
        for player in &mut self.all {
            player.saved_items = None;
        }
    }
}

impl Logic {
    pub fn players(&self) -> impl ExactSizeIterator<Item = PlayerId> {
        self.players.all.iter().map(|player| player.id)
    }

    pub(crate) fn has_player(&self, player: PlayerId) -> bool {
        self.players.seat(player).is_some()
    }

    /// The volumes that a player is in, in order.
    pub fn inside(&self, player: PlayerId) -> &[Zone] {
        self.players.seat(player).map_or(&[], |seat| &self.players.all[seat].inside)
    }

    pub fn can_enter(&self, program: &Compiled, zone: Zone) -> bool {
        self.is_on(program, zone.volume) && self.level_of(program, zone).is_some()
    }

    /// `None` for a copy that has been despawned.
    pub fn level_of(&self, program: &Compiled, zone: Zone) -> Option<Ix<Level>> {
        if zone.copy == 0 {
            Some(program.levels.volumes[zone.volume].level)
        } else {
            Some(self.spawns.get(zone.copy)?.level)
        }
    }

    pub(super) fn has_zone(&self, program: &Compiled, zone: Zone) -> bool {
        match program.levels.volumes[zone.volume].mount {
            Mount::Template(template) => self.spawns.get(zone.copy).is_some_and(|it| it.template == template),
            Mount::Level | Mount::Object(_) => zone.copy == 0,
        }
    }

    /// Takes players out of volumes with no hook hearing of it.
    pub fn retain_zones(&mut self, keep: impl Fn(&Zone) -> bool) {
        for player in &mut self.players.all {
            player.inside.retain(&keep);
        }
    }
}

pub fn join(turn: &mut Turn, id: PlayerId, level: Ix<Level>, progress: Option<Progress>) {
    let seat = turn.logic.players.all.partition_point(|player| player.id < id);
    let values = values::initial(turn.program, Scope::Player);
    let player = Player { id, level, bound_for: level, values, inside: Vec::new(), saved_items: None };
    turn.logic.players.all.insert(seat, player);
    turn.actor = Some(id);
    turn.emit(Event::Joined { player: id });
    if level != turn.program.levels.start {
        turn.emit(Event::Arrived { player: id, level: turn.program.levels.level_id(level), from: None });
    }
    if let Some(progress) = progress {
        progress::give_back(turn, id, progress);
    }
    missions::send_to_party(turn, seat);
    machines::start_automatic(turn);
    travel::queue_hooks(turn, id, LevelTrigger::Arrive);
}

/// Takes a player out of their volumes, their level and their match, with all that follows from that.
pub fn step_out(turn: &mut Turn, player: PlayerId) {
    travel::depart(turn, player, true);
    if matches::withdraw(turn, player, false).is_ok() {
        turn.settle();
    }
}

pub fn leave(turn: &mut Turn, player: PlayerId) {
    step_out(turn, player);
    turn.logic.timers.cancel(|timer| match &timer.alarm {
        Alarm::Effects(_, context) => context.player == Some(player),
        Alarm::Cooldown(_, owner) | Alarm::Choice(owner) | Alarm::Remark(owner) => *owner == Some(player),
        Alarm::Hook(Wait::Cooldown, firing) if !turn.program.levels.hooks[firing.hook].cooldown_per_player => false,
        Alarm::Hook(_, firing) => firing.player == Some(player),
        Alarm::Run(_) | Alarm::Wake(_) | Alarm::Match(..) | Alarm::Vote(_) | Alarm::Agent(_) => false,
    });
    machines::forget_player(turn, player);
    turn.logic.players.all.retain(|other| other.id != player);
    turn.logic.forget_talker(player);
    turn.logic.remarks.forget_player(player);
    turn.actor = None;
    turn.emit(Event::Left { player });
}

/// Returns whether it changed which side the player is on. If not it does nothing, so each enter has one exit.
pub fn cross(turn: &mut Turn, player: PlayerId, zone: Zone, trigger: Trigger) -> bool {
    let Some(seat) = turn.logic.players.seat(player) else { return false };
    let open = trigger == Trigger::Enter
        && turn.logic.level_of(turn.program, zone) == Some(turn.logic.players.all[seat].level)
        && turn.logic.is_on(turn.program, zone.volume);
    let inside = &mut turn.logic.players.all[seat].inside;
    match (trigger, inside.binary_search(&zone)) {
        (Trigger::Enter, Err(position)) if open => {
            inside.insert(position, zone);
            turn.emit(Event::Entered { player, volume: zone.id(turn.program) });
        }
        (Trigger::Exit, Ok(position)) => {
            inside.remove(position);
            turn.emit(Event::Exited { player, volume: zone.id(turn.program) });
        }
        _ => return false,
    }
    let because = turn.logic.traced;
    for &hook in &turn.program.levels.volumes[zone.volume].hooks {
        let firing = Firing::by(player, hook, zone.copy, because);
        let Occasion::Volume(_, on) = turn.program.levels.hooks[hook].on else { continue };
        match (on, trigger) {
            _ if on == trigger => hooks::queue(turn, firing),
            (Trigger::Tick { interval }, Trigger::Enter) => hooks::set_wait(turn, Wait::Tick, interval, firing),
            (_, Trigger::Exit) => call_off(turn, firing),
            _ => {}
        }
    }
    if trigger == Trigger::Enter && zone.copy != 0 {
        turn.pending.push_back(Happening::PickUp(player, zone.copy));
    }
    occupants::count(turn, zone.volume);
    true
}

/// Ends a hook's ticks for a player who has exited, and its delays if it is that sort.
fn call_off(turn: &mut Turn, firing: Firing) {
    let (hook, waiting) = (&turn.program.levels.hooks[firing.hook], turn.logic.timers.iter().count());
    let is_ours = |alarm: &Alarm, wanted| matches!(alarm, Alarm::Hook(wait, it) if *wait == wanted && it.is(firing));
    if hook.cancel_on_exit {
        turn.logic.timers.cancel(|timer| is_ours(&timer.alarm, Wait::Delay));
        if turn.logic.timers.iter().count() < waiting {
            trace::explain(turn, firing, Verdict::Cancelled);
        }
    }
    if matches!(hook.on, Occasion::Volume(_, Trigger::Tick { .. })) {
        turn.logic.timers.cancel(|timer| is_ours(&timer.alarm, Wait::Tick));
    }
}

/// Takes every player out of some volumes.
pub fn empty_zones(turn: &mut Turn, closed: impl Fn(&Zone) -> bool) {
    audit::exempt(turn, |turn| {
        for seat in 0..turn.logic.players.len() {
            while let Some(&zone) = turn.logic.players.all[seat].inside.iter().find(|zone| closed(zone)) {
                cross(turn, turn.logic.players.id(seat), zone, Trigger::Exit);
            }
        }
    });
}
