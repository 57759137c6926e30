//! Runs of timelines: their starts, cooldowns, cues, loops and ends. Their tracks are the presentation's business.

mod saving;

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{self, Cooldown, Reach, Shake, Side};

use crate::logic::evaluate::Fault;
use crate::logic::timers::Alarm;
use crate::logic::turn::{Happening, Notice};
use crate::logic::{Context, Logic, Turn};
use crate::program::{Block, Call, Compiled, Cue, CueAction, Ix};
use crate::{Audience, Event, PlayerId, RunId};

/// Far above real use. It bounds what the game itself can start.
const MAX_RUNS: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub struct Runs {
    /// In the order of their ids.
    all: Vec<Run>,
    last_id: u64,
}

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

impl Run {
    /// When its next cue that is more than seen and heard is due, or else the end of its lap.
    pub fn next_consequence(&self, program: &Compiled) -> Time {
        let timeline = &program.timelines.all[self.timeline];
        let next = timeline.cues[self.next_cue..].iter().find(|cue| program.matters(cue));
        self.lap_start + next.map_or(timeline.duration, |cue| cue.time)
    }
}

impl Runs {
    pub fn get(&self, id: RunId) -> Option<&Run> {
        Some(&self.all[self.position(id)?])
    }

    fn position(&self, id: RunId) -> Option<usize> {
        self.all.binary_search_by_key(&id, |run| run.id).ok()
    }

    /// Drops runs with nobody hearing of it.
    pub fn retain(&mut self, keep: impl Fn(RunId) -> bool) {
        self.all.retain(|run| keep(run.id));
    }
}

impl Logic {
    /// Each run, with its timeline and how far into its lap it is.
    pub fn runs(&self) -> impl Iterator<Item = (RunId, Ix<content::Timeline>, Time)> {
        self.runs.all.iter().map(|run| (run.id, run.timeline, self.now - run.lap_start))
    }

    /// Whether a run is more than seen and heard.
    pub(super) fn run_matters(&self, program: &Compiled, id: RunId) -> bool {
        let Some(run) = self.runs.get(id) else { return false };
        let timeline = &program.timelines.all[run.timeline];
        // A door that is opened again and again would otherwise pile up runs without end.
        let is_outlasted =
            timeline.only_moves && self.runs.all.iter().any(|it| it.timeline == run.timeline && it.id > id);
        run.then.is_some() || !(timeline.cosmetic || is_outlasted) || self.machines.is_awaited(program, id)
    }
}

pub fn prepare(turn: &mut Turn, call: &Call, caller: &Context) -> Result<Start, Fault> {
    let source = call.root.map(|root| turn.program.levels.objects[root].content.id.shared());
    let declared = &turn.program.timelines.all[call.timeline].parameters;
    let context = Context { source, ..turn.bind(declared, &call.arguments, caller)? };
    Ok(Start { timeline: call.timeline, context, parent: None, then: None })
}

/// Starts a run, and makes the output that says so the cause of all that the run does.
pub fn start(turn: &mut Turn, start: Start) -> Option<RunId> {
    turn.because = start.context.because;
    let id = start_run(turn, start)?;
    turn.logic.runs.all.last_mut()?.context.because = turn.logic.traced;
    Some(id)
}

pub fn start_of(turn: &Turn, run: RunId) -> Option<u64> {
    turn.logic.traced?;
    turn.logic.runs.get(run)?.context.because
}

fn start_run(turn: &mut Turn, start: Start) -> Option<RunId> {
    let Start { timeline: index, mut context, parent, then } = start;
    let timeline = &turn.program.timelines.all[index];
    turn.cause = Some(&timeline.cause);
    if let Err(reason) = admit(turn, index, context.player) {
        turn.emit(Event::TimelineRefused { timeline: timeline.id.clone(), reason });
        return None;
    }

    let own_root = timeline.root.map(|root| turn.program.levels.objects[root].content.id.shared());
    context.source = context.source.or(own_root);
    let inherited = parent.and_then(|parent| turn.logic.runs.all[turn.logic.runs.position(parent)?].only_for);
    let only_for = if timeline.only_triggered_player { context.player.or(inherited) } else { inherited };
    turn.audience = Audience::of(Side::Client, only_for);
    turn.run_block(timeline.on_start, &mut context);

    turn.logic.runs.last_id += 1;
    let id = RunId(turn.logic.runs.last_id);
    let names = timeline.parameters.iter().map(|parameter| Arc::clone(&parameter.id));
    turn.cause = Some(&timeline.cause);
    turn.emit(Event::TimelineStarted {
        timeline: timeline.id.clone(),
        run: id,
        player: context.player,
        only_for,
        root: context.source.clone(),
        parameters: names.zip(context.parameters.iter().cloned()).collect(),
    });
    turn.logic.runs.all.push(Run {
        id,
        timeline: index,
        lap_start: turn.logic.now,
        next_cue: 0,
        context,
        only_for,
        parent,
        then,
    });
    schedule(turn, turn.logic.runs.all.len() - 1);
    Some(id)
}

/// Starts the timeline's cooldown, or says why it cannot run.
fn admit(turn: &mut Turn, timeline: Ix<content::Timeline>, player: Option<PlayerId>) -> Result<(), String> {
    if turn.logic.runs.all.len() >= MAX_RUNS {
        return Err(format!("{MAX_RUNS} timelines are running already"));
    }
    let Some(cooldown) = turn.program.timelines.all[timeline].cooldown else { return Ok(()) };
    let (now, waiting) = (turn.logic.now, if cooldown.per_player { player } else { None });
    let is_ours = |alarm: &Alarm| matches!(alarm, Alarm::Cooldown(of, who) if (*of, *who) == (timeline, waiting));
    if let Some(timer) = turn.logic.timers.iter().find(|timer| timer.due > now && is_ours(&timer.alarm)) {
        return Err(format!("it is cooling down for another {}", timer.due - now));
    }
    let due = now + cooldown_length(turn, cooldown);
    turn.logic.timers.set(due, Alarm::Cooldown(timeline, waiting));
    Ok(())
}

fn cooldown_length(turn: &Turn, Cooldown { min, max, .. }: Cooldown) -> Time {
    let (fewest, most) = turn.program.players.clone().map_or((1, 1), |players| players.into_inner());
    let extra = (turn.logic.players.len() as u32).saturating_sub(fewest);
    let share = if most > fewest { (f64::from(extra) / f64::from(most - fewest)).min(1.0) } else { 0.0 };
    min + Time::from_seconds((max - min).seconds() * share)
}

fn schedule(turn: &mut Turn, position: usize) {
    let run = &turn.logic.runs.all[position];
    let timeline = &turn.program.timelines.all[run.timeline];
    let next = timeline.cues.get(run.next_cue).map(|cue| cue.time);
    if next.is_some() || !(turn.logic.rehearsing && run.parent.is_none()) {
        turn.logic.timers.set(run.lap_start + next.unwrap_or(timeline.duration), Alarm::Run(run.id));
    }
}

/// Fires the run's cues of this instant. With none left, it ends the run or starts its next lap.
pub fn resume(turn: &mut Turn, id: RunId) {
    let Some(position) = turn.logic.runs.position(id) else { return };
    let run = &mut turn.logic.runs.all[position];
    let timeline = &turn.program.timelines.all[run.timeline];
    let (rest, elapsed) = (&timeline.cues[run.next_cue..], turn.logic.now - run.lap_start);
    if !rest.is_empty() {
        let due = &rest[..rest.partition_point(|cue| cue.time <= elapsed)];
        run.next_cue += due.len();
        let (context, only_for) = (run.context.clone(), run.only_for);
        for cue in due {
            turn.cause = Some(&cue.cause);
            turn.audience = Audience::of(cue.side, only_for);
            fire(turn, cue, id, &context).unwrap_or_else(|fault| turn.report_fault(fault));
        }
    } else if timeline.looping {
        (run.lap_start, run.next_cue) = (turn.logic.now, 0);
    } else {
        let Run { mut context, only_for, then, parent, .. } = remove(turn, position, false);
        // Nested runs that outlast it still stop with the run around it.
        for nested in &mut turn.logic.runs.all[position..] {
            if nested.parent == Some(id) {
                nested.parent = parent;
            }
        }
        turn.audience = Audience::of(Side::Client, only_for);
        turn.run_block(timeline.on_end, &mut context);
        if let Some((block, context)) = then {
            turn.queue_block(block, context);
        }
        return;
    }
    schedule(turn, position);
}

fn fire(turn: &mut Turn, cue: &Cue, run: RunId, context: &Context) -> Result<(), Fault> {
    match &cue.action {
        CueAction::Effects(_) | CueAction::Marker(_) if turn.logic.rehearsing => {}
        CueAction::Effects(block) => turn.run_block(*block, &mut context.clone()),
        CueAction::Marker(name) => turn.emit_to(turn.audience, Event::Marker { run, name: name.clone() }),
        CueAction::Shake { shake, sustain, reach } => fire_shake(turn, *shake, *sustain, *reach, context.player)?,
        CueAction::Nest(call) => {
            let mut start = Start { parent: Some(run), ..prepare(turn, call, context)? };
            start.context.source = start.context.source.or_else(|| context.source.clone());
            turn.pending.push_back(Happening::Start(start));
        }
    }
    Ok(())
}

fn fire_shake(
    turn: &mut Turn,
    shake: Ix<Shake>,
    sustain: Time,
    reach: Reach,
    player: Option<PlayerId>,
) -> Result<(), Fault> {
    let Shake { id, amplitude, frequency, fade_out, .. } = &turn.program.declared.shakes[shake];
    let event =
        Event::Shake { shake: id.shared(), amplitude: *amplitude, frequency: *frequency, sustain, fade_out: *fade_out };
    match (turn.audience, reach, player) {
        (Audience::Player(only), ..) | (_, Reach::TriggeringPlayer, Some(only)) => {
            turn.emit_to(Audience::Player(only), event);
        }
        (_, Reach::Radius(radius), Some(centre)) => {
            turn.notify(Notice::Near(turn.output(event, Audience::All), centre, radius as f32));
        }
        (_, Reach::All, _) => turn.emit(event),
        _ if turn.logic.rehearsing => turn.emit(event),
        _ => return Err("this shake is for the player who set the timeline off, and there is none".into()),
    }
    Ok(())
}

fn remove(turn: &mut Turn, position: usize, stopped: bool) -> Run {
    let run = turn.logic.runs.all.remove(position);
    let timeline = &turn.program.timelines.all[run.timeline];
    turn.cause = Some(&timeline.cause);
    turn.emit(Event::TimelineEnded { timeline: timeline.id.clone(), run: run.id, stopped });
    run
}

/// Stops a run and those nested in it. Returns whether it was running.
pub fn stop(turn: &mut Turn, id: RunId) -> bool {
    let Some(mut position) = turn.logic.runs.position(id) else { return false };
    // A nested run starts after the one around it, so one pass finds them all.
    let mut stopped = vec![remove(turn, position, true).id];
    while let Some(run) = turn.logic.runs.all.get(position) {
        if run.parent.is_some_and(|parent| stopped.contains(&parent)) {
            stopped.push(remove(turn, position, true).id);
        } else {
            position += 1;
        }
    }
    turn.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Run(run) if stopped.contains(&run)));
    turn.pending.retain(|it| !matches!(it, Happening::Start(Start { parent: Some(run), .. }) if stopped.contains(run)));
    true
}

pub fn stop_all(turn: &mut Turn, timeline: Ix<content::Timeline>) {
    while let Some(run) = turn.logic.runs.all.iter().find(|run| run.timeline == timeline) {
        stop(turn, run.id);
    }
}
