//! Scrubbing: one timeline at any moment, on a session in which no cue has any effect.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::site::Site;

use crate::presentation::{Bound, Casting, Presentation};
use crate::{Input, InputError, Output, Program, Session, Value};

#[doc(hidden)]
#[derive(Clone)]
pub struct Rehearsal {
    at_start: Session,
    session: Session,
    duration: Time,
    tracks: Vec<(Site, Bound)>,
}

impl Rehearsal {
    pub fn new(program: &Program, run: Input) -> Result<Self, InputError> {
        let mut session = Session::new(program, 0);
        session.rehearse(run)?;

        // Cast against the level as it was before the run, as the run itself was.
        let (mut before, mut tracks, mut duration) = (Presentation::default(), Vec::new(), Time::ZERO);
        for output in &session.outputs {
            if let Some(casting) = Casting::of(&program.0, output) {
                let cast = |track: &crate::program::Track| {
                    Some((track.cause.site().clone(), before.cast(&casting, track, track.content.keyed()?).ok()?))
                };
                (tracks, duration) =
                    (casting.timeline.tracks.iter().filter_map(cast).collect(), casting.timeline.duration);
                break;
            }
            before.observe(&program.0, output, &mut Vec::new());
        }
        Ok(Self { at_start: session.clone(), session, duration, tracks })
    }

    /// The session at that time. Its outputs hold what there is to show since the start: shakes, spawns and errors.
    pub fn seek(&mut self, time: Time) -> &Session {
        let time = time.clamp(Time::ZERO, self.duration);
        if time < self.session.unchanged_since() {
            self.session = self.at_start.clone();
        }
        self.session.scrub(time);
        &self.session
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn outputs(&self) -> &[Output] {
        &self.session.outputs
    }

    /// Each of the timeline's own property tracks that found its object: its site, that object, and the property.
    pub fn tracks(&self) -> impl Iterator<Item = (&Site, &Arc<str>, &str)> {
        self.tracks.iter().map(|(site, bound)| (site, &bound.object, bound.property.name()))
    }

    /// The object that the clip track at that position has found.
    pub fn actor(&self, track: usize) -> Option<&str> {
        self.at_start.first_actor(track)
    }

    /// The value of one of those tracks, whether or not another track overrides it.
    pub fn track_value(&self, track: &Site, time: Time) -> Option<Value> {
        let (_, bound) = &self.tracks[self.tracks.binary_search_by(|(site, _)| site.cmp(track)).ok()?];
        Some(bound.curve.at(time.min(self.duration)))
    }
}
