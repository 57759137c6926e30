//! `throughline strings`

use std::path::PathBuf;

use throughline_document::{Document, Progress};
use throughline_interchange::sheet::{self, Sheet};

use crate::exit::{Outcome, Stop, count, note, say};

#[derive(clap::Subcommand)]
pub enum Direction {
    /// Write all that players read as a sheet, with any translations so far
    Export(Arguments),
    /// Read a translated sheet into the project
    Import {
        #[command(flatten)]
        arguments: Arguments,
        /// Go ahead even if comments would be lost
        #[arg(long)]
        force: bool,
    },
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The sheet
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,
    /// The language's code, such as fr or pt-BR
    #[arg(long, value_name = "L")]
    language: String,
}

pub fn run(direction: Direction) -> Outcome {
    let (Direction::Export(arguments) | Direction::Import { arguments, .. }) = &direction;
    let (mut document, file) = (Document::open(&arguments.project, &Progress::default())?, arguments.file.display());
    super::require_readable(&document)?;
    let language = sheet::language_id(document.project(), &arguments.language).map_err(Stop::call)?;
    if let Direction::Import { force, .. } = direction {
        let sheet = Sheet::read(&arguments.file, &language)?;
        let imported = super::change(&mut document, force, |draft| {
            sheet.apply(draft, &language).ok_or(Stop::call("no translation could be made"))
        })?;
        imported.remarks.iter().for_each(note);
        say(format!(
            "{file}: {} new or changed in {}",
            count(imported.changed, "translation"),
            imported.translation.file
        ));
    } else {
        let exported = sheet::export(document.project(), &language).map_err(Stop::call)?;
        std::fs::write(&arguments.file, &exported.bytes).map_err(|error| Stop::call(format!("{file}: {error}")))?;
        say(format!("{file}: {}", exported.summary()));
    }
    Ok(())
}
