//! Takes a step once for each way that it can go: each roll, each answer of the game, each sector to stand in.

use std::sync::Arc;

use throughline_runtime::internal::{Domain, Ix, Slot};
use throughline_runtime::{Oracle, Question, Value};
use throughline_schemas::content::{Function, ValueType};

use super::Game;
use crate::analysis::{StateVar, StaticAnalysis, ValueSource};

/// Of dice with more sides, one side in each band is tried.
const MOST_SIDES: u32 = 100;

/// A question, as far as it takes to know it again.
#[derive(Clone, Debug, PartialEq)]
pub enum QuestionKey {
    Dice(u32),
    Function(Arc<str>),
}

impl From<Question<'_>> for QuestionKey {
    fn from(question: Question<'_>) -> Self {
        match question {
            Question::Function { name, .. } => Self::Function(name.into()),
            Question::Dice { sides, .. } => Self::Dice(sides),
            _ => Self::Dice(1),
        }
    }
}

impl QuestionKey {
    /// The answers to try, and whether every other is like one of them.
    pub fn range(&self, analysis: &StaticAnalysis) -> (Vec<Value>, bool) {
        match *self {
            Self::Dice(sides) if sides <= MOST_SIDES => ((1..=i64::from(sides)).map(Value::Int).collect(), true),
            Self::Dice(sides) => {
                analysis.values.range(analysis.compiled, ValueSource::Roll(Some(sides)), &Domain::Int(1, sides.into()))
            }
            Self::Function(ref name) => {
                let Some(function) = analysis.compiled.find::<Function>(name) else { return (Vec::new(), true) };
                let domain = match analysis.compiled.declared.functions[function].returns {
                    ValueType::Bool => Domain::Bool,
                    ValueType::Int => Domain::Int(i64::MIN, i64::MAX),
                    ValueType::Number => Domain::Number(f64::MIN, f64::MAX),
                    _ => Domain::Text,
                };
                analysis.values.range(analysis.compiled, ValueSource::Function(function), &domain)
            }
        }
    }
}

/// For a question whose answer makes no difference.
pub fn default_answer(analysis: &StaticAnalysis, asked: &QuestionKey) -> Option<Value> {
    asked.range(analysis).0.into_iter().next()
}

/// Counts through the choices of a step as an odometer does. Later choices may depend on earlier ones.
pub struct Choices<'a> {
    game: &'a Game<'a>,
    /// What was picked, and out of how many.
    picks: Vec<(usize, usize)>,
    made: usize,
    pub answers: Vec<(QuestionKey, Value)>,
    /// What had more values than are tried.
    pub untried: Option<String>,
}

impl<'a> Choices<'a> {
    pub fn new(game: &'a Game<'a>) -> Self {
        Self { game, picks: Vec::new(), made: 0, answers: Vec::new(), untried: None }
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        if options.len() < 2 {
            return options.first().cloned();
        }
        if self.made == self.picks.len() {
            self.picks.push((0, options.len()));
        }
        self.made += 1;
        options.get(self.picks[self.made - 1].0).cloned()
    }

    /// A value that the game gives a slot, or if it `may_leave` it, none.
    pub fn pick_value(&mut self, slot: Ix<Slot>, may_leave: bool) -> Option<Value> {
        let (values, is_whole) = self.game.analysis.range_of(slot);
        if !is_whole {
            self.untried = Some(format!("`{}`", self.game.analysis.compiled.slots[slot].name));
        }
        self.pick(&Vec::from_iter(may_leave.then_some(None).into_iter().chain(values.into_iter().map(Some))))?
    }

    /// Returns whether there is another way to try.
    pub fn advance(&mut self) -> bool {
        self.made = 0;
        while self.picks.pop_if(|(picked, count)| *picked + 1 == *count).is_some() {}
        let Some((picked, _)) = self.picks.last_mut() else { return false };
        *picked += 1;
        true
    }
}

impl Oracle for Choices<'_> {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let asked = QuestionKey::from(question);
        let (range, is_whole) = asked.range(self.game.analysis);
        if !self.game.slice.has(StateVar::Chance) {
            return range.into_iter().next();
        }
        if !is_whole {
            self.untried = Some(match &asked {
                QuestionKey::Dice(_) => "a roll".into(),
                QuestionKey::Function(name) => format!("the answer to `{name}`"),
            });
        }
        let answer = self.pick(&range)?;
        self.answers.push((asked, answer.clone()));
        Some(answer)
    }
}
