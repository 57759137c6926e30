//! Runs of timelines: their starts, cooldowns, cues, loops and ends. Their tracks are the presentation's business.

mod clips;
mod cues;
mod following;
mod hastening;
mod playhead;
mod saving;
mod seeking;

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{self, Cooldown, Side};

pub use self::clips::say_lines_under_way;
pub use self::following::RunState;
pub use self::playhead::{Playhead, end_wait};
use self::playhead::{retime, tell_moves};
pub use self::seeking::{pause, seek, skip};
use crate::logic::evaluate::Fault;
use crate::logic::timers::Alarm;
use crate::logic::turn::Happening;
use crate::logic::{Context, Logic, Turn, dialogue};
use crate::program::{Block, Call, Compiled, Cue, CueAction, Ix};
use crate::{Audience, Event, PlayerId, RunId, Speech};

/// Far above real use. It bounds what the game itself can start.
const MAX_RUNS: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub struct Runs {
    /// In the order of their ids.
    all: Vec<Run>,
    last_id: u64,
    /// The players whom the game has been told to keep still.
    controlled: Vec<PlayerId>,
    /// Within a turn, the runs whose playheads the game has yet to hear of.
    moved: Vec<RunId>,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub id: RunId,
    pub timeline: Ix<content::Timeline>,
    pub playhead: Playhead,
    pub next_cue: usize,
    /// Its source is the run's root.
    pub context: Context,
    /// The one player who gets its client tracks, and those of the runs nested in it.
    pub only_for: Option<PlayerId>,
    pub parent: Option<RunId>,
    /// The caller's callback, with the caller's own context.
    pub then: Option<(Ix<Block>, Context)>,
    /// If it takes control: the one player whom it takes it from, unless that is all of them.
    pub controls: Option<Option<PlayerId>>,
    /// The words of its line clips that are on, by the clips' positions.
    lines: Vec<(usize, Speech)>,
}

/// A request to start a run.
pub struct Start {
    pub timeline: Ix<content::Timeline>,
    pub context: Context,
    pub parent: Option<RunId>,
    pub then: Option<(Ix<Block>, Context)>,
    /// For a clip's run, where it begins and how it goes.
    pub playhead: Option<Box<Playhead>>,
    /// For one that a locked conversation plays, that conversation's owner.
    pub keeps: Option<Option<PlayerId>>,
}

impl Start {
    pub fn new(timeline: Ix<content::Timeline>, context: Context) -> Self {
        Self { timeline, context, parent: None, then: None, playhead: None, keeps: None }
    }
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
    fn cues_to_come<'p>(&self, program: &'p Compiled) -> &'p [Cue] {
        let rest = &program.timelines.all[self.timeline].cues[self.next_cue..];
        // What is right at a cut belongs to the clip that begins there.
        self.playhead.cut.map_or(rest, |cut| &rest[..rest.partition_point(|cue| cue.time < cut)])
    }

    /// When it next does anything. `None` while it waits for an input.
    pub fn next_due(&self, program: &Compiled) -> Option<Time> {
        self.due_at(self.cues_to_come(program).first().map_or_else(|| self.end(program), |cue| cue.time))
    }

    /// When its next hold or cue that is more than seen and heard is due, or else the end of its lap.
    pub fn next_consequence(&self, program: &Compiled) -> Option<Time> {
        self.due_at(self.time_of_consequence(program).unwrap_or_else(|| self.end(program)))
    }

    fn time_of_consequence(&self, program: &Compiled) -> Option<Time> {
        Some(self.cues_to_come(program).iter().find(|cue| cue.action.is_a_hold() || program.matters(cue))?.time)
    }
}

impl Runs {
    pub fn iter(&self) -> impl Iterator<Item = &Run> {
        self.all.iter()
    }

    /// Whether a run, or one that its clips play, waits for a line or a conversation.
    pub fn is_waiting(&self, id: RunId) -> bool {
        self.below(id, |run| run.playhead.is_a_clip).into_iter().any(|position| self.all[position].playhead.is_held())
    }

    pub fn get(&self, id: RunId) -> Option<&Run> {
        Some(&self.all[self.position(id)?])
    }

    /// Whether a run is of that timeline, or is nested in one that is.
    pub fn is_within(&self, id: RunId, timeline: Ix<content::Timeline>) -> bool {
        let outer = |run: &&Run| self.get(run.parent.filter(|parent| *parent < run.id)?);
        std::iter::successors(self.get(id), outer).any(|run| run.timeline == timeline)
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
        self.runs.all.iter().map(|run| (run.id, run.timeline, run.playhead.clock.read(self.now)))
    }

    pub fn root_of(&self, run: RunId) -> Option<&str> {
        self.runs.get(run)?.context.source.as_deref()
    }

    pub fn is_paused(&self, run: RunId) -> bool {
        self.runs.get(run).is_some_and(|run| run.playhead.paused)
    }

    /// The runs that matter and that have no timer, since they wait for an input.
    pub(super) fn waiting_runs<'a>(&'a self, program: &'a Compiled) -> impl Iterator<Item = &'a Run> {
        let still = self.runs.all.iter().filter(|run| run.playhead.clock.speed == 0.0);
        still.filter(|run| !self.is_timed(run.id) && self.run_matters(program, run.id))
    }

    pub(super) fn is_timed(&self, run: RunId) -> bool {
        self.timers.iter().any(|it| matches!(it.alarm, Alarm::Run(id) if id == run))
    }

    /// Whether a run is more than seen and heard.
    pub(super) fn run_matters(&self, program: &Compiled, id: RunId) -> bool {
        let Some(run) = self.runs.get(id) else { return false };
        let timeline = &program.timelines.all[run.timeline];
        // A door that is opened again and again would otherwise pile up runs without end.
        let is_outlasted = timeline.only_moves
            && !run.playhead.is_a_clip
            && self.runs.all.iter().any(|it| it.timeline == run.timeline && it.id > id);
        let is_awaited = || self.machines.is_awaited(program, id) || self.dialogue.is_watching(id);
        run.then.is_some() || run.controls.is_some() || !(timeline.cosmetic || is_outlasted) || is_awaited()
    }
}

pub fn prepare(turn: &mut Turn, call: &Call, caller: &Context) -> Result<Start, Fault> {
    let source = call.root.map(|root| turn.program.levels.objects[root].content.id.shared());
    let declared = &turn.program.timelines.all[call.timeline].parameters;
    let context = Context { source, ..turn.bind(declared, &call.arguments, caller)? };
    Ok(Start::new(call.timeline, context))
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
    let Start { timeline: index, mut context, parent, then, playhead, keeps } = start;
    let (timeline, playhead) =
        (&turn.program.timelines.all[index], playhead.map_or(Playhead::from(turn.logic.now), |it| *it));
    let is_a_repeat = playhead.done_until.is_some();
    tell_moves(turn);
    turn.cause = Some(&timeline.cause);
    if !is_a_repeat && let Err(reason) = admit(turn, index, context.player) {
        turn.emit(Event::TimelineRefused { timeline: timeline.id.clone(), reason });
        return None;
    }

    let own_root = timeline.root.map(|root| turn.program.levels.objects[root].content.id.shared());
    context.source = context.source.or(own_root);
    let inherited = parent.and_then(|parent| turn.logic.runs.all[turn.logic.runs.position(parent)?].only_for);
    let only_for = if timeline.only_triggered_player { context.player.or(inherited) } else { inherited };
    turn.audience = Audience::of(Side::Client, only_for);
    apply_once(turn, timeline.on_start, &mut context, is_a_repeat);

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
        // Logic knows no track's value, so the session fills these in.
        openings: Default::default(),
    });
    let (position, is_a_clip, from) = (turn.logic.runs.all.len(), playhead.is_a_clip, playhead.clock.at);
    turn.logic.runs.all.push(Run {
        id,
        timeline: index,
        playhead,
        next_cue: timeline.cues.partition_point(|cue| cue.time < from),
        context,
        only_for,
        parent,
        then,
        controls: if timeline.takes_control { Some(only_for) } else { keeps },
        lines: Vec::new(),
    });
    if is_a_clip {
        retime(turn, id);
        clips::say_lines_of(turn, position);
    } else {
        schedule(turn, position);
    }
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
    let stays = turn.logic.rehearsing && run.parent.is_none() && run.cues_to_come(turn.program).is_empty();
    if let Some(due) = run.next_due(turn.program).filter(|_| !stays) {
        turn.logic.timers.set(due.max(turn.logic.now), Alarm::Run(run.id));
    }
}

/// Ends the run's wait for a line, or fires its next cues. With none left, it ends the run or starts its next lap.
pub fn resume(turn: &mut Turn, id: RunId) {
    let Some(position) = turn.logic.runs.position(id) else { return };
    let run = &mut turn.logic.runs.all[position];
    let (timeline, rest) = (&turn.program.timelines.all[run.timeline], run.cues_to_come(turn.program));
    if run.playhead.line_ends.take().is_some() {
        return retime(turn, id);
    } else if let Some(first) = rest.first() {
        let due = &rest[..rest.partition_point(|cue| cue.time == first.time)];
        run.next_cue += due.len();
        let (context, only_for) = (run.context.clone(), run.only_for);
        for cue in due {
            turn.cause = Some(&cue.cause);
            turn.audience = Audience::of(cue.side, only_for);
            cues::fire(turn, cue, position, &context).unwrap_or_else(|fault| turn.report_fault(fault));
        }
        if turn.logic.runs.all[position].playhead.is_held() {
            return retime(turn, id);
        }
    } else if wait_for_clips(turn, id, &timeline.cues) {
        return;
    } else if timeline.looping && !turn.logic.runs.all[position].playhead.is_a_clip {
        let run = &mut turn.logic.runs.all[position];
        run.playhead.restart(turn.logic.now);
        run.next_cue = 0;
    } else {
        return finish(turn, position);
    }
    schedule(turn, position);
}

/// A run's clips end with it, and go first. Returns whether there is one to wait for.
fn wait_for_clips(turn: &mut Turn, id: RunId, cues: &[Cue]) -> bool {
    if !cues.iter().any(|cue| matches!(cue.action, CueAction::Nest(_, Some(_)))) {
        return false;
    }
    let runs = &turn.logic.runs;
    let clips =
        Vec::from_iter(runs.below(id, |run| run.playhead.is_a_clip).into_iter().skip(1).map(|at| runs.all[at].id));
    let next = turn.logic.timers.iter().find(|timer| matches!(timer.alarm, Alarm::Run(run) if clips.contains(&run)));
    if let Some(due) = next.map(|timer| timer.due) {
        turn.logic.timers.set(due, Alarm::Run(id));
    }
    !clips.is_empty()
}

/// A run that its clip cuts short counts as stopped, and so does a lap of a loop that a clip plays.
fn finish(turn: &mut Turn, position: usize) {
    let run = &mut turn.logic.runs.all[position];
    let (id, timeline, end) = (run.id, &turn.program.timelines.all[run.timeline], run.end(turn.program));
    // A fast run may be a microsecond past it, and would hold another value for that.
    if run.playhead.clock.read(turn.logic.now) != end {
        run.playhead.stop_at(end, turn.logic.now);
        turn.logic.runs.note_moved(id);
    }
    let is_cut = end < timeline.duration || timeline.looping;
    let Run { mut context, only_for, then, parent, playhead, .. } = remove(turn, position, is_cut);
    // Nested runs that outlast it still stop with the run around it.
    for nested in turn.logic.runs.all[position..].iter_mut().filter(|nested| nested.parent == Some(id)) {
        nested.parent = parent;
    }
    if !is_cut {
        turn.audience = Audience::of(Side::Client, only_for);
        apply_once(turn, timeline.on_end, &mut context, playhead.done_until >= Some(end));
    }
    if let Some((block, context)) = then {
        turn.queue_block(block, context);
    }
}

/// Start or end effects. If a seek back has brought them round again, only those apply that tracks depend on.
fn apply_once(turn: &mut Turn, block: Ix<Block>, context: &mut Context, is_a_repeat: bool) {
    let rehearsing = turn.logic.rehearsing;
    turn.logic.rehearsing |= is_a_repeat;
    turn.run_block(block, context);
    turn.logic.rehearsing = rehearsing;
}

fn remove(turn: &mut Turn, position: usize, stopped: bool) -> Run {
    tell_moves(turn);
    let run = turn.logic.runs.all.remove(position);
    let timeline = &turn.program.timelines.all[run.timeline];
    turn.cause = Some(&timeline.cause);
    turn.emit(Event::TimelineEnded { timeline: timeline.id.clone(), run: run.id, stopped });
    if turn.program.timelines.talks {
        dialogue::end_for_a_run(turn, run.id);
    }
    run
}

/// Stops a run and those nested in it. Returns whether it was running.
pub fn stop(turn: &mut Turn, id: RunId) -> bool {
    let Some(run) = turn.logic.runs.get(id) else { return false };
    let outer = run.parent.filter(|_| run.playhead.is_a_clip);
    let positions = turn.logic.runs.below(id, |_| true);
    stop_each(turn, &positions);
    // It may have been what its family waited for.
    if let Some(outer) = outer {
        retime(turn, outer);
    }
    true
}

/// Stops the runs that a run's clips play. What their cues have started goes on.
fn stop_clips(turn: &mut Turn, id: RunId) {
    let runs = &mut *turn.logic.runs;
    let clips = Vec::from_iter(runs.below(id, |run| run.playhead.is_a_clip).into_iter().skip(1));
    let ids = Vec::from_iter(clips.iter().map(|position| Some(runs.all[*position].id)));
    runs.all.iter_mut().filter(|run| ids.contains(&run.parent)).for_each(|run| run.parent = Some(id));
    stop_each(turn, &clips);
}

fn stop_each(turn: &mut Turn, positions: &[usize]) {
    let remove = |(gone, position): (usize, &usize)| remove(turn, position - gone, true).id;
    let stopped = Vec::from_iter(positions.iter().enumerate().map(remove));
    turn.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Run(run) if stopped.contains(&run)));
    turn.pending.retain(|it| !matches!(it, Happening::Start(Start { parent: Some(run), .. }) if stopped.contains(run)));
}

/// Tells the game what has come of a turn, once that has settled.
#[inline]
pub fn conclude(turn: &mut Turn) {
    if !turn.is_winding {
        tell_moves(turn);
    }
    if turn.program.timelines.take_control || !turn.logic.runs.controlled.is_empty() {
        clips::tell_control(turn);
    }
}

pub fn stop_all(turn: &mut Turn, timeline: Ix<content::Timeline>) {
    while let Some(run) = turn.logic.runs.all.iter().find(|run| run.timeline == timeline) {
        stop(turn, run.id);
    }
}
