//! Gives an expression its type and resolves its names.

use std::ops::Range;

use throughline_schemas::content::{Enumeration, Expression, Literal, Object, ValueType, Variable};
use throughline_schemas::expression::{Form, Operator, Syntax, Word, parse};
use throughline_schemas::id::is_well_formed;
use throughline_schemas::id::{Kind, Named};
use throughline_schemas::names::Namespace;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use super::{Compiler, formulas, parts};
use crate::program::{Domain, Expr, Ix, Op, Slot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Plain(ValueType),
    Enum(Ix<Enumeration>),
}

pub const BOOL: Type = Type::Plain(ValueType::Bool);
pub const INT: Type = Type::Plain(ValueType::Int);
pub const NUMBER: Type = Type::Plain(ValueType::Number);
pub const TEXT: Type = Type::Plain(ValueType::Text);

impl Type {
    pub fn fits(self, wanted: Self) -> bool {
        self == wanted || (self, wanted) == (INT, NUMBER)
    }
}

pub type Typed = (Expr, Type);

impl<'p> Compiler<'p> {
    pub fn expression(&mut self, expression: &Expression, site: &Site, wanted: Type) -> Option<Expr> {
        let (mut typer, syntax) = self.typer(&expression.0, 0..expression.0.len(), site)?;
        typer.expect(&syntax, wanted)
    }

    /// An expression of any type, which is some bytes of the text at a site.
    pub fn typed_expression(&mut self, text: &str, within: Range<usize>, site: &Site) -> Option<Typed> {
        let (mut typer, syntax) = self.typer(text, within, site)?;
        typer.typed(&syntax)
    }

    /// An expression that is worked out for what it does.
    pub fn evaluation(&mut self, expression: &Expression, site: &Site) -> Option<Op> {
        let (mut typer, syntax) = self.typer(&expression.0, 0..expression.0.len(), site)?;
        typer.evaluation(&syntax)
    }

    fn typer<'a, 't>(
        &'a mut self,
        text: &'t str,
        within: Range<usize>,
        site: &'a Site,
    ) -> Option<(Typer<'a, 'p>, Syntax<'t>)> {
        let mut typer = Typer { compiler: self, site, offset: within.start };
        match parse(&text[within]) {
            Ok(syntax) => Some((typer, syntax)),
            Err(error) => typer.report(Code::SYNTAX, &error.span, error.message),
        }
    }

    pub fn slot_type(&self, slot: Ix<Slot>) -> Option<Type> {
        Some(match self.program.slots[slot].domain {
            Domain::Bool => BOOL,
            Domain::Int(..) => INT,
            Domain::Number(..) => NUMBER,
            Domain::Text => TEXT,
            Domain::Cases(_) => Type::Enum(self.program.declared.enum_slots.iter().find(|(it, _)| *it == slot)?.1),
        })
    }

    pub fn mismatch(&self, found: Type, wanted: Type) -> String {
        let noun = |of| match of {
            Type::Plain(plain) => plain.noun().to_owned(),
            Type::Enum(enumeration) => format!("a case of `{}`", self.program.id(enumeration)),
        };
        let hint = if (found, wanted) == (NUMBER, INT) { ": use round, floor or ceil" } else { "" };
        format!("this is {}, where {} is needed{hint}", noun(found), noun(wanted))
    }

    /// The type of a parameter of the timeline or the flow that `namespace` belongs to.
    pub fn parameter_type(&self, namespace: &Namespace, position: usize) -> Option<ValueType> {
        let site = &self.program.names.all(namespace).get(position)?.site;
        Some(self.project.get::<Literal>(&site.join("default"))?.value_type())
    }
}

pub struct Typer<'a, 'p> {
    pub compiler: &'a mut Compiler<'p>,
    pub site: &'a Site,
    /// Where in the site's text the expression starts.
    offset: usize,
}

impl Typer<'_, '_> {
    pub fn report<T>(&mut self, code: Code, span: &Range<usize>, message: String) -> Option<T> {
        self.raise(Problem::new(code, self.site.clone(), message), span)
    }

    fn raise<T>(&mut self, problem: Problem, span: &Range<usize>) -> Option<T> {
        self.compiler.problems.push(problem.within(self.offset + span.start..self.offset + span.end));
        None
    }

    pub fn unknown<T>(&mut self, namespaces: &[Namespace], word: &Word) -> Option<T> {
        let problem = self.compiler.unknown(namespaces, word.text, self.site)?;
        self.raise(problem, &word.span)
    }

    pub fn resolve<T: Named>(&mut self, word: &Word) -> Option<Ix<T>> {
        self.resolve_kind(T::KIND, word).map(Ix::new)
    }

    pub fn resolve_kind(&mut self, kind: Kind, word: &Word) -> Option<usize> {
        let id = self.compiler.meaning(kind, word.text, self.site)?;
        self.compiler.program.names.position(&kind.into(), &id).or_else(|| self.unknown(&[kind.into()], word))
    }

    pub fn check(&mut self, found: Type, wanted: Type, syntax: &Syntax) -> Option<()> {
        if found.fits(wanted) {
            return Some(());
        }
        self.report(Code::TYPE_MISMATCH, &syntax.span, self.compiler.mismatch(found, wanted))
    }

    pub fn expect(&mut self, syntax: &Syntax, wanted: Type) -> Option<Expr> {
        let (expr, found) = self.typed(syntax)?;
        self.check(found, wanted, syntax)?;
        Some(expr)
    }

    pub fn typed(&mut self, syntax: &Syntax) -> Option<Typed> {
        Some(match &syntax.form {
            Form::Bool(truth) => (Expr::constant(*truth), BOOL),
            Form::Int(number) => (Expr::constant(*number), INT),
            Form::Number(number) => (Expr::constant(*number), NUMBER),
            Form::Text(text) => (Expr::constant(text.as_str()), TEXT),
            Form::Name(text) => self.name(&Word { text, span: syntax.span.clone() })?,
            Form::Case { enumeration, case } => self.case(enumeration, case)?,
            Form::Call { function, arguments } => self.call(function, arguments)?,
            Form::Not(inner) => (Expr::Not(Box::new(self.expect(inner, BOOL)?)), BOOL),
            Form::Negate(inner) => {
                let (expr, found) = self.typed(inner)?;
                self.check(found, NUMBER, inner)?;
                (Expr::binary(Operator::Subtract, Expr::constant(0), expr), found)
            }
            Form::Binary(operator, sides) => self.binary(*operator, &sides[0], &sides[1])?,
        })
    }

    fn name(&mut self, word: &Word) -> Option<Typed> {
        if let Some(argument) = self.compiler.parameter(None, word.text, self.site) {
            return self.compiler.value_of(argument);
        }
        let parameters = Namespace::of_parameters(self.compiler.project, self.site);
        if let Some(position) = self.compiler.program.names.position(&parameters, word.text) {
            if parameters.kind == Kind::Socket {
                return parts::socket_expr(self.compiler, parameters.owner.as_ref()?, position);
            }
            return Some((
                Expr::Parameter(position),
                Type::Plain(self.compiler.parameter_type(&parameters, position)?),
            ));
        }
        let id = self.compiler.meaning(Kind::Variable, word.text, self.site)?;
        let variable = self.compiler.program.find::<Variable>(&id);
        if let (None, Some(formula)) = (variable, self.compiler.program.find(word.text)) {
            return Some((Expr::Formula(formula), formulas::formula_type(self.compiler, formula)?));
        }
        let variable =
            variable.or_else(|| self.unknown(&[Kind::Variable.into(), parameters, Kind::Formula.into()], word))?;
        let slot = self.compiler.slot(variable);
        Some((Expr::Slot(slot), self.compiler.slot_type(slot)?))
    }

    fn case(&mut self, enumeration: &Word, case: &Word) -> Option<Typed> {
        if self.compiler.program.find::<Enumeration>(enumeration.text).is_none() {
            let path = enumeration.text.replace('.', "/");
            let instance = self.compiler.meaning(Kind::Object, &path, self.site)?;
            if self.compiler.program.find::<Object>(&instance).is_some() {
                return self.variable_of(&instance, case);
            }
            if !self.compiler.expansion.is_empty() {
                return self.unknown_owner(&instance, enumeration);
            }
        }
        let index = self.resolve::<Enumeration>(enumeration)?;
        let names = &self.compiler.program.names;
        let cases = Namespace::within(names.site(&Kind::Enumeration.into(), enumeration.text)?, Kind::Case);
        names.position(&cases, case.text).or_else(|| self.unknown(&[cases], case))?;
        Some((Expr::constant(case.text), Type::Enum(index)))
    }

    fn unknown_owner(&mut self, path: &str, word: &Word) -> Option<Typed> {
        if self.compiler.may_hide_part(&format!("{path}/")) {
            return None;
        }
        let local = self.compiler.local_namespaces(Kind::Object, self.site);
        let namespaces = [Kind::Enumeration.into(), Kind::Object.into()].into_iter().chain(local);
        let known = namespaces.flat_map(|it: Namespace| self.compiler.program.names.all(&it)).map(|it| &*it.name);
        let message = format!("there is no enum or instance called `{}`", word.text);
        let problem = Problem::new(Code::UNKNOWN_REFERENCE, self.site.clone(), message);
        self.raise(problem.suggesting(word.text, known.filter(|it| is_well_formed(it))), &word.span)
    }

    /// As in `chest.is_open`.
    fn variable_of(&mut self, instance: &str, word: &Word) -> Option<Typed> {
        let Some(variable) = self.compiler.program.find::<Variable>(&format!("{instance}/{}", word.text)) else {
            if self.compiler.may_hide_part(&format!("{instance}/")) {
                return None;
            }
            let prefab = self.compiler.program.names.prefab_of(self.compiler.project, &Kind::Object.into(), instance);
            let own = prefab.map(|it| self.compiler.program.names.all(&Namespace::within(&it, Kind::Variable)));
            let message = format!("`{instance}` has no variable called `{}`", word.text);
            let problem = Problem::new(Code::UNKNOWN_REFERENCE, self.site.clone(), message);
            return self
                .raise(problem.suggesting(word.text, own.into_iter().flatten().map(|it| &*it.name)), &word.span);
        };
        let slot = self.compiler.slot(variable);
        Some((Expr::Slot(slot), self.compiler.slot_type(slot)?))
    }

    fn binary(&mut self, operator: Operator, left: &Syntax, right: &Syntax) -> Option<Typed> {
        use Operator::*;
        // Both sides are typed before either is given up on, so that each reports its own problems.
        let (a, b) = (self.typed(left), self.typed(right));
        let ((a, a_type), (b, b_type)) = a.zip(b)?;
        let printable = |of: Type| of.fits(NUMBER) || matches!(of, BOOL | TEXT | Type::Enum(_));
        let arithmetic = if (a_type, b_type) == (INT, INT) { INT } else { NUMBER };
        let (operands, result) = match operator {
            And | Or => (Some(BOOL), BOOL),
            Equal | NotEqual => (Some(if a_type == INT || !printable(a_type) { NUMBER } else { a_type }), BOOL),
            Less | LessOrEqual | Greater | GreaterOrEqual => (Some(NUMBER), BOOL),
            Add if (a_type == TEXT && printable(b_type)) || (b_type == TEXT && printable(a_type)) => (None, TEXT),
            Divide => (Some(NUMBER), NUMBER),
            Add | Subtract | Multiply | Remainder => (Some(NUMBER), arithmetic),
        };
        if let Some(wanted) = operands {
            self.check(a_type, wanted, left)?;
            self.check(b_type, wanted, right)?;
        }
        let expr = match operator {
            And => Expr::All(vec![a, b]),
            Or => Expr::Any(vec![a, b]),
            _ => Expr::binary(operator, a, b),
        };
        Some((expr, result))
    }
}
