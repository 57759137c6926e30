//! Typed positions: what an id becomes once it is resolved.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// The position of a `K` among all those of its namespace.
pub struct Ix<K>(u32, PhantomData<fn() -> K>);

impl<K> Ix<K> {
    pub fn new(position: usize) -> Self {
        Self(position as u32, PhantomData)
    }

    pub fn position(self) -> usize {
        self.0 as usize
    }
}

// Written out because deriving would demand the same traits of `K`.
impl<K> Copy for Ix<K> {}

impl<K> Clone for Ix<K> {
    fn clone(&self) -> Self {
        *self
    }
}

/// The first.
impl<K> Default for Ix<K> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<K> Eq for Ix<K> {}

impl<K> PartialEq for Ix<K> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<K> Ord for Ix<K> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<K> PartialOrd for Ix<K> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K> Hash for Ix<K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.position().hash(state);
    }
}

impl<K> fmt::Debug for Ix<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A `V` for each `K`.
#[derive(Debug)]
pub struct Table<K, V = K>(Vec<V>, PhantomData<fn() -> K>);

impl<K, V> Table<K, V> {
    pub fn push(&mut self, value: V) -> Ix<K> {
        self.0.push(value);
        Ix::new(self.0.len() - 1)
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve_exact(more);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Ix<K>, &V)> {
        self.0.iter().enumerate().map(|(position, value)| (Ix::new(position), value))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every position. It does not borrow the table.
    pub fn indices(&self) -> impl Iterator<Item = Ix<K>> + use<K, V> {
        (0..self.0.len()).map(Ix::new)
    }

    pub fn values(&self) -> std::slice::Iter<'_, V> {
        self.0.iter()
    }
}

impl<K, V: Clone> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        self.values().cloned().collect()
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K, V> FromIterator<V> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

impl<K, V> Index<Ix<K>> for Table<K, V> {
    type Output = V;

    fn index(&self, index: Ix<K>) -> &V {
        &self.0[index.position()]
    }
}

impl<K, V> IndexMut<Ix<K>> for Table<K, V> {
    fn index_mut(&mut self, index: Ix<K>) -> &mut V {
        &mut self.0[index.position()]
    }
}
