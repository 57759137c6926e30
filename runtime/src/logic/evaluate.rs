//! Works out expressions.

use std::cmp::Ordering;

use throughline_schemas::content::{Function, QuestStatus, ValueType};
use throughline_schemas::expression::Operator;

use super::agents::Host;
use super::{Context, Turn, agents, audit, dialogue, machines, matches, trace, values};
use crate::program::{BuiltIn, Expr, Graph, Guard, Ix, Parameter, Resource, Slot};
use crate::value::whole;
use crate::{Audience, Event, PlayerId, Question, Value};

/// Keeps `name = name + name` from taking all the memory there is.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// How many values `random` can have.
const RANDOM_STEPS: i64 = 1_000_000;

/// Why an expression has no value, and so why its effect changes nothing.
pub enum Fault {
    Error(String),
    /// What was under way for a player who has left comes to nothing, and that is nobody's mistake.
    PlayerLeft,
    /// Nor is it one when, say, a passer-by sets off an effect that is for the players of a match.
    Ignored(&'static str),
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        Self::Error(message.into())
    }
}

pub const OVERFLOW: &str = "the result is too large";

impl<'a> Turn<'a> {
    pub(super) fn report_fault(&mut self, fault: Fault) {
        match fault {
            Fault::Error(message) => self.report(message),
            Fault::Ignored(reason) if self.logic.traced.is_some() => {
                self.emit_to(Audience::Server, Event::Ignored { reason });
            }
            Fault::Ignored(_) | Fault::PlayerLeft => {}
        }
    }

    /// A condition that cannot be worked out is reported, and does not hold.
    pub fn holds(&mut self, guard: Ix<Guard>, context: &Context) -> bool {
        let guard = &self.program.guards[guard];
        self.cause = Some(&guard.cause);
        self.test(guard, context).map_err(|fault| self.report_fault(fault)).unwrap_or(false)
    }

    pub(super) fn test(&mut self, guard: &'a Guard, context: &Context) -> Result<bool, Fault> {
        Ok(audit::within(self, &guard.access, |turn| turn.evaluate(&guard.expr, context))?.is_true())
    }

    pub(super) fn evaluate(&mut self, expr: &Expr, context: &Context) -> Result<Value, Fault> {
        let value = match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Slot(slot) if let Some(value) = self.supposed(*slot) => value,
            Expr::Slot(slot) => match values::get(self, *slot, context) {
                Err(Fault::Ignored(_)) => self.program.slots[*slot].initial.clone(),
                stored => stored?.clone(),
            },
            Expr::Formula(formula) => self.evaluate(&self.program.formulas[*formula].expr, context)?,
            Expr::Parameter(position) => context.parameters.get(*position).ok_or("no timeline is running")?.clone(),
            Expr::Socket(part, socket) => agents::socket_value(self, *part, *socket, context)?,
            Expr::Sighting(fact) => agents::sighted_at(self, *fact, context)?,
            Expr::Agent(agent, reading) => self.logic.mind(*agent).reads(*reading).into(),
            Expr::Believes(agent, test) => {
                // What is supposed is this agent's own, and no other's.
                let own = self.supposition.take_if(|_| context.host.is_none_or(|host| host.agent != *agent));
                let value =
                    self.evaluate(test, &Context { host: Some(Host { agent: *agent, bay: None }), ..context.clone() });
                self.supposition = own.or(self.supposition.take());
                value?
            }
            Expr::Source => Value::Object(context.source.clone().unwrap_or_default()),
            Expr::At(graph, state) => machines::is_at(self, *graph, *state, context)?.into(),
            Expr::Reached(mission, stage) => {
                machines::ask(self, Graph::Mission(*mission), context, |it| it.has_reached(*stage))?.into()
            }
            Expr::Progress(quest) => {
                i64::from(machines::ask(self, Graph::Quest(*quest), context, |it| it.progress(self.program))?).into()
            }
            Expr::QuestIs(quest, wanted) => {
                let status =
                    machines::ask(self, Graph::Quest(*quest), context, |it| Some(it.at(self.program).quest_status()))?;
                (status.unwrap_or(QuestStatus::NotStarted) == *wanted).into()
            }
            Expr::Used(mission, object) => {
                machines::ask(self, Graph::Mission(*mission), context, |it| it.used.contains(object))?.into()
            }
            Expr::Cloned(mission) => machines::ask(self, Graph::Mission(*mission), context, |it| it.cloned)?.into(),
            Expr::Free(mission) => self.logic.machines.is_free(self.program, *mission).into(),
            Expr::Holding(object) => (self.logic.held(self.involved(context)?) == Some(*object)).into(),
            Expr::InLevel(level) => (self.logic.level(self.involved(context)?) == Some(*level)).into(),
            Expr::Match(reading) => matches::read(self, *reading, context)?,
            Expr::Section(reading, target) => dialogue::read_section(self, *reading, target, context)?,
            Expr::Pick(parts) => {
                let holds = self.evaluate(&parts[0], context)?.is_true();
                self.evaluate(&parts[if holds { 1 } else { 2 }], context)?
            }
            Expr::Raw(case, table) => {
                let case = self.evaluate(case, context)?;
                table.iter().find(|(it, _)| *it == case).ok_or("the enum has no such case")?.1.clone()
            }
            Expr::Not(inner) => (!self.evaluate(inner, context)?.is_true()).into(),
            Expr::All(parts) => (!self.finds(false, parts, context)?).into(),
            Expr::Any(parts) => self.finds(true, parts, context)?.into(),
            Expr::Binary(operator, sides) => {
                binary(*operator, &self.evaluate(&sides[0], context)?, &self.evaluate(&sides[1], context)?)?
            }
            Expr::BuiltIn(function, arguments) => {
                // None takes more than two, and a guard that is tried on every frame must not allocate.
                let mut values = [Value::Int(0), Value::Int(0)];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = self.evaluate(argument, context)?;
                }
                self.built_in(*function, &values[..arguments.len()])?
            }
            Expr::Ask(function, arguments) => {
                audit::read(self, Resource::Function(*function));
                let function = &self.program.declared.functions[*function];
                let arguments = self.evaluate_as(arguments, &function.takes, context)?;
                self.call_game(function, &arguments)?
            }
        };
        if self.readings.is_some() {
            trace::note_reading(self, expr, &value, context);
        }
        Ok(value)
    }

    /// The game need not answer a call whose value is dropped.
    pub(super) fn evaluate_and_drop(&mut self, expr: &Expr, context: &Context) -> Result<(), Fault> {
        let Expr::Ask(function, arguments) = expr else { return self.evaluate(expr, context).map(drop) };
        let function = &self.program.declared.functions[*function];
        let arguments = &self.evaluate_as(arguments, &function.takes, context)?;
        self.oracle.answer(Question::Function { name: &function.id, arguments });
        Ok(())
    }

    #[inline]
    fn supposed(&self, slot: Ix<Slot>) -> Option<Value> {
        let supposition = self.supposition.as_ref().filter(|it| !it.state.is_empty())?;
        supposition.domain.read(self.program, &supposition.state, slot)
    }

    /// The player of something that makes no sense without one.
    pub(super) fn involved(&self, context: &Context) -> Result<PlayerId, Fault> {
        let player = context.player.ok_or("this is about a player, and no player is involved here")?;
        if self.logic.has_player(player) { Ok(player) } else { Err(Fault::PlayerLeft) }
    }

    /// A callee's parameters: its defaults, and over them the caller's arguments.
    pub(super) fn bind(
        &mut self,
        declared: &[Parameter],
        arguments: &[(usize, Expr)],
        caller: &Context,
    ) -> Result<Context, Fault> {
        let mut parameters: Vec<_> = declared.iter().map(|parameter| parameter.default.clone()).collect();
        for (position, expr) in arguments {
            parameters[*position] = self.evaluate_to(expr, declared[*position].value_type, caller)?;
        }
        let Context { player, instance, host, .. } = *caller;
        Ok(Context { player, instance, host, source: None, parameters: parameters.into(), because: self.because })
    }

    pub(super) fn evaluate_to(&mut self, expr: &Expr, wanted: ValueType, context: &Context) -> Result<Value, Fault> {
        self.evaluate(expr, context)?
            .into_type(wanted)
            .ok_or_else(|| Fault::Error(format!("this is not {}", wanted.noun())))
    }

    /// Those past the last type, as a variadic function takes, stay as they are.
    pub(super) fn evaluate_as(
        &mut self,
        exprs: &[Expr],
        types: &[ValueType],
        context: &Context,
    ) -> Result<Vec<Value>, Fault> {
        let value = |(position, expr)| match types.get(position) {
            Some(wanted) => self.evaluate_to(expr, *wanted, context),
            None => self.evaluate(expr, context),
        };
        exprs.iter().enumerate().map(value).collect()
    }

    /// Stops at the first part with that truth, so later parts roll no dice and ask nothing.
    fn finds(&mut self, truth: bool, parts: &[Expr], context: &Context) -> Result<bool, Fault> {
        for part in parts {
            if self.evaluate(part, context)?.is_true() == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn call_game(&mut self, function: &Function, arguments: &[Value]) -> Result<Value, Fault> {
        let name = &*function.id;
        let answer = self.oracle.answer(Question::Function { name, arguments });
        let answer = answer.ok_or_else(|| Fault::Error(format!("the game did not answer `{name}`")))?;
        let wrong = || Fault::Error(format!("the game's answer to `{name}` is not {}", function.returns.noun()));
        answer.into_type(function.returns).ok_or_else(wrong)
    }

    pub(super) fn roll(&mut self, sides: i64) -> Result<i64, Fault> {
        audit::read(self, Resource::Chance);
        let sides =
            u32::try_from(sides).ok().filter(|sides| *sides > 0).ok_or("dice have from 1 to 4294967295 sides")?;
        if let Some(dice) = &mut self.side_dice {
            return Ok(dice.roll(sides));
        }
        match self.oracle.answer(Question::Dice { sides }) {
            None => Ok(self.logic.dice.roll(sides)),
            Some(Value::Int(roll)) if (1..=sides.into()).contains(&roll) => Ok(roll),
            Some(other) => Err(Fault::Error(format!("dice with {sides} sides cannot roll {other}"))),
        }
    }

    fn built_in(&mut self, function: BuiltIn, arguments: &[Value]) -> Result<Value, Fault> {
        let rounded = |number: f64| whole(number).map(Value::Int).ok_or(OVERFLOW);
        Ok(match (function, arguments) {
            (BuiltIn::PlayerCount, _) => {
                audit::read(self, Resource::Players);
                (self.logic.players.len() as i64).into()
            }
            (BuiltIn::Dice, [Value::Int(sides)]) => self.roll(*sides)?.into(),
            (BuiltIn::Between, [Value::Int(low), Value::Int(high)]) => {
                let sides = high.checked_sub(*low).and_then(|span| span.checked_add(1)).filter(|sides| *sides > 0);
                (self.roll(sides.ok_or("`between` takes the lesser number first")?)? - 1 + low).into()
            }
            (BuiltIn::Random, _) => ((self.roll(RANDOM_STEPS)? - 1) as f64 / RANDOM_STEPS as f64).into(),
            (BuiltIn::Number, [Value::Text(text)]) => {
                let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
                number.ok_or_else(|| Fault::Error(format!("\"{text}\" is not a number")))?.into()
            }
            (BuiltIn::RoundTo, [number, Value::Int(places)]) => {
                let scale = 10f64.powf(*places as f64);
                number
                    .as_number()
                    .map(|it| (it * scale).round() / scale)
                    .filter(|it| it.is_finite())
                    .ok_or(OVERFLOW)?
                    .into()
            }
            (BuiltIn::Trunc, [Value::Number(number)]) => rounded(number.trunc())?,
            (BuiltIn::Min, [a, b]) => if compare(a, b) == Some(Ordering::Greater) { b } else { a }.clone(),
            (BuiltIn::Max, [a, b]) => if compare(a, b) == Some(Ordering::Less) { b } else { a }.clone(),
            (BuiltIn::Abs, [Value::Int(number)]) => number.checked_abs().ok_or(OVERFLOW)?.into(),
            (BuiltIn::Abs, [Value::Number(number)]) => number.abs().into(),
            (BuiltIn::Floor, [Value::Number(number)]) => rounded(number.floor())?,
            (BuiltIn::Ceil, [Value::Number(number)]) => rounded(number.ceil())?,
            (BuiltIn::Round, [Value::Number(number)]) => rounded(number.round())?,
            (BuiltIn::RoundEven, [Value::Number(number)]) => rounded(number.round_ties_even())?,
            (_, [already_whole @ Value::Int(_)]) => already_whole.clone(),
            _ => return Err("these are not the function's arguments".into()),
        })
    }
}

fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b, a.as_number().zip(b.as_number())) {
        (Value::Int(a), Value::Int(b), _) => Some(a.cmp(b)),
        (.., Some((a, b))) => a.partial_cmp(&b),
        _ => (a == b).then_some(Ordering::Equal),
    }
}

fn binary(operator: Operator, a: &Value, b: &Value) -> Result<Value, Fault> {
    use Operator::*;
    let ordered = |test: fn(Ordering) -> bool| Ok(compare(a, b).is_some_and(test).into());
    let arithmetic = |int: fn(i64, i64) -> Option<i64>, float: fn(f64, f64) -> f64| match (a, b) {
        (Value::Int(a), Value::Int(b)) if operator != Divide => int(*a, *b).map(Value::Int),
        _ => Some(float(a.as_number()?, b.as_number()?)).filter(|result| result.is_finite()).map(Value::Number),
    };
    let result = match operator {
        Equal => return ordered(Ordering::is_eq),
        NotEqual => Some((compare(a, b) != Some(Ordering::Equal)).into()),
        Less => return ordered(Ordering::is_lt),
        LessOrEqual => return ordered(Ordering::is_le),
        Greater => return ordered(Ordering::is_gt),
        GreaterOrEqual => return ordered(Ordering::is_ge),
        And => Some((a.is_true() && b.is_true()).into()),
        Or => Some((a.is_true() || b.is_true()).into()),
        Add if matches!((a, b), (Value::Text(_), _) | (_, Value::Text(_))) => {
            Some(format!("{a}{b}")).filter(|text| text.len() <= MAX_TEXT_BYTES).map(|text| text.as_str().into())
        }
        Divide | Remainder if b.as_number() == Some(0.0) => return Err("division by zero".into()),
        Add => arithmetic(i64::checked_add, |a, b| a + b),
        Subtract => arithmetic(i64::checked_sub, |a, b| a - b),
        Multiply => arithmetic(i64::checked_mul, |a, b| a * b),
        Divide => arithmetic(i64::checked_div, |a, b| a / b),
        Remainder => arithmetic(i64::checked_rem, |a, b| a % b),
    };
    result.ok_or(OVERFLOW.into())
}
