//! Says of each ending whether it can be reached, and which step first loses it.

use throughline_runtime::internal::Compiled;
use throughline_schemas::id::Kind;

use crate::model::{Model, Node};
use crate::replay::Witness;
use crate::search::{Budget, Goal, StateGraph, seek};
use crate::stuck::{Confirmation, DeadEnd};
use crate::survey::Survey;
use crate::{Content, Ending, Reach, Verdict};

/// For finding an ending that the search for any of them did not come by.
const MOST_STATES: usize = 200_000;

pub fn undecided(program: &Compiled) -> Vec<Ending> {
    let ending = |name: &std::sync::Arc<str>, site: &throughline_schemas::site::Site| Ending {
        content: Content { kind: Kind::Ending, name: name.clone(), site: site.clone() },
        is_a_loss: program.find(name).is_some_and(|it| program.declared.losses.contains(&it)),
        reach: Reach::Undecided,
        lost_by: None,
    };
    program.names.all(&Kind::Ending.into()).iter().map(|it| ending(&it.name, &it.site)).collect()
}

/// `graph` is that of the search for any ending, and `verdict` what came of it.
pub fn all(model: &mut Model, graph: &StateGraph, verdict: &Verdict, budget: &mut Budget) -> Vec<Ending> {
    let (program, sources) = (model.game.analysis.compiled, graph.sources());
    let mut endings = undecided(program);
    let is_alone = endings.len() == 1;
    let is_never_won = graph.starts.len() == 1 && verdict.stuck().is_some_and(|stuck| stuck.fatal_step.is_none());
    for ending in &mut endings {
        let Some(goal) = program.find(&ending.content.name).map(Goal::Ending) else { continue };
        let survey = Survey::new(model, graph, &sources, &goal);
        if let Some(proven) = verdict.proven().filter(|_| is_alone) {
            ending.reach = Reach::Reached(proven.playtest.clone());
            continue;
        } else if is_never_won && !ending.is_a_loss {
            ending.reach = Reach::Unreachable;
            continue;
        }
        ending.reach = reach(model, &survey, budget);
        if matches!(ending.reach, Reach::Reached(_)) {
            ending.lost_by = if is_alone { verdict.stuck().cloned() } else { lost_by(model, &survey, budget) };
        }
    }
    endings
}

fn reach(model: &mut Model, survey: &Survey, budget: &mut Budget) -> Reach {
    let (goal, graph) = (survey.goal, survey.graph);
    let mut replay = Witness::of_a_win(model, survey, budget);
    if replay.is_none() && graph.is_reduced {
        let start = |&(node, label): &(u32, u32)| Node {
            state: graph.state(node).into(),
            times: graph.times(node).clone(),
            label,
        };
        let starts = Vec::from_iter(graph.starts.iter().map(start));
        let own = seek(model, &starts, goal, true, MOST_STATES.min(budget.settings.max_states), budget);
        let sources = own.sources();
        replay = Witness::of_a_win(model, &Survey::new(model, &own, &sources, goal), budget);
    }
    replay.map_or(Reach::Undecided, |replay| {
        Reach::Reached(replay.plainest(model).winning(model.game.analysis.compiled, goal))
    })
}

fn lost_by(model: &mut Model, survey: &Survey, budget: &mut Budget) -> Option<crate::Stuck> {
    let mut nodes = survey.dead_ends(model, budget).ok()?;
    // Steps that were left out may have led there, but not from another ending.
    nodes.extend(survey.graph.nodes().find(|node| survey.goal.is_lost(model, survey.graph.state(*node))));
    nodes.into_iter().find_map(|node| match (DeadEnd { survey, node, may_be_excused: false }).confirm(model, budget) {
        Ok(Confirmation::Stuck(stuck)) if stuck.fatal_step.is_some() => Some(*stuck),
        _ => None,
    })
}

/// Adds what the search for unreachable content has found.
pub fn complete(program: &Compiled, known: Option<Vec<Ending>>, unreachable: &[Content]) -> Vec<Ending> {
    let mut endings = known.unwrap_or_else(|| undecided(program));
    for ending in endings.iter_mut().filter(|ending| unreachable.contains(&ending.content)) {
        ending.reach = Reach::Unreachable;
    }
    endings
}
