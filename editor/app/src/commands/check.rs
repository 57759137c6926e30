//! `throughline check`

use std::path::PathBuf;

use serde_json::json;
use throughline_document::{FileError, Overwrite};

use crate::exit::{Outcome, Stop, count, note, one_line, say, say_json, write_line};
use crate::mend::{Attempt, mend};
use crate::report::Sources;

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
    /// First make the fixes that guess nothing, and save them
    #[arg(long)]
    fix: bool,
    /// Fix files with comments too, which removes the comments
    #[arg(long, requires = "fix")]
    force: bool,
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

pub fn run(Arguments { project, format, deny_warnings, fix, force }: Arguments) -> Outcome {
    // Freeing a large project would take a tenth of the time, just before the process ends.
    let (document, analysis) = Box::leak(Box::new(super::analyse(&project)?));
    let overwrite = if force { Overwrite::Anything } else { Overwrite::Carefully };
    let attempts = if fix { mend(document, analysis, overwrite)? } else { Vec::new() };
    let made = || attempts.iter().filter(|attempt| attempt.held_back_by.is_none());
    attempts.iter().for_each(|attempt| tell(attempt, format));

    let sources = Sources::of(document, &analysis.problems);
    let located = sources.locate(&analysis.problems);
    let with_fixes = || located.iter().zip(analysis.problems.iter().map(|problem| analysis.fix(problem)));
    match format {
        Format::Human => with_fixes().all(|(problem, fix)| write_line(problem.human(fix.as_ref()))),
        Format::Json => {
            let mut report = json!({"problems": Vec::from_iter(with_fixes().map(|(it, fix)| it.json(fix.as_ref())))});
            if fix {
                let entry = |it: &Attempt| json!({"code": it.problem.code.name, "file": &*it.problem.site.file, "fix": it.label});
                report["fixed"] = made().map(entry).collect();
            }
            say_json(&report)
        }
        Format::Github => {
            let here = std::env::current_dir().unwrap_or_default();
            let folder = document.folder().strip_prefix(here).unwrap_or(document.folder());
            located.iter().all(|problem| say(problem.github(folder)))
        }
    };

    let errors = analysis.errors().count();
    let mut summary = format!("{}, {}", count(errors, "error"), count(located.len() - errors, "warning"));
    for (number, fate) in [(analysis.waived.len(), "waived"), (made().count(), "fixed")] {
        summary.extend((number > 0).then(|| format!(", {number} {fate}")));
    }
    if let Some(first) = analysis.problems.first().filter(|_| format == Format::Human) {
        note(format!("For more about a code, run `throughline explain {}`.", first.code.name));
    }
    if errors > 0 || (deny_warnings && !located.is_empty()) {
        return Err(Stop::content(summary));
    }
    if format == Format::Human {
        say(summary);
    }
    Ok(())
}

fn tell(Attempt { problem, label, held_back_by }: &Attempt, format: Format) {
    let what = one_line(&format!("[{}] {}: {label}", problem.code.name, problem.site));
    match held_back_by {
        Some(file) => note(format!("not fixed{what}\n  {}", Stop::from(FileError::HasComments(file.clone())))),
        None if format == Format::Human => drop(say(format!("fixed{what}"))),
        None => note(format!("fixed{what}")),
    }
}
