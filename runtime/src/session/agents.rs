//! What the game reports of its agents, and can ask about them.

use serde::Serialize;
use throughline_schemas::content::{Goal, Movement, Scope, Sense, Sensor, Variable};
use throughline_schemas::problem::suggestion;

use super::inputs::position;
use super::{Session, given};
use crate::logic::agents::Judgement;
use crate::logic::{agents, values};
use crate::program::{Ix, Refit};
use crate::{Activity, Oracle, Target, Value};

/// What a game needs to be an agent's body.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AgentBody<'a> {
    /// The agent's id.
    pub id: &'a str,
    /// The id of the object that it is.
    pub object: Option<&'a str>,
    /// `fixed`, `walks` or `flies`.
    pub movement: &'static str,
    /// In metres a second.
    pub speed: f64,
    /// Asleep, it neither senses nor plans.
    pub awake: bool,
    /// The id of the object that it carries.
    pub carrying: Option<&'a str>,
    /// Among the sensors of the parts that it has now.
    pub cameras: Vec<Eye<'a>>,
    /// Likewise.
    pub microphones: Vec<Ear<'a>>,
}

/// A sensor that sees the nearest thing within its range and its cone, with nothing in between.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Eye<'a> {
    /// The sensor's id.
    pub sensor: &'a str,
    /// The tag of the objects that it looks for, or the template of spawned ones. With none, it looks for players.
    pub looks_for: Option<&'a str>,
    /// In metres.
    pub range: f64,
    /// From edge to edge, in degrees.
    pub cone: f64,
}

/// A sensor that hears a noise within its radius, if that is still as loud as its threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ear<'a> {
    /// The sensor's id.
    pub sensor: &'a str,
    /// In metres.
    pub radius: f64,
    /// How much loudness each wall in between takes away.
    pub damping: f64,
    /// The least loudness that it hears.
    pub threshold: f64,
}

impl Session {
    /// Every agent, with how it moves and what it senses now.
    pub fn agents(&self) -> impl Iterator<Item = AgentBody<'_>> {
        let program = &*self.program.0;
        program.agents.all.iter().map(|(index, agent)| {
            let (mind, agent) = (self.logic.mind(index), &agent.content);
            let (movement, speed) = match agent.movement {
                Movement::Fixed => ("fixed", 0.0),
                Movement::Walks { speed } => ("walks", speed),
                Movement::Flies { speed, .. } => ("flies", speed),
            };
            let (mut cameras, mut microphones) = (Vec::new(), Vec::new());
            for sensor in mind.parts().flat_map(|part| &program.agents.parts[part].sensors) {
                let Sensor { id: sensor, sense, .. } = &program.agents.sensors[*sensor].content;
                match *sense {
                    Sense::Camera { ref looks_for, range, cone } => {
                        cameras.push(Eye { sensor, looks_for: given(looks_for), range, cone });
                    }
                    Sense::Microphone { radius, damping, threshold } => {
                        microphones.push(Ear { sensor, radius, damping, threshold });
                    }
                    Sense::Other => {}
                }
            }
            let (object, carrying) = (agent.object.as_deref(), mind.carrying.as_deref());
            AgentBody { id: &agent.id, object, movement, speed, awake: mind.awake, carrying, cameras, microphones }
        })
    }

    /// What an agent is to be doing.
    pub fn activity(&self, agent: &str) -> Option<&Activity> {
        Some(&self.logic.mind(self.program.0.find(agent)?).doing.as_ref()?.1)
    }

    /// What an agent believes of one of its facts.
    pub fn fact(&self, agent: &str, fact: &str) -> Option<&Value> {
        let program = &self.program.0;
        self.logic.mind(program.find(agent)?).fact(&program.slots[program.declared.variables[program.find(fact)?]])
    }

    /// The ids of the sensors of the parts that an agent has now.
    pub fn sensors(&self, agent: &str) -> impl Iterator<Item = &str> {
        let program = &*self.program.0;
        let parts = program.find(agent).into_iter().flat_map(|agent| self.logic.mind(agent).parts());
        parts
            .flat_map(|part| &program.agents.parts[part].sensors)
            .map(|sensor| &*program.agents.sensors[*sensor].content.id)
    }

    /// What an agent would make of its goals, or of one, looking at so many states for each. Nothing comes of it.
    #[doc(hidden)]
    pub fn deliberate(
        &mut self,
        agent: &str,
        only: Option<&str>,
        most_states: u64,
    ) -> Result<Vec<(Ix<Goal>, Judgement)>, String> {
        let (agent, only) = (self.find(agent)?, only.map(|goal| self.find(goal)).transpose()?);
        self.catch_up(&mut ());
        Ok(self.turn(&mut (), |turn| agents::deliberate(turn, agent, only, most_states)))
    }

    pub(super) fn report_sensed(
        &mut self,
        agent: &str,
        sensor: &str,
        what: Target,
        at: [f32; 3],
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let agent = self.find(agent)?;
        match &what {
            Target::Player(player) => self.require_player(*player)?,
            Target::Object(object) => self.require_object(object)?,
            Target::Point(point) => _ = position(*point)?,
        }
        position(at)?;
        let sensor = self.find(sensor)?;
        self.attempt(oracle, |turn| agents::sense(turn, agent, sensor, what, at))
    }

    pub(super) fn tell_agent(
        &mut self,
        agent: &str,
        fact: &str,
        value: Value,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let context = self.logic.agents.context_of(self.find(agent)?, None);
        let slot = self.program.0.declared.variables[self.find::<Variable>(fact)?];
        if self.program.0.slots[slot].scope != Scope::Agent {
            return Err(format!("`{fact}` is not a fact: its scope is not `Agent`"));
        }
        self.attempt(oracle, |turn| values::assign(turn, slot, value, &context))
    }

    pub(super) fn attach(
        &mut self,
        agent: &str,
        bay: &str,
        part: Option<&str>,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let agent = self.find(agent)?;
        let content = &self.program.0.agents.all[agent].content;
        let bays = || content.bays.iter().map(|bay| &*bay.id);
        let unknown = || format!("`{}` has no bay called `{bay}`{}", content.id, suggestion(bay, bays()));
        let bay = bays().position(|it| it == bay).ok_or_else(unknown)?;
        let part = part.map(|part| self.find(part)).transpose()?;
        self.settled(oracle, |turn| agents::apply_refit(turn, agent, Refit::Part(bay, part)));
        Ok(())
    }
}
