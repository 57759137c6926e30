//! Searches for the shortest play that comes to some content.

use crate::analysis::StaticAnalysis;
use crate::content::{Candidate, Source};
use crate::milestone::Milestone;
use crate::model::Model;
use crate::replay::{Replay, Witness};
use crate::search::{Budget, Search, Visit};

/// The play ends as it comes to any one of them.
pub fn seek(
    analysis: &StaticAnalysis,
    wanted: &[Candidate],
    most_states: usize,
    budget: &mut Budget,
) -> Option<Replay> {
    let mut model = Source::model(analysis, &Vec::from_iter(wanted.iter().map(|it| it.source))).ok()?;
    let (starts, is_wanted) =
        (model.starts().ok()?, |it: &Milestone| wanted.iter().any(|wanted| wanted.milestone == *it));
    let is_seen = |model: &Model| wanted.iter().any(|it| model.seen.contains(&it.milestone));
    let search =
        Search { model: &mut model, stubborn: None, most_states: most_states.min(analysis.settings.max_states) };
    let graph = search.run(&starts, budget, |model, _| if is_seen(model) { Visit::Stop } else { Visit::Expand });
    is_seen(&model).then_some(())?;
    // It came about in a step from the last node that was visited, or else as the game began.
    let steps = match graph.visited().checked_sub(1) {
        Some(node) => Vec::from_iter(graph.edges(node as u32).map(|edge| (edge.from, Some(edge)))),
        None => Vec::from_iter(graph.starts.iter().map(|(node, _)| (*node, None))),
    };
    steps.into_iter().find_map(|(node, edge)| {
        let mut outputs = edge.into_iter().flat_map(|it| graph.steps_of(&mut model, it)).flat_map(|(_, it)| it.outputs);
        if edge.is_some() && !outputs.any(|output| Milestone::of(&output.event).is_some_and(|it| is_wanted(&it))) {
            return None;
        }
        let has_come = |replay: &Replay| replay.until(analysis, &is_wanted).is_some();
        Witness::of_a_step(&mut model, &graph, node, edge, budget, has_come)?.until(analysis, &is_wanted)
    })
}
