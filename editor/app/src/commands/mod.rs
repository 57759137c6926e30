//! One file for each command.

pub mod check;
pub mod eval;
pub mod explain;
pub mod fmt;
pub mod import;
pub mod new;
pub mod play;
pub mod test;

use std::io::Write;
use std::path::Path;

use throughline_check::Analysis;
use throughline_document::{Document, Progress};

use crate::exit::{Stop, count};
use crate::report;

fn analyse(path: &Path) -> Result<(Document, Analysis), Stop> {
    let document = Document::open(path, &Progress::default())?;
    let analysis = Analysis::of(document.project().clone());
    Ok((document, analysis))
}

fn require_readable(document: &Document) -> Result<(), Stop> {
    let broken: Vec<_> = document.project().broken.values().cloned().collect();
    if broken.is_empty() {
        return Ok(());
    }
    writeln!(std::io::stderr(), "{}", report::human(document, &broken)).ok();
    Err(Stop::content(format!("{} could not be read", count(broken.len(), "file"))))
}

/// Opens a project to run it, which it cannot be while it has errors.
fn open_sound(path: &Path) -> Result<(Document, Analysis), Stop> {
    let (document, analysis) = analyse(path)?;
    let errors: Vec<_> = analysis.blockers().cloned().collect();
    if errors.is_empty() {
        return Ok((document, analysis));
    }
    writeln!(std::io::stderr(), "{}", report::human(&document, &errors)).ok();
    Err(Stop::content(format!("the project has {}", count(errors.len(), "error"))))
}
