//! `throughline import`

use std::path::{Path, PathBuf};

use serde_json::json;
use throughline_document::{Document, Overwrite, Progress, empty_project};
use throughline_interchange::gltf::{Import, ImportError, Imported};
use throughline_schemas::content::MANIFEST_FILE;

use crate::exit::{Outcome, Stop, count, note, say, say_json};

#[derive(clap::Subcommand)]
pub enum Source {
    /// Import each glTF scene as a level, and each of its animations as a timeline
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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Go ahead even if comments in a file would be lost
    #[arg(long)]
    force: bool,
}

fn open_or_create(path: &Path) -> Result<Document, Stop> {
    let exists = path.is_file() || path.join(MANIFEST_FILE).exists();
    Ok(if exists { Document::open(path, &Progress::default()) } else { Document::create(path, empty_project(path)) }?)
}

pub fn run(Source::Gltf(Arguments { files, into, json, force }): Source) -> Outcome {
    let read = |file: &PathBuf| {
        Import::read(file, &Progress::default()).map_err(|error| match error {
            ImportError::Unreadable { .. } => Stop::call(error),
            ImportError::Invalid { .. } => Stop::content(error),
        })
    };
    let imports: Vec<_> = files.iter().map(read).collect::<Result<_, _>>()?;
    let left_out: Vec<_> = imports.iter().map(|import| import.left_out.clone()).collect();

    let mut document = open_or_create(&into)?;
    let folder = document.folder().to_owned();
    let apply_all = |draft: &mut _| Some(imports.into_iter().map(|import| import.apply(draft, &folder)).collect());
    let results: Vec<Imported> = document.transact("Import glTF", apply_all).unwrap_or_default();
    document.save(if force { Overwrite::Anything } else { Overwrite::Carefully })?;

    for ((file, Imported { level, objects, timelines }), left_out) in files.iter().zip(&results).zip(&left_out) {
        if !json {
            let (objects, timelines) = (count(*objects, "object"), count(timelines.len(), "timeline"));
            say(format!("{}: {objects} in {}, and {timelines}", file.display(), level.file));
        }
        left_out.iter().for_each(|what| note(format!("{}: not imported: {what}", file.display())));
    }
    if json {
        let timelines: Vec<_> = results.iter().flat_map(|result| &result.timelines).collect();
        say_json(&json!({"timelines": timelines, "not_imported": left_out.concat()}));
    }
    Ok(())
}
