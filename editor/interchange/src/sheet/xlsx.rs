//! Sheets as Excel workbooks, whose cells say for themselves that they are text.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, Xlsx};
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use super::table::{Cell, HEADER_WITHIN, Kind, MAX_FILE_BYTES, Row, Table};

/// The most characters that Excel has in a cell.
const LONGEST_CELL: usize = 32_767;
/// Likewise the most points in a row's height.
const TALLEST_ROW: f64 = 409.0;

/// One tab of a workbook that is to be written.
pub struct Tab {
    pub name: String,
    /// Of each column, in characters.
    pub widths: Vec<u32>,
    /// The column that is read aloud. It stands out, and the tab is laid out for printing.
    pub spoken: Option<usize>,
    /// The first is the header, and each begins with its id.
    pub rows: Vec<Vec<String>>,
}

impl Tab {
    /// In points, with room to spare. LibreOffice does not make a row as tall as its wrapped text by itself.
    fn height_of(&self, row: &[String]) -> f64 {
        let needed = |(column, (cell, width)): (usize, (&String, &u32))| {
            let (letters, line) =
                if self.spoken == Some(column) { (width * 7 / 10, 17.0) } else { (width * 9 / 10, 14.0) };
            textwrap::wrap(cell, letters as usize).len() as f64 * line
        };
        (row.iter().zip(&self.widths).enumerate().map(needed).fold(0.0, f64::max) + 5.0).min(TALLEST_ROW)
    }
}

pub fn write(tabs: &[Tab]) -> Result<Vec<u8>, String> {
    let is_too_long = |row: &&Vec<String>| row.iter().any(|cell| cell.chars().count() > LONGEST_CELL);
    if let Some(row) = tabs.iter().flat_map(|tab| &tab.rows).find(is_too_long) {
        return Err(format!(
            "`{}` is longer than the {LONGEST_CELL} characters of a cell: split it, or export CSV",
            row[0]
        ));
    }
    let mut workbook = Workbook::new();
    let written = tabs.iter().try_for_each(|tab| fill(workbook.add_worksheet(), tab));
    written.and_then(|()| workbook.save_to_buffer()).map_err(|error| error.to_string())
}

fn fill(sheet: &mut Worksheet, tab: &Tab) -> Result<(), XlsxError> {
    // In the format `@`, whatever is typed in a cell stays text too.
    let text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    sheet.set_name(String::from_iter(tab.name.chars().take(31)))?.set_freeze_panes(1, 0)?;
    for (column, width) in (0..).zip(&tab.widths) {
        sheet.set_column_width(column, *width)?.set_column_format(column, &text)?;
    }
    let mut formats = [text.clone().set_bold(), text.clone(), text];
    if tab.spoken.is_some() {
        sheet.set_landscape().set_print_fit_to_pages(1, 0).set_repeat_rows(0, 0)?.set_footer("&C&P / &N");
        sheet.set_margins(0.4, 0.4, 0.5, 0.6, 0.3, 0.3);
        for (number, row) in (0..).zip(&tab.rows) {
            sheet.set_row_height(number, tab.height_of(row))?;
        }
        let [heading, plain, spoken] =
            formats.map(|it| it.set_border_bottom(FormatBorder::Thin).set_border_color(0xcccccc));
        formats = [
            heading.set_background_color(0xe8e8e8),
            plain.set_font_color(0x444444),
            spoken.set_bold().set_font_size(13),
        ];
    }
    for (number, row) in (0..).zip(&tab.rows) {
        for (column, cell) in (0..).zip(row) {
            let role = if number == 0 { 0 } else { 1 + usize::from(tab.spoken == Some(column.into())) };
            sheet.write_string_with_format(number, column, cell, &formats[role])?;
        }
    }
    sheet.autofilter(0, 0, tab.rows.len() as u32 - 1, tab.widths.len() as u16 - 1).map(drop)
}

/// Every tab that is not empty. One that has no header has no rows either.
pub fn read(bytes: &[u8]) -> Result<Vec<Table>, String> {
    let foreign =
        |error: &dyn std::fmt::Display| format!("this is no xlsx file, or it is damaged or has a password ({error})");
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| foreign(&error))?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_FILE_BYTES.into()) {
        return Err(format!("unpacked, this file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    }
    tables(bytes).map_err(|error| foreign(&error))
}

fn tables(bytes: &[u8]) -> Result<Vec<Table>, calamine::XlsxError> {
    let (mut workbook, mut tables) = (Xlsx::new(Cursor::new(bytes))?, Vec::new());
    for tab in workbook.sheets_metadata().to_vec().into_iter().filter(|tab| tab.typ == SheetType::WorkSheet) {
        // Cell by cell, since a range would take memory for every empty one.
        let (mut reader, mut rows) = (workbook.worksheet_cells_reader(&tab.name)?, Vec::<Row>::new());
        while let Some(found) = reader.next_cell()? {
            let ((row, column), cell) = (found.get_position(), cell(found.get_value()));
            if cell.text.trim().is_empty() {
                continue;
            }
            let (line, cell) = (row as usize + 1, (column as usize, cell));
            match rows.last_mut() {
                Some(last) if last.line == line => last.cells.push(cell),
                _ => rows.push(Row { line, cells: vec![cell] }),
            }
        }
        if !rows.is_empty() {
            let mut rows = rows.into_iter();
            let header = rows.by_ref().take(HEADER_WITHIN).find(Row::is_header);
            let rows = if header.is_some() { rows.collect() } else { Vec::new() };
            tables.push(Table { name: tab.name, header: header.unwrap_or_default(), rows });
        }
    }
    Ok(tables)
}

fn cell(value: &DataRef) -> Cell {
    let (text, kind) = match value {
        DataRef::String(text) => (text.replace("\r\n", "\n"), Kind::Text),
        DataRef::SharedString(text) => (text.replace("\r\n", "\n"), Kind::Text),
        DataRef::Int(number) => (number.to_string(), Kind::Number),
        DataRef::Float(number) => (number.to_string(), Kind::Number),
        DataRef::Bool(truth) => (truth.to_string(), Kind::Converted),
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => ("a date".into(), Kind::Converted),
        DataRef::Error(error) => (error.to_string(), Kind::Error),
        DataRef::Empty => (String::new(), Kind::Text),
    };
    Cell { text, kind }
}
