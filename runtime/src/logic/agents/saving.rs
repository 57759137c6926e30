//! Saves agents. A search that is under way is not kept, and begins again.

use throughline_schemas::content::{Agent, Bay, Scope, Variable};

use super::fitting::idle_sockets;
use super::{Mind, Sighting};
use crate::logic::{Logic, restore, save as saving};
use crate::planner::Plan;
use crate::program::{Compiled, Ix};
use crate::save::{self, Finder, Kept, State};
use crate::{AgentChange, Event, Output, Target};

impl Mind {
    fn save(&self, program: &Compiled, index: Ix<Agent>) -> save::Agent {
        let agent = &program.agents.all[index];
        let bays = self.bays.iter().zip(&agent.bays).zip(&agent.content.bays).map(|(((part, values), own), bay)| {
            let sockets =
                part.iter().flat_map(|part| &program.agents.parts[*part].sockets).map(|socket| socket.id.clone());
            save::Bay {
                id: bay.id.shared(),
                part: (part != own).then(|| part.map(|it| program.id(it))),
                sockets: sockets.zip(values.iter().cloned().map(Kept)).collect(),
            }
        });
        let steps = |plan: &Plan| plan.actions.iter().map(|action| program.id(*action)).collect();
        save::Agent {
            id: agent.content.id.shared(),
            values: saving::settings(program, Scope::Agent, &self.values),
            awake: Some(self.awake).filter(|awake| *awake != agent.content.awake),
            core: (self.core != agent.core).then(|| self.core.map(|it| program.id(it))),
            bays: bays.collect(),
            sightings: self
                .sightings
                .iter()
                .map(|it| (program.slots[it.fact].name.clone(), it.target.clone(), it.at, it.until))
                .collect(),
            barred: self.barred.iter().map(|(action, until)| (program.id(*action), *until)).collect(),
            pursuit: self.pursuit.as_ref().map(|(goal, plan)| (program.id(*goal), steps(plan), plan.cost)),
            is_acting: self.doing.is_some(),
            focus: self.focus.clone(),
            carrying: self.carrying.clone(),
        }
    }

    fn restore(&mut self, saved: &save::Agent, finder: &mut Finder) {
        let program = finder.program;
        let target = |target: &Target, finder: &mut Finder| match target {
            Target::Object(object) => finder.object(object).map(Target::Object),
            other => Some(other.clone()),
        };
        self.values = restore::values(&saved.values, Scope::Agent, finder);
        self.awake = saved.awake.unwrap_or(self.awake);
        self.core = saved.core.as_ref().map_or(self.core, |core| finder.find(core.as_ref()?));
        for bay in &saved.bays {
            let Some((part, values)) =
                finder.find_in::<Bay>(&saved.id, &bay.id).map(|bay| &mut self.bays[bay.position()])
            else {
                continue;
            };
            *part = bay.part.as_ref().map_or(*part, |part| finder.find(part.as_ref()?));
            *values = idle_sockets(program, *part);
            for (socket, value) in part.iter().flat_map(|part| &program.agents.parts[*part].sockets).zip(values) {
                let same = bay.sockets.iter().find(|(id, kept)| {
                    *id == socket.id && std::mem::discriminant(&kept.0) == std::mem::discriminant(value)
                });
                same.into_iter().for_each(|(_, kept)| value.clone_from(&kept.0));
            }
        }
        self.sightings.extend(saved.sightings.iter().filter_map(|(fact, what, at, until)| {
            let fact = Some(program.declared.variables[finder.find::<Variable>(fact)?])
                .filter(|it| program.slots[*it].scope == Scope::Agent)?;
            Some(Sighting { fact, target: target(what, finder)?, at: *at, until: *until })
        }));
        self.sightings.sort_by_key(|sighting| sighting.fact);
        self.barred = saved.barred.iter().filter_map(|(action, until)| Some((finder.find(action)?, *until))).collect();
        self.pursuit = saved.pursuit.as_ref().and_then(|(goal, actions, cost)| {
            Some((
                finder.find(goal)?,
                Plan { actions: actions.iter().map(|it| finder.find(it)).collect::<Option<_>>()?, cost: *cost },
            ))
        });
        let first = self
            .pursuit
            .as_ref()
            .filter(|_| saved.is_acting)
            .and_then(|(goal, plan)| Some((*goal, *plan.actions.first()?)));
        self.doing = first.map(|(goal, action)| (action, self.activity(program, action, goal)));
        self.focus = saved.focus.as_ref().and_then(|focus| target(focus, finder));
        self.carrying = saved.carrying.as_ref().and_then(|object| finder.object(object));
    }
}

impl Logic {
    pub(in crate::logic) fn save_agents(&self, program: &Compiled) -> Vec<save::Agent> {
        let born = program.agents.all.iter().map(|(agent, _)| agent).filter(|agent| !self.unborn.contains(agent));
        born.map(|agent| self.mind(agent).save(program, agent)).collect()
    }

    pub(in crate::logic) fn restore_agents(&mut self, state: &State, finder: &mut Finder) {
        for saved in &state.agents {
            if let Some(agent) = finder.find::<Agent>(&saved.id).filter(|agent| self.unborn.contains(agent)) {
                self.unborn.retain(|other| *other != agent);
                self.mind_mut(agent).restore(saved, finder);
            }
        }
    }

    /// For each agent that is doing something, an output like the one that asked for it.
    pub(crate) fn activities(&self, program: &Compiled) -> impl Iterator<Item = Output> {
        self.minds.iter().zip(program.agents.all.values()).filter_map(|(mind, agent)| {
            let change = AgentChange::Acts(mind.doing.clone()?.1);
            Some(Output::plain(Event::Agent { agent: agent.content.id.shared(), change }, self.now))
        })
    }
}
