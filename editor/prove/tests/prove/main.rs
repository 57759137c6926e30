//! Proofs, through the API that the command line and the window use.
#![expect(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

mod brute_force;
mod carrying;
mod chance;
mod chart;
mod cutscenes;
mod large;
mod levels;
mod limits;
mod planted;
mod plays;
mod prospects;
mod quests;
mod random;
mod reductions;
mod rules;
mod solids;
mod space;
mod stage_plays;
mod story;
mod time;
mod winning;

use throughline_prove::{Reach, Report, Settings, Verdict, prove};
use throughline_runtime::Program;
use throughline_samples::Sample;
use throughline_schemas::Project;
use throughline_schemas::site::Site;
use throughline_stage::run_playtest;

/// The editor's own. With the system's, a fifth of these tests' time goes on allocating.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A sample with some text replaced. Runs of white space in its files count as one space.
fn edited(sample: &str, edits: &[(&str, &str)]) -> Project {
    let files = Sample::named(sample).unwrap().assets().into_iter().filter(|(path, _)| !path.starts_with("playtests"));
    let flat = |bytes| Vec::from_iter(str::from_utf8(bytes).unwrap().split_whitespace()).join(" ");
    let mut files = Vec::from_iter(files.map(|(path, bytes)| (path, flat(bytes))));
    for (from, to) in edits {
        let (_, text) = files.iter_mut().find(|(_, text)| text.contains(from)).unwrap_or_else(|| panic!("no `{from}`"));
        *text = text.replacen(from, to, 1);
    }
    Project::load(files)
}

/// Every play in the report has passed as a playtest.
fn proof_with(project: &Project, settings: &Settings) -> Report {
    let program = Program::compile(project).unwrap();
    let report = prove(project, &program, &Default::default(), settings, &|_| true);
    let verdicts = [&report.verdict].into_iter().chain(report.parts.iter().map(|part| &part.verdict));
    let mut playtests =
        Vec::from_iter(verdicts.filter(|it| !matches!(it, Verdict::NotProven(_))).filter_map(Verdict::playtest));
    for ending in &report.endings {
        playtests.extend(ending.lost_by.as_ref().map(|stuck| &stuck.playtest));
        playtests.extend(if let Reach::Reached(playtest) = &ending.reach { Some(playtest) } else { None });
    }
    for playtest in playtests {
        let failure =
            run_playtest(project, &program, &Default::default(), &Site::of(&"trace.ron".into()), playtest).failure;
        assert!(failure.is_none(), "{failure:?} in {playtest:?}");
    }
    report
}

fn proof(project: &Project) -> Report {
    proof_with(project, &Settings::default())
}

/// The verdict, and the reason for it.
fn said(verdict: &Verdict) -> String {
    verdict.to_string()
}

fn winning_play(verdict: &Verdict) -> Vec<&str> {
    throughline_prove::commands(&verdict.proven().unwrap_or_else(|| panic!("{verdict}")).playtest).collect()
}

#[track_caller]
fn trace(verdict: &Verdict) -> Vec<&str> {
    verdict.stuck().unwrap_or_else(|| panic!("{verdict}")).trace().collect()
}
