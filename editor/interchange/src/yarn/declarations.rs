//! Declares the scripts' variables, enums and functions, beside any that the project has of its own.

use std::collections::{BTreeMap, BTreeSet};

use throughline_document::Draft;
use throughline_schemas::Project;
use throughline_schemas::content::{
    Case, Declarations, Enumeration, Formula, Function, Literal, ValueType, Variable, VariableType,
};
use throughline_schemas::id::Named;
use throughline_schemas::site::Site;

use super::printer::{Printer, id_of};
use super::syntax::{Enum, Expr, Form, Parsed, Remark, Script, Spot};
use super::types::Type;

/// The set of declarations that imports keep up to date. All others are the author's.
const OURS: &str = "yarn";

type List<T> = fn(&Declarations) -> &Vec<T>;

fn all<T: 'static>(project: &Project, list: List<T>) -> impl Iterator<Item = (bool, &T)> {
    project.all::<Declarations>().flat_map(move |(_, it)| list(it).iter().map(|entry| (&*it.id == OURS, entry)))
}

/// With whether it is one of ours.
fn find<'a, T: Named>(project: &'a Project, list: List<T>, id: &str) -> Option<(bool, &'a T)> {
    all(project, list).find(|(_, entry)| **entry.id() == *id)
}

pub fn cases(project: &Project) -> BTreeMap<String, Vec<String>> {
    all(project, |it| &it.enums)
        .map(|(_, it)| (it.id.to_string(), it.cases.iter().map(|case| case.id.to_string()).collect()))
        .collect()
}

pub fn whole_numbers(project: &Project) -> BTreeSet<String> {
    let variables = all(project, |it| &it.variables).map(|(_, variable)| variable);
    variables.filter(|it| matches!(it.holds, VariableType::Int { .. })).map(|it| it.id.to_string()).collect()
}

fn type_of(holds: &VariableType) -> Type {
    match holds {
        VariableType::Bool { .. } => Type::Bool,
        VariableType::Int { .. } | VariableType::Number { .. } => Type::Number,
        VariableType::Text { .. } => Type::Text,
        VariableType::Enum { of, .. } => Type::Enum(of.to_string()),
    }
}

pub fn hint(project: &Project, name: &str, is_function: bool) -> Option<Type> {
    if !is_function {
        return find(project, |it| &it.variables, &id_of(name)).map(|(_, variable)| type_of(&variable.holds));
    }
    Some(match find(project, |it| &it.functions, &id_of(name))?.1.returns {
        ValueType::Bool => Type::Bool,
        ValueType::Int | ValueType::Number => Type::Number,
        _ => Type::Text,
    })
}

/// Puts an entry in place of the one with its id, or else at the end. Returns its position.
fn set<T: Named>(list: &mut Vec<T>, entry: T) -> usize {
    let position = list.iter().position(|it| it.id() == entry.id()).unwrap_or(list.len());
    list.splice(position..(position + 1).min(list.len()), [entry]);
    position
}

pub struct Declarer<'a> {
    pub printer: &'a Printer<'a>,
    pub remarks: &'a mut Vec<Remark>,
    /// Where in the scripts each piece of content came from.
    pub origins: &'a mut BTreeMap<Site, Spot>,
}

impl Declarer<'_> {
    pub fn declare(&mut self, draft: &mut Draft, scripts: &[Script]) -> Parsed<()> {
        let (types, existing) = (self.printer.types, draft.find::<Declarations>(OURS));
        let mut ours = existing
            .as_ref()
            .map_or_else(|| Declarations { id: OURS.into(), ..Declarations::default() }, |(_, it)| (*it).clone());
        let mut places = Vec::new();
        for enumeration in scripts.iter().flat_map(|script| &script.enums) {
            places.push(("enums", set(&mut ours.enums, enum_of(enumeration)), enumeration.spot));
        }
        let mut variables = Vec::from_iter(&types.variables);
        variables.sort_by_key(|(_, entry)| entry.spot);
        for (name, entry) in variables {
            let id = id_of(name);
            if id != *name {
                self.remarks.push(Remark(entry.spot, format!("`${name}` cannot be an id, so its variable is `{id}`")));
            }
            match types.declared.get(name).filter(|declared| declared.is_smart) {
                Some(smart) => {
                    ours.variables.retain(|it| *it.id != *id);
                    let formula = Formula {
                        id: id.into(),
                        is: self.printer.expression(&smart.value),
                        notes: smart.comment.clone(),
                    };
                    places.push(("formulas", set(&mut ours.formulas, formula), smart.variable.spot));
                }
                None if let Some(variable) = self.variable(draft, name)? => {
                    ours.formulas.retain(|it| *it.id != *id);
                    places.push(("variables", set(&mut ours.variables, variable), entry.spot));
                }
                None => {}
            }
        }
        for (name, entry) in &types.functions {
            let plain = |class: &usize| plain_type(types.of(*class), draft, &ours);
            let (id, takes, returns) = (id_of(name), entry.takes.iter().map(plain).collect(), plain(&entry.class));
            let (notes, stand_in) = match find(draft, |it| &it.functions, &id) {
                // What the author has declared stands.
                Some((is_ours, own)) if !is_ours || own.variadic || types.untold.contains(name) => continue,
                None if types.untold.contains(name) => continue,
                known => known.map(|(_, it)| (it.notes.clone(), it.stand_in.clone())).unwrap_or_default(),
            };
            places.push((
                "functions",
                set(&mut ours.functions, Function { id: id.into(), takes, variadic: false, returns, stand_in, notes }),
                entry.spot,
            ));
        }
        let site = match existing.map(|(site, _)| site) {
            Some(site) => {
                draft.assets.insert(site.file.clone(), ours.into());
                site
            }
            None if places.is_empty() => return Ok(()),
            None => draft.add_asset(ours),
        };
        self.origins.extend(places.into_iter().map(|(list, index, spot)| (site.item(list, index), spot)));
        Ok(())
    }

    /// `None` where the project's own stands as it is.
    fn variable(&mut self, project: &Project, name: &str) -> Parsed<Option<Variable>> {
        let (types, id) = (self.printer.types, id_of(name));
        let (entry, declared) = (&types.variables[name], types.declared.get(name));
        let (found, value) = (types.of(entry.class), declared.map(|declared| &declared.value));
        let mut variable = match find(project, |it| &it.variables, &id) {
            None if declared.is_none() && find(project, |it| &it.formulas, &id).is_some() => return Ok(None),
            None => {
                let set_by_game = types.printed.contains(name) && !types.assigned.contains(name);
                Variable { id: id.into(), set_by_game, ..Variable::default() }
            }
            Some((false, own)) if type_of(&own.holds) != found => {
                let (here, there) = (found.noun(), type_of(&own.holds).noun());
                return entry
                    .spot
                    .refuse(format!("`${name}` is {here} here, and the project has declared it as {there}"));
            }
            Some((false, _)) => {
                self.remarks.extend(declared.map(|_| {
                    Remark(entry.spot, format!("the project has declared `{id}` itself, and its default stands"))
                }));
                return Ok(None);
            }
            Some((true, ours)) if declared.is_none() && type_of(&ours.holds) == found => return Ok(None),
            Some((true, ours)) => ours.clone(),
        };
        let (number, form) = (value.and_then(Expr::number).unwrap_or(0.0), value.map(|value| &value.form));
        // A range that the author has given it stays.
        variable.holds = match (found, variable.holds) {
            (Type::Bool, _) => VariableType::Bool { default: matches!(form, Some(Form::Bool(true))) },
            (Type::Number, VariableType::Int { min, max, .. }) => {
                VariableType::Int { default: number.round() as i64, min, max }
            }
            (Type::Number, VariableType::Number { min, max, .. }) => VariableType::Number { default: number, min, max },
            (Type::Number, _) => VariableType::Number { default: number, min: None, max: None },
            (Type::Text, _) => VariableType::Text {
                default: if let Some(Form::Text(text)) = form { text.clone() } else { String::new() },
            },
            (Type::Enum(of), _) => {
                let case = if let Some(Form::Case(_, case)) = form {
                    Some(case)
                } else {
                    types.cases.get(&of).and_then(|cases| cases.first())
                };
                VariableType::Enum {
                    of: id_of(&of).into(),
                    default: case.map(|case| id_of(case).into()).unwrap_or_default(),
                }
            }
        };
        declared.filter(|it| !it.comment.is_empty()).into_iter().for_each(|it| variable.notes.clone_from(&it.comment));
        Ok(Some(variable))
    }
}

fn enum_of(enumeration: &Enum) -> Enumeration {
    let literal = |raw: &Expr| match &raw.form {
        Form::Text(text) => Literal::Text(text.clone()),
        _ => Literal::Number(raw.number().unwrap_or(0.0)),
    };
    let cases = enumeration.cases.iter().map(|it| Case {
        id: id_of(&it.name).into(),
        raw: it.raw.as_ref().map(literal),
        notes: it.comment.clone(),
    });
    Enumeration { id: id_of(&enumeration.name).into(), cases: cases.collect(), notes: enumeration.comment.clone() }
}

/// An enum reaches the game as its raw values.
fn plain_type(of: Type, project: &Project, ours: &Declarations) -> ValueType {
    match of {
        Type::Bool => ValueType::Bool,
        Type::Number => ValueType::Number,
        Type::Text => ValueType::Text,
        Type::Enum(name) => {
            let enumeration = ours
                .enums
                .iter()
                .chain(all(project, |it| &it.enums).map(|(_, it)| it))
                .find(|it| *it.id == id_of(&name));
            let raw = enumeration.and_then(|it| it.cases.first()?.raw.as_ref());
            if matches!(raw, Some(Literal::Text(_))) { ValueType::Text } else { ValueType::Number }
        }
    }
}
