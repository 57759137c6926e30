//! Answers that were given ahead of their questions, so that a playtest can pin chance and the game's functions.

use std::collections::VecDeque;

use throughline_runtime::internal::Compiled;
use throughline_runtime::{Oracle, Question, Value};
use throughline_schemas::content::Variable;

#[derive(Clone, Debug, Default)]
pub struct Pinned {
    pub rolls: VecDeque<Value>,
    pub results: VecDeque<Value>,
}

/// Uses up what is pinned before it asks anyone.
pub struct Answers<'a> {
    pub pinned: &'a mut Pinned,
    pub otherwise: &'a mut dyn Oracle,
}

impl Oracle for Answers<'_> {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let queue =
            if matches!(question, Question::Dice { .. }) { &mut self.pinned.rolls } else { &mut self.pinned.results };
        queue.pop_front().or_else(|| self.otherwise.answer(question))
    }
}

/// `None` unless it is JSON for true, false, a number or a string.
pub fn value_from_json(json: &str) -> Option<Value> {
    match serde_json::from_str(json).ok()? {
        serde_json::Value::Bool(truth) => Some(truth.into()),
        serde_json::Value::Number(number) => number.as_i64().map(Value::Int).or(number.as_f64().map(Value::Number)),
        serde_json::Value::String(text) => Some(text.as_str().into()),
        _ => None,
    }
}

/// Text needs no quotes, even where it looks like a number.
pub fn typed_value(program: &Compiled, variable: &str, typed: &str) -> Value {
    let slot = program.find::<Variable>(variable).map(|variable| &program.slots[program.declared.variables[variable]]);
    let holds_text = slot.is_some_and(|slot| matches!(slot.initial, Value::Text(_)));
    value_from_json(typed).filter(|value| !holds_text || matches!(value, Value::Text(_))).unwrap_or(typed.into())
}
