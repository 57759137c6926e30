//! Which sections, choices and branches of a script are folded away.

use std::collections::HashSet;
use std::ops::Range;

use throughline_schemas::content::Section;

use crate::widgets::flip;

/// A row's position changes as others are typed above it, so it goes by its depth and the first id at or under it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Section(String),
    Row {
        indent: u32,
        first_id: String,
    },
    /// Nothing under it has an id.
    Position(String, usize),
}

#[derive(Default)]
pub struct Folds(HashSet<Key>);

/// The rows that are indented under one.
pub fn body(section: &Section, at: usize) -> Range<usize> {
    let under = section.rows.iter().skip(at + 1).take_while(|row| row.indent > section.rows[at].indent);
    at + 1..at + 1 + under.count()
}

fn key(section: &Section, row: Option<usize>) -> Key {
    let Some(at) = row else { return Key::Section(section.id.to_string()) };
    match section.rows[at..body(section, at).end].iter().find_map(|row| row.is.id()) {
        Some(id) => Key::Row { indent: section.rows[at].indent, first_id: id.to_string() },
        None => Key::Position(section.id.to_string(), at),
    }
}

impl Folds {
    /// With no row, it is about the whole section.
    pub fn is_folded(&self, section: &Section, row: Option<usize>) -> bool {
        !self.0.is_empty() && self.0.contains(&key(section, row))
    }

    pub fn flip(&mut self, section: &Section, row: Option<usize>) {
        flip(&mut self.0, key(section, row));
    }

    /// What would hide one of the `needed` rows is unfolded.
    pub fn hidden_rows(&mut self, section: &Section, needed: [Option<usize>; 2]) -> Vec<Range<usize>> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let bodies = (0..section.rows.len()).map(|at| (Some(at), body(section, at))).filter(|(_, it)| !it.is_empty());
        let mut hidden = Vec::new();
        for (row, rows) in bodies.chain([(None, 0..section.rows.len() + 1)]) {
            if needed.iter().flatten().any(|at| rows.contains(at)) {
                self.0.remove(&key(section, row));
            } else if self.is_folded(section, row) {
                hidden.push(rows);
            }
        }
        hidden
    }
}
