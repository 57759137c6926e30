//! What a cutscene does to its players: the lines that it says to them, and the control that it takes.

use super::Run;
use crate::logic::{Logic, Turn, dialogue};
use crate::oracle::Dice;
use crate::program::{Compiled, Shown};
use crate::{Audience, Event, Output, PlayerId, Speech, Time};

impl Run {
    /// The words of one of its line clips, once that has begun.
    pub fn line(&self, clip: usize) -> Option<&Speech> {
        self.lines.iter().find(|(of, _)| *of == clip).map(|(_, line)| line)
    }

    /// The lines that are on.
    pub fn subtitles(&self, program: &Compiled, now: Time) -> impl Iterator<Item = Output> {
        let (timeline, playhead) = (&program.timelines.all[self.timeline], self.playhead.clock.read(now));
        let on = self.lines.iter().filter(move |(clip, _)| timeline.clips[*clip].is_on(playhead, timeline.duration));
        on.map(move |(clip, line)| Output {
            audience: Audience::of(timeline.clips[*clip].side, self.only_for),
            ..Output::plain(Event::Subtitle { line: line.clone(), run: self.id }, now)
        })
    }

    fn keeps(&self, player: PlayerId) -> bool {
        self.controls.is_some_and(|only| only.is_none_or(|only| only == player))
    }
}

/// Puts a clip's line together, with dice of its own, so that skipping it changes no other roll.
fn compose(turn: &mut Turn, position: usize, clip: usize) -> Option<Speech> {
    let (program, run, now) = (turn.program, &turn.logic.runs.all[position], turn.logic.now);
    let timeline = &program.timelines.all[run.timeline];
    let Shown::Line(line) = timeline.clips[clip].shows else { return None };
    let (beat, context) = (&program.dialogue.beats[program.dialogue.lines[line]], run.context.clone());
    let line = beat.act.line()?;
    turn.side_dice = Some(Dice(turn.logic.dice.0 ^ run.id.0 ^ (clip as u64) << 32));
    let speech = if turn.logic.rehearsing {
        // A rehearsal has no player, and that is no fault of the line's.
        dialogue::speak(&mut Turn::new(program, turn.logic, turn.oracle, &mut Vec::new()), line, &context)
    } else {
        dialogue::speak(turn, line, &context)
    };
    turn.side_dice = None;
    turn.cause = Some(&beat.cause);
    let run = &mut turn.logic.runs.all[position];
    let playhead = run.playhead.clock.read(now);
    run.lines.retain(|(of, _)| *of != clip && timeline.clips[*of].is_on(playhead, timeline.duration));
    run.lines.push((clip, speech.clone()));
    Some(speech)
}

pub(super) fn say(turn: &mut Turn, position: usize, clip: usize) {
    if let Some(line) = compose(turn, position, clip) {
        turn.emit_to(turn.audience, Event::Subtitle { line, run: turn.logic.runs.all[position].id });
    }
}

/// For runs that have come into the middle of a line, by a seek, from a save or as a trimmed clip.
pub fn say_lines_under_way(turn: &mut Turn) {
    for position in 0..turn.logic.runs.all.len() {
        say_lines_of(turn, position);
    }
}

pub(super) fn say_lines_of(turn: &mut Turn, position: usize) {
    let run = &turn.logic.runs.all[position];
    let (timeline, playhead) = (&turn.program.timelines.all[run.timeline], run.playhead.clock.read(turn.logic.now));
    for (index, clip) in timeline.clips.iter().enumerate() {
        if clip.is_on(playhead, timeline.duration) {
            compose(turn, position, index);
        }
    }
}

/// It goes by the runs that there are, so however one ends, its players are free again.
pub(super) fn tell_control(turn: &mut Turn) {
    let is_taken = |player: &PlayerId| turn.logic.runs.all.iter().any(|run| run.keeps(*player));
    let taken = Vec::from_iter(turn.logic.players().filter(is_taken));
    if taken == turn.logic.runs.controlled {
        return;
    }
    let before = std::mem::replace(&mut turn.logic.runs.controlled, taken.clone());
    for player in Vec::from_iter(turn.logic.players().filter(|it| before.contains(it) != taken.contains(it))) {
        turn.emit_to(Audience::Player(player), Event::Control { player, taken: taken.contains(&player) });
    }
}

impl Logic {
    pub fn is_in_a_cutscene(&self, player: PlayerId) -> bool {
        self.runs.controlled.contains(&player) && self.runs.all.iter().any(|run| run.keeps(player))
    }

    /// For each player whose control is taken, an output like the one that told of that.
    pub(crate) fn controls_taken(&self) -> impl Iterator<Item = Output> {
        self.runs.controlled.iter().map(|&player| Output {
            audience: Audience::Player(player),
            ..Output::plain(Event::Control { player, taken: true }, self.now)
        })
    }

    /// Whether a restored game has to take stock of its cutscenes.
    pub(in crate::logic) fn has_a_cutscene(&self, program: &Compiled) -> bool {
        let is_one = |run: &Run| !program.timelines.all[run.timeline].clips.is_empty() || run.playhead.is_held();
        !self.runs.controlled.is_empty() || self.runs.all.iter().any(is_one)
    }
}
