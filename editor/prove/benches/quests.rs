//! Independent quests of four stages: ten of them with no reduction, and fifty with all.
//!
//! Each is measured as a project that is judged by its quests, and with an ending that waits for all of them.

#[path = "../tests/prove/quests.rs"]
mod quests;

use std::time::Instant;

use throughline_prove::{Reductions, Report, Settings, prove};
use throughline_runtime::Program;

const RUNS: usize = 3;

/// The report, and the median of the seconds that it took.
fn measure(count: usize, with_ending: bool, reductions: Reductions) -> (Report, f64, usize) {
    let project = quests::independent(count, with_ending, None);
    let program = Program::compile(&project).expect("the generated project compiles");
    let settings = Settings { reductions, ..Settings::default() };
    let mut runs = Vec::from_iter((0..RUNS).map(|_| {
        let (started, states) = (Instant::now(), std::cell::Cell::new(0));
        let report = prove(&project, &program, &Default::default(), &settings, &|progress| {
            states.set(progress.states);
            true
        });
        assert!(report.verdict.proven().is_some(), "{:?}", report.verdict);
        (report, started.elapsed().as_secs_f64(), states.get())
    }));
    runs.sort_by(|a, b| a.1.total_cmp(&b.1));
    runs.swap_remove(RUNS / 2)
}

fn main() {
    for (with_ending, name) in [(false, "judged by the quests"), (true, "with an ending")] {
        let (report, seconds, states) = measure(10, with_ending, Reductions { memory: true, ..Reductions::NONE });
        assert_eq!(report.states, 4usize.pow(10));
        let (bytes, largest) = report.largest_search;
        println!(
            "10 quests, unreduced, {name}: {states} states in {seconds:.2} s, {:.0} a second, {} bytes each",
            states as f64 / seconds,
            bytes / largest
        );
        let (_, seconds, states) = measure(50, with_ending, Reductions::ALL);
        println!("50 quests, {name}: {states} states in {seconds:.3} s");
    }
    if std::env::args().any(|it| it == "--forgetful") {
        let (_, seconds, states) = measure(8, false, Reductions::NONE);
        println!("8 quests, with no step remembered: {:.0} states a second", states as f64 / seconds);
    }
}
