//! The one ordered queue of everything that happens at a set time.

use throughline_schemas::Time;
use throughline_schemas::content::{Agent, Minigame, Timeline};

use super::hooks::Firing;
use super::{Clock, Context, MatchId};
use crate::program::{Block, Ix};
use crate::{PlayerId, RunId};

#[derive(Clone, Debug)]
pub enum Alarm {
    /// A run's next cues, or its end.
    Run(RunId),
    Effects(Ix<Block>, Context),
    /// A timeline is refused, to one player or to all, for as long as this is queued.
    Cooldown(Ix<Timeline>, Option<PlayerId>),
    /// The time of a transition is up, for the instance with that serial.
    Wake(u64),
    /// A step in the life of a hook.
    Hook(Wait, Firing),
    Match(MatchId, Clock),
    /// The vote is open for as long as this is queued.
    Vote(Ix<Minigame>),
    /// A fact expires, a failed action may be tried again, or a search goes on.
    Agent(Ix<Agent>),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Wait {
    Tick,
    Delay,
    /// The hook does not fire for as long as this is queued.
    Cooldown,
}

#[derive(Clone, Debug)]
pub struct Timer {
    pub due: Time,
    /// Counts up as timers are set.
    pub serial: u64,
    pub alarm: Alarm,
}

/// Timers that are due together go off in the order in which they were set.
#[derive(Clone, Debug, Default)]
pub struct Timers {
    /// The next to go off is last.
    queue: Vec<Timer>,
    pub next_serial: u64,
}

impl Timers {
    pub fn set(&mut self, due: Time, alarm: Alarm) {
        let position = self.queue.partition_point(|timer| timer.due > due);
        self.queue.insert(position, Timer { due, serial: self.next_serial, alarm });
        self.next_serial += 1;
    }

    pub fn next_due(&self) -> Option<Time> {
        self.queue.last().map(|timer| timer.due)
    }

    pub fn take_due(&mut self, now: Time) -> Option<Timer> {
        self.queue.pop_if(|timer| timer.due <= now)
    }

    pub fn cancel(&mut self, unwanted: impl Fn(&Timer) -> bool) {
        self.queue.retain(|timer| !unwanted(timer));
    }

    /// Soonest first.
    pub fn iter(&self) -> impl Iterator<Item = &Timer> {
        self.queue.iter().rev()
    }
}
