//! Ids: readable names, each typed by the kind of thing that it names.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use crate::content::Kind;

pub const MAX_ID_CHARS: usize = 120;

/// A type whose values are named by an [`Id`].
pub trait Named: Send + Sync + 'static {
    const KIND: Kind;

    fn id(&self) -> &Id<Self>;
}

/// The name of a `T`. In a field called `id` it defines the name; anywhere else it refers to it.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Id<T: ?Sized>(Arc<str>, #[serde(skip)] PhantomData<fn(&T)>);

#[cfg(feature = "json-schema")]
impl<T: Named> schemars::JsonSchema for Id<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("{:?}Id", T::KIND).into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "description": format!("The id of one {}.", T::KIND.noun())})
    }
}

impl<T: ?Sized> Id<T> {
    pub fn shared(&self) -> Arc<str> {
        self.0.clone()
    }
}

impl<T: ?Sized> From<&str> for Id<T> {
    fn from(name: &str) -> Self {
        Self(name.into(), PhantomData)
    }
}

impl<T: ?Sized> From<String> for Id<T> {
    fn from(name: String) -> Self {
        Self(name.into(), PhantomData)
    }
}

impl<T: ?Sized> Deref for Id<T> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

// Written out because deriving would demand the same traits of `T`.
impl<T: ?Sized> Clone for Id<T> {
    fn clone(&self) -> Self {
        Self(self.shared(), PhantomData)
    }
}

impl<T: ?Sized> Default for Id<T> {
    fn default() -> Self {
        "".into()
    }
}

impl<T: ?Sized> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: ?Sized> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: ?Sized> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub fn starts_id(c: char) -> bool {
    unicode_ident::is_xid_start(c) || c == '_'
}

pub fn continues_id(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// The stretches of a text that could be ids.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !continues_id(c)).filter(|word| !word.is_empty())
}

pub fn is_well_formed(id: &str) -> bool {
    id.starts_with(starts_id) && id.chars().enumerate().all(|(at, c)| at < MAX_ID_CHARS && continues_id(c))
}

/// The well-formed id nearest to any text, or `None` if it holds nothing to make one from.
pub fn from_text(text: &str) -> Option<String> {
    let words: Vec<&str> = words(text).collect();
    let prefix = if words.first()?.starts_with(starts_id) { "" } else { "_" };
    // Leaves room for the number that `unique` may add.
    Some(prefix.chars().chain(words.join("_").chars()).take(MAX_ID_CHARS - 10).collect())
}

/// `wanted`, or failing that the first of `wanted_2`, `wanted_3`, … that is not taken.
pub fn unique(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let (mut id, mut number) = (wanted.to_owned(), 1);
    while taken(&id) {
        number += 1;
        id = format!("{wanted}_{number}");
    }
    id
}

/// `stem` with a random number. Unlike the next free one, that was not the id of something deleted, and is not being
/// given on another branch.
pub fn unheard_of(stem: &str, taken: impl Fn(&str) -> bool) -> String {
    let stem: String = stem.chars().take(60).collect();
    unique(&format!("{stem}_{}", 10_000_000 + RandomState::new().hash_one(&stem) % 90_000_000), taken)
}

/// An id without the number that [`unique`] gave it, so that a copy of `crate_2` is not `crate_2_2`.
pub fn stem(id: &str) -> &str {
    id.rsplit_once('_').filter(|(stem, number)| !stem.is_empty() && number.parse::<u32>().is_ok()).map_or(id, |it| it.0)
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (typed, allowed) = (typed.to_lowercase(), typed.chars().count().div_ceil(3));
    let length = typed.chars().count();
    let alike_in_length = candidates.into_iter().filter(|name| name.chars().count().abs_diff(length) <= allowed);
    let distances = alike_in_length.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    distances.filter(|(distance, _)| *distance <= allowed).min().map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_a_well_formed_id() {
        for (text, id) in [("Cube.001", "Cube_001"), ("../x", "x"), ("3 doors", "_3_doors"), ("дверь №1", "дверь_1")]
        {
            assert_eq!(from_text(text).as_deref(), Some(id));
            assert!(is_well_formed(id));
        }
        assert_eq!(from_text(" . "), None);
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(closest("Frnot_door", ["cellar", "front_door"]), Some("front_door"));
        assert_eq!(closest("attic", ["cellar", "front_door"]), None);
    }
}
