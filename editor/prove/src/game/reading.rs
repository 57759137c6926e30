//! At which lines and commands a search lets a conversation stand, for something else to happen meanwhile.

use std::sync::Arc;

use throughline_runtime::internal::{Act, Beat, Compiled, Ix, Logic};
use throughline_runtime::{PlayerId, Said};
use throughline_schemas::content::ConversationMode;

use super::{Game, SearchMode};
use crate::analysis::{StateVar, StepKind};

impl Game<'_> {
    /// Whether anything that makes a difference can happen in the middle of a line.
    pub fn stops_at_lines(&self, mode: ConversationMode) -> bool {
        let is_possible = |kind: &StepKind| {
            *kind != StepKind::Talk && (mode != ConversationMode::Locked || !kind.takes_a_free_player())
        };
        self.can_stop() && (self.analysis.players > 1 || self.kinds.keys().any(is_possible))
    }

    fn can_stop(&self) -> bool {
        self.slice.has(StateVar::Talk) && self.mode != SearchMode::Guided
    }

    /// Whether the game can set anything that makes a difference while it acts on a command.
    pub fn stops_at_commands(&self) -> bool {
        self.can_stop() && self.kinds.keys().any(|kind| matches!(kind, StepKind::Set(_)))
    }

    /// The owner of a conversation that goes straight on, and the command that it is at, unless that is a line.
    pub fn unread(&self, logic: &Logic) -> Option<(Option<PlayerId>, Option<Arc<str>>)> {
        let program = self.analysis.compiled;
        logic.conversations().zip(logic.rows_reached()).find_map(|((owner, said), (_, beat, mode, stands_alone))| {
            let (is_a_stop, command) = match said {
                Said::Choices(_) => return None,
                Said::Command(text) => (self.stops_at_commands(), Some(text.clone())),
                _ => (self.stops_at_lines(mode), None),
            };
            let is_idle = || leads_to_nothing(program, beat, stands_alone && mode != ConversationMode::Locked);
            (!is_a_stop || (self.analysis.settings.reductions.shortcuts && command.is_none() && is_idle()))
                .then_some((owner, command))
        })
    }
}

/// Whether only another line comes of reading on, or an end that nothing minds. Whatever can happen during this one can
/// then as well happen afterwards.
fn leads_to_nothing(program: &Compiled, from: Ix<Beat>, may_end: bool) -> bool {
    let (dialogue, mut next) = (&program.dialogue, program.dialogue.beats[from].then);
    loop {
        let beat = &dialogue.beats[next];
        match beat.act {
            _ if beat.gate.once || !beat.gate.tests.is_empty() => return false,
            Act::Pass => next = beat.then,
            Act::Do(_) if !program.changes_state(next) => next = beat.then,
            // A timeline's rows end before the line that it says next.
            Act::Say(_) => {
                return beat
                    .id
                    .as_ref()
                    .and_then(|id| program.find(id))
                    .is_none_or(|it| !program.timelines.lines.contains(&it));
            }
            Act::Return | Act::End => {
                let counted = [None, Some(beat.section), Some(dialogue.sections[beat.section].head)];
                return may_end && !counted.iter().any(|it| dialogue.visits_read.contains(it));
            }
            _ => return false,
        }
    }
}
