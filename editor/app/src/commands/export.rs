//! `throughline export`

use std::path::{Path, PathBuf};

use throughline_check::Analysis;
use throughline_interchange::export::{ExportError, Format, export, gather, ids};
use throughline_interchange::{Output, book};

use crate::exit::{Outcome, Stop, count, say};

#[derive(clap::Subcommand)]
pub enum Kind {
    /// Write the one file that the runtime loads
    Bundle(Arguments),
    /// Write the content as JSON, for tools of your own
    Json(Arguments),
    /// Write constants for the project's ids, so that a game's compiler finds a wrong one
    Ids {
        /// The project's folder
        project: PathBuf,
        /// The game's programming language
        #[arg(long = "for", value_name = "LANGUAGE", ignore_case = true)]
        language: Language,
        /// The file to write, in place of an earlier export
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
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

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    Rust,
    C,
    Csharp,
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
    /// Copy the models, sounds, pictures and recordings that it names to the same folder
    #[arg(long)]
    gather: bool,
}

pub fn run(kind: Kind) -> Outcome {
    let (format, Arguments { project, out, release, gather: gathers }) = match kind {
        Kind::Bundle(arguments) => (Format::Bundle, arguments),
        Kind::Json(arguments) => (Format::Json, arguments),
        Kind::Ids { project, language, out } => return write_ids(&project, language, &out),
        Kind::Book { project, out, language } => return write_book(&project, &out, language.as_deref()),
    };
    let (document, analysis) = super::analyse(&project)?;
    super::refuse_errors(&document, analysis.errors())?;
    // What is gathered is a folder of files, so that folder is part of the export.
    if gathers && let Some(folder) = out.parent() {
        std::fs::create_dir_all(folder).map_err(|error| Stop::call(format!("{}: {error}", folder.display())))?;
    }
    let output = Output { project: &analysis.project, folder: document.folder(), path: &out };
    let assets = export(output, format, release).map_err(|error| match error {
        ExportError::NeedsDebugObjects(_) => Stop::content(error),
        ExportError::Output(_) => Stop::call(error),
    })?;
    let gathered = gathers.then(|| gather(output, &document.library())).transpose().map_err(Stop::call)?;
    let beside = gathered.as_ref().map(|gathered| format!(", and {gathered}")).unwrap_or_default();
    say(format!("{}: {}{beside}", out.display(), count(assets, "asset")));
    match gathered.map_or(0, |gathered| gathered.faults.len()) {
        0 => Ok(()),
        missing => Err(Stop::content(format!("the export lacks {}", count(missing, "file")))),
    }
}

fn write_ids(project: &Path, language: Language, out: &Path) -> Outcome {
    let (document, analysis) = super::analyse(project)?;
    super::refuse_errors(&document, analysis.errors())?;
    let language = match language {
        Language::Rust => ids::Language::Rust,
        Language::C => ids::Language::C,
        Language::Csharp => ids::Language::CSharp,
    };
    let output = Output { project: &analysis.project, folder: document.folder(), path: out };
    let constants = ids::export(output, &analysis.program, language).map_err(Stop::call)?;
    say(format!("{}: {}", out.display(), count(constants, "constant")));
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
