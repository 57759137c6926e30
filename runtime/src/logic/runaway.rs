//! Stops content that multiplies itself over time, which no single instant would show as a loop.

use std::collections::BTreeMap;

use throughline_schemas::content::{Template, Timeline};

use super::timers::{Alarm, Timer};
use super::{Logic, Turn, machines, runs, spawns};
use crate::program::{Block, Compiled, Graph, Ix};

/// How many of one thing can be under way. Many more, and a frame would take seconds.
const MOST: usize = 5_000;
/// They are counted each time that there are this many more.
const STRIDE: usize = 256;

/// Something that there can be any number of, and that can start more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Timeline(Ix<Timeline>),
    Flow(Graph),
    Delayed(Ix<Block>),
    Template(Ix<Template>),
}

impl Source {
    fn of_timer(logic: &Logic, timer: &Timer) -> Option<Self> {
        match timer.alarm {
            Alarm::Run(run) => Some(Self::Timeline(logic.runs.get(run)?.timeline)),
            Alarm::Effects(block, _) => Some(Self::Delayed(block)),
            _ => None,
        }
    }

    fn noun(self, program: &Compiled) -> String {
        match self {
            Self::Timeline(timeline) => format!("the timeline `{}`", program.id(timeline)),
            Self::Flow(flow) => format!("the flow `{}`", program.machines.get(flow).id),
            Self::Delayed(block) => format!("the delayed effects of `{}`", program.blocks[block].cause.asset()),
            Self::Template(template) => format!("the template `{}`", program.id(template)),
        }
    }
}

impl Logic {
    /// How many things are under way, of all kinds.
    #[inline]
    pub(super) fn population(&self) -> usize {
        self.timers.len() + self.machines.instances().len() + self.spawns.all().len()
    }

    fn census(&self, program: &Compiled) -> BTreeMap<Source, usize> {
        let timers = self.timers.iter().filter_map(|timer| Source::of_timer(self, timer));
        let graphs = self.machines.instances().iter().map(|instance| instance.graph);
        let flows = graphs.filter(|graph| matches!(graph, Graph::Flow(_))).map(Source::Flow);
        let copies = self.spawns.carriers(program).map(|spawned| Source::Template(spawned.template));
        let mut census = BTreeMap::new();
        for source in timers.chain(flows).chain(copies) {
            *census.entry(source).or_default() += 1;
        }
        census
    }
}

/// For after a step, with the population before it.
#[inline]
pub fn watch(turn: &mut Turn, before: usize) {
    let now = turn.logic.population();
    if now > MOST && now / STRIDE > before / STRIDE {
        stop_crowds(turn);
    }
}

#[cold]
fn stop_crowds(turn: &mut Turn) {
    let census = turn.logic.census(turn.program);
    if census.values().all(|count| *count <= MOST) {
        return;
    }
    // Whatever else is part of it has grown along with it, and would start it all again.
    let is_part = |(source, count): &(Source, usize)| match source {
        _ if *count > MOST => true,
        Source::Timeline(timeline) if turn.program.timelines.all[*timeline].is_only_seen() => false,
        Source::Template(_) => false,
        Source::Timeline(_) | Source::Flow(_) | Source::Delayed(_) => *count > MOST / 10,
    };
    let crowds = Vec::from_iter(census.into_iter().filter(is_part).map(|(source, _)| source));
    let names = Vec::from_iter(crowds.iter().map(|source| source.noun(turn.program))).join(" and ");
    turn.report(format!("{names} multiplied until over {MOST} were under way at once, and all of them were stopped"));
    for source in crowds {
        match source {
            Source::Timeline(timeline) => runs::stop_all(turn, timeline),
            Source::Flow(flow) => machines::discard(turn, |instance| instance.graph == flow),
            Source::Delayed(block) => {
                turn.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Effects(it, _) if it == block));
            }
            Source::Template(template) => {
                let copies = turn.logic.spawns.all().iter().filter(|spawned| spawned.template == template);
                for serial in Vec::from_iter(copies.rev().map(|spawned| spawned.serial)) {
                    spawns::remove(turn, serial);
                }
            }
        }
    }
    turn.pending.clear();
}
