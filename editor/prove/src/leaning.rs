//! Finds what players need from the game and from luck, to be able to win from every state.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use throughline_schemas::site::Site;

use crate::analysis::{Origin, StateVar, StepKind};
use crate::game::{Game, Help, Trust};
use crate::model::Model;
use crate::replay::words;
use crate::search::{Budget, Edge};
use crate::survey::Survey;
use crate::{Lean, Limit};

/// It does without each help in turn, for good if the goal stays within reach. So of two that would each do, it names one.
pub fn leans(model: &mut Model, survey: &Survey, budget: &Budget) -> Result<Vec<Lean>, Limit> {
    let labels = BTreeSet::from_iter(survey.graph.all_edges().map(|edge| edge.label));
    let helps = BTreeSet::from_iter(labels.into_iter().flat_map(|label| model.label(label).helps.clone()));
    if helps.is_empty() {
        return Ok(Vec::new());
    }
    let (mut spared, mut leans, with_all) = (Vec::new(), Vec::new(), alive(model, survey, &[]));
    for help in helps.into_iter().rev() {
        budget.check()?;
        spared.push(help.clone());
        let without = alive(model, survey, &spared);
        let is_lost = |node: u32| with_all[node as usize] && !without[node as usize];
        if !survey
            .graph
            .nodes()
            .any(|node| is_lost(node) && (survey.graph.is_start(node) || survey.is_missed(model, node, None)))
        {
            continue;
        }
        spared.pop();
        let helped =
            survey.graph.all_edges().filter(|it| is_lost(it.from) && model.label(it.label).helps.contains(&help));
        let step = helped.min_by_key(|edge| (!without[edge.to as usize], survey.distances[edge.to as usize]));
        let step = step.and_then(|edge| survey.graph.steps_of(model, edge).pop());
        let at = step.map(|(step, outcome)| words(&model.game, &step, &outcome));
        leans.push(lean(&model.game, &help, at));
    }
    leans.reverse();
    Ok(leans)
}

/// For each node, whether the goal can be reached from it without some helps.
fn alive(model: &Model, survey: &Survey, spared: &[Help]) -> Vec<bool> {
    let graph = survey.graph;
    let mut alive = Vec::from_iter(graph.nodes().map(|node| survey.goal.is_met(model, graph.state(node))));
    let mut open = Vec::from_iter(graph.nodes().filter(|node| alive[*node as usize]));
    // For each step whose outcome is left to a help that is spared, how many of its outcomes are not known to be alive.
    let mut left = FxHashMap::default();
    while let Some(node) = open.pop() {
        for edge in survey.sources.edges_into(node) {
            let label = model.label(edge.label);
            let mut missing = label.helps.iter().filter(|help| spared.contains(help)).peekable();
            if alive[edge.from as usize]
                || label.trust != Trust::Certain
                || missing.clone().any(|it| !it.decides_an_outcome())
            {
                continue;
            } else if missing.peek().is_some() {
                let is_of_the_step = |other: &Edge| {
                    model.label(other.label).step == label.step && model.label(other.label).trust == Trust::Certain
                };
                let count = left
                    .entry((edge.from, label.step))
                    .or_insert_with(|| graph.edges(edge.from).filter(is_of_the_step).count());
                *count -= 1;
                if *count > 0 {
                    continue;
                }
            }
            alive[edge.from as usize] = true;
            open.push(edge.from);
        }
    }
    alive
}

/// `step` is the words of a step that takes the help.
pub fn lean(game: &Game, help: &Help, step: Option<String>) -> Lean {
    let program = game.analysis.compiled;
    let at = step.map(|words| format!(" at `{words}`")).unwrap_or_default();
    let of_kind = |kind: usize| match game.kinds.keys().nth(kind) {
        Some(&(StepKind::Handle(object, _) | StepKind::Operate(object))) => {
            Some(program.definition(object).site.clone())
        }
        Some(&StepKind::Touch(volume)) => Some(program.definition(volume).site.clone()),
        _ => None,
    };
    let awaited = |deed: String, var| match waiter(game, var) {
        Some((name, site)) => (format!("{deed} for `{name}`"), Some(site)),
        None => (deed, None),
    };
    let (condition, site) = match *help {
        Help::Raise(signal) => awaited(format!("the game raises `{}`", program.id(signal)), StateVar::Signal(signal)),
        Help::Set(slot) => awaited(format!("the game sets `{}`", program.slots[slot].name), StateVar::Slot(slot)),
        Help::Reply(reply) => awaited(format!("the game replies `{}`", program.id(reply)), StateVar::Reply(reply)),
        Help::Queue(minigame) => (
            format!("the game queues players for `{}`", program.id(minigame)),
            Some(program.definition(minigame).site.clone()),
        ),
        Help::Entry(section) => {
            (format!("the game starts `{}`", program.id(section)), Some(program.definition(section).site.clone()))
        }
        Help::Join => ("someone joins in place of a player who has left".into(), None),
        Help::Agent(agent) => {
            (format!("`{}` does its part", program.id(agent)), Some(program.definition(agent).site.clone()))
        }
        Help::Luck(kind) => (format!("a roll comes out right{at}"), of_kind(kind)),
        Help::Answer(kind, ref function) => {
            (format!("the game gives the right answer to `{function}`{at}"), of_kind(kind))
        }
        Help::Command(kind, slot) => {
            (format!("a command sets `{}` as needed{at}", program.slots[slot].name), of_kind(kind))
        }
    };
    Lean { condition, site }
}

/// The first hook, quest, mission or flow of the slice that reads something.
fn waiter(game: &Game, var: StateVar) -> Option<(String, Site)> {
    let (analysis, program) = (game.analysis, game.analysis.compiled);
    game.slice.rules(&analysis.rules).filter(|(_, rule)| rule.reads.contains(&var)).find_map(|(_, rule)| {
        match rule.origin {
            Origin::Hook(hook) => {
                Some((program.levels.hooks[hook].owner.to_string(), program.levels.hooks[hook].cause.site().clone()))
            }
            Origin::Machine(graph) | Origin::Guard(graph, ..) => {
                Some((program.machines.get(graph).id.to_string(), program.machines.get(graph).cause.site().clone()))
            }
            Origin::Other => None,
        }
    })
}
