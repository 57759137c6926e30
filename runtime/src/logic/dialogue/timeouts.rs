//! Choices that are made by themselves if nobody chooses in time.

use throughline_schemas::Time;

use super::{Pause, respond};
use crate::logic::timers::Alarm;
use crate::logic::{Logic, Turn};
use crate::program::{Beat, Compiled, Ix};
use crate::{Choice, PlayerId, Said};

impl Logic {
    pub(crate) fn time_to_choose(&self, owner: Option<PlayerId>) -> Option<Time> {
        let timer = self.timers.iter().find(|timer| matches!(timer.alarm, Alarm::Choice(of) if of == owner))?;
        Some(timer.due - self.now)
    }
}

/// Gives its timeout to the enabled choice that has the shortest, and returns that.
pub(super) fn mark_default(program: &Compiled, choices: &mut [Choice], beats: &[Ix<Beat>]) -> Option<Time> {
    let enabled = choices.iter_mut().zip(beats).filter(|(choice, _)| choice.enabled);
    let timed = enabled.filter_map(|(choice, beat)| Some((program.dialogue.beats[*beat].act.line()?.timeout?, choice)));
    let (timeout, choice) = timed.min_by_key(|(timeout, _)| *timeout)?;
    choice.timeout = Some(timeout);
    Some(timeout)
}

pub(super) fn start(turn: &mut Turn, owner: Option<PlayerId>, choices: &mut [Choice], beats: &[Ix<Beat>]) {
    if !turn.program.dialogue.has_timeouts {
        return;
    }
    cancel(turn, owner);
    if let Some(timeout) = mark_default(turn.program, choices, beats) {
        turn.logic.timers.set(turn.logic.now + timeout, Alarm::Choice(owner));
    }
}

#[inline]
pub(super) fn cancel(turn: &mut Turn, owner: Option<PlayerId>) {
    if turn.program.dialogue.has_timeouts {
        turn.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Choice(of) if of == owner));
    }
}

pub fn time_out(turn: &mut Turn, owner: Option<PlayerId>) -> Option<()> {
    let talk = turn.logic.dialogue.conversations.iter().find(|talk| talk.owner == owner)?;
    let Pause::Waiting(Said::Choices(choices), _) = &talk.pause else { return None };
    let default = choices.iter().position(|choice| choice.timeout.is_some())?;
    turn.because = talk.context.because;
    respond(turn, owner, Some(default)).ok()
}
