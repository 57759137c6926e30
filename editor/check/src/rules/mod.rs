//! One file for each rule.

mod no_spawn_point;
pub mod node_gone;
mod past_the_end;
mod signal_never_raised;

use throughline_schemas::problem::Problem;

use crate::Analysis;

pub const ALL: &[fn(&Analysis) -> Vec<Problem>] =
    &[no_spawn_point::check, node_gone::check, past_the_end::check, signal_never_raised::check];

/// The problems of a project of these assets, each as its code and its site.
#[cfg(test)]
fn problems(assets: &[&str]) -> Vec<String> {
    let files = assets.iter().enumerate().map(|(index, text)| (format!("{index}.ron"), *text));
    let project = throughline_schemas::Project::load(files.chain([("project.ron".into(), "Project(format: 1)")]));
    Analysis::of(project).problems.iter().map(|problem| format!("{} at {}", problem.code.name, problem.site)).collect()
}
