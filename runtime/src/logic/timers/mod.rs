//! The one ordered queue of everything that happens at a set time.

mod saving;

use std::cmp::Reverse;

use throughline_schemas::Time;
use throughline_schemas::content::{Agent, Minigame, Timeline};

use crate::logic::hooks::Firing;
use crate::logic::matches::{Clock, MatchId};
use crate::logic::{Context, Logic, Turn, agents, dialogue, hooks, matches, runs};
use crate::program::{Block, Compiled, Ix};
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
    /// The time to choose is up, in that owner's conversation.
    Choice(Option<PlayerId>),
    /// A line of that owner's remark is over.
    Remark(Option<PlayerId>),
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
    next_serial: u64,
}

impl Timers {
    pub fn set(&mut self, due: Time, alarm: Alarm) {
        let position = self.queue.partition_point(|timer| timer.due > due);
        self.queue.insert(position, Timer { due, serial: self.next_serial, alarm });
        self.next_serial += 1;
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    pub fn next_serial(&self) -> u64 {
        self.next_serial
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

    /// Brings some timers forward, in the order that they had.
    pub fn hasten(&mut self, by: Time, is_chosen: impl Fn(&Alarm) -> bool) {
        for timer in self.queue.iter_mut().filter(|timer| is_chosen(&timer.alarm)) {
            timer.due = timer.due - by;
        }
        self.queue.sort_by_key(|timer| Reverse(timer.due));
    }

    /// Gives some timers new times, as if they had been set for those.
    pub fn reset(&mut self, due: impl Fn(&Timer) -> Option<Time>) {
        for timer in &mut self.queue {
            timer.due = due(timer).unwrap_or(timer.due);
        }
        self.queue.sort_by_key(|timer| Reverse((timer.due, timer.serial)));
    }

    pub fn get(&self, serial: u64) -> Option<&Timer> {
        self.queue.iter().find(|timer| timer.serial == serial)
    }

    /// Soonest first.
    pub fn iter(&self) -> impl Iterator<Item = &Timer> {
        self.queue.iter().rev()
    }
}

impl Logic {
    /// When the next timer goes off.
    pub fn next_due(&self) -> Option<Time> {
        self.timers.next_due()
    }

    /// The timers that can change the state. The others belong to runs and remarks that are only seen and heard.
    pub(super) fn deadlines<'a>(&'a self, program: &'a Compiled) -> impl Iterator<Item = &'a Timer> {
        self.timers.iter().filter(|timer| match timer.alarm {
            Alarm::Run(run) => self.run_matters(program, run),
            Alarm::Remark(_) => false,
            _ => true,
        })
    }

    /// When a timer next brings about more than is seen and heard.
    pub(super) fn due(&self, program: &Compiled, timer: &Timer) -> Time {
        let run = if let Alarm::Run(run) = timer.alarm { self.runs.get(run) } else { None };
        run.and_then(|run| run.next_consequence(program)).unwrap_or(timer.due).max(timer.due)
    }

    /// How long until the state next changes by itself.
    pub fn next_deadline(&self, program: &Compiled) -> Option<Time> {
        self.deadlines(program).map(|timer| self.due(program, timer) - self.now).min()
    }

    /// Where a run comes among the deadlines, or after them, among the runs that wait.
    pub(super) fn rank_of_run(&self, program: &Compiled, run: RunId) -> Option<usize> {
        let timed = self.deadlines(program).map(|timer| matches!(timer.alarm, Alarm::Run(it) if it == run));
        timed.chain(self.waiting_runs(program).map(|it| it.id == run)).position(|is_it| is_it)
    }
}

pub fn ring(turn: &mut Turn, alarm: Alarm) {
    match alarm {
        Alarm::Run(run) => {
            turn.because = runs::start_of(turn, run);
            runs::resume(turn, run);
        }
        Alarm::Hook(wait, firing) => hooks::ring(turn, wait, firing),
        Alarm::Effects(block, mut context) => turn.run_block(block, &mut context),
        Alarm::Match(id, clock) => matches::clock_due(turn, id, clock),
        Alarm::Agent(agent) => agents::ring(turn, agent),
        Alarm::Vote(minigame) => matches::vote_due(turn, minigame),
        Alarm::Choice(owner) => _ = dialogue::time_out(turn, owner),
        Alarm::Remark(owner) => dialogue::remarks::go_on(turn, owner),
        Alarm::Cooldown(..) | Alarm::Wake(_) => {}
    }
}
