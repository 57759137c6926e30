//! No reduction changes a verdict.

use throughline_prove::{Limit, Reductions, Report, Settings, Verdict};
use throughline_schemas::Project;

use crate::rules::{buttons, exit_if, game};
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
    let ([slicing, partial_order, shortcuts, ..], argued) = compare(random::project, 480);
    assert!(slicing >= 50 && partial_order >= 10 && shortcuts >= 5 && argued >= 20);
}

#[test]
fn each_reduction_and_all_together_give_the_plain_searchs_verdicts_in_tangles_of_flags() {
    let ([slicing, partial_order, ..], argued) = compare(random::tangle, 800);
    assert!(slicing >= 100 && partial_order >= 100 && argued >= 20);
}

#[test]
fn each_reduction_and_all_together_give_the_plain_searchs_verdicts_in_mazes_with_a_dial() {
    let (_, argued) = compare(random::maze, 400);
    assert!(argued >= 50);
}

#[test]
fn each_reduction_and_all_together_give_the_plain_searchs_verdicts_among_solids_that_come_and_go() {
    let (_, argued) = compare(random::hall, 150);
    assert!(argued >= 20);
}

#[test]
fn a_match_that_is_not_played_out_has_the_verdict_of_one_that_is() {
    let ([_, _, shortcuts, ..], _) = compare(random::bout, 260);
    assert!(shortcuts >= 50);
}

/// In this project, a volume turns itself off and on again by chance, among others that roll.
#[test]
fn a_step_that_keeps_setting_itself_off_is_given_up_on_before_it_fills_the_memory() {
    let (files, project) = random::project(2500);
    let players = Some(random::players(2500));
    let report = proof_with(
        &project,
        &Settings { reductions: Reductions::NONE, max_states: 600, players, ..Settings::default() },
    );
    let is_given_up = |it: &Verdict| matches!(it, Verdict::NotProven(doubt) if doubt.limit == Limit::Outcomes);
    assert!(verdicts(&report).any(is_given_up), "{}\n{files}", report.verdict);
}

/// What the argument settles, it settles as the plain search does. Counts what it has proven, and what refuted.
fn compare_the_argument(plain: &Report, argued: &Report, settled: &mut [usize; 2], case: &str) {
    let is_settled = |verdict: &Verdict| !matches!(verdict, Verdict::NotProven(_));
    for (wanted, found) in verdicts(plain).zip(verdicts(argued)).filter(|(a, b)| is_settled(a) && is_settled(b)) {
        assert_eq!(wanted.word(), found.word(), "{}\n{}\n{case}", said(wanted), said(found));
        settled[usize::from(found.stuck().is_some())] += 1;
    }
    for (one, other) in [(plain, argued), (argued, plain)] {
        for content in &one.unreachable {
            assert!(other.unreachable.contains(content) || other.undecided.contains(content), "{content:?}\n{case}");
        }
    }
}

/// Returns in how many cases each reduction left states out, and how many the argument settled of the verdict that it gave
/// least. `THROUGHLINE_CASES=5000` tries more.
fn compare(generate: fn(u64) -> (String, Project), cases: u64) -> ([usize; 5], usize) {
    let (mut proven, mut stuck_later, mut fewer, mut argued) = (0, 0, [0; 5], [0; 2]);
    for seed in random::seeds(cases) {
        let (files, project) = generate(seed);
        let run = |reductions, max_states| {
            proof_with(
                &project,
                &Settings { reductions, max_states, players: Some(random::players(seed)), ..Settings::default() },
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
        // With one state to search, all is left to the argument and the hunt.
        let alone = run(Reductions { argument: true, ..Reductions::NONE }, 1);
        compare_the_argument(&plain, &alone, &mut argued, &format!("seed {seed}\n{files}"));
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
    println!("{proven} proven, {stuck_later} stuck after some step; fewer states in {fewer:?}; argued {argued:?}");
    // The cases must not be so trivial, or so large, that nothing is compared.
    assert!(proven >= 20 && stuck_later >= 20 && fewer[3] == 0);
    (fewer, argued[0].min(argued[1]))
}

#[test]
fn a_step_is_tried_before_one_that_would_rule_it_out() {
    let level = buttons(&[
        ("pay", r#"effects: [AddTag("a")]"#),
        ("cheat", r#"who: Not(HasTag("a")), effects: [AddTag("b")]"#),
        ("sign", r#"who: Not(HasTag("b")), effects: [SetVariable(variable: "signed", to: "true")]"#),
    ]);
    let referee = r#"Flow(id: "referee", start: "s", automatic: true, states: [
        (id: "s", transitions: [(to: "t", guard: All([HasTag("a"), Expression("signed")]))]), (id: "t", on_enter: [EndGame("end")])])"#;
    assert_eq!(
        trace(&proof(&game(r#"variables: [(id: "signed", holds: Bool())]"#, &level, &[referee])).verdict),
        ["click cheat"]
    );
}

#[test]
fn where_a_crate_was_pushed_is_not_forgotten_while_it_is_still_needed() {
    let level = r#"rooms: [(id: "hall", size: (20, 3, 4))], spawn_points: [(id: "in", position: (-8, 0, 0))],
        volumes: [(id: "pit", position: (5, 1, 0), shape: Box(size: (10, 2, 6)), hooks: [(id: "fall", on: Enter, effects: [Teleport("in")])])],
        objects: [(id: "crate", position: (-0.1, 0.9, 0), scale: (0.2, 0.2, 0.2), reach: 0.5, interactions: [
            (id: "shove", on: Push, once: true, effects: [AddTag("a")]), (id: "open", on: Click, once: true, who: HasTag("a"), effects: [EndGame("end")])])]"#;
    assert_ne!(proof(&game("", level, &[])).verdict.word(), "proven");
    // With a way to win that leaves the crate alone, only the search can tell.
    let optional = level.replace(r#"who: HasTag("a"),"#, r#"who: Any([HasTag("a"), Not(HasTag("a"))]),"#);
    assert_ne!(proof(&game("", &optional, &[])).verdict.word(), "proven");
}

#[test]
fn a_match_that_winds_its_rounds_back_is_played_out() {
    let verdict = |effects: &str| {
        let level = format!(
            r#"Level(id: "level", {}, volumes: [(id: "ring", position: (0, 9, 0), shape: Sphere(radius: 1), tags: ["minigame=duel", "map=yard"], hooks: [
                (id: "go", on: PhaseStart(STARTING), effects: [SetMinigamePhase(ACTIVE), SetRound(To("1"))]),
                (id: "again", on: RoundStart, conditions: [CurrentRound(MoreThan("1"))], effects: [{effects}])])])"#,
            buttons(&[("desk", r#"effects: [JoinMinigameQueue("duel")]"#)])
        );
        let duel = r#"Minigame(id: "duel", min_players: 1, rounds: 2, round_length: 5)"#;
        proof(&Project::load([("project.ron", "Project(format: 2)"), ("level.ron", &level), ("duel.ron", duel)]))
            .verdict
            .word()
    };
    assert_eq!([verdict(""), verdict(r#"SetRound(To("1"))"#)], ["proven", "stuck"]);
}

#[test]
fn one_state_is_searched_again_where_its_timers_can_stand_otherwise() {
    let long = r#"Timeline(id: "long", duration: 10, on_end: [AddTag("a")])"#;
    let short = r#"Timeline(id: "short", duration: 5, on_end: [If(condition: HasTag("a"), then: [AddTag("b")])])"#;
    let light = |from: u8, to: u8, fuses: &[&str]| {
        let runs = Vec::from_iter(fuses.iter().map(|it| format!(r#"RunTimeline(timeline: "{it}")"#))).join(", ");
        format!(
            r#"who: Expression("lit == {from} and not has_tag(a)"), effects: [SetVariable(variable: "lit", to: "{to}"), {runs}]"#
        )
    };
    let level = buttons(&[
        ("both", &light(0, 2, &["long", "short"])),
        ("first", &light(0, 1, &["long"])),
        ("second", &light(1, 2, &["short"])),
        ("exit", &exit_if("not has_tag(b)")),
    ]);
    let verdict = proof(&game(r#"variables: [(id: "lit", holds: Int())]"#, &level, &[long, short])).verdict;
    assert!(trace(&verdict).contains(&"click second"));
}

#[test]
fn timers_that_are_alike_each_go_off() {
    let order = r#"who: Expression("served == 0"), effects: [After(delay: 5, effects: [SetVariable(variable: "served", to: "served + 1")])]"#;
    let level = buttons(&[("order", order), ("exit", &exit_if("served < 3"))]);
    let verdict = proof(&game(r#"variables: [(id: "served", holds: Int())]"#, &level, &[])).verdict;
    assert_eq!(trace(&verdict).iter().filter(|line| **line == "click order").count(), 3);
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
