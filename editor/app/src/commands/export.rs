//! `throughline export`

use std::path::PathBuf;

use throughline_interchange::Output;
use throughline_interchange::export::{ExportError, Format, export};

use crate::exit::{Outcome, Stop, count, say};

#[derive(clap::Subcommand)]
pub enum Kind {
    /// Write the one file that the runtime loads
    Bundle(Arguments),
    /// Write the content as JSON, for tools of your own
    Json(Arguments),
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
