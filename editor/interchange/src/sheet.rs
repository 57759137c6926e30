//! The translators' round trip: all that players read as a CSV sheet, and that sheet back as a translation.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use throughline_document::Draft;
use throughline_schemas::Project;
use throughline_schemas::content::{Phrase, Row, Section, Statement, Translated, Translation, same_language};
use throughline_schemas::id;
use throughline_schemas::site::Site;
use throughline_schemas::strings::{Dictionary, Role, Shown, Status, distinct};

use crate::{ImportError, read_text};

const MAX_FILE_BYTES: u64 = 256 << 20;
const COLUMNS: [&str; 6] = ["id", "speaker", "source", "context", "translation", "status"];
/// How far down a sheet its header may be.
const HEADER_WITHIN: usize = 50;

/// The id of a translation into a language, such as `pt_BR` for `pt-BR`.
pub fn language_id(project: &Project, language: &str) -> Result<String, String> {
    let id = language.trim().replace('-', "_");
    if same_language(project.language(), language) {
        Err(format!(
            "the project is written in `{language}`: name another language, or change `language` in its settings"
        ))
    } else if id::is_well_formed(&id) && id.is_ascii() {
        Ok(id)
    } else {
        Err(format!("`{language}` is not the code of a language, such as `fr` or `pt-BR`"))
    }
}

/// A spreadsheet would take it for a formula, a number or a date. So that it stays text, it gets an apostrophe.
fn needs_guard(text: &str) -> bool {
    // Behind any apostrophes of its own, so that taking the guard off again is never in doubt.
    let bare = text.trim_start_matches('\'');
    let is_figure = bare.contains(|c: char| c.is_ascii_digit())
        && bare.chars().all(|c| c.is_ascii_digit() || " .,:/-%()$eE".contains(c));
    is_figure
        || bare.starts_with(['=', '+', '-', '@', '\t', '\r'])
        || ["true", "false"].contains(&&*bare.to_lowercase())
}

fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Spaces around a cell are slips of the keyboard.
fn unguarded(cell: &str) -> String {
    let cell = cell.trim();
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell).replace("\r\n", "\n")
}

fn context(project: &Project, shown: &Shown) -> String {
    let Role::Line(line) = shown.role else {
        return if shown.role == Role::Speaker { "The name of a speaker".into() } else { shown.site.to_string() };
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

pub struct Exported {
    pub bytes: Vec<u8>,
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

pub fn export(project: &Project, language: &str) -> Result<Exported, csv::Error> {
    let empty = Translation::default();
    let dictionary = Dictionary::of(project.translation(language).ok().flatten().unwrap_or(&empty));
    // Without a byte order mark, Excel takes the file to be in the machine's own code page.
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
    writer.write_record(COLUMNS)?;
    let mut statuses = Vec::new();
    for shown in distinct(project) {
        let speaker = if let Role::Line(line) = shown.role { &*line.speaker.0 } else { "" };
        let (entry, status) = (dictionary.find(&shown).map(|(_, entry)| entry), dictionary.status(&shown));
        let was = entry.filter(|_| status == Status::Stale).map(|it| format!(". The source was: {}", it.source.0));
        let context = context(project, &shown) + &was.unwrap_or_default();
        let cells = [&*shown.key, speaker, shown.text, &context, entry.map_or("", |it| &it.text.0), status.word()];
        writer.write_record(cells.map(|cell| guarded(cell).into_owned()))?;
        statuses.push(status);
    }
    Ok(Exported { bytes: writer.into_inner().map_err(|error| error.into_error())?, statuses })
}

/// A sheet that has been read.
pub struct Sheet {
    path: PathBuf,
    rows: Vec<Entry>,
}

struct Entry {
    line: usize,
    id: String,
    /// `None` if the sheet has no such column.
    source: Option<String>,
    text: String,
    /// The translator has left the mark that it was sent with.
    marked_stale: bool,
}

#[derive(Debug)]
pub struct Imported {
    pub translation: Site,
    /// How many texts have a translation that they did not have before.
    pub changed: usize,
    /// Each with its file and line.
    pub remarks: Vec<String>,
}

impl Sheet {
    pub fn read(path: &Path, language: &str) -> Result<Self, ImportError> {
        let text = read_text(path, MAX_FILE_BYTES)?;
        let at = |line: usize, reason: String| ImportError::At { path: path.into(), line, column: 1, reason };
        let records = |separator| {
            csv::ReaderBuilder::new()
                .delimiter(separator)
                .has_headers(false)
                .flexible(true)
                .from_reader(text.as_bytes())
                .into_records()
                .flatten()
        };
        let is = |cell: &str, names: &[&str]| names.iter().any(|name| same_language(cell, name));
        let header = [b',', b';', b'\t'].into_iter().find_map(|separator| {
            let mut top = records(separator).take(HEADER_WITHIN).enumerate();
            top.find(|(_, row)| row.len() > 1 && row.iter().any(|cell| is(cell, &["id"])))
                .map(|found| (separator, found))
        });
        let Some((separator, (skipped, header))) = header else {
            return Err(at(
                1,
                "there is no header with a column `id`, in columns parted by commas, semicolons or tabs".into(),
            ));
        };
        // The reader counts a line when it has passed its `\n`, and starts a record before any blank lines.
        let starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        let line_of = |row: &csv::StringRecord| {
            let rest = &text[row.position().map_or(0, |it| it.byte() as usize)..];
            1 + starts.partition_point(|end| *end < text.len() - rest.trim_start_matches(['\r', '\n']).len())
        };
        let column = |names: &[&str]| match Vec::from_iter((0..header.len()).filter(|it| is(&header[*it], names)))[..] {
            [_, _, ..] => {
                Err(at(line_of(&header), format!("two columns are called `{}`: rename or remove one", names[0])))
            }
            ref found => Ok(found.first().copied()),
        };
        let (id, source, status) = (column(&["id"])?, column(&["source", "source text"])?, column(&["status"])?);
        let translation = column(&["translation"])?.or(column(&[language])?);
        translation.ok_or_else(|| {
            at(line_of(&header), format!("the header has no column `translation`, nor one called `{language}`"))
        })?;

        let (mut rows, mut firsts) = (Vec::<Entry>::new(), HashMap::new());
        for record in records(separator).skip(skipped + 1).filter(|record| *record != header) {
            let cell = |column: Option<usize>| column.map(|it| unguarded(record.get(it).unwrap_or_default()));
            let (line, text) = (line_of(&record), cell(translation).unwrap_or_default());
            let id = cell(id).unwrap_or_default();
            if record.iter().skip(header.len()).any(|extra| !extra.trim().is_empty()) {
                return Err(at(
                    line,
                    "this row has more cells than the header: is a text with a separator in it not in quotes?".into(),
                ));
            }
            if let Some(swallowed) = record.iter().find(|cell| {
                cell.lines().skip(1).any(|it| it.matches(char::from(separator)).count() + 1 >= header.len().max(5))
            }) {
                let start = swallowed.lines().next().unwrap_or_default();
                return Err(at(
                    line,
                    format!("the cell that begins `{start}` runs on over other rows: is a quote not closed?"),
                ));
            }
            if text.is_empty() {
                continue;
            } else if id.is_empty() {
                return Err(at(line, "this row has a translation and no id".into()));
            }
            let first = *firsts.entry(id.clone()).or_insert(rows.len());
            if let Some(other) = rows.get(first).filter(|other| other.text != text) {
                return Err(at(line, format!("`{id}` is translated otherwise on line {}", other.line)));
            }
            let marked_stale = cell(status).is_some_and(|status| is(&status, &[Status::Stale.word()]));
            rows.push(Entry { line, id, source: cell(source), text, marked_stale });
        }
        Ok(Self { path: path.into(), rows })
    }

    /// An empty cell, and a text that the sheet lacks, leave what the translation has. `id` is from [`language_id`].
    pub fn apply(&self, draft: &mut Draft, id: &str) -> Option<Imported> {
        let (project, mut remarks, mut changed) = (draft.project.clone(), Vec::new(), 0);
        let existing = project.all::<Translation>().find(|(_, translation)| translation.is_called(id));
        let site = existing.as_ref().map_or_else(
            || draft.add_asset(Translation { id: id.into(), ..Translation::default() }),
            |it| it.0.clone(),
        );
        let translation = draft.get_mut::<Translation>(&site)?;
        let (before, all) = (translation.clone(), distinct(&project));
        let (dictionary, mut rows) =
            (Dictionary::of(&before), HashMap::<_, _>::from_iter(self.rows.iter().map(|row| (&*row.id, row))));
        let mut remark = |row: &Entry, what: String| {
            remarks.push((row.line, format!("{}:{}:1: {what}", self.path.display(), row.line)))
        };
        translation.texts.clear();
        for shown in &all {
            let old = dictionary.find(shown).map(|(_, old)| Translated { of: shown.key.clone(), ..old.clone() });
            let Some(row) = rows.remove(&*shown.key) else {
                translation.texts.extend(old);
                continue;
            };
            let is_same = old.as_ref().is_some_and(|old| old.text.0.trim() == row.text);
            // A spreadsheet may trim a cell, and that is no change to the source.
            let source =
                row.source.as_deref().filter(|source| source.trim() != shown.text.trim()).unwrap_or(shown.text);
            let entry =
                Translated { of: shown.key.clone(), source: Phrase(source.into()), text: Phrase(row.text.clone()) };
            if source != shown.text {
                remark(
                    row,
                    format!("the source of `{}` has changed since this sheet was made, so it is stale", row.id),
                );
            } else if let Some(misfit) = shown.misfit(&row.text) {
                remark(row, format!("the translation of `{}` cannot be used yet: {misfit}", row.id));
            }
            changed += usize::from(!is_same);
            translation
                .texts
                .push(old.filter(|_| is_same && (row.marked_stale || row.source.is_none())).unwrap_or(entry));
        }
        rows.values()
            .for_each(|row| remark(row, format!("the project has no text `{}`, so this row is left out", row.id)));
        // Those whose texts are gone stay, since an edit may be undone, or be on another branch.
        let kept: HashSet<_> = translation.texts.iter().map(|it| it.of.clone()).collect();
        translation.texts.extend(before.texts.iter().filter(|it| !kept.contains(&it.of)).cloned());
        remarks.sort();
        Some(Imported { translation: site, changed, remarks: remarks.into_iter().map(|(_, remark)| remark).collect() })
    }
}
