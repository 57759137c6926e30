//! Pausing, skipping and seeking. A run is wound on from timer to timer while the game's clock stands still, so all that
//! it does happens just as if it were watched.

use throughline_schemas::Time;

use super::playhead::{retime, tell_moves};
use super::{Run, clips, stop_clips};
use crate::RunId;
use crate::logic::timers::Alarm;
use crate::logic::{Fault, Logic, Turn, dialogue};

/// Bounds the work of one skip, which a short loop within a very long timeline would not.
const MOST_STEPS: usize = 100_000;

fn find<'t>(turn: &'t Turn, id: RunId) -> Result<&'t Run, Fault> {
    turn.logic.runs.get(id).ok_or("that run has ended already".into())
}

/// With all that is nested in it. For a clip's run, it is the run that has the clip.
pub fn pause(turn: &mut Turn, id: RunId, paused: bool) -> Result<(), Fault> {
    find(turn, id)?;
    let nested = turn.logic.runs.below(turn.logic.runs.head(id), |_| true);
    let mut changed = Vec::new();
    for position in nested {
        let run = &mut turn.logic.runs.all[position];
        if std::mem::replace(&mut run.playhead.paused, paused) != paused && !run.playhead.is_a_clip {
            changed.push(run.id);
        }
    }
    for head in changed {
        retime(turn, head);
    }
    Ok(())
}

pub fn skip(turn: &mut Turn, id: RunId) -> Result<(), Fault> {
    pause(turn, id, false)?;
    let head = turn.logic.runs.head(id);
    wind_to(turn, head, find(turn, head)?.end(turn.program), |_| true);
    Ok(())
}

pub fn seek(turn: &mut Turn, id: RunId, time: Time) -> Result<(), Fault> {
    let run = find(turn, id)?;
    let (end, paused, at) = (run.end(turn.program), run.playhead.paused, run.playhead.clock.read(turn.logic.now));
    if run.playhead.is_a_clip {
        return Err("that run is a clip of another, so seek in that one".into());
    } else if !(Time::ZERO..=end).contains(&time) {
        return Err(Fault::Error(format!("that run goes from 0 to {end}, so there is nothing at {time}")));
    }
    let Logic { runs, dialogue, .. } = &*turn.logic;
    let mut family = runs.below(id, |run| run.playhead.is_a_clip).into_iter();
    if time < at && family.any(|position| dialogue.is_talking_for(runs.all[position].id)) {
        return Err("that run cannot go back while its conversation is open, so finish that first".into());
    }
    pause(turn, id, false)?;
    if time < at {
        rewind(turn, id, at);
    }
    // What a cue has started keeps its own time, which does not go back.
    wind_to(turn, id, time, if time < at { |run| run.playhead.is_a_clip } else { |_| true });
    if paused && turn.logic.runs.get(id).is_some() {
        pause(turn, id, true)?;
    }
    Ok(())
}

/// Puts a run at its start, to come by its cues again with no effect.
fn rewind(turn: &mut Turn, id: RunId, reached: Time) {
    stop_clips(turn, id);
    let Some(position) = turn.logic.runs.position(id) else { return };
    let run = &mut turn.logic.runs.all[position];
    let done_until = run.playhead.done_until.max(Some(reached));
    run.playhead.restart(turn.logic.now);
    (run.playhead.done_until, run.next_cue) = (done_until, 0);
    retime(turn, id);
}

/// It stops short where only a player or the game can make it go on.
fn wind_to(turn: &mut Turn, id: RunId, time: Time, follows: fn(&Run) -> bool) {
    turn.is_winding = true;
    let mut steps = 0;
    while steps < MOST_STEPS && wind_once(turn, id, time, follows) {
        steps += 1;
    }
    if steps == MOST_STEPS {
        turn.report(format!("a skip did not get to {time} in {MOST_STEPS} steps, and was cut short"));
    }
    turn.is_winding = false;
    tell_moves(turn);
    clips::say_lines_under_way(turn);
}

/// Returns whether there is further to go.
fn wind_once(turn: &mut Turn, id: RunId, time: Time, follows: fn(&Run) -> bool) -> bool {
    let (runs, now) = (&*turn.logic.runs, turn.logic.now);
    let (Some(run), nested) = (runs.get(id), runs.below(id, follows)) else { return false };
    let ids = Vec::from_iter(nested.iter().map(|position| runs.all[*position].id));
    // To its end, it goes on until it is over, since it may wait a microsecond there for a clip.
    let ends = time == run.end(turn.program) && !turn.program.timelines.all[run.timeline].looping;
    let arrival = run.playhead.clock.reaches(time).filter(|_| !ends).map(|arrival| arrival.max(now));
    let awaits_an_answer = |run: &Run| run.playhead.waits_for_talk && !turn.logic.dialogue.is_watching_for(run.id);
    let is_blocked = nested.iter().any(|position| awaits_an_answer(&runs.all[*position]));
    let is_there = arrival == Some(now);
    if !is_there && dialogue::pass_line(turn, &ids) {
        turn.settle();
        return true;
    }
    let is_ours = |alarm: &Alarm| matches!(alarm, Alarm::Run(run) if ids.contains(run));
    let next = turn.logic.timers.iter().find(|timer| is_ours(&timer.alarm)).map(|timer| timer.due);
    let Some(moment) = next.into_iter().chain(arrival).min().filter(|_| is_there || !is_blocked) else { return false };

    for (position, id) in nested.into_iter().zip(&ids) {
        turn.logic.runs.all[position].playhead.wind(moment - now);
        turn.logic.runs.note_moved(*id);
    }
    turn.logic.timers.hasten(moment - now, is_ours);
    turn.settle();
    arrival != Some(moment)
}
