//! What must stay within reach.

use throughline_runtime::internal::{Compiled, EarlyEnd, Graph, Ix, Op, State};
use throughline_schemas::content::{Ending, Owner};

use crate::analysis::{StateVar, StaticAnalysis};
use crate::model::Model;

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// Any declared ending that is no loss.
    Win,
    Ending(Ix<Ending>),
    /// A match's ENDING.
    Result,
    /// No conversation is under way, which for a story is its close.
    Close,
    /// An end of each of some quests and missions. If they can all be reached then each can, and if not, each is asked
    /// about. A player who gives a quest up has not finished it, or no quest that can be abandoned would ever be stuck.
    Finish(Vec<Graph>),
}

impl Goal {
    pub fn vars(&self) -> Vec<StateVar> {
        match self {
            Self::Win | Self::Ending(_) => vec![StateVar::Ending],
            Self::Result => vec![StateVar::Result],
            Self::Close => vec![StateVar::Talk],
            Self::Finish(graphs) => graphs.iter().copied().map(StateVar::Machine).collect(),
        }
    }

    /// One goal for each quest or mission.
    pub fn each(&self) -> Vec<Self> {
        match self {
            Self::Finish(graphs) => graphs.iter().map(|graph| Self::Finish(vec![*graph])).collect(),
            _ => vec![self.clone()],
        }
    }

    /// The opposite of [`Self::each`].
    pub fn together(each: Vec<Self>) -> Option<Self> {
        each.into_iter().reduce(|all, one| match (all, one) {
            (Self::Finish(graphs), Self::Finish(more)) => Self::Finish([graphs, more].concat()),
            (only, _) => only,
        })
    }

    /// What a message calls it.
    pub fn subject(&self, program: &Compiled) -> String {
        match self {
            Self::Win => "the endings".into(),
            Self::Ending(ending) => format!("the ending `{}`", program.id(*ending)),
            Self::Result => "the matches".into(),
            Self::Close => "the story".into(),
            Self::Finish(graphs) if let [only] = graphs[..] => format!("`{}`", program.machines.get(only).id),
            Self::Finish(graphs) => format!("{} quests and missions", graphs.len()),
        }
    }

    /// That it is out of reach, in a designer's words.
    pub fn loss(&self, program: &Compiled) -> String {
        match self {
            Self::Win if program.declared.losses.is_empty() => "no ending can be reached".into(),
            Self::Win => "no ending but a loss can be reached".into(),
            Self::Ending(_) => format!("{} cannot be reached", self.subject(program)),
            Self::Result => "no match can come to its end".into(),
            Self::Close => "the story cannot come to its close".into(),
            Self::Finish(_) => format!("{} cannot be finished", self.subject(program)),
        }
    }

    /// Whether the game has come to another ending, which is then its ending for good.
    pub fn is_lost(&self, model: &Model, state: &[u64]) -> bool {
        matches!(self, Self::Win | Self::Ending(_))
            && model.packing.rest(state).ending().is_some()
            && !self.is_met(model, state)
    }

    pub fn is_met(&self, model: &Model, state: &[u64]) -> bool {
        self.lacks(model, state).is_none()
    }

    /// Something that has to change before it is met.
    pub fn lacks(&self, model: &Model, state: &[u64]) -> Option<StateVar> {
        let (analysis, packing) = (model.game.analysis, &model.packing);
        match self {
            Self::Win | Self::Ending(_) => {
                let is_it = packing.rest(state).ending().is_some_and(|it| self.is_met_by_ending(analysis.compiled, it));
                if is_it { None } else { Some(StateVar::Ending) }
            }
            Self::Close => packing.rest(state).is_talking().then_some(StateVar::Talk),
            Self::Result => {
                let is_certain = analysis.deadlines.is_one_running(analysis.compiled, packing.rest(state));
                if packing.at(state).has_result || is_certain { None } else { Some(StateVar::Result) }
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
            Self::Finish(graphs) => graphs.iter().any(|graph| is_under_way(model, state, *graph)),
            _ => true,
        }
    }

    /// Whether it stays met. It does not where a quest can be started anew, or where a second player can begin one that
    /// the first has finished.
    pub fn is_final(&self, analysis: &StaticAnalysis) -> bool {
        let Self::Finish(graphs) = self else { return *self != Self::Close };
        graphs.iter().all(|graph| {
            let machine = analysis.compiled.machines.get(*graph);
            let is_begun_by_all = analysis.players == 1
                || machine.owner == Owner::Party
                || (machine.automatic && !analysis.has_drop_ins());
            is_begun_by_all && !analysis.values.restarting.contains(graph)
        })
    }

    /// Whether it is met, whatever else, once the party's machine enters that state.
    pub fn is_met_by(&self, program: &Compiled, graph: Graph, state: Ix<State>) -> bool {
        let (machine, state) = (program.machines.get(graph), &program.machines.get(graph).states[state]);
        let mut endings = program.blocks.values().flat_map(|block| block.all_ops()).filter_map(ending_of);
        match self {
            // Another ending could come first.
            Self::Win | Self::Ending(_) => {
                program.blocks[state.on_enter].ops.iter().any(|op| ending_of(op).is_some())
                    && endings.all(|ending| self.is_met_by_ending(program, ending))
            }
            Self::Result | Self::Close => false,
            Self::Finish(graphs) => *graphs == [graph] && machine.owner == Owner::Party && state.ends.is_some(),
        }
    }

    pub fn is_met_by_ending(&self, program: &Compiled, ending: Ix<Ending>) -> bool {
        *self == Self::Ending(ending) || (*self == Self::Win && !program.declared.losses.contains(&ending))
    }
}

fn ending_of(op: &Op) -> Option<Ix<Ending>> {
    if let Op::End(ending) = op { Some(*ending) } else { None }
}

fn is_under_way(model: &Model, state: &[u64], graph: Graph) -> bool {
    let states = &model.game.analysis.compiled.machines.get(graph).states;
    model.packing.any_instance(state, graph, |it| states[it].ends.is_none())
}
