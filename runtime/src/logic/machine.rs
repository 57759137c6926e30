//! Runs the one machine behind quests, flows and missions: entering states, and taking transitions.

use std::mem;
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Object, Outcome, Owner, Reply};

use super::timers::Alarm;
use super::turn::Happening;
use super::{Context, Logic, Turn};
use crate::program::{Awaited, Block, Compiled, Graph, Guard, Ix, State, Transition};
use crate::{Audience, Event, PlayerId, RunId};

/// A quest or a mission that has started, or one run of a flow. It stays at its end state.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub graph: Graph,
    /// Tells it from the others for as long as the session lasts. It is not saved.
    pub serial: u64,
    /// The player who has it, unless the party does.
    pub owner: Option<PlayerId>,
    pub state: Ix<State>,
    pub entered: Time,
    /// For each of that state's tasks.
    pub counts: Vec<u32>,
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
}

impl Instance {
    pub fn at<'a>(&self, program: &'a Compiled) -> &'a State {
        &program.machines.get(self.graph).states[self.state]
    }

    pub fn audience(&self) -> Audience {
        self.owner.map_or(Audience::All, Audience::Player)
    }
}

impl Logic {
    pub(crate) fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The position of the party's instance, or of that player's. Of a flow's runs it is the oldest.
    pub(crate) fn instance(&self, graph: Graph, player: Option<PlayerId>) -> Option<usize> {
        let first = self.instances.partition_point(|it| it.graph < graph);
        let mut own = self.instances[first..].iter().take_while(|it| it.graph == graph);
        Some(first + own.position(|it| it.owner.is_none() || it.owner == player)?)
    }

    /// Adds an instance that has yet to enter its state, and returns its position.
    pub(super) fn instantiate(&mut self, graph: Graph, owner: Option<PlayerId>, context: Context) -> usize {
        self.instances_started += 1;
        let position = self.instances.partition_point(|it| (it.graph, it.owner) <= (graph, owner));
        let instance = Instance {
            graph,
            serial: self.instances_started,
            owner,
            state: Ix::new(0),
            entered: self.now,
            counts: Vec::new(),
            completed: 0,
            context,
            then: None,
            playing: None,
            replies: Vec::new(),
            used: Vec::new(),
            cloned: false,
        };
        self.instances.insert(position, instance);
        position
    }

    /// The automatic machines that have not started, each with whom it is to start for.
    pub(super) fn unstarted(&self, program: &Compiled) -> Vec<(Graph, Option<PlayerId>)> {
        let automatic = program.machines.iter().filter(|(_, machine)| machine.automatic && machine.start.is_some());
        let wanted = automatic.flat_map(|(graph, machine)| {
            let owners = [None].into_iter().chain(self.players().map(Some));
            owners.filter(|it| it.is_some() == (machine.owner == Owner::Player)).map(move |owner| (graph, owner))
        });
        wanted.filter(|(graph, owner)| self.instance(*graph, *owner).is_none()).collect()
    }

    /// Makes sure that transitions are tried at the moments at which their times are up.
    pub(super) fn set_wakes(&mut self, program: &Compiled, position: usize) {
        let instance = &self.instances[position];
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
        instance.playing.is_some_and(|id| self.runs.binary_search_by_key(&id, |run| run.id).is_ok())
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

impl<'a> Turn<'a> {
    pub(super) fn start_automatic(&mut self) {
        for (graph, owner) in self.logic.unstarted(self.program) {
            self.start_machine(graph, owner, None);
        }
    }

    /// Starts it with its defaults, at its start or at another state.
    fn start_machine(&mut self, graph: Graph, player: Option<PlayerId>, at: Option<Ix<State>>) {
        let machine = self.program.machines.get(graph);
        let Some(state) = at.or(machine.start) else { return };
        let parameters: Arc<[_]> = machine.parameters.iter().map(|it| it.default.clone()).collect();
        let owner = player.filter(|_| machine.owner == Owner::Player);
        let player = if matches!(graph, Graph::Flow(_)) { player } else { owner };
        let position = self.logic.instantiate(graph, owner, Context { parameters, ..Context::of(player) });
        self.enter(position, state, None);
    }

    pub(super) fn start_once(&mut self, graph: Graph, player: Option<PlayerId>) {
        if self.logic.instance(graph, player).is_none() {
            self.start_machine(graph, player, None);
        }
    }

    /// Goes straight to a state, whether or not the machine has started. Of a flow it moves the oldest run under way.
    pub fn jump(&mut self, graph: Graph, state: Ix<State>, player: Option<PlayerId>) {
        self.actor = player;
        let is_over = |it: &Instance| matches!(graph, Graph::Flow(_)) && it.at(self.program).ends.is_some();
        let is_ours = |it: &Instance| it.graph == graph && it.owner.is_none_or(|owner| Some(owner) == player);
        match self.logic.instances.iter().position(|it| is_ours(it) && !is_over(it)) {
            Some(position) => self.go(position, state, None),
            None => self.start_machine(graph, player, Some(state)),
        }
    }

    /// Who its effects are for: its own player, or else the last one that something was done for.
    fn context_of(&self, position: usize) -> Context {
        let own = &self.logic.instances[position].context;
        Context { player: own.player.or(self.actor), because: self.because, ..own.clone() }
    }

    pub(super) fn go(&mut self, position: usize, to: Ix<State>, via: Option<&Transition>) {
        let instance = &mut self.logic.instances[position];
        let (state, serial, playing) = (instance.at(self.program), instance.serial, instance.playing.take());
        instance.completed = instance.progress(self.program);
        self.logic.cancel_wakes(serial);
        let cause = self.cause;
        playing.into_iter().for_each(|run| _ = self.stop(run));
        self.cause = cause;
        state.on_exit.into_iter().for_each(|block| self.queue_block(block, self.context_of(position)));
        self.enter(position, to, via);
    }

    /// Effects are only queued here, so positions hold until the end, where a flow drops the run that ended before.
    pub(super) fn enter(&mut self, position: usize, index: Ix<State>, via: Option<&Transition>) {
        let instance = &mut self.logic.instances[position];
        (instance.state, instance.entered) = (index, self.logic.now);
        let (graph, serial, player, audience) = (instance.graph, instance.serial, instance.owner, instance.audience());
        let (id, state) = (self.program.machines.get(graph).id.clone(), instance.at(self.program));
        instance.counts = vec![0; state.tasks.len()];
        instance.replies.clear();

        let (outer, via) = (self.cause.replace(&state.cause), via.map(|it| it.cause.clone()));
        let event = match graph {
            Graph::Quest(_) => Event::QuestNode { quest: id.clone(), node: state.id.clone(), player, via },
            Graph::Flow(_) => Event::FlowState { flow: id.clone(), state: state.id.clone(), via },
            Graph::Mission(_) => Event::MissionStage { mission: id.clone(), stage: state.id.clone(), player },
        };
        self.emit_to(audience, event);
        let because = mem::replace(&mut self.because, self.logic.traced);
        self.note_change(graph.resource());
        self.queue_block(state.on_enter, self.context_of(position));
        match (state.ends, graph) {
            (None, _) => {
                self.show_tasks(position);
                self.logic.set_wakes(self.program, position);
                self.pending.extend(state.plays.as_ref().map(|_| Happening::Play(serial, index, self.because)));
                state.replies().for_each(|reply| self.emit(Event::Awaiting { reply: self.program.id(reply) }));
            }
            (Some(outcome), Graph::Quest(_)) => {
                self.emit_to(audience, Event::QuestEnded { quest: id, success: outcome == Outcome::Success, player });
            }
            (Some(_), Graph::Flow(_)) => self.end_flow(position),
            (Some(_), Graph::Mission(_)) => {}
        }
        (self.cause, self.because) = (outer, because);
    }

    /// Starts the timeline of a state, now that its entry effects are done.
    pub(super) fn play(&mut self, serial: u64, state: Ix<State>) -> Option<()> {
        let find = |logic: &Logic| logic.instances.iter().position(|it| (it.serial, it.state) == (serial, state));
        let position = find(self.logic)?;
        let state = self.logic.instances[position].at(self.program);
        self.cause = Some(&state.cause);
        let start = self.prepare(state.plays.as_ref()?, &self.context_of(position));
        let run = start.map_err(|fault| self.report_fault(fault)).ok().and_then(|start| self.start_traced(start));
        // The timeline's start effects may have started other machines.
        let position = find(self.logic)?;
        self.logic.instances[position].playing = run;
        Some(())
    }

    /// Takes the first transition that is open, in the order of machines and then as written.
    pub(super) fn take_transition(&mut self) -> bool {
        for position in 0..self.logic.instances.len() {
            let state = self.logic.instances[position].at(self.program);
            if state.ends.is_some() {
                continue;
            }
            self.recount(position);
            let is_open = |transition: &&'a Transition| {
                self.logic.is_due(self.program, &self.logic.instances[position], transition)
                    && transition.guard.is_none_or(|guard| self.holds_for(position, guard))
            };
            if let Some(transition) = state.transitions.iter().find(is_open) {
                self.because = self.last_change(self.logic.instances[position].graph, transition.guard);
                self.cause = Some(&transition.cause);
                self.go(position, transition.to, Some(transition));
                return true;
            }
        }
        false
    }

    /// A guard about a player, or about their match, is about the instance's own. With none, it holds if it does for any player, and the
    /// machine then goes on for that player.
    pub(super) fn holds_for(&mut self, position: usize, guard: Ix<Guard>) -> bool {
        let own = self.logic.instances[position].context.clone();
        let access = &self.program.guards[guard].access;
        let needs_player = access.needs_player || (access.needs_match && own.instance.is_none());
        if !needs_player || own.player.is_some_and(|it| self.logic.has_player(it)) {
            return self.holds(guard, &own);
        }
        (0..self.logic.players.len()).any(|seat| {
            let player = Some(self.logic.players[seat].id);
            let holds = self.holds(guard, &Context { player, ..own.clone() });
            if holds {
                self.actor = player;
            }
            holds
        })
    }

    pub(super) fn discard(&mut self, unwanted: impl Fn(&Instance) -> bool) {
        for instance in self.logic.instances.extract_if(.., |it| unwanted(it)).collect::<Vec<_>>() {
            self.logic.cancel_wakes(instance.serial);
            instance.playing.into_iter().for_each(|run| _ = self.stop(run));
        }
    }
}
