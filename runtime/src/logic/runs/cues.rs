//! What each kind of cue does when a run comes to it.

use throughline_schemas::Time;
use throughline_schemas::content::{Reach, Shake};

use super::{Start, clips, prepare};
use crate::logic::evaluate::Fault;
use crate::logic::turn::{Happening, Notice};
use crate::logic::{Context, Turn, dialogue};
use crate::program::{Cue, CueAction, Ix};
use crate::{Audience, Event, PlayerId};

/// `position` is the run's among the runs. Effects only queue what they start and stop, so it stays that.
pub fn fire(turn: &mut Turn, cue: &Cue, position: usize, context: &Context) -> Result<(), Fault> {
    let (run, now) = (&turn.logic.runs.all[position], turn.logic.now);
    let (id, rehearsing) = (run.id, turn.logic.rehearsing);
    let is_new = run.playhead.done_until.is_none_or(|done| cue.time > done);
    let has_effect = is_new && !rehearsing;
    let is_heard = !turn.is_winding;
    match &cue.action {
        CueAction::Effects(block) if has_effect => turn.run_block(*block, &mut context.clone()),
        CueAction::Marker(name) if has_effect => {
            turn.emit_to(turn.audience, Event::Marker { run: id, name: name.clone() });
        }
        CueAction::Sound { sound, gain, is_a_clip } if is_heard && !rehearsing => {
            turn.emit_to(
                turn.audience,
                Event::Sound { sound: sound.clone(), gain: *gain, run: is_a_clip.then_some(id) },
            );
        }
        CueAction::Shake { shake, sustain, reach } if is_heard => {
            fire_shake(turn, *shake, *sustain, *reach, context.player)?;
        }
        CueAction::Say(clip) if is_heard => clips::say(turn, position, *clip),
        CueAction::Talk(passage) if has_effect => dialogue::start_for_a_run(turn, *passage, id, context)?,
        CueAction::Hold(length) if !rehearsing => {
            let playhead = &mut turn.logic.runs.all[position].playhead;
            playhead.stop_at(cue.time, now);
            playhead.hold_for(*length, now);
        }
        CueAction::HoldForTalk if turn.logic.dialogue.is_talking_for(id) => {
            let playhead = &mut turn.logic.runs.all[position].playhead;
            playhead.stop_at(cue.time, now);
            playhead.waits_for_talk = true;
        }
        CueAction::Nest(call, excerpt) if is_new || excerpt.is_some() => {
            let length = turn.program.timelines.all[call.timeline].duration;
            let playhead = excerpt.map(|excerpt| Box::new(run.playhead.of_a_clip(now, cue.time, excerpt, length)));
            let mut start = Start { parent: Some(id), playhead, ..prepare(turn, call, context)? };
            start.context.source = start.context.source.or_else(|| context.source.clone());
            turn.pending.push_back(Happening::Start(start));
        }
        CueAction::Effects(_)
        | CueAction::Marker(_)
        | CueAction::Sound { .. }
        | CueAction::Shake { .. }
        | CueAction::Nest(..)
        | CueAction::Say(_)
        | CueAction::Talk(_)
        | CueAction::Hold(_)
        | CueAction::HoldForTalk => {}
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
