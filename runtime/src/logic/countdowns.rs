//! What is pending, as a search sees it: countdowns that it can set forward one by one, so as to try them in every order.

use throughline_schemas::Time;
use throughline_schemas::content::{Action, Agent};

use super::timers::{Alarm, Timer, Wait};
use super::{Key, Logic};
use crate::RunId;
use crate::program::{Compiled, Ix, Slot};

/// Something that will change the state by itself. It keeps its identity for as long as it runs on undisturbed.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Countdown {
    /// By its serial. A machine's later wakes go with its first.
    Timer(u64),
    /// A run, with those that its clips play, up to the next cue that is more than seen and heard.
    Run(RunId),
    Sighting(Ix<Agent>, Ix<Slot>),
    /// Until an action that has failed may be tried again.
    Bar(Ix<Agent>, Ix<Action>),
}

impl Logic {
    /// Each with the time that is left on it. Those that are due together go off in this order.
    pub fn countdowns(&self, program: &Compiled) -> Vec<(Countdown, Time)> {
        let mut timers = Vec::from_iter(self.deadlines(program).map(|timer| (self.due(program, timer), timer)));
        timers.sort_by_key(|(due, timer)| (*due, timer.serial));
        let (mut found, mut woken) = (Vec::<(u64, Countdown, Time)>::new(), Vec::new());
        for (due, timer) in timers {
            let countdown = match timer.alarm {
                Alarm::Run(run) => Countdown::Run(self.runs.head(run)),
                Alarm::Agent(agent) if !self.mind(agent).is_thinking() => continue,
                Alarm::Wake(instance) if woken.contains(&instance) => continue,
                Alarm::Wake(instance) => {
                    woken.push(instance);
                    Countdown::Timer(timer.serial)
                }
                _ => Countdown::Timer(timer.serial),
            };
            if found.iter().all(|(_, known, _)| *known != countdown) {
                found.push((timer.serial, countdown, due - self.now));
            }
        }
        found.sort_by_key(|(serial, ..)| *serial);
        let mut countdowns = Vec::from_iter(found.into_iter().map(|(_, countdown, left)| (countdown, left)));
        for agent in program.agents.all.indices() {
            let mind = self.mind(agent);
            let sightings = mind.sightings.iter().map(|it| (Countdown::Sighting(agent, it.fact), it.until));
            let bars = mind.barred.iter().map(|(action, until)| (Countdown::Bar(agent, *action), *until));
            let pending = sightings.chain(bars).filter(|(_, until)| *until > self.now);
            countdowns.extend(pending.map(|(countdown, until)| (countdown, until - self.now)));
        }
        countdowns
    }

    /// Takes time off one countdown, and leaves all others as they are.
    pub fn hasten(&mut self, program: &Compiled, countdown: Countdown, by: Time) {
        match countdown {
            Countdown::Timer(serial) => match self.timers.get(serial).map(|timer| &timer.alarm) {
                Some(&Alarm::Wake(instance)) => {
                    self.machines.age(instance, by);
                    self.timers.reset(|it| matches!(it.alarm, Alarm::Wake(of) if of == instance).then(|| it.due - by));
                }
                _ => self.timers.reset(|timer| (timer.serial == serial).then(|| timer.due - by)),
            },
            Countdown::Run(run) => self.hasten_run(program, run, by),
            Countdown::Sighting(agent, fact) => self.hasten_mind(agent, by, Some(fact), None),
            Countdown::Bar(agent, action) => self.hasten_mind(agent, by, None, Some(action)),
        }
    }

    /// Whether it lasts as long as a line does, which depends on the language.
    pub fn is_for_a_line(&self, countdown: Countdown) -> bool {
        matches!(countdown, Countdown::Run(run) if self.runs.waits_for_a_line(run))
    }

    /// Equal for two countdowns from which the same will follow. `None` for one that has ties to other state.
    pub fn purpose(&self, program: &Compiled, countdown: Countdown) -> Option<Vec<u8>> {
        let alarm = &self.timer_of(countdown)?.alarm;
        let stands_alone = match *alarm {
            Alarm::Effects(..) | Alarm::Hook(Wait::Delay, _) => true,
            Alarm::Run(run) => self.stands_alone(program, run),
            _ => false,
        };
        stands_alone.then(|| {
            let mut key = Key::new(program, self);
            alarm.key(&mut key);
            key.into_bytes()
        })
    }

    /// Drops one that has a [purpose](Self::purpose), with nobody hearing of it.
    pub fn cancel(&mut self, countdown: Countdown) {
        let serial = self.timer_of(countdown).map(|timer| timer.serial);
        self.timers.cancel(|timer| Some(timer.serial) == serial);
        self.runs.retain(|run| countdown != Countdown::Run(run));
    }

    /// Starts another just like one that has a [purpose](Self::purpose).
    pub fn duplicate(&mut self, countdown: Countdown) -> Option<Countdown> {
        let Timer { due, alarm, .. } = self.timer_of(countdown)?.clone();
        let (copy, alarm) = match alarm {
            Alarm::Run(run) => self.runs.duplicate(run).map(|copy| (Countdown::Run(copy), Alarm::Run(copy)))?,
            other => (Countdown::Timer(self.timers.next_serial()), other),
        };
        self.timers.set(due, alarm);
        Some(copy)
    }

    fn timer_of(&self, countdown: Countdown) -> Option<&Timer> {
        self.timers.iter().find(|timer| match (countdown, &timer.alarm) {
            (Countdown::Run(wanted), Alarm::Run(run)) => wanted == *run,
            _ => countdown == Countdown::Timer(timer.serial),
        })
    }
}
