//! Editing a section's script.

use std::sync::Arc;

use throughline_schemas::content::{
    Destination, Dialogue, Effect, Expression, Formula, Line, Row, Section, Statement, Variable, VariableType,
};
use throughline_schemas::expression;
use throughline_schemas::id::{self, Id, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::outline::outline;
use throughline_schemas::rename::rename;
use throughline_schemas::site::{Site, Step};

use super::{graph, missing, typed};
use crate::Draft;

/// How many of its first lines a section's card shows.
const LINES_ON_A_CARD: usize = 3;

/// How many lines a section's card has, and how many exits, counting the one from which to drag another.
pub fn card_rows(section: &Section) -> [usize; 2] {
    let asks = usize::from(section.tag.is_some()) + section.conditions.len() + usize::from(section.once);
    [asks + lines_on_card(section).count().max(1), exits(section).len() + 1]
}

pub fn lines_on_card(section: &Section) -> impl Iterator<Item = &Line> {
    // What follows a choice would read as if it came before.
    section
        .rows
        .iter()
        .take_while(|row| !matches!(row.is, Statement::Choice(_)))
        .filter_map(|row| row.is.line())
        .take(LINES_ON_A_CARD)
}

/// A way out of a section, as its card shows it.
pub struct Exit {
    /// The row of the choice that it is, or lies under.
    pub choice: Option<usize>,
    /// The rows that lead to one and the same place. A choice that leads nowhere has none.
    pub rows: Vec<usize>,
}

/// Each choice has an exit for every place that it leads to, and so has the rest of the section. All places that are
/// computed count as one.
pub fn exits(section: &Section) -> Vec<Exit> {
    let place = |at: usize| section.rows[at].is.destination().map(|to| to.section().map_or("", |id| id));
    let (mut exits, mut choices) = (Vec::<Exit>::new(), Vec::<usize>::new());
    for (at, row) in section.rows.iter().enumerate() {
        while choices.pop_if(|choice| section.rows[*choice].indent >= row.indent).is_some() {}
        let choice = choices.last().copied();
        if matches!(row.is, Statement::Choice(_)) {
            choices.push(at);
            exits.push(Exit { choice: Some(at), rows: Vec::new() });
        } else if place(at).is_some() {
            let is_its = |exit: &&mut Exit| exit.choice == choice && exit.rows.iter().all(|it| place(*it) == place(at));
            match exits.iter_mut().find(is_its) {
                Some(exit) => exit.rows.push(at),
                None => exits.push(Exit { choice, rows: vec![at] }),
            }
        }
    }
    exits
}

/// Points one of a section's exits at another section. A choice that led nowhere gets a jump at the end of what is
/// under it, and an exit past the last is a new jump at the section's end.
pub(super) fn lead(dialogue: &mut Dialogue, from: usize, exit: usize, to: usize) -> Option<()> {
    let target = Destination::Section(dialogue.sections.get(to)?.head().clone());
    let section = Arc::make_mut(dialogue.sections.get_mut(from)?);
    let Exit { choice, rows } = exits(section).into_iter().nth(exit).unwrap_or(Exit { choice: None, rows: Vec::new() });
    if rows.is_empty() {
        let under = choice.map(|at| (outline(&section.rows)[at].end, section.rows[at].indent.saturating_add(1)));
        let (at, indent) = under.unwrap_or((section.rows.len(), 0));
        section.rows.insert(at, Row { indent, is: Statement::Jump(target.clone()) });
    }
    for at in rows {
        if let Statement::Jump(to) | Statement::Call { to, .. } = &mut section.rows[at].is {
            to.clone_from(&target);
        }
    }
    Some(())
}

/// A dialogue's first section is named after it. It is no entry, since a proof would trust the game to start that.
pub(super) fn begin(draft: &mut Draft, section: &Site) -> Option<()> {
    if section.index() == Some(0) {
        let id = super::free_id(draft, section, &draft.get::<Dialogue>(&section.truncated(0))?.id);
        draft.get_mut::<Section>(section)?.id = id;
    }
    Some(())
}

fn new_id(draft: &Draft, section: &str) -> Id<Line> {
    let is_taken = |id: &str| {
        let mut rows = draft.all::<Dialogue>().flat_map(|(_, it)| &it.sections).flat_map(|it| &it.rows);
        rows.any(|row| row.is.id().is_some_and(|own| **own == *id))
    };
    id::unheard_of(&id::from_text(section).unwrap_or("line".into()), is_taken).into()
}

pub(super) fn rows<'a>(draft: &'a mut Draft, row: &Site) -> Option<(&'a mut Vec<Row>, usize)> {
    Some((&mut draft.get_mut::<Section>(&row.truncated(2))?.rows, row.index()?))
}

pub(super) fn is_a_branch(statement: &Statement) -> bool {
    matches!(statement, Statement::If(_) | Statement::ElseIf(_) | Statement::Else | Statement::Once { .. })
}

pub(super) fn holds_rows(statement: &Statement) -> bool {
    is_a_branch(statement) || matches!(statement, Statement::Choice(_))
}

/// Yarn closes its branches with words, where here the indentation does it.
pub(super) fn closes_a_branch(typed: &str) -> bool {
    let word = typed.trim().strip_prefix("<<").map(|rest| rest.trim_end_matches('>').trim());
    matches!(word, Some("endif" | "endonce"))
}

/// The branch that a closing word in a row would end: the one just before it, or else the nearest that it is under.
fn open_branch(rows: &[Row], at: usize) -> Option<usize> {
    let places = outline(rows);
    let parent = places.get(at)?.parent;
    let before = (0..at).rfind(|it| places[*it].parent == parent);
    before
        .into_iter()
        .chain(std::iter::successors(parent, |it| places[*it].parent))
        .find(|it| is_a_branch(&rows[*it].is))
}

/// Makes a row what was typed. A row just past the last is added.
pub fn retype(draft: &mut Draft, row: &Site, text: &str) -> Option<()> {
    let before = draft.get::<Row>(row).map_or(Statement::Break, |row| row.is.clone());
    let mut is = typed::read(text, &before);
    if let Some(id) = is.id_mut().filter(|id| id.is_empty()) {
        *id = new_id(draft, &draft.get::<Section>(&row.truncated(2))?.id);
    }
    // A `#line:` tag has given it another id.
    if let Some((_, new)) = before.line().zip(is.line()).filter(|(old, new)| old.id != new.id) {
        rename(draft, &row.join("is").join(Step::PAYLOAD), &new.id)?;
    }
    let (rows, at) = rows(draft, row)?;
    rows.extend((at == rows.len()).then_some(Row { indent: 0, is: Statement::Break }));
    if closes_a_branch(text)
        && let Some(branch) = open_branch(rows, at)
    {
        rows[at] = Row { indent: rows[branch].indent, is: Statement::Break };
        return Some(());
    }
    // A new `Else` lines up with its `If`. A new choice joins the one above, unless a line there could lead up to it.
    let (places, is_choice) = (outline(rows), matches!(is, Statement::Choice(_)));
    let has_left = |row: &Row| matches!(row.is, Statement::Jump(_) | Statement::Return | Statement::End);
    let is_over = |body: &[Row]| body.iter().all(|row| row.is.line().is_none()) || body.last().is_some_and(has_left);
    let parent = places.get(at)?.parent;
    let mut around = std::iter::successors(parent, |it| places[*it].parent)
        .filter(|it| !is_choice || (Some(*it) == parent && is_over(&rows[it + 1..at])));
    let is_alone = |it: &usize| places[*it].end == at + 1;
    let partner = around.find(|it| {
        before == Statement::Break
            && holds_rows(&is)
            && is_alone(it)
            && places[*it].next.is_none_or(|_| is_choice)
            && is.continues(&rows[*it].is)
    });
    let follows_its_own = places[at].parent.is_some_and(|parent| {
        !is_choice
            && (parent + 1..at)
                .rfind(|it| places[*it].parent == Some(parent))
                .is_some_and(|it| is.continues(&rows[it].is))
    });
    rows[at] = Row { indent: rows[partner.filter(|_| !follows_its_own).unwrap_or(at)].indent, is };
    Some(())
}

/// Ends a row with one text, and starts the next with another. Returns the row that typing goes on in.
pub fn split(draft: &mut Draft, row: &Site, first: &str, second: &str) -> Option<Site> {
    // At a row's very start, it is the row that moves down, with its id.
    let moves_down = first.trim().is_empty() && !second.is_empty();
    if !moves_down {
        retype(draft, row, first)?;
        if second.is_empty() && declare(draft, row).is_some() {
            return Some(row.clone());
        }
        make_what_is_named(draft, row);
    }
    let (rows, at) = rows(draft, row)?;
    let has_body = rows.get(at + 1).is_some_and(|below| below.indent > rows[at].indent);
    let indent = rows.get(at)?.indent.saturating_add(u32::from(!moves_down && (has_body || holds_rows(&rows[at].is))));
    rows.insert(at + usize::from(!moves_down), Row { indent, is: Statement::Break });
    let below = row.parent().join(at + 1);
    if moves_down { Some(below) } else { retype(draft, &below, second).map(|()| below) }
}

fn is_new(draft: &Draft, kinds: &[Kind], id: &str) -> bool {
    let names = Names::of(draft);
    id::is_well_formed(id) && kinds.iter().all(|kind| names.position(&(*kind).into(), id).is_none())
}

/// Makes the variable that a row such as `<<declare $gold = 5>>` asks for, or for more than a plain value, a formula.
/// The row has then done its work, and is emptied.
pub(super) fn declare(draft: &mut Draft, row: &Site) -> Option<()> {
    let Statement::Command { words, .. } = draft.get::<Row>(row)?.is.clone() else { return None };
    let declared = words.0.strip_prefix("declare ")?;
    let (name, value) = declared.split_once('=').or(declared.split_once(" to "))?;
    let typed_as = value.rsplit_once(" as ").filter(|(_, of)| id::is_well_formed(of.trim()));
    let (name, (value, of)) = (name.trim().trim_start_matches('$'), typed_as.unwrap_or((value, "")));
    let syntax = expression::parse(value).ok().filter(|_| is_new(draft, &[Kind::Variable, Kind::Formula], name))?;
    let holds = match missing::starting_at(&syntax) {
        Some(VariableType::Int { default, .. }) if of.trim().eq_ignore_ascii_case("number") => {
            Some(VariableType::Number { default: default as f64, min: None, max: None })
        }
        other => other,
    };
    let site = super::create(draft, if holds.is_some() { Kind::Variable } else { Kind::Formula }, name)?;
    match holds {
        Some(holds) => draft.get_mut::<Variable>(&site)?.holds = holds,
        None => draft.get_mut::<Formula>(&site)?.is = Expression(value.trim().into()),
    }
    draft.get_mut::<Row>(row).map(|row| row.is = Statement::Break)
}

/// A jump to a section that does not exist makes it, and so does setting a new variable to a plain value.
fn make_what_is_named(draft: &mut Draft, row: &Site) -> Option<()> {
    match draft.get::<Row>(row)?.is.clone() {
        Statement::Do(Effect::SetVariable { variable, .. }) => {
            let holds = missing::type_wanted(draft, &row.join("is").join(Step::PAYLOAD).join("variable"), &variable)?;
            let site = is_new(draft, &[Kind::Variable, Kind::Formula], &variable)
                .then(|| super::create(draft, Kind::Variable, &variable))??;
            draft.get_mut::<Variable>(&site).map(|variable| variable.holds = holds)
        }
        other => {
            let id = other.destination()?.section().filter(|id| is_new(draft, &[Kind::Section], id))?;
            add_section(draft, &row.truncated(2), id).map(drop)
        }
    }
}

/// On the canvas, it goes in the first free place to the right of another.
pub fn add_section(draft: &mut Draft, beside: &Site, id: &str) -> Option<Site> {
    let asset = beside.truncated(0);
    let placed = graph::of(draft, &asset)?.placements();
    let [x, y] = placed.get(&*draft.get::<Section>(beside)?.id).map_or([0, 0], |[x, y]| [x + 288, *y]);
    let is_free = |y: &i64| placed.values().all(|other| (other[0] - x).abs() >= 208 || (other[1] - y).abs() >= 176);
    let y = (y..).step_by(16).find(is_free)?;
    let section = graph::add_node(draft, &asset, [x, y])?;
    let dialogue = draft.get_mut::<Dialogue>(&asset)?;
    dialogue.layout.last_mut()?.node = id.into();
    draft.get_mut::<Section>(&section)?.id = id.into();
    Some(section)
}

/// Takes a row out. What was indented under it moves out a step.
pub fn remove(draft: &mut Draft, row: &Site) -> Option<()> {
    let (rows, at) = rows(draft, row)?;
    let end = outline(rows).get(at)?.end;
    rows[at + 1..end].iter_mut().for_each(|row| row.indent -= 1);
    rows.remove(at);
    Some(())
}

/// Moves a row in or out a step, with all that is indented under it.
pub fn indent(draft: &mut Draft, row: &Site, inwards: bool) -> Option<()> {
    let (rows, at) = rows(draft, row)?;
    let (end, own) = (outline(rows).get(at)?.end, rows[at].indent);
    (if inwards { own <= rows[at.checked_sub(1)?].indent } else { own > 0 }).then_some(())?;
    rows[at..end]
        .iter_mut()
        .for_each(|row| row.indent = row.indent.saturating_add_signed(if inwards { 1 } else { -1 }));
    Some(())
}

/// Swaps a row with the one before or after it at its own depth, each with all that is under it. Returns its new place.
pub fn shift(draft: &mut Draft, row: &Site, down: bool) -> Option<Site> {
    let (rows, at) = rows(draft, row)?;
    let places = outline(rows);
    let parent = places.get(at)?.parent;
    let is_beside = |other: &usize| places.get(*other).is_some_and(|it| it.parent == parent);
    let (upper, lower) =
        if down { (at, Some(places.get(at)?.end).filter(is_beside)?) } else { ((0..at).rfind(is_beside)?, at) };
    let end = places.get(lower)?.end;
    rows[upper..end].rotate_right(end - lower);
    Some(row.parent().join(if down { upper + end - lower } else { upper }))
}
