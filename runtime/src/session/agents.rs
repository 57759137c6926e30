//! What the game reports of its agents, and can ask about them.

use throughline_schemas::content::{Goal, Scope, Variable};
use throughline_schemas::problem::suggestion;

use super::Session;
use super::inputs::position;
use crate::logic::agents::Judgement;
use crate::logic::{agents, values};
use crate::program::{Ix, Refit};
use crate::{Activity, Oracle, Target, Value};

impl Session {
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
