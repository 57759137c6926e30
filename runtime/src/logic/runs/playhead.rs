//! Where a run is in its timeline, and what keeps it there: a pause, a line or a choice.
//!
//! A run and those that its clips play are a *family*, which waits as one.

use std::hash::Hash;

use serde::{Deserialize, Serialize};
use throughline_schemas::Time;

use super::{Run, RunState, Runs, schedule};
use crate::clock::Clock;
use crate::logic::timers::Alarm;
use crate::logic::{Key, Turn};
use crate::program::{Compiled, Excerpt};
use crate::{Event, RunId};

/// It holds no ids, so a save game keeps it as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Playhead {
    pub clock: Clock,
    /// Where it would be had it never waited. Only a pause stops this.
    unheld: Clock,
    /// Each time at which it has waited in this lap, with how far it was behind afterwards.
    lags: Vec<(Time, Time)>,
    /// Whenever it moves.
    pub speed: f64,
    /// A clip of its parent plays it.
    pub is_a_clip: bool,
    /// Where that clip ends, if that is before the timeline does.
    pub cut: Option<Time>,
    pub paused: bool,
    /// By `unheld`, when the line that it waits for is over.
    pub line_ends: Option<Time>,
    pub waits_for_talk: bool,
    /// After a seek back: up to where its effects have been applied already.
    pub done_until: Option<Time>,
}

impl Playhead {
    pub fn from(now: Time) -> Self {
        Self {
            clock: Clock::from(now),
            unheld: Clock::from(now),
            lags: Vec::new(),
            speed: 1.0,
            is_a_clip: false,
            cut: None,
            paused: false,
            line_ends: None,
            waits_for_talk: false,
            done_until: None,
        }
    }

    /// For the run that a clip at that time plays. It is cut off where this one is.
    pub(super) fn of_a_clip(&self, now: Time, time: Time, Excerpt { from, cut, speed }: Excerpt, length: Time) -> Self {
        let within = |own: Time| from + (own - time).scaled(speed);
        let cut = cut.into_iter().chain(self.cut.map(within).filter(|cut| *cut < length)).min();
        let done_until = self.done_until.filter(|done| *done >= time).map(within);
        let clock = Clock { at: from, since: now, speed: self.speed * speed };
        Self { clock, unheld: clock, speed: clock.speed, is_a_clip: true, cut, done_until, ..Self::from(now) }
    }

    /// Whether the time of its lap's start says all there is to say of it.
    pub fn is_plain(&self) -> bool {
        *self == Self::from(self.clock.since) && self.clock.since >= Time::ZERO
    }

    pub fn is_held(&self) -> bool {
        self.line_ends.is_some() || self.waits_for_talk
    }

    /// Whether a save game's numbers are such as a session gives.
    pub(super) fn is_sound(&self, now: Time) -> bool {
        let goes_on = |it: Clock| it.at >= Time::ZERO && it.since <= now && (it.speed == 0.0 || it.speed == self.speed);
        self.speed.is_finite() && self.speed > 0.0 && goes_on(self.clock) && goes_on(self.unheld)
    }

    /// How long it has waited makes no difference to what follows, and the rest of a line is in its timer.
    pub(super) fn key(&self, key: &mut Key) {
        let Self { clock, unheld: _, lags: _, speed, is_a_clip, cut, paused, line_ends, waits_for_talk, done_until } =
            self;
        let standing = (clock.speed == 0.0).then_some(clock.at);
        let is_usual = standing.is_none() && !is_a_clip && *speed == 1.0 && done_until.is_none();
        is_usual.hash(key);
        if !is_usual {
            (standing, speed.to_bits(), is_a_clip, cut, paused, line_ends.is_some(), waits_for_talk, done_until)
                .hash(key);
        }
    }

    /// How long it has waited since it passed a time. Lines, sounds and loops go on meanwhile.
    pub fn waited_since(&self, time: Time, now: Time) -> Time {
        let before = self.lags.iter().rfind(|(at, _)| *at < time).map_or(Time::ZERO, |(_, lag)| *lag);
        (self.unheld.read(now) - self.clock.read(now) - before).max(Time::ZERO)
    }

    /// Stops at a cue's very time, which a fast run may have passed by a microsecond.
    pub(super) fn stop_at(&mut self, time: Time, now: Time) {
        self.clock = Clock { at: time, since: now, speed: 0.0 };
    }

    pub(super) fn hold_for(&mut self, length: Time, now: Time) {
        self.line_ends = self.line_ends.max(Some(self.unheld.read(now) + length));
    }

    /// Begins a lap.
    pub(super) fn restart(&mut self, now: Time) {
        let clock = Clock { speed: self.speed, ..Clock::from(now) };
        *self = Self { clock, unheld: clock, speed: self.speed, paused: self.paused, ..Self::from(now) };
    }

    /// Puts it where it would be so much later.
    pub(super) fn wind(&mut self, by: Time) {
        self.clock.since = self.clock.since - by;
        self.unheld.since = self.unheld.since - by;
    }

    /// Returns whether anything changed.
    fn set_going(&mut self, is_held: bool, now: Time) -> bool {
        let before = (self.clock, self.unheld);
        self.unheld.set_speed(now, if self.paused { 0.0 } else { self.speed });
        self.clock.set_speed(now, if self.paused || is_held { 0.0 } else { self.speed });
        let lag = self.unheld.read(now) - self.clock.read(now);
        if !is_held && lag > self.lags.last().map_or(Time::ZERO, |(_, lag)| *lag) {
            self.lags.push((self.clock.read(now), lag));
        }
        before != (self.clock, self.unheld)
    }
}

impl Run {
    /// Where it stops: at its timeline's end, or its clip's.
    pub(super) fn end(&self, program: &Compiled) -> Time {
        let duration = program.timelines.all[self.timeline].duration;
        self.playhead.cut.map_or(duration, |cut| cut.min(duration))
    }

    /// When it comes to a time, or before that, when its wait for a line is over. `None` while only an input can end its wait.
    pub(super) fn due_at(&self, time: Time) -> Option<Time> {
        match self.playhead.line_ends {
            Some(end) => self.playhead.unheld.reaches(end),
            None if self.playhead.waits_for_talk => None,
            None => self.playhead.clock.reaches(time),
        }
    }

    pub(super) fn playhead_event(&self, program: &Compiled, now: Time) -> Event {
        let (timeline, clock) = (program.timelines.all[self.timeline].id.clone(), self.playhead.clock);
        let state = Some(RunState::of(self));
        Event::Playhead { timeline, run: self.id, at: clock.read(now), speed: clock.speed, state }
    }
}

impl Runs {
    /// The run whose clips play this one, however deep, or else itself.
    pub(in crate::logic) fn head(&self, id: RunId) -> RunId {
        let outer = |id: &RunId| self.get(*id).filter(|run| run.playhead.is_a_clip)?.parent.filter(|it| it < id);
        std::iter::successors(Some(id), outer).last().unwrap_or(id)
    }

    /// The positions of a run and of those below it, as far down as `follows` allows.
    pub(super) fn below(&self, id: RunId, follows: impl Fn(&Run) -> bool) -> Vec<usize> {
        let mut found = Vec::from_iter(self.position(id));
        // A nested run starts after the one around it, so one pass finds them all.
        for (position, run) in self.all.iter().enumerate().skip(found.first().map_or(usize::MAX, |first| first + 1)) {
            if follows(run) && found.iter().any(|outer| Some(self.all[*outer].id) == run.parent) {
                found.push(position);
            }
        }
        found
    }

    /// For a restored game, in which the run that others waited for may be gone.
    pub(super) fn end_lost_waits(&mut self, now: Time) {
        for position in 0..self.all.len() {
            let run = &self.all[position];
            if run.playhead.clock.speed == 0.0 && !self.is_waiting(self.head(run.id)) {
                self.all[position].playhead.set_going(false, now);
            }
        }
    }

    pub(super) fn note_moved(&mut self, id: RunId) {
        if !self.moved.contains(&id) {
            self.moved.push(id);
        }
    }
}

/// Stops or starts each run of a family, for when a wait or a pause of one of them has begun or ended.
pub(super) fn retime(turn: &mut Turn, member: RunId) {
    let (runs, now) = (&*turn.logic.runs, turn.logic.now);
    let family = runs.below(runs.head(member), |run| run.playhead.is_a_clip);
    let is_held = family.iter().any(|position| runs.all[*position].playhead.is_held());
    for position in family {
        let run = &mut turn.logic.runs.all[position];
        let id = run.id;
        if run.playhead.set_going(is_held, now) || id == member {
            turn.logic.runs.note_moved(id);
            turn.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Run(run) if run == id));
            schedule(turn, position);
        }
    }
}

/// Lets a run go on whose conversation is over. Returns whether there was one.
#[inline]
pub fn end_wait(turn: &mut Turn) -> bool {
    if !turn.program.timelines.talks {
        return false;
    }
    let is_over = |run: &Run| run.playhead.waits_for_talk && !turn.logic.dialogue.is_talking_for(run.id);
    let Some(position) = turn.logic.runs.all.iter().position(is_over) else { return false };
    turn.logic.runs.all[position].playhead.waits_for_talk = false;
    retime(turn, turn.logic.runs.all[position].id);
    true
}

/// Tells of the playheads that have jumped, stopped or gone on. A skip moves them many times, and tells only when a
/// value depends on it: before a run starts or ends, and at last.
#[inline]
pub(super) fn tell_moves(turn: &mut Turn) {
    if turn.logic.runs.moved.is_empty() {
        return;
    }
    for id in std::mem::take(&mut turn.logic.runs.moved) {
        let Some(run) = turn.logic.runs.get(id) else { continue };
        turn.cause = Some(&turn.program.timelines.all[run.timeline].cause);
        turn.emit(run.playhead_event(turn.program, turn.logic.now));
    }
}
