//! Reads a sheet that has come back, by the names of its columns.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use throughline_check::doubt_about_language;
use throughline_schemas::content::same_language;
use throughline_schemas::strings::Status;

use super::table::{Cell, Format, MAX_FILE_BYTES, Row, Table};
use super::{COLUMNS, csv, xlsx};
use crate::source::{ImportError, read_bytes, read_text};

/// A sheet that has been read.
pub struct Sheet {
    pub(super) entries: Vec<Entry>,
    /// Something in it that an export does not have, such as "the column `Notes`".
    pub(super) foreign: Option<String>,
}

/// A row that has a translation.
#[derive(Clone)]
pub(super) struct Entry {
    /// The file, and the tab if there are several.
    pub path: PathBuf,
    pub line: usize,
    pub id: String,
    /// `None` if the sheet has no such column.
    pub source: Option<String>,
    pub text: Cell,
    /// The translator has left the mark that it was sent with.
    pub marked_stale: bool,
    /// It is from one of Yarn Spinner's string tables, and written as Yarn writes a line.
    pub is_yarn: bool,
}

impl Entry {
    pub fn remark(&self, reason: String) -> ImportError {
        ImportError::At { path: self.path.clone(), line: self.line, column: 1, reason }
    }
}

/// A heading means the same in any letter case.
fn column(header: &Row, names: &[&str]) -> Result<Option<usize>, String> {
    let mut found = header.cells.iter().filter(|(_, cell)| names.iter().any(|name| same_language(&cell.text, name)));
    match (found.next(), found.next()) {
        (_, Some(_)) => Err(format!("two columns are called `{}`: rename or remove one", names[0])),
        (first, None) => Ok(first.map(|(column, _)| *column)),
    }
}

struct Columns {
    id: usize,
    translation: usize,
    source: Option<usize>,
    status: Option<usize>,
    is_yarn: bool,
}

impl Columns {
    /// `None` if no column has translations into that language.
    fn of(header: &Row, language: &str) -> Result<Option<Self>, String> {
        let ours = column(header, &["translation"])?.or(column(header, &[language])?);
        let is_yarn = ours.is_none() && column(header, &["node"])?.or(column(header, &["lock"])?).is_some();
        let translation = if is_yarn { column(header, &["text"])? } else { ours };
        let (source, status) = (column(header, &["source", "source text"])?, column(header, &["status"])?);
        Ok(column(header, &["id"])?.zip(translation).map(|(id, translation)| Self {
            id,
            translation,
            source,
            status,
            is_yarn,
        }))
    }
}

pub(crate) fn tables(path: &Path) -> Result<Vec<Table>, ImportError> {
    let invalid = |reason: String| ImportError::Invalid { path: path.into(), reason };
    if Format::of(path).map_err(|reason| invalid(reason.into()))? == Format::Csv {
        let table = csv::read(&read_text(path, MAX_FILE_BYTES)?);
        return Ok(vec![table.map_err(|(line, reason)| ImportError::At {
            path: path.into(),
            line,
            column: 1,
            reason,
        })?]);
    }
    let tables = xlsx::read(&read_bytes(path, MAX_FILE_BYTES)?).map_err(invalid)?;
    if !tables.iter().any(|table| table.header.is_header()) {
        return Err(invalid("no tab has a header with a column `id`".into()));
    }
    Ok(tables)
}

/// Codes of three letters do not count, since nearly any short word is one.
fn is_a_language(name: &str) -> bool {
    name.split(['-', '_']).next().is_some_and(|language| language.len() == 2) && doubt_about_language(name).is_none()
}

impl Sheet {
    pub fn read(path: &Path, language: &str) -> Result<Self, ImportError> {
        let mut tables = tables(path)?;
        let foreign = (tables.len() > 1).then(|| "a second tab".into());
        tables.retain(|table| table.header.is_header());
        // A workbook may have a tab for each language.
        let is_of_another = |table: &Table| is_a_language(&table.name) && !same_language(&table.name, language);
        if tables.iter().all(is_of_another) {
            let reason =
                format!("its tab is for `{}`, not for `{language}`: if that is wrong, rename the tab", tables[0].name);
            return Err(ImportError::Invalid { path: path.into(), reason });
        }
        tables.retain(|table| !is_of_another(table));
        let (mut sheet, mut is_usable) = (Self { entries: Vec::new(), foreign }, false);
        for table in &tables {
            let path: PathBuf =
                if tables.len() == 1 { path.into() } else { format!("{} ({})", path.display(), table.name).into() };
            let refusal = |reason| ImportError::At { path: path.clone(), line: table.header.line, column: 1, reason };
            if let Some(columns) = Columns::of(&table.header, language).map_err(refusal)? {
                sheet.add(table, &columns, &path);
                is_usable = true;
            }
        }
        if !is_usable {
            let reason = format!("the header has no column `translation`, nor one called `{language}`");
            return Err(ImportError::At { path: path.into(), line: tables[0].header.line, column: 1, reason });
        }
        sheet.require_one_reading()?;
        Ok(sheet)
    }

    fn add(&mut self, Table { header, rows, .. }: &Table, columns: &Columns, path: &Path) {
        let is_ours = |column: usize| {
            column == columns.translation || COLUMNS.iter().any(|name| header.word(column).eq_ignore_ascii_case(name))
        };
        let repeats_header =
            |row: &Row| header.cells.iter().all(|(column, _)| row.word(*column) == header.word(*column));
        for row in rows.iter().filter(|row| !repeats_header(row)) {
            if let Some((column, _)) = row.cells.iter().find(|(column, _)| !is_ours(*column)) {
                self.foreign.get_or_insert_with(|| format!("the column `{}`", header.word(*column)));
            }
            let Some(text) = row.cell(columns.translation) else { continue };
            self.entries.push(Entry {
                path: path.into(),
                line: row.line,
                id: row.word(columns.id).into(),
                source: columns.source.map(|column| row.word(column).into()),
                text: text.clone(),
                marked_stale: columns.status.is_some_and(|it| row.word(it).eq_ignore_ascii_case(Status::Stale.word())),
                is_yarn: columns.is_yarn,
            });
        }
    }

    fn require_one_reading(&self) -> Result<(), ImportError> {
        let mut firsts = HashMap::new();
        for entry in &self.entries {
            let first = firsts.entry(&entry.id).or_insert(entry);
            if entry.id.is_empty() {
                return Err(entry.remark("this row has a translation and no id".into()));
            } else if first.text.text.trim() != entry.text.text.trim() {
                let tab =
                    if first.path == entry.path { String::new() } else { format!(" of {}", first.path.display()) };
                return Err(entry.remark(format!("`{}` is translated otherwise on line {}{tab}", entry.id, first.line)));
            }
        }
        Ok(())
    }
}
