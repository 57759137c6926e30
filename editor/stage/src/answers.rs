//! Answers that were given ahead of their questions, so that a playtest can pin chance and the game's functions.

use std::collections::VecDeque;
use std::sync::Arc;

use throughline_runtime::internal::Compiled;
use throughline_runtime::{Oracle, Question, Value};
use throughline_schemas::content::{Function, Variable};

#[derive(Clone, Debug, Default)]
pub struct Pinned {
    pub rolls: VecDeque<Value>,
    /// With `None`, the game gives no answer, and nothing stands in for it.
    pub results: VecDeque<Option<Value>>,
    /// What the game is to set variables to as it carries out commands.
    pub presets: Vec<(Arc<str>, Value)>,
    /// The first function that nobody answered, with its arguments.
    pub unanswered: Option<(Arc<str>, Vec<Value>)>,
}

impl Pinned {
    pub fn take_preset(&mut self, variable: &str) -> Option<Value> {
        let position = self.presets.iter().position(|(it, _)| **it == *variable)?;
        Some(self.presets.remove(position).1)
    }
}

/// Uses up what is pinned before it asks anyone, and falls back on a function's stand-in.
pub struct Answers<'a> {
    pub pinned: &'a mut Pinned,
    pub program: &'a Compiled,
    pub otherwise: &'a mut dyn Oracle,
}

impl Oracle for Answers<'_> {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let Question::Function { name, arguments, .. } = question else {
            return self.pinned.rolls.pop_front().or_else(|| self.otherwise.answer(question));
        };
        if let Some(pinned) = self.pinned.results.pop_front() {
            return pinned;
        }
        let answer = self.otherwise.answer(question).or_else(|| stand_in(self.program, name));
        if answer.is_none() {
            self.pinned.unanswered.get_or_insert_with(|| (name.into(), arguments.to_vec()));
        }
        answer
    }
}

/// What the project says to answer in the game's place.
pub fn stand_in(program: &Compiled, function: &str) -> Option<Value> {
    program.declared.functions[program.find::<Function>(function)?].stand_in.as_ref().map(Value::from_literal)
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
