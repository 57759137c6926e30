//! Agents: what each is made of, believes and is doing.

mod fitting;
mod saving;
mod thinking;

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Action, Agent, Core, Goal, Part, Scope, Sensor};

pub use self::thinking::Judgement;
pub(super) use self::thinking::Supposition;
use self::thinking::Thought;
use super::timers::Alarm;
use super::{Context, Fault, Logic, Turn, initial_values};
use crate::planner::{Domain, Plan};
use crate::program::{AgentReading, Aim, Compiled, Ix, Resource, Slot};
use crate::{Activity, AgentChange, Audience, Event, Target, Value};

/// The agent, and the bay of it, that a condition or an effect is for.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) struct Host {
    pub agent: Ix<Agent>,
    pub bay: Option<usize>,
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Mind {
    pub(super) values: Vec<Value>,
    pub awake: bool,
    pub core: Option<Ix<Core>>,
    /// Each with its part, and the values in that part's sockets.
    pub bays: Vec<(Option<Ix<Part>>, Vec<Value>)>,
    /// In the order of their facts.
    pub sightings: Vec<Sighting>,
    /// The actions that have failed, each with when it may be tried again.
    pub barred: Vec<(Ix<Action>, Time)>,
    /// Its goal, and what is left of its plan.
    pub pursuit: Option<(Ix<Goal>, Plan)>,
    pub doing: Option<(Ix<Action>, Activity)>,
    /// What it last acted on. Its effects are about that.
    pub(super) focus: Option<Target>,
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
        self.values.get(slot.offset).filter(|_| slot.scope == Scope::Agent)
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

pub(super) fn minds(program: &Compiled) -> Vec<Mind> {
    let values = if !program.agents.all.is_empty() { initial_values(program, Scope::Agent) } else { Vec::new() };
    program.agents.all.iter().map(|(agent, _)| Mind { values: values.clone(), ..Mind::new(program, agent) }).collect()
}

impl Logic {
    pub fn mind(&self, agent: Ix<Agent>) -> &Mind {
        &self.minds[agent.position()]
    }

    fn mind_mut(&mut self, agent: Ix<Agent>) -> &mut Mind {
        &mut self.minds[agent.position()]
    }

    pub(super) fn stir(&mut self, agent: Ix<Agent>, to_think: bool) {
        let stirred = &mut self.minds[agent.position()].stirred;
        self.stirred.extend(stirred.is_none().then_some(agent));
        *stirred = Some(to_think || *stirred == Some(true));
    }

    /// Ends a loop that agents are part of.
    pub(super) fn calm_agents(&mut self) {
        self.stirred.drain(..).for_each(|agent| self.minds[agent.position()].stirred = None);
    }

    pub(super) fn stir_all(&mut self) {
        (0..self.minds.len()).for_each(|position| self.stir(Ix::new(position), true));
    }

    /// What an agent's conditions and effects run in. They are about what it last acted on.
    pub(crate) fn context_of(&self, agent: Ix<Agent>, bay: Option<usize>) -> Context {
        let (player, source) = match &self.mind(agent).focus {
            Some(Target::Player(player)) => (Some(*player), None),
            Some(Target::Object(object)) => (None, Some(object.clone())),
            _ => (None, None),
        };
        Context { player, source, host: Some(Host { agent, bay }), ..Context::default() }
    }
}

impl Turn<'_> {
    pub(super) fn host(&self, context: &Context) -> Result<Host, Fault> {
        Ok(context
            .host
            .ok_or("this is about an agent, and no agent is involved here: put it within `Tell` or `Believes`")?)
    }

    pub(super) fn announce(&mut self, agent: Ix<Agent>, change: AgentChange) {
        self.emit(Event::Agent { agent: self.program.agents.all[agent].content.id.shared(), change });
    }

    pub(super) fn sighted_at(&self, fact: Ix<Slot>, context: &Context) -> Result<Value, Fault> {
        Ok(Value::Vector(self.logic.mind(self.host(context)?.agent).sighting(fact).map_or([0.0; 3], |it| it.at)))
    }

    /// Gives the agents that are new their traits, and has all take stock.
    pub(super) fn start_agents(&mut self) {
        for agent in std::mem::take(&mut self.logic.unborn) {
            self.run_block(self.program.agents.all[agent].traits, &mut self.logic.context_of(agent, None));
        }
        self.logic.stir_all();
    }

    /// Returns whether any agent had something to see to.
    pub(super) fn tend_agents(&mut self) -> bool {
        let mut stirred = std::mem::take(&mut self.logic.stirred);
        let any = !stirred.is_empty();
        for agent in stirred.drain(..) {
            let to_think = self.logic.mind_mut(agent).stirred.take() == Some(true);
            self.cause = Some(&self.program.agents.all[agent].cause);
            // It thinks only once all that follows from its wires has.
            if self.carry_signals(agent) {
                self.logic.stir(agent, to_think);
            } else if to_think {
                self.think(agent);
            }
            self.set_alarm(agent);
        }
        any
    }

    /// One alarm serves for all that an agent waits for. It may go off early, as when something was sensed again.
    fn set_alarm(&mut self, agent: Ix<Agent>) {
        let (mind, now) = (self.logic.mind(agent), self.logic.now);
        let times = mind.sightings.iter().map(|it| it.until).chain(mind.barred.iter().map(|it| it.1));
        let due = times.chain(mind.thought.as_ref().map(|_| thinking::next_step(now))).min();
        if let Some(due) = due.filter(|due| mind.alarm.is_none_or(|set| *due < set)) {
            if self.logic.mind_mut(agent).alarm.replace(due).is_some() {
                self.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Agent(it) if it == agent));
            }
            self.logic.timers.set(due.max(now), Alarm::Agent(agent));
        }
    }

    pub(super) fn agent_due(&mut self, agent: Ix<Agent>) {
        let (now, context) = (self.logic.now, self.logic.context_of(agent, None));
        self.cause = Some(&self.program.agents.all[agent].cause);
        let mind = self.logic.mind_mut(agent);
        mind.alarm = None;
        let expired = Vec::from_iter(mind.sightings.extract_if(.., |it| it.until <= now));
        let has_changed = mind.barred.extract_if(.., |it| it.1 <= now).count() + expired.len() > 0;
        for Sighting { fact, .. } in expired {
            self.set(fact, self.program.slots[fact].initial.clone(), &context)
                .unwrap_or_else(|fault| self.report_fault(fault));
        }
        if !has_changed {
            self.go_on_thinking(agent);
        }
        self.logic.stir(agent, has_changed);
    }

    pub fn sense(&mut self, agent: Ix<Agent>, sensor: Ix<Sensor>, target: Target, at: [f32; 3]) -> Result<(), Fault> {
        let (sensor, mind) = (&self.program.agents.sensors[sensor], self.logic.mind(agent));
        let bay = mind.bay_with(sensor.part).ok_or("none of the agent's parts has that sensor")?;
        let (true, Some((fact, value))) = (mind.awake, &sensor.sets) else { return Ok(()) };
        let (context, is_new) =
            (self.logic.context_of(agent, Some(bay)), mind.sighting(*fact).is_none_or(|it| it.target != target));
        self.cause = Some(&sensor.cause);
        // The content is at fault then, and not the game's report.
        let believed = self.evaluate(value, &context).and_then(|value| self.set(*fact, value, &context));
        believed.unwrap_or_else(|fault| self.report_fault(fault));
        let (until, sightings) =
            (self.logic.now + sensor.content.lasts, &mut self.logic.minds[agent.position()].sightings);
        sightings.retain(|it| it.fact != *fact);
        sightings.insert(sightings.partition_point(|it| it.fact < *fact), Sighting { fact: *fact, target, at, until });
        self.logic.stir(agent, is_new);
        Ok(())
    }

    pub fn finish_action(&mut self, agent: Ix<Agent>, success: bool) -> Result<(), Fault> {
        let (now, mind) = (self.logic.now, self.logic.mind_mut(agent));
        let (index, _) = mind.doing.take().ok_or("the agent is doing nothing")?;
        let action = &self.program.agents.actions[index];
        let bay = mind.bay_with(action.part);
        match &mut mind.pursuit {
            Some((_, plan)) if success && plan.actions.first() == Some(&index) => _ = plan.actions.remove(0),
            _ => mind.barred.extend((!success).then_some((index, now + action.retry_after))),
        }
        self.cause = Some(&action.cause);
        self.announce(agent, AgentChange::Finished { action: action.id.clone(), success });
        let context = Context { because: self.logic.traced, ..self.logic.context_of(agent, bay) };
        if success {
            self.because = context.because;
            for (slot, value) in
                action.claims.iter().filter(|(slot, _)| self.program.slots[*slot].scope == Scope::Agent)
            {
                self.evaluate(value, &context)
                    .and_then(|value| self.set(*slot, value, &context))
                    .unwrap_or_else(|fault| self.report_fault(fault));
            }
            self.queue_block(action.does, context);
        }
        self.logic.stir(agent, true);
        Ok(())
    }

    pub(super) fn carry(&mut self, agent: Ix<Agent>, pick_up: bool) -> Result<(), Fault> {
        let mind = self.logic.mind_mut(agent);
        let object = match &mind.focus {
            Some(Target::Object(object)) if pick_up => Some(object.clone()),
            _ if pick_up => return Err("the agent has not acted on an object, so it has none to pick up".into()),
            _ => None,
        };
        let before = std::mem::replace(&mut mind.carrying, object.clone());
        if before != object {
            let changes = [(before, false), (object, true)].into_iter();
            changes
                .filter_map(|(object, carried)| Some(AgentChange::Carries { object: object?, carried }))
                .for_each(|it| self.announce(agent, it));
        }
        Ok(())
    }

    pub(super) fn make_noise(&mut self, loudness: f64, context: &Context) -> Result<(), Fault> {
        let agent = context.host.map(|host| &self.program.agents.all[host.agent]);
        let object =
            agent.and_then(|agent| agent.object).map(|object| self.program.id(object)).or(context.source.clone());
        let at = object
            .map(Target::Object)
            .or(context.player.map(Target::Player))
            .ok_or("no agent, object or player is at hand to make this noise")?;
        self.emit_to(
            Audience::Server,
            Event::Noise { at, loudness, agent: agent.map(|agent| agent.content.id.shared()) },
        );
        Ok(())
    }

    /// For a change that agents' goals, actions or plugs go by.
    pub(super) fn alert_agents(&mut self, resource: Resource) {
        let is_own = matches!(resource, Resource::Slot(slot) if self.program.slots[slot].scope == Scope::Agent);
        if !self.logic.minds.is_empty()
            && (!is_own || self.program.agents.pry)
            && self.program.agents.watched.contains(&resource)
        {
            self.logic.stir_all();
        }
    }
}
