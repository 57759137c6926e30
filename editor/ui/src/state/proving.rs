//! The proof that is under way, and the last one that was finished.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use throughline_check::Analysis;
use throughline_prove::{Report, Settings, prove};
use throughline_schemas::Project;
use throughline_schemas::content::Asset;
use throughline_schemas::site::Site;

use crate::jobs::Job;

/// What is being searched for, and how many states there have been.
type Headway = Arc<Mutex<(String, usize)>>;

#[derive(Default)]
pub struct Proving {
    pub settings: Settings,
    job: Option<Job<Proof>>,
    headway: Headway,
    pub proof: Option<Proof>,
}

pub struct Proof {
    pub report: Report,
    unreachable: HashSet<Site>,
    analysis: Analysis,
    /// The project has changed since it was started.
    pub stale: bool,
    pub settings: Settings,
    pub finished: Instant,
}

impl Proving {
    pub fn start(&mut self, ctx: &egui::Context, analysis: &Analysis) {
        let allowed = analysis.program.compiled().players.clone().unwrap_or(1..=1);
        self.settings.players.take_if(|players| !allowed.contains(players));
        self.headway = Headway::default();
        let (analysis, settings, headway) = (analysis.clone(), self.settings.clone(), self.headway.clone());
        self.job = Some(Job::spawn(ctx, move |progress| {
            let report = prove(&analysis.project, &analysis.program, &analysis.worlds, &settings, &|now| {
                let (doing, states) = &mut *headway.lock().unwrap_or_else(PoisonError::into_inner);
                now.doing.clone_into(doing);
                *states = now.states;
                progress.step()
            });
            let unreachable = report.unreachable.iter().map(|content| content.site.clone()).collect();
            Proof { report, unreachable, analysis, stale: false, settings, finished: Instant::now() }
        }));
    }

    pub fn cancel(&mut self) {
        self.job = None;
    }

    /// `None` unless a proof is under way.
    pub fn headway(&self) -> Option<(String, usize)> {
        self.job.as_ref().map(|_| self.headway.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }

    pub fn tick(&mut self, analysis: &Analysis) {
        self.proof = Job::finish(&mut self.job).or(self.proof.take());
        if let Some(proof) = &mut self.proof {
            let has_changed =
                |proof: &Proof| !std::ptr::eq(proof.analysis.program.compiled(), analysis.program.compiled());
            if !proof.stale
                && has_changed(proof)
                && differ_only_in_playtests(&proof.analysis.project, &analysis.project)
            {
                proof.analysis = analysis.clone();
            }
            proof.stale = has_changed(proof);
        }
    }

    /// What no play reaches. After an edit that is no longer known.
    pub fn unreachable(&self) -> Option<&HashSet<Site>> {
        self.proof.as_ref().filter(|proof| !proof.stale).map(|proof| &proof.unreachable).filter(|it| !it.is_empty())
    }
}

fn differ_only_in_playtests(a: &Project, b: &Project) -> bool {
    let [own, other] = [a, b].map(|project| project.assets.iter().filter(|(_, it)| !matches!(it, Asset::Playtest(_))));
    a.assets != b.assets && own.eq(other)
}
