//! No reduction changes a verdict.

use throughline_prove::{Limit, Reductions, Report, Settings, Verdict};
use throughline_schemas::Project;

use crate::{proof, proof_with, quests, random, said, trace};

const EACH_AND_ALL: [Reductions; 5] = [
    Reductions { slicing: true, ..Reductions::NONE },
    Reductions { partial_order: true, ..Reductions::NONE },
    Reductions { shortcuts: true, ..Reductions::NONE },
    Reductions { memory: true, ..Reductions::NONE },
    Reductions::ALL,
];

fn verdicts(report: &Report) -> impl Iterator<Item = &Verdict> {
    [&report.verdict].into_iter().chain(report.parts.iter().map(|part| &part.verdict))
}

fn is_cut_short(report: &Report) -> bool {
    verdicts(report)
        .any(|it| matches!(it, Verdict::NotProven(doubt) if matches!(doubt.limit, Limit::States | Limit::Outcomes)))
}

#[test]
fn each_reduction_and_all_together_give_the_plain_searchs_verdicts_in_projects_of_every_system() {
    let [slicing, partial_order, shortcuts, ..] = compare(random::project, random::PROJECTS);
    assert!(slicing >= 50 && partial_order >= 10 && shortcuts >= 5);
}

#[test]
fn each_reduction_and_all_together_give_the_plain_searchs_verdicts_in_tangles_of_flags() {
    let [slicing, partial_order, ..] = compare(random::tangle, 800);
    assert!(slicing >= 100 && partial_order >= 100);
}

/// Returns in how many cases each reduction left states out. `THROUGHLINE_CASES=5000` tries more.
fn compare(generate: fn(u64) -> (String, Project), cases: u64) -> [usize; 5] {
    let (mut proven, mut stuck_later, mut fewer) = (0, 0, [0; 5]);
    for seed in random::seeds(cases) {
        let (files, project) = generate(seed);
        let run = |reductions, max_states| {
            proof_with(
                &project,
                &Settings {
                    reductions,
                    max_states,
                    players: Some(1 + u32::from(seed % 5 == 0)),
                    ..Settings::default()
                },
            )
        };
        let plain = run(Reductions::NONE, 600);
        // Slicing can leave out a volume that the plain search cannot follow, and so have a verdict where that has none.
        let cannot_follow =
            |it: &Verdict| matches!(it, Verdict::NotProven(doubt) if matches!(doubt.limit, Limit::Noticed { .. }));
        if is_cut_short(&plain) || verdicts(&plain).any(cannot_follow) {
            continue;
        }
        proven += usize::from(plain.verdict.proven().is_some());
        stuck_later += usize::from(verdicts(&plain).filter_map(Verdict::stuck).any(|it| it.fatal_step.is_some()));
        for (reductions, fewer) in EACH_AND_ALL.into_iter().zip(&mut fewer) {
            let mut reduced = run(reductions, 600);
            // A search that is cut short can come upon a dead end by luck, and another upon one that takes more to confirm.
            if is_cut_short(&reduced) && verdicts(&plain).filter_map(Verdict::stuck).any(|it| !it.is_shortest) {
                reduced = run(reductions, 20_000);
            }
            let [wanted, found] = [&plain, &reduced].map(|it| Vec::from_iter(verdicts(it).map(Verdict::word)));
            let [before, after] = [&plain, &reduced].map(|it| Vec::from_iter(verdicts(it).map(said)));
            assert_eq!(wanted, found, "seed {seed}, {reductions:?}\n{before:?}\n{after:?}\n{files}");
            if plain.undecided.is_empty() && reduced.undecided.is_empty() {
                assert_eq!(plain.unreachable, reduced.unreachable, "seed {seed}, {reductions:?}\n{files}");
            }
            let states = |report: &Report| report.parts.iter().map(|part| part.states).sum::<usize>() + report.states;
            *fewer += usize::from(states(&reduced) < states(&plain));
        }
    }
    println!("{proven} proven, {stuck_later} stuck after some step; fewer states in {fewer:?}");
    // The cases must not be so trivial, or so large, that nothing is compared.
    assert!(proven >= 20 && stuck_later >= 20 && fewer[3] == 0);
    fewer
}

#[test]
fn the_plain_search_has_every_state_of_independent_quests() {
    let settings = Settings { reductions: Reductions::NONE, ..Settings::default() };
    assert_eq!(proof_with(&quests::independent(4, false, None), &settings).states, 4usize.pow(4));
}

#[test]
fn fifty_independent_quests_take_a_few_states_each() {
    for with_ending in [false, true] {
        let report = proof(&quests::independent(50, with_ending, None));
        assert!(verdicts(&report).all(|it| it.proven().is_some()) && report.states <= 200, "{}", report.states);
    }
}

#[test]
fn one_spoilt_quest_among_fifty_has_a_trace_of_one_step() {
    for with_ending in [false, true] {
        let report = proof_with(
            &quests::independent(50, with_ending, Some(37)),
            &Settings { max_states: 5_000, ..Settings::default() },
        );
        assert_eq!(trace(&report.verdict), ["click lever_37_1"]);
        assert_eq!(report.parts.iter().filter(|part| part.verdict.stuck().is_some()).count(), 1);
    }
}
