//! A stretch of a script that runs across rows: copying it, erasing it, and pasting one in.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use throughline_schemas::content::{Dialogue, Row, Section, Statement};
use throughline_schemas::id;
use throughline_schemas::outline::outline;
use throughline_schemas::site::Site;

use super::script::{self, rows};
use super::typed;
use crate::Draft;

/// A place in a section's script: a row, and so many characters into it as it is typed.
pub type Spot = (usize, usize);

/// What stands in a row before a spot, and after it.
fn halves(section: &Section, (row, characters): Spot) -> [String; 2] {
    let text = section.rows.get(row).map(|row| typed::write(&row.is)).unwrap_or_default();
    [text.chars().take(characters).collect(), text.chars().skip(characters).collect()]
}

/// With four spaces for each step of indentation, from the least that is in it.
pub fn copy(section: &Section, [from, to]: [Spot; 2]) -> String {
    let rows = section.rows.iter().enumerate().take(to.0 + 1).skip(from.0);
    let least = rows.clone().map(|(_, row)| row.indent).min().unwrap_or(0);
    let line = |(at, row): (usize, &Row)| {
        let text = if at == to.0 { halves(section, to)[0].clone() } else { typed::write(&row.is) };
        let skipped = if at == from.0 { from.1 } else { 0 };
        "    ".repeat(if skipped > 0 { 0 } else { (row.indent - least).min(100) as usize })
            + &String::from_iter(text.chars().skip(skipped))
    };
    Vec::from_iter(rows.map(line)).join("\n")
}

/// Joins what is before it to what is after it. The row that is left is the one whose beginning is.
pub fn erase(draft: &mut Draft, site: &Site, [from, to]: [Spot; 2]) -> Option<()> {
    let section = draft.get::<Section>(site)?;
    let ([left, _], [_, right]) = (halves(section, from), halves(section, to));
    let row = site.item("rows", from.0);
    let (rows, first) = rows(draft, &row)?;
    let last = to.0.min(rows.len().checked_sub(1)?);
    if left.is_empty() && !right.is_empty() {
        rows.drain(first..last);
    } else {
        rows.drain((first + 1).min(last + 1)..=last);
    }
    script::retype(draft, &row, &(left + &right))
}

/// Moves some rows in or out a step, each with all that is under it.
pub fn indent(draft: &mut Draft, site: &Site, rows: RangeInclusive<usize>, inwards: bool) -> Option<()> {
    let nestings = outline(&draft.get::<Section>(site)?.rows);
    let outermost =
        rows.clone().filter(|at| nestings.get(*at).is_some_and(|it| it.parent.is_none_or(|it| !rows.contains(&it))));
    Vec::from_iter(outermost).into_iter().try_for_each(|at| script::indent(draft, &site.item("rows", at), inwards))
}

/// Adds lines of text as rows, indented as they are among themselves. They go after a row, in place of an empty one, or
/// with `is_before`, above it. Returns the last.
///
/// A line that reads as one of the `known` rows becomes that again, with what is not typed, and with its id if that is free.
pub fn paste(draft: &mut Draft, row: &Site, is_before: bool, text: &str, known: &[Row]) -> Option<Site> {
    let all = draft.all::<Dialogue>().flat_map(|(_, it)| &it.sections).flat_map(|it| &it.rows);
    let mut taken = HashSet::<Arc<str>>::from_iter(all.filter_map(|row| Some(row.is.id()?.shared())));
    let stem = id::from_text(&draft.get::<Section>(&row.truncated(2))?.id).unwrap_or("line".into());
    let mut by_text = HashMap::<String, Vec<&Statement>>::new();
    for row in known.iter().rev() {
        by_text.entry(typed::write(&row.is)).or_default().push(&row.is);
    }
    let (all, mut at) = rows(draft, row)?;
    let mut base = all.get(at).map_or(0, |row| row.indent);
    match all.get(at).map(|row| &row.is) {
        Some(Statement::Break) => drop(all.remove(at)),
        Some(is) if !is_before => {
            let has_body = all.get(at + 1).is_some_and(|below| below.indent > base);
            (base, at) = (base.saturating_add((has_body || script::holds_rows(is)).into()), at + 1);
        }
        _ => at = at.min(all.len()),
    }
    let mut last = None;
    for (depth, line) in nested(text) {
        let earlier = by_text.get_mut(line.trim_start()).and_then(Vec::pop);
        let mut is = earlier.cloned().unwrap_or_else(|| typed::read(line, &Statement::Break));
        if let Some(id) = is.id_mut() {
            if id.is_empty() || taken.contains(&**id) {
                *id = id::unheard_of(&stem, |id| taken.contains(id)).into();
            }
            taken.insert(id.shared());
        }
        let site = row.parent().join(at);
        rows(draft, &site)?.0.insert(at, Row { indent: base.saturating_add(depth as u32), is });
        if script::declare(draft, &site).is_some() {
            rows(draft, &site)?.0.remove(at);
        } else {
            (last, at) = (Some(site), at + 1);
        }
    }
    last.or(Some(row.clone()))
}

/// Each line with its depth. Where Yarn's words close the branches, they need not be indented.
fn nested(text: &str) -> Vec<(usize, &str)> {
    let has_closing_words = text.lines().any(script::closes_a_branch);
    // What the line at hand may lie under: each with its indentation, and whether only a word closes it.
    let (mut open, mut lines, mut blanks) = (Vec::<(usize, bool)>::new(), Vec::new(), 0);
    for line in text.trim_start_matches(['\r', '\n', '\u{feff}']).lines() {
        let (width, statement) = (line.len() - line.trim_start().len(), typed::read(line, &Statement::Break));
        if statement == Statement::Break {
            blanks += 1;
            continue;
        }
        let goes_on = matches!(statement, Statement::ElseIf(_) | Statement::Else);
        let branch = open.iter().rposition(|(_, is_a_branch)| *is_a_branch);
        match branch.filter(|_| goes_on || script::closes_a_branch(line)) {
            Some(branch) => open.truncate(branch),
            None => while open.pop_if(|(outer, is_a_branch)| !*is_a_branch && *outer >= width).is_some() {},
        }
        if !script::closes_a_branch(line) {
            lines.extend(std::iter::repeat_n((open.len(), ""), std::mem::take(&mut blanks)));
            lines.push((open.len(), line));
            open.push((width, has_closing_words && script::is_a_branch(&statement)));
        }
    }
    lines
}
