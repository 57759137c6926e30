//! Runs the one machine behind quests, flows and missions: entering states, and taking transitions.

pub mod flows;
pub mod missions;
mod pieces;
pub mod quests;
mod saving;
pub mod signals;
pub mod tasks;

use std::mem;
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Object, Owner, Reply};

pub use self::pieces::Instances;
use crate::logic::timers::Alarm;
use crate::logic::turn::Happening;
use crate::logic::{Context, Fault, Logic, Turn, audit, runs, trace};
use crate::program::{Awaited, Block, Compiled, Graph, Guard, Ix, State, Task, Transition};
use crate::{Audience, Event, PlayerId, RunId};

#[derive(Clone, Debug, Default)]
pub struct Machines {
    /// In the order of their machines, then of their owners, then of their starts.
    instances: Vec<Instance>,
    last_serial: u64,
}

/// A quest or a mission that has started, or one run of a flow. It stays at its end state.
#[derive(Clone, Debug)]
pub struct Instance {
    pub graph: Graph,
    /// Tells it from the others for as long as the session lasts. It is not saved.
    pub serial: u64,
    /// The player who has it, unless the party does.
    pub owner: Option<PlayerId>,
    pub state: Ix<State>,
    pub entered: Time,
    /// For each of that state's tasks.
    pub counts: Vec<u32>,
    /// The tasks that need less than when the game was saved, and whose effects are still to be applied.
    found_complete: Vec<usize>,
    /// How many tasks were complete in the states that it has left.
    pub completed: u32,
    pub context: Context,
    /// The caller's callback, with the caller's own context.
    pub then: Option<(Ix<Block>, Context)>,
    /// The run of the timeline that its state plays.
    pub playing: Option<RunId>,
    /// What the game has replied in this state, for a player or for all. In order.
    pub replies: Vec<(Ix<Reply>, Option<PlayerId>)>,
    /// What a mission has been given. In order.
    pub used: Vec<Ix<Object>>,
    /// A mission's corrupt room exists.
    pub cloned: bool,
    /// The nodes that have written in the journal. Like `completions`, nothing follows from it.
    pub entries: Vec<Ix<State>>,
    /// How often a quest has succeeded.
    pub completions: u32,
}

impl Instance {
    pub fn at<'a>(&self, program: &'a Compiled) -> &'a State {
        &program.machines.get(self.graph).states[self.state]
    }

    pub fn audience(&self) -> Audience {
        self.owner.map_or(Audience::All, Audience::Player)
    }
}

impl Machines {
    /// As if an instance had entered its state so much earlier.
    pub(super) fn age(&mut self, serial: u64, by: Time) {
        for instance in self.instances.iter_mut().filter(|it| it.serial == serial) {
            instance.entered = instance.entered - by;
        }
    }

    pub(crate) fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The position of the party's instance, or of that player's. Of a flow's runs it is the oldest.
    pub(crate) fn find(&self, graph: Graph, player: Option<PlayerId>) -> Option<usize> {
        let first = self.instances.partition_point(|it| it.graph < graph);
        let mut own = self.instances[first..].iter().take_while(|it| it.graph == graph);
        Some(first + own.position(|it| it.owner.is_none() || it.owner == player)?)
    }

    /// Whether a flow waits for the end of that run.
    pub fn is_awaited(&self, program: &Compiled, run: RunId) -> bool {
        let mut players = self.instances.iter().filter(|instance| instance.playing == Some(run));
        players.any(|instance| instance.at(program).transitions.iter().any(|it| it.awaits == Awaited::Timeline))
    }

    /// The memory that it holds.
    pub fn size(&self) -> usize {
        self.instances.capacity() * size_of::<Instance>()
    }
}

impl Logic {
    /// Adds an instance that has yet to enter its state, and returns its position.
    pub(super) fn instantiate(&mut self, graph: Graph, owner: Option<PlayerId>, context: Context) -> usize {
        self.machines.last_serial += 1;
        let position = self.machines.instances.partition_point(|it| (it.graph, it.owner) <= (graph, owner));
        let instance = Instance {
            graph,
            serial: self.machines.last_serial,
            owner,
            state: Ix::new(0),
            entered: self.now,
            counts: Vec::new(),
            found_complete: Vec::new(),
            completed: 0,
            context,
            then: None,
            playing: None,
            replies: Vec::new(),
            used: Vec::new(),
            cloned: false,
            entries: Vec::new(),
            completions: 0,
        };
        self.machines.instances.insert(position, instance);
        position
    }

    /// The automatic machines that have not started, each with whom it is to start for.
    pub(super) fn unstarted(&self, program: &Compiled) -> Vec<(Graph, Option<PlayerId>)> {
        let automatic = program.machines.iter().filter(|(_, machine)| machine.automatic && machine.start.is_some());
        let wanted = automatic.flat_map(|(graph, machine)| {
            let owners = [None].into_iter().chain(self.players().map(Some));
            owners.filter(|it| it.is_some() == (machine.owner == Owner::Player)).map(move |owner| (graph, owner))
        });
        wanted.filter(|(graph, owner)| self.machines.find(*graph, *owner).is_none()).collect()
    }

    /// Makes sure that transitions are tried at the moments at which their times are up.
    pub(super) fn set_wakes(&mut self, program: &Compiled, position: usize) {
        let instance = &self.machines.instances[position];
        for due in instance.at(program).transitions.iter().map(|it| instance.entered + it.after) {
            if due > self.now {
                self.timers.set(due, Alarm::Wake(instance.serial));
            }
        }
    }

    pub(super) fn cancel_wakes(&mut self, serial: u64) {
        self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Wake(of) if of == serial));
    }

    pub(super) fn is_playing(&self, instance: &Instance) -> bool {
        instance.playing.is_some_and(|id| self.runs.get(id).is_some())
    }

    /// Whether a machine would move on or count otherwise, as it may once its content has changed. A guard that rolls
    /// dice or asks the game is left for its usual time, so that saving and restoring changes no outcome.
    pub(super) fn has_unsettled_machine(&self, program: &Compiled) -> bool {
        let (mut copy, mut notices, mut nobody) = (self.clone(), Vec::new(), ());
        let turn = &mut Turn::new(program, &mut copy, &mut nobody, &mut notices);
        let is_steady = |guard: &Ix<Guard>| program.guards[*guard].access.is_steady();
        for (position, instance) in self.machines.instances.iter().enumerate() {
            let state = instance.at(program);
            if state.ends.is_some() {
                continue;
            }
            if state.tasks.iter().flat_map(Task::guards).all(|guard| is_steady(&guard)) {
                tasks::recount(turn, position);
            }
            let is_recounted = turn.logic.machines.instances[position].counts != instance.counts;
            let is_open = |transition: &Transition| {
                self.is_due(program, instance, transition)
                    && transition.guard.is_none_or(|guard| is_steady(&guard) && holds_for(turn, position, guard))
            };
            if is_recounted || !instance.found_complete.is_empty() || state.transitions.iter().any(is_open) {
                return true;
            }
        }
        false
    }

    fn is_due(&self, program: &Compiled, instance: &Instance, transition: &Transition) -> bool {
        self.now - instance.entered >= transition.after
            && match transition.awaits {
                Awaited::Nothing => true,
                Awaited::Tasks => instance.is_done(program),
                Awaited::Timeline => !self.is_playing(instance),
                Awaited::Reply(reply) => self.has_reply(instance, reply),
            }
    }
}

/// The position of the party's quest or mission, or of the involved player's own, once it has started.
pub fn find_for(turn: &Turn, graph: Graph, context: &Context) -> Result<Option<usize>, Fault> {
    audit::read(turn, graph.resource());
    if turn.program.machines.get(graph).owner == Owner::Player {
        turn.involved(context)?;
    }
    Ok(turn.logic.machines.find(graph, context.player))
}

/// What an instance says, once it has started.
pub fn ask<T: Default>(
    turn: &Turn,
    graph: Graph,
    context: &Context,
    read: impl Fn(&Instance) -> T,
) -> Result<T, Fault> {
    Ok(find_for(turn, graph, context)?
        .map(|position| read(&turn.logic.machines.instances[position]))
        .unwrap_or_default())
}

/// A flow is at a state if any of its runs is.
pub fn is_at(turn: &Turn, graph: Graph, state: Ix<State>, context: &Context) -> Result<bool, Fault> {
    if let Graph::Flow(_) = graph {
        audit::read(turn, graph.resource());
        return Ok(turn.logic.states_of(graph).any(|it| it == state));
    }
    ask(turn, graph, context, |it| it.state == state)
}

pub fn start_automatic(turn: &mut Turn) {
    for (graph, owner) in turn.logic.unstarted(turn.program) {
        start_machine(turn, graph, owner, None, 0);
    }
}

/// Starts it with its defaults, at its start or at another state.
fn start_machine(turn: &mut Turn, graph: Graph, player: Option<PlayerId>, at: Option<Ix<State>>, completions: u32) {
    let machine = turn.program.machines.get(graph);
    let Some(state) = at.or(machine.start) else { return };
    let parameters: Arc<[_]> = machine.parameters.iter().map(|it| it.default.clone()).collect();
    let owner = if machine.owner == Owner::Player { player } else { None };
    let player = if matches!(graph, Graph::Flow(_)) { player } else { owner };
    let position = turn.logic.instantiate(graph, owner, Context { parameters, ..Context::of(player) });
    turn.logic.machines.instances[position].completions = completions;
    turn.signals.exclude(turn.logic.machines.instances[position].serial);
    enter(turn, position, state, None);
}

/// Goes straight to a state, whether or not the machine has started. Of a flow it moves the oldest run under way.
pub fn jump(turn: &mut Turn, graph: Graph, state: Ix<State>, player: Option<PlayerId>) {
    turn.actor = player;
    let is_over = |it: &Instance| matches!(graph, Graph::Flow(_)) && it.at(turn.program).ends.is_some();
    let is_ours = |it: &Instance| it.graph == graph && it.owner.is_none_or(|owner| Some(owner) == player);
    match turn.logic.machines.instances.iter().position(|it| is_ours(it) && !is_over(it)) {
        Some(position) => go(turn, position, state, None),
        None => start_machine(turn, graph, player, Some(state), 0),
    }
}

/// Who its effects are for: its own player, or else the last one that something was done for.
fn own_context(turn: &Turn, position: usize) -> Context {
    let own = &turn.logic.machines.instances[position].context;
    Context { player: own.player.or(turn.actor), because: turn.because, ..own.clone() }
}

pub fn go(turn: &mut Turn, position: usize, to: Ix<State>, via: Option<&Transition>) {
    let instance = &mut turn.logic.machines.instances[position];
    let (state, serial, playing) = (instance.at(turn.program), instance.serial, instance.playing.take());
    instance.completed = instance.progress(turn.program);
    turn.logic.cancel_wakes(serial);
    let cause = turn.cause;
    if let Some(run) = playing {
        runs::stop(turn, run);
    }
    turn.cause = cause;
    if let Some(block) = state.on_exit {
        turn.queue_block(block, own_context(turn, position));
    }
    enter(turn, position, to, via);
}

/// Effects are only queued here, so positions hold until the end, where a flow drops the run that ended before.
pub fn enter(turn: &mut Turn, position: usize, index: Ix<State>, via: Option<&Transition>) {
    let instance = &mut turn.logic.machines.instances[position];
    (instance.state, instance.entered) = (index, turn.logic.now);
    let (graph, serial, player, audience) = (instance.graph, instance.serial, instance.owner, instance.audience());
    let (id, state) = (turn.program.machines.get(graph).id.clone(), instance.at(turn.program));
    instance.counts = vec![0; state.tasks.len()];
    instance.replies.clear();

    let (outer, via) = (turn.cause.replace(&state.cause), via.map(|it| it.cause.clone()));
    let event = match graph {
        Graph::Quest(_) => Event::QuestNode { quest: id, node: state.id.clone(), player, via },
        Graph::Flow(_) => Event::FlowState { flow: id, state: state.id.clone(), via },
        Graph::Mission(_) => Event::MissionStage { mission: id, stage: state.id.clone(), player },
    };
    if state.early.is_none() {
        turn.emit_to(audience, event);
    }
    let because = mem::replace(&mut turn.because, turn.logic.traced);
    audit::write(turn, graph.resource());
    turn.note_change(graph.resource());
    turn.queue_block(state.on_enter, own_context(turn, position));
    quests::write_entry(turn, position);
    match (state.ends, graph) {
        (None, _) => {
            tasks::show_tasks(turn, position);
            turn.logic.set_wakes(turn.program, position);
            if state.plays.is_some() {
                turn.pending.push_back(Happening::Play(serial, index, turn.because));
            }
            for reply in state.replies() {
                turn.emit(Event::Awaiting { reply: turn.program.id(reply) });
            }
        }
        (Some(_), Graph::Quest(_)) => quests::conclude(turn, position),
        (Some(_), Graph::Flow(_)) => flows::end_flow(turn, position),
        (Some(_), Graph::Mission(_)) => {}
    }
    (turn.cause, turn.because) = (outer, because);
}

/// Starts the timeline of a state, now that its entry effects are done.
pub fn play_timeline(turn: &mut Turn, serial: u64, state: Ix<State>) -> Option<()> {
    let find = |logic: &Logic| logic.machines.instances.iter().position(|it| (it.serial, it.state) == (serial, state));
    let position = find(turn.logic)?;
    let state = turn.logic.machines.instances[position].at(turn.program);
    turn.cause = Some(&state.cause);
    let start = runs::prepare(turn, state.plays.as_ref()?, &own_context(turn, position));
    let run = start.map_err(|fault| turn.report_fault(fault)).ok().and_then(|start| runs::start(turn, start));
    // The timeline's start effects may have started other machines.
    let position = find(turn.logic)?;
    turn.logic.machines.instances[position].playing = run;
    Some(())
}

/// Takes the first transition that is open, in the order of machines and then as written.
#[inline]
pub fn take_transition<'a>(turn: &mut Turn<'a>) -> bool {
    for position in 0..turn.logic.machines.instances.len() {
        let state = turn.logic.machines.instances[position].at(turn.program);
        if state.ends.is_some() {
            continue;
        }
        // A task's effects come before the transition that it opens.
        if tasks::recount(turn, position) {
            return true;
        }
        let is_open = |transition: &&'a Transition| {
            turn.logic.is_due(turn.program, &turn.logic.machines.instances[position], transition)
                && transition.guard.is_none_or(|guard| holds_for(turn, position, guard))
        };
        if let Some(transition) = state.transitions.iter().find(is_open) {
            turn.because = trace::last_change(turn, turn.logic.machines.instances[position].graph, transition.guard);
            turn.cause = Some(&transition.cause);
            go(turn, position, transition.to, Some(transition));
            return true;
        }
    }
    false
}

/// A guard about a player, or about their match, is about the instance's own. With none, it holds if it does for any player, and the
/// machine then goes on for that player.
pub fn holds_for(turn: &mut Turn, position: usize, guard: Ix<Guard>) -> bool {
    for_any_player(turn, position, guard, |turn, context| turn.holds(guard, context))
}

/// Tries a guard's contexts in turn until `test` passes.
fn for_any_player(
    turn: &mut Turn,
    position: usize,
    guard: Ix<Guard>,
    mut test: impl FnMut(&mut Turn, &Context) -> bool,
) -> bool {
    let own = turn.logic.machines.instances[position].context.clone();
    let access = &turn.program.guards[guard].access;
    let needs_player = access.needs_player || (access.needs_match && own.instance.is_none());
    if !needs_player || own.player.is_some_and(|it| turn.logic.has_player(it)) {
        return test(turn, &own);
    }
    (0..turn.logic.players.len()).any(|seat| {
        let player = Some(turn.logic.players.id(seat));
        let holds = test(turn, &Context { player, ..own.clone() });
        if holds {
            turn.actor = player;
        }
        holds
    })
}

pub fn forget_player(turn: &mut Turn, player: PlayerId) {
    discard(turn, |instance| instance.owner == Some(player));
    for instance in &mut turn.logic.machines.instances {
        instance.replies.retain(|(_, by)| *by != Some(player));
    }
}

pub fn discard(turn: &mut Turn, unwanted: impl Fn(&Instance) -> bool) {
    for instance in turn.logic.machines.instances.extract_if(.., |it| unwanted(it)).collect::<Vec<_>>() {
        turn.logic.cancel_wakes(instance.serial);
        if let Some(run) = instance.playing {
            runs::stop(turn, run);
        }
    }
}
