//! Writes all that players read as a sheet.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use throughline_schemas::Project;
use throughline_schemas::content::{Row, Section, Statement, Translation};
use throughline_schemas::names::Names;
use throughline_schemas::problem::count;
use throughline_schemas::strings::{Dictionary, Role, Shown, Status, distinct};

use super::{COLUMNS, Sheet, Tab};
use crate::{Edited, Output, OutputError};

/// Of each column, in characters.
const WIDTHS: [u32; 6] = [24, 16, 60, 36, 60, 12];

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// Exporting again with [`Edited::Replace`] gets past it.
    #[error("{} {reason}", path.display())]
    WouldLose { path: PathBuf, reason: String },
    #[error(transparent)]
    Output(#[from] OutputError),
}

pub struct Exported {
    /// Of each row.
    statuses: Vec<Status>,
}

impl Exported {
    pub fn summary(&self) -> String {
        let [missing, stale] =
            [Status::Missing, Status::Stale].map(|status| self.statuses.iter().filter(|it| **it == status).count());
        format!("{missing} to translate, {stale} stale and {} translated", self.statuses.len() - missing - stale)
    }
}

/// `edited` is what to do with a sheet that is there already, if it has something that the project lacks.
pub fn export(output: Output, language: &str, edited: Edited) -> Result<Exported, ExportError> {
    super::require_writable(output)?;
    let (project, empty) = (output.project, Translation::default());
    let translation = project.translation_called(language).unwrap_or(&empty);
    if edited == Edited::Keep
        && let Some(reason) = unimported_work(output, language, translation)
    {
        return Err(ExportError::WouldLose { path: output.path.into(), reason });
    }

    let (dictionary, mut rows, mut statuses) =
        (Dictionary::of(translation), vec![COLUMNS.map(String::from).into()], Vec::new());
    let names = Names::of(project);
    for shown in distinct(project) {
        let speaker = if let Role::Line(line) = shown.role { &*line.speaker.0 } else { "" };
        let (entry, status) = (dictionary.find(&shown).map(|(_, entry)| entry), dictionary.status(&shown));
        let mut context = context(project, &shown);
        if let Some(entry) = entry {
            if status == Status::Stale && !entry.source.0.is_empty() {
                context += &format!(". The source was: {}", entry.source.0);
            } else if let Some(misfit) = shown.misfit(&entry.text.0, &names) {
                context += &format!(". The translation cannot be used: {misfit}");
            }
        }
        let cells = [&*shown.key, speaker, shown.text, &context, entry.map_or("", |it| &it.text.0), status.word()];
        rows.push(cells.map(String::from).into());
        statuses.push(status);
    }
    super::write(output, &[Tab { name: language.replace('_', "-"), widths: WIDTHS.into(), spoken: None, rows }])?;
    Ok(Exported { statuses })
}

/// What the file has that would be lost, as the rest of a sentence about it.
fn unimported_work(output: Output, language: &str, translation: &Translation) -> Option<String> {
    if !output.has_content() {
        return None;
    }
    let sheet = match Sheet::read(output.path, language) {
        Ok(sheet) => sheet,
        Err(error) => return Some(format!("may hold somebody's work, and cannot be read as a sheet ({error})")),
    };
    let plain = |text: &str| text.trim().replace("{$", "{");
    let (dictionary, shown) = (Dictionary::of(translation), distinct(output.project));
    let now = HashMap::<_, _>::from_iter(
        shown.iter().map(|it| (&*it.key, dictionary.find(it).map(|(_, it)| plain(&it.text.0)))),
    );
    let anywhere = HashSet::<_>::from_iter(translation.texts.iter().map(|it| plain(&it.text.0)));
    // A row whose id is gone may have been renamed.
    let is_known = |id: &str, text: String| now.get(id).map_or(anywhere.contains(&text), |now| *now == Some(text));
    let entries = sheet.entries_for(output.project);
    let mut new = entries.iter().filter(|entry| !is_known(&entry.id, plain(&entry.text.text)));
    let translations = new.next().map(|first| {
        format!("{} that the project lacks, from line {} on", count(1 + new.count(), "translation"), first.line)
    });
    let foreign = sheet.foreign.map(|part| format!("somebody's work in {part}, which an export would not keep"));
    let losses = Vec::from_iter(translations.into_iter().chain(foreign));
    (!losses.is_empty()).then(|| format!("has {}", losses.join(", and ")))
}

fn context(project: &Project, shown: &Shown) -> String {
    let line = match shown.role {
        Role::Line(line) => line,
        Role::Speaker => return "The name of a speaker".into(),
        Role::Word => {
            return format!("A value that lines show in place of an {{expression}}. It comes from {}", shown.site);
        }
        Role::Label => return shown.site.to_string(),
    };
    let section = project.get::<Section>(&shown.site.truncated(2));
    let (rows, at) = (section.map_or(&[][..], |it| &it.rows), shown.site.truncated(4).index().unwrap_or(0));
    let kind = match rows.get(at).map(|row| &row.is) {
        Some(Statement::Choice(_)) => "A choice",
        Some(Statement::Alternative(_)) => "An alternative",
        _ => "A line",
    };
    let note = match at.checked_sub(1).and_then(|above| rows.get(above)) {
        Some(Row { is: Statement::Note(note), .. }) => note,
        _ => "",
    };
    let place = format!("{kind} in {}", section.map_or("", |it| &it.id));
    Vec::from_iter([&*place, note, &line.notes].into_iter().filter(|it| !it.is_empty())).join(". ")
}
