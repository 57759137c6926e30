//! A sheet's cells, whichever kind of file they came from.

use std::path::Path;

use throughline_document::has_extension;

pub const MAX_FILE_BYTES: u64 = 256 << 20;
/// How far down a sheet its header may be.
pub const HEADER_WITHIN: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Xlsx,
    Csv,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, &'static str> {
        if has_extension(path, &["xls", "xlsb", "ods", "numbers"]) {
            Err("a sheet is an .xlsx or a .csv file: save it as one of those")
        } else if has_extension(path, &["xlsx", "xlsm"]) {
            Ok(Self::Xlsx)
        } else {
            Ok(Self::Csv)
        }
    }
}

pub struct Table {
    /// Of its tab. A CSV file has none.
    pub name: String,
    pub header: Row,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    /// The line of the file or the row of the tab, from 1.
    pub line: usize,
    /// Those that are not empty, each with its column.
    pub cells: Vec<(usize, Cell)>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// Text, with the spaces around it that were meant.
    #[default]
    Text,
    /// Text without quotes, around which there may be spaces that only pad it.
    Bare,
    Number,
    /// The spreadsheet has made a date of it, or a truth.
    Converted,
    Error,
}

impl Row {
    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.iter().find(|(own, _)| *own == column).map(|(_, cell)| cell)
    }

    /// Without any spaces around it.
    pub fn word(&self, column: usize) -> &str {
        self.cell(column).map_or("", |cell| cell.text.trim())
    }

    pub fn is_header(&self) -> bool {
        self.cells.len() > 1 && self.cells.iter().any(|(_, cell)| cell.text.trim().eq_ignore_ascii_case("id"))
    }
}
