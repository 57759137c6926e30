//! `throughline test`

use std::path::PathBuf;

use throughline_schemas::Project;
use throughline_schemas::content::Playtest;
use throughline_schemas::id::Kind;
use throughline_schemas::names::Definition;
use throughline_schemas::problem::{Problem, suggestion};
use throughline_stage::{Coverage, Failure, Tally, run_playtest};

use crate::exit::{Outcome, Stop, count, say, write_line};
use crate::report;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The playtests to run. Without any, all of them
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

/// Many volumes have a hook of the same name, so a hook goes by its owner's too.
fn full_name(project: &Project, definition: &Definition) -> String {
    match definition.site.ancestors().skip(1).find_map(|site| project.at(&site)?.identity()) {
        Some((Kind::Volume | Kind::Object, owner)) => format!("{owner}.{}", definition.name),
        _ => definition.name.to_string(),
    }
}

pub fn run(Arguments { project, names }: Arguments) -> Outcome {
    let (document, analysis) = super::open_sound(&project)?;
    let all = || analysis.project.all::<Playtest>();
    if let Some(unknown) = names.iter().find(|name| analysis.project.find::<Playtest>(name).is_none()) {
        let hint = suggestion(unknown, all().map(|(_, playtest)| &*playtest.id));
        return Err(Stop::call(format!("there is no playtest called `{unknown}`{hint}")));
    }

    let (mut coverage, mut passed, mut failed) = (Coverage::default(), 0, 0);
    for (site, playtest) in all().filter(|(_, it)| names.is_empty() || names.iter().any(|name| *name == *it.id)) {
        let report = run_playtest(&analysis.project, &analysis.program, &analysis.worlds, &site, playtest);
        coverage.add(&analysis.program, &report.outputs);
        say(format!("{} {}", if report.failure.is_some() { "FAILED" } else { "ok    " }, playtest.id));
        match report.failure {
            Some(Failure { site, time, message }) => {
                write_line(report::human(
                    &document,
                    &[Problem::new(throughline_check::PLAYTEST_FAILED, site, format!("at {time}: {message}"))],
                ));
                failed += 1;
            }
            None => passed += 1,
        }
    }

    say(format!("\n{passed} passed, {failed} failed"));
    for Tally { kind, total, missed } in coverage.tallies(&analysis.program) {
        let names: Vec<_> = missed.iter().map(|definition| full_name(&analysis.project, definition)).collect();
        let detail = if names.is_empty() { String::new() } else { format!("; not {}", names.join(", ")) };
        say(format!("reached {} of {}{detail}", total - missed.len(), count(total, kind.noun())));
    }
    if failed == 0 { Ok(()) } else { Err(Stop::content(format!("{} failed", count(failed, "playtest")))) }
}
