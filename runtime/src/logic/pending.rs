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
    /// It has passed, and waits for its delay.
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

    /// For each task of the state that a quest or a mission is in. Of several players' own, it is the first's.
    pub fn task_counts(&self, graph: Graph) -> &[u32] {
        self.machines.instances().iter().find(|it| it.graph == graph).map_or(&[], |instance| &instance.counts)
    }

    pub fn has_used(&self, mission: Ix<Mission>, object: Ix<Object>) -> bool {
        self.machines.instances().iter().any(|it| it.graph == Graph::Mission(mission) && it.used.contains(&object))
    }
}
