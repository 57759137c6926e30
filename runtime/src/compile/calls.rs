//! Types the calls in an expression: of built-ins, of rule sets, and of the game's own functions and commands.

use throughline_schemas::content::{Function, Item, Quest, RuleSet, Script, Tag, TypedParameter};
use throughline_schemas::expression::{BUILT_INS, Form, Operator, Syntax, Word, id_argument};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Code;

use super::arguments::Argument;
use super::expression::{BOOL, INT, NUMBER, TEXT, Type, Typed, Typer};
use super::scripts;
use crate::Value;
use crate::program::{BuiltIn, Expr, Op, SectionReading, Target};

impl Typer<'_, '_> {
    fn require_count(&mut self, function: &Word, given: &[Syntax], takes: usize) -> Option<()> {
        if given.len() == takes {
            return Some(());
        }
        self.report(Code::TYPE_MISMATCH, &function.span, wrong_count(function.text, takes, given.len()))
    }

    fn arguments(&mut self, function: &Word, given: &[Syntax], takes: &[Type]) -> Option<(Vec<Expr>, Vec<Type>)> {
        self.require_count(function, given, takes.len())?;
        let typed = given.iter().zip(takes).map(|(syntax, wanted)| {
            let (expr, found) = self.typed(syntax)?;
            self.check(found, *wanted, syntax)?;
            Some((expr, found))
        });
        typed.collect()
    }

    pub fn call(&mut self, function: &Word, arguments: &[Syntax]) -> Option<Typed> {
        // The project's own functions come first, so that a new built-in never changes what a project means.
        if let Some(index) = self.compiler.program.find::<Function>(function.text) {
            let Function { takes, variadic, returns, .. } = self.compiler.program.declared.functions[index].clone();
            let takes: Vec<_> = takes.into_iter().map(Type::Plain).collect();
            let (fixed, further) =
                arguments.split_at_checked(takes.len()).filter(|_| variadic).unwrap_or((arguments, &[]));
            let (mut arguments, _) = self.arguments(function, fixed, &takes)?;
            for syntax in further {
                arguments.push(self.typed(syntax)?.0);
            }
            return Some((Expr::Ask(index, arguments), Type::Plain(returns)));
        }
        match id_argument(function.text) {
            Some(Kind::Section) => return self.ask_of_section(function, arguments),
            Some(kind) => return self.call_with_id(function, kind, arguments),
            None => {}
        }

        let (built_in, takes, returns): (_, &[Type], _) = match function.text {
            "min" => (BuiltIn::Min, &[NUMBER, NUMBER], None),
            "max" => (BuiltIn::Max, &[NUMBER, NUMBER], None),
            "abs" => (BuiltIn::Abs, &[NUMBER], None),
            "floor" => (BuiltIn::Floor, &[NUMBER], Some(INT)),
            "ceil" => (BuiltIn::Ceil, &[NUMBER], Some(INT)),
            "round" => (BuiltIn::Round, &[NUMBER], Some(INT)),
            "round_even" => (BuiltIn::RoundEven, &[NUMBER], Some(INT)),
            "trunc" => (BuiltIn::Trunc, &[NUMBER], Some(INT)),
            "round_to" => (BuiltIn::RoundTo, &[NUMBER, INT], Some(NUMBER)),
            "number" => (BuiltIn::Number, &[TEXT], Some(NUMBER)),
            "between" => (BuiltIn::Between, &[INT, INT], Some(INT)),
            "random" => (BuiltIn::Random, &[], Some(NUMBER)),
            "pick" => return self.pick(function, arguments),
            "raw" => return self.raw(function, arguments),
            "dice" => (BuiltIn::Dice, &[INT], Some(INT)),
            "player_count" => (BuiltIn::PlayerCount, &[], Some(INT)),
            _ if let Some(rule_set) = self.compiler.program.find::<RuleSet>(function.text) => {
                let given = self.in_order(function, &self.compiler.content(rule_set)?.parameters, arguments)?;
                return Some((self.compiler.meets_with(rule_set, given, self.site)?, BOOL));
            }
            _ => return self.unknown(&[Kind::Function.into(), Kind::RuleSet.into()], function),
        };
        let (arguments, types) = self.arguments(function, arguments, takes)?;
        let widest = if types.contains(&NUMBER) { NUMBER } else { INT };
        Some((Expr::BuiltIn(built_in, arguments), returns.unwrap_or(widest)))
    }

    /// A call of a rule set applies it, and a call of a script asks the game to run it.
    pub fn evaluation(&mut self, syntax: &Syntax) -> Option<Op> {
        let program = &self.compiler.program;
        if let Form::Call { function, arguments } = &syntax.form
            && program.find::<Function>(function.text).is_none()
            && !BUILT_INS.contains(&function.text)
        {
            if let Some(rule_set) = program.find::<RuleSet>(function.text) {
                let given = self.in_order(function, &self.compiler.content(rule_set)?.parameters, arguments)?;
                return self.compiler.apply_with(rule_set, given, self.site);
            } else if let Some(script) = program.find::<Script>(function.text) {
                let Script { takes, parameters, .. } = self.compiler.content(script)?;
                let (unnamed, named) = arguments.split_at(takes.len().min(arguments.len()));
                let (values, _) =
                    self.arguments(function, unnamed, &Vec::from_iter(takes.iter().copied().map(Type::Plain)))?;
                let given = self.in_order(function, parameters, named)?;
                return scripts::call_with(self.compiler, script, values, given, self.site);
            }
        }
        Some(Op::Evaluate(self.typed(syntax)?.0))
    }

    /// Arguments for the first so many parameters. An id is written bare.
    fn in_order(
        &mut self,
        callee: &Word,
        declared: &[TypedParameter],
        arguments: &[Syntax],
    ) -> Option<Vec<(usize, Argument)>> {
        if arguments.len() > declared.len() {
            self.require_count(callee, arguments, declared.len())?;
        }
        let argument = |(TypedParameter { id, default, .. }, syntax): (&TypedParameter, &Syntax)| match (
            default.id(),
            default.value_type(),
            &syntax.form,
        ) {
            (Some((kind, _)), _, Form::Name(text)) => {
                self.resolve_kind(kind, &Word { text, span: syntax.span.clone() })?;
                self.compiler.id_argument(kind, text, self.site)
            }
            (None, Some(plain), _) => {
                Some(Argument::Value(self.expect(syntax, Type::Plain(plain))?, Type::Plain(plain)))
            }
            (Some(_), ..) => {
                let message = format!("`{id}` takes the id of {}, without quotes", default.noun());
                self.report(Code::TYPE_MISMATCH, &syntax.span, message)
            }
            _ => self.report(Code::TYPE_MISMATCH, &syntax.span, format!("`{id}` takes {}: use Apply", default.noun())),
        };
        let given: Option<Vec<_>> = declared.iter().zip(arguments).map(argument).collect();
        Some(given?.into_iter().enumerate().collect())
    }

    fn pick(&mut self, function: &Word, arguments: &[Syntax]) -> Option<Typed> {
        self.require_count(function, arguments, 3)?;
        let test = self.expect(&arguments[0], BOOL)?;
        let ((a, a_type), (b, b_type)) = (self.typed(&arguments[1])?, self.typed(&arguments[2])?);
        let wanted = if a_type.fits(b_type) { b_type } else { a_type };
        self.check(b_type, wanted, &arguments[2])?;
        Some((Expr::Pick(Box::new([test, a, b])), wanted))
    }

    fn raw(&mut self, function: &Word, arguments: &[Syntax]) -> Option<Typed> {
        self.require_count(function, arguments, 1)?;
        let (case, Type::Enum(enumeration)) = self.typed(&arguments[0])? else {
            return self.report(Code::TYPE_MISMATCH, &arguments[0].span, "`raw` takes one of an enum's cases".into());
        };
        let cases = self.compiler.content(enumeration)?.cases.iter().zip(0..);
        let table: Vec<_> = cases
            .map(|(case, position)| {
                (Value::Text(case.id.shared()), case.raw.as_ref().map_or(Value::Int(position), Value::from_literal))
            })
            .collect();
        let all = |test: fn(&Value) -> bool| table.iter().all(|(_, raw)| test(raw));
        let of = if all(|it| matches!(it, Value::Int(_))) {
            INT
        } else if all(|it| it.as_number().is_some()) {
            NUMBER
        } else if all(|it| matches!(it, Value::Text(_))) {
            TEXT
        } else {
            let message = "this enum's raw values must all be numbers, or all be text";
            return self.report(Code::TYPE_MISMATCH, &arguments[0].span, message.into());
        };
        Some((Expr::Raw(Box::new(case), table.into()), of))
    }

    /// A bare name is the section's id. Anything else is text that holds one.
    fn ask_of_section(&mut self, function: &Word, arguments: &[Syntax]) -> Option<Typed> {
        self.require_count(function, arguments, 1)?;
        let target = match &arguments[0] {
            Syntax { form: Form::Name(text), span } => {
                Target::Section(self.resolve(&Word { text, span: span.clone() })?)
            }
            other => Target::Computed(Box::new(self.expect(other, TEXT)?)),
        };
        Some(match function.text {
            "available" => (Expr::Section(SectionReading::Available, target), BOOL),
            "visits" => (Expr::Section(SectionReading::Visits, target), INT),
            _ => (Expr::Section(SectionReading::Plays, target), INT),
        })
    }

    fn call_with_id(&mut self, function: &Word, kind: Kind, arguments: &[Syntax]) -> Option<Typed> {
        let [Syntax { form: Form::Name(text), span }] = arguments else {
            let message = format!("`{}` takes the id of one {}, without quotes", function.text, kind.noun());
            return self.report(Code::TYPE_MISMATCH, &function.span, message);
        };
        let word = Word { text, span: span.clone() };
        match kind {
            Kind::Level => return Some((Expr::InLevel(self.resolve(&word)?), BOOL)),
            Kind::Object => return self.resolve(&word).map(|object| (self.compiler.is_shown(object), BOOL)),
            Kind::Volume => {
                let flag = self.resolve(&word).and_then(|volume| self.compiler.occupied_flag(volume, self.site))?;
                return Some((Expr::Slot(flag), BOOL));
            }
            _ => {}
        }
        if kind == Kind::Tag {
            let tag = self.resolve::<Tag>(&word)?;
            return Some((Expr::Slot(self.compiler.slot(tag)), BOOL));
        }
        if kind == Kind::Quest {
            let quest = self.resolve::<Quest>(&word)?;
            return Some((Expr::Progress(quest), INT));
        }
        let item = self.resolve::<Item>(&word)?;
        let count = Expr::Slot(self.compiler.slot(item));
        Some(match function.text {
            "item_count" => (count, INT),
            _ => (Expr::binary(Operator::Greater, count, Expr::constant(0)), BOOL),
        })
    }
}

pub fn wrong_count(callee: &str, takes: usize, given: usize) -> String {
    format!("`{callee}` takes {}, and is given {given}", throughline_schemas::problem::count(takes, "argument"))
}
