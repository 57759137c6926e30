//! Compiles a flow to a machine.

use throughline_schemas::Time;
use throughline_schemas::content::{Flow, FlowState, FlowTransition, Outcome, Owner, When};
use throughline_schemas::site::{Site, Step};

use super::{Compiler, entries};
use crate::program::{Awaited, Ix, Machine, Resource, State, Transition};

impl Compiler<'_> {
    pub fn flows(&mut self) {
        for (index, (site, flow)) in self.project.all::<Flow>().enumerate() {
            let (states, access) = self.recording(|this| {
                this.write(Ix::<Flow>::new(index));
                entries(&site, "states", &flow.states).map(|(site, state)| this.state(state, &site)).collect()
            });
            let parameters = entries(&site, "parameters", &flow.parameters);
            let machine = Machine {
                id: flow.id.shared(),
                title: "".into(),
                cause: self.cause(&site),
                owner: Owner::Party,
                start: self.start(&flow.start, &site),
                automatic: flow.automatic,
                parameters: parameters.map(|(site, it)| self.declare(it.id.shared(), &it.default, &site)).collect(),
                states,
                access,
            };
            self.program.flows.push(machine);
        }
    }

    fn state(&mut self, state: &FlowState, site: &Site) -> State {
        let message = "an end state is never left: run the timeline among its entry effects";
        self.require(!state.ends || state.plays.is_none(), site.join("plays"), message);
        let transitions = entries(site, "transitions", &state.transitions);
        State {
            id: state.id.shared(),
            cause: self.cause(site),
            ends: state.ends.then_some(Outcome::Success),
            on_enter: self.block(&state.on_enter, &site.join("on_enter")),
            on_exit: Some(self.block(&state.on_exit, &site.join("on_exit"))),
            plays: state
                .plays
                .as_ref()
                .and_then(|it| self.call(&it.timeline, &it.root, &it.arguments, &site.join("plays"))),
            tasks: Vec::new(),
            transitions: transitions.filter_map(|(site, it)| self.transition(it, state, &site)).collect(),
        }
    }

    fn transition(&mut self, transition: &FlowTransition, from: &FlowState, site: &Site) -> Option<Transition> {
        let guard = transition.guard.as_ref().map(|guard| self.guard(guard, &site.join("guard")));
        let (to, when) = (self.resolve_state(&transition.to, &site.join("to")), site.join("when"));
        let (after, awaits) = match &transition.when {
            When::AtOnce => (Time::ZERO, Awaited::Nothing),
            When::After(time) => self.require_duration(*time, when).map(|()| (*time, Awaited::Nothing))?,
            When::TimelineEnds => {
                self.require(from.plays.is_some(), when, "this state plays no timeline")?;
                self.access.reads.extend(self.program.find(&from.plays.as_ref()?.timeline).map(Resource::Timeline));
                (Time::ZERO, Awaited::Timeline)
            }
            When::Reply(reply) => {
                self.access.reads.insert(Resource::Players);
                self.program.awaits_replies = true;
                (Time::ZERO, Awaited::Reply(self.resolve_to_read(reply, &when.join(Step::PAYLOAD))?))
            }
        };
        Some(Transition { to: to?, cause: self.cause(site), after, awaits, guard })
    }
}
