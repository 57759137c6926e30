//! `throughline export`

use std::path::{Path, PathBuf};

use throughline_check::Analysis;
use throughline_interchange::export::{ExportError, Format, export};
use throughline_interchange::{Output, book};

use crate::exit::{Outcome, Stop, count, say};

#[derive(clap::Subcommand)]
pub enum Kind {
    /// Write the one file that the runtime loads
    Bundle(Arguments),
    /// Write the content as JSON, for tools of your own
    Json(Arguments),
    /// Write the cast, the quests and the conversations as one HTML file, to read and review
    Book {
        /// The project's folder
        project: PathBuf,
        /// The file to write, in place of an earlier export
        #[arg(long, value_name = "FILE.html")]
        out: PathBuf,
        /// The translation to write it in, such as fr
        #[arg(long, value_name = "L")]
        language: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The file to write, in place of an earlier export
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Leave out cheats, debug objects, and the authors' notes
    #[arg(long)]
    release: bool,
}

pub fn run(kind: Kind) -> Outcome {
    let (format, Arguments { project, out, release }) = match kind {
        Kind::Bundle(arguments) => (Format::Bundle, arguments),
        Kind::Json(arguments) => (Format::Json, arguments),
        Kind::Book { project, out, language } => return write_book(&project, &out, language.as_deref()),
    };
    let (document, analysis) = super::analyse(&project)?;
    super::refuse_errors(&document, analysis.errors())?;
    let output = Output { project: &analysis.project, folder: document.folder(), path: &out };
    let assets = export(output, format, release).map_err(|error| match error {
        ExportError::NeedsDebugObjects(_) => Stop::content(error),
        ExportError::Output(_) => Stop::call(error),
    })?;
    say(format!("{}: {}", out.display(), count(assets, "asset")));
    Ok(())
}

/// A story is reviewed long before it is free of errors, so those do not stop this.
fn write_book(project: &Path, out: &Path, language: Option<&str>) -> Outcome {
    let document = super::open_whole(project)?;
    let output = Output { project: document.project(), folder: document.folder(), path: out };
    let chart = book::chart_of(&Analysis::with_worlds(document.project().clone(), document.worlds())).ok();
    let contents = book::export(output, &document.library(), chart.as_ref(), language).map_err(Stop::call)?;
    say(format!("{}: {contents}", out.display()));
    Ok(())
}
