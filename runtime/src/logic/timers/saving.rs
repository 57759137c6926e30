//! Keys, saves and restores timers.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::mem::discriminant;

use throughline_schemas::Time;

use super::{Alarm, Timer, Timers, Wait};
use crate::logic::context::{restore_deferred, save_deferred};
use crate::logic::hooks::{self, Firing};
use crate::logic::matches::{Clock, MatchId};
use crate::logic::players::Zone;
use crate::logic::{Key, Logic, System};
use crate::program::{Compiled, Hook, Occasion, Resource};
use crate::save::{Finder, State};
use crate::{Event, PlayerId, RunId, save};

impl System for Timers {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    fn key(&self, key: &mut Key) {
        let Self { queue: _, next_serial: _ } = self;
        for Timer { due, serial: _, alarm } in key.logic.deadlines(key.program) {
            key.count(1);
            key.time_until(*due);
            alarm.key(key);
        }
        key.count(0);
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        saved.timers = self.iter().filter_map(|timer| Some((timer.due, timer.alarm.save(program)?))).collect();
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, _: &mut Vec<Event>) {
        for (due, alarm) in &saved.timers {
            restore_timer(logic, *due, alarm, finder);
        }
        // A run that waited for another had no timer, and that other may be gone.
        let timed = BTreeSet::from_iter(saved.timers.iter().filter_map(|(_, alarm)| match alarm {
            save::Alarm::Run(id) => Some(*id),
            _ => None,
        }));
        for run in saved.runs.iter().filter(|run| !timed.contains(&run.id)) {
            restore_timer(logic, logic.now, &save::Alarm::Run(run.id), finder);
        }
    }

    /// A search takes whatever is put off to be the doing of the code that put it off.
    fn is_among(&self, _: &Compiled, _: &BTreeSet<Resource>) -> bool {
        true
    }
}

impl Alarm {
    pub(in crate::logic) fn key(&self, key: &mut Key) {
        discriminant(self).hash(key);
        match self {
            Self::Run(run) => {
                if let Some(run) = key.logic.runs.get(*run) {
                    run.key(key);
                }
            }
            Self::Effects(block, context) => {
                block.hash(key);
                key.context(context);
            }
            Self::Cooldown(timeline, player) => {
                timeline.hash(key);
                key.player(*player);
            }
            Self::Wake(serial) => {
                key.optional(key.logic.machines.instances().iter().position(|it| it.serial == *serial))
            }
            &Self::Hook(wait, Firing { hook, copy, player, instance, because: _ }) => {
                (wait as usize, hook).hash(key);
                key.copy(copy);
                let is_shared = wait == Wait::Cooldown && !key.program.levels.hooks[hook].cooldown_per_player;
                key.player(if is_shared { None } else { player });
                key.match_id(instance);
            }
            Self::Match(id, clock) => {
                key.match_id(Some(*id));
                clock.hash(key);
            }
            Self::Vote(minigame) => minigame.hash(key),
            Self::Agent(agent) => agent.hash(key),
            Self::Choice(owner) | Self::Remark(owner) => key.player(*owner),
        }
    }

    fn save(&self, program: &Compiled) -> Option<save::Alarm> {
        Some(match self {
            // It follows from when its state was entered, and so takes an edited time.
            Self::Wake(_) => return None,
            // It is set again from what the agent waits for.
            Self::Agent(_) => return None,
            Self::Run(run) => save::Alarm::Run(run.0),
            Self::Effects(block, held) => {
                save_deferred(program, *block, held).map(|it| save::Alarm::Effects(it.0, it.1))?
            }
            Self::Cooldown(timeline, player) => {
                save::Alarm::Cooldown { timeline: program.id(*timeline), player: player.map(|player| player.0) }
            }
            Self::Hook(wait, firing) => {
                let hook = hooks::address(&program.levels.hooks[firing.hook]);
                let (player, instance) = (firing.player.map(|player| player.0), firing.instance.map(|id| id.0));
                save::Alarm::Hook { wait: *wait, hook, copy: firing.copy, player, instance }
            }
            Self::Match(id, clock) => save::Alarm::Match(id.0, clock.save(program)),
            Self::Vote(minigame) => save::Alarm::Vote(program.id(*minigame)),
            Self::Choice(owner) => save::Alarm::Choice(owner.map(|player| player.0)),
            Self::Remark(owner) => save::Alarm::Remark(owner.map(|player| player.0)),
        })
    }
}

fn restore_timer(logic: &mut Logic, mut due: Time, saved: &save::Alarm, finder: &mut Finder) -> Option<()> {
    let program = finder.program;
    let alarm = match saved {
        save::Alarm::Run(id) => {
            let run = logic.runs.get(RunId(*id))?;
            due = run.next_due(program)?;
            Alarm::Run(run.id)
        }
        save::Alarm::Effects(effects, context) => {
            restore_deferred(effects, context, finder).map(|(block, context)| Alarm::Effects(block, context))?
        }
        save::Alarm::Cooldown { timeline, player } => Alarm::Cooldown(finder.find(timeline)?, player.map(PlayerId)),
        save::Alarm::Hook { wait, hook: address, copy, player, instance } => {
            let (player, instance) = (player.map(PlayerId), instance.map(MatchId));
            let firing = Firing { hook: hooks::find(address, finder)?, copy: *copy, player, instance, because: None };
            let Hook { on, cancel_on_exit, .. } = program.levels.hooks[firing.hook];
            if let Occasion::Volume(volume, _) = on {
                let zone = Zone { volume, copy: *copy };
                let needs_player = *wait == Wait::Tick || (*wait == Wait::Delay && cancel_on_exit);
                let is_inside = player.is_some_and(|it| logic.inside(it).contains(&zone));
                if !logic.has_zone(program, zone) || (needs_player && !is_inside) {
                    return None;
                }
            }
            Alarm::Hook(*wait, firing)
        }
        save::Alarm::Match(id, clock) => {
            let clock = Clock::restore(clock, finder)?;
            logic.matches.with_id(MatchId(*id))?;
            Alarm::Match(MatchId(*id), clock)
        }
        save::Alarm::Vote(minigame) => Alarm::Vote(finder.find(minigame)?),
        save::Alarm::Choice(owner) => Alarm::Choice(owner.map(PlayerId)),
        save::Alarm::Remark(owner) => Alarm::Remark(owner.map(PlayerId)),
    };
    logic.timers.set(due.max(logic.now), alarm);
    Some(())
}
