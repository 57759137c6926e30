//! `check --fix`: makes the fixes that guess nothing, and saves them.

use std::collections::BTreeSet;

use throughline_check::{Analysis, Fix, Rule};
use throughline_document::{Document, FileError, Overwrite};
use throughline_schemas::problem::Problem;
use throughline_schemas::site::FilePath;
use throughline_schemas::{Project, text};

pub struct Attempt {
    pub problem: Problem,
    pub label: String,
    /// The file whose comments the fix would have removed, so that it was not made.
    pub held_back_by: Option<FilePath>,
}

/// Leaves `analysis` up to date with the saved files.
pub fn mend(document: &mut Document, analysis: &mut Analysis, overwrite: Overwrite) -> Result<Vec<Attempt>, FileError> {
    let has_comments =
        |file: &str, asset| text::has_comments(&text::decode(document.source(file).unwrap_or_default()).0, asset);
    let protected = document
        .project()
        .assets
        .iter()
        .filter(|(file, asset)| overwrite == Overwrite::Carefully && has_comments(file, asset));
    let protected: BTreeSet<_> = protected.map(|(file, _)| file.clone()).collect();

    let mut attempts = Vec::new();
    // One code at a time, since one kind of fix may move or mend another's problem. Errors hold warnings back, so they go first.
    let mut rules = Rule::all();
    rules.sort_by_key(|rule| rule.code.severity);
    for rule in rules {
        let mut project = analysis.project.clone();
        let first = attempts.len();
        // From the back, as `Fix::apply_all` goes.
        for problem in analysis.problems.iter().rev().filter(|problem| problem.code == rule.code) {
            let fix = analysis.fix(problem).filter(|fix| fix.safe);
            attempts.extend(fix.and_then(|fix| attempt(problem, fix, &mut project, &protected)));
        }
        attempts[first..].reverse();
        if project != analysis.project {
            *analysis = analysis.of_edited(project)();
        }
    }
    document.transact("Fix problems", |draft| {
        draft.project = analysis.project.clone();
        Some(())
    });
    document.save(overwrite)?;
    Ok(attempts)
}

fn attempt(problem: &Problem, fix: Fix, project: &mut Project, protected: &BTreeSet<FilePath>) -> Option<Attempt> {
    let (mut fixed, label) = (project.clone(), fix.label.clone());
    Fix::apply_all(vec![fix], &mut fixed)?;
    let held_back_by = protected.iter().find(|file| fixed.assets.get(*file) != project.assets.get(*file)).cloned();
    if held_back_by.is_none() {
        *project = fixed;
    }
    Some(Attempt { problem: problem.clone(), label, held_back_by })
}
