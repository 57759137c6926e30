//! Gives the stage the answers that the search chose, and notes the commands that pin them.

use throughline_runtime::{Oracle, Question, Value};
use throughline_schemas::command::OwnedCommand;

use crate::analysis::StaticAnalysis;
use crate::game::{QuestionKey, default_answer};

pub struct ScriptedOracle<'a> {
    pub analysis: &'a StaticAnalysis<'a>,
    wanted: Vec<(QuestionKey, Value)>,
    pub given: Vec<OwnedCommand>,
}

impl<'a> ScriptedOracle<'a> {
    pub fn new(analysis: &'a StaticAnalysis<'a>, wanted: &[(QuestionKey, Value)]) -> Self {
        Self { analysis, wanted: wanted.into(), given: Vec::new() }
    }
}

impl Oracle for ScriptedOracle<'_> {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let asked = QuestionKey::from(question);
        let chosen = self.wanted.iter().position(|(it, _)| *it == asked).map(|it| self.wanted.remove(it).1);
        let answer = chosen.or_else(|| default_answer(self.analysis, &asked))?;
        self.given.push(match (asked, &answer) {
            (QuestionKey::Dice(_), Value::Int(outcome)) => OwnedCommand::Roll(*outcome as u32),
            _ => OwnedCommand::Answer(serde_json::to_string(&answer).ok()?),
        });
        Some(answer)
    }
}
