//! Gives the parameters of prefabs, rule sets and scripts their values, and their names a meaning where they are used.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use throughline_schemas::content::{
    Object, Prefab, SELF, TypedArgument, TypedParameter, TypedValue, ValueType, Variable,
};
use throughline_schemas::id::Kind;
use throughline_schemas::names::Namespace;
use throughline_schemas::phrase::placeholders;
use throughline_schemas::prefab::{Placement, is_specimen};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{FilePath, Site, Step};

use super::expression::{BOOL, Type, Typed};
use super::{Compiler, entries, operands};
use crate::Value;
use crate::program::Expr;

/// What a parameter stands for in one use.
#[derive(Clone)]
pub enum Argument {
    Value(Expr, Type),
    Id(Kind, Arc<str>),
    /// They are compiled where they are applied, as if only so many calls were open.
    Effects(Site, usize),
    /// It is at fault, which has been reported. Or it has no default, and its owner is only being checked.
    Missing,
}

pub type Arguments<'a> = Rc<[(&'a TypedParameter, Argument)]>;

/// The arguments that a use gives, each with the position of its parameter.
pub type Given = Vec<(usize, Argument)>;

/// A use of a rule set that is being compiled.
pub struct Call<'a> {
    pub rule_set: FilePath,
    /// `None` while the rule set is compiled by itself.
    pub caller: Option<Site>,
    pub arguments: Arguments<'a>,
}

#[derive(Default)]
pub struct Scopes<'a> {
    /// From the outermost.
    pub calls: Vec<Call<'a>>,
    /// How many uses of rule sets and of lists of effects have been written out.
    pub written_out: usize,
    /// By an instance's level, and its position among that one's objects.
    instances: HashMap<(FilePath, usize), Arguments<'a>>,
}

/// An instance's arguments are checked whether its parts use them or not.
pub fn check_instances(compiler: &mut Compiler) {
    for (file, level) in compiler.expansion.levels() {
        for placement in &level.placements {
            compiler.arguments_of(file, placement);
        }
    }
    for (site, prefab) in compiler.project.all::<Prefab>() {
        compiler.complete(&prefab.parameters, &site, Vec::new(), None);
    }
}

impl<'a> Compiler<'a> {
    /// The arguments of the list at `site`.
    pub fn given(&mut self, declared: &[TypedParameter], arguments: &[TypedArgument], list: &Site) -> Given {
        let mut given = Vec::new();
        for (site, TypedArgument { parameter, value }) in super::entries_at(list, arguments) {
            let Some(position) = self.resolve(parameter, &site.join("parameter")).map(|it| it.position()) else {
                continue;
            };
            let is_first = given.iter().all(|(other, _)| *other != position);
            self.require(is_first, site.join("parameter"), "this parameter is given a value already");
            let argument = declared.get(position).and_then(|it| self.argument(&it.default, value, &site.join("value")));
            given.push((position, argument.unwrap_or(Argument::Missing)));
        }
        // A misspelt one may have been meant for a parameter that needs a value.
        if given.len() < arguments.len() {
            let needy = declared.iter().enumerate().filter(|(_, it)| it.needs_a_value());
            given.extend(needy.map(|(position, _)| (position, Argument::Missing)));
        }
        given
    }

    /// Fills in defaults. With a `caller`, it is a problem there that a parameter has neither a value nor a default.
    pub fn complete(
        &mut self,
        declared: &'a [TypedParameter],
        owner: &Site,
        given: Given,
        caller: Option<&Site>,
    ) -> Arguments<'a> {
        let complete = |(position, (site, parameter)): (usize, (Site, &'a TypedParameter))| {
            let default = &parameter.default;
            let argument = match given.iter().find(|(it, _)| *it == position) {
                Some((_, argument)) => Some(argument.clone()),
                None if parameter.needs_a_value() => caller.and_then(|caller| {
                    let message = format!("`{}` needs a value: give it {}", parameter.id, default.noun());
                    self.report(Code::UNKNOWN_REFERENCE, caller.clone(), message)
                }),
                None => self.argument(default, default, &site.join("default")),
            };
            (parameter, argument.unwrap_or(Argument::Missing))
        };
        entries(owner, "parameters", declared).enumerate().map(complete).collect()
    }

    /// `wanted` is the parameter's default.
    fn argument(&mut self, wanted: &TypedValue, value: &TypedValue, site: &Site) -> Option<Argument> {
        let payload = &site.join(Step::PAYLOAD);
        match (wanted, value, wanted.id(), wanted.value_type()) {
            (TypedValue::Expression(_), TypedValue::Expression(_), ..) if std::ptr::eq(wanted, value) => {
                let message = "a parameter's default says what type it has, so it cannot be an expression";
                self.report(Code::INVALID_VALUE, site.clone(), message)
            }
            (TypedValue::Expression(_), ..) => None,
            (TypedValue::Effects(_), TypedValue::Effects(_), ..) => {
                Some(Argument::Effects(payload.clone(), self.scopes.calls.len()))
            }
            (_, _, Some((kind, _)), _)
                if let Some((found, id)) = value.id()
                    && found == kind =>
            {
                self.id_argument(kind, id, payload)
            }
            (_, _, None, Some(plain)) if let Some(expr) = self.value_argument(value, plain, payload) => {
                Some(Argument::Value(expr?, Type::Plain(plain)))
            }
            _ => {
                let message = format!("this is {}, where {} is needed", value.noun(), wanted.noun());
                self.report(Code::TYPE_MISMATCH, site.clone(), message)
            }
        }
    }

    pub fn id_argument(&mut self, kind: Kind, id: &str, site: &Site) -> Option<Argument> {
        let position = self.resolve_kind(kind, id, site)?;
        Some(Argument::Id(kind, self.program.names.all(&kind.into())[position].name.clone()))
    }

    /// `None` if it is not a value at all, and `Some(None)` if it is one that is at fault.
    fn value_argument(&mut self, value: &TypedValue, wanted: ValueType, site: &Site) -> Option<Option<Expr>> {
        let constant = match value {
            TypedValue::Expression(expression) => return Some(self.expression(expression, site, Type::Plain(wanted))),
            TypedValue::Condition(condition) if wanted == ValueType::Bool => {
                return Some(self.condition(condition, site));
            }
            TypedValue::Int(number) => Value::Int(*number),
            TypedValue::Number(number) => Value::Number(*number),
            TypedValue::Bool(truth) => Value::Bool(*truth),
            TypedValue::Text(text) | TypedValue::Words(text) => Value::Text(self.worded(text, site)),
            TypedValue::Vector(vector) => Value::Vector(vector.0),
            TypedValue::Colour(colour) => Value::Colour(colour.0),
            _ => return None,
        };
        let fits = operands::require_type(self, value.value_type()?, wanted, site);
        Some(fits.and_then(|()| constant.into_type(wanted)).map(Expr::Constant))
    }

    fn arguments_of(&mut self, level: &FilePath, placement: &Placement) -> Option<Arguments<'a>> {
        let key = (level.clone(), placement.holder);
        if let Some(known) = self.scopes.instances.get(&key) {
            return Some(known.clone());
        }
        let holder = Site::of(level).item("objects", placement.holder);
        let (instance, prefab) =
            (self.project.get::<Object>(&holder)?.instance()?, self.project.get::<Prefab>(&placement.prefab)?);
        let list = holder.extended(&["look".into(), Step::PAYLOAD, "arguments".into()]);
        let is_placed = !is_specimen(&holder) || self.expansion.placement(&holder).is_some();

        let calls = std::mem::take(&mut self.scopes.calls);
        let given = self.given(&prefab.parameters, &instance.arguments, &list);
        let arguments = self.complete(&prefab.parameters, &placement.prefab, given, is_placed.then_some(&list));
        self.scopes.calls = calls;
        self.scopes.instances.insert(key, arguments.clone());
        Some(arguments)
    }

    /// What a name stands for at a site, as a kind of id or, with none, as a value, if it is a parameter there.
    pub fn parameter(&mut self, kind: Option<Kind>, name: &str, site: &Site) -> Option<Argument> {
        let arguments = self.arguments_at(site)?;
        let found = arguments.iter().find(|(it, _)| *it.id == *name && it.default.can_stand_for(kind));
        found.map(|(_, argument)| argument.clone())
    }

    fn arguments_at(&mut self, site: &Site) -> Option<Arguments<'a>> {
        match self.scopes.calls.last() {
            Some(call) if call.rule_set == site.file && site.path.first() != Some(&"parameters".into()) => {
                Some(call.arguments.clone())
            }
            _ => self.arguments_of(&site.file, self.expansion.placement(site)?),
        }
    }

    /// The id that a reference stands for: a parameter's value, an instance's own part, or else itself. `None` for a
    /// parameter that has no value.
    pub fn meaning<'n>(&mut self, kind: Kind, name: &'n str, site: &Site) -> Option<Cow<'n, str>> {
        if kind.owner().is_some()
            || kind == Kind::TypedParameter
            || (self.scopes.calls.is_empty() && self.expansion.is_empty())
        {
            return Some(name.into());
        }
        match self.parameter(Some(kind), name, site) {
            Some(Argument::Id(_, id)) => Some(id.to_string().into()),
            Some(_) if kind != Kind::RuleSet => None,
            _ => Some(self.own_part(kind, name, site).map_or(name.into(), Cow::Owned)),
        }
    }

    /// Whether a path such as `chest/lid` leads through an instance that cannot be read, or whose prefab is unknown.
    pub fn may_hide_part(&self, path: &str) -> bool {
        path.match_indices('/').map(|(end, _)| &path[..end]).any(|outer| match self.program.find::<Object>(outer) {
            Some(object) => {
                let instance = self.content(object).and_then(Object::instance);
                instance.is_some_and(|it| self.program.find::<Prefab>(&it.prefab).is_none())
            }
            None => self.project.may_hide(outer),
        })
    }

    fn own_part(&self, kind: Kind, name: &str, site: &Site) -> Option<String> {
        let Placement { id, prefab, .. } = self.expansion.placement(site)?;
        let (kind, first) = name.split_once('/').map_or((kind, name), |(first, _)| (Kind::Object, first));
        self.program.names.position(&Namespace::within(prefab, kind), first)?;
        Some(if (kind, first) == (Kind::Object, SELF) {
            format!("{id}{}", &name[SELF.len()..])
        } else {
            format!("{id}/{name}")
        })
    }

    /// The namespaces that a prefab or a rule set adds for a kind at a site, for suggestions.
    pub fn local_namespaces(&self, kind: Kind, site: &Site) -> Vec<Namespace> {
        let scope = self.expansion.placement(site).map_or_else(|| site.truncated(0), |it| it.prefab.clone());
        vec![Namespace::within(&scope, kind), Namespace::within(&scope, Kind::TypedParameter)]
    }

    /// An argument as part of an expression.
    pub fn value_of(&mut self, argument: Argument) -> Option<Typed> {
        match argument {
            Argument::Value(expr, of) => Some((expr, of)),
            Argument::Id(Kind::Variable, id) => {
                let slot = self.slot(self.program.find::<Variable>(&id)?);
                Some((Expr::Slot(slot), self.slot_type(slot)?))
            }
            Argument::Id(Kind::Object, id) => {
                self.program.timelines.passed.extend(self.program.find::<Object>(&id));
                Some((Expr::Constant(Value::Object(id)), Type::Plain(ValueType::Object)))
            }
            Argument::Id(..) | Argument::Effects(..) | Argument::Missing => None,
        }
    }

    /// A parameter that holds a condition, by its name.
    pub fn condition_parameter(&mut self, name: &str, site: &Site) -> Option<Option<Expr>> {
        match self.parameter(Some(Kind::RuleSet), name, site)? {
            Argument::Value(expr, BOOL) => Some(Some(expr)),
            Argument::Missing => Some(None),
            _ => Some(self.report(
                Code::TYPE_MISMATCH,
                site.clone(),
                "this is a list of effects, where a condition is needed",
            )),
        }
    }

    /// A prompt or the like, with each `{parameter}` that has a fixed value filled in.
    pub fn worded(&mut self, text: &str, site: &Site) -> Arc<str> {
        let Some(arguments) = text.contains('{').then(|| self.arguments_at(site)).flatten() else { return text.into() };
        let mut worded = text.to_owned();
        for range in placeholders(text).into_iter().rev() {
            let words = match arguments.iter().find(|(it, _)| *it.id == *text[range.clone()].trim()) {
                Some((_, Argument::Value(Expr::Constant(value), _))) => value.to_string(),
                Some((_, Argument::Id(_, id))) => id.replace('_', " "),
                Some((_, Argument::Missing)) => continue,
                found => {
                    let name = text[range.clone()].trim();
                    let problem = if found.is_some() || self.own_part(Kind::Variable, name, site).is_some() {
                        let message =
                            format!("only a parameter with a fixed value can be shown here, and `{name}` is not one");
                        Problem::new(Code::INVALID_VALUE, site.clone(), message)
                    } else {
                        let known = arguments.iter().map(|(it, _)| &*it.id);
                        Problem::new(
                            Code::UNKNOWN_REFERENCE,
                            site.clone(),
                            format!("there is no parameter called `{name}`"),
                        )
                        .suggesting(name, known)
                    };
                    // Where there are no parameters, braces may be for the game to fill in.
                    self.problems.extend((!arguments.is_empty()).then(|| problem.within(range)));
                    continue;
                }
            };
            worded.replace_range(range.start - 1..range.end + 1, &words);
        }
        worded.into()
    }
}
