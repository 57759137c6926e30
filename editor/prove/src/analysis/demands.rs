//! Works back from each comparison to the variables, rolls and answers that it is about, through sums and copies.

use std::collections::BTreeMap;

use throughline_runtime::Value;
use throughline_runtime::internal::{BuiltIn, Compiled, Expr, Ix, SectionReading, Slot};
use throughline_schemas::content::Function;
use throughline_schemas::expression::Operator;

/// How many values `random` can have. It rolls a die with so many sides.
const RANDOM_SIDES: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueSource {
    Slot(Ix<Slot>),
    Function(Ix<Function>),
    /// Any die with so many sides, or with `None`, one whose sides are worked out.
    Roll(Option<u32>),
    /// The parameter at that position, of any timeline or flow.
    Parameter(usize),
    /// The visits to any section.
    Visits,
}

/// What the game needs to know of a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand {
    /// On which side of each of these it lies.
    pub bounds: Vec<Value>,
    /// All of it.
    pub is_whole: bool,
}

impl Demand {
    pub const WHOLE: Self = Self { bounds: Vec::new(), is_whole: true };

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.bounds.iter().filter_map(Value::as_number)
    }

    /// What must be known of an operand, given the values of it at which the result is at one of its own bounds.
    pub fn map<const N: usize>(&self, bounds: impl Fn(f64) -> [f64; N]) -> Self {
        let is_whole = self.is_whole || self.numbers().count() < self.bounds.len();
        Self {
            bounds: self.numbers().flat_map(bounds).filter(|it| it.is_finite()).map(Value::Number).collect(),
            is_whole,
        }
    }

    pub fn add(&mut self, more: &Self) {
        self.is_whole |= more.is_whole;
        for bound in &more.bounds {
            if !self.bounds.contains(bound) {
                self.bounds.push(bound.clone());
            }
        }
    }
}

pub struct Demands<'a> {
    pub program: &'a Compiled,
    /// All the values of each variable that is only ever set to constants.
    pub constants: BTreeMap<Ix<Slot>, Vec<Value>>,
    pub all: BTreeMap<ValueSource, Demand>,
}

impl Demands<'_> {
    /// Notes what must be known of an expression's sources, for so much to be known of its value.
    pub fn push(&mut self, expr: &Expr, demand: &Demand) {
        if let Some((source, demand)) = source(self.program, expr, demand) {
            self.all.entry(source).or_default().add(&demand);
            let operands = if let Expr::Ask(..) = expr { &Demand::default() } else { &Demand::WHOLE };
            return self.push_each(expr.parts(), operands);
        }
        match expr {
            Expr::Formula(formula) => self.push(&self.program.formulas[*formula].expr, demand),
            Expr::Binary(operator, sides) => self.push_operands(*operator, sides, demand),
            Expr::Pick(parts) => {
                self.push(&parts[0], &Demand::WHOLE);
                self.push_each(&parts[1..], demand);
            }
            Expr::BuiltIn(BuiltIn::Floor | BuiltIn::Ceil | BuiltIn::Trunc, operand) => {
                self.push_each(operand, &demand.map(|it| [-1.0, 0.0, 1.0, 2.0].map(|step| it.floor() + step)));
            }
            Expr::BuiltIn(BuiltIn::Round | BuiltIn::RoundEven, operand) => {
                self.push_each(operand, &demand.map(|it| [it.floor() - 0.5, it.floor() + 0.5]));
            }
            Expr::BuiltIn(BuiltIn::Abs, operand) => self.push_each(operand, &demand.map(|it| [-it, it])),
            Expr::BuiltIn(BuiltIn::Min | BuiltIn::Max, operands) => self.push_each(operands, demand),
            _ => self.push_each(expr.parts(), &Demand::WHOLE),
        }
    }

    fn push_each(&mut self, exprs: &[Expr], demand: &Demand) {
        for expr in exprs {
            self.push(expr, demand);
        }
    }

    fn push_operands(&mut self, operator: Operator, [left, right]: &[Expr; 2], demand: &Demand) {
        use Operator::*;
        let (own, other, values, is_left) = match (self.values(left), self.values(right)) {
            (Some(values), Some(_)) if matches!(left, Expr::Constant(_)) => (right, left, values, false),
            (_, Some(values)) => (left, right, values, true),
            (Some(values), None) => (right, left, values, false),
            (None, None) => {
                let is_unread = matches!(operator, Add | Subtract | Multiply) && *demand == Demand::default();
                let demand = if is_unread { Demand::default() } else { Demand::WHOLE };
                self.push(left, &demand);
                return self.push(right, &demand);
            }
        };
        self.push(other, &Demand::WHOLE);
        for value in values {
            let wanted = match (operator, value.as_number(), is_left) {
                (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, ..) => {
                    Demand { bounds: vec![value], is_whole: false }
                }
                (Add, Some(other), _) => demand.map(|it| [it - other]),
                (Subtract, Some(other), true) => demand.map(|it| [it + other]),
                (Subtract, Some(other), false) => demand.map(|it| [other - it]),
                (Multiply, Some(other), _) => demand.map(|it| [it / other]),
                (Divide, Some(other), true) => demand.map(|it| [it * other]),
                _ => Demand::WHOLE,
            };
            self.push(own, &wanted);
        }
    }

    /// All that an expression can be, if that is written down.
    fn values(&self, expr: &Expr) -> Option<Vec<Value>> {
        match expr {
            Expr::Slot(slot) => self.constants.get(slot).cloned(),
            _ => Some(vec![constant(self.program, expr)?]),
        }
    }
}

pub fn constant(program: &Compiled, expr: &Expr) -> Option<Value> {
    match expr {
        Expr::Constant(value) => Some(value.clone()),
        Expr::Formula(formula) => constant(program, &program.formulas[*formula].expr),
        _ => None,
    }
}

/// For an expression that counts a slot up or down: 1 or -1, and by how much.
pub fn counted_by(slot: Ix<Slot>, to: &Expr) -> Option<(f64, &Expr)> {
    let Expr::Binary(operator @ (Operator::Add | Operator::Subtract), sides) = to else { return None };
    let sign = if *operator == Operator::Add { 1.0 } else { -1.0 };
    matches!(sides[0], Expr::Slot(own) if own == slot).then_some((sign, &sides[1]))
}

/// Where a value comes from, and what must be known of that.
fn source(program: &Compiled, expr: &Expr, demand: &Demand) -> Option<(ValueSource, Demand)> {
    let number = |expr: &Expr| constant(program, expr)?.as_number();
    let die = |low: Option<f64>, high: Option<f64>| match low.zip(high) {
        Some((low, high)) => (ValueSource::Roll(Some((high - low + 1.0) as u32)), demand.map(|it| [it - low + 1.0])),
        None => (ValueSource::Roll(None), demand.clone()),
    };
    let source = match expr {
        Expr::Slot(slot) => ValueSource::Slot(*slot),
        Expr::Parameter(position) => ValueSource::Parameter(*position),
        Expr::Ask(function, _) => ValueSource::Function(*function),
        Expr::Section(SectionReading::Visits | SectionReading::Plays, _) => ValueSource::Visits,
        Expr::BuiltIn(BuiltIn::Random, _) => {
            return Some((
                ValueSource::Roll(Some(RANDOM_SIDES)),
                demand.map(|it| [it * f64::from(RANDOM_SIDES) + 1.0]),
            ));
        }
        Expr::BuiltIn(BuiltIn::Dice, sides) => return Some(die(Some(1.0), sides.first().and_then(number))),
        Expr::BuiltIn(BuiltIn::Between, ends) if let [low, high] = &ends[..] => {
            return Some(die(number(low), number(high)));
        }
        _ => return None,
    };
    Some((source, demand.clone()))
}

/// Whether there may be values for which it cannot be worked out.
pub fn can_fail(program: &Compiled, expr: &Expr) -> bool {
    let is_positive = |expr: &Expr| constant(program, expr).and_then(|it| it.as_number()).is_some_and(|it| it > 0.0);
    let is_risky = match expr {
        Expr::Binary(Operator::Divide | Operator::Remainder, sides) => !is_positive(&sides[1]),
        Expr::BuiltIn(BuiltIn::Dice, sides) => !sides.iter().all(is_positive),
        Expr::BuiltIn(BuiltIn::Between, ends) => ends.iter().any(|end| constant(program, end).is_none()),
        Expr::BuiltIn(BuiltIn::Number, _) => true,
        Expr::Formula(formula) => can_fail(program, &program.formulas[*formula].expr),
        _ => false,
    };
    is_risky || expr.parts().iter().any(|part| can_fail(program, part))
}
