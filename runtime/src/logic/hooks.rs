//! The one mechanism behind levels' and volumes' hooks and objects' interactions: who, once, cooldown, conditions, delay, effects.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Level, Object, Trigger, Volume};
use throughline_schemas::id::Kind;

use super::matches::MatchId;
use super::players::Zone;
use super::timers::{Alarm, Timer, Wait};
use super::trace::Verdict;
use super::turn::Happening;
use super::{Context, Logic, Turn, trace};
use crate::PlayerId;
use crate::program::{Compiled, Hook, Ix, Mount, Occasion};
use crate::save::{Address, Finder};

/// One hook, set off by one player or by one match.
#[derive(Clone, Copy, Debug)]
pub struct Firing {
    pub hook: Ix<Hook>,
    /// The serial of the spawned object that has the hook, or 0.
    pub copy: u64,
    pub player: Option<PlayerId>,
    /// The match that it is about. For a player, that is settled when the hook is tried.
    pub instance: Option<MatchId>,
    /// While tracing, the output that led here.
    pub because: Option<u64>,
}

impl Firing {
    pub fn by(player: PlayerId, hook: Ix<Hook>, copy: u64, because: Option<u64>) -> Self {
        Self { hook, copy, player: Some(player), instance: None, because }
    }

    pub fn context(self, source: Option<Arc<str>>) -> Context {
        Context { source, instance: self.instance, ..Context::of(self.player) }
    }

    pub fn is(self, other: Self) -> bool {
        (self.hook, self.copy, self.player) == (other.hook, other.copy, other.player)
    }
}

impl Logic {
    pub(super) fn is_spent(&self, program: &Compiled, hook: Ix<Hook>, copy: u64) -> bool {
        match self.spawns.get(copy) {
            Some(carrier) => carrier.spent.contains(&hook),
            None => program.levels.hooks[hook].spent.is_some_and(|spent| self.flag(program, spent)),
        }
    }

    pub(super) fn spend(&mut self, program: &Compiled, hook: Ix<Hook>, copy: u64) {
        let Some(slot) = program.levels.hooks[hook].spent else { return };
        if copy == 0 {
            self.world.values_mut()[program.slots[slot].offset] = true.into();
        } else {
            self.spawns.spend(copy, hook);
        }
    }

    fn cooldown_left(&self, hook: &Hook, firing: Firing) -> Option<Time> {
        let applies = |set: &Firing| {
            (set.hook, set.copy) == (firing.hook, firing.copy)
                && (!hook.cooldown_per_player || set.player == firing.player)
        };
        if hook.cooldown == Time::ZERO {
            return None;
        }
        let mut timers = self.timers.iter().filter(|it| it.due > self.now);
        let cooldown = timers.find(|timer| matches!(&timer.alarm, Alarm::Hook(Wait::Cooldown, set) if applies(set)))?;
        Some(cooldown.due - self.now)
    }
}

pub fn source_of(turn: &Turn, firing: Firing) -> Option<Arc<str>> {
    let object = match turn.program.levels.hooks[firing.hook].on {
        Occasion::Object(object, _) => object,
        Occasion::Level(..) => return None,
        Occasion::Volume(volume, _) => match turn.program.levels.volumes[volume].mount {
            Mount::Level => return None,
            Mount::Object(object) => object,
            Mount::Template(_) => return Some(turn.logic.spawns.get(firing.copy)?.id.clone()),
        },
    };
    Some(turn.program.levels.objects[object].content.id.shared())
}

pub fn set_wait(turn: &mut Turn, wait: Wait, time: Time, firing: Firing) {
    turn.logic.timers.set(turn.logic.now + time, Alarm::Hook(wait, firing));
}

pub fn queue(turn: &mut Turn, firing: Firing) {
    turn.pending.push_back(Happening::Hook(firing, source_of(turn, firing)));
}

pub fn run(turn: &mut Turn, firing: Firing, source: Option<Arc<str>>) {
    // A volume that is off has no players, and hears nothing of matches either.
    if let Occasion::Volume(volume, trigger) = turn.program.levels.hooks[firing.hook].on
        && trigger.is_of_a_match()
        && !turn.logic.can_enter(turn.program, volume.into())
    {
        return;
    }
    let firing = in_its_match(turn, firing);
    let context = firing.context(source);
    if passes(turn, firing, &context) {
        set_off(turn, firing, context);
    }
}

pub fn in_its_match(turn: &Turn, firing: Firing) -> Firing {
    let served = |player| turn.logic.matches.served(turn.program, turn.program.levels.serves(firing.hook), player);
    Firing { instance: firing.player.map_or(firing.instance, served), ..firing }
}

/// Whether the hook is to fire. If a condition stands in the way, this applies the rejection effects.
pub fn passes(turn: &mut Turn, firing: Firing, context: &Context) -> bool {
    let hook = &turn.program.levels.hooks[firing.hook];
    turn.because = firing.because;
    let verdict = if let Some(unmet) = hook.who.and_then(|who| trace::find_unmet(turn, who, context)) {
        Verdict::Filtered(unmet)
    } else if turn.logic.is_spent(turn.program, firing.hook, firing.copy) {
        Verdict::Spent
    } else if let Some(left) = turn.logic.cooldown_left(hook, firing) {
        Verdict::CoolingDown(left)
    } else if let Some(unmet) =
        hook.conditions.iter().find_map(|condition| trace::find_unmet(turn, *condition, context))
    {
        trace::explain(turn, firing, Verdict::Rejected(unmet));
        turn.run_blocks(&hook.rejected, context.clone());
        return false;
    } else {
        return true;
    };
    trace::explain(turn, firing, verdict);
    false
}

/// Starts the cooldown of a hook that has passed, and applies its effects now or later.
pub fn set_off(turn: &mut Turn, firing: Firing, context: Context) {
    let hook = &turn.program.levels.hooks[firing.hook];
    if hook.cooldown > Time::ZERO {
        set_wait(turn, Wait::Cooldown, hook.cooldown, firing);
    }
    if hook.delay == Time::ZERO {
        apply_hook(turn, firing, context);
    } else if has_lapsed(turn, firing) {
        trace::explain(turn, firing, Verdict::Cancelled);
    } else {
        trace::explain(turn, firing, Verdict::Delayed(hook.delay));
        set_wait(turn, Wait::Delay, hook.delay, firing);
    }
}

/// An earlier hook of this instant may have despawned its object, or turned off its volume.
fn has_lapsed(turn: &Turn, Firing { hook, copy, player, .. }: Firing) -> bool {
    let hook = &turn.program.levels.hooks[hook];
    let Occasion::Volume(volume, _) = hook.on else { return false };
    (copy != 0 && turn.logic.spawns.get(copy).is_none())
        || (hook.cancel_on_exit && player.is_some_and(|it| !turn.logic.inside(it).contains(&Zone { volume, copy })))
}

/// A hook is spent only here, so that a cancelled delay leaves it its one time.
fn apply_hook(turn: &mut Turn, firing: Firing, context: Context) {
    turn.logic.spend(turn.program, firing.hook, firing.copy);
    trace::explain(turn, firing, Verdict::Fired);
    turn.run_blocks(&turn.program.levels.hooks[firing.hook].effects, context);
}

pub fn ring(turn: &mut Turn, wait: Wait, firing: Firing) {
    match (wait, turn.program.levels.hooks[firing.hook].on) {
        (Wait::Tick, Occasion::Volume(_, Trigger::Tick { interval })) => {
            // Set first, so that an exit which the tick itself brings about finds it to cancel.
            set_wait(turn, Wait::Tick, interval, firing);
            run(turn, firing, source_of(turn, firing));
        }
        (Wait::Delay, _) if turn.logic.is_spent(turn.program, firing.hook, firing.copy) => {
            trace::explain(turn, firing, Verdict::Spent);
        }
        (Wait::Delay, _) => apply_hook(turn, firing, firing.context(source_of(turn, firing))),
        (Wait::Tick | Wait::Cooldown, _) => {}
    }
}

/// For tick hooks that were added to a volume while someone stood in it.
pub fn start_new_ticks(logic: &mut Logic, program: &Compiled) {
    for seat in 0..logic.players.len() {
        let (player, inside) = logic.players.seated(seat);
        for zone in inside {
            for &hook in &program.levels.volumes[zone.volume].hooks {
                let firing = Firing::by(player, hook, zone.copy, None);
                let is_its_tick = |timer: &Timer| matches!(timer.alarm, Alarm::Hook(Wait::Tick, it) if it.is(firing));
                if let Occasion::Volume(_, Trigger::Tick { interval }) = program.levels.hooks[hook].on
                    && !logic.timers.iter().any(is_its_tick)
                {
                    logic.timers.set(logic.now + interval, Alarm::Hook(Wait::Tick, firing));
                }
            }
        }
    }
}

/// What a save game calls a hook.
pub fn address(hook: &Hook) -> Address {
    let kind = match hook.on {
        Occasion::Volume(..) => Kind::Hook,
        Occasion::Object(..) => Kind::Interaction,
        Occasion::Level(..) => Kind::LevelHook,
    };
    Address::new(kind, &hook.owner, &hook.id)
}

pub fn find(address: &Address, finder: &mut Finder) -> Option<Ix<Hook>> {
    let position = finder.position(address)?;
    let hooks = match address.kind()? {
        Kind::Hook => &finder.program.levels.volumes[finder.owner::<Volume>(address)?].hooks,
        Kind::Interaction => &finder.program.levels.objects[finder.owner::<Object>(address)?].hooks,
        Kind::LevelHook => &finder.program.levels.all[finder.owner::<Level>(address)?].hooks,
        _ => return None,
    };
    hooks.get(position).copied()
}
