//! Writes Yarn's expressions and text in the project's own language, so that they come out as they would in Yarn.

use std::collections::{BTreeMap, BTreeSet};

use throughline_schemas::content::{Expression, Phrase};
use throughline_schemas::expression::quote;
use throughline_schemas::id::{continues_id, starts_id};

use super::speaker::{self, Spoken};
use super::syntax::{Expr, Form, Operator, Segment};
use super::types::{Type, Types, built_in};

/// How tightly each kind of expression holds together in the project's language.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Atom,
}

type Printed = (String, Binding);

/// The id for one of Yarn's names. Nearly always that is the name itself.
pub fn id_of(name: &str) -> String {
    let spell = |c: char| match c {
        _ if continues_id(c) => c.to_string(),
        _ if c.is_ascii() => "_".into(),
        _ => format!("u{:x}", u32::from(c)),
    };
    let id: String = name.chars().map(spell).collect();
    if id.starts_with(starts_id) && !["and", "or", "not", "true", "false"].contains(&&*id) {
        id
    } else {
        format!("_{id}")
    }
}

pub struct Printer<'a> {
    pub types: &'a Types<'a>,
    /// The section for each title, and for each `title.subtitle`.
    pub sections: &'a BTreeMap<String, String>,
    /// The variables that the project has as whole numbers.
    pub whole: BTreeSet<String>,
}

impl Printer<'_> {
    pub fn expression(&self, expr: &Expr) -> Expression {
        Expression(self.print(expr).0)
    }

    /// For a place that takes a number or text.
    pub fn raw_expression(&self, expr: &Expr) -> Expression {
        Expression(self.raw(expr).0)
    }

    pub fn value_for(&self, variable: &Expr, expr: &Expr) -> Expression {
        match self.type_of(variable) {
            Type::Enum(_) => self.expression(expr),
            _ if self.is_whole(variable) => Expression(self.rounded(expr)),
            _ => self.raw_expression(expr),
        }
    }

    /// In a command, brackets stand for themselves.
    pub fn command(&self, words: &[Segment]) -> Phrase {
        Phrase(speaker::print(words, false, &|value| self.shown(value).0))
    }

    pub fn line(&self, segments: &[Segment]) -> Spoken {
        speaker::split(segments, true, |value| self.shown(value).0)
    }

    fn type_of(&self, expr: &Expr) -> Type {
        self.types.of(expr.class.get())
    }

    fn at_least(&self, binding: Binding, expr: &Expr) -> String {
        bracketed(self.print(expr), binding)
    }

    /// Yarn prints a truth with a capital, and a case as its raw value.
    fn shown(&self, expr: &Expr) -> Printed {
        match self.type_of(expr) {
            Type::Bool => (format!(r#"pick({}, "True", "False")"#, self.print(expr).0), Binding::Atom),
            _ => self.raw(expr),
        }
    }

    /// The game's functions know nothing of enums: they take and give raw values.
    fn raw(&self, expr: &Expr) -> Printed {
        match (self.type_of(expr), &expr.form) {
            (Type::Enum(_), Form::Variable(_) | Form::Case(..)) => {
                (format!("raw({})", self.print(expr).0), Binding::Atom)
            }
            _ => self.print(expr),
        }
    }

    fn is_whole(&self, expr: &Expr) -> bool {
        match &expr.form {
            Form::Number(number) => number.fract() == 0.0,
            Form::Variable(name) => self.whole.contains(&id_of(name)),
            Form::Negate(inner) => self.is_whole(inner),
            Form::Binary(Operator::Product("%"), _) => true,
            Form::Binary(operator, sides) => {
                *operator != Operator::Product("/") && sides.iter().all(|it| self.is_whole(it))
            }
            _ => false,
        }
    }

    fn rounded(&self, expr: &Expr) -> String {
        if self.is_whole(expr) { self.print(expr).0 } else { format!("round({})", self.raw(expr).0) }
    }

    /// As .NET makes a whole number of it.
    fn converted(&self, expr: &Expr) -> Printed {
        match expr.number() {
            _ if self.is_whole(expr) => self.print(expr),
            Some(number) => ((number.round_ties_even() + 0.0).to_string(), Binding::Atom),
            None => (format!("round_even({})", self.raw(expr).0), Binding::Atom),
        }
    }

    /// Whether working it out calls one of the game's functions, if only through smart variables.
    fn asks_the_game(&self, expr: &Expr) -> bool {
        let (mut pending, mut seen, mut asks) = (vec![expr], BTreeSet::new(), false);
        while let Some(expr) = pending.pop() {
            expr.walk(&mut |part| match &part.form {
                Form::Call(name, _) => asks |= built_in(name).is_none(),
                Form::Variable(name) if seen.insert(name) => {
                    pending.extend(self.types.declared.get(&**name).map(|declared| &declared.value));
                }
                _ => {}
            });
        }
        asks
    }

    fn print(&self, expr: &Expr) -> Printed {
        let atom = match &expr.form {
            Form::Bool(truth) => truth.to_string(),
            Form::Number(number) if *number >= i64::MAX as f64 => format!("{number:.1}"),
            Form::Number(number) => number.to_string(),
            Form::Text(text) => quote(text),
            Form::Variable(name) => id_of(name),
            Form::Case(_, case) => match self.type_of(expr) {
                Type::Enum(name) => format!("{}.{}", id_of(&name), id_of(case)),
                _ => id_of(case),
            },
            Form::Negate(inner) => format!("-{}", self.at_least(Binding::Atom, inner)),
            Form::Not(inner) => return (format!("not {}", self.at_least(Binding::Atom, inner)), Binding::Not),
            Form::Binary(operator, sides) => return self.binary(*operator, sides),
            Form::Call(name, arguments) if built_in(name).is_some() => return self.built_in(name, arguments),
            Form::Call(name, arguments) => {
                format!("{}({})", id_of(name), Vec::from_iter(arguments.iter().map(|it| self.raw(it).0)).join(", "))
            }
        };
        (atom, Binding::Atom)
    }

    fn binary(&self, operator: Operator, sides: &[Expr; 2]) -> Printed {
        use Binding::*;
        let [left, right] = sides;
        let (symbol, own, least) = match operator {
            // Yarn works out both sides, whatever the first is, and a game may count on being called.
            Operator::And | Operator::Or if self.asks_the_game(right) => {
                let (left, right) = (self.print(left).0, self.at_least(Not, right));
                return match operator {
                    Operator::And => (format!("pick({left}, {right}, {right} and false)"), Atom),
                    _ => (format!("pick({left}, {right} or true, {right})"), Atom),
                };
            }
            Operator::Product("%") => {
                let (left, right) = (bracketed(self.converted(left), Product), bracketed(self.converted(right), Atom));
                return (format!("{left} % {right}"), Product);
            }
            Operator::Or => ("or", Or, [Or, Not]),
            Operator::And => ("and", And, [And, Not]),
            Operator::Equal => ("==", Comparison, [Sum, Sum]),
            Operator::NotEqual | Operator::Xor => ("!=", Comparison, [Sum, Sum]),
            Operator::Order(symbol) => (symbol, Comparison, [Sum, Sum]),
            Operator::Add => ("+", Sum, [Sum, Product]),
            Operator::Subtract => ("-", Sum, [Sum, Product]),
            Operator::Product(symbol) => (symbol, Product, [Product, Atom]),
        };
        let has_a_call = sides.iter().any(|side| matches!(side.form, Form::Call(..)));
        let side =
            |at: usize| bracketed(if has_a_call { self.raw(&sides[at]) } else { self.print(&sides[at]) }, least[at]);
        (format!("{} {symbol} {}", side(0), side(1)), own)
    }

    /// The arguments are known to be as many as it takes.
    fn built_in(&self, name: &str, arguments: &[Expr]) -> Printed {
        use Binding::*;
        let (plain, whole) = (|at: usize| self.raw(&arguments[at]).0, |at: usize| self.rounded(&arguments[at]));
        let as_text = || format!(r#""" + {}"#, bracketed(self.shown(&arguments[0]), Product));
        match (name, arguments.first().map(|first| self.type_of(first))) {
            ("visited", _) => (format!("{} > 0", self.of_section("visits", &arguments[0])), Comparison),
            ("visited_count", _) => (self.of_section("visits", &arguments[0]), Atom),
            ("has_any_content", _) => (self.of_section("available", &arguments[0]), Atom),
            ("dice", _) => (format!("dice({})", whole(0)), Atom),
            ("random_range", _) => (format!("between({}, {})", whole(0), whole(1)), Atom),
            ("random_range_float", _) => {
                let [low, high] = [0, 1].map(|at| bracketed(self.raw(&arguments[at]), Product));
                (format!("{low} + random() * ({high} - {low})"), Sum)
            }
            ("round", _) => self.converted(&arguments[0]),
            ("round_places", _) => (format!("round_to({}, {})", plain(0), whole(1)), Atom),
            ("inc", _) => (format!("floor({}) + 1", plain(0)), Sum),
            ("dec", _) => (format!("ceil({}) - 1", plain(0)), Sum),
            ("int", _) => (format!("trunc({})", plain(0)), Atom),
            ("decimal", _) => (format!("{} % 1", bracketed(self.raw(&arguments[0]), Product)), Product),
            ("string", Some(Type::Text)) | ("number", Some(Type::Number)) | ("bool", Some(Type::Bool)) => {
                self.print(&arguments[0])
            }
            ("string" | "format_invariant", _) => (as_text(), Sum),
            ("number", Some(Type::Bool)) => (format!("pick({}, 1, 0)", plain(0)), Atom),
            ("number", Some(Type::Enum(_))) => (format!("number({})", as_text()), Atom),
            ("bool", Some(Type::Text)) => {
                (format!(r#"{0} == "true" or {0} == "True""#, self.at_least(Sum, &arguments[0])), Or)
            }
            ("bool", _) => (format!("{} != 0", bracketed(self.raw(&arguments[0]), Sum)), Comparison),
            _ => (format!("{name}({})", Vec::from_iter((0..arguments.len()).map(plain)).join(", ")), Atom),
        }
    }

    fn of_section(&self, function: &str, title: &Expr) -> String {
        match &title.form {
            Form::Text(title) if let Some(section) = self.sections.get(title) => {
                let is_one_of_a_group = function == "visits"
                    && id_of(title) != *title
                    && self.sections.contains_key(title.split('.').next().unwrap_or_default());
                format!("{}({section})", if is_one_of_a_group { "plays" } else { function })
            }
            // A bare name would be taken for a section's own.
            Form::Variable(_) => format!(r#"{function}("" + {})"#, self.raw(title).0),
            _ => format!("{function}({})", self.raw(title).0),
        }
    }
}

fn bracketed((text, binding): Printed, least: Binding) -> String {
    if binding < least { format!("({text})") } else { text }
}
