//! What a project declares, and the slots that hold its values.

use std::sync::Arc;

use throughline_schemas::content::{
    Enumeration, Function, Item, Scope, Script, Shake, Tag, ValueType, Variable, Volume,
};

use super::{Ix, Table};
use crate::Value;

#[derive(Debug, Default)]
pub struct Declared {
    pub variables: Table<Variable, Ix<Slot>>,
    /// The slots that hold a case, each with its enum.
    pub enum_slots: Vec<(Ix<Slot>, Ix<Enumeration>)>,
    pub tags: Table<Tag, Ix<Slot>>,
    pub items: Table<Item, Ix<Slot>>,
    pub functions: Table<Function>,
    pub(crate) scripts: Table<Script>,
    pub(crate) shakes: Table<Shake>,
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
