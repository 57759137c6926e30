//! Validation: what the compiler refuses, and the rules about content that compiles but cannot be what was meant.

mod completion;
mod graphs;
mod links;
mod rules;

use throughline_runtime::Program;
use throughline_runtime::internal::compile;
use throughline_schemas::Project;
use throughline_schemas::names::Names;
use throughline_schemas::problem::Problem;

pub use crate::rules::node_gone::CODE as NODE_GONE;

pub use crate::completion::Completion;
pub use crate::links::Links;

/// All that is known about one state of a project.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub project: Project,
    /// Lacks whatever an error is about.
    pub program: Program,
    /// Errors first, and then in the order of their sites.
    pub problems: Vec<Problem>,
}

impl Analysis {
    pub fn of(project: Project) -> Self {
        let (program, problems) = compile(&project);
        let mut analysis = Self { project, program, problems };
        // The rules reason from what is absent, and an unreadable file may hold anything.
        if analysis.project.broken.is_empty() {
            let found: Vec<_> = rules::ALL.iter().flat_map(|rule| rule(&analysis)).collect();
            analysis.problems.extend(found);
        }
        analysis.problems.sort_by(|a, b| (a.code.severity, &a.site).cmp(&(b.code.severity, &b.site)));
        analysis
    }

    pub fn names(&self) -> &Names {
        &self.program.compiled().names
    }

    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.is_error())
    }
}
