//! What a project declares, and the slots that hold its values.

use std::collections::BTreeMap;
use std::sync::Arc;

use throughline_schemas::content::{
    self, Ending, Enumeration, Function, Item, Object, Scope, Shake, Tag, ValueType, Variable, Volume,
};

use super::{Compiled, Ix, Table};
use crate::Value;

#[derive(Debug, Default)]
pub struct Declared {
    pub variables: Table<Variable, Ix<Slot>>,
    /// The slots that hold a case, each with its enum.
    pub enum_slots: Vec<(Ix<Slot>, Ix<Enumeration>)>,
    pub tags: Table<Tag, Ix<Slot>>,
    pub items: Table<Item, Ix<Slot>>,
    /// The variables, tags and items that the game's own code sets.
    pub set_by_game: Vec<Ix<Slot>>,
    /// The variables that it sets once, before play.
    pub set_before_play: Vec<Ix<Slot>>,
    /// The endings that are losses.
    pub losses: Vec<Ix<Ending>>,
    pub(crate) item_contents: Table<Item>,
    pub functions: Table<Function>,
    pub scripts: Table<content::Script, Script>,
    pub(crate) shakes: Table<Shake>,
}

impl Compiled {
    pub fn is_set_before_play(&self, variable: &str) -> bool {
        self.find(variable).is_some_and(|it| self.declared.set_before_play.contains(&self.declared.variables[it]))
    }
}

/// One of the game's commands.
#[derive(Debug)]
pub struct Script {
    pub id: Arc<str>,
    /// Of the values that have no names, and then of its parameters.
    pub takes: Vec<ValueType>,
    /// Each with its default, unless a value has to be given.
    pub parameters: Vec<(Arc<str>, Option<Value>)>,
    pub sets: Vec<Ix<Slot>>,
}

impl Script {
    /// The values of its parameters, among those of all that it takes.
    pub fn named(&self, values: &[Value]) -> BTreeMap<Arc<str>, Value> {
        let names = self.parameters.iter().map(|(name, _)| name.clone());
        names.rev().zip(values.iter().rev().cloned()).collect()
    }

    /// Reads the words that follow its name in a dialogue's command, as in `<<shake 3 seconds=0.5>>`.
    pub fn read(&self, words: &str) -> Result<BTreeMap<Arc<str>, Value>, String> {
        let unnamed = self.takes.len() - self.parameters.len();
        let mut values = vec![None; unnamed];
        values.extend(self.parameters.iter().map(|(_, default)| default.clone()));
        let mut is_quoted = false;
        let words = words.split(|c: char| {
            is_quoted ^= c == '"';
            c.is_whitespace() && !is_quoted
        });
        for (position, word) in words.filter(|word| !word.is_empty()).enumerate() {
            let named = word.split_once('=').filter(|(name, _)| !name.contains('"')).map(|(name, typed)| {
                let position = self.parameters.iter().position(|(known, _)| **known == *name);
                position
                    .map(|it| (unnamed + it, typed))
                    .ok_or_else(|| format!("`{}` has no parameter `{name}`", self.id))
            });
            let (position, typed) = named.unwrap_or(Ok((position, word)))?;
            let too_many = || format!("`{}` takes at most {} values", self.id, self.takes.len());
            let wanted = *self.takes.get(position).ok_or_else(too_many)?;
            values[position] =
                Some(read_value(typed, wanted).ok_or_else(|| format!("`{typed}` is not {}", wanted.noun()))?);
        }
        if let Some(position) = values.iter().position(Option::is_none) {
            let name = position.checked_sub(unnamed).map(|it| format!(" for `{}`", self.parameters[it].0));
            return Err(format!("`{}` needs {}{}", self.id, self.takes[position].noun(), name.unwrap_or_default()));
        }
        Ok(self.named(&Vec::from_iter(values.into_iter().flatten())))
    }
}

fn read_value(typed: &str, wanted: ValueType) -> Option<Value> {
    let text = typed.trim_matches('"');
    match wanted {
        ValueType::Bool => text.to_lowercase().parse().ok().map(Value::Bool),
        ValueType::Int => text.parse().ok().map(Value::Int),
        ValueType::Number => text.parse().ok().filter(|it: &f64| it.is_finite()).map(Value::Number),
        ValueType::Text => Some(text.into()),
        ValueType::Object => Some(Value::Object(text.into())),
        ValueType::Vector | ValueType::Colour | ValueType::Rotation => None,
    }
}

impl Declared {
    /// The script that a dialogue's command begins with, and the rest of its words. One that declares neither
    /// parameters nor what it sets has nothing to do with commands.
    pub fn command<'t>(&self, text: &'t str) -> Option<(&Script, &'t str)> {
        let (name, words) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let script = self.scripts.values().find(|it| *it.id == *name)?;
        (!script.parameters.is_empty() || !script.sets.is_empty()).then_some((script, words))
    }
}

/// One value of the logic's state: a variable, a tag, an item's count, a lock.
#[derive(Debug)]
pub struct Slot {
    pub name: Arc<str>,
    pub role: Role,
    pub scope: Scope,
    /// Its position among the values of its scope.
    pub offset: usize,
    pub initial: Value,
    pub domain: Domain,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Variable,
    Tag,
    Item,
    Lock,
    Enabled(Ix<Volume>),
    Spent,
    Solved,
    Won,
    Shown(Ix<Object>),
    Present(Ix<Object>),
    Noticed(Ix<Volume>, Ix<Object>),
    Occupied(Ix<Volume>),
    Checkpoint,
}

/// The values that a slot can hold.
#[derive(Clone, Debug)]
pub enum Domain {
    Bool,
    Int(i64, i64),
    Number(f64, f64),
    Text,
    Cases(Vec<Arc<str>>),
}

impl Domain {
    /// The value, clamped to the range, or what was wanted in its place.
    pub fn admit(&self, value: Value) -> Result<Value, String> {
        let wanted = match self {
            Self::Bool => ValueType::Bool,
            Self::Int(..) => ValueType::Int,
            Self::Number(..) => ValueType::Number,
            Self::Text | Self::Cases(_) => ValueType::Text,
        };
        Ok(match (self, value.into_type(wanted)) {
            (Self::Cases(cases), Some(Value::Text(case))) if cases.contains(&case) => Value::Text(case),
            (Self::Cases(cases), _) => return Err(format!("one of {}", cases.join(", "))),
            (Self::Int(min, max), Some(Value::Int(number))) => Value::Int(number.max(*min).min(*max)),
            (Self::Number(min, max), Some(Value::Number(number))) => Value::Number(number.max(*min).min(*max) + 0.0),
            (_, value) => value.ok_or(wanted.noun())?,
        })
    }
}
