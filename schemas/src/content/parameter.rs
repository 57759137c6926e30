//! The typed parameters of prefabs, rule sets and the game's commands.

use throughline_derive::content;

use super::{
    Colour, Condition, Door, Effect, Ending, Expression, Item, Object, Quest, Section, Signal, Sound, SpawnPoint, Tag,
    Timeline, ValueType, Variable, Vector, Volume,
};
use crate::id::{Id, Kind};
use crate::reflect::Reflect;

#[content]
pub struct TypedParameter {
    #[field(required)]
    pub id: Id<TypedParameter>,
    /// Its type, and its value where none is given. Leave an item or the like unchosen, and one has to be given.
    #[field(required)]
    pub default: TypedValue,
    pub notes: String,
}

impl TypedParameter {
    /// Whether every use must give it one, since its default is an id that is left unchosen.
    pub fn needs_a_value(&self) -> bool {
        matches!(self.default.id(), Some((_, "")))
    }
}

#[content]
pub struct TypedArgument {
    pub parameter: Id<TypedParameter>,
    #[field(required)]
    pub value: TypedValue,
}

#[content]
pub enum TypedValue {
    /// A whole number.
    Int(i64),
    /// Any number.
    Number(f64),
    /// True or false.
    Bool(bool),
    /// Text that players do not read, such as a name in the game's code.
    Text(String),
    /// Text that players read. It is translated.
    Words(#[field(shown)] String),
    Vector(Vector),
    Colour(Colour),
    /// Worked out each time that it is used. It cannot be a parameter's type.
    Expression(Expression),
    Item(Id<Item>),
    Tag(Id<Tag>),
    Variable(Id<Variable>),
    Signal(Id<Signal>),
    Object(Id<Object>),
    Volume(Id<Volume>),
    Door(Id<Door>),
    SpawnPoint(Id<SpawnPoint>),
    Timeline(Id<Timeline>),
    Sound(Id<Sound>),
    Section(Id<Section>),
    Quest(Id<Quest>),
    Ending(Id<Ending>),
    /// It is used as a rule set is, by Meets or by its name in an expression.
    Condition(Box<Condition>),
    /// They are used as a rule set is, by Apply.
    Effects(Vec<Effect>),
}

impl TypedValue {
    /// The type that it has in an expression, if that is plain from its variant.
    pub fn value_type(&self) -> Option<ValueType> {
        Some(match self {
            Self::Int(_) => ValueType::Int,
            Self::Number(_) => ValueType::Number,
            Self::Bool(_) | Self::Condition(_) => ValueType::Bool,
            Self::Text(_) | Self::Words(_) => ValueType::Text,
            Self::Vector(_) => ValueType::Vector,
            Self::Colour(_) => ValueType::Colour,
            Self::Object(_) => ValueType::Object,
            _ => return None,
        })
    }

    /// What it names, if it is an id.
    pub fn id(&self) -> Option<(Kind, &str)> {
        self.child(0)?.as_id()
    }

    /// The kind of reference in which a parameter of this type can stand.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Condition(_) | Self::Effects(_) => Some(Kind::RuleSet),
            _ => Some(self.id()?.0),
        }
    }

    /// Whether a parameter of this type can be named in a kind of reference or, with none, in an expression.
    pub fn can_stand_for(&self, kind: Option<Kind>) -> bool {
        match kind {
            Some(_) => self.kind() == kind,
            None => self.value_type().is_some() || matches!(self, Self::Variable(_)),
        }
    }

    /// Such as "a whole number" or "an item".
    pub fn noun(&self) -> String {
        match (self, self.id(), self.value_type()) {
            (Self::Condition(_), ..) => "a condition".into(),
            (Self::Effects(_), ..) => "a list of effects".into(),
            (_, Some((kind, _)), _) => kind.with_article(),
            (.., Some(plain)) => plain.noun().into(),
            _ => "an expression".into(),
        }
    }
}
