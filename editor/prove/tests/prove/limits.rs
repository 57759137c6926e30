//! Where there is no answer, the verdict says so, and why.

use std::time::Duration;

use throughline_prove::{Doubt, Limit, Report, Settings, Verdict, prove};
use throughline_runtime::Program;
use throughline_schemas::Project;

use crate::rules::{buttons, exit_if, game};
use crate::{proof, proof_with, said, trace};

/// `gold` goes up and down without end.
fn endless(more: &[(&str, &str)]) -> Project {
    let (earn, spend) = (
        r#"effects: [SetVariable(variable: "gold", to: "gold + 1")]"#,
        r#"effects: [SetVariable(variable: "gold", to: "gold - 1")]"#,
    );
    let exit = exit_if("gold == 2 and not has_tag(b)");
    let level = buttons(&[&[("earn", earn), ("spend", spend), ("exit", &exit)], more].concat());
    game(r#"variables: [(id: "gold", holds: Int())]"#, &level, &[])
}

fn doubt(report: &Report) -> &Doubt {
    let Verdict::NotProven(doubt) = &report.verdict else { panic!("{}", said(&report.verdict)) };
    doubt
}

#[test]
fn each_limit_gives_not_proven_and_the_variable_to_blame() {
    let limits = [
        (Settings { max_states: 500, ..Settings::default() }, Limit::States),
        (Settings { max_memory: 1 << 20, ..Settings::default() }, Limit::Memory),
    ];
    for (settings, limit) in limits {
        let report = proof_with(&endless(&[]), &settings);
        assert_eq!((&doubt(&report).limit, &*doubt(&report).suspects[0].name), (&limit, "`gold`"));
        assert!(report.states <= settings.max_states);
    }
    let report = proof_with(&endless(&[]), &Settings { time_limit: Some(Duration::ZERO), ..Settings::default() });
    assert_eq!(doubt(&report).limit, Limit::Time);
    assert!(report.unreachable.is_empty() && !report.undecided.is_empty());
}

#[test]
fn a_proof_can_be_cancelled() {
    let project = endless(&[]);
    let report =
        prove(&project, &Program::compile(&project).unwrap(), &Default::default(), &Settings::default(), &|it| {
            it.states < 100
        });
    assert_eq!(doubt(&report).limit, Limit::Cancelled);
}

#[test]
fn a_dead_end_is_reported_even_where_the_search_is_cut_short() {
    let level = r#"rooms: [(id: "shop"), (id: "cell", position: (20, 0, 0))], spawn_points: [(id: "in"), (id: "jail", position: (20, 0, 0))], "#;
    let coins = r#"effects: [SetVariable(variable: "gold", to: "gold * 2 + 1")]"#;
    let level = level.to_owned()
        + &buttons(&[("earn", coins), ("steal", r#"effects: [Teleport("jail")]"#), ("exit", &exit_if("gold > 0"))]);
    let project = game(r#"variables: [(id: "gold", holds: Int())]"#, &level, &[]);
    assert_eq!(
        trace(&proof_with(&project, &Settings { max_states: 30, ..Settings::default() }).verdict),
        ["click steal"]
    );
}

#[test]
fn a_dead_end_that_was_found_before_the_time_limit_is_reported() {
    let cell = r#"rooms: [(id: "shop"), (id: "cell", position: (20, 0, 0))], spawn_points: [(id: "in"), (id: "jail", position: (20, 0, 0))], "#;
    let count = |to| format!(r#"effects: [SetVariable(variable: "gold", to: "{to}")]"#);
    let steal = ("steal", r#"effects: [Teleport("jail")]"#);
    let level = cell.to_owned()
        + &buttons(&[
            ("earn", &count("gold + 1")),
            ("spend", &count("gold - 1")),
            steal,
            ("exit", &exit_if("gold == 2")),
        ]);
    let settings = Settings { time_limit: Some(Duration::from_secs(1)), ..Settings::default() };
    assert_eq!(
        trace(&proof_with(&game(r#"variables: [(id: "gold", holds: Int())]"#, &level, &[]), &settings).verdict),
        ["click steal"]
    );
}

#[test]
fn a_dead_end_that_an_untried_roll_may_get_out_of_is_not_proven() {
    let report = proof(&game("", &buttons(&[("exit", &exit_if("dice(5000) % 1000 == 777"))]), &[]));
    assert!(matches!(doubt(&report).limit, Limit::Sampled { .. }));
    assert!(report.unreachable.is_empty());
}
