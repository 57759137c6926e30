//! Finds the effects that can run with no player involved, by following contexts as the runtime hands them on.
//! It follows only ways that are certain to have none.

use std::collections::{BTreeMap, BTreeSet};

use throughline_runtime::internal::{
    Awaited, Block, Compiled, CueAction, Expr, Graph, Hook, Ix, Occasion, Op, State, Transition,
};
use throughline_schemas::Time;
use throughline_schemas::content::{MissionStage, Owner, Timeline};
use throughline_schemas::site::Site;

/// A part of the program that runs with a player, or with none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runnable {
    Effects(Ix<Block>),
    Timeline(Ix<Timeline>),
    /// A quest, a mission or a run of a flow that has no player of its own, and so borrows whoever moves it on.
    Machine(Graph),
    /// Such a machine's state, where nobody has moved it on.
    State(Graph, Ix<State>),
}

/// Where a way with no player begins, and when.
pub type Origin = (Site, &'static str);

const AT_THE_START: &str = "the game starts";
const ON_TIME: &str = "a time runs out";

/// The hooks that fire for no player, each with where that is said and when it is.
pub fn playerless_hooks(program: &Compiled) -> impl Iterator<Item = (&Hook, Origin)> {
    program.levels.hooks.values().filter_map(|hook| {
        let when = match hook.on {
            Occasion::Volume(_, trigger) if trigger.is_of_a_match() => "a match sets it off",
            Occasion::Volume(_, trigger) if !trigger.has_a_player() => "a volume notices something come or go",
            _ => return None,
        };
        Some((hook, (hook.cause.site().join("on"), when)))
    })
}

pub fn playerless(program: &Compiled) -> BTreeMap<Runnable, Origin> {
    let mut pending = Vec::new();
    for (hook, origin) in playerless_hooks(program) {
        pending.extend(hook.blocks().map(|block| (Runnable::Effects(block), origin.clone())));
    }
    for block in program.minigames.timers.values().map(|timer| timer.on_elapsed) {
        pending.push((Runnable::Effects(block), (program.blocks[block].cause.site().parent().join("id"), ON_TIME)));
    }
    for (graph, machine) in program.machines.iter().filter(|(_, machine)| machine.owner == Owner::Party) {
        if machine.automatic {
            pending.extend(
                start(program, graph).map(|runnable| (runnable, (machine.cause.site().join("id"), AT_THE_START))),
            );
        } else if !matches!(graph, Graph::Flow(_)) {
            pending.push((Runnable::Machine(graph), (machine.cause.site().clone(), AT_THE_START)));
        }
    }

    let mut found = BTreeMap::new();
    while let Some((runnable, origin)) = pending.pop() {
        if found.contains_key(&runnable) {
            continue;
        }
        if let Runnable::Machine(graph) = runnable {
            for state in program.machines.get(graph).states.values() {
                for timed in open_transitions(program, state).filter(|it| it.after > Time::ZERO) {
                    pending
                        .extend(taking(graph, state, timed).map(|next| (next, (timed.cause.site().clone(), ON_TIME))));
                }
            }
        }
        pending.extend(successors(program, runnable).into_iter().map(|next| (next, origin.clone())));
        found.insert(runnable, origin);
    }
    found
}

fn successors(program: &Compiled, runnable: Runnable) -> BTreeSet<Runnable> {
    let mut next = BTreeSet::new();
    match runnable {
        Runnable::Effects(block) => started_by(program, &program.blocks[block].ops, &mut next),
        Runnable::Timeline(timeline) => {
            let timeline = &program.timelines.all[timeline];
            next.insert(Runnable::Effects(timeline.on_start));
            next.extend((!timeline.looping).then_some(Runnable::Effects(timeline.on_end)));
            next.extend(timeline.cues.iter().filter_map(|cue| match &cue.action {
                CueAction::Effects(block) => Some(Runnable::Effects(*block)),
                CueAction::Nest(call, _) => Some(Runnable::Timeline(call.timeline)),
                _ => None,
            }));
        }
        Runnable::State(graph, state) => {
            let state = &program.machines.get(graph).states[state];
            next.insert(Runnable::Effects(state.on_enter));
            next.extend(state.plays.as_ref().map(|call| Runnable::Timeline(call.timeline)));
            next.extend(open_transitions(program, state).flat_map(|it| taking(graph, state, it)));
        }
        Runnable::Machine(_) => {}
    }
    next
}

fn started_by(program: &Compiled, ops: &[Op], next: &mut BTreeSet<Runnable>) {
    for op in ops {
        match op {
            Op::Run { call, then } => {
                next.extend(then.map(Runnable::Effects).into_iter().chain([Runnable::Timeline(call.timeline)]))
            }
            Op::RunFlow { flow, then, .. } => {
                next.extend(start(program, Graph::Flow(*flow)).chain(then.map(Runnable::Effects)))
            }
            Op::StartQuest(quest) if program.machines.quests[*quest].owner == Owner::Party => {
                next.extend(start(program, Graph::Quest(*quest)))
            }
            Op::EndQuest(quest, end) if program.machines.quests[*quest].owner == Owner::Party => {
                let state = program.machines.quests[*quest].state(end.id());
                next.extend(state.map(|state| Runnable::State(Graph::Quest(*quest), state)));
            }
            Op::StartMission(mission) if program.machines.missions[*mission].machine.owner == Owner::Party => {
                next.insert(Runnable::State(Graph::Mission(*mission), MissionStage::Running.into()));
            }
            Op::After(_, block) => drop(next.insert(Runnable::Effects(*block))),
            Op::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(|ops| started_by(program, ops, next)),
            _ => {}
        }
    }
}

fn start(program: &Compiled, graph: Graph) -> impl Iterator<Item = Runnable> + use<> {
    program
        .machines
        .get(graph)
        .start
        .map(|state| Runnable::State(graph, state))
        .into_iter()
        .chain([Runnable::Machine(graph)])
}

fn taking(graph: Graph, from: &State, transition: &Transition) -> impl Iterator<Item = Runnable> + use<> {
    from.on_exit.map(Runnable::Effects).into_iter().chain([Runnable::State(graph, transition.to)])
}

/// The transitions that are taken with no player's doing.
fn open_transitions<'a>(program: &'a Compiled, state: &'a State) -> impl Iterator<Item = &'a Transition> {
    state.transitions.iter().filter(move |transition| {
        let waits_for_nobody = match transition.awaits {
            Awaited::Nothing | Awaited::Timeline => true,
            Awaited::Tasks => state.tasks.iter().all(|task| task.optional),
            Awaited::Reply(_) => false,
        };
        // These two are the guards of a mission that has no prerequisites.
        let is_unguarded = transition.guard.is_none_or(|guard| match &program.guards[guard].expr {
            Expr::All(parts) => parts.is_empty(),
            expr => matches!(expr, Expr::Free(_)),
        });
        state.ends.is_none() && waits_for_nobody && is_unguarded
    })
}
