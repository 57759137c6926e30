//! `throughline strings`

use std::path::PathBuf;

use throughline_check::doubt_about_language;
use throughline_interchange::sheet::{self, ExportError, Sheet};
use throughline_interchange::{Edited, Output};

use crate::exit::{Outcome, Stop, count, note, say};

#[derive(clap::Subcommand)]
pub enum Direction {
    /// Write all that players read as a sheet, with any translations so far
    Export {
        #[command(flatten)]
        arguments: Arguments,
        /// Replace a sheet even if it has translations that were not imported
        #[arg(long)]
        force: bool,
    },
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
    /// The sheet: an .xlsx file, or else CSV
    #[arg(value_name = "FILE.xlsx")]
    file: PathBuf,
    /// The language's code, such as fr or pt-BR
    #[arg(long, value_name = "L")]
    language: String,
}

pub fn run(direction: Direction) -> Outcome {
    let (Direction::Export { arguments, force } | Direction::Import { arguments, force }) = &direction;
    let (mut document, file) = (super::open_whole(&arguments.project)?, arguments.file.display());
    let language = sheet::language_id(document.project(), &arguments.language).map_err(Stop::call)?;
    if let Some(doubt) = doubt_about_language(&language) {
        note(format!("warning: {doubt}"));
    }
    if let Direction::Import { .. } = direction {
        let sheet = Sheet::read(&arguments.file, &language)?;
        let imported = super::change(&mut document, *force, |draft| {
            sheet.apply(draft, &language, Edited::Replace).ok_or(Stop::call("no translation could be made"))
        })?;
        imported.remarks.iter().for_each(note);
        say(format!(
            "{file}: {} new or changed in {}",
            count(imported.changed, "translation"),
            imported.translation.file
        ));
    } else {
        let output = Output { project: document.project(), folder: document.folder(), path: &arguments.file };
        let edited = if *force { Edited::Replace } else { Edited::Keep };
        let exported = sheet::export(output, &language, edited).map_err(|error| match error {
            ExportError::WouldLose { .. } => {
                Stop::content(format!("{error}: import it, or pass --force to replace it"))
            }
            ExportError::Output(_) => Stop::call(error),
        })?;
        say(format!("{file}: {}", exported.summary()));
    }
    Ok(())
}
