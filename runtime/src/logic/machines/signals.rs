//! Has each signal settle before the next, however many are raised in one instant.
//!
//! A quest counts a signal at once if it can, so that the next effect sees it. If an earlier signal is still settling, every
//! other quest is offered it again afterwards, and one in which that signal finished a task hears it only then.

use std::collections::VecDeque;
use std::mem;

use throughline_schemas::content::Signal;

use super::tasks;
use crate::logic::turn::Happening;
use crate::logic::{Turn, audit};
use crate::program::{Ix, Resource};
use crate::{Cause, Event, PlayerId};

/// The signals of a turn that wait to be counted.
#[derive(Default)]
pub struct Signals<'a> {
    waiting: VecDeque<Raised<'a>>,
    /// Where the next one goes. What a signal leads to is part of its settling, and so goes before what waited already.
    place: usize,
    /// One has been counted, and not all that follows from it has happened yet.
    is_settling: bool,
    /// The serials of the instances in which a signal has finished or reopened a task since then.
    unsettled: Vec<u64>,
}

struct Raised<'a> {
    signal: Ix<Signal>,
    reverted: bool,
    player: Option<PlayerId>,
    cause: Option<&'a Cause>,
    /// While tracing, the output that told of it.
    output: Option<u64>,
    /// The serials of the instances that have counted it, or that were started after it.
    past: Vec<u64>,
}

impl Signals<'_> {
    /// What is raised from now on follows from the signal that was counted last.
    pub fn begin_consequences(&mut self) {
        self.place = 0;
    }

    /// Keeps a new instance from the signals that were raised just before it started.
    pub(super) fn exclude(&mut self, serial: u64) {
        for raised in self.waiting.iter_mut().take(self.place) {
            raised.past.push(serial);
        }
    }
}

/// One that no player is behind counts for every player's own quests.
pub fn raise(turn: &mut Turn, signal: Ix<Signal>, reverted: bool, player: Option<PlayerId>) {
    turn.emit(Event::Signal { signal: turn.program.id(signal), reverted });
    audit::write(turn, Resource::Signal(signal));
    let mut raised =
        Raised { signal, reverted, player, cause: turn.cause, output: turn.logic.traced, past: Vec::new() };
    if mem::replace(&mut turn.signals.is_settling, true) {
        count(turn, &mut raised);
        turn.signals.waiting.insert(turn.signals.place, raised);
        turn.signals.place += 1;
    } else {
        turn.pending.push_back(Happening::SignalCounted);
        count(turn, &mut raised);
    }
}

/// For when no effect is pending and no transition is open. Returns whether a signal was waiting.
#[inline]
pub fn count_next(turn: &mut Turn) -> bool {
    if !turn.signals.is_settling {
        return false;
    }
    turn.signals.unsettled.clear();
    turn.signals.place = 0;
    match turn.signals.waiting.pop_front() {
        Some(mut raised) => count(turn, &mut raised),
        None => turn.signals.is_settling = false,
    }
    turn.signals.is_settling
}

fn count<'a>(turn: &mut Turn<'a>, raised: &mut Raised<'a>) {
    (turn.actor, turn.cause) = (raised.player.or(turn.actor), raised.cause);
    let outer = mem::replace(&mut turn.because, raised.output);
    audit::exempt(turn, |turn| {
        for position in 0..turn.logic.machines.instances.len() {
            let (program, instance) = (turn.program, &turn.logic.machines.instances[position]);
            let serial = instance.serial;
            if !instance.listens_for(program, raised.signal, raised.player)
                || raised.past.contains(&serial)
                || turn.signals.unsettled.contains(&serial)
            {
                continue;
            }
            let (progress, player) = (instance.progress(program), instance.owner.or(raised.player));
            if tasks::count_signal(turn, position, raised.signal, raised.reverted, player) {
                raised.past.push(serial);
            }
            if turn.logic.machines.instances[position].progress(program) != progress {
                turn.signals.unsettled.push(serial);
            }
        }
    });
    turn.because = outer;
}
