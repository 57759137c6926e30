//! Sheets as CSV, written so that a spreadsheet leaves every cell as text.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::table::{Cell, HEADER_WITHIN, Kind, Row, Table};

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// Where a cell is cut by a spreadsheet that expects another separator than ours, and so ignores our quotes.
const CUTS: [char; 3] = [';', '\t', '\n'];
/// How the months begin, in the languages that most spreadsheets run in.
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec fév avr mai juin juil aoû déc jän mär mrz okt dez \
    ene abr ago dic gen mag giu lug set ott fev out mrt maa mei maj sty lut kwi cze lip sie wrz paź lis gru \
    янв фев мар апр мая май июн июл авг сен окт ноя дек";
/// The other words that a date, a time or a number can have.
const FIGURES_WORDS: [&str; 16] =
    ["am", "pm", "a", "p", "de", "e", "t", "z", "h", "st", "nd", "rd", "th", "年", "月", "日"];

/// Why a file is refused, with the line.
pub type Refusal = (usize, String);

/// A spreadsheet would take it for a formula, an error, a truth, a number or a date.
fn needs_guard(piece: &str) -> bool {
    // Behind any apostrophes of its own, so that taking the guard off again is never in doubt.
    let bare = piece.trim_start_matches(|c: char| c == '\'' || c == '"' || c.is_whitespace()).trim_end().to_lowercase();
    bare.starts_with(['=', '+', '-', '@', '#']) || ["true", "false"].contains(&&*bare) || is_figure(&bare)
}

fn is_figure(text: &str) -> bool {
    let is_month = |word: &str| MONTHS.split(' ').any(|month| word.starts_with(month));
    let mut words = text.split(|c: char| c.is_ascii_digit() || " \u{a0}.,:/-+%()$€£¥".contains(c));
    text.contains(|c: char| c.is_ascii_digit())
        && (is_month(text) || !text.starts_with(char::is_alphabetic))
        && words.all(|word| {
            word.is_empty()
                || FIGURES_WORDS.contains(&word)
                || (is_month(word) && word.chars().all(char::is_alphabetic))
        })
}

/// With an apostrophe wherever a cell could begin that would not be text.
fn guarded(text: &str) -> String {
    let guard =
        |piece: &str| if needs_guard(piece.trim_end_matches(CUTS)) { format!("'{piece}") } else { piece.into() };
    text.split_inclusive(CUTS).map(guard).collect()
}

fn unguarded(text: &str) -> String {
    let guard_off = |piece: &str| {
        let bare = piece.strip_prefix('\'').filter(|rest| needs_guard(rest.trim_end_matches(CUTS)));
        bare.unwrap_or(piece).to_owned()
    };
    text.split_inclusive(CUTS).map(guard_off).collect()
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

pub fn write(rows: &[Vec<String>]) -> Vec<u8> {
    // Without a byte order mark, Excel takes the file to be in the machine's own code page.
    let mut file = String::from("\u{feff}");
    for row in rows {
        let cells = row.iter().map(|cell| match guarded(cell) {
            cell if cell.contains([',', '"', '\r']) || cell.contains(CUTS) || cell.trim() != cell => quoted(&cell),
            cell => cell,
        });
        file += &Vec::from_iter(cells).join(",");
        file += "\r\n";
    }
    file.into_bytes()
}

pub fn read(text: &str) -> Result<Table, Refusal> {
    for separator in SEPARATORS {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        let mut records = Records { reader, separator, rest: text, line: 1, field: vec![0; text.len() + 1] };
        let Some(header) = records.by_ref().take(HEADER_WITHIN).find(|record| record.row.is_header()) else { continue };
        let mut rows = Vec::new();
        for Record { row, fault, .. } in records {
            if let Some(fault) = fault {
                return Err(fault);
            }
            if row.cells.iter().any(|(column, _)| *column >= header.width) {
                let reason = "this row has more cells than the header: is a text with a separator in it not in quotes?";
                return Err((row.line, reason.into()));
            }
            rows.push(row);
        }
        return Ok(Table { name: String::new(), header: header.row, rows });
    }
    Err((1, "there is no header with a column `id`, in columns parted by commas, semicolons or tabs".into()))
}

#[derive(Default)]
struct Record {
    row: Row,
    /// How many cells it has, with the empty ones.
    width: usize,
    fault: Option<Refusal>,
}

struct Records<'a> {
    reader: Reader,
    separator: u8,
    rest: &'a str,
    line: usize,
    /// Long enough for any.
    field: Vec<u8>,
}

impl<'a> Records<'a> {
    /// A field's text as it was read, and as it stands in the file, and whether it ends its record.
    fn next_field(&mut self) -> Option<(String, &'a str, bool)> {
        let (mut result, taken, length) = self.reader.read_field(self.rest.as_bytes(), &mut self.field);
        let mut written = &self.rest[..taken];
        self.rest = &self.rest[taken..];
        if result == ReadFieldResult::InputEmpty {
            (result, ..) = self.reader.read_field(&[], &mut self.field[length..]);
        } else {
            written = written.strip_suffix(char::from(self.separator)).unwrap_or(written);
        }
        let ReadFieldResult::Field { record_end } = result else { return None };
        Some((String::from_utf8_lossy(&self.field[..length]).into(), written, record_end))
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let mut record = Record::default();
        loop {
            let (text, whole, ends_record) = self.next_field()?;
            // A record's first field comes with the empty lines before it.
            let written = whole.trim_start_matches(['\r', '\n']);
            let line = self.line + whole[..whole.len() - written.len()].matches('\n').count();
            self.line += whole.matches('\n').count();
            if record.width == 0 {
                record.row.line = line;
            }
            match cell(&text, written) {
                Ok(cell) if cell.text.trim().is_empty() => {}
                Ok(cell) => record.row.cells.push((record.width, cell)),
                Err(reason) => _ = record.fault.get_or_insert((line, reason)),
            }
            record.width += 1;
            if ends_record {
                return Some(record);
            }
        }
    }
}

/// The parser makes what it can of any quotes. They were sound if quoting its text again gives what was written.
fn cell(text: &str, written: &str) -> Result<Cell, String> {
    let (text, kind) = match written.trim_end() {
        bare if !bare.starts_with('"') && text.trim_start().starts_with('\'') => (text.trim_start(), Kind::Bare),
        bare if !bare.starts_with('"') => (text, Kind::Bare),
        in_quotes => {
            let padding = written.trim_end_matches(['\r', '\n']).len() - in_quotes.len();
            let text = text.get(..text.len().saturating_sub(padding)).unwrap_or(text);
            if quoted(text) != in_quotes {
                let start: String = in_quotes.lines().next().unwrap_or_default().chars().take(40).collect();
                return Err(format!(
                    "the cell that begins `{start}` does not end with its closing quote: is a quote not closed? Within \
                     quotes, a quote is written twice"
                ));
            }
            (text, Kind::Text)
        }
    };
    let is_error = kind == Kind::Bare && super::damage::is_error_value(text.trim());
    Ok(Cell { text: unguarded(&text.replace("\r\n", "\n")), kind: if is_error { Kind::Error } else { kind } })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn what_a_spreadsheet_would_convert_is_guarded_and_prose_and_ids_are_not() {
        for text in ["3 March", "Jan-5", "1. Mai", "10:30 PM", "5月3日", "€5", "1e5", "#N/A", " =1", "\"=1", "True"]
        {
            assert_eq!(guarded(text), format!("'{text}"));
        }
        for text in ["Room 5", "a1", "market_2", "May I?", "I have 3"] {
            assert_eq!(guarded(text), text);
        }
        assert_eq!(guarded("a;=1\t@b\n-c;d"), "a;'=1\t'@b\n'-c;d");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_comes_back_as_it_was(text in "[aé1=#'\",;\t\n ]{0,12}[aé1=#'\"][,;\t\n ]{0,3}", column in 0..6usize) {
            let mut row = <[String; 6]>::default();
            row[column].clone_from(&text);
            let file = write(&[super::super::COLUMNS.map(String::from).into(), row.into()]);
            let table = read(std::str::from_utf8(&file[3..]).unwrap()).unwrap();
            prop_assert_eq!(&table.rows[0].cell(column).unwrap().text, &text);
        }

        #[test]
        fn any_file_is_read_or_refused_at_one_of_its_lines(rows in "[é\",;\r\n \u{a0}\u{feff}]{0,16}") {
            let text = format!("id,b\n{rows}");
            prop_assert!(read(&text).err().is_none_or(|(line, _)| line <= text.split('\n').count()));
        }
    }
}
