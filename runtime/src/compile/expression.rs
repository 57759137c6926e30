//! Gives an expression its type and resolves its names.

use std::ops::Range;

use throughline_schemas::content::{Enumeration, Expression, Function, Item, Literal, Quest, Tag, ValueType, Variable};
use throughline_schemas::expression::{Form, Operator, Syntax, Word, id_argument, parse};
use throughline_schemas::id::{Kind, Named};
use throughline_schemas::names::Namespace;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use super::Compiler;
use crate::program::{BuiltIn, Domain, Expr, Graph, Ix, Resource, Slot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Plain(ValueType),
    Enum(Ix<Enumeration>),
}

pub const BOOL: Type = Type::Plain(ValueType::Bool);
const INT: Type = Type::Plain(ValueType::Int);
const NUMBER: Type = Type::Plain(ValueType::Number);
const TEXT: Type = Type::Plain(ValueType::Text);

impl Type {
    pub fn fits(self, wanted: Self) -> bool {
        self == wanted || (self, wanted) == (INT, NUMBER)
    }
}

type Typed = (Expr, Type);

impl Compiler<'_> {
    pub fn expression(&mut self, expression: &Expression, site: &Site, wanted: Type) -> Option<Expr> {
        let mut typer = Typer { compiler: self, site };
        match parse(&expression.0) {
            Ok(syntax) => typer.expect(&syntax, wanted),
            Err(error) => typer.report(Code::SYNTAX, &error.span, error.message),
        }
    }

    pub fn slot_type(&self, slot: Ix<Slot>) -> Option<Type> {
        Some(match self.program.slots[slot].domain {
            Domain::Bool => BOOL,
            Domain::Int(..) => INT,
            Domain::Number(..) => NUMBER,
            Domain::Text => TEXT,
            Domain::Cases(_) => Type::Enum(self.program.enum_slots.iter().find(|(it, _)| *it == slot)?.1),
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

struct Typer<'a, 'p> {
    compiler: &'a mut Compiler<'p>,
    site: &'a Site,
}

impl Typer<'_, '_> {
    fn report<T>(&mut self, code: Code, span: &Range<usize>, message: String) -> Option<T> {
        self.compiler.problems.push(Problem::new(code, self.site.clone(), message).within(span.clone()));
        None
    }

    fn unknown<T>(&mut self, namespaces: &[Namespace], word: &Word) -> Option<T> {
        let problem = self.compiler.unknown(namespaces, word.text, self.site)?;
        self.compiler.problems.push(problem.within(word.span.clone()));
        None
    }

    fn resolve<T: Named>(&mut self, word: &Word) -> Option<Ix<T>> {
        self.compiler.program.find(word.text).or_else(|| self.unknown(&[T::KIND.into()], word))
    }

    fn check(&mut self, found: Type, wanted: Type, syntax: &Syntax) -> Option<()> {
        if found.fits(wanted) {
            return Some(());
        }
        self.report(Code::TYPE_MISMATCH, &syntax.span, self.compiler.mismatch(found, wanted))
    }

    fn expect(&mut self, syntax: &Syntax, wanted: Type) -> Option<Expr> {
        let (expr, found) = self.typed(syntax)?;
        self.check(found, wanted, syntax).map(|()| expr)
    }

    fn typed(&mut self, syntax: &Syntax) -> Option<Typed> {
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
        let parameters = Namespace::of_parameters(self.compiler.project, self.site);
        if let Some(position) = self.compiler.program.names.position(&parameters, word.text) {
            return Some((
                Expr::Parameter(position),
                Type::Plain(self.compiler.parameter_type(&parameters, position)?),
            ));
        }
        let variable = self.compiler.program.find::<Variable>(word.text);
        let variable = variable.or_else(|| self.unknown(&[Kind::Variable.into(), parameters], word))?;
        let slot = self.compiler.read(variable);
        Some((Expr::Slot(slot), self.compiler.slot_type(slot)?))
    }

    fn case(&mut self, enumeration: &Word, case: &Word) -> Option<Typed> {
        let index = self.resolve::<Enumeration>(enumeration)?;
        let names = &self.compiler.program.names;
        let cases = Namespace::within(names.site(&Kind::Enumeration.into(), enumeration.text)?, Kind::Case);
        names.position(&cases, case.text).or_else(|| self.unknown(&[cases], case))?;
        Some((Expr::constant(case.text), Type::Enum(index)))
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

    fn arguments(&mut self, function: &Word, given: &[Syntax], takes: &[Type]) -> Option<(Vec<Expr>, Vec<Type>)> {
        if given.len() != takes.len() {
            return self.report(
                Code::TYPE_MISMATCH,
                &function.span,
                wrong_count(function.text, takes.len(), given.len()),
            );
        }
        let typed = given.iter().zip(takes).map(|(syntax, wanted)| {
            let (expr, found) = self.typed(syntax)?;
            self.check(found, *wanted, syntax).map(|()| (expr, found))
        });
        typed.collect()
    }

    fn call(&mut self, function: &Word, arguments: &[Syntax]) -> Option<Typed> {
        // The project's own functions come first, so that a new built-in never changes what a project means.
        if let Some(index) = self.compiler.program.find::<Function>(function.text) {
            let Function { takes, returns, .. } = self.compiler.program.functions[index].clone();
            let takes: Vec<_> = takes.into_iter().map(Type::Plain).collect();
            let (arguments, _) = self.arguments(function, arguments, &takes)?;
            return Some((Expr::Ask(self.compiler.read(index), arguments), Type::Plain(returns)));
        }
        if let Some(kind) = id_argument(function.text) {
            return self.call_with_id(function, kind, arguments);
        }

        let (built_in, takes, returns): (_, &[Type], _) = match function.text {
            "min" => (BuiltIn::Min, &[NUMBER, NUMBER], None),
            "max" => (BuiltIn::Max, &[NUMBER, NUMBER], None),
            "abs" => (BuiltIn::Abs, &[NUMBER], None),
            "floor" => (BuiltIn::Floor, &[NUMBER], Some(INT)),
            "ceil" => (BuiltIn::Ceil, &[NUMBER], Some(INT)),
            "round" => (BuiltIn::Round, &[NUMBER], Some(INT)),
            "dice" => (BuiltIn::Dice, &[INT], Some(INT)),
            "player_count" => (BuiltIn::PlayerCount, &[], Some(INT)),
            _ => return self.unknown(&[Kind::Function.into()], function),
        };
        self.compiler.access.reads.extend(match built_in {
            BuiltIn::Dice => Some(Resource::Chance),
            BuiltIn::PlayerCount => Some(Resource::Players),
            _ => None,
        });
        let (arguments, types) = self.arguments(function, arguments, takes)?;
        let widest = if types.contains(&NUMBER) { NUMBER } else { INT };
        Some((Expr::BuiltIn(built_in, arguments), returns.unwrap_or(widest)))
    }

    fn call_with_id(&mut self, function: &Word, kind: Kind, arguments: &[Syntax]) -> Option<Typed> {
        let [Syntax { form: Form::Name(text), span }] = arguments else {
            let message = format!("`{}` takes the id of one {}, without quotes", function.text, kind.noun());
            return self.report(Code::TYPE_MISMATCH, &function.span, message);
        };
        let word = Word { text, span: span.clone() };
        if kind == Kind::Tag {
            let tag = self.resolve::<Tag>(&word)?;
            return Some((Expr::Slot(self.compiler.read(tag)), BOOL));
        }
        if kind == Kind::Quest {
            let quest = self.resolve::<Quest>(&word)?;
            self.compiler.program.counted.insert(Graph::Quest(quest));
            return Some((Expr::Progress(self.compiler.read(quest)), INT));
        }
        let item = self.resolve::<Item>(&word)?;
        let count = Expr::Slot(self.compiler.read(item));
        Some(match function.text {
            "item_count" => (count, INT),
            _ => (Expr::binary(Operator::Greater, count, Expr::constant(0)), BOOL),
        })
    }
}

pub fn wrong_count(callee: &str, takes: usize, given: usize) -> String {
    format!("`{callee}` takes {takes} argument{}, and is given {given}", if takes == 1 { "" } else { "s" })
}
