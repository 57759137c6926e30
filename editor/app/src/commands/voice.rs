//! `throughline voice`

use std::path::PathBuf;

use serde_json::json;
use throughline_document::Progress;
use throughline_interchange::voice::{self, Delivery, Imported, ScriptError};
use throughline_interchange::{Edited, Output};

use crate::exit::{Outcome, Stop, say, say_json};

#[derive(clap::Subcommand)]
pub enum Direction {
    /// Write the script that actors record from
    Export(Export),
    /// Attach recordings to the lines whose ids are in their names
    Import(Import),
}

#[derive(clap::Args)]
pub struct Export {
    /// The project's folder
    project: PathBuf,
    /// The script: an .xlsx file, or else CSV
    #[arg(value_name = "FILE.xlsx")]
    file: PathBuf,
    /// Only this one's lines: a character's id, or a plain speaker's name
    #[arg(long, value_name = "C")]
    character: Option<String>,
    /// The translation to record, such as fr, in place of the project's own language
    #[arg(long, value_name = "L")]
    language: Option<String>,
    /// Replace a file even if it is not an earlier script
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct Import {
    /// The project's folder
    project: PathBuf,
    /// The folder of .wav and .ogg files
    folder: PathBuf,
    /// The translation that they are of, such as fr, in place of the project's own language
    #[arg(long, value_name = "L")]
    language: Option<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Go ahead even if comments would be lost
    #[arg(long)]
    force: bool,
}

pub fn run(direction: Direction) -> Outcome {
    match direction {
        Direction::Export(arguments) => export(arguments),
        Direction::Import(arguments) => import(arguments),
    }
}

fn export(Export { project, file, character, language, force }: Export) -> Outcome {
    let document = super::open_whole(&project)?;
    let language = voice::language_id(document.project(), language.as_deref()).map_err(Stop::call)?;
    let output = Output { project: document.project(), folder: document.folder(), path: &file };
    let edited = if force { Edited::Replace } else { Edited::Keep };
    let exported = voice::export(output, character.as_deref(), &language, edited).map_err(|error| match error {
        ScriptError::WouldLose(_) => {
            Stop::content(format!("{error}: choose another name, or pass --force to replace it"))
        }
        ScriptError::Unknown(_) | ScriptError::Output(_) => Stop::call(error),
    })?;
    say(format!("{}: {}", file.display(), exported.summary()));
    Ok(())
}

fn import(Import { project, folder, language, json, force }: Import) -> Outcome {
    let mut document = super::open_whole(&project)?;
    let language = voice::language_id(document.project(), language.as_deref()).map_err(Stop::call)?;
    let home = document.folder().to_owned();
    let delivery = Delivery::read(document.project(), &home, &folder, &Progress::default())?;
    let imported =
        super::change(&mut document, force, |draft| delivery.apply(draft, &home, &language).map_err(Stop::call))?;
    if json {
        say_json(&as_json(&imported));
    } else {
        for line in imported.details() {
            say(line);
        }
        say(format!("{}: {}", folder.display(), imported.summary()));
    }
    Ok(())
}

fn as_json(Imported { attached, unchanged, missing, stale, unmatched, remarks }: &Imported) -> serde_json::Value {
    let lines =
        |gaps: &[(String, String)]| Vec::from_iter(gaps.iter().map(|(id, who)| json!({"line": id, "speaker": who})));
    json!({
        "attached": attached,
        "unchanged": unchanged,
        "missing": lines(missing),
        "stale": lines(stale),
        "unmatched": Vec::from_iter(unmatched.iter().map(|(file, reason)| json!({"file": file, "reason": reason}))),
        "remarks": remarks,
    })
}
