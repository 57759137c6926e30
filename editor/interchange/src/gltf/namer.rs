//! Ids for what an import adds.

use std::collections::{HashMap, HashSet};

use throughline_schemas::id::{self, Id, Named};
use throughline_schemas::names::Names;

/// Hands out ids that neither the project nor an earlier call has.
pub struct Namer<'a> {
    names: &'a Names,
    given: HashSet<String>,
    /// The last number put after each name, so that thousands of namesakes do not each count up from 2.
    numbers: HashMap<String, usize>,
}

impl<'a> Namer<'a> {
    pub fn new<'r>(names: &'a Names, reserved: impl IntoIterator<Item = &'r str>) -> Self {
        Self { names, given: reserved.into_iter().map(String::from).collect(), numbers: HashMap::new() }
    }

    pub fn name<T: Named>(&mut self, wanted: &str, unnamed: &str) -> Id<T> {
        let stem = id::from_text(wanted).unwrap_or_else(|| unnamed.into());
        let (mut id, number) = (stem.clone(), self.numbers.entry(stem.clone()).or_insert(1));
        while self.names.position(&T::KIND.into(), &id).is_some() || !self.given.insert(id.clone()) {
            *number += 1;
            id = format!("{stem}_{number}");
        }
        id.into()
    }
}
