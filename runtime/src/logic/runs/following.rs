//! Runs as a client has them: it hears where they are, and fires none of their cues.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throughline_schemas::Time;

use super::{Playhead, Run, Runs};
use crate::logic::Context;
use crate::program::{Compiled, Shown};
use crate::{Event, RunId, Speech};

/// A run's playhead and its parent. It is written as one text, so that no host comes to depend on its form.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct RunState(Box<(Playhead, Option<RunId>)>);

impl RunState {
    pub(super) fn of(run: &Run) -> Self {
        Self(Box::new((run.playhead.clone(), run.parent)))
    }
}

impl Serialize for RunState {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        ron::to_string(&self.0).map_err(serde::ser::Error::custom)?.serialize(to)
    }
}

impl<'de> Deserialize<'de> for RunState {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        ron::from_str(&String::deserialize(from)?).map(Self).map_err(Error::custom)
    }
}

impl Runs {
    /// Takes note of one of the server's outputs. `None` if it is about nothing that is known here.
    pub fn follow(&mut self, program: &Compiled, event: &Event, time: Time) -> Option<()> {
        match event {
            Event::TimelineStarted { timeline, run, player, only_for, root, parameters, .. } => {
                let index = program.find(timeline)?;
                let (timeline, place) = (&program.timelines.all[index], self.all.partition_point(|it| it.id < *run));
                let parameters = timeline.parameters.iter().map(|it| parameters.get(&it.id).unwrap_or(&it.default));
                let (source, parameters) = (root.clone(), Vec::from_iter(parameters.cloned()).into());
                let run = Run {
                    id: *run,
                    timeline: index,
                    playhead: Playhead::from(time),
                    next_cue: 0,
                    context: Context { player: *player, source, parameters, ..Context::default() },
                    only_for: *only_for,
                    parent: None,
                    then: None,
                    controls: timeline.takes_control.then_some(*only_for),
                    lines: Vec::new(),
                };
                self.all.insert(place, run);
            }
            Event::Playhead { run, state: Some(RunState(state)), .. } if state.0.is_sound(time) => {
                let position = self.position(*run)?;
                (self.all[position].playhead, self.all[position].parent) = (**state).clone();
            }
            Event::Subtitle { line, run } => {
                let position = self.position(*run)?;
                self.all[position].hear(program, line);
            }
            Event::TimelineEnded { run, .. } => _ = self.all.remove(self.position(*run)?),
            _ => {}
        }
        Some(())
    }

    /// Begins each lap that is due, which no output tells of.
    pub fn follow_laps(&mut self, program: &Compiled, now: Time) {
        for run in &mut self.all {
            let timeline = &program.timelines.all[run.timeline];
            if timeline.looping
                && run.playhead.clock.speed > 0.0
                && let Some(end) = run.playhead.clock.reaches(timeline.duration).filter(|end| *end <= now)
            {
                run.playhead.restart(end);
                // Every later lap is as long as this one, so all but the last can be passed over.
                let lap = run.playhead.clock.reaches(timeline.duration).map_or(0, |next| (next - end).micros()).max(1);
                run.playhead.restart(end + Time::from_micros((now - end).micros() / lap * lap));
            }
        }
    }
}

impl Run {
    fn hear(&mut self, program: &Compiled, line: &Speech) {
        for (position, clip) in program.timelines.all[self.timeline].clips.iter().enumerate() {
            if matches!(clip.shows, Shown::Line(said) if program.definition(said).name == line.id) {
                self.lines.retain(|(of, _)| *of != position);
                self.lines.push((position, line.clone()));
            }
        }
    }
}
