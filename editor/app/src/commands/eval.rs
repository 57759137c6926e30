//! `throughline eval`

use std::path::PathBuf;

use serde::Serialize;
use throughline_runtime::internal::Rehearsal;
use throughline_runtime::{Event, Input, Time, Value};
use throughline_stage::value_from_json;

use crate::exit::{Outcome, Stop, say, say_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The timeline's id
    timeline: String,
    /// Times, in seconds
    #[arg(long, required = true, num_args = 1.., value_name = "T", allow_negative_numbers = true)]
    at: Vec<Time>,
    /// The object under which tracks look for names
    #[arg(long, value_name = "OBJECT")]
    root: Option<String>,
    /// A value for a parameter
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    with: Vec<(String, Value)>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn assignment(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.into(), value_from_json(value).unwrap_or(value.into())))
}

#[derive(Serialize)]
struct Evaluation<'a> {
    tracks: Vec<Track<'a>>,
}

#[derive(Serialize)]
struct Track<'a> {
    object: &'a str,
    property: &'a str,
    values: Vec<Value>,
}

pub fn run(Arguments { project, timeline, at, root, with, json }: Arguments) -> Outcome {
    let (_, analysis) = super::open_sound(&project)?;
    let run = root.iter().fold(Input::run(&timeline), |run, root| run.root(root));
    let run = with.into_iter().fold(run, |run, (name, value)| run.with(&name, value));
    let rehearsal = Rehearsal::new(&analysis.program, run).map_err(Stop::call)?;
    if let Some(error) = rehearsal.outputs().iter().find_map(|output| match &output.event {
        Event::Error { message, .. } => Some(message),
        _ => None,
    }) {
        return Err(Stop::content(error));
    }

    let tracks = rehearsal.tracks().map(|(site, object, property)| Track {
        object,
        property,
        values: at.iter().filter_map(|time| rehearsal.track_value(site, *time)).collect(),
    });
    if json {
        say_json(&Evaluation { tracks: tracks.collect() });
        return Ok(());
    }
    for Track { object, property, values } in tracks {
        say(format!("{object}.{property}"));
        at.iter().zip(values).all(|(time, value)| say(format!("  {time:>8}  {value}")));
    }
    Ok(())
}
