//! Moves a rehearsed session through time in either direction. It has no players, so volumes need not keep up.

use throughline_schemas::Time;

use super::Session;
use crate::{Input, InputError};

impl Session {
    pub(crate) fn rehearse(&mut self, run: Input) -> Result<(), InputError> {
        self.logic.rehearse();
        if let Some(run) = self.apply(run)?.run {
            self.presentation.play_once(run);
        }
        Ok(())
    }

    /// Since then only the clock has moved, so it can be put back that far.
    pub(crate) fn unchanged_since(&self) -> Time {
        let laps = self.logic.runs.iter().map(|run| run.playhead.clock.since);
        laps.chain(self.outputs.last().map(|output| output.time)).max().unwrap_or_default()
    }

    pub(crate) fn scrub(&mut self, to: Time) {
        self.logic.rewind(to.min(self.now()));
        while self.now() < to {
            self.turn(&mut (), |turn| turn.pass_time(to));
        }
    }
}
