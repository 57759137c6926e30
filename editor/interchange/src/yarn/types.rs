//! Works out the type of every variable and function from how the scripts use them, as Yarn's own compiler does.

use std::collections::{BTreeMap, BTreeSet};

use throughline_schemas::problem::suggestion;

use super::syntax::{Declaration, Enum, Expr, Form, Operator, Parsed, Script, Spot, Statement, Target, values};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    Number,
    Text,
    Enum(String),
}

/// A variable or a function: where it is first met, its class, and for a function, those of its parameters.
#[derive(Clone)]
pub struct Entry {
    pub spot: Spot,
    pub class: usize,
    pub takes: Vec<usize>,
}

#[derive(Default)]
pub struct Types<'a> {
    /// A forest, in which each tree is a set of things that have one type.
    parents: Vec<usize>,
    known: Vec<Option<Type>>,
    pub variables: BTreeMap<&'a str, Entry>,
    pub functions: BTreeMap<&'a str, Entry>,
    pub declared: BTreeMap<&'a str, &'a Declaration>,
    /// The cases of each enum, the project's own too.
    pub cases: BTreeMap<String, Vec<String>>,
    pub assigned: BTreeSet<&'a str>,
    pub printed: BTreeSet<&'a str>,
    /// The functions of which nothing tells what they take or give.
    pub untold: BTreeSet<&'a str>,
    /// The enums whose raw values are text.
    text_enums: BTreeSet<String>,
    /// Each argument of the game's functions, with the class of its parameter.
    arguments: Vec<(&'a Expr, usize)>,
    /// What can be checked only once all else is known.
    postponed: Vec<&'a Expr>,
    /// The type that a class is given if only the game can tell it.
    fallbacks: Vec<(usize, Type)>,
}

/// What one of Yarn's own functions takes, with `None` for anything, and what it gives.
pub fn built_in(name: &str) -> Option<(&'static [Option<Type>], Type)> {
    const NUMBER: Option<Type> = Some(Type::Number);
    Some(match name {
        "visited" | "has_any_content" => (&[Some(Type::Text)], Type::Bool),
        "visited_count" => (&[Some(Type::Text)], Type::Number),
        "random" => (&[], Type::Number),
        "dice" | "round" | "floor" | "ceil" | "inc" | "dec" | "decimal" | "int" => (&[NUMBER], Type::Number),
        "random_range" | "random_range_float" | "round_places" | "min" | "max" => (&[NUMBER, NUMBER], Type::Number),
        "format_invariant" => (&[NUMBER], Type::Text),
        "string" => (&[None], Type::Text),
        "number" => (&[None], Type::Number),
        "bool" => (&[None], Type::Bool),
        _ => return None,
    })
}

impl Type {
    pub fn noun(&self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Number => "a number".into(),
            Self::Text => "text".into(),
            Self::Enum(name) => format!("a case of `{name}`"),
        }
    }
}

impl<'a> Types<'a> {
    /// `hint` gives the type that the project has for a variable, or with `true` a function, where the scripts leave it open.
    pub fn infer(
        scripts: &'a [Script],
        cases: BTreeMap<String, Vec<String>>,
        hint: impl Fn(&str, bool) -> Option<Type>,
    ) -> Parsed<Self> {
        let (mut types, mut defined) = (Self { cases, ..Self::default() }, BTreeSet::new());
        for enumeration in scripts.iter().flat_map(|script| &script.enums) {
            if !defined.insert(&enumeration.name) {
                return enumeration.spot.refuse(format!("there is another enum called `{}`", enumeration.name));
            }
            check_cases(enumeration)?;
            if matches!(enumeration.cases[0].raw, Some(Expr { form: Form::Text(_), .. })) {
                types.text_enums.insert(enumeration.name.clone());
            }
            types.cases.insert(enumeration.name.clone(), enumeration.cases.iter().map(|it| it.name.clone()).collect());
        }
        scripts.iter().flat_map(|script| &script.declarations).try_for_each(|it| types.declare(it))?;
        for node in scripts.iter().flat_map(|script| &script.nodes) {
            node.whens.iter().flat_map(|when| &when.condition).try_for_each(|it| types.expect(it, Type::Bool))?;
            node.rows.iter().try_for_each(|row| types.statement(&row.statement))?;
        }
        types.conclude(hint).map(|()| types)
    }

    pub fn of(&self, class: usize) -> Type {
        self.known[self.root(class)].clone().unwrap_or(Type::Text)
    }

    fn root(&self, mut class: usize) -> usize {
        while self.parents[class] != class {
            class = self.parents[class];
        }
        class
    }

    fn fresh(&mut self, known: Option<Type>) -> usize {
        self.parents.push(self.parents.len());
        self.known.push(known);
        self.parents.len() - 1
    }

    fn unify(&mut self, found: usize, wanted: usize, spot: Spot) -> Parsed<usize> {
        let (a, b) = (self.root(found), self.root(wanted));
        if let (Some(found), Some(wanted)) = (&self.known[a], &self.known[b]) {
            // Two that are settled need no joining, which keeps the trees low.
            return if found == wanted {
                Ok(b)
            } else {
                spot.refuse(format!("this is {}, where {} is needed", found.noun(), wanted.noun()))
            };
        }
        let (root, other) = (a.min(b), a.max(b));
        (self.parents[other], self.known[root]) = (root, self.known[a].clone().or(self.known[b].clone()));
        Ok(root)
    }

    fn expect(&mut self, expr: &'a Expr, wanted: Type) -> Parsed<()> {
        let wanted = self.fresh(Some(wanted));
        self.expect_as(expr, wanted).map(drop)
    }

    fn expect_as(&mut self, expr: &'a Expr, wanted: usize) -> Parsed<usize> {
        let found = self.class(expr)?;
        self.unify(found, wanted, expr.spot)
    }

    /// Where a value is only handed on, a case serves as its raw value.
    fn hand_on(&mut self, expr: &'a Expr, wanted: usize) -> Parsed<()> {
        let found = self.class(expr)?;
        if let (Some(Type::Enum(name)), Some(wanted)) = (&self.known[self.root(found)], &self.known[self.root(wanted)])
            && *wanted == if self.text_enums.contains(name) { Type::Text } else { Type::Number }
        {
            return Ok(());
        }
        self.unify(found, wanted, expr.spot).map(drop)
    }

    fn declare(&mut self, declaration: &'a Declaration) -> Parsed<()> {
        let Declaration { variable, name, value, type_name, .. } = declaration;
        if self.declared.insert(name, declaration).is_some() {
            return variable.spot.refuse(format!("`${name}` is declared twice"));
        }
        if let Some(name) = type_name {
            let stated = match &*name.to_lowercase() {
                _ if self.cases.contains_key(name) => Type::Enum(name.clone()),
                "bool" | "boolean" => Type::Bool,
                "number" => Type::Number,
                "string" => Type::Text,
                _ => {
                    return variable
                        .spot
                        .refuse(format!("`{name}` is not a type: those are number, string, bool and enums"));
                }
            };
            self.expect(variable, stated)?;
        }
        self.class(variable).and_then(|class| self.expect_as(value, class)).map(drop)
    }

    fn statement(&mut self, statement: &'a Statement) -> Parsed<()> {
        match statement {
            Statement::Line(_, line) => {
                for value in values(&line.text) {
                    self.anything(value, Type::Text)?;
                    value.walk(&mut |part| {
                        self.printed.extend(if let Form::Variable(name) = &part.form { Some(&**name) } else { None })
                    });
                }
                line.guard.condition.iter().try_for_each(|it| self.expect(it, Type::Bool))
            }
            Statement::Command(words) => values(words).try_for_each(|value| self.anything(value, Type::Text)),
            Statement::If(test) | Statement::ElseIf(test) | Statement::Once(Some(test)) => {
                self.expect(test, Type::Bool)
            }
            Statement::Jump(Target::Computed(title)) | Statement::Detour(Target::Computed(title)) => {
                let text = self.fresh(Some(Type::Text));
                self.hand_on(title, text)
            }
            Statement::Call(call) => self.anything(call, Type::Bool),
            Statement::Set(variable @ Expr { form: Form::Variable(name), .. }, value) => {
                if self.declared.get(&**name).is_some_and(|declared| declared.is_smart) {
                    return variable.spot.refuse(format!("`${name}` is a smart variable, so it cannot be set"));
                }
                self.assigned.insert(name);
                self.class(variable).and_then(|class| self.hand_on(value, class))
            }
            _ => Ok(()),
        }
    }

    fn anything(&mut self, expr: &'a Expr, fallback: Type) -> Parsed<()> {
        self.class(expr).map(|class| self.fallbacks.push((class, fallback)))
    }

    fn class(&mut self, expr: &'a Expr) -> Parsed<usize> {
        let class = match &expr.form {
            Form::Bool(_) => self.fresh(Some(Type::Bool)),
            Form::Number(_) => self.fresh(Some(Type::Number)),
            Form::Text(_) => self.fresh(Some(Type::Text)),
            Form::Variable(name) => {
                let class = self.fresh(None);
                self.variables.entry(name).or_insert(Entry { spot: expr.spot, class, takes: Vec::new() }).class
            }
            Form::Case(enumeration, _) => {
                self.postponed.push(expr);
                self.fresh(enumeration.clone().map(Type::Enum))
            }
            Form::Not(inner) => self.expect(inner, Type::Bool).map(|()| inner.class.get())?,
            Form::Negate(inner) => self.expect(inner, Type::Number).map(|()| inner.class.get())?,
            Form::Call(name, arguments) => self.call(name, arguments, expr.spot)?,
            Form::Binary(operator, sides) => {
                let (takes, gives) = match operator {
                    Operator::And | Operator::Or | Operator::Xor => (Some(Type::Bool), None),
                    Operator::Equal | Operator::NotEqual => (None, Some(Type::Bool)),
                    Operator::Order(_) => (Some(Type::Number), Some(Type::Bool)),
                    Operator::Subtract | Operator::Product(_) => (Some(Type::Number), None),
                    Operator::Add => (None, None),
                };
                self.postponed.extend((*operator == Operator::Add).then_some(expr));
                let operands = self.fresh(takes);
                sides.iter().try_for_each(|side| self.expect_as(side, operands).map(drop))?;
                gives.map_or(operands, |gives| self.fresh(Some(gives)))
            }
        };
        expr.class.set(class);
        Ok(class)
    }

    fn call(&mut self, name: &'a str, arguments: &'a [Expr], spot: Spot) -> Parsed<usize> {
        let Some((takes, gives)) = built_in(name) else { return self.call_game(name, arguments, spot) };
        if takes.len() != arguments.len() {
            return spot.refuse(format!(
                "`{name}` is given {} values here, and takes {}",
                arguments.len(),
                takes.len()
            ));
        }
        for (argument, wanted) in arguments.iter().zip(takes) {
            let wanted = self.fresh(wanted.clone());
            self.fallbacks.push((wanted, Type::Text));
            self.hand_on(argument, wanted)?;
        }
        Ok(self.fresh(Some(gives)))
    }

    /// Only the game knows what it takes, so calls that disagree are not refused here.
    fn call_game(&mut self, name: &'a str, arguments: &'a [Expr], spot: Spot) -> Parsed<usize> {
        for argument in arguments {
            self.class(argument)?;
        }
        let known = self.functions.remove(name);
        let mut entry = known.unwrap_or_else(|| Entry { spot, class: self.fresh(None), takes: Vec::new() });
        while entry.takes.len() < arguments.len() {
            entry.takes.push(self.fresh(None));
        }
        self.arguments.extend(arguments.iter().zip(entry.takes.iter().copied()));
        Ok(self.functions.entry(name).or_insert(entry).class)
    }

    fn settle(&mut self, class: usize, fallback: Option<Type>) -> Option<&Type> {
        let root = self.root(class);
        self.known[root] = self.known[root].take().or(fallback);
        self.known[root].as_ref()
    }

    fn conclude(&mut self, hint: impl Fn(&str, bool) -> Option<Type>) -> Parsed<()> {
        let variables = self.variables.iter().map(|(name, entry)| (*name, false, entry.clone()));
        let named: Vec<_> =
            variables.chain(self.functions.iter().map(|(name, entry)| (*name, true, entry.clone()))).collect();
        named.iter().for_each(|(name, is_function, entry)| _ = self.settle(entry.class, hint(name, *is_function)));
        for (argument, wanted) in std::mem::take(&mut self.arguments) {
            let found = argument.class.get();
            let refusal = self.unify(found, wanted, argument.spot);
            // Of Yarn's functions, only one that takes text takes the cases of several enums.
            if let (Type::Enum(a), Type::Enum(b)) = (self.of(found), self.of(wanted))
                && !(self.text_enums.contains(&a) && self.text_enums.contains(&b))
            {
                refusal?;
            }
        }
        let postponed = std::mem::take(&mut self.postponed);
        for (expr, case) in
            postponed.iter().filter_map(|it| if let Form::Case(_, case) = &it.form { Some((it, case)) } else { None })
        {
            let owners: Vec<_> =
                self.cases.iter().filter(|(_, cases)| cases.contains(case)).map(|it| it.0.clone()).collect();
            let only = owners.first().filter(|_| owners.len() == 1).cloned().map(Type::Enum);
            let message = match self.settle(expr.class.get(), only).cloned() {
                Some(Type::Enum(name)) if owners.contains(&name) => continue,
                Some(Type::Enum(name)) => match self.cases.get(&name) {
                    Some(cases) => {
                        format!("`{name}` has no case `{case}`{}", suggestion(case, cases.iter().map(String::as_str)))
                    }
                    None => format!("there is no enum called `{name}`"),
                },
                Some(other) => format!("this is an enum's case, where {} is needed", other.noun()),
                None if owners.is_empty() => format!("no enum has a case `{case}`"),
                None => format!("`.{case}` could be of `{}`: name the enum", owners.join("` or `")),
            };
            return expr.spot.refuse(message);
        }
        self.settle_untold()?;
        let is_wrong_sum = |it: &&&Expr| {
            matches!(it.form, Form::Binary(..)) && !matches!(self.of(it.class.get()), Type::Number | Type::Text)
        };
        postponed
            .iter()
            .find(is_wrong_sum)
            .map_or(Ok(()), |sum| sum.spot.refuse("`+` adds numbers or joins text, and these are neither"))
    }

    /// Yarn refuses a variable whose type nothing tells, unless the game's own functions would tell it.
    fn settle_untold(&mut self) -> Parsed<()> {
        let of_functions = self.functions.values().flat_map(|entry| entry.takes.iter().chain([&entry.class]));
        let of_functions = BTreeSet::from_iter(of_functions.map(|class| self.root(*class)));
        for (name, entry) in &self.variables {
            let root = self.root(entry.class);
            if self.known[root].is_none() && !of_functions.contains(&root) {
                return entry.spot.refuse(format!("nothing tells what type `${name}` has: declare it"));
            }
        }
        for (class, fallback) in std::mem::take(&mut self.fallbacks) {
            self.settle(class, Some(fallback));
        }
        for (name, entry) in &self.functions {
            if entry.takes.iter().chain([&entry.class]).any(|class| self.known[self.root(*class)].is_none()) {
                self.untold.insert(name);
            }
        }
        for class in of_functions {
            self.settle(class, Some(Type::Number));
        }
        Ok(())
    }
}

fn check_cases(enumeration: &Enum) -> Parsed<()> {
    let Some(first) = enumeration.cases.first() else { return enumeration.spot.refuse("an enum needs a case") };
    if ["String", "Number", "Bool"].contains(&&*enumeration.name) {
        return enumeration.spot.refuse(format!("`{}` is one of Yarn's own types", enumeration.name));
    }
    let (mut names, mut raws) = (BTreeSet::new(), BTreeSet::new());
    let is_text = |raw: &Option<Expr>| raw.as_ref().map(|raw| matches!(raw.form, Form::Text(_)));
    for case in &enumeration.cases {
        let is_new = match case.raw.as_ref().map(|raw| (&raw.form, raw.number())) {
            None => true,
            Some((_, Some(number))) if number.fract() == 0.0 => raws.insert(number.to_string()),
            Some((Form::Text(text), _)) => raws.insert(text.clone()),
            Some(_) => return case.spot.refuse("a raw value is a whole number, or text in quotes"),
        };
        if !names.insert(&case.name) {
            return case.spot.refuse(format!("there is another case called `{}`", case.name));
        } else if is_text(&case.raw) != is_text(&first.raw) {
            return case.spot.refuse("an enum's cases have no raw values, or all have numbers, or all have text");
        } else if !is_new {
            return case.spot.refuse("another case has this raw value");
        }
    }
    Ok(())
}
