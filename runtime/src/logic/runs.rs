//! Runs of timelines: their starts, cooldowns, cues, loops and ends. Their tracks are the presentation's business.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{self, Cooldown, Reach, Shake, Side};

use super::evaluate::Fault;
use super::timers::Alarm;
use super::turn::{Happening, Notice};
use super::{Context, Logic, Turn};
use crate::program::{Block, Call, Cue, CueAction, Ix};
use crate::{Audience, Event, PlayerId, RunId};

/// Far above real use. It stops timelines that multiply over time, which no single instant would show as a loop.
const MAX_RUNS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Run {
    pub id: RunId,
    pub timeline: Ix<content::Timeline>,
    pub lap_start: Time,
    pub next_cue: usize,
    /// Its source is the run's root.
    pub context: Context,
    /// The one player who gets its client tracks, and those of the runs nested in it.
    pub only_for: Option<PlayerId>,
    pub parent: Option<RunId>,
    /// The caller's callback, with the caller's own context.
    pub then: Option<(Ix<Block>, Context)>,
}

/// A request to start a run.
pub struct Start {
    pub timeline: Ix<content::Timeline>,
    pub context: Context,
    pub parent: Option<RunId>,
    pub then: Option<(Ix<Block>, Context)>,
}

impl Audience {
    /// Who sees and hears a track of a run that is for one player, or for all.
    pub(crate) fn of(side: Side, only_for: Option<PlayerId>) -> Self {
        match side {
            Side::Server => Self::Server,
            Side::Client => only_for.map_or(Self::All, Self::Player),
        }
    }
}

impl Logic {
    /// Only for scrubbing, over a stretch in which nothing happened.
    pub(crate) fn rewind(&mut self, to: Time) {
        self.now = to;
    }
}

impl Turn<'_> {
    pub(super) fn prepare(&mut self, call: &Call, caller: &Context) -> Result<Start, Fault> {
        let source = call.root.map(|root| self.program.levels.objects[root].content.id.shared());
        let declared = &self.program.timelines.all[call.timeline].parameters;
        let context = Context { source, ..self.bind(declared, &call.arguments, caller)? };
        Ok(Start { timeline: call.timeline, context, parent: None, then: None })
    }

    pub fn start(&mut self, start: Start) -> Option<RunId> {
        let Start { timeline: index, mut context, parent, then } = start;
        let timeline = &self.program.timelines.all[index];
        self.cause = Some(&timeline.cause);
        if let Err(reason) = self.admit(index, context.player) {
            self.emit(Event::TimelineRefused { timeline: timeline.id.clone(), reason });
            return None;
        }

        let own_root = timeline.root.map(|root| self.program.levels.objects[root].content.id.shared());
        context.source = context.source.or(own_root);
        let inherited = parent.and_then(|parent| self.logic.runs[self.position(parent)?].only_for);
        let only_for = context.player.filter(|_| timeline.only_triggered_player).or(inherited);
        self.audience = Audience::of(Side::Client, only_for);
        self.run_block(timeline.on_start, &mut context);

        self.logic.runs_started += 1;
        let id = RunId(self.logic.runs_started);
        let names = timeline.parameters.iter().map(|parameter| Arc::clone(&parameter.id));
        self.cause = Some(&timeline.cause);
        self.emit(Event::TimelineStarted {
            timeline: timeline.id.clone(),
            run: id,
            player: context.player,
            only_for,
            root: context.source.clone(),
            parameters: names.zip(context.parameters.iter().cloned()).collect(),
        });
        self.logic.runs.push(Run {
            id,
            timeline: index,
            lap_start: self.logic.now,
            next_cue: 0,
            context,
            only_for,
            parent,
            then,
        });
        self.schedule(self.logic.runs.len() - 1);
        Some(id)
    }

    /// Starts the timeline's cooldown, or says why it cannot run.
    fn admit(&mut self, timeline: Ix<content::Timeline>, player: Option<PlayerId>) -> Result<(), String> {
        if self.logic.runs.len() >= MAX_RUNS {
            return Err(format!("{MAX_RUNS} timelines are running already"));
        }
        let Some(cooldown) = self.program.timelines.all[timeline].cooldown else { return Ok(()) };
        let (now, waiting) = (self.logic.now, player.filter(|_| cooldown.per_player));
        let is_ours = |alarm: &Alarm| matches!(alarm, Alarm::Cooldown(of, who) if (*of, *who) == (timeline, waiting));
        if let Some(timer) = self.logic.timers.iter().find(|timer| timer.due > now && is_ours(&timer.alarm)) {
            return Err(format!("it is cooling down for another {}", timer.due - now));
        }
        self.logic.timers.set(now + self.cooldown_length(cooldown), Alarm::Cooldown(timeline, waiting));
        Ok(())
    }

    fn cooldown_length(&self, Cooldown { min, max, .. }: Cooldown) -> Time {
        let (fewest, most) = self.program.players.clone().map_or((1, 1), |players| players.into_inner());
        let extra = (self.logic.players.len() as u32).saturating_sub(fewest);
        let share = if most > fewest { (f64::from(extra) / f64::from(most - fewest)).min(1.0) } else { 0.0 };
        min + Time::from_seconds((max - min).seconds() * share)
    }

    fn schedule(&mut self, position: usize) {
        let run = &self.logic.runs[position];
        let timeline = &self.program.timelines.all[run.timeline];
        let next = timeline.cues.get(run.next_cue).map(|cue| cue.time);
        if next.is_some() || !(self.logic.rehearsing && run.parent.is_none()) {
            self.logic.timers.set(run.lap_start + next.unwrap_or(timeline.duration), Alarm::Run(run.id));
        }
    }

    fn position(&self, run: RunId) -> Option<usize> {
        self.logic.runs.binary_search_by_key(&run, |run| run.id).ok()
    }

    /// Fires the run's cues of this instant. With none left, it ends the run or starts its next lap.
    pub(super) fn continue_run(&mut self, id: RunId) {
        let Some(position) = self.position(id) else { return };
        let run = &mut self.logic.runs[position];
        let timeline = &self.program.timelines.all[run.timeline];
        let (rest, elapsed) = (&timeline.cues[run.next_cue..], self.logic.now - run.lap_start);
        if !rest.is_empty() {
            let due = &rest[..rest.partition_point(|cue| cue.time <= elapsed)];
            run.next_cue += due.len();
            let (context, only_for) = (run.context.clone(), run.only_for);
            for cue in due {
                self.cause = Some(&cue.cause);
                self.audience = Audience::of(cue.side, only_for);
                self.fire(cue, id, &context).unwrap_or_else(|fault| self.report_fault(fault));
            }
        } else if timeline.looping {
            (run.lap_start, run.next_cue) = (self.logic.now, 0);
        } else {
            let Run { mut context, only_for, then, parent, .. } = self.remove(position, false);
            // Nested runs that outlast it still stop with the run around it.
            self.logic.runs[position..]
                .iter_mut()
                .filter(|run| run.parent == Some(id))
                .for_each(|run| run.parent = parent);
            self.audience = Audience::of(Side::Client, only_for);
            self.run_block(timeline.on_end, &mut context);
            return then.into_iter().for_each(|(block, context)| self.queue_block(block, context));
        }
        self.schedule(position);
    }

    fn fire(&mut self, cue: &Cue, run: RunId, context: &Context) -> Result<(), Fault> {
        match &cue.action {
            CueAction::Effects(_) | CueAction::Marker(_) if self.logic.rehearsing => {}
            CueAction::Effects(block) => self.run_block(*block, &mut context.clone()),
            CueAction::Marker(name) => self.emit_to(self.audience, Event::Marker { run, name: name.clone() }),
            CueAction::Shake { shake, sustain, reach } => self.shake(*shake, *sustain, *reach, context.player)?,
            CueAction::Nest(call) => {
                let mut start = Start { parent: Some(run), ..self.prepare(call, context)? };
                start.context.source = start.context.source.or_else(|| context.source.clone());
                self.pending.push_back(Happening::Start(start));
            }
        }
        Ok(())
    }

    fn shake(&mut self, shake: Ix<Shake>, sustain: Time, reach: Reach, player: Option<PlayerId>) -> Result<(), Fault> {
        let Shake { id, amplitude, frequency, fade_out, .. } = &self.program.declared.shakes[shake];
        let event = Event::Shake {
            shake: id.shared(),
            amplitude: *amplitude,
            frequency: *frequency,
            sustain,
            fade_out: *fade_out,
        };
        match (self.audience, reach, player) {
            (Audience::Player(only), ..) | (_, Reach::TriggeringPlayer, Some(only)) => {
                self.emit_to(Audience::Player(only), event);
            }
            (_, Reach::Radius(radius), Some(centre)) => {
                self.notify(Notice::Near(self.output(event, Audience::All), centre, radius as f32));
            }
            (_, Reach::All, _) => self.emit(event),
            _ if self.logic.rehearsing => self.emit(event),
            _ => return Err("this shake is for the player who set the timeline off, and there is none".into()),
        }
        Ok(())
    }

    fn remove(&mut self, position: usize, stopped: bool) -> Run {
        let run = self.logic.runs.remove(position);
        let timeline = &self.program.timelines.all[run.timeline];
        self.cause = Some(&timeline.cause);
        self.emit(Event::TimelineEnded { timeline: timeline.id.clone(), run: run.id, stopped });
        run
    }

    /// Stops a run and those nested in it. Returns whether it was running.
    pub fn stop(&mut self, id: RunId) -> bool {
        let Some(mut position) = self.position(id) else { return false };
        // A nested run starts after the one around it, so one pass finds them all.
        let mut stopped = vec![self.remove(position, true).id];
        while let Some(run) = self.logic.runs.get(position) {
            if run.parent.is_some_and(|parent| stopped.contains(&parent)) {
                stopped.push(self.remove(position, true).id);
            } else {
                position += 1;
            }
        }
        self.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Run(run) if stopped.contains(&run)));
        self.pending
            .retain(|it| !matches!(it, Happening::Start(Start { parent: Some(run), .. }) if stopped.contains(run)));
        true
    }

    pub(super) fn stop_all(&mut self, timeline: Ix<content::Timeline>) {
        while let Some(run) = self.logic.runs.iter().find(|run| run.timeline == timeline) {
            self.stop(run.id);
        }
    }
}
