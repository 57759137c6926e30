//! Keys, saves and restores runs.

use std::collections::BTreeSet;
use std::hash::Hash;

use throughline_schemas::Time;
use throughline_schemas::content::Timeline;
use throughline_schemas::id::Kind;

use super::{Playhead, Run, Runs};
use crate::logic::context::{restore_deferred, save_deferred};
use crate::logic::{Context, Key, Logic, System};
use crate::program::{Compiled, Ix, Resource};
use crate::save::{self, Address, Finder, State};
use crate::{Event, Output, PlayerId, RunId};

impl System for Runs {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    /// Each run that matters is keyed with its timer, if it has one.
    fn key(&self, key: &mut Key) {
        let Self { all: _, last_id: _, controlled: _, moved: _ } = self;
        for run in key.logic.waiting_runs(key.program) {
            key.count(1);
            run.key(key);
        }
        key.count(0);
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { all, last_id, controlled, moved: _ } = self;
        saved.controlled = controlled.iter().map(|player| player.0).collect();
        saved.runs_started = *last_id;
        saved.runs = all.iter().map(|run| run.save(program)).collect();
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
        logic.runs.last_id = saved.runs_started;
        logic.runs.controlled = logic.players().filter(|player| saved.controlled.contains(&player.0)).collect();
        for saved in &saved.runs {
            let id = RunId(saved.id);
            let is_in_order = logic.runs.all.last().is_none_or(|last| last.id < id) && saved.id <= logic.runs.last_id;
            match finder.find(&saved.timeline) {
                Some(timeline) if is_in_order => logic.runs.all.push(Run::restore(saved, timeline, logic.now, finder)),
                _ => ended.push(Event::TimelineEnded { timeline: saved.timeline.clone(), run: id, stopped: true }),
            }
        }
        logic.runs.end_lost_waits(logic.now);
    }

    fn is_among(&self, _: &Compiled, resources: &BTreeSet<Resource>) -> bool {
        resources.iter().any(|it| matches!(it, Resource::Timeline(_)))
    }
}

impl Run {
    /// While it moves, how far it has come is in its timer.
    pub(in crate::logic) fn key(&self, key: &mut Key) {
        let Self { id: _, timeline, playhead, next_cue, context, only_for: _, parent, then, controls, lines: _ } = self;
        (timeline, next_cue, controls).hash(key);
        playhead.key(key);
        key.context(context);
        key.run(*parent);
        key.callback(then);
    }

    fn save(&self, program: &Compiled) -> save::Run {
        let Self { id, timeline, playhead, next_cue: _, context, only_for, parent, then, controls, lines: _ } = self;
        save::Run {
            id: id.0,
            timeline: program.id(*timeline),
            lap_start: playhead.clock.since,
            playhead: (!playhead.is_plain()).then(|| playhead.clone()),
            controls: controls.map(|only| only.map(|player| player.0)),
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
        let fits = |it: &Playhead| it.is_sound(now) && (it.clock.read(now) < timeline.duration || !timeline.looping);
        let playhead = saved.playhead.clone().filter(fits).unwrap_or(Playhead::from(now - elapsed));
        Self {
            id: RunId(saved.id),
            timeline: index,
            next_cue: timeline.cues.partition_point(|cue| cue.time <= playhead.clock.read(now)),
            playhead,
            controls: saved.controls.map(|only| only.map(PlayerId)).filter(|_| !timeline.looping),
            lines: Vec::new(),
            only_for: saved.only_for.map(PlayerId),
            context: Context::restore(&saved.context, &Address::new(Kind::Timeline, "", &saved.timeline), finder),
            parent: saved.parent.map(RunId),
            then: saved.then.as_ref().and_then(|(effects, context)| restore_deferred(effects, context, finder)),
        }
    }
}

impl Runs {
    /// For each run, outputs like those that told of its start and of its playhead.
    pub(crate) fn starts(&self, program: &Compiled) -> impl Iterator<Item = Output> {
        self.all.iter().flat_map(|run| {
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
                openings: Default::default(),
            };
            let since = run.playhead.clock.since;
            let moved = (!run.playhead.is_plain()).then(|| run.playhead_event(program, since));
            [event].into_iter().chain(moved).map(move |event| Output::plain(event, since))
        })
    }
}
