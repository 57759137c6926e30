//! `throughline plan`

use std::path::PathBuf;

use serde_json::json;
use throughline_runtime::internal::Judgement;
use throughline_stage::rehearse;

use crate::exit::{Outcome, Stop, say, say_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The agent's id
    agent: String,
    /// Print the answer as one JSON object
    #[arg(long)]
    json: bool,
    /// Give a fact or a variable a value first
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Plan for this goal, and not for the first by priority that has a plan
    #[arg(long)]
    goal: Option<String>,
    /// How many states to look at for a goal, before giving it up
    #[arg(long, value_name = "N", default_value_t = 5_000_000)]
    budget: u64,
}

fn assignment(typed: &str) -> Result<(String, String), &'static str> {
    typed.split_once('=').map(|(name, value)| (name.trim().into(), value.trim().into())).ok_or("it has no `=`")
}

pub fn run(Arguments { project, agent, json, set, goal, budget }: Arguments) -> Outcome {
    let (_, analysis) = super::open_sound(&project)?;
    let program = analysis.program.compiled();
    let mut session = rehearse(&analysis.program, &agent, &set).map_err(Stop::call)?;
    let judgements = session.deliberate(&agent, goal.as_deref(), budget).map_err(Stop::call)?;
    let first = |is: fn(&Judgement) -> bool| judgements.iter().find(|(_, judgement)| is(judgement));
    // Without the answer for a goal that comes first, a later goal's plan may not be the agent's.
    let telling = first(|it| matches!(it, Judgement::Planned(_) | Judgement::BudgetSpent(_)))
        .or(first(|it| matches!(it, Judgement::Impossible(_))))
        .or(first(|it| *it == Judgement::Met));
    let (status, cost, actions) = match telling.map(|(_, judgement)| judgement) {
        Some(Judgement::Planned(plan)) => {
            ("found", Some(plan.cost), plan.actions.iter().map(|it| &*program.agents.actions[*it].id).collect())
        }
        Some(Judgement::Met) => ("found", Some(0.0), Vec::new()),
        Some(Judgement::BudgetSpent(_)) => ("budget", None, Vec::new()),
        _ => ("none", None, Vec::new()),
    };
    if json {
        let cost = cost.map(|cost| if cost.fract() == 0.0 && cost < 1e15 { json!(cost as u64) } else { json!(cost) });
        let goals = Vec::from_iter(
            judgements.iter().map(|(goal, it)| json!({"goal": program.agents.goals[*goal].id, "why": it.to_string()})),
        );
        let goal = telling.map(|(goal, _)| &program.agents.goals[*goal].id);
        say_json(&json!({"status": status, "cost": cost, "actions": actions, "goal": goal, "goals": goals}));
    } else {
        for judged in &judgements {
            say(format!("{}: {}", program.agents.goals[judged.0].id, judged.1));
            if Some(judged) == telling {
                actions.iter().zip(1..).for_each(|(action, number)| _ = say(format!("{number:4}. {action}")));
            }
        }
    }
    match status {
        "found" => Ok(()),
        "budget" => Err(Stop::budget("the budget was spent before there was an answer: raise --budget")),
        _ if judgements.is_empty() => Err(Stop::content(format!("`{agent}` has no goals"))),
        _ => Err(Stop::content(format!("`{agent}` has no plan"))),
    }
}
