//! What must stay within reach.

use throughline_runtime::internal::{Compiled, EarlyEnd, Graph, Ix, Op, State};
use throughline_schemas::content::Owner;

use crate::analysis::{StateVar, StaticAnalysis};
use crate::model::Model;

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// A declared ending, an intended failure, or a match's ENDING.
    Ending,
    /// An end of each of some quests and missions. If they can all be reached then each can, and if not, each is asked
    /// about. A player who gives a quest up has not finished it, or no quest that can be abandoned would ever be stuck.
    Finish(Vec<Graph>),
}

impl Goal {
    pub fn vars(&self) -> Vec<StateVar> {
        match self {
            Self::Ending => vec![StateVar::Over, StateVar::Ending],
            Self::Finish(graphs) => graphs.iter().copied().map(StateVar::Machine).collect(),
        }
    }

    /// One goal for each quest or mission.
    pub fn each(&self) -> Vec<Self> {
        match self {
            Self::Ending => vec![Self::Ending],
            Self::Finish(graphs) => graphs.iter().map(|graph| Self::Finish(vec![*graph])).collect(),
        }
    }

    /// What a message calls it.
    pub fn subject(&self, program: &Compiled) -> String {
        match self {
            Self::Ending => "the endings".into(),
            Self::Finish(graphs) if let [only] = graphs[..] => format!("`{}`", program.machines.get(only).id),
            Self::Finish(graphs) => format!("{} quests and missions", graphs.len()),
        }
    }

    pub fn is_met(&self, model: &Model, state: &[u64]) -> bool {
        self.lacks(model, state).is_none()
    }

    /// Something that has to change before it is met.
    pub fn lacks(&self, model: &Model, state: &[u64]) -> Option<StateVar> {
        let (analysis, packing) = (model.game.analysis, &model.packing);
        match self {
            Self::Ending => {
                let mut running_out = packing.rest(state).running_out(analysis.compiled);
                let is_certain = running_out
                    .any(|map| analysis.unstoppable.contains(&analysis.compiled.minigames.maps[map].minigame));
                if packing.at(state).is_over || is_certain { None } else { Some(StateVar::Over) }
            }
            Self::Finish(graphs) => {
                let is_unfinished = |graph: &Graph| {
                    let states = &analysis.compiled.machines.get(*graph).states;
                    let has_ended = !is_under_way(model, state, *graph)
                        && packing.any_instance(state, *graph, |it| states[it].early != Some(EarlyEnd::GivenUp));
                    !has_ended && !packing.at(state).renewed.contains(graph)
                };
                graphs.iter().copied().find(is_unfinished).map(StateVar::Machine)
            }
        }
    }

    /// Whether a dead end is a fault. It is none for a quest that was never begun: it may be one of two that rule each
    /// other out.
    pub fn is_at_stake(&self, model: &Model, state: &[u64]) -> bool {
        match self {
            Self::Ending => true,
            Self::Finish(graphs) => graphs.iter().any(|graph| is_under_way(model, state, *graph)),
        }
    }

    /// Whether it stays met. It does not where a quest can be started anew, or where a second player can begin one that
    /// the first has finished.
    pub fn is_final(&self, analysis: &StaticAnalysis) -> bool {
        let Self::Finish(graphs) = self else { return true };
        graphs.iter().all(|graph| {
            let machine = analysis.compiled.machines.get(*graph);
            let is_begun_by_all = analysis.players == 1 || machine.owner == Owner::Party || machine.automatic;
            is_begun_by_all && !analysis.values.restarting.contains(graph)
        })
    }

    /// Whether it is met, whatever else, once the party's machine enters that state.
    pub fn is_met_by(&self, program: &Compiled, graph: Graph, state: Ix<State>) -> bool {
        let (machine, state) = (program.machines.get(graph), &program.machines.get(graph).states[state]);
        let ends_the_game = program.blocks[state.on_enter].ops.iter().any(|op| matches!(op, Op::End(_)));
        match self {
            Self::Ending => ends_the_game || machine.is_a_final_failure(state),
            Self::Finish(graphs) => *graphs == [graph] && machine.owner == Owner::Party && state.ends.is_some(),
        }
    }
}

fn is_under_way(model: &Model, state: &[u64], graph: Graph) -> bool {
    let states = &model.game.analysis.compiled.machines.get(graph).states;
    model.packing.any_instance(state, graph, |it| states[it].ends.is_none())
}
