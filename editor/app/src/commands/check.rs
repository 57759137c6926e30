//! `throughline check`

use std::path::PathBuf;

use serde_json::json;

use crate::exit::{Outcome, Stop, count, say, say_json, write_line};
use crate::report::{Located, Sources};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// How to print the problems
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// Each with its source line
    #[default]
    Human,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(Arguments { project, format, deny_warnings }: Arguments) -> Outcome {
    let (document, analysis) = super::analyse(&project)?;
    let sources = Sources::of(&document, &analysis.problems);
    let located = sources.locate(&analysis.problems);
    match format {
        Format::Human => located.iter().all(|problem| write_line(problem.human())),
        Format::Json => say_json(&json!({"problems": located.iter().map(Located::json).collect::<Vec<_>>()})),
        Format::Github => {
            let here = std::env::current_dir().unwrap_or_default();
            let folder = document.folder().strip_prefix(here).unwrap_or(document.folder());
            located.iter().all(|problem| say(problem.github(folder)))
        }
    };

    let errors = analysis.errors().count();
    let summary = format!("{}, {}", count(errors, "error"), count(located.len() - errors, "warning"));
    if errors > 0 || (deny_warnings && !located.is_empty()) {
        return Err(Stop::content(summary));
    }
    if format == Format::Human {
        say(summary);
    }
    Ok(())
}
