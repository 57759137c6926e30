//! What only flows have: several runs, callbacks, and the game's replies.

use std::mem;

use throughline_schemas::content::{Flow, Reply};

use super::{Instance, discard, enter};
use crate::logic::{Context, Fault, Logic, Turn};
use crate::program::{Block, Compiled, Graph, Ix};
use crate::{Event, PlayerId};

/// Far above real use. It bounds what the game itself can start.
const MAX_INSTANCES: usize = 10_000;

impl Instance {
    fn lacks(&self, reply: Ix<Reply>, player: PlayerId) -> bool {
        !self.replies.contains(&(reply, None)) && !self.replies.contains(&(reply, Some(player)))
    }

    /// The replies that it still waits for from a player.
    pub fn awaited<'a>(&'a self, program: &'a Compiled, player: PlayerId) -> impl Iterator<Item = Ix<Reply>> {
        let state = self.at(program);
        state.replies().filter(move |reply| state.ends.is_none() && self.lacks(*reply, player))
    }
}

impl Logic {
    /// A player who leaves is no longer waited for, but an empty game has not replied.
    pub(super) fn has_reply(&self, instance: &Instance, reply: Ix<Reply>) -> bool {
        instance.replies.iter().any(|it| it.0 == reply) && !self.players().any(|player| instance.lacks(reply, player))
    }
}

pub fn run(turn: &mut Turn, flow: Ix<Flow>, context: Context, then: Option<(Ix<Block>, Context)>) {
    if turn.logic.machines.instances.len() >= MAX_INSTANCES {
        return turn.report_fault(Fault::Error(format!("{MAX_INSTANCES} flows are running already")));
    }
    if let Some(start) = turn.program.machines.flows[flow].start {
        let position = turn.logic.instantiate(Graph::Flow(flow), None, context);
        turn.logic.machines.instances[position].then = then;
        enter(turn, position, start, None);
    }
}

/// The last run to end is kept, without what it was given, so that conditions can tell how it ended.
pub fn end_flow(turn: &mut Turn, position: usize) {
    let instance = &mut turn.logic.machines.instances[position];
    let (graph, serial, then) = (instance.graph, instance.serial, mem::take(&mut instance.then));
    let machine = turn.program.machines.get(graph);
    let parameters = machine.parameters.iter().map(|it| it.default.clone()).collect();
    instance.context = Context { parameters, ..Context::default() };
    turn.emit(Event::FlowEnded { flow: machine.id.clone() });
    if let Some((block, context)) = then {
        turn.queue_block(block, Context { because: turn.logic.traced, ..context });
    }
    let program = turn.program;
    discard(turn, |it| it.graph == graph && it.serial != serial && it.at(program).ends.is_some());
}

/// It counts only for the runs that wait for it now. With no player, it is given for all.
pub fn give_reply(turn: &mut Turn, reply: Ix<Reply>, player: Option<PlayerId>) {
    turn.actor = player;
    turn.emit(Event::Replied { reply: turn.program.id(reply), player });
    for position in 0..turn.logic.machines.instances.len() {
        let instance = &mut turn.logic.machines.instances[position];
        if instance.at(turn.program).replies().any(|awaited| awaited == reply)
            && let Err(place) = instance.replies.binary_search(&(reply, player))
        {
            instance.replies.insert(place, (reply, player));
            let resource = instance.graph.resource();
            turn.note_change(resource);
        }
    }
}
