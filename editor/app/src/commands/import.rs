//! `throughline import`

use std::path::{Path, PathBuf};

use serde_json::json;
use throughline_document::{Document, Draft, Overwrite, Progress, empty_project};
use throughline_interchange::gltf::{Edited, Import, ImportError, Imported};
use throughline_schemas::content::{Level, MANIFEST_FILE};
use throughline_schemas::site::Site;

use crate::exit::{Outcome, Stop, count, note, say, say_json};

#[derive(clap::Subcommand)]
pub enum Source {
    /// Import each glTF scene as a level, and each of its animations as a timeline, or import it again
    Gltf(Arguments),
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The files to import
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The project, which is created if it is missing
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// The level to update or to add. Without it, the one that is linked to the file, or else a new one
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Replace edited keys and an edited copy of the file, and go ahead even if comments would be lost
    #[arg(long)]
    force: bool,
}

fn open_or_create(path: &Path) -> Result<Document, Stop> {
    let exists = path.is_file() || path.join(MANIFEST_FILE).exists();
    Ok(if exists { Document::open(path, &Progress::default()) } else { Document::create(path, empty_project(path)) }?)
}

pub fn run(Source::Gltf(arguments): Source) -> Outcome {
    let Arguments { files, into, level, json, force } = &arguments;
    if level.is_some() && files.len() > 1 {
        return Err(Stop::call("--level takes one file, since a level has one scene"));
    }
    let read = |file: &PathBuf| {
        Import::read(file, &Progress::default()).map_err(|error| match error {
            ImportError::Unreadable { .. } => Stop::call(error),
            ImportError::Invalid { .. } => Stop::content(error),
        })
    };
    let imports: Vec<_> = files.iter().map(read).collect::<Result<_, _>>()?;

    let mut document = open_or_create(into)?;
    // A broken file may be the linked level, or hold ids that the import would use again.
    super::require_readable(&document)?;
    let (folder, mut outcome) = (document.folder().to_owned(), Ok(Vec::new()));
    document.transact("Import glTF", |draft| {
        outcome = apply(draft, &folder, &imports, &arguments);
        outcome.is_ok().then_some(())
    });
    let results = outcome?;
    document.save(if *force { Overwrite::Anything } else { Overwrite::Carefully })?;

    for ((file, result), import) in files.iter().map(|file| file.display()).zip(&results).zip(&imports) {
        let Imported { level, objects, added, gone, timelines, kept } = result;
        if !json {
            let (objects, timelines) = (count(*objects, "object"), count(timelines.len(), "timeline"));
            say(format!("{file}: {objects} ({added} new) in {}, and {timelines}", level.file));
        }
        import.left_out.iter().for_each(|what| note(format!("{file}: not imported: {what}")));
        gone.iter().for_each(|id| note(format!("{file}: `{id}` is no longer in it, and stays for you to rebind")));
        kept.iter().for_each(|id| note(format!("{file}: `{id}` was edited or deleted, so only --force updates it")));
    }
    if *json {
        say_json(&json!({
            "timelines": results.iter().flat_map(|result| &result.timelines).collect::<Vec<_>>(),
            "kept": results.iter().flat_map(|result| &result.kept).collect::<Vec<_>>(),
            "gone": results.iter().flat_map(|result| &result.gone).collect::<Vec<_>>(),
            "not_imported": imports.iter().flat_map(|import| &import.left_out).collect::<Vec<_>>(),
        }));
    }
    Ok(())
}

fn apply(draft: &mut Draft, folder: &Path, imports: &[Import], arguments: &Arguments) -> Result<Vec<Imported>, Stop> {
    let edited = if arguments.force { Edited::Replace } else { Edited::Keep };
    let mut results = Vec::<Imported>::new();
    for import in imports {
        // Two files of one name in one call are two scenes.
        let is_free = |level: &Site| results.iter().all(|result| result.level != *level);
        let level = match &arguments.level {
            Some(id) => draft.find::<Level>(id).map(|(site, _)| site),
            None => import.linked_levels(draft, folder).into_iter().find(is_free),
        };
        let edited_copy = level.as_ref().and_then(|level| import.edited_copy(draft, folder, level));
        if let Some(copy) = edited_copy.filter(|_| !arguments.force) {
            return Err(Stop::content(format!("{copy} was edited since it was copied: pass --force to replace it")));
        }
        let updated = level.and_then(|level| import.update(draft, folder, &level, edited));
        results.push(updated.unwrap_or_else(|| import.add(draft, folder, arguments.level.as_deref())));
    }
    Ok(results)
}
