//! `throughline fmt`

use std::path::PathBuf;

use throughline_document::{Document, Overwrite, Progress};

use crate::exit::{Outcome, Stop, count, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// Change nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
    /// Rewrite files with comments too, which removes the comments
    #[arg(long)]
    force: bool,
}

pub fn run(Arguments { project, check, force }: Arguments) -> Outcome {
    let mut document = Document::open(&project, &Progress::default())?;
    let untidy = document.untidy_files();
    if !check {
        document.rewrite(&untidy, if force { Overwrite::Anything } else { Overwrite::Carefully })?;
    }
    untidy.iter().all(say);

    super::require_readable(&document)?;
    if check && !untidy.is_empty() {
        Err(Stop::content(format!("{} would change", count(untidy.len(), "file"))))
    } else {
        Ok(())
    }
}
