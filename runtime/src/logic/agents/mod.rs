//! Agents: what each is made of, believes and is doing.

mod fitting;
mod saving;
mod thinking;

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Action, Agent, Core, Goal, Part, Scope, Sensor};

pub use self::fitting::{apply_refit, socket_value};
pub(super) use self::thinking::Supposition;
use self::thinking::Thought;
pub use self::thinking::{Judgement, deliberate};
use super::timers::Alarm;
use super::{Context, Fault, Logic, Turn};
use crate::logic::values;
use crate::planner::{Domain, Plan};
use crate::program::{AgentReading, Aim, Compiled, Ix, Resource, Slot};
use crate::{Activity, AgentChange, Audience, Event, Target, Value};

#[derive(Clone, Debug)]
pub struct Agents {
    /// One for each agent.
    minds: Vec<Mind>,
    /// The agents that have yet to be given their traits.
    unborn: Vec<Ix<Agent>>,
    /// The agents that have something to see to in this turn.
    stirred: Vec<Ix<Agent>>,
}

/// The agent, and the bay of it, that a condition or an effect is for.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Host {
    pub agent: Ix<Agent>,
    pub bay: Option<usize>,
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Mind {
    values: Vec<Value>,
    pub awake: bool,
    pub core: Option<Ix<Core>>,
    /// Each with its part, and the values in that part's sockets.
    pub bays: Vec<(Option<Ix<Part>>, Vec<Value>)>,
    /// In the order of their facts.
    pub(crate) sightings: Vec<Sighting>,
    /// The actions that have failed, each with when it may be tried again.
    pub(crate) barred: Vec<(Ix<Action>, Time)>,
    /// Its goal, and what is left of its plan.
    pub pursuit: Option<(Ix<Goal>, Plan)>,
    pub doing: Option<(Ix<Action>, Activity)>,
    /// What it last acted on. Its effects are about that.
    focus: Option<Target>,
    pub carrying: Option<Arc<str>>,
    /// What it last made of each goal, by priority.
    pub judgements: Vec<(Ix<Goal>, Judgement)>,
    /// A search that goes on in the next step.
    thought: Option<Box<Thought>>,
    /// Worked out once for each goal, for the parts that it has.
    domains: Vec<(Ix<Goal>, Arc<Domain>)>,
    /// When its alarm is set for.
    alarm: Option<Time>,
    /// It is among the logic's stirred agents, and with `true`, has to think again as well as see to its wires.
    stirred: Option<bool>,
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Sighting {
    pub fact: Ix<Slot>,
    pub target: Target,
    pub at: [f32; 3],
    pub until: Time,
}

impl Mind {
    pub(super) fn is_thinking(&self) -> bool {
        self.thought.is_some()
    }

    fn next_expiry(&self) -> Option<Time> {
        self.sightings.iter().map(|it| it.until).chain(self.barred.iter().map(|it| it.1)).min()
    }

    pub(super) fn new(program: &Compiled, index: Ix<Agent>) -> Self {
        let agent = &program.agents.all[index];
        Self {
            values: Vec::new(),
            awake: agent.content.awake,
            core: agent.core,
            bays: agent.bays.iter().map(|part| (*part, fitting::idle_sockets(program, *part))).collect(),
            sightings: Vec::new(),
            barred: Vec::new(),
            pursuit: None,
            doing: None,
            focus: None,
            carrying: None,
            judgements: Vec::new(),
            thought: None,
            domains: Vec::new(),
            alarm: None,
            stirred: None,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = Ix<Part>> {
        self.bays.iter().filter_map(|(part, _)| *part)
    }

    pub fn fact(&self, slot: &Slot) -> Option<&Value> {
        if slot.scope == Scope::Agent { self.values.get(slot.offset) } else { None }
    }

    fn bay_with(&self, part: Ix<Part>) -> Option<usize> {
        self.bays.iter().position(|(held, _)| *held == Some(part))
    }

    fn sighting(&self, fact: Ix<Slot>) -> Option<&Sighting> {
        self.sightings.iter().find(|sighting| sighting.fact == fact)
    }

    pub(super) fn reads(&self, reading: AgentReading) -> bool {
        match reading {
            AgentReading::Pursues(goal) => self.pursuit.as_ref().is_some_and(|(it, _)| *it == goal),
            AgentReading::HasPart(part) => self.bay_with(part).is_some(),
            AgentReading::HasCore(core) => self.core == Some(core),
        }
    }

    fn activity(&self, program: &Compiled, action: Ix<Action>, goal: Ix<Goal>) -> Activity {
        let action = &program.agents.actions[action];
        let sensed = |fact| Some(self.sighting(fact)?.target.clone());
        let target = match action.aim {
            Aim::Nothing => None,
            Aim::Goal => program.agents.goals[goal].about.and_then(sensed),
            Aim::Sensed(fact) => sensed(fact),
            Aim::Object(object) => Some(Target::Object(program.id(object))),
        };
        Activity { action: action.id.clone(), target, range: action.range, duration: action.duration }
    }
}

impl Agents {
    fn mind_mut(&mut self, agent: Ix<Agent>) -> &mut Mind {
        &mut self.minds[agent.position()]
    }

    pub(super) fn stir(&mut self, agent: Ix<Agent>, to_think: bool) {
        let stirred = &mut self.minds[agent.position()].stirred;
        if stirred.is_none() {
            self.stirred.push(agent);
        }
        *stirred = Some(to_think || *stirred == Some(true));
    }

    /// Ends a loop that agents are part of.
    pub(super) fn calm(&mut self) {
        for agent in self.stirred.drain(..) {
            self.minds[agent.position()].stirred = None;
        }
    }

    pub(super) fn stir_all(&mut self) {
        for position in 0..self.minds.len() {
            self.stir(Ix::new(position), true);
        }
    }

    /// What an agent's conditions and effects run in. They are about what it last acted on.
    pub(crate) fn context_of(&self, agent: Ix<Agent>, bay: Option<usize>) -> Context {
        let (player, source) = match &self.minds[agent.position()].focus {
            Some(Target::Player(player)) => (Some(*player), None),
            Some(Target::Object(object)) => (None, Some(object.clone())),
            _ => (None, None),
        };
        Context { player, source, host: Some(Host { agent, bay }), ..Context::default() }
    }

    pub fn facts(&self, agent: Ix<Agent>) -> &Vec<Value> {
        &self.minds[agent.position()].values
    }

    pub fn facts_mut(&mut self, agent: Ix<Agent>) -> &mut Vec<Value> {
        &mut self.mind_mut(agent).values
    }

    /// Leaves each as it was made, and asleep.
    pub fn forget(&mut self, program: &Compiled, agent: Ix<Agent>) {
        let values = values::initial(program, Scope::Agent);
        self.minds[agent.position()] = Mind { values, awake: false, ..Mind::new(program, agent) };
    }

    /// Forgets how much longer each remembers what it sensed and what it failed at.
    pub fn forget_deadlines(&mut self, now: Time) {
        for mind in &mut self.minds {
            for sighting in &mut mind.sightings {
                sighting.until = now;
            }
            for (_, until) in &mut mind.barred {
                *until = now;
            }
        }
    }

    /// The memory that it holds.
    pub fn size(&self) -> usize {
        self.minds.iter().map(|mind| size_of_val(mind) + size_of_val(&mind.values[..])).sum()
    }
}

impl Logic {
    pub fn mind(&self, agent: Ix<Agent>) -> &Mind {
        &self.agents.minds[agent.position()]
    }
}

pub fn require_host(context: &Context) -> Result<Host, Fault> {
    Ok(context
        .host
        .ok_or("this is about an agent, and no agent is involved here: put it within `Tell` or `Believes`")?)
}

pub fn announce(turn: &mut Turn, agent: Ix<Agent>, change: AgentChange) {
    turn.emit(Event::Agent { agent: turn.program.agents.all[agent].content.id.shared(), change });
}

pub fn sighted_at(turn: &Turn, fact: Ix<Slot>, context: &Context) -> Result<Value, Fault> {
    Ok(Value::Vector(turn.logic.mind(require_host(context)?.agent).sighting(fact).map_or([0.0; 3], |it| it.at)))
}

/// Gives the agents that are new their traits, and has all take stock.
pub fn start(turn: &mut Turn) {
    for agent in std::mem::take(&mut turn.logic.agents.unborn) {
        turn.run_block(turn.program.agents.all[agent].traits, &mut turn.logic.agents.context_of(agent, None));
    }
    turn.logic.agents.stir_all();
}

/// Returns whether any agent had something to see to.
#[inline]
pub fn tend(turn: &mut Turn) -> bool {
    if turn.logic.agents.stirred.is_empty() {
        return false;
    }
    for agent in std::mem::take(&mut turn.logic.agents.stirred) {
        let to_think = turn.logic.agents.mind_mut(agent).stirred.take() == Some(true);
        turn.cause = Some(&turn.program.agents.all[agent].cause);
        // It thinks only once all that follows from its wires has.
        if fitting::carry_signals(turn, agent) {
            turn.logic.agents.stir(agent, to_think);
        } else if to_think {
            thinking::think(turn, agent);
        }
        set_alarm(turn, agent);
    }
    true
}

impl Logic {
    /// Takes time off a sighting or a bar, for a search.
    pub(super) fn hasten_mind(
        &mut self,
        agent: Ix<Agent>,
        by: Time,
        fact: Option<Ix<Slot>>,
        action: Option<Ix<Action>>,
    ) {
        let mind = self.agents.mind_mut(agent);
        let sightings = mind.sightings.iter_mut().filter(|it| Some(it.fact) == fact).map(|it| &mut it.until);
        for until in sightings.chain(mind.barred.iter_mut().filter(|it| Some(it.0) == action).map(|it| &mut it.1)) {
            *until = *until - by;
        }
        let due = mind.next_expiry();
        mind.alarm = mind.alarm.and(due);
        self.timers.reset(|timer| due.filter(|_| matches!(timer.alarm, Alarm::Agent(it) if it == agent)));
    }

    /// Drops the alarms that were set for what has since been forgotten.
    pub(super) fn drop_idle_alarms(&mut self, program: &Compiled) {
        for agent in program.agents.all.indices() {
            let mind = self.mind(agent);
            if mind.alarm.is_some() && mind.next_expiry().is_none() && !mind.is_thinking() {
                self.agents.mind_mut(agent).alarm = None;
                self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Agent(it) if it == agent));
            }
        }
    }
}

/// One alarm serves for all that an agent waits for. It may go off early, as when something was sensed again.
fn set_alarm(turn: &mut Turn, agent: Ix<Agent>) {
    let (mind, now) = (turn.logic.mind(agent), turn.logic.now);
    let due = mind.next_expiry().into_iter().chain(mind.is_thinking().then(|| crate::clock::step_after(now))).min();
    if let Some(due) = due.filter(|due| mind.alarm.is_none_or(|set| *due < set)) {
        if turn.logic.agents.mind_mut(agent).alarm.replace(due).is_some() {
            turn.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Agent(it) if it == agent));
        }
        turn.logic.timers.set(due.max(now), Alarm::Agent(agent));
    }
}

pub fn ring(turn: &mut Turn, agent: Ix<Agent>) {
    let (now, context) = (turn.logic.now, turn.logic.agents.context_of(agent, None));
    turn.cause = Some(&turn.program.agents.all[agent].cause);
    let mind = turn.logic.agents.mind_mut(agent);
    mind.alarm = None;
    let expired = Vec::from_iter(mind.sightings.extract_if(.., |it| it.until <= now));
    let has_changed = mind.barred.extract_if(.., |it| it.1 <= now).count() + expired.len() > 0;
    for Sighting { fact, .. } in expired {
        values::set(turn, fact, turn.program.slots[fact].initial.clone(), &context)
            .unwrap_or_else(|fault| turn.report_fault(fault));
    }
    if !has_changed {
        thinking::go_on_thinking(turn, agent);
    }
    turn.logic.agents.stir(agent, has_changed);
}

pub fn sense(turn: &mut Turn, agent: Ix<Agent>, sensor: Ix<Sensor>, target: Target, at: [f32; 3]) -> Result<(), Fault> {
    let (sensor, mind) = (&turn.program.agents.sensors[sensor], turn.logic.mind(agent));
    let bay = mind.bay_with(sensor.part).ok_or("none of the agent's parts has that sensor")?;
    let (true, Some((fact, value))) = (mind.awake, &sensor.sets) else { return Ok(()) };
    let (context, is_new) =
        (turn.logic.agents.context_of(agent, Some(bay)), mind.sighting(*fact).is_none_or(|it| it.target != target));
    turn.cause = Some(&sensor.cause);
    // The content is at fault then, and not the game's report.
    let believed = turn.evaluate(value, &context).and_then(|value| values::set(turn, *fact, value, &context));
    believed.unwrap_or_else(|fault| turn.report_fault(fault));
    let (until, sightings) =
        (turn.logic.now + sensor.content.lasts, &mut turn.logic.agents.minds[agent.position()].sightings);
    sightings.retain(|it| it.fact != *fact);
    sightings.insert(sightings.partition_point(|it| it.fact < *fact), Sighting { fact: *fact, target, at, until });
    turn.logic.agents.stir(agent, is_new);
    Ok(())
}

/// For an object that has been despawned. What agents have sensed of it expires at once, and they let go of it.
pub fn forget_object(turn: &mut Turn, object: &Arc<str>) {
    let (now, target) = (turn.logic.now, Target::Object(object.clone()));
    for agent in turn.program.agents.all.indices() {
        let mind = turn.logic.mind(agent);
        if mind.sightings.iter().any(|sighting| sighting.target == target) {
            for sighting in turn.logic.agents.mind_mut(agent).sightings.iter_mut().filter(|it| it.target == target) {
                sighting.until = now;
            }
            set_alarm(turn, agent);
        }
        if turn.logic.mind(agent).carrying.as_ref() == Some(object) {
            turn.logic.agents.mind_mut(agent).carrying = None;
            announce(turn, agent, AgentChange::Carries { object: object.clone(), carried: false });
        }
    }
}

pub fn finish_action(turn: &mut Turn, agent: Ix<Agent>, success: bool) -> Result<(), Fault> {
    let (now, mind) = (turn.logic.now, turn.logic.agents.mind_mut(agent));
    let (index, _) = mind.doing.take().ok_or("the agent is doing nothing")?;
    let action = &turn.program.agents.actions[index];
    let bay = mind.bay_with(action.part);
    match &mut mind.pursuit {
        Some((_, plan)) if success && plan.actions.first() == Some(&index) => _ = plan.actions.remove(0),
        _ if !success => mind.barred.push((index, now + action.retry_after)),
        _ => {}
    }
    turn.cause = Some(&action.cause);
    announce(turn, agent, AgentChange::Finished { action: action.id.clone(), success });
    let context = Context { because: turn.logic.traced, ..turn.logic.agents.context_of(agent, bay) };
    if success {
        turn.because = context.because;
        for (slot, value) in action.claims.iter().filter(|(slot, _)| turn.program.slots[*slot].scope == Scope::Agent) {
            turn.evaluate(value, &context)
                .and_then(|value| values::set(turn, *slot, value, &context))
                .unwrap_or_else(|fault| turn.report_fault(fault));
        }
        turn.queue_block(action.does, context);
    }
    turn.logic.agents.stir(agent, true);
    Ok(())
}

pub fn carry(turn: &mut Turn, agent: Ix<Agent>, pick_up: bool) -> Result<(), Fault> {
    let mind = turn.logic.agents.mind_mut(agent);
    let object = match &mind.focus {
        Some(Target::Object(object)) if pick_up => Some(object.clone()),
        _ if pick_up => return Err("the agent has not acted on an object, so it has none to pick up".into()),
        _ => None,
    };
    let before = std::mem::replace(&mut mind.carrying, object.clone());
    if before != object {
        if let Some(object) = before {
            announce(turn, agent, AgentChange::Carries { object, carried: false });
        }
        if let Some(object) = object {
            announce(turn, agent, AgentChange::Carries { object, carried: true });
        }
    }
    Ok(())
}

pub fn make_noise(turn: &mut Turn, loudness: f64, context: &Context) -> Result<(), Fault> {
    let agent = context.host.map(|host| &turn.program.agents.all[host.agent]);
    let object = agent.and_then(|agent| agent.object).map(|object| turn.program.id(object)).or(context.source.clone());
    let at = object
        .map(Target::Object)
        .or(context.player.map(Target::Player))
        .ok_or("no agent, object or player is at hand to make this noise")?;
    turn.emit_to(Audience::Server, Event::Noise { at, loudness, agent: agent.map(|agent| agent.content.id.shared()) });
    Ok(())
}

/// For a change that agents' goals, actions or plugs go by.
pub fn alert(turn: &mut Turn, resource: Resource) {
    let is_own = matches!(resource, Resource::Slot(slot) if turn.program.slots[slot].scope == Scope::Agent);
    if !turn.logic.agents.minds.is_empty()
        && (!is_own || turn.program.agents.pry)
        && turn.program.agents.watched.contains(&resource)
    {
        turn.logic.agents.stir_all();
    }
}
