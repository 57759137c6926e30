//! The one mechanism behind volumes' hooks and objects' interactions: who, once, cooldown, conditions, delay, effects.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::Trigger;

use super::timers::{Alarm, Wait};
use super::turn::Happening;
use super::{Context, Logic, MatchId, Turn, Verdict, Zone};
use crate::PlayerId;
use crate::program::{Block, Compiled, Hook, Ix, Mount, Occasion};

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
        match self.carrier(copy) {
            Some(carrier) => self.spawned[carrier].spent.contains(&hook),
            None => program.levels.hooks[hook].spent.is_some_and(|spent| self.flag(program, spent)),
        }
    }

    pub(super) fn spend(&mut self, program: &Compiled, hook: Ix<Hook>, copy: u64) {
        let Some(slot) = program.levels.hooks[hook].spent else { return };
        if copy == 0 {
            self.world[program.slots[slot].offset] = true.into();
        } else if let Some(carrier) = self.carrier(copy) {
            let spent = &mut self.spawned[carrier].spent;
            spent.insert(spent.partition_point(|other| *other < hook), hook);
        }
    }

    fn cooldown_left(&self, hook: &Hook, firing: Firing) -> Option<Time> {
        let applies = |set: &Firing| {
            (set.hook, set.copy) == (firing.hook, firing.copy)
                && (!hook.cooldown_per_player || set.player == firing.player)
        };
        let mut timers = self.timers.iter().take_while(|_| hook.cooldown > Time::ZERO).filter(|it| it.due > self.now);
        Some(
            timers.find(|timer| matches!(&timer.alarm, Alarm::Hook(Wait::Cooldown, set) if applies(set)))?.due
                - self.now,
        )
    }
}

impl Turn<'_> {
    pub(super) fn source(&self, firing: Firing) -> Option<Arc<str>> {
        let object = match self.program.levels.hooks[firing.hook].on {
            Occasion::Object(object, _) => object,
            Occasion::Volume(volume, _) => match self.program.levels.volumes[volume].mount {
                Mount::Level => return None,
                Mount::Object(object) => object,
                Mount::Template(_) => return Some(self.logic.spawned[self.logic.carrier(firing.copy)?].id.clone()),
            },
        };
        Some(self.program.levels.objects[object].content.id.shared())
    }

    pub(super) fn wait(&mut self, wait: Wait, time: Time, firing: Firing) {
        self.logic.timers.set(self.logic.now + time, Alarm::Hook(wait, firing));
    }

    pub(super) fn queue_hook(&mut self, firing: Firing) {
        self.pending.push_back(Happening::Hook(firing, self.source(firing)));
    }

    pub(super) fn run_hook(&mut self, firing: Firing, source: Option<Arc<str>>) {
        // A volume that is off has no players, and hears nothing of matches either.
        if let (None, Occasion::Volume(volume, _)) = (firing.player, self.program.levels.hooks[firing.hook].on)
            && !self.logic.can_enter(self.program, volume.into())
        {
            return;
        }
        let firing = self.in_its_match(firing);
        let context = firing.context(source);
        if self.passes(firing, &context) {
            self.set_off(firing, context);
        }
    }

    pub(super) fn in_its_match(&self, firing: Firing) -> Firing {
        let served = |player| self.logic.match_served(self.program, self.program.levels.serves(firing.hook), player);
        Firing { instance: firing.player.map_or(firing.instance, served), ..firing }
    }

    /// Whether the hook is to fire. If a condition stands in the way, this applies the rejection effects.
    pub(super) fn passes(&mut self, firing: Firing, context: &Context) -> bool {
        let hook = &self.program.levels.hooks[firing.hook];
        self.because = firing.because;
        let verdict = if let Some(unmet) = hook.who.and_then(|who| self.unmet(who, context)) {
            Verdict::Filtered(unmet)
        } else if self.logic.is_spent(self.program, firing.hook, firing.copy) {
            Verdict::Spent
        } else if let Some(left) = self.logic.cooldown_left(hook, firing) {
            Verdict::CoolingDown(left)
        } else if let Some(unmet) = hook.conditions.iter().find_map(|condition| self.unmet(*condition, context)) {
            self.explain(firing, Verdict::Rejected(unmet));
            self.run_blocks(&hook.rejected, context.clone());
            return false;
        } else {
            return true;
        };
        self.explain(firing, verdict);
        false
    }

    /// Starts the cooldown of a hook that has passed, and applies its effects now or later.
    pub(super) fn set_off(&mut self, firing: Firing, context: Context) {
        let hook = &self.program.levels.hooks[firing.hook];
        if hook.cooldown > Time::ZERO {
            self.wait(Wait::Cooldown, hook.cooldown, firing);
        }
        if hook.delay == Time::ZERO {
            self.apply_hook(firing, context);
        } else if self.has_lapsed(firing) {
            self.explain(firing, Verdict::Cancelled);
        } else {
            self.explain(firing, Verdict::Delayed(hook.delay));
            self.wait(Wait::Delay, hook.delay, firing);
        }
    }

    /// An earlier hook of this instant may have despawned its object, or turned off its volume.
    fn has_lapsed(&self, Firing { hook, copy, player, .. }: Firing) -> bool {
        let hook = &self.program.levels.hooks[hook];
        let Occasion::Volume(volume, _) = hook.on else { return false };
        (copy != 0 && self.logic.carrier(copy).is_none())
            || (hook.cancel_on_exit && player.is_some_and(|it| !self.logic.inside(it).contains(&Zone { volume, copy })))
    }

    /// A hook is spent only here, so that a cancelled delay leaves it its one time.
    fn apply_hook(&mut self, firing: Firing, context: Context) {
        self.logic.spend(self.program, firing.hook, firing.copy);
        self.explain(firing, Verdict::Fired);
        self.run_blocks(&self.program.levels.hooks[firing.hook].effects, context);
    }

    /// Runs the effects that follow from the last output.
    pub(super) fn run_blocks(&mut self, blocks: &[Ix<Block>], context: Context) {
        let mut context = Context { because: self.logic.traced, ..context };
        blocks.iter().for_each(|block| self.run_block(*block, &mut context));
    }

    pub(super) fn hook_due(&mut self, wait: Wait, firing: Firing) {
        match (wait, self.program.levels.hooks[firing.hook].on) {
            (Wait::Tick, Occasion::Volume(_, Trigger::Tick { interval })) => {
                // Set first, so that an exit which the tick itself brings about finds it to cancel.
                self.wait(Wait::Tick, interval, firing);
                self.run_hook(firing, self.source(firing));
            }
            (Wait::Delay, _) if self.logic.is_spent(self.program, firing.hook, firing.copy) => {
                self.explain(firing, Verdict::Spent);
            }
            (Wait::Delay, _) => self.apply_hook(firing, firing.context(self.source(firing))),
            (Wait::Tick | Wait::Cooldown, _) => {}
        }
    }
}
