//! Planning problems, solved by a `Session`, by `dogoap` and by `goap`. The arguments are the cases' files.
//!
//! Each attempt is a process of its own, so that one which takes too long can be ended. It times the planning alone,
//! and keeps its best round.

#[path = "../examples/planning_case/case.rs"]
mod case;

use std::collections::BTreeSet;
use std::error::Error;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use throughline_runtime::internal::Judgement;
use throughline_runtime::{Program, Project, Session};

use self::case::Case;

const LIMIT: Duration = Duration::from_secs(10);
const CONTENDERS: [&str; 3] = ["throughline", "dogoap", "goap"];

type Outcome<T> = Result<T, Box<dyn Error>>;
/// The positions of its actions in the case.
type Plan = Option<Vec<usize>>;
type Solver = Box<dyn Fn() -> Plan>;

fn ours(case: &Case) -> Outcome<Solver> {
    let program = Program::compile(&Project::load(case.files()))?;
    Ok(Box::new(move || match Session::new(&program, 0).deliberate("solver", None, u64::MAX).ok()?.pop()?.1 {
        Judgement::Planned(plan) => Some(plan.actions.iter().map(|action| action.position()).collect()),
        Judgement::Met => Some(Vec::new()),
        _ => None,
    }))
}

fn dogoap(case: &Case) -> Solver {
    use dogoap::prelude::*;
    let start =
        case.facts.iter().fold(LocalState::new(), |all, it| all.with_datum(it, Datum::Bool(case.init.contains(it))));
    let goal = case.goal.iter().fold(Goal::new(), |all, it| all.with_req(it, Compare::Equals(Datum::Bool(true))));
    let actions = Vec::from_iter(case.actions.iter().enumerate().map(|(at, it)| {
        let action = it.needs().fold(Action::new(&at.to_string()), |all, (fact, is)| {
            all.with_precondition(fact, Compare::Equals(Datum::Bool(is)))
        });
        it.results()
            .into_iter()
            .fold(action, |all, (fact, to)| all.add_mutator(Mutator::Set(fact.into(), Datum::Bool(to))))
    }));
    Box::new(move || {
        get_effects_from_plan(make_plan(&start, &actions, &goal)?.0).iter().map(|it| it.action.parse().ok()).collect()
    })
}

fn goap(case: &Case) -> Solver {
    use goap::prelude::*;
    let start = case.facts.iter().fold(State::new(), |all, it| all.set(it, case.init.contains(it))).build();
    let goal = case.goal.iter().fold(Goal::new("goal"), |all, it| all.requires(it, true)).build();
    let actions = Vec::from_iter(case.actions.iter().enumerate().map(|(at, it)| {
        let action = it.needs().fold(Action::new(&at.to_string()).cost(1.0), |all, (fact, is)| all.requires(fact, is));
        it.results().into_iter().fold(action, |all, (fact, to)| all.sets(fact, to)).build()
    }));
    Box::new(move || {
        Planner::new()
            .plan(start.clone(), &goal, &actions)
            .ok()?
            .actions
            .iter()
            .map(|it| it.name.parse().ok())
            .collect()
    })
}

fn is_valid(case: &Case, plan: &[usize]) -> bool {
    let mut state: BTreeSet<&str> = case.init.iter().map(String::as_str).collect();
    let can_be_done = plan.iter().map(|at| &case.actions[*at]).all(|action| {
        let is_possible = action.needs().all(|(fact, is)| state.contains(fact) == is);
        action
            .results()
            .into_iter()
            .for_each(|(fact, to)| _ = if to { state.insert(fact) } else { state.remove(fact) });
        is_possible
    });
    can_be_done && case.goal.iter().all(|fact| state.contains(&**fact))
}

/// Prints the seconds that it took, and its plan's length.
fn attempt(contender: &str, file: &str) -> Outcome<()> {
    let bytes = std::fs::read(file)?;
    let (case, known): (Case, serde_json::Value) = (serde_json::from_slice(&bytes)?, serde_json::from_slice(&bytes)?);
    let planner = match contender {
        "dogoap" => dogoap(&case),
        "goap" => goap(&case),
        _ => ours(&case)?,
    };
    let (began, mut best, mut plan) = (Instant::now(), Duration::MAX, None);
    while began.elapsed() < Duration::from_millis(300) {
        let start = Instant::now();
        plan = planner();
        best = best.min(start.elapsed());
    }
    let length = plan.as_ref().map(|plan| plan.len() as u64);
    assert!(plan.is_none_or(|plan| is_valid(&case, &plan)), "{contender}'s plan for {file} does not work");
    assert!(
        contender != CONTENDERS[0] || length == known["optimal_cost"].as_u64(),
        "the plan for {file} is not the cheapest"
    );
    println!("{}", serde_json::json!([best.as_secs_f64(), length]));
    Ok(())
}

fn timed(contender: &str, file: &str) -> Outcome<Option<(f64, Option<u64>)>> {
    let (began, mut child) = (
        Instant::now(),
        Command::new(std::env::current_exe()?).args([contender, file]).stdout(Stdio::piped()).spawn()?,
    );
    while child.try_wait()?.is_none() {
        if began.elapsed() > LIMIT {
            return Ok(child.kill().and_then(|()| child.wait()).map(|_| None)?);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(Some(serde_json::from_slice(&child.wait_with_output()?.stdout)?))
}

fn main() -> Outcome<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|it| it != "--bench"));
    if let [contender, file] = &arguments[..]
        && CONTENDERS.contains(&&**contender)
    {
        return attempt(contender, file);
    }
    let mut ratios = Vec::new();
    println!("{:34}{:>22}{:>22}{:>22}", "ms (plan's length)", CONTENDERS[0], CONTENDERS[1], CONTENDERS[2]);
    for file in &arguments {
        let results = CONTENDERS.iter().map(|it| timed(it, file)).collect::<Outcome<Vec<_>>>()?;
        let cell = |result: &Option<(f64, Option<u64>)>| {
            result.map_or("-".into(), |(time, length)| {
                format!("{:.3} ({})", time * 1e3, length.map_or("none".into(), |it| it.to_string()))
            })
        };
        let name = file.rsplit('/').next().unwrap_or(file);
        println!("{name:34}{:>22}{:>22}{:>22}", cell(&results[0]), cell(&results[1]), cell(&results[2]));
        let faster = results[1..].iter().flatten().map(|it| it.0).reduce(f64::min);
        ratios.extend(faster.map(|theirs| theirs / results[0].map_or(LIMIT.as_secs_f64(), |it| it.0)));
    }
    let mean = (ratios.iter().map(|it| it.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!(
        "{mean:.1} times the faster of the two, as a geometric mean over the {} cases that either finished",
        ratios.len()
    );
    Ok(())
}
