//! A recording of a real game: its steps become commands, which the stage then takes as it takes any others.

use throughline_runtime::internal::Step;
use throughline_runtime::{Save, Time};
use throughline_schemas::command::OwnedCommand;

use super::{Content, Recorded, Recording, Walk};
use crate::Stage;

/// A longer one is taken in parts, so that the window can draw between them.
const LONGEST_STEP: Time = Time::from_millis(1000);

impl Recording {
    /// Begins at a game's save, and goes on only by [`Self::follow`].
    pub(crate) fn of_a_game(content: Content, save: Save) -> Self {
        let mut stage = Stage::new(&content.project, &content.program, &content.worlds, 0).traced().following(true);
        let notes = stage.resume(&save, &mut ());
        Self { notes, save: Some(save), ..Self::on(stage, content) }
    }

    /// Goes on from a save of this same moment, so that the run so far is kept.
    pub(crate) fn resume(&mut self, save: Save) {
        self.branch();
        self.record(Recorded::Resume(save));
    }

    /// As the game has: even if the content is the same, or was edited at this very moment before.
    pub(crate) fn follow_reload(&mut self, content: Content) {
        self.content = content;
        self.record_reload();
        self.forget_old_edits();
    }

    /// Takes a step that is no reload. Returns the log entry that met a breakpoint, and the time that is left of the step.
    pub(crate) fn follow(&mut self, step: &Step) -> (Option<usize>, Time) {
        let command = match step {
            Step::Advance(elapsed) => {
                let until = self.now() + *elapsed;
                return (self.advance(LONGEST_STEP.min(*elapsed)), until - self.now());
            }
            Step::Input(action) => OwnedCommand::Input(serde_json::to_string(action).unwrap_or_default()),
            Step::Answer(value) => OwnedCommand::Answer(serde_json::to_string(value).unwrap_or_default()),
            Step::Roll(outcome) => OwnedCommand::Roll(*outcome),
            Step::Reload(_) => return (None, Time::ZERO),
        };
        let first = self.log.len();
        self.record(Recorded::Command { command, walk: Walk::None });
        (self.first_break(first), Time::ZERO)
    }

    pub fn is_rewound(&self) -> bool {
        self.played < self.entries.len() || self.now() < self.end
    }
}
