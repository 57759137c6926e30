//! Sets runs forward for a search, which has no use for the cues that are only seen and heard.

use throughline_schemas::Time;
use throughline_schemas::content::Timeline;

use super::{Run, Runs};
use crate::RunId;
use crate::logic::Logic;
use crate::logic::timers::Alarm;
use crate::program::{Compiled, Ix};

impl Runs {
    pub(in crate::logic) fn waits_for_a_line(&self, head: RunId) -> bool {
        self.below(head, |run| run.playhead.is_a_clip).into_iter().any(|it| self.all[it].playhead.line_ends.is_some())
    }

    pub(in crate::logic) fn duplicate(&mut self, run: RunId) -> Option<RunId> {
        let copy = Run { id: RunId(self.last_id + 1), ..self.get(run)?.clone() };
        self.last_id += 1;
        self.all.push(copy);
        Some(RunId(self.last_id))
    }
}

impl Logic {
    pub(in crate::logic) fn hasten_run(&mut self, program: &Compiled, head: RunId, by: Time) {
        for position in self.runs.below(head, |run| run.playhead.is_a_clip) {
            let id = self.runs.all[position].id;
            let is_its_own = |alarm: &Alarm| matches!(alarm, Alarm::Run(run) if *run == id);
            let due = self.timers.iter().find(|it| is_its_own(&it.alarm)).map(|timer| self.due(program, timer));
            let run = &mut self.runs.all[position];
            if due.is_some() && !run.playhead.is_held() {
                let next = run.time_of_consequence(program);
                run.next_cue += run.cues_to_come(program).partition_point(|cue| next.is_none_or(|it| cue.time < it));
            }
            run.playhead.wind(by);
            self.timers.reset(|timer| due.filter(|_| is_its_own(&timer.alarm)).map(|due| due - by));
        }
    }

    /// Whether no other run, no machine and no conversation knows of it.
    pub(in crate::logic) fn stands_alone(&self, program: &Compiled, id: RunId) -> bool {
        self.runs.all.iter().all(|run| if run.id == id { run.parent.is_none() } else { run.parent != Some(id) })
            && !self.machines.is_awaited(program, id)
            && !self.dialogue.is_watching(id)
            && !self.dialogue.is_talking_for(id)
    }

    /// Lets the runs that cues have started forget which run did. That matters only if it can be stopped.
    pub fn detach_nested_runs(&mut self) {
        for run in self.runs.all.iter_mut().filter(|run| !run.playhead.is_a_clip) {
            run.parent = None;
        }
    }

    /// Drops the runs of some timelines that only move things, unless something waits for them.
    pub fn forget_moves(&mut self, program: &Compiled, is_unwanted: impl Fn(Ix<Timeline>) -> bool) {
        let is_idle = |run: &&Run| {
            program.timelines.all[run.timeline].only_moves
                && is_unwanted(run.timeline)
                && (run.then.is_none() && run.controls.is_none())
                && self.stands_alone(program, run.id)
        };
        let idle = Vec::from_iter(self.runs.all.iter().filter(is_idle).map(|run| run.id));
        self.runs.retain(|run| !idle.contains(&run));
        self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Run(run) if idle.contains(&run)));
    }
}
