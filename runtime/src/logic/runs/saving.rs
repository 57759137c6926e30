//! Keys, saves and restores runs.

use std::collections::BTreeSet;
use std::hash::Hash;

use throughline_schemas::Time;
use throughline_schemas::content::Timeline;
use throughline_schemas::id::Kind;

use super::{Run, Runs};
use crate::logic::context::{restore_deferred, save_deferred};
use crate::logic::{Context, Key, Logic, System};
use crate::program::{Compiled, Ix, Resource};
use crate::save::{self, Address, Finder, State};
use crate::{Event, Output, PlayerId, RunId};

impl System for Runs {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    /// Each run that matters is keyed with its timer.
    fn key(&self, _: &mut Key) {
        let Self { all: _, last_id: _ } = self;
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { all, last_id } = self;
        saved.runs_started = *last_id;
        saved.runs = all.iter().map(|run| run.save(program)).collect();
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
        logic.runs.last_id = saved.runs_started;
        for saved in &saved.runs {
            let id = RunId(saved.id);
            let is_in_order = logic.runs.all.last().is_none_or(|last| last.id < id) && saved.id <= logic.runs.last_id;
            match finder.find(&saved.timeline) {
                Some(timeline) if is_in_order => logic.runs.all.push(Run::restore(saved, timeline, logic.now, finder)),
                _ => ended.push(Event::TimelineEnded { timeline: saved.timeline.clone(), run: id, stopped: true }),
            }
        }
    }

    fn is_among(&self, _: &Compiled, resources: &BTreeSet<Resource>) -> bool {
        resources.iter().any(|it| matches!(it, Resource::Timeline(_)))
    }
}

impl Run {
    /// How far it has come is in its timer.
    pub(in crate::logic) fn key(&self, key: &mut Key) {
        let Self { id: _, timeline, lap_start: _, next_cue, context, only_for: _, parent, then } = self;
        (timeline, next_cue).hash(key);
        key.context(context);
        key.run(*parent);
        key.callback(then);
    }

    fn save(&self, program: &Compiled) -> save::Run {
        let Self { id, timeline, lap_start, next_cue: _, context, only_for, parent, then } = self;
        save::Run {
            id: id.0,
            timeline: program.id(*timeline),
            lap_start: *lap_start,
            only_for: only_for.map(|player| player.0),
            context: context.save(program, &program.timelines.all[*timeline].parameters),
            parent: parent.map(|parent| parent.0),
            then: then.as_ref().and_then(|(block, context)| save_deferred(program, *block, context)),
            openings: Vec::new(),
        }
    }

    fn restore(saved: &save::Run, index: Ix<Timeline>, now: Time, finder: &mut Finder) -> Self {
        let timeline = &finder.program.timelines.all[index];
        let mut elapsed = now - saved.lap_start.clamp(Time::ZERO, now);
        if timeline.looping {
            elapsed = Time::from_micros(elapsed.micros() % timeline.duration.micros());
        }
        Self {
            id: RunId(saved.id),
            timeline: index,
            lap_start: now - elapsed,
            next_cue: timeline.cues.partition_point(|cue| cue.time <= elapsed),
            only_for: saved.only_for.map(PlayerId),
            context: Context::restore(&saved.context, &Address::new(Kind::Timeline, "", &saved.timeline), finder),
            parent: saved.parent.map(RunId),
            then: saved.then.as_ref().and_then(|(effects, context)| restore_deferred(effects, context, finder)),
        }
    }
}

impl Runs {
    /// For each run, an output like the one that told of its start.
    pub(crate) fn starts(&self, program: &Compiled) -> impl Iterator<Item = Output> {
        self.all.iter().map(|run| {
            let (timeline, Context { player, source, parameters, .. }) =
                (&program.timelines.all[run.timeline], &run.context);
            let parameters =
                timeline.parameters.iter().map(|it| it.id.clone()).zip(parameters.iter().cloned()).collect();
            let event = Event::TimelineStarted {
                timeline: timeline.id.clone(),
                run: run.id,
                player: *player,
                only_for: run.only_for,
                root: source.clone(),
                parameters,
            };
            Output::plain(event, run.lap_start)
        })
    }
}
