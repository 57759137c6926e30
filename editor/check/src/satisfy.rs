//! Whether conditions can hold at once. It understands comparisons of one thing with a constant, and takes all else to
//! go either way, so its "no" is certain.

use std::collections::BTreeSet;

use throughline_runtime::Value;
use throughline_runtime::internal::{BuiltIn, Compiled, Domain, Expr, Graph, Ix, Reading, Resource, Slot};
use throughline_schemas::expression::Operator;

/// Past so many steps for one question, the answer is "it may".
const BUDGET: usize = 2000;
/// Beyond this, an `f64` no longer tells neighbouring whole numbers apart.
const LARGEST_CONSTANT: f64 = 1e15;

pub struct Solver<'a> {
    pub program: &'a Compiled,
    /// The slots that keep their first value for good.
    pub constant: BTreeSet<Resource>,
}

/// What has one value throughout a condition.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Slot(Ix<Slot>),
    State(Graph),
    Players,
    Phase,
}

/// Truths, cases and states are numbered, so that everything is a range of numbers.
#[derive(Clone, Copy)]
struct Range {
    min: f64,
    max: f64,
    whole: bool,
}

#[derive(Clone, Copy)]
struct Test {
    /// `None` for what is new each time, such as a roll.
    subject: Option<Subject>,
    range: Range,
    operator: Operator,
    constant: f64,
    /// Whether the comparison is to come out true.
    wanted: bool,
}

impl Test {
    fn passes(&self, value: f64) -> bool {
        let truth = match self.operator {
            Operator::Less => value < self.constant,
            Operator::LessOrEqual => value <= self.constant,
            Operator::Greater => value > self.constant,
            Operator::GreaterOrEqual => value >= self.constant,
            Operator::NotEqual => value != self.constant,
            _ => value == self.constant,
        };
        truth == self.wanted
    }

    /// If any value passes them all, then so does one at an end of the range or next to a constant.
    fn agrees_with(&self, earlier: &[Self]) -> bool {
        let Range { min, max, whole } = self.range;
        let all = || earlier.iter().filter(|it| it.subject.is_some() && it.subject == self.subject).chain([self]);
        let around = |it: f64| {
            if whole { [-1.0, 0.0, 1.0].map(|step| it.floor() + step) } else { [it.next_down(), it, it.next_up()] }
        };
        let mut candidates = all().flat_map(|test| around(test.constant)).chain([min, max]);
        candidates.any(|value| (min..=max).contains(&value) && all().all(|test| test.passes(value)))
    }
}

impl Solver<'_> {
    pub fn can_hold<'e>(&self, conditions: impl IntoIterator<Item = &'e Expr>) -> bool {
        self.search(conditions.into_iter().map(|it| (it, true)).collect(), Vec::new(), &mut { BUDGET })
    }

    /// Each goal is an expression and the truth that it is to have.
    fn search(&self, mut goals: Vec<(&Expr, bool)>, mut tests: Vec<Test>, budget: &mut usize) -> bool {
        while let Some((goal, wanted)) = goals.pop() {
            let Some(left) = budget.checked_sub(1) else { return true };
            *budget = left;
            match (goal, wanted) {
                (Expr::Not(inner), _) => goals.push((inner, !wanted)),
                (Expr::All(parts), true) | (Expr::Any(parts), false) => {
                    goals.extend(parts.iter().map(|it| (it, wanted)))
                }
                (Expr::All(parts) | Expr::Any(parts), _) => {
                    return parts
                        .iter()
                        .any(|part| self.search([&goals[..], &[(part, wanted)]].concat(), tests.clone(), budget));
                }
                _ => match self.test(goal, wanted) {
                    Some(test) if !test.agrees_with(&tests) => return false,
                    test => tests.extend(test),
                },
            }
        }
        true
    }

    fn test(&self, expr: &Expr, wanted: bool) -> Option<Test> {
        let compare = |varying: &Expr, operator, constant: Option<f64>| {
            let (subject, range) = self.range(varying)?;
            Some(Test {
                subject,
                range,
                operator,
                constant: constant.filter(|it| it.abs() < LARGEST_CONSTANT)?,
                wanted,
            })
        };
        let state = |subject, operator, position: usize| {
            // Before it starts, it is at none of its states.
            let range = Range { min: -1.0, max: f64::MAX, whole: true };
            Some(Test { subject: Some(subject), range, operator, constant: position as f64, wanted })
        };
        match expr {
            // A flow can have several runs, each in a state of its own.
            Expr::At(Graph::Flow(_), _) => None,
            Expr::At(graph, at) => state(Subject::State(*graph), Operator::Equal, at.position()),
            Expr::Reached(mission, stage) => {
                state(Subject::State(Graph::Mission(*mission)), Operator::GreaterOrEqual, *stage as usize)
            }
            Expr::Match(Reading::Phase(phase)) => state(Subject::Phase, Operator::Equal, *phase as usize),
            Expr::Binary(operator, sides) => {
                let ([left, right], mirrored) = (&**sides, mirror(*operator)?);
                compare(left, *operator, self.constant(right, left))
                    .or_else(|| compare(right, mirrored, self.constant(left, right)))
            }
            _ => compare(expr, Operator::Equal, Some(1.0)),
        }
    }

    fn range(&self, expr: &Expr) -> Option<(Option<Subject>, Range)> {
        let whole = |min, max| Range { min, max, whole: true };
        Some(match expr {
            Expr::Slot(index) => {
                let slot = &self.program.slots[*index];
                let range = match &slot.domain {
                    _ if self.constant.contains(&Resource::Slot(*index)) => {
                        number(&slot.initial).map(|it| whole(it, it))?
                    }
                    Domain::Bool => whole(0.0, 1.0),
                    Domain::Int(min, max) => whole(*min as f64, *max as f64),
                    Domain::Number(min, max) => Range { min: *min, max: *max, whole: false },
                    Domain::Cases(cases) => whole(0.0, cases.len() as f64 - 1.0),
                    Domain::Text => return None,
                };
                (Some(Subject::Slot(*index)), range)
            }
            Expr::BuiltIn(BuiltIn::Dice, sides) => (None, whole(1.0, self.constant(sides.first()?, expr)?)),
            Expr::BuiltIn(BuiltIn::PlayerCount, _) => {
                (Some(Subject::Players), whole(0.0, f64::from(*self.program.players.as_ref()?.end())))
            }
            _ => self.constant(expr, expr).map(|it| (None, Range { min: it, max: it, whole: false }))?,
        })
        // An empty range is a mistake of its own.
        .filter(|(_, range)| range.min <= range.max)
    }

    /// The number of a constant that is compared with `other`.
    fn constant(&self, expr: &Expr, other: &Expr) -> Option<f64> {
        match (expr, other) {
            (Expr::Constant(Value::Text(case)), Expr::Slot(slot)) => match &self.program.slots[*slot].domain {
                Domain::Cases(cases) => cases.iter().position(|it| it == case).map(|position| position as f64),
                _ => None,
            },
            (Expr::Constant(value), _) => number(value),
            // This is how a negative number compiles.
            (Expr::Binary(Operator::Subtract, sides), _) => {
                Some(self.constant(&sides[0], other)? - self.constant(&sides[1], other)?)
            }
            _ => None,
        }
    }
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(truth) => Some(f64::from(*truth)),
        other => other.as_number(),
    }
}

/// The comparison with its sides swapped. `None` for what is no comparison.
fn mirror(operator: Operator) -> Option<Operator> {
    Some(match operator {
        Operator::Less => Operator::Greater,
        Operator::LessOrEqual => Operator::GreaterOrEqual,
        Operator::Greater => Operator::Less,
        Operator::GreaterOrEqual => Operator::LessOrEqual,
        Operator::Equal | Operator::NotEqual => operator,
        _ => return None,
    })
}
