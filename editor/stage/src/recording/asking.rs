//! Stops a run just before one of the game's functions is called that nobody answers, so that the designer can.

use std::sync::Arc;

use throughline_runtime::{Time, Value};
use throughline_schemas::command::OwnedCommand;

use super::Recording;
use crate::Stage;

/// A call that the run waits at.
#[derive(Clone, Debug)]
pub struct Asked {
    pub function: Arc<str>,
    pub arguments: Vec<Value>,
    /// The command that led to it, which is given again once there is an answer. With none, time did.
    command: Option<OwnedCommand>,
}

impl Recording {
    pub fn asked(&self) -> Option<&Asked> {
        self.asked.as_ref()
    }

    /// Goes on from the call that it waits at.
    pub fn answer(&mut self, answer: &Value) -> Result<Option<usize>, String> {
        let Some(asked) = self.asked.take() else { return Ok(None) };
        if let Ok(json) = serde_json::to_string(answer) {
            self.begin(&OwnedCommand::Answer(json).borrowed())?;
        }
        asked.command.map_or(Ok(None), |command| self.begin(&command.borrowed()))
    }

    /// Whether a trial of what is to be done next has come to such a call.
    pub(super) fn must_ask(&mut self, trial: &mut Stage, command: Option<OwnedCommand>) -> bool {
        let unanswered = trial.take_unanswered().filter(|_| self.asks);
        self.asked = unanswered.map(|(function, arguments)| Asked { function, arguments, command });
        self.asked.is_some()
    }

    /// Whether letting time pass up to a moment would come to one.
    pub(super) fn would_ask(&mut self, until: Time) -> bool {
        let functions = &self.stage.session().program().compiled().declared.functions;
        if !self.asks || functions.values().all(|function| function.stand_in.is_some()) {
            return false;
        }
        let mut trial = self.trial();
        _ = trial.advance(until - self.now(), &mut ());
        self.must_ask(&mut trial, None)
    }
}
