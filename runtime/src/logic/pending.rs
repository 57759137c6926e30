//! What is under way in a state and how far things have come, for working out what can still follow from it.

use throughline_schemas::content::{Mission, Object, Section, Timeline};

use super::Logic;
use super::timers::{Alarm, Wait};
use crate::program::{Beat, Block, Graph, Hook, Ix};

/// Something that has begun, and of which more will come.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pending {
    /// They wait for a delay, or for the end of a run.
    Effects(Ix<Block>),
    /// It waits for its delay, or for the end of its cooldown.
    Hook(Ix<Hook>),
    Run(Ix<Timeline>),
    /// A conversation is at that row, or will come back to it from a call or a timeline.
    Row(Ix<Beat>),
    /// It waits for another conversation to end.
    Talk(Ix<Section>),
}

impl Logic {
    pub fn pending(&self) -> Vec<Pending> {
        let mut pending = self.dialogue.pending();
        for timer in self.timers.iter() {
            match timer.alarm {
                Alarm::Effects(block, _) => pending.push(Pending::Effects(block)),
                Alarm::Hook(Wait::Delay, firing) => pending.push(Pending::Hook(firing.hook)),
                _ => {}
            }
        }
        pending.extend(self.runs.iter().map(|run| Pending::Run(run.timeline)));
        let of_runs = self.runs.iter().map(|run| &run.then);
        let callbacks = of_runs.chain(self.machines.instances().iter().map(|instance| &instance.then));
        pending.extend(callbacks.flatten().map(|(block, _)| Pending::Effects(*block)));
        pending
    }

    /// Drops the delays, cooldowns, ticks and runs of which nothing that is wanted will come, with nobody hearing of it.
    pub fn retain_pending(&mut self, is_wanted: impl Fn(Pending) -> bool) {
        let mut kept = Vec::new();
        for run in self.runs.iter() {
            // A run waits for its clips.
            let is_a_clip = run.playhead.is_a_clip && run.parent.is_some_and(|parent| kept.contains(&parent));
            let is_awaited = run.then.as_ref().is_some_and(|(block, _)| is_wanted(Pending::Effects(*block)));
            kept.extend((is_a_clip || is_awaited || is_wanted(Pending::Run(run.timeline))).then_some(run.id));
        }
        self.runs.retain(|run| kept.contains(&run));
        self.timers.cancel(|timer| match timer.alarm {
            Alarm::Run(run) => !kept.contains(&run),
            Alarm::Effects(block, _) => !is_wanted(Pending::Effects(block)),
            Alarm::Cooldown(timeline, _) => !is_wanted(Pending::Run(timeline)),
            Alarm::Hook(_, firing) => !is_wanted(Pending::Hook(firing.hook)),
            Alarm::Wake(_)
            | Alarm::Match(..)
            | Alarm::Vote(_)
            | Alarm::Agent(_)
            | Alarm::Choice(_)
            | Alarm::Remark(_) => false,
        });
    }

    /// For each task of the state that a quest or a mission is in. Of several players' own, it is the first's.
    pub fn task_counts(&self, graph: Graph) -> &[u32] {
        self.machines.instances().iter().find(|it| it.graph == graph).map_or(&[], |instance| &instance.counts)
    }

    pub fn has_used(&self, mission: Ix<Mission>, object: Ix<Object>) -> bool {
        self.machines.instances().iter().any(|it| it.graph == Graph::Mission(mission) && it.used.contains(&object))
    }
}
