//! The questions that a proof puts, each with the slice of the game that it depends on.

use std::cmp::Reverse;

use throughline_runtime::internal::Graph;
use throughline_schemas::id::Kind;

use crate::analysis::{Slice, StateVar, StaticAnalysis};
use crate::search::Goal;

/// That of the endings comes first, if there are any.
pub fn all(analysis: &StaticAnalysis) -> Vec<(Goal, Slice)> {
    let mut questions = Vec::new();
    let declares_endings = !analysis.compiled.names.all(&Kind::Ending.into()).is_empty();
    if declares_endings || !analysis.rules.writers(StateVar::Over).is_empty() {
        questions.push((Goal::Ending, analysis.slice(Goal::Ending.vars(), &[])));
    }
    questions.extend(groups(analysis).into_iter().map(|(slice, machines)| (Goal::Finish(machines), slice)));
    questions
}

/// Quests and missions that depend on much the same share one search.
fn groups(analysis: &StaticAnalysis) -> Vec<(Slice, Vec<Graph>)> {
    let machines = analysis.compiled.machines.iter().map(|(it, _)| it).filter(|it| !matches!(it, Graph::Flow(_)));
    let mut slices = Vec::from_iter(machines.map(|it| (analysis.slice([StateVar::Machine(it)], &[]), it)));
    slices.sort_by_key(|(slice, _)| Reverse(slice.vars.len()));
    let mut groups = Vec::<(Slice, Vec<_>)>::new();
    for (slice, machine) in slices {
        let is_alike =
            |other: &Slice| other.has(StateVar::Machine(machine)) && slice.rules.len() * 4 >= other.rules.len() * 3;
        match groups.iter_mut().find(|(other, _)| is_alike(other)) {
            Some((_, machines)) => machines.push(machine),
            None => groups.push((slice, vec![machine])),
        }
    }
    groups
}
