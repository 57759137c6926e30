//! Compiles a flow to a machine.

use throughline_schemas::Time;
use throughline_schemas::content::{Flow, FlowState, FlowTransition, Outcome, Owner, When};
use throughline_schemas::site::{Site, Step};

use super::{Compiler, entries, operands, timeline};
use crate::program::{Awaited, Graph, Ix, Machine, State, Transition};

pub fn compile(compiler: &mut Compiler) {
    for (index, (site, flow)) in compiler.project.all::<Flow>().enumerate() {
        let states =
            entries(&site, "states", &flow.states).map(|(site, state)| compile_state(compiler, state, &site)).collect();
        let access = compiler.access_of(|recorder| recorder.machine(Graph::Flow(Ix::new(index)), &states));
        let parameters = entries(&site, "parameters", &flow.parameters);
        let machine = Machine {
            id: flow.id.shared(),
            title: "".into(),
            cause: compiler.cause(&site),
            owner: Owner::Party,
            start: compiler.start(&flow.start, &site),
            automatic: flow.automatic,
            rules: Default::default(),
            parameters: parameters
                .map(|(site, it)| timeline::declare_parameter(compiler, it.id.shared(), &it.default, &site))
                .collect(),
            states,
            access,
        };
        compiler.program.machines.flows.push(machine);
    }
}

fn compile_state(compiler: &mut Compiler, state: &FlowState, site: &Site) -> State {
    let message = "an end state is never left: run the timeline among its entry effects";
    compiler.require(!state.ends || state.plays.is_none(), site.join("plays"), message);
    let transitions = entries(site, "transitions", &state.transitions);
    State {
        id: state.id.shared(),
        cause: compiler.cause(site),
        ends: state.ends.then_some(Outcome::Success),
        early: None,
        journal: None,
        on_enter: compiler.block(&state.on_enter, &site.join("on_enter")),
        on_exit: Some(compiler.block(&state.on_exit, &site.join("on_exit"))),
        plays: state.plays.as_ref().and_then(|it| {
            operands::compile_call(compiler, &it.timeline, &it.root, &it.arguments, &site.join("plays"))
        }),
        tasks: Vec::new(),
        transitions: transitions.filter_map(|(site, it)| compile_transition(compiler, it, state, &site)).collect(),
    }
}

fn compile_transition(
    compiler: &mut Compiler,
    transition: &FlowTransition,
    from: &FlowState,
    site: &Site,
) -> Option<Transition> {
    let guard = transition.guard.as_ref().map(|guard| compiler.guard(guard, &site.join("guard")));
    let (to, when) = (compiler.resolve_state(&transition.to, &site.join("to")), site.join("when"));
    let (after, awaits) = match &transition.when {
        When::AtOnce => (Time::ZERO, Awaited::Nothing),
        When::After(time) => {
            compiler.require_duration(*time, when)?;
            (*time, Awaited::Nothing)
        }
        When::TimelineEnds => {
            compiler.require(from.plays.is_some(), when, "this state plays no timeline")?;
            (Time::ZERO, Awaited::Timeline)
        }
        When::Reply(reply) => (Time::ZERO, Awaited::Reply(compiler.resolve(reply, &when.join(Step::PAYLOAD))?)),
    };
    Some(Transition { to: to?, cause: compiler.cause(site), after, awaits, guard })
}
