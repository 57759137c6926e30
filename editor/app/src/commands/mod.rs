//! One file for each command.

pub mod check;
pub mod eval;
pub mod explain;
pub mod export;
pub mod fmt;
pub mod import;
pub mod new;
pub mod plan;
pub mod play;
pub mod prove;
pub mod render;
pub mod strings;
pub mod test;
pub mod voice;

use std::io::Write;
use std::path::Path;

use throughline_check::Analysis;
use throughline_document::{Document, Draft, Overwrite, Progress};
use throughline_schemas::Project;
use throughline_schemas::content::Level;
use throughline_schemas::prefab::is_specimen;
use throughline_schemas::problem::Problem;
use throughline_schemas::site::Site;

use crate::exit::{Stop, count};
use crate::report;

fn analyse(path: &Path) -> Result<(Document, Analysis), Stop> {
    let document = Document::open(path, &Progress::default())?;
    let analysis = Analysis::with_worlds(document.project().clone(), document.worlds());
    Ok((document, analysis))
}

/// Opens a project for a job that needs all of its files, and none of it to run.
fn open_whole(path: &Path) -> Result<Document, Stop> {
    let document = Document::open(path, &Progress::default())?;
    require_readable(&document)?;
    Ok(document)
}

fn require_readable(document: &Document) -> Result<(), Stop> {
    let broken: Vec<_> = document.project().broken.values().cloned().collect();
    if broken.is_empty() {
        return Ok(());
    }
    writeln!(std::io::stderr(), "{}", report::human(document, &broken)).ok();
    Err(Stop::content(format!("{} could not be read", count(broken.len(), "file"))))
}

/// Makes one change, and saves it. With `force`, even if that loses comments.
fn change<T>(
    document: &mut Document,
    force: bool,
    change: impl FnOnce(&mut Draft) -> Result<T, Stop>,
) -> Result<T, Stop> {
    // A broken file may be the one to update, or hold ids that the change would use again.
    require_readable(document)?;
    let mut outcome = Err(Stop::call("nothing was done"));
    document.transact("Import", |draft| {
        outcome = change(draft);
        outcome.is_ok().then_some(())
    });
    let result = outcome?;
    document.save(if force { Overwrite::Anything } else { Overwrite::Carefully })?;
    Ok(result)
}

/// Opens a project to run it, which it cannot be while it has errors.
fn open_sound(path: &Path) -> Result<(Document, Analysis), Stop> {
    let (document, analysis) = analyse(path)?;
    refuse_errors(&document, analysis.blockers())?;
    Ok((document, analysis))
}

fn refuse_errors<'a>(document: &Document, errors: impl Iterator<Item = &'a Problem>) -> Result<(), Stop> {
    let errors = Vec::from_iter(errors.cloned());
    if errors.is_empty() {
        return Ok(());
    }
    writeln!(std::io::stderr(), "{}", report::human(document, &errors)).ok();
    Err(Stop::content(format!("the project has {}", count(errors.len(), "error"))))
}

fn listed<'a>(ids: impl Iterator<Item = &'a str>) -> String {
    let ids = Vec::from_iter(ids.map(|id| format!("`{id}`")));
    if ids.is_empty() { "none".into() } else { ids.join(", ") }
}

/// The level that a flag names.
fn level<'a>(project: &'a Project, id: &str) -> Result<(Site, &'a Level), Stop> {
    project.find(id).ok_or_else(|| {
        let levels = listed(project.all::<Level>().filter(|(site, _)| !is_specimen(site)).map(|(_, level)| &*level.id));
        Stop::call(format!("there is no level `{id}`: the project has {levels}"))
    })
}
