//! The questions that a proof puts, each with the slice of the game that it depends on.

use std::cmp::Reverse;

use throughline_runtime::internal::Graph;
use throughline_schemas::id::Kind;

use crate::analysis::{Slice, StateVar, StaticAnalysis};
use crate::search::Goal;

/// Where a project declares endings, those alone are the game's own question. That comes first.
pub fn all(analysis: &StaticAnalysis) -> Vec<(Goal, Slice)> {
    let (program, groups, mut goals) = (analysis.compiled, groups(analysis), Vec::new());
    if program.names.all(&Kind::Ending.into()).len() > program.declared.losses.len() {
        goals.push(Goal::Win);
    } else {
        goals.extend((!program.minigames.all.is_empty()).then_some(Goal::Result));
        let is_only_a_story =
            goals.is_empty() && groups.is_empty() && program.dialogue.sections.values().any(|it| !it.is_a_remark);
        goals.extend((is_only_a_story || program.dialogue.opening.is_some()).then_some(Goal::Close));
    }
    let mut questions = Vec::from_iter(goals.into_iter().map(|goal| (goal.clone(), analysis.slice(goal.vars(), &[]))));
    for (slice, machines) in groups {
        // A search of the very same slice finds most of its steps worked out.
        let same =
            questions.iter().map(|(_, it)| it).find(|it| it.rules == slice.rules && it.vars.is_superset(&slice.vars));
        questions.push((Goal::Finish(machines), same.cloned().unwrap_or(slice)));
    }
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
