//! Editing a section's script.

use std::sync::Arc;

use throughline_schemas::content::{
    Destination, Dialogue, Effect, Line, Row, Section, Statement, Variable, VariableType,
};
use throughline_schemas::expression::{self, Form};
use throughline_schemas::id::{self, Id, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::outline::outline;
use throughline_schemas::site::Site;

use super::{graph, typed};
use crate::Draft;

/// How many of its first lines a section's card shows.
const LINES_ON_A_CARD: usize = 3;

/// How many lines a section's card has, and how many exits, counting the one from which to drag another.
pub fn card_rows(section: &Section) -> [usize; 2] {
    let asks = usize::from(section.tag.is_some()) + section.conditions.len() + usize::from(section.once);
    [asks + lines_on_card(section).count().max(1), exits(section).len() + 1]
}

pub fn lines_on_card(section: &Section) -> impl Iterator<Item = &Line> {
    section
        .rows
        .iter()
        .filter(|row| !matches!(row.is, Statement::Choice(_)))
        .filter_map(|row| row.is.line())
        .take(LINES_ON_A_CARD)
}

/// For each place that a section leads to, the rows that lead there. All that are computed count as one.
pub fn exits(section: &Section) -> Vec<Vec<usize>> {
    let (mut places, mut exits) = (Vec::new(), Vec::<Vec<usize>>::new());
    for (at, to) in section.rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.is.destination()?))) {
        let place = to.section().map_or("", |id| id);
        match places.iter().position(|known| *known == place) {
            Some(exit) => exits[exit].push(at),
            None => {
                places.push(place);
                exits.push(vec![at]);
            }
        }
    }
    exits
}

/// Points one of a section's exits at another section. An exit past the last is a new jump, at its end.
pub(super) fn lead(dialogue: &mut Dialogue, from: usize, exit: usize, to: usize) -> Option<()> {
    let target = Destination::Section(dialogue.sections.get(to)?.head().clone());
    let section = Arc::make_mut(dialogue.sections.get_mut(from)?);
    let Some(leading) = exits(section).into_iter().nth(exit) else {
        section.rows.push(Row { indent: 0, is: Statement::Jump(target) });
        return Some(());
    };
    for at in leading {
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

fn rows<'a>(draft: &'a mut Draft, row: &Site) -> Option<(&'a mut Vec<Row>, usize)> {
    Some((&mut draft.get_mut::<Section>(&row.truncated(2))?.rows, row.index()?))
}

fn holds_rows(statement: &Statement) -> bool {
    matches!(
        statement,
        Statement::Choice(_) | Statement::If(_) | Statement::ElseIf(_) | Statement::Else | Statement::Once { .. }
    )
}

/// Makes a row what was typed. A row just past the last is added.
pub fn retype(draft: &mut Draft, row: &Site, text: &str) -> Option<()> {
    let before = draft.get::<Row>(row).map_or(Statement::Break, |row| row.is.clone());
    let mut is = typed::read(text, &before);
    if let Some(id) = is.id_mut().filter(|id| id.is_empty()) {
        *id = new_id(draft, &draft.get::<Section>(&row.truncated(2))?.id);
    }
    let (rows, at) = rows(draft, row)?;
    rows.extend((at == rows.len()).then_some(Row { indent: 0, is: Statement::Break }));
    // A new `Else` lines up with its `If`, and a choice typed straight after another joins it.
    let (places, is_choice) = (outline(rows), matches!(is, Statement::Choice(_)));
    let mut around =
        std::iter::successors(places.get(at)?.parent, |it| places[*it].parent).filter(|it| !is_choice || it + 1 == at);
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

/// Ends a row with one text, and starts the next with another. Returns the new row.
pub fn split(draft: &mut Draft, row: &Site, first: &str, second: &str) -> Option<Site> {
    // At a row's very start, it is the row that moves down, with its id.
    let moves_down = first.trim().is_empty() && !second.is_empty();
    if !moves_down {
        retype(draft, row, first)?;
        make_what_is_named(draft, row);
    }
    let (rows, at) = rows(draft, row)?;
    let has_body = rows.get(at + 1).is_some_and(|below| below.indent > rows[at].indent);
    let indent = rows.get(at)?.indent.saturating_add(u32::from(!moves_down && (has_body || holds_rows(&rows[at].is))));
    rows.insert(at + usize::from(!moves_down), Row { indent, is: Statement::Break });
    let below = row.parent().join(at + 1);
    if moves_down { Some(below) } else { retype(draft, &below, second).map(|()| below) }
}

/// A jump to a section that does not exist makes it, and so does setting a new variable to a plain value.
fn make_what_is_named(draft: &mut Draft, row: &Site) -> Option<()> {
    let is_new = |draft: &Draft, kinds: &[Kind], id: &str| {
        let names = Names::of(draft);
        id::is_well_formed(id) && kinds.iter().all(|kind| names.position(&(*kind).into(), id).is_none())
    };
    match draft.get::<Row>(row)?.is.clone() {
        Statement::Do(Effect::SetVariable { variable, to }) => {
            let syntax = expression::parse(&to.0).ok()?;
            let holds = match if let Form::Binary(_, sides) = &syntax.form
                && sides[0].form == Form::Name(&variable)
            {
                &sides[1].form
            } else {
                &syntax.form
            } {
                Form::Bool(_) => VariableType::Bool { default: false },
                Form::Int(_) => VariableType::Int { default: 0, min: None, max: None },
                Form::Number(_) => VariableType::Number { default: 0.0, min: None, max: None },
                Form::Text(_) => VariableType::Text { default: String::new() },
                _ => return None,
            };
            let site = is_new(draft, &[Kind::Variable, Kind::Formula], &variable)
                .then(|| super::create(draft, Kind::Variable, &variable))??;
            draft.get_mut::<Variable>(&site).map(|variable| variable.holds = holds)
        }
        other => {
            let (id, asset) =
                (other.destination()?.section().filter(|id| is_new(draft, &[Kind::Section], id))?, row.truncated(0));
            let placed = graph::of(draft, &asset)?.placements();
            let [x, y] =
                placed.get(&*draft.get::<Section>(&row.truncated(2))?.id).map_or([0, 0], |[x, y]| [x + 288, *y]);
            let is_free =
                |y: &i64| placed.values().all(|other| (other[0] - x).abs() >= 208 || (other[1] - y).abs() >= 176);
            let y = (y..).step_by(16).find(is_free)?;
            let section = graph::add_node(draft, &asset, [x, y])?;
            let dialogue = draft.get_mut::<Dialogue>(&asset)?;
            dialogue.layout.last_mut()?.node = id.clone();
            draft.get_mut::<Section>(&section).map(|section| section.id = id.clone())
        }
    }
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

/// Adds lines of text as rows after one, indented as they are among themselves. Returns the last.
pub fn paste(draft: &mut Draft, row: &Site, text: &str) -> Option<Site> {
    retype(draft, row, &draft.get::<Row>(row).map(|row| typed::write(&row.is)).unwrap_or_default())?;
    let (rows_before, at) = rows(draft, row)?;
    let (base, replaces) = (rows_before[at].indent, rows_before[at].is == Statement::Break);
    if replaces {
        rows_before.remove(at);
    }
    let (mut widths, mut last) = (Vec::new(), None);
    // Yarn closes its blocks with words, where here the indentation does it.
    let lines = text.lines().filter(|line| !["", "<<endif>>", "<<endonce>>"].contains(&line.trim()));
    for (line, at) in lines.zip(at + usize::from(!replaces)..) {
        let width = line.len() - line.trim_start().len();
        widths.retain(|outer| *outer < width);
        let site = last.insert(row.parent().join(at));
        rows(draft, site)?
            .0
            .insert(at, Row { indent: base.saturating_add(widths.len() as u32), is: Statement::Note(String::new()) });
        retype(draft, site, line)?;
        widths.push(width);
    }
    last
}
