//! What only flows have: several runs, callbacks, and the game's replies.

use std::mem;

use throughline_schemas::content::{Flow, Reply};

use super::evaluate::Fault;
use super::{Context, Instance, Logic, Turn};
use crate::program::{Block, Compiled, Graph, Ix};
use crate::{Event, PlayerId};

/// Far above real use. It stops flows that multiply.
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

impl Turn<'_> {
    pub fn run_flow(&mut self, flow: Ix<Flow>, context: Context, then: Option<(Ix<Block>, Context)>) {
        if self.logic.instances.len() >= MAX_INSTANCES {
            return self.report_fault(Fault::Error(format!("{MAX_INSTANCES} flows are running already")));
        }
        if let Some(start) = self.program.machines.flows[flow].start {
            let position = self.logic.instantiate(Graph::Flow(flow), None, context);
            self.logic.instances[position].then = then;
            self.enter(position, start, None);
        }
    }

    /// The last run to end is kept, without what it was given, so that conditions can tell how it ended.
    pub(super) fn end_flow(&mut self, position: usize) {
        let instance = &mut self.logic.instances[position];
        let (graph, serial, then) = (instance.graph, instance.serial, mem::take(&mut instance.then));
        let machine = self.program.machines.get(graph);
        let parameters = machine.parameters.iter().map(|it| it.default.clone()).collect();
        instance.context = Context { parameters, ..Context::default() };
        self.emit(Event::FlowEnded { flow: machine.id.clone() });
        if let Some((block, context)) = then {
            self.queue_block(block, Context { because: self.logic.traced, ..context });
        }
        let program = self.program;
        self.discard(|it| it.graph == graph && it.serial != serial && it.at(program).ends.is_some());
    }

    /// It counts only for the runs that wait for it now. With no player, it is given for all.
    pub fn reply(&mut self, reply: Ix<Reply>, player: Option<PlayerId>) {
        self.actor = player;
        self.emit(Event::Replied { reply: self.program.id(reply), player });
        for position in 0..self.logic.instances.len() {
            let instance = &mut self.logic.instances[position];
            if instance.at(self.program).replies().any(|awaited| awaited == reply)
                && let Err(place) = instance.replies.binary_search(&(reply, player))
            {
                instance.replies.insert(place, (reply, player));
                let resource = instance.graph.resource();
                self.note_change(resource);
            }
        }
    }
}
