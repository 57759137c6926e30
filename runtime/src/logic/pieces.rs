//! Wiping parts of the state, so that a search keeps only those that its question depends on.

use throughline_schemas::content::{Agent, Object};

use super::Logic;
use super::timers::Alarm;
use crate::Value;
use crate::program::{Compiled, Ix};

/// A part of the state that can be put back to how it was before the game began.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    /// Timers and runs, and how much longer agents remember what they sensed and failed at.
    Time,
    /// Conversations, and what they count.
    Talk,
    Matches,
    Strings,
    Agent(Ix<Agent>),
    Spawned,
    SavedItems,
    /// Which levels players are in.
    Levels,
    Ending,
    Surface(Ix<Object>),
}

impl Logic {
    /// The values of the world, or of the player at a seat, by their slots' offsets.
    pub fn values_mut(&mut self, seat: Option<usize>) -> &mut Vec<Value> {
        match seat {
            Some(seat) => self.players.values_mut(seat),
            None => self.world.values_mut(),
        }
    }

    /// Drops what is only seen and heard, which the key leaves out too.
    pub fn shed(&mut self, program: &Compiled) {
        let deadlines = Vec::from_iter(self.deadlines(program).map(|timer| timer.serial));
        self.timers.cancel(|timer| !deadlines.contains(&timer.serial));
        let waiting = Vec::from_iter(self.waiting_runs(program).map(|run| run.id));
        let timed = Vec::from_iter(self.runs.iter().map(|run| run.id).filter(|run| self.is_timed(*run)));
        self.runs.retain(|run| timed.contains(&run) || waiting.contains(&run));
        self.drop_idle_alarms(program);
        self.spawns.keep_only_carriers(program);
        self.devices.close_files();
        *self.remarks = Default::default();
    }

    pub fn forget(&mut self, program: &Compiled, aspect: Aspect) {
        match aspect {
            Aspect::Time => {
                self.timers.cancel(|_| true);
                self.runs.retain(|_| false);
                self.agents.forget_deadlines(self.now);
            }
            Aspect::Talk => {
                self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Choice(_)));
                self.dialogue.forget();
            }
            Aspect::Matches => {
                self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Match(..) | Alarm::Vote(_)));
                self.matches.forget();
            }
            Aspect::Strings => self.boards.forget_strings(),
            Aspect::Agent(agent) => {
                self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Agent(of) if of == agent));
                self.agents.forget(program, agent);
            }
            Aspect::Spawned => {
                self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Hook(_, firing) if firing.copy != 0));
                self.retain_zones(|zone| zone.copy == 0);
                self.spawns.extract(|_| true);
            }
            Aspect::SavedItems => self.players.forget_saved_items(),
            Aspect::Levels => self.forget_levels(program),
            Aspect::Ending => self.world.forget_ending(),
            Aspect::Surface(object) => self.devices.wipe(object),
        }
    }

    /// The memory that it holds for instances and agents, which its key tells little of.
    pub fn slack(&self) -> usize {
        self.machines.size() + self.agents.size()
    }
}
