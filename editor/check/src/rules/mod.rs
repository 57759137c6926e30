//! One file for each rule.

mod dead_end;
mod missing_mission_part;
mod no_spawn_point;
pub mod node_gone;
mod past_the_end;
mod shadowed_transition;
mod signal_never_raised;
mod too_few_poses;
mod unreachable;

use throughline_schemas::problem::Problem;

use crate::Analysis;

pub const ALL: &[fn(&Analysis) -> Vec<Problem>] = &[
    dead_end::check,
    missing_mission_part::check,
    no_spawn_point::check,
    node_gone::check,
    past_the_end::check,
    shadowed_transition::check,
    signal_never_raised::check,
    too_few_poses::check,
    unreachable::check,
];

/// The problems of a project of these assets, each as its code and its site.
#[cfg(test)]
fn problems(assets: &[&str]) -> Vec<String> {
    let files = assets.iter().enumerate().map(|(index, text)| (format!("{index}.ron"), *text));
    let project = throughline_schemas::Project::load(files.chain([("project.ron".into(), "Project(format: 1)")]));
    Analysis::of(project).problems.iter().map(|problem| format!("{} at {}", problem.code.name, problem.site)).collect()
}
