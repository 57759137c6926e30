//! Sheets as Excel workbooks, whose cells say for themselves that they are text.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, Xlsx};
use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};

use super::table::{Cell, HEADER_WITHIN, Kind, MAX_FILE_BYTES, Row, Table};

/// Of each column, in characters.
const WIDTHS: [u32; 6] = [24, 16, 60, 36, 60, 12];
/// The most characters that Excel has in a cell.
const LONGEST_CELL: usize = 32_767;

/// The first row is the header, and each row begins with its id.
pub fn write(rows: &[[String; 6]], name: &str) -> Result<Vec<u8>, String> {
    if let Some([id, ..]) = rows.iter().find(|row| row.iter().any(|cell| cell.chars().count() > LONGEST_CELL)) {
        return Err(format!("`{id}` is longer than the {LONGEST_CELL} characters of a cell: split it, or export CSV"));
    }
    workbook(rows, name).map_err(|error| error.to_string())
}

fn workbook(rows: &[[String; 6]], name: &str) -> Result<Vec<u8>, XlsxError> {
    // In the format `@`, whatever a translator types stays text too.
    let text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    let heading = text.clone().set_bold();
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name(String::from_iter(name.chars().take(31)))?.set_freeze_panes(1, 0)?;
    for (column, width) in (0..).zip(WIDTHS) {
        sheet.set_column_width(column, width)?.set_column_format(column, &text)?;
    }
    for (number, row) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(row) {
            sheet.write_string_with_format(number, column, cell, if number == 0 { &heading } else { &text })?;
        }
    }
    sheet.autofilter(0, 0, rows.len() as u32 - 1, WIDTHS.len() as u16 - 1)?;
    workbook.save_to_buffer()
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
