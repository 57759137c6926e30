//! `throughline import`

use std::path::{Path, PathBuf};

use serde_json::json;
use throughline_document::{Document, Draft, Progress, empty_project, is_project};
use throughline_interchange::gltf::{self, Import, Imported};
use throughline_interchange::{Edited, yarn};
use throughline_schemas::content::{Dialogue, Level, Model};
use throughline_schemas::site::Site;

use crate::exit::{Outcome, Stop, count, note, say, say_json};

#[derive(clap::Subcommand)]
pub enum Source {
    /// Import each glTF scene as a level, and each of its animations as a timeline, or import it again
    Gltf {
        #[command(flatten)]
        arguments: Arguments,
        /// The level to update or to add. Without it, the one that is linked to the file, or else a new one
        #[arg(long, value_name = "ID")]
        level: Option<String>,
    },
    /// Import each glTF file as a model, to place any number of times, or import it again
    Model(Arguments),
    /// Import Yarn Spinner scripts, a folder of them or a .yarnproject, each script as a dialogue, or import them again
    Yarn(Arguments),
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
    /// Replace what was edited since the last import, and go ahead even if comments would be lost
    #[arg(long)]
    force: bool,
}

impl Arguments {
    /// Makes one change to the project, and saves it.
    fn change<T>(
        &self,
        change: impl FnOnce(&mut Draft, &Path, Edited) -> Result<T, Stop>,
    ) -> Result<(Document, T), Stop> {
        let exists = self.into.is_file() || is_project(&self.into)?;
        let edited = if self.force { Edited::Replace } else { Edited::Keep };
        let mut document = match exists {
            true => Document::open(&self.into, &Progress::default())?,
            false => Document::create(&self.into, empty_project(&self.into))?,
        };
        let folder = document.folder().to_owned();
        super::change(&mut document, self.force, |draft| change(draft, &folder, edited)).map(|it| (document, it))
    }
}

pub fn run(source: Source) -> Outcome {
    match source {
        Source::Gltf { arguments, level } => gltf(&arguments, level.as_deref()),
        Source::Model(arguments) => model(&arguments),
        Source::Yarn(arguments) => yarn(&arguments),
    }
}

fn yarn(arguments: &Arguments) -> Outcome {
    let import = yarn::Import::read(&arguments.files, &Progress::default())?;
    let (document, imported) = arguments.change(|draft, _, edited| Ok(import.apply(draft, edited)?))?;
    let dialogues =
        || imported.dialogues.iter().filter_map(|site| Some((site, document.project().get::<Dialogue>(site)?)));
    imported.remarks.iter().for_each(note);
    if arguments.json {
        let entries = dialogues().flat_map(|(_, it)| &it.sections).filter(|it| it.entry).map(|it| &it.id);
        let ids = Vec::from_iter(dialogues().map(|(_, it)| &it.id));
        say_json(&json!({"dialogues": ids, "entries": Vec::from_iter(entries), "notes": imported.remarks}));
        return Ok(());
    }
    for (file, (site, dialogue)) in import.paths().iter().zip(dialogues()) {
        let lines = dialogue.sections.iter().flat_map(|it| &it.rows).filter_map(|row| row.is.line()).count();
        say(format!(
            "{}: {} and {} in {}",
            file.display(),
            count(dialogue.sections.len(), "section"),
            count(lines, "line"),
            site.file
        ));
    }
    Ok(())
}

fn gltf(arguments: &Arguments, level: Option<&str>) -> Outcome {
    let Arguments { files, json, .. } = arguments;
    if level.is_some() && files.len() > 1 {
        return Err(Stop::call("--level takes one file, since a level has one scene"));
    }
    let imports: Vec<_> =
        files.iter().map(|file| Import::read(file, &Progress::default())).collect::<Result<_, _>>()?;
    let (_, results) = arguments.change(|draft, folder, edited| apply(draft, folder, &imports, level, edited))?;

    for ((file, result), import) in files.iter().map(|file| file.display()).zip(&results).zip(&imports) {
        let Imported { level, objects, added, gone, timelines, kept } = result;
        if !json {
            let (objects, timelines) = (count(*objects, "object"), count(timelines.len(), "timeline"));
            say(format!("{file}: {objects} ({added} new) in {}, and {timelines}", level.file));
        }
        import.source.left_out.iter().for_each(|what| note(format!("{file}: not imported: {what}")));
        gone.iter().for_each(|id| note(format!("{file}: `{id}` is no longer in it, and stays for you to rebind")));
        kept.iter().for_each(|id| note(format!("{file}: `{id}` was edited or deleted, so only --force updates it")));
    }
    if *json {
        say_json(&json!({
            "timelines": results.iter().flat_map(|result| &result.timelines).collect::<Vec<_>>(),
            "kept": results.iter().flat_map(|result| &result.kept).collect::<Vec<_>>(),
            "gone": results.iter().flat_map(|result| &result.gone).collect::<Vec<_>>(),
            "not_imported": imports.iter().flat_map(|import| &import.source.left_out).collect::<Vec<_>>(),
        }));
    }
    Ok(())
}

fn apply(
    draft: &mut Draft,
    folder: &Path,
    imports: &[Import],
    named: Option<&str>,
    edited: Edited,
) -> Result<Vec<Imported>, Stop> {
    let mut results = Vec::<Imported>::new();
    for import in imports {
        // Two files of one name in one call are two scenes.
        let is_free = |level: &Site| results.iter().all(|result| result.level != *level);
        let level = match named {
            Some(id) => draft.find::<Level>(id).map(|(site, _)| site),
            None => import.linked_levels(draft, folder).into_iter().find(is_free),
        };
        if let Some(level) = &level {
            spare_edited_copy(draft, folder, &import.source, level, edited)?;
        }
        let updated = level.and_then(|level| import.update(draft, folder, &level, edited));
        results.push(updated.unwrap_or_else(|| import.add(draft, folder, named)));
    }
    Ok(results)
}

fn spare_edited_copy(
    draft: &Draft,
    folder: &Path,
    source: &gltf::Source,
    asset: &Site,
    edited: Edited,
) -> Result<(), Stop> {
    match source.edited_copy(draft, folder, asset) {
        Some(copy) if edited == Edited::Keep => Err(Stop::content(format!(
            "{copy}, or a file that it names, was edited since it was copied: pass --force to replace it"
        ))),
        _ => Ok(()),
    }
}

fn model(arguments: &Arguments) -> Outcome {
    let files = gltf::files_at(&arguments.files)?;
    let sources: Vec<_> = files.iter().map(|file| gltf::Source::read(file)).collect::<Result<_, _>>()?;
    let (document, sites) = arguments.change(|draft, folder, edited| {
        let mut sites = Vec::new();
        for source in &sources {
            // Two files of one name in one call are two models.
            match source.linked_models(draft, folder).into_iter().find(|site| !sites.contains(site)) {
                Some(site) => {
                    spare_edited_copy(draft, folder, source, &site, edited)?;
                    source.update_model(draft, folder, &site);
                    sites.push(site);
                }
                None => sites.push(source.add_model(draft, folder)),
            }
        }
        Ok(sites)
    })?;

    let mut models = Vec::new();
    for (source, site) in sources.iter().zip(&sites) {
        let file = source.path().display();
        if !arguments.json {
            say(format!("{file}: a model with {} in {}", count(source.clips.len(), "clip"), site.file));
        }
        for what in &source.left_out {
            note(format!("{file}: not imported: {what}"));
        }
        let id = document.project().get::<Model>(site).map(|model| &model.id);
        models.push(json!({"id": id, "clips": source.clips}));
    }
    if arguments.json {
        let left_out = Vec::from_iter(sources.iter().flat_map(|source| &source.left_out));
        say_json(&json!({"models": models, "not_imported": left_out}));
    }
    Ok(())
}
