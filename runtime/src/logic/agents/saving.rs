//! Keys, saves and restores agents. A search that is under way is not kept, and begins again.

use std::collections::BTreeSet;
use std::hash::Hash;

use throughline_schemas::content::{Agent, Bay, Scope, Variable};

use super::fitting::idle_sockets;
use super::{Agents, Mind, Sighting};
use crate::logic::{Key, Logic, System, values};
use crate::planner::Plan;
use crate::program::{Compiled, Ix, Resource};
use crate::save::{self, Finder, Kept, State};
use crate::{AgentChange, Event, Output, Target};

impl Mind {
    fn key(&self, key: &mut Key) {
        let Self {
            values,
            awake,
            core,
            bays,
            sightings,
            barred,
            pursuit,
            doing,
            focus,
            carrying,
            judgements: _,
            thought: _,
            domains: _,
            alarm: _,
            stirred: _,
        } = self;
        key.values(values);
        (awake, core, carrying, doing.as_ref().map(|(action, _)| action)).hash(key);
        pursuit.as_ref().map(|(goal, plan)| (goal, &plan.actions)).hash(key);
        (barred.len(), sightings.len()).hash(key);
        for (action, until) in barred {
            action.hash(key);
            key.time_until(*until);
        }
        for Sighting { fact, target, at: _, until } in sightings {
            (fact, name_of(target)).hash(key);
            key.time_until(*until);
        }
        focus.as_ref().and_then(name_of).hash(key);
        for (part, sockets) in bays {
            part.hash(key);
            key.values(sockets);
        }
    }

    fn save(&self, program: &Compiled, index: Ix<Agent>) -> save::Agent {
        let Self {
            values,
            awake,
            core,
            bays,
            sightings,
            barred,
            pursuit,
            doing,
            focus,
            carrying,
            judgements: _,
            thought: _,
            domains: _,
            alarm: _,
            stirred: _,
        } = self;
        let agent = &program.agents.all[index];
        let bays = bays.iter().zip(&agent.bays).zip(&agent.content.bays).map(|(((part, values), own), bay)| {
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
            values: values::save(program, Scope::Agent, values),
            awake: Some(*awake).filter(|awake| *awake != agent.content.awake),
            core: (*core != agent.core).then(|| core.map(|it| program.id(it))),
            bays: bays.collect(),
            sightings: sightings
                .iter()
                .map(|it| (program.slots[it.fact].name.clone(), it.target.clone(), it.at, it.until))
                .collect(),
            barred: barred.iter().map(|(action, until)| (program.id(*action), *until)).collect(),
            pursuit: pursuit.as_ref().map(|(goal, plan)| (program.id(*goal), steps(plan), plan.cost)),
            is_acting: doing.is_some(),
            focus: focus.clone(),
            carrying: carrying.clone(),
        }
    }

    fn restore(&mut self, saved: &save::Agent, finder: &mut Finder) {
        let program = finder.program;
        let target = |target: &Target, finder: &mut Finder| match target {
            Target::Object(object) => finder.object(object).map(Target::Object),
            other => Some(other.clone()),
        };
        self.values = values::restore(&saved.values, Scope::Agent, finder);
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
                if let Some((_, kept)) = same {
                    value.clone_from(&kept.0);
                }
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
        if saved.is_acting
            && let Some((goal, plan)) = &self.pursuit
            && let Some(&action) = plan.actions.first()
        {
            self.doing = Some((action, self.activity(program, action, *goal)));
        }
        self.focus = saved.focus.as_ref().and_then(|focus| target(focus, finder));
        self.carrying = saved.carrying.as_ref().and_then(|object| finder.object(object));
    }
}

/// One point is as good as another.
fn name_of(target: &Target) -> Option<String> {
    if let Target::Point(_) = target { None } else { Some(target.to_string()) }
}

impl System for Agents {
    fn new(program: &Compiled) -> Self {
        let agents = &program.agents.all;
        let facts = if agents.is_empty() { Vec::new() } else { values::initial(program, Scope::Agent) };
        let minds = agents.indices().map(|agent| Mind { values: facts.clone(), ..Mind::new(program, agent) });
        Self { minds: minds.collect(), unborn: agents.indices().collect(), stirred: Vec::new() }
    }

    /// Between turns none is stirred, and once the game has started none is unborn.
    fn key(&self, key: &mut Key) {
        let Self { minds, unborn: _, stirred: _ } = self;
        for mind in minds {
            mind.key(key);
        }
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { minds, unborn, stirred: _ } = self;
        let born = program.agents.all.indices().filter(|agent| !unborn.contains(agent));
        saved.agents = born.map(|agent| minds[agent.position()].save(program, agent)).collect();
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, _: &mut Vec<Event>) {
        let agents = &mut *logic.agents;
        for saved in &saved.agents {
            if let Some(agent) = finder.find::<Agent>(&saved.id).filter(|agent| agents.unborn.contains(agent)) {
                agents.unborn.retain(|other| *other != agent);
                agents.mind_mut(agent).restore(saved, finder);
            }
        }
    }

    fn is_among(&self, program: &Compiled, resources: &BTreeSet<Resource>) -> bool {
        resources.iter().any(|resource| match resource {
            Resource::Slot(slot) => program.slots[*slot].scope == Scope::Agent,
            other => matches!(other, Resource::Agent(_) | Resource::OwnAgent | Resource::Carried),
        })
    }
}

impl Logic {
    /// For each agent that is doing something, an output like the one that asked for it.
    pub(crate) fn activities(&self, program: &Compiled) -> impl Iterator<Item = Output> {
        self.agents.minds.iter().zip(program.agents.all.values()).filter_map(|(mind, agent)| {
            let change = AgentChange::Acts(mind.doing.clone()?.1);
            Some(Output::plain(Event::Agent { agent: agent.content.id.shared(), change }, self.now))
        })
    }
}
