//! `Reflect` for the values that have no parts.

use super::{Change, Leaf, Reflect, Shape};
use crate::Time;
use crate::content::{Angles, Colour, CommandText, Expression, Phrase, Vector};
use crate::id::{Id, Named};

/// The built-in functions that format 1 lacks.
const NEW_IN_FORMAT_2: [&str; 4] = ["round_even", "in_level(", "is_shown(", "occupied("];

macro_rules! leaves {
    ($($type:ty: $variant:ident, |$this:ident| $read:expr, |$new:ident| $write:expr;)*) => {$(
        impl Reflect for $type {
            fn shape(&self) -> Shape<'_> {
                let $this = self;
                Shape::Leaf(Leaf::$variant($read))
            }

            fn change(&mut self, change: Change) -> Option<()> {
                let Change::Set(leaf) = change else { return None };
                let (true, Leaf::$variant($new)) = (leaf.is_finite(), leaf) else { return None };
                *self = $write;
                Some(())
            }

            fn oldest_format(&self) -> u32 {
                let $this = self;
                Leaf::$variant($read).oldest_format()
            }
        }
    )*};
}

leaves! {
    bool: Bool, |this| *this, |new| new;
    i64: Int, |this| *this, |new| new;
    u32: Int, |this| i64::from(*this), |new| new.try_into().ok()?;
    f64: Number, |this| *this, |new| new;
    Time: Time, |this| *this, |new| new;
    Vector: Vector, |this| *this, |new| new;
    Angles: Angles, |this| *this, |new| new;
    Colour: Colour, |this| *this, |new| new;
    String: Text, |this| this.into(), |new| new.into();
    Expression: Expression, |this| (&this.0).into(), |new| Self(new.into());
    Phrase: Phrase, |this| (&this.0).into(), |new| Self(new.into());
    CommandText: Command, |this| (&this.0).into(), |new| Self(new.into());
}

impl<T: Named> Reflect for Id<T> {
    fn shape(&self) -> Shape<'_> {
        Shape::Leaf(Leaf::Id(T::KIND, (**self).into()))
    }

    fn change(&mut self, change: Change) -> Option<()> {
        let Change::Set(Leaf::Id(kind, name)) = change else { return None };
        (kind == T::KIND).then(|| *self = name.as_ref().into())
    }
}

impl Leaf<'_> {
    pub fn is_finite(&self) -> bool {
        match self {
            Self::Number(number) => number.is_finite(),
            Self::Vector(Vector(parts)) | Self::Angles(Angles(parts)) => parts.iter().all(|part| part.is_finite()),
            Self::Colour(Colour(parts)) => parts.iter().all(|part| part.is_finite()),
            _ => true,
        }
    }

    #[inline]
    fn oldest_format(&self) -> u32 {
        match self {
            Self::Expression(text) | Self::Phrase(text) if NEW_IN_FORMAT_2.iter().any(|it| text.contains(it)) => 2,
            Self::Expression(text) | Self::Phrase(text) if text.contains('$') && self.marks_a_name() => 2,
            _ => 1,
        }
    }

    /// Whether its code has a `$` outside of quotes, as in `$gold`.
    fn marks_a_name(&self) -> bool {
        self.code().iter().any(|code| code.replace("\\\"", "").split('"').step_by(2).any(|it| it.contains('$')))
    }

    /// The text of a leaf that is typed as text.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text)
            | Self::Expression(text)
            | Self::Phrase(text)
            | Self::Command(text)
            | Self::Id(_, text) => Some(text),
            _ => None,
        }
    }

    /// The parts of its text in which words can be ids.
    pub fn code(&self) -> Vec<&str> {
        match self {
            Self::Expression(text) | Self::Command(text) => vec![text],
            Self::Phrase(text) => crate::phrase::placeholders(text).into_iter().map(|range| &text[range]).collect(),
            _ => Vec::new(),
        }
    }

    /// A leaf of the same sort with other text.
    pub fn with_text(&self, text: String) -> Leaf<'static> {
        match self {
            Self::Expression(_) => Leaf::Expression(text.into()),
            Self::Phrase(_) => Leaf::Phrase(text.into()),
            Self::Command(_) => Leaf::Command(text.into()),
            Self::Id(kind, _) => Leaf::Id(*kind, text.into()),
            _ => Leaf::Text(text.into()),
        }
    }
}
