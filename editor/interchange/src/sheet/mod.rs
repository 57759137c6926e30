//! The translators' round trip: all that players read as a sheet, and that sheet back as a translation.

mod apply;
mod csv;
mod damage;
mod export;
mod read;
mod table;
mod xlsx;

use std::io;

use throughline_schemas::Project;
use throughline_schemas::content::same_language;
use throughline_schemas::id;

pub use self::apply::Imported;
pub use self::export::{ExportError, Exported, export};
pub use self::read::Sheet;
pub(crate) use self::read::tables;
use self::table::Format;
pub(crate) use self::xlsx::Tab;
use crate::{Output, OutputError};

const COLUMNS: [&str; 6] = ["id", "speaker", "source", "context", "translation", "status"];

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

/// Refuses a path that no sheet can have, or that is of something which the project needs.
pub(crate) fn require_writable(output: Output) -> Result<(), OutputError> {
    Format::of(output.path).map_err(|reason| output.unwritable(io::Error::other(reason)))?;
    output.require_free()
}

/// A CSV file gets only the first tab.
pub(crate) fn write(output: Output, tabs: &[Tab]) -> Result<(), OutputError> {
    output.replace(&match Format::of(output.path) {
        Ok(Format::Xlsx) => xlsx::write(tabs).map_err(|reason| output.unwritable(io::Error::other(reason)))?,
        _ => csv::write(&tabs[0].rows),
    })
}
