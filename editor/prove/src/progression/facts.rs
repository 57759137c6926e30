//! The state as whole numbers, the facts that can hold of them, and what happenings need and change.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use throughline_runtime::Value;
use throughline_runtime::internal::{Graph, Ix, Slot, State, Table, Tally};
use throughline_schemas::content::{Mission, Object};

use super::Happening;

/// Stands for no end to a range. Any sum of two values still fits.
pub const ENDLESS: i64 = 1 << 50;

/// A part of the state, as one whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Slot(Ix<Slot>),
    /// 0 before it has started, and then the number of its state.
    Machine(Graph),
    /// The count of the task at that position.
    Task(Graph, Ix<State>, usize),
    Used(Ix<Mission>, Ix<Object>),
    Tally(Tally),
    /// 0 while it is empty, and else one more than the position of the object.
    Hand,
    /// A player has picked it up or pushed it.
    Handled(Ix<Object>),
    /// An effect has put it somewhere.
    Moved(Ix<Object>),
    // No fact is about these two. They say that a happening sends the player elsewhere, and that it starts or ends a
    // conversation or takes control.
    Place,
    Attention,
}

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub quantity: Quantity,
    pub initial: i64,
    pub least: i64,
    pub most: i64,
}

/// That a quantity lies within a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub quantity: Ix<Quantity>,
    pub least: i64,
    pub most: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Set(i64),
    Add(i64),
    Any,
}

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub quantity: Ix<Quantity>,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    Fact(Ix<Fact>),
    /// A place that the player is in, or something else that has happened.
    After(Ix<Happening>),
    /// An object that players have moved lies where the player can get to.
    Fetched(Ix<Object>),
    /// It may be met, and is never sure to be.
    Unknown,
    All(Vec<Need>),
    Any(Vec<Need>),
}

impl Fact {
    pub fn has(&self, value: i64) -> bool {
        (self.least..=self.most).contains(&value)
    }
}

impl Need {
    pub const NOTHING: Self = Self::All(Vec::new());
    pub const IMPOSSIBLE: Self = Self::Any(Vec::new());

    pub fn constant(is_met: bool) -> Self {
        if is_met { Self::NOTHING } else { Self::IMPOSSIBLE }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false)
    }

    fn join(parts: impl IntoIterator<Item = Self>, is_all: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            let inner = match part {
                Self::All(inner) if is_all => inner,
                Self::Any(inner) if !is_all => inner,
                decisive if decisive == Self::constant(!is_all) => return decisive,
                other => vec![other],
            };
            for part in inner {
                if !kept.contains(&part) {
                    kept.push(part);
                }
            }
        }
        match kept.len() {
            1 => kept.remove(0),
            _ if is_all => Self::All(kept),
            _ => Self::Any(kept),
        }
    }

    /// The parts that must all be met.
    pub fn conjuncts(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// The facts that it cannot do without.
    pub fn required_facts(&self) -> impl Iterator<Item = Ix<Fact>> {
        self.conjuncts().iter().filter_map(|part| if let Self::Fact(fact) = part { Some(*fact) } else { None })
    }

    /// Each part that is no `All` or `Any`.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    pub fn facts(&self) -> impl Iterator<Item = Ix<Fact>> {
        self.leaves().into_iter().filter_map(|leaf| if let Self::Fact(fact) = leaf { Some(*fact) } else { None })
    }

    pub fn map(&self, replace: &mut impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::All(parts) => Self::all(Vec::from_iter(parts.iter().map(|part| part.map(replace)))),
            Self::Any(parts) => Self::any(Vec::from_iter(parts.iter().map(|part| part.map(replace)))),
            leaf => replace(leaf),
        }
    }

    /// The part of it that can be sure to be met.
    pub fn sure_part(&self) -> Self {
        self.map(&mut |leaf| if *leaf == Self::Unknown { Self::IMPOSSIBLE } else { leaf.clone() })
    }
}

#[derive(Default)]
pub struct Facts {
    pub scales: Table<Quantity, Scale>,
    pub all: Table<Fact>,
    /// For each quantity.
    pub about: Table<Quantity, Vec<Ix<Fact>>>,
    quantities: FxHashMap<Quantity, Ix<Quantity>>,
    numbers: FxHashMap<Fact, Ix<Fact>>,
    /// The texts that the content compares with, each of which goes by its position. Any other is -1.
    texts: Vec<Arc<str>>,
    /// For each machine, the number of each state. Transitions lead to greater numbers wherever that can be.
    pub(super) state_numbers: FxHashMap<Graph, Vec<i64>>,
}

impl std::ops::Index<Ix<Fact>> for Facts {
    type Output = Fact;

    fn index(&self, fact: Ix<Fact>) -> &Fact {
        &self.all[fact]
    }
}

impl Facts {
    pub fn find(&self, quantity: Quantity) -> Option<Ix<Quantity>> {
        self.quantities.get(&quantity).copied()
    }

    pub(super) fn add(&mut self, scale: Scale) -> Ix<Quantity> {
        *self.quantities.entry(scale.quantity).or_insert_with(|| {
            self.about.push(Vec::new());
            self.scales.push(scale)
        })
    }

    /// That a quantity is from `least` to `most`.
    pub(super) fn within(&mut self, quantity: Ix<Quantity>, least: i64, most: i64) -> Need {
        let scale = self.scales[quantity];
        let fact = Fact { quantity, least: least.max(scale.least), most: most.min(scale.most) };
        if fact.least > fact.most || (fact.least, fact.most) == (scale.least, scale.most) {
            return Need::constant(fact.least <= fact.most);
        }
        Need::Fact(*self.numbers.entry(fact).or_insert_with(|| {
            let index = self.all.push(fact);
            self.about[quantity].push(index);
            index
        }))
    }

    pub(super) fn is(&mut self, quantity: Ix<Quantity>, value: i64) -> Need {
        self.within(quantity, value, value)
    }

    pub(super) fn negated(&mut self, need: &Need) -> Need {
        match need {
            Need::Fact(fact) => {
                let Fact { quantity, least, most } = self.all[*fact];
                Need::any([self.within(quantity, -ENDLESS, least - 1), self.within(quantity, most + 1, ENDLESS)])
            }
            Need::After(_) | Need::Fetched(_) | Need::Unknown => Need::Unknown,
            Need::All(parts) => Need::any(Vec::from_iter(parts.iter().map(|part| self.negated(part)))),
            Need::Any(parts) => Need::all(Vec::from_iter(parts.iter().map(|part| self.negated(part)))),
        }
    }

    pub(super) fn learn_text(&mut self, value: &Value) {
        if let Value::Text(text) = value
            && !self.texts.contains(text)
        {
            self.texts.push(text.clone());
        }
    }

    /// `None` for a value that is no whole number, or that no rule compares.
    pub fn number_of(&self, value: &Value) -> Option<i64> {
        let number = match value {
            Value::Bool(truth) => i64::from(*truth),
            Value::Int(number) => *number,
            Value::Number(number) if number.fract() == 0.0 => *number as i64,
            Value::Text(text) => self.texts.iter().position(|it| it == text).map_or(-1, |position| position as i64),
            _ => return None,
        };
        Some(number.clamp(-ENDLESS, ENDLESS))
    }

    pub fn state_number(&self, graph: Graph, state: Ix<State>) -> i64 {
        self.state_numbers[&graph][state.position()]
    }
}
