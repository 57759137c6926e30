//! Walks and edits any content by field name. Forms, pickers, renaming and problem paths are all written against this,
//! so a new content type needs none of its own.

mod containers;
mod leaves;

use std::any::Any;
use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::Time;
use crate::content::{Angles, Colour, Vector};
use crate::id::Kind;
use crate::site::Step;

/// Copies and compares two values whose type is not known.
pub trait Assign: Any {
    /// Returns `None`, with nothing changed, if the types differ.
    fn assign(&mut self, from: &dyn Any) -> Option<()>;

    fn is_equal(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Clone + PartialEq> Assign for T {
    fn assign(&mut self, from: &dyn Any) -> Option<()> {
        self.clone_from(from.downcast_ref()?);
        Some(())
    }

    fn is_equal(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

pub trait Reflect: Assign + Send + Sync {
    fn shape(&self) -> Shape<'_>;

    /// A record's field or a list's entry, by position.
    fn child(&self, index: usize) -> Option<&dyn Reflect> {
        self.wrapped()?.child(index)
    }

    fn child_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
        self.wrapped_mut()?.child_mut(index)
    }

    /// Returns `None`, with nothing changed, if the change does not fit this shape.
    fn change(&mut self, change: Change) -> Option<()> {
        self.wrapped_mut()?.change(change)
    }

    /// For a list of choices, what a new entry can be.
    fn entry_variants(&self) -> &'static [Record] {
        &[]
    }

    /// Adds to a list a copy of an entry from another list of the same type.
    fn push_copy(&mut self, _entry: &dyn Reflect) -> Option<()> {
        None
    }

    /// What an `Option`, `Box` or `Arc` holds. They take no step in a path.
    fn wrapped(&self) -> Option<&dyn Reflect> {
        None
    }

    fn wrapped_mut(&mut self) -> Option<&mut dyn Reflect> {
        None
    }

    fn is_optional(&self) -> bool {
        false
    }

    /// The oldest format in which it can be written.
    fn oldest_format(&self) -> u32 {
        self.wrapped().map_or(1, Reflect::oldest_format)
    }

    /// What `for_each_leaf` does. Each type has its own, since going by `child` takes several times as long.
    fn walk<'a>(&'a self, path: &mut Vec<Step>, visit: &mut dyn FnMut(&[Step], Leaf<'a>)) {
        if let Some(inner) = self.wrapped() {
            inner.walk(path, visit);
        } else if let Shape::Leaf(leaf) = self.shape() {
            visit(path, leaf);
        }
    }
}

#[derive(Debug)]
pub enum Shape<'a> {
    Record(&'static Record),
    Choice {
        variants: &'static [Record],
        current: usize,
    },
    List(usize),
    /// An optional value that is not set, with the kind of id that it would hold, if it would hold one.
    Absent(Option<Kind>),
    Leaf(Leaf<'a>),
}

/// A struct, or one variant of an enum.
#[derive(Debug)]
pub struct Record {
    pub name: &'static str,
    pub docs: &'static str,
    pub fields: &'static [Field],
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub docs: &'static str,
    /// Edited in a view of its own rather than in a form.
    pub hidden: bool,
    /// Players read it, so it is translated.
    pub shown: bool,
    /// What its number, or each of its numbers, is meant to lie within.
    pub range: RangeInclusive<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Leaf<'a> {
    Bool(bool),
    Int(i64),
    Number(f64),
    Time(Time),
    Vector(Vector),
    Angles(Angles),
    Colour(Colour),
    Text(Cow<'a, str>),
    Expression(Cow<'a, str>),
    Phrase(Cow<'a, str>),
    Command(Cow<'a, str>),
    Id(Kind, Cow<'a, str>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Set(Leaf<'static>),
    /// Becomes that variant, with its fields at their defaults.
    Variant(usize),
    /// Gives an optional value its default.
    Fill,
    Clear,
    /// Adds a default entry at the end of a list.
    Push,
    Remove(usize),
    Swap(usize, usize),
}

impl Shape<'_> {
    pub fn record(&self) -> Option<&'static Record> {
        match self {
            Self::Record(record) => Some(record),
            Self::Choice { variants, current } => variants.get(*current),
            _ => None,
        }
    }

    fn position(&self, step: Step) -> Option<usize> {
        match (step, self) {
            (Step::Index(index), Self::List(_)) => Some(index),
            (Step::Index(_), _) => None,
            (Step::Field(name), _) => self.record()?.fields.iter().position(|field| field.name == name),
        }
    }
}

impl dyn Reflect {
    pub fn at(&self, path: &[Step]) -> Option<&dyn Reflect> {
        path.iter().try_fold(self, |value, step| value.child(value.shape().position(*step)?))
    }

    /// Copies whatever is shared along the path, and nothing else.
    pub fn at_mut(&mut self, path: &[Step]) -> Option<&mut dyn Reflect> {
        path.iter().try_fold(self, |value, step| {
            let position = value.shape().position(*step)?;
            value.child_mut(position)
        })
    }

    /// The field of a record that a path ends in, or in whose list it ends.
    pub fn field_at(&self, path: &[Step]) -> Option<&'static Field> {
        let last = path.iter().rposition(|step| matches!(step, Step::Field(_)))?;
        let shape = self.at(&path[..last])?.shape();
        shape.record()?.fields.get(shape.position(path[last])?)
    }

    pub fn downcast<T: Any>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref().or_else(|| self.wrapped()?.downcast())
    }

    pub fn downcast_mut<T: Any>(&mut self) -> Option<&mut T> {
        if (self as &dyn Any).is::<T>() {
            (self as &mut dyn Any).downcast_mut()
        } else {
            self.wrapped_mut()?.downcast_mut()
        }
    }

    pub fn children(&self) -> impl Iterator<Item = (Step, &dyn Reflect)> {
        let record = self.shape().record();
        (0..).map_while(move |index| {
            let child = self.child(index)?;
            Some((record.map_or(Step::Index(index), |record| Step::Field(record.fields[index].name)), child))
        })
    }

    /// The kind and the id of a record that has one.
    pub fn identity(&self) -> Option<(Kind, &str)> {
        self.at(&[Step::Field("id")])?.as_id()
    }

    pub fn as_id(&self) -> Option<(Kind, &str)> {
        match self.shape() {
            Shape::Leaf(Leaf::Id(kind, Cow::Borrowed(name))) => Some((kind, name)),
            _ => None,
        }
    }

    /// Visits every leaf below this value, in the file's order, with its path.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut dyn FnMut(&[Step], Leaf<'a>)) {
        self.walk(&mut Vec::with_capacity(16), visit);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::content::{Effect, Level, Volume};

    #[test]
    fn an_edit_copies_only_what_lies_on_its_path() {
        let before = Level { volumes: vec![Arc::default(), Arc::default()], ..Level::default() };
        let mut after = before.clone();
        let enabled = (&mut after as &mut dyn Reflect).at_mut(&["volumes".into(), 1.into(), "enabled".into()]);
        enabled.unwrap().change(Change::Set(Leaf::Bool(false))).unwrap();

        assert!(Arc::ptr_eq(&before.volumes[0], &after.volumes[0]));
        assert!(before.volumes[1].enabled && !after.volumes[1].enabled);
    }

    #[test]
    fn a_change_that_does_not_fit_is_refused() {
        let mut volume = Volume::default();
        assert_eq!(volume.enabled.change(Change::Set(Leaf::Int(1))), None);
        assert_eq!(volume.hooks.change(Change::Remove(0)), None);
        assert_eq!(volume.parent.change(Change::Set(Leaf::Bool(true))), None);
        assert_eq!(volume, Volume::default());
    }

    #[test]
    fn every_effect_can_be_made_and_explains_itself() {
        let mut effect = Effect::default();
        let Shape::Choice { variants, .. } = effect.shape() else { panic!("an effect is a choice") };
        for (index, variant) in variants.iter().enumerate() {
            effect.change(Change::Variant(index)).unwrap();
            assert_eq!(effect.shape().record().unwrap().name, variant.name);
            assert!(!variant.docs.is_empty(), "{} has no tooltip", variant.name);
        }
    }
}
