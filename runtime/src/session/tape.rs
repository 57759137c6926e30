//! Keeps all that is done to a session while an editor is attached, so that the editor can do the same to its own.

use std::mem;
use std::sync::Weak;

use serde::{Deserialize, Serialize};
use throughline_schemas::Time;

use super::Session;
use crate::protocol::Action;
use crate::{Input, InputError, Oracle, Program, Question, Receipt, Value};

/// Past so many, nobody is taking them, and the tape stops.
const MOST_STEPS: usize = 100_000;

/// One thing that was done to a session.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// What one of the game's functions gave, in the next input, advance or reload.
    Answer(Option<Value>),
    /// Likewise, a roll of chance that the game decided.
    Roll(u32),
    Input(Action),
    Advance(Time),
    /// Into the editor's version of the content that has this number.
    Reload(u64),
}

#[derive(Debug, Default)]
pub struct Tape(Option<Box<Running>>);

#[derive(Debug)]
struct Running {
    /// It stops once the link is gone, so that nothing is left holding the game.
    link: Weak<()>,
    steps: Vec<Step>,
    /// While the editor holds the game: how much time may still pass.
    allowance: Option<Time>,
}

/// A copy of a session is another game, of which the editor knows nothing.
impl Clone for Tape {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Tape {
    #[inline]
    pub fn is_running(&self) -> bool {
        self.0.as_ref().is_some_and(|tape| tape.link.strong_count() > 0)
    }
}

struct Listener<'a> {
    oracle: &'a mut dyn Oracle,
    steps: &'a mut Vec<Step>,
}

impl Oracle for Listener<'_> {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let answer = self.oracle.answer(question);
        match question {
            Question::Function { .. } => self.steps.push(Step::Answer(answer.clone())),
            Question::Dice { .. } => {
                self.steps.extend(answer.iter().filter_map(Value::as_number).map(|it| Step::Roll(it as u32)))
            }
        }
        answer
    }
}

impl Session {
    /// Does something with the tape out of the way, and then notes it.
    fn taped<T>(&mut self, oracle: &mut dyn Oracle, act: impl FnOnce(&mut Self, &mut dyn Oracle) -> (T, Step)) -> T {
        let Some(mut tape) = self.tape.0.take() else { return act(self, oracle).0 };
        let (result, step) = act(self, &mut Listener { oracle, steps: &mut tape.steps });
        tape.steps.push(step);
        self.tape.0 = (tape.steps.len() < MOST_STEPS).then_some(tape);
        result
    }

    #[cold]
    pub(super) fn apply_on_tape(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<Receipt, InputError> {
        self.taped(oracle, |session, oracle| {
            let action = input.action.clone();
            let result = session.apply_with(input, oracle);
            // Even an input that is refused starts the game.
            let step = if result.is_ok() { Step::Input(action) } else { Step::Advance(Time::ZERO) };
            (result, step)
        })
    }

    #[cold]
    pub(super) fn advance_on_tape(&mut self, mut elapsed: Time, oracle: &mut dyn Oracle) -> Result<(), InputError> {
        if let Some(allowance) = self.tape.0.as_mut().and_then(|tape| tape.allowance.as_mut()) {
            elapsed = elapsed.min(*allowance);
            *allowance = *allowance - elapsed;
        }
        if elapsed == Time::ZERO && !self.fresh {
            return Ok(());
        }
        self.taped(oracle, |session, oracle| (session.advance_with(elapsed, oracle), Step::Advance(elapsed)))
    }
}

#[doc(hidden)]
impl Session {
    pub fn start_tape(&mut self, link: Weak<()>) {
        self.tape.0 = Some(Box::new(Running { link, steps: Vec::new(), allowance: None }));
    }

    /// `None` if the tape does not run: the session is another, or it has been reloaded, or the steps were too many.
    pub fn take_steps(&mut self) -> Option<Vec<Step>> {
        let is_running = self.tape.is_running();
        Some(mem::take(&mut self.tape.0.as_mut().filter(|_| is_running)?.steps))
    }

    /// Lets only so much more time pass, or with none, any. It lasts as long as the tape runs.
    pub fn allow(&mut self, allowance: Option<Time>) {
        if let Some(tape) = &mut self.tape.0 {
            tape.allowance = allowance.map(|it| it.max(Time::ZERO));
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.tape.is_running() && self.tape.0.as_ref().is_some_and(|tape| tape.allowance == Some(Time::ZERO))
    }

    pub fn reload_on_tape(&mut self, program: &Program, version: u64, oracle: &mut dyn Oracle) -> Vec<String> {
        self.taped(oracle, |session, oracle| (session.reload_with(program, oracle), Step::Reload(version)))
    }
}
