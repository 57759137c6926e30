//! What an unknown name would have to be, and making that.

use throughline_schemas::Project;
use throughline_schemas::content::{Asset, Condition, Effect, Scope, Variable, VariableType};
use throughline_schemas::expression::{self, Form, Operator, Syntax};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::phrase::placeholders;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::reflect::{Leaf, Shape};
use throughline_schemas::rename::mentions_in;
use throughline_schemas::site::Site;

use super::{can_create, create_near};
use crate::Draft;

const FLAG: VariableType = VariableType::Bool { default: false };
const COUNT: VariableType = VariableType::Int { default: 0, min: None, max: None };

#[derive(Clone, Debug)]
pub struct Missing {
    pub namespace: Namespace,
    pub id: String,
    /// Where it is named.
    site: Site,
}

impl Missing {
    /// `None` unless the problem is a name that something could be made for.
    pub fn of(project: &Project, names: &Names, problem: &Problem) -> Option<Self> {
        let value = project.at(&problem.site).filter(|_| problem.code == Code::UNKNOWN_REFERENCE)?;
        let Shape::Leaf(leaf) = value.shape() else { return None };
        let range = problem.range.clone().unwrap_or(0..leaf.text()?.len());
        let mentions = mentions_in(project, names, &problem.site, &leaf);
        let text = leaf.text()?;
        let id = text.get(range.clone()).filter(|id| id::is_well_formed(id))?;
        // A name that stands by itself in an expression, and is nothing else, is to be a variable.
        let is_bare = matches!(leaf, Leaf::Expression(_) | Leaf::Phrase(_))
            && !text[..range.start].ends_with('.')
            && !text[range.end..].trim_start().starts_with(['(', '.']);
        let mentioned = mentions.into_iter().find(|(_, at)| *at == range).map(|(namespace, _)| namespace);
        let namespace = mentioned.or(is_bare.then(|| Kind::Variable.into())).filter(can_create)?;
        // A function has a fix of its own, which lets it take what it is given.
        let is_missing = names.position(&namespace, id).is_none() && namespace.kind != Kind::Function;
        is_missing.then(|| Self { namespace, id: id.into(), site: problem.site.clone() })
    }

    /// A variable gets the type that its use there suggests.
    pub fn make(&self, draft: &mut Draft) -> Option<Site> {
        let holds = type_wanted(draft, &self.site, &self.id).unwrap_or(FLAG);
        let made = create_near(draft, &self.namespace, &self.id, Some(&self.site))?;
        let is_a_fact = matches!(draft.assets.get(&self.site.file), Some(Asset::Core(_) | Asset::Part(_)));
        if let Some(variable) = draft.get_mut::<Variable>(&made) {
            (variable.holds, variable.scope) = (holds, if is_a_fact { Scope::Agent } else { Scope::World });
        }
        Some(made)
    }
}

/// The type of a variable that the field at a site names, if its use shows that.
pub(super) fn type_wanted(project: &Project, site: &Site, name: &str) -> Option<VariableType> {
    let holder = site.parent();
    let Shape::Leaf(leaf) = project.at(site)?.shape() else { return None };
    match (&leaf, project.get::<Effect>(&holder)) {
        (Leaf::Id(..), Some(Effect::SetVariable { to, .. })) => {
            let value = expression::parse(&to.0).ok()?;
            type_beside(&value, name, None).or_else(|| type_of(&value))
        }
        (Leaf::Id(..), _) => site.path.last().is_some_and(|it| *it == "counter".into()).then_some(COUNT),
        (Leaf::Expression(text), _) => {
            let alone = if project.get::<Condition>(&holder).is_some() { FLAG } else { COUNT };
            type_beside(&expression::parse(text).ok()?, name, Some(alone))
        }
        (Leaf::Phrase(text), _) => placeholders(text).into_iter().find_map(|range| {
            let alone = VariableType::Text { default: String::new() };
            type_beside(&expression::parse(&text[range]).ok()?, name, Some(alone))
        }),
        _ => None,
    }
}

/// The type that a name must have within an expression. `alone` is that of the whole.
fn type_beside(syntax: &Syntax, name: &str, alone: Option<VariableType>) -> Option<VariableType> {
    match &syntax.form {
        Form::Name(found) if *found == name => alone,
        Form::Not(inner) => type_beside(inner, name, Some(FLAG)),
        Form::Negate(inner) => type_beside(inner, name, Some(COUNT)),
        Form::Call { arguments, .. } => arguments.iter().find_map(|it| type_beside(it, name, Some(COUNT))),
        Form::Binary(operator, sides) => [0, 1].into_iter().find_map(|side| {
            let is_logic = matches!(operator, Operator::And | Operator::Or);
            let wanted = if is_logic { FLAG } else { type_of(&sides[1 - side]).unwrap_or(COUNT) };
            type_beside(&sides[side], name, Some(wanted))
        }),
        _ => None,
    }
}

/// With its default at nothing.
fn type_of(syntax: &Syntax) -> Option<VariableType> {
    Some(match starting_at(syntax)? {
        VariableType::Bool { .. } => FLAG,
        VariableType::Int { .. } => COUNT,
        VariableType::Number { .. } => VariableType::Number { default: 0.0, min: None, max: None },
        VariableType::Text { .. } => VariableType::Text { default: String::new() },
        case @ VariableType::Enum { .. } => case,
    })
}

/// The type of a variable whose default is this, if it is a plain value.
pub(super) fn starting_at(syntax: &Syntax) -> Option<VariableType> {
    let (min, max) = (None, None);
    Some(match &syntax.form {
        Form::Bool(default) => VariableType::Bool { default: *default },
        Form::Int(default) => VariableType::Int { default: *default, min, max },
        Form::Number(default) => VariableType::Number { default: *default, min: None, max: None },
        Form::Text(default) => VariableType::Text { default: default.clone() },
        Form::Case { enumeration, case } => {
            VariableType::Enum { of: enumeration.text.into(), default: case.text.into() }
        }
        Form::Negate(inner) => match inner.form {
            Form::Int(size) => VariableType::Int { default: -size, min, max },
            Form::Number(size) => VariableType::Number { default: -size, min: None, max: None },
            _ => return None,
        },
        _ => return None,
    })
}
