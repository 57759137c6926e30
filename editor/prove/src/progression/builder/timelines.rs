//! Runs of timelines: their cues follow sooner or later, unless something can stop them.

use std::collections::BTreeSet;

use throughline_runtime::Time;
use throughline_runtime::internal::{Awaited, Block, Compiled, CueAction, Ix, Op, Pending};
use throughline_schemas::content::Timeline;

use super::{Builder, Id, Known, Shared};
use crate::analysis::all_ops;
use crate::progression::{Drive, Link, Need};

const MOMENT: Time = Time::from_micros(1);

pub fn stoppable(program: &Compiled) -> BTreeSet<Ix<Timeline>> {
    let stopped =
        all_ops(program).filter_map(|(_, op)| if let Op::Stop(timeline) = op { Some(*timeline) } else { None });
    let mut open = Vec::from_iter(stopped);
    for state in program.machines.iter().flat_map(|(_, machine)| machine.states.values()) {
        if state.transitions.iter().any(|transition| transition.awaits != Awaited::Timeline) {
            open.extend(state.plays.as_ref().map(|call| call.timeline));
        }
    }
    for cue in program.timelines.all.values().flat_map(|timeline| &timeline.cues) {
        // A clip may play only a part of it.
        if let CueAction::Nest(call, Some(_)) = &cue.action {
            open.push(call.timeline);
        }
    }
    let mut stoppable = BTreeSet::new();
    while let Some(timeline) = open.pop() {
        if stoppable.insert(timeline) {
            let nested = program.timelines.all[timeline].cues.iter().filter_map(|cue| cue.action.nested());
            open.extend(nested.map(|call| call.timeline));
        }
    }
    stoppable
}

impl Builder<'_> {
    /// Whether every run of it that starts comes to its end.
    pub(super) fn runs_out(&self, timeline: Ix<Timeline>) -> bool {
        !self.stoppable.contains(&timeline) && !self.program.timelines.all[timeline].looping
    }

    pub(super) fn call_timeline(&mut self, at: Id, link: Link, index: Ix<Timeline>, then: Option<Ix<Block>>) {
        let timeline = &self.program.timelines.all[index];
        // It is refused while it cools down, and the player cannot wait for that in the middle of a step.
        let link = if timeline.cooldown.is_some() { Link::Maybe } else { link };
        self.lead_to(at, link, Shared::RunStart(index));
        if let Some(block) = then {
            self.put_off(at, if self.runs_out(index) { link } else { Link::Maybe }, timeline.duration, block);
        }
    }

    pub(super) fn run(&mut self, start: Id, index: Ix<Timeline>) {
        let timeline = &self.program.timelines.all[index];
        let running = self.sequel(start, Link::Always, Need::NOTHING);
        self.resumes(Pending::Run(index), running);
        self.blocks(start, [timeline.on_start], Known::default());
        let link = if self.stoppable.contains(&index) { Link::Maybe } else { Link::Always };
        for cue in &timeline.cues {
            if !matches!(cue.action, CueAction::Effects(_) | CueAction::Nest(..) | CueAction::Talk(_)) {
                continue;
            }
            let due = self.root(Drive::Caused, Need::NOTHING);
            self.link_after(running, link, cue.time.max(MOMENT), due);
            match &cue.action {
                CueAction::Effects(block) => self.blocks(due, [*block], Known::default()),
                CueAction::Nest(call, excerpt) => {
                    self.call_timeline(
                        due,
                        if excerpt.is_some() { Link::Maybe } else { Link::Always },
                        call.timeline,
                        None,
                    );
                }
                CueAction::Talk(passage) => self.talk_in_a_cutscene(due, passage.section, passage.after),
                _ => {}
            }
        }
        if timeline.looping {
            self.link_after(running, Link::Maybe, timeline.duration.max(MOMENT), running);
        } else {
            let end = self.root(Drive::Caused, Need::NOTHING);
            self.link_after(running, link, timeline.duration.max(MOMENT), end);
            self.blocks(end, [timeline.on_end], Known::default());
        }
        self.built.cutscenes.extend(timeline.takes_control.then_some(running));
    }
}
