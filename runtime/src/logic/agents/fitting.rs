//! Swapping parts and cores, and what the wires between parts carry.

use throughline_schemas::content::{Agent, Part, Scope};

use super::Mind;
use crate::logic::{Context, Fault, Turn, initial_values};
use crate::program::{Compiled, Ix, Refit, Resource, Socket};
use crate::{AgentChange, Value};

pub fn idle_sockets(program: &Compiled, part: Option<Ix<Part>>) -> Vec<Value> {
    part.iter().flat_map(|part| &program.agents.parts[*part].sockets).map(|socket| socket.idle.clone()).collect()
}

impl Turn<'_> {
    pub fn refit(&mut self, agent: Ix<Agent>, refit: Refit) {
        let (program, mind) = (self.program, self.logic.mind_mut(agent));
        let change = match refit {
            Refit::Part(bay, part) if mind.bays[bay].0 != part => {
                mind.bays[bay] = (part, idle_sockets(program, part));
                mind.domains.clear();
                AgentChange::Part {
                    bay: program.agents.all[agent].content.bays[bay].id.shared(),
                    part: part.map(|it| program.id(it)),
                }
            }
            Refit::Core(core) if mind.core != core => {
                mind.core = core;
                AgentChange::Core { core: core.map(|it| program.id(it)) }
            }
            Refit::Awake(awake) if mind.awake != awake => {
                mind.awake = awake;
                AgentChange::Awake { awake }
            }
            Refit::Repair => return self.repair(agent),
            _ => return,
        };
        self.announce(agent, change);
        self.note_change(Resource::Agent(agent));
        self.logic.stir(agent, true);
    }

    fn repair(&mut self, agent: Ix<Agent>) {
        let (program, mut context) = (self.program, self.logic.context_of(agent, None));
        let Mind { bays, core, .. } = Mind::new(program, agent);
        bays.into_iter().enumerate().for_each(|(bay, (part, _))| self.refit(agent, Refit::Part(bay, part)));
        self.refit(agent, Refit::Core(core));
        let mind = self.logic.mind_mut(agent);
        (mind.sightings, mind.barred) = Default::default();
        let facts = program.slots.iter().filter(|(_, slot)| slot.scope == Scope::Agent).map(|(slot, _)| slot);
        let forgotten = facts
            .zip(initial_values(program, Scope::Agent))
            .try_for_each(|(slot, value)| self.set(slot, value, &context));
        forgotten.and_then(|()| self.carry(agent, false)).unwrap_or_else(|fault| self.report_fault(fault));
        self.execute_all(&program.blocks[program.agents.all[agent].traits].ops, &mut context);
        self.logic.stir(agent, true);
    }

    pub(in crate::logic) fn socket_value(
        &self,
        part: Ix<Part>,
        socket: usize,
        context: &Context,
    ) -> Result<Value, Fault> {
        let host = self.host(context)?;
        let mind = self.logic.mind(host.agent);
        let bay = host
            .bay
            .filter(|bay| mind.bays.get(*bay).is_some_and(|it| it.0 == Some(part)))
            .or_else(|| mind.bay_with(part));
        Ok(mind.bays[bay.ok_or(Fault::Ignored("its part has been taken out"))?].1[socket].clone())
    }

    /// What a socket's wire brings it. A wire whose plug is gone, or of another type, brings nothing.
    fn signal_for(&mut self, agent: Ix<Agent>, bay: usize, socket: &Socket) -> Option<Value> {
        let (from, _, wire) = self.program.agents.all[agent]
            .wires
            .iter()
            .find(|(_, to, wire)| *to == bay && *wire.socket == *socket.id)?;
        let plugs = &self.program.agents.parts[self.logic.mind(agent).bays[*from].0?].plugs;
        let plug = plugs.iter().find(|plug| *plug.id == *wire.plug && plug.carries == socket.takes)?;
        let value = self
            .evaluate(&plug.value, &self.logic.context_of(agent, Some(*from)))
            .map_err(|fault| self.report_fault(fault))
            .ok()?;
        Some(value.as_number().map_or(value, Value::Number))
    }

    /// Returns whether any socket's value changed.
    pub(super) fn carry_signals(&mut self, agent: Ix<Agent>) -> bool {
        let (program, mut has_changed) = (self.program, false);
        for bay in 0..self.logic.mind(agent).bays.len() {
            let sockets =
                self.logic.mind(agent).bays[bay].0.map_or(&[][..], |part| &program.agents.parts[part].sockets);
            for (position, socket) in sockets.iter().enumerate() {
                let value = self.signal_for(agent, bay, socket).unwrap_or_else(|| socket.idle.clone());
                if std::mem::replace(&mut self.logic.mind_mut(agent).bays[bay].1[position], value.clone()) != value {
                    let (name, moves_on) =
                        (program.agents.all[agent].content.bays[bay].id.shared(), matches!(value, Value::Vector(_)));
                    self.announce(agent, AgentChange::Socket { bay: name, socket: socket.id.clone(), value });
                    self.queue_block(
                        socket.on_change,
                        Context { because: self.logic.traced, ..self.logic.context_of(agent, Some(bay)) },
                    );
                    // No plan can go by a vector.
                    self.logic.stir(agent, !moves_on);
                    has_changed = true;
                }
            }
        }
        has_changed
    }
}
