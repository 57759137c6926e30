//! Has each signal settle before the next is counted, however many are raised in one instant.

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
}

struct Raised<'a> {
    signal: Ix<Signal>,
    reverted: bool,
    player: Option<PlayerId>,
    cause: Option<&'a Cause>,
    /// While tracing, the output that told of it.
    output: Option<u64>,
}

impl Signals<'_> {
    /// What is raised from now on follows from the signal that was counted last.
    pub fn begin_consequences(&mut self) {
        self.place = 0;
    }
}

/// One that no player is behind counts for every player's own quests.
pub fn raise(turn: &mut Turn, signal: Ix<Signal>, reverted: bool, player: Option<PlayerId>) {
    turn.emit(Event::Signal { signal: turn.program.id(signal), reverted });
    audit::write(turn, Resource::Signal(signal));
    let (raised, signals) =
        (Raised { signal, reverted, player, cause: turn.cause, output: turn.logic.traced }, &mut turn.signals);
    if mem::replace(&mut signals.is_settling, true) {
        signals.waiting.insert(signals.place, raised);
        signals.place += 1;
    } else {
        count(turn, raised);
    }
}

/// For when no effect is pending and no transition is open. Returns whether a signal was waiting.
#[inline]
pub fn count_next(turn: &mut Turn) -> bool {
    let next = turn.signals.waiting.pop_front();
    (turn.signals.is_settling, turn.signals.place) = (next.is_some(), 0);
    next.map(|raised| count(turn, raised)).is_some()
}

fn count<'a>(turn: &mut Turn<'a>, Raised { signal, reverted, player, cause, output }: Raised<'a>) {
    (turn.actor, turn.cause) = (player.or(turn.actor), cause);
    turn.pending.push_back(Happening::SignalCounted);
    let outer = mem::replace(&mut turn.because, output);
    audit::exempt(turn, |turn| tasks::count_everywhere(turn, signal, reverted, player));
    turn.because = outer;
}
