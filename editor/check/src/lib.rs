//! Validation: what the compiler refuses, and the rules about content that compiles but cannot be what was meant.

mod calls;
mod completion;
mod doubts;
mod fix;
mod graphs;
mod lifecycle;
mod links;
mod mentions;
mod playerless;
mod rooms;
mod rule;
mod rules;
mod satisfy;
mod story;
mod surveys;
#[cfg(test)]
mod testing;
mod translations;
mod usage;
mod waivers;
mod ways;
mod wording;

use std::sync::Arc;

use rayon::prelude::*;
use throughline_runtime::Program;
use throughline_runtime::internal::{compile_named, compile_translated};
use throughline_schemas::Project;
use throughline_schemas::content::{MANIFEST_FILE, Translation};
use throughline_schemas::names::Names;
use throughline_schemas::problem::{Code, Problem, Severity};
use throughline_schemas::site::Site;
use throughline_world::Worlds;

pub use crate::completion::Completion;
use crate::doubts::Doubts;
pub use crate::fix::Fix;
pub use crate::lifecycle::Driver;
pub use crate::links::Links;
use crate::mentions::Mentions;
pub use crate::rule::Rule;
pub use crate::rules::unknown_language::doubt_about_language;
pub use crate::story::{Story, StoryLink, StoryPart};
pub use crate::surveys::Survey;
pub use crate::waivers::{Waived, waive};
pub use crate::ways::{Way, ways};

pub const MISSING_ACTIVE_PHASE: Code = rules::missing_active_phase::RULE.code;
pub const ROUNDS_NEVER_START: Code = rules::rounds_never_start::RULE.code;
pub const NODE_GONE: Code = rules::node_gone::RULE.code;
pub const PLAYTEST_FAILED: Code = rules::playtest_failed::RULE.code;

/// In a prefab's part, these come of where one instance is or of what it is given, so they are that instance's.
const OF_AN_INSTANCE: [Code; 5] = [
    rules::needs_player::RULE.code,
    rules::off_the_floor::RULE.code,
    rules::out_of_reach::RULE.code,
    rules::spawn_outside_rooms::RULE.code,
    rules::teleport_into_trigger::RULE.code,
];

/// All that is known about one state of a project.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// As it was written. While the rules run, it is expanded: it has its prefabs' parts too.
    pub project: Project,
    /// Lacks whatever an error is about.
    pub program: Program,
    /// Errors first, and then in the order of their sites. While the rules run, these are the compiler's.
    pub problems: Vec<Problem>,
    pub waived: Vec<Waived>,
    /// Its levels' worlds, and the files that those are read from.
    pub worlds: Worlds,
    surveys: Vec<Arc<Survey>>,
    doubts: Doubts,
    mentions: Arc<Mentions>,
}

impl Analysis {
    /// For a project that has no files but its assets.
    pub fn of(project: Project) -> Self {
        Self::with_worlds(project, Worlds::default())
    }

    pub fn with_worlds(project: Project, worlds: Worlds) -> Self {
        Self::after(project, worlds, Names::of, &Mentions::default(), |_| {})
    }

    /// The analysis of a later state of the project, to be run on any thread. It reuses what it can of this one.
    pub fn of_edited(&self, project: Project) -> impl FnOnce() -> Self + Send + use<> {
        self.of_edited_in_stages(project, |_| {})
    }

    /// As [`Self::of_edited`]. `on_compiled` is given it before the rules run, with only the compiler's problems.
    pub fn of_edited_in_stages<F: FnOnce(Self) + Send>(
        &self,
        project: Project,
        on_compiled: F,
    ) -> impl FnOnce() -> Self + Send + use<F> {
        let (earlier, program, mentions) = (self.project.clone(), self.program.clone(), self.mentions.clone());
        let worlds = self.worlds.clone();
        move || {
            let compiled = program.compiled();
            Self::after(
                project,
                worlds,
                |project| compiled.names.after(&compiled.expansion.over(&earlier), project),
                &mentions,
                on_compiled,
            )
        }
    }

    fn after(
        project: Project,
        worlds: Worlds,
        names: impl FnOnce(&Project) -> Names + Send,
        earlier: &Mentions,
        on_compiled: impl FnOnce(Self),
    ) -> Self {
        let ((program, problems), mentions) =
            rayon::join(|| compile_named(&project, names), || Arc::new(earlier.after(&project)));
        let doubts = Doubts::of(&project, &problems);
        let (authored, expansion) = (project, program.compiled().expansion.clone());
        let project = expansion.over(&authored);
        let mut analysis =
            Self { project, program, problems, waived: Vec::new(), worlds, surveys: Vec::new(), doubts, mentions };
        analysis.surveys = analysis.survey_levels();
        analysis.sort_problems();
        on_compiled(Self { project: authored.clone(), ..analysis.clone() });
        let mut found: Vec<_> = rules::ALL.par_iter().flat_map_iter(|rule| rule.find(&analysis)).collect();
        for problem in found.iter_mut().filter(|it| OF_AN_INSTANCE.contains(&it.code)) {
            if let Some(instance) = expansion.instance(&problem.site) {
                problem.site = instance.join("look");
            }
        }
        expansion.trace_back(&mut found);
        analysis.project = authored;
        analysis.problems.extend(found);
        analysis.apply_waivers();
        analysis.sort_problems();
        analysis
    }

    fn sort_problems(&mut self) {
        let start = |problem: &Problem| problem.range.as_ref().map(|range| range.start);
        self.problems.sort_by(|a, b| (a.code.severity, &a.site, start(a)).cmp(&(b.code.severity, &b.site, start(b))));
    }

    /// The project and its program as players of another language get them.
    pub fn translated(&self, translation: &Translation) -> (Project, Program) {
        let (project, (program, _)) = compile_translated(&self.project, Some(translation));
        (project, program)
    }

    pub fn names(&self) -> &Names {
        &self.program.compiled().names
    }

    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.is_error())
    }

    /// The errors that keep the project from being played. A map that cannot start is the runtime's to refuse, and a
    /// translation that does not fit is passed over.
    pub fn blockers(&self) -> impl Iterator<Item = &Problem> {
        self.errors()
            .filter(|problem| ![MISSING_ACTIVE_PHASE, rules::placeholder_mismatch::RULE.code].contains(&problem.code))
    }

    /// The first of the gravest problems at or within a site. It is quick however many there are.
    pub fn worst(&self, site: &Site) -> Option<&Problem> {
        [Severity::Error, Severity::Warning].into_iter().find_map(|severity| {
            let first = self.problems.partition_point(|it| (it.code.severity, &it.site) < (severity, site));
            self.problems.get(first).filter(|it| it.code.severity == severity && site.contains(&it.site))
        })
    }

    /// Otherwise all that is in it would seem to be missing.
    fn knows_the_played_level(&self) -> bool {
        !self.has_error(&Site::of(&MANIFEST_FILE.into()).join("start_level"))
    }

    fn has_error(&self, site: &Site) -> bool {
        let authored = self.program.compiled().expansion.authored(site);
        self.worst(authored.as_ref().unwrap_or(site)).is_some_and(Problem::is_error)
    }
}
