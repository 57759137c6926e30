//! Writes the script that an actor records from.

use std::collections::{BTreeSet, HashSet};

use throughline_schemas::cast::{Cast, PlacedLine, lines, name_key};
use throughline_schemas::content::{Character, Statement};
use throughline_schemas::names::Names;
use throughline_schemas::phrase::{self, Part, Property};
use throughline_schemas::problem::{count, suggestion};
use throughline_schemas::voice::{LineStatus, Takes, in_language};
use throughline_schemas::{Project, strings};

use super::cues::Cues;
use super::{actor, actors, is_voiced};
use crate::sheet::{self, Tab};
use crate::{Edited, Output, OutputError};

/// Each with its width, in characters.
const COLUMNS: [(&str, u32); 9] = [
    ("id", 16),
    ("scene", 14),
    ("speaker", 12),
    ("line before", 32),
    ("direction", 12),
    ("line", 52),
    ("notes", 20),
    ("status", 10),
    ("file", 20),
];
const LINE: usize = 5;
const CAST_COLUMNS: [&str; 3] = ["id", "name", "notes"];

#[derive(Debug, thiserror::Error)]
pub enum ScriptError {
    /// The character or the language.
    #[error("{0}")]
    Unknown(String),
    /// Exporting again with [`Edited::Replace`] gets past it.
    #[error("{0} may hold somebody's work, since it is not an actor's script as an export writes it")]
    WouldLose(String),
    #[error(transparent)]
    Output(#[from] OutputError),
}

pub struct Exported {
    statuses: Vec<LineStatus>,
    untranslated: usize,
}

impl Exported {
    pub fn summary(&self) -> String {
        let kinds = [LineStatus::Draft, LineStatus::Final, LineStatus::Stale, LineStatus::Recorded];
        let counts = kinds.map(|kind| (self.statuses.iter().filter(|status| **status == kind).count(), kind));
        let mut parts =
            Vec::from_iter(counts.iter().filter(|it| it.0 > 0).map(|(lines, kind)| format!("{lines} {kind}")));
        parts.extend((self.untranslated > 0).then(|| format!("{} not translated yet", self.untranslated)));
        let lines = count(self.statuses.len(), "line");
        if parts.is_empty() { lines } else { format!("{lines} ({})", parts.join(", ")) }
    }
}

/// `who` is a character or a plain speaker, and with none, it is everyone. `language` is from [`super::language_id`].
pub fn export(output: Output, who: Option<&str>, language: &str, edited: Edited) -> Result<Exported, ScriptError> {
    sheet::require_writable(output)?;
    let (project, cast) = (output.project, Cast::of(output.project));
    let spoken = in_language(project, &Names::of(project), language).map_err(ScriptError::Unknown)?;
    let mut wanted = Vec::from_iter(lines(project).zip(lines(&spoken)).filter(|(placed, _)| is_voiced(placed)));
    if let Some(who) = who {
        let is_theirs = lines_of(project, &cast, who)?;
        wanted.retain(|(placed, _)| is_theirs(placed));
    }
    if edited == Edited::Keep && output.has_content() && !is_an_earlier_script(output) {
        return Err(ScriptError::WouldLose(output.path.display().to_string()));
    }

    let (takes, cues, translated) =
        (Takes::of(project, language), Cues::of(&spoken), translated_lines(project, language));
    let mut exported = Exported { statuses: Vec::new(), untranslated: 0 };
    let mut rows = vec![Vec::from_iter(COLUMNS.map(|(name, _)| name.to_owned()))];
    for (placed, said) in &wanted {
        let (id, status) = (&*placed.line.id, takes.status(said.line));
        let mut notes = Vec::from_iter(placed.notes().map(String::from));
        match translated.as_ref().map(|ids| ids.contains(id)) {
            Some(true) => notes.push(format!("Original: {}", readable(&placed.line.text.0))),
            Some(false) => {
                notes.push("Not translated yet".into());
                exported.untranslated += 1;
            }
            None => {}
        }
        if let Some((_, take)) = takes.find(said.line).filter(|_| status == LineStatus::Stale) {
            notes.push(format!("Recorded as: {}", take.words));
        }
        rows.push(vec![
            id.into(),
            placed.section.id.to_string(),
            readable(actor(&cast, placed)),
            cues.before(said.section, said.at).map(|before| cue(&cast, before)).unwrap_or_default(),
            direction(&cast, placed),
            readable(&said.line.text.0),
            notes.join("\n"),
            status.to_string(),
            format!("{id}.wav"),
        ]);
        exported.statuses.push(status);
    }
    let widths = COLUMNS.map(|(_, width)| width).into();
    let mut tabs = vec![Tab { name: "script".into(), widths, spoken: Some(LINE), rows }];
    tabs.extend(notes_on_the_cast(&cast, wanted.iter().map(|(placed, _)| placed)));
    sheet::write(output, &tabs)?;
    Ok(exported)
}

fn lines_of<'a>(
    project: &Project,
    cast: &'a Cast,
    who: &str,
) -> Result<impl Fn(&PlacedLine) -> bool + use<'a>, ScriptError> {
    let by_id = cast.characters.iter().position(|(_, character)| *character.id == *who);
    let (character, key) = (by_id.or(cast.speaker(who.trim()).character), name_key(&who.replace("{$", "{")));
    let actors = actors(project);
    if character.is_none() && actors.iter().all(|(name, _)| name_key(name) != key) {
        let hint = suggestion(who, actors.iter().map(|(name, _)| *name));
        let known = Vec::from_iter(actors.iter().take(12).map(|(name, _)| *name)).join(", ");
        let hint = if hint.is_empty() && !known.is_empty() { format!("; the script has: {known}") } else { hint };
        return Err(ScriptError::Unknown(format!("no character or speaker is called `{who}`{hint}")));
    }
    Ok(move |placed: &PlacedLine| match cast.speaker(&placed.line.speaker.0) {
        speaker if character.is_some() => speaker.character == character,
        speaker if speaker.name.is_empty() => name_key(super::NARRATOR) == key,
        speaker => speaker.character.is_none() && name_key(speaker.name) == key,
    })
}

fn is_an_earlier_script(output: Output) -> bool {
    sheet::tables(output.path).is_ok_and(|tables| {
        let is_ours = |header: &[&str]| header == COLUMNS.map(|(name, _)| name) || header == CAST_COLUMNS;
        tables.iter().all(|table| is_ours(&Vec::from_iter(table.header.cells.iter().map(|(_, cell)| &*cell.text))))
    })
}

/// The ids of the lines that have a translation. `None` for the project's own language.
fn translated_lines(project: &Project, language: &str) -> Option<HashSet<String>> {
    let translation = project.translation(language).ok()??;
    Some(strings::translations_for(project, translation).flat_map(|it| &it.texts).map(|it| it.of.clone()).collect())
}

/// What is in brackets after the speaker, and any tag that names one of their moods.
fn direction(cast: &Cast, placed: &PlacedLine) -> String {
    let speaker = cast.speaker(&placed.line.speaker.0);
    let tagged = speaker.character.and_then(|it| cast.get(it).portrait_for("", &placed.line.tags)).map(|it| &*it.mood);
    Vec::from_iter([speaker.direction].into_iter().chain(tagged).filter(|word| !word.is_empty())).join(", ")
}

fn cue(cast: &Cast, before: &Statement) -> String {
    let Some(line) = before.line() else { return String::new() };
    match (before, cast.title(&line.speaker.0)) {
        (Statement::Choice(_), "") => format!("The player chooses: {}", readable(&line.text.0)),
        (_, "") => readable(&line.text.0),
        (_, name) => format!("{}: {}", readable(name), readable(&line.text.0)),
    }
}

fn notes_on_the_cast<'a>(cast: &Cast, lines: impl Iterator<Item = &'a PlacedLine<'a>>) -> Option<Tab> {
    let speaking = BTreeSet::from_iter(lines.filter_map(|it| cast.speaker(&it.line.speaker.0).character));
    let described = speaking.into_iter().map(|position| cast.get(position)).filter(|it| !it.notes.is_empty());
    let row = |it: &Character| vec![it.id.to_string(), it.title().into(), it.notes.clone()];
    let rows = Vec::from_iter([CAST_COLUMNS.map(String::from).into()].into_iter().chain(described.map(row)));
    (rows.len() > 1).then(|| Tab { name: "cast".into(), widths: vec![18, 24, 100], spoken: Some(1), rows })
}

/// A line as an actor reads it: stress between asterisks, each value in braces, and each wording of a switch.
pub fn readable(text: &str) -> String {
    fn write(parts: &[Part], source: &str, subject: &str, out: &mut String) {
        let is_stress = |name: &str| ["i", "b", "u"].contains(&name);
        for part in parts {
            match part {
                Part::Text(text) => out.push_str(text),
                Part::Value(range) => out.push_str(&format!("{{{}}}", &source[range.clone()])),
                Part::Subject => out.push_str(&format!("{{{subject}}}")),
                Part::Open(marker) if is_stress(&marker.name) => out.push('*'),
                Part::Close(Some(name)) if is_stress(name) => out.push('*'),
                Part::Close(None) if out.matches('*').count() % 2 == 1 => out.push('*'),
                Part::Open(_) | Part::Close(_) | Part::Point(_) => {}
                Part::Switch(switch) => {
                    let subject =
                        if let Property::Value(range) = &switch.value { &source[range.clone()] } else { "…" };
                    for (position, (_, parts)) in switch.cases.iter().enumerate() {
                        out.push_str(if position == 0 { "(" } else { " / " });
                        write(parts, source, subject, out);
                    }
                    out.push(')');
                }
            }
        }
    }
    let Ok(parts) = phrase::parse(text) else { return text.into() };
    let mut out = String::new();
    write(&parts, text, "", &mut out);
    // Scripts that were written for Unity have its rich text.
    ["<i>", "</i>", "<b>", "</b>"].into_iter().fold(out, |out, tag| out.replace(tag, "*"))
}
