//! Quests, missions and flows: their states, tasks and transitions.

use std::collections::BTreeSet;

use throughline_runtime::internal::{
    Awaited, Block, Compiled, EarlyEnd, Expr, Graph, Ix, Machine, Op, State, Task, Transition,
};
use throughline_runtime::{Time, Value};
use throughline_schemas::content::{Flow, Mission, MissionStage, Object, Owner, Quest, Signal};

use super::{Builder, Id, Known, Shared};
use crate::analysis::{all_ops, constant};
use crate::game::Help;
use crate::progression::{Cascade, Change, Drive, Link, Need, Quantity, Subject, Trigger};

pub fn run_flows(program: &Compiled) -> BTreeSet<Graph> {
    let run = |(_, op): (_, &Op)| if let Op::RunFlow { flow, .. } = op { Some(Graph::Flow(*flow)) } else { None };
    all_ops(program).filter_map(run).collect()
}

/// What a call gives a flow for a parameter, if that is always the same object.
fn object_given(
    program: &Compiled,
    flow: Ix<Flow>,
    arguments: &[(usize, Expr)],
    position: usize,
) -> Option<Ix<Object>> {
    let value = match arguments.iter().find(|(it, _)| *it == position) {
        Some((_, given)) => constant(program, given)?,
        None => program.machines.flows[flow].parameters.get(position)?.default.clone(),
    };
    if let Value::Object(id) = value { program.find(&id) } else { None }
}

/// Every object that a flow's parameter can hold, if that is known.
pub fn objects_given(program: &Compiled, flow: Ix<Flow>, position: usize) -> Option<BTreeSet<Ix<Object>>> {
    if program.machines.flows[flow].automatic {
        return None;
    }
    let mut objects = BTreeSet::new();
    for (_, op) in all_ops(program) {
        match op {
            Op::SetParameter(set, ..) if *set == position => return None,
            Op::RunFlow { flow: run, arguments, .. } if *run == flow => {
                objects.insert(object_given(program, flow, arguments, position)?);
            }
            _ => {}
        }
    }
    Some(objects)
}

/// From 1 up, so that each transition leads to a greater number unless it closes a loop.
fn number_states(machine: &Machine) -> Vec<i64> {
    let (mut is_seen, mut finished) = (vec![false; machine.states.len()], Vec::new());
    let mut open =
        Vec::from_iter(machine.drawn_states().map(|(index, _)| index).chain(machine.start).map(|it| (it, false)));
    while let Some((state, is_done)) = open.pop() {
        if is_done {
            finished.push(state);
        } else if !std::mem::replace(&mut is_seen[state.position()], true) {
            open.push((state, true));
            open.extend(machine.states[state].transitions.iter().map(|transition| (transition.to, false)));
        }
    }
    let early = machine.states.iter().filter(|(_, state)| state.early.is_some()).map(|(index, _)| index);
    let mut numbers = vec![0; machine.states.len()];
    for (state, number) in finished.into_iter().rev().chain(early).zip(1..) {
        numbers[state.position()] = number;
    }
    numbers
}

impl Builder<'_> {
    pub(super) fn machine(&mut self, graph: Graph) -> Ix<Quantity> {
        let machine = self.program.machines.get(graph);
        self.built.facts.state_numbers.entry(graph).or_insert_with(|| number_states(machine));
        self.counter(Quantity::Machine(graph), machine.states.len() as i64)
    }

    pub(super) fn is_unstarted(&mut self, graph: Graph) -> Need {
        let quantity = self.machine(graph);
        self.built.facts.is(quantity, 0)
    }

    pub(super) fn is_in(&mut self, graph: Graph, is_wanted: impl Fn(Ix<State>, &State) -> bool) -> Need {
        let (quantity, states) = (self.machine(graph), self.program.machines.get(graph).states.iter());
        let wanted = states.filter(|(index, state)| is_wanted(*index, state));
        let numbers = BTreeSet::from_iter(wanted.map(|(index, _)| self.built.facts.state_number(graph, index)));
        let numbers = Vec::from_iter(numbers);
        let runs = numbers.chunk_by(|a, b| a + 1 == *b);
        Need::any(Vec::from_iter(runs.map(|run| self.built.facts.within(quantity, run[0], run[run.len() - 1]))))
    }

    pub(super) fn machines(&mut self, start: Id) {
        for (graph, machine) in self.program.machines.iter() {
            let is_the_partys = machine.owner == Owner::Party;
            if let Some(first) = machine.start.filter(|_| machine.automatic) {
                let needs = if self.run_flows.contains(&graph) { Need::NOTHING } else { self.is_unstarted(graph) };
                let [begun, _] = self.fork(start, needs);
                self.go(begun, graph, None, first);
                self.built.playerless.extend(is_the_partys.then_some((begun, Cascade::Sequels)));
            }
            for (index, state) in machine.states.iter().filter(|(_, state)| state.ends.is_none()) {
                if self.run_flows.contains(&graph) {
                    continue;
                }
                for position in 0..state.tasks.len() {
                    self.watch(graph, index, position);
                }
                for transition in &state.transitions {
                    let needs =
                        Need::all([self.is_in(graph, |it, _| it == index), self.opens(graph, index, transition)]);
                    let time = self.time_of(state, transition);
                    let taken = self.root(Drive::Automatic(time), needs);
                    self.built
                        .playerless
                        .extend((is_the_partys && time > Time::ZERO).then_some((taken, Cascade::Waking)));
                    self.go(taken, graph, Some(index), transition.to);
                }
            }
            if let (Graph::Quest(quest), true) = (graph, machine.rules.can_be_abandoned) {
                let giving_up = self.root(Drive::Step(Trigger::Abandon(quest)), Need::NOTHING);
                self.end_quest(giving_up, quest, EarlyEnd::GivenUp);
            }
        }
    }

    fn time_of(&self, state: &State, transition: &Transition) -> Time {
        let played = state.plays.as_ref().filter(|_| transition.awaits == Awaited::Timeline);
        transition.after.max(played.map_or(Time::ZERO, |call| self.program.timelines.all[call.timeline].duration))
    }

    /// What a transition needs, beside its state.
    fn opens(&mut self, graph: Graph, index: Ix<State>, transition: &Transition) -> Need {
        let state = &self.program.machines.get(graph).states[index];
        let awaited = match transition.awaits {
            Awaited::Nothing => Need::NOTHING,
            Awaited::Tasks => {
                let needed = (0..state.tasks.len()).filter(|position| !state.tasks[*position].optional);
                Need::all(Vec::from_iter(needed.map(|position| self.is_complete(graph, index, position))))
            }
            Awaited::Timeline => match &state.plays {
                Some(call) if self.program.timelines.all[call.timeline].looping => Need::Unknown,
                _ => Need::NOTHING,
            },
            Awaited::Reply(reply) => {
                Need::After(self.root(Drive::Step(Trigger::Game(Help::Reply(reply))), Need::NOTHING))
            }
        };
        Need::all([awaited, self.guards(transition.guard, Known::default())])
    }

    fn go(&mut self, at: Id, graph: Graph, from: Option<Ix<State>>, to: Ix<State>) {
        if !self.run_flows.contains(&graph) {
            let quantity = self.machine(graph);
            // One that goes round in one state can keep each other transition from its turn.
            let change =
                if from == Some(to) { Change::Any } else { Change::Set(self.built.facts.state_number(graph, to)) };
            self.change(at, quantity, change);
        }
        if let Some(from) = from.filter(|it| self.program.machines.get(graph).states[*it].on_exit.is_some()) {
            self.lead_to(at, Link::Always, Shared::Exited(graph, from));
        }
        self.lead_to(at, Link::Always, Shared::Entered(graph, to));
    }

    pub(super) fn enter_state(&mut self, at: Id, graph: Graph, index: Ix<State>) {
        let (machine, state) = (self.program.machines.get(graph), &self.program.machines.get(graph).states[index]);
        self.built.happenings[at].subject = Subject::State(graph, index);
        self.machine(graph);
        let number = |state| self.built.facts.state_number(graph, state);
        let goes_back = |(from, state): (_, &State)| state.transitions.iter().any(|it| number(it.to) <= number(from));
        if machine.states.iter().any(goes_back) || self.game.analysis.values.restarting.contains(&graph) {
            for position in 0..state.tasks.len() {
                let count = self.count(graph, index, position);
                self.change(at, count, Change::Set(0));
            }
        }
        if let Some(call) = state.plays.as_ref().filter(|_| state.ends.is_none()) {
            let link = if self.runs_out(call.timeline) { Link::Always } else { Link::Maybe };
            self.call_timeline(at, link, call.timeline, None);
        }
        if self.run_flows.contains(&graph) {
            self.go_on_with_a_run(at, graph, index);
        }
        // Its effects are queued, so other things may come between.
        let entered = self.sequel(at, Link::Always, Need::NOTHING);
        self.blocks(entered, [state.on_enter], Known { machine: Some(graph), ..Known::default() });
    }

    /// A flow that can have several runs has no one state. Each run leads on from one state to the next.
    fn go_on_with_a_run(&mut self, entered: Id, graph: Graph, index: Ix<State>) {
        let state = &self.program.machines.get(graph).states[index];
        let (waiting, mut members) = (self.sequel(entered, Link::Always, Need::NOTHING), Vec::new());
        self.built.flow_states.insert((graph, index), waiting);
        for transition in state.transitions.iter().filter(|_| state.ends.is_none()) {
            let needs = self.opens(graph, index, transition);
            let link =
                if state.transitions.len() == 1 && needs == Need::NOTHING { Link::Always } else { Link::Waiting };
            let taken = self.root(Drive::Caused, needs);
            self.link_after(waiting, link, self.time_of(state, transition).max(Time::from_micros(1)), taken);
            self.go(taken, graph, Some(index), transition.to);
            members.push(taken);
        }
        self.branch(waiting, members, false);
    }

    pub(super) fn run_flow(&mut self, at: Id, index: Ix<Flow>, arguments: &[(usize, Expr)], then: Option<Ix<Block>>) {
        let flow = &self.program.machines.flows[index];
        let Some(first) = flow.start else { return };
        for position in 0..flow.parameters.len() {
            if let Some(object) = object_given(self.program, index, arguments, position) {
                self.lead_to(at, Link::Always, Shared::Argument(index, object));
            }
        }
        self.lead_to(at, Link::Always, Shared::Entered(Graph::Flow(index), first));
        let (mut state, mut time) = (&flow.states[first], Time::ZERO);
        for _ in 0..flow.states.len() {
            let [only] = &state.transitions[..] else { break };
            let is_a_loop = state.plays.as_ref().is_some_and(|call| self.program.timelines.all[call.timeline].looping);
            if state.ends.is_some() || only.guard.is_some() || matches!(only.awaits, Awaited::Reply(_)) || is_a_loop {
                break;
            }
            (state, time) = (&flow.states[only.to], time + self.time_of(state, only));
        }
        if let Some(block) = then {
            self.put_off(at, if state.ends.is_some() { Link::Always } else { Link::Waiting }, time, block);
        }
    }

    pub(super) fn start_quest(&mut self, at: Id, quest: Ix<Quest>) {
        let (graph, machine) = (Graph::Quest(quest), &self.program.machines.quests[quest]);
        let Some(first) = machine.start else { return };
        let mut needs = vec![self.is_unstarted(graph)];
        if self.game.analysis.values.restarting.contains(&graph) {
            needs.push(self.is_in(graph, |state, _| machine.restarts_from(state)));
        }
        let idle = self.built.facts.negated(&Need::any(needs.clone()));
        let mut members = Vec::from_iter(needs.into_iter().map(|needs| self.sequel(at, Link::Always, needs)));
        for &started in &members {
            self.go(started, graph, None, first);
        }
        members.push(self.sequel(at, Link::Always, idle));
        self.branch(at, members, true);
    }

    pub(super) fn end_quest(&mut self, at: Id, quest: Ix<Quest>, end: EarlyEnd) {
        let (graph, machine) = (Graph::Quest(quest), &self.program.machines.quests[quest]);
        let Some(last) = machine.state(end.id()) else { return };
        let mut members = Vec::new();
        for (index, _) in machine.states.iter().filter(|(_, state)| state.ends.is_none()) {
            let needs = self.is_in(graph, |it, _| it == index);
            members.push(self.sequel(at, Link::Always, needs));
            self.go(members[members.len() - 1], graph, Some(index), last);
        }
        let is_under_way = self.is_in(graph, |_, state| state.ends.is_none());
        let idle = self.built.facts.negated(&is_under_way);
        members.push(self.sequel(at, Link::Always, idle));
        self.branch(at, members, true);
    }

    pub(super) fn start_mission(&mut self, at: Id, mission: Ix<Mission>) {
        let (graph, available) = (Graph::Mission(mission), MissionStage::Available.into());
        let needs =
            [self.is_in(graph, |it, _| it == available), self.condition(&Expr::Free(mission), Known::default())];
        let [started, _] = self.fork(at, Need::all(needs));
        self.go(started, graph, Some(available), MissionStage::Running.into());
    }

    fn task(&self, graph: Graph, state: Ix<State>, position: usize) -> &'_ Task {
        &self.program.machines.get(graph).states[state].tasks[position]
    }

    fn count(&mut self, graph: Graph, state: Ix<State>, position: usize) -> Ix<Quantity> {
        let needed = self.task(graph, state, position).needed();
        self.counter(Quantity::Task(graph, state, position), needed.into())
    }

    /// The conditions of a task that is complete just while those hold.
    fn mirrored(&mut self, graph: Graph, state: Ix<State>, position: usize) -> Option<Need> {
        let task = &self.program.machines.get(graph).states[state].tasks[position];
        let is_one_watch = matches!(&task.stages[..], [only] if only.watch.is_some());
        let is_mirrored = !task.parts.is_empty() || (task.reopens && is_one_watch && task.depends_on.is_empty());
        is_mirrored.then(|| self.guards(task.guards(), Known::default()))
    }

    fn is_complete(&mut self, graph: Graph, state: Ix<State>, position: usize) -> Need {
        self.mirrored(graph, state, position).unwrap_or_else(|| {
            let count = self.count(graph, state, position);
            self.built.facts.is(count, self.built.facts.scales[count].most)
        })
    }

    fn is_active(&mut self, graph: Graph, state: Ix<State>, position: usize) -> Need {
        let task = &self.program.machines.get(graph).states[state].tasks[position];
        let mut needs = vec![self.is_in(graph, |it, _| it == state)];
        needs.extend(task.depends_on.iter().map(|other| self.is_complete(graph, state, *other)));
        Need::all(needs)
    }

    fn watch(&mut self, graph: Graph, state: Ix<State>, position: usize) {
        let task = &self.program.machines.get(graph).states[state].tasks[position];
        let is_active = self.is_active(graph, state, position);
        if let Some(holds) = self.mirrored(graph, state, position) {
            if task.on_complete.is_some() {
                let completed = self.root(Drive::Restless, Need::all([is_active, holds]));
                self.blocks(completed, task.on_complete, Known::default());
            }
            return;
        }
        let (count, mut first) = (self.count(graph, state, position), 0);
        for stage in &task.stages {
            let end = first + i64::from(stage.needed);
            if let Some(watch) = stage.watch {
                let holds = self.guards([watch.guard], Known::default());
                let needs = [is_active.clone(), self.built.facts.within(count, first, end - 1), holds.clone()];
                let met = self.root(Drive::Automatic(Time::ZERO), Need::all(needs));
                self.change(met, count, Change::Set(end));
                let is_last = end == self.built.facts.scales[count].most;
                if is_last && task.on_complete.is_some() {
                    let completed = self.sequel(met, Link::Always, Need::NOTHING);
                    self.blocks(completed, task.on_complete, Known::default());
                }
                if is_last && task.reopens {
                    let needs = [is_active.clone(), self.built.facts.is(count, end), self.built.facts.negated(&holds)];
                    let lapsed = self.root(Drive::Automatic(Time::ZERO), Need::all(needs));
                    self.change(lapsed, count, Change::Set(first));
                }
            }
            first = end;
        }
    }

    /// A signal counts for each task that listens for it now, and is lost on the others.
    pub(super) fn raise(&mut self, at: Id, signal: Ix<Signal>, is_reverted: bool) {
        for &(graph, state, position, [first, end]) in &self.listeners.get(&signal).cloned().unwrap_or_default() {
            let (count, back) = (self.count(graph, state, position), i64::from(is_reverted));
            let needs =
                [self.is_active(graph, state, position), self.built.facts.within(count, first + back, end - 1 + back)];
            let [counted, _] = self.fork(at, Need::all(needs));
            let most = self.built.facts.scales[count].most;
            self.change(counted, count, if most == 1 { Change::Set(1 - back) } else { Change::Add(1 - 2 * back) });
            if let Some(block) = self.task(graph, state, position).on_complete.filter(|_| !is_reverted && end == most) {
                let is_complete = if most == 1 { Need::NOTHING } else { self.built.facts.is(count, most) };
                let [completed, _] = self.fork(counted, is_complete);
                self.lead_to(completed, Link::Always, Shared::Completed(block));
            }
        }
    }
}

/// A task, and the counts of it from the first up to the second.
pub type Listener = (Graph, Ix<State>, usize, [i64; 2]);

pub fn listeners(program: &Compiled) -> rustc_hash::FxHashMap<Ix<Signal>, Vec<Listener>> {
    let mut listeners = rustc_hash::FxHashMap::<_, Vec<_>>::default();
    for (graph, machine) in program.machines.iter() {
        for (index, state) in machine.states.iter().filter(|(_, state)| state.ends.is_none()) {
            for (position, task) in state.tasks.iter().enumerate() {
                let mut first = 0;
                for stage in &task.stages {
                    let end = first + i64::from(stage.needed);
                    if let Some(signal) = stage.signal {
                        listeners.entry(signal).or_default().push((graph, index, position, [first, end]));
                    }
                    first = end;
                }
            }
        }
    }
    listeners
}
