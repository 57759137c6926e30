//! A stretch of a script that runs across rows: copying it, erasing it, and pasting one in.

use std::collections::HashSet;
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

/// Text that was cut or copied, with the rows that its lines are of. The clipboard cannot hold their ids.
#[derive(Clone, Debug, Default)]
pub struct Copied {
    /// With four spaces for each step of indentation, from the least that is in it.
    pub text: String,
    rows: Vec<Row>,
    /// It begins part-way through its first row.
    begins_within: bool,
}

pub fn copy(section: &Section, [from, to]: [Spot; 2]) -> Copied {
    let rows = Vec::from_iter(section.rows.iter().take(to.0 + 1).skip(from.0).cloned());
    let least = rows.iter().map(|row| row.indent).min().unwrap_or(0);
    let line = |(row, at): (&Row, usize)| {
        let (skipped, end) = (if at == from.0 { from.1 } else { 0 }, if at == to.0 { to.1 } else { usize::MAX });
        let text = String::from_iter(typed::write(&row.is).chars().take(end).skip(skipped));
        let depth = if skipped > 0 || text.is_empty() { 0 } else { (row.indent - least).min(100) };
        "    ".repeat(depth as usize) + &text
    };
    let text = Vec::from_iter(rows.iter().zip(from.0..).map(line)).join("\n");
    Copied { text, rows, begins_within: from.1 > 0 }
}

/// What is left of a passage's first row, and of its last.
pub fn ends(section: &Section, [from, to]: [Spot; 2]) -> [String; 2] {
    let ([left, _], [_, right]) = (halves(section, from), halves(section, to));
    [left, right]
}

/// Joins what is before it to what is after it. The row that is left is the one whose beginning is.
pub fn erase(draft: &mut Draft, site: &Site, passage @ [from, to]: [Spot; 2]) -> Option<()> {
    let ([left, right], row) = (ends(draft.get(site)?, passage), site.item("rows", from.0));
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

/// A row that is about to be pasted.
struct Pasted {
    indent: u32,
    text: String,
    /// The row that it is to be, as far as that is not typed.
    before: Statement,
}

/// Pastes lines between the two halves of a row. Lines that were `copied` here become the rows that they were, and keep
/// their ids where those are free. Returns the row and the character at which the pasted text ends.
pub fn paste(
    draft: &mut Draft,
    row: &Site,
    halves @ [_, right]: [&str; 2],
    text: &str,
    copied: &Copied,
) -> Option<(Site, usize)> {
    let (all, mut at) = rows(draft, row)?;
    let own = if at < all.len() { all.remove(at) } else { Row { indent: 0, is: Statement::Break } };
    let has_body = script::holds_rows(&own.is) || all.get(at).is_some_and(|below| below.indent > own.indent);
    at = at.min(all.len());

    let others = draft.all::<Dialogue>().flat_map(|(_, it)| &it.sections).flat_map(|it| &it.rows);
    let mut taken = HashSet::<Arc<str>>::from_iter(others.filter_map(|row| Some(row.is.id()?.shared())));
    let (stem, mut end) = (id::from_text(&draft.get::<Section>(&row.truncated(2))?.id).unwrap_or("line".into()), None);
    let own_id = own.is.id().cloned();
    let (pasted, carrier) = arrange(own, has_body, halves, text, copied);
    taken.extend(own_id.filter(|_| carrier.is_some()).map(|id| id.shared()));
    for (index, Pasted { indent, text, before }) in pasted.into_iter().enumerate() {
        let mut is = if typed::write(&before) == text.trim() { before } else { typed::read(&text, &before) };
        if let Some(id) = is.id_mut() {
            if id.is_empty() || (taken.contains(&**id) && carrier != Some(index)) {
                *id = id::unheard_of(&stem, |id| taken.contains(id)).into();
            }
            taken.insert(id.shared());
        }
        let (site, length) = (row.parent().join(at), typed::write(&is).chars().count());
        rows(draft, &site)?.0.insert(at, Row { indent, is });
        if script::declare(draft, &site).is_some() {
            rows(draft, &site)?.0.remove(at);
        } else {
            (end, at) = (Some((site, length.saturating_sub(right.chars().count()))), at + 1);
        }
    }
    end.or(Some((row.clone(), 0)))
}

/// The rows that take the place of one that is pasted into, and which of them it lives on in.
fn arrange(
    own: Row,
    has_body: bool,
    [left, right]: [&str; 2],
    text: &str,
    copied: &Copied,
) -> (Vec<Pasted>, Option<usize>) {
    let blank = |indent, text: &str| Pasted { indent, text: text.into(), before: Statement::Break };
    let is_ours = !copied.rows.is_empty() && text.replace("\r\n", "\n") == copied.text;
    // At the end of a row, whole lines are meant to follow it.
    let follows = !left.is_empty() && right.is_empty() && !(is_ours && copied.begins_within);
    let base = own.indent.saturating_add((follows && has_body).into());
    let mut pasted = Vec::from_iter(follows.then(|| blank(own.indent, "")));
    if is_ours {
        // Just before a row that is as deep as the one that they were cut from, they are as deep as they were.
        let is_as_it_was =
            left.is_empty() && !right.is_empty() && copied.rows.last().is_some_and(|it| it.indent == base);
        let shift = if is_as_it_was { 0 } else { i64::from(base) - i64::from(copied.rows[0].indent) };
        for (index, (line, row)) in copied.text.split('\n').zip(&copied.rows).enumerate() {
            let before = if index == 0 && copied.begins_within { Statement::Break } else { row.is.clone() };
            pasted.push(Pasted { before, ..blank((i64::from(row.indent) + shift).try_into().unwrap_or(0), line) });
        }
    } else {
        pasted.extend(nested(text).into_iter().map(|(depth, line)| blank(base.saturating_add(depth as u32), line)));
        pasted.extend((pasted.is_empty() || (text.ends_with('\n') && !right.is_empty())).then(|| blank(base, "")));
    }
    let last = pasted.len() - 1;
    pasted[0].text.insert_str(0, left);
    pasted[last].text.push_str(right);
    let carrier = if left.is_empty() { (!right.is_empty()).then_some(last) } else { Some(0) };
    if let Some(carrier) = carrier {
        (pasted[carrier].indent, pasted[carrier].before) = (own.indent, own.is);
    }
    (pasted, carrier)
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
