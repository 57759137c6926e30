//! The tree that a script's indentation stands for.

use crate::content::{Row, Statement};

/// Where a row stands among the others, by their positions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nesting {
    pub parent: Option<usize>,
    /// Just past the last row that is indented under it.
    pub end: usize,
    /// The first row of its group of choices, alternatives or branches. A row that is in none is its own.
    pub first: usize,
    /// The next row of its group.
    pub next: Option<usize>,
}

/// What the compiler calls it.
pub type Place = Nesting;

pub fn outline(rows: &[Row]) -> Vec<Nesting> {
    let mut nestings: Vec<_> =
        (0..rows.len()).map(|first| Nesting { first, end: rows.len(), ..Nesting::default() }).collect();
    let mut open: Vec<usize> = Vec::new();
    // For each row, and last for the section itself, the latest row directly under it.
    let mut last_child = vec![None::<usize>; rows.len() + 1];
    for (at, row) in rows.iter().enumerate() {
        while let Some(closed) = open.pop_if(|above| rows[*above].indent >= row.indent) {
            nestings[closed].end = at;
        }
        nestings[at].parent = open.last().copied();
        open.push(at);
        let has_body = rows.get(at + 1).is_some_and(|below| below.indent > row.indent);
        let last = &mut last_child[nestings[at].parent.unwrap_or(rows.len())];
        // A remark parts no group, and an empty row parts no branch from its `Else`.
        let is_passed_over = match row.is {
            Statement::Break => last.is_some_and(|last| Statement::Else.continues(&rows[last].is)),
            ref other => matches!(other, Statement::Note(_)),
        };
        if has_body || !is_passed_over {
            let before = last.replace(at);
            if let Some(before) = before.filter(|before| row.is.continues(&rows[*before].is)) {
                (nestings[before].next, nestings[at].first) = (Some(at), nestings[before].first);
            }
        }
    }
    nestings
}

/// A row, and those that follow it in its group.
pub fn group(nestings: &[Nesting], from: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), |at| nestings[*at].next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_group_across_their_bodies_and_notes_but_not_across_a_break() {
        let choice = || Statement::Choice(Default::default());
        let rows = [(0, choice()), (2, choice()), (0, Statement::Note("".into())), (0, choice())];
        let rows = rows.into_iter().chain([(0, Statement::Break), (0, choice())]);
        let nestings = outline(&rows.map(|(indent, is)| Row { indent, is }).collect::<Vec<_>>());
        assert_eq!(Vec::from_iter(nestings.iter().map(|place| place.first)), [0, 1, 2, 0, 4, 5]);
        assert_eq!((nestings[0].end, nestings[1].parent), (2, Some(0)));
        assert_eq!(Vec::from_iter(group(&nestings, 0)), [0, 3]);
    }
}
