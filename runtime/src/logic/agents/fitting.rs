//! Swapping parts and cores, and what the wires between parts carry.

use throughline_schemas::content::{Agent, Part, Scope};

use super::{Mind, announce, carry, require_host};
use crate::logic::{Context, Fault, Turn, audit, values};
use crate::program::{Compiled, Ix, Refit, Resource, Socket};
use crate::{AgentChange, Value};

pub fn idle_sockets(program: &Compiled, part: Option<Ix<Part>>) -> Vec<Value> {
    part.iter().flat_map(|part| &program.agents.parts[*part].sockets).map(|socket| socket.idle.clone()).collect()
}

pub fn apply_refit(turn: &mut Turn, agent: Ix<Agent>, refit: Refit) {
    let (program, mind) = (turn.program, turn.logic.agents.mind_mut(agent));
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
        Refit::Repair => return repair(turn, agent),
        _ => return,
    };
    announce(turn, agent, change);
    turn.note_change(Resource::Agent(agent));
    turn.logic.agents.stir(agent, true);
}

fn repair(turn: &mut Turn, agent: Ix<Agent>) {
    let (program, mut context) = (turn.program, turn.logic.agents.context_of(agent, None));
    let Mind { bays, core, .. } = Mind::new(program, agent);
    for (bay, (part, _)) in bays.into_iter().enumerate() {
        apply_refit(turn, agent, Refit::Part(bay, part));
    }
    apply_refit(turn, agent, Refit::Core(core));
    let mind = turn.logic.agents.mind_mut(agent);
    (mind.sightings, mind.barred) = Default::default();
    // Its facts are part of the agent, which is on the record.
    let forgotten = audit::exempt(turn, |turn| {
        let mut facts = program.slots.iter().filter(|(_, slot)| slot.scope == Scope::Agent);
        facts.try_for_each(|(fact, slot)| values::set(turn, fact, slot.initial.clone(), &context))
    });
    forgotten.and_then(|()| carry(turn, agent, false)).unwrap_or_else(|fault| turn.report_fault(fault));
    let traits = &program.blocks[program.agents.all[agent].traits];
    audit::within(turn, &traits.access, |turn| turn.execute_all(&traits.ops, &mut context));
    turn.logic.agents.stir(agent, true);
}

pub fn socket_value(turn: &Turn, part: Ix<Part>, socket: usize, context: &Context) -> Result<Value, Fault> {
    let host = require_host(context)?;
    let mind = turn.logic.mind(host.agent);
    let bay =
        host.bay.filter(|bay| mind.bays.get(*bay).is_some_and(|it| it.0 == Some(part))).or_else(|| mind.bay_with(part));
    Ok(mind.bays[bay.ok_or(Fault::Ignored("its part has been taken out"))?].1[socket].clone())
}

/// What a socket's wire brings it. A wire whose plug is gone, or of another type, brings nothing.
fn signal_for(turn: &mut Turn, agent: Ix<Agent>, bay: usize, socket: &Socket) -> Option<Value> {
    let (from, _, wire) =
        turn.program.agents.all[agent].wires.iter().find(|(_, to, wire)| *to == bay && *wire.socket == *socket.id)?;
    let plugs = &turn.program.agents.parts[turn.logic.mind(agent).bays[*from].0?].plugs;
    let plug = plugs.iter().find(|plug| *plug.id == *wire.plug && plug.carries == socket.takes)?;
    let value = turn
        .evaluate(&plug.value, &turn.logic.agents.context_of(agent, Some(*from)))
        .map_err(|fault| turn.report_fault(fault))
        .ok()?;
    Some(value.as_number().map_or(value, Value::Number))
}

/// Returns whether any socket's value changed.
pub fn carry_signals(turn: &mut Turn, agent: Ix<Agent>) -> bool {
    let (program, mut has_changed) = (turn.program, false);
    for bay in 0..turn.logic.mind(agent).bays.len() {
        let sockets = turn.logic.mind(agent).bays[bay].0.map_or(&[][..], |part| &program.agents.parts[part].sockets);
        for (position, socket) in sockets.iter().enumerate() {
            let value = signal_for(turn, agent, bay, socket).unwrap_or_else(|| socket.idle.clone());
            if std::mem::replace(&mut turn.logic.agents.mind_mut(agent).bays[bay].1[position], value.clone()) != value {
                let (name, moves_on) =
                    (program.agents.all[agent].content.bays[bay].id.shared(), matches!(value, Value::Vector(_)));
                announce(turn, agent, AgentChange::Socket { bay: name, socket: socket.id.clone(), value });
                turn.queue_block(
                    socket.on_change,
                    Context { because: turn.logic.traced, ..turn.logic.agents.context_of(agent, Some(bay)) },
                );
                // No plan can go by a vector.
                turn.logic.agents.stir(agent, !moves_on);
                has_changed = true;
            }
        }
    }
    has_changed
}
