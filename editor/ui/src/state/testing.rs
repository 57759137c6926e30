//! The playtests and the proof: those that are running, and what the last of them found.

use std::collections::BTreeMap;

use throughline_check::Analysis;
use throughline_schemas::Project;
use throughline_schemas::content::Playtest;
use throughline_schemas::site::Site;
use throughline_stage::{Coverage, Failure, run_playtest};

use super::Proving;
use crate::jobs::Job;

#[derive(Default)]
pub struct Testing {
    /// Whether what no playtest reached is shaded. While it is, the playtests run again after each edit.
    pub shading: bool,
    pub results: Option<Results>,
    pub job: Option<Job<Results>>,
    /// The project has changed since the playtests were last started.
    pub stale: bool,
    pub proving: Proving,
    pub scouting: Scouting,
}

/// The search for plays that is under way, or what came of the last one.
#[derive(Default)]
pub struct Scouting {
    pub job: Option<Job<Scouted>>,
    pub doing: String,
    pub finding: Option<Finding>,
}

/// It stays on the screen until it is dismissed, since the author may have looked away.
pub struct Finding {
    pub text: String,
    pub missed: Vec<throughline_prove::Content>,
    /// A play that bears it out.
    pub way: Option<Playtest>,
    /// It is about the run, and goes if that is stopped or rewound to before this moment.
    pub holds_from: Option<throughline_runtime::Time>,
}

impl Finding {
    pub fn text(text: String) -> Self {
        Self { text, missed: Vec::new(), way: None, holds_from: None }
    }
}

pub enum Scouted {
    /// With what it is a way to.
    Way(String, throughline_prove::Reach),
    Tours(throughline_prove::Playtests),
    /// With the moment that it is from.
    Prospect(throughline_runtime::Time, throughline_prove::Prospect),
}

pub struct Results {
    pub analysis: Analysis,
    /// By the playtests' ids.
    pub failures: BTreeMap<String, Option<Failure>>,
    pub coverage: Coverage,
}

impl Testing {
    pub fn run_all(&mut self, ctx: &egui::Context, analysis: &Analysis) {
        let analysis = analysis.clone();
        self.stale = false;
        self.job = Some(Job::spawn(ctx, |progress| {
            let (mut failures, mut coverage) = (BTreeMap::new(), Coverage::default());
            progress.expect(analysis.project.all::<Playtest>().count());
            for (site, playtest) in analysis.project.all::<Playtest>().take_while(|_| progress.step()) {
                let report = run_playtest(&analysis.project, &analysis.program, &analysis.worlds, &site, playtest);
                coverage.add(&analysis.program, &report.outputs);
                failures.insert(playtest.id.to_string(), report.failure);
            }
            Results { analysis, failures, coverage }
        }));
    }

    pub fn tick(&mut self, ctx: &egui::Context, analysis: &Analysis) {
        self.results = Job::finish(&mut self.job).or(self.results.take());
        self.proving.tick(analysis);
        let is_due = self.stale || self.results.is_none();
        if self.shading && is_due && self.job.is_none() && analysis.errors().next().is_none() {
            self.run_all(ctx, analysis);
        }
    }

    pub fn shades_anything(&self) -> bool {
        self.shading || self.proving.unreachable().is_some()
    }

    /// Whether something is to be shaded, because no play can reach it or no playtest did.
    pub fn is_shaded(&self, project: &Project, site: &Site) -> bool {
        let results = self.results.as_ref().filter(|_| self.shading);
        self.proving.unreachable().is_some_and(|unreachable| unreachable.contains(site))
            || results.is_some_and(|results| results.coverage.reached(project, site) == Some(false))
    }
}
